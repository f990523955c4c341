"""What every type is made of: its cells, the pieces that are compared, and its rules for merging."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, group_any, group_max, mask, to_numpy
from daqs_cli.folding import digits, is_garbled, squash
from daqs_cli.hashing import encode_strings, hash_strings, mix
from daqs_cli.patterns import matches
from daqs_cli.strings import lengths
from daqs_cli.types.catalog import Column

UNTIDY = r"^\s|\s$|\s\s|[<>]|^mailto:|^\d+\.0$"
SHOUTED_WORD = r"\p{Lu}{4}"


@dataclass(frozen=True)
class Cells:
    """A column as codes into its distinct values, so that each value is worked on once."""

    codes: Array
    values: pa.Array  # after cleaning, null stands for a missing value

    @classmethod
    def of(cls, column: pa.Array | pa.ChunkedArray) -> "Cells":
        return cls(*encode_strings(column))

    @classmethod
    def missing(cls, rows: int) -> "Cells":
        return cls(np.zeros(rows, np.int32), pa.nulls(1, pa.string()))

    def map(self, function: Callable[[pa.Array], pa.Array]) -> "Cells":
        return Cells(self.codes, function(self.values))

    def part(self, values: pa.Array) -> "Cells":
        """One piece of each value. Pieces repeat more than wholes, so they are encoded anew."""
        codes, distinct = encode_strings(values.fill_null(""))
        return Cells(codes.take(self.codes), distinct)

    @property
    def filled(self) -> Array:
        return mask(self.values.is_valid()).take(self.codes)

    def where(self, kept: Array) -> "Cells":
        values = pa.concat_arrays([self.values, pa.nulls(1, pa.string())])
        return Cells(np.where(kept, self.codes, len(self.values)), values)

    def filled_from(self, other: "Cells") -> "Cells":
        codes = np.where(self.filled, self.codes, other.codes + len(self.values))
        return Cells(codes, pa.concat_arrays([self.values, other.values]))

    def with_rows(self, rows: Array, other: "Cells") -> "Cells":
        """With the other's cells in these rows."""
        codes = self.codes.copy()
        codes[rows] = other.codes + len(self.values)
        return Cells(codes, pa.concat_arrays([self.values, other.values]))

    def equals(self, other: "Cells") -> Array:
        codes, _ = encode(pa.concat_arrays([self.values, other.values]))
        ours, theirs = codes[self.codes], codes[other.codes + len(self.values)]
        return (ours == theirs) & (ours >= 0)

    def mean(self, per_value: pa.Array | Array) -> float:
        """The mean over rows of a number known for each value."""
        numbers = per_value if isinstance(per_value, np.ndarray) else to_numpy(per_value)
        return float(numbers[self.codes].mean()) if len(self.codes) else 0.0


@dataclass(frozen=True)
class Piece:
    """One table's cleaned values for one field."""

    field: str
    measure: str
    cells: Cells


Evidence = list[tuple[Column, pa.Array | pa.ChunkedArray]]  # the columns of one table that are compared


class Abbreviation(NamedTuple):
    """How to tell that a value says only part of what another says."""

    may_be_short: Callable[[pa.Array], Array]
    shortens: Callable[[pa.Array, pa.Array], Array]  # given the short and the full values


def letter_counts(values: pa.Array) -> Array:
    return lengths(squash(values)) - lengths(digits(values))


def case_ranks(values: pa.Array, is_code: Array | bool = False) -> Array:
    """Mixed case is best and lower case worst, but a code belongs in capitals."""
    lower, upper = mask(pc.utf8_is_lower(values)), mask(pc.utf8_is_upper(values))
    return np.select([upper & is_code, upper, lower, matches(values, SHOUTED_WORD)], [4, 1, 0, 2], 3)


@dataclass(frozen=True, kw_only=True)
class ValueType:
    """What a class knows beyond its measure. By default a cell is compared and merged as a whole."""

    pieces: Callable[[Cells], list[Piece]] | None = None  # takes a cell apart for matching
    case_ranks: Callable[[pa.Array], Array] = case_ranks  # higher for a better use of capitals
    inverted: str | None = None  # the pattern of a second order of writing, such as `Last, First`
    key: Callable[[pa.Array], pa.Array] | None = None  # pools spellings, in place of the measure's key
    abbreviations: tuple[Abbreviation, ...] = ()
    # What the measure's key leaves out and yet tells two values apart, such as an extension; empty if unsaid.
    details: tuple[Callable[[pa.Array], pa.Array], ...] = ()
    impersonal: Callable[[pa.Array], Array] | None = None  # values that lose to a person's own
    has_typos: bool = False  # words have; two codes that differ by one character are both real
    dictionaries: tuple[str, ...] = ()  # those that hold a rightly spelt value, or its first and last word

    def mostly_inverted(self, values: pa.Array) -> bool:
        return self.inverted is not None and 2 * int(matches(values, self.inverted).sum()) > len(values)

    def variants(self, spellings: pa.Array, codes: Array, group: Array) -> Array:
        """For rows in numbered groups of one key: equal numbers, unless the group disagrees on a detail."""
        variant = np.zeros(len(codes), np.uint64)
        for detail in self.details:
            said = hash_strings(detail(spellings))[codes]
            conflicting = (said > 0) & (said != group_max(group, said, len(group), 0)[group])
            variant = mix(variant + said * group_any(group[conflicting], len(group))[group])
        return variant

    def spelling_ranks(self, values: pa.Array, inverted: bool) -> Array:
        """A different rank for each spelling, highest for the best. `inverted` is the column's habit."""
        letters, untidy = letter_counts(values), matches(values, UNTIDY)
        if self.inverted:
            untidy = untidy | (matches(values, self.inverted) != inverted)
        merits = [
            ~is_garbled(values),
            ~untidy,
            ~mask(pc.string_is_ascii(values)) & (letters > 0),  # accents
            self.case_ranks(values),
            np.minimum(letters, 255),  # Street rather than St
            mask(pc.starts_with(values, "0")),  # which spreadsheets drop
            np.minimum(lengths(values), 255),
        ]
        rank = np.zeros(len(values), np.int64)
        for merit in merits:
            rank = rank * (int(merit.max(initial=0)) + 1) + merit
        # The result stays below 2**53, so that it survives being compared as a float.
        return rank << 30 | (hash_strings(values) >> np.uint64(34)).astype(np.int64)
