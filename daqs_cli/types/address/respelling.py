"""States, countries and postcodes as the first file writes them, since an import takes one form only."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import commonest_first, encode, mask, put
from daqs_cli.patterns import matches
from daqs_cli.strings import lengths, rewrite
from daqs_cli.types.address.measures import clean_region
from daqs_cli.types.layout import Columns, LayoutPlan, StackedRows, Transform

ZIP_DIGITS = 5


@dataclass(frozen=True)
class Respell:
    column: str
    sources: frozenset[str]
    spellings: pa.Array  # the first file's, the commonest first

    def apply(self, values: Columns, claims: StackedRows) -> Columns:
        rows = np.flatnonzero(claims.rows_of(self.sources) & (lengths(values[self.column]) > 0))
        codes, distinct = encode(values[self.column].take(rows))
        known = self.spellings.take(
            pc.index_in(clean_region(distinct), clean_region(self.spellings), skip_nulls=True)
        )
        known = pc.coalesce(known, distinct)
        spelt = rewrite(known, matches(known, "^[a-z]{2}$"), pc.ascii_upper)
        return values | {self.column: put(values[self.column], rows, spelt.take(codes))}


@dataclass(frozen=True)
class RestoreZeros:
    """Give back the zeros that a spreadsheet took from some sources' postcodes."""

    column: str
    sources: frozenset[str]

    def apply(self, values: Columns, claims: StackedRows) -> Columns:
        postcodes = values[self.column]
        short = (
            claims.rows_of(self.sources)
            & mask(pc.ascii_is_decimal(postcodes))
            & (lengths(postcodes) == ZIP_DIGITS - 1)
        )
        return values | {self.column: rewrite(postcodes, short, _padded)}


def _padded(postcodes: pa.Array) -> pa.Array:
    return pc.ascii_lpad(postcodes, ZIP_DIGITS, "0")


def plan_spellings(plan: LayoutPlan) -> Iterator[Transform]:
    claims = plan.claims
    for column in plan.columns:
        name = column.name
        if name not in claims.values or name in plan.separators or not claims.filled(name).any():
            continue
        if column.label in ("region", "country"):
            first = plan.first_source(name)
            later = plan.users[name] & (np.arange(len(claims.sources)) != first)
            yield Respell(
                name,
                plan.source_names(later),
                commonest_first(claims.values[name].filter(claims.source == first)),
            )
        elif column.label == "postcode" and (stripped := _sources_without_zeros(plan, name)):
            yield RestoreZeros(name, stripped)


def _sources_without_zeros(plan: LayoutPlan, name: str) -> frozenset[str]:
    """Those with no leading zero, if other sources have most of their four-digit codes with one."""
    postcodes, source, count = plan.claims.values[name], plan.claims.source, len(plan.claims.sources)
    short, zeros = matches(postcodes, r"^[1-9]\d{3}$"), matches(postcodes, r"^0\d{4}$")
    confirmed = mask(pc.is_in(_padded(postcodes.filter(short)), postcodes.filter(zeros)))
    mostly = np.bincount(source[short], 2 * confirmed - 1, count) > 0
    return plan.source_names(mostly & (np.bincount(source[zeros], minlength=count) == 0))
