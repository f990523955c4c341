"""All of a table's name columns, read as one name for matching."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask
from daqs_cli.folding import fold
from daqs_cli.patterns import any_of, matches, take_out
from daqs_cli.strings import first_filled, holding, join_filled, lengths, null_where, rewrite
from daqs_cli.types.base import Cells, Piece
from daqs_cli.types.catalog import Column
from daqs_cli.types.filler import is_placeholder, without_markers
from daqs_cli.types.headers import header_kinds
from daqs_cli.types.lexicon import is_listed
from daqs_cli.types.measure import first_characters
from daqs_cli.types.person.measures import NAME_SUFFIX, RELATED_NAME, clean_name, clean_title
from daqs_cli.types.person.others import (
    SECOND,
    may_be_others,
    read_others,
    unnamed_children,
    without_occupant,
)
from daqs_cli.types.person.parsing import PARTICLE, givenness, split_given_names, split_name, strip_titles
from daqs_cli.word_lists import word_list

# A second full name that agrees with the first in fewer rows is somebody else's: a spouse's, say.
LEAST_AGREEING_SHARE = 0.3
# A second given name or surname that equals the first in more rows is no second name, but the first again.
MOST_REPEATING_SHARE = 0.2
LEAST_OPENING_SHARE = 0.7  # not all: Johannes is called Hans
CLEARLY_FULLER = 2  # times the rows; the fuller of two columns holds the first name, wherever it stands
# Abdul Karim and Abd el-Karim are one word.
_SERVANT_OF = r"(?i)^abd(?:[aeiou]l?|[ -][aeu][lrsn])?[ -]+(\pL{3})"
_TRAILING_TITLES = r"(?i)(?:[\s,]+(?:mr|mrs|ms|dr|hon|rev|prof)\.?)+$"  # as in WALKER, MARK MR.

Name = dict[str, Cells]  # by field
NameColumn = tuple[Column, str, Cells]  # with its attribute


def _particles() -> str:
    return any_of(word_list("surname_particles"))


def _clean_middle_name(values: pa.Array) -> pa.Array:
    """Without particles, which have strayed from the surname or only link two names: María del Pilar."""
    return clean_name(pc.replace_substring_regex(fold(values), rf"^(?:{_particles()}(?: |$))+", ""))


def _without_former_surname(cells: Cells) -> tuple[Cells, Name]:
    """Jones née Smith may match either name."""
    born = rf"[\s,(]+(?i:{any_of(word_list('born_as'))})\.?\s+"
    if not matches(cells.values, born).any():
        return cells, {}
    rest, former = take_out(cells.values, r"\S", rf"{born}[^,()]+\)?", "")
    former = clean_name(pc.replace_substring_regex(former, r"^\W*\S+", ""))
    return Cells(cells.codes, rest), {"family_name" + SECOND: Cells(cells.codes, former)}


def _given_and_middle(cells: Cells) -> Name:
    names, titles, _ = strip_titles(cells.values)
    names = pc.replace_substring_regex(names, _TRAILING_TITLES, "")
    joined = rewrite(
        names,
        matches(names, "(?i)^abd"),
        lambda some: pc.replace_substring_regex(some, _SERVANT_OF, r"Abdul-\1"),
    )
    parts = split_given_names(joined.fill_null(""))
    whole = clean_name(cells.values)
    unnamed, places = unnamed_children(names)
    filler = unnamed | mask(whole.is_null()) | mask(pc.is_in(whole, pa.array(word_list("honorifics"))))
    # What tells Anna-Lena from Anna-Lisa is a second given name too.
    second = pc.replace_substring_regex(parts["given_name"], r"^[^-]*-?", "")
    found = {
        "given_name": null_where(clean_name(parts["given_name"]), filler),
        "middle_name": null_where(_clean_middle_name(first_filled(second, parts["middle_name"])), filler),
        "title": clean_title(titles),
        "designation": null_where(places, lengths(places) == 0),
    }
    return {field: Cells(cells.codes, values) for field, values in found.items()}


def _family_and_suffix(cells: Cells) -> Name:
    cells, former = _without_former_surname(cells)
    family, _, suffix = strip_titles(cells.values)
    inverted = rf"(?i)^(.+),((?:\s*{_particles()}\b)+)$"
    family = rewrite(
        family, holding(family, ","), lambda some: pc.replace_substring_regex(some, inverted, r"\2 \1")
    )
    return former | {
        "family_name": Cells(cells.codes, clean_name(family)),
        "name_suffix": Cells(cells.codes, NAME_SUFFIX.clean(suffix)),
    }


def _with_others_read(name: Name, parts: list[Cells], written: list[Cells]) -> Name:
    """The rows that are not about one named person are read anew, from the name as it was `written`."""
    rows = np.flatnonzero(np.any([may_be_others(part.values).take(part.codes) for part in parts], axis=0))
    if not len(rows):
        return name
    names = Cells.of(join_filled([cells.values.take(cells.codes[rows]) for cells in written], " "))
    others, read = read_others(names.values)
    rows, codes = rows[others[names.codes]], names.codes[others[names.codes]]
    found = {
        field: Cells(
            codes, clean_name(values) if "name" in field else null_where(values, lengths(values) == 0)
        )
        for field, values in read.items()
    }
    unnamed, unread = Cells.missing(len(parts[0].codes)), Cells.missing(len(rows))
    return {
        field: name.get(field, unnamed).with_rows(rows, found.get(field, unread)) for field in name | found
    }


def _filled(name: Name, other: Name) -> Name:
    return name | {
        field: name[field].filled_from(new) if field in name else new for field, new in other.items()
    }


def _whole_name(cells: Cells) -> Name:
    cells, former = _without_former_surname(cells.map(without_occupant))
    parts = split_name(null_where(cells.values, is_placeholder(cells.values)).fill_null(""))
    given, family = parts["given_name"], parts["family_name"]
    lone = (lengths(given) == 0) & (lengths(family) > 0) & (lengths(parts["honorific"]) == 0)
    lone[lone] = givenness(family.filter(lone)) > 0
    halves = [cells.part(pc.if_else(lone, family, given)), cells.part(pc.if_else(lone, "", family))]
    first, last = (Cells(half.codes, without_markers(half.codes, half.values)) for half in halves)
    name = _given_and_middle(first) | {
        "family_name": last.map(clean_name),
        "name_suffix": cells.part(parts["name_suffix"]).map(NAME_SUFFIX.clean),
        "title": cells.part(parts["honorific"]).map(clean_title),
    }
    return _with_others_read(name | former, halves, [cells])


def _in_order(columns: list[NameColumn]) -> list[NameColumn]:
    """The main column of a part first: by the headers, else the clearly fuller one, else as they stand."""
    filled = [cells.mean(lengths(cells.values) > 0) for _, _, cells in columns]

    def rank(at: int) -> tuple[bool, bool, bool, list[str]]:
        column = columns[at][0]
        further = bool(header_kinds(column.name) & {"middle", "nick", "maiden"})
        sparse = CLEARLY_FULLER * filled[at] < max(filled)
        return further, column.label == "initial", sparse, re.findall(r"\d+$", column.name.zfill(2))

    return [columns[at] for at in sorted(range(len(columns)), key=rank)]


def _share_equal(one: Cells, other: Cells) -> float:
    return one.equals(other).sum() / max((one.filled & other.filled).sum(), 1)


def _opens_with(given: Cells, initials: Cells) -> bool:
    """Whether a column of initials begins with the given name's, and so is no middle initial."""
    letters = (each.map(first_characters(1)) for each in (given, initials.map(clean_name)))
    return _share_equal(*letters) > LEAST_OPENING_SHARE


