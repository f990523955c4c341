"""Regular expressions on whole arrays of strings."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask, string_bytes, to_numpy, whole
from daqs_cli.strings import cut, holding, rewrite, trim_separators
from daqs_cli.threads import even_slices, parallel_map

Parts = dict[str, pa.Array]  # the parts of each value, by name; empty where one is absent
_WORTH_SHARING = 100_000  # values; each share compiles the pattern again
# Each with its category and its members in ASCII.
_UNICODE_CLASSES = {
    r"\pL": ("L", "A-Za-z"),
    r"\p{Lu}": ("Lu", "A-Z"),
    r"\p{Ll}": ("Ll", "a-z"),
    r"\pN": ("N", "0-9"),
}
_MOST_BYTES_LISTED, _MOST_LETTERS_LISTED = 100_000, 200  # listing more would take longer than it saves
_ESCAPE = r"\\p(?:\w|\{\w+\})|\\."


def any_of(options: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(options, key=lambda option: (-len(option), option))) + ")"


def replaced(values: pa.Array, pattern: str, replacement: str, needs: str = "") -> pa.Array:
    """For a pattern that few values match: finding those is three times as quick as replacing in all."""
    return rewrite(
        values,
        matches(values, pattern, needs),
        lambda some: pc.replace_substring_regex(some, _fitted(pattern, some), replacement),
    )


def _fitted(pattern: str, values: pa.Array) -> str:
    """A class of all the world's letters is slow to compile and to run. Most columns need few of them."""
    if r"\p" not in pattern:
        return pattern
    data = string_bytes(values)[0]
    if np.count_nonzero(beyond := data >= 128) > _MOST_BYTES_LISTED:
        return pattern
    present = set(data[beyond].tobytes().decode())
    present |= {other for each in present for other in each.swapcase() if not other.isascii()}  # for (?i)
    return _narrowed(pattern, "".join(sorted(present))) if len(present) <= _MOST_LETTERS_LISTED else pattern


@lru_cache(maxsize=1024)
def _narrowed(pattern: str, present: str) -> str:
    """With each class of Unicode cut down to ASCII and these characters."""
    members = {
        escape: plain + "".join(each for each in present if unicodedata.category(each).startswith(category))
        for escape, (category, plain) in _UNICODE_CLASSES.items()
    }

    def narrowed(found: re.Match[str]) -> str:
        if found[0].startswith("["):
            return re.sub(_ESCAPE, lambda escape: members.get(escape[0], escape[0]), found[0])
        return f"[{members[found[0]]}]" if found[0] in members else found[0]

    return re.sub(rf"\[(?:\\.|[^\]\\])+\]|{_ESCAPE}", narrowed, pattern)


def _in_shares(search: Callable[..., pa.Array], values: pa.Array, pattern: str) -> pa.Array | pa.ChunkedArray:
    """Each core searches a share of a long column."""
    fitted = _fitted(pattern, values)
    if len(values) < _WORTH_SHARING:
        return search(values, fitted)
    shares = even_slices(len(values), len(values))
    return pa.chunked_array(parallel_map(lambda share: whole(search(values[share], fitted)), shares))


def extract(values: pa.Array, pattern: str) -> dict[str, pa.Array]:
    """The pattern's named groups; all empty where it does not match."""
    found = whole(_in_shares(pc.extract_regex, values, pattern))
    return {field.name: part.fill_null("") for field, part in zip(found.type, found.flatten(), strict=True)}


def matches(values: pa.Array, pattern: str, needs: str = "") -> Array:
    """With `needs`, only the values that hold one of these ASCII characters can match, and are searched."""
    if needs:
        found = holding(values, needs)
        found[found] = matches(values.filter(found), pattern) if found.any() else False
        return found
    # Each call compiles its pattern, which can take longer than thousands of values do.
    return mask(_in_shares(pc.match_substring_regex, values, pattern)) if len(values) else np.zeros(0, bool)


def first_fit(
    values: pa.Array, labels: tuple[str, ...], patterns: list[str], otherwise: str = "", needs: str = ""
) -> Parts:
    """Each value's parts by the first pattern that matches it. With none, it is all the part `otherwise`."""
    blank = pa.repeat("", len(values))
    parts = dict.fromkeys(labels, blank)
    waiting = pc.not_equal(values, "").to_numpy(zero_copy_only=False)
    possible = holding(values, needs) if needs else waiting
    for pattern in patterns:
        fits = waiting & possible
        fits[fits] = matches(values.filter(fits), pattern)
        if fits.any():
            for label, part in extract(values.filter(fits), pattern).items():
                parts[label] = pc.replace_with_mask(parts[label], pa.array(fits), trim_separators(part))
            waiting &= ~fits
    if otherwise:
        parts[otherwise] = pc.if_else(waiting, trim_separators(values), parts[otherwise])
    return parts


def take_out(
    values: pa.Array, before: str, wanted: str, after: str, leaving: str = "", needs: str = ""
) -> tuple[pa.Array, pa.Array]:
    """The values without the first wanted piece, and that piece."""
    found, piece = matches(values, f"{before}{wanted}{after}", needs), pa.repeat("", len(values))
    if not found.any():
        return values, piece
    some = values.filter(found)
    # A pattern that also took the head and the tail would be five times as slow.
    span = pc.extract_regex_span(some, _fitted(f"(?s){before}(?P<piece>{wanted}){after}", some)).field(
        "piece"
    )
    start, size = to_numpy(span.flatten()).reshape(-1, 2).T
    head, taken, tail = cut(some, start, start + size)
    rest = pc.binary_join_element_wise(head, tail, leaving)
    return pc.replace_with_mask(values, found, trim_separators(rest)), pc.replace_with_mask(
        piece, found, trim_separators(taken)
    )
