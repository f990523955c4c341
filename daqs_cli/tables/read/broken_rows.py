"""Rows of delimited text that a stray quote ran together, or that a bare line break split."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask
from daqs_cli.errors import DaqsError
from daqs_cli.tables.read.cells import ColumnKinds, filled, is_remark, line_text
from daqs_cli.tables.read.dialect import Dialect
from daqs_cli.tables.read.findings import Finding, Kind, Lines
from daqs_cli.tables.read.header import HEAD_ROWS

LINE_END = re.compile(r"\r\n?|\n")
MOST_LINES = 0.8  # of the lines in a cell must be whole rows for its quotes to be strays
LINES_OF_NO_ADDRESS = 10  # in a list of one column, a cell with so many lines is no address or remark
MAX_PIECES = 20  # lines into which one record may have been broken


def cell_counts(lines: Lines) -> Array:
    """The number of cells that each row was written with."""
    counts = np.full(len(lines.cells), lines.cells.num_columns, np.int16)
    for column in lines.cells.columns:
        if column.null_count:
            counts -= mask(column.is_null())
    return counts


def whole_rows(lines: Lines, usable: Array) -> ColumnKinds:
    rows = lines.rows(np.flatnonzero(usable)[:HEAD_ROWS])
    return ColumnKinds([row for row in rows if not is_remark(row)])


def split_at_stray_quotes(
    lines: Lines, multiline: dict[int, Array], dialect: Dialect, name: str
) -> tuple[Lines, list[Finding]]:
    """Two stray quotes make valid CSV, with every row between them in one cell.

    `multiline` says, for each column that has any, which of its cells hold a line break.
    """
    counts, width = cell_counts(lines), lines.cells.num_columns
    replacements, findings = {}, []
    kinds = None
    for place, broken in multiline.items():
        column = lines.cells.column(place)
        suspect = broken & (
            (counts < width)
            | mask(pc.greater_equal(pc.count_substring(column, dialect.separator), width - 1))
        )
        if not suspect.any():
            continue
        kinds = kinds or whole_rows(lines, ~np.any(list(multiline.values()), axis=0))
        at = np.flatnonzero(suspect)
        for row_place, row in zip(at.tolist(), lines.rows(at), strict=True):
            rows = rows_within(row, place, dialect)
            if are_records(rows, row[place], width, kinds, dialect):
                line = int(lines.numbers[row_place])
                if max(map(len, rows)) > width:
                    raise DaqsError(
                        f"{name}, line {line}: a stray quote makes one cell of {len(rows):,} lines; remove it"
                    )
                replacements[row_place] = rows
                findings.append(Finding(line, Kind.STRAY_QUOTES, line_text(rows[0])))
    return lines.replaced(replacements), findings


def rows_within(row: list[str], place: int, dialect: Dialect) -> list[list[str]]:
    """The rows that this one becomes if the quotes around its cell at `place` are mere text."""
    written = '"' + row[place].replace('"', '""') + '"'
    rows = [
        ["" if cell == '""' else cell for cell in line.split(dialect.separator)]
        for line in LINE_END.split(written)
    ]
    rows[0][:0] = row[:place]
    rows[-1] += row[place + 1 :]
    return rows


def are_records(rows: list[list[str]], cell: str, width: int, kinds: ColumnKinds, dialect: Dialect) -> bool:
    rows = [row for row in rows[:HEAD_ROWS] if filled(row)]
    fitting = sum(kinds.identifies(row) and not kinds.words_out_of_place(row) for row in rows)
    many = len(rows) >= LINES_OF_NO_ADDRESS
    if width == 1:
        return bool(kinds.records) and (many or fitting == len(rows) > 2)
    if many and 2 * fitting > len(rows):
        return True
    # The first line may hold more separators, as the quote may have been meant to cover them.
    whole = sum(len(row) == width and filled(row) > 1 for row in rows) + (
        len(rows) > 2 and len(rows[0]) > width
    )
    if len(rows) < 2 or whole < MOST_LINES * len(rows):
        return False
    # People put a space after a comma, and programs do not.
    spaced = 2 * cell.count(dialect.separator + " ") > cell.count(dialect.separator)
    prose = spaced and not dialect.padded and not (many and width > 2)
    later = [[value.strip('"') for value in row] for row in rows[1:]]
    return not prose and 2 * sum(map(bool, map(kinds.words_out_of_place, later))) <= len(later)


def join_broken_lines(lines: Lines, blank: Array) -> tuple[Lines, list[Finding]]:
    """Lines are one record if together they have its cells, and fit the columns better than apart."""
    counts, width = cell_counts(lines), lines.cells.num_columns
    runs = list(runs_of_one_record(counts, blank, width))
    if not runs:
        return lines, []
    kinds = whole_rows(lines, counts == width)
    places = sorted({place for run in runs for place in run})
    rows = dict(zip(places, lines.rows(places), strict=True))
    replacements: dict[int, list[list[str]]] = {}
    findings = []
    for run in runs:
        pieces = [rows[place] for place in run]
        if run[0] in replacements or any(map(is_remark, pieces[1:])):
            continue
        record = joined(pieces)
        if len(pieces[0]) == width and not ends_in_prose(pieces[0], kinds):
            continue
        if kinds.misfits(record) < sum(map(kinds.misfits, pieces)) and not kinds.identifies(pieces[-1][:1]):
            replacements |= {place: [] for place in run} | {run[0]: [record]}
            findings.append(Finding(int(lines.numbers[run[0]]), Kind.BROKEN_LINE, line_text(pieces[0])))
    # Where short rows are the file's habit, two of them add up by chance.
    short = counts < width
    short[list(replacements)] = False
    if np.count_nonzero(short & (counts > 1)) > max(2, len(findings)):
        return lines, []
    return lines.replaced(replacements), findings


def ends_in_prose(row: list[str], kinds: ColumnKinds) -> bool:
    """Only then can the line after a whole row be the rest of its last cell."""
    values = kinds.values.get(len(row) - 1, [])
    return " " in row[-1].strip() and 2 * sum(value.count(" ") > 1 for value in values) > len(values)


def runs_of_one_record(counts: Array, blank: Array, width: int) -> Iterator[list[int]]:
    """Consecutive lines whose cells add up to one row. Each line break has made two cells of one."""
    if counts.min(initial=width) == width:
        return
    present = np.flatnonzero(~blank)
    separators = counts[present] - 1
    goes_on = (separators[:-1] + separators[1:] < width) & (separators[:-1] > 0)
    for start in np.flatnonzero(goes_on).tolist():
        totals = np.cumsum(separators[start : start + MAX_PIECES])
        end = start + int(np.searchsorted(totals, width))
        run = present[start:end]
        if totals[len(run) - 1] < width - 1:
            continue
        # Lines of one cell that follow a gap, or end the file, are likelier a footer than the rest of a cell.
        needed = int(np.searchsorted(totals, width - 1)) + 1
        if len(run) > needed and (
            run[needed] > run[needed - 1] + 1 or (end == len(present) and len(run) > 2)
        ):
            run = run[:needed]
        if len(run) > 1:
            yield run.tolist()


def joined(pieces: list[list[str]]) -> list[str]:
    record = list(pieces[0])
    for first, *rest in pieces[1:]:
        record[-1:] = [f"{record[-1].rstrip()} {first.lstrip()}".strip(), *rest]
    return record


def short_rows(lines: Lines, width: int) -> list[Finding]:
    """Unless most rows are short: some programs leave out every row's last empty cells."""
    short = lines.numbers[cell_counts(lines) < width]
    return (
        [Finding(line, Kind.SHORT_ROW) for line in short.tolist()]
        if 2 * len(short) <= len(lines.numbers)
        else []
    )
