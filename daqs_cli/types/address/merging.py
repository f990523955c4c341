"""Merging addresses: which columns make one, the best spelling, and the layout of the first file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask, put
from daqs_cli.patterns import Parts, extract, matches
from daqs_cli.strings import concatenated, lengths, rewrite
from daqs_cli.types.address.measures import clean_region, clean_street, clean_unit
from daqs_cli.types.address.parsing import (
    ADDRESS_PARTS,
    TOWN_PARTS,
    split_address,
    split_place,
    split_street,
    split_unit,
)
from daqs_cli.types.address.pieces import address_pieces, second_line_pieces, street_pieces
from daqs_cli.types.base import Abbreviation, ValueType, case_ranks, letter_counts
from daqs_cli.types.catalog import Column
from daqs_cli.types.filler import is_placeholder
from daqs_cli.types.headers import header_kinds
from daqs_cli.types.layout import Columns, LayoutPlan, Split, StackedRows, Together, Transform

# The first of these that an address has tells one address from another.
ANCHORS = ("street", "full_address", "postcode")
PARTS = (*ANCHORS, "house_number", "unit", "place", "city", "county", "region", "country")
# Forms ask for these alone, and mailing services guess them, so they show no move.
VAGUE_PARTS = ("postcode", "county", "region", "country")
ADDRESS_LABELS = ("full_address", "street", "house_number", "unit", "place", *TOWN_PARTS)
NUMBER_FIRST = r"^\s*\d"
POSTCODE_BEFORE_TOWN = r",\s*\d{4,5}\s+\pL"
NUMBER_AND_MORE = r"\d.*\pL.*\d|\d\D*\s\pL$|#"  # a cheap first test for a flat after a house number
# Up to this length a word in capitals is a code, such as CA or USA, and not shouting.
LONGEST_CODE = 3


def _lacks_unit(streets: pa.Array) -> Array:
    lacking = ~matches(streets, NUMBER_AND_MORE)
    lacking[~lacking] = lengths(split_unit(streets.filter(~lacking))[1]) == 0
    return lacking


def _shortens_street(short: pa.Array, full: pa.Array) -> Array:
    return mask(pc.equal(clean_street(short), clean_street(split_unit(full)[0])))


def _street_key(streets: pa.Array) -> pa.Array:
    """Apt 4, Unit 4 and #4 are one door."""

    def with_bare_unit(some: pa.Array) -> pa.Array:
        street, unit = split_unit(some)
        return concatenated(street, " ", clean_unit(unit).fill_null(""))

    return clean_street(rewrite(streets, matches(streets, NUMBER_AND_MORE), with_bare_unit))


def _numbers(values: pa.Array) -> pa.Array:
    """Flat 1 at number 23 is not flat 12 at number 3, though both have the same digits."""
    spaced = pc.replace_substring_regex(values, r"\.0$|\D+0*|^0+", " ")
    return pc.ascii_trim(spaced, " ")


def _postcode_extension(values: pa.Array) -> pa.Array:
    return extract(values, r"^\s*\d{5}[- ]?(?P<extension>\d{4})\s*$")["extension"]


_PART_KEYS = {"street": _street_key, "region": clean_region, "country": clean_region}
_REGION = ValueType(case_ranks=lambda values: case_ranks(values, letter_counts(values) <= LONGEST_CODE))
TYPES = {
    "full_address": ValueType(pieces=partial(address_pieces, split_address), has_typos=True),
    "place": ValueType(pieces=partial(address_pieces, split_place), has_typos=True),
    "street": ValueType(
        pieces=street_pieces,
        abbreviations=(Abbreviation(_lacks_unit, _shortens_street),),
        key=_street_key,
        details=(_numbers,),
        has_typos=True,
    ),
    "city": ValueType(has_typos=True, dictionaries=("city",)),
    "county": ValueType(has_typos=True),
    "region": _REGION,
    "country": _REGION,
    "postcode": ValueType(case_ranks=partial(case_ranks, is_code=True), details=(_postcode_extension,)),
    "house_number": ValueType(details=(_numbers,)),
    "unit": ValueType(pieces=second_line_pieces, details=(_numbers,)),
}


