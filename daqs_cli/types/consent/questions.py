"""What a flag's header asks. The words are in configs/headers.yaml."""

import re
from dataclasses import dataclass
from functools import lru_cache

from daqs_cli.types.consent.says import EVENTS, Says, channels_in, flags_named, kinds_of_answer
from daqs_cli.types.headers import (
    header_evidence,
    is_whole_header,
    lists_in,
    meanings,
    purposes,
    words_in,
)

LONGEST_LABEL = 5  # words; in a longer header a negation may belong to another clause
_ASIDE = r"(?s)(\w)\s*[(?/].*"  # what follows the question in a header


@dataclass(frozen=True)
class Question:
    """What a header asks. One that asks nothing, such as `Status`, leaves it to the cells."""

    about: Says = Says.NOTHING
    yes_raises: bool = False  # as under `Do not call`; under `OK to call` a no raises the flag
    box: bool = False  # a plain no may only mean that nobody ticked it
    certain: bool = False  # it is a flag even if no answer is understood
    dated: bool = False
    reason: bool = False


def is_about_something_else(header: str) -> bool:
    return "others" in purposes(header) or "unrelated" in lists_in(header, "flag_words")


def _is_negated(words: list[str]) -> bool:
    """As `No consent` and `Newsletter nicht erwünscht` are."""
    # Inside a header, `no` is a number, a choice, or Portuguese for "in the".
    later = [word for word in words[1:] if word != "no"] if len(words) <= LONGEST_LABEL else []
    return any("negation" in kinds_of_answer(word) for word in (*words[:1], *later))


def _is_privacy_clause(words: list[str]) -> bool:
    """As `Privacy` and `Datenschutz akzeptiert` are, but not `Avg order`."""
    agreeing = {"accepted", "allowed", "yes", "no"}
    rest = [
        w for w in words if not kinds_of_answer(w) & agreeing and "taking" not in lists_in(w, "flag_words")
    ]
    return is_whole_header(" ".join(rest), "flag_words", "privacy")


@lru_cache(maxsize=4096)
def question_of(header: str) -> Question:
    said, extra, words = purposes(header), lists_in(header, "flag_words"), words_in(header)
    sentence = "invitation" in extra or "prohibition" in said  # may hold any word: `Do not share my name`
    if not words or (not sentence and ("detail" in extra or is_about_something_else(header))):
        return Question()
    named, reason = channels_in(header), "reason" in extra
    dated = "date" in lists_in(words[-1], "flag_words") or bool(
        {"date", "timestamp", "year"} & header_evidence(header).keys()
    )
    if "notes" in said and not named:
        return Question()
    label = words_in(re.sub(_ASIDE, r"\1", header))
    negated = _is_negated(label)
    asks = said & {"permission", "subscription", "mailing"}
    reaches = bool(named & Says.CHANNELS) or "contact" in extra
    if "refusal" in said or (asks and (negated or "declined" in lists_in(" ".join(label), "answers"))):
        return Question(named or Says.CHANNELS, True, certain=True, dated=dated, reason=reason)
    if "prohibition" in said:
        general = Says.CHANNELS if asks or "contact" in extra else Says.OTHER
        return Question(named or general, True, certain=True, dated=dated, reason=reason)
    if event := flags_named(said, EVENTS):
        if event == Says.BOUNCED and named == Says.POST:
            event = Says.GONE
        return Question(event, not negated, certain=len(words) <= 2, dated=dated, reason=reason)
    if reaches or asks or "mailshot" in extra:
        lacking = "lacking" in lists_in(words[0], "flag_words", compounds=False)
        verbs = lists_in(" ".join(label), "flag_words", compounds=False)  # `Exclusive offers` bars nothing
        barred = "barring" in verbs and len(label) <= LONGEST_LABEL
        if barred or lacking or (negated and verbs & {"taking", "invitation"}):
            return Question(named or Says.CHANNELS, True, dated=dated, reason=reason)
        if "taking" in verbs or is_whole_header(header, "flag_words", "mailshot"):
            asks = asks or {"mailing"}
    bare = len(words) == 1 or "".join(words) in meanings("topics")
    if "invitation" in extra and (reaches or asks):
        return Question(named or Says.CHANNELS, certain=len(words) > 2, dated=dated)
    if asks:
        box = asks != {"permission"} or not reaches
        return Question(
            named or Says.CHANNELS, box=box, certain=(bare and reaches) or asks != {"mailing"}, dated=dated
        )
    if (reaches and bare and "?" in header) or _is_privacy_clause(label):
        return Question(named or Says.CHANNELS, box=True)
    return Question()
