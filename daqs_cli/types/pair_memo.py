"""Remember what was found for pairs of values, since each round of matching brings many of them again."""

from collections.abc import Callable

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.hashing import GOLDEN, encode_hashes
from daqs_cli.types.pairs import Pairs

# An entry is one 64-bit number, so that threads need no lock: the codes of two values, and the finding.
_CODE_BITS, _FINDING_BITS = np.uint64(28), np.uint64(8)
_SLOTS_PER_PAIR = 2  # of the most pairs that were asked about at once


def _slots(keys: Array, table: Array) -> Array:
    return (keys * GOLDEN >> np.uint64(65 - len(table).bit_length())).view(np.int64)


class PairMemo:
    """A byte for each pair. A later pair may take an earlier one's slot, which only costs time."""

    def __init__(self) -> None:
        self._table = np.zeros(2, np.uint64)

    def findings(self, pairs: Pairs, work: Callable[[Pairs], Array]) -> Array:
        """`work(pairs)`, spent only on the new pairs and once on each. No pair is of two equal values."""
        keys = pairs.left.astype(np.uint64) << _CODE_BITS | pairs.right.astype(np.uint64)
        table = self._with_room(len(keys))
        entries = table.take(slots := _slots(keys, table))
        found = entries.astype(np.uint8)
        if len(new := np.flatnonzero(entries >> _FINDING_BITS != keys)):
            codes, places = encode_hashes(keys.take(new) * GOLDEN)
            firsts = new.take(places)
            fresh = work(pairs.where(firsts)).astype(np.uint8)
            table[slots.take(firsts)] = keys.take(firsts) << _FINDING_BITS | fresh
            found[new] = fresh.take(codes)
        return found

    def _with_room(self, pairs: int) -> Array:
        table = self._table
        if len(table) < _SLOTS_PER_PAIR * pairs:
            entries = table.compress(table > 0)
            table = np.zeros(1 << (_SLOTS_PER_PAIR * pairs).bit_length(), np.uint64)
            table[_slots(entries >> _FINDING_BITS, table)] = entries
            self._table = table
        return table
