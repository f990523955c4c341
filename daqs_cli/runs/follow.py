"""Find the records of an earlier run among today's, which may be reordered, edited or in renamed files."""

from collections.abc import Sequence

import numpy as np

from daqs_cli.arrays import Array, mix, rank_in_run
from daqs_cli.runs.fingerprints import CELLS, COMPARED, MARKS, SKETCH, SOURCE_KEY, Fingerprint, Roster

NOWHERE = -1
RENUMBERED_SHARE = 0.25  # of a table's keys; a month's edits never rewrite so many records from end to end
NO_RECORDS = Roster({}, np.zeros((MARKS, 0), np.uint64))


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


def _successor(source: str, marks: Array, new: Roster) -> int:
    """The table of the same name, else the one that holds the most of the source's records."""
    if source in new.sources:
        return list(new.sources).index(source)
    shared = np.concatenate([_pair_up(marks[mark], new.marks[mark])[1] for mark in (CELLS, COMPARED)])
    return int(np.bincount(new.tables[shared]).argmax()) if len(shared) else len(new.sources)


def _alike(old: Array, new: Array) -> Array:
    """Whether two records have half of their identifying cells in common."""
    fewest = np.minimum(np.bitwise_count(old[SKETCH]), np.bitwise_count(new[SKETCH]))
    return 2 * np.bitwise_count(old[SKETCH] & new[SKETCH]) >= np.maximum(fewest, 1)


def _within_table(hashes: Array, tables: Array) -> Array:
    return np.where(hashes == 0, hashes, hashes + tables.astype(np.uint64))


def follow(old: Roster, new: Roster, strays: Sequence[Fingerprint] = ()) -> Array:
    """The new position of each old record and then of each stray, or NOWHERE.

    Strays are records of still earlier runs. No new record is given to two old ones.
    """
    if old.same_as(new):
        return np.append(np.arange(len(old)), np.full(len(strays), NOWHERE))
    sources = list(dict.fromkeys([*old.sources, *(stray.source for stray in strays)]))
    origins = np.append(old.tables, np.array([sources.index(stray.source) for stray in strays], int))
    marks = np.hstack([old.marks, np.array([s.marks for s in strays], np.uint64).reshape(-1, MARKS).T])
    successors = [_successor(source, marks[:, origins == at], new) for at, source in enumerate(sources)]
    tables = np.array(successors, int)[origins]
    places, taken = np.full(len(origins), NOWHERE), np.zeros(len(new), bool)

    def candidates(*kinds: int, across_tables: bool = False) -> tuple[Array, Array]:
        """Pairs of records, both still free, that have the same marks of these kinds."""

        def hashes(marks: Array, tables: Array, free: Array) -> Array:
            chosen = np.array([marks[kind, free] for kind in kinds])
            joint = mix(chosen.sum(axis=0)) * chosen.all(axis=0)
            return joint if across_tables else _within_table(joint, tables[free])

        ours, theirs = np.flatnonzero(places == NOWHERE), np.flatnonzero(~taken)
        left, right = _pair_up(hashes(marks, tables, ours), hashes(new.marks, new.tables, theirs))
        return ours[left], theirs[right]

    def link(ours: Array, theirs: Array) -> None:
        places[ours], taken[theirs] = theirs, True

    link(*candidates(CELLS))
    link(*candidates(SOURCE_KEY, COMPARED))
    # Some exports number their rows afresh, so a record found unchanged under another key comes first.
    unmoved = places != NOWHERE
    link(*candidates(COMPARED))
    # Where a table has been renumbered, and for a record that has been away, a key alone proves nothing.
    ours, theirs = candidates(SOURCE_KEY)
    alike = _alike(marks[:, ours], new.marks[:, theirs])
    renumbered = (places != NOWHERE) & ~unmoved
    kept, lost = (
        np.bincount(np.append(origins[linked], origins[ours[keyed]]), minlength=len(sources))
        for linked, keyed in ((unmoved, alike), (renumbered, ~alike))
    )
    lasting = lost <= RENUMBERED_SHARE * (kept + lost)
    believed = alike | (lasting[origins[ours]] & (ours < len(old)))
    link(ours[believed], theirs[believed])
    link(*candidates(COMPARED, across_tables=True))
    return places
