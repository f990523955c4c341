"""Find each column's counterpart in the tables before it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Indel

from daqs_cli.align.shared_keys import names_same_entities
from daqs_cli.arrays import mask, whole
from daqs_cli.classes.catalog import CONSENT, EVIDENCE, KEY, RECENCY, column_class
from daqs_cli.classes.schema import Column
from daqs_cli.classes.text import fold, spellings, word_list
from daqs_cli.tables.table import Table

# Two columns of one of these classes may be about anything, so the class alone pairs nothing.
OPEN_CLASSES = {None, "text", "category", "number", "boolean", "identifier", "timestamp", "month"}
UNPAIRED_BY_VALUES = {"number", "boolean", "timestamp", "month"}
LEAST_OVERLAP = 0.3  # of the smaller column's distinct words
_PLACEHOLDER_HEADER = re.compile(r"(c|col|column|field|f|v|unnamed)? ?\d+")


@dataclass
class _Side:
    table: Table
    entry: dict[str, Any]

    @property
    def column(self) -> Column:
        return Column.from_entry(self.entry)

    @cached_property
    def header(self) -> str:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.entry["name"])
        header = fold(pa.array([spaced]))[0].as_py()
        return "" if _PLACEHOLDER_HEADER.fullmatch(header) else header

    @cached_property
    def kinds(self) -> set[str]:
        known = spellings("header_kinds")
        kinds = {known[word] for word in self.header.split() if word in known}
        return kinds - {"birth"} if self.column.label in ("date", "year") else kinds

    @cached_property
    def vocabulary(self) -> pa.Array:
        distinct = pc.unique(self.table.data[self.entry["name"]])
        found = pc.unique(pc.split_pattern(fold(distinct), " ").flatten())
        return found.filter(pc.not_equal(found, ""))

    def overlap(self, other: "_Side") -> float:
        smaller, larger = sorted([self.vocabulary, other.vocabulary], key=len)
        return float(mask(pc.is_in(smaller, whole(larger))).mean()) if len(smaller) else 0.0


def _same_header(ours: _Side, theirs: _Side) -> bool:
    return bool(ours.header) and ours.header.replace(" ", "") == theirs.header.replace(" ", "")


def _kinds_clash(ours: _Side, theirs: _Side) -> bool:
    if ours.kinds and theirs.kinds:
        return not ours.kinds & theirs.kinds
    return bool((ours.kinds | theirs.kinds) & set(word_list("distinct_header_kinds")))


def _is_key(side: _Side) -> bool:
    return side.column.label == "identifier" and side.column.role in (KEY, EVIDENCE)


def _mean_the_same(ours: _Side, theirs: _Side) -> bool:
    one, other = ours.column, theirs.column
    if _same_header(ours, theirs):
        # "Name" may head surnames in one file and whole names in another.
        both_contact = column_class(one.label).contact and column_class(other.label).contact
        return one.label == other.label or not both_contact or _spelt_alike(ours, theirs)
    if one.label != other.label or one.role != other.role or one.role in (RECENCY, CONSENT):
        return False
    if _kinds_clash(ours, theirs) or one.label in UNPAIRED_BY_VALUES:
        return False
    if one.label in OPEN_CLASSES:
        return ours.overlap(theirs) >= LEAST_OVERLAP
    return one.role == EVIDENCE or one.role == column_class(one.label).role


def _spelt_alike(ours: _Side, theirs: _Side) -> bool:
    """Whole cells recur, not merely their words."""
    smaller, larger = sorted(
        (pc.unique(fold(pc.unique(s.table.data[s.entry["name"]]))) for s in (ours, theirs)), key=len
    )
    return float(mask(pc.is_in(smaller, larger)).mean()) >= LEAST_OVERLAP


def _pair_keys(ours: _Side, theirs: _Side, columns: dict[str, list[Column]]) -> bool:
    """Two files' numbers are evidence only if the same number stands for the same entity in both."""
    verdict = names_same_entities(ours.table, ours.entry["name"], theirs.table, theirs.entry["name"], columns)
    if verdict is not None:
        for side in (ours, theirs):
            side.entry["role"] = EVIDENCE if verdict else side.entry["role"]
    same_layout = ours.table.data.column_names == theirs.table.data.column_names
    if verdict is False and (same_layout or _same_header(ours, theirs)):
        ours.entry["role"] = theirs.entry["role"] = KEY
    return bool(verdict) or (_same_header(ours, theirs) and (verdict is None or same_layout))


def _agree_on_class(sides: list[_Side]) -> None:
    """Columns that are one attribute take the class of which the classifier is surest."""
    surest = max(sides, key=lambda side: (side.entry.get("confidence") or 0, side.entry.get("class") or ""))
    for side in sides:
        if side.entry.get("class") != surest.entry.get("class"):
            side.entry |= {
                key: surest.entry.get(key) for key in ("class", "detected", "measure", "property", "role")
            }


def pair_columns(document: dict[str, Any], tables: Callable[[], Sequence[Table]]) -> None:
    """Set `counterpart` in the document's columns, and promote the keys that files share to evidence."""
    if len(document["tables"]) < 2:
        return
    columns = {t["source"]: [Column.from_entry(c) for c in t["columns"]] for t in document["tables"]}
    attributes: list[list[_Side]] = []
    for described, table in zip(document["tables"], tables(), strict=True):
        sides = [_Side(table, entry) for entry in described["columns"]]
        options = [
            (ours, theirs)
            for ours, side in enumerate(sides)
            for theirs, (first, *_) in enumerate(attributes)
            if (
                _pair_keys(side, first, columns)
                if _is_key(side) and _is_key(first)
                else _mean_the_same(side, first)
            )
        ]
        contested = (
            np.bincount([o for o, _ in options], minlength=1),
            np.bincount([t for _, t in options], minlength=1),
        )

        def fit(option: tuple[int, int], sides: list[_Side] = sides, contested: Any = contested) -> float:
            side, first = sides[option[0]], attributes[option[1]][0]
            if _same_header(side, first) or contested[0][option[0]] == contested[1][option[1]] == 1:
                return 4
            alike = Indel.normalized_similarity(side.header, first.header)
            return side.overlap(first) + bool(side.kinds & first.kinds) + alike / 2

        paired: dict[int, int] = {}
        for ours, theirs in sorted(options, key=fit, reverse=True):
            if ours not in paired and theirs not in paired.values():
                paired[ours] = theirs
        for ours, side in enumerate(sides):
            if ours in paired:
                first = attributes[paired[ours]][0]
                side.entry["counterpart"] = f"{first.table.source}:{first.entry['name']}"
                attributes[paired[ours]].append(side)
            else:
                attributes.append([side])
    for sides in attributes:
        _agree_on_class(sides)
