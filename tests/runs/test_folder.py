"""The folder itself: what it holds, whose files are safe in it, and its version."""

import json
import shutil
from pathlib import Path

import pytest

import daqs_cli
from daqs_cli.runs.folder import FILES
from tests.runs.helpers import customer, customers, duplicate, read, shuffled, without, write

ROOT = Path(__file__).parents[2]
VERSION_1 = Path(__file__).parent / "version_1"


def edit(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def column(schema, name, table=0):
    return next(each for each in schema["tables"][table]["columns"] if each["name"] == name)


def schema_in(office):
    return json.loads((office.out / "schema.json").read_text())


def test_a_first_run_equals_the_piped_stages(office, daqs, small_sample):
    files = small_sample
    workload = ("--workload", ROOT / "configs" / "workload.yaml")
    assert daqs("run", *files, *workload, "-o", office.out).code == 0
    claims = daqs("dedupe", *files).bytes
    assert sorted(office.files()) == sorted(FILES)
    assert office.files()["claims.csv"] == b"\xef\xbb\xbf" + claims
    assert office.files()["golden.csv"] == b"\xef\xbb\xbf" + daqs("reconcile", *workload, stdin=claims).bytes


def test_the_summary(office):
    rows = [row | {"phone": "n/a"} if not row["phone"] else row for row in customers(20)]
    lines = office.run(rows).out.replace(f"{office.home}/", "").splitlines()
    assert lines == [
        "Read crm.csv: 30 rows (CSV, utf-8, commas)",
        "Ignored as filler: phone 'n/a' (10 rows)",
        "30 rows in, 20 entities out",
        "Each entity is one person",
        "No pair needs a look",
        "The clean list is out/golden.csv; out/report.html shows how it was made",
    ]


def test_a_folder_of_version_1_is_continued(office):
    """It was made from `customers(14)`, with 11 and 12 decided the same. Never write it again."""
    shutil.copytree(VERSION_1, office.out)
    first = office.ids()
    assert office.daqs("explain", office.out, "crm:12").code == 0
    assert "Not merged" in office.daqs("explain", office.out, "crm:1", "crm:2").out
    rows = [row | {"street": "1 New Road"} if row == customer(12) else row for row in customers(15)]
    office.run(shuffled(rows))
    assert first.items() <= office.ids().items()
    assert office.id_of(customer(11)) == office.id_of(customer(12))
    assert office.changes() == {("new", "15", "")}
    assert json.loads(office.files()["run.json"])["format_version"] == 2
    # Version 1 has no checksums to show whether the list was edited.
    assert office.files()["golden.old.csv"] == (VERSION_1 / "golden.csv").read_bytes()


def test_a_newer_version_is_refused_by_every_command(office, daqs):
    office.run(customers(12))
    edit(office.out / "run.json", lambda state: state.update(format_version=3))
    before = office.files()
    for result in (
        office.attempt(customers(12)),
        office.attempt(customers(12), "--fresh"),
        daqs("explain", office.out, "1"),
        daqs("dedupe", office.home / "crm.csv", "--previous", office.out),
    ):
        assert result.code == 1 and "format version 3" in result.err and "upgrade daqs" in result.err
    assert office.files() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda out: (out / "records.npy").write_bytes((out / "records.npy").read_bytes()[:200]),
        lambda out: (out / "records.npy").write_bytes(b""),
        lambda out: (out / "records.npy").unlink(),
        lambda out: (out / "run.json").write_bytes((out / "run.json").read_bytes()[:200]),
        lambda out: (out / "run.json").unlink(),
        lambda out: edit(out / "run.json", lambda state: state.pop("last_id")),
        lambda out: edit(out / "run.json", lambda state: state.update(decisions=[1], edits=[])),
    ],
)
@pytest.mark.usefixtures("started")
def test_damaged_state_is_an_error_that_fresh_gets_past(office, damage):
    damage(office.out)
    result = office.attempt(customers(12))
    assert result.code == 1 and "--fresh" in result.err and len(result.err.splitlines()) == 1
    office.run(customers(12), "--fresh")


@pytest.mark.parametrize("name", ["golden.csv", "run.json"])
def test_files_that_are_not_a_runs_are_never_replaced(office, name):
    office.out.mkdir()
    (office.out / name).write_text("{}")
    assert office.attempt(customers(12), "--fresh").code == 1
    assert office.files() == {name: b"{}"}
    (office.out / name).rename(office.out / "mine.txt")
    office.run(customers(12))
    assert office.files()["mine.txt"] == b"{}"


