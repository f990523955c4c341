"""Find the records of an earlier run among today's, which may be reordered, edited or in renamed files."""

import numpy as np

from daqs_cli.arrays import Array, rank_in_run
from daqs_cli.hashing import mix
from daqs_cli.runs.departed import NOBODY, Departed
from daqs_cli.runs.fingerprints import (
    CELLS,
    COMPARED,
    SIGNATURES,
    SKETCH,
    SOURCE_KEY,
    RecordIndex,
)

NOWHERE = -1
RENUMBERED_SHARE = 0.25  # of a table's keys; a month's edits never rewrite so many records from end to end
NO_RECORDS = RecordIndex({}, np.zeros((SIGNATURES, 0), np.uint64))


def _pair_up(old: Array, new: Array) -> tuple[Array, Array]:
    """Positions of equal hashes, one to one; repeats pair in their order. A hash of 0 pairs with nothing."""
    ours, theirs = (np.flatnonzero(side) for side in (old, new))
    if not len(ours) or not len(theirs):
        return ours[:0], theirs[:0]
    ours, theirs = ours[np.argsort(old[ours], kind="stable")], theirs[np.argsort(new[theirs], kind="stable")]
    wanted, held = old[ours], new[theirs]
    places = np.searchsorted(held, wanted) + rank_in_run(wanted)
    found = (places < len(held)) & (held.take(places, mode="clip") == wanted)
    return ours[found], theirs[places[found]]


def _successor(source: str, signatures: Array, new: RecordIndex) -> int:
    """The table of the same name, else the one that holds the most of the source's records."""
    if source in new.sources:
        return list(new.sources).index(source)
    shared = np.concatenate(
        [_pair_up(signatures[signature], new.signatures[signature])[1] for signature in (CELLS, COMPARED)]
    )
    return int(np.bincount(new.tables[shared]).argmax()) if len(shared) else len(new.sources)


def _alike(old: Array, new: Array) -> Array:
    """Whether two records have half of their identifying cells in common."""
    fewest = np.minimum(np.bitwise_count(old[SKETCH]), np.bitwise_count(new[SKETCH]))
    return 2 * np.bitwise_count(old[SKETCH] & new[SKETCH]) >= np.maximum(fewest, 1)


def _within_table(hashes: Array, tables: Array) -> Array:
    return np.where(hashes == 0, hashes, hashes + tables.astype(np.uint64))


def _key_is_unique(signatures: Array, tables: Array, chosen: Array) -> Array:
    """Whether no other record of its table has a chosen record's key."""
    keys = _within_table(signatures[SOURCE_KEY], tables)
    held = np.sort(keys[np.isin(keys, keys[chosen])])
    return np.searchsorted(held, keys[chosen], "right") - np.searchsorted(held, keys[chosen]) == 1


class _Search:
    """The old and the departed records, and the new records that have been found for them so far."""

    def __init__(self, old: RecordIndex, new: RecordIndex, departed: Departed) -> None:
        sources = list(dict.fromkeys([*old.sources, *departed.sources]))
        self.new = new
        self.signatures = np.hstack([old.signatures, departed.signatures])
        self.origins = np.append(old.tables, departed.origins(sources)).astype(int)
        self.departed_rows = np.append(np.zeros(len(old), int), departed.rows)
        successors = [
            _successor(name, self.signatures[:, self.origins == at], new) for at, name in enumerate(sources)
        ]
        self.tables = np.array(successors, int)[self.origins]
        self.places, self.taken = np.full(len(self.origins), NOWHERE), np.zeros(len(new), bool)

    def candidates(self, *kinds: int, across_tables: bool = False) -> tuple[Array, Array]:
        """Pairs of records, both still free, that have the same signatures of these kinds."""

        def hashes(signatures: Array, tables: Array, free: Array) -> Array:
            chosen = np.array([signatures[kind, free] for kind in kinds])
            joint = mix(chosen.sum(axis=0)) * chosen.all(axis=0)
            return joint if across_tables else _within_table(joint, tables[free])

        ours, theirs = np.flatnonzero(self.places == NOWHERE), np.flatnonzero(~self.taken)
        left, right = _pair_up(
            hashes(self.signatures, self.tables, ours), hashes(self.new.signatures, self.new.tables, theirs)
        )
        return ours[left], theirs[right]

    def link(self, ours: Array, theirs: Array) -> Array:
        self.places[ours], self.taken[theirs] = theirs, True
        return ours

    def edited(self, unmoved: Array, renumbered: Array) -> tuple[Array, Array]:
        """Old and new records that share a key and are one record, edited.

        Keys count only in a table that kept most: `unmoved` records kept theirs, `renumbered` did not.
        """
        ours, theirs = self.candidates(SOURCE_KEY)
        new, alike = self.new, _alike(self.signatures[:, ours], self.new.signatures[:, theirs])
        kept, lost = (
            np.bincount(
                self.origins[np.append(linked, ours[keyed])], minlength=self.origins.max(initial=0) + 1
            )
            for linked, keyed in ((unmoved, alike), (renumbered, ~alike))
        )
        lasting = (lost <= np.maximum(RENUMBERED_SHARE * (kept + lost), 1))[self.origins[ours]]
        # A departed record's key may be its row number, which the next row, often a relative, inherits.
        believed = alike & (self.departed_rows[ours] != theirs - new.starts[new.tables[theirs]] + 1)
        rewritten = ~alike & (self.departed_rows[ours] == 0)
        believed[rewritten] = _key_is_unique(self.signatures, self.origins, ours[rewritten])
        believed[rewritten] &= _key_is_unique(new.signatures, new.tables, theirs[rewritten])
        return ours[believed & lasting], theirs[believed & lasting]


def follow(old: RecordIndex, new: RecordIndex, departed: Departed = NOBODY) -> Array:
    """The new position of each old record and then of each departed one, or NOWHERE.

    `departed` are records that had left the input before the old run. No new record is given to two old ones.
    """
    if old.same_as(new):
        return np.append(np.arange(len(old)), np.full(len(departed), NOWHERE))
    search = _Search(old, new, departed)
    unmoved = [search.link(*search.candidates(*kinds)) for kinds in ([CELLS], [SOURCE_KEY, COMPARED])]
    # Some exports number their rows afresh, so a record found unchanged under another key comes first.
    renumbered = search.link(*search.candidates(COMPARED))
    search.link(*search.edited(np.concatenate(unmoved), renumbered))
    search.link(*search.candidates(COMPARED, across_tables=True))
    return search.places
