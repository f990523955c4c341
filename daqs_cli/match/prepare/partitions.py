"""Count values over the whole input, whether it lies in this process or in partitions on a cluster."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, TypeVar

import numpy as np

from daqs_cli.arrays import Array, pack, sorted_distinct
from daqs_cli.hashing import encode_hashes, mix
from daqs_cli.types.frequencies import ValueCounts

Partition = TypeVar("Partition", covariant=True)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Occurrences:
    """Values as they occur, each time with a detail such as a count or the name beside it."""

    hashes: Array  # of the distinct values
    codes: Array  # for each occurrence, its value's place in `hashes`
    details: Any  # for each occurrence: a numpy array of numbers, or an Arrow array of text

    @classmethod
    def of(cls, hashes: Array, details: Any) -> "Occurrences":
        """From the hash of each occurrence."""
        codes, places = encode_hashes(mix(hashes) | np.uint64(1))
        return cls(hashes.take(places), codes, details)

    @classmethod
    def counted(cls, hashes: Array, counts: Array) -> "Occurrences":
        """From distinct values and their counts, which `totals` adds up."""
        present = np.flatnonzero(counts)
        return cls(hashes[present], np.arange(len(present)), counts[present])

    @cached_property
    def rows(self) -> Array:
        """For each value, the number of its occurrences."""
        return np.bincount(self.codes, minlength=len(self.hashes))

    def totals(self) -> Array:
        """For each value, the sum of its details."""
        return np.bincount(self.codes, self.details, len(self.hashes))

    def distinct_details(self) -> Array:
        """For each value, the number of different details, which must fit in 31 bits."""
        return np.bincount(sorted_distinct(pack(self.codes, self.details)) >> 32, minlength=len(self.hashes))


class Partitions(Protocol[Partition]):
    def map(self, function: Callable[[Partition], Result]) -> "Partitions[Result]":
        """The results stay where the partitions are."""

    def collect(self, function: Callable[[Partition], Result]) -> list[Result]:
        """The results come to this process, in the order of the partitions."""

    def by_value(self, listing: Callable[[Partition], list[Occurrences]]) -> "Partitions[list[Occurrences]]":
        """What the partitions list, regrouped so that all occurrences of a value are in one partition."""


@dataclass(frozen=True)
class OnePartition(Partitions[Partition]):
    """Everything, in this process."""

    whole: Partition

    def map(self, function: Callable[[Partition], Result]) -> Partitions[Result]:
        return OnePartition(function(self.whole))

    def collect(self, function: Callable[[Partition], Result]) -> list[Result]:
        return [function(self.whole)]

    def by_value(self, listing: Callable[[Partition], list[Occurrences]]) -> Partitions[list[Occurrences]]:
        return self.map(listing)


def count_values(
    partitions: Partitions[Partition],
    listing: Callable[[Partition], list[Occurrences]],
    count: Callable[[Occurrences], Array] = Occurrences.totals,
    least: int = 1,
) -> list[ValueCounts]:
    """One result for each item of `listing`. Values counted fewer than `least` times read as 0."""

    def frequent(occurrences: Occurrences) -> ValueCounts:
        counts = count(occurrences).astype(np.int32)
        listed = counts >= least
        return replace(ValueCounts.of(counts), counts=counts[listed], hashes=occurrences.hashes[listed])

    shards = partitions.by_value(listing).collect(lambda listed: list(map(frequent, listed)))
    return list(map(_merged, zip(*shards, strict=True)))


def _merged(shards: Sequence[ValueCounts]) -> ValueCounts:
    hashes = np.concatenate([shard.hashes for shard in shards if shard.hashes is not None])
    order = np.argsort(hashes)
    counts = np.pad(np.concatenate([shard.counts for shard in shards])[order], (0, 1))
    singles, doubles = sum(shard.singles for shard in shards), sum(shard.doubles for shard in shards)
    return ValueCounts(counts, hashes[order], singles, doubles)
