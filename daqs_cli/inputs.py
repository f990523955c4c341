"""What a job is given: tables with a new schema, or with one that names or describes them."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, to_numpy
from daqs_cli.errors import DaqsError
from daqs_cli.hashing import hash_strings, mix
from daqs_cli.schema.document import parse_schema
from daqs_cli.schema.model import Schema, TableSchema
from daqs_cli.schema.reuse import (
    applied_to,
    column_difference,
    entries_for_path,
    sheets_that_fit,
    with_unnamed_columns,
)
from daqs_cli.sources import Reader, Source, check_stdin_once, is_stored, only_tables, word_votes
from daqs_cli.tables.partitioned import in_parts
from daqs_cli.tables.read.files import handed_over, read_table
from daqs_cli.tables.table import AS_WRITTEN, Reading, ReadOptions, Table
from daqs_cli.wording import excerpt


@dataclass(frozen=True)
class Inputs:
    schema: Schema  # the one given, or a new one that only lists the columns of the given tables
    tables: Callable[[], list[Table]]  # the tables that a schema names are read on the first call
    paths: list[str]  # every file that is input, so that no output replaces one
    schema_given: bool


def read_inputs(reader: Reader, sources: Sequence[Source], schema: Source | None = None) -> Inputs:
    """With a schema and no sources, the tables are those that it names."""
    if schema is not None:
        return _with_schema(reader, sources, schema)
    found, origins = reader.read_all(sources, every_sheet=True)
    if len(found) == 1 and isinstance(found[0], dict):
        return _of_document(reader, found[0], sources[0])
    tables = _without_copies(reader, only_tables(found, origins), origins)
    if not any(table.data.num_rows for table in tables):
        raise DaqsError(f"{sources[0].place} has a header but no rows; check the export, or give --no-header")
    return Inputs(Schema(tables=list(map(TableSchema.of, tables))), lambda: tables, _paths(sources), False)


def _of_document(reader: Reader, document: dict[str, Any], source: Source) -> Inputs:
    schema = parse_schema(document, source.place)
    for entry in schema.tables:
        entry.path = entry.path and _located(entry.path, source.lasting_path)

    @cache
    def tables() -> list[Table]:
        return [reader.noted(_table_of(reader, entry, source.place)) for entry in schema.tables]

    return Inputs(schema, tables, _paths([source, *schema.tables]), True)


def _table_of(reader: Reader, entry: TableSchema, document: str) -> Table:
    """The table that an entry holds or names, in the order of the entry's columns."""
    source, path = entry.source, entry.path
    if entry.csv is not None:
        from daqs_cli.tables.read.delimited import read_delimited

        path = f"{document}, table {excerpt(source)}"
        as_written = replace(AS_WRITTEN, delimiter=",")
        data = read_delimited(entry.csv.encode(), path, "utf-8", as_written, None).data
        table = handed_over(Table(source, data, None, Reading(**(entry.read or {}))), reader.options)
    elif path is None or "\0" in path or not is_stored(path):
        problem = "has no path" if path is None else f"is at {path!r}, where there is no file"
        raise DaqsError(
            f"{document}: the table {excerpt(source)} {problem}; correct its path or run from its folder"
        )
    else:
        table = read_table(path, _as_recorded(reader, entry), word_votes)
    table = with_unnamed_columns(table, entry)
    if difference := column_difference(entry, table):
        raise DaqsError(f"{path}: {difference} in {document}; list every column, or make {document} again")
    return replace(table, source=source, data=table.data.select(entry.column_names))


def _as_recorded(reader: Reader, entry: TableSchema | None) -> ReadOptions:
    """The way the entry says to read its file, but for what the user's options settle."""
    read = (entry.read if entry else None) or {}
    unsettled = [field.name for field in fields(ReadOptions) if getattr(reader.options, field.name) is None]
    return replace(reader.options, **{name: read[name] for name in unsettled if name in read})


def _with_schema(reader: Reader, sources: Sequence[Source], schema: Source) -> Inputs:
    document = Reader(ReadOptions(header=True), reader.note).read(schema)
    if not isinstance(document, dict):
        raise DaqsError(f"{schema.place}: a table, not a schema; make one with daqs assign-1k")
    own = _of_document(reader, document, schema)
    if not sources:
        return own
    check_stdin_once(sources)
    found, origins = list[Table | dict[str, Any]](), list[Source]()
    for source in sources:
        entries = entries_for_path(own.schema, source.lasting_path)
        sheets = {(entry.read or {}).get("sheet") for entry in entries}
        for entry in entries if len(sheets) > 1 and not reader.options.sheet else entries[:1]:
            found.append(_read_as(reader, entry, source))
        if not entries:
            found += reader.read_sheets(source, partial(sheets_that_fit, own.schema))
        origins += [source] * (len(found) - len(origins))
    tables = _without_copies(reader, only_tables(found, origins), origins)
    paths = [*own.paths, *_paths(sources)]
    return Inputs(applied_to(own.schema, tables, schema.place), lambda: tables, paths, True)


def _read_as(reader: Reader, entry: TableSchema, source: Source) -> Table | dict[str, Any]:
    # Encoding and title rows can change from one export to the next; the user's choices do not.
    options = replace(_as_recorded(reader, entry), encoding=reader.options.encoding, title_rows=None)
    table = Reader(options, reader.note).read(replace(source, name=source.name or entry.source))
    return with_unnamed_columns(table, entry) if isinstance(table, Table) else table


def _without_copies(reader: Reader, tables: list[Table], sources: Sequence[Source]) -> list[Table]:
    """A second copy would make every row look like a duplicate, and give its values two votes."""
    shapes: list[object] = [(frozenset(table.data.column_names), table.data.num_rows) for table in tables]
    # Files of equal length, such as the pages of one export, are told apart before they are hashed.
    shapes = [
        (shape, *np.sum(in_parts(table.data, _column_bytes), axis=0)) if shapes.count(shape) > 1 else shape
        for table, shape in zip(tables, shapes, strict=True)
    ]
    first: dict[object, Source] = {}
    kept = []
    for table, source, shape in zip(tables, sources, shapes, strict=True):
        if shapes.count(shape) > 1 and table.data.num_rows:
            content = shape, sum(in_parts(table.data, _content_sum)) % 2**64
            if content in first:
                reader.note(f"{source.place} has the same rows as {first[content].place}; they are used once")
                continue
            first[content] = source
        kept.append(table)
    return kept


def _column_bytes(data: pa.Table) -> Array:
    return np.array([to_numpy(pc.binary_length(data[name])).sum() for name in sorted(data.column_names)])


def _content_sum(data: pa.Table) -> int:
    """A hash that the order of rows and columns does not change, and that adds up over parts."""
    hashes = np.zeros(data.num_rows, np.uint64)
    for name in sorted(data.column_names):
        hashes = mix(hashes + hash_strings(data[name]))
    return int(hashes.sum())


def _paths(inputs: Sequence[Source | TableSchema]) -> list[str]:
    return [each.path for each in inputs if each.path]


def _located(path: str, document_path: str | None) -> str:
    """A relative path counts from the current folder, or else from the document's own."""
    beside = os.path.join(os.path.dirname(document_path or ""), path)
    return beside if not os.path.exists(path) and os.path.exists(beside) else path
