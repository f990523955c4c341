"""Hashes of strings and rows, and codes from hashes. Run folders store them, so they must not change."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, group_any, string_bytes
from daqs_cli.strings import kept_strings
from daqs_cli.threads import in_batches, parallel_map

# The multipliers of the SplitMix64 finaliser.
_MIX_FIRST, _MIX_SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # for Fibonacci hashing: a product with it has well-spread high bits
GOLDEN_32 = 0x9E3779B1
_STRINGS_WORTH_A_STEP = 20  # a step in numpy costs as much as this many in Python
_FEW_TO_HASH = 16_384  # for so few, the table of Arrow stays in the cache
_MOSTLY_DISTINCT = 0.5
_WORDS_AT_ONCE = 8  # of a long string: one line of the cache
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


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
    return codes, kept_strings(strings, group_any(places, len(strings)))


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


def _windows(data: Array, size: int) -> Array:
    """At each place in the data, so many bytes from there on."""
    padded = np.concatenate([data, np.zeros(size, np.uint8)])
    return np.ndarray(len(data) + 1, f"V{size}", padded, strides=(1,))


def eight_bytes(data: Array) -> Callable[[Array, Array], Array]:
    """A function from places in the data, and sizes, to the bytes there as one number. Sizes stop at 8."""
    words = _windows(data, 8).view("<u8")
    return lambda starts, sizes: words[starts] & _LOW_BYTES.take(sizes, mode="clip")


def _hash_batch(strings: pa.Array | pa.ChunkedArray, most_bytes: int | None) -> Array:
    """Eight bytes at a time are mixed into the hash of the length."""
    data, offsets = string_bytes(strings)
    starts, left = offsets[:-1].astype(np.intp), np.diff(offsets).astype(np.intp)
    windows = _windows(data, 8 * _WORDS_AT_ONCE)
    words = np.ndarray(len(windows), "<u8", windows.base, strides=(1,))
    hashes = mix((words[starts] & _LOW_BYTES.take(left, mode="clip")) + left.view(np.uint64) * _MIX_FIRST)
    left = np.minimum(left, most_bytes) if most_bytes else left
    longer = np.flatnonzero(left > 8)
    starts, left, states = starts.take(longer) + 8, left.take(longer) - 8, hashes.take(longer)
    while len(longer) > _STRINGS_WORTH_A_STEP:
        if left.mean() > windows.itemsize / 2:
            columns = windows[starts].view("<u8").reshape(-1, _WORDS_AT_ONCE).T
        else:
            columns = words[starts][None]
        for column in columns:
            if (least := left.min()) < 8:
                column = column & _LOW_BYTES.take(left, mode="clip")
            states = mix(states ^ column) if least > 0 else np.where(left > 0, mix(states ^ column), states)
            left -= 8
        starts += 8 * len(columns)
        if least <= 8:
            hashes[longer], more = states, np.flatnonzero(left > 0)
            longer, starts, left, states = (each.take(more) for each in (longer, starts, left, states))
    for place, start, size, state in zip(*(a.tolist() for a in (longer, starts, left, states)), strict=True):
        hashes[place] = _hash_on(state, data[start : start + size].tobytes())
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
    for hashes in parallel_map(lambda column: hash_strings(column, most_bytes), table.columns):
        total += hashes
    return mix(total)
