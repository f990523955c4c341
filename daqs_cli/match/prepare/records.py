"""Cleaned rows as the matcher sees them, their layout, and their order by content."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, in_longer_run, string_bytes
from daqs_cli.hashing import mix
from daqs_cli.match.blocking.keys import predicates_of
from daqs_cli.match.prepare.fields import Field, build_fields
from daqs_cli.match.prepare.partitions import Partitions
from daqs_cli.schema.model import PERSON, Schema
from daqs_cli.strings import lengths
from daqs_cli.tables.table import Table
from daqs_cli.threads import in_turn, parallel_map
from daqs_cli.types.measure import Group
from daqs_cli.types.registry import MEASURES

if TYPE_CHECKING:
    from daqs_cli.match.prepare.statistics import Statistics

GIVEN_AND_FAMILY = ("given_name", "family_name")
PLACES = ("city", "postcode", "coordinate")  # measures
# The attributes of `Records` that hold one number for each record, and so move with it.
PER_RECORD = ("sources", "input_rows", "occupancy")
NAME_BYTES_IN_KEY = 4  # half of a 64-bit sort key; the other half is a hash of the row


@dataclass(frozen=True)
class Filler:
    field: str
    value: str
    rows: int


@dataclass(frozen=True)
class Records:
    fields: list[Field]
    sources: Array  # each record's table
    input_rows: Array  # each record's position among the rows of all tables
    # The statistics set the rest.
    occupancy: Array  # bits: how many others live or work at each record's address
    population: int  # the records of the whole input, of which these may be only some
    named_by: str | None  # the field that names an organisation or other thing; None for people
    filler: list[Filler]
    entity_type: str = PERSON
    duplicate_free: Sequence[int] = ()  # the tables in which, the user says, no two rows are one entity
    statistics: "Statistics | None" = None  # where these are all the records, from `prepare_records`

    @classmethod
    def of(cls, fields: list[Field], sources: Array) -> "Records":
        return cls(fields, sources, np.arange(len(sources)), np.zeros(len(sources), np.float32), 0, None, [])

    @classmethod
    def without_rows(cls) -> "Records":
        return cls.of([], np.zeros(0, np.int32))

    def __len__(self) -> int:
        return len(self.sources)

    def field(self, name: str | None) -> Field | None:
        return next((field for field in self.fields if field.name == name), None)

    def with_values(self, name: str, rows: Array, values: pa.Array) -> "Records":
        """For these rows, in a field that is added if need be. Empty values change nothing."""
        field = self.field(name) or Field.empty(name, MEASURES[name], len(self))
        filled = lengths(values) > 0
        changed = field.with_values(rows[filled], values.filter(filled))
        others = [changed if each is field else each for each in self.fields]
        return replace(self, fields=others if self.field(name) else [*others, changed])

    def take(self, rows: Array) -> "Records":
        fields = parallel_map(lambda field: replace(field, codes=field.codes.take(rows, axis=1)), self.fields)
        return replace(self, fields=fields, **{name: getattr(self, name)[rows] for name in PER_RECORD})

    @property
    def name_field(self) -> Field | None:
        return self.field(self.named_by)

    @property
    def name_position(self) -> int:
        """Of the name field among the fields. Only things have one."""
        return [field.name for field in self.fields].index(self.named_by or "")

    @property
    def naming_fields(self) -> list[Field]:
        """The name of a thing, or what there is of a person's given and family name."""
        names = [self.named_by] if self.named_by else GIVEN_AND_FAMILY
        return [field for name in names if (field := self.field(name))]

    @property
    def surname(self) -> Field | None:
        """What tells strangers from a family: the family name, or else the given name. None for things."""
        return None if self.named_by else self.field("family_name") or self.field("given_name")

    @cached_property
    def predicates(self) -> list[tuple[str, Array]]:
        """Each blocking predicate's field and hashes."""
        return predicates_of(self.fields)

    @property
    def predicate_hashes(self) -> list[Array]:
        return [hashes for _, hashes in self.predicates]

    @property
    def has_one_field(self) -> bool:
        """Of those that can speak for a match, so that nothing can bear that one out."""
        return sum(not field.measure.only_against for field in self.fields) == 1

    @property
    def are_sites(self) -> bool:
        """Whether the rows are things at one address each, so that branches stay apart."""
        return bool(self.name_field and (self.has_streets or self.field("postcode")))

    @property
    def has_places(self) -> bool:
        """Whether rows are placed closely enough that two of one name seldom share the place."""
        return self.has_streets or any(field.measure.name in PLACES for field in self.fields)

    @property
    def has_streets(self) -> bool:
        return any(field.measure.group is Group.SITE for field in self.fields)


