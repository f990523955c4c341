"""corrections.csv, from one month to the next."""

import shutil

import pyarrow as pa
import pytest

from daqs_cli.runs.corrections import Correction, corrected
from tests.runs.helpers import customer, customers, duplicate, read, shuffled, without, write

pytestmark = pytest.mark.usefixtures("started")


def test_a_correction_lasts_and_changes_nothing_else(office, daqs):
    before, one, other = office.golden(), office.id_of(customer(3)), office.id_of(customer(14))
    office.correct(f'{one},Street,"1 New Road, Flat 2"', f"{other},phone,")
    result = office.run(customers(20))
    before[one]["street"], before[other]["phone"] = "1 New Road, Flat 2", ""
    assert office.golden() == before and "Applied 2 corrections" in result.out and not result.err
    assert "nothing new" not in result.out
    explained = " ".join(daqs("explain", office.out, one).out.split())
    assert "1 New Road, Flat 2: corrected by you" in explained and f"not {customer(3)['street']}" in explained

    rows = shuffled([row | {"street": "7 Quay Road"} if row == customer(3) else row for row in customers(25)])
    assert "stays '1 New Road, Flat 2', but the sources now have '7 Quay Road'" in office.run(rows).err
    assert office.golden()[one] == before[one]
    written = office.files()
    assert not office.run(rows).err and office.files() == written

    office.correct()
    assert "withdrawn" in office.run(rows).err
    assert office.golden()[other]["phone"] == customer(14)["phone"]


def test_a_correction_follows_its_records_through_a_merge_and_a_split(office):
    first, second = sorted((customer(11), customer(12)), key=lambda row: int(office.id_of(row)))
    survivor, line = office.id_of(first), f"{office.id_of(second)},last_name,Okafor"
    office.correct(line)
    office.decide(first, "same", second)
    for _ in range(2):
        office.run(customers(20))
        assert office.golden()[survivor]["last_name"] == "Okafor"
        assert [row["entity"] for row in read(office.out / "corrections.csv")] == [survivor]
        office.correct(line)  # an older copy of the file
    write(office.out / "review.csv", [row | {"decision": ""} for row in office.review()])
    office.run(customers(20))
    assert [office.golden()[office.id_of(row)]["last_name"] for row in (first, second)] == [
        first["last_name"],
        "Okafor",
    ]


def test_a_correction_waits_for_its_entity_and_its_column(office):
    away, other = office.id_of(customer(14)), office.id_of(customer(15))
    lines = [{"entity": away, "column": "street", "value": "=1 New Road", "why": "she rang"}]
    lines.append({"entity": other, "column": "phone", "value": "555-0100", "why": ""})
    write(office.out / "corrections.csv", lines, "cp1252", delimiter=";")
    result = office.run(without([row for row in customers(20) if row != customer(14)], "phone"))
    assert "Applied 0 corrections; 2 no longer apply" in result.out and "kept for its return" in result.err
    office.run(customers(20))
    assert office.golden()[away]["street"] == "'=1 New Road" and office.golden()[other]["phone"] == "555-0100"
    assert read(office.out / "corrections.csv")[0]["why"] == "she rang"


def test_a_correction_passes_to_later_records_and_to_the_next_folder(office):
    entity = office.id_of(customer(14))
    office.correct(f"{entity},last_name,Okafor")
    office.run([*customers(20), duplicate(14)])
    january = shutil.move(office.out, office.home / "january")
    office.run([*(row for row in customers(20) if row != customer(14)), duplicate(14)], "--previous", january)
    assert office.golden()[entity]["last_name"] == "Okafor"
    assert "corrections.old.csv" in office.run(customers(20), "--fresh").err
    assert read(office.out / "corrections.csv") == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("99,street,x", "line 3: unknown entity '99'"),
        (",street,x", "line 3: unknown entity ''"),
        ("\n2,stret,x", "line 4: unknown column 'stret'"),
        ("2,entity,3", "line 3: unknown column 'entity'"),
        ("2,street,1 New Road, Flat 2", "3"),
    ],
)
def test_a_bad_line_is_named_and_nothing_changes(office, line, message):
    office.correct("1,street,1 New Road", line)
    before = office.files()
    result = office.attempt(customers(21))
    assert result.code == 1 and message in result.err.partition("corrections.csv")[2]
    assert office.files() == before


def test_the_last_line_counts_and_a_chosen_value_has_not_lost():
    golden = pa.table({"entity": ["1", "2"], "email": ["a@x", "d@x"], "other_emails": ["b@x; c@x", "b@x"]})
    assert corrected(golden, [Correction(1, "email", "c@x"), Correction(1, "email", "B@x")]).to_pydict() == {
        "entity": ["1", "2"],
        "email": ["B@x", "d@x"],
        "other_emails": ["c@x", "b@x"],
    }
