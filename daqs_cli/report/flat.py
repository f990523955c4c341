"""A report as rows, for scripts and spreadsheets."""

from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from daqs_cli.report.costs import cost_rows

COLUMNS = ("section", "name", "measure", "value")

Row = tuple[str, str, str, Any]


def report_table(report: Mapping[str, Any]) -> pa.Table:
    rows = [*_class_rows(report.get("classes", {})), *_entity_rows(report.get("entities", {}))]
    if "costs" in report:
        rows += [tuple(row.values()) for row in cost_rows(report["costs"])]
    cells = ([None if cell is None else str(cell) for cell in column] for column in zip(*rows, strict=True))
    return pa.table([pa.array(column, pa.string()) for column in cells], names=COLUMNS)


def _class_rows(classes: Mapping[str, Any]) -> Iterator[Row]:
    yield from _figures("classes", "", classes)
    for table in classes.get("tables", ()):
        yield from _figures("classes", table["source"], table)
        for column in table["columns"]:
            yield from _figures("columns", f"{table['source']}:{column['name']}", column)


def _entity_rows(entities: Mapping[str, Any]) -> Iterator[Row]:
    yield from _figures("entities", "", entities)
    for name in ("pairwise", "b_cubed"):
        yield from _figures("entities", name, entities.get(name, {}))


def _figures(section: str, name: str, entry: Mapping[str, Any]) -> Iterator[Row]:
    for measure, value in entry.items():
        if measure not in ("source", "name") and not isinstance(value, dict | list):
            yield section, name, measure, value
