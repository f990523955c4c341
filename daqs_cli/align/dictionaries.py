"""The classifier's dictionaries, for telling the words of one cell apart."""

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array
from daqs_cli.classify.lexicon import LISTS
from daqs_cli.classify.model import shipped_model


def dictionaries_holding(values: pa.Array) -> dict[str, Array]:
    """For each dictionary, which of the values it holds."""
    if not len(values):
        return dict.fromkeys(LISTS, np.zeros(0, bool))
    return dict(zip(LISTS, shipped_model().lexicon.look_up(values.to_pylist())[:, 0].T, strict=True))
