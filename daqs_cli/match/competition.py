"""Candidates compete: a row has at most one duplicate in a clean table.

A contest is one row's candidates in one table. Each link takes part in two, one for each of its ends.
"""

from dataclasses import dataclass, replace

import numpy as np

from daqs_cli.arrays import Array, group_any, pack, ranks
from daqs_cli.hashing import encode_hashes, mix
from daqs_cli.match import tuning
from daqs_cli.match.cluster import Links, best_links
from daqs_cli.match.model.bits import FLOAT_BITS
from daqs_cli.match.model.estimates import repeated_rows
from daqs_cli.match.model.profiles import SOURCE_BITS

PROPAGATION_ROUNDS = 10  # contests are small, so beliefs settle in a few
MOST_SURPLUS_ROUNDS = 12  # each takes half or more of what is left
SUREST_BITS = 40  # beside larger odds, float64 would lose those of the other candidates


def clean_tables(sources: Array, labels: Array, stated: list[int]) -> Array:
    """Which tables hold about one row for each entity. One table alone has no other to link with."""
    rows = np.bincount(sources)
    if len(rows) == 1:
        return np.zeros(1, bool)
    clean = repeated_rows(sources, labels) <= tuning.CLEAN_SHARE * rows
    return (clean | np.isin(np.arange(len(rows)), stated)) & (np.arange(len(rows)) < SOURCE_BITS)


def without_outbid(links: Links, sources: Array, clean: Array, threshold: float) -> Links:
    """Between two clean tables, a hopeless link can gain only while both its rows lack a clear partner."""
    if len(clean) != 2 or not clean.all():
        return links
    clear = links[links.bits > tuning.CLEAR_PARTNER_BITS]
    clear = clear[sources[clear.left] != sources[clear.right]]
    taken = group_any(np.append(clear.left, clear.right), len(sources))
    return links[(links.bits > threshold + tuning.HOPELESS_BITS) | ~(taken[links.left] | taken[links.right])]


def _contests(ends: Array, tables: Array) -> Array:
    """A number for each end's row together with the other end's table."""
    contests = ends * np.int64(tables.max(initial=0) + 1) + tables[::-1]
    if contests.max(initial=0) < contests.size:  # close enough together to be counted by
        return contests
    return encode_hashes(mix(contests.ravel() + 1))[0].reshape(2, -1)


def compete(links: Links, sources: Array, clean: Array, prior: float) -> Links:
    """Belief propagation for a one-to-one assignment in which a row may stay without a partner.

    A link loses by its rivals. It gains where few rows lack a partner, since if it were false, both its rows
    would have to be missing from the other table.
    """
    if not clean.any():
        return links
    ends = np.array([links.left, links.right])
    across = np.flatnonzero(np.not_equal(*sources[ends]) & clean[sources[ends]].any(axis=0))
    if not len(across):
        return links
    ends = ends[:, across]
    ends = np.where(np.greater(*sources[ends]), ends[::-1], ends)
    tables = sources[ends]
    exclusive, contests = clean[tables[::-1]], _contests(ends, tables)
    _, examples, pairing = np.unique(pack(*tables), return_index=True, return_inverse=True)
    sizes = np.bincount(sources)[tables[:, examples]]
    alone = np.exp2(np.clip(links.bits[across].astype(float), -FLOAT_BITS, SUREST_BITS))
    rivals, gain = np.ones(ends.shape), np.ones(len(examples))
    for _ in range(PROPAGATION_ROUNDS):
        odds = alone * gain[pairing]
        for side, contest in enumerate(contests):
            claims = odds / rivals[1 - side] * exclusive[side]
            rivals[side] = 1 + np.maximum(np.bincount(contest, claims)[contest] - claims, 0)
        odds /= rivals[0] * rivals[1]
        matched = np.bincount(pairing, odds / (1 + odds))
        spare = 1 - exclusive[:, examples] * np.minimum(matched, sizes) / (sizes + tuning.PSEUDO_UNMATCHED)
        rate = (matched + tuning.PSEUDO_MATCHES) / (prior * sizes.prod(axis=0) + tuning.PSEUDO_MATCHES)
        gain = np.minimum(rate / spare.prod(axis=0), 2.0**tuning.MOST_ONE_TO_ONE_BITS)
    bits = links.bits.copy()
    bits[across] = np.log2(odds)
    return replace(links, bits=bits)


def _winners(contests: Array, likeness: Array) -> Array:
    """The links that are best in both their contests, ordered by likeness and lead on the runners-up."""
    rank = ranks(np.argsort(likeness, kind="stable")) + 1
    best = best_links(contests.max() + 1, contests[0], contests[1], rank)[contests] == rank
    second = np.full(contests.max() + 1, tuning.LEAST_LIKENESS, likeness.dtype)
    np.maximum.at(second, contests[~best], np.broadcast_to(likeness, best.shape)[~best])
    won = np.flatnonzero(best.all(axis=0))
    lead = likeness[won] - second[contests[:, won]].mean(axis=0)
    return won[np.argsort(-(likeness[won] + lead), kind="stable")]


def with_surplus(links: Links, likeness: Array, sources: Array, clean: Array) -> Links:
    """Link the rows left over in clean tables, as far as like names across outnumber those inside.

    Different things are as alike across two tables as inside one. A surplus across is duplicates that the
    model does not expect: firms that moved, or products that two shops describe in their own words.
    """
    ends, bits = np.array([links.left, links.right]), links.bits.copy()
    across, contests = np.not_equal(*sources[ends]), _contests(ends, sources[ends])
    usable = clean[sources[ends]].all(axis=0) & (likeness > tuning.LEAST_LIKENESS)
    for _ in range(MOST_SURPLUS_ROUNDS):
        alone = np.ones(len(sources), bool)
        alone[ends[:, bits > 0]] = False
        if not len(unsettled := np.flatnonzero(usable & alone[ends].all(axis=0))):
            break
        won = unsettled[_winners(contests[:, unsettled], likeness[unsettled])]
        rows = np.bincount(sources[alone], minlength=len(clean))[clean].astype(float)
        across_per_inside = rows.sum() ** 2 / (rows @ rows) - 1
        seen, by_chance = np.cumsum(across[won]), np.cumsum(~across[won]) * across_per_inside
        margin = seen - by_chance - tuning.SURPLUS_SIGMAS * np.sqrt(seen + by_chance * across_per_inside)
        if margin.max(initial=0) <= 0:
            break
        surplus = int((seen - by_chance)[margin.argmax()])
        bits[won[across[won]][:surplus]] = np.linspace(*tuning.SURPLUS_BITS, surplus)
    return replace(links, bits=bits)


@dataclass(frozen=True)
class Rivals:
    """The links as they weigh before they compete."""

    pairs: Links
    likeness: Array | None  # of their names, where a surplus is looked for
    clean: Array

    def contested(self, sources: Array, prior: float) -> Links:
        links = compete(self.pairs, sources, self.clean, prior)
        return links if self.likeness is None else with_surplus(links, self.likeness, sources, self.clean)
