"""Read each source of a job: a file, a pipe, or an object in memory."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from daqs_cli.errors import DaqsError
from daqs_cli.tables.read.cells import Row
from daqs_cli.tables.read.content import file_bytes
from daqs_cli.tables.read.files import handed_over, parse_input, read_file, source_of
from daqs_cli.tables.read.grid import check_sizes_together
from daqs_cli.tables.table import ReadOptions, Table, unique_names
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
        lasting = path and path != STDIN and is_stored(path) and not DESCRIPTOR.match(path)
        return path if path and lasting and path.isprintable() else None


@dataclass(frozen=True)
class Reader:
    options: ReadOptions
    note: Note

    def tables(self, sources: Sequence[Source], advice: str = "give the table itself") -> list[Table]:
        """One for each source. `advice` is for a user who gives a document."""
        return only_tables(*self.read_all(sources), advice)

    def lists(self, sources: Sequence[Source]) -> list[Table]:
        """As `tables`, with one for each sheet of contacts."""
        return only_tables(*self.read_all(sources, every_sheet=True))

    def read(self, source: Source) -> Table | dict[str, Any]:
        """A table, or JSON that a command wrote."""
        found = self._read_quietly(source)
        return found if isinstance(found, dict) or found is source.content else self.noted(found)

    def read_sheets(
        self, source: Source, choose: Callable[[Table], list[Table]]
    ) -> Sequence[Table | dict[str, Any]]:
        """Of a workbook's tables the first is named for the file, and the others for their sheets too."""
        found = Reader(replace(self.options, every_sheet=True), self.note)._read_quietly(source)
        if isinstance(found, dict) or found is source.content:
            return [found]
        if not any(found.other_sheets.values()):
            return [self.noted(found)]
        chosen, tables = choose(found), []
        for at, table in enumerate(chosen):
            name = found.source if at == 0 else f"{found.source}_{table.reading.sheet}"
            table = table if table is found else handed_over(table, self.options)
            notes = tuple(f"sheet {table.reading.sheet!r}: {remark}" for remark in table.notes)
            tables.append(
                self.noted(replace(table, source=name, path=found.path, notes=notes, other_sheets={}))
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

    def read_all(
        self, sources: Sequence[Source], every_sheet: bool = False
    ) -> tuple[list[Table | dict[str, Any]], list[Source]]:
        """What is found, and the source of each."""
        check_stdin_once(sources)
        read = [
            self.read_sheets(each, _sheets_of_the_list) if every_sheet else [self.read(each)]
            for each in sources
        ]
        return list(chain(*read)), [each for each, some in zip(sources, read, strict=True) for _ in some]

    def _read_here(self, source: Source) -> Table | dict[str, Any]:
        """What no other process can read: an object in memory, stdin, or a pipe that has a path."""
        if isinstance(source.content, FileContent):
            found = parse_input(source.content.data, source.place, self.options, word_votes)
            return only_tables([found], [source])[0]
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

    def _note_unread(self, table: Table, read: Sequence[str | None]) -> None:
        sheets = (table.reading.sheet or "", *table.other_sheets)
        if unread := ", ".join(
            excerpt(sheet) for sheet in sheets if table.other_sheets and sheet not in read
        ):
            which = f"sheet{'s' * (len(read) > 1)} {', '.join(map(repr, read))}"
            self.note(
                f"{table.path or table.source}: read the {which} but not {unread}; --sheet chooses another"
            )

    def noted(self, table: Table) -> Table:
        self._note_unread(table, [table.reading.sheet])
        for remark in table.notes:
            self.note(f"{table.path or table.source}: {remark}")
        return table


def check_stdin_once(sources: Sequence[Source]) -> None:
    if sum(source.path == STDIN for source in sources) > 1:
        raise DaqsError("stdin can be read only once; give '-' one time")


def only_tables(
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


def is_stored(path: str) -> bool:
    """A file or a folder of Parquet files, as opposed to a pipe or a device."""
    return os.path.isfile(path) or os.path.isdir(path)


def _sheets_of_the_list(first: Table) -> list[Table]:
    from daqs_cli.classify.sheets import sheets_of_the_list

    return sheets_of_the_list(first)


def word_votes(row: Row, columns: Sequence[Row]) -> float:
    """The classifier's opinion of a first row. Its dictionaries load only for a file that needs them."""
    from daqs_cli.classify.first_row import header_votes

    return header_votes(row, columns)
