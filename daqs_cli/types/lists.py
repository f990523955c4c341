"""Cells that hold several things: tags, notes, and two emails or phones where one belongs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, group_any, mask, pack, put, run_starts, to_numpy
from daqs_cli.patterns import any_of, matches
from daqs_cli.strings import holding, lengths, rewrite
from daqs_cli.types.catalog import CARRIED, EVIDENCE, KEY, Column
from daqs_cli.types.filler import is_placeholder
from daqs_cli.types.headers import header_evidence, is_whole_header, lists_in, purposes, words_in
from daqs_cli.types.layout import Columns, LayoutPlan, StackedRows, Transform
from daqs_cli.types.measure import Measure
from daqs_cli.types.phones import PHONE
from daqs_cli.types.wrappers import JOINED_VALUES, holds_one_value
from daqs_cli.word_lists import word_list

BETWEEN_VALUES = "; "
BETWEEN_NOTES = " | "  # notes have semicolons of their own, and a line break trips some imports
# A tag may hold a comma, so the comma parts a list only where no other mark is commoner.
_LIST_MARKS = (";", "|", "\n", ",")
_NO_WORDS = ("number", "boolean", "email", "phone")
_DATES = ("date", "timestamp", "year", "month")
# Where a space alone parts two values: `Phone: 555 0101 Mobile: 555 0102`, or two emails.
_NEXT_VALUE = r"(\d) +(\pL[\pL .]*:\s*[+(]?\d[\d\s().-]{6})|(@[\w.-]+) +([\w.+-]+@)"


@dataclass(frozen=True)
class Items:
    """Values in the order of their owners, which are rows or entities."""

    owner: Array
    values: pa.Array

    @classmethod
    def split(cls, cells: pa.Array, pattern: str) -> "Items":
        lists = pc.split_pattern_regex(cells, pattern)
        items = cls(to_numpy(pc.list_parent_indices(lists)), pc.utf8_trim_whitespace(lists.flatten()))
        return items.where(lengths(items.values) > 0)

    def where(self, kept: Array) -> "Items":
        return Items(self.owner[kept], self.values.filter(kept))

    def of(self, owners: Array) -> "Items":
        return Items(owners[self.owner], self.values)

    def distinct(self) -> "Items":
        """Each owner's first of the items that differ only in case."""
        codes, _ = encode(pc.utf8_lower(self.values))
        _, firsts = np.unique(pack(self.owner, codes), return_index=True)
        return self.where(group_any(firsts, len(codes)))

    def joined(self, separator: str, owners: int) -> pa.Array:
        offsets = np.searchsorted(self.owner, np.arange(owners + 1)).astype(np.int32)
        return pc.binary_join(pa.ListArray.from_arrays(offsets, self.values), separator)


def separator_pattern(separator: str) -> str:
    return r" \| " if separator == BETWEEN_NOTES else f"[{separator[0]}]"


def first_of_several(cells: pa.Array, measure: Measure) -> tuple[pa.Array, Items]:
    """One email or phone in each cell, and the rest by row. A cell that holds anything else stays whole."""
    pattern = f"{JOINED_VALUES}|{measure.several}"
    rows = np.flatnonzero(holding(cells, ":;|\n,/ "))
    rows = rows[matches(cells.take(rows), f"{pattern}|:|@.*@")]
    lines = pc.replace_substring_regex(cells.take(rows), _NEXT_VALUE, r"\1\3" + "\n" + r"\2\4")
    items = Items.split(lines, pattern).of(rows)
    caption = rf"{any_of(word_list('captions'))}\.?"
    plain = pc.replace_substring_regex(items.values, rf"(?i)^(?:{caption}\s+)*{caption}\s*:\s*", "")
    # Any other caption, as in `Fax:` or `Mother:`, stays, and its value comes last.
    order = np.lexsort((matches(plain, r"^\pL[\pL .]*:"), items.owner))
    items = Items(items.owner[order], plain.take(order))
    if not len(items.owner):
        return cells, items
    valid = mask(measure.clean(items.values).is_valid())
    misread = group_any(items.owner[~valid & ~is_placeholder(items.values)], len(cells))
    items = items.where(valid & ~misread[items.owner])
    first = run_starts(items.owner)
    return put(cells, items.owner[first], items.values.filter(first)), items.where(~first)