def _further_name(name: Name, column: Column, cells: Cells) -> list[Piece]:
    """A second column of given names or of surnames."""
    kinds, main = header_kinds(column.name), name[column.measure]
    if column.measure == "family_name":
        further = cells.map(clean_name)
        repeats = "maiden" not in kinds and _share_equal(main, further) > MOST_REPEATING_SHARE
        return [] if repeats else [Piece("family_name", "family_name", further)]
    if "nick" in kinds:
        return [Piece("given_name", "given_name", cells.map(clean_name))]
    further = cells.map(_clean_middle_name)
    if column.label == "initial":
        repeats = _opens_with(main, cells)
    else:
        repeats = _share_equal(main, further) > MOST_REPEATING_SHARE
    return [] if repeats and "middle" not in kinds else [Piece("middle_name", "middle_name", further)]


def _with_stray_surname(name: Name) -> Name:
    """A whole name in the box for the given name, beside an empty one for the surname."""
    if not {"middle_name", "family_name"} <= name.keys():
        return name
    middle, family = name["middle_name"], name["family_name"]
    surnames = is_listed(middle.values.fill_null(""), "common_family")
    rows = np.flatnonzero(surnames.take(middle.codes) & ~family.filled)
    return name | {
        "family_name": family.with_rows(rows, Cells(middle.codes[rows], middle.values)),
        "middle_name": middle.with_rows(rows, Cells.missing(len(rows))),
    }


