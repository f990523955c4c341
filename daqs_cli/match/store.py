"""Where the records are, and the steps that must visit all of them."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Protocol

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.match.blocking.keys import (
    Key,
    Predicate,
    block_pairs,
    block_pairs_in_batches,
    measure_predicate,
    memberships,
    pack_pairs,
)
from daqs_cli.match.blocking.prefilter import PreFilter
from daqs_cli.match.cluster import Clustering, Links, grow_clusters, score_clusters
from daqs_cli.match.model.frequencies import count_field_values
from daqs_cli.match.model.profiles import Profiles, record_profiles
from daqs_cli.match.model.score import Scorer
from daqs_cli.match.prepare.records import Filler, Records
from daqs_cli.match.prepare.statistics import Statistics, storable
from daqs_cli.threads import even_slices, parallel_map
from daqs_cli.types.frequencies import ValueCounts


class Store(Protocol):
    """A record's number is its place in the order by content, whatever the order of the input."""

    sources: Array
    input_rows: Array

    @property
    def filler(self) -> list[Filler]: ...

    @property
    def statistics(self) -> Statistics:
        """What it takes to prepare other rows as these were."""

    def __len__(self) -> int: ...

    def excerpt(self, *numbers: Array) -> tuple[Records, Sequence[Array]]:
        """Records that include those with these numbers, and the positions of those among them."""

    def value_counts(self, labels: Array | None = None) -> list[ValueCounts]:
        """For each field, the rows that hold each value, or with `labels` the clusters."""

    def predicates(self) -> list[Predicate]:
        """What blocking keys can be made of, with the pairs that agree on each."""

    def sampled(self, keys: list[Key], shares: list[float]) -> list[tuple[Array, Array, float]]:
        """For each key, `block_pairs` of a share of its blocks."""

    def prefiltered(self, scorer: Scorer, prefilter: PreFilter, least: float, keys: list[Key]) -> list[Array]:
        """The packed pairs that share a key and pass the pre-filter, perhaps repeated."""

    def estimate(self, scorer: Scorer, prefilter: PreFilter, left: Array, right: Array) -> Array:
        """The pre-filter's estimate of each pair's score."""

    def score(self, scorer: Scorer, left: Array, right: Array) -> Array: ...

    def grow(self, scorer: Scorer, links: Links, labels: Array, threshold: float) -> Clustering: ...


class InMemory:
    """All the records, in this process."""

    def __init__(self, records: Records) -> None:
        self.records, self.sources, self.input_rows = records, records.sources, records.input_rows
        self.filler = records.filler

    def __len__(self) -> int:
        return len(self.records)

    @cached_property
    def statistics(self) -> Statistics:
        return storable(self.records)

    @cached_property
    def _profiles(self) -> Profiles:
        return record_profiles(self.records)

    def _memberships(self, key: Key, share: float = 1, salt: int = 0) -> Array:
        hashes, count = self.records.predicate_hashes, len(self)
        return memberships(key, hashes, np.arange(count, dtype=np.int32), count, share, salt)

    def excerpt(self, *numbers: Array) -> tuple[Records, Sequence[Array]]:
        return self.records, numbers

    def value_counts(self, labels: Array | None = None) -> list[ValueCounts]:
        return count_field_values(self.records, labels)

    def predicates(self) -> list[Predicate]:
        return parallel_map(lambda predicate: measure_predicate(*predicate), self.records.predicates)

    def sampled(self, keys: list[Key], shares: list[float]) -> list[tuple[Array, Array, float]]:
        return parallel_map(
            lambda at: block_pairs(self._memberships(keys[at], shares[at], at), len(self)), range(len(keys))
        )

    def prefiltered(self, scorer: Scorer, prefilter: PreFilter, least: float, keys: list[Key]) -> list[Array]:
        def passing(key: Key) -> Array:
            found = []
            for left, right in block_pairs_in_batches(self._memberships(key), len(self)):
                passes = np.flatnonzero(prefilter.estimate(left, right) >= least)
                found.append(pack_pairs(left[passes], right[passes]))
            return np.concatenate(found)

        return parallel_map(passing, keys)

    def estimate(self, scorer: Scorer, prefilter: PreFilter, left: Array, right: Array) -> Array:
        parts = even_slices(len(left), len(left))
        return np.concatenate(parallel_map(lambda some: prefilter.estimate(left[some], right[some]), parts))

    def score(self, scorer: Scorer, left: Array, right: Array) -> Array:
        return scorer.score(self._profiles, left, right)

    def grow(self, scorer: Scorer, links: Links, labels: Array, threshold: float) -> Clustering:
        return grow_clusters(partial(score_clusters, scorer), links, labels, threshold)
