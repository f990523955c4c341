import numpy as np
import pyarrow as pa

from daqs_cli.reconciliation import parts
from daqs_cli.reconciliation.golden import reconcile_claims
from daqs_cli.schema.model import Schema
from sample_data.generator.people import people_table


def claims_of(entity, source, columns):
    rows = [str(row + 1) for row in range(len(source))]
    return pa.table({"entity": list(map(str, entity)), "source": list(source), "row": rows, **columns})


def in_parts_and_whole(claims, part_rows, monkeypatch):
    monkeypatch.setattr(parts, "PART_ROWS", part_rows)
    golden, summary, _ = parts.golden_and_summary(claims, None, Schema(tables=[]))
    whole = reconcile_claims(claims)
    assert golden.equals(whole.golden())
    assert repr(summary) == repr(whole.summary())
    return golden


def test_parts_give_what_the_whole_gives(monkeypatch):
    rng = np.random.default_rng(0)
    entity = rng.integers(200, size=600)
    people = people_table(rng, entity).to_pydict()
    golden = in_parts_and_whole(claims_of(entity, rng.choice(["a", "b"], 600), people), 200, monkeypatch)
    assert golden["entity"].to_pylist() == list(map(str, sorted(set(entity))))


def test_lone_rows_of_every_kind_count_as_if_each_were_scored(monkeypatch):
    rng = np.random.default_rng(1)
    entity = rng.integers(900, size=1200)
    columns = {
        "city": rng.choice(["Salem", "Troy", "n/a", "", *(f"Town{at}" for at in range(30))], 1200),
        "email": rng.choice(["", "a@x.org; b@x.org", *(f"p{at}@x.org" for at in range(500))], 1200),
        "plan": rng.choice(["gold", "basic", "trial", ""], 1200),
        "do_not_email": rng.choice(["yes", "no", ""], 1200),
    }
    in_parts_and_whole(claims_of(entity, rng.choice(["a", "b", "c"], 1200), columns), 700, monkeypatch)


def test_a_column_that_only_a_late_part_needs_is_empty_in_the_others(monkeypatch):
    names = ["Ann Lee", "Tom Ray", "Sue Fox", "Joe Day", "Mary Hill", "John & Mary Smith"]
    columns = {
        "first name": ["Ann", "Tom", "Sue", "Joe", "Mary", "John", *[""] * 6],
        "last name": ["Lee", "Ray", "Fox", "Day", "Hill", "Smith", *[""] * 6],
        "full name": [*[""] * 6, *names],
    }
    golden = in_parts_and_whole(claims_of([*range(6)] * 2, "aaaaaabbbbbb", columns), 5, monkeypatch)
    assert golden["partner"].to_pylist() == [*[""] * 5, "Mary Smith"]


def test_parts_are_runs_of_whole_entities():
    assert parts.part_numbers(np.arange(6), 3).tolist() == [0, 0, 1, 1, 2, 2]
    assert parts.part_numbers(np.array([1, 0, 0, 0, 0, 2]), 3).tolist() == [0, 2, 2]
