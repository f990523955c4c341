"""`explain`, and that it weighs as `dedupe` does."""

import re
from pathlib import Path

import numpy as np
import pytest

from daqs_cli.match.duplicates import find_duplicates
from daqs_cli.match.explain import COMPETITION, score_pairs
from daqs_cli.match.model.profiles import record_profiles
from daqs_cli.match.prepare.statistics import prepare_records
from daqs_cli.pipeline import Job, infer_schema
from daqs_cli.runs.explaining import FinishedRun
from daqs_cli.runs.folder import RunFolder
from daqs_cli.sources import Source
from tests.runs.helpers import customer, customers, duplicate, read, write

SAMPLE = [Path(__file__).parents[2] / "sample_data" / f"{name}.csv" for name in ("crm", "billing")]


def explain(office, *names):
    result = office.daqs("explain", office.out, *names)
    assert result.code == 0, result.err
    return re.sub(r"\s+", " ", result.out)


def test_a_reopened_run_has_the_matchers_weights_and_the_golden_values(office, daqs):
    daqs("run", *SAMPLE, "-o", office.out, "--threshold", "0.9")
    job = Job(sources=[Source.parse(path) for path in SAMPLE])
    records = prepare_records(job.inputs.tables(), infer_schema(job))
    matching = find_duplicates(records, 0.9)
    links, run = matching.clustering.merged, FinishedRun(RunFolder.open(office.out))
    weights = score_pairs(
        run.scorer(records.input_rows), records.input_rows[links.left], records.input_rows[links.right]
    )
    scored = matching.scorer.score(record_profiles(records), links.left, links.right)
    assert len(weights) > 500 and np.allclose(
        [w.bits - w.rules[COMPETITION] for w in weights], scored, atol=1e-4
    )
    parts = [sum(field.bits for field in w.fields) + sum(w.rules.values()) for w in weights]
    assert np.allclose(parts, [w.bits for w in weights], atol=1e-3)
    for golden in read(office.out / "golden.csv")[::900]:
        why = run.entity(golden.pop("entity")).golden
        assert {name: each["value"] for name, each in why.items() if each["value"]} == {
            name: value for name, value in golden.items() if value and not name.startswith("other_")
        }


def test_two_records_with_the_input_gone(office):
    office.run([*customers(20), duplicate(15, last_name=customer(15)["last_name"] + "e")])
    (office.home / "crm.csv").unlink()
    text = explain(office, "crm:16", "crm:31")
    assert re.search(r"family name: one typo apart \(\w+ and \w+\) \+\d", text)
    assert "same birth date" in text and not re.search("bits|missing|claim", text)
    assert (
        f"Merged: both are entity {office.id_of(customer(15))}." in text
        and "above the 50% that a merge needs" in text
    )
    text = explain(office, "crm:16", "crm:17")
    assert re.search(r"different phone \(\d+ and \d+\) -\d", text)
    assert "Not merged" in text and "below the 50%" in text


def test_decisions_and_links_are_named_as_causes(office):
    halves = [
        customer(15, customer_id="C1", first_name="", last_name="", birth_date="", email=""),
        duplicate(15, street=""),
    ]
    rows = [*customers(20), *halves]
    office.run(rows)
    office.decide(customer(11), "same", customer(12))
    office.decide(customer(12), "same", customer(13))
    office.decide(customer(2), "different", duplicate(2))
    office.decide(halves[0], "same", customer(15))
    office.run(rows)
    assert "settles it: crm:12 same crm:13, crm:13 same crm:14." in explain(office, "crm:12", "crm:14")
    assert "settles it: crm:3 different crm:23." in explain(office, "crm:3", "crm:23")
    assert "Best matches: crm:31 with crm:16" in explain(office, "crm:31", "crm:32")


def test_an_entity_shows_its_rows_and_why_each_value_won(office):
    given = customer(4)["first_name"]
    office.run([*customers(20), duplicate(4, customer_id="C1", first_name=given[0])])
    text = explain(office, office.id_of(customer(4)))
    assert text == explain(office, "crm:5")
    assert "has 3 rows" in text and all(f"crm:{row} " in text for row in (5, 25, 31))
    assert re.search(rf"first_name {given} \(.*?initials.*? not {given[0]} \(", text)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["crm:1", "crm:99"], "no record 'crm:99'"),
        (["crm:1", "crm:1"], "name two records"),
        (["99"], "take an id from golden.csv"),
        (["²"], "take an id from golden.csv"),
    ],
)
@pytest.mark.usefixtures("started")
def test_unknown_names(office, daqs, names, message):
    result = daqs("explain", office.out, *names)
    assert result.code == 1 and message in result.err


def test_a_retired_id_and_claims_that_were_sorted(office, daqs):
    office.run(customers(13))
    gone = office.id_of(customer(12))
    office.run(customers(12))
    assert "is retired" in daqs("explain", office.out, gone).err
    write(office.out / "claims.csv", read(office.out / "claims.csv")[::-1])
    assert "has changed since the run" in daqs("explain", office.out, "crm:1", "crm:2").err


def test_only_a_difference_in_type_is_mentioned(office):
    firm = customer(3, customer_id="C900", first_name="", last_name="Reed Dental LLC", birth_date="")
    office.run([*customers(20), firm])
    assert "type (" not in explain(office, "crm:1", "crm:2")
    assert "different type (person, couple or organisation)" in explain(office, "crm:4", "crm:31")


def test_an_entity_is_explained_without_the_other_claims_and_with_what_they_refused(office, monkeypatch):
    rows = [row | {"unsubscribed": "no"} for row in customers(20)]
    rows[0] |= {"unsubscribed": "yes"}
    rows[1] |= {"email": rows[0]["email"]}
    office.run(rows)
    monkeypatch.delattr(RunFolder, "claims")
    explained = FinishedRun(RunFolder.open(office.out)).entity("crm:2")
    assert "crm:1" not in explained.names and explained.golden["unsubscribed"]["value"] == "yes"
