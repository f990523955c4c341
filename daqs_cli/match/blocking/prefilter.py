"""A quick estimate of a pair's score from exact agreements alone, so that hopeless pairs are not compared."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.match.model.score import Scorer
from daqs_cli.threads import even_slices, parallel_map

PAIRS_AT_ONCE = 32_768  # so that their rows of signatures stay in the processor's cache
SLOTS_PER_FIELD = 2  # of a field with several values; each slot is held against each, so more cost much
ALIGNED_COLUMNS = 16  # numpy gathers and multiplies rows of a multiple of this a third faster
MOST_FITTED_BITS = 12  # how hopeless or how certain a pair is beyond this does not matter
FITTING_ROUNDS = 5  # the factors move little after these
SLIGHT_FACTOR = 0.25  # an agreement may take so much off, for repeating what another has said


def _side_by_side(columns: list[Array]) -> Array:
    """The columns as a matrix, padded with columns of zeros."""
    matrix = np.zeros((len(columns[0]), len(columns) + -len(columns) % ALIGNED_COLUMNS), columns[0].dtype)

    def fill(rows: slice) -> None:
        matrix[rows, : len(columns)] = np.array([column[rows] for column in columns]).T

    parallel_map(fill, even_slices(len(matrix), PAIRS_AT_ONCE))  # in pieces that stay in the cache
    return matrix


@dataclass(frozen=True)
class Signatures:
    """As [record, field]. Each record's numbers lie together, so a pair costs three reads from memory."""

    frequency: Array
    ours: Array  # short hashes of the values
    theirs: Array | None = None  # the slots to hold against ours, where a field has several

    @classmethod
    def of(cls, scorer: Scorer) -> "Signatures":
        def of_field(at: int) -> tuple[Array, Array]:
            field, bits = scorer.records.fields[at], own_frequencies[at].of_match
            by_value = field.values.hashes.astype(np.uint16) | 1, np.rint(bits).astype(np.uint8)
            signatures, rounded = (
                np.pad(each, (0, 1)).take(field.codes[:SLOTS_PER_FIELD]) for each in by_value
            )
            return signatures, rounded

        own_frequencies, ours, theirs, frequencies = scorer.own_frequencies, [], [], []
        for signatures, rounded in parallel_map(of_field, range(len(own_frequencies)), len(scorer.records)):
            for our_slot, their_slot in product(range(len(signatures)), repeat=2):
                ours.append(signatures[our_slot])
                theirs.append(signatures[their_slot])
                frequencies.append(rounded[our_slot])
        crossed = _side_by_side(theirs) if len(ours) > len(scorer.records.fields) else None
        return cls(_side_by_side(frequencies), _side_by_side(ours), crossed)

    def terms(self, left: Array, right: Array) -> tuple[Array, Array]:
        """By pair and field: the term frequency of a value that both hold, and whether they differ."""
        ours = self.ours.take(left, axis=0)
        theirs = (self.ours if self.theirs is None else self.theirs).take(right, axis=0)
        agree = ours == theirs
        return self.frequency.take(left, axis=0) * agree, ~agree & (np.minimum(ours, theirs) > 0)


def _least_squares(normal: Array, products: Array, agreements: int) -> Array:
    """With no clearly negative factor among the first terms, which are the agreements.

    Where all fields agree together, one might offset another, and equal rows would fail for a rare postcode.
    """
    free = np.ones(len(products), bool)
    while True:
        factors = np.zeros(len(products))
        factors[free] = np.linalg.solve(normal[np.ix_(free, free)], products[free])
        if not len(negative := np.flatnonzero(factors[:agreements] < -SLIGHT_FACTOR)):
            return factors
        free[negative] = False


@dataclass(frozen=True)
class PreFilter:
    signatures: Signatures
    factors: Array

    @classmethod
    def fitted(cls, signatures: Signatures, left: Array, right: Array, bits: Array) -> "PreFilter":
        """By least squares, to the true scores of a sample of pairs.

        Each round leaves out the pairs that are rightly found hopeless or certain, so that the estimate is
        best where it decides.
        """
        every_term = np.column_stack([*signatures.terms(left, right), np.ones(len(left), bool)])
        used = np.flatnonzero(every_term.any(axis=0))
        terms = every_term.take(used, axis=1).astype(np.float64)
        scores = np.clip(bits, -MOST_FITTED_BITS, MOST_FITTED_BITS).astype(np.float64)
        normal, counted = np.eye(len(used)) + terms.T @ terms, np.ones(len(left), bool)
        factors, agreements = np.zeros(every_term.shape[1]), int((used < every_term.shape[1] // 2).sum())
        for _ in range(FITTING_ROUNDS):
            factors[used] = _least_squares(normal, scores * counted @ terms, agreements)
            unsettled = (scores == bits) | (terms @ factors[used] * np.sign(bits) <= MOST_FITTED_BITS)
            gone, back = (terms[changed] for changed in (counted & ~unsettled, unsettled & ~counted))
            normal, counted = normal - gone.T @ gone + back.T @ back, unsettled
        # Rounded, so that sums are exact and the same on any processor.
        return cls(signatures, (np.rint(factors[:-1] * 64) / 64).astype(np.float32).reshape(2, -1))

    def estimate(self, left: Array, right: Array) -> Array:
        totals = np.empty(len(left), np.float32)
        for start in range(0, len(left), PAIRS_AT_ONCE):
            some = slice(start, start + PAIRS_AT_ONCE)
            agreed, differ = self.signatures.terms(left[some], right[some])
            totals[some] = (
                agreed.astype(np.float32) @ self.factors[0] + differ.astype(np.float32) @ self.factors[1]
            )
        return totals
