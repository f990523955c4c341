"""Where the records are, and the steps that must visit all of them. daqs_cli.scale has the other kind."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Protocol

import numpy as np

from daqs_cli.arrays import Array, parallel_map
from daqs_cli.classes.tally import Tally
from daqs_cli.match.cluster import Clustering, Links, grow_clusters, weigh_clusters
from daqs_cli.match.keys import Key, block_pairs, memberships, pack_pairs
from daqs_cli.match.model import tally_holders
from daqs_cli.match.parts import Part, measured
from daqs_cli.match.profiles import Profiles, record_profiles
from daqs_cli.match.records import Filler, Records
from daqs_cli.match.score import Scorer
from daqs_cli.match.screen import Screen


class Store(Protocol):
    """Records are known by their numbers, which follow their content."""

    sources: Array
    input_rows: Array
    filler: list[Filler]

    def __len__(self) -> int: ...

    def excerpt(self, *numbers: Array) -> tuple[Records, Sequence[Array]]:
        """Records that include these, and the same numbers as places among them."""

    def tallies(self, labels: Array | None = None) -> list[Tally]:
        """For each field, the rows that hold each value, or with `labels` the clusters."""

    def parts(self) -> list[Part]: ...

    def sampled(self, keys: list[Key], shares: list[float]) -> list[tuple[Array, Array, float]]:
        """For each key, `block_pairs` of a share of its blocks."""

    def screened(self, scorer: Scorer, screen: Screen, least: float, keys: list[Key]) -> list[Array]:
        """The packed pairs that share a key and pass the screen, perhaps repeated."""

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
    def _profiles(self) -> Profiles:
        return record_profiles(self.records)

    def _pairs(self, key: Key, share: float = 1, salt: int = 0) -> tuple[Array, Array, float]:
        hashes, count = self.records.part_hashes, len(self)
        return block_pairs(
            memberships(key, hashes, np.arange(count, dtype=np.int32), count, share, salt), count
        )

    def excerpt(self, *numbers: Array) -> tuple[Records, Sequence[Array]]:
        return self.records, numbers

    def tallies(self, labels: Array | None = None) -> list[Tally]:
        return tally_holders(self.records, labels)

    def parts(self) -> list[Part]:
        return parallel_map(lambda part: measured(*part), self.records.parts)

    def sampled(self, keys: list[Key], shares: list[float]) -> list[tuple[Array, Array, float]]:
        return parallel_map(lambda at: self._pairs(keys[at], shares[at], at), range(len(keys)))

    def screened(self, scorer: Scorer, screen: Screen, least: float, keys: list[Key]) -> list[Array]:
        def passing(key: Key) -> Array:
            left, right, _ = self._pairs(key)
            passes = screen.estimate(left, right) >= least
            return pack_pairs(left[passes], right[passes])

        return parallel_map(passing, keys)

    def score(self, scorer: Scorer, left: Array, right: Array) -> Array:
        return scorer.score(self._profiles, left, right)

    def grow(self, scorer: Scorer, links: Links, labels: Array, threshold: float) -> Clustering:
        return grow_clusters(partial(weigh_clusters, scorer), links, labels, threshold)
