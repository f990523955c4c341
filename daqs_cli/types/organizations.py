"""Names of organisations, and free text: compared by their rare words."""

from enum import IntEnum
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask, whole
from daqs_cli.folding import drop_umlaut_e, fold, replace_words, without
from daqs_cli.hashing import hash_strings
from daqs_cli.patterns import any_of, extract, replaced
from daqs_cli.strings import concatenated, first_filled, holding, lengths, null_where, opening, rewrite
from daqs_cli.threads import batches_of, parallel_map
from daqs_cli.types.base import ValueType, case_ranks, letter_counts
from daqs_cli.types.filler import is_placeholder
from daqs_cli.types.measure import (
    AFFILIATE,
    BRANCH,
    HOUSEHOLD,
    NEIGHBOUR,
    Group,
    Level,
    Measure,
    first_characters,
    last_characters,
)
from daqs_cli.types.pairs import Pairs, Test
from daqs_cli.types.terms import LONGEST_NAME
from daqs_cli.word_lists import spellings, word_list

ALIGNED_COSINE = 0.3  # pairs less alike than this share no word that matters, and are spared the aligning
COMMON_SHARE = 0.25  # of a name's weight, up to which added words are the table's common ones
SHORTEST_ACRONYM, LONGEST_ACRONYM = 3, 8  # letters; two fit too many names
LONGEST_IN_CAPITALS = 4  # letters; up to here capitals are no shouting: NASA, CEO
LONGEST_TEXT = 250  # characters compared; the rest of a long note costs time and says little more
MOST_SLIPS = 3  # edits; a word that differs in no more may be the same one, badly typed
_BRANCH = r"(?:\d{2,3}|(?:[03-9]\d|1[0-8]|2[1-9])\d\d|\d{5,6})"
_NAMED_PARTNER = r"(?i) s\.?(?:a\.?s|n\.?c)\.? di .*"  # an Italian partnership names one after its form


def clean_text(values: pa.Array) -> pa.Array:
    """In batches, since each step copies the text."""
    return whole(pa.chunked_array(parallel_map(_clean_some_text, batches_of(values))))


def _clean_some_text(values: pa.Array) -> pa.Array:
    shortened = opening(values, LONGEST_TEXT)
    folded = fold(rewrite(shortened, holding(shortened, "-/"), _with_codes_joined))
    filler = mask(pc.less_equal(pc.binary_length(folded), LONGEST_NAME))
    filler[filler] = is_placeholder(folded.filter(filler))
    return null_where(folded, filler)


def _with_codes_joined(values: pa.Array) -> pa.Array:
    """A code is one word however it is hyphenated: SDR-H60 and SDRH60."""
    return pc.replace_substring_regex(values, r"(\w)[-/](\w*\d)", r"\1\2")


def _legal_phrases() -> list[str]:
    return [phrase.replace("_", " ") for phrase in word_list("legal_phrases")]


def clean_organization(values: pa.Array) -> pa.Array:
    """Without its legal form, unless the name is nothing else."""
    folded = fold(replaced(replaced(values, _NAMED_PARTNER, ""), r"\b(\pL)\.", r"\1", needs="."))
    standard = spellings("organization_words") | dict.fromkeys(word_list("legal_forms"), "")
    bare = replaced(folded, rf" {any_of(_legal_phrases())}\b", "")
    cleaned = drop_umlaut_e(first_filled(replace_words(bare, standard), folded))
    return null_where(cleaned, is_placeholder(folded) | mask(pc.equal(cleaned, "")))


def _ends(first: int, closing: int, names: pa.Array) -> pa.Array:
    letters = without(names, " ")
    last = last_characters(closing)(letters) if closing else ""
    return concatenated(first_characters(first)(letters), last)


# Blocking keys of a name's first and last letters: enough to leave few others, and a typo spares one key.
NAME_ENDS = tuple(partial(_ends, *letters) for letters in ((12, 0), (8, 4), (4, 12), (0, 12)))


class Difference(IntEnum):
    """How the words of two unequal names differ."""

    OTHER_WORDS = 0
    ORDER_OR_SPACING = 1
    SPELLING = 2
    ANOTHER_CODE = 3  # Fund II and Fund III, Baby A and Baby B
    CODE_ADDED = 4
    COMMON_WORDS_ADDED = 5
    WORDS_ADDED = 6
    ANOTHER_WORD = 7  # Adams Motors and Adams Electric


def _differences(pairs: Pairs) -> Array:
    differences = np.zeros(len(pairs.left), np.int8)
    if not len(near := np.flatnonzero((pairs.cosine >= ALIGNED_COSINE) & (pairs.longer <= LONGEST_NAME))):
        return differences
    share, words, codes, respelt = pairs.values.words.align(pairs.left[near], pairs.right[near])
    nothing_lacks, one_sided = ~words.any(axis=0), ~words.all(axis=0)
    found = {
        Difference.ORDER_OR_SPACING: nothing_lacks & ~respelt.any(axis=0),
        Difference.SPELLING: nothing_lacks,
        Difference.ANOTHER_CODE: codes.all(axis=0) & (2 * codes.sum(axis=0) >= words.sum(axis=0)),
        Difference.CODE_ADDED: (codes == words).all(axis=0),
        Difference.COMMON_WORDS_ADDED: one_sided & (share.max(axis=0) <= COMMON_SHARE),
        Difference.WORDS_ADDED: one_sided,
        Difference.ANOTHER_WORD: (words == 1).all(axis=0),
    }
    differences[near] = np.select(list(found.values()), list(found))
    return differences


def _differs_by(difference: Difference) -> Test:
    return lambda pairs: pairs.once(_differences) == difference


