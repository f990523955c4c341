"""Reading people's names: the order of their parts, and the parts."""

from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array
from daqs_cli.hashing import hash_strings
from daqs_cli.patterns import Parts, any_of, extract, first_fit, matches, take_out
from daqs_cli.strings import holding, lengths, rewrite, trim_separators
from daqs_cli.types.lexicon import dictionaries_holding
from daqs_cli.word_lists import spellings, word_list

NAME_PARTS = ("honorific", "given_name", "family_name", "name_suffix")
PARTICLE = "name_particle"  # the class of the `van der` that Dutch files keep in a column of its own
_EAST_ASIAN = r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}ー々]"
_ASIDES = r'(\S)(?:\s*(?:<[^>]*>|\([^)]*\))|\s+["“„][^"“”]+(?:["“”]|$))+'
SAMPLED_NAMES = 400  # of each source: enough for a clear vote, and quick to look up
# Given names first is the usual order, so another needs this many times its votes, plus one.
CLEAR_MAJORITY = 2

NAME_MEASURES = ("given_name", "family_name", "full_name")
_PATRONYMIC = r"\S{2,}(?i:[оеь]вич|ьич|[ое]вна|и?ична|івна|[oe]v[iy]t?ch|[oe]vna)"
# In Latin letters, -ovich ends surnames too.
_SURE_PATRONYMIC = r"\S{2,}(?i:[оеь]вич|ьич|[ое]вна|и?ична|івна|[oe]vna)"
_SLAVIC_SURNAME = r"\S{3,}(?i:[оеё]ва?|ский|ская|цкий|цкая|енко)"


class NameOrder(IntEnum):
    GIVEN_FIRST = 0  # Mary Ann Smith
    FAMILY_FIRST = 1  # Иванова Ольга Петровна
    TWO_SURNAMES = 2  # María García López


def givenness(words: pa.Array) -> Array:
    """Above 0 for a word that is rather a given name, below for rather a surname."""
    listed = {name: held.astype(int) for name, held in dictionaries_holding(words).items()}
    return listed["common_given"] + listed["only_given"] - listed["common_family"] - listed["only_family"]


def name_orders(names: pa.Array, groups: Array, count: int) -> list[NameOrder]:
    """The order of each group's names, such as each source's."""
    hashes = hash_strings(names)
    share = SAMPLED_NAMES / np.maximum(np.bincount(groups, hashes > 0, count), 1)
    rows = np.flatnonzero((hashes > 0) & (hashes / 2.0**64 < share[groups]))
    parts = extract(
        names.take(rows),
        r"^\s*(?P<first>[^\s,.]{2,})\s+(?:(?P<middle>[^\s,.]{2,})\s+)?(?P<last>[^\s,.]{2,})\s*$",
    )
    three = lengths(parts["middle"]) > 0
    first, second = givenness(parts["first"]), givenness(pc.if_else(three, parts["middle"], parts["last"]))

    def votes(cast: Array) -> Array:
        return np.bincount(groups[rows], cast, count)

    family_first = votes(second > first) > CLEAR_MAJORITY * (votes(first > second) + 1)
    # Middle names are often surnames too, so the second surname must be the rule in the column.
    two_surnames = votes(three & (second < 0)) > np.maximum(
        CLEAR_MAJORITY * (votes(three & (second > 0)) + 1), votes(~three & (first > 0))
    )
    return [NameOrder(order) for order in np.select([family_first, two_surnames], [1, 2], 0)]


def name_order(names: pa.Array) -> NameOrder:
    return name_orders(names, np.zeros(len(names), int), 1)[0]


def strip_titles(values: pa.Array) -> tuple[pa.Array, pa.Array, pa.Array]:
    """The bare name, its honorific and its suffix. Degrees and remarks in brackets are dropped."""
    rest = trim_separators(values)
    rest = rewrite(
        rest,
        matches(rest, '[<("“„]'),
        lambda some: trim_separators(pc.replace_substring_regex(some, _ASIDES, r"\1")),
    )
    rest, honorific = take_out(rest, "^", rf"(?i:{any_of(word_list('honorifics'))}(?:\.-?\s*|\s+))+", r"\S")
    rest, _ = take_out(rest, r"\S", rf"(?i:[\s,]+{any_of(word_list('degrees'))}\.?)+", "$")
    bare, suffix = take_out(rest, r"\S", rf"[\s,]+(?i:{any_of(spellings('name_suffixes'))})\.?", "(?:$|,)")
    surnamed = lengths(suffix) > 0
    two_words = rf"(?i)^\S+\s+{any_of(word_list('suffixes_or_surnames'))}(?:$|,)"
    surnamed[surnamed] = matches(rest.filter(surnamed), two_words)
    return pc.if_else(surnamed, rest, bare), honorific, pc.if_else(surnamed, "", suffix)


