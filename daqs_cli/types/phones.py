"""Telephone numbers, compared as the national number."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Prefix

from daqs_cli.arrays import Array, mask
from daqs_cli.folding import digits, drop_decimal_zero, drop_rounded, unaccent
from daqs_cli.patterns import extract, matches, replaced
from daqs_cli.strings import holding, lengths, null_where, rewrite, whole_numbers
from daqs_cli.types.base import Abbreviation, ValueType
from daqs_cli.types.measure import AFFILIATE, BRANCH, HOUSEHOLD, NEIGHBOUR, Group, Level, Measure
from daqs_cli.types.pairs import Pairs, begins_with_other, either, ends_with_other, within_edits
from daqs_cli.word_lists import word_list

FEWEST_DIGITS = 6  # shorter numbers are extensions or stray figures
MOST_DIGITS = 17  # fifteen by the standard, after the 00 that opens an international call
LONGEST_LOCAL = 8  # digits of a number without its area code
LONGEST_COUNTRY_CODE = 3
EXTENSION_DIGITS = 2  # firms and families get runs of numbers that differ only in these last digits
_COUNTED_OFF = (123456, 1234567, 12345678, 123456789, 1234567890, 987654321, 9876543210)
_POWERS = 10 ** np.arange(19)
PHONE_IN_TEXT = (
    r"(?:(?:\+?1[-. ]?)?(?:\(\d{3}\) ?|\d{3}[-./ ]+)\d{3}[-. ]\d{4}"
    r"|\+\d{1,3} \d{2,5} \d{5,8}|\+\d[\d()./-]*(?: \(?\d[\d)./-]{1,3})* ?\d{2,4}"
    r"|\(?0\d{1,4}\)?[-/ ]\d{3,4} ?\d{3,4}|0\d(?:[ .]\d\d){4}|\d{3}-\d{4}|\d{10,11})"
)
_EXTENSION = (
    r"(?i)(\d)[\s,;(]*(?:x|ext|extension|#|poste|dw|app|int|ramal|anexo|toestel|wew|доб|вн|内線|转)"
    r"[.:=\s]*\d+\)?\s*$"
)
# Inside Argentina a mobile is dialled with 15 after its area code, and inside Hungary with 06 before it.
_HOME_DIALLING = (
    r"^[\s(]*(0?(?:11|[23]\d{2,3}))\W+15\W+(\d{2,4}\W*\d{4})\s*$|^[\s(]*06\W+([2357]0\W*\d{3}\W*\d{4})\s*$"
)
NORTH_AMERICA, RUSSIA, MEXICO, ARGENTINA = 1, 7, 52, 54
LONGEST_NATIONAL = 11  # digits; a longer number that no 0 opens begins with its country code
SHORTEST_AFTER_011 = 11  # digits after North America's exit code; fewer are a number of area 011


@cache
def _country_code_lengths() -> Array:
    """By the number's first two digits: no country code is the beginning of another."""
    code_lengths = np.full(100, LONGEST_COUNTRY_CODE)
    code_lengths[10:20] = code_lengths[70:80] = 1
    code_lengths[[int(code) for code in word_list("two_digit_country_codes")]] = 2
    return code_lengths


def _digit_count(numbers: Array) -> Array:
    return np.searchsorted(_POWERS, numbers, side="right")


def _without_notes(values: pa.Array) -> pa.Array:
    bare = drop_rounded(pc.replace_substring_regex(values, _EXTENSION, r"\1"))
    return pc.replace_substring_regex(unaccent(bare), r"^[^\d+]+", "")


