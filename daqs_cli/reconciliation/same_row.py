"""Values that belong together come from one row: the parts of an address, an account and its balance."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import (
    TIE,
    Array,
    best_of,
    group_any,
    group_max,
    in_longer_run,
    pick,
    ranks,
    run_numbers,
    run_starts,
)
from daqs_cli.hashing import hash_rows
from daqs_cli.reconciliation.candidates.gather import Defect
from daqs_cli.reconciliation.cells import SURVIVES, Cells
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.reconciliation.cost.pricing import Pricing, cost_breakdown
from daqs_cli.threads import parallel_map
from daqs_cli.types.layout import Together

ROWS_PRICED = 8  # of an entity's different addresses; each takes a pass over all entities


def break_ties(
    claims: Claims, cells: Mapping[str, Cells], times: Array | None
) -> tuple[dict[str, Cells], Array]:
    """Give an entity's ties to one row: the newest, else by hash. Also returns each row's rank in that.

    Undated, the row of the surviving key is the oldest: it keeps its balance, but not its phone or address.
    """
    tied = dict(zip(cells, parallel_map(_tied_with_default, cells.values()), strict=True))
    has_tie = np.zeros(len(claims.ids), bool)
    for name, candidates in tied.items():
        has_tie[cells[name].found.entity[candidates]] = True
    rows, preference = np.flatnonzero(has_tie[claims.entity]), np.zeros(len(claims.entity), np.int32)
    if not len(rows):
        return dict(cells), preference
    content = hash_rows(pa.table({name: claims.values[name].take(rows) for name in cells}))
    entity, survives = claims.entity[rows], np.zeros(len(rows), bool)
    for each in cells.values():
        if (keyed := each.settled_by == SURVIVES).any():
            survives |= keyed[entity] & (each.found.of_row[rows] == each.default[entity])
    dates, beside_key = [] if times is None else [times[rows]], preference
    preference[rows] = ranks(np.lexsort([content, ~survives, *dates]))
    if survives.any():
        beside_key = np.zeros_like(preference)
        beside_key[rows] = ranks(np.lexsort([content, survives, *dates]))

    def decided(name: str) -> Cells:
        found, candidates = cells[name].found, tied[name]
        backing = rows[found.of_row[rows] >= 0]
        rank = preference if cells[name].attribute.contact else beside_key
        backing_rank = group_max(found.of_row[backing], rank[backing], len(found), -1)[candidates]
        best = best_of(found.entity[candidates], found.size, backing_rank)
        default = cells[name].default.copy()
        default[group_any(found.entity[candidates], found.size)] = candidates[best[best >= 0]]
        return replace(cells[name], default=default)

    return dict(zip(cells, parallel_map(decided, cells), strict=True)), preference


def _tied_with_default(cells: Cells) -> Array:
    found = cells.found
    candidates = np.flatnonzero(found.contested & ~cells.settled[found.entity])
    default = cells.default[found.entity[candidates]]
    as_likely = np.abs(cells.probability[candidates] - cells.probability[default]) <= TIE
    candidates = candidates[(default >= 0) & as_likely & (found.defect[candidates] == found.defect[default])]
    return candidates[in_longer_run(found.entity[candidates])]


class SameRow:
    """The rows from which the parts of one group may come, for the entities that dispute any part."""

    def __init__(
        self, claims: Claims, together: Together, cells: Mapping[str, Cells], preference: Array
    ) -> None:
        self.names = [name for name in together.columns if name in cells]
        parts, size = [cells[name] for name in self.names], len(claims.ids)
        disputed = [group_any(each.found.entity[each.found.contested], size) for each in parts]
        rows = claims.order[np.logical_or.reduce(disputed)[claims.entity[claims.order]]]
        entity, heads = claims.entity[rows], run_starts(claims.entity[rows])
        self.entities, self.group = entity[heads], run_numbers(heads)
        self.held = np.array([_real_candidates(each, rows) for each in parts])  # [part, row]
        columns = list(zip(parts, self.held, strict=True))
        self.likely = np.array([each.confidence(own) for each, own in columns])
        self.led, self.shared = together.led, self.names.index(together.shared) if together.led else 0
        self.shared_in_dispute = disputed[self.shared][entity]
        self.settled = np.array([each.settled[self.entities] for each in parts])
        self.default = np.array([each.default[self.entities] for each in parts])

        is_default = (self.held >= 0) & (self.held == self.default[:, self.group])
        settled = self.settled[:, self.group] & (self.held >= 0)
        self.obeys = (settled & is_default).sum(axis=0) - len(parts) * (settled & ~is_default).sum(axis=0)
        # What the user settles, or says of the sources, outranks the dates of the rows.
        stated = [at for at, each in enumerate(parts) if each.trust.exact]
        outdated = np.array([pick(each.found.defect, own, 0) == Defect.OUTDATED for each, own in columns])
        self.outdated: Array = outdated.sum(axis=0) > 0
        self.merits: tuple[Any, ...] = (
            (self.held >= 0).any(axis=0) & (claims.source[rows] != claims.verified),
            self.obeys,
            (self.held[[name not in together.vague for name in self.names]] >= 0).any(axis=0),
            *([self.held[0] >= 0, is_default[0]] if self.led else []),
            *([self.held[0] >= 0, is_default[stated[0]]] if stated else []),
            -outdated.sum(axis=0),
            self.held[0] >= 0,
            self.likely[0],
            self.likely.sum(axis=0),
            preference[rows],
            *-self.held,
        )
        self.best = self._best_rows()
        self.most_obeyed = group_max(self.group, self.obeys, len(self.entities), self.obeys.min(initial=0))

    def defaults(self, cells: Mapping[str, Cells]) -> dict[str, Cells]:
        whole = {}
        for name, chosen in zip(self.names, self._completed(self.best), strict=True):
            ruled = cells[name].defaulting_to(self.entities, chosen)
            whole[name] = replace(ruled, by_address=ruled.by_address | (ruled.default != cells[name].default))
        return whole

    def following(self, chosen: Mapping[str, Array]) -> dict[str, Array]:
        """The choices, with the other parts from the row that has the first part's."""
        leader = chosen[self.names[0]][self.entities]
        leads = (self.held[0] == leader[self.group]) & (self.held[0] >= 0)
        # Where the best row has the leader, and no other row obeys more, it stays the best.
        stays = (leads & (self.obeys == self.most_obeyed[self.group]))[self.best]
        others = self._best_rows(self.obeys, leads, among=~stays[self.group])
        parts = self._completed(np.where(stays, self.best, others))
        if self.led:  # whose cell a cost may have emptied, or an address may have decided
            parts[0] = np.where(self.obeys[self.best] > 0, parts[0], leader)
        return self._choices(chosen, parts)

    def cheapest(self, chosen: Mapping[str, Array], pricing: Pricing) -> dict[str, Array]:
        """Where costs chose parts of different rows, the whole row that costs least."""
        wanted = np.array([chosen[name][self.entities] for name in self.names])
        claimed = np.array([np.isin(own, held) for own, held in zip(wanted, self.held, strict=True)])
        defaults = np.array([pricing.cells[name].default[self.entities] for name in self.names])
        if (wanted == defaults).all():
            return dict(chosen)
        # To empty a cell, or to store a declared value that nobody claims, mixes no rows.
        own_choice = ~claimed & (wanted != defaults)
        best, least = wanted, np.full(len(self.entities), np.inf)
        untried = (self.obeys == self.obeys[self.best][self.group]) & (self.held[0] >= 0)
        rows = self.best
        for _ in range(ROWS_PRICED):
            whole = self._completed(rows)
            for option in (whole, np.where(own_choice, wanted, whole))[: 1 + own_choice.any()]:
                cost = cost_breakdown(pricing, self._choices(chosen, option)).by_entity[self.entities]
                best, least = np.where(cost < least - TIE, option, best), np.minimum(cost, least)
            untried &= (self.held != self.held[:, rows][:, self.group]).any(axis=0)
            if not untried.any():
                break
            rows = np.where(group_any(self.group[untried], len(rows)), self._best_rows(untried), rows)
        return self._choices(chosen, best)

    def _best_rows(self, *first: Array, among: Array | None = None) -> Array:
        return best_of(self.group, len(self.entities), *first, *self.merits, among=among)

    def _completed(self, rows: Array) -> Array:
        """[part, entity]: the parts of one row each, with its gaps filled from rows that agree with it."""
        chosen = self.held.take(rows, axis=1)
        others = np.flatnonzero(chosen.min(axis=0, initial=0)[self.group] < 0)
        held, group = self.held.take(others, axis=1), self.group[others]
        theirs = chosen.take(group, axis=1)
        fits = shares = held[self.shared] == theirs[self.shared]
        if not self.led:
            fits = shares | ~self.shared_in_dispute[others]
            fits &= ((held == theirs) | (held < 0) | (theirs < 0)).all(axis=0) & ~self.outdated[others]
        gaps = [
            pick(
                own,
                best_of(group, len(rows), shares, chance[others], -own, among=fits & (own >= 0) & gap),
                -1,
            )
            for own, chance, gap in zip(held, self.likely, theirs < 0, strict=True)
        ]
        return np.where(self.settled, self.default, np.where(chosen >= 0, chosen, gaps))

    def _choices(self, chosen: Mapping[str, Array], parts: Array) -> dict[str, Array]:
        changed = {name: chosen[name].copy() for name in self.names}
        for name, own in zip(self.names, parts, strict=True):
            changed[name][self.entities] = own
        return {**chosen, **changed}


def _real_candidates(cells: Cells, rows: Array) -> Array:
    candidates = cells.found.of_row[rows]
    return np.where(pick(cells.found.defect, candidates, 0) > Defect.UNCLAIMED, -1, candidates)
