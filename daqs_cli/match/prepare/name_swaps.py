"""Find the people whose given and family name stand in each other's box."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array
from daqs_cli.match.prepare.partitions import Occurrences, Partitions, count_values
from daqs_cli.match.prepare.records import Records
from daqs_cli.types.frequencies import ValueCounts
from daqs_cli.types.pairs import Values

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
        codes, values = Values.distinct(pa.concat_arrays([given.values.strings, family.values.strings]))
        firsts = np.append(codes[: len(given.values)], np.int32(-1))[given.codes]
        lasts = np.append(codes[len(given.values) :], np.int32(-1))[family.codes]
        rows = _with_both_names(records)
        rows = rows[self._are_swapped(values.hashes, firsts[0, rows], lasts[0, rows])]
        firsts[0, rows], lasts[0, rows] = lasts[0, rows], firsts[0, rows]
        mended = {
            given.name: replace(given, values=values, codes=firsts),
            family.name: replace(family, values=values, codes=lasts),
        }
        return replace(records, fields=[mended.get(field.name, field) for field in records.fields])

    def _are_swapped(self, hashes: Array, first: Array, last: Array) -> Array:
        as_given, as_family = (counts.count(hashes).astype(np.int64) for counts in self.given_and_family)
        as_written, swapped = as_given[first] * as_family[last], as_given[last] * as_family[first]
        # A name written both ways equally often gets one order, by its hashes. An unseen name stays.
        tie = (swapped == as_written) & (swapped > 0) & (hashes[first] < hashes[last])
        clearly = (swapped > as_written) & ((swapped >= SWAP_ODDS * as_written) | (as_written <= SWAP_ODDS))
        return clearly | tie


def _with_both_names(records: Records) -> Array:
    given, family = records.naming_fields
    return np.flatnonzero((given.codes[0] >= 0) & (family.codes[0] >= 0))
