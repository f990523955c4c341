"""What the cells of a flag answer. The words are in configs/headers.yaml."""

import re
import string
from enum import IntEnum
from functools import cache, lru_cache, reduce
from operator import or_

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, pick, positions, to_numpy, whole
from daqs_cli.folding import squash
from daqs_cli.hashing import encode_strings
from daqs_cli.patterns import any_of, matches, replaced
from daqs_cli.resources import load_config
from daqs_cli.strings import concatenated, lengths, opening, rewrite
from daqs_cli.types.consent.notes import may_object, said_in_notes
from daqs_cli.types.consent.questions import Question, question_of
from daqs_cli.types.consent.says import EVENTS, Says, channels_in, flags_named, kinds_of_answer
from daqs_cli.types.filler import is_placeholder
from daqs_cli.types.headers import (
    lists_in,
    purposes,
    words_in,
)
from daqs_cli.word_lists import spellings

LONGEST_NEGATION = 4  # letters that turn a word into its opposite: ne-, non-, ikke
MOST_BYTES_REMEMBERED = 500  # of a flag's different answers, which a run reads a dozen times
BOTH_ANSWERS = "; "  # between answers of which neither may be dropped
SOME_DATE = " 2000"  # stands for the digits of any date, so that all dates are read as a few values

_DATE = r"\d{4}|\d[./-]\d\d?[./-]\d"
# What systems write for no date.
_NO_DATE = r"^[^1-9]*$|^(?:0001|1900|1970)-01-01|^0?1[./]0?1[./](?:0001|1900)|\b(?:9999|1899)\b"
_REMARK = r"(?s)(?:[,;:(.]| - | on ).*|\d"
LONGEST_STATUS = 64  # characters, with its please and its date. What follows is a remark or a sentence
_COURTESY = r"(?i)^\s*(?:please|pls|bitte|merci de|veuillez|por favor|graag)[ ,]+| (?:please|bitte)\W*$"

STATUSES = {"agreed", "unticked", "refused", "deceased", "gone", "bounced"}
NO_WORDS = {"refused", "declined"}
_YES_WORDS = {"agreed", "allowed", "accepted"}


class Stance(IntEnum):
    """In a merge the highest wins."""

    ALLOWS = 0  # or says nothing
    UNKNOWN = 1
    UNTICKED = 2
    REFUSES = 3
    DECEASED = 4


@cache
def _status_words() -> tuple[pa.Array, Array]:
    lists = load_config("headers.yaml")["answers"]
    words = [word.strip() for name in sorted(STATUSES) for word in lists[name].split(",")]
    return squash(pa.array(words)), np.array([_says(word, Question()) for word in words], np.int16)


def statuses_in(values: pa.Array | pa.ChunkedArray) -> Array:
    """What each cell says if it is a status and no more, but for a please, a remark or a date."""
    are_long = values.nbytes > LONGEST_STATUS * len(values)  # and so seldom repeat
    codes, distinct = (np.arange(len(values)), whole(values).fill_null("")) if are_long else encode(values)
    words, says = _status_words()
    marks = f" ,;:(.{string.digits}"  # a please or a remark comes with one of these
    heads = replaced(opening(distinct, LONGEST_STATUS), f"{_COURTESY}|{_REMARK}", "", needs=marks)
    said = pick(says, positions(squash(heads), words), 0)
    # `Died in March` tells when. `Do not call in March` is no lasting refusal, so only events count.
    when = rf"(?i) +(?:(?:in|since|last|im|en) *)?{any_of(spellings('months'))}? *$"
    if len(dated := np.flatnonzero((said == 0) & matches(heads, when, needs=" "))):
        undated = squash(pc.replace_substring_regex(heads.take(dated), when, ""))
        said[dated] = pick(says, positions(undated, words), 0) & reduce(or_, EVENTS.values())
    return pick(said, codes, 0)


def texts_to_read(values: pa.Array) -> pa.Array:
    """The distinct values, without those long ones that cannot say anything."""
    if values.nbytes > LONGEST_STATUS * len(values):
        values = values.filter((to_numpy(pc.binary_length(values)) <= LONGEST_STATUS) | may_object(values))
    return encode_strings(values)[1]


def read_text(distinct: pa.Array) -> Array:
    """What each free text says, as a status or in a sentence."""
    return _with_sentences(statuses_in(distinct), distinct)


def _with_sentences(said: Array, values: pa.Array) -> Array:
    """In `Do not call, or write` the sentence knows more than the status that it begins with."""
    in_sentence = said_in_notes(values)
    return np.where(in_sentence > 0, in_sentence | said & np.int16(Says.RAISED), said)


def count_statuses(values: pa.Array | pa.ChunkedArray) -> int:
    return int(np.count_nonzero(statuses_in(values)))


def is_dated(values: pa.Array) -> Array:
    return matches(values, _DATE) & ~matches(values, _NO_DATE)


def without_dates(values: pa.Array) -> pa.Array:
    return rewrite(
        values,
        is_dated(values),
        lambda some: concatenated(pc.replace_substring_regex(some, r"\d+", ""), SOME_DATE),
    )


def read_flag(header: str, values: pa.Array | pa.ChunkedArray) -> Array:
    """What each cell of a flag says, as the bits of `Says`."""
    codes, distinct = encode(values)
    is_small = distinct.nbytes <= MOST_BYTES_REMEMBERED
    said = _remembered(header, tuple(distinct.to_pylist())) if is_small else _read_answers(header, distinct)
    return pick(said, codes, 0)


@lru_cache(maxsize=1024)
def _remembered(header: str, answers: tuple[str, ...]) -> Array:
    return _read_answers(header, pa.array(answers, pa.string()))


