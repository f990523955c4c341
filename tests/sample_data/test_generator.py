import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from rapidfuzz.distance import OSA

from sample_data.generator.exports import write_sample
from sample_data.generator.noise import mistype
from sample_data.generator.people import draw_entities, people_table
from sample_data.generator.population import invent_people

SAMPLE = Path(__file__).parents[2] / "sample_data"


def data_files(folder):
    return {
        path.relative_to(folder): path.read_bytes()
        for path in [*folder.glob("*.csv"), *folder.glob("truth/*")]
    }


def test_committed_files_are_what_the_generator_writes(tmp_path):
    write_sample(tmp_path)
    written, committed = data_files(tmp_path), data_files(SAMPLE)
    stale = [str(name) for name in written.keys() | committed if written.get(name) != committed.get(name)]
    assert not stale, "run: python -m sample_data.generator"


def test_nobody_in_the_sample_can_be_reached():
    text = b"".join(data_files(SAMPLE).values()).decode()
    assert all(
        re.fullmatch(r"example\.(com|net|org)|\w+\.example", d) for d in re.findall(r"@([\w.]+)", text)
    )
    numbers = re.findall(r"(?:\([1-9]\d\d\) |\+1\d{3})(\d{3})-?(\d\d)\d\d", text)
    assert set(numbers) == {("555", "01")}


def test_a_third_of_the_rows_are_duplicates():
    rng = np.random.default_rng(0)
    entity = draw_entities(rng, 900)
    assert len(set(entity)) == 600
    assert people_table(rng, entity).shape == (900, 9)


def test_households_hold_twins_and_namesakes():
    people = pd.DataFrame(pa.table(invent_people(np.random.default_rng(0), 10_000).now).to_pydict())
    home = ["street", "zip", "last"]
    assert 0.15 < people.duplicated(home).mean() < 0.35
    assert people.duplicated([*home, "born"]).sum() > 10
    assert people.duplicated([*home, "first"]).sum() > 10


def test_a_typo_is_one_edit():
    words = ["Margaret", "Иванова", "Lea"] * 100
    typed = mistype(np.random.default_rng(0), pa.array(words), 1).to_pylist()
    edits = [OSA.distance(word, typo) for word, typo in zip(words, typed, strict=True)]
    assert max(edits) == 1
    assert sum(edits) > 280
