"""The rows of all tables, ready to compare, in an order that depends on their content alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from daqs_cli.align.fields import Field, build_fields
from daqs_cli.arrays import Array, hash_rows, mix, parallel_map, run_starts, string_bytes
from daqs_cli.classes.filler import held_by_strangers
from daqs_cli.classes.measure import AFFILIATE, BRANCH, HOUSEHOLD, NAMESAKE, NEIGHBOUR, Group
from daqs_cli.classes.schema import Schema
from daqs_cli.errors import DaqsError
from daqs_cli.match.crowds import crowd_bits
from daqs_cli.match.subject import settle_subject
from daqs_cli.tables.table import Table


@dataclass(frozen=True)
class Filler:
    field: str
    value: str
    rows: int


@dataclass(frozen=True)
class Records:
    fields: list[Field]
    lead: Field | None  # the name of an organisation or other thing; None for people
    sources: Array  # each record's table
    input_rows: Array  # each record's position among the rows of all tables
    crowds: Array  # bits: how many others live or work at each record's address
    filler: list[Filler]

    def __len__(self) -> int:
        return len(self.sources)

    @property
    def has_streets(self) -> bool:
        return any(field.measure.group is Group.SITE for field in self.fields)

    @property
    def rivals(self) -> tuple[str, ...]:
        if not self.lead:
            return HOUSEHOLD, NEIGHBOUR, NAMESAKE
        described = any(field.measure.group is Group.CONTEXT for field in self.fields)
        return (NEIGHBOUR, BRANCH, AFFILIATE) if described and self.has_streets else (NEIGHBOUR, BRANCH)


def _without_filler(field: Field, names: Array) -> tuple[Field, list[Filler]]:
    if field.measure.filler_share is None:
        return field, []
    held = field.codes.ravel()
    filler = held_by_strangers(
        held, np.tile(names, len(field.codes)), len(field.values), field.measure.filler_share
    )
    if not filler.any():
        return field, []
    dropped = np.append(filler, False)[field.codes]
    codes, counts = np.unique(field.codes[dropped], return_counts=True)
    values = field.values.strings.take(codes).to_pylist()
    found = [Filler(field.name, value, int(count)) for value, count in zip(values, counts, strict=True)]
    return replace(field, codes=np.where(dropped, -1, field.codes)), found


def _leading_bytes(field: Field, count: int) -> Array:
    data, offsets = string_bytes(field.values.strings)
    padded, number = np.append(data, np.zeros(count, np.uint8)), np.zeros(len(field.values) + 1, np.uint64)
    for at in range(count):
        number[:-1] = number[:-1] << np.uint64(8) | padded[offsets[:-1] + at] * (np.diff(offsets) > at)
    return number[field.codes[0]]


def _content_order(fields: list[Field], named_by: list[Field], tables: Sequence[Table]) -> Array:
    """By the first letters of the name, so that neighbours are alike, then by a hash of the row."""
    keys = np.zeros(fields[0].codes.shape[1], np.uint64)
    for field in fields:
        keys += np.append(field.values.hashes, np.uint64(0))[field.codes[0]]
    keys = mix(keys) >> np.uint64(32)
    for at, field in enumerate(named_by):
        width = 4 // len(named_by)
        keys |= _leading_bytes(field, width) << np.uint64(64 - 8 * width * (at + 1))
    order = np.argsort(keys)
    starts = run_starts(keys[order])
    tied = np.flatnonzero(~starts | np.append(~starts[1:], False))
    rows = np.sort(order[tied])
    bounds = np.cumsum([0, *(table.data.num_rows for table in tables)])
    parts = np.split(rows, np.searchsorted(rows, bounds[1:-1]))
    written = [
        hash_rows(table.data.take(part - start))
        for table, part, start in zip(tables, parts, bounds, strict=False)
    ]
    order[tied] = rows[np.lexsort((np.concatenate(written), keys[rows]))]
    return order


def prepare_records(tables: Sequence[Table], schema: Schema) -> Records:
    fields = build_fields(tables, schema)
    only_surnames = {field.name for field in fields} == {"family_name"}
    if only_surnames or not any(field.measure.identifies for field in fields):
        files = ", ".join(table.path or table.source for table in tables)
        raise DaqsError(
            f"{files}: no column can tell who a row is about (a full name, address, phone, email or number); "
            "check the classes with `daqs assign-1k`, and set one with --class COLUMN=CLASS"
        )
    fields, lead_name = settle_subject(fields)
    # Sums of weights must not depend on the order of the files, even in their last bit.
    fields.sort(key=lambda field: (field.measure.name, int(field.values.hashes.sum())))
    named = {field.name: field for field in fields}
    named_by = [
        named[name] for name in ([lead_name] if lead_name else ["given_name", "family_name"]) if name in named
    ]
    filler: list[Filler] = []
    if named_by and not lead_name:
        cleared = parallel_map(lambda field: _without_filler(field, named_by[-1].codes[0]), fields)
        fields, filler = [field for field, _ in cleared], [found for _, some in cleared for found in some]
    order = _content_order(fields, named_by, tables)
    crowds = crowd_bits(fields, named_by[-1] if named_by and not lead_name else None)[order]
    fields = parallel_map(lambda field: replace(field, codes=field.codes.take(order, axis=1)), fields)
    sources = np.repeat(np.arange(len(tables), dtype=np.int32), [table.data.num_rows for table in tables])
    lead = next((field for field in fields if field.name == lead_name), None)
    return Records(
        fields, lead, sources[order], order, crowds, sorted(filler, key=lambda f: (-f.rows, f.field, f.value))
    )
