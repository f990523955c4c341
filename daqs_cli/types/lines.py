"""Take apart records that were written on one line, with their fields in any order."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, mask, pack, rank_in_run, run_starts, to_numpy, unpack
from daqs_cli.folding import fold
from daqs_cli.hashing import hash_strings
from daqs_cli.patterns import any_of, matches, take_out
from daqs_cli.strings import lengths
from daqs_cli.threads import parallel_map
from daqs_cli.types.address.parsing import POSTCODE_IN_TEXT
from daqs_cli.types.base import Cells, Evidence
from daqs_cli.types.catalog import Column
from daqs_cli.types.dates import date_in_text
from daqs_cli.types.internet import EMAIL_IN_TEXT, URL_IN_TEXT
from daqs_cli.types.lexicon import dictionaries_holding
from daqs_cli.types.line_tagger import PARTS, likeliest_parts, train, word_beliefs
from daqs_cli.types.phones import PHONE_IN_TEXT
from daqs_cli.word_lists import word_list

MOST_WORDS = 40  # of a line; a name, an address and a remark fit, and time grows with the longest
TRAINING_LINES = 5_000  # enough for the common words to recur, and quick to fit
LINES_AT_ONCE = 10_000  # bounds the memory of the tagger's [position, line, part] arrays
LEAST_NAMED_SHARE = 0.5  # the lines are about people if most hold a known given name
COMMONEST_NAME_SHARE = 0.04  # of the lines; a commoner given name is a town's or a saint's
TEXT_WEIGHT_AMONG_PEOPLE = 0.1  # in a line about a person, a stray word is seldom mere text
_BREAK = "0break0"  # stands for a comma or a piece taken out, through folding
_BEFORE, _AFTER = r"(?:^|[\s,;|:<])", r"(?:$|[\s,;|>])"


def _patterns() -> dict[str, str]:
    """The pattern of each class that can be told by its shape alone, surest first."""
    return {
        "email": EMAIL_IN_TEXT,
        "url": URL_IN_TEXT,
        "national_id": r"\d{3}-\d{2}-\d{4}",
        "date": date_in_text(),
        "phone": PHONE_IN_TEXT,
        "postcode": POSTCODE_IN_TEXT,
    }


def _sample(lines: pa.Array) -> Array:
    return np.argsort(hash_strings(lines))[:TRAINING_LINES]


def holds_records(lines: pa.Array) -> bool:
    """Most of these distinct values have words, and an email, phone, date or numbered street beside them."""
    some = lines.take(_sample(lines))
    patterns = _patterns()
    shaped = "|".join(patterns[part] for part in ("email", "date", "phone"))
    street = rf"\d+ .*\b(?i:{any_of(word_list('street_types'))})\b"
    marked = matches(some, f"{_BEFORE}(?:{shaped}){_AFTER}") | matches(some, rf"\pL{{2}}.*[\s,;|]{street}")
    worded = matches(pc.replace_substring_regex(some, shaped, ""), r"\pL{2}")
    return bool(len(some)) and (marked & worded).mean() > 0.5


def _with_places_joined(codes: Array, vocabulary: pa.Array, runs_on: Array) -> tuple[Array, pa.Array, Array]:
    """Join two words that name a place, so that San Jose is not read as a person.

    Returns the new codes and vocabulary, and which words were joined to the one before.
    """
    letters = matches(vocabulary, r"^\D+$")[codes]
    second = np.flatnonzero(runs_on & letters & np.roll(letters, 1))
    phrases, which, uses = np.unique(
        pack(codes[second - 1], codes[second]), return_inverse=True, return_counts=True
    )
    texts = pc.binary_join_element_wise(*map(vocabulary.take, unpack(phrases)), " ")
    places = uses >= min(2, len(codes) // TRAINING_LINES)  # a long list is spared its many one-offs
    listed = dictionaries_holding(texts.filter(places))
    places[places] = listed["city"] | listed["region"]
    absorbed = np.zeros(len(codes), bool)
    absorbed[second[places[which]]] = True
    absorbed[1:] &= ~absorbed[:-1]
    codes, joins = codes.copy(), absorbed[second]
    codes[second[joins] - 1] = len(vocabulary) + np.cumsum(places)[which[joins]] - 1
    return codes, pa.concat_arrays([vocabulary, texts.filter(places)]), absorbed


def _word_matrices(lines: pa.Array) -> tuple[Array, Array, pa.Array]:
    """[position, line] of word codes, and of whether a break comes before the word; then the vocabulary."""
    lists = pc.split_pattern(fold(pc.replace_substring_regex(lines, r"[,;|\t\n]", f" {_BREAK} ")), " ")
    line, tokens = to_numpy(pc.list_parent_indices(lists)), lists.flatten()
    is_break = mask(pc.is_in(tokens, pa.array([_BREAK, ""])))
    after_break = np.append(False, is_break[:-1])[~is_break]
    codes, vocabulary = encode(tokens.filter(~is_break))
    line = line[~is_break]
    codes, vocabulary, absorbed = _with_places_joined(codes, vocabulary, ~after_break & ~run_starts(line))
    codes, line, after_break = codes[~absorbed], line[~absorbed], after_break[~absorbed]
    position = rank_in_run(line)
    kept = position < MOST_WORDS
    words = np.full((position[kept].max(initial=0) + 1, len(lines)), -1, np.int32)
    parted = np.zeros(words.shape, bool)
    words[position[kept], line[kept]], parted[position[kept], line[kept]] = codes[kept], after_break[kept]
    return words, parted, vocabulary


def _joined(vocabulary: pa.Array, words: Array, chosen: Array) -> pa.Array:
    offsets = np.append(0, np.cumsum(chosen.sum(axis=0))).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, vocabulary.take(words.T[chosen.T])), " ")


def _about_people(beliefs: Array, words: Array, vocabulary: pa.Array) -> bool:
    """Whether enough of the lines hold a given name."""
    uses = np.bincount(words[words >= 0], minlength=len(vocabulary))
    given = (beliefs[:, PARTS.index("given_name")] > 0.5) & (lengths(vocabulary) > 2)
    given &= uses <= max(COMMONEST_NAME_SHARE * words.shape[1], 5)
    return bool(np.append(given, False)[words].any(axis=0).mean() >= LEAST_NAMED_SHARE)


def _tagged_parts(lines: pa.Array) -> dict[str, pa.Array]:
    words, parted, vocabulary = _word_matrices(lines)
    if not len(vocabulary):
        return {}
    beliefs, some = word_beliefs(vocabulary), _sample(lines)
    people = _about_people(beliefs, words[:, some], vocabulary)
    if people:
        beliefs[:, PARTS.index("text")] *= TEXT_WEIGHT_AMONG_PEOPLE
    else:
        names = [PARTS.index("given_name"), PARTS.index("family_name")]
        beliefs[:, PARTS.index("text")] += beliefs[:, names].max(axis=1)
        beliefs[:, names] *= 1e-3
    evidence, steps = train(beliefs, words[:, some], parted[:, some])

    def tag(start: int) -> Array:
        chunk = np.s_[:, start : start + LINES_AT_ONCE]
        return likeliest_parts(evidence[words[chunk]], parted[chunk], words[chunk] >= 0, steps)

    tags = np.where(words >= 0, np.hstack(parallel_map(tag, range(0, len(lines), LINES_AT_ONCE))), -1)
    initials = np.append(lengths(vocabulary) == 1, False)[words]
    tags[initials & (tags == PARTS.index("family_name"))] = PARTS.index("given_name")
    tags[tags == PARTS.index("street_type")] = PARTS.index("street")
    parts = {
        part: _joined(vocabulary, words, tags == at) for at, part in enumerate(PARTS) if (tags == at).any()
    }
    if not people and "text" in parts:
        parts["organization"] = parts.pop("text")
    return parts


def segment(lines: pa.Array) -> list[tuple[str, pa.Array]]:
    """Each class found in the lines, with its value for every line."""
    found = []
    for part, pattern in _patterns().items():
        for _ in range(2 if part in ("email", "phone") else 1):
            lines, piece = take_out(lines, _BEFORE, pattern, _AFTER, leaving=",")
            found += [(part, piece)] if lengths(piece).any() else []
    return found + list(_tagged_parts(lines).items())


def with_lines_segmented(columns: Evidence) -> Evidence:
    """Where one column is all there is to go by, it may hold whole records."""
    if len(columns) != 1:
        return columns
    cells = Cells.of(columns[0][1])
    if not holds_records(cells.values):
        return columns
    return [(Column.of(label, label), values.take(cells.codes)) for label, values in segment(cells.values)]
