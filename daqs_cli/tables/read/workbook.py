"""The tables of an xlsx, xls or ods workbook."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from daqs_cli.errors import DaqsError
from daqs_cli.tables.read.cells import filled
from daqs_cli.tables.read.grid import empty_input, table_from_rows
from daqs_cli.tables.read.header import HEAD_ROWS, WordVotes
from daqs_cli.tables.read.sheets import Workbook, open_zip, refusing_damage
from daqs_cli.tables.table import ReadOptions, Table
from daqs_cli.wording import excerpt

ODS_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"
OTHER_ZIP_FILES = {  # by a part that each has
    "xl/workbook.bin": "a binary workbook (.xlsb)",
    "word/document.xml": "a Word document, not a table",
    "ppt/presentation.xml": "a presentation, not a table",
    "Index/Document.iwa": "a Numbers or Pages document",
    "content.xml": "an OpenDocument file, but no spreadsheet",
}


def read_workbook(data: bytes, name: str, options: ReadOptions, word_votes: WordVotes | None) -> Table:
    with refusing_damage(name):
        book = open_workbook(data, name)
        if options.sheet is None:
            sheets = [sheet for sheet, visible in book.sheets.items() if visible]
        else:
            sheets = [named_sheet(list(book.sheets), options.sheet, name)]
        if not (sheets := list(filter(book.has_values, sheets))):
            raise empty_input(name if options.sheet is None else f"{name}, sheet {excerpt(options.sheet)}")
        sheet, rows = first_table(book, sheets)

        def table_of(sheet: str, rows: list[list[str]]) -> Table:
            table = table_from_rows(rows, name, options, word_votes, book.format, sheet=sheet)
            return replace(table, notes=(book.notes[sheet], *table.notes)) if sheet in book.notes else table

        others: dict[str, Table | None] = {other: None for other in sheets if other != sheet}
        for other in others if options.every_sheet else ():
            with suppress(DaqsError):
                others[other] = table_of(other, book.rows(other))
    return replace(table_of(sheet, rows), other_sheets=others)


def open_workbook(data: bytes, name: str) -> Workbook:
    if not data.startswith(b"PK"):
        from daqs_cli.tables.read.xls import Xls

        return Xls(data, name)
    archive = open_zip(data, name)
    parts = archive.namelist()
    if "xl/workbook.xml" in parts:
        from daqs_cli.tables.read.xlsx import Xlsx

        return Xlsx(data, archive, name)
    if "mimetype" in parts and archive.read("mimetype").startswith(ODS_TYPE):
        from daqs_cli.tables.read.ods import Ods

        if "META-INF/manifest.xml" in parts and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise DaqsError(f"{name}: the workbook is password-protected; save it with no password")
        return Ods(data, archive, name)
    if known := next((what for part, what in OTHER_ZIP_FILES.items() if part in parts), None):
        raise DaqsError(f"{name}: {known}; save the data as xlsx or CSV")
    raise DaqsError(f"{name}: a zip file but no workbook; unpack it, or save it as xlsx or CSV")


def first_table(book: Workbook, names: list[str]) -> tuple[str, list[list[str]]]:
    """The first sheet with rows and columns, which a cover note lacks; failing that, the longest."""
    sheets = []
    for name in names:
        rows = book.rows(name)
        counts = list(islice(filter(None, map(filled, rows)), HEAD_ROWS))
        if len(counts) > 1 and max(counts) > 1:
            return name, rows
        sheets.append((name, rows))
    return max(sheets, key=lambda sheet: sum(map(any, sheet[1])))


def named_sheet(names: list[str], wanted: str, name: str) -> str:
    by_number = {str(number): sheet for number, sheet in enumerate(names, 1)}
    by_name = {sheet.casefold(): sheet for sheet in names}
    if sheet := (by_number | by_name).get(wanted.casefold()):
        return sheet
    raise DaqsError(
        f"{name}: no sheet {excerpt(wanted)}; give --sheet one of: {', '.join(map(excerpt, names))}"
    )
