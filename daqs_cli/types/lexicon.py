"""The dictionaries: sorted hashes of look-up keys, with one bit for each list that holds the key."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from zlib import crc32

import numpy as np
import pyarrow as pa
from anyascii import anyascii

from daqs_cli.arrays import Array, encode, search_sorted
from daqs_cli.resources import config_path

# Lists of whole values, named after their class. Their overlaps are the dictionary matrix.
CLASS_LISTS = (
    *("given_name", "family_name", "city", "county", "region", "country", "occupation"),
    *("gender", "honorific", "name_suffix", "month", "boolean"),
)
# Lists that only serve as features. The only_ lists help because most short names are in several lists.
HINT_LISTS = (
    *("only_given", "only_family", "only_city", "common_given", "common_family", "big_city"),
    *("region_code", "country_code", "street_word", "unit_word", "organization_word", "job_word"),
    *("county_word", "category_word", "common_word"),
)
LISTS = CLASS_LISTS + HINT_LISTS
POSITIONS = ("cell", "first", "last", "any")

_WORD = re.compile(r"[a-z]+|[0-9]+")


def words_of(text: str) -> list[str]:
    """Lower-case Latin words and numbers, so that one list serves every spelling and script."""
    return _WORD.findall((text if text.isascii() else anyascii(text)).lower())


def key_of(text: str) -> str:
    return " ".join(words_of(text))


def key_hashes(keys: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(crc32, map(str.encode, keys)), np.uint32)


@dataclass(frozen=True)
class Lexicon:
    hashes: np.ndarray
    bits: np.ndarray

    @classmethod
    def from_lists(cls, lists: Mapping[str, Iterable[str]]) -> "Lexicon":
        hashed = [key_hashes(key for key in lists[name] if key) for name in LISTS]
        hashes = np.unique(np.concatenate(hashed))
        bits = np.zeros(len(hashes), np.uint32)
        for bit, members in enumerate(hashed):
            bits[np.searchsorted(hashes, members)] |= np.uint32(1 << bit)
        return cls(hashes, bits)

    def bits_of(self, hashes: np.ndarray) -> np.ndarray:
        at = search_sorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        return np.where(self.hashes[at] == hashes, self.bits[at], 0)

    def look_up(self, values: Sequence[str]) -> np.ndarray:
        """Whether each value is in each list, as booleans of shape (values, POSITIONS, LISTS)."""
        return (self.bits_by_position(values)[..., None] >> np.arange(len(LISTS), dtype=np.uint32) & 1) > 0

    def bits_by_position(self, values: Sequence[str]) -> np.ndarray:
        words = [words_of(value) or [""] for value in values]
        sizes = np.array([len(row) for row in words], np.intp)
        ends = np.cumsum(sizes)
        cell = self.bits_of(key_hashes(map(" ".join, words)))
        word = self.bits_of(key_hashes(word for row in words for word in row))
        anywhere = np.bitwise_or.reduceat(word, ends - sizes) | cell
        return np.stack([cell, word[ends - sizes], word[ends - 1], anywhere], axis=1)


@cache
def _lexicon() -> Lexicon:
    with np.load(config_path("model.npz")) as arrays:
        return Lexicon(arrays["hashes"], arrays["bits"])


def dictionaries_holding(values: pa.Array) -> dict[str, Array]:
    """For each dictionary, which of the values it holds."""
    if not len(values):
        return dict.fromkeys(LISTS, np.zeros(0, bool))
    return dict(zip(LISTS, _lexicon().look_up(values.to_pylist())[:, 0].T, strict=True))


def is_listed(cleaned: pa.Array, dictionary: str) -> Array:
    """Cleaned words are look-up keys already, which makes this quick enough for a whole vocabulary."""
    codes, words = encode(cleaned)
    return (_lexicon().bits_of(key_hashes(words.to_pylist())) >> LISTS.index(dictionary) & 1 > 0)[codes]


def in_dictionaries(texts: pa.Array, lists: tuple[str, ...]) -> Array:
    """Whether these dictionaries hold each text, or both its first and its last word."""
    if not lists or not len(texts):
        return np.zeros(len(texts), bool)
    codes, distinct = encode(texts)
    hits = _lexicon().bits_by_position(distinct.to_pylist()) & sum(1 << LISTS.index(name) for name in lists)
    cell, first, last = (hits[:, POSITIONS.index(at)] > 0 for at in ("cell", "first", "last"))
    return np.logical_or(cell, first & last)[codes]
