"""Dates in any spelling, as numbers yyyymmdd."""

from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, to_numpy
from daqs_cli.folding import drop_decimal_zero, fold, replace_words
from daqs_cli.patterns import any_of, extract, matches
from daqs_cli.strings import lengths, rewrite, whole_numbers
from daqs_cli.types.measure import HOUSEHOLD, Level, Measure, first_characters, last_characters
from daqs_cli.types.pairs import Pairs, within_edits
from daqs_cli.types.times import (
    SECONDS_IN_DAY,
    SPREADSHEET_DAY_ZERO,
    seconds_after_midnight,
    spelt_out,
    without_early_clock,
)
from daqs_cli.word_lists import spellings

GENERATION_YEARS = 16  # the least gap between the births of parent and child
CENTURY_PIVOT = 35  # two-digit years up to this are 20xx, since expiry dates lie some years ahead
FIRST_YEAR, YEARS_END = 1000, 2100  # four digits outside these are no year, but a spreadsheet's count of days
FIRST_YEAR_WRITTEN_LAST = 1900  # no mmdd is this high, so ddmmyyyy is never taken for yyyymmdd
A_CENTURY, NEW_YEARS_DAY = 1_000_000, 101  # as yyyymmdd
STRAYS_ONE_IN = 20  # so few dates in the other order are typos, and more are a second habit
# What databases and spreadsheets store for "no date".
NO_DATE = (18991230, 18991231, 19000101, 17530101, 11111111, 99991231, 99990101)
NUMERIC_DATE = r"^\s*(?P<first>\d{4}|\d{1,2})(?P<separator>[-/.])(?P<second>\d{1,2})[-/.](?P<third>\d{1,4})"
WHOLE_DATE = r"\d\D+\d+\D+\d|\d{4}.*\pL{3}|\pL{3}.*\d{4}|^(?:\d{5}|\d{8})(?:\.0)?$"
_THREE_PARTS = r"^\D*?(?P<a>m?\d{1,9})(?:\D+?(?P<b>m?\d{1,2})\D+?(?P<c>m?\d{1,4}))?"


def date_in_text() -> str:
    """The pattern of a date that can be told among other words and numbers."""
    month = rf"(?i:{any_of(spellings('months'))})\.?"
    return (
        r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|(?:19|20)\d\d[01]\d[0-3]\d"
        rf"|\d\d?\.?[ -]{month}[ -]\d{{4}}|{month} \d\d?,? \d{{4}})"
    )


def _parts(values: pa.Array) -> tuple[Array, Array, Array]:
    """The first three numbers of each value, their digit counts, and which was a month's name."""
    months = {name: f"m{number}" for name, number in spellings("months").items()}

    def mark_months(some: pa.Array) -> pa.Array:
        marked = replace_words(pc.replace_substring_regex(fold(some), r"([a-z]{3,})", r" \1 "), months)
        # Before another month, "mar" is Tuesday in French, Italian or Spanish.
        return pc.replace_substring_regex(marked, r"^ *m3 (.*\bm\d)", r"\1")

    values = without_early_clock(spelt_out(drop_decimal_zero(values)))
    marked = rewrite(values, matches(values, r"[A-Za-z]{3}|[^\x00-\x7f]"), mark_months)
    found = list(extract(marked, _THREE_PARTS).values())
    numerals = [pc.ascii_ltrim(part, "m") for part in found]
    widths = np.array([lengths(part) for part in numerals])
    named = np.array([lengths(part) for part in found]) > widths
    return np.array([whole_numbers(part) for part in numerals]), widths, named


def day_first_votes(first: Array, second: Array) -> Array:
    """1 where only the first number is above 12 and so is the day, -1 where only the second is, else 0."""
    return (first > 12).astype(int) - (second > 12)


def day_order_shown(values: pa.Array) -> int:
    """1 if the days above 12 mostly come first, -1 if second, and 0 if nothing shows the order."""
    parts = extract(values, NUMERIC_DATE)
    first, second = whole_numbers(parts["first"]), whole_numbers(parts["second"])
    return int(np.sign(day_first_votes(first, second)[first < FIRST_YEAR].sum()))


