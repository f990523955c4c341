"""Align the words of two names, to tell which words they share and which make the difference."""

from enum import IntEnum
from operator import contains

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq, Prefix

from daqs_cli.arrays import Array, encode, pack, ranges, string_bytes, to_numpy, unpack
from daqs_cli.folding import without
from daqs_cli.hashing import hash_strings
from daqs_cli.patterns import matches
from daqs_cli.strings import concatenated, lengths
from daqs_cli.types.frequencies import Corpus
from daqs_cli.types.terms import terms_of

MOST_WORDS = 16  # aligned of one value; aligning costs their square
LETTERS_FOR_ONE_TYPO, LETTERS_FOR_TWO_TYPOS = 5, 9  # in shorter words an edit makes another word
SHORTEST_CUT = 3  # letters kept, and letters lost, in a word that is cut short: Mark is not short for Marks
# A word in more values than this is no slip of the finger, unless its neighbour is that many times commoner.
TYPO_USES, TIMES_COMMONER = 2, 10


class Side(IntEnum):
    """The rows of an alignment: what is known of the words of one value that the other lacks."""

    SHARE = 0  # of the value's weight
    WORDS = 1
    CODES = 2  # those that are a number or a single letter
    RESPELT = 3  # words that the other has in another spelling


def _letters(words: pa.Array) -> Array:
    """For each word, a bit for each Latin letter in it: a quick way to rule most likenesses out."""
    data, offsets = string_bytes(concatenated(words, " "))
    latin = (data >= ord("a")) & (data <= ord("z"))
    return np.bitwise_or.reduceat(latin.astype(np.uint32) << data % 32, offsets[:-1])


