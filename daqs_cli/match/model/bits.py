"""Arithmetic on weights of evidence, which are log odds in bits."""

import math
from functools import reduce

import numpy as np

from daqs_cli.arrays import Array

FLOAT_BITS, LARGEST_POWER = 60, 100  # clipping there keeps powers of two within float32


def _exp2(bits: Array) -> Array:
    """numpy has vector instructions for base e on more processors than for base 2."""
    return np.exp(bits * math.log(2))


def _log2(ratio: Array) -> Array:
    return np.log(ratio) * math.log2(math.e)


def probability(bits: Array) -> Array:
    return 1 / (1 + _exp2(-np.clip(bits, -FLOAT_BITS, FLOAT_BITS)))


def add_bits(one: Array, other: Array) -> Array:
    """log2(2^one + 2^other); np.logaddexp2 is not vectorised."""
    return np.maximum(one, other) + _log2(1 + _exp2(-np.minimum(np.abs(one - other), FLOAT_BITS)))


def sometimes(bits: Array, chance: float) -> Array:
    """The weight of evidence that applies with some chance, and otherwise says nothing."""
    ratio = _exp2(np.clip(bits, -FLOAT_BITS, LARGEST_POWER))
    return _log2(np.float32(chance) * ratio + np.float32(1 - chance))


def echoing(parts: list[Array], zero: Array, echo: float, most_against: float = np.inf) -> Array:
    """Weights that partly repeat each other: the best in favour, a share of the rest, and those against."""
    if len(parts) < 2:
        return parts[0] if parts else zero
    largest = reduce(np.maximum, parts, zero)
    in_favour = sum((np.maximum(part, 0) for part in parts), zero)
    against = np.maximum(
        sum(parts, zero) - in_favour, reduce(np.minimum, parts, zero) - np.float32(most_against)
    )
    return largest + np.float32(echo) * (in_favour - largest) + against
