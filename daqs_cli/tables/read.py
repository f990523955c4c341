"""The one reader: any supported file as a table of text. The content tells the format, not the name."""

import os
import re
from pathlib import Path
from typing import Any

from daqs_cli.errors import DaqsError
from daqs_cli.tables.arrow_start import start_arrow
from daqs_cli.tables.content import Bytes, file_bytes, unpacked, utf8_text
from daqs_cli.tables.header import WordVotes
from daqs_cli.tables.json_text import parse_if_versioned
from daqs_cli.tables.table import Reading, ReadOptions, Table
from daqs_cli.tables.terminal import excerpt

__all__ = ["ReadOptions", "parse_input", "read_table"]

# A header such as [id],[name] starts like JSON, so the second token counts as well.
JSON_START = re.compile(rb'\s*(?:\{\s*(?:["}]|\Z)|\[\s*(?:[\[\]{"]|\Z))')
NOT_BLANK = re.compile(rb"\S")
NOT_TABLES = {
    rb"\xd0\xcf\x11\xe0": "an old (.xls) or password-protected Office file; save it as xlsx or CSV",
    rb"%PDF-": "a PDF, not a table; export the data as CSV or xlsx",
    rb"SQLite format 3": "a database, not a table; export a table of it as CSV",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "a compressed file other than gzip; unpack it first",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|\x7fELF|\x80[\x02-\x05]": "a binary file, not a table; give CSV or xlsx",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table)\b": "HTML or XML, not a table; save it as CSV or xlsx",
}


def read_table(
    path: str | Path, options: ReadOptions | None = None, word_votes: WordVotes | None = None
) -> Table:
    found = parse_input(file_bytes(path), str(path), options or ReadOptions(), word_votes)
    if isinstance(found, dict):
        raise DaqsError(f"{path}: JSON written by a daqs command, not a table; give the table itself")
    return Table(source_of(str(path)), found.data, str(path), found.reading, found.notes)


def source_of(path: str) -> str:
    """The stem of the file's name, as text whatever the locale."""
    name = os.fsencode(Path(path).name).decode(errors="replace")
    return Path(re.sub(r"(?i)(?<=.)\.gz$", "", name)).stem


def parse_input(
    data: Bytes, name: str, options: ReadOptions, word_votes: WordVotes | None = None
) -> Table | dict[str, Any]:
    """A table, or the JSON that a command wrote. `name` is what messages call the input."""
    start_arrow()
    data = unpacked(data, name)
    if data[:4] == b"PK\x03\x04":
        from daqs_cli.tables.workbook import read_workbook

        table, reading, other_sheets = read_workbook(data, name, options, word_votes)
        return Table(name, table, None, reading, notes_on(name, reading, options, other_sheets))
    if data[:4] == b"PAR1" and (data[-4:] == b"PAR1" or data[4:5] == b"\x15"):
        from daqs_cli.tables.parquet import read_parquet

        return Table(name, read_parquet(data, name), None, Reading("parquet"))
    for signature, problem in NOT_TABLES.items():
        if re.match(signature, data):
            raise DaqsError(f"{name}: {problem}")

    text, encoding = utf8_text(data, name, options.encoding)
    named_json = name.lower().removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson"))
    if JSON_START.match(text) or (named_json and NOT_BLANK.search(text)):
        if (versioned := parse_if_versioned(text, name)) is not None:
            return versioned
        from daqs_cli.tables.json_rows import read_json_rows

        table, reading = read_json_rows(text, name, encoding, options, word_votes)
    else:
        from daqs_cli.tables.delimited import read_delimited

        table, reading = read_delimited(text, name, encoding, options, word_votes)
    return Table(name, table, None, reading, notes_on(name, reading, options, []))


def notes_on(name: str, reading: Reading, options: ReadOptions, other_sheets: list[str]) -> tuple[str, ...]:
    notes = []
    if reading.title_rows and options.title_rows is None:
        notes.append(
            f"{name}: took row {reading.title_rows + 1} as the header and left out what is above it; "
            "--no-header keeps every row"
        )
    if not reading.header and options.header is None:
        notes.append(
            f"{name}: the first row looks like data, so columns are numbered; --header if it names them"
        )
    if other_sheets:
        others = ", ".join(map(excerpt, other_sheets))
        notes.append(f"{name}: read the sheet {reading.sheet!r} but not {others}; --sheet chooses another")
    return tuple(notes)