def full_years(two_digits: Array, month: Array, day: Array, is_past: bool) -> Array:
    """The century of a date that `is_past` is the only thing here that depends on today."""
    year = two_digits + np.where(two_digits <= CENTURY_PIVOT, 2000, 1900)
    return year - 100 * (is_past and year * 10_000 + month * 100 + day > today())


def today() -> int:
    return int(date.today().strftime("%Y%m%d"))


def _packed(year: Array, month: Array, day: Array) -> Array:
    """yyyymmdd, or 0 where the calendar has no such day."""
    months = (year - 1970) * 12 + month - 1
    start, end = (each.astype("datetime64[M]").astype("datetime64[D]") for each in (months, months + 1))
    month_length = (end - start).astype(int)
    valid = (
        (year >= FIRST_YEAR)
        & (year <= 9999)
        & (month >= 1)
        & (month <= 12)
        & (day >= 1)
        & (day <= month_length)
    )
    return np.where(valid, year * 10_000 + month * 100 + day, 0)


def _from_day_and_month(year: Array, first: Array, second: Array, day_first: Array) -> Array:
    """A part above 12 is the day, whatever the column's order."""
    day_first = (first > 12) | (day_first & (second <= 12))
    return _packed(year, np.where(day_first, second, first), np.where(day_first, first, second))


