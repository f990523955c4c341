"""The golden records with the classes of their columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, group_max, to_numpy, whole
from daqs_cli.hashing import encode_hashes, mix
from daqs_cli.match.prepare.records import Records, cleaned_records
from daqs_cli.reconciliation.consent.reach import golden_columns
from daqs_cli.reconciliation.others import OTHERS
from daqs_cli.schema.model import Schema
from daqs_cli.strings import first_filled
from daqs_cli.tables.table import Table, unique_names
from daqs_cli.types.address.merging import addresses_among
from daqs_cli.types.catalog import EVIDENCE, Column, column_class
from daqs_cli.types.layout import is_main
from daqs_cli.types.lists import Items

STREET_CLASSES = ("street", "full_address")


@dataclass(frozen=True)
class Golden:
    data: pa.Table
    schema: Schema

    def __len__(self) -> int:
        return self.data.num_rows

    def take(self, rows: Array) -> "Golden":
        return replace(self, data=self.data.take(rows))

    @cached_property
    def ids(self) -> Array:
        return to_numpy(self.data["entity"].cast(pa.int64()))

    @cached_property
    def columns(self) -> list[Column]:
        """The attributes, in order."""
        known = {column.name: column for column in golden_columns(self.data, self.schema)}
        return [
            replace(known[name], counterpart=None)
            for name in self.data.column_names[1:]
            if name not in OTHERS
        ]

    def of_class(self, *labels: str) -> list[Column]:
        """Those about the entity itself: not a parent's name or a place of birth."""
        return [
            column
            for column in self.columns
            if column.label in labels
            and (column.role, column.measure) == (EVIDENCE, column_class(column.label).measure)
            and is_main(column)
        ]

    def text(self, name: str) -> pa.Array:
        return whole(self.data[name]).fill_null("")

    def first(self, label: str) -> pa.Array:
        """Each record's value from the first column of this class that has one."""
        return first_filled(
            *(self.text(column.name) for column in self.of_class(label)), pa.repeat("", len(self))
        )

    @cached_property
    def addresses(self) -> list[list[Column]]:
        """The columns of each address that has a street, in the order of the records."""
        found = addresses_among([column for column in self.columns if column.role == EVIDENCE])
        return [parts for parts in found if any(part.label in STREET_CLASSES for part in parts)]

    def cleaned(self, columns: Sequence[Column]) -> Records:
        """These columns as the matcher compares them."""
        if not columns:
            return Records.of([], np.zeros(len(self), np.int32))
        data = pa.table({column.name: self.text(column.name) for column in columns})
        return cleaned_records([Table("golden", data)], Schema.of({"golden": columns}))


def keys_of(records: Records, name: str) -> Array:
    """A hash of each record's first value in a field; 0 where it has none."""
    field = records.field(name)
    return field.first_hashes if field else np.zeros(len(records), np.uint64)


def ids_by_group(group: Array, ids: Array, count: int) -> pa.Array:
    order = np.lexsort((ids, group))
    return Items(group[order], pa.array(ids[order]).cast(pa.string())).joined(" ", count)


def numbered(*keys: Array) -> Array:
    """The same number, from 0, for items that are equal in all keys."""
    combined = np.zeros(len(keys[0]), np.uint64)
    for key in keys:
        combined = mix(combined + key.astype(np.uint64, copy=False) + np.uint64(1))
    return encode_hashes(combined | np.uint64(1))[0]


def distinct_in(group: Array, keys: Array) -> Array:
    """For each item, how many different keys other than 0 its group has."""
    counts, crowded = (keys > 0).astype(int), np.flatnonzero(np.bincount(group)[group] > 1)
    own = group[crowded]
    pair = numbered(own, keys[crowded])
    counts[crowded] = np.bincount(own, counts[crowded] / np.bincount(pair)[pair]).round().astype(int)[own]
    return counts


def only_one(group: Array, keys: Array) -> Array:
    """For each item, its group's one key other than 0; 0 if the group has none, or several."""
    return group_max(group, keys, len(group), 0)[group] * (distinct_in(group, keys) == 1)


def lowest_of(group: Array, ids: Array) -> Array:
    """By group."""
    return -group_max(group, -ids, group.max(initial=-1) + 1, -np.iinfo(np.int64).max)


def table_of(columns: Sequence[tuple[str, pa.Array]]) -> pa.Table:
    return pa.table([values for _, values in columns], names=unique_names([name for name, _ in columns]))
