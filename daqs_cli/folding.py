"""Bring the spellings of a value to one form: case, accents, punctuation and what spreadsheets add."""

import string
import unicodedata
from collections.abc import Mapping
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, mask, string_bytes, strings_from_bytes, to_numpy, whole
from daqs_cli.patterns import matches, replaced
from daqs_cli.strings import beyond_ascii, holding, rewrite
from daqs_cli.word_lists import spellings

_SPACE, _DROP = ord(" "), 0
# Latin, Greek and Cyrillic lie below this. Later scripts stay as they are, since a Latin
# spelling would make one name of many (Chinese homophones, Arabic without vowels).
_END_OF_ALPHABETS = 0x0530
# Hebrew and Arabic vowel marks, and the stroke that stretches an Arabic word: most writers leave them out.
_OPTIONAL_MARKS = (*range(0x0591, 0x05BE), *range(0x05BF, 0x05C8), 0x0640, *range(0x064B, 0x0660), 0x0670)
# A UTF-8 lead byte and the next, as Windows-1252 shows them. Only such values are worth a call of ftfy.
_MAY_BE_MISDECODED = r"[\x{C2}-\x{F0}][\x{80}-\x{BF}ŒœŠšŸŽžƒˆ˜\x{2013}-\x{2122}]"
_LOST_LETTER = r"\x{FFFD}|\pL\?|\?\pL"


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
    points = np.frombuffer(unicodedata.normalize("NFKC", joined).lower().encode("utf-32-le"), "<u4")
    # As `str.translate`, which is four times as slow and holds the interpreter lock.
    codes, present = encode(pa.array(points))
    plain = pa.array([_plain_letter_table()[point] for point in present.to_pylist()], pa.string())
    data, offsets = string_bytes(plain.take(codes))
    return pc.split_pattern(strings_from_bytes(data, offsets[[0, -1]]), "\0").flatten()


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
    """A word whose standard is empty is left out."""
    lists = pc.split_pattern(folded, " ")
    tokens = lists.flatten()
    found = pc.index_in(tokens, pa.array(list(standard), pa.string()))
    tokens = pc.coalesce(pa.array(list(standard.values()), pa.string()).take(found), tokens)
    starts = to_numpy(lists.offsets)
    if separator and "" in standard.values():
        kept = np.diff(string_bytes(tokens)[1]) > 0
        tokens, starts = tokens.filter(kept), np.append(0, np.cumsum(kept)).take(starts).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(starts, tokens), separator)
