"""Sums of money and other quantities: reading them exactly, and which currency column is theirs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode
from daqs_cli.folding import digits
from daqs_cli.patterns import extract, matches
from daqs_cli.strings import concatenated, lengths, whole_numbers
from daqs_cli.types.catalog import CARRIED, EVIDENCE, Column
from daqs_cli.types.headers import lists_in, words_in
from daqs_cli.types.layout import LayoutPlan, Together, Transform

MOST_DIGITS = 15  # so that thousands of them add up within 64 bits
_UNIT = r"(?:[A-Z]{0,3}\p{Sc}|[A-Z]{3}|kr\.?|zł|Kč)"
_GAP = r"[.,' \x{A0}\x{202F}]"  # between thousands
_AMOUNT = (
    rf"^\s*(?P<open>[-(−]?)\+?(?P<before>{_UNIT}\s?)?(?P<minus>-?)"
    rf"(?P<number>\d{{1,3}}(?:{_GAP}\d{{2,3}})*{_GAP}\d{{3}}(?:[.,]\d+)?|\d*[.,]?\d+)"
    rf"(?P<after>[\s\x{{A0}}]?{_UNIT})?\)?\s*$"
)
_MAY_BE_THOUSANDS = r"^[1-9]\d{0,2}[.,]\d{3}$"


@dataclass(frozen=True)
class Amounts:
    """Each is `units` divided by ten to the power of `places`."""

    valid: Array
    units: Array
    places: Array
    before: pa.Array  # a currency before the number
    after: pa.Array
    mark: pa.Array  # the decimal mark, where there is one

    @classmethod
    def read(cls, values: pa.Array, decimal_mark: str) -> "Amounts":
        """`decimal_mark` is the column's habit, which decides only what 1,250 means."""
        parts = extract(values, _AMOUNT)
        number = parts["number"]
        last = extract(number, r"(?P<mark>[.,])(?P<fraction>\d+)$")
        grouping = matches(number, r"\..*\.\d+$|,.*,\d+$") | (
            matches(number, _MAY_BE_THOUSANDS) & ~matches(number, f"[{decimal_mark}]")
        )
        numerals = digits(number)
        valid = (lengths(numerals) > 0) & (lengths(numerals) <= MOST_DIGITS)
        sign = np.where(lengths(parts["open"]) + lengths(parts["minus"]) > 0, -1, 1)
        return cls(
            valid,
            sign * whole_numbers(pc.if_else(valid, numerals, "")),
            lengths(last["fraction"]) * ~grouping * valid,
            parts["before"],
            parts["after"],
            pc.if_else(grouping, "", last["mark"]),
        )

    @property
    def numbers(self) -> Array:
        return self.units / 10.0**self.places

    @property
    def currencies(self) -> pa.Array:
        return pc.utf8_trim_whitespace(concatenated(self.before, self.after))

    def written_like(self, at: Array, units: Array, places: Array) -> pa.Array:
        """Other numbers, with the currency and decimal mark of the amounts at `at`."""
        scale = 10 ** places.astype(np.int64)
        integer, fraction = np.divmod(np.abs(units), scale)
        padded = pc.utf8_slice_codeunits(pa.array(fraction + scale).cast(pa.string()), 1)
        mark = pc.if_else(places > 0, pc.utf8_rpad(self.mark.take(at), 1, "."), "")
        sign, number = pc.if_else(units < 0, "-", ""), pa.array(integer).cast(pa.string())
        return concatenated(sign, self.before.take(at), number, mark, padded, self.after.take(at))


def decimal_mark_of(values: pa.Array) -> str:
    return "," if matches(values, r",\d\d?\D*$").sum() > matches(values, r"\.\d\d?\D*$").sum() else "."


def is_amount(column: Column, values: pa.Array) -> bool:
    """Numbers that the header calls money or a total, or that mostly carry a currency."""
    if column.role not in (EVIDENCE, CARRIED) or column.label not in ("number", "category", "text", None):
        return False
    said, (_, distinct) = lists_in(column.name, "merging"), encode(values)
    distinct = distinct.filter(lengths(distinct) > 0)
    if "money" in said or "total" in said:
        return 2 * int(matches(distinct, _AMOUNT).sum()) > len(distinct)
    return 2 * int(matches(distinct, r"^\W?\p{Sc}\s?\d|\d\s?\p{Sc}$").sum()) > len(distinct)


def plan_amounts(plan: LayoutPlan) -> Iterator[Transform]:
    """Amounts stay as they are written."""
    values = plan.claims.values
    plan.amounts += [
        each.name for each in plan.columns if each.name in values and is_amount(each, values[each.name])
    ]
    return iter(())


def amounts_and_currencies(plan: LayoutPlan) -> Iterator[Together]:
    """An amount goes with the currency column of its own files that is most like it by name, or nearest."""
    names = list(plan.claims.values)
    currencies = [
        name for name in names if "currency" in lists_in(name, "merging") and name not in plan.amounts
    ]
    amounts: dict[str, list[str]] = {}
    for name in plan.amounts:
        if "count" in lists_in(name, "merging"):
            continue  # which has no currency
        options = [
            (-len({*words_in(name)} & {*words_in(other)}), abs(names.index(name) - names.index(other)), other)
            for other in currencies
            if (plan.users[name] & plan.users[other]).any()
        ]
        if options:
            amounts.setdefault(min(options)[-1], []).append(name)
    for currency, own in amounts.items():
        yield Together((*own, currency), shared=currency, led=True)
