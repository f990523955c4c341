"""Label each word of a line with a hidden Markov model that trains itself on the lines."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask
from daqs_cli.classes.text import digits, lengths, matches, word_list
from daqs_cli.resources import load_config

PARTS = (
    *("given_name", "family_name", "house_number", "street", "street_type", "unit"),
    *("city", "region", "postcode", "identifier", "text"),
)
NEXT_TO_NOTHING = 1e-4
TRAINING_ROUNDS = 6
IMAGINED_STEPS = 30  # from each part, at the starting weights
IMAGINED_USES = 3  # of each word, likewise


def _weights(named: dict[str, float], others: float) -> Array:
    return np.array([named.get(part, others) for part in PARTS], np.float32)


def _shares(weights: Array) -> Array:
    return weights / weights.sum(axis=-1, keepdims=True)


def word_beliefs(vocabulary: pa.Array) -> Array:
    """[word, part], from the word's shape and the dictionaries."""
    from daqs_cli.classify.lexicon import LISTS
    from daqs_cli.classify.model import shipped_model

    config = load_config("lines.yaml")
    beliefs = np.tile(_weights(config["word"], NEXT_TO_NOTHING), (len(vocabulary), 1))
    numeric = matches(vocabulary, r"^(?:\d+[a-z]?|[a-z]\d+)$")
    listed = shipped_model().lexicon.look_up(vocabulary.filter(~numeric).to_pylist())[:, 0]
    for name, factors in config["dictionaries"].items():
        beliefs[np.flatnonzero(~numeric)[listed[:, LISTS.index(name)]]] *= _weights(factors, 1)
    for name, factors in config["lists"].items():
        beliefs[mask(pc.is_in(vocabulary, pa.array(word_list(name))))] *= _weights(factors, 1)
    beliefs[lengths(vocabulary) == 1] *= _weights(config["initial"], 1)
    digit_count = np.minimum(lengths(digits(vocabulary)), max(config["numbers"]))
    for count, named in config["numbers"].items():
        beliefs[numeric & (digit_count == count)] = _weights(named, NEXT_TO_NOTHING)
    return _shares(beliefs)


def posteriors(evidence: Array, parted: Array, present: Array, steps: Array) -> tuple[Array, Array]:
    """Forward and backward over all lines at once: each word's part, and the count of each step.

    Arrays are [position, line]. `steps` is [parted, from, to]; a line's start counts as a last part.
    """
    within, across = steps[:, :-1]
    forward = np.empty_like(evidence)
    forward[0] = _shares(steps[1, -1] * evidence[0])
    for at in range(1, len(evidence)):
        expected = np.where(parted[at, :, None], forward[at - 1] @ across, forward[at - 1] @ within)
        forward[at] = _shares(expected * evidence[at])
    counts, parts = np.zeros_like(steps), forward.copy()
    for at in range(len(evidence) - 1, 0, -1):
        for kind, step in enumerate((within, across)):
            lines = np.flatnonzero(present[at] & (parted[at] == kind))
            before = forward[at - 1, lines]
            ratio = parts[at, lines] / (before @ step)
            counts[kind, :-1] += step * (before.T @ ratio)
            parts[at - 1, lines] = before * (ratio @ step.T)
    counts[1, -1] = parts[0].sum(axis=0)
    return parts, counts


def train(beliefs: Array, words: Array, parted: Array) -> tuple[Array, Array]:
    """The evidence of each word for each part, and the steps. `words` is -1 past a line's end."""
    follows, present = load_config("lines.yaml")["follows"], words >= 0
    start = np.ones((2, len(PARTS) + 1, len(PARTS)), np.float32)
    start[0, :-1] = [_weights(follows.get(part, {}), 1) for part in PARTS]
    steps, evidence = _shares(start), beliefs
    for _ in range(TRAINING_ROUNDS):
        parts, counts = posteriors(evidence[words], parted, present, steps)
        steps = _shares(counts + IMAGINED_STEPS * _shares(start))
        uses = np.column_stack([np.bincount(words[present], part, len(beliefs)) for part in parts[present].T])
        # A word's other uses say what it is; a single use would only confirm itself.
        times = uses.sum(axis=1, keepdims=True)
        others = uses * np.maximum(times - 1, 0) / np.maximum(times, 1)
        evidence = _shares(others + IMAGINED_USES * beliefs).astype(np.float32)
    return evidence, steps
