"""`Name <address>` in a column of emails or of names: each half goes where it belongs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, put
from daqs_cli.patterns import extract, matches
from daqs_cli.strings import holding, join_filled, lengths, rewrite, trim_separators
from daqs_cli.types.catalog import EVIDENCE, Column
from daqs_cli.types.internet import NAMED_EMAIL
from daqs_cli.types.layout import Columns, LayoutPlan, StackedRows, Transform, is_main
from daqs_cli.types.person.parsing import split_name

NAME_LABELS = ("full_name", "given_name", "family_name")
# One of a cell's addresses. Mail programs also put the address itself in the place of a name.
_BRACKETED = r"(?:^\s*\S+@\S+|(?:^|[,;])[^<>@;]*)\s*<\s*([^\s<>@]+@[^\s<>]+)\s*>"


def _named(cells: pa.Array) -> tuple[Array, pa.Array, pa.Array]:
    """The rows that hold `Name <address>`, their names and their addresses."""
    rows = np.flatnonzero(holding(cells, "<"))
    rows = rows[matches(cells.take(rows), NAMED_EMAIL)]
    parts = extract(cells.take(rows), NAMED_EMAIL)
    return rows, trim_separators(parts["full_name"]), parts["email"]


@dataclass(frozen=True)
class MoveEmail:
    """Out of a column of names. Where the row has another email, this one becomes its second."""

    column: str
    target: str

    def apply(self, values: Columns, claims: StackedRows) -> Columns:
        rows, names, emails = _named(values[self.column])
        if not len(rows):
            return values
        held = values[self.target].take(rows)
        both = join_filled([pc.if_else(holding(held, "@"), held, ""), emails], "; ")
        return values | {
            self.column: put(values[self.column], rows, names),
            self.target: put(values[self.target], rows, both),
        }


@dataclass(frozen=True)
class MoveName:
    """Out of a column of emails, into a row that has no name."""

    column: str
    names: tuple[str, ...]  # all columns of names
    targets: Mapping[str, str]  # by class: a whole name, or a given and a family name

    def apply(self, values: Columns, claims: StackedRows) -> Columns:
        cells = values[self.column]
        rows, names, _ = _named(cells)
        moves = ~holding(names, "@")
        for column in self.names:
            moves &= lengths(values[column].take(rows)) == 0
        if moves.any() and self.targets:
            rows, names = rows[moves], names.filter(moves)
            parts = {"full_name": names} if "full_name" in self.targets else split_name(names)
            values = values | {
                name: put(values[name], rows, parts[label]) for label, name in self.targets.items()
            }
        return values | {self.column: rewrite(cells, holding(cells, "<"), _bare)}


def _bare(cells: pa.Array) -> pa.Array:
    return pc.ascii_ltrim(pc.replace_substring_regex(cells, _BRACKETED, r"; \1"), "; ")


def _is_own(column: Column) -> bool:
    return column.role == EVIDENCE and is_main(column)


def plan_named_emails(plan: LayoutPlan) -> Iterator[Transform]:
    """A column is added for the other half only if the sample shows such cells."""
    present = [column for column in plan.columns if column.name in plan.claims.values]
    names = [column for column in present if column.label in NAME_LABELS and _is_own(column)]
    emails = [column for column in present if column.label == "email"]
    first = {column.label or "": column.name for column in reversed(names)}

    def shows(column: Column) -> bool:
        return len(_named(plan.claims.values[column.name])[0]) > 0

    for column in emails:
        labels = ["given_name", "family_name"] if "full_name" not in first else ["full_name"]
        targets = {label: first[label] for label in labels} if first.keys() >= {*labels} else {}
        if not names and _is_own(column) and shows(column):
            targets = {"full_name": plan.column_for("full_name")}
        all_names = (*(each.name for each in names), *targets.values())
        yield MoveName(column.name, all_names, targets if _is_own(column) else {})
    for column in names:
        if column.label == "full_name" and (any(map(_is_own, emails)) or shows(column)):
            yield MoveEmail(column.name, plan.column_for("email"))
