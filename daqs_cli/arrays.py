"""The array operations that stand in for loops over rows."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Array = NDArray[Any]
# Scores this close are a tie; sums taken in another order differ by far less.
TIE = 1e-9
_MARKS_PER_WANTED = 16
_WORTH_A_PASS_EACH = 4  # comparing all numbers with each of so many beats hashing them
_BYTES_IN_CACHE = 1 << 19
_FEW_TO_SEARCH = 4_096  # these stay in the cache


def whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    if not isinstance(column, pa.ChunkedArray):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def chunks_of(column: pa.Array | pa.ChunkedArray) -> list[pa.Array]:
    return column.chunks if isinstance(column, pa.ChunkedArray) else [column]


def to_numpy(array: pa.Array | pa.ChunkedArray) -> Array:
    return whole(array).to_numpy(zero_copy_only=False)


def mask(condition: pa.Array | pa.ChunkedArray) -> Array:
    """An Arrow condition as numpy booleans; null is false."""
    return to_numpy(condition.fill_null(False) if condition.null_count else condition)


def encode(column: pa.Array | pa.ChunkedArray) -> tuple[Array, pa.Array]:
    """Each cell's code, and the distinct values that the codes index. A null has code -1."""
    encoded = whole(pc.dictionary_encode(column))
    codes = encoded.indices.fill_null(-1) if encoded.null_count else encoded.indices
    return to_numpy(codes), encoded.dictionary


