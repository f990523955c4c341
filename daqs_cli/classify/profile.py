"""The first stage: each column's sample and statistics, and the paper's class of the problem.

The sample holds the best-filled rows, chosen by their content and never by position.
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask, sorted_distinct, to_numpy
from daqs_cli.classify.statistics import describe
from daqs_cli.hashing import hash_rows, hash_strings
from daqs_cli.schema.model import UNSET, TableSchema
from daqs_cli.tables.partitioned import SAMPLED_ROWS, Partitioned, in_parts, rows_at_hand
from daqs_cli.threads import parallel_map
from daqs_cli.types.consent.answers import count_statuses
from daqs_cli.types.consent.detection import may_hold_statuses
from daqs_cli.types.filler import is_marker, is_placeholder
from daqs_cli.types.lines import holds_records

# The paper's four classes, by what is known of the input.
SEMANTICS_KNOWN, MAPPING_KNOWN, ATTRIBUTES_KNOWN, NOTHING_KNOWN = 1, 2, 3, 4

KEY_DISTINCT_SHARE = 0.9  # a sample with fewer distinct values is no key, so its column is not searched
_CODE = re.compile(r"[^\s@]+")

SAMPLED_CHARACTERS = 200  # characters kept of a sampled value; more tell nothing new about its class
SPARSE_SHARE = 0.1  # a column that fills less than this share of the sample is sampled on its own
SHORTLIST_FACTOR = 4  # of a large table, only this many times the sample is hashed in full
SHORTLIST_BYTES = 32  # of a cell, which with its length tell it from others


def profile_columns(data: pa.Table | Partitioned, size: int) -> list[dict[str, Any]]:
    """The `profile` and `sample` of each column."""
    some = _unmarked(rows_at_hand(data, SAMPLED_ROWS))
    lengths = _cell_bytes(some)
    samples = sample_columns(some, lengths, size)
    keys = [
        list(set(sample)) if len(data) > len(sample) and _may_be_key(sample) else [] for sample in samples
    ]
    pick_lists = list(map(may_hold_statuses, some.column_names, samples))
    counts = np.sum(in_parts(data, partial(_counts, keys, pick_lists)), axis=0).tolist()
    fills = (
        np.sum(data.each(lambda part: _fills(_cell_bytes(_unmarked(part)))), axis=0).tolist()
        if isinstance(data, Partitioned)
        else _fills(lengths)
    )
    profiles = []
    for sample, filled, (holding, statuses) in zip(samples, fills, counts, strict=True):
        # The share of rows that repeat a sampled value. For a possible key, all rows were searched.
        repeated = 1 - len(set(sample)) / max(len(sample), holding) if sample else 0.0
        profile = {"filled": filled, "repeated": round(repeated, 3), **describe(sample, filled)}
        profile |= {"statuses": statuses} if statuses else {}  # such as `unsubscribed`, however rare
        profiles.append({"profile": profile, "sample": sample})
    return profiles


def _unmarked(data: pa.Table) -> pa.Table:
    return pa.table(parallel_map(_without_markers, data.columns), data.column_names)


def _cell_bytes(data: pa.Table) -> list[Array]:
    return parallel_map(lambda column: to_numpy(pc.binary_length(column)), data.columns)


def _fills(lengths: list[Array]) -> list[int]:
    return [int(np.count_nonzero(column)) for column in lengths]


def _without_markers(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column that says NA or \\N is profiled like one with empty cells."""
    missing = is_marker(column, or_name=True)
    return pc.if_else(missing, "", column) if missing.any() else column


def _may_be_key(sample: list[str]) -> bool:
    return len(set(sample)) > KEY_DISTINCT_SHARE * len(sample) and all(map(_CODE.fullmatch, sample))


def _counts(keys: list[list[str]], pick_lists: list[bool], data: pa.Table) -> list[tuple[int, int]]:
    """For each column, the rows that hold one of its `keys`, and those that hold a status."""

    def count(at: int) -> tuple[int, int]:
        statuses = count_statuses(data[at]) if pick_lists[at] else 0
        holding = mask(pc.is_in(data[at], pa.array(keys[at]))).sum() if keys[at] else 0
        return int(holding), statuses

    return parallel_map(count, range(len(keys)))


