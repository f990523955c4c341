"""Label each word of a line with a hidden Markov model that trains itself on the lines."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask
from daqs_cli.folding import digits
from daqs_cli.patterns import matches
from daqs_cli.resources import load_config
from daqs_cli.strings import lengths
from daqs_cli.types.lexicon import dictionaries_holding
from daqs_cli.word_lists import word_list

PARTS = (
    *("given_name", "family_name", "house_number", "street", "street_type", "unit"),
    *("city", "region", "postcode", "identifier", "text"),
)
LEAST_WEIGHT = 1e-4  # above zero, so that context can still give a word any part
RAREST_PART_SHARE = 0.02  # keeps a part that the lines lack from attracting stray words
TRAINING_ROUNDS = 6  # few, since the dictionaries give a good start
STEP_PSEUDO_COUNT = 30  # transitions from each part, so that a short list keeps the starting weights
WORD_PSEUDO_COUNT = 3  # uses of each word, so that a rare one keeps what the dictionaries say
EXCLUSION_ROUNDS = 2  # each costs a whole pass over the lines
# How strongly each part resists turning up twice in a line, in nats.
_REPEAT_PENALTY = np.array([{"text": 0}.get(part, 3) for part in PARTS], np.float32)
# The words that one occurrence of each part may have.
_LONGEST_RUN = np.array([{"street": 3, "city": 2}.get(part, 1) for part in PARTS])


def _weights(named: dict[str, float], others: float) -> Array:
    return np.array([named.get(part, others) for part in PARTS], np.float32)


def _shares(weights: Array) -> Array:
    return weights / weights.sum(axis=-1, keepdims=True)


def word_beliefs(vocabulary: pa.Array) -> Array:
    """[word, part], from the word's shape and the dictionaries."""
    config = load_config("lines.yaml")
    beliefs = np.tile(_weights(config["word"], LEAST_WEIGHT), (len(vocabulary), 1))
    numeric = matches(vocabulary, r"^(?:\d+[a-z]?|[a-z]\d+)$")
    listed = dictionaries_holding(vocabulary.filter(~numeric))
    for name, factors in config["dictionaries"].items():
        beliefs[np.flatnonzero(~numeric)[listed[name]]] *= _weights(factors, 1)
    for name, factors in config["lists"].items():
        beliefs[mask(pc.is_in(vocabulary, pa.array(word_list(name))))] *= _weights(factors, 1)
    beliefs[lengths(vocabulary) == 1] *= _weights(config["initial"], 1)
    digit_count = np.minimum(lengths(digits(vocabulary)), max(config["numbers"]))
    for count, named in config["numbers"].items():
        beliefs[numeric & (digit_count == count)] = _weights(named, LEAST_WEIGHT)
    return _shares(beliefs)


def _forward_backward(evidence: Array, parted: Array, present: Array, steps: Array) -> tuple[Array, Array]:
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


def likeliest_parts(evidence: Array, parted: Array, present: Array, steps: Array) -> Array:
    """A Markov chain allows two surnames in a line, so each round penalises parts found elsewhere in it."""
    parts, _ = _forward_backward(evidence, parted, present, steps)
    stretch = np.cumsum(parted, axis=0)
    held = np.zeros_like(parts)
    for done in range(1, EXCLUSION_ROUNDS + 1):
        held += (parts * present[:, :, None] - held) / done
        elsewhere = held.sum(axis=0) - held
        for distance in range(1, _LONGEST_RUN.max() + 1):
            joined = (stretch[distance:] == stretch[:-distance])[:, :, None] & (distance <= _LONGEST_RUN)
            elsewhere[distance:] -= held[:-distance] * joined
            elsewhere[:-distance] -= held[distance:] * joined
        parts, _ = _forward_backward(
            evidence * np.exp(-_REPEAT_PENALTY * np.minimum(elsewhere, 1)), parted, present, steps
        )
    return parts.argmax(axis=2).astype(np.int8)


def _likelihoods(beliefs: Array, uses: Array) -> Array:
    """P(word | part) from P(part | word), by Bayes' rule; else the commonest part would take every word."""
    return (beliefs / (beliefs[uses].mean(axis=0) + RAREST_PART_SHARE)).astype(np.float32)


def train(beliefs: Array, words: Array, parted: Array) -> tuple[Array, Array]:
    """The evidence of each word for each part, and the steps. `words` is -1 past a line's end."""
    follows, present = load_config("lines.yaml")["follows"], words >= 0
    start = np.ones((2, len(PARTS) + 1, len(PARTS)), np.float32)
    start[0, :-1] = [_weights(follows.get(part, {}), 1) for part in PARTS]
    steps, evidence = _shares(start), _likelihoods(beliefs, words[present])
    for _ in range(TRAINING_ROUNDS):
        parts, counts = _forward_backward(evidence[words], parted, present, steps)
        steps = _shares(counts + STEP_PSEUDO_COUNT * _shares(start))
        uses = np.column_stack([np.bincount(words[present], part, len(beliefs)) for part in parts[present].T])
        # A word's other uses say what it is; a single use would only confirm itself.
        times = uses.sum(axis=1, keepdims=True)
        others = uses * np.maximum(times - 1, 0) / np.maximum(times, 1)
        evidence = _likelihoods(_shares(others + WORD_PSEUDO_COUNT * beliefs), words[present])
    return evidence, steps
