"""Prepare records in two steps: fit statistics to the whole input, then apply them to any rows.

A statistic is a frozen dataclass of arrays and plain values, with two methods:

- `fit(partitions, layout)` works it out. `layout` has the fields of the partitions, and no rows.
- `apply(records)` gives the records changed by it, each regardless of the others.

Name it in `Statistics`, and it is fitted in memory and on Dask, applied and stored.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Any, get_type_hints

import numpy as np

from daqs_cli.arrays import Array, taken
from daqs_cli.errors import DaqsError
from daqs_cli.hashing import hash_rows
from daqs_cli.match.prepare.common_values import FillerValues, Occupancy, RepeatedFields, TextCounts
from daqs_cli.match.prepare.entity_type import Stated
from daqs_cli.match.prepare.fields import Field
from daqs_cli.match.prepare.idle_fields import IdleFields
from daqs_cli.match.prepare.name_swaps import NameSwaps
from daqs_cli.match.prepare.partitions import OnePartition, Partitions
from daqs_cli.match.prepare.records import Layout, Records, cleaned_records, content_order, order_keys
from daqs_cli.match.prepare.relatives import Generations, SurnameForms
from daqs_cli.match.prepare.stacking import with_small_files_stacked
from daqs_cli.match.prepare.unnamed import MailboxNames, MailboxOwners, RowKinds
from daqs_cli.schema.model import Schema
from daqs_cli.stored import load_dataclass, save_dataclass
from daqs_cli.tables.table import Table
from daqs_cli.threads import parallel_map, together
from daqs_cli.types.pairs import Pairs

FEW_VALUES = 10_000  # what is derived from so few takes no time


@dataclass(frozen=True)
class FieldOrder:
    """By content, since a sum of weights must not depend on the order of the files, even in its last bit."""

    names: list[str]

    @classmethod
    def fit(cls, partitions: Partitions[Records], layout: Records) -> "FieldOrder":
        def tied(records: Records) -> list[Field]:
            measures = Counter(field.measure.name for field in records.fields)
            return [field for field in records.fields if measures[field.measure.name] > 1]

        def content_sum(field: Field) -> tuple[str, int]:
            return field.name, int((field.first_hashes >> np.uint64(32)).sum())

        def content_sums(records: Records) -> Counter[str]:
            return Counter(dict(parallel_map(content_sum, tied(records))))

        sums: Counter[str] = sum(partitions.collect(content_sums), Counter())
        ordered = sorted(layout.fields, key=lambda field: (field.measure.name, sums[field.name]))
        return cls([field.name for field in ordered])

    def apply(self, records: Records) -> Records:
        return replace(records, fields=sorted(records.fields, key=lambda field: self.names.index(field.name)))


@dataclass(frozen=True)
class Statistics:
    """In the order in which they are fitted and applied. Each sees the records as those above left them."""

    layout: Layout
    stated: Stated
    idle_fields: IdleFields
    repeated_fields: RepeatedFields
    row_kinds: RowKinds
    name_swaps: NameSwaps
    mailbox_names: MailboxNames
    mailbox_owners: MailboxOwners
    generations: Generations
    surname_forms: SurnameForms
    field_order: FieldOrder
    filler: FillerValues
    occupancy: Occupancy
    text_counts: TextCounts

    def apply(self, records: Records) -> Records:
        for statistic in vars(self).values():
            records = statistic.apply(records)
        return records

    def save(self, file: Path | IO[bytes]) -> None:
        save_dataclass(self, file)

    @classmethod
    def load(cls, path: Path) -> "Statistics":
        return load_dataclass(cls, path)


def fit_statistics(
    partitions: Partitions[Records], tables: Sequence[Table], schema: Schema
) -> tuple[Statistics, Partitions[Records]]:
    """The statistics of the cleaned records of these tables, and the records with them applied."""
    given: dict[str, Any] = {"stated": Stated.of(tables, schema)}
    if isinstance(partitions, OnePartition):
        # Values that are all at hand count their own text when they need to. `storable` makes up for this.
        given["text_counts"] = TextCounts({})
    fitted, layout = {}, Records.without_rows()
    for name, kind in get_type_hints(Statistics).items():
        fitted[name] = statistic = given.get(name) or kind.fit(partitions, layout)
        layout = statistic.apply(layout)
        if kind is Layout:
            _check_identifying(layout.fields, tables)
        partitions = partitions.map(statistic.apply)
    return Statistics(**fitted), partitions


def storable(records: Records) -> Statistics:
    """The statistics of `prepare_records`, complete for use on other rows."""
    assert records.statistics
    return replace(records.statistics, text_counts=TextCounts.fit(OnePartition(records), records))


def _check_identifying(fields: list[Field], tables: Sequence[Table]) -> None:
    only_surnames = {field.name for field in fields} == {"family_name"}
    if only_surnames or not any(field.measure.identifies for field in fields):
        files = ", ".join(table.path or table.source for table in tables)
        raise DaqsError(
            f"{files}: no column can tell who a row is about (a full name, address, phone, email or number); "
            "check the classes with `daqs assign-1k`, and set one with --class COLUMN=CLASS"
        )


def prepare_records(
    tables: Sequence[Table], schema: Schema, errand: Callable[[], object] = lambda: None
) -> Records:
    """The rows of all tables, ready to compare, in an order that depends on their content alone.

    The statistics leave a core idle, on which `errand` is called.
    """
    cleaned = cleaned_records(tables, schema)

    def in_order() -> Records:
        statistics, partitions = fit_statistics(OnePartition(cleaned), tables, schema)
        (records,) = partitions.collect(lambda records: replace(records, statistics=statistics))
        row_hashes = partial(_row_hashes, with_small_files_stacked(tables, schema))
        return together(
            lambda: records.take(content_order(order_keys(records), records.sources, row_hashes)),
            lambda: _rehearse([field for field in records.fields if not field.measure.identifies]),
        )[0]

    def beside() -> None:
        _rehearse([field for field in cleaned.fields if field.measure.identifies])
        errand()

    return together(in_order, beside)[0]


def _rehearse(fields: list[Field]) -> None:
    """Comparing one pair makes a field derive all that later comparisons will need."""
    first = np.zeros(1, np.intp)
    for field in fields:
        if len(field.values) > FEW_VALUES:
            for level in field.measure.levels:
                level.test(Pairs(field.values, first, first))


def _row_hashes(tables: Sequence[Table], rows: Array) -> Array:
    """Of these rows, which are sorted and numbered through all tables."""
    starts = np.cumsum([0, *(table.data.num_rows for table in tables[:-1])])
    by_table = zip(tables, np.split(rows, np.searchsorted(rows, starts[1:])), starts, strict=True)
    return np.concatenate([hash_rows(taken(table.data, own - start)) for table, own, start in by_table])
