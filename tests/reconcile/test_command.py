import csv
import io
import json
import re
import shutil
from pathlib import Path

import pytest
from pytest import approx

from daqs_cli.reconciliation.golden import reconcile_claims
from tests.reconcile.helpers import table

ROOT = Path(__file__).parents[2]
CLAIMS = """\
entity,source,row,First Name,Last Name,Email,Street,City,Zip,Do Not Email,Last Modified,customer,updated_at
10,crm,1,Ida,Okoye,ida@mail.example,4 Elm Street,Salem,01970,yes,2020-05-17,,
2,crm,2,Hugo,Voss,none@none.com,7 Ash Lane,Dover,03820,no,2021-01-30,,
10,crm,3,I.,OKOYE,Ida@mail.example,4 Elm St,Salem,01970,no,2022-03-14,,
10,shop,1,,,,9 Oak Road,Boston,,,,Ida Okoye,2024-08-19
2,shop,2,,,hugo@mail.example,,,,,,Hugo Voss,2019-12-25
3,shop,3,,,eva@mail.example,1 Dock Road,Portland,04101,,,Eva Lund,2023-02-20
"""


def rows(text):
    return list(csv.reader(io.StringIO(text)))


def test_the_claims_alone_are_enough(daqs):
    golden = [row[:8] for row in rows(daqs("reconcile", stdin=CLAIMS).out)]
    assert golden == [
        ["entity", "First Name", "Last Name", "Email", "Street", "City", "Zip", "Do Not Email"],
        ["2", "Hugo", "Voss", "hugo@mail.example", "7 Ash Lane", "Dover", "03820", "no"],
        ["3", "Eva", "Lund", "eva@mail.example", "1 Dock Road", "Portland", "04101", ""],
        ["10", "Ida", "Okoye", "ida@mail.example", "9 Oak Road", "Boston", "", "yes"],
    ]


def test_a_schema_overrules_a_role(daqs, tmp_path):
    columns = [{"name": "customer", "class": "full_name", "role": "carried"}]
    schema = tmp_path / "schema.json"
    schema.write_text(
        json.dumps(
            {"format_version": 1, "tables": [{"source": "shop", "path": "gone.csv", "columns": columns}]}
        )
    )
    eva = list(csv.DictReader(io.StringIO(daqs("reconcile", "--schema", schema, stdin=CLAIMS).out)))[1]
    assert (eva["First Name"], eva["customer"]) == ("", "Eva Lund")


def test_the_json_is_what_the_library_gives(daqs):
    claims = CLAIMS.replace("Lund", 'Lu\\nd ""é""').replace(',Eva Lu\\nd ""é"",', ',"Eva Lu\\nd ""é""",')
    written = json.loads(daqs("reconcile", "--format", "json", stdin=claims).out)
    assert written == reconcile_claims(table(claims)).to_json()
    assert written["records"]["row"] == ["2", "2", "3", "1", "3", "1"]


def test_clusters_of_another_tool(daqs):
    claims = "cluster,file,entity,v,v_confidence\nb,x,firm,1,high\na,x,trust,2,low\nb,y,firm,1,high\n"
    result = daqs("reconcile", "--entity", "cluster", "--source", "file", "--with-confidence", stdin=claims)
    header, first, _ = rows(result.out)
    assert header[:6] == ["entity", "entity_2", "entity_2_confidence", "v", "v_confidence_2", "v_confidence"]
    assert (first[0], first[1], float(first[4])) == ("a", "trust", approx(0.9, abs=0.07))


def test_yaml_changes_no_value(daqs, tmp_path):
    workload = tmp_path / "w.yaml"
    workload.write_text(
        "attributes:\n  a: {domain: [no, 01234, 1.50, null], prior: {01234: 0.97}, reliability: {on: 0.3}}\n"
    )
    result = daqs("reconcile", "--workload", workload, stdin="entity,source,a\n1,on,no\n")
    assert result.out == "entity,a\n1,01234\n"


@pytest.mark.parametrize(
    ("claims", "golden"),
    [
        ("entity,source\n1,a\n1,b\n", "entity\n1\n"),
        ("entity,source,v\n1,a,\n", "entity,v\n1,\n"),
        ("entity,source,v\n1,,x\n1,, \n", "entity,v\n1,x\n"),
        ("entity,source,row\n1,a,K\n", "entity,row\n1,K\n"),
    ],
)
def test_bare_claims(daqs, claims, golden):
    assert daqs("reconcile", stdin=claims).out == golden
    assert json.loads(daqs("reconcile", "--format", "json", stdin=claims).out)["entities"] == 1


def test_no_claims_give_no_records():
    result = reconcile_claims(table("entity,source,Email"))
    assert result.to_json()["golden"] == {"entity": [], "Email": []}


@pytest.mark.parametrize(
    ("claims", "verified", "message"),
    [
        ("name,city\nIda,Salem\n", None, "stdin: give claims from `daqs dedupe`.*unknown column 'entity'"),
        ("entity,source,v\n1,a,x\n,a,y\n", None, "stdin: row 2 has no entity"),
        ("entity,source,v\n1,a,x\n", "id,v\n1,x\n", "no 'entity' column"),
        ("entity,source,v\n1,a,x\n", "entity,w\n1,x\n", "unknown column 'w'"),
        ("entity,source,v\n1,a,x\n", "entity,v\n1,x\n1,y\n", "entity '1' twice"),
        ("entity,source,v\n1,a,x\n", "entity,v\n7,x\n", "no entity of the verified values"),
    ],
)
def test_bad_input(daqs, tmp_path, claims, verified, message):
    (tmp_path / "verified.csv").write_text(verified or "")
    result = daqs("reconcile", *(["--verified", tmp_path / "verified.csv"] if verified else []), stdin=claims)
    assert (result.code, result.out) == (1, "")
    assert re.search(message, result.err)


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_the_makefile_in_the_docs(tmp_path, make):
    for name in ("crm.csv", "billing.csv"):
        lines = (ROOT / "sample_data" / name).read_text("utf-8").splitlines(keepends=True)
        (tmp_path / name).write_text("".join(lines[:300]), "utf-8")
    shutil.copy(ROOT / "configs" / "workload.yaml", tmp_path)
    shutil.copy(ROOT / "docs/reference/batch.mk", tmp_path / "Makefile")
    assert make()[0] == 0
    claims, golden = (rows((tmp_path / name).read_text("utf-8")) for name in ("claims.csv", "golden.csv"))
    assert len(claims) == 1 + 2 * 299
    assert sorted(row[0] for row in golden[1:]) == sorted({row[0] for row in claims[1:]})
    assert "premium gift" in (tmp_path / "costs.txt").read_text("utf-8")
    _, again = make("--dry-run", "--what-if", "workload.yaml")
    assert "daqs reconcile" in again and "daqs dedupe" not in again
