"""Find the records that share a block with rows from elsewhere."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from daqs_cli.arrays import Array, group_any, pack, ranges, run_starts, sorted_distinct, unpack
from daqs_cli.match.blocking.keys import (
    Key,
    blocks_and_records,
    memberships,
    pairs_within,
    predicates_of,
)
from daqs_cli.match.prepare.records import Records
from daqs_cli.threads import parallel_map
from daqs_cli.types.measure import Group

RECORDS_PER_ROW = 100  # from a row's smallest blocks. A match shares so many blocks that it is in those
MOST_COMBINED_PREDICATES = 12  # 66 keys of two, however wide the table


def _predicates(records: Records) -> list[tuple[str, Array]]:
    """A word that one record holds is shared as soon as another row brings it."""
    return predicates_of(records.fields, least_uses=0)


Blocks = tuple[Array, Array, Array, Array]  # rows, the start and size of each one's block, and the members


@dataclass(frozen=True)
class _Postings:
    """One predicate of all records. Once sorted, the holders of a hash are found without a scan."""

    field: str
    hashes: Array  # [slot, record]
    ordered: Array  # without those that are missing
    holders: Array  # in that order

    @classmethod
    def of(cls, field: str, hashes: Array) -> "_Postings":
        present = np.flatnonzero(hashes != 0)
        entries = np.empty((len(present), 2), "<u4")
        entries[:, 0], entries[:, 1] = (
            present % hashes.shape[1] if len(hashes) > 1 else present,
            hashes.take(present),
        )
        entries.view("<u8").ravel().sort()
        return cls(field, hashes, entries[:, 1].copy(), entries[:, 0].astype(np.int32))

    @cached_property
    def pairs(self) -> float:
        return pairs_within(np.diff(np.flatnonzero(run_starts(self.ordered)), append=len(self.ordered)))

    def spans(self, hashes: Array) -> tuple[Array, Array]:
        start = np.searchsorted(self.ordered, hashes)
        return start, np.searchsorted(self.ordered, hashes, "right") - start

    def blocks(self, asked: Array) -> Blocks:
        slot, row = np.nonzero(asked)
        return row, *self.spans(asked[slot, row]), self.holders

    def holding(self, asked: Array) -> Array:
        """The records that share a hash with any row; one with two such hashes twice."""
        start, size = self.spans(sorted_distinct(asked.ravel()))
        return np.concatenate(
            [
                self.holders[:0],
                *(
                    self.holders[at : at + some]
                    for at, some in zip(start.tolist(), size.tolist(), strict=True)
                ),
            ]
        )


@dataclass(frozen=True)
class BlockIndex:
    records: Records

    @cached_property
    def _all_predicates(self) -> list[tuple[str, Array]]:
        return _predicates(self.records)

    @cached_property
    def _postings(self) -> dict[int, _Postings]:
        """Of the predicates that any row has needed."""
        return {}

    def _broad(self, usable: list[int]) -> list[int]:
        """The predicates whose blocks may be too large alone, the most telling first."""
        held = self._postings
        context = {field.name for field in self.records.fields if field.measure.group is Group.CONTEXT}
        broad = [at for at in usable if held[at].pairs > 2 * len(self.records)]
        return sorted(broad, key=lambda at: (held[at].field in context, held[at].pairs))

    def candidates(self, rows: Records) -> tuple[Array, Array]:
        """Pairs of a row and a record. The rows have the fields of the records."""
        asked, held, predicates = (
            [hashes for _, hashes in _predicates(rows)],
            self._postings,
            self._all_predicates,
        )
        usable = [at for at, hashes in enumerate(asked) if hashes.any()]
        new = [at for at in usable if at not in held]
        held.update(zip(new, parallel_map(lambda at: _Postings.of(*predicates[at]), new), strict=True))
        broad = self._broad(usable)[:MOST_COMBINED_PREDICATES]
        doubles = [(a, b) for a, b in combinations(broad, 2) if held[a].field != held[b].field]
        holders, count = {at: held[at].holding(asked[at]) for at in broad}, max(len(rows), len(self.records))
        touched = {at: group_any(holders[at], len(self.records)) for at in broad}
        # In their order, the records are quicker to visit, and none is there twice.
        holders |= {
            at: np.flatnonzero(touched[at]) for at in broad if asked[at].size > 1 or len(held[at].hashes) > 1
        }

        def blocks(double: tuple[int, int]) -> Blocks:
            rarer, other = sorted(double, key=lambda at: len(holders[at]))
            numbers, key = holders[rarer].compress(touched[other].take(holders[rarer])), Key((0, 1), 0)
            theirs = memberships(
                key, [held[at].hashes.take(numbers, axis=1) for at in double], numbers, count
            )
            ours = memberships(key, [asked[at] for at in double], np.arange(len(rows)), count)
            known, members = blocks_and_records(np.sort(theirs), count)
            wanted, row = blocks_and_records(ours, count)
            start = np.searchsorted(known, wanted)
            return row, start, np.searchsorted(known, wanted, "right") - start, members

        found = [held[at].blocks(asked[at]) for at in usable]
        found += parallel_map(blocks, doubles, min(map(len, holders.values()), default=0))
        return _from_smallest_blocks(found) if found else (np.zeros(0, int), np.zeros(0, int))


def _from_smallest_blocks(found: list[Blocks]) -> tuple[Array, Array]:
    row, size = (np.concatenate([blocks[at] for blocks in found]) for at in (0, 2))
    order = np.flatnonzero(size)[np.argsort(pack(row, size)[size > 0], kind="stable")]
    before = np.cumsum(size[order]) - size[order]
    before -= np.maximum.accumulate(np.where(run_starts(row[order]), before, 0))
    size[order] = np.clip(RECORDS_PER_ROW - before, 0, size[order])
    used = np.split(size, np.cumsum([len(blocks[0]) for blocks in found[:-1]], dtype=int))
    pairs = [
        pack(np.repeat(rows, some), members[ranges(start, some)])
        for (rows, start, _, members), some in zip(found, used, strict=True)
    ]
    return unpack(sorted_distinct(np.concatenate(pairs)))
