"""How often each value occurs in the whole input, of which a process may hold only some rows."""

from dataclasses import dataclass

import numpy as np

from daqs_cli.arrays import Array, is_among, search_sorted


@dataclass(frozen=True)
class ValueCounts:
    """With `hashes`, which are sorted, `counts` ends in a 0 that stands for every value not listed."""

    counts: Array
    hashes: Array | None  # None where the counts follow the order of the values at hand
    singles: int  # values counted once, listed or not
    doubles: int

    @classmethod
    def of(cls, counts: Array) -> "ValueCounts":
        return cls(counts, None, int(np.count_nonzero(counts == 1)), int(np.count_nonzero(counts == 2)))

    def by_hash(self, hashes: Array) -> "ValueCounts":
        """For other rows, given the hashes of the values at hand. Singles and doubles are not listed."""
        common = np.flatnonzero(self.counts > 2)
        common = common[np.argsort(hashes[common])]
        return ValueCounts(np.append(self.counts[common], 0), hashes[common], self.singles, self.doubles)

    @property
    def total(self) -> int:
        return int((self.counts * (self.counts > 2)).sum()) + 2 * self.doubles + self.singles

    def places(self, hashes: Array) -> Array | slice:
        """Where the values with these hashes are in `counts`."""
        if self.hashes is None:
            return slice(None)
        places = search_sorted(self.hashes, hashes)
        inside = np.flatnonzero(places < len(self.hashes))
        places[inside[self.hashes[places[inside]] != hashes[inside]]] = len(self.hashes)
        return places

    def lists(self, hashes: Array) -> Array:
        """Which of these values are listed. Where few are, that is much quicker than `count`."""
        assert self.hashes is not None
        return is_among(hashes, self.hashes)

    def count(self, hashes: Array) -> Array:
        return self.counts[self.places(hashes)]


NO_COUNTS = ValueCounts(np.zeros(1, np.int32), np.zeros(0, np.uint64), 0, 0)


@dataclass(frozen=True)
class Corpus:
    """The words and terms of all the distinct values of a field of text."""

    size: int
    words: ValueCounts  # none where the terms are words
    terms: Array  # for each, the number of values that hold it
    by_words: bool  # whether the terms are words, and not trigrams
