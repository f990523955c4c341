"""What a job is given: tables from files, pipes or memory, or a document that names them."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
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
from daqs_cli.tables.partitioned import in_parts
from daqs_cli.tables.read.cells import Row
from daqs_cli.tables.read.content import file_bytes
from daqs_cli.tables.read.files import handed_over, parse_input, read_file, read_table, source_of
from daqs_cli.tables.read.grid import check_sizes_together
from daqs_cli.tables.table import AS_WRITTEN, Reading, ReadOptions, Table, unique_names
from daqs_cli.wording import excerpt

STDIN = "-"
NAMED = re.compile(r"([^=/\\]+)=(.+)", re.DOTALL)
DESCRIPTOR = re.compile(r"/dev/(?:stdin$|fd/)|/proc/self/fd/")

Note = Callable[[str], None]  # takes what the user should hear of, short of an error


@dataclass(frozen=True)
class FileContent:
    """A file in memory, such as an upload. It must be a table: a daqs document could name other files."""

    name: str  # for messages and for the source; it is never opened
    data: bytes


@dataclass(frozen=True, eq=False)
class Source:
    """One input: a path, `-` for stdin, or an object in memory."""

    path: str | None
    name: str | None = None  # by default, the file's stem
    content: Any = None  # a DataFrame, an Arrow stream, FileContent, a schema's JSON, or a Table

    @classmethod
    def parse(cls, argument: str | Path) -> "Source":
        """From the command line: `crm.csv`, `crm=export-feb.csv` or `-`."""
        text = str(argument)
        named = None if os.path.exists(text) else NAMED.fullmatch(text)
        return cls(named[2], os.fsencode(named[1]).decode(errors="replace")) if named else cls(text)

    @property
    def place(self) -> str:
        """What messages call it."""
        if isinstance(self.content, FileContent):
            return self.content.name
        return "stdin" if self.path == STDIN else self.path or self.name or "table"

    @property
    def lasting_path(self) -> str | None:
        """The path, if a later command can read the same content from it and JSON can hold it."""
        path = self.path
        lasting = path and path != STDIN and _is_stored(path) and not DESCRIPTOR.match(path)
        return path if path and lasting and path.isprintable() else None


@dataclass(frozen=True)
class Inputs:
    schema: Schema  # the one given, or a new one that only lists the columns of the given tables
    tables: Callable[[], list[Table]]  # the tables that a schema names are read on the first call
    paths: list[str]  # every file that is input, so that no output replaces one
    schema_given: bool


@dataclass(frozen=True)
class Reader:
    options: ReadOptions
    note: Note

    def inputs(self, sources: Sequence[Source], schema: Source | None = None) -> Inputs:
        """With a schema and no sources, the tables are those that it names."""
        if schema is not None:
            return self._with_schema(sources, schema)
        found, origins = self._read_all(sources, every_sheet=True)
        if len(found) == 1 and isinstance(found[0], dict):
            return self._of_document(found[0], sources[0])
        tables = self._without_copies(_only_tables(found, origins), origins)
        if not any(table.data.num_rows for table in tables):
            raise DaqsError(
                f"{sources[0].place} has a header but no rows; check the export, or give --no-header"
            )
        return Inputs(
            Schema(tables=list(map(TableSchema.of, tables))), lambda: tables, _paths(sources), False
        )

    def tables(self, sources: Sequence[Source], advice: str = "give the table itself") -> list[Table]:
        """One for each source. `advice` is for a user who gives a document."""
        return _only_tables(*self._read_all(sources), advice)

    def lists(self, sources: Sequence[Source]) -> list[Table]:
        """As `tables`, with one for each sheet of contacts."""
        return _only_tables(*self._read_all(sources, every_sheet=True))

    def read(self, source: Source) -> Table | dict[str, Any]:
        """A table, or JSON that a command wrote."""
        found = self._read_quietly(source)
        return found if isinstance(found, dict) or found is source.content else self._noted(found)

    def _read_sheets(
        self, source: Source, choose: Callable[[Table], list[Table]]
    ) -> Sequence[Table | dict[str, Any]]:
        """Of a workbook's tables the first is named for the file, and the others for their sheets too."""
        found = Reader(replace(self.options, every_sheet=True), self.note)._read_quietly(source)
        if isinstance(found, dict) or found is source.content:
            return [found]
        if not any(found.other_sheets.values()):
            return [self._noted(found)]
        chosen, tables = choose(found), []
        for at, table in enumerate(chosen):
            name = found.source if at == 0 else f"{found.source}_{table.reading.sheet}"
            table = table if table is found else handed_over(table, self.options)
            notes = tuple(f"sheet {table.reading.sheet!r}: {remark}" for remark in table.notes)
            tables.append(
                self._noted(replace(table, source=name, path=found.path, notes=notes, other_sheets={}))
            )
        self._note_unread(found, [table.reading.sheet for table in chosen])
        return tables

    def _read_quietly(self, source: Source) -> Table | dict[str, Any]:
        if isinstance(source.content, Table):
            return source.content
        if source.lasting_path:
            found = read_file(source.lasting_path, self.options, word_votes)
        elif isinstance(found := self._read_here(source), Table):
            found = handed_over(found, self.options)
        if isinstance(found, dict):
            return found
        # The number of a file descriptor can differ from run to run, so it makes no name.
        stem = "stdin" if DESCRIPTOR.match(source.path or "") else source_of(source.place)
        return replace(found, source=source.name or stem, path=source.lasting_path)

    def _without_copies(self, tables: list[Table], sources: Sequence[Source]) -> list[Table]:
        """A second copy would make every row look like a duplicate, and give its values two votes."""
        shapes: list[object] = [(frozenset(table.data.column_names), table.data.num_rows) for table in tables]
        # Files of equal length, such as the pages of one export, are told apart before they are hashed.
        shapes = [
            (shape, *np.sum(in_parts(table.data, _column_bytes), axis=0))
            if shapes.count(shape) > 1
            else shape
            for table, shape in zip(tables, shapes, strict=True)
        ]
        first: dict[object, Source] = {}
        kept = []
        for table, source, shape in zip(tables, sources, shapes, strict=True):
            if shapes.count(shape) > 1 and table.data.num_rows:
                content = shape, sum(in_parts(table.data, _content_sum)) % 2**64
                if content in first:
                    self.note(
                        f"{source.place} has the same rows as {first[content].place}; they are used once"
                    )
                    continue
                first[content] = source
            kept.append(table)
        return kept

    def _read_all(
        self, sources: Sequence[Source], every_sheet: bool = False
    ) -> tuple[list[Table | dict[str, Any]], list[Source]]:
        """What is found, and the source of each."""
        _check_stdin_once(sources)
        read = [
            self._read_sheets(each, _sheets_of_the_list) if every_sheet else [self.read(each)]
            for each in sources
        ]
        return list(chain(*read)), [each for each, some in zip(sources, read, strict=True) for _ in some]

    def _read_here(self, source: Source) -> Table | dict[str, Any]:
        """What no other process can read: an object in memory, stdin, or a pipe that has a path."""
        if isinstance(source.content, FileContent):
            found = parse_input(source.content.data, source.place, self.options, word_votes)
            return _only_tables([found], [source])[0]
        if source.path is None:
            from daqs_cli.tables.read.frames import read_frame

            return (
                source.content
                if isinstance(source.content, dict)
                else read_frame(source.content, source.place)
            )
        if source.path != STDIN:
            data = file_bytes(source.path)
        elif sys.stdin is None or sys.stdin.isatty():
            raise DaqsError("no input; name a file or pipe one in, and see --help for an example")
        else:
            data = sys.stdin.buffer.read()
        return parse_input(data, source.place, self.options, word_votes)

    def _of_document(self, document: dict[str, Any], source: Source) -> Inputs:
        schema = parse_schema(document, source.place)
        for entry in schema.tables:
            entry.path = entry.path and _located(entry.path, source.lasting_path)

        @cache
        def tables() -> list[Table]:
            return [self._noted(self._table_of(entry, source.place)) for entry in schema.tables]

        return Inputs(schema, tables, _paths([source, *schema.tables]), True)

    def _table_of(self, entry: TableSchema, document: str) -> Table:
        """The table that an entry holds or names, in the order of the entry's columns."""
        source, path = entry.source, entry.path
        if entry.csv is not None:
            from daqs_cli.tables.read.delimited import read_delimited

            path = f"{document}, table {excerpt(source)}"
            as_written = replace(AS_WRITTEN, delimiter=",")
            data = read_delimited(entry.csv.encode(), path, "utf-8", as_written, None).data
            table = handed_over(Table(source, data, None, Reading(**(entry.read or {}))), self.options)
        elif path is None or "\0" in path or not _is_stored(path):
            problem = "has no path" if path is None else f"is at {path!r}, where there is no file"
            raise DaqsError(
                f"{document}: the table {excerpt(source)} {problem}; correct its path or run from its folder"
            )
        else:
            table = read_table(path, self._as_recorded(entry), word_votes)
        table = with_unnamed_columns(table, entry)
        if difference := column_difference(entry, table):
            raise DaqsError(
                f"{path}: {difference} in {document}; list every column, or make {document} again"
            )
        return replace(table, source=source, data=table.data.select(entry.column_names))

    def _as_recorded(self, entry: TableSchema | None) -> ReadOptions:
        """The way the entry says to read its file, but for what the user's options settle."""
        read = (entry.read if entry else None) or {}
        unsettled = [field.name for field in fields(ReadOptions) if getattr(self.options, field.name) is None]
        return replace(self.options, **{name: read[name] for name in unsettled if name in read})

    def _with_schema(self, sources: Sequence[Source], schema: Source) -> Inputs:
        document = Reader(ReadOptions(header=True), self.note).read(schema)
        if not isinstance(document, dict):
            raise DaqsError(f"{schema.place}: a table, not a schema; make one with daqs assign-1k")
        own = self._of_document(document, schema)
        if not sources:
            return own
        _check_stdin_once(sources)
        found, origins = list[Table | dict[str, Any]](), list[Source]()
        for source in sources:
            entries = entries_for_path(own.schema, source.lasting_path)
            sheets = {(entry.read or {}).get("sheet") for entry in entries}
            for entry in entries if len(sheets) > 1 and not self.options.sheet else entries[:1]:
                found.append(self._read_as(entry, source))
            if not entries:
                found += self._read_sheets(source, partial(sheets_that_fit, own.schema))
            origins += [source] * (len(found) - len(origins))
        tables = self._without_copies(_only_tables(found, origins), origins)
        paths = [*own.paths, *_paths(sources)]
        return Inputs(applied_to(own.schema, tables, schema.place), lambda: tables, paths, True)

    def _read_as(self, entry: TableSchema, source: Source) -> Table | dict[str, Any]:
        # Encoding and title rows can change from one export to the next; the user's choices do not.
        options = replace(self._as_recorded(entry), encoding=self.options.encoding, title_rows=None)
        table = Reader(options, self.note).read(replace(source, name=source.name or entry.source))
        return with_unnamed_columns(table, entry) if isinstance(table, Table) else table

    def _note_unread(self, table: Table, read: Sequence[str | None]) -> None:
        sheets = (table.reading.sheet or "", *table.other_sheets)
        if unread := ", ".join(
            excerpt(sheet) for sheet in sheets if table.other_sheets and sheet not in read
        ):
            which = f"sheet{'s' * (len(read) > 1)} {', '.join(map(repr, read))}"
            self.note(
                f"{table.path or table.source}: read the {which} but not {unread}; --sheet chooses another"
            )

    def _noted(self, table: Table) -> Table:
        self._note_unread(table, [table.reading.sheet])
        for remark in table.notes:
            self.note(f"{table.path or table.source}: {remark}")
        return table