def string_bytes(strings: pa.Array | pa.ChunkedArray) -> tuple[Array, Array]:
    """The UTF-8 bytes of all strings, and the offsets at which each begins and the last ends."""
    strings = whole(strings)
    if not len(strings):
        return np.zeros(0, np.uint8), np.zeros(1, np.int32)
    if strings.null_count:
        strings = strings.fill_null("")
    _, offset_buffer, data = strings.buffers()
    width = np.int64 if pa.types.is_large_string(strings.type) else np.int32
    offsets = np.frombuffer(offset_buffer, width, strings.offset + len(strings) + 1)[strings.offset :]
    return np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def strings_from_bytes(data: Array, offsets: Array) -> pa.Array:
    buffers = [None, pa.py_buffer(offsets.astype(np.int32, copy=False)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def count_byte(text: bytes, byte: bytes, start: int = 0) -> int:
    """Like `text.count`, which is five times as slow."""
    data = np.frombuffer(text, np.uint8)
    steps = range(start, len(data), _BYTES_IN_CACHE)
    return sum(int(np.count_nonzero(data[at : at + _BYTES_IN_CACHE] == ord(byte))) for at in steps)


def run_starts(ordered: Array) -> Array:
    """True where a sorted array begins a new value."""
    starts = np.ones(len(ordered), bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts


def rank_in_run(ordered: Array) -> Array:
    """0, 1, 2... within each run of equal values."""
    positions = np.arange(len(ordered))
    return positions - np.maximum.accumulate(np.where(run_starts(ordered), positions, 0))


def ranges(starts: Array, sizes: Array) -> Array:
    """The numbers of each range in turn."""
    return np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())


def sorted_distinct(numbers: Array) -> Array:
    """Like np.unique, which hashes and is several times slower on integers."""
    ordered = np.sort(numbers)
    return ordered.compress(run_starts(ordered))


def search_sorted(ordered: Array, wanted: Array) -> Array:
    """Like np.searchsorted, which among many is three times as quick if asked in order."""
    if min(len(ordered), len(wanted)) <= _FEW_TO_SEARCH:
        return np.searchsorted(ordered, wanted)
    order, places = np.argsort(wanted), np.empty(len(wanted), np.intp)
    places[order] = np.searchsorted(ordered, wanted.take(order))
    return places


def pack(high: Array, low: Array) -> Array:
    """Two 32-bit numbers as one, which sorts by the first and then by the second."""
    return high.astype(np.int64, copy=False) << 32 | low


def unpack(packed: Array) -> tuple[Array, Array]:
    return packed >> 32, packed & 0xFFFFFFFF


def run_heads(*columns: Array) -> Array:
    """Mark each item at which any of the columns changes."""
    return np.logical_or.reduce([run_starts(column) for column in columns])


def run_numbers(heads: Array) -> Array:
    return np.cumsum(heads, dtype=np.int32) - 1


def in_longer_run(group: Array) -> Array:
    """Which items of a sorted array have an equal neighbour."""
    heads = run_starts(group)
    return ~(heads & np.roll(heads, -1))


def group_max(group: Array, score: Array, size: int, empty: float) -> Array:
    """The highest of `empty` and the scores of each group."""
    highest = np.full(size, empty, score.dtype)
    np.maximum.at(highest, group, score)
    return highest


def group_any(group: Array, size: int) -> Array:
    present = np.zeros(size, bool)
    present[group] = True
    return present


def best_of(group: Array, size: int, *scores: Array, among: Array | None = None) -> Array:
    """The item that wins each group, or -1. Later scores break ties, and then the first item wins."""
    items = np.arange(len(group)) if among is None else np.flatnonzero(among)
    best, own = np.full(size, -1, np.int32), group.take(items)
    best[own] = items
    for score in scores:
        if len(tied := np.flatnonzero(in_longer_run(own))) < len(items):
            items, own = items.take(tied), own.take(tied)
        value = score.take(items).astype(float)
        if not len(value) or value.min() == value.max():
            continue
        run = np.cumsum(run_starts(own)) - 1
        kept = np.flatnonzero(value >= group_max(run, value, run[-1] + 1, -np.inf).take(run) - TIE)
        items, own = items.take(kept), own.take(kept)
        best[own] = items
    firsts = np.flatnonzero(run_starts(own))
    best[own.take(firsts)] = items.take(firsts)
    return best


def ranks(order: Array) -> Array:
    """Each item's place, given the items in order."""
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    return places


def pick(values: Array, at: Array, missing: float) -> Array:
    """`values[at]`, with `missing` where `at` is -1."""
    return np.append(values, np.array(missing, values.dtype)).take(at)


def taken(table: pa.Table, rows: Array) -> pa.Table:
    """`table.take(rows)`, which would first copy each column into one piece."""
    batches, order = table.to_batches(), np.argsort(rows)
    if len(batches) < 2:
        return table.take(rows)
    starts = np.cumsum([0, *(batch.num_rows for batch in batches[:-1])])
    by_batch = zip(
        batches, np.split(rows[order], np.searchsorted(rows[order], starts[1:])), starts, strict=True
    )
    found = [batch.take(own - start) for batch, own, start in by_batch if len(own)]
    return pa.Table.from_batches(found, table.schema).take(ranks(order))


def taken_or_empty(strings: pa.Array, at: Array) -> pa.Array:
    """`pick` for strings. Arrow gives a null no bytes, so unmarked it is empty: no second copy."""
    if at.min(initial=0) >= 0 and not strings.null_count:
        return strings.take(at)
    texts = strings.take(pa.array(at, mask=at < 0))
    return pa.Array.from_buffers(texts.type, len(texts), [None, *texts.buffers()[1:]])


def commonest_first(values: pa.Array) -> pa.Array:
    """The distinct values that are not empty."""
    counts = pa.Table.from_struct_array(pc.value_counts(values.filter(pc.not_equal(values, ""))))
    return whole(counts.sort_by([("counts", "descending"), ("values", "ascending")])["values"])


def positions(values: pa.Array, known: pa.Array) -> Array:
    """Where each value is among the known ones, or -1."""
    return to_numpy(pc.index_in(values, known).fill_null(-1))


def put(column: pa.Array, rows: Array, new: pa.Array) -> pa.Array:
    chosen = np.zeros(len(column), bool)
    chosen[rows] = True
    return pc.replace_with_mask(column, pa.array(chosen), new)


def is_among(numbers: Array, wanted: Array) -> Array:
    """Like np.isin, which sorts all the numbers once more than a few are wanted."""
    if len(wanted) <= _WORTH_A_PASS_EACH:
        return np.isin(numbers, wanted, kind="sort")
    # Their last bits rule most numbers out.
    marked = np.zeros(_MARKS_PER_WANTED << len(wanted).bit_length(), bool)
    marked[wanted.astype(np.intp) & len(marked) - 1] = True
    found = marked.take(numbers.astype(np.intp) & len(marked) - 1)
    found[found] = mask(
        pc.is_in(pa.array(numbers[found]), pa.array(wanted, pa.from_numpy_dtype(numbers.dtype)))
    )
    return found
