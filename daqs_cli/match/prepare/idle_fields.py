"""Statistics of the descriptions and codes of a wide table that have nothing to do with who a row is."""

from dataclasses import dataclass, replace

import numpy as np

from daqs_cli.arrays import Array, pack, run_starts
from daqs_cli.hashing import mix
from daqs_cli.match.blocking.keys import pairs_within
from daqs_cli.match.prepare.fields import Field
from daqs_cli.match.prepare.partitions import Occurrences, Partitions
from daqs_cli.match.prepare.records import Records
from daqs_cli.threads import parallel_map
from daqs_cli.types.measure import Group

FEW_FIELDS = 8  # so few cost little, and may keep namesakes apart in a list that has no duplicates
# Pairs of one name that share a value must outnumber those expected by chance by so many standard deviations.
SIGMAS = 4


@dataclass(frozen=True)
class IdleFields:
    """Rows of one name share their values no more often than any two rows do, as with amounts."""

    names: list[str]

    @classmethod
    def fit(cls, partitions: Partitions[Records], layout: Records) -> "IdleFields":
        fields = _doubtful(layout)
        if len(fields) <= FEW_FIELDS or not layout.naming_fields:
            return cls([])
        counts = partitions.by_value(_names_and_values).collect(lambda listed: parallel_map(_pairs, listed))
        (rows, namesakes, _), *of_fields = np.sum(counts, axis=0)
        by_chance = namesakes / max(rows * (rows - 1) / 2, 1)
        return cls(
            [
                field.name
                for field, (_, sharing, both) in zip(fields, of_fields, strict=True)
                if both <= (expected := sharing * by_chance) + SIGMAS * np.sqrt(expected)
            ]
        )

    def apply(self, records: Records) -> Records:
        return replace(records, fields=[field for field in records.fields if field.name not in self.names])


def _doubtful(records: Records) -> list[Field]:
    return [each for each in records.fields if each.measure.group is Group.CONTEXT and not each.measure.wordy]


def _names_and_values(records: Records) -> list[Occurrences]:
    """The rows' names, and then each field's values with the name beside them."""
    hashes = np.zeros(len(records), np.uint64)
    for field in records.naming_fields:
        hashes = mix(hashes) + field.first_hashes
    named: Array = hashes > 0
    names = np.where(named, (hashes >> np.uint64(33)).astype(np.int32), -1)
    own = Occurrences.of(hashes[named], names[named])
    return [own, *parallel_map(lambda field: field.occurrences(names), _doubtful(records))]


def _pairs(values: Occurrences) -> tuple[float, float, float]:
    """The occurrences, their pairs that share a value, and the pairs that also share the name."""
    starts = np.flatnonzero(run_starts(np.sort(pack(values.codes, values.details))))
    both = pairs_within(np.diff(starts, append=len(values.codes)))
    return len(values.codes), pairs_within(values.rows), both
