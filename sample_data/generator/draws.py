"""Array helpers that the generators share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.random import Generator


@dataclass(frozen=True)
class Lexicon:
    """Words, and how common each is."""

    words: pa.Array
    weights: np.ndarray

    @classmethod
    def of(cls, weights: Mapping[str, float]) -> "Lexicon":
        return cls(pa.array(list(weights)), np.array(list(weights.values()), float))

    @classmethod
    def ranked(cls, words: Sequence[str], flatness: float = 1) -> "Lexicon":
        """Weigh words by Zipf's law; `flatness` is how many lead the list about equally."""
        return cls(pa.array(words), 1 / (np.arange(len(words)) + flatness))

    def draw(self, rng: Generator, count: int) -> pa.Array:
        return self.words.take(choose(rng, self.weights, count))


def choose(rng: Generator, weights: Sequence[float] | np.ndarray, count: int) -> np.ndarray:
    return rng.choice(len(weights), count, p=np.divide(weights, np.sum(weights)))


def chance(rng: Generator, share: float, count: int) -> np.ndarray:
    return rng.random(count) < share


def join(*parts: pa.Array | str, between: str = "") -> pa.Array:
    return pc.binary_join_element_wise(*parts, between)


def digits(numbers: np.ndarray, width: int = 1) -> pa.Array:
    return pc.utf8_lpad(pa.array(numbers).cast(pa.string()), width, "0")


def prefix(values: pa.Array, length: int) -> pa.Array:
    return pc.utf8_slice_codeunits(values, 0, length)


def rank_among_equals(keys: np.ndarray) -> np.ndarray:
    """0 for the first appearance of a key, 1 for its second, and so on."""
    order = np.argsort(keys, kind="stable")
    ranks = np.empty(len(keys), np.int64)
    ranks[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return ranks