def _surname() -> str:
    return rf"(?i:{any_of(word_list('surname_particles'))}\.?\s+)*\S+"


def split_given_names(values: pa.Array) -> Parts:
    return extract(trim_separators(values), r"(?s)^(?P<given_name>[^\s.]*\.?)\s*(?P<middle_name>.*)")


def split_surnames(values: pa.Array) -> Parts:
    return extract(trim_separators(values), rf"(?s)^(?P<family_name>{_surname()})\s*(?P<second_surname>.*)")


def split_particles(values: pa.Array) -> Parts:
    particle = rf"(?i:{any_of(word_list('surname_particles'))})"
    parts = extract(values, rf"(?s)^(?P<{PARTICLE}>(?:{particle}\s+)*)(?P<family_name>.*)")
    return {label: trim_separators(part) for label, part in parts.items()}


def _with_particles_in_front(names: pa.Array) -> pa.Array:
    """As an index has them: `Berg, Jan van den`. With a capital, Van may be a given name."""
    indexed = rf"^([^,]+),(\s*\S.*?)((?:\s+{any_of(word_list('surname_particles'))})+)$"
    return rewrite(
        names,
        holding(names, ","),
        lambda some: trim_separators(pc.replace_substring_regex(some, indexed, r"\3 \1,\2")),
    )


def split_name(values: pa.Array, order: NameOrder | None = None) -> Parts:
    """Without an `order`, it is told from the values, as one column."""
    rest, honorific, suffix = strip_titles(values)
    surname, leading = _surname(), f"(?i:{any_of(word_list('leading_surnames'))})"
    by_order = {
        NameOrder.GIVEN_FIRST: [],
        NameOrder.FAMILY_FIRST: [rf"(?s)^(?P<family_name>{surname})\s+(?P<given_name>.+)$"],
        NameOrder.TWO_SURNAMES: [
            rf"(?s)^(?P<given_name>.+?)\s+(?P<family_name>{surname}\s+(?:y\s+)?{surname})$"
        ],
    }
    parts = first_fit(
        _with_particles_in_front(rest),
        NAME_PARTS,
        [
            rf"^(?P<family_name>{_EAST_ASIAN}+)[\s　]+(?P<given_name>{_EAST_ASIAN}+)$",
            # Without a space: Japanese surnames mostly have two characters, Chinese and Korean ones one.
            rf"^(?P<family_name>{_EAST_ASIAN}{{2}})(?P<given_name>{_EAST_ASIAN}{{2,}})$",
            rf"^(?P<family_name>{_EAST_ASIAN})(?P<given_name>{_EAST_ASIAN}+)$",
            r"(?s)^(?P<family_name>[^,]+),(?P<given_name>.*)$",
            r"^(?P<family_name>\S{3,})\s+(?P<given_name>(?:\p{Lu}\.\s*)+)$",
            # Capitals beside ordinary writing mark the surname: DUPONT Marie.
            r"^(?P<family_name>(?:[\p{Lu}'-]{3,}\s+)+)(?P<given_name>\p{Lu}\p{Ll}\S*)$",
            # A patronymic follows the given name, in whichever order the column is.
            rf"^(?P<given_name>\S+\s+{_PATRONYMIC})\s+(?P<family_name>\S+)$",
            rf"^(?P<family_name>\S+)\s+(?P<given_name>\S+\s+{_SURE_PATRONYMIC})$",
            rf"^(?P<family_name>{_SLAVIC_SURNAME})\s+(?P<given_name>.+)$",
            rf"^(?P<given_name>.+)\s+(?P<family_name>{_SLAVIC_SURNAME})$",
            r"^(?P<given_name>(?:\p{Lu}\.\s*)+)(?P<family_name>\pL{3,})$",
            r"^(?P<family_name>\S+)\s+(?P<given_name>(?i:th[iị]|văn)\s.+)$",  # Vietnamese middle names
            rf"^(?P<given_name>.+)\s+(?P<family_name>{leading})$",
            rf"^(?P<family_name>{leading})\s+(?P<given_name>.+)$",
            *by_order[name_order(rest) if order is None else order],
            # All that follows a middle initial is the surname.
            r"^(?P<given_name>\pL{2,}\s+\p{Lu}\.?)\s+(?P<family_name>\pL{2,}\s+\pL{2,})$",
            rf"(?s)^(?P<given_name>.+?)\s+(?P<family_name>{surname})$",
            r"(?s)^(?P<family_name>.+)$",
        ],
    )
    return parts | {"honorific": honorific, "name_suffix": suffix}
