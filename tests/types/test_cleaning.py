import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daqs_cli.folding import is_garbled, mend_encoding
from daqs_cli.patterns import extract
from daqs_cli.types.base import Cells
from daqs_cli.types.filler import held_by_strangers, without_markers
from daqs_cli.types.headers import header_kinds
from daqs_cli.types.internet import NAMED_EMAIL
from daqs_cli.types.registry import MEASURES, clean


def cleaned(measure, *values):
    return clean(measure, pa.array(values, pa.string())).to_pylist()


@pytest.mark.parametrize(
    ("measure", "key", "spellings"),
    [
        ("family_name", "muller", ["Müller", "MUELLER", "Muller", "MÃ¼ller", "Mu\u0308ller"]),
        ("family_name", "obrien", ["O'Brien", "O’Brien", "o brien"]),
        ("family_name", "null", ["Null"]),
        ("family_name", "smirnova", ["Смирнова", "СМИРНОВА"]),
        ("family_name", "佐藤", ["佐藤", " 佐 藤"]),
        ("full_name", "dojane", ["Jane Doe", "DOE, JANE"]),
        ("name_suffix", "jr", ["Jr.", "junior"]),
        ("title", "f", ["Mrs.", "Ms", "Frau Dr.", "Mme"]),
        ("email", "ann@example.com", ["ann+shop@example.com"]),
        ("gender", "f", ["F", "female", "weiblich"]),
        ("phone", "301234567", ["030/1234567", "+49 (0)30 1234567", "0049 30 1234567"]),
        ("phone", "5085550142", ["(508) 555-0142 x12", "+15085550142", "15085550142.0", "1-508-555-0142"]),
        ("phone", "851234567", ["+353 85 123 4567", "085 1234567"]),
        (
            "email",
            "ann@example.com",
            ["Ann@Example.com ", "Ann Lee <ann@example.com>", "mailto:ann@example.com"],
        ),
        ("url", "example.com/a", ["https://www.Example.com/a/", "example.com/a"]),
        ("street", "ahornstr", ["Ahornstraße", "Ahorn Str.", "Ahornstrasse"]),
        ("street", "nmainst", ["North Main Street", "N. Main St"]),
        ("street", "w2st", ["W 2nd St", "West Second Street", "W 2 St"]),
        ("unit", "4b", ["Apt 4B", "#4b", "Flat 4 B"]),
        ("postcode", "1638", ["01638", "1638", "1638.0", "01638-1234"]),
        ("postcode", "ls105nu", ["LS10 5NU", "ls105nu"]),
        ("region", "ma", ["MA", "Massachusetts"]),
        ("region", "na", ["NA", "Namibia"]),
        ("region", "jp", ["JP", "JPN", "Japan", "Japon", "日本"]),
        ("region", "ca", ["CA", "Canada", "Kanada"]),
        ("region", "ci", ["Côte d’Ivoire", "Ivory Coast"]),
        ("postcode", "7102", ["07102-3311", "071023311"]),
        ("family_name", "كريمي", ["كريمي", "کریمی", "كَرِيمِي"]),
        ("given_name", "احمد", ["أحمد", "احمد", "أحمـد"]),
        ("family_name", "さとう", ["さとう", "サトウ", "ｻﾄｳ"]),
        ("family_name", "陈", ["陳", "陈"]),
        ("email", "email@anna-becker.de", ["Email@Anna-Becker.de"]),
        ("identifier", "cust17", ["Cust-17", "CUST-17", "cust17"]),
        ("identifier", "johnsmith84", ["JohnSmith84", "johnsmith84"]),
        ("coordinate", "52.500", ["52.5", "52,50001"]),
        ("national_id", "24417256", ["024-41-7256", "24417256"]),
        ("organization", "acme", ["Acme, Inc.", "ACME S.A.", "The Acme Company"]),
        (
            "date",
            "19800304",
            ["1980-03-04", "4 March 1980", "March 4th, 1980", "04MAR80", "19800304", "29284"],
        ),
        ("date", "19800304", ["1980-03-04T10:00:00Z", "4. März 1980", "4 de marzo de 1980", "1980年3月4日"]),
        ("date", "19800000", ["1980"]),
    ],
)
def test_spellings_of_one_value_get_one_key(measure, key, spellings):
    assert cleaned(measure, *spellings) == [key] * len(spellings)


