"""What a row is about: one person, a couple or an organisation; and which of several nameless ones."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array
from daqs_cli.folding import fold, squash
from daqs_cli.patterns import any_of, extract, matches
from daqs_cli.strings import lengths, null_where
from daqs_cli.types.lexicon import is_listed
from daqs_cli.types.measure import HOUSEHOLD, Level, Measure
from daqs_cli.types.pairs import Pairs, either, other_numbers, part_of_other, within_edits
from daqs_cli.word_lists import word_list

A_PERSON, A_COUPLE, AN_ORGANIZATION = "a person", "a couple", "an organisation"
AN_OCCUPANT = "whoever lives there"
KIND_OF = "kind of "  # before an attribute, the field that says what its names look like
NEVER = 1e-9  # that two rows of one entity disagree: no other evidence outweighs it
_SHORT_LEGAL_FORM = (
    r"\b(?:S\.A|[BN]\.V|e\.V|L\.L\.C)\.?$|(?i:\bs\.(?:p\.a|r\.l|a\.s|n\.c)\b)"
    r"|& ?Co\b|\p{Ll} (?:AG|KG|SA|BV|AB)$"
)


def holds_firm_word(values: pa.Array, folded: pa.Array | None = None) -> Array:
    """A legal form, or a word of trade that is nobody's surname."""
    words = rf"(?:^| ){any_of(word_list('firm_words'))}(?: |$)"
    return matches(fold(values) if folded is None else folded, words) | matches(values, _SHORT_LEGAL_FORM)


def _is_persons_name(given: pa.Array, family: pa.Array) -> Array:
    rare = is_listed(family, "family_name") & ~is_listed(family, "common_word")
    surname = (is_listed(family, "common_family") | rare) & ~is_listed(family, "organization_word")
    return is_listed(given, "common_given") & surname


def kinds_of_names(values: pa.Array) -> pa.Array:
    """Of a column of organisations: null unless a name is plainly a firm's, or plainly a person's."""
    folded, two_words = fold(values), r"^(?P<first>[a-z]{2,}) (?:[a-z] )?(?P<last>[a-z]{2,})$"
    firm = holds_firm_word(values, folded)
    person = ~firm & matches(folded, two_words)
    first, last = extract(folded.filter(person), two_words).values()
    person[person] = _is_persons_name(first, last) | _is_persons_name(last, first)
    return null_where(pc.if_else(firm, AN_ORGANIZATION, A_PERSON), ~firm & ~person)


def firm_name_parts(cleaned: pa.Array) -> dict[str, pa.Array]:
    """Among people a firm is compared by the first and the last word of its name, and by the whole."""
    words = {"given_name": r"^(?P<word>\S+)", "family_name": r"(?P<word>\S+)(?: spa)?$"}
    parts = {name: extract(cleaned, pattern)["word"] for name, pattern in words.items()}
    return parts | {"designation": squash(cleaned)}


def _clean_designation(values: pa.Array) -> pa.Array:
    return null_where(cleaned := squash(values), lengths(cleaned) == 0)


def _much_the_same(pairs: Pairs) -> Array:
    alike = either(
        part_of_other(from_length=3), within_edits(1, from_length=5), within_edits(2, from_length=9)
    )
    return np.logical_and(alike(pairs), ~other_numbers(pairs))


# These two only tell rows apart. That both rows are firms, or both Baby A, says nothing for them.
KIND = Measure("kind", _clean_designation, m_different=NEVER, u_same=0.5, pooled=True, only_against=True)
DESIGNATION = Measure(
    "designation",
    _clean_designation,
    (Level("much the same", _much_the_same, m=0.2, u=0.001),),
    m_different=NEVER,
    pooled=True,
    only_against=True,
)
# What tells two relatives of one name apart. People do leave a Jr. out, so an email and a date outweigh it.
GENERATION = Measure(
    "generation",
    _clean_designation,
    m_different=0.0001,
    shared={HOUSEHOLD: 0.01},
    u_same=0.5,
    pooled=True,
    only_against=True,
)
SURNAME_FORM = replace(GENERATION, name="surname_form")
