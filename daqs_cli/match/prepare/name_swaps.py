"""Find the people whose given and family name stand in each other's box."""

from dataclasses import dataclass, replace

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.match.prepare.partitions import Occurrences, Partitions, count_values
from daqs_cli.match.prepare.records import Records
from daqs_cli.types.frequencies import ValueCounts

# Many names serve as both given and family name, so the other order must be this many times likelier.
SWAP_ODDS = 4


@dataclass(frozen=True)
class NameSwaps:
    """How often each name is given and family name. A name that others write the other way is swapped."""

    given_and_family: list[ValueCounts]  # empty unless the rows are people with both names

    @classmethod
    def fit(cls, partitions: Partitions[Records], layout: Records) -> "NameSwaps":
        def listing(records: Records) -> list[Occurrences]:
            both = _with_both_names(records)
            return [
                Occurrences.counted(field.values.hashes, np.bincount(field.codes[0, both]))
                for field in records.naming_fields
            ]

        return cls(count_values(partitions, listing) if len(layout.naming_fields) == 2 else [])

    def apply(self, records: Records) -> Records:
        if not self.given_and_family:
            return records
        given, family = records.naming_fields
        places, values = family.values.joined(given.values)
        firsts, lasts = places.take(given.codes), family.codes.copy()
        rows = _with_both_names(records)
        rows = rows[self._are_swapped(values.hashes, firsts[0].take(rows), lasts[0].take(rows))]
        firsts[0, rows], lasts[0, rows] = lasts[0, rows], firsts[0, rows]
        mended = {
            given.name: replace(given, values=values, codes=firsts),
            family.name: replace(family, values=values, codes=lasts),
        }
        return replace(records, fields=[mended.get(field.name, field) for field in records.fields])

    def _are_swapped(self, hashes: Array, first: Array, last: Array) -> Array:
        as_given, as_family = (counts.count(hashes).astype(np.int64) for counts in self.given_and_family)
        as_written = as_given.take(first) * as_family.take(last)
        swapped = as_given.take(last) * as_family.take(first)
        found = (swapped > as_written) & ((swapped >= SWAP_ODDS * as_written) | (as_written <= SWAP_ODDS))
        # A name written both ways equally often gets one order, by its hashes. An unseen name stays.
        tied = np.flatnonzero((swapped == as_written) & (swapped > 0))
        found[tied] = hashes[first[tied]] < hashes[last[tied]]
        return found


def _with_both_names(records: Records) -> Array:
    given, family = records.naming_fields
    return np.flatnonzero((given.codes[0] >= 0) & (family.codes[0] >= 0))