@dataclass(frozen=True)
class Relist:
    """Write the lists of one column with one separator, and without quotes around their items."""

    column: str
    separator: str
    marks: Mapping[str, str]  # what parts the items, by source

    def apply(self, values: Columns, claims: StackedRows) -> Columns:
        cells = values[self.column]
        for mark in sorted(set(self.marks.values())):
            rows = claims.rows_of(source for source, own in self.marks.items() if own == mark)
            rows &= holding(cells, '":' + mark * (mark != self.separator[0]))
            codes, distinct = encode(cells.filter(rows))
            items = Items.split(distinct, f"{JOINED_VALUES}|[{mark}]")
            bare = Items(
                items.owner, pc.replace_substring_regex(items.values, r'^"([^"]*)"?$|^([^"]*)"$', r"\1\2")
            )
            cells = put(cells, np.flatnonzero(rows), bare.joined(self.separator, len(distinct)).take(codes))
        return values | {self.column: cells}


@dataclass(frozen=True)
class Unjoin:
    """Where an address book has joined two streets or two firms, the first stands for the row."""

    column: str

    def apply(self, values: Columns, claims: StackedRows) -> Columns:
        cells = values[self.column]

        def first(some: pa.Array) -> pa.Array:
            return pc.replace_substring_regex(some, r"(?s)(?:^|\s+):::(?:\s.*|$)", "")

        return values | {self.column: rewrite(cells, holding(cells, ":"), first)}


def plan_captioned_phones(plan: LayoutPlan) -> Iterator[Transform]:
    """Cells such as `Work: 555 0101 Mobile: 555 0102` may pass for text. They join the other phones."""
    for at, column in enumerate(plan.columns):
        name = column.name
        if column.label not in ("text", None) or "phone" not in header_evidence(name):
            continue
        cells = plan.claims.values[name].filter(plan.claims.filled(name))
        if 2 * int(matches(first_of_several(cells, PHONE)[0], PHONE.looks_like or "").sum()) > len(cells):
            phones = [each.name for each in plan.columns if (each.label, each.role) == ("phone", EVIDENCE)]
            plan.columns[at] = replace(column, label="phone", measure="phone")
            if phones and not (plan.users[phones[0]] & plan.users[name]).any():
                yield plan.join(phones[0], [[name]])


def plan_single_values(plan: LayoutPlan) -> Iterator[Transform]:
    """Emails and phones are left to `first_of_several`, which keeps the rest."""
    for column in plan.columns:
        single = holds_one_value(column) or "label" in lists_in(column.name, "merging")
        if single and column.label not in ("email", "phone") and not kind_of_list(column):
            yield Unjoin(column.name)


def plan_lists(plan: LayoutPlan) -> Iterator[Transform]:
    """Tags take the separator of the first file that shows one."""
    claims = plan.claims
    for column in plan.columns:
        name, kind = column.name, kind_of_list(column)
        if name not in claims.values:
            continue
        cells = claims.values[name]
        if kind == "notes":
            plan.separators[name] = BETWEEN_NOTES
        elif kind and not plan.users[name].any():  # the rows outside the sample may have some
            plan.separators[name] = BETWEEN_VALUES
        elif kind or (_is_plain_text(column) and mask(pc.match_substring(cells, " ::: ")).any()):
            counts = np.array([np.bincount(claims.source, holding(cells, mark)) for mark in _LIST_MARKS])
            own = counts[:, plan.first_source(name)]
            shown = own if own.any() else counts.sum(axis=1)
            mark = _LIST_MARKS[shown.argmax()]
            unspaced = shown.any() and not mask(pc.match_substring(cells, mark + " ")).any()
            plan.separators[name] = mark if unspaced else mark + " "
            marks = [_LIST_MARKS[at] for at in counts.argmax(axis=0)]
            yield Relist(name, plan.separators[name], dict(zip(claims.sources, marks, strict=False)))


def _is_plain_text(column: Column) -> bool:
    return not holds_one_value(column) and "label" not in lists_in(column.name, "merging")


def kind_of_list(column: Column) -> str | None:
    """Either "tags" or "notes", by the header: values alone do not show that a text is worth keeping."""
    said = lists_in(column.name, "merging")
    if column.label in _NO_WORDS or column.role not in (EVIDENCE, CARRIED, KEY) or said & {"label", "about"}:
        return None
    if column.label in _DATES and len(words_in(column.name)) > 1:
        return None  # `Notes` may all begin with a date, but `Message sent` is one
    if "tags" in said:
        return "tags"
    return (
        "notes"
        if "notes" in purposes(column.name) or is_whole_header(column.name, "merging", "notes")
        else None
    )
