"""Array operations on items that are sorted by group, such as the candidates of each entity."""

import numpy as np

from daqs_cli.arrays import run_starts

# Scores this close are a tie; sums taken in another order differ by far less.
TIE = 1e-9


def run_heads(*columns: np.ndarray) -> np.ndarray:
    """Mark each item at which any of the columns changes."""
    return np.logical_or.reduce([run_starts(column) for column in columns])


def run_numbers(heads: np.ndarray) -> np.ndarray:
    return np.cumsum(heads, dtype=np.int32) - 1


def has_company(group: np.ndarray) -> np.ndarray:
    heads = run_starts(group)
    return ~(heads & np.roll(heads, -1))


def group_max(group: np.ndarray, score: np.ndarray, size: int, empty: float) -> np.ndarray:
    """The highest of `empty` and the scores of each group."""
    highest = np.full(size, empty, score.dtype)
    np.maximum.at(highest, group, score)
    return highest


def group_any(group: np.ndarray, size: int) -> np.ndarray:
    present = np.zeros(size, bool)
    present[group] = True
    return present


def best_of(group: np.ndarray, size: int, *scores: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
    """The item that wins each group, or -1. Later scores break ties, and then the first item wins."""
    items = np.arange(len(group)) if among is None else np.flatnonzero(among)
    best = np.full(size, -1, np.int32)
    best[group[items]] = items
    items = items[has_company(group[items])]
    for score in scores:
        run, value = run_numbers(run_starts(group[items])), score[items].astype(float)
        items = items[value >= group_max(run, value, len(run), -np.inf)[run] - TIE]
    items = items[run_starts(group[items])]
    best[group[items]] = items
    return best


def ranks(order: np.ndarray) -> np.ndarray:
    """Each item's place, given the items in order."""
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    return places


def pick(values: np.ndarray, at: np.ndarray, missing: float) -> np.ndarray:
    """`values[at]`, with `missing` where `at` is -1."""
    return np.append(values, np.array(missing, values.dtype))[at]
