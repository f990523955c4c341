"""Times of day and their zones, and moments that are written as one number."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, pick, positions
from daqs_cli.patterns import any_of, extract, matches
from daqs_cli.strings import lengths, rewrite, whole_numbers

SECONDS_IN_DAY = 86_400
SPREADSHEET_DAY_ZERO = np.datetime64("1899-12-30")
# Hours ahead of UTC. IST is left out, since India, Ireland and Israel all write it.
ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2}
ZONES |= {"EET": 2, "EEST": 3, "MSK": 3, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11}
ZONES |= {"NZST": 12, "NZDT": 13, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7}
ZONES |= {"PDT": -7, "PST": -8, "AKDT": -8, "AKST": -9, "HST": -10}
CLOCK = (
    r"(?P<before>^|\D)(?P<clock>(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"(?:[\s\pZ]*(?P<half>[AaPp])\.? ?[Mm]\b\.?)?"
    rf"(?: ?(?P<zone>{any_of(ZONES)})\b)?(?: ?(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?)"
)
_COMPACT = r"^((?:19|20)\d\d)([01]\d)([0-3]\d)[T ]?([0-2]\d)([0-5]\d)([0-5]\d)?(Z|[-+]\d{4})?$"
# Seconds since 1970, or thousandths or millionths of them. Eight digits are a date, unless negative.
_UNIX_TIME = r"^(?:/Date\()?(?P<sign>-?)(?P<count>\d{8,16})(?:\.\d+|(?:[-+]\d{4})?\)/)?$"
_DAYS_AND_FRACTION = r"^\d{5}[.,]\d*[1-9]\d*$"
MOST_DIGITS_OF_SECONDS, MOST_DIGITS_OF_MILLISECONDS = 10, 13  # until the year 2286
LATEST_UNIX_TIME = 2**31  # 2038; a larger number is more likely a phone's


def _written(seconds: Array) -> pa.Array:
    return pa.array(seconds, pa.timestamp("s")).cast(pa.string())


def _from_unix_time(values: pa.Array) -> pa.Array:
    found = extract(values, _UNIX_TIME)
    width, negative = lengths(found["count"]), lengths(found["sign"]) > 0
    per_second = np.select(
        [width <= MOST_DIGITS_OF_SECONDS, width <= MOST_DIGITS_OF_MILLISECONDS], [1, 10**3], 10**6
    )
    seconds = whole_numbers(found["count"]) // per_second
    fits = np.where(negative, seconds < 2 * LATEST_UNIX_TIME, (width > 8) & (seconds < LATEST_UNIX_TIME))
    return pc.if_else(fits & (seconds > 0), _written(np.where(negative, -seconds, seconds)), values)


def _from_days_and_fraction(values: pa.Array) -> pa.Array:
    days = np.asarray(pc.replace_substring(values, ",", ".").cast(pa.float64()))
    return _written(np.round((days + SPREADSHEET_DAY_ZERO.astype(int)) * SECONDS_IN_DAY).astype(np.int64))


def _from_compact(values: pa.Array) -> pa.Array:
    spaced = pc.replace_substring_regex(values, _COMPACT, r"\1-\2-\3 \4:\5:\6\7")
    return pc.replace_substring_regex(spaced, r":(\D|$)", r"\1")


def spelt_out(values: pa.Array) -> pa.Array:
    """The values, with each moment that is one number as `yyyy-mm-dd hh:mm:ss`."""

    def spell(some: pa.Array) -> pa.Array:
        some = rewrite(some, matches(some, _COMPACT), _from_compact)
        some = rewrite(some, matches(some, _DAYS_AND_FRACTION), _from_days_and_fraction)
        return rewrite(some, matches(some, _UNIX_TIME), _from_unix_time)

    return rewrite(values, matches(values, r"^(?:-\d{8}|\d{8}[\dT ]|\d{5}[.,]|/Date)"), spell)


def without_early_clock(values: pa.Array) -> pa.Array:
    """Drop a time that stands before the year, as in `Mon Mar 04 17:00:00 UTC 2019`."""
    early = matches(values, r"^\D*(?:\d+\D+)?\d\d?:\d\d")
    return rewrite(values, early, lambda some: pc.replace_substring_regex(some, CLOCK, r"\1 "))


def seconds_after_midnight(values: pa.Array) -> Array:
    """In UTC, so below 0 or above a day where the zone has another date. A time with no zone is in UTC."""
    clock = extract(values, CLOCK)
    hour, minute, second, hours, minutes = (
        whole_numbers(clock[part]) for part in ("hour", "minute", "second", "hours", "minutes")
    )
    hour = np.where(lengths(clock["half"]) > 0, hour % 12 + 12 * matches(clock["half"], "[Pp]"), hour)
    named = pick(np.array(list(ZONES.values())), positions(clock["zone"], pa.array(list(ZONES))), 0) * 60
    stated = np.where(matches(clock["sign"], "-"), -1, 1) * (hours * 60 + minutes)
    return (hour * 60 + minute - np.where(lengths(clock["sign"]) > 0, stated, named)) * 60 + second
