"""How each source writes the dates of one column, and rewriting them as the first source does."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, to_numpy
from daqs_cli.patterns import extract, matches
from daqs_cli.strings import concatenated, lengths, rewrite, whole_numbers
from daqs_cli.types.catalog import EVIDENCE, Column
from daqs_cli.types.dates import NUMERIC_DATE, WHOLE_DATE, day_first_votes, parse_dates
from daqs_cli.types.headers import purposes
from daqs_cli.types.layout import Columns, LayoutPlan, StackedRows, Transform
from daqs_cli.types.times import CLOCK, spelt_out

SEPARATORS = ("-", "/", ".")
MIDNIGHT = r"^(?:0?0:00(?::00(?:\.0+)?)?(?:$|[^:.])|12:00(?::00)?\s*[Aa])"


@dataclass(frozen=True)
class DateStyle:
    order: str = "ymd"
    separator: str = "-"
    padded: bool = True

    def write(self, dates: Array) -> pa.Array:
        numbers = {"y": dates // 10_000, "m": dates // 100 % 100, "d": dates % 100}
        parts = [
            pc.utf8_lpad(pa.array(numbers[part]).cast(pa.string()), 1 + self.padded, "0")
            for part in self.order
        ]
        return pc.binary_join_element_wise(*parts, self.separator)


@dataclass(frozen=True)
class Restyle:
    """Rewrite the dates of one column in one style."""

    column: Column
    style: DateStyle
    rewritten: Mapping[str, str]  # the day and month order of each source that writes in another style

    def apply(self, values: Columns, claims: StackedRows) -> Columns:
        dates = values[self.column.name]
        for order in sorted(set(self.rewritten.values())):
            rows = claims.rows_of(name for name, own in self.rewritten.items() if own == order)
            codes, distinct = encode(dates.filter(rows))
            restyled = restyle(distinct, order, self.style, is_birth(self.column))
            dates = pc.replace_with_mask(dates, pa.array(rows), restyled.take(codes))
        return values | {self.column.name: dates}


def is_birth(column: Column) -> bool:
    return column.measure == "date" and (column.role == EVIDENCE or "birth" in purposes(column.name))


def restyle(values: pa.Array, order: str | None, style: DateStyle, births: bool = False) -> pa.Array:
    """Rewrite the whole dates in `style`. Other values, and times of day, stay as they are.

    Of `births`, none with a two-digit year lies ahead, and the midnight that a database adds is dropped.
    """
    spelt = spelt_out(values)
    dates = parse_dates(spelt, order, is_past=births)
    known = (dates > 0) & matches(spelt, WHOLE_DATE)

    def rewritten(_: pa.Array) -> pa.Array:
        found = extract(spelt.filter(known), CLOCK)
        kept = (lengths(found["clock"]) > 0) & ~(births & matches(found["clock"], MIDNIGHT))
        between = pc.if_else(matches(found["before"], "T") & (style.order == "ymd"), "T", " ")
        clock = pc.if_else(kept, concatenated(between, found["clock"]), "")
        return concatenated(style.write(dates[known]), clock)

    return rewrite(values, known, rewritten)


def plan_dates(plan: LayoutPlan) -> Iterator[Transform]:
    claims = plan.claims
    dated = [column for column in plan.columns if column.measure == "date" and plan.users[column.name].any()]
    habits = [_Habits.of(claims, column.name) for column in dated]
    for column, own in zip(dated, habits, strict=True):
        # Failing a day above 12: the source's other columns, the reading that other rows confirm,
        # the order of the other sources, the separator.
        votes = own.shown
        for fallback in (
            sum(other.shown for other in habits),
            sum(other.confirmed for other in habits),
            own.shown.sum(),
            np.where(own.separator == "/", -1, 1),
        ):
            votes = np.where(votes, votes, fallback)
        orders, first = np.where(votes > 0, "dmy", "mdy").tolist(), plan.first_source(column.name)
        styles = {
            source: own.style(source, orders[source]) for source in np.flatnonzero(own.numeric).tolist()
        }
        style = styles.get(first, DateStyle())
        # Beside a first source that spells its months out, only dates open to misreading are rewritten.
        rewritten = {
            claims.sources[source]: orders[source]
            for source in np.flatnonzero(claims.sources_of(column.name)).tolist()
            if (first in styles or source in styles)
            and (styles.get(source) != style or (own.year_last[source] and orders[source] != orders[first]))
        }
        plan.date_orders[column.name] = orders[first]
        yield Restyle(column, style, rewritten)


@dataclass(frozen=True)
class _Habits:
    """How the dates of one column are written, by source."""

    numeric: Array  # mostly as three numbers
    year_first: Array  # how many dates begin with the year
    year_last: Array
    separator: Array
    padded: Array
    shown: Array  # how many more dates can only be read day first than month first
    confirmed: Array

    @classmethod
    def of(cls, claims: StackedRows, name: str) -> "_Habits":
        codes, distinct = encode(claims.values[name])
        parts = extract(distinct, NUMERIC_DATE)
        is_date = parse_dates(distinct) > 0

        def count(holds: Array) -> Array:
            return np.bincount(claims.source, (holds * is_date)[codes], len(claims.sources))

        width = lengths(parts["first"])
        year_last = (width > 0) & (width < 4)
        by_separator = np.array([count(to_numpy(pc.equal(parts["separator"], each))) for each in SEPARATORS])
        votes = day_first_votes(whole_numbers(parts["first"]), whole_numbers(parts["second"]))
        return cls(
            numeric=count(width > 0) * 2 > count(is_date),
            year_first=count(width == 4),
            year_last=count(year_last),
            separator=np.array(SEPARATORS)[by_separator.argmax(axis=0)],
            padded=count((width == 1) | (lengths(parts["second"]) == 1)) * 10 <= count(width > 0),
            shown=count(year_last * votes),
            confirmed=_confirmed_day_first(claims, codes, distinct)
            if year_last.any()
            else np.zeros(len(claims.sources)),
        )

    def style(self, source: int, order: str) -> DateStyle:
        year_first = self.year_first[source] >= self.year_last[source]
        return DateStyle(
            "ymd" if year_first else order, str(self.separator[source]), bool(self.padded[source])
        )


def _confirmed_day_first(claims: StackedRows, codes: Array, distinct: pa.Array) -> Array:
    """Per source, how many more doubtful dates equal a plain date of their entity when read day first."""
    entity = claims.entity.astype(np.int64) << 32
    day_first, month_first = (entity | parse_dates(distinct, order)[codes] for order in ("dmy", "mdy"))
    plain = day_first[day_first == month_first]
    confirmed = np.isin(day_first, plain).astype(int) - np.isin(month_first, plain)
    return np.bincount(claims.source, confirmed, len(claims.sources))
