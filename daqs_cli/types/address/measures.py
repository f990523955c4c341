"""Streets, towns, postcodes and coordinates."""

from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask
from daqs_cli.folding import drop_decimal_zero, drop_umlaut_e, fold, replace_words, squash
from daqs_cli.hashing import hash_strings
from daqs_cli.patterns import extract, replaced
from daqs_cli.strings import holding, null_where, rewrite
from daqs_cli.types.filler import without_placeholders
from daqs_cli.types.measure import Group, Level, Measure, first_characters
from daqs_cli.types.pairs import (
    Pairs,
    abbreviates,
    begins_with_other,
    either,
    other_numbers,
    part_of_other,
    similar,
    within_edits,
)
from daqs_cli.word_lists import spellings, word_groups, word_list

_ORDINALS = {f"{number}{ending}": str(number) for number in range(300) for ending in ("st", "nd", "rd", "th")}
LONGEST_DOOR = 5  # characters; a longer value holds words, which two rows may put differently


def clean_street(values: pa.Array) -> pa.Array:
    short = replace_words(fold(values), spellings("address_words") | _ORDINALS, separator="")
    return drop_umlaut_e(without_placeholders(pc.replace_substring(short, "strasse", "str")))


def clean_door(values: pa.Array) -> pa.Array:
    """12 B is 12b, but 1-23 is not 12-3."""
    words = pc.ascii_ltrim(fold(drop_decimal_zero(values)), "0")
    joined = rewrite(
        words,
        holding(words, " "),
        lambda some: pc.replace_substring(
            pc.replace_substring_regex(some, r"(\d) +0*(\d)", r"\1-\2"), " ", ""
        ),
    )
    return without_placeholders(joined)


def clean_unit(values: pa.Array) -> pa.Array:
    """Apt 4, Flat 4 and #4 are one door."""
    words = fold(pa.array([*word_list("units"), *word_list("number_words")])).to_pylist()
    return clean_door(replace_words(fold(drop_decimal_zero(values)), dict.fromkeys(words, "")))


def clean_number(values: pa.Array) -> pa.Array:
    """Without the leading zeros that a spreadsheet may have dropped."""
    return without_placeholders(pc.ascii_ltrim(squash(drop_decimal_zero(values)), "0"))


def clean_postcode(values: pa.Array) -> pa.Array:
    """A ZIP+4 counts as its ZIP, and D-10115 as 10115."""
    plain = replaced(values, r"^\s*(?:[A-Z]{1,2}-(\d{4,5})|(\d{5})[- ]?\d{4})\s*$", r"\1\2")
    cleaned = clean_number(plain)
    return null_where(cleaned, mask(pc.equal(cleaned, "99999")))


@cache
def _region_codes() -> dict[str, str]:
    countries = {name: code for code, *names in word_groups("countries.txt") for name in names}
    return countries | spellings("regions")


def clean_region(values: pa.Array) -> pa.Array:
    """The code of a state or a country."""
    return without_placeholders(replace_words(squash(values), _region_codes()), unless_name=True)


def clean_coordinate(values: pa.Array) -> pa.Array:
    """To three decimals, about a hundred metres. Zero stands for unknown."""
    parts = extract(values, r"(?P<degrees>-?\d+)(?:[.,](?P<decimals>\d{1,3}))?")
    decimals = pc.ascii_rpad(parts["decimals"], 3, "0")
    cleaned = pc.binary_join_element_wise(parts["degrees"], decimals, ".")
    return null_where(cleaned, mask(pc.is_in(cleaned, pa.array([".000", "0.000"]))))


def _another_numbered_street(pairs: Pairs) -> Array:
    """Streets whose numbers differ (127th, 119th), unless one only adds words to the other."""
    return pairs.also(other_numbers(pairs), lambda some: ~part_of_other(from_length=4)(some))


def _leading_number(doors: pa.Array) -> Array:
    return hash_strings(extract(doors, r"^(?P<number>\d*)")["number"])


def _same_number(pairs: Pairs) -> Array:
    ours, theirs = pairs.derived(_leading_number)
    return (ours == theirs) & (ours > 0)


def _with_addition(pairs: Pairs) -> Array:
    """12 and 12b."""
    return pairs.only_additions(_same_number(pairs))


def _both_short(pairs: Pairs) -> Array:
    return pairs.longer <= LONGEST_DOOR


_WITH_ADDITION = Level("with and without an addition", _with_addition, m=0.02, u=0.001, variants=2)
_MISSPELT = Level(
    "misspelt", either(within_edits(1, from_length=4), within_edits(2, from_length=7)), m=0.12, u=0.0005
)
_ALIKE = Level("similar", either(part_of_other(from_length=4), similar(0.7)), m=0.06, u=0.005, variants=10)

STREET = Measure(
    "street",
    clean_street,
    (
        Level("another numbered street", _another_numbered_street, m=0.003, u=0.003, most_bits=0),
        _MISSPELT,
        _ALIKE,
    ),
    m_different=0.04,
    group=Group.SITE,
    coarse=(first_characters(4),),
    identifies=True,
    pooled=True,
    mistaken_for=("building", "city"),
)
HOUSE_NUMBER = Measure(
    "house_number",
    clean_door,
    (
        _WITH_ADDITION,
        Level("another door of one number", _same_number, m=0.002, u=0.001, most_bits=-5),
        Level("one typo apart", within_edits(1, from_length=2), m=0.05, u=0.04),
    ),
    m_different=0.04,
    u_same=0.01,
    group=Group.SITE,
    inside="street",
    pooled=True,
)
UNIT = Measure(
    "unit",
    clean_unit,
    (
        _WITH_ADDITION,
        Level("misspelt", within_edits(1, from_length=6), m=0.02, u=0.0005),
        Level("another flat or suite", _both_short, m=0.001, u=0.8, most_bits=-11),
    ),
    m_different=0.02,
    u_same=0.03,
    group=Group.SITE,
    pooled=True,
)
BUILDING = Measure(
    "building",
    clean_street,
    (Level("another number", _another_numbered_street, m=0.005, u=0.01, most_bits=0), _MISSPELT, _ALIKE),
    u_same=0.01,
    group=Group.SITE,
    pooled=True,
    mistaken_for=("street", "city"),
)
PO_BOX = Measure("po_box", clean_number, m_different=0.02, group=Group.SITE, identifies=True, pooled=True)
CITY = Measure(
    "city",
    clean_street,
    (_MISSPELT, _ALIKE),
    m_different=0.05,
    u_same=0.05,
    group=Group.AREA,
    pooled=True,
    mistaken_for=("building", "county"),
)
REGION = Measure(
    "region",
    clean_region,
    (Level("abbreviated or misspelt", either(abbreviates, similar(0.7)), m=0.08, u=0.02, variants=2),),
    m_different=0.03,
    u_same=0.2,
    group=Group.AREA,
    pooled=True,
)
POSTCODE = Measure(
    "postcode",
    clean_postcode,
    (
        Level(
            "one typo apart",
            either(within_edits(1, from_length=4), begins_with_other(from_length=4)),
            m=0.08,
            u=0.005,
        ),
        Level("nearby", within_edits(2, from_length=5), m=0.03, u=0.03, variants=100),
    ),
    m_different=0.04,
    u_same=0.005,
    group=Group.AREA,
    pooled=True,
)
COORDINATE = Measure("coordinate", clean_coordinate, m_different=0.3, u_same=0.01, group=Group.AREA)

# These two are matched through their parts.
FULL_ADDRESS = Measure("full_address", clean_street, identifies=True)
PLACE = Measure("place", clean_street)
