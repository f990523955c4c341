"""The array operations that stand in for loops over rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import local
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Array = NDArray[Any]
Item = TypeVar("Item")
Result = TypeVar("Result")

# The multipliers of the SplitMix64 finaliser.
_MIX_FIRST, _MIX_SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
# Scores this close are a tie; sums taken in another order differ by far less.
TIE = 1e-9
_STRINGS_WORTH_A_STEP = 20  # a step in numpy costs as much as this many in Python
_MARKS_PER_WANTED = 16
_WORTH_A_PASS_EACH = 4  # comparing all numbers with each of so many beats hashing them
# The arrays of a step stay in the processor's cache. In smaller batches, threads spend their time handing
# each other the interpreter lock.
VALUES_PER_BATCH, BYTES_PER_BATCH = 65_536, 8_000_000
_FEW_TO_SEARCH = 4_096  # these stay in the cache
_WORTH_A_THREAD = 20_000  # items of an array; handing the interpreter lock over takes as long as fewer do
_FEW_TO_HASH = 16_384  # for so few, the table of Arrow stays in the cache
_MOSTLY_DISTINCT = 0.8
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_this_thread = local()


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item], array_size: int = _WORTH_A_THREAD
) -> list[Result]:
    """Results in the order of the items. Arrow, numpy and rapidfuzz release the interpreter lock.

    `array_size` is about that of the arrays on which the function works, where they may be small.
    """
    items, is_alone = list(items), pa.cpu_count() == 1 or getattr(_this_thread, "works_alone", False)
    if is_alone or len(items) < 2 or array_size < _WORTH_A_THREAD:
        return [function(item) for item in items]
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(function, items))


def longest_first(
    function: Callable[[Item], Result], items: Sequence[Item], sizes: Sequence[int]
) -> list[Result]:
    """As `parallel_map`, so that no core is left with a long job while the others have ended."""
    order = np.argsort(sizes, kind="stable")[::-1]
    results = parallel_map(lambda at: function(items[at]), order)
    return [results[place] for place in ranks(order)]


def alone(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a function so that it starts no threads of its own."""
    before, _this_thread.works_alone = getattr(_this_thread, "works_alone", False), True
    try:
        return function(*arguments)
    finally:
        _this_thread.works_alone = before


