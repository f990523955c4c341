"""Names that are not one person's: couples, firms, desks, stand-ins, and babies not yet named."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask, put
from daqs_cli.folding import fold, replace_words, squash
from daqs_cli.patterns import Parts, any_of, extract, matches
from daqs_cli.strings import concatenated, lengths, rewrite
from daqs_cli.types.kinds import A_COUPLE, AN_OCCUPANT, AN_ORGANIZATION, firm_name_parts, holds_firm_word
from daqs_cli.types.lexicon import is_listed
from daqs_cli.types.organizations import clean_organization
from daqs_cli.types.person.couples import AND, PARTNER, split_with_partner
from daqs_cli.types.person.parsing import NameOrder, givenness, split_given_names, split_name
from daqs_cli.word_lists import spellings, word_list

SECOND = " again"  # ends the name of a part that is a second value for the same field
_NOBODIES = ("stand_ins", "occupants", "desk_words")
_SHORT_AND = r"\s+(?:y|e|en|i|ve|és|ja)\s+"  # these also join two surnames: Ortega y Gasset


def _only(*list_names: str) -> str:
    words = any_of(word for name in list_names for word in word_list(name))
    return rf"^(?:(?:{words}|\d+)(?: |$))+$"


def may_be_others(parts: pa.Array) -> Array:
    """Given names or surnames whose whole name is worth a closer look."""
    folded = fold(parts)
    family = rf"(?:^| ){any_of(word_list('household_words'))}(?: |$)"
    nobody = matches(folded, f"{_only(*_NOBODIES)}|^guest of |{family}")
    several = matches(concatenated(" ", parts, " "), f"{AND}|{_SHORT_AND}")
    return nobody | several | holds_firm_word(parts, folded)


def _nobodies(names: pa.Array) -> tuple[Array, Parts]:
    """Walk-in Customer may be anybody. The Occupier is no named person, and Accounts Payable is one desk."""
    folded = fold(names)
    desk = replace_words(
        folded, dict.fromkeys([*word_list("stand_ins"), *word_list("occupants")], ""), separator=""
    )
    guest = matches(folded, "^guest of ")
    is_desk = matches(desk, r"\pL") & ~guest
    kind = pc.if_else(matches(folded, rf"\b{any_of(word_list('occupants'))}\b") & ~guest, AN_OCCUPANT, "")
    parts = {"designation": pc.if_else(is_desk, desk, ""), "kind": pc.if_else(is_desk, AN_ORGANIZATION, kind)}
    return matches(folded, _only(*_NOBODIES)) | guest, parts


def without_occupant(names: pa.Array) -> pa.Array:
    """Jane Doe or Current Resident is Jane Doe."""
    ending = rf"(?i)[\s,]+or\s+(?:current\s+|the\s+)?{any_of(word_list('occupants'))}\s*$"
    return rewrite(
        names, matches(names, r"(?i)\sor\s"), lambda some: pc.replace_substring_regex(some, ending, "")
    )


def _bears_firm_word(names: pa.Array) -> Array:
    """Whether each is a person's name of two words, one of which also marks firms."""
    words = word_list("firm_words_or_names")
    last = rf"^(?:{any_of(word_list('honorifics'))} )?(?P<given>\S+) (?:\S )?{any_of(words)}$"
    given = extract(fold(names), last)["given"]
    first = matches(names, rf"^{any_of(map(str.title, words))} \pL+$")  # a legal form is in capitals
    return (
        _may_be_given(given)
        | (lengths(given) == 1)
        | first & _may_be_given(extract(names, r"(?P<word>\S*)")["word"])
    )


def _firms(names: pa.Array) -> tuple[Array, Parts]:
    parts = firm_name_parts(clean_organization(names).fill_null(""))
    firm = holds_firm_word(names) & matches(names, r"\S\s+\S") & ~_bears_firm_word(names)
    return firm, parts | {"kind": pa.repeat(AN_ORGANIZATION, len(names))}


def _may_be_given(words: pa.Array) -> Array:
    return is_listed(squash(words), "common_given") & (givenness(words) >= 0)


def _with_short_conjunctions_read(names: pa.Array) -> pa.Array:
    """Juan y María García are two, since the y stands between given names."""
    sides = extract(names, rf"(?P<one>\S+){_SHORT_AND}(?P<other>\S+)\s+\S")
    two = _may_be_given(sides["one"]) & _may_be_given(sides["other"])
    return rewrite(
        names, two, lambda some: pc.replace_substring_regex(some, _SHORT_AND, " & ", max_replacements=1)
    )


def _couples(names: pa.Array) -> tuple[Array, Parts]:
    """Both partners' names, so that their order does not matter. The Smith Family has only the surname."""
    word = any_of(word_list("household_words"))
    household = rf"(?i)^\s*(?:the\s+|die\s+|la\s+)?(?:{word}\.?\s+(.+)|(.+)\s(?:family|household))\s*$"
    bare = _with_short_conjunctions_read(pc.replace_substring_regex(names, household, r"\1\2"))
    one = split_with_partner(bare, NameOrder.GIVEN_FIRST)
    firm = matches(one["family_name"], AND)  # Smith & Wesson
    parts = {"kind": pc.if_else(firm, AN_ORGANIZATION, A_COUPLE)}
    for suffix, person in (("", one), (SECOND, split_name(one[PARTNER], NameOrder.GIVEN_FIRST))):
        parts["given_name" + suffix] = split_given_names(person["given_name"])["given_name"]
        parts["family_name" + suffix] = person["family_name"]
    parts |= {
        name: pc.if_else(firm, part, parts.get(name, ""))
        for name, part in _firms(names)[1].items()
        if name != "kind"
    }
    return matches(bare, rf"\S{AND}\S") | matches(names, household), parts


def read_others(names: pa.Array) -> tuple[Array, Parts]:
    """Which whole names are not one person's, and the parts of those."""
    found, parts = np.zeros(len(names), bool), dict[str, pa.Array]()
    for reader in (_nobodies, _firms, _couples):
        fits, read = reader(names)
        rows = np.flatnonzero(fits & ~found)
        for part, values in read.items():
            parts[part] = put(parts.get(part, pa.repeat("", len(names))), rows, values.take(rows))
        found |= fits
    return found, parts


def unnamed_children(given: pa.Array) -> tuple[Array, pa.Array]:
    """Which given names are like Baby Girl, and the place among siblings of those like Baby B or Twin 2."""
    places, child = spellings("birth_orders"), any_of(word_list("unnamed_children"))
    word = rf"(?:{child}|{any_of(word_list('child_descriptions'))})"
    pattern = rf"^(?P<child>{word}*{child}{word}*)(?P<place>{any_of(places)}?)$"
    parts = extract(squash(given), pattern)
    unnamed = mask(pc.not_equal(parts["child"], "")) | matches(fold(given), rf"^{child} (?:\S+ )?of ")
    return unnamed, replace_words(parts["place"], places)