def test_an_input_inside_the_folder_is_never_replaced(office, daqs):
    office.run(customers(12))
    before = office.files()
    assert "is an input" in daqs("run", office.out / "golden.csv", "-o", office.out).err
    assert office.files() == before


def test_an_edit_of_the_schema_lasts_through_new_files_and_columns(office):
    office.run(without(customers(20), "phone"), name="jan")
    edit(office.out / "schema.json", lambda schema: column(schema, "street").update({"class": "text"}))
    edit(office.out / "schema.json", lambda schema: column(schema, "email").update(role="carried"))
    for _ in range(2):
        before = office.files()
        assert not office.run(customers(22), name="feb").err
        assert column(schema_in(office), "street")["measure"] == "text"
        assert column(schema_in(office), "email")["role"] == "carried"
        assert column(schema_in(office), "phone")["class"] == "phone"
    assert office.files() == before
    office.run(customers(22), "--class", "street=street", name="feb")
    assert column(schema_in(office), "street")["class"] == "street"


def test_an_edited_counterpart_lasts(office, daqs):
    files = [
        write(office.home / "a.csv", customers(20)),
        write(office.home / "b.csv", [*map(duplicate, range(20))]),
    ]
    daqs("run", *files, "-o", office.out)
    assert column(schema_in(office), "street", 1)["counterpart"] == "a:street"
    edit(office.out / "schema.json", lambda schema: column(schema, "street", 1).update(counterpart=None))
    for _ in range(2):
        assert daqs("run", *files, "-o", office.out).code == 0
        assert "street_b" in read(office.out / "claims.csv")[0]


@pytest.mark.usefixtures("started")
def test_edits_that_cannot_be_used_are_kept_and_mentioned(office):
    edit(
        office.out / "schema.json",
        lambda schema: column(schema, "phone").update(role="carried", note="ask Al"),
    )
    edited = office.files()["schema.json"]
    result = office.run(without(customers(20), "phone"))
    assert "schema.old.json" in result.err and "crm:phone" in result.err
    assert office.files()["schema.old.json"] == edited
    office.run(customers(20))
    assert column(schema_in(office), "phone")["role"] == "carried"


@pytest.mark.usefixtures("started")
def test_the_folders_own_schema_may_be_given(office):
    edit(office.out / "schema.json", lambda schema: column(schema, "phone").update(role="carried"))
    assert not office.run(customers(21), "--schema", office.out / "schema.json").err
    assert column(schema_in(office), "phone")["role"] == "carried"


@pytest.mark.usefixtures("started")
def test_an_edit_of_the_schema_applies_to_the_stored_rows(office):
    edit(office.out / "schema.json", lambda schema: column(schema, "street").update({"class": "text"}))
    for _ in range(2):
        assert not daqs_cli.open_run(office.out).rerun().notes
        assert column(schema_in(office), "street")["measure"] == "text"
    office.run(customers(21))
    assert column(schema_in(office), "street")["measure"] == "text"


@pytest.mark.usefixtures("started")
def test_a_misspelt_class_in_the_schema_is_an_error(office):
    edit(office.out / "schema.json", lambda schema: column(schema, "phone").update({"class": "phonee"}))
    result = office.attempt(customers(12))
    assert result.code == 1 and "schema.json" in result.err and "did you mean 'phone'" in result.err


@pytest.mark.parametrize("rows", [[customer(1)], [customer(1), customer(2)], [customer(1)] * 3])
def test_the_smallest_inputs_through_a_pipe(office, daqs, rows):
    piped = write(office.home / "crm.csv", rows).read_bytes()
    for _ in range(2):
        assert daqs("run", "-o", office.out, stdin=piped).code == 0
    assert len(read(office.out / "golden.csv")) == len({row["email"] for row in rows})
    assert daqs("explain", office.out, "stdin:1").code == 0


def test_reconciliation_is_given_the_runs_schema(office, daqs):
    """Numbers that two files share are evidence. Claims classified anew would make these few a key."""
    crm = write(office.home / "crm.csv", list(map(customer, range(150))))
    shop = write(office.home / "shop.csv", list(map(customer, range(3))))
    assert daqs("run", crm, shop, "-o", office.out).code == 0
    assert column(schema_in(office), "customer_id")["role"] == "evidence"
    assert (
        json.loads((office.out / "costs.json").read_text())["attributes"]["customer_id"]["role"] == "evidence"
    )
