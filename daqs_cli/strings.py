"""Operations on whole arrays of strings: folding, patterns and word lists."""

import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import (
    Array,
    even_slices,
    mask,
    parallel_map,
    string_bytes,
    strings_from_bytes,
    to_numpy,
    whole,
)
from daqs_cli.resources import config_path, load_config

Parts = dict[str, pa.Array]  # the parts of each value, by name; empty where one is absent

_SPACE, _DROP = ord(" "), 0
_WORTH_SHARING = 100_000  # values; each share compiles the pattern again
_BYTES_PER_LOOK = 32  # searching so many bytes costs as much as looking at the first of one value
_VALUES_PER_SEARCH = 2  # finding the value that one byte is in costs as much as looking through this many
# Latin, Greek and Cyrillic lie below this. Later scripts stay as they are, since a Latin
# spelling would make one name of many (Chinese homophones, Arabic without vowels).
_END_OF_ALPHABETS = 0x0530
# Hebrew and Arabic vowel marks, and the stroke that stretches an Arabic word: most writers leave them out.
_OPTIONAL_MARKS = (*range(0x0591, 0x05BE), *range(0x05BF, 0x05C8), 0x0640, *range(0x064B, 0x0660), 0x0670)
# A UTF-8 lead byte and the next, as Windows-1252 shows them. Only such values are worth a call of ftfy.
_MAY_BE_MISDECODED = r"[\x{C2}-\x{F0}][\x{80}-\x{BF}ŒœŠšŸŽžƒˆ˜\x{2013}-\x{2122}]"
# Each with its category and its members in ASCII.
_UNICODE_CLASSES = {
    r"\pL": ("L", "A-Za-z"),
    r"\p{Lu}": ("Lu", "A-Z"),
    r"\p{Ll}": ("Ll", "a-z"),
    r"\pN": ("N", "0-9"),
}
_MOST_BYTES_LISTED, _MOST_LETTERS_LISTED = 100_000, 200  # listing more would take longer than it saves
_ESCAPE = r"\\p(?:\w|\{\w+\})|\\."
_LOST_LETTER = r"\x{FFFD}|\pL\?|\?\pL"


def _section(name: str) -> Any:
    """One list of configs/words.yaml."""
    return load_config("words.yaml")[name]


def word_list(name: str) -> list[str]:
    return str(_section(name)).split()


