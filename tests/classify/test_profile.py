import json

import numpy as np
import pyarrow as pa
import pytest

from daqs_cli.classify.profile import profile_columns


def people(rows):
    return pa.table(
        {
            "id": [f"P{at}" for at in range(rows)],
            "group": [f"G{at % (rows // 2)}" for at in range(rows)],
            "half": ["" if at % 2 else f"v{at}" for at in range(rows)],
            "rare": [f"r{at}" if at % 100 == 1 else "" for at in range(rows)],
            "filler": ["n/a"] * rows,
        }
    )


@pytest.mark.parametrize("rows", [300, 20_000])
def test_row_order_changes_nothing(rows):
    table = people(rows)
    shuffled = table.take(np.random.default_rng(0).permutation(rows))
    assert profile_columns(shuffled, 500) == profile_columns(table, 500)


def test_the_best_filled_rows_are_sampled():
    ids, half = profile_columns(people(20_000).select(["id", "half"]), 500)
    assert len(ids["sample"]) == len(half["sample"]) == 500
    assert half["profile"]["filled"] == 10_000


def test_a_column_that_the_best_rows_leave_empty_is_sampled_on_its_own():
    table = pa.table(
        {"a": ["x"] * 900 + [""] * 100, "b": ["y"] * 900 + [""] * 100, "c": [""] * 900 + ["z"] * 100}
    )
    assert profile_columns(table, 500)[2]["sample"] == ["z"] * 100


def test_placeholders_are_not_sampled():
    assert profile_columns(people(1000), 500)[4]["sample"] == []


def test_repeats_are_counted_beyond_the_sample():
    unique, twice, *_ = profile_columns(people(40_000), 500)
    assert unique["profile"]["repeated"] == 0
    assert twice["profile"]["repeated"] == 0.5


def problem_classes(daqs, *arguments, stdin=b""):
    return [
        table["problem_class"] for table in json.loads(daqs("profile", *arguments, stdin=stdin).out)["tables"]
    ]


def test_problem_classes(daqs, contacts, tmp_path):
    other, lines, titles = (tmp_path / f"{name}.csv" for name in ("other", "lines", "titles"))
    other.write_text("name,city\nAda Obi,Lagos\n")
    lines.write_text("record\nAda Obi 12 Marina Road Lagos 0803 555 1212\nJo Kim 4 Elm St Dayton OH 45402\n")
    titles.write_text("title\nA short history of the spoon\nNotes on keeping bees in towns\n")
    assert problem_classes(daqs, stdin=daqs("assign-1k", contacts).bytes) == [1]
    assert problem_classes(daqs, contacts) == problem_classes(daqs, titles) == [2]
    assert problem_classes(daqs, contacts, other) == [3, 3]
    assert problem_classes(daqs, lines) == [4]
