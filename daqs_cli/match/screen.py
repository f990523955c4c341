"""A quick estimate of a pair's weight from exact agreements alone, to spare hopeless pairs the comparing."""

from itertools import product

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.match.score import PAIRS_AT_ONCE, Scorer

SLOTS = 2  # of a field with several values
FITTED_RANGE = 20  # bits; how hopeless or how certain a pair is beyond this does not matter


class Screen:
    def __init__(self, scorer: Scorer, left: Array, right: Array, bits: Array) -> None:
        """Fitted by least squares to the true weights of a sample of pairs."""
        ours, theirs, rarities = [], [], []
        for field, rarity in zip(scorer.records.fields, scorer.rarities, strict=True):
            codes = field.codes[:SLOTS]
            marks = np.append(field.values.hashes.astype(np.uint16) | 1, np.uint16(0))[codes]
            rounded = np.append(np.rint(rarity.of_match), 0).astype(np.uint8)[codes]
            for our_slot, their_slot in product(range(len(codes)), repeat=2):
                ours.append(marks[our_slot])
                theirs.append(marks[their_slot])
                rarities.append(rounded[our_slot])
        # Each record's numbers lie together, so a pair costs three reads from memory.
        self.ours, self.rarity = np.column_stack(ours), np.column_stack(rarities)
        self.theirs = self.ours if len(ours) == len(scorer.records.fields) else np.column_stack(theirs)
        terms = np.column_stack([*self._terms(left, right), np.ones(len(left))])
        normal = terms.T @ terms + np.eye(terms.shape[1])
        factors = np.linalg.solve(normal, terms.T @ np.clip(bits, -FITTED_RANGE, FITTED_RANGE))
        # Rounded, so that sums are exact and the same on any processor.
        self.factors = (np.rint(factors[:-1] * 64) / 64).astype(np.float32).reshape(2, -1)

    def _terms(self, left: Array, right: Array) -> tuple[Array, Array]:
        """For each pair and field: the rarity of a value that both hold, and whether they differ."""
        ours, theirs = self.ours.take(left, axis=0), self.theirs.take(right, axis=0)
        agree = ours == theirs
        return self.rarity.take(left, axis=0) * agree, ~agree & (np.minimum(ours, theirs) > 0)

    def estimate(self, left: Array, right: Array) -> Array:
        totals = np.empty(len(left), np.float32)
        for start in range(0, len(left), PAIRS_AT_ONCE):
            some = slice(start, start + PAIRS_AT_ONCE)
            agreed, differ = self._terms(left[some], right[some])
            totals[some] = (
                agreed.astype(np.float32) @ self.factors[0] + differ.astype(np.float32) @ self.factors[1]
            )
        return totals
