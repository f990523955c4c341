"""Writing generated tables."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa


def write_csv(table: pa.Table, path: Path, delimiter: str = ",") -> None:
    """Quote only where needed, as most exports do; Arrow's own writer quotes every text."""
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_pandas().to_csv(path, sep=delimiter, index=False, lineterminator="\n")


def true_entities(entities: Mapping[str, np.ndarray]) -> pa.Table:
    """The `source,row,entity` table, from each source's entity numbers."""
    frames = [
        pd.DataFrame({"source": source, "row": np.arange(len(entity)) + 1, "entity": entity})
        for source, entity in entities.items()
    ]
    return pa.Table.from_pandas(pd.concat(frames), preserve_index=False)
