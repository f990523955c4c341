"""Refusals, deaths and moves in free text: `Asked not to be contacted`, `Möchte keine Post mehr`.

Each word becomes one letter for its part in a sentence, by the lists of configs/notes.yaml. The letters are
then read with a few patterns, which hold in every language.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from operator import or_

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, mask, pick
from daqs_cli.folding import fold
from daqs_cli.patterns import any_of, matches
from daqs_cli.resources import load_config
from daqs_cli.strings import concatenated
from daqs_cli.types.consent.says import Says
from daqs_cli.types.lists import Items
from daqs_cli.word_lists import spellings

# A way is in capitals if it refuses after a bare negation.
WAYS = {
    "any": ("a", Says.CHANNELS),
    "email": ("e", Says.EMAIL),
    "post": ("p", Says.POST),
    "mail": ("m", Says.EMAIL | Says.POST),
    "phone": ("t", Says.PHONE),
    "sms": ("s", Says.SMS),
}
LETTERS = {
    "negation": "n",
    "order": "N",
    "wish": "w",
    "stop": "h",
    "opted_out": "q",
    "removal": "r",
    "list": "L",
    "unsubscribed": "u",
    "barred": "b",
    "only": "y",
    "and": "&",
    "connecting": "_",
    "doubt": "d",
    "limit": "l",
    "other": "o",
    "deceased": "D",
    "gone": "G",
}
MONTH, NUMBER, UNLISTED = "c", "#", "x"
LONGEST_CLAUSE = 100  # letters that are read, since the patterns take longer than in proportion
# A text says nothing unless it has a word that may object, and one for what is objected to.
CUES, SUBJECTS = "nNhqrubyDG", "aepmtsAEPMTSLhqubDG"

_WAY, _ALONE = "[aepmtsAEPMTS]", "[AEPMTS]"
_WAYS = f"(?P<ways>{_WAY}(?:[_&n]*{_WAY})*)"
_NOT_NEGATED = r"(?:^|[^nNd_w])[_w]*"
_PLAIN_REFUSALS = [
    re.compile(pattern)
    for pattern in (
        f"^[^d]*?N[_nw]*{_WAYS}",  # Do not call
        f"^[_&]*n[_n]*(?={_WAY}*{_ALONE}){_WAYS}[_#c]*$",  # No calls
        f"^_*(?={_ALONE}){_WAYS}n$",  # Newsletter: no
        f"{_NOT_NEGATED}[hqub][_&]*{_WAYS}",  # Stop writing
        f"{_NOT_NEGATED}r[_&]*(?={_WAY}*[AEPMSL]){_WAYS}",  # Remove from the mailing list
        f"{_NOT_NEGATED}[hqr]_*L_*{_WAYS}",  # Baja de la lista de correo
        f"^[^nN]*?(?={_WAY}*[AEPMSL]){_WAYS}L?[_w]*[hqr]",  # Newsletter abbestellt
    )
]
_WISHED_REFUSALS = [
    re.compile(f"^[^d]*?n[_nw]*{_WAYS}"),  # Does not want to be called
    re.compile(f"^[^dnN]*?{_WAYS}[_w]*n[_w]*$"),  # Werbung nicht erwünscht
]
# These name no way: Take her off the list, Aus dem Verteiler streichen, Asked us to stop.
_REFUSES_ALL = re.compile(
    f"{_NOT_NEGATED}(?:b|[hqr]_*L[_w#c]*$)|N_+L_*$|^[^nN]*_L[_w]*r|^[_w]*(?:w_*h|q)[_w#c]*$"
)
_UNSUBSCRIBES = re.compile(f"{_NOT_NEGATED}u")
_ONLY = re.compile(f"[_waA]*(?:y[_waA]*({_WAY})[_waA]*|({_WAY})y)")  # Contact by email only
_LIST_OF_WAYS = re.compile(f"{_WAY}(?:,[_n]*{_WAY})+,?[&n]_*{_WAY}(?=[,._w]|$)")  # call, text or email
_EVENT = re.compile(r"^(?:[^o]*(?:\.|,(?=_*G)))?[_&#c]*([DG])[_&#c]*(?:[,.]|$)")

# Stand-ins that outlast folding, and that no language has.
_FULL_STOP, _COMMA = "qqstop", "qqcomma"
_PUNCTUATION = {
    r"(?i)\b([dlnms]|qu)['’]": r"\1 ",  # l'appeler
    r"[.;!?|\n]+|\s[-–]\s": f" {_FULL_STOP} ",
    r"(?i)[,()\[\]]|\s(?:but|aber|sondern|pero|maar)\s": f" {_COMMA} ",
}


@dataclass(frozen=True)
class _Vocabulary:
    letters: dict[str, str]  # by word, or by the beginning of words and a star
    phrases: dict[str, str]  # by letter, a pattern of the entries that are not one word
    cues: str
    subjects: str

    def letter(self, word: str) -> str:
        stems = (f"{word[:size]}*" for size in range(len(word), 1, -1))
        found = next(filter(None, map(self.letters.get, (word, *stems))), None)
        return found or (NUMBER if word[:1].isdigit() else UNLISTED)


def _entries() -> Iterator[tuple[str, str]]:
    """Each list with its letter. Of two that hold a word, the earlier counts."""
    config, answers = load_config("notes.yaml"), load_config("headers.yaml")["answers"]
    for way, (letter, _) in WAYS.items():
        yield letter.upper(), config["ways"][way]["alone"]
        yield letter, config["ways"][way]["other"]
    for name, letter in LETTERS.items():
        yield letter, config["words"][name]
    for name in ("deceased", "gone"):
        yield LETTERS[name], answers[name]
    yield MONTH, ",".join(spellings("months"))


def _pattern(entry: str) -> str:
    """For a text with a space at each end. Chinese and Japanese have none between words."""
    pattern = entry.replace("*", r"\w*").replace("#", r"\d\w*")
    return rf"\b{pattern}\b" if entry.isascii() else pattern


@cache
def _vocabulary() -> _Vocabulary:
    letters, phrases, patterns = {_FULL_STOP: ".", _COMMA: ","}, dict[str, list[str]](), []
    for letter, listed in _entries():
        folded = fold(pa.array(listed.replace("*", "qqstar").replace("#", "qqnumber").split(",")))
        for entry in folded.to_pylist():
            entry = entry.replace("qqstar", "*").replace("qqnumber", "#")
            if " " in entry or not entry.isascii():
                phrases.setdefault(letter, []).append(_pattern(entry))
            else:
                letters.setdefault(entry, letter)
            patterns.append((letter, _pattern(entry)))
    letters |= {_stand_in(letter): letter for letter in phrases}
    cues, subjects = (
        any_of(each for letter, each in patterns if letter in some) for some in (CUES, SUBJECTS)
    )
    subjects = subjects.replace(r"\b", "")  # l'appeler is folded into one word
    return _Vocabulary(letters, {letter: any_of(some) for letter, some in phrases.items()}, cues, subjects)


def _stand_in(letter: str) -> str:
    return f"qq{ord(letter)}"


def may_object(texts: pa.Array) -> Array:
    """A quick way past long texts, without folding them: plain ones need a cue as it is typed."""
    typed = _vocabulary().cues.replace(" ", r"\W+")
    return ~mask(pc.string_is_ascii(texts)) | matches(texts, rf"(?i){typed}|n['`]t\b|_")


def said_in_notes(distinct: pa.Array) -> Array:
    """What each text says of its person, as the bits of `Says`."""
    said = np.zeros(len(distinct), np.int16)
    # One word is left to the lists of statuses.
    at = np.flatnonzero(mask(pc.match_substring(distinct, " ")) | ~mask(pc.string_is_ascii(distinct)))
    if len(at):
        folded, vocabulary = fold(distinct.take(at)), _vocabulary()
        has_cue = matches(folded, vocabulary.cues)
        at = at[has_cue][matches(folded.filter(has_cue), vocabulary.subjects)]
    if len(at):
        codes, outlines = encode(_outlines(distinct.take(at)))
        said[at] = pick(np.array(list(map(_read_outline, outlines.to_pylist())), np.int16), codes, 0)
    return said


def _outlines(texts: pa.Array) -> pa.Array:
    """Each text with a letter for each word."""
    vocabulary = _vocabulary()
    for pattern, plain in _PUNCTUATION.items():
        texts = pc.replace_substring_regex(texts, pattern, plain)
    texts = concatenated(" ", fold(texts), " ")
    for letter, pattern in vocabulary.phrases.items():
        texts = pc.replace_substring_regex(texts, pattern, f" {_stand_in(letter)} ")
    words = Items.split(texts, " ")
    codes, distinct = encode(words.values)
    letters = pa.array(map(vocabulary.letter, distinct.to_pylist()), pa.string())
    outlines = Items(words.owner, letters.take(codes)).joined("", len(texts))
    return pc.replace_substring_regex(outlines, f"{UNLISTED}+", UNLISTED)


@lru_cache(maxsize=65_536)
def _read_outline(outline: str) -> Says:
    said = Says.NOTHING
    if event := _EVENT.search(outline):
        said = Says.DECEASED if event[1] == LETTERS["deceased"] else Says.GONE
    outline = _LIST_OF_WAYS.sub(lambda listed: listed[0].replace(",", "&"), outline)
    clauses = re.split("[.,]", outline)
    return reduce(or_, (_refused_in(clause[:LONGEST_CLAUSE]) for clause in clauses), said)


def _refused_in(clause: str) -> Says:
    if only := _ONLY.fullmatch(clause):
        return Says.CHANNELS & ~_channels(only[1] or only[2])
    patterns = _PLAIN_REFUSALS + _WISHED_REFUSALS * (LETTERS["wish"] in clause)
    if found := [match for pattern in patterns if (match := pattern.search(clause))]:
        return reduce(or_, map(_lasting, found))
    if _REFUSES_ALL.search(clause):
        return Says.CHANNELS
    return Says.EMAIL if _UNSUBSCRIBES.search(clause) else Says.NOTHING


def _channels(ways: str) -> Says:
    """`Not to be contacted by phone` is about the phone alone."""
    named = [says for letter, says in WAYS.values() if letter in ways.lower() and says != Says.CHANNELS]
    return reduce(or_, named, Says.NOTHING) or Says.CHANNELS


def _lasting(refusal: re.Match[str]) -> Says:
    """Nothing if the rest of the clause turns it to something else, or to certain hours."""
    refused, rest = _channels(refusal["ways"]), refusal.string[refusal.end("ways") :]
    is_limited = refused == Says.PHONE and re.match("[_&]*(?:l|c$)", rest)
    return Says.NOTHING if is_limited or re.match("_?o(?!_*[DG])", rest) else refused
