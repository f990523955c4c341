"""The matcher's store on a cluster. Workers hold the records; this process holds only their numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from distributed import Future

from daqs_cli.arrays import Array
from daqs_cli.distributed import blocks
from daqs_cli.distributed.cluster import Cluster, shards_for
from daqs_cli.distributed.frames import Bundler, renumbered
from daqs_cli.distributed.growing import grow_partitioned
from daqs_cli.distributed.partitions import DaskPartitions
from daqs_cli.match.blocking.keys import Key, Predicate, block_pairs, memberships, pairs_within, window_for
from daqs_cli.match.blocking.prefilter import PreFilter, Signatures
from daqs_cli.match.cluster import Clustering, Links
from daqs_cli.match.model.frequencies import OWN_HOLDERS
from daqs_cli.match.model.profiles import record_profiles
from daqs_cli.match.model.score import Scorer
from daqs_cli.match.prepare.frames import records_of
from daqs_cli.match.prepare.partitions import Occurrences, count_values
from daqs_cli.match.prepare.records import Filler, Records
from daqs_cli.match.prepare.statistics import Statistics
from daqs_cli.types.frequencies import ValueCounts


@dataclass
class PartitionedStore:
    cluster: Cluster
    frames: list[Future]
    numbers: list[Array]  # of each frame's records
    layout: Records
    sources: Array
    input_rows: Array
    statistics: Statistics

    @property
    def filler(self) -> list[Filler]:
        return self.layout.filler

    def __len__(self) -> int:
        return len(self.sources)

    def _shared(self, scorer: Scorer) -> Future:
        return self.cluster.share(scorer.on(self.layout))

    @property
    def _bundler(self) -> Bundler:
        return Bundler(self.cluster, self.frames, list(map(len, self.numbers)), self.input_rows)

    def excerpt(self, *numbers: Array) -> tuple[Records, Sequence[Array]]:
        bundle, places = renumbered(*numbers)
        (frame,) = self._bundler.call([bundle], pa.Table.combine_chunks, [()])
        return records_of(frame, self.layout), places

    def _partitions(self, futures: list[Future]) -> DaskPartitions:
        return DaskPartitions(self.cluster, futures, shards_for(len(self)))

    def value_counts(self, labels: Array | None = None) -> list[ValueCounts]:
        own_labels = [None if labels is None else labels[numbers] for numbers in self.numbers]
        listed = self.cluster.map(_field_values, self.frames, own_labels, shared=[self.layout])
        count = Occurrences.totals if labels is None else Occurrences.distinct_details
        return count_values(self._partitions(listed), list, count, OWN_HOLDERS + 1)

    def predicates(self) -> list[Predicate]:
        layout, frames = self.layout, self._partitions(self.frames)
        shards = frames.by_value(lambda frame: _predicate_values(records_of(frame, layout)))
        pairs = shards.collect(lambda listed: [pairs_within(each.totals()) for each in listed])
        slots = frames.collect(lambda frame: list(map(len, records_of(frame, layout).predicate_hashes)))
        fields = [field for field, _ in layout.predicates]
        return list(map(Predicate, fields, np.max(slots, axis=0).tolist(), np.sum(pairs, axis=0).tolist()))

    def sampled(self, keys: list[Key], shares: list[float]) -> list[tuple[Array, Array, float]]:
        *blocked, neighbours = keys
        found = blocks.sampled(self.cluster, self.frames, self.layout, blocked, shares) if blocked else []
        found.append(memberships(neighbours, [], np.arange(len(self), dtype=np.int32), len(self), shares[-1]))
        return [block_pairs(packed, len(self)) for packed in found]

    def prefiltered(self, scorer: Scorer, prefilter: PreFilter, least: float, keys: list[Key]) -> list[Array]:
        shared, count, found = self._shared(scorer), len(self), []
        if blocked := [key for key in keys if key.predicates]:
            found += blocks.prefiltered(
                self.cluster, self.frames, shared, prefilter.factors, least, blocked, count
            )
        if len(blocked) < len(keys):  # neighbours: runs of records that overlap by the window
            size, window = self.cluster.part_rows(count), window_for(count)
            runs = [np.arange(start, min(start + size + window, count)) for start in range(0, count, size)]
            found += self._bundler.call(
                runs, blocks.neighbours, [(shared, prefilter.factors, least)] * len(runs)
            )
        return found

    def _by_pairs(self, function: Callable[..., Array], left: Array, right: Array, *given: object) -> Array:
        """The function gets a frame, what is given, and the places of some of the pairs in the frame."""
        count = self.cluster.parts_for(len(left))
        chunks = list(map(renumbered, np.array_split(left, count), np.array_split(right, count)))
        arguments = [(*given, *places) for _, places in chunks]
        return np.concatenate(self._bundler.call([bundle for bundle, _ in chunks], function, arguments))

    def estimate(self, scorer: Scorer, prefilter: PreFilter, left: Array, right: Array) -> Array:
        return self._by_pairs(_estimated, left, right, self._shared(scorer), prefilter.factors)

    def score(self, scorer: Scorer, left: Array, right: Array) -> Array:
        return self._by_pairs(_scored, left, right, self._shared(scorer))

    def grow(self, scorer: Scorer, links: Links, labels: Array, threshold: float) -> Clustering:
        return grow_partitioned(self._bundler, self._shared(scorer), links, labels, threshold)


def _field_values(frame: pa.Table, labels: Array | None, layout: Records) -> list[Occurrences]:
    fields = records_of(frame, layout).fields
    if labels is None:
        return [Occurrences.counted(field.values.hashes, field.rows_per_value()) for field in fields]
    return [field.occurrences(labels) for field in fields]


def _predicate_values(records: Records) -> list[Occurrences]:
    counted = (np.unique(hashes[hashes != 0], return_counts=True) for hashes in records.predicate_hashes)
    return [Occurrences.counted(*values) for values in counted]


def _estimated(frame: pa.Table, scorer: Scorer, factors: Array, left: Array, right: Array) -> Array:
    signatures = Signatures.of(scorer.on(records_of(frame, scorer.records)))
    return PreFilter(signatures, factors).estimate(left, right)


def _scored(frame: pa.Table, scorer: Scorer, left: Array, right: Array) -> Array:
    records = records_of(frame, scorer.records)
    return scorer.on(records).score(record_profiles(records), left, right)
