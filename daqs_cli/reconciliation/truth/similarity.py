"""Support between near-equal values: a wrong claim is more often near the truth than far from it."""

import numpy as np
import pyarrow as pa
from rapidfuzz import process
from rapidfuzz.distance import Indel

from daqs_cli.arrays import Array, to_numpy
from daqs_cli.patterns import matches
from daqs_cli.reconciliation.candidates.gather import Candidates
from daqs_cli.strings import null_where

NUMBER = r"^-?\d{1,15}(\.\d+)?$"
# Two values are equally near each other. Past the second figure a cell's pairs are too many to compare.
FEWEST_VALUES, MOST_VALUES = 3, 40
# Unrelated texts share about a third of their characters; the cube makes that nearly nothing.
TEXT_POWER = 3


def support_from_similar(found: Candidates) -> Array:
    """For each candidate, the sum of its similarities, from 0 to 1, to the cell's other claimed values."""
    claimed = np.flatnonzero(found.contested & (found.voters > 0))
    values = np.bincount(found.entity[claimed], minlength=found.size)[found.entity[claimed]]
    claimed = claimed[(values >= FEWEST_VALUES) & (values <= MOST_VALUES)]
    entity, support = found.entity[claimed], np.zeros(len(found))
    if len(claimed):
        runs = [np.flatnonzero(entity[gap:] == entity[:-gap]) for gap in range(1, MOST_VALUES)]
        left = np.concatenate(runs)
        right = np.concatenate([run + gap for gap, run in enumerate(runs, 1)])
        similarity = _similarities(found.texts(claimed), left, right, entity[left])
        support[claimed] = np.bincount(np.append(left, right), np.tile(similarity, 2), len(claimed))
    return support


def _similarities(texts: pa.Array, left: Array, right: Array, cell: Array) -> Array:
    """Numbers are half alike at the mean distance within their cell, so that no unit matters."""
    numbers = to_numpy(null_where(texts, ~matches(texts, NUMBER)).cast(pa.float64()).fill_null(np.nan))
    distance = np.abs(numbers[left] - numbers[right])
    apart, worded = distance > 0, np.isnan(distance)
    logs = np.bincount(cell, np.log(np.where(apart, distance, 1)))  # a geometric mean ignores an outlier
    typical = np.exp(logs / np.maximum(np.bincount(cell, apart), 1))
    similarity = 1 / (1 + distance / typical[cell])
    sides = (texts.take(side[worded]).to_pylist() for side in (left, right))
    similarity[worded] = process.cpdist(*sides, scorer=Indel.normalized_similarity) ** TEXT_POWER
    return similarity
