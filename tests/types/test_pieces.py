"""What the matcher reads in a cell."""

import pyarrow as pa
import pytest

from daqs_cli.types import terms
from daqs_cli.types.catalog import Column
from daqs_cli.types.internet import names_in_mailboxes
from daqs_cli.types.pieces import group_pieces


def read(*columns):
    """Each row's values as `field=value`, from columns of (header, class, cells)."""
    pieces = group_pieces({}, [(Column.of(name, label), pa.array(cells)) for name, label, cells in columns])
    fields = [(p.field.removesuffix("_name"), p.cells.values.take(p.cells.codes).to_pylist()) for p in pieces]
    return [
        " ".join(sorted({f"{field}={values[row]}" for field, values in fields if values[row]}))
        for row in range(len(columns[0][2]))
    ]


CELLS = {
    "full_name": {
        "Mr. & Mrs. Frank & Angela Garrity": "family=garrity given=angela given=frank kind=a couple",
        "Garrity, Angela and Frank": "family=garrity given=angela given=frank kind=a couple",
        "Juan y María García": "family=garcia given=juan given=maria kind=a couple",
        "Herr und Frau Müller": "family=muller kind=a couple",
        "The Smith Family": "family=smith kind=a couple",
        "João Costa e Silva": "family=silva given=joao middle=costae",
        "Reed Dental LLC": "designation=reeddental family=dental given=reed kind=an organisation",
        "IT Support Team": "designation=itsupport kind=an organisation",
        "The Occupier": "kind=whoever lives there",
        "Guest of Nicole Clark": "",
        "ann.lee@example.com": "",
        "Johnny Cash": "family=cash given=johnny",
        "Baby Girl B Evans": "designation=2 family=evans",
        "Boyd Cox": "family=cox given=boyd",
        'Robert "Bob" King': "family=king given=robert",
        "Mary Jones (née Smith)": "family=jones family=smith given=mary",
        "María del Pilar Soto": "family=soto given=maria middle=pilar",
        "Виктор Борисович Воробьев": "family=vorobev given=viktor middle=borisovich",
        "Воробьев Виктор Борисович": "family=vorobev given=viktor middle=borisovich",
        "В.Б. Воробьев": "family=vorobev given=v middle=b",
        "Zhang Wei": "family=zhang given=wei",
        "FOSTER, G. WILLIAM MR.": "family=foster given=g given=william middle=william",
        "Ann J. Paine Wells": "family=painewells given=ann middle=j",
        "Priya": "given=priya",
    },
    "street": {
        "Flat 2 Rose Court 12 High St": "building=rosect house_number=12 street=highst unit=2",
        "4/12 Smith St": "house_number=12 street=smithst unit=4",
        "P.O. Box 124": "po_box=124",
        "Postfach 12 34 56": "po_box=123456",
        "10 Box Hill Rd": "house_number=10 street=boxhillrd",
        "100 Park Ave 3rd Floor": "building=fl3 house_number=100 street=parkav",
        "ул. Мира, д. 5, кв. 42": "house_number=5 street=ulmira unit=42",
        "91 Oak St\nLowell, MA 01829": "city=lowell house_number=91 postcode=1829 region=ma street=oakst",
    },
    "unit": {
        "4B": "unit=4b",
        "12 High St": "house_number=12 street=highst",
        "Hauptstraße 5": "house_number=5 street=hauptstr",
        "Flat 2, Rose House": "building=rosehouse unit=2",
        "3rd Floor": "building=fl3",
    },
    "full_address": {
        "12 Oak Ct Hartford CT 06103": "city=hartford house_number=12 postcode=6103 region=ct street=oakct",
        "12 Oak Ct 60616": "house_number=12 postcode=60616 street=oakct",
        "1 Elm St Salem, MA 01970": "city=salem house_number=1 postcode=1970 region=ma street=elmst",
        "1 Elm St  Apt 2  Salem  01970": "city=salem house_number=1 postcode=1970 street=elmst unit=2",
        "PO Box 12 San Jose California 95101": "city=sanjose po_box=12 postcode=95101 region=ca",
        "12 rue de la Paix 75002 Paris": "city=paris house_number=12 postcode=75002 street=rdelapaix",
    },
    "phone": {
        "801-555-7143/(208) 555-0142": "phone=2085550142 phone=8015557143",
        "H: 801-555-7143 M: 208-555-0142": "phone=2085550142 phone=8015557143",
        "801-555-7143 (home) 208-555-0142 (cell)": "phone=2085550142 phone=8015557143",
        "030/23125481": "phone=3023125481",
        "+47 41 88 20 93": "calling_code=47 phone=41882093",
    },
    "email": {
        "a@one.example b@two.example": "email=a@one.example email=b@two.example",
        "a@one.example ::: b@two.example": "email=a@one.example email=b@two.example",
        "ap@one.example": "shared_email=ap@one.example",
    },
}


@pytest.mark.parametrize("label", CELLS)
def test_cells(label):
    assert dict(zip(CELLS[label], read((label, label, list(CELLS[label]))), strict=True)) == CELLS[label]


@pytest.mark.parametrize("step", [1, -1])
def test_the_order_of_name_columns_does_not_matter(step):
    columns = [
        ("a", "given_name", ["Ann", "Bo", "Cy Novak"]),
        ("b", "given_name", ["Marie", "", ""]),
        ("c", "family_name", ["Lee", "Ray", ""]),
        ("Initials", "initial", ["A.L.", "B.R.", "C.N."]),
    ]
    assert read(*columns[::step]) == [
        "family=lee given=ann middle=marie",
        "family=ray given=bo",
        "family=novak given=cy",
    ]


@pytest.mark.parametrize(
    ("mailbox", "known", "found"),
    [
        ("knox.paula96@a.example", ("", ""), ("paula", "knox")),
        ("paulaknox@a.example", ("", ""), ("paula", "knox")),
        ("pknox", ("", ""), ("p", "knox")),
        ("paula.knox@a.example", ("p", "knox"), ("paula", "knox")),
        ("paula.knox@a.example", ("w", "knox"), ("", "")),
        ("sunny.days@a.example", ("", "knox"), ("", "")),
    ],
)
def test_a_mailbox_shows_a_name(mailbox, known, found):
    names = names_in_mailboxes(*(pa.array([value]) for value in (mailbox, *known)))
    assert tuple(name[0].as_py() for name in names) == found


def test_a_large_column_of_long_texts_is_cleaned_like_a_small_one(monkeypatch):
    texts = pa.chunked_array([["A Long-Winded NOTE " * 30, "\\N"], ["#VALUE!", "A long winded note " * 30]])
    expected = [("a long winded note " * 14)[:250].strip(), None, None]
    for most in (1, 100):
        monkeypatch.setattr(terms, "MOST_DESCRIPTIONS_BY_TRIGRAMS", most)
        (piece,) = group_pieces({}, [(Column.of("about", "text"), texts)])
        assert piece.cells.values.take(piece.cells.codes).to_pylist() == [*expected, expected[0]]
