"""What goes wrong only where many rows share a word or a block."""

import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from benchmarks.shapes import company_names, organisations
from daqs_cli import dedupe
from daqs_cli.match.blocking import crowds, keys, selection, sifting
from daqs_cli.match.blocking.prefilter import PreFilter, Signatures
from daqs_cli.match.cluster import connect
from daqs_cli.match.model.compare import compare
from daqs_cli.match.model.fit import Fitter
from daqs_cli.match.model.frequencies import count_field_values, frequencies_from_rows
from daqs_cli.match.model.parameters import Model
from daqs_cli.match.model.profiles import record_profiles
from daqs_cli.match.model.score import Scorer
from daqs_cli.match.prepare.records import record_numbers
from daqs_cli.match.prepare.statistics import prepare_records
from daqs_cli.match.store import InMemory
from daqs_cli.schema.model import Schema
from daqs_cli.tables.table import Table
from daqs_cli.types.catalog import Column
from daqs_cli.types.measure import NAMESAKE
from tests.match.helpers import strangers


def test_a_misspelt_firm_is_no_branch_because_many_share_its_trade():
    table, truth = organisations(np.random.default_rng(1), 5_000, repeated=0.05)["firms"]
    claims = dedupe(table).assign(truth=truth)
    one_site = claims[claims["phone"].fillna("") != ""].groupby(["truth", "phone", "street"])["entity"]
    assert (one_site.size() > 1).sum() > 30
    assert one_site.nunique().max() == 1


@pytest.mark.parametrize(
    ("street", "town", "other_branches"),
    [
        ("1410 North Clark St", "Denver", 0),
        ("1910 N Clark Street", "Denver", 255),
        ("1410 S Clark Street", "Denver", 255),
        ("1410 N Clark Street", "Boise", 255),
        ("1410 N Clark Street", "", 255),
    ],
)
def test_a_chains_size_counts_against_two_shops_unless_their_address_is_the_same(
    street, town, other_branches
):
    streets = ["1410 N Clark Street", street, *(f"{number} Lake Avenue" for number in range(1, 256))]
    shops = {"company": ["Daily Grind"] * 257, "street": streets, "city": ["Denver", town, *["Reno"] * 255]}
    columns = [Column.of("company", "organization"), Column.of("street", "street"), Column.of("city", "city")]
    schema = replace(Schema.of({"shops": columns}), entity_type="organization")
    records = prepare_records([Table("shops", pa.table(shops))], schema)
    scorer = Scorer(
        records, Model.starting(records), frequencies_from_rows(records, count_field_values(records), 257)
    )
    left, right = record_numbers(records.input_rows)[:2, None]
    scored = scorer.weigh(compare(records, record_profiles(records), left, right))
    assert scored.crowding[NAMESAKE] == pytest.approx(np.log2(1 + other_branches))


def test_blocks_give_the_same_pairs_in_batches(monkeypatch):
    monkeypatch.setattr(keys, "MEMBERS_PER_BATCH", 7)
    count, blocks = 600, np.random.default_rng(0).geometric(0.05, 600)
    packed = (blocks << count.bit_length() | np.arange(count)).astype(np.uint64)
    found = [
        pair for sides in keys.block_pairs_in_batches(packed, count) for pair in zip(*sides, strict=True)
    ]
    members = [np.flatnonzero(blocks == block) for block in set(blocks)]
    windows = (
        (one, rows[at + 1 :][: keys.WINDOW_RECORDS]) for rows in members for at, one in enumerate(rows)
    )
    assert sorted(found) == sorted((one, other) for one, others in windows for other in others)


def test_a_father_and_son_with_hundreds_of_orders(monkeypatch):
    monkeypatch.setattr(crowds, "AFFORDABLE_PAIRS_OF_THINGS", 0)
    father, *others = strangers(100)
    father |= {"first": "Dustin", "last": "Clark", "born": "1954-08-26", "email": "dclark@example.com"}
    son = father | {"who": "son", "born": "1976-06-30", "email": "dusty@example.net"}
    draw = random.Random(0)
    orders = [
        person | {key: "" for key in ("phone", "zip", "email") if draw.random() < 0.3}
        for person in [father, son, *others[:8]] * 300
    ]
    swapped = father | {"first": "Clark", "last": "Dustni"}  # its given name is in the mailbox
    claims = dedupe(pd.DataFrame([*orders, *others[8:], swapped]).drop(columns="who"))
    entities = claims["entity"][: len(orders)].to_numpy().reshape(300, 10)
    assert (entities == entities[0]).all()
    assert len(set(entities[0])) == 10


