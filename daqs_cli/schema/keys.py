"""Whether two tables' identifiers come from one system."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import encode, to_numpy
from daqs_cli.folding import fold
from daqs_cli.hashing import hash_strings
from daqs_cli.schema.sides import Side
from daqs_cli.types.catalog import EVIDENCE, KEY
from daqs_cli.types.registry import MEASURES

CHECKED_KEYS = 200
FEWEST_SHARED_KEYS = 3  # under unlike headers; fewer may be a coincidence, unless the tables are tiny


def is_key(side: Side) -> bool:
    return side.column.label == "identifier" and side.column.role in (KEY, EVIDENCE)


def _words(side: Side, keys: pa.Array) -> pa.Table:
    """The identifying words of the rows that have these keys, each with the position of its key."""
    rows = pc.index_in(keys, side.identifiers)
    naming = [
        other.values.take(rows)
        for other in side.table.sides
        if other is not side and other.column.role == EVIDENCE and MEASURES[other.column.measure].identifies
    ]
    lists = pc.split_pattern(fold(pc.binary_join_element_wise(pa.repeat("", len(rows)), *naming, " ")), " ")
    found = pa.table({"position": pc.list_parent_indices(lists), "word": lists.flatten()})
    return found.filter(pc.greater(pc.utf8_length(found["word"]), 1))


def names_same_entities(ours: Side, theirs: Side) -> bool | None:
    """None where the two columns have no value in common.

    Rows joined by the key must share words far more often than rows joined at random.
    """
    small, large = sorted([ours.identifiers, theirs.identifiers], key=len)
    shared = pc.unique(large.filter(pc.is_in(large, small, skip_nulls=True)))
    if not len(shared):
        return None
    if not ours.has_header_of(theirs) and len(shared) < min(FEWEST_SHARED_KEYS, len(small) // 4):
        return False
    counted_off = pc.any(pc.equal(shared, "1")).as_py()
    shared = shared.take(np.argsort(hash_strings(shared))[:CHECKED_KEYS])
    left, right = _words(ours, shared), _words(theirs, shared)
    if not (len(left) and len(right)):  # nothing to check by: trust the header, unless these count the rows
        return ours.has_header_of(theirs) and not counted_off
    codes, vocabulary = encode(pa.chunked_array([*left["word"].chunks, *right["word"].chunks], pa.string()))
    holds = np.zeros((2, len(shared), len(vocabulary)), np.float32)
    holds[0, to_numpy(left["position"]), codes[: len(left)]] = 1
    holds[1, to_numpy(right["position"]), codes[len(left) :]] = 1
    common = holds[0] @ holds[1].T
    joined = np.diag(common).copy()
    np.fill_diagonal(common, 0)
    by_chance = common.sum(axis=1) / max(len(shared) - 1, 1)
    return bool((joined >= by_chance + 1).mean() > 0.5)


def same_key(ours: Side, theirs: Side) -> bool:
    """Two files' numbers are evidence only if a number stands for the same entity in both.

    Otherwise they share a column only as two exports of one system, with keys of one shape.
    """
    verdict = names_same_entities(ours, theirs)
    paired = bool(verdict) or (
        ours.has_header_of(theirs) and ours.table.has_layout_of(theirs.table) and ours.shape == theirs.shape
    )
    for side in (ours, theirs):
        if paired and verdict is not None and side.stated.role is None:
            side.entry.role = EVIDENCE if verdict else KEY
            side.entry.measure = (side.stated.measure or "identifier") if verdict else side.entry.measure
    return paired
