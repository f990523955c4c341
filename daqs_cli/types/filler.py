"""Values that people type when they have none."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask, pack, string_bytes, whole
from daqs_cli.folding import squash
from daqs_cli.strings import lengths, null_where, starting_with
from daqs_cli.threads import in_batches
from daqs_cli.word_lists import word_list

# A large family may share a phone; this many different surnames do not.
STRANGERS = 5
# Birth dates recur by chance, so filler must also be this many times commoner than the typical value.
TIMES_TYPICAL = 4
ALWAYS_SUSPECT_SHARE = 0.05  # of the rows; where all give the sender's phone, that is the typical value
# A value is somebody's own if one name has more than one in this many of its rows.
OWNER_ONE_IN = 3
# No real Na or Null fills this share of a column, and this many rows of a short one.
COMMONEST_NAME_SHARE, FEWEST_MARKERS = 0.02, 3
_PANDAS_MARKERS = ("NaN", "NaT")  # in this case alone: Nan and Nat are names


@cache
def _placeholders(unless_name: bool) -> pa.Array:
    doubtful = [] if unless_name else word_list("placeholders_or_names")
    return pa.array(["", *word_list("placeholders"), *doubtful])


@cache
def _markers(*list_names: str) -> tuple[pa.Array, bytes]:
    """In any case, and the bytes that they start with."""
    words, cases = (
        [word for name in list_names for word in word_list(name)],
        (str, str.lower, str.upper, str.title),
    )
    markers = [*(case(word) for word in words for case in cases), *_PANDAS_MARKERS]
    return pa.array(markers), bytes({marker.encode()[0] for marker in markers})


def is_marker(values: pa.Array | pa.ChunkedArray, or_name: bool = False) -> Array:
    """Which cells are a program's word for a missing value; with `or_name`, also NA, Null and their like."""
    lists = ["missing_markers", "placeholders_or_names"] if or_name else ["missing_markers"]
    markers, first_bytes = _markers(*lists)
    longest = pc.max(pc.binary_length(markers)).as_py()

    def among(some: pa.Array | pa.ChunkedArray) -> Array:
        found = starting_with(some := whole(some), first_bytes)
        found &= np.diff(string_bytes(some)[1]) <= longest
        if found.any():
            found[found] = mask(pc.is_in(some.filter(found), markers))
        return found

    return in_batches(among, values)


def without_markers(codes: Array, values: pa.Array) -> pa.Array:
    """A column's distinct values, empty where they stand for a missing one.

    Na and Null are names too. They are not if many rows have them, or if their case is not the column's.
    """
    missing = is_marker(values, or_name=True)
    if not missing.any():
        return values
    rows = np.bincount(codes, minlength=len(values))
    stands_out = rows >= max(FEWEST_MARKERS, COMMONEST_NAME_SHARE * len(codes))
    others = ~missing & (lengths(values) > 0)
    for in_one_case in (mask(pc.utf8_is_upper(values)), mask(pc.utf8_is_lower(values))):
        stands_out |= in_one_case & (2 * in_one_case[others].sum() < others.sum())
    return pc.if_else(missing & (stands_out | is_marker(values)), "", values)


def is_placeholder(values: pa.Array) -> Array:
    return mask(pc.is_in(squash(values), _placeholders(unless_name=False))) | is_marker(values)


def without_placeholders(squashed: pa.Array, unless_name: bool = False) -> pa.Array:
    """Null for filler. With `unless_name`, the surname Null and the country NA stay."""
    return null_where(squashed, mask(pc.is_in(squashed, _placeholders(unless_name))))


def held_by_strangers(values: Array, names: Array, value_count: int, least_share: float = 0) -> Array:
    """Which values stand under many unrelated names, from each row's value code and name code.

    A loyal customer's email is frequent too, but its rows repeat one name and its misspellings.
    """
    known = (values >= 0) & (names >= 0)
    values, names = values[known], names[known]
    rows = np.bincount(values, minlength=value_count)
    return under_many_names(values, names, rows, rows >= fewest_rows(rows[rows > 0], least_share))


def fewest_rows(rows: Array, least_share: float) -> float:
    """The fewest rows in which a value can be filler, given the row count of each value of its field."""
    typical = float(np.median(rows)) if len(rows) else 0
    outstanding = min(TIMES_TYPICAL * typical, ALWAYS_SUSPECT_SHARE * rows.sum())
    return max(STRANGERS, outstanding, least_share * rows.sum())


def under_many_names(values: Array, names: Array, rows: Array, suspect: Array) -> Array:
    """Which `suspect` values stand under many names, none of which has a large share of their `rows`."""
    chosen = suspect[values]
    holdings, counts = np.unique(pack(values[chosen], names[chosen]), return_counts=True)
    commonest = np.zeros(len(rows), np.int64)
    np.maximum.at(commonest, holdings >> 32, counts)
    different_names = np.bincount(holdings >> 32, minlength=len(rows))
    return (different_names >= STRANGERS) & (OWNER_ONE_IN * commonest <= rows)