def test_a_crowd_is_held_together_by_few_of_its_pairs(monkeypatch):
    monkeypatch.setattr(crowds, "AFFORDABLE_PAIRS_OF_THINGS", 0)
    left, right, _ = keys.block_pairs(np.arange(1000, dtype=np.uint64), 1000)

    class TwoCrowds(list):
        def score(self, scorer, left, right):
            return np.where((left < 800) == (right < 800), 20.0, -20.0)

    links = crowds.scored_pairs(TwoCrowds(range(1000)), None, left, right)
    assert len(links) < len(left) / 4
    assert (links.bits < 0).sum() == sum(range(keys.WINDOW_RECORDS + 1))
    sure = links[links.bits > 0]
    assert set(connect(np.arange(1000), sure.left, sure.right)) == {0, 800}


def test_misspelt_names_alone_are_found_where_pairs_are_dear(monkeypatch):
    monkeypatch.setattr(selection, "AFFORDABLE_PAIRS_OF_THINGS", 0)
    monkeypatch.setattr(selection, "AFFORDABLE_PAIRS", 0)
    table, truth = company_names(np.random.default_rng(1), 5_000)["firms"]
    # A tenth of the names have a typo, which would leave about 250 entities too many.
    assert dedupe(table)["entity"].nunique() - len(set(truth)) < 130


def test_one_name_in_two_tables_is_worth_listing_while_it_looks_like_a_branch():
    people = strangers(80)
    rows = [{"company": f"{p['last']} Supply Ltd", "street": p["street"]} for p in people[:40]]
    moved = [row | {"street": p["street"]} for row, p in zip(rows, people[40:], strict=True)]
    tables = [Table(name, pa.Table.from_pylist(some)) for name, some in (("a", rows), ("b", moved))]
    columns = [Column.of("company", "organization"), Column.of("street", "street")]
    schema = Schema.of({"a": columns, "b": [replace(c, counterpart=f"a:{c.name}") for c in columns]})
    store = InMemory(prepare_records(tables, schema))
    sample = selection.sample_pairs(store)
    left, right = store.input_rows[sample.left] % 40, store.input_rows[sample.right] % 40
    assert (Fitter.of(store, sample).by_em()[1][left == right] >= 0).sum() == 40


def test_sifting_drops_hopeless_pairs_and_keeps_the_duplicates(monkeypatch):
    table, truth = organisations(np.random.default_rng(2), 4_000)["firms"]
    scored = []
    score = InMemory.score
    monkeypatch.setattr(InMemory, "score", lambda *given: scored.append(len(given[-1])) or score(*given))
    monkeypatch.setattr(sifting, "SCORED_PAIRS", 5_000)
    unsifted = dedupe(table)["entity"]
    listed = scored[0]
    scored.clear()
    monkeypatch.setattr(sifting, "affordable", lambda _: 1_000)
    monkeypatch.setattr(sifting, "price_of_match", lambda *_: 100)
    sifted = dedupe(table)["entity"]
    assert scored[0] < listed / 5
    assert abs(sifted.nunique() - len(set(truth))) <= abs(unsifted.nunique() - len(set(truth))) + 10


def test_codes_that_agree_only_by_chance_are_not_compared():
    draw, people = random.Random(0), strangers(120)
    rows = [person | {"card": f"C{at * 7919:07}"} for at, person in enumerate(people)]
    rows = [row | {f"code {n}": f"K{draw.randrange(40):03}" for n in range(10)} for row in rows + rows[:60]]
    names = [name for name in rows[0] if name != "who"]
    labels = {"first": "given_name", "last": "family_name", "card": "identifier"}
    columns = [
        Column.of(name, labels.get(name, "identifier")) for name in names if name in labels or " " in name
    ]
    table = Table("shop", pa.Table.from_pylist(rows).select([column.name for column in columns]))
    records = prepare_records([table], Schema.of({"shop": columns}))
    assert {field.name for field in records.fields} == {"given_name", "family_name", "card"}


def test_no_agreement_lowers_the_estimate_of_a_pair():
    draw = np.random.default_rng(0)
    rarity = draw.integers(4, 14, (200, 2)).astype(np.uint8)
    signatures = Signatures(rarity, np.repeat(np.arange(1, 101, dtype=np.uint16), 4).reshape(200, 2))
    left = np.arange(0, 200, 2)
    fitted = PreFilter.fitted(signatures, left, left + 1, 1.0 * rarity[left, 0] - rarity[left, 1])
    assert fitted.factors[0, 0] > 0.5
    assert fitted.factors[0, 1] == 0
