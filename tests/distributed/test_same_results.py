"""A cluster gives what one process gives."""

import csv
import io
import json
import os
import signal
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from benchmarks.shapes import prepare
from daqs_cli.distributed import growing
from daqs_cli.distributed.cluster import Cluster
from daqs_cli.tables.write.formats import encode_table
from daqs_cli.types import terms
from sample_data.generator.people import draw_entities, people_table

ROOT = Path(__file__).parents[2]
SAMPLE = [ROOT / "sample_data" / f"{name}.csv" for name in ("crm", "billing", "newsletter")]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    """With a filler phone, and dates whose order shows only in the first half of the file."""
    draw = np.random.default_rng(3)
    truth = draw_entities(draw, 8_000)
    table = people_table(draw, truth).to_pydict()
    table["phone"][::10] = ["212-555-0147"] * 800
    order = np.argsort([born[-2:] <= "12" for born in table["born"]], kind="stable")
    table["born"] = ["/".join(born.split("-")[::-1]) for born in table["born"]]
    path = tmp_path_factory.mktemp("people") / "people.csv"
    path.write_bytes(encode_table(pa.table(table).take(order)))
    return path, truth[order]


@pytest.mark.usefixtures("direct_shuffles")
def test_the_entities_and_golden_values_are_those_of_one_process(both_ways, people, small_parts):
    path, truth = people
    claims = both_ways("dedupe", path)
    golden = both_ways("reconcile", "--with-confidence", stdin=claims.bytes)
    entities = [row["entity"] for row in rows_of(claims.out)]
    assert len(set(entities)) == pytest.approx(len(set(truth)), rel=0.02)
    assert [row["entity"] for row in rows_of(golden.out)] == sorted(set(entities), key=int)


def test_killing_a_worker_in_a_shuffle_changes_nothing(both_ways, tmp_path, dask_cluster, monkeypatch):
    shuffle, shuffles, killed = Cluster.shuffle, [], []

    def shuffle_and_kill(cluster, *arguments):
        shuffles.append(shuffle(cluster, *arguments))
        if len(shuffles) == 8:  # the records are cleaned, and the blocks are on their way
            holding = next(address for address, keys in cluster.client.has_what().items() if keys)
            killed.extend(n.pid for n in dask_cluster.workers.values() if n.worker_address == holding)
            os.kill(killed[0], signal.SIGKILL)
        return shuffles[-1]

    monkeypatch.setattr(Cluster, "shuffle", shuffle_and_kill)
    (path,), _ = prepare(tmp_path, "people", 1_000)
    assert both_ways("dedupe", path).code == 0
    dask_cluster.wait_for_workers(2)
    assert len(killed) == 1 and killed[0] not in [nanny.pid for nanny in dask_cluster.workers.values()]


@pytest.mark.parametrize("most_by_trigrams", [terms.MOST_DESCRIPTIONS_BY_TRIGRAMS, 100])
@pytest.mark.usefixtures("direct_shuffles")
def test_organisations_are_weighed_by_the_words_of_all_parts(
    both_ways, tmp_path, monkeypatch, most_by_trigrams
):
    monkeypatch.setattr(terms, "MOST_DESCRIPTIONS_BY_TRIGRAMS", most_by_trigrams)
    (path,), _ = prepare(tmp_path, "organisations", 1_200)
    claims = rows_of(both_ways("dedupe", path, "--threshold", "0.9").out)
    assert 700 < len({row["entity"] for row in claims}) < 1_000


@pytest.mark.usefixtures("direct_shuffles")
def test_a_component_too_large_for_a_worker_grows_alike(both_ways, tmp_path, monkeypatch):
    monkeypatch.setattr(growing, "MOST_COMPONENT_ROWS", 1)
    (path,), _ = prepare(tmp_path, "people", 300)
    assert 190 < len({row["entity"] for row in rows_of(both_ways("dedupe", path).out)}) < 210


def flattened(value, place=()):
    if not isinstance(value, dict | list):
        return {place: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: leaf for name, each in items for key, leaf in flattened(each, (*place, name)).items()}


@pytest.mark.usefixtures("direct_shuffles")
def test_a_run_keeps_ids_and_decisions_and_writes_the_same_folder(daqs, on_dask, tmp_path, small_sample):
    options = ["--workload", ROOT / "configs/workload.yaml", "--previous", tmp_path / "before"]
    assert daqs("run", *small_sample[:2], "-o", tmp_path / "before").code == 0
    before = rows_of((tmp_path / "before/claims.csv").read_text())
    merged = Counter(row["entity"] for row in before[2:]).most_common(1)[0][0]
    twins = [row for row in before if row["entity"] == merged][:2]
    parted = ",".join(f"{row['source']}:{row['row']}" for row in twins)
    (tmp_path / "before/review.csv").write_text(
        f"decision,left,right\nsame,crm:1,crm:2\ndifferent,{parted}\n"
    )
    last = before[-1]["entity"]
    (tmp_path / "before/corrections.csv").write_text(
        f"entity,column,value\n{last},{list(before[0])[4]},Okafor-Li\n"
    )

    alone, partitioned = tmp_path / "alone", tmp_path / "partitioned"
    assert daqs("run", *small_sample, *options, "-o", alone).code == 0
    assert "Obeyed 2 decisions" in daqs("run", *small_sample, *options, "-o", partitioned, *on_dask).out
    after = rows_of((partitioned / "claims.csv").read_text())
    one, other = (after[before.index(row)]["entity"] for row in twins)
    assert after[0]["entity"] == after[1]["entity"] and one != other
    assert (partitioned / "golden.csv").read_text().count("Okafor-Li") == 1
    assert np.mean([old["entity"] == new["entity"] for old, new in zip(before, after, strict=False)]) > 0.95
    for name in ("claims.csv", "golden.csv", "review.csv", "changes.csv", "report.html", "records.npy"):
        assert (alone / name).read_bytes() == (partitioned / name).read_bytes(), name
    for name in ("costs.json", "model.json", "schema.json", "run.json"):
        ours, theirs = (flattened(json.loads((folder / name).read_text())) for folder in (alone, partitioned))
        for figures in (ours, theirs):  # a checksum changes with the last digit of a cost
            for key in [key for key in figures if "checksums" in str(key)]:
                del figures[key]
        assert ours == pytest.approx(theirs, abs=1e-4), name


def test_reconcile_takes_its_options_along(both_ways, tmp_path):
    """Ids that are no numbers, and a `row` that holds numbers in the first part alone."""
    lines = [f"e{at % 40},s{at % 3},{at if at % 40 < 30 else 'x'},colour{at % 7}" for at in range(200)]
    (verified := tmp_path / "verified.csv").write_text("entity,colour\ne7,mauve\n")
    options = ["--entity", "id", "--verified", verified, "--strategy", "most-likely"]
    golden = rows_of(both_ways("reconcile", *options, stdin="\n".join(["id,source,row,colour", *lines])).out)
    assert [row["entity"] for row in golden] == [f"e{at}" for at in range(40)]
    assert golden[7]["colour"] == "mauve" and golden[35]["row"] == "x"


def test_a_workers_complaint_names_the_row_of_the_whole_table(both_ways):
    result = both_ways("reconcile", stdin="entity,source,name\n1,a,Ann\n2,a,Bo\n3,a,Cy\n,a,Di\n")
    assert result.code == 1 and "row 4 has no entity" in result.err