def word_groups(file: str) -> list[list[str]]:
    """The words of each line of a file in configs/."""
    lines = config_path(file).read_text("utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


@cache
def spellings(name: str) -> dict[str, str]:
    """From a list of `standard: other spellings`, the standard form of each spelling."""
    return {other: str(standard) for standard, others in _section(name).items() for other in others.split()}


def any_of(options: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(options, key=lambda option: (-len(option), option))) + ")"


def _byte_table(kept: str, dropped: str, others: int, keep_non_ascii: bool = True) -> Array:
    table = np.arange(256, dtype=np.uint8)
    table[: 128 if keep_non_ascii else 256] = others
    table[list(kept.encode())] = list(kept.lower().encode())
    table[list(dropped.encode())] = _DROP
    return table


_ALPHANUMERIC = string.ascii_letters + string.digits
_TO_WORDS = _byte_table(_ALPHANUMERIC, "'`", _SPACE)
_TO_ONE_WORD = _byte_table(_ALPHANUMERIC, "", _DROP)
_TO_DIGITS = _byte_table(string.digits, "", _DROP, keep_non_ascii=False)


def _translate(values: pa.Array, table: Array) -> pa.Array:
    """Map bytes through a table, dropping some and repeated spaces: ten times a regex's speed."""
    data, offsets = string_bytes(values)
    data = np.frombuffer(data.tobytes().translate(table.tobytes()), np.uint8)
    kept = data != _DROP
    if table[_SPACE] == _SPACE:
        kept[1:] &= (data[1:] != _SPACE) | (data[:-1] != _SPACE)
    if kept.all():
        return strings_from_bytes(data, offsets)
    return strings_from_bytes(data[kept], offsets - np.searchsorted(np.flatnonzero(~kept), offsets))


def rewrite(values: pa.Array, where: Array, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Spend a costly change on only the values that need it."""
    if not where.any():
        return values
    return pc.replace_with_mask(values, pa.array(where), change(values.filter(where)))


class _PlainLetters(dict[int, str]):
    def __missing__(self, point: int) -> str:
        from anyascii import anyascii

        character = chr(point)
        script_letter = unicodedata.category(character)[0] in "LM" and point >= _END_OF_ALPHABETS
        keep = script_letter and not unicodedata.name(character, "").startswith(("LATIN", "GREEK"))
        self[point] = character if keep or point < 128 else anyascii(character)
        return self[point]


@cache
def _plain_letter_table() -> _PlainLetters:
    """With the variants of other scripts, which keyboards and habits choose between."""
    variants = {ord(other): standard for other, standard in spellings("letter_variants").items()}
    hiragana = {point: chr(point - ord("ア") + ord("あ")) for point in range(ord("ァ"), ord("ヶ") + 1)}
    return _PlainLetters(variants | hiragana | dict.fromkeys(_OPTIONAL_MARKS, ""))


def mend_encoding(values: pa.Array) -> pa.Array:
    """Undo UTF-8 that was read in another encoding: MÃ¼ller is Müller."""

    def mended(some: pa.Array) -> pa.Array:
        from ftfy import fix_encoding  # slow to import, and most inputs never need it

        return pa.array(map(fix_encoding, some.to_pylist()), some.type)

    return rewrite(values, matches(values, _MAY_BE_MISDECODED), mended)


def is_garbled(values: pa.Array) -> Array:
    """Which values were mis-decoded, or have lost a letter to a question mark."""
    garbled = beyond_ascii(values) | holding(values, "?")
    if garbled.any():
        some = values.filter(garbled)
        garbled[garbled] = mask(pc.not_equal(some, mend_encoding(some))) | matches(some, _LOST_LETTER)
    return garbled


def _plain_letters(values: pa.Array) -> pa.Array:
    joined = "\0".join(pc.replace_substring(mend_encoding(values), "\0", "").to_pylist())
    plain = unicodedata.normalize("NFKC", joined).lower().translate(_plain_letter_table())
    return pa.array(plain.split("\0"), pa.string())


def unaccent(values: pa.Array) -> pa.Array:
    values = whole(values).fill_null("")
    return rewrite(values, beyond_ascii(values), _plain_letters)


def fold(values: pa.Array) -> pa.Array:
    """Lower-case words without accents or punctuation, one space apart."""
    return pc.ascii_trim(_translate(unaccent(values), _TO_WORDS), " ")


def squash(values: pa.Array) -> pa.Array:
    """Folded, with no spaces either."""
    return _translate(unaccent(values), _TO_ONE_WORD)


def digits(values: pa.Array) -> pa.Array:
    return _translate(unaccent(values), _TO_DIGITS)


def without(values: pa.Array, characters: str) -> pa.Array:
    """Without these ASCII characters."""
    table = np.arange(256, dtype=np.uint8)
    table[list(characters.encode())] = _DROP
    return _translate(values, table)


def replaced(values: pa.Array, pattern: str, replacement: str, needs: str = "") -> pa.Array:
    """For a pattern that few values match: finding those is three times as quick as replacing in all."""
    return rewrite(
        values,
        matches(values, pattern, needs),
        lambda some: pc.replace_substring_regex(some, _fitted(pattern, some), replacement),
    )


def drop_umlaut_e(folded: pa.Array) -> pa.Array:
    """Müller, Mueller and Muller are one name. Joe, Joel and Michaela hold no umlaut."""
    return replaced(folded, r"([aou])e([^aeiouyl ]|l[^ae ])", r"\1\2")


def drop_decimal_zero(values: pa.Array) -> pa.Array:
    """Undo the `.0` that a whole number gains as a floating-point cell."""
    return rewrite(
        values, mask(pc.ends_with(values, ".0")), lambda some: pc.utf8_slice_codeunits(some, 0, -2)
    )


def drop_rounded(values: pa.Array) -> pa.Array:
    """A spreadsheet that shows 4.91511E+12 has thrown the last digits away, so the value is emptied."""
    return replaced(values, r"^\s*\d[.,]\d+[eE]\+\d+\s*$", "", needs="+")


def replace_words(folded: pa.Array, standard: Mapping[str, str], separator: str = " ") -> pa.Array:
    lists = pc.split_pattern(folded, " ")
    tokens = lists.flatten()
    found = pc.index_in(tokens, pa.array(list(standard), pa.string()))
    tokens = pc.coalesce(pa.array(list(standard.values()), pa.string()).take(found), tokens)
    return pc.binary_join(pa.ListArray.from_arrays(lists.offsets, tokens), separator)


def beyond_ascii(values: pa.Array) -> Array:
    """Which values have other characters. Most columns have none, which one look at their bytes shows."""
    if _is_all_ascii(values):
        return np.zeros(len(values), bool)
    return mask(pc.invert(pc.string_is_ascii(values)))


def _is_all_ascii(values: pa.Array) -> bool:
    return bool(string_bytes(values)[0].max(initial=0) < 128)


def _fitted(pattern: str, values: pa.Array) -> str:
    """A class of all the world's letters is slow to compile and to run. Most columns need few of them."""
    if r"\p" not in pattern:
        return pattern
    data = string_bytes(values)[0]
    if np.count_nonzero(beyond := data >= 128) > _MOST_BYTES_LISTED:
        return pattern
    present = set(data[beyond].tobytes().decode())
    present |= {other for each in present for other in each.swapcase() if not other.isascii()}  # for (?i)
    return _narrowed(pattern, "".join(sorted(present))) if len(present) <= _MOST_LETTERS_LISTED else pattern


@lru_cache(maxsize=1024)
def _narrowed(pattern: str, present: str) -> str:
    """With each class of Unicode cut down to ASCII and these characters."""
    members = {
        escape: plain + "".join(each for each in present if unicodedata.category(each).startswith(category))
        for escape, (category, plain) in _UNICODE_CLASSES.items()
    }

    def narrowed(found: re.Match[str]) -> str:
        if found[0].startswith("["):
            return re.sub(_ESCAPE, lambda escape: members.get(escape[0], escape[0]), found[0])
        return f"[{members[found[0]]}]" if found[0] in members else found[0]

    return re.sub(rf"\[(?:\\.|[^\]\\])+\]|{_ESCAPE}", narrowed, pattern)


def _in_shares(search: Callable[..., pa.Array], values: pa.Array, pattern: str) -> pa.Array | pa.ChunkedArray:
    """Each core searches a share of a long column."""
    fitted = _fitted(pattern, values)
    if len(values) < _WORTH_SHARING:
        return search(values, fitted)
    shares = even_slices(len(values), len(values))
    return pa.chunked_array(parallel_map(lambda share: whole(search(values[share], fitted)), shares))


def extract(values: pa.Array, pattern: str) -> dict[str, pa.Array]:
    """The pattern's named groups; all empty where it does not match."""
    found = whole(_in_shares(pc.extract_regex, values, pattern))
    return {field.name: part.fill_null("") for field, part in zip(found.type, found.flatten(), strict=True)}


def matches(values: pa.Array, pattern: str, needs: str = "") -> Array:
    """With `needs`, only the values that hold one of these ASCII characters can match, and are searched."""
    if needs:
        found = holding(values, needs)
        found[found] = matches(values.filter(found), pattern) if found.any() else False
        return found
    # Each call compiles its pattern, which can take longer than thousands of values do.
    return mask(_in_shares(pc.match_substring_regex, values, pattern)) if len(values) else np.zeros(0, bool)


def holding(values: pa.Array | pa.ChunkedArray, characters: str) -> Array:
    """Which values hold any of these ASCII characters: a quick way past most patterns."""
    data, offsets = string_bytes(values)
    text, found = data.tobytes(), np.zeros(len(values), bool)
    if not (present := [byte for byte in characters.encode() if byte in text]):
        return found
    hits = data == present[0]
    for byte in present[1:]:
        hits |= data == byte
    if np.count_nonzero(hits) * _VALUES_PER_SEARCH < len(values):
        found[np.searchsorted(offsets, np.flatnonzero(hits).astype(offsets.dtype), "right") - 1] = True
    else:
        filled = np.flatnonzero(offsets[1:] > offsets[:-1])
        found[filled] = np.logical_or.reduceat(hits, offsets[filled])
    return found


def starting_with(values: pa.Array, first_bytes: bytes) -> Array:
    data, offsets = string_bytes(values)
    is_short = len(data) <= _BYTES_PER_LOOK * len(values)
    if not len(data) or (is_short and not any(map(data.tobytes().__contains__, first_bytes))):
        return np.zeros(len(values), bool)
    wanted = np.zeros(256, bool)
    wanted[list(first_bytes)] = True
    return wanted.take(data.take(offsets[:-1], mode="clip")) & (offsets[1:] > offsets[:-1])


def concatenated(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def lengths(values: pa.Array) -> Array:
    return to_numpy(pc.utf8_length(values).fill_null(0))


def opening(values: pa.Array, characters: int) -> pa.Array:
    """In ASCII text the bytes are the characters, and need not be counted."""
    if _is_all_ascii(values):
        return pc.binary_slice(whole(values).view(pa.binary()), 0, characters).view(pa.string())
    return pc.utf8_slice_codeunits(values, 0, characters)


def total_bytes(values: pa.Array) -> int:
    return len(string_bytes(values)[0])


def null_where(values: pa.Array, unwanted: Array) -> pa.Array:
    return pc.if_else(pa.array(unwanted), pa.scalar(None, pa.string()), values) if unwanted.any() else values


def first_filled(*options: pa.Array) -> pa.Array:
    chosen = options[0]
    for option in options[1:]:
        chosen = pc.if_else(pc.equal(chosen, ""), option, chosen)
    return chosen


def whole_numbers(numerals: pa.Array) -> Array:
    """Strings of up to 18 digits as integers; the empty string is 0."""
    return to_numpy(pc.cast(pc.ascii_lpad(numerals, 1, "0"), pa.int64()))


def trim_separators(values: pa.Array) -> pa.Array:
    return pc.utf8_trim(values, ' ,;"\t\r\n')


def first_fit(values: pa.Array, labels: tuple[str, ...], patterns: list[str], otherwise: str = "") -> Parts:
    """Each value's parts by the first pattern that matches it. With none, it is all the part `otherwise`."""
    blank = pa.repeat("", len(values))
    parts = dict.fromkeys(labels, blank)
    waiting = pc.not_equal(values, "").to_numpy(zero_copy_only=False)
    for pattern in patterns:
        fits = waiting.copy()
        fits[waiting] = matches(values.filter(waiting), pattern)
        if fits.any():
            for label, part in extract(values.filter(fits), pattern).items():
                parts[label] = pc.replace_with_mask(parts[label], pa.array(fits), trim_separators(part))
            waiting &= ~fits
    if otherwise:
        parts[otherwise] = pc.if_else(waiting, trim_separators(values), parts[otherwise])
    return parts


def take_out(
    values: pa.Array, before: str, wanted: str, after: str, leaving: str = ""
) -> tuple[pa.Array, pa.Array]:
    """The values without the first wanted piece, and that piece."""
    found, piece = matches(values, f"{before}{wanted}{after}"), pa.repeat("", len(values))
    if not found.any():
        return values, piece
    some = values.filter(found)
    # A pattern that also took the head and the tail would be five times as slow.
    span = pc.extract_regex_span(some, _fitted(f"(?s){before}(?P<piece>{wanted}){after}", some)).field(
        "piece"
    )
    start, size = to_numpy(span.flatten()).reshape(-1, 2).T
    head, taken, tail = cut(some, start, start + size)
    rest = pc.binary_join_element_wise(head, tail, leaving)
    return pc.replace_with_mask(values, found, trim_separators(rest)), pc.replace_with_mask(
        piece, found, trim_separators(taken)
    )


def cut(values: pa.Array, *places: Array) -> list[pa.Array]:
    """The pieces into which these places cut each value. Places count bytes from its start."""
    data, offsets = string_bytes(values)
    starts = np.column_stack([offsets[:-1], *(offsets[:-1] + place for place in places)])
    pieces = strings_from_bytes(data, np.append(starts, offsets[-1]))
    return [pieces.take(np.arange(at, len(pieces), len(places) + 1)) for at in range(len(places) + 1)]


def join_filled(parts: list[pa.Array], separator: str) -> pa.Array:
    text = parts[0]
    for part in parts[1:]:
        between = pc.if_else((lengths(text) > 0) & (lengths(part) > 0), separator, "")
        text = pc.binary_join_element_wise(text, part, between)
    return text
