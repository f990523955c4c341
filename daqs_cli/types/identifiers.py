"""Numbers and codes that stand for one thing, and small sets of labels."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array
from daqs_cli.folding import drop_decimal_zero, drop_rounded, squash
from daqs_cli.hashing import hash_strings
from daqs_cli.patterns import matches
from daqs_cli.strings import null_where
from daqs_cli.types.address.measures import clean_number
from daqs_cli.types.filler import without_placeholders
from daqs_cli.types.measure import AFFILIATE, BRANCH, HOUSEHOLD, NEIGHBOUR, Group, Level, Measure
from daqs_cli.types.pairs import Pairs, begins_with_other, similar, within_edits

_DUMMY = r"^(?:1{7,}|9{7,}|123456789|1234567890|987654321)$"
_WORDS_AND_NUMBER = r"^\W*(?:(?:\p{Lu}{1,2}\p{Ll}+|\p{Ll}+|\p{Lu}+)[\W_]*){1,2}\d*\W*$"
# Before eight digits or more: passports have two letters before seven.
_VAT_COUNTRY = r"^\s*(?:AT|BE|CZ|DE|DK|ES|FI|GB|HU|IT|NL|PL|PT|RO|SE|SK)[ -]?([A-Z]?(?:\d[ .-]?){8})"
SHORTEST_WITH_CHECKSUM = 12  # characters; so long an id is no other's beginning by chance


def clean_identifier(values: pa.Array) -> pa.Array:
    """Case counts in a machine's token, such as 0035g00000AbCdE, but not in Cust-17 or JohnSmith84."""
    cleaned = clean_number(drop_rounded(values))
    token = matches(values, r"[a-z][^a-z]*[A-Z]|[A-Z][^A-Z]*[a-z]")
    if token.any():
        token &= ~matches(values, _WORDS_AND_NUMBER)
        cased = pc.replace_substring_regex(values.filter(token), r"^0+|[^\pL\pN]", "")
        cleaned = pc.replace_with_mask(cleaned, pa.array(token), cased)
    return null_where(cleaned, matches(cleaned, _DUMMY))


def _clean_national_id(values: pa.Array) -> pa.Array:
    """A VAT number is written with its country's code or without."""
    return clean_identifier(pc.replace_substring_regex(values, _VAT_COUNTRY, r"\1"))


def clean_category(values: pa.Array) -> pa.Array:
    return without_placeholders(squash(drop_decimal_zero(values)))


def _other_case(pairs: Pairs) -> Array:
    return np.equal(*pairs.derived(_caseless_hashes))


def _caseless_hashes(values: pa.Array) -> Array:
    return hash_strings(pc.ascii_lower(values))


_MISTYPED = (
    Level("one typo apart", within_edits(1, from_length=6), m=0.05, u=1e-5),
    Level("two typos apart", within_edits(2, from_length=7), m=0.01, u=3e-4, variants=400),
)

NATIONAL_ID = Measure(
    "national_id",
    _clean_national_id,
    _MISTYPED,
    m_different=0.02,
    u_same=1e-6,
    identifies=True,
    filler_share=0,
    personal=True,
    shared={HOUSEHOLD: 0.002, NEIGHBOUR: 0.05, BRANCH: 0.5, AFFILIATE: 0.05},  # staff inherit a firm's number
)
IDENTIFIER = Measure(
    "identifier",
    clean_identifier,
    (
        Level(
            "with and without check characters",
            begins_with_other(SHORTEST_WITH_CHECKSUM),
            m=0.02,
            u=1e-7,
            variants=1,
        ),
        Level("in another case", _other_case, m=0.002, u=1e-3, most_bits=0),
        *_MISTYPED,
    ),
    m_different=0.2,
    u_same=1e-5,
    group=Group.CONTEXT,
    shared={HOUSEHOLD: 0.3, NEIGHBOUR: 0.3, BRANCH: 0.3, AFFILIATE: 0.5},
    identifies=True,
    filler_share=0,
    personal=True,
)
# A table's key, or a long number of no known class, that a few rows repeat. Most duplicates have another.
REPEATED_CODE = replace(IDENTIFIER, name="repeated_code", levels=(), m_different=0.75, identifies=False)
CATEGORY = Measure(
    "category",
    clean_category,
    (Level("similar", similar(0.8), m=0.05, u=0.005, variants=3),),
    m_different=0.25,
    u_same=0.1,
    group=Group.CONTEXT,
    shared={HOUSEHOLD: 0.3, NEIGHBOUR: 0.3, BRANCH: 0.7, AFFILIATE: 0.9},
)