class Words:
    """The words of distinct values, each weighted by its inverse document frequency."""

    def __init__(self, strings: pa.Array, corpus: Corpus | None = None, holders: Array | None = None) -> None:
        """`holders` are those of each term, where the terms are words."""
        lists = pc.split_pattern(strings, " ")
        self.strings, self.starts = strings, to_numpy(lists.offsets)
        self.codes, vocabulary = encode(lists.flatten())
        self.hashes = hash_strings(vocabulary)
        if holders is not None:
            self.uses = holders[np.concatenate([terms for terms, _ in terms_of(vocabulary, by_words=True)])]
        else:
            self.uses = corpus.words.count(self.hashes) if corpus else np.bincount(self.codes)
        self.uses = np.maximum(self.uses, 1)
        self.weights = np.log1p((corpus.size if corpus else len(strings)) / self.uses) ** 2
        self.texts, self.lengths = to_numpy(vocabulary), lengths(vocabulary)
        self.counts, self.letters = np.minimum(np.diff(self.starts), MOST_WORDS), _letters(vocabulary)
        self.value_letters = np.bitwise_or.reduceat(self.letters.take(self.codes), self.starts[:-1])
        self.has_digit = matches(vocabulary, r"\d")
        self.is_code = self.has_digit | (self.lengths == 1)
        self.voiceless = ~matches(vocabulary, r".[aeiou]")

    def align(self, left: Array, right: Array) -> Array:
        """[Side, left or right, pair]."""
        count, sides = len(left), [self._words_of(left), self._words_of(right)]
        totals = [np.bincount(pair, self.weights[code], count) for pair, code in sides]
        own = [
            np.flatnonzero(~self._held(*side, other))
            for side, other in zip(sides, (right, left), strict=True)
        ]
        rest = [(pair.take(at), code.take(at)) for (pair, code), at in zip(sides, own, strict=True)]
        respelt = self._respelt(rest, count)
        joined = [self._inside(*side, other) for side, other in zip(rest, (right, left), strict=True)]
        # "Health Care" and "Healthcare" are each inside the other; "Smith" and "Smithson" are not.
        # Any letter is inside a long name, so the two must also be cut into different numbers of words.
        ours, theirs = (np.bincount(p, j, count) for (p, _), j in zip(rest, joined, strict=True))
        mutual = (ours > 0) & (theirs > 0) & (ours != theirs)
        result = np.zeros((len(Side), 2, count), np.float32)
        for at, (pair, code) in enumerate(rest):
            lacking = ~respelt[at] & ~(joined[at] & mutual[pair])
            result[:, at] = (
                np.bincount(pair, self.weights[code] * lacking, count) / totals[at],
                np.bincount(pair, lacking, count),
                np.bincount(pair, lacking & self.is_code[code], count),
                np.bincount(pair, respelt[at], count),
            )
        return result

    def sharers(self, left: Array, right: Array) -> Array:
        """For each pair, how many values hold the rarest word that both hold; 0 where they share none."""
        pair, code = self._words_of(left)
        sharers = np.full(len(left), np.inf)
        np.minimum.at(sharers, pair, np.where(self._held(pair, code, right), self.uses.take(code), np.inf))
        return np.nan_to_num(sharers, posinf=0)

    def _words_of(self, values: Array) -> tuple[Array, Array]:
        counts = self.counts.take(values)
        codes = self.codes.take(ranges(self.starts.take(values), counts))
        return np.repeat(np.arange(len(values)), counts), codes

    def _held(self, pair: Array, code: Array, others: Array) -> Array:
        """Whether each word is among those of its pair's other value."""
        starts, counts, held = self.starts.take(others), self.counts.take(others), np.zeros(len(pair), bool)
        for slot in range(counts.max(initial=0)):
            held |= self.codes.take(starts + np.minimum(slot, counts - 1)).take(pair) == code
        return held

    def _inside(self, pair: Array, code: Array, others: Array) -> Array:
        """Whether each word is part of the other value, spaces aside."""
        others = others.take(pair)
        inside = self.letters.take(code) & ~self.value_letters.take(others) == 0
        squashed = to_numpy(without(self.strings.take(others[inside]), " "))
        inside[inside] = np.fromiter(map(contains, squashed, self.texts[code[inside]]), bool, len(squashed))
        return inside

    def _respelt(self, rest: list[tuple[Array, Array]], count: int) -> list[Array]:
        """For the words of each side, whether one of the other side's is another spelling of it."""
        (our_pair, ours), (their_pair, theirs) = rest
        their_counts = np.bincount(their_pair, minlength=count)
        one = np.repeat(np.arange(len(ours)), their_counts[our_pair])
        other = ranges((np.cumsum(their_counts) - their_counts)[our_pair], their_counts[our_pair])
        # A word has all the letters of its short form, and each edit brings one new letter at most.
        a, b = self.letters.take(ours).take(one), self.letters.take(theirs).take(other)
        new = np.bitwise_count(a & ~b), np.bitwise_count(b & ~a)
        close = np.flatnonzero((np.minimum(*new) == 0) | (np.maximum(*new) <= 2))
        one, other = one.take(close), other.take(close)
        distinct, which = np.unique(pack(ours[one], theirs[other]), return_inverse=True)
        same = self._one_word(*unpack(distinct))[which]
        return [np.bincount(at, same, len(codes)) > 0 for at, codes in ((one, ours), (other, theirs))]

    def _one_word(self, one: Array, other: Array) -> Array:
        turn = self.lengths[one] > self.lengths[other]
        short, long = np.where(turn, other, one), np.where(turn, one, other)
        texts = self.texts[short].tolist(), self.texts[long].tolist()
        edits, stem, common = (
            process.cpdist(*texts, scorer=scorer, dtype=np.int32)
            for scorer in (OSA.distance, Prefix.similarity, LCSseq.similarity)
        )
        fewer, more = self.lengths[short], self.lengths[long]
        rarer, commoner = np.sort([self.uses[short], self.uses[long]], axis=0)
        allowed = (more >= LETTERS_FOR_ONE_TYPO).astype(int) + (more >= LETTERS_FOR_TWO_TYPOS)
        typo = (edits <= allowed) & ((rarer <= TYPO_USES) | (rarer * TIMES_COMMONER <= commoner))
        cut = (stem == fewer) & (fewer >= SHORTEST_CUT)
        contracted = (stem > 0) & (common == fewer) & self.voiceless[short]  # Mgmt, or an initial
        shortened = (cut | contracted) & (more - fewer >= SHORTEST_CUT)
        plural = (stem == fewer) & (more - fewer == 1) & (fewer >= SHORTEST_CUT)
        return (typo | shortened | plural) & ~self.has_digit[short] & ~self.has_digit[long]
