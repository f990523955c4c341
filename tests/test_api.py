"""The Python API gives what the commands give, and leaves the process as it found it."""

import csv
import io
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import daqs_cli
from tests.runs.helpers import customer, customers, read, write

ROOT = Path(__file__).parents[1]
ROWS = customers(20)
LATER = [customer(number, phone="") for number in (3, 15, 25)]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("crm.csv"), ROWS)
    write(Path("shop.csv"), LATER)


def records(frame):
    return frame.to_dict("records")


def printed_rows(result):
    return list(csv.DictReader(io.StringIO(result.out)))


def test_run_agrees_with_the_command(daqs):
    said = daqs("run", "crm.csv", "shop.csv", "-o", "out", "--threshold", "0.7")
    written = {path.name: path.read_bytes() for path in Path("out").iterdir()}
    Path("out").rename("by_command")
    result = daqs_cli.run(["crm.csv", Path("shop.csv")], folder="out", threshold=0.7)
    assert {path.name: path.read_bytes() for path in Path("out").iterdir()} == written
    assert result.summary == said.out.splitlines()
    assert len(result.golden) == 21  # twenty customers, and one who is only in the shop
    for run in (result, daqs_cli.open_run("out")):
        for name in ("golden", "claims", "review", "changes"):
            assert records(getattr(run, name)) == read(Path("by_command", f"{name}.csv"))
        assert run.schema["crm"][4].label == "email"


def test_tables_in_memory_give_what_their_files_give_and_nothing_is_written():
    result = daqs_cli.run({"crm": pd.DataFrame(ROWS), "shop": pa.Table.from_pylist(LATER).to_reader()})
    assert result.golden.equals(daqs_cli.run(["crm.csv", "shop.csv"]).golden)
    assert sorted(path.name for path in Path().iterdir()) == ["crm.csv", "shop.csv"]


def test_a_folder_is_continued_with_its_decisions():
    first = daqs_cli.run({"crm": pd.DataFrame(ROWS)}, folder="out").claims
    write(Path("out/review.csv"), [{"decision": "same", "left": "crm:12", "right": "crm:13"}])
    second = daqs_cli.run({"crm": pd.DataFrame(ROWS)}, folder="out").claims
    assert second.entity[11] == second.entity[12] == min(first.entity[11], first.entity[12], key=int)
    assert second.entity.drop([11, 12]).equals(first.entity.drop([11, 12]))


def test_the_stages_agree_with_their_commands(daqs):
    assert daqs_cli.infer_schema("crm.csv").to_json() == json.loads(daqs("assign-1k", "crm.csv").out)
    claims, piped = daqs_cli.dedupe(["crm.csv", "shop.csv"]), daqs("dedupe", "crm.csv", "shop.csv")
    assert records(claims) == printed_rows(piped)
    golden = daqs_cli.reconcile(claims, with_confidence=True)
    assert records(golden) == printed_rows(daqs("reconcile", "--with-confidence", stdin=piped.bytes))


def test_a_workload_and_verified_values_may_be_in_memory():
    claims = pd.DataFrame({"entity": [1, 1, 2, 2], "source": [*"abab"], "size": [*"SLSL"]})
    workload = {"attributes": {"size": {"reliability": {"a": 0.6, "b": 0.9}}}}
    verified = pd.DataFrame({"entity": [2], "size": ["S"]})
    assert daqs_cli.reconcile(claims, workload=workload, verified=verified)["size"].tolist() == ["L", "S"]


def typed_frame():
    frame = pd.DataFrame(ROWS)
    place = np.arange(len(frame))
    return frame.assign(
        birth_date=pd.to_datetime(frame.birth_date),
        seen=pd.Timestamp("2024-03-01 08:30") + pd.to_timedelta(place, "h"),
        joined=[date(2020, 1, 1 + at) if at % 5 else None for at in place.tolist()],
        orders=place,
        total=np.where(place % 7, place / 4, np.nan),
        zip=pd.array([10115 + at if at % 3 else None for at in place], "Int64"),
        newsletter=place % 2 == 0,
        member=pd.array([[True, False, None][at % 3] for at in place], "boolean"),
        tier=pd.Categorical([["gold", "silver", None][at % 3] for at in place]),
        mixed=[[7, "n/a", None, 2.5][at % 4] for at in place],
        empty=np.nan,
    )


