"""The tables and columns that are being paired. What is asked of them is worked out once, when needed."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import whole
from daqs_cli.folding import fold
from daqs_cli.hashing import hash_strings
from daqs_cli.schema.model import UNSET, ColumnSchema, TableSchema
from daqs_cli.tables.table import Table
from daqs_cli.types.catalog import Column
from daqs_cli.types.dates import parse_dates
from daqs_cli.types.headers import header_kinds, header_words
from daqs_cli.types.identifiers import clean_identifier
from daqs_cli.types.lists import kind_of_list
from daqs_cli.types.person.parsing import NAME_MEASURES

NUMBERED_HEADER = re.compile(r"(c|col|column|field|f|v|unnamed)? ?\d+")
# Two exports of one system may differ in a few columns. Unrelated ones share a few: id, name, email.
SHARED_HEADERS_IN_LAYOUT, FEWEST_HEADERS_IN_LAYOUT = 0.7, 8
FEWEST_WHOLE_DATES = 0.1  # as a share; an address book has the years of only some birthdays
SAMPLED_VALUES = 50  # enough to show how a column is written


class TableSides:
    """One table of a schema, with a `Side` for each column."""

    def __init__(self, entry: TableSchema, stated: TableSchema, read: Callable[[], Table]) -> None:
        self.source, self.read, self.headers = entry.source, read, frozenset(entry.column_names)
        self.sides = [
            Side(self, column, given, column.resolved())
            for column, given in zip(entry.columns, stated.columns, strict=True)
        ]

    def has_layout_of(self, other: "TableSides") -> bool:
        shared, most = len(self.headers & other.headers), max(len(self.headers), len(other.headers))
        return shared == most or shared >= max(FEWEST_HEADERS_IN_LAYOUT, SHARED_HEADERS_IN_LAYOUT * most)


@dataclass(eq=False)
class Side:
    """One column of a schema."""

    table: TableSides
    entry: ColumnSchema  # which pairing changes
    stated: ColumnSchema  # the entry as the user gave it
    column: Column  # as it was classified

    @property
    def reference(self) -> str:
        return f"{self.table.source}:{self.entry.name}"

    @property
    def is_settled(self) -> bool:
        """A schema's counterparts stand, null included, unless the column's class was changed."""
        stated = self.stated
        return stated.counterpart is not UNSET and stated.detected in (UNSET, stated.label or None)

    @cached_property
    def header(self) -> str:
        header = header_words(self.entry.name)
        return "" if NUMBERED_HEADER.fullmatch(header) else header.replace(" ", "")

    def has_header_of(self, other: "Side") -> bool:
        return bool(self.header) and self.header == other.header

    @cached_property
    def meaning(self) -> tuple[str | None, str, bool]:
        """Its class and role, and whether it is about somebody else, such as a parent."""
        return self.column.label, self.column.role, self.column.is_related

    @cached_property
    def kinds(self) -> frozenset[str]:
        names = (side for side in self.table.sides if side.column.measure in ("organization", *NAME_MEASURES))
        if self.column.label == "organization" and next(names, None) is self:
            return frozenset()  # a school or supplier that leads the names is who the row is about
        kinds = frozenset(header_kinds(self.entry.name))
        return kinds - {"birth"} if self.column.label in ("date", "year") else kinds

    @cached_property
    def combines(self) -> str | None:
        """Notes or tags, whose values are combined, and so need not agree."""
        return kind_of_list(self.column)

    @cached_property
    def place(self) -> int:
        """How many columns of its meaning and kinds come before it."""
        alike = [
            side for side in self.table.sides if side.meaning == self.meaning and side.kinds == self.kinds
        ]
        return alike.index(self)

    @property
    def values(self) -> pa.ChunkedArray:
        return self.table.read().data[self.entry.name]

    @cached_property
    def filled_share(self) -> float:
        return pc.mean(pc.not_equal(self.values, "")).as_py() or 0.0

    @cached_property
    def distinct(self) -> pa.Array:
        return _without_empty(pc.unique(self.values))

    @cached_property
    def sample(self) -> pa.Array:
        return self.distinct.take(np.argsort(hash_strings(self.distinct))[:SAMPLED_VALUES])

    @cached_property
    def lacks_years(self) -> bool:
        """Birthdays such as 06/28 would spoil a column of birth dates."""
        if self.column.label != "date" or not self.filled_share:
            return False
        return bool((parse_dates(self.sample) > 0).mean() < FEWEST_WHOLE_DATES)

    @cached_property
    def cells(self) -> pa.Array:
        return _without_empty(pc.unique(fold(self.distinct)))

    @cached_property
    def words(self) -> pa.Array:
        return _without_empty(pc.unique(pc.split_pattern(self.cells, " ").flatten()))

    @cached_property
    def identifiers(self) -> pa.Array:
        return clean_identifier(whole(self.values))

    @cached_property
    def shape(self) -> str:
        """What most keys look like: numbers, or codes with one prefix, such as `cus_`, or with none."""
        keys = self.sample.to_pylist()
        if 2 * sum(not re.search(r"[^\W\d]", key) for key in keys) > len(keys):
            return "number"
        prefixes = Counter(found[0] for key in keys if (found := re.match(r"[A-Za-z]+[-_]", key)))
        return next((prefix for prefix, count in prefixes.items() if 2 * count > len(keys)), "code")


def _without_empty(values: pa.Array) -> pa.Array:
    return values.filter(pc.not_equal(values, ""))
