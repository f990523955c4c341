"""What the later stages need to know of a column."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from daqs_cli.classes.catalog import column_class


@dataclass(frozen=True)
class Column:
    name: str
    label: str | None
    measure: str
    role: str
    counterpart: str | None = None  # "source:column" of the same thing in an earlier table

    @classmethod
    def from_entry(cls, entry: Mapping[str, Any]) -> "Column":
        """Read a schema's entry, which a person may have edited or written in part.

        Changing `class` alone is enough: what was derived from the detected class is derived again.
        """
        label = entry.get("class")
        chosen, detected = column_class(label), column_class(entry.get("detected", label))
        measure, role = entry.get("measure"), entry.get("role")
        if chosen != detected:
            measure = None if measure == detected.measure else measure
            role = None if role == detected.role else role
        return cls(
            entry["name"], label, measure or chosen.measure, role or chosen.role, entry.get("counterpart")
        )


# Each table's columns in file order, by source.
Schema = Mapping[str, list[Column]]


def schema_of(document: Mapping[str, Any]) -> Schema:
    return {table["source"]: [Column.from_entry(c) for c in table["columns"]] for table in document["tables"]}
