"""The thresholded 1:k assignment of attributes (rows) to classes (columns)."""

from collections.abc import Sequence

import numpy as np


def assign(scores: np.ndarray, k: Sequence[int | None], threshold: float = 0) -> list[int | None]:
    """Each row's column, so that the sum of the scores is greatest and column j is used at most k[j] times.

    None in `k` is unlimited. Scores under the threshold, and scores of 0, take no part: they are removed
    before solving, so that they can never push a valid score aside.
    """
    rows = len(scores)
    limits = np.array([rows if limit is None else min(limit, rows) for limit in k], int)
    valid = np.where((scores >= threshold) & (limits > 0), scores, 0)
    if not valid.any():
        return [None] * rows
    best = valid.argmax(axis=1)
    if (np.bincount(best[valid.any(axis=1)], minlength=len(k)) > limits).any():
        best = _solve(valid, limits)
    return [
        int(column) if column >= 0 and valid[row, column] > 0 else None for row, column in enumerate(best)
    ]


def _solve(valid: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """The paper's extended matrix, with k copies of each column. The solver needs no dummy rows."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and most tables never get here

    copies = np.repeat(np.arange(len(limits)), np.minimum(limits, np.count_nonzero(valid, axis=0)))
    rows, columns = linear_sum_assignment(valid[:, copies], maximize=True)
    best = np.full(len(valid), -1)
    best[rows] = copies[columns]
    return best