def _split_country_code(values: pa.Array) -> tuple[Array, Array, Array]:
    """The country code, or 0; the other digits as a number; and whether a 0 opened those."""
    numerals = pc.utf8_slice_codeunits(digits(values), 0, MOST_DIGITS)
    numbers = whole_numbers(numerals).copy()  # as a number it sheds its leading zeros
    count, zero = _digit_count(numbers), mask(pc.starts_with(numerals, "0"))
    exits = mask(pc.starts_with(numerals, "011")) & (count >= len("11") + SHORTEST_AFTER_011)
    count[exits] -= len("11")
    numbers[exits] %= _POWERS[count[exits]]
    plus = mask(pc.starts_with(pc.ascii_ltrim(values, " ('\"="), "+")) | mask(pc.starts_with(numerals, "00"))
    abroad = np.flatnonzero(plus | exits | (~zero & (count > LONGEST_NATIONAL)))
    length, codes = np.maximum(count[abroad], LONGEST_COUNTRY_CODE), np.zeros(len(numbers), np.int64)
    national = length - _country_code_lengths()[numbers[abroad] // _POWERS[length - 2]]
    codes[abroad], numbers[abroad] = np.divmod(numbers[abroad], _POWERS[national])
    return codes, numbers, zero


def _ten_digits(values: pa.Array, codes: Array, numbers: Array, zero: Array) -> Array:
    """Of numbers of eleven digits, without the one that is dialled in some ways and not in others.

    North America and Russia dial 1, 7 or 8 first, and Argentine mobiles 9. Brazil added a 9 after the area
    code. That is where no North American area code has a 9, but Moscow's has.
    """
    first, second, third, fourth = (numbers // _POWERS[at] % 10 for at in (10, 9, 8, 7))
    area_written = matches(values, r"^\D*0?\d\d\D")
    trunk_written = (codes == 0) & matches(values, r"^\D*\d\D") | np.isin(
        codes, (NORTH_AMERICA, RUSSIA, MEXICO)
    )
    russian = np.isin(first, (7, 8)) & (codes == 0) & ~zero & ~area_written
    brazilian = (third == 9) & ~trunk_written & ~(russian & np.isin(second, (3, 4, 9)))
    # 84951234816 may be either, so the column's other numbers decide.
    russian &= (third != 9) | ~brazilian & (brazilian.sum() <= (russian & (third != 9)).sum())
    trunk = np.where(first == 1, third != 9, russian) | trunk_written & np.isin(first, (1, 7, 8))
    trunk |= (first == 9) & (codes == ARGENTINA)
    # Mobiles from before the ninth digit begin with 6 to 9, and so never meet a landline.
    was_shorter = (third == 9) & (fourth >= 6)
    without_nine = numbers // _POWERS[9] * _POWERS[8] + numbers % _POWERS[8]
    return np.select([trunk, was_shorter], [numbers % _POWERS[10], without_nine], numbers)


def _is_dummy(numbers: Array) -> Array:
    ends_in_one_digit_repeated = numbers % 10**7 % 1_111_111 == 0
    too_short = numbers < _POWERS[FEWEST_DIGITS - 1]
    return ends_in_one_digit_repeated | np.isin(numbers, _COUNTED_OFF) | too_short


def _plain(values: pa.Array) -> pa.Array:
    values = rewrite(drop_decimal_zero(values), matches(values, r"[A-Za-z#[:^ascii:]]"), _without_notes)
    return replaced(values, _HOME_DIALLING, r"\1\2\3")


def clean_phone(values: pa.Array) -> pa.Array:
    values = _plain(values)
    codes, numbers, zero = _split_country_code(values)
    if (eleven := _digit_count(numbers) == LONGEST_NATIONAL).any():
        numbers[eleven] = _ten_digits(values.filter(eleven), codes[eleven], numbers[eleven], zero[eleven])
    return pc.cast(pa.array(numbers, mask=_is_dummy(numbers)), pa.string())


def calling_codes(values: pa.Array) -> pa.Array:
    """Of the numbers that are written with + or 00."""

    def codes(some: pa.Array) -> pa.Array:
        return pc.cast(pa.array(_split_country_code(_plain(some))[0]), pa.string())

    stated = holding(values, "+") | mask(pc.starts_with(values, "00"))
    found = rewrite(values, stated, codes)
    return null_where(found, ~stated | mask(pc.equal(found, "0")))


def _is_local_form(short: pa.Array, full: pa.Array) -> Array:
    ends = (
        lengths(short := clean_phone(short).fill_null("0")),
        lengths(full := clean_phone(full).fill_null("0")),
    )
    return (ends[0] < ends[1]) & (whole_numbers(full) % _POWERS[ends[0]] == whole_numbers(short))


def _neighbouring(pairs: Pairs) -> Array:
    return pairs.also(
        pairs.may_be_within(EXTENSION_DIGITS),
        lambda some: some.measure(Prefix.similarity) >= some.longer - EXTENSION_DIGITS,
    )


PHONE = Measure(
    "phone",
    clean_phone,
    (
        Level(
            "with and without a prefix",
            either(ends_with_other(FEWEST_DIGITS), begins_with_other(7)),
            m=0.02,
            u=1e-6,
            variants=1,
        ),
        Level("neighbouring number", _neighbouring, m=0.006, u=1e-4, most_bits=0),
        Level("one typo apart", within_edits(1, from_length=7), m=0.03, u=1e-4),
    ),
    m_different=0.2,
    u_same=1e-5,
    group=Group.LINE,
    shared={HOUSEHOLD: 0.6, NEIGHBOUR: 0.5, BRANCH: 0.3, AFFILIATE: 0.5},
    identifies=True,
    pooled=True,
    several=r"\s*(?:[;|\n]|,\s|:::| / | (?:or|and|&|oder|ou|o|of|или) )\s*",
    run_together=r"^((?:[^\d;]*\d){7}[\d ().-]*)(?:[/,&]|[\s(]\pL+[):.]*\s)(\D*(?:\d\D*){7,})$",
    looks_like=r"^\s*[+(\d][\d\s()./-]{6,}$",
    filler_share=0,
    personal=True,
    qualifier=("calling_code", calling_codes),
    inside="calling_code",
)
CALLING_CODE = Measure(
    "calling_code", calling_codes, m_different=0.05, u_same=0.5, group=Group.LINE, pooled=True
)


def _extension(values: pa.Array) -> pa.Array:
    return extract(values, r"[\pL#][.:\s]*(?P<extension>\d{1,6})\)?\s*$")["extension"]


TYPES = {
    "phone": ValueType(
        abbreviations=(
            Abbreviation(lambda values: lengths(digits(values)) <= LONGEST_LOCAL, _is_local_form),
        ),
        details=(_extension, calling_codes),
        case_ranks=lambda values: np.zeros(len(values), int),
    )
}
