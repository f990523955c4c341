"""CSV, TSV and their kin, read by Arrow once the dialect is known."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from daqs_cli.arrays import Array, count_byte, to_numpy
from daqs_cli.errors import DaqsError
from daqs_cli.tables import limits
from daqs_cli.tables.formula_guard import unguard
from daqs_cli.tables.read.broken_rows import join_broken_lines, short_rows, split_at_stray_quotes
from daqs_cli.tables.read.cells import filled
from daqs_cli.tables.read.content import line_at
from daqs_cli.tables.read.dialect import Dialect, find_dialect, is_even, split_rows
from daqs_cli.tables.read.findings import Finding, Lines, notes_on
from daqs_cli.tables.read.grid import (
    empty_input,
    keeps_every_row,
    reading_of,
    records_of,
    tidy,
    without_header,
)
from daqs_cli.tables.read.header import WordVotes
from daqs_cli.tables.read.quotes import Quoting, mend_quotes, quoting_of
from daqs_cli.tables.read.report_lines import few_filled
from daqs_cli.tables.table import ReadOptions, Table
from daqs_cli.threads import parallel_map

BLOCK_BYTES = 4_000_000  # Arrow parses a block per thread, and a row must fit in one
BLOCK_BYTES_PER_COLUMN = 100_000  # every later step has a fixed cost for each column of each block


def read_delimited(
    text: bytes, name: str, encoding: str, options: ReadOptions, word_votes: WordVotes | None
) -> Table:
    table, findings = read_part(text, name, encoding, options, word_votes)
    return replace(table, notes=(*table.notes, *notes_on(findings)))


def read_part(
    text: bytes,
    name: str,
    encoding: str,
    options: ReadOptions,
    word_votes: WordVotes | None,
    first_line: int = 1,
    ends_file: bool = True,
) -> tuple[Table, list[Finding]]:
    """The rows from `first_line` on, and what was mended or set aside among them.

    The lines before it only show the layout. A footer is looked for only if the text ends the file.
    """
    dialect = find_dialect(text, name, options, word_votes)
    quoting = quoting_of(text, dialect.start, dialect.separator)
    if quoting is Quoting.IRREGULAR:
        text = mend_quotes(text, dialect.start, dialect.separator, name)
        dialect = find_dialect(text, name, options, word_votes)
    if not any(map(filled, dialect.rows)):
        raise empty_input(name)

    head = dialect.head
    findings: list[Finding] = []
    start = [dialect.start, *dialect.ends][head.first_record]
    cells = parse_rows(text, start, dialect, quoting is not Quoting.WITHIN_LINES, name, options)
    breaks = {} if quoting is Quoting.WITHIN_LINES else line_breaks(cells)
    heights = sum(breaks.values(), np.ones(len(cells), np.int64))
    lines = Lines(cells, np.cumsum(heights) - heights + line_at(text, start))
    if keeps_every_row(options, head):
        lines = without_header(lines, head)
    else:
        multiline = {place: counts > 0 for place, counts in breaks.items()}
        lines, findings = split_at_stray_quotes(lines, multiline, dialect, name)
        lines = without_header(lines, head)
        counts = few_filled(lines.cells)
        lines, joins = join_broken_lines(lines, counts == 0)
        counts = few_filled(lines.cells) if joins else counts
        lines, set_aside = records_of(lines, counts, head, f"{name}, line", word_votes, ends_file)
        named = max((place for place, cell in enumerate(head.names or (), 1) if cell), default=cells.shape[1])
        findings += [*joins, *set_aside, *short_rows(lines, named)]

    findings = [finding for finding in findings if finding.line >= first_line]
    columns, header = lines.cells.slice(np.searchsorted(lines.numbers, first_line)).columns, head.names
    if dialect.padded:
        columns[1:] = [pc.utf8_ltrim(column, " ") for column in columns[1:]]
    if b"'" in text:
        columns = parallel_map(
            lambda each: pa.chunked_array(map(unguard, each.chunks), pa.string()), columns, len(cells)
        )
        header = header and unguard(pa.array(header)).to_pylist()
    reading = reading_of("csv", head, options, encoding=encoding, delimiter=dialect.delimiter)
    return Table(name, tidy(columns, header, name), None, reading, head.notes), findings


def line_breaks(cells: pa.Table) -> dict[int, Array]:
    """For each column that has line breaks, their number in each cell."""
    breaks = {}
    for place, column in enumerate(cells.columns):
        content = b"".join(chunk.buffers()[2] or b"" for chunk in column.chunks)
        if end := next((end for end in "\n\r" if end.encode() in content), None):
            breaks[place] = to_numpy(pc.count_substring(column, end).fill_null(0))
    return breaks


def parse_rows(
    text: bytes, start: int, dialect: Dialect, multiline: bool, name: str, options: ReadOptions
) -> pa.Table:
    width = expected_width(dialect)
    block_bytes = min(max(BLOCK_BYTES, width * BLOCK_BYTES_PER_COLUMN), 4 * BLOCK_BYTES)
    try:
        return parse(text, start, dialect.separator, width, multiline, name, block_bytes)
    except pa.ArrowInvalid:  # a row has more cells than expected, or is longer than a block
        allowed = limits.COLUMNS if options.header is False else width
        widest, longest = measure_rows(text, start, dialect, name, allowed)
        return parse(text, start, dialect.separator, max(width, widest), True, name, block_bytes + longest)


def expected_width(dialect: Dialect) -> int:
    """The header's width, or more if every row ends in separators that the header lacks."""
    head = dialect.head
    body = [row for row in dialect.rows[head.title_rows + head.header :] if filled(row)]
    if not head.header:
        widths = [len(row) for row in body]
        return max(widths[0], max(widths, key=widths.count)) if is_even(widths) else max(widths)
    width = len(dialect.rows[head.title_rows])
    if body and not any(filled(row[width:]) for row in body):
        return max(width, min((len(row) for row in body if len(row) >= width), default=width))
    return width


