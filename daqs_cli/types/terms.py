"""Text as TF-IDF vectors of its terms: trigrams, or the words of a large field of long text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, ranks, sorted_distinct, string_bytes
from daqs_cli.hashing import GOLDEN, GOLDEN_32, eight_bytes
from daqs_cli.strings import opening
from daqs_cli.threads import parallel_map
from daqs_cli.types.frequencies import Corpus

TERM_BITS = 20  # terms are hashed; a million buckets make collisions rare
VALUES_AT_ONCE = 1 << (32 - TERM_BITS)  # so that a value's number and a term fit in 32 bits
PAIRS_AT_ONCE = 16_000  # keeps the two gathered matrices in the processor's cache
LONGEST_NAME = 100  # characters; longer text is a description
# Trigrams outlast typos, but a description has six for each word, and enough words to spare a few.
MOST_DESCRIPTIONS_BY_TRIGRAMS = 20_000
LONGEST_BY_WORDS = 120  # characters that then count: about twenty words, which tell as much as forty
_TERM = (1 << TERM_BITS) - 1

# For some values, their distinct terms in turn, and how many each value has.
Batch = tuple[Array, Array]


def goes_by_words(values: int, total_bytes: int) -> bool:
    return values > MOST_DESCRIPTIONS_BY_TRIGRAMS and total_bytes > LONGEST_NAME * values


def _owners(counts: Array) -> Array:
    return np.repeat(np.arange(len(counts), dtype=np.uint32) << TERM_BITS, counts)


def _batch(entries: Array, values: int) -> Batch:
    """From numbers that each hold an owner and a term."""
    entries = sorted_distinct(entries)
    starts = np.searchsorted(entries, np.arange(values, dtype=np.uint32) << TERM_BITS)
    return (entries & _TERM).view(np.int32), np.diff(starts, append=len(entries))


def _trigrams(strings: pa.Array) -> Batch:
    data, offsets = string_bytes(pc.binary_join_element_wise("", strings, "", " "))
    owner, wide = _owners(np.diff(offsets)), data.astype(np.uint32)
    trigrams = wide[:-2] << 16 | wide[1:-1] << 8 | wide[2:]
    hashed = trigrams * GOLDEN_32 >> (32 - TERM_BITS)
    return _batch((owner[:-2] | hashed)[owner[:-2] == owner[2:]], len(strings))


def _words(strings: pa.Array) -> Batch:
    """A word is known by its first eight bytes, its last eight and its length."""
    data, offsets = string_bytes(pc.binary_join_element_wise(opening(strings, LONGEST_BY_WORDS), "", " "))
    ends, read = np.flatnonzero(data == ord(" ")), eight_bytes(data)
    starts = np.append(0, ends[:-1] + 1)
    sizes = ends - starts
    hashed, long = read(starts, sizes), np.flatnonzero(sizes > 8)
    hashed[long] += read(ends[long] - 8, sizes[long]) * sizes[long].astype(np.uint64)
    hashed ^= hashed >> np.uint64(32)
    terms = (hashed * GOLDEN >> np.uint64(64 - TERM_BITS)).astype(np.uint32)
    return _batch(_owners(np.diff(np.searchsorted(starts, offsets))) | terms, len(strings))


def terms_of(strings: pa.Array, by_words: bool) -> list[Batch]:
    terms, starts = _words if by_words else _trigrams, range(0, len(strings), VALUES_AT_ONCE)
    return parallel_map(lambda start: terms(strings[start : start + VALUES_AT_ONCE]), starts)


def holders_of(batches: list[Batch]) -> Array:
    """For each term, the number of values that hold it."""
    holders = np.zeros(1 << TERM_BITS, np.int32)
    for terms, _ in batches:
        np.add.at(holders, terms, np.int32(1))
    return holders


class TermVectors:
    """Of values that are not empty. They are weighed against `corpus`, or else against each other."""

    def __init__(self, strings: pa.Array, corpus: Corpus | None = None, by_words: bool = False) -> None:
        from scipy.sparse import csr_array

        batches = terms_of(strings, by_words)
        size, holders = (corpus.size, corpus.terms) if corpus else (len(strings), holders_of(batches))
        self.holders = np.maximum(holders, 1)
        self.squared_weights = np.log1p(size / self.holders).astype(np.float32) ** 2
        self.norms = np.concatenate(parallel_map(self._norms, batches))
        terms, counts = (np.concatenate(column) for column in zip(*batches, strict=True))
        del batches
        starts = np.append(0, np.cumsum(counts)).astype(np.int32)
        self.holds = csr_array((np.ones(len(terms), bool), terms, starts), (len(strings), len(holders)))

    def _norms(self, batch: Batch) -> Array:
        terms, counts = batch
        return np.sqrt(np.add.reduceat(self.squared_weights.take(terms), np.cumsum(counts) - counts))

    def cosine(self, left: Array, right: Array) -> Array:
        products = np.zeros(len(left), np.float32)
        for start in range(0, len(left), PAIRS_AT_ONCE):
            part = slice(start, start + PAIRS_AT_ONCE)
            ours, theirs = self.holds[left[part]], self.holds[right[part]]
            ours.has_canonical_format = theirs.has_canonical_format = True
            products[part] = ours.multiply(theirs) @ self.squared_weights
        return products / (self.norms[left] * self.norms[right])

    def rarest(self, count: int, least_holders: int) -> Array:
        """[slot, value]: each value's rarest terms among those with so many holders, plus 1; else 0."""
        usable = self.holders >= least_holders
        order = np.argsort(np.where(usable, self.holders, np.iinfo(np.int32).max), kind="stable")
        rank, found = ranks(order).view(np.uint32), ((order + 1) * usable[order]).astype(np.uint32)

        def of_batch(first: int) -> Array:
            starts = self.holds.indptr[first : first + VALUES_AT_ONCE + 1]
            counts, slots = np.diff(starts), np.arange(count)[:, None]
            ranked = np.sort(_owners(counts) | rank.take(self.holds.indices[starts[0] : starts[-1]]))
            return found[ranked.take(starts[:-1] - starts[0] + slots, mode="clip") & _TERM] * (slots < counts)

        return np.hstack(parallel_map(of_batch, range(0, len(self.norms), VALUES_AT_ONCE)))