def flat_parallel_map(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """If the items fill the cores, more threads would only wait for each other."""
    return parallel_map(partial(alone, function) if len(items) >= pa.cpu_count() else function, items)


@contextmanager
def meanwhile(function: Callable[..., Result], *arguments: Any) -> Iterator[Future[Result]]:
    """Work that goes on beside the block, in the gaps that it leaves the cores."""
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(alone, function, *arguments)
        del arguments  # so that they are freed when the work ends
        yield future


def whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def batches_of(
    values: pa.Array | pa.ChunkedArray, most: int = VALUES_PER_BATCH
) -> list[pa.Array | pa.ChunkedArray]:
    """At least one. Long values make shorter batches."""
    size = max(1, min(most, len(values) * BYTES_PER_BATCH // (values.nbytes + 1)))
    # Chunks of about that size are not joined, which would copy them.
    is_chunked = isinstance(values, pa.ChunkedArray) and 0 < size * values.num_chunks <= 2 * len(values)
    chunks = values.chunks if is_chunked else [values]
    return [chunk[some] for chunk in chunks for some in _slices(len(chunk), -(-len(chunk) // size) or 1)]


def _slices(count: int, parts: int) -> list[slice]:
    return [slice(count * at // parts, count * (at + 1) // parts) for at in range(parts)]


def even_slices(count: int, most: int) -> list[slice]:
    """Slices of `most` items or fewer, as many for each core as for any other unless they get too short."""
    cores = pa.cpu_count()
    return _slices(
        count, max(min(-(-count // (most * cores)) * cores, count // _WORTH_A_THREAD), -(-count // most))
    )


def in_batches(
    function: Callable[[Any], Array], values: pa.Array | pa.ChunkedArray, size: int = VALUES_PER_BATCH
) -> Array:
    """For a function that gives one number for each value, regardless of the others."""
    return np.concatenate(flat_parallel_map(function, batches_of(values, size)))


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


def _holders_by_arrow(hashes: Array) -> Array:
    codes, distinct = encode(pa.array(hashes))
    places = np.empty(len(distinct), np.int32)
    places[codes[::-1]] = np.arange(len(codes), dtype=np.int32)[::-1]
    return places.take(codes)


def _holders(hashes: Array) -> Array:
    """For each hash, the first place that has it.

    Most get a slot of their own in a table, which is twice as quick as the growing table of Arrow.
    """
    if len(hashes) <= _FEW_TO_HASH:
        return _holders_by_arrow(hashes)
    bits = len(hashes).bit_length() + 1
    slots, table = (hashes >> np.uint64(64 - bits)).view(np.int64), np.empty(1 << bits, np.int32)
    table[slots[::-1]] = np.arange(len(hashes), dtype=np.int32)[::-1]
    holders = table.take(slots)
    ousted = np.flatnonzero(hashes.take(holders) != hashes)
    holders[ousted] = ousted.take(_holders_by_arrow(hashes.take(ousted)))
    return holders


def encode_hashes(hashes: Array) -> tuple[Array, Array]:
    """Each hash's code, and for each code the first place that has it. A hash of 0 has code -1."""
    holders, codes = _holders(hashes), np.arange(len(hashes), dtype=np.int32)
    places = np.flatnonzero((holders == codes) & (hashes != 0))
    codes.fill(-1)
    codes[places] = np.arange(len(places), dtype=np.int32)
    return codes.take(holders), places


def encode_strings(strings: pa.Array | pa.ChunkedArray) -> tuple[Array, pa.Array]:
    """As `encode`. Many different strings are told apart twice as fast by their hashes."""
    few = strings.null_count or len(strings) <= 4 * _FEW_TO_HASH
    if few or len(pc.unique(strings.slice(0, _FEW_TO_HASH))) < _MOSTLY_DISTINCT * _FEW_TO_HASH:
        return encode(strings)
    codes, places = encode_hashes(hash_strings(strings) | np.uint64(1))
    return codes, whole(strings.filter(group_any(places, len(strings))))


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


def mix(numbers: Array) -> Array:
    """Scramble 64-bit numbers, so that any range of their bits serves as a hash."""
    mixed = numbers.astype(np.uint64, copy=False)
    mixed = mixed ^ (mixed >> np.uint64(30))
    mixed *= _MIX_FIRST
    mixed ^= mixed >> np.uint64(27)
    mixed *= _MIX_SECOND
    mixed ^= mixed >> np.uint64(31)
    return mixed


def hash_strings(strings: pa.Array | pa.ChunkedArray, most_bytes: int | None = None) -> Array:
    """A 64-bit hash of each string, the same on every run. Empty and null hash to 0.

    With `most_bytes`, the rest of a longer string counts only by its length.
    """
    return in_batches(lambda batch: _hash_batch(batch, most_bytes), strings)


def eight_bytes(data: Array) -> Callable[[Array, Array], Array]:
    """A function from places in the data, and sizes, to the bytes there as one number. Sizes stop at 8."""
    padded = np.concatenate([data, np.zeros(8, np.uint8)])
    words = np.ndarray(len(data) + 1, "<u8", padded, strides=(1,))
    return lambda starts, sizes: words[starts] & _LOW_BYTES.take(sizes, mode="clip")


def _hash_batch(strings: pa.Array | pa.ChunkedArray, most_bytes: int | None) -> Array:
    data, offsets = string_bytes(strings)
    read, starts, left = eight_bytes(data), offsets[:-1].astype(np.intp), np.diff(offsets).astype(np.intp)
    hashes = mix(read(starts, left) + left.astype(np.uint64) * _MIX_FIRST)
    left = np.minimum(left, most_bytes) if most_bytes else left
    longer = np.flatnonzero(left > 8)
    starts, left, states = starts[longer], left[longer], hashes[longer]
    while len(longer) > _STRINGS_WORTH_A_STEP:
        starts, left = starts + 8, left - 8
        states = mix(states ^ read(starts, left))
        if left.min() <= 8:
            hashes[longer], more = states, np.flatnonzero(left > 8)
            longer, starts, left, states = longer[more], starts[more], left[more], states[more]
    for place, start, size, state in zip(*(a.tolist() for a in (longer, starts, left, states)), strict=True):
        hashes[place] = _hash_on(state, data[start + 8 : start + size].tobytes())
    return hashes


def _hash_on(state: int, rest: bytes) -> int:
    """The remaining steps of `hash_strings` for one string, with `mix` in Python's integers."""
    first, second, low = int(_MIX_FIRST), int(_MIX_SECOND), 2**64 - 1
    for word in np.frombuffer(rest + bytes(-len(rest) % 8), "<u8").tolist():
        state ^= word
        state = (state ^ state >> 30) * first & low
        state = (state ^ state >> 27) * second & low
        state ^= state >> 31
    return state


def hash_rows(table: pa.Table, most_bytes: int | None = None) -> Array:
    """A hash of each row's cells that ignores empty cells and the names and order of the columns."""
    total = np.zeros(table.num_rows, np.uint64)
    for hashes in flat_parallel_map(lambda column: hash_strings(column, most_bytes), table.columns):
        total += hashes
    return mix(total)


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
    if at.min(initial=0) >= 0:
        return strings.take(at)
    texts = strings.take(pa.array(at, mask=at < 0))
    return pa.Array.from_buffers(texts.type, len(texts), [None, *texts.buffers()[1:]])


def texts_at(values: pa.Array, at: Array) -> pa.Array:
    """`values[at]`, empty where `at` is -1."""
    return values.take(pa.array(at, mask=at < 0)).fill_null("")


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