def cleaned_records(tables: Sequence[Table], schema: Schema) -> Records:
    """The rows of all tables in input order, before any statistics are applied."""
    sources = np.repeat(np.arange(len(tables), dtype=np.int32), [table.data.num_rows for table in tables])
    return Records.of(build_fields(tables, schema), sources)


@dataclass(frozen=True)
class Layout:
    """The fields of the whole input. Applied, it adds those that some rows lack and drops any others."""

    measures: dict[str, str]  # by field
    slots: dict[str, int]
    rows: int

    @classmethod
    def of(cls, records: Records) -> "Layout":
        measures = {field.name: field.measure.name for field in records.fields}
        return cls(measures, {field.name: len(field.codes) for field in records.fields}, len(records))

    @classmethod
    def union(cls, layouts: Sequence["Layout"]) -> "Layout":
        measures: dict[str, str] = {}
        slots: dict[str, int] = {}
        for layout in layouts:
            for name, measure in layout.measures.items():
                measures[name] = min(measure, measures.get(name, measure))
                slots[name] = max(layout.slots[name], slots.get(name, 0))
        return cls(measures, slots, sum(layout.rows for layout in layouts))

    @classmethod
    def fit(cls, partitions: Partitions[Records], layout: Records) -> "Layout":
        return cls.union(partitions.collect(cls.of))

    def apply(self, records: Records) -> Records:
        fields = []
        for name, measure in self.measures.items():
            field = records.field(name) or Field.empty(name, MEASURES[measure], len(records))
            codes = field.codes
            if len(codes) < self.slots[name]:
                codes = np.pad(codes, ((0, self.slots[name] - len(codes)), (0, 0)), constant_values=-1)
            fields.append(Field(name, MEASURES[measure], field.values, codes))
        return replace(records, fields=fields, population=self.rows)


def record_numbers(input_rows: Array) -> Array:
    """For each of these input rows, its place among them."""
    numbers = np.empty(input_rows.max(initial=0) + 1, np.int32)
    numbers[input_rows] = np.arange(len(input_rows))
    return numbers


def _leading_bytes(field: Field, count: int) -> Array:
    data, offsets = string_bytes(field.values.strings)
    padded, number = np.append(data, np.zeros(count, np.uint8)), np.zeros(len(field.values) + 1, np.uint64)
    number[-1] = (1 << 8 * count) - 1  # records with no name come last
    for at in range(count):
        number[:-1] = number[:-1] << np.uint64(8) | padded[offsets[:-1] + at] * (np.diff(offsets) > at)
    return number.take(field.codes[0])


def order_keys(records: Records) -> Array:
    """The first letters of the name, so that neighbours are alike, then a hash of the cleaned row."""
    keys = np.zeros(len(records), np.uint64)
    for hashes in in_turn(lambda field: field.first_hashes, records.fields):
        keys += hashes
    keys = mix(keys) >> np.uint64(32)
    for at, field in enumerate(records.naming_fields):
        width = NAME_BYTES_IN_KEY // len(records.naming_fields)
        keys |= _leading_bytes(field, width) << np.uint64(64 - 8 * width * (at + 1))
    return keys


def content_order(keys: Array, sources: Array, row_hashes: Callable[[Array], Array]) -> Array:
    """By the keys, then by a hash of the row as written, which is asked for tied rows alone.

    Equal rows of two tables go by a hash of their tables, so that the order of the files decides nothing.
    """
    order = np.argsort(keys)
    tied = np.flatnonzero(in_longer_run(keys[order]))
    rows, table_hashes = np.sort(order[tied]), np.zeros(sources.max(initial=0) + 1, np.uint64)
    np.add.at(table_hashes, sources, keys)
    order[tied] = rows[np.lexsort((table_hashes[sources[rows]], row_hashes(rows), keys[rows]))]
    return order
