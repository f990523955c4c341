"""Tests on columns of text that look at their bytes, where a regular expression would be slow."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Change = Callable[[pa.StringArray], pa.StringArray]


def layout_of(cells: pa.StringArray) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of all cells, end to end, and where each cell starts in them (and the last one ends)."""
    _, offsets, content = cells.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(cells) + 1, cells.offset * 4)
    return np.frombuffer(content or b"", np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def starting_with(cells: pa.StringArray, first_bytes: bytes) -> np.ndarray:
    content, bounds = layout_of(cells)
    if not len(content):
        return np.zeros(len(cells), bool)
    wanted = np.zeros(256, bool)
    wanted[list(first_bytes)] = True
    return wanted.take(content.take(bounds[:-1], mode="clip")) & (bounds[1:] > bounds[:-1])


def containing(cells: pa.StringArray, any_of: bytes) -> np.ndarray:
    content, bounds = layout_of(cells)
    text = content.tobytes()
    found = np.zeros(len(cells), bool)
    for byte in any_of:
        if byte in text:
            found[np.searchsorted(bounds, np.flatnonzero(content == byte), "right") - 1] = True
    return found


def rewrite(cells: pa.StringArray, chosen: np.ndarray, change: Change) -> pa.StringArray:
    """Apply `change` to the chosen cells alone, which are usually few or none."""
    if not chosen.any():
        return cells
    mask = pa.array(chosen)
    return pc.replace_with_mask(cells, mask, change(cells.filter(mask)))


def concatenated(*parts: pa.StringArray | str) -> pa.StringArray:
    return pc.binary_join_element_wise(*parts, "")
