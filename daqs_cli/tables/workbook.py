"""One sheet of an Excel workbook, as the text that its cells show."""

import datetime
import io
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from daqs_cli.errors import DaqsError
from daqs_cli.tables.content import Bytes
from daqs_cli.tables.grid import empty_input, table_from_rows
from daqs_cli.tables.header import WordVotes
from daqs_cli.tables.table import Reading, ReadOptions, Table
from daqs_cli.tables.terminal import excerpt
from daqs_cli.tables.xlsx_parts import XlsxParts, damaged

EXCEL_DIGITS = 15  # what Excel shows of a number; further digits are noise from binary arithmetic


def read_workbook(data: Bytes, name: str, options: ReadOptions, word_votes: WordVotes | None) -> Table:
    parts = XlsxParts(data, name)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
        wanted = visible if options.sheet is None else [named_sheet(book.sheet_names, options.sheet, name)]
        for place, sheet_name in enumerate(wanted):
            padded_cells = parts.survey_sheet(sheet_name)
            cells = book.get_sheet_by_name(sheet_name).to_python(skip_empty_area=False, preserve_errors=True)
            if cells:
                passed_over = wanted[place + 1 :]
                break
        else:
            raise empty_input(name if options.sheet is None else f"{name}, sheet {excerpt(wanted[0])}")
    except (CalamineError, OverflowError, ValueError):
        raise damaged(name) from None
    rows = [[cell if type(cell) is str else cell_text(cell) for cell in row] for row in cells]
    for row, column, digits in padded_cells:
        if row < len(rows) and column < len(rows[row]) and rows[row][column].isdigit():
            rows[row][column] = rows[row][column].zfill(digits)
    table, head = table_from_rows(rows, name, options, word_votes)
    reading = Reading("xlsx", header=head.header, sheet=sheet_name, title_rows=head.title_rows)
    note = f"read the sheet {sheet_name!r} but not {', '.join(map(excerpt, passed_over))}; --sheet chooses"
    return Table(name, table, None, reading, (note, *head.notes) if passed_over else head.notes)


def named_sheet(names: list[str], wanted: str, name: str) -> str:
    by_number = {str(number): sheet for number, sheet in enumerate(names, 1)}
    by_name = {sheet.casefold(): sheet for sheet in names}
    if sheet := (by_number | by_name).get(wanted.casefold()):
        return sheet
    raise DaqsError(
        f"{name}: no sheet {excerpt(wanted)}; give --sheet one of: {', '.join(map(excerpt, names))}"
    )


def cell_text(cell: Any) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e21 else f"{cell:.{EXCEL_DIGITS}g}"
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return cell.value if isinstance(cell, CellError) else str(cell)
