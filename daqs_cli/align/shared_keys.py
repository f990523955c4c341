"""Whether two files use the same numbers for the same entities."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import encode, hash_strings, to_numpy, whole
from daqs_cli.classes.catalog import EVIDENCE
from daqs_cli.classes.identifiers import clean_identifier
from daqs_cli.classes.registry import MEASURES
from daqs_cli.classes.schema import Column, Schema
from daqs_cli.classes.text import fold, squash
from daqs_cli.tables.table import Table

CHECKED_KEYS = 200


def _words(table: Table, key: str, columns: list[Column], rows: pa.Array) -> pa.Table:
    """The identifying words of the chosen rows, each with its position among them."""
    names = [
        c.name for c in columns if c.role == EVIDENCE and c.name != key and MEASURES[c.measure].identifies
    ]
    text = pc.binary_join_element_wise(
        pa.repeat("", len(rows)), *(table.data[n].take(rows) for n in names), " "
    )
    lists = pc.split_pattern(fold(text), " ")
    found = pa.table({"position": pc.list_parent_indices(lists), "word": lists.flatten()})
    return found.filter(pc.greater(pc.utf8_length(found["word"]), 1))


def names_same_entities(
    one: Table, one_key: str, other: Table, other_key: str, schema: Schema
) -> bool | None:
    """None where the two columns have no value in common.

    Rows joined by the key must share words far more often than rows joined at random.
    """
    ours, theirs = clean_identifier(whole(one.data[one_key])), clean_identifier(whole(other.data[other_key]))
    shared = pc.unique(ours.filter(pc.is_in(ours, theirs, skip_nulls=True)).drop_null())
    if not len(shared):
        return None
    counted_off = pc.any(pc.equal(shared, "1")).as_py()
    shared = shared.take(np.argsort(hash_strings(shared))[:CHECKED_KEYS])
    left = _words(one, one_key, schema[one.source], pc.index_in(shared, ours))
    right = _words(other, other_key, schema[other.source], pc.index_in(shared, theirs))
    if not (len(left) and len(right)):  # nothing to check by: trust the header, unless these count the rows
        return len(pc.unique(squash(pa.array([one_key, other_key])))) == 1 and not counted_off
    codes, vocabulary = encode(pa.chunked_array([*left["word"].chunks, *right["word"].chunks], pa.string()))
    holds = np.zeros((2, len(shared), len(vocabulary)), np.float32)
    holds[0, to_numpy(left["position"]), codes[: len(left)]] = 1
    holds[1, to_numpy(right["position"]), codes[len(left) :]] = 1
    common = holds[0] @ holds[1].T
    joined = np.diag(common).copy()
    np.fill_diagonal(common, 0)
    by_chance = common.sum(axis=1) / max(len(shared) - 1, 1)
    return bool((joined >= by_chance + 1).mean() > 0.5)
