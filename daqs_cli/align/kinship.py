"""Whether a column of one table means the same as a column of another."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Indel

from daqs_cli.arrays import mask
from daqs_cli.classes.catalog import CONSENT, EVIDENCE, RECENCY, column_class
from daqs_cli.classes.schema import Column
from daqs_cli.classes.text import fold, spellings, word_list
from daqs_cli.tables.table import Table

# Two columns of one of these classes may be about anything: they must also share words, or a header.
OPEN_CLASSES = {None, "text", "category", "identifier"}
PAIRED_BY_HEADER_ONLY = {"number", "boolean", "timestamp", "month"}
LEAST_OVERLAP = 0.3  # of the smaller column's distinct words
_NUMBERED_HEADER = re.compile(r"(c|col|column|field|f|v|unnamed)? ?\d+")


def _header_words(header: str) -> str:
    return fold(pa.array([re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)]))[0].as_py()


def header_kinds(header: str) -> set[str]:
    """What sets a column apart from others of its class: billing, birth, middle..."""
    known = spellings("header_kinds")
    return {known[word] for word in _header_words(header).split() if word in known}


def _overlap(one: pa.Array, other: pa.Array) -> float:
    smaller, larger = sorted([one, other], key=len)
    return float(mask(pc.is_in(smaller, larger)).mean()) if len(smaller) else 0.0


def _distinct(values: pa.Array) -> pa.Array:
    return pc.unique(values.filter(pc.not_equal(values, "")))


@dataclass(eq=False)
class Side:
    """One column of a schema."""

    source: str
    entry: dict[str, Any]
    stated: dict[str, Any]  # the entry as the user gave it
    table: Callable[[], Table]

    @property
    def column(self) -> Column:
        return Column.from_entry(self.entry)

    @property
    def reference(self) -> str:
        return f"{self.source}:{self.entry['name']}"

    @cached_property
    def header(self) -> str:
        header = _header_words(self.entry["name"])
        return "" if _NUMBERED_HEADER.fullmatch(header) else header

    @cached_property
    def kinds(self) -> set[str]:
        kinds = header_kinds(self.entry["name"])
        return kinds - {"birth"} if self.column.label in ("date", "year") else kinds

    @cached_property
    def cells(self) -> pa.Array:
        return _distinct(fold(pc.unique(self.table().data[self.entry["name"]])))

    @cached_property
    def words(self) -> pa.Array:
        return _distinct(pc.split_pattern(self.cells, " ").flatten())


def same_header(ours: Side, theirs: Side) -> bool:
    return bool(ours.header) and ours.header.replace(" ", "") == theirs.header.replace(" ", "")


def _kinds_clash(ours: Side, theirs: Side) -> bool:
    if ours.kinds and theirs.kinds:
        return not ours.kinds & theirs.kinds
    return bool((ours.kinds | theirs.kinds) & set(word_list("distinct_header_kinds")))


def mean_the_same(ours: Side, theirs: Side) -> bool:
    one, other = ours.column, theirs.column
    if same_header(ours, theirs):
        # "Name" may head surnames in one file and whole names in another.
        both_contact = column_class(one.label).contact and column_class(other.label).contact
        return (
            one.label == other.label
            or not both_contact
            or _overlap(ours.cells, theirs.cells) >= LEAST_OVERLAP
        )
    if one.label != other.label or one.role != other.role or one.role in (RECENCY, CONSENT):
        return False
    if _kinds_clash(ours, theirs) or one.label in PAIRED_BY_HEADER_ONLY:
        return False
    if one.label in OPEN_CLASSES:
        return _overlap(ours.words, theirs.words) >= LEAST_OVERLAP
    return one.role in (EVIDENCE, column_class(one.label).role)


def closeness(ours: Side, theirs: Side) -> float:
    """Ranks the columns that could each be the counterpart."""
    if same_header(ours, theirs):
        return float("inf")
    headers = Indel.normalized_similarity(ours.header, theirs.header)
    return _overlap(ours.words, theirs.words) + bool(ours.kinds & theirs.kinds) + headers / 2
