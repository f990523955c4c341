"""Bernoulli Naive Bayes on each value, gathered into one row of the correspondence matrix."""

import numpy as np

from daqs_cli.classify.features import Features

# Log-odds are stored as whole sixteenths. Their sums are then exact, whatever the number of threads.
STEPS = 16
_STORED = np.arange(256, dtype=np.uint8).view(np.int8)
_LOG_ABSENT = -np.logaddexp(0, _STORED / STEPS)
# No feature is taken to be rarer than this, so that a typo cannot rule a class out.
RAREST = 0.002


def fit_log_odds(shares: np.ndarray) -> np.ndarray:
    """From the share of a variant's examples that have each feature."""
    shares = RAREST + (1 - 2 * RAREST) * shares
    return np.round(STEPS * np.log(shares / (1 - shares))).astype(np.int8)


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


class NaiveBayes:
    """All classes are equally likely beforehand; a class's variants share its probability."""

    def __init__(self, log_odds: np.ndarray, variant_labels: np.ndarray, used: np.ndarray) -> None:
        labels, self._label_of = np.unique(variant_labels, return_inverse=True)
        self.labels: list[str] = labels.tolist()
        self._log_odds, self._used = log_odds, used
        self._all_absent = _LOG_ABSENT[log_odds[used].view(np.uint8)].sum(axis=0)
        self._log_prior = -np.log(np.bincount(self._label_of))[self._label_of]

    def log_likelihoods(self, present: np.ndarray) -> np.ndarray:
        """Rows of features, or of their shares, by variants."""
        active = np.flatnonzero(present.any(axis=0) & self._used)
        weights = self._log_odds[active].astype(np.float32 if present.dtype == bool else np.float64)
        return present[:, active].astype(weights.dtype) @ weights / STEPS + self._all_absent

    def scores(self, features: Features, temperature: float) -> dict[str, float]:
        """The mean over the values of each class's posterior probability."""
        posterior = softmax(self.log_likelihoods(features.present) / temperature + self._log_prior)
        mean = np.bincount(self._label_of, features.counts @ posterior) / features.counts.sum()
        return dict(zip(self.labels, mean.tolist(), strict=True))
