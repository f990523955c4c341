"""Simple operations on whole arrays of strings, mostly on their bytes."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask, string_bytes, strings_from_bytes, to_numpy, whole
from daqs_cli.threads import batches_of, parallel_map

_BYTES_PER_LOOK = 32  # searching so many bytes costs as much as looking at the first of one value
_VALUES_PER_SEARCH = 2  # finding the value that one byte is in costs as much as looking through this many


def rewrite(values: pa.Array, where: Array, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Spend a costly change on only the values that need it."""
    if not where.any():
        return values
    return pc.replace_with_mask(values, pa.array(where), change(values.filter(where)))


def kept_strings(strings: pa.Array | pa.ChunkedArray, kept: Array) -> pa.Array:
    """`filter` in one piece, for strings that are not null. Arrow would copy long ones again as it grows."""
    sizes = to_numpy(pc.binary_length(strings).filter(kept))
    offsets, batches = np.append(0, np.cumsum(sizes)), batches_of(strings)
    data = np.empty(offsets[-1], np.uint8)
    masks = np.split(kept, np.cumsum([len(batch) for batch in batches[:-1]], dtype=int))
    ends = offsets[np.cumsum([np.count_nonzero(some) for some in masks])]

    def copy(at: int) -> None:
        piece = string_bytes(batches[at].filter(masks[at]))[0]
        data[ends[at] - len(piece) : ends[at]] = piece

    parallel_map(copy, range(len(batches)))
    return strings_from_bytes(data, offsets)


def beyond_ascii(values: pa.Array) -> Array:
    """Which values have other characters. Most columns have none, which one look at their bytes shows."""
    if _is_all_ascii(values):
        return np.zeros(len(values), bool)
    return mask(pc.invert(pc.string_is_ascii(values)))


def _is_all_ascii(values: pa.Array) -> bool:
    return bool(string_bytes(values)[0].max(initial=0) < 128)


def holding(values: pa.Array | pa.ChunkedArray, characters: str) -> Array:
    """Which values hold any of these ASCII characters: a quick way past most patterns."""
    data, offsets = string_bytes(values)
    text, found = data.tobytes(), np.zeros(len(values), bool)
    if not (present := [byte for byte in characters.encode() if byte in text]):
        return found
    hits = data == present[0]
    for byte in present[1:]:
        hits |= data == byte
    if np.count_nonzero(hits) * _VALUES_PER_SEARCH < len(values):
        found[np.searchsorted(offsets, np.flatnonzero(hits).astype(offsets.dtype), "right") - 1] = True
    else:
        filled = np.flatnonzero(offsets[1:] > offsets[:-1])
        found[filled] = np.logical_or.reduceat(hits, offsets[filled])
    return found


def starting_with(values: pa.Array, first_bytes: bytes) -> Array:
    data, offsets = string_bytes(values)
    is_short = len(data) <= _BYTES_PER_LOOK * len(values)
    if not len(data) or (is_short and not any(map(data.tobytes().__contains__, first_bytes))):
        return np.zeros(len(values), bool)
    wanted = np.zeros(256, bool)
    wanted[list(first_bytes)] = True
    return wanted.take(data.take(offsets[:-1], mode="clip")) & (offsets[1:] > offsets[:-1])


def concatenated(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def lengths(values: pa.Array) -> Array:
    return to_numpy(pc.utf8_length(values).fill_null(0))


def opening(values: pa.Array, characters: int) -> pa.Array:
    """In ASCII text the bytes are the characters, and need not be counted."""
    if _is_all_ascii(values):
        return pc.binary_slice(whole(values).view(pa.binary()), 0, characters).view(pa.string())
    return pc.utf8_slice_codeunits(values, 0, characters)


def total_bytes(values: pa.Array) -> int:
    return len(string_bytes(values)[0])


def null_where(values: pa.Array, unwanted: Array) -> pa.Array:
    return pc.if_else(pa.array(unwanted), pa.scalar(None, pa.string()), values) if unwanted.any() else values


def first_filled(*options: pa.Array) -> pa.Array:
    chosen = options[0]
    for option in options[1:]:
        chosen = pc.if_else(pc.equal(chosen, ""), option, chosen)
    return chosen


def whole_numbers(numerals: pa.Array) -> Array:
    """Strings of up to 18 digits as integers; the empty string is 0."""
    return to_numpy(pc.cast(pc.ascii_lpad(numerals, 1, "0"), pa.int64()))


def trim_separators(values: pa.Array) -> pa.Array:
    return pc.utf8_trim(values, ' ,;"\t\r\n')


def cut(values: pa.Array, *places: Array) -> list[pa.Array]:
    """The pieces into which these places cut each value. Places count bytes from its start."""
    data, offsets = string_bytes(values)
    starts = np.column_stack([offsets[:-1], *(offsets[:-1] + place for place in places)])
    pieces = strings_from_bytes(data, np.append(starts, offsets[-1]))
    return [pieces.take(np.arange(at, len(pieces), len(places) + 1)) for at in range(len(places) + 1)]


def join_filled(parts: list[pa.Array], separator: str) -> pa.Array:
    text = parts[0]
    for part in parts[1:]:
        between = pc.if_else((lengths(text) > 0) & (lengths(part) > 0), separator, "")
        text = pc.binary_join_element_wise(text, part, between)
    return text