def test_a_typed_frame_gives_what_its_csv_gives():
    frame = typed_frame()
    frame.to_csv("typed.csv", index=False)
    from_file = daqs_cli.run("typed.csv")
    from_frame = daqs_cli.run({"typed": frame.astype({"zip": float})})  # as a gap makes it
    assert records(from_frame.claims) == records(from_file.claims)
    assert records(from_frame.golden) == records(from_file.golden)
    second = records(from_frame.claims)[1]
    assert [second[name] for name in ("zip", "total", "newsletter", "tier")] == [
        "10116",
        "0.25",
        "False",
        "silver",
    ]


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        ([0, 1, 2], ["0", "1", "2"]),
        (["name", "name", None], ["name", "name_2", "column_3"]),
        (pd.MultiIndex.from_tuples([("a", "x"), ("a", "y"), ("b", "")]), ["a x", "a y", "b"]),
    ],
)
def test_any_label_names_a_column(labels, names):
    frame = pd.DataFrame(ROWS)[["first_name", "last_name", "email"]].set_axis(labels, axis=1)
    assert daqs_cli.infer_schema(frame).tables[0].column_names == names


def test_only_a_named_index_is_a_column():
    frame = pd.DataFrame(ROWS)
    assert daqs_cli.dedupe(frame.set_index("customer_id")).equals(
        daqs_cli.dedupe(frame.set_axis(frame.index + 9))
    )


@pytest.mark.parametrize(
    ("tables", "options", "message"),
    [
        ("gone.csv", {}, "gone.csv: no such file"),
        ([], {}, "no input"),
        (pd.DataFrame(), {}, "has no columns"),
        (pd.DataFrame(columns=["name"]), {}, "no rows"),
        ("crm.csv", {"threshold": 1}, "between 0 and 1"),
        ("crm.csv", {"encoding": "klingon"}, "klingon"),
        ("crm.csv", {"workload": "gone.yaml"}, "gone.yaml: No such file"),
        ("crm.csv", {"classes": {"email": "emale"}}, "did you mean 'email'"),
        ("crm.csv", {"schema": {"format_version": 1, "tables": [{}]}}, r"tables\[0\].source is missing"),
    ],
)
def test_bad_input_raises_the_one_error(tables, options, message):
    with pytest.raises(daqs_cli.DaqsError, match=message):
        daqs_cli.run(tables, **options)


def test_a_wrong_call_is_a_type_error():
    with pytest.raises(TypeError, match="treshold"):
        daqs_cli.run("crm.csv", treshold=0.9)
    with pytest.raises(TypeError, match="not dict"):
        daqs_cli.run(ROWS)


def test_runs_in_threads_keep_their_own_notes_and_print_nothing(capfd):
    Path("titled.csv").write_text("Customers\n\n" + Path("crm.csv").read_text())
    with ThreadPoolExecutor() as pool:
        plain, titled = pool.map(lambda name: daqs_cli.run(f"{name}.csv", folder=name), ["crm", "titled"])
    assert plain.golden.equals(titled.golden)
    assert plain.notes == []
    assert "titled.csv: took row 3" in titled.notes[0]
    assert capfd.readouterr() == ("", "")


def test_the_process_is_left_as_it_was():
    script = """
import csv, logging, os, signal, sys
def state():
    levels = logging.getLogger("sqlglot").level, logging.root.manager.disable, logging.root.handlers[:]
    return levels, signal.getsignal(signal.SIGINT), os.getcwd(), csv.field_size_limit()
before, signal.signal = state(), None
import daqs_cli
assert "numpy" not in sys.modules
daqs_cli.run("crm.csv", folder="out")
assert "pydantic" not in sys.modules
try:
    daqs_cli.run("crm.csv", workload={"queries": [{"sql": "VACUUM t"}]})
except daqs_cli.DaqsError:
    assert state() == before and callable(daqs_cli.reconcile)
    print("unchanged")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("unchanged\n", "")


def test_the_manuals_examples_run():
    shutil.copytree(ROOT / "sample_data/small", "sample_data/small")
    names = {}
    for page in ("guides", "reference"):
        for example in re.findall(
            r"```python\n(.*?)```", (ROOT / f"docs/{page}/python.md").read_text(), re.DOTALL
        ):
            exec(example, names)
    assert len(names["golden"]) == names["claims"].entity.nunique() > 0


def test_a_slice_of_a_dataframe():
    people = pd.DataFrame(
        {"email": ["ann@lee.org", "Bo@ray.org", "cy@fox.org"], "first name": ["Ann", "Bo", "Cy"]}
    )
    assert len(daqs_cli.run({"crm": people[1:], "shop": people[:2]}).golden) == 3


def test_blas_has_one_thread_during_a_call_and_its_own_number_after():
    def blas_threads():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    people, seen = pd.DataFrame({"email": ["ann@example.org", "bob@example.org"]}), set()

    def look_after_an_inner_call(_step):
        daqs_cli.dedupe({"people": people})
        seen.update(blas_threads())

    with threadpool_limits(2, "blas"):
        before = blas_threads()
        daqs_cli.run({"people": people}, on_progress=look_after_an_inner_call)
        assert seen <= {1} and blas_threads() == before
