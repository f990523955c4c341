"""People's names, their suffixes, and gender."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Levenshtein, Prefix

from daqs_cli.arrays import Array, mask, string_bytes, strings_from_bytes
from daqs_cli.folding import drop_umlaut_e, fold, replace_words, squash, without
from daqs_cli.hashing import hash_strings, mix
from daqs_cli.patterns import any_of, extract, matches
from daqs_cli.strings import concatenated, lengths, null_where
from daqs_cli.types.filler import is_placeholder, without_placeholders
from daqs_cli.types.lexicon import is_listed
from daqs_cli.types.measure import (
    HOUSEHOLD,
    NAMESAKE,
    NEIGHBOUR,
    Cleaner,
    Level,
    Measure,
    first_characters,
    somebody_elses,
)
from daqs_cli.types.pairs import (
    Pairs,
    begins_with_other,
    either,
    ends_with_other,
    part_of_other,
    similar,
    within_edits,
)
from daqs_cli.word_lists import spellings, word_groups, word_list

SHORT_NAME = 4  # letters; up to this length another vowel makes another name
_GENDER_ENDING = r"l*(?:[aoe]|ine|ette)?$"


def clean_name(values: pa.Array) -> pa.Array:
    """Null for filler and for an email. Na is a name, but n/a is not."""
    cleaned = drop_umlaut_e(without_placeholders(squash(values), unless_name=True))
    return null_where(cleaned, matches(values, r"(?i)^\W*n[/.]a\W*$|\S@\S+\."))


def clean_full_name(values: pa.Array) -> pa.Array:
    """The words in alphabetical order, so that `DOE, JANE` is `Jane Doe`."""
    lists = pc.split_pattern(fold(values), " ")
    tokens = pa.table({"value": pc.list_parent_indices(lists), "word": lists.flatten()})
    ordered = tokens.sort_by([("value", "ascending"), ("word", "ascending")])["word"].combine_chunks()
    joined = drop_umlaut_e(pc.binary_join(pa.ListArray.from_arrays(lists.offsets, ordered), ""))
    return null_where(joined, is_placeholder(values))


def nickname_groups() -> list[list[str]]:
    return word_groups("nicknames.txt")


@cache
def _nickname_pairs() -> Array:
    groups = nickname_groups()
    pairs = [(one, other) for group in groups for at, one in enumerate(group) for other in group[:at]]
    left, right = (hash_strings(clean_name(pa.array(side))) for side in zip(*pairs, strict=True))
    return np.sort(mix(left) + mix(right))


def _nicknames(pairs: Pairs) -> Array:
    known, hashes = _nickname_pairs(), pairs.values.hashes
    wanted = mix(hashes[pairs.left]) + mix(hashes[pairs.right])
    return known[np.searchsorted(known, wanted) % len(known)] == wanted


def _initial(pairs: Pairs) -> Array:
    return pairs.also(pairs.shorter == 1, begins_with_other(from_length=1))


def _romanised(names: pa.Array) -> pa.Array:
    """One spelling for Khateeb and Khatib, Cherif and Sharif, Yevgeny and Evgeniy."""
    lines = string_bytes(concatenated(names, "\n"))[0].tobytes()  # one long text is quickest to search
    for spelling, plain in spellings("romanisations").items():
        lines = lines.replace(spelling.encode(), plain.encode())
    return pc.split_pattern(pa.array([lines], pa.string()), "\n").flatten()[:-1]


def _single_letters(names: pa.Array) -> Array:
    """A hash to which doubled letters make no difference."""
    data, offsets = string_bytes(names)
    repeats = np.concatenate([[False], (data[1:] == data[:-1]) & (data[1:] < 128), [False]])
    repeats[offsets] = False
    doubled = np.flatnonzero(repeats)
    return hash_strings(
        strings_from_bytes(np.delete(data, doubled), offsets - np.searchsorted(doubled, offsets))
    )


def _sound(names: pa.Array) -> Array:
    """The same for Catherine and Katherine, Sara and Sarah. In a short name the vowel tells Tim from Tom."""
    plain = _romanised(names)
    blurred = pc.replace_substring_regex(plain, r"\B[aeiou]+([^aeiou])", r"a\1")
    return _single_letters(pc.if_else(lengths(plain) > SHORT_NAME, blurred, plain))


def _spelling(names: pa.Array) -> Array:
    plain = pc.replace_substring_regex(_romanised(names), r"^[ae]l(...)|^ie|(.)e(.)", r"\1\2a\3")
    return _single_letters(pc.replace_substring(plain, "o", "u"))


def _skeleton(names: pa.Array) -> Array:
    """The letters that neither `_sound` nor `_spelling` changes, which are quicker to compare."""
    return _single_letters(without(_romanised(names), "aeioul"))


def _romanised_otherwise(pairs: Pairs) -> Array:
    def alike(some: Pairs) -> Array:
        return np.equal(*some.sides(_spelling)) | np.equal(*some.sides(_sound))

    return pairs.also(np.equal(*pairs.derived(_skeleton)) & (pairs.longer > SHORT_NAME), alike)


def _opening(names: pa.Array) -> Array:
    return hash_strings(first_characters(2)(_romanised(names)))


def _pet_form(pairs: Pairs) -> Array:
    """A short name that opens or ends like a longer one: Shay and Sharon, Rita and Margarita."""
    # Two letters in common do not make a well-known name of full length the pet form of another.
    short = pairs.shorter <= SHORT_NAME + ~_both_known(pairs)
    return pairs.also(
        short & (pairs.longer >= pairs.shorter + 2),
        lambda some: np.equal(*some.sides(_opening)) | ends_with_other(from_length=3)(some),
    )


def _without_particle(pairs: Pairs) -> Array:
    """De Wit and Wit."""

    def bare(some: Pairs) -> Array:
        particles = rf"^{any_of(word_list('surname_particles'))}+(...)$"
        return mask(pc.equal(*some.sides(lambda names: pc.replace_substring_regex(names, particles, r"\1"))))

    return pairs.also(pairs.only_additions(pairs.shorter == len("wit")), bare)


def _is_common_given_name(cleaned: pa.Array) -> Array:
    return is_listed(cleaned, "common_given")


def _both_known(pairs: Pairs) -> Array:
    return np.logical_and(*pairs.derived(_is_common_given_name))


def _another_name(pairs: Pairs) -> Array:
    """Two names in their own right that are close: Mario and Maria, Paul and Pauline, Amira and Samira."""

    def distinct(some: Pairs) -> Array:
        stem = some.measure(Prefix.similarity)
        endings = set(word_list("gender_endings"))
        added = [max(pair, key=len)[at:] in endings for *pair, at in zip(*some.texts, stem, strict=True)]
        feminine = (stem == some.shorter) & np.array(added) & (some.shorter > 3)
        # The dictionary also lists Barbra and Micheal: in a longer name, such a change is only a spelling.
        inserted = (some.edits == some.longer - some.shorter) & ((stem > 0) | (some.edits > 1))
        slip = (some.longer > SHORT_NAME) & (inserted | (some.edits < some.measure(Levenshtein.distance)))
        alike = some.also(
            (some.edits <= 2) & (stem < some.shorter) & ~slip, lambda few: np.not_equal(*few.sides(_sound))
        )
        return feminine | alike | (some.shorter == 2) & (some.longer == 3)  # Jo and Joe

    return pairs.also(pairs.within(3, _both_known(pairs)), distinct)


def like_siblings(pairs: Pairs) -> Array:
    """Of like names, those that rhyme or that differ in gender. Slips are mostly inside a name."""
    rhyme = (pairs.edits == 1) & (pairs.measure(Prefix.similarity) == 0)
    stems = pairs.sides(lambda names: pc.replace_substring_regex(names, _GENDER_ENDING, ""))
    return rhyme | mask(pc.equal(*stems))


def clean_title(values: pa.Array) -> pa.Array:
    """The gender that a form of address shows; Dr shows none."""
    standard = replace_words(fold(values), {"m": "-"} | spellings("titles"))
    genders = extract(standard, r"^(?:\S+ )*?(?P<gender>[mf])(?: |$)")["gender"]
    both = matches(standard, r"\bm\b") & matches(standard, r"\bf\b")  # Mr and Mrs
    return null_where(genders, both | (lengths(genders) == 0))


def _standardised(list_name: str) -> Cleaner:
    return lambda values: without_placeholders(replace_words(squash(values), spellings(list_name)))


_ROMANISED = Level("another spelling of one sound", _romanised_otherwise, m=0.01, u=0.0001, variants=3)
# Families choose names that are alike, and a slip seldom lands on one.
LIKE_NAME = Level("a like name of somebody else", _another_name, m=0.003, u=0.003, most_bits=-5)

GIVEN_NAME = Measure(
    "given_name",
    clean_name,
    (
        Level("nickname", _nicknames, m=0.04, u=0.001, variants=2),
        Level("initial", _initial, m=0.03, u=0.002, variants=1),
        LIKE_NAME,
        Level("short form", begins_with_other(from_length=3), m=0.02, u=0.001, variants=2),
        Level("one typo apart", within_edits(1, from_length=3), m=0.06, u=0.001),
        _ROMANISED,
        Level("similar", either(within_edits(2, from_length=6), similar(0.75)), m=0.02, u=0.004),
        Level("perhaps a pet form", _pet_form, m=0.002, u=0.01, most_bits=-3.5),
        Level("another well-known name", _both_known, m=0.001, u=0.5, most_bits=-8.5),
        Level("garbled", similar(0.6), m=0.004, u=0.015, most_bits=0),
    ),
    m_different=0.006,
    u_same=0.005,
    shared={HOUSEHOLD: 0.03, NAMESAKE: 0.95},
    coarse=(first_characters(2),),
    mistaken_for=("family_name", "middle_name"),
    initials=True,
)

MIDDLE_NAME = Measure(
    "middle_name",
    clean_name,
    (
        Level("initial", _initial, m=0.2, u=0.02, variants=1),
        Level(
            "similar",
            either(
                begins_with_other(from_length=3),
                part_of_other(from_length=4),
                within_edits(1, from_length=4),
                within_edits(2, from_length=7),
                _nicknames,
                _romanised_otherwise,
            ),
            m=0.1,
            u=0.005,
        ),
        # Sisters may share the first given name: Maria Clara and Maria Eduarda.
        Level("another well-known name", _both_known, m=0.002, u=0.4, most_bits=-11),
    ),
    m_different=0.06,
    u_same=0.03,
    shared={HOUSEHOLD: 0.1},
    pooled=True,
    mistaken_for=("given_name", "family_name"),
    initials=True,
)

FAMILY_NAME = Measure(
    "family_name",
    clean_name,
    (
        Level("one typo apart", within_edits(1, from_length=3), m=0.07, u=0.0005),
        Level(
            "part of a double name",
            either(part_of_other(from_length=4), _initial, _without_particle),
            m=0.03,
            u=0.0005,
            variants=4,
        ),
        _ROMANISED,
        Level("similar", either(within_edits(2, from_length=5), similar(0.75)), m=0.03, u=0.003),
    ),
    m_different=0.05,
    shared={HOUSEHOLD: 0.7, NEIGHBOUR: 0.01, NAMESAKE: 0.95},
    coarse=(first_characters(3),),
    identifies=True,
    pooled=True,
    mistaken_for=("given_name", "middle_name"),
)

FULL_NAME = Measure("full_name", clean_full_name, identifies=True)  # matched through its parts
RELATED_NAME = somebody_elses(FULL_NAME, "related_name", pooled=False)
NAME_SUFFIX = Measure(
    "name_suffix", _standardised("name_suffixes"), m_different=0.002, u_same=0.4, pooled=True
)
TITLE = Measure("title", clean_title, m_different=0.0005, u_same=0.5, shared={NAMESAKE: 0.9}, pooled=True)
GENDER = Measure("gender", _standardised("genders"), m_different=0.02, u_same=0.5, shared={NAMESAKE: 0.9})