def addresses_among(columns: Sequence[Column]) -> list[list[Column]]:
    """The columns of each address. A class that recurs begins the next address."""
    addresses: list[list[Column]] = []
    for before, column in zip([None, *columns], columns, strict=False):
        kinds = header_kinds(column.name)
        if column.label not in PARTS or "birth" in kinds:
            continue
        lacking = [parts for parts in addresses if all(part.label != column.label for part in parts)]
        alike = [parts for parts in lacking if header_kinds(parts[0].name) == kinds]
        second_line = (
            column.label == "street"
            and before
            and before.label == "street"
            and header_kinds(before.name) == kinds
        )
        if second_line and addresses:
            addresses[-1].append(column)
        elif lacking:
            (alike or lacking)[0].append(column)
        else:
            addresses.append([column])
    return addresses


def address_columns(plan: LayoutPlan) -> Iterator[Together]:
    """The columns of each address, its anchor first, and of each pair of coordinates."""
    columns = plan.columns
    ordered = [sorted(parts, key=lambda part: PARTS.index(part.label)) for parts in addresses_among(columns)]
    for parts in ordered:
        if len(parts) > 1 and parts[0].label in ANCHORS:
            vague = tuple(part.name for part in parts[1:] if part.label in VAGUE_PARTS)
            yield Together(tuple(part.name for part in parts), shared=parts[0].name, vague=vague)
    coordinates = [column.name for column in columns if column.label == "coordinate"]
    for latitude, longitude in zip(coordinates[::2], coordinates[1::2], strict=False):
        yield Together((latitude, longitude), shared=latitude, led=True)


def _street_and_unit(streets: pa.Array) -> Parts:
    return dict(zip(("street", "unit"), split_unit(streets), strict=True))


@dataclass(frozen=True)
class AppendUnit:
    """Put the flat after its street, where the first file has it. Else a record could have it twice."""

    street: str
    unit: str

    def apply(self, values: Columns, claims: StackedRows) -> Columns:
        rows = np.flatnonzero((lengths(values[self.unit]) > 0) & (lengths(values[self.street]) > 0))
        streets, units = values[self.street].take(rows), values[self.unit].take(rows)
        bare = matches(units, r"^\d+\pL?$|^\pL$")  # `4 Elm Street 2` would read as another house
        units = pc.if_else(bare, concatenated("#", units), units)
        said = is_placeholder(units) & ~bare | mask(
            pc.equal(clean_unit(split_unit(streets)[1]), clean_unit(units))
        )
        return values | {
            self.street: put(
                values[self.street], rows, pc.if_else(said, streets, concatenated(streets, " ", units))
            ),
            self.unit: put(values[self.unit], rows, pa.repeat("", len(rows))),
        }


def plan_addresses(plan: LayoutPlan) -> Iterator[Transform]:
    """Whole addresses are split if the first file has parts; parts are joined if it has whole ones."""
    own, others = plan.own_and_others(ADDRESS_LABELS)
    if "full_address" not in own:
        yield from (
            replace(plan.split(name, split_address, ADDRESS_PARTS), keys=_PART_KEYS)
            for label, name in others
            if label == "full_address"
        )
    if "city" in own:
        yield from (
            plan.split(name, split_place, ADDRESS_PARTS[1:]) for label, name in others if label == "place"
        )
    _, others = plan.own_and_others(ADDRESS_LABELS)  # the splits may have added columns
    loose = {label: name for label, name in reversed(others) if label not in own}
    if "house_number" in own and "street" in own:
        targets = {label: own[label] for label in ("house_number", "street")}
        yield Split(own["street"], split_street, targets, plan.source_names(~plan.users[own["house_number"]]))
    elif "house_number" in loose and (street := own.get("street") or loose.get("street")):
        line = [loose["house_number"], street]
        number_first = plan.mostly(own.get("street") or own.get("full_address") or street, NUMBER_FIRST)
        yield plan.join(street, [line if number_first else line[::-1]])
    if "unit" in own and "street" in own:
        targets = {label: own[label] for label in ("street", "unit")}
        yield Split(own["street"], _street_and_unit, targets, plan.source_names(~plan.users[own["unit"]]))
    elif (
        "unit" in loose and "house_number" not in own and (street := own.get("street") or loose.get("street"))
    ):
        plan.spare.add(loose["unit"])
        yield AppendUnit(street, loose["unit"])
    whole = own.get("full_address") or own.get("place")
    if whole and ("street" if "full_address" in own else "city") in loose:
        street, city, region, postcode = (loose.get(label, "") for label in ("street", *TOWN_PARTS))
        postcode_first = plan.mostly(whole, POSTCODE_BEFORE_TOWN)
        town = [[postcode, city], [region]] if postcode_first else [[city], [region, postcode]]
        line = [street, loose.get("place", "")] if "full_address" in own else []
        yield plan.join(whole, [*([name] for name in line), *town])
