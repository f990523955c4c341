"""Score the candidate pairs, but for those that add nothing to an entity of very many rows."""

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.match import tuning
from daqs_cli.match.blocking.keys import WINDOW_RECORDS
from daqs_cli.match.blocking.selection import AFFORDABLE_PAIRS_OF_THINGS
from daqs_cli.match.cluster import Links, connect
from daqs_cli.match.model.score import Scorer
from daqs_cli.match.store import Store

FIRST_ONE_IN = 8  # of a crowded record's pairs: two for each key, which is enough to hold a crowd together
LEAST_CROWD_RECORDS = 100  # a smaller chain may be a few households, in which every link counts


def scored_pairs(store: Store, scorer: Scorer, left: Array, right: Array) -> Links:
    """The pairs are sorted. Of a record with a full window of them, some are scored first.

    The rest are left out where sure links already join their ends in a crowd, such as one customer's orders.
    """

    def scored(chosen: Array | slice) -> Links:
        ours, theirs = left[chosen], right[chosen]
        return Links(ours, theirs, store.score(scorer, ours, theirs))

    partners = np.bincount(left)
    crowded = partners >= WINDOW_RECORDS
    if partners[crowded].sum() <= AFFORDABLE_PAIRS_OF_THINGS:
        return scored(slice(None))
    waits = crowded.take(left)
    waits[::FIRST_ONE_IN] = waits[(np.cumsum(partners) - partners)[crowded]] = False
    first, later = scored(np.flatnonzero(~waits)), np.flatnonzero(waits)
    sure = first[first.bits > tuning.SURE_BITS]
    chains = connect(np.arange(len(store), dtype=np.int32), sure.left, sure.right)
    small = np.bincount(chains).take(chains) < LEAST_CROWD_RECORDS
    ours, theirs = left.take(later), right.take(later)
    return Links.joined([first, scored(later[small.take(ours) | (chains.take(ours) != chains.take(theirs))])])
