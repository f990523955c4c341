"""Telephone numbers, compared as the national number."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Prefix

from daqs_cli.arrays import Array, mask
from daqs_cli.classes.measure import AFFILIATE, BRANCH, HOUSEHOLD, NEIGHBOUR, Group, Level, Measure
from daqs_cli.classes.pairs import Pairs, part_of_other, within_edits
from daqs_cli.classes.text import digits, drop_decimal_zero, matches, rewrite, whole_numbers, word_list

FEWEST_DIGITS = 6
MOST_DIGITS = 17  # fifteen by the standard, after the 00 that opens an international call
_POWERS = 10 ** np.arange(19)
_EXTENSION = r"(?i)(\d)[\s,;(]*(?:x|ext|extension|#|poste|dw)[.:\s]*\d+\)?\s*$"
# A spreadsheet that shows 4.91511E+12 has thrown the last digits away.
_ROUNDED = r"^\s*\d[.,]\d+[eE]\+\d+\s*$"


@cache
def _country_code_lengths() -> Array:
    """By the number's first two digits: no country code is the beginning of another."""
    code_lengths = np.full(100, 3)
    code_lengths[10:20] = code_lengths[70:80] = 1
    code_lengths[[int(code) for code in word_list("two_digit_country_codes")]] = 2
    return code_lengths


def _digit_count(numbers: Array) -> Array:
    return np.searchsorted(_POWERS, numbers, side="right")


def _without_notes(values: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(pc.replace_substring_regex(values, _EXTENSION, r"\1"), _ROUNDED, "")


def clean_phone(values: pa.Array) -> pa.Array:
    values = rewrite(drop_decimal_zero(values), matches(values, "[A-Za-z#]"), _without_notes)
    numerals = pc.utf8_slice_codeunits(digits(values), 0, MOST_DIGITS)
    numbers = whole_numbers(numerals)  # as a number it sheds its leading zeros
    international = np.flatnonzero(
        mask(pc.starts_with(pc.ascii_ltrim(values, " ('"), "+")) | mask(pc.starts_with(numerals, "00"))
    )
    length = np.maximum(_digit_count(numbers[international]), 3)
    code_length = _country_code_lengths()[numbers[international] // _POWERS[length - 2]]
    numbers = numbers.copy()
    numbers[international] %= _POWERS[length - code_length]
    # North America and Russia dial 1, 7 or 8 before ten digits.
    trunk = numbers // _POWERS[10]
    numbers = np.where((trunk == 1) | (trunk == 7) | (trunk == 8), numbers % _POWERS[10], numbers)
    one_digit_repeated = numbers % 10**7 % 1_111_111 == 0
    counted_off = np.isin(
        numbers, [int("1234567890"[:count]) for count in range(6, 11)] + [987654321, 9876543210]
    )
    filler = one_digit_repeated | counted_off | (numbers < _POWERS[FEWEST_DIGITS - 1])
    return pc.cast(pa.array(numbers, mask=filler), pa.string())


def _neighbouring(pairs: Pairs) -> Array:
    return pairs.also(pairs.edits <= 2, lambda some: some.measure(Prefix.similarity) >= some.longer - 2)


PHONE = Measure(
    "phone",
    clean_phone,
    (
        Level("with and without a prefix", part_of_other(7), 0.02, 1e-6, variants=1),
        # Firms and families are given runs of numbers.
        Level("neighbouring number", _neighbouring, 0.006, 1e-4, most_bits=0),
        Level("one typo apart", within_edits(1, from_length=7), 0.03, 1e-4),
    ),
    m_different=0.2,
    u_same=1e-5,
    group=Group.LINE,
    shared={HOUSEHOLD: 0.6, NEIGHBOUR: 0.5, BRANCH: 0.3, AFFILIATE: 0.5},
    identifies=True,
    pooled=True,
    several=r"\s*(?:[;|\n]|,\s| / | or )\s*",
    looks_like=r"^\s*[+(\d][\d\s()./-]{6,}$",
    filler_share=0,
)
