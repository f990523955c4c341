"""Rows of two tables that are surely one entity, found before matching, and how far columns agree on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz, process

from daqs_cli.arrays import Array, encode, run_starts, to_numpy, whole
from daqs_cli.folding import drop_decimal_zero, fold
from daqs_cli.hashing import hash_rows, hash_strings, mix
from daqs_cli.schema.sides import Side, TableSides
from daqs_cli.types.catalog import EVIDENCE
from daqs_cli.types.filler import is_placeholder
from daqs_cli.types.registry import clean

MOST_LINKS = 200  # these fix a share of agreement to about 0.04
ENOUGH_LINKS = 50  # with as many, no costlier way of linking is tried
LINKING_COLUMNS = 2  # of one class in a table: a private and a work email, say
ALIKE_TEXTS = 85  # of 100, by their words
# Their cleaned values may differ where one holds a part of the other: a street with and without its flat.
LOOSE_CLASSES = (None, "text", "organization", "street", "full_address", "place", "full_name", "occupation")


@dataclass(frozen=True)
class Agreement:
    """Of two columns, on the linked rows that fill both."""

    compared: int = 0
    agreed: int = 0
    by_chance: float = 0  # how many would agree if the rows were linked at random

    def __add__(self, other: "Agreement") -> "Agreement":
        return Agreement(
            self.compared + other.compared, self.agreed + other.agreed, self.by_chance + other.by_chance
        )

    @property
    def room(self) -> float:
        """How many rows could agree beyond chance. Columns that hold one value throughout leave none."""
        return self.compared - self.by_chance

    @property
    def kappa(self) -> float:
        """Cohen's: 1 if all rows agree, 0 if as many as by chance."""
        return (self.agreed - self.by_chance) / self.room if self.room > 0 else 0.0


def _naming(table: TableSides, *labels: str) -> list[Side]:
    return [side for side in table.sides if side.column.label in labels and side.column.role == EVIDENCE]


def _hashes(side: Side) -> Array:
    codes, distinct = encode(side.values)
    return hash_strings(clean(side.column.measure, distinct))[codes]


def _emails(table: TableSides) -> list[Array]:
    return [hash_strings(pc.ascii_lower(side.values)) for side in _naming(table, "email")[:LINKING_COLUMNS]]


def _phones(table: TableSides) -> list[Array]:
    return [_hashes(side) for side in _naming(table, "phone")[:LINKING_COLUMNS]]


def _names_with_details(table: TableSides) -> list[Array]:
    """The words of a name in any order and any columns, with a postcode or a birth date."""
    parts = _naming(table, "given_name")[:1] + _naming(table, "family_name")[:1]
    names = np.zeros(len(table.read().data), np.uint64)
    details = _naming(table, "postcode")[:1] + _naming(table, "date")[:1]
    for side in (parts or _naming(table, "full_name")[:1] or _naming(table, "organization")[:1]) * bool(
        details
    ):
        codes, distinct = encode(side.values)
        words, sums = pc.split_pattern(fold(distinct), " "), np.zeros(len(distinct), np.uint64)
        np.add.at(sums, to_numpy(pc.list_parent_indices(words)), hash_strings(words.flatten()))
        names += sums[codes]
    return [mix(names + detail) * ((names > 0) & (detail > 0)) for detail in map(_hashes, details)]


def _row_of_each(keys: Array, table: TableSides, hashes: Sequence[Array]) -> Array:
    """One row for each of the sorted keys, chosen by its content."""
    column, rows = np.nonzero([np.isin(each, keys) for each in hashes])
    held = np.array(hashes)[column, rows]
    order = np.lexsort((hash_rows(table.read().data.take(rows)), column, held))
    return rows[order][run_starts(held[order])]


class LinkedRows:
    """Links each two tables when first asked, by a shared email, a phone, or a name with a detail."""

    def __init__(self) -> None:
        self._keys = cache(lambda keys, table: keys(table))
        self._rows = cache(self._link)
        self._cells = cache(self._linked_cells)

    def _link(self, *tables: TableSides) -> list[Array]:
        links = np.zeros((0, 2), int)
        for keys in (_emails, _phones, _names_with_details):
            ours, theirs = hashes = [self._keys(keys, table) for table in tables]
            if ours and theirs:
                small, large = sorted((pa.array(np.concatenate(each)) for each in hashes), key=len)
                shared = np.sort(to_numpy(pc.unique(large.filter(pc.is_in(large, small)))))
                shared = shared[shared > 0][:MOST_LINKS]
                found = [_row_of_each(shared, *both) for both in zip(tables, hashes, strict=True)]
                links = np.unique(np.concatenate([links, np.transpose(found)]), axis=0)
            if len(links) >= ENOUGH_LINKS:
                break
        return list(links.T)

    def _linked_cells(self, side: Side, ours: TableSides, theirs: TableSides) -> tuple[Array, Array]:
        """A hash of each linked cell once cleaned, 0 if it says nothing, and its folded text."""
        values = whole(side.values.take(self._rows(ours, theirs)[side.table is theirs]))
        texts = fold(drop_decimal_zero(values))
        keys = (
            clean(side.column.measure, values) if side.column.measure not in ("text", "category") else texts
        )
        return hash_strings(keys) * ~is_placeholder(values), to_numpy(texts)

    def agreement(self, ours: Side, theirs: Side) -> Agreement:
        tables = ours.table, theirs.table
        if not len(self._rows(*tables)[0]):
            return Agreement()
        (left, left_texts), (right, right_texts) = self._cells(ours, *tables), self._cells(theirs, *tables)
        both = (left > 0) & (right > 0)
        if not both.any():
            return Agreement()
        left, right = left[both], right[both]
        agreed, ordered = left == right, np.sort(right)
        equal_pairs = (np.searchsorted(ordered, left, "right") - np.searchsorted(ordered, left)).sum()
        if ours.column.label in LOOSE_CLASSES and ours.column.role == EVIDENCE:
            likeness = process.cpdist(left_texts[both], right_texts[both], scorer=fuzz.token_set_ratio)
            agreed |= likeness >= ALIKE_TEXTS
        # The pairs that are linked say nothing of chance.
        by_chance = (equal_pairs - (left == right).sum()) / max(len(left) - 1, 1)
        return Agreement(len(left), int(agreed.sum()), float(by_chance))
