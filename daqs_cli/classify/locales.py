"""The country whose names, streets or formats a column's values are most like."""

from collections.abc import Sequence

import numpy as np

from daqs_cli.classify.bayes import NaiveBayes
from daqs_cli.classify.features import Features, in_groups
from daqs_cli.classify.model import shipped_model

# Five digits are a postcode in twenty countries, so a column also listens to the rest of its table.
TABLE_WEIGHT = 1.5


def locales_of(labels: Sequence[str | None], features: Sequence[Features]) -> list[str | None]:
    """None for a column whose class is the same everywhere."""
    model = shipped_model()
    locales = np.unique(model.variant_locales[model.variant_locales != ""])
    bayes = NaiveBayes(model.log_odds, model.variant_labels, in_groups(["symbol", "bigram", "form", "shape"]))
    likelihoods = bayes.log_likelihoods(np.array([column.shares for column in features]))
    likelihoods += np.log(model.variant_weights)
    fits = {}
    for at, label in enumerate(labels):
        variants = np.flatnonzero((model.variant_labels == (label or "")) & (model.variant_locales != ""))
        if len(variants) and len(features[at].counts):
            fits[at] = np.full(len(locales), -np.inf)
            np.maximum.at(
                fits[at], np.searchsorted(locales, model.variant_locales[variants]), likelihoods[at, variants]
            )
    table = TABLE_WEIGHT * sum(fits.values())
    return [str(locales[np.argmax(fits[at] + table)]) if at in fits else None for at in range(len(labels))]