def _read_answers(header: str, distinct: pa.Array) -> Array:
    shape, shapes = encode(without_dates(distinct))
    question = question_of(header)
    said = np.array(
        [
            reduce(or_, (_says(part, question) for part in value.split(BOTH_ANSWERS)))
            for value in shapes.to_pylist()
        ],
        np.int16,
    )
    worded = np.flatnonzero([not is_plain_answer(value) for value in shapes.to_pylist()])
    said[worded] = _with_sentences(said[worded], shapes.take(worded))
    blank = is_placeholder(shapes) | (matches(shapes, _NO_DATE) & matches(shapes, r"\d\D\d"))
    ticks = matches(shapes, "^[✓✔☑✅]")
    said[blank & ((said == Says.UNKNOWN) | question.reason)] = Says.NOTHING
    said[ticks] = _says("yes", question)
    said[lengths(pc.utf8_trim_whitespace(shapes)) == 0] = Says.NOTHING
    return said[shape]


def stances(header: str, values: pa.Array | pa.ChunkedArray) -> Array:
    said = read_flag(header, values)
    ranks = {
        Stance.DECEASED: Says.DECEASED,
        Stance.REFUSES: Says.CHANNELS | Says.OTHER | Says.GONE,
        Stance.UNTICKED: Says.UNTICKED | Says.BOUNCED,
        Stance.UNKNOWN: Says.UNKNOWN,
    }
    return np.select([said & bits > 0 for bits in ranks.values()], list(ranks), Stance.ALLOWS)


def opted_out(header: str, values: pa.Array | pa.ChunkedArray) -> Array:
    """Which cells raise their flag, and so survive a merge. An empty cell says nothing."""
    return read_flag(header, values) & Says.RAISED > 0


def is_plain_answer(value: str) -> bool:
    """Whether the value is a listed word with no remark, and so may be written for somebody else."""
    return bool(kinds_of_answer(value))


def is_negation_of(value: str, other: str) -> bool:
    """For words of no known language: `nesutinku` is `sutinku` with a short prefix."""
    longer, shorter = ("".join(words_in(each)) for each in (value, other))
    return longer.endswith(shorter) and 0 < len(longer) - len(shorter) <= LONGEST_NEGATION < len(longer)


def refuses_in_words(value: str) -> bool:
    """Whether the value refuses under any header that asks: `Unsubscribed by phone`, `nicht erteilt`."""
    if whole := kinds_of_answer(value):
        return bool(whole & NO_WORDS)
    inside, said, words = lists_in(value, "answers"), purposes(value), words_in(value)
    negated = bool(words) and "negation" in kinds_of_answer(words[0])
    if inside & NO_WORDS:
        return not negated or len(words) > 3  # "not declined", but "no, asked to stop"
    if said & {"refusal", "prohibition"}:
        return True
    # "No consent" and "keine Werbung" refuse. "Non-marketing contact" names a kind of record.
    if negated and ("permission" in said or ("mailing" in said and len(words) == 2)):
        return True
    remark = "no" in kinds_of_answer(re.sub(_REMARK, "", value))  # "no - confirmed by phone"
    return bool(inside & _YES_WORDS and "negation" in inside and not remark)


def _says(value: str, question: Question) -> Says:
    dated = value.endswith(SOME_DATE)
    whole = kinds_of_answer(value.removesuffix(SOME_DATE))
    head = whole or kinds_of_answer(re.sub(_REMARK, "", value))
    if event := flags_named(head, EVENTS):
        return event
    if "undeliverable" in head and (question.about or Says.EMAIL) & (Says.EMAIL | Says.BOUNCED):
        return Says.BOUNCED
    if "unticked" in head:
        return Says.UNTICKED
    if not question.about:
        return _status_says(value, head)
    if question.reason:
        return Says.NOTHING if whole & {"no", "undecided"} else question.about
    if refuses_in_words(value):
        general = question.about == Says.CHANNELS and "refused" in whole
        return (channels_in(value) if general else Says.NOTHING) or question.about
    answer = whole or _answer_in_sentence(value) or ({"yes"} if dated else set())
    if answer & ({"yes", "accepted"} if question.yes_raises else {"no", "inactive", "negation"}):
        return Says.UNTICKED if question.box and whole else question.about
    if "undecided" in answer:
        return Says.NOTHING
    return Says.ALLOWS if answer & {"yes", "no", "inactive", *_YES_WORDS} else Says.UNKNOWN


def _answer_in_sentence(value: str) -> set[str]:
    """For a value that refuses nothing in words: `no, asked by phone`, `I agree`, `not opted out`."""
    words, inside = words_in(value), lists_in(value, "answers", compounds=False)
    if inside & NO_WORDS:
        return {"allowed"}
    # One letter may begin anything, as in "n/a".
    if words and len(words[0]) > 1 and (plain := kinds_of_answer(words[0]) & {"yes", "no"}):
        return plain
    # A longer sentence may hide a negation that is not listed.
    return inside & _YES_WORDS if len(words) <= 2 and "no" not in inside else set()


def _status_says(value: str, answer: set[str]) -> Says:
    """Under a header that asks nothing. The user may have named the column a flag, so a no survives."""
    if "refused" in answer:
        return channels_in(re.sub(_REMARK, "", value)) or Says.CHANNELS
    if "delisted" in answer:
        return Says.EMAIL
    if answer & {"declined", "no"}:
        return Says.OTHER if "declined" in answer else Says.UNTICKED
    return Says.ALLOWS if answer & {"agreed", "yes"} else Says.NOTHING
