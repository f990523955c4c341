"""From a table's two correspondence matrices to one class for each column."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from daqs_cli.classify.assignment import assign
from daqs_cli.classify.evidence import class_probabilities, matrix_of, network_inputs
from daqs_cli.classify.features import Features
from daqs_cli.classify.model import shipped_model
from daqs_cli.classify.settings import Settings
from daqs_cli.patterns import any_of
from daqs_cli.schema.model import UNSET, ColumnSchema
from daqs_cli.types.catalog import column_classes
from daqs_cli.types.headers import header_evidence, purposes
from daqs_cli.types.internet import NAMED_EMAIL
from daqs_cli.types.lexicon import CLASS_LISTS
from daqs_cli.word_lists import word_list

OWN_THRESHOLD = 0.8  # the paper's overlap threshold, for dictionaries that the user brings

_REGISTERED_NUMBER = r"^[A-Z ]{0,5}(?:\d[ ./-]?){7}"

Choice = tuple[str | None, float]  # a class and its score


def dictionary_matches(columns: Sequence[ColumnSchema], settings: Settings) -> dict[int, Choice]:
    """The preliminary assignment, by position. Classes that the user gave come first."""
    given: dict[int, Choice] = {
        at: (column.label, 1.0) for at, column in enumerate(columns) if column.label is not UNSET
    }
    own = sorted({label for column in columns for label in column.dictionary or {}} - set(CLASS_LISTS))
    thresholds = dict.fromkeys(own, OWN_THRESHOLD) | settings.dictionary_thresholds
    labels = list(thresholds)
    overlaps = matrix_of([column.dictionary or {} for column in columns], labels)
    passed = np.where(overlaps >= np.array(list(thresholds.values())), overlaps, 0)
    return _assign_rest(given, passed, labels, settings, threshold=0)


def choose_classes(
    columns: Sequence[ColumnSchema], features: Sequence[Features], settings: Settings
) -> list[Choice]:
    """Dictionary matches stand and use up their class's k; the other columns share what is left."""
    labels = sorted({*column_classes(), *(label for column in columns for label in column.bayes or {})})
    scores = matrix_of([column.bayes or {} for column in columns], labels)
    if settings.context:
        scores = _in_context(scores, labels, columns, features)
    if settings.headers:
        evidence = matrix_of([header_evidence(column.name) for column in columns], labels)
        scores = _rescaled(scores * np.exp(evidence), scores.sum(axis=1))
    if settings.context:
        scores = with_mistakes_mended(scores, labels, columns, settings.headers)
    chosen = _assign_rest(dictionary_matches(columns, settings), scores, labels, settings, settings.threshold)
    return [chosen.get(at, (None, 0.0)) for at in range(len(columns))]


def _in_context(
    bayes: np.ndarray, labels: list[str], columns: Sequence[ColumnSchema], features: Sequence[Features]
) -> np.ndarray:
    """Rescore the built-in classes with the network. The user's own classes keep their share."""
    model, scores = shipped_model(), _rescaled(bayes, np.ones(len(bayes)))
    built_in = np.searchsorted(labels, model.labels)
    inputs = network_inputs(
        [column.profile or {} for column in columns],
        [column.shares for column in features],
        [column.dictionary or {} for column in columns],
        _rescaled(scores[:, built_in], np.ones(len(bayes))),
    )
    allowed = class_probabilities(model, inputs) * (scores[:, built_in] > 0)
    scores[:, built_in] = _rescaled(allowed, scores[:, built_in].sum(axis=1))
    return scores


def _rescaled(scores: np.ndarray, totals: np.ndarray) -> np.ndarray:
    sums = scores.sum(axis=1)
    return scores / np.where(sums > 0, sums, 1)[:, None] * totals[:, None]


def _assign_rest(
    settled: dict[int, Choice],
    scores: np.ndarray,
    labels: Sequence[str],
    settings: Settings,
    threshold: float,
) -> dict[int, Choice]:
    used = Counter(label for label, _ in settled.values())
    left = [None if (k := settings.limit(label)) is None else max(k - used[label], 0) for label in labels]
    rows = [at for at in range(len(scores)) if at not in settled]
    assigned = zip(rows, assign(scores[rows], left, threshold), strict=True)
    return settled | {row: (labels[at], float(scores[row, at])) for row, at in assigned if at is not None}


def with_mistakes_mended(
    scores: np.ndarray, labels: list[str], columns: Sequence[ColumnSchema], use_headers: bool
) -> np.ndarray:
    """Give a column's true class the score of the one that it is known to be mistaken for."""
    best = [labels[at] for at in scores.argmax(axis=1)]
    scores = scores.copy()
    for row, column, label in zip(scores, columns, best, strict=True):
        meant = _meant(label, column.name if use_headers else "", column.sample or [], best)
        if meant != label:
            row[labels.index(meant)] += row[labels.index(label)]
            row[labels.index(label)] = 0
    return scores


def _meant(label: str, header: str, sample: Sequence[str], table: list[str]) -> str:
    if "firm_number" in purposes(header) and _mostly(sample, _REGISTERED_NUMBER):
        return "national_id"
    particles = rf"(?i)^(?:{any_of(word_list('surname_particles'))}(?:\s+|$))+$"
    # `de` and `LA` are also a language and a state, but no code is as long as `van`.
    if "family_name" in table and _mostly(sample, particles):
        longer = [value for value in sample if len(value) > len("de") and re.search(particles, value)]
        return "name_particle" if longer else label
    if label in ("text", "organization") and _mostly(sample, NAMED_EMAIL):
        return "full_name"
    # Few or ornate whole names under a bare `name`, with no given names beside them.
    lone_surnames = label == "family_name" and "given_name" not in table
    if lone_surnames and "full_name" in header_evidence(header) and _mostly(sample, r"\S\s+\S"):
        return "full_name"
    return label


def _mostly(sample: Sequence[str], pattern: str) -> bool:
    search = re.compile(pattern).search
    return 2 * sum(times for value, times in Counter(sample).items() if search(value)) > len(sample)
