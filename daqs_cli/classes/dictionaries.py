"""The shipped dictionaries, for telling what kind of word a value is."""

from functools import cache

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array
from daqs_cli.classes.lexicon import LISTS, Lexicon, key_hashes
from daqs_cli.resources import config_path


@cache
def _lexicon() -> Lexicon:
    with np.load(config_path("model.npz")) as arrays:
        return Lexicon(arrays["hashes"], arrays["bits"])


def dictionaries_holding(values: pa.Array) -> dict[str, Array]:
    """For each dictionary, which of the values it holds."""
    if not len(values):
        return dict.fromkeys(LISTS, np.zeros(0, bool))
    return dict(zip(LISTS, _lexicon().look_up(values.to_pylist())[:, 0].T, strict=True))


def is_common_given_name(cleaned: pa.Array) -> Array:
    """Cleaned names are look-up keys already, which makes this quick enough for a whole vocabulary."""
    return _lexicon().bits_of(key_hashes(cleaned.to_pylist())) >> LISTS.index("common_given") & 1 > 0
