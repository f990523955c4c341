import datetime
import io
import zipfile

import pytest
import xlsxwriter
import xlwt

from daqs_cli.tables import limits

TABLE = [["name", "zip"], ["Zoë", "02134"], ["Bob", ""]]


def workbook(fill):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        fill(book)
    return file.getvalue()


def add_sheet(book, name, rows, corner=(0, 0)):
    sheet = book.add_worksheet(name)
    for place, row in enumerate(rows):
        sheet.write_row(corner[0] + place, corner[1], row)
    return sheet


@pytest.mark.parametrize(("above", "corner"), [([], (0, 0)), ([["Customers"], []], (2, 1))])
def test_a_table_is_found_anywhere_on_its_sheet(rows, above, corner):
    assert rows(workbook(lambda book: add_sheet(book, "List", [*above, *TABLE], corner))) == TABLE


def test_workbook_cells_read_as_they_are_shown(rows):
    def fill(book):
        sheet = add_sheet(
            book, "List", [["phone", "total", "member", "born", "zip"], [4915112345678, 0.1 + 0.2, True]]
        )
        sheet.write_datetime("D2", datetime.date(1980, 3, 4), book.add_format({"num_format": "dd.mm.yyyy"}))
        sheet.write_number("E2", 2134, book.add_format({"num_format": "00000"}))
        sheet.write_blank("XFD9", None, book.add_format({"bold": True}))

    assert rows(workbook(fill))[1:] == [["4915112345678", "0.3", "TRUE", "1980-03-04", "02134"]]


def test_the_first_sheet_with_a_table_is_read_unless_another_is_named(read, rows, refusal):
    def fill(book):
        add_sheet(book, "Read me", [["Exported in May"]])
        add_sheet(book, "Q&A", TABLE)
        add_sheet(book, "Old", [["name", "zip"], ["Cy", "1"]])
        add_sheet(book, "Unused", [])

    content = workbook(fill)
    assert rows(content) == TABLE
    assert list(read(content).other_sheets) == ["Read me", "Old"]
    assert rows(content, sheet="old")[1] == rows(content, sheet="3")[1] == ["Cy", "1"]
    assert "one of: 'Read me', 'Q&A', 'Old'" in refusal(content, sheet="New")
    assert "is empty" in refusal(content, sheet="Unused")


def test_every_sheet_of_contacts_is_a_source(daqs, tmp_path):
    def fill(book):
        add_sheet(book, "Summary", [["Branch", "Emails", "Sales"], ["North", 2, 10.5], ["South", 1, 7]])
        add_sheet(
            book, "North", [["Name", "Email"], ["Ann Lee", "ann@lee.example"], ["Bo Ek", "bo@ek.example"]]
        )
        add_sheet(book, "Prices", [["Name", "Price"], ["Rye loaf", 4], ["Scone", 2]])
        add_sheet(book, "South", [["Name", "Email"], ["Cy Orr", "cy@orr.example"]])
        add_sheet(book, "Unsubscribed", [["Email"], ["bo@ek.example"]])

    for name in ("shop.xlsx", "next.xlsx"):
        (tmp_path / name).write_bytes(workbook(fill))
    run = daqs("run", tmp_path / "shop.xlsx", "-o", tmp_path / "out")
    assert "read the sheets 'North', 'South', 'Unsubscribed' but not 'Summary', 'Prices';" in run.err
    mailing = daqs("export", tmp_path / "out", "--mailable", "email").out
    assert [line.split(",")[1] for line in mailing.splitlines()[1:]] == ["Ann Lee", "Cy Orr"]
    for given in ([], [tmp_path / "shop.xlsx"], [f"shop={tmp_path / 'next.xlsx'}"]):
        claims = daqs("dedupe", "--schema", tmp_path / "out/schema.json", *given).out
        sources = [line.split(",")[1] for line in claims.splitlines()[1:]]
        assert sources == ["shop", "shop", "shop_South", "shop_Unsubscribed"]
    assert daqs("dedupe", tmp_path / "shop.xlsx", "--sheet", "South").out.count("\n") == 2


def test_files_cut_short_are_refused(refusal):
    assert "cut short" in refusal(workbook(lambda book: add_sheet(book, "List", TABLE))[:-99])


def test_a_value_in_a_sheets_far_corner_is_refused_before_loading(refusal):
    content = workbook(lambda book: add_sheet(book, "List", TABLE).write("ALL1000000", "x"))
    assert "past the limit" in refusal(content)