def _from_digits(number: Array, day_first: Array) -> Array:
    """A date with no separators: the year last if that gives a likely one, else yyyymmdd."""
    year = number % 10_000
    year_last = _from_day_and_month(year, number // 1_000_000, number // 10_000 % 100, day_first)
    fits = (year_last > 0) & (year >= FIRST_YEAR_WRITTEN_LAST) & (year < YEARS_END)
    return np.where(fits, year_last, _packed(number // 10_000, number // 100 % 100, number % 100))


def _from_calendar(days: Array) -> Array:
    """yyyymmdd from numpy's dates."""
    months = days.astype("datetime64[M]")
    return _packed(
        months.astype(int) // 12 + 1970, months.astype(int) % 12 + 1, (days - months).astype(int) + 1
    )


def _read(values: pa.Array, order: str | None, is_past: bool = False) -> tuple[Array, Array]:
    """Each value's date, and its digits in the column's order even if the calendar has no such day.

    The digits of a year alone are yyyy0000.
    """
    (first, second, third), widths, named = _parts(values)
    alone, width = widths[1] == 0, widths[0]
    votes = day_first_votes(first, second)[(width <= 2) & ~alone & ~named.any(axis=0)]
    if order or votes.sum():
        day_first = np.full(len(values), order == "dmy" if order else votes.sum() > 0)
    else:  # only slashes suggest the American order
        day_first = ~matches(values, "/")
    day_first = (day_first | named[1]) & ~named[0]
    month, day = np.where(day_first, second, first), np.where(day_first, first, second)
    year = np.where(widths[2] <= 2, full_years(third, month, day, is_past), third)
    lone_year = alone & (width == 4) & (first >= FIRST_YEAR) & (first < YEARS_END)
    compact, year_first = alone & (width >= 7) & (width <= 8), ~alone & (width == 4)
    serial = SPREADSHEET_DAY_ZERO + (first % 100_000).astype("timedelta64[D]")
    dates = np.select(
        [compact, alone & (width >= 4) & (width <= 5) & ~lone_year, alone, year_first],
        [_from_digits(first, day_first), _from_calendar(serial), 0, _packed(first, second, third)],
        _from_day_and_month(year, first, second, day_first),
    )
    one_habit = STRAYS_ONE_IN * min((votes > 0).sum(), (votes < 0).sum()) <= np.count_nonzero(votes)
    written = np.select(
        [lone_year, year_first & (third < 100), ~alone & (width <= 2) & (widths[2] == 4), width == 8],
        [first * 10_000, first * 10_000 + second * 100 + third, year * 10_000 + month * 100 + day, first],
    )
    stands = (dates > 0) & (alone | (written == 0) | ~one_habit)
    return dates.astype(np.int32), np.where(stands, dates, written).astype(np.int32)


def parse_dates(values: pa.Array, order: str | None = None, is_past: bool = False) -> Array:
    """yyyymmdd for each value of one column; 0 where it is no date."""
    return _read(values, order, is_past)[0]


def parse_times(values: pa.Array, order: str | None) -> Array:
    """yyyymmddhhmmss in UTC for each value of one column; 0 where it is no date."""
    values = spelt_out(values)
    dates = parse_dates(values, order, is_past=True).astype(np.int64)
    months = ((dates // 10_000 - 1970) * 12 + dates // 100 % 100 - 1).astype("datetime64[M]")
    more_days, seconds = np.divmod(seconds_after_midnight(values), SECONDS_IN_DAY)
    days = _from_calendar(months.astype("datetime64[D]") + (dates % 100 - 1 + more_days))
    clock = seconds // 3600 * 10**4 + seconds // 60 % 60 * 100 + seconds % 60
    return np.where((dates > 0) & ~np.isin(dates, NO_DATE), days * 10**6 + clock, 0)


def _keys(dates: Array) -> pa.Array:
    return pc.cast(pa.array(dates, mask=(dates < FIRST_YEAR * 10_000) | np.isin(dates, NO_DATE)), pa.string())


def clean_date(values: pa.Array) -> pa.Array:
    """yyyymmdd, or yyyy0000 for a year alone."""
    dates, written = _read(values, None, is_past=True)
    return _keys(np.where(written % 10_000 == 0, written, dates))


def date_with_typos(values: pa.Array) -> pa.Array:
    """As `clean_date`, but 31 April and a 15th month stay, since they are one slip from the true date."""
    written = _read(values, None, is_past=True)[1]
    return _keys(np.where(written // 10_000 == 9999, 0, written))


def _as_numbers(cleaned: pa.Array) -> Array:
    return to_numpy(pc.cast(cleaned, pa.int32()))


def _swapped_or_other_century(pairs: Pairs) -> Array:
    left, right = pairs.derived(_as_numbers)
    swapped = left // 10_000 * 10_000 + left % 100 * 100 + left // 100 % 100
    return (swapped == right) | (np.abs(left - right) == A_CENTURY)


def _same_year(pairs: Pairs) -> Array:
    left, right = pairs.derived(_as_numbers)
    return left // 10_000 == right // 10_000


def _year_only(pairs: Pairs) -> Array:
    """One side knows no more than the year, or gives 1 January for it."""
    left, right = pairs.derived(_as_numbers)
    return _same_year(pairs) & (np.minimum(left % 10_000, right % 10_000) <= NEW_YEARS_DAY)


def _generation_apart(pairs: Pairs) -> Array:
    left, right = pairs.derived(_as_numbers)
    return np.abs(left // 10_000 - right // 10_000) >= GENERATION_YEARS


DATE = Measure(
    "date",
    clean_date,
    (
        Level(
            "day and month swapped, or other century", _swapped_or_other_century, m=0.01, u=5e-5, variants=1
        ),
        Level("one typo apart", within_edits(1, from_length=8), m=0.04, u=0.001),
        Level("same year, no day", _year_only, m=0.01, u=5e-4, variants=1),
        Level("two typos apart", within_edits(2, from_length=8), m=0.01, u=0.02, variants=400),
        # In a small table these are parents and children, not slips.
        Level("a generation apart", _generation_apart, m=0.001, u=0.4, most_bits=-10),
    ),
    clean_to_match=date_with_typos,
    m_different=0.015,
    u_same=1e-4,
    shared={HOUSEHOLD: 0.06},
    coarse=(first_characters(4), last_characters(4)),
    filler_share=0.05,
)


def clean_year(values: pa.Array) -> pa.Array:
    years = whole_numbers(extract(values, r"(?P<year>[12]\d{3})")["year"])
    return pc.cast(pa.array(years, mask=years == 0), pa.string())


def _a_year_apart(pairs: Pairs) -> Array:
    left, right = pairs.derived(_as_numbers)
    return np.abs(left - right) == 1


YEAR = Measure(
    "year",
    clean_year,
    (Level("a year apart", _a_year_apart, m=0.04, u=0.04, variants=2),),
    m_different=0.03,
    u_same=0.03,
    shared={HOUSEHOLD: 0.1},
)
