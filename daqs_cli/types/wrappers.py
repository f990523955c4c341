"""What exports and spreadsheets put around a value, and taking it off."""

import html
import re
import string
from collections.abc import Callable
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import encode, mask
from daqs_cli.folding import drop_decimal_zero, mend_encoding, squash
from daqs_cli.patterns import any_of, matches, replaced
from daqs_cli.strings import beyond_ascii, holding, lengths, rewrite, starting_with
from daqs_cli.types.catalog import KEY, Column, column_class
from daqs_cli.types.date_styles import is_birth
from daqs_cli.types.dates import NO_DATE, parse_dates
from daqs_cli.types.filler import is_placeholder

JOINED_VALUES = r"\s+:::\s+"  # how address books put several values into one cell
# The apostrophe comes off numbers and codes, but not off '98, '90s or 't Hart.
_KEPT_AS_TEXT = r"""(?s)^="(.*)"$|^'(\d|[-+(]\d[-+\d\s().,/x]*|\d[-+\d\s().,/A-Z]{2,})$"""
_NO_DATE = r"^(?:0+[-/]0+[-/]0+|00\.00\.0+)(?:[ T]0+:00(?::00)?)?$"
_YEAR_OF_NO_DATE = any_of({"0001", *(str(date // 10_000) for date in NO_DATE)})
_FIRST_DAY = (
    r"^\s*(?:0001\D0?1\D0?1|0?1\D0?1\D0001)(?:\D|$)"  # of the calendar, which .NET stores for no date
)
# With the semicolon only, since `&copy=1` in a link is no entity.
_ENTITY = r"&(?:[A-Za-z]{2,8}|#[0-9]{2,6}|#[xX][0-9A-Fa-f]{2,5});"
_EXPONENT = r"^\s*\d[.,]\d+[eE]\+\d\d?\s*$"
LONGEST_NO = 4  # letters; in any language, so short a word in place of an address says that there is none
_CODES = ("phone", "identifier", "national_id", "postcode")  # the measures of digits that are no quantity


def unwrapped(values: pa.Array, column: Column) -> pa.Array:
    """The plain values. A cheap test of the bytes comes before each pattern, as most columns are clean."""
    values = rewrite(values, starting_with(values, b"'="), _replacing(_KEPT_AS_TEXT, r"\1\2"))
    values = rewrite(
        values, starting_with(values, b"0"), lambda some: replaced(some, _NO_DATE, "", needs="-/.")
    )
    values = rewrite(values, holding(values, "&"), _by_distinct(_unescaped))
    values = rewrite(values, beyond_ascii(values), _by_distinct(mend_encoding))
    if column.measure in _CODES or column.role == KEY:
        values = rewrite(values, holding(values, "+"), _without_exponent)
        values = rewrite(values, holding(values, "."), _as_whole_numbers)
    if column.measure in ("email", "phone"):
        is_word = ~starting_with(values, string.digits.encode()) & ~holding(values, "@")
        is_word &= mask(pc.not_equal(values, ""))
        is_word[is_word] = ~holding(values.filter(is_word), string.digits)
        values = rewrite(values, is_word, _by_distinct(_without_filler))
    if is_birth(column):
        values = rewrite(values, matches(values, _YEAR_OF_NO_DATE), _without_placeholder_dates)
    return values


def _without_placeholder_dates(values: pa.Array) -> pa.Array:
    """Whoever is born on 1900-01-01 gets a birthday card on New Year's Day, and counts as the oldest."""
    return pc.if_else(np.isin(parse_dates(values), NO_DATE) | matches(values, _FIRST_DAY), "", values)


def _without_filler(values: pa.Array) -> pa.Array:
    """A mailing tool would refuse `n/a` as an address. A remark, such as `ask Bob`, stays."""
    return pc.if_else(is_placeholder(values) | (lengths(squash(values)) <= LONGEST_NO), "", values)


def _replacing(pattern: str, replacement: str) -> Callable[[pa.Array], pa.Array]:
    return lambda values: pc.replace_substring_regex(values, pattern, replacement)


def _by_distinct(change: Callable[[pa.Array], pa.Array]) -> Callable[[pa.Array], pa.Array]:
    def changed(values: pa.Array) -> pa.Array:
        codes, distinct = encode(values)
        return change(distinct).take(codes)

    return changed


def _each(values: pa.Array, pattern: str, change: Callable[[str], str]) -> pa.Array:
    return rewrite(
        values, matches(values, pattern), lambda some: pa.array(map(change, some.to_pylist()), some.type)
    )


def _unescaped(values: pa.Array) -> pa.Array:
    def plain(text: str) -> str:
        once_escaped = re.sub(r"&(?:amp;)+", "&amp;", text)
        return re.sub(_ENTITY, lambda found: html.unescape(found[0]), once_escaped).replace("\xa0", " ")

    return _each(values, _ENTITY, plain)


def _without_exponent(values: pa.Array) -> pa.Array:
    """Written out if every digit is there. Else emptied: with zeros it would be somebody else's number."""

    def written_out(text: str) -> str:
        number = Decimal(text.strip().replace(",", "."))
        return f"{number:f}" if number.as_tuple().exponent == 0 else ""

    return _each(values, _EXPONENT, written_out)


def _as_whole_numbers(values: pa.Array) -> pa.Array:
    return rewrite(values, matches(values, r"^\d+\.0$"), drop_decimal_zero)


def holds_one_value(column: Column) -> bool:
    """Whether `a ::: b` in the column is two alternatives, and no list."""
    return column_class(column.label).contact or column.label in ("organization", "occupation", "url")
