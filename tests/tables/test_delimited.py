import csv
import gzip
import io
import os

import pytest

from daqs_cli.errors import DaqsError
from daqs_cli.tables.read import quotes
from daqs_cli.tables.read.content import utf8_text
from daqs_cli.tables.read.files import read_table

PEOPLE = [
    ["Name", "Straße", "PLZ", "Telefon", "Notiz"],
    ["Müller, Jörg", "Grüner Weg 4", "01067", "+49 351 4455", 'sagt "Tschüß"'],
    ["Bärbel Groß", "Am Mühlbach 12", "80331", "089/123456", "zwei\nZeilen"],
    ["Änne Kühn", "Löwenstraße 7", "04109", "0341 998877", ""],
    ["Uwe Null", "Höhenweg 1", "20095", "", ""],
]


def saved(rows=PEOPLE, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


CLEAN = saved()
FORMS = {
    "clean": CLEAN,
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "pipes": saved(delimiter="|"),
    "every cell quoted": saved(quoting=csv.QUOTE_ALL),
    "CRLF": saved(lineterminator="\r\n"),
    "CR": saved(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no last line end": CLEAN.rstrip("\n"),
    "UTF-8 with a mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": saved(delimiter="\t").encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "German Excel": saved(delimiter=";", lineterminator="\r\n").encode("cp1252"),
    "sep line": "sep=;\r\n" + saved(delimiter=";"),
    "title": "Kundenliste\n\n" + CLEAN,
    "padded title": "Kundenliste,,,,\n,,,,\n" + CLEAN,
    "title with commas": "Kunden, Stand Mai\n" + saved(delimiter=";"),
    "export details": "Exported,2024-05-01\nBy,Anna\n\n" + CLEAN,
    "group names": "Person,Anschrift,,Kontakt,\n" + CLEAN,
    "leading blank lines": "\n\n" + CLEAN,
    "blank rows": saved([*PEOPLE[:2], [], ["  "], [""] * 5, *PEOPLE[2:], [""] * 9]),
    "short rows": saved([*PEOPLE[:3], PEOPLE[3][:4], PEOPLE[4][:3]]),
    "separator ends each row": saved([[*row, ""] for row in PEOPLE]),
    "separator ends each data row": saved([PEOPLE[0], *([*row, ""] for row in PEOPLE[1:])]),
    "empty first column": saved([["", *row] for row in PEOPLE]),
    "space after separators": saved(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "spaces around names": saved([[f"{name} " for name in PEOPLE[0]], *PEOPLE[1:]]),
    "code fence": f"```csv\n{CLEAN}```\n",
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(rows, form):
    assert rows(FORMS[form]) == PEOPLE


def test_the_reading_says_what_was_found(read):
    table = read(("Kundenliste\r\n\r\n" + saved(delimiter=";")).encode("cp1252"))
    assert table.reading.describe() == "CSV, cp1252, semicolons, 2 title rows"
    assert "set aside 1 row above it ('Kundenliste')" in table.notes[-1]
    assert read(CLEAN).notes == ()


def test_every_cell_is_text(rows):
    values = ["007", "NA", "None", "Null", "nan", "1e5", "12345678901234567890", "1.10", "TRUE", " x ", "#1"]
    assert rows("name,code\n" + "".join(f"{value},{value}\n" for value in values))[1:] == [
        [v, v] for v in values
    ]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", "Łukasz Żółć;Kraków\nMałgorzata Wiśniewska;Łódź\nPaweł Dąbrowski;Gdańsk\n"),
        ("cp1251", "Иван Петров;Москва\nОльга Смирнова;Казань\nСергей Волков;Самара\n"),
        ("cp1252", "José Muñoz;Logroño\nMaría Peña;Cádiz\nIñigo Ibáñez;León\n"),
    ],
)
def test_windows_code_pages(read, rows, encoding, names):
    assert "--encoding" in read(f"name;city\n{names}".encode(encoding)).notes[0]
    assert rows(f"name;city\n{names}".encode(encoding))[1:] == [
        line.split(";") for line in names.splitlines()
    ]


def test_an_accent_far_into_the_file_decides_the_encoding(rows):
    text = "name,city\n" + "Ann Lee,York\n" * 30_000 + "Jörg Müller,Köln\n"
    assert rows(text.encode("cp1252"))[-1] == ["Jörg Müller", "Köln"]


def test_a_stray_byte_in_text_that_is_said_to_be_utf8_is_refused_by_its_line(refusal):
    text = "name,city\n" + "Иван Петров,Köln\n" * 10_000
    message = refusal(text.encode() + b"Ren\xe9,Paris\n", encoding="utf-8")
    assert message.startswith("input, line 10002: not utf-8 text")


@pytest.mark.parametrize("rows_before", [1, 10_000])
def test_a_stray_byte_leaves_the_accents_mendable(read, rows_before):
    table = read(("name,city\n" + "Álvaro Íñigo,Cádiz\n" * rows_before).encode() + b"Ren\xe9,Paris\n")
    assert "--encoding" in table.notes[0]
    garbled, whole = table.data["name"].to_pylist()[-2:]
    assert (garbled.encode(table.reading.encoding).decode(), whole) == ("Álvaro Íñigo", "René")


def test_reading_sets_no_limit_in_the_csv_module(rows):
    before = csv.field_size_limit()
    assert rows("id,note\n1," + "x" * (before + 1))[1][1] == "x" * (before + 1)
    assert csv.field_size_limit() == before


def test_a_document_is_no_list_unless_that_is_asked_for(rows, refusal):
    text = "# Plans\n\nCall everyone\nWrite it up\n"
    assert "text, not a table" in refusal(text, "plans.md")
    assert rows(text, "plans.md", delimiter="")[-1] == ["Write it up"]


def test_a_file_that_is_cut_while_it_is_read_is_refused(tmp_path, monkeypatch):
    def cut_after_looking(descriptor, look=os.fstat):
        found = look(descriptor)
        os.truncate(path, 20)
        return found

    (path := tmp_path / "people.csv").write_text(CLEAN)
    with monkeypatch.context() as patch, pytest.raises(DaqsError, match="changed while it was read"):
        patch.setattr(os, "fstat", cut_after_looking)
        read_table(path)


def test_the_encoding_can_be_given(rows, refusal):
    assert rows("name\nRenée\n".encode("mac-roman"), encoding="mac-roman")[1] == ["Renée"]
    assert "line 2: not utf-8 text" in refusal("name\nRenée\n".encode("cp1252"), encoding="utf-8")


def test_repeated_and_empty_headers_get_names_of_their_own(rows):
    assert rows("phone,,phone,phone_2\n1,2,3,4\n")[0] == ["phone", "column_2", "phone_3", "phone_2"]


def test_decimal_commas_do_not_split_a_semicolon_file(rows):
    assert rows("name;total\nAnn;1,5\nBob;2,25\n")[1:] == [["Ann", "1,5"], ["Bob", "2,25"]]


@pytest.mark.parametrize(
    "values",
    [
        ["ann@example.org", "bob@example.org"],
        ["Acme", "Bolt; Nut & Co", "Cogs", "Dyno", "Eon"],
        ["Lee, Ann", "Smith, Robert", "Jones, Mary"],
        ["1 Elm Rd, York", "Flat 2, 5 Oak St, Leeds, UK", "The Mill", "9 Ash Way, Hull, UK"],
    ],
)
def test_a_file_that_no_separator_splits_consistently_has_one_column(rows, values):
    assert rows("\n".join(["name", *values])) == [[value] for value in ["name", *values]]


def test_a_true_tie_names_the_flag_that_settles_it(rows, refusal):
    text = "a,b;c\nd,e;f\n"
    assert "--delimiter" in refusal(text)
    assert rows(text, delimiter=";") == [["a,b", "c"], ["d,e", "f"]]
    assert rows(text, delimiter="", header=True) == [["a,b;c"], ["d,e;f"]]


def test_quotes_that_enclose_no_cell_are_text(rows):
    text = 'name\tnote\n"Bob" Smith\t5" pipe\nAnn\t"a\tb"\nCy "C" Day\t\n'
    assert rows(text)[1:] == [['"Bob" Smith', '5" pipe'], ["Ann", "a\tb"], ['Cy "C" Day', ""]]


@pytest.mark.parametrize("later", ["Cy,Hull\n", 'Cy,"Hull, UK"\n', '"Cy","Hull"\n', ""])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_unclosed_quote_is_refused_with_its_line(refusal, later, line_end):
    text = f'name,city\nAnn,York\nBob,"Leeds\n{later}'.replace("\n", line_end)
    assert refusal(text).startswith("input, line 3: unclosed quote")


@pytest.mark.parametrize("rows_before", [0, 1, 5_000])
@pytest.mark.parametrize("long_row", ["Lee,Ann,York", "Lee, Ann,"])
def test_a_row_longer_than_its_header_is_refused_with_its_line(refusal, rows_before, long_row):
    text = "name,city\n" + '"Bob\nDay",Hull\n' * rows_before + f"{long_row}\nCy,Bath\n"
    assert refusal(text).startswith(f"input, line {2 + 2 * rows_before}: 3 cells, but the header has 2")


def test_a_header_shorter_than_every_row_is_no_title(refusal):
    text = "name,email\n" + "".join(f"Ann,ann{n}@example.org,York,0123456{n},UK\n" for n in range(5))
    assert "line 2: 5 cells, but the header has 2" in refusal(text)


def test_ragged_rows_with_no_header_are_still_columns(rows):
    ragged = [["Ann", f"ann{n}@example.org", "York", *["x"] * n] for n in (1, 0, 2, 3, 1)]
    assert rows(saved(ragged))[1:] == [row + [""] * (6 - len(row)) for row in ragged]


def test_no_header_takes_rows_of_any_length(rows):
    assert rows("a,b\nc,d,e\n", header=False)[1:] == [["a", "b", ""], ["c", "d", "e"]]


@pytest.mark.parametrize("step", [1, 2, 3, 7])
def test_the_quote_check_carries_over_its_steps(monkeypatch, step):
    monkeypatch.setattr(quotes, "STEP", step)
    assert quotes.quoting_of(b'"a""b",c\n"",","', 0, ",") is quotes.Quoting.WITHIN_LINES
    assert quotes.quoting_of(b'a,"bcdefghi\njklmnop"\n', 0, ",") is quotes.Quoting.ACROSS_LINES
    assert quotes.quoting_of(b'a,"b"c\n', 0, ",") is quotes.Quoting.IRREGULAR


def test_a_file_of_many_blocks_keeps_its_rows_in_order(tmp_path):
    notes = [f"line {n}\n" + "x" * 500 for n in range(12_000)]
    (tmp_path / "long.csv").write_text(saved([["id", "note"], *enumerate(notes)]))
    assert read_table(tmp_path / "long.csv").data["note"].to_pylist() == notes


@pytest.mark.parametrize("content", [b"", b"\n \n", b"\xef\xbb\xbf", b",,,\n,,,\n", b"sep=;\n", b"[]"])
def test_an_empty_input_is_refused(refusal, content):
    assert refusal(content).startswith("input is empty")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bytes(range(256)) * 8, "binary"),
        (bytes(1000), "binary"),
        (b"\x80\x04\x95\x0b\x00\x00", "binary"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "save it as xlsx"),
        (b"<html><table>", "HTML"),
        (b"<people>\n <person/>", "XML"),
        (b"BEGIN:VCARD\r\nN:Lee;Ann;;;\r\nEND:VCARD\r\n", "vCard"),
        ("BEGIN:VCARD\nFN:Ann Lee\nEND:VCARD\n".encode("utf-16"), "vCard"),
        (b"BEGIN:VCALENDAR\nVERSION:2.0\n", "iCalendar"),
        (b"version: 1\n\ndn: cn=Ann,dc=example\ncn: Ann\n", "LDIF"),
        (b"From: ann@example.org\nTo: bob@example.org\nSubject: Hi\n\nHello\n", "email"),
        (b"-- dump\nSET x = 1;\nCREATE TABLE people (a, b);\n", "SQL"),
        (b"people:\n  - name: Ann\n    town: York\n", "YAML"),
        (b"[main]\nuser = ann\n", "settings"),
        (b"Name: Ann Lee\nTown: York\n\n" * 5, "name: value"),
        (b"{\\rtf1 Ann}", "RTF"),
        (gzip.compress(CLEAN.encode())[:-12], "cut short"),
    ],
)
def test_what_is_no_table_is_refused_by_its_kind(refusal, content, cause):
    assert cause in refusal(content)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Иван Петров", "Мария Сидорова", "Ольга Кузнецова"]),
        ("cp1250", ["Łukasz Wałęsa", "Małgorzata Żółć", "Michał Dąbrowski"]),
        ("cp932", ["山田 太郎", "佐藤 花子", "鈴木 一郎"]),
        ("utf-8", ["Zoë Müller"]),
    ],
)
def test_letters_far_into_a_plain_file_tell_its_encoding(rows, encoding, names):
    lines = ["id,name", *(f"{at},Ann Lee" for at in range(30_000)), *(f"0,{name}" for name in names * 3)]
    assert [row[1] for row in rows("\n".join(lines).encode(encoding))[-len(names) :]] == names


def test_a_named_encoding_applies_to_stretches_that_look_like_ascii():
    plain = "Ann,Boston\n" * 3_000
    text = f"name,city\n{plain}山田,東京\n{plain}"
    assert utf8_text(text.encode("iso-2022-jp"), "list.csv", "iso-2022-jp") == (text.encode(), "iso-2022-jp")