def _check_stdin_once(sources: Sequence[Source]) -> None:
    if sum(source.path == STDIN for source in sources) > 1:
        raise DaqsError("stdin can be read only once; give '-' one time")


def _only_tables(
    found: Sequence[Table | dict[str, Any]], sources: Sequence[Source], advice: str = "give the table itself"
) -> list[Table]:
    """The tables, each under a source name of its own."""
    tables = []
    for table, source in zip(found, sources, strict=True):
        if isinstance(table, dict):
            raise DaqsError(f"{source.place}: a daqs document, but a table is needed here; {advice}")
        tables.append(table)
    check_sizes_together(tables)
    names = unique_names([table.source for table in tables])
    return [replace(table, source=name) for table, name in zip(tables, names, strict=True)]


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


def _is_stored(path: str) -> bool:
    """A file or a folder of Parquet files, as opposed to a pipe or a device."""
    return os.path.isfile(path) or os.path.isdir(path)


def _located(path: str, document_path: str | None) -> str:
    """A relative path counts from the current folder, or else from the document's own."""
    beside = os.path.join(os.path.dirname(document_path or ""), path)
    return beside if not os.path.exists(path) and os.path.exists(beside) else path


def _sheets_of_the_list(first: Table) -> list[Table]:
    from daqs_cli.classify.sheets import sheets_of_the_list

    return sheets_of_the_list(first)


def word_votes(row: Row, columns: Sequence[Row]) -> float:
    """The classifier's opinion of a first row. Its dictionaries load only for a file that needs them."""
    from daqs_cli.classify.first_row import header_votes

    return header_votes(row, columns)