def parse(
    text: bytes, start: int, separator: str, width: int, multiline: bool, name: str, block_bytes: int
) -> pa.Table:
    names = [str(place) for place in range(width)]
    if start == len(text):
        return pa.table({label: pa.array([], pa.string()) for label in names})
    if len(text) * width > limits.CELLS:  # short rows are padded, so a small file can make a huge table
        line_end = b"\n" if b"\n" in text else b"\r"
        limits.check_shape(name, count_byte(text, line_end, start) + (not text.endswith(line_end)), width)
    return arrow_csv.read_csv(
        pa.BufferReader(pa.py_buffer(text).slice(start)),
        arrow_csv.ReadOptions(
            column_names=names, block_size=block_bytes, use_threads=len(text) > block_bytes
        ),
        arrow_csv.ParseOptions(
            delimiter=separator, newlines_in_values=multiline, pad_short_rows=True, ignore_empty_lines=False
        ),
        arrow_csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
    )


def measure_rows(text: bytes, start: int, dialect: Dialect, name: str, allowed: int) -> tuple[int, int]:
    """The most cells and the most bytes in a row. Names the line of a row that has too many cells."""
    widest = longest = 0
    for row, written in split_rows(text[start:].decode(), dialect.delimiter):
        if len(row) > allowed and filled(row):
            place = f"{name}, line {line_at(text, start)}"
            limits.check_shape(place, 1, len(row))
            raise long_row(place, row, allowed, dialect)
        size = len(written.encode())
        widest, longest, start = max(widest, len(row)), max(longest, size), start + size
    limits.check_shape(name, 1, widest)
    limits.check_column(name, longest)
    return widest, longest


def long_row(place: str, row: list[str], allowed: int, dialect: Dialect) -> DaqsError:
    cells, advice = len(row), f"put quotes around any cell that holds {dialect.separator!r}"
    if any("\n" in cell and cell.count(dialect.separator) >= cell.count("\n") for cell in row):
        advice = "remove the stray quote that runs on into the next lines"
    if not dialect.head.header:
        return DaqsError(
            f"{place}: {cells} cells where other rows have {allowed}; {advice}, or give --no-header"
        )
    flags = (
        "--delimiter or --no-header" if allowed > 1 else "--no-header, or '--delimiter none' for one column"
    )
    return DaqsError(f"{place}: {cells} cells, but the header has {allowed}; {advice}, or give {flags}")
