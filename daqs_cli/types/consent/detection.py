"""Which columns are flags."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from daqs_cli.patterns import matches
from daqs_cli.types.consent.answers import NO_WORDS, STATUSES, count_statuses, is_dated, refuses_in_words
from daqs_cli.types.consent.questions import is_about_something_else, question_of
from daqs_cli.types.consent.says import kinds_of_answer
from daqs_cli.types.headers import (
    is_whole_header,
    purposes,
)

LEAST_UNDERSTOOD_SHARE = 0.6  # of a flag's answers: a clear majority, leaving room for remarks
MOST_DISTINCT_ANSWERS = 5  # a pick-list this short needs only one answer that is understood
MOST_DISTINCT_STATUSES = 20  # a column with more is free text, in which a word may mean anything
PICK_LIST_CLASSES = ("category", "boolean", "text", None)


def is_consent(header: str, label: str | None, sample: Sequence[str], statuses: float = 0) -> bool:
    """Whether a column is a flag. `statuses` is `count_statuses` of all its rows."""
    question, distinct = question_of(header), pa.array(sorted(set(sample)), pa.string())
    if not question.about:
        if not may_hold_statuses(header, sample):
            return False
        return label in PICK_LIST_CLASSES and bool(statuses or count_statuses(distinct))
    if not sample:
        return question.certain and (question.yes_raises or not question.dated)
    if statuses:
        return True
    dated = is_dated(pa.array(sample, pa.string()))
    if question.reason or label in ("date", "timestamp") or dated.mean() >= LEAST_UNDERSTOOD_SHARE:
        # The day on which, or the reason why, someone left.
        return question.yes_raises and label not in ("phone", "email")
    answers = {value: kinds_of_answer(value) for value in distinct.to_pylist()}
    found = set().union(*answers.values())
    understood = np.mean(dated | [bool(answers[value]) for value in sample])
    if label == "number":
        return bool(understood == 1)
    few = len(answers) <= MOST_DISTINCT_ANSWERS
    worded = not matches(distinct, r"[\d@]").any()
    return bool(
        understood >= LEAST_UNDERSTOOD_SHARE
        or bool(found & (STATUSES | NO_WORDS))
        or (few and (bool(found) or any(map(refuses_in_words, answers))))
        or (question.certain and worded and len(answers) <= 2)
    )


def may_hold_statuses(header: str, sample: Sequence[str]) -> bool:
    """Whether a column is a pick-list about the person, in which a word such as `unsubscribed` counts."""
    few = len(set(sample)) <= MOST_DISTINCT_STATUSES
    return few and not _heads_notes(header) and not is_about_something_else(header)


def may_hold_notes(header: str, label: str | None, of_contacts: bool) -> bool:
    """Whether a column may be free text about the person. In a list `of_contacts` it may have any header."""
    if _heads_notes(header):
        return "others" not in purposes(header)
    is_free = label in PICK_LIST_CLASSES and not is_about_something_else(header)
    return of_contacts and is_free and not question_of(header).about


def _heads_notes(header: str) -> bool:
    return "notes" in purposes(header) or is_whole_header(header, "merging", "notes")