def _branch_number(pairs: Pairs) -> Array:
    """Subway and Subway #570. A single digit or a year rather marks a successor: Fund 2, Fund 2019."""

    def without_number(names: pa.Array) -> pa.Array:
        return pc.replace_substring_regex(names, rf"(?: {any_of(word_list('branch_words'))})* {_BRANCH}$", "")

    def numbered(some: Pairs) -> Array:
        (ours, theirs), (our_stem, their_stem) = some.sides(lambda names: names), some.sides(without_number)
        return mask(pc.or_(pc.equal(ours, their_stem), pc.equal(theirs, our_stem)))

    added = (Difference.CODE_ADDED, Difference.COMMON_WORDS_ADDED, Difference.WORDS_ADDED)
    return pairs.also(np.isin(pairs.once(_differences), added), numbered)


def like_sister_firms(pairs: Pairs) -> Array:
    """The names are hardly alike, or differ in a number or letter, or in one word by more than slips."""
    differences = pairs.once(_differences)
    exchanged = pairs.also(differences == Difference.ANOTHER_WORD, lambda some: some.edits > MOST_SLIPS)
    return (
        (pairs.cosine < ALIGNED_COSINE)
        | exchanged
        | np.isin(differences, (Difference.ANOTHER_CODE, Difference.CODE_ADDED))
    )


def _initials(values: pa.Array) -> Array:
    """A hash of the first letters of the words, but for "of" and its like; 0 where there are too few."""
    initials = pc.replace_substring_regex(
        values, rf"\b(?:{any_of(word_list('linking_words'))}\b|(\w)\w*) ?", r"\1"
    )
    return hash_strings(initials) * (lengths(initials) >= SHORTEST_ACRONYM)


def _acronym(pairs: Pairs) -> Array:
    def spells(some: Pairs) -> Array:
        (ours, theirs), hashes = some.sides(_initials), some.values.hashes
        return (ours == hashes[some.right]) | (theirs == hashes[some.left])

    return pairs.also((pairs.shorter <= LONGEST_ACRONYM) & (pairs.longer > 2 * pairs.shorter), spells)


def _cosine_from(least: float) -> Test:
    return lambda pairs: pairs.cosine >= least


def _word_level(name: str, difference: Difference, m: float, u: float, related: float = 0) -> Level:
    extends = difference in (Difference.CODE_ADDED, Difference.COMMON_WORDS_ADDED, Difference.WORDS_ADDED)
    test = _differs_by(difference)
    return Level(name, test, m=m, u=u, variants=1, one_name=not related, related=related, extends=extends)


# (least cosine, m, u, related)
_BANDS = (
    (0.9, 0.01, 1e-5, 0.003),
    (0.8, 0.02, 2e-5, 0.006),
    (0.7, 0.025, 5e-5, 0.012),
    (0.6, 0.025, 1e-4, 0.02),
    (0.5, 0.025, 3e-4, 0.03),
    (0.4, 0.02, 1e-3, 0.04),
    (0.3, 0.015, 3e-3, 0.05),
    (0.2, 0.01, 1e-2, 0.06),
    (0.1, 0.01, 5e-2, 0.1),
)
SAME_WORDS = 1  # the position of the first of these levels, after that of equal values
_LEVELS = (
    _word_level("the same words", Difference.ORDER_OR_SPACING, 0.02, 1e-6),
    _word_level("misspelt or abbreviated", Difference.SPELLING, 0.08, 1e-6),
    Level("acronym", _acronym, m=0.005, u=1e-5, variants=1, one_name=True),
    _word_level("another number or letter", Difference.ANOTHER_CODE, 0.002, 1e-4, 0.03),
    Level("a branch number added", _branch_number, m=0.02, u=1e-5, variants=1, one_name=True, extends=True),
    _word_level("a number or letter added", Difference.CODE_ADDED, 0.004, 1e-5, 0.01),
    _word_level("common words added", Difference.COMMON_WORDS_ADDED, 0.08, 1e-5, 0.005),
    _word_level("words added", Difference.WORDS_ADDED, 0.06, 1e-4, 0.01),
    *(
        Level(f"over {least:.0%} alike", _cosine_from(least), m=m, u=u, variants=1, related=related)
        for least, m, u, related in _BANDS
    ),
)

ORGANIZATION = Measure(
    "organization",
    clean_organization,
    _LEVELS,
    m_different=0.05,
    group=Group.CONTEXT,
    shared={HOUSEHOLD: 0.3, NEIGHBOUR: 0.9, BRANCH: 0.9, AFFILIATE: 0.9},
    identifies=True,
    wordy=True,
)
TEXT = Measure(
    "text",
    clean_text,
    _LEVELS,
    m_different=0.15,
    group=Group.CONTEXT,
    shared={HOUSEHOLD: 0.5, NEIGHBOUR: 0.5, BRANCH: 0.7, AFFILIATE: 0.9},
    identifies=True,
    wordy=True,
    mistaken_for=("street",),
)


def _legal_form(names: pa.Array) -> pa.Array:
    """Acme GmbH and Acme AG are two firms, though either may be written Acme."""
    forms = any_of([*word_list("legal_forms"), *_legal_phrases()])
    return extract(fold(pc.replace_substring(names, ".", "")), rf" (?P<form>{forms})$")["form"]


def _case_ranks(names: pa.Array) -> Array:
    return case_ranks(names, letter_counts(names) <= LONGEST_IN_CAPITALS)


def _in_any_case(values: pa.Array) -> pa.Array:
    """Punctuation stays: a C++ developer is no C# developer."""
    return null_where(pc.utf8_lower(pc.utf8_trim_whitespace(values)), is_placeholder(values))


TYPES = {
    "organization": ValueType(key=clean_organization, details=(_legal_form,), case_ranks=_case_ranks),
    "occupation": ValueType(key=_in_any_case, case_ranks=_case_ranks),
}
