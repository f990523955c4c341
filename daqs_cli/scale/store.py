"""The matcher's store on a cluster. Workers hold the records; this process holds only their numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from distributed import Future

from daqs_cli.arrays import Array
from daqs_cli.classes.tally import Tally
from daqs_cli.match.cluster import Clustering, Links
from daqs_cli.match.keys import Key, block_pairs, memberships, window_for
from daqs_cli.match.model import OWN_HOLDERS
from daqs_cli.match.parts import Part
from daqs_cli.match.profiles import record_profiles
from daqs_cli.match.records import Filler, Records
from daqs_cli.match.score import Scorer
from daqs_cli.match.screen import Screen
from daqs_cli.scale import blocks
from daqs_cli.scale.bundles import Bundler, renumbered
from daqs_cli.scale.cluster import Cluster, shards_for
from daqs_cli.scale.counting import count_values, held_in, occurrences
from daqs_cli.scale.frames import fields_of, records_of
from daqs_cli.scale.growing import grow_spread


@dataclass
class SpreadStore:
    cluster: Cluster
    frames: list[Future]
    numbers: list[Array]  # of each frame's records
    layout: Records
    sources: Array
    input_rows: Array
    filler: list[Filler]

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

    def tallies(self, labels: Array | None = None) -> list[Tally]:
        layout = self.cluster.share(self.layout)
        senders = [
            (frame, layout, None if labels is None else labels[numbers])
            for frame, numbers in zip(self.frames, self.numbers, strict=True)
        ]
        counted = count_values(self.cluster, _values, senders, shards_for(len(self)), OWN_HOLDERS + 1)
        return [each.tally for each in counted]

    def parts(self) -> list[Part]:
        layout = self.cluster.share(self.layout)
        senders = [(frame, layout) for frame in self.frames]
        counted = count_values(self.cluster, _part_values, senders, shards_for(len(self)), np.inf)
        slots = np.max(self.cluster.collect(_part_slots, self.frames, shared=[self.layout]), axis=0).tolist()
        fields = [field for field, _ in self.layout.parts]
        return list(map(Part, fields, slots, (each.pairs for each in counted)))

    def sampled(self, keys: list[Key], shares: list[float]) -> list[tuple[Array, Array, float]]:
        *by_parts, neighbours = keys
        found = blocks.sampled(self.cluster, self.frames, self.layout, by_parts, shares) if by_parts else []
        found.append(memberships(neighbours, [], np.arange(len(self), dtype=np.int32), len(self), shares[-1]))
        return [block_pairs(packed, len(self)) for packed in found]

    def screened(self, scorer: Scorer, screen: Screen, least: float, keys: list[Key]) -> list[Array]:
        shared, count, found = self._shared(scorer), len(self), []
        if by_parts := [key for key in keys if key.parts]:
            found += blocks.screened(
                self.cluster, self.frames, shared, screen.factors, least, by_parts, count
            )
        if len(by_parts) < len(keys):  # neighbours: runs of records that overlap by the window
            size, window = self.cluster.part_rows(count), window_for(count)
            runs = [np.arange(start, min(start + size + window, count)) for start in range(0, count, size)]
            found += self._bundler.call(
                runs, blocks.neighbours, [(shared, screen.factors, least)] * len(runs)
            )
        return found

    def score(self, scorer: Scorer, left: Array, right: Array) -> Array:
        count, shared = self.cluster.parts_for(len(left)), self._shared(scorer)
        chunks = list(map(renumbered, np.array_split(left, count), np.array_split(right, count)))
        arguments = [(shared, *places) for _, places in chunks]
        return np.concatenate(self._bundler.call([bundle for bundle, _ in chunks], _scored, arguments))

    def grow(self, scorer: Scorer, links: Links, labels: Array, threshold: float) -> Clustering:
        return grow_spread(self._bundler, self._shared(scorer), links, labels, threshold)


def _values(frame: pa.Table, layout: Records, labels: Array | None) -> list[pa.Table]:
    return [held_in(field, labels) for field in fields_of(frame, layout.fields)]


def _part_values(frame: pa.Table, layout: Records) -> list[pa.Table]:
    return [occurrences(hashes[hashes != 0]) for hashes in records_of(frame, layout).part_hashes]


def _part_slots(frame: pa.Table, layout: Records) -> list[int]:
    return list(map(len, records_of(frame, layout).part_hashes))


def _scored(frame: pa.Table, scorer: Scorer, left: Array, right: Array) -> Array:
    records = records_of(frame, scorer.records)
    return scorer.on(records).score(record_profiles(records), left, right)