@pytest.mark.parametrize(
    ("measure", "filler"),
    [
        ("given_name", ["unknown", "N/A", "-", "", "\\N", "NaN", "#VALUE!", "(null)"]),
        ("title", ["Dr", "Mr and Mrs", ""]),
        ("phone", ["(000) 000-0000", "555-555-5555", "123-456-7890", "4.91511E+12", "n/a", "12"]),
        ("email", ["noemail@example.com", "na@na.com", "test@gmail.com", "none", "@"]),
        ("date", ["1900-01-01", "0000-00-00", "1980-02-30", "soon"]),
        ("national_id", ["999-99-9999", "000-00-0000", "4.53971E+15"]),
        ("coordinate", ["0.0", "0"]),
    ],
)
def test_filler_has_no_key(measure, filler):
    assert cleaned(measure, *filler) == [None] * len(filler)


@pytest.mark.parametrize(
    ("measure", "values"),
    [
        ("given_name", ["Joe", "Jo", "Michael", "Michal", "Mae", "Ma", "Sue", "Su"]),
        ("identifier", ["0035g00000AbCdE", "0035g00000AbCde", "0035g00000abcde", "aB3xK9", "Ab3Xk9"]),
    ],
)
def test_different_values_keep_different_keys(measure, values):
    assert len(set(cleaned(measure, *values))) == len(values)


@pytest.mark.parametrize(
    ("column", "kept"),
    [
        (["Wei", "Na", "Ming", "Null"], ["Wei", "Na", "Ming", "Null"]),
        (["WEI", "NA", "MING"], ["WEI", "NA", "MING"]),
        (["Wei", "NA", "Ming", "null", "\\N", "Nan", "NaN"], ["Wei", "Ming", "Nan"]),
        (["WEI", "NA", "NA", "NA", "MING"], ["WEI", "MING"]),
    ],
)
def test_the_column_shows_whether_na_is_a_name(column, kept):
    cells = Cells.of(pa.array(column))
    assert list(filter(None, without_markers(cells.codes, cells.values).to_pylist())) == kept


def test_filler_stands_under_many_names_and_a_loyal_customer_under_one():
    # Both values have twelve rows and six names. Under value 1, seven rows agree and five are misspelt.
    values = [0] * 12 + [1] * 12 + list(range(2, 12))
    names = [0, 1, 2, 3, 4, 5] * 2 + [6] * 7 + [7, 8, 9, 10, 11] + list(range(12, 22))
    assert np.flatnonzero(held_by_strangers(np.array(values), np.array(names), 12)).tolist() == [0]


@settings(max_examples=25)
@given(st.lists(st.text(max_size=25) | st.text("-+0123456789 ./", max_size=24), max_size=6))
def test_any_text_is_cleaned_to_valid_text(values):
    for measure in MEASURES:
        keys = clean(measure, pa.array(["before", *values], pa.string())[1:])
        keys.validate(full=True)
        assert len(keys) == len(values)


@pytest.mark.parametrize("cell", ["Ann Lee <ann@lee.example>", " Ann Lee < ann@lee.example >"])
def test_a_named_email_gives_its_name_and_its_address(cell):
    parts = extract(pa.array([cell]), NAMED_EMAIL)
    assert (parts["full_name"][0].as_py().strip(), parts["email"][0].as_py()) == (
        "Ann Lee",
        "ann@lee.example",
    )


@pytest.mark.parametrize(
    ("header", "kind"), [("Fax2", "fax"), ("CRMBillingCity", "billing"), ("Отчество", "middle")]
)
def test_a_header_parts_at_digits_and_capitals(header, kind):
    assert header_kinds(header) == {kind}


@pytest.mark.parametrize(
    "name", ["Müller", "José", "García", "Ødegård", "Łukasz", "Иванов", "Nguyễn", "O’Neil"]
)
def test_a_misdecoded_name_is_mended_and_a_sound_one_is_left(name):
    values = pa.array([name, name.encode().decode("latin-1"), "Tomáš"])
    assert mend_encoding(values).to_pylist() == [name, name, "Tomáš"]
    assert is_garbled(values).tolist() == [False, True, False]
