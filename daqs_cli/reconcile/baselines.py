"""The four rules of thumb that the paper compares itself with. None of them looks at costs."""

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, hash_strings, mix
from daqs_cli.reconcile.cells import Cells
from daqs_cli.reconcile.groups import group_any, group_max

BASELINES = ("most-likely", "most-reliable", "majority", "weighted-majority")


def baseline(name: str, cells: Cells, ids: pa.Array, seed: int) -> Array:
    """A candidate for each entity. A cell in which no source has a vote keeps its default."""
    found, votes = cells.found, cells.found.votes
    open_cells = group_any(found.entity[found.contested & (found.voters > 0)], found.size)
    if name == "most-likely":
        return np.where(open_cells, cells.likeliest(), cells.default)
    among = open_cells[found.entity] & (found.voters > 0)
    counted = among[votes.candidate]
    candidate, weight = votes.candidate[counted], votes.weight[counted]
    reliability = cells.trust.reliability[votes.source[counted]]
    if name == "most-reliable":
        scores = [
            group_max(candidate, reliability, len(found), 0),
            np.bincount(candidate, weight, len(found)),
        ]
    elif name == "weighted-majority":
        scores = [np.bincount(candidate, weight * reliability, len(found))]
    else:
        drawn, draw = np.flatnonzero(among), np.zeros(len(found))
        lot = mix(hash_strings(ids.take(found.entity[drawn])) ^ np.uint64(seed))
        draw[drawn] = mix(lot + hash_strings(found.texts(drawn)))
        scores = [np.bincount(candidate, weight, len(found)), draw]
    return np.where(open_cells, found.best(*scores, among=among), cells.default)
