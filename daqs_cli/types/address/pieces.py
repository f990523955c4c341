"""The parts of an address for matching, whichever line or column each was written in."""

import string
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import encode, string_bytes
from daqs_cli.folding import digits
from daqs_cli.patterns import Parts, first_fit, matches, replaced, take_out
from daqs_cli.strings import cut, first_filled, lengths, starting_with, total_bytes, trim_separators
from daqs_cli.types.address import measures
from daqs_cli.types.address.parsing import (
    HOUSE_NUMBER_IN_TEXT,
    POSTCODE_IN_TEXT,
    any_word,
    po_box_pattern,
    split_address,
    split_street,
    split_unit,
    unit_pattern,
)
from daqs_cli.types.base import Cells, Piece

_MEASURES = {
    measure.name: measure
    for measure in (
        *(measures.HOUSE_NUMBER, measures.STREET, measures.UNIT, measures.BUILDING, measures.PO_BOX),
        *(measures.CITY, measures.REGION, measures.POSTCODE),
    )
} | {"country": measures.REGION}
LONGEST_BARE_UNIT = 2  # letters; a second line such as B or GF is a door, and a longer one a building
_START, _END = r"(?:^|[\s,])", r"(?:$|[\s,])"  # of a word
_WHOLE_ADDRESS = rf"[,\n].*(?:\s[A-Z]{{2}},?\s+\d{{5}}|{POSTCODE_IN_TEXT})|[,\n]\s*\d{{5}}\s+\pL"


def _piece(part: str, cells: Cells) -> Piece:
    return Piece(part, _MEASURES[part].name, cells.map(_MEASURES[part].clean))


def _split_plain_number(values: pa.Array) -> tuple[pa.Array, pa.Array]:
    """A street line without the digits that open it, and those; a line that begins otherwise stays whole."""
    rest = pc.ascii_ltrim(values, string.digits)
    opening = np.diff(string_bytes(values)[1]) - np.diff(string_bytes(rest)[1])
    number, street = cut(values, opening * starting_with(rest, b" "))
    return street, number


def _split_line(values: pa.Array) -> Parts:
    """The box, flat, floor or building, number and street of one line, in any order."""
    rest, box = take_out(trim_separators(values), _START, po_box_pattern(), _END, needs=string.digits)
    rest, unit = split_unit(rest)
    codes, distinct = encode(rest)  # without their flats, many lines are the same
    parts = {part: some.take(codes) for part, some in _split_site(distinct).items()}
    return parts | {"unit": first_filled(unit, parts["unit"]), "po_box": digits(box)}


def _split_site(values: pa.Array) -> Parts:
    rest, floor = take_out(
        values, _START, rf"(?:{unit_pattern('floors')}|\d+(?:st|nd|rd|th|\.|º) ?{any_word('floors')})", _END
    )
    floor = replaced(floor, r"^(\d+)\S* (.+)", r"\2 \1", needs=" ")
    rest = replaced(rest, rf"([\s,]){any_word('number_words')}\.?\s*(\d)", r"\1\2", needs=string.digits)
    numbered = rf"{HOUSE_NUMBER_IN_TEXT},?\s+\pL[^,]*"
    parts = first_fit(
        rest,
        ("unit", "building", "street"),
        [
            rf"^(?P<unit>\d+\pL?)/(?P<street>\d+\pL?\s.*\s{any_word('street_types')}\.?)$",  # 4/12 Smith St
            rf"^(?P<building>[^,\d]+)[\s,]+(?P<street>{numbered}\s{any_word('street_types')}\.?)$",
            rf"^(?P<building>[^,\d]+),[\s,]*(?P<street>{numbered}|[^,\d]+\s{HOUSE_NUMBER_IN_TEXT})$",
            rf"^(?P<street>[^,]*\s{any_word('street_types')}\.?),(?P<building>[\s,]*\pL{{3}}[^\d]*)$",
        ],
        otherwise="street",
        needs=f"{string.digits},",
    )
    found = {"unit": parts["unit"], "building": first_filled(parts["building"], floor)}
    return split_street(parts["street"]) | found


def _line_pieces(cells: Cells) -> list[Piece]:
    # Numbers make nearly every line distinct, so the cheap ones come off before any pattern runs.
    rest, number = _split_plain_number(cells.values)
    lines = cells.part(rest)
    found = _split_line(lines.values)
    parts = {
        part: lines.part(some) for part, some in found.items() if total_bytes(some) or part == "house_number"
    }
    inner, leading = (
        _piece("house_number", each) for each in (parts.pop("house_number"), cells.part(number))
    )
    numbers = Piece(inner.field, inner.measure, leading.cells.filled_from(inner.cells))
    return [numbers, *(_piece(part, some) for part, some in parts.items())]


def address_pieces(split: Callable[[pa.Array], Parts], cells: Cells) -> list[Piece]:
    parts = {part: cells.part(values) for part, values in split(cells.values).items()}
    return _line_pieces(parts.pop("street")) + [_piece(part, some) for part, some in parts.items()]


def street_pieces(cells: Cells) -> list[Piece]:
    """Some cells of a column of streets hold the whole address."""
    whole = matches(cells.values, _WHOLE_ADDRESS, needs=",\n")
    if not whole.any():
        return _line_pieces(cells)

    def split(values: pa.Array) -> Parts:
        parts = split_address(pc.if_else(whole, values, ""))
        return parts | {"street": pc.if_else(whole, parts["street"], values)}

    return address_pieces(split, cells)


def second_line_pieces(cells: Cells) -> list[Piece]:
    """A flat or a building, or the street where a building's name has taken the first line."""
    values = trim_separators(cells.values)
    opened = rf"^(?:\d\S*\s+)?{any_word('street_openers')}\.?\s"
    street = rf"\pL\s+{any_word('street_types')}\b|{opened}|\pL{any_word('street_endings')}\.?\s*\d"
    labelled = "|".join([po_box_pattern(), unit_pattern(), unit_pattern("floors"), f"{any_word('floors')}$"])
    line = matches(values, street) | matches(values, rf"(?:^|[\s,\d])(?:{labelled})")
    door = ~line & (
        matches(values, r"\d") & ~matches(values, r"\pL{4}") | (lengths(values) <= LONGEST_BARE_UNIT)
    )
    parts = _split_line(pc.if_else(line, values, ""))
    # Beside a flat, words that name no street are the building's.
    named = ~matches(values, street)
    parts["building"] = first_filled(
        parts["building"],
        pc.if_else(line, pc.if_else(named, parts["street"], ""), pc.if_else(door, "", values)),
    )
    parts |= {part: pc.if_else(named, "", parts[part]) for part in ("street", "house_number")}
    parts["unit"] = pc.if_else(door, values, parts["unit"])
    return [_piece(part, cells.part(values)) for part, values in parts.items()]
