"""Pairs of unequal values, and the tests that the levels of a measure put to them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from threading import RLock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel, LCSseq, Postfix, Prefix

from daqs_cli.arrays import TIE, Array, group_any, is_among, positions, string_bytes, to_numpy
from daqs_cli.folding import digits
from daqs_cli.hashing import encode_hashes, hash_strings
from daqs_cli.strings import kept_strings, lengths, total_bytes
from daqs_cli.threads import in_batches
from daqs_cli.types.frequencies import Corpus
from daqs_cli.types.terms import TermVectors, goes_by_words
from daqs_cli.types.words import Words

Result = TypeVar("Result")
# What each byte adds to a value's `_character_sums`. A character of several bytes counts by its first.
_CHARACTER_TERMS = np.array(
    [0 if 0x80 <= byte < 0xC0 else 4 ** (byte % 32) for byte in range(256)], np.uint64
)
# Threads reach the same field together, and would each do the work. Kept apart, as no lock can be pickled.
_LOCKS: WeakKeyDictionary["Values", RLock] = WeakKeyDictionary()


class Values:
    """The distinct cleaned values of a field, with what is worth working out only once."""

    def __init__(self, strings: pa.Array, corpus: Corpus | None = None, hashes: Array | None = None) -> None:
        """`corpus` describes all the values of a field of text, if these are only some."""
        self.strings, self.corpus = strings, corpus
        self.hashes = hash_strings(strings) if hashes is None else hashes
        self._known: dict[object, Any] = {}
        self._parts: tuple[Values, ...] = ()  # from which these were joined

    @classmethod
    def distinct(cls, strings: pa.Array | pa.ChunkedArray) -> tuple[Array, "Values"]:
        """Like `encode`, but on the hashes, which are needed anyway and are quicker to tell apart."""
        hashes = hash_strings(strings)
        codes, places = encode_hashes(hashes)
        return codes, cls(kept_strings(strings, group_any(places, len(strings))), hashes=hashes.take(places))

    def joined(self, others: "Values") -> tuple[Array, "Values"]:
        """The place of each of the others, with a -1 after them; and these values, followed by the new."""
        known = np.flatnonzero(is_among(self.hashes, others.hashes))
        places = np.full(len(others) + 1, -1, np.int32)
        places[positions(pa.array(self.hashes[known]), pa.array(others.hashes))] = known
        if not len(new := np.flatnonzero(places[:-1] < 0)):
            return places, self
        places[new] = len(self) + np.arange(len(new))
        added = Values(others.strings.take(new), hashes=others.hashes[new])
        strings = pa.concat_arrays([self.strings, added.strings])
        both = Values(strings, hashes=np.append(self.hashes, added.hashes))
        both._parts = self, added
        return places, both

    def __len__(self) -> int:
        return len(self.strings)

    def _once(self, key: object, work: Callable[[], Result]) -> Result:
        if key not in self._known:
            with _LOCKS.setdefault(self, RLock()):
                if key not in self._known:
                    self._known[key] = work()
        return self._known[key]

    @cached_property
    def by_words(self) -> bool:
        return self.corpus.by_words if self.corpus else goes_by_words(len(self), total_bytes(self.strings))

    @property
    def terms(self) -> TermVectors:
        return self._once(TermVectors, lambda: TermVectors(self.strings, self.corpus, self.by_words))

    @property
    def words(self) -> Words:
        holders = self.terms.holders if self.by_words else None
        return self._once(Words, lambda: Words(self.strings, self.corpus, holders))

    def derived(self, function: Callable[[pa.Array], Array]) -> Array:
        """For a function that gives one number for each value, regardless of the others."""
        if self._parts:
            return self._once(function, lambda: np.concatenate([p.derived(function) for p in self._parts]))
        return self._once(function, lambda: function(self.strings))


def _character_sums(values: pa.Array) -> Array:
    """For each value a number that stands for its characters, in any order."""

    def of_batch(batch: pa.Array) -> Array:
        data, offsets = string_bytes(batch)
        running = np.zeros(len(data) + 1, np.uint64)
        np.cumsum(_CHARACTER_TERMS.take(data), out=running[1:])
        return np.diff(running.take(offsets))

    return in_batches(of_batch, values)


def _measurement(function: Callable[["Pairs"], Array]) -> Any:
    """Like `cached_property`, which in Python 3.11 makes all threads wait for the one that is measuring."""
    return property(lambda pairs: pairs.once(function), doc=function.__doc__)


@dataclass
class Pairs:
    values: Values
    left: Array
    right: Array

    def where(self, chosen: Array) -> "Pairs":
        """The pairs at these positions, keeping the measurements already taken."""
        some = Pairs(self.values, self.left[chosen], self.right[chosen])
        taken = {name: value for name, value in vars(self).items() if name not in vars(some)}
        vars(some).update({name: value.take(chosen, axis=-1) for name, value in taken.items()})
        return some

    def also(self, likely: Array, test: "Test") -> Array:
        """`likely and test`, spending the test only where `likely` holds."""
        chosen = np.flatnonzero(likely)
        passed = np.zeros(len(likely), bool)
        if len(chosen):
            passed[chosen] = test(self.where(chosen))
        return passed

    def sides(self, function: Callable[[pa.Array], Any]) -> tuple[Any, Any]:
        """A property of both values, worked out for these pairs alone unless all values are fewer."""
        strings = self.values.strings
        if len(strings) < 2 * len(self.left):
            known = function(strings)
            return known.take(self.left), known.take(self.right)
        return function(strings.take(self.left)), function(strings.take(self.right))

    def derived(self, function: Callable[[pa.Array], Array]) -> tuple[Array, Array]:
        """A property of both values, worked out once for the whole field."""
        known = self.values.derived(function)
        return known.take(self.left), known.take(self.right)

    def once(self, function: "Test") -> Array:
        """A measurement that several levels read."""
        if function.__name__ not in vars(self):
            vars(self)[function.__name__] = function(self)
        return vars(self)[function.__name__]

    @_measurement
    def texts(self) -> Array:
        """Python's strings, as [side, pair]."""
        return np.stack(self.sides(to_numpy))

    def measure(self, scorer: Callable[..., float], dtype: type = np.int32) -> Array:
        return process.cpdist(*self.texts.tolist(), scorer=scorer, dtype=dtype)

    @_measurement
    def edits(self) -> Array:
        """Insertions, deletions, substitutions and swaps of neighbours."""
        return self.measure(OSA.distance)

    @_measurement
    def unshared(self) -> Array:
        """At least so many characters are in one value and not in the other.

        This costs a twentieth of `edits`, and rules most pairs out. Each such character adds a power of two
        to the difference of the two sums, or takes one away, and `x ^ 3x` has a bit for each of the fewest
        such powers that make up `x`.
        """
        difference = np.subtract(*self.derived(_character_sums))
        return np.bitwise_count(difference ^ difference * np.uint64(3))

    @_measurement
    def shorter(self) -> Array:
        return np.minimum(*self.derived(lengths))

    @_measurement
    def longer(self) -> Array:
        return np.maximum(*self.derived(lengths))

    @_measurement
    def cosine(self) -> Array:
        return self.values.terms.cosine(self.left, self.right)

    @_measurement
    def may_be_additions(self) -> Array:
        return self.unshared <= self.longer - self.shorter

    def only_additions(self, likely: Array) -> Array:
        """`likely`, and the longer value is the shorter with characters added."""
        return self.also(
            likely & self.may_be_additions, lambda some: some.edits == some.longer - some.shorter
        )

    def may_be_within(self, edits: int) -> Array:
        """An edit changes the length by one character, or else exchanges one."""
        return self.unshared + self.longer - self.shorter <= 2 * edits

    def within(self, edits: int, likely: Array | bool = True) -> Array:
        """`likely`, and so many edits apart at most."""
        return self.also(likely & self.may_be_within(edits), lambda some: some.edits <= edits)


