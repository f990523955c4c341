"""What every format ends in: a rectangle of text, tidied into a table."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array
from daqs_cli.errors import DaqsError
from daqs_cli.tables import limits
from daqs_cli.tables.read.cells import Row, filled
from daqs_cli.tables.read.findings import Finding, Lines, notes_on
from daqs_cli.tables.read.header import HEAD_ROWS, Head, WordVotes, find_head
from daqs_cli.tables.read.report_lines import ReportLines, blank_cells, few_filled
from daqs_cli.tables.table import Reading, ReadOptions, Table, column_names
from daqs_cli.wording import excerpt

OWN_HEADERS = (["entity", "source"], ["decision", "left"])  # how claims and reviews begin


def empty_input(name: str) -> DaqsError:
    return DaqsError(f"{name} is empty; check the export or the command that made it")


def keeps_every_row(options: ReadOptions, head: Head) -> bool:
    if options.every_row is not None:
        return options.every_row
    return options.header is False or list(head.names or ())[:2] in OWN_HEADERS


def reading_of(format: str, head: Head, options: ReadOptions, **details: str | None) -> Reading:
    # With no header on record, a later read could not tell --no-header from a file that has none.
    every_row = options.every_row if head.header else keeps_every_row(options, head)
    return Reading(format, header=head.header, title_rows=head.title_rows, every_row=every_row, **details)


def table_from_rows(
    rows: Sequence[Row],
    name: str,
    options: ReadOptions,
    word_votes: WordVotes | None,
    format: str,
    **details: str | None,
) -> Table:
    """The table in a sheet or a list of lists. `details` go into its Reading."""
    width = max(map(len, rows), default=0)
    limits.check_shape(name, len(rows), width, limits.SHEET_CELLS)
    first = next((place for place, row in enumerate(rows) if filled(row)), None)
    if first is None:
        raise empty_input(name)
    head = find_head(rows[: first + HEAD_ROWS], options, word_votes)
    body = rows[head.first_record :]
    columns = {
        str(place): pa.array([row[place] if place < len(row) else "" for row in body], pa.string())
        for place in range(width)
    }
    lines = Lines(pa.table(columns), np.arange(len(body)) + head.first_record + 1)
    findings: list[Finding] = []
    lines = without_header(lines, head)
    if not keeps_every_row(options, head):
        lines, findings = records_of(lines, few_filled(lines.cells), head, f"{name}, row", word_votes)
    reading, notes = reading_of(format, head, options, **details), notes_on(findings, "row")
    return Table(name, tidy(lines.cells.columns, head.names, name), None, reading, (*head.notes, *notes))


def without_header(lines: Lines, head: Head) -> Lines:
    """Where records lie above the header, the header is among the lines."""
    if not head.header or head.first_record > head.title_rows:
        return lines
    return lines.replaced({head.title_rows - head.first_record: []})


def records_of(
    lines: Lines, counts: Array, head: Head, place: str, word_votes: WordVotes | None, ends_file: bool = True
) -> tuple[Lines, list[Finding]]:
    """The lines that are records, and what was set aside. The arguments are those of `ReportLines`."""
    found = ReportLines(lines, counts, head, place, word_votes).find(ends_file)
    kept = counts > 0
    kept[list(found)] = False
    if not kept.all():
        lines = Lines(lines.cells.filter(kept), lines.numbers[kept])
    return lines, list(found.values())


def tidy(columns: Sequence[pa.Array | pa.ChunkedArray], header: Row | None, name: str) -> pa.Table:
    """Name the columns, and drop blank rows and the columns that have neither a name nor a value."""
    labels = [*(header or ()), *[""] * len(columns)][: len(columns)]
    table = pa.table([c.fill_null("") if c.null_count else c for c in columns], names=column_names(labels))
    kept = [
        place
        for place, (label, column) in enumerate(zip(labels, table.columns, strict=True))
        if label.strip() or not blank_cells(column).all()
    ]
    if not kept:
        raise empty_input(name)
    if any(len(label.encode()) > limits.CELL_BYTES for label in labels):
        raise limits.cell_too_large(f"{name}, header")
    # Without names a column is known by its place, so an empty one between others stays.
    table = without_blank_rows(table.select(range(kept[-1] + 1) if header is None else kept))
    for label, column in zip(table.column_names, table.columns, strict=True):
        if column.get_total_buffer_size() > min(limits.CELL_BYTES, limits.COLUMN_BYTES):
            check_sizes(pc.binary_length(column), name, label)
    return table


def check_sizes(sizes: pa.ChunkedArray, name: str, label: str) -> None:
    """`sizes` holds the bytes in each cell of a column."""
    if (pc.max(sizes).as_py() or 0) > limits.CELL_BYTES:
        row = pc.index(pc.greater(sizes, limits.CELL_BYTES), True).as_py() + 1
        raise limits.cell_too_large(f"{name}, row {row}, column {excerpt(label)}")
    limits.check_column(f"{name}, column {excerpt(label)}", pc.sum(sizes).as_py() or 0)


def without_blank_rows(table: pa.Table) -> pa.Table:
    blank = np.ones(len(table), bool)
    for column in table.columns:
        blank &= blank_cells(column)
        if not blank.any():
            return table  # usually known after one column
    return table.filter(~blank)


def stacked(parts: Sequence[pa.Table]) -> pa.Table:
    """One below another. A part has nulls in the columns that it lacks."""
    return pa.concat_tables(parts, promote_options="default")


def check_sizes_together(tables: Sequence[Table]) -> None:
    """Columns of several tables are joined into one, and any may be paired with any."""
    here = [table.data.columns for table in tables if isinstance(table.data, pa.Table)]
    if (
        sum(max(column.get_total_buffer_size() for column in columns) for columns in here)
        > limits.COLUMN_BYTES
    ):
        sizes = (max(pc.sum(pc.binary_length(c), min_count=0).as_py() for c in columns) for columns in here)
        limits.check_column("the longest columns of all inputs together", sum(sizes))
