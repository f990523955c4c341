"""Put pairs of profiles on each field's comparison levels."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.match import tuning
from daqs_cli.match.model.profiles import Holdings, Profiles
from daqs_cli.match.prepare.fields import Field
from daqs_cli.match.prepare.records import GIVEN_AND_FAMILY, Records
from daqs_cli.threads import parallel_map
from daqs_cli.types.measure import Level, Measure
from daqs_cli.types.pairs import Pairs

SAME, ELSEWHERE, DIFFERENT = 0, -2, -1  # positions among the levels; the measure's own levels lie between
# Starting values for a value in the wrong box.
MISPLACED, NEVER, IN_BOTH_BY_CHANCE = 0.01, 1e-6, 0.0005
_ALIKE = np.uint8(128)  # a bit beside the level


def comparison_levels(measure: Measure) -> list[Level]:
    def never(pairs: Pairs) -> Array:
        return np.zeros(len(pairs.left), bool)

    misplaced = MISPLACED if measure.mistaken_for else NEVER
    elsewhere = Level("found in another field", never, m=misplaced, u=IN_BOTH_BY_CHANCE, variants=1)
    between = [*measure.levels, elsewhere]
    m_same = 1 - measure.m_different - sum(level.m for level in between)
    u_different = 1 - measure.u_same - sum(level.u for level in between)
    return [
        Level("same", never, m=m_same, u=measure.u_same, one_name=True),
        *between,
        Level("different", never, m=measure.m_different, u=u_different),
    ]


@dataclass(frozen=True)
class Compared:
    """One field over many pairs of profiles: an entry for each pair of values that they hold."""

    pair: Array
    share: Array | None  # None where a pair has one entry at most
    left: Array
    right: Array
    level: Array

    def closest(self, count: int, missing: int) -> Array:
        """For each of `count` pairs, the level of its closest two values."""
        levels = np.full(count, missing, np.int8)
        np.minimum.at(levels, self.pair, self.level)
        return levels


@dataclass(frozen=True)
class Comparison:
    fields: list[Compared]
    common_sources: Array  # for each pair, the bits of the tables that both sides have rows in
    occupancy: Array
    name_sharers: Array  # of things: how many names hold the words that the two names share
    nameless: Array  # of people: one side has neither a given nor a family name
    fewer_rows: Array | None  # of two clusters, in the smaller

    def __len__(self) -> int:
        return len(self.common_sources)


def _value_pairs(holdings: Holdings, left: Array, right: Array) -> tuple[Array, Array | None, Array, Array]:
    ours, theirs = holdings.codes.take(left, axis=1), holdings.codes.take(right, axis=1)
    if holdings.shares is None:
        pair = np.flatnonzero((ours[0] | theirs[0]) >= 0)
        return pair, None, ours[0].take(pair), theirs[0].take(pair)
    slots, pair = np.divmod(np.flatnonzero((ours >= 0)[:, None] & (theirs >= 0)[None, :]), len(left))
    our_slot, their_slot = np.divmod(slots, len(theirs))
    share = holdings.shares[our_slot, left[pair]] * holdings.shares[their_slot, right[pair]]
    return pair, share, ours[our_slot, pair], theirs[their_slot, pair]


def _levels(field: Field, pairs: Pairs) -> Array:
    """The first level whose test each pair passes. It is spared the later ones."""
    different = len(comparison_levels(field.measure)) + DIFFERENT
    levels, unsettled = np.full(len(pairs.left), different, np.uint8), np.arange(len(pairs.left))
    for position, level in enumerate(field.measure.levels, start=1):
        if len(unsettled) and (passed := level.test(pairs)).any():
            levels[unsettled[passed]], rest = position, np.flatnonzero(~passed)
            unsettled, pairs = unsettled[rest], pairs.where(rest)
    return levels


def _findings(field: Field, is_name: bool, pairs: Pairs) -> Array:
    """Each pair's level, and of a thing's name whether the two are `_ALIKE`."""
    levels = _levels(field, pairs)
    return levels | _ALIKE * (pairs.cosine >= tuning.LEAST_LIKENESS) if is_name else levels


def _misplaced(ours: Array, theirs: Array, left: Array, right: Array, other: Field, held: Holdings) -> Array:
    """Whether two unequal values, given as hashes, are explained by the other field.

    Each must turn up in the other side's box, or find it empty. If a third value is there,
    one word in common would hide a disagreement.
    """
    our_box, their_box = held.codes[0][left], held.codes[0][right]
    ours_found = (their_box >= 0) & (other.values.hashes[their_box] == ours)
    theirs_found = (our_box >= 0) & (other.values.hashes[our_box] == theirs)
    return ours_found & (theirs_found | (our_box < 0)) | theirs_found & (their_box < 0)


def _nameless(records: Records, profiles: Profiles, chosen: Array) -> Array:
    nameless = np.full(len(chosen), records.name_field is None)
    for field, holdings in zip(records.fields, profiles.holdings, strict=True):
        if field.name in GIVEN_AND_FAMILY:
            nameless &= holdings.codes[0][chosen] < 0
    return nameless


def compare(records: Records, profiles: Profiles, left: Array, right: Array) -> Comparison:
    everything = list(zip(records.fields, profiles.holdings, strict=True))
    left, right = left.astype(np.intp), right.astype(np.intp)  # else numpy converts them for every gather
    sharers = np.zeros(len(left), np.float32)

    def compared(item: tuple[Field, Holdings]) -> Compared:
        field, holdings = item
        pair, share, ours, theirs = _value_pairs(holdings, left, right)
        against = np.array([each.against for each in comparison_levels(field.measure)])
        level, unequal = np.zeros(len(pair), np.int8), np.flatnonzero(ours != theirs)
        pairs = Pairs(field.values, ours.take(unequal), theirs.take(unequal))
        work = partial(_findings, field, field is records.name_field)
        found = field.memo.findings(pairs, work) if field.measure.levels else work(pairs)
        level[unequal] = found & ~_ALIKE
        if len(near := unequal.compress(found & _ALIKE)):
            sharers[pair[near]] = field.values.words.sharers(ours[near], theirs[near])
        for other in (item for item in everything if item[0].name in field.measure.mistaken_for):
            far, hashes = unequal[against.take(level.take(unequal))], field.values.hashes
            sides = hashes[ours[far]], hashes[theirs[far]], left[pair[far]], right[pair[far]]
            level[far[_misplaced(*sides, *other)]] = len(against) + ELSEWHERE
        return Compared(pair, share, ours, theirs, level)

    fields = parallel_map(compared, everything, len(left))
    return Comparison(
        fields,
        profiles.sources[left] & profiles.sources[right],
        np.minimum(profiles.occupancy[left], profiles.occupancy[right]),
        sharers,
        _nameless(records, profiles, left) | _nameless(records, profiles, right),
        None if profiles.rows is None else np.minimum(profiles.rows[left], profiles.rows[right]),
    )
