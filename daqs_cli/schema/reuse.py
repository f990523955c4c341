"""A schema applied to the files given with it: the same ones, some of them, or next month's."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from daqs_cli.errors import DaqsError
from daqs_cli.schema.model import UNSET, Schema, TableSchema
from daqs_cli.tables.partitioned import map_parts
from daqs_cli.tables.table import Table
from daqs_cli.wording import excerpt


def entries_for_path(schema: Schema, path: str | None) -> list[TableSchema]:
    """A workbook has one for each sheet."""
    return [t for t in schema.tables if path and t.path and os.path.abspath(t.path) == os.path.abspath(path)]


def sheets_that_fit(schema: Schema, first: Table) -> list[Table]:
    """The tables of a workbook whose columns the schema lists; failing any, the first."""
    layouts = [set(entry.column_names) for entry in schema.tables]
    tables = filter(None, (first, *first.other_sheets.values()))
    return [table for table in tables if set(table.data.column_names) in layouts] or [first]


def with_unnamed_columns(table: Table, entry: TableSchema) -> Table:
    """The reader drops a column with no name and no value. One that the schema lists is put back, empty."""
    import pyarrow as pa

    missing = [name for name in entry.column_names if name not in table.data.column_names]
    if (
        not missing
        or not all(re.fullmatch(r"column_\d+", name) for name in missing)
        or not table.reading.header
    ):
        return table

    def widened(part: pa.Table, _start: int) -> pa.Table:
        for name in missing:
            part = part.append_column(name, pa.repeat("", len(part)))
        return part

    return replace(table, data=map_parts(table.data, widened))


def column_difference(entry: TableSchema, table: Table) -> str | None:
    listed, found = entry.column_names, table.data.column_names
    if missing := [name for name in listed if name not in found]:
        return f"has no column {excerpt(missing[0])}, which is listed"
    if unlisted := [name for name in found if name not in listed]:
        return f"its column {excerpt(unlisted[0])} is not listed"
    return None


def applied_to(schema: Schema, tables: Sequence[Table], name: str) -> Schema:
    """A schema of these tables, each with the columns of the entry that has its layout."""
    entries: list[TableSchema] = []
    used: list[str] = []
    first_of_attribute: dict[str, str] = {}
    roots, described = _chain_roots(schema, name), schema.columns
    for table in tables:
        model = _matching_entry(schema, table, used, name)
        used.append(model.source)
        columns = [replace(described[model.source, label]) for label in table.data.column_names]
        root_of = {label: roots[f"{model.source}:{label}"] for label in model.column_names}
        # Counterparts name earlier tables by source, and both order and sources may have changed.
        for column in columns:
            counterpart = first_of_attribute.get(root_of[column.name])
            if counterpart or column.counterpart is not UNSET:
                column.counterpart = counterpart
        for label, root in root_of.items():
            first_of_attribute.setdefault(root, f"{table.source}:{label}")
        now = TableSchema.of(table)
        entries.append(
            replace(
                model,
                source=now.source,
                path=now.path,
                read=now.read,
                rows=now.rows,
                csv=None,
                columns=columns,
            )
        )
    return replace(schema, tables=entries)


def _matching_entry(schema: Schema, table: Table, used: list[str], name: str) -> TableSchema:
    """Among entries with this table's columns: that of its name, else of its path, else an unused one."""
    at_path = entries_for_path(schema, table.path)
    present = set(table.data.column_names)

    def likeness(entry: TableSchema) -> tuple[int, ...]:
        listed = set(entry.column_names)
        same_name, unused = entry.source == table.source, entry.source not in used
        return (
            listed == present,
            same_name,
            any(entry is each for each in at_path),
            len(listed & present),
            unused,
        )

    entry = max(schema.tables, key=likeness)
    if difference := column_difference(entry, table):
        raise DaqsError(
            f"{table.path or table.source}: {difference} for {excerpt(entry.source)} in {name}; "
            "edit the schema, or make a new one with daqs assign-1k"
        )
    return entry


def _chain_roots(schema: Schema, name: str) -> dict[str, str]:
    """For each "source:column", the first column in its chain of counterparts."""
    counterparts = {f"{source}:{c.name}": c.counterpart or None for (source, _), c in schema.columns.items()}
    roots: dict[str, str] = {}
    for column, counterpart in counterparts.items():
        if counterpart is not None and counterpart not in counterparts:
            raise DaqsError(
                f"{name}: the counterpart of {excerpt(column)} is no column; write source:column or null"
            )
        roots[column] = column if counterpart is None else roots.get(counterpart, counterpart)
    return roots