def _is_somebody_else(name: Name, other: Name) -> bool:
    part = next((part for part in ("given_name", "family_name") if part in name), None)
    if part is None:
        return False
    both = (name[part].filled & other[part].filled).sum()
    agreeing = name[part].equals(other["given_name"]) | name[part].equals(other["family_name"])
    return bool(agreeing.sum() < LEAST_AGREEING_SHARE * both)


def _lacks(name: Name, other: Name) -> Name:
    """What a whole name adds to the parts: none of their words again, and nothing to a stand-in's."""

    def is_new(cells: Cells) -> Array:
        known = [name[part] for part in ("given_name", "family_name") if part in name]
        return ~np.any([cells.equals(each) for each in known], axis=0)

    words = ("given_name", "middle_name", "family_name") if name else ()
    return other | {part: other[part].where(is_new(other[part])) for part in words}


def name_pieces(columns: list[NameColumn]) -> list[Piece]:
    """The parts of the name. Columns that repeat a part fill each other's gaps and never count twice."""
    particles = [cells for column, _, cells in columns if column.label == PARTICLE]
    givens, families, wholes = (
        _in_order([item for item in columns if item[0].measure == measure and item[0].label != PARTICLE])
        for measure in ("given_name", "family_name", "full_name")
    )
    if particles and families:
        column, attribute, surnames = families[0]
        words = [cells.values.take(cells.codes) for cells in (particles[0], surnames)]
        families[0] = column, attribute, Cells.of(join_filled(words, " "))
    name: Name = {}
    if parts := [cells for _, _, cells in givens[:1] + families[:1]]:
        name |= _given_and_middle(parts[0]) if givens else {}
        name |= _family_and_suffix(parts[-1]) if families else {}
        name = _with_others_read(_with_stray_surname(name), parts, parts)
    pieces = [p for column, _, cells in givens[1:] + families[1:] for p in _further_name(name, column, cells)]
    for column, _, cells in givens[1:]:
        if column.label == "initial" and _opens_with(name["given_name"], cells):
            name["given_name"] = name["given_name"].filled_from(_given_and_middle(cells)["given_name"])
    for _, attribute, cells in wholes:
        found = _whole_name(cells)
        if _is_somebody_else(name, found):
            pieces.append(Piece(attribute, RELATED_NAME.name, cells.map(RELATED_NAME.clean)))
        else:
            name = _filled(name, _lacks(name, found))
    fields = ((part.removesuffix(SECOND), cells) for part, cells in name.items())
    pieces = [*(Piece(field, field, cells) for field, cells in fields), *pieces]
    for middle in [piece.cells for piece in pieces if piece.field == "middle_name"]:
        # W. Gregory goes by Gregory.
        initial = (lengths(name["given_name"].values) == 1)[name["given_name"].codes]
        if (used := initial & (lengths(middle.values) > 2)[middle.codes]).any():
            pieces.append(Piece("given_name", "given_name", middle.where(used)))
    return pieces


def title_pieces(cells: Cells) -> list[Piece]:
    return [Piece("title", "title", cells.map(clean_title))]
