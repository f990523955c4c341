"""The first stage: each column's sample and statistics, and how hard the problem is."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import parallel_map, to_numpy
from daqs_cli.classify.sampling import sample_columns
from daqs_cli.classify.statistics import describe

# The paper's four classes, by what is known of the input.
SEMANTICS_KNOWN, MAPPING_KNOWN, ATTRIBUTES_KNOWN, NOTHING_KNOWN = 1, 2, 3, 4

MOSTLY_DISTINCT = 0.9  # a sample with more repeats than this allows needs no second look to rule out a key
RECORD_WORDS = 4  # a whole record has at least this many words
_CODE = re.compile(r"[^\s@]+")
_RECORD_MARK = re.compile(r"\d{3}|@|\d.*\d")  # a number or an email, which a title or a list of names lacks


def profile_columns(data: pa.Table, size: int) -> list[dict[str, Any]]:
    """The `profile` and `sample` of each column."""
    lengths = parallel_map(lambda column: to_numpy(pc.binary_length(column)), data.columns)
    samples = sample_columns(data, lengths, size)
    repeated = parallel_map(lambda at: _repeated(data[at], samples[at]), range(len(samples)))
    filled = [int(np.count_nonzero(column)) for column in lengths]
    return [
        {
            "profile": {"filled": count, "repeated": round(share, 3), **describe(sample, count)},
            "sample": sample,
        }
        for sample, count, share in zip(samples, filled, repeated, strict=True)
    ]


def _repeated(column: pa.ChunkedArray, sample: list[str]) -> float:
    """The share of rows that repeat a sampled value. For a possible key, all rows are searched."""
    distinct, rows = list(set(sample)), len(sample)
    if len(column) > rows and len(distinct) > MOSTLY_DISTINCT * rows and all(map(_CODE.fullmatch, distinct)):
        rows = max(rows, pc.sum(pc.is_in(column, pa.array(distinct, pa.string()))).as_py())
    return 1 - len(distinct) / rows if rows else 0.0


def problem_class(table: Mapping[str, Any], tables: Sequence[Mapping[str, Any]]) -> int:
    columns = table["columns"]
    if all("class" in column for column in columns):
        return SEMANTICS_KNOWN
    worded = [column["sample"] for column in columns if any(" " in value for value in column["sample"])]
    if len(columns) <= 2 and len(worded) == 1 and _holds_records(worded[0]):  # the other may be a key
        return NOTHING_KNOWN
    layouts = {frozenset(column["name"] for column in other["columns"]) for other in tables}
    return MAPPING_KNOWN if len(layouts) == 1 else ATTRIBUTES_KNOWN


def _holds_records(sample: Sequence[str]) -> bool:
    records = [value for value in sample if len(value.split()) >= RECORD_WORDS and _RECORD_MARK.search(value)]
    return 2 * len(records) > len(sample)
