"""A date that is written in three columns."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode
from daqs_cli.folding import drop_decimal_zero, fold, replace_words
from daqs_cli.patterns import extract
from daqs_cli.strings import whole_numbers
from daqs_cli.types.base import Evidence
from daqs_cli.types.dates import day_first_votes, full_years
from daqs_cli.word_lists import spellings

PART_CLASSES = ("year", "month", "number")  # of the year, the month and the day


def part_numbers(values: pa.Array | pa.ChunkedArray) -> Array:
    """Each cell's whole number, or the number of the month that it names; -1 for anything else."""
    codes, distinct = encode(values)
    words = replace_words(fold(drop_decimal_zero(distinct)), spellings("months"))
    numerals = extract(words, r"^(?P<number>\d{1,4})$")["number"]
    return np.where(pc.equal(numerals, ""), -1, whole_numbers(numerals))[codes]


def with_date_parts_joined(columns: Evidence) -> Evidence:
    """Columns of days, months and years become one column of dates."""
    years, months, numbers = (
        [at for at, (column, _) in enumerate(columns) if column.label == label] for label in PART_CLASSES
    )
    if not years or len(months[:1] + numbers) < 2:
        return columns
    month_at = (months + numbers)[0]
    year_at, day_at = (
        min(set(options) - {month_at}, key=lambda at: (abs(at - month_at), at))
        for options in (years, numbers)
    )
    year, month, day = (part_numbers(columns[at][1]) for at in (year_at, month_at, day_at))
    if not months and day_first_votes(month, day).sum() > 0:
        month, day = day, month
    year = np.where((year >= 0) & (year < 100), full_years(year, month, day, is_past=True), year)
    parts = (pa.array(np.maximum(part, 0)).cast(pa.string()) for part in (year, month, day))
    joined = pc.if_else(year > 0, pc.binary_join_element_wise(*parts, "-"), "")
    others = [item for at, item in enumerate(columns) if at not in (year_at, month_at, day_at)]
    return [*others, (replace(columns[year_at][0], label="date", measure="date"), joined)]
