"""What a header says about a column's class and purpose, from configs/headers.yaml."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple, TypeVar

import pyarrow as pa

from daqs_cli.folding import fold
from daqs_cli.resources import load_config
from daqs_cli.word_lists import spellings


class Weights(NamedTuple):
    """What a word adds to the log-probability of its class, as the whole header and as a part of it."""

    whole: float
    part: float


WORD_WEIGHTS = Weights(whole=6.0, part=3.5)
HINT_WEIGHTS = Weights(whole=3.0, part=1.5)
LONGEST_PHRASE = 6  # words, or characters of Chinese and Japanese
SHORTEST_IN_COMPOUND = 5  # shorter words turn up inside others by chance
LONGEST_HEADER = 200  # characters searched, since a first row of data may hold an essay

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"\d+|[^\W\d_\u3040-\u9fff]+|\w(?<!_)")
_GAPS = re.compile(r"[^\w,]+|_")

Meaning = TypeVar("Meaning")


def _plain(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))


def phrase_keys(phrases: str) -> list[str]:
    """The keys of a list of phrases with commas between them."""
    return _GAPS.sub("", _plain(phrases)).split(",")


def words_in(text: str, longest: int | None = LONGEST_HEADER) -> list[str]:
    return _WORD.findall(_plain(_CAMEL.sub(" ", text[:longest])))


def _find(
    header: str, vocabulary: Mapping[str, Meaning], compounds: bool = True
) -> Iterator[tuple[Meaning, bool]]:
    """The meaning of each phrase in the header, longest first, and whether it is the whole header."""
    words = words_in(header)
    letters = sum(not word.isdigit() for word in words)
    at = 0
    while at < len(words):
        ends = range(min(len(words), at + LONGEST_PHRASE), at, -1)
        if end := next((end for end in ends if "".join(words[at:end]) in vocabulary), None):
            yield vocabulary["".join(words[at:end])], end - at >= letters
        elif compounds:
            word = words[at]
            sizes = range(len(word) - 1, SHORTEST_IN_COMPOUND - 1, -1)
            for parts in ([word[:size] for size in sizes], [word[-size:] for size in sizes]):
                if part := next((part for part in parts if part in vocabulary), None):
                    yield vocabulary[part], False
        at = end or at + 1


@cache
def _class_words() -> dict[str, dict[str, Weights]]:
    config = load_config("headers.yaml")
    words: dict[str, dict[str, Weights]] = defaultdict(dict)
    for hint in config["hints"]:
        for key in phrase_keys(hint["words"]):
            words[key].update(dict.fromkeys(hint["classes"], HINT_WEIGHTS))
    for label, phrases in config["classes"].items():
        for key in phrase_keys(phrases):
            words[key][label] = WORD_WEIGHTS
    return dict(words)


def header_evidence(header: str) -> dict[str, float]:
    """What the header adds to the log-probability of each class that it suggests."""
    evidence: dict[str, float] = defaultdict(float)
    for meaning, whole in _find(header, _class_words()):
        for label, weights in meaning.items():
            added = weights.whole if whole else weights.part
            evidence[label] = min(evidence[label] + added, WORD_WEIGHTS.whole)
    if all(evidence.get(part) == WORD_WEIGHTS.part for part in ("given_name", "family_name")):
        evidence["full_name"] = WORD_WEIGHTS.whole  # as in "first and last name"
    return dict(evidence)


@cache
def meanings(section: str) -> dict[str, set[str]]:
    """For each phrase of a section of the file, the lists that hold it."""
    found = defaultdict(set)
    for meaning, phrases in load_config("headers.yaml")[section].items():
        for key in phrase_keys(phrases):
            found[key].add(meaning)
    return dict(found)


def lists_in(text: str, section: str, compounds: bool = True) -> set[str]:
    """The lists of a section that hold some phrase of the text."""
    return {name for meaning, _ in _find(text, meanings(section), compounds) for name in meaning}


def is_whole_header(header: str, section: str, name: str) -> bool:
    """Whether the header is nothing but a phrase of one list."""
    return any(whole and name in meaning for meaning, whole in _find(header, meanings(section)))


def purposes(header: str) -> set[str]:
    return lists_in(header, "purposes")


def subjects(header: str) -> set[str]:
    return lists_in(header, "subjects", compounds=False)


def header_words(header: str) -> str:
    """All the words of a header, one space apart, with Greek and Cyrillic in Latin letters."""
    return fold(pa.array([" ".join(words_in(header, longest=None))]))[0].as_py()


def header_kinds(header: str) -> set[str]:
    """What sets a column apart from others of its class: billing, birth, middle..."""
    known = spellings("header_kinds")
    return {known[word] for word in header_words(header).split() if word in known}
