"""The word in which a column raises its flag."""

from collections import Counter
from functools import cache

import pyarrow as pa

from daqs_cli.resources import load_config
from daqs_cli.types.consent.answers import SOME_DATE, is_negation_of, is_plain_answer, read_flag
from daqs_cli.types.consent.detection import LEAST_UNDERSTOOD_SHARE
from daqs_cli.types.consent.questions import question_of
from daqs_cli.types.consent.says import Says


def says(header: str, word: str) -> Says:
    return Says(int(read_flag(header, pa.array([word]))[0]))


def subject_of(header: str) -> Says:
    """What a column is about. A status, such as subscribed, is about email."""
    return question_of(header).about or Says.EMAIL


@cache
def _opposites() -> dict[str, str]:
    pairs = [pair.strip().split("/") for pair in load_config("headers.yaml")["opposites"].split(",")]
    return {word: other for pair in reversed(pairs) for word, other in (pair, pair[::-1])}


def opposite(word: str) -> str:
    """In the same case; empty if none is known."""
    other = _opposites().get(word.strip().lower(), "")
    return other.upper() if word.isupper() else other.capitalize() if word[0].isupper() else other


def negation_among(header: str, answers: Counter[str]) -> str | None:
    """Of a column's two unknown words, the one that is the other with a prefix."""
    unknown = sorted((word for word in answers if says(header, word) == Says.UNKNOWN), key=len)
    return unknown[1] if len(unknown) == 2 and is_negation_of(unknown[1], unknown[0]) else None


def raising_word(header: str, answers: Counter[str]) -> str | None:
    """The commonest plain word that raises the flag, or the opposite of one that does not.

    None unless the column holds yes or no: dates and reasons are never made up.
    """
    question, subject = question_of(header), subject_of(header)
    if question.reason or subject == Says.OTHER:
        return None
    plain = sorted(filter(is_plain_answer, answers), key=lambda word: (-answers[word], word))
    dates = sum(count for word, count in answers.items() if word.endswith(SOME_DATE))
    if dates > LEAST_UNDERSTOOD_SHARE * answers.total() or (not plain and (answers or question.dated)):
        return None
    if not question.about and not any(says(header, word) == Says.ALLOWS for word in plain):
        return None  # a status such as `Lapsed` is no answer that a refusal could replace
    fallback = ["yes" if question.yes_raises else "no"] if question.about else []
    options = [*plain, *filter(None, map(opposite, plain)), *fallback]
    return next((word for word in options if says(header, word) in (subject, Says.UNTICKED)), None)