Test = Callable[[Pairs], Array]


def within_edits(most: int, from_length: int) -> Test:
    """Short values are a few edits from anything, so the longer must have `from_length` characters."""
    return lambda pairs: pairs.within(most, pairs.longer >= from_length)


def begins_with_other(from_length: int) -> Test:
    return _holds_other(Prefix.similarity, from_length)


def ends_with_other(from_length: int) -> Test:
    return _holds_other(Postfix.similarity, from_length)


def _holds_other(scorer: Callable[..., float], from_length: int) -> Test:
    return lambda pairs: pairs.also(
        pairs.may_be_additions & (pairs.shorter >= from_length),
        lambda some: some.measure(scorer) == some.shorter,
    )


def either(*tests: Test) -> Test:
    return lambda pairs: np.logical_or.reduce([test(pairs) for test in tests])


def part_of_other(from_length: int) -> Test:
    return either(begins_with_other(from_length), ends_with_other(from_length))


def abbreviates(pairs: Pairs) -> Array:
    """The shorter value begins like the longer and its letters follow in order: Fla., Florida."""
    return pairs.also(
        pairs.may_be_additions,
        lambda some: (
            (some.measure(Prefix.similarity) > 0) & (some.measure(LCSseq.similarity) == some.shorter)
        ),
    )


def similar(share: float) -> Test:
    """At least this share of the two values' characters are common to both, in order."""
    return lambda pairs: pairs.also(
        np.maximum(pairs.unshared, pairs.longer - pairs.shorter)
        <= (1 - share + TIE) * (pairs.longer + pairs.shorter),
        lambda some: some.measure(Indel.normalized_similarity, np.float32) >= share,
    )


def _digit_hashes(values: pa.Array) -> Array:
    return hash_strings(digits(values))


def other_numbers(pairs: Pairs) -> Array:
    """Both values hold digits, and not the same ones."""
    left, right = pairs.derived(_digit_hashes)
    return (left != right) & (np.minimum(left, right) > 0)
