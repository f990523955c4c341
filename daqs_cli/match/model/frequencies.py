"""Term frequencies: how rare each value is, and so how much it says when two rows agree on it."""

from dataclasses import dataclass

import numpy as np

from daqs_cli.arrays import Array, pack, sorted_distinct
from daqs_cli.match import tuning
from daqs_cli.match.prepare.fields import Field
from daqs_cli.match.prepare.records import Records
from daqs_cli.threads import parallel_map
from daqs_cli.types.filler import STRANGERS
from daqs_cli.types.frequencies import ValueCounts

OWN_HOLDERS = 2  # of a value's holders, these are the two being compared


@dataclass(frozen=True)
class TermFrequency:
    """For each value of one field."""

    of_match: Array  # bits: how unlikely an unrelated entity is to hold it
    seen: Array  # the same from sightings alone: infinite where no other entity holds it
    value_counts: ValueCounts  # whose order they follow
    places: Array | slice  # of a field's values among those counts

    def of(self, field: Field) -> "TermFrequency":
        """In the order of this field's values."""
        places = self.value_counts.places(field.values.hashes)
        return TermFrequency(self.of_match[places], self.seen[places], self.value_counts, places)

    def other_holders(self, codes: Array) -> Array:
        return np.maximum(self.value_counts.counts[self.places][codes] - OWN_HOLDERS, 0)


def count_field_values(records: Records, labels: Array | None = None) -> list[ValueCounts]:
    """For each field, the rows that hold each value, or with `labels` the clusters."""

    if labels is None:
        return parallel_map(lambda field: ValueCounts.of(field.rows_per_value()), records.fields)
    member = np.full(labels.max(initial=0) + 1, -1)
    member[labels] = np.arange(len(labels))
    one_of_each, own = member[member >= 0], member.take(labels)

    def one(field: Field) -> ValueCounts:
        # Most rows have the value of any one row of their cluster, so only the others need sorting.
        apart = np.flatnonzero((field.codes != field.codes[0].take(own)) & (field.codes >= 0))
        others = sorted_distinct(pack(field.codes.take(apart), labels.take(apart, mode="wrap"))) >> 32
        held = np.append(field.codes[0].take(one_of_each), others)
        return ValueCounts.of(np.bincount(held + 1, minlength=len(field.values) + 1)[1:])

    return parallel_map(one, records.fields)


def stands_alone(records: Records, field: Field) -> bool:
    """Whether the field is all that says who a row is, so that nothing shows a second holder."""
    identifying = [each for each in records.fields if each.measure.identifies]
    return (field.measure.personal or field is records.name_field) and len(identifying) == 1


def _most_others(records: Records, field: Field) -> float:
    """How many other entities can be said to hold one value, however many rows do."""
    if field is records.name_field or stands_alone(records, field):
        return 0  # others of the same name are branches or namesakes, which are alternatives of their own
    # Had strangers shared a person's phone or email, it would have been dropped as filler.
    return STRANGERS if field.measure.personal and not records.name_field else np.inf


def _frequency(
    records: Records, field: Field, counts: ValueCounts, scale: float, unseen: float, entities: float
) -> TermFrequency:
    # A value is rare or common among the entities that have one at all.
    population = np.float32(np.log2(min(entities, counts.total * scale) + tuning.PSEUDO_ENTITIES))
    holders = counts.counts
    places: Array | slice = slice(None)
    if (most := holders.max(initial=0)) < len(holders):  # fewer counts than values: each is worked out once
        holders, places = np.arange(most + 1), counts.counts.astype(np.intp)
    others = np.maximum(holders - OWN_HOLDERS, 0) * scale
    others = np.minimum(others, _most_others(records, field)).astype(np.float32)
    if field.measure.personal or field is records.name_field:
        unseen = min(unseen, tuning.CHANCE_REPEATS)
    unseen += tuning.PSEUDO_ENTITIES * field.measure.u_same
    expected = others + np.float32(unseen)
    with np.errstate(divide="ignore"):
        seen = population - np.log2(np.floor(others))
    least = tuning.LEAST_IDENTIFYING_BITS if field.measure.identifies and not field.measure.wordy else 0
    of_match = np.maximum(population - np.log2(expected), least)
    return TermFrequency(of_match[places], seen[places], counts, slice(None))


def frequencies_from_rows(
    records: Records, value_counts: list[ValueCounts], entities: float
) -> list[TermFrequency]:
    """Before there are clusters, every entity is taken to have the average number of rows."""

    def one(at: int) -> TermFrequency:
        return _frequency(
            records, records.fields[at], value_counts[at], entities / records.population, 1, entities
        )

    return parallel_map(one, range(len(value_counts)))


def frequencies_from_clusters(
    records: Records, value_counts: list[ValueCounts], entities: float
) -> list[TermFrequency]:
    def one(at: int) -> TermFrequency:
        counts = value_counts[at]
        unseen = min(1, (2 * counts.doubles + 1) / (counts.singles + 1))  # Good-Turing
        return _frequency(records, records.fields[at], counts, 1, unseen, entities)

    return parallel_map(one, range(len(value_counts)))