def problem_class(table: TableSchema, tables: Sequence[TableSchema]) -> int:
    columns = table.columns
    if all(column.label is not UNSET for column in columns):
        return SEMANTICS_KNOWN
    worded = [column.sample or [] for column in columns if any(" " in value for value in column.sample or [])]
    # Beside a column of whole records there may be a key.
    if len(columns) <= 2 and len(worded) == 1 and holds_records(pa.array(sorted(set(worded[0])))):
        return NOTHING_KNOWN
    layouts = {frozenset(other.column_names) for other in tables}
    return MAPPING_KNOWN if len(layouts) == 1 else ATTRIBUTES_KNOWN


def sample_columns(data: pa.Table, lengths: list[Array], size: int) -> list[list[str]]:
    """Each column's sampled values, without placeholders. `lengths` holds the size of every cell."""
    filled = np.zeros(data.num_rows, np.int16)
    for column in lengths:
        filled += column > 0
    rows = _best_rows(data, lengths, filled, size)
    samples = _usable(rows.columns)
    sparse = [at for at, sample in enumerate(samples) if len(sample) < SPARSE_SHARE * size < data.num_rows]
    for at, sample in zip(sparse, parallel_map(lambda at: _own_sample(data[at], size), sparse), strict=True):
        samples[at] = sample
    return samples


def trimmed(cell: str) -> str:
    """A value as the classifiers see it."""
    return " ".join(cell[:SAMPLED_CHARACTERS].split())


def _best_rows(data: pa.Table, lengths: list[Array], filled: Array, size: int) -> pa.Table:
    if data.num_rows > size:
        least = np.partition(filled, -size)[-size]
        keep = filled > least
        keep[_shortlist(data, lengths, np.flatnonzero(filled == least), SHORTLIST_FACTOR * size)] = True
        data, filled = data.filter(pa.array(keep)), filled[keep]
    hashes = hash_rows(data)
    best = np.lexsort((hashes, -filled))[:size]
    return data.take(best[np.argsort(hashes[best])])


def _shortlist(data: pa.Table, lengths: list[Array], rows: Array, size: int) -> Array:
    """About `size` of the rows. Columns are hashed, largest first, only until they tell rows apart."""
    if len(rows) <= size:
        return rows
    hashes = np.zeros(data.num_rows, np.uint64)
    for at in sorted(range(len(lengths)), key=lambda at: -int(lengths[at].sum())):
        hashes += hash_strings(data[at], SHORTLIST_BYTES)
        theirs = hashes[rows]
        highest = theirs >= np.partition(theirs, -size)[-size]  # not the lowest: an empty cell hashes to 0
        if highest.sum() < SHORTLIST_FACTOR * len(sorted_distinct(theirs[highest])):
            break
    return rows[highest]


def _own_sample(column: pa.ChunkedArray, size: int) -> list[str]:
    """Values in proportion to their counts, from all of a column that the best rows leave empty."""
    counted = pc.value_counts(column)
    values, counts = counted.field("values"), to_numpy(counted.field("counts"))
    order = np.argsort(hash_strings(values))[: SHORTLIST_FACTOR * size]
    order = order[~is_placeholder(values.take(order))]
    ends = np.cumsum(counts[order])
    if not len(ends):
        return []
    places = np.linspace(0, ends[-1], min(size, ends[-1]), endpoint=False)
    return _usable([values.take(order[np.searchsorted(ends, places, side="right")])])[0]


def _usable(columns: list[pa.Array | pa.ChunkedArray]) -> list[list[str]]:
    """All columns go through the kernels together, since each call compiles its patterns."""
    cells = [trimmed(cell) for column in columns for cell in column.to_pylist()]
    distinct = list(set(cells))
    filler = {
        cell
        for cell, found in zip(distinct, is_placeholder(pa.array(distinct, pa.string())), strict=True)
        if found
    }
    size = len(columns[0])
    return [
        [cell for cell in cells[at * size : (at + 1) * size] if cell not in filler]
        for at in range(len(columns))
    ]