CODES = [
    (21341234, r"00000\-0000", "02134-1234"),
    (2134, r"[<=99999]00000;00000\-0000", "02134"),
    (12345678, "000-00-0000", "012-34-5678"),
    (612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78"),
    (5550142, r"[<=9999999]###\-####;\(###\)\ ###\-####", "555-0142"),
    (5085550142, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(508) 555-0142"),
    (42, '"K"0000', "K0042"),
    (7700900123, r"\0#", "07700900123"),
    (1234567, "00000", "1234567"),
    (1234, "#,##0.00", "1234"),
    (1234, "# ##0", "1234"),
    (1234, '"$"0', "1234"),
    (2.5, "00000", "2.5"),
]


def test_the_formats_of_codes_are_kept_and_those_of_amounts_are_not(rows):
    def fill(book):
        sheet = add_sheet(book, "List", [["code"]])
        for row, (number, code, _) in enumerate(CODES, 1):
            sheet.write_number(row, 0, number, book.add_format({"num_format": code}))

    assert rows(workbook(fill))[1:] == [[shown] for _, _, shown in CODES]


def test_a_long_string_in_many_cells_is_measured_before_it_is_copied(read, refusal, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_AT_ANY_RATIO", 1_000_000)

    def sharing(cells):
        notes = [[n, "x" * 30_000 if n < cells else "short"] for n in range(300)]
        return workbook(lambda book: add_sheet(book, "List", [["id", "note"], *notes]))

    assert "sheet 'List': unpacks to more than" in refusal(sharing(300))
    assert read(sharing(3)).data.num_rows == 300


def test_a_formula_that_was_never_worked_out_is_told(read):
    def fill(book):
        sheet = add_sheet(book, "List", [["name", "spent"], ["Ann Lee"], ["Bob Day"]])
        sheet.write_formula("B2", "=1+1", None, 2)
        sheet.write_formula("B3", "=1+2", None, "")

    table = read(workbook(fill))
    assert table.data["spent"].to_pylist() == ["2", ""]
    assert table.notes[0].startswith("1 formula with no saved result")


def test_xls(read, rows, refusal):
    book, file = xlwt.Workbook(), io.BytesIO()
    book.add_sheet("Read me").write(0, 0, "From May")
    sheet = book.add_sheet("List")
    cells = [
        ("Zoë", "General"),
        (2134, "00000"),
        (datetime.date(1980, 3, 4), "DD.MM.YYYY"),
        (4915112345678, "0"),
        (True, "General"),
    ]
    for column, (name, (value, code)) in enumerate(
        zip(["name", "zip", "born", "phone", "member"], cells, strict=True)
    ):
        sheet.write(0, column, name)
        sheet.write(1, column, value, xlwt.easyxf(num_format_str=code))
    book.save(file)
    assert rows(file.getvalue())[1:] == [["Zoë", "02134", "1980-03-04", "4915112345678", "TRUE"]]
    assert read(file.getvalue()).reading.describe() == "xls, sheet 'List'"
    assert "damaged" in refusal(file.getvalue()[:700])


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def ods(rows):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    sheet = f'<table:table table:name="List">{rows}</table:table>'
    content = f"<office:document-content {spaces}>{sheet}</office:document-content>"
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def ods_row(*cells, repeats=1):
    content = "".join(
        f"<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>" for text, more in cells
    )
    return f'<table:table-row table:number-rows-repeated="{repeats}">{content}</table:table-row>'


def test_ods(rows):
    header = ods_row(*((name, "") for name in ["name", "zip", "spent", "born", "home", "work"]))
    record = ods_row(
        ('Zoë<text:s text:c="2"/><text:span>Lee</text:span></text:p><text:p>Jr', ""),
        ("02134", 'office:value-type="float" office:value="2134"'),
        ("1.200", 'office:value-type="float" office:value="1200"'),
        ("04.03.80", 'office:value-type="date" office:date-value="1980-03-04"'),
        ("York", 'table:number-columns-repeated="2"'),
        repeats=2,
    )
    unused = ods_row(("", 'table:number-columns-repeated="16384"'), repeats=1_000_000)
    expected = ["Zoë  Lee\nJr", "02134", "1200", "1980-03-04", "York", "York"]
    assert rows(ods(header + record + unused))[1:] == [expected, expected]


def test_an_ods_cell_repeated_past_the_limit_is_refused(refusal):
    assert "past the limit" in refusal(
        ods(ods_row(("x", 'table:number-columns-repeated="999"'), repeats=10**6))
    )


def test_other_office_files_are_refused_by_name(refusal):
    assert "a Word document" in refusal(zipped({"word/document.xml": ""}))
