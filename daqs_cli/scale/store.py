"""The matcher's store on a cluster. Workers hold the records; this process holds only their numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from distributed import Future

from daqs_cli.arrays import Array, sorted_distinct, to_numpy
from daqs_cli.classes.tally import Tally
from daqs_cli.match.cluster import Clustering, Links, connect, grow_clusters
from daqs_cli.match.keys import Key, block_pairs, memberships, window_for
from daqs_cli.match.model import OWN_HOLDERS
from daqs_cli.match.parts import Part
from daqs_cli.match.profiles import record_profiles
from daqs_cli.match.records import Filler, Records
from daqs_cli.match.score import Scorer
from daqs_cli.match.screen import Screen
from daqs_cli.scale import blocks
from daqs_cli.scale.cluster import Cluster, Parcels, grouped, shards_for
from daqs_cli.scale.counting import count_values, held_in, occurrences
from daqs_cli.scale.frames import NUMBER, fields_of, records_of


@dataclass
class SpreadStore:
    cluster: Cluster
    frames: list[Future]
    numbers: list[Array]  # of each frame's records
    layout: Records
    sources: Array
    input_rows: Array
    filler: list[Filler]
    lead: str | None

    def __len__(self) -> int:
        return len(self.sources)

    def _shared(self, scorer: Scorer) -> Future:
        return self.cluster.share(scorer.on(self.layout))

    def _bundled(
        self, bundles: list[Array], function: Callable[..., Any], arguments: Sequence[Sequence[Any]]
    ) -> list[Any]:
        """Shuffle the records of each bundle, given by sorted numbers, to `function(frame, *arguments)`."""
        starts = np.cumsum([0, *map(len, self.numbers)])
        wanted: list[dict[int, Array]] = [{} for _ in self.frames]
        for at, bundle in enumerate(bundles):
            rows = np.sort(self.input_rows[bundle])
            for frame, own in enumerate(np.split(rows, np.searchsorted(rows, starts[1:-1]))):
                if len(own) or not frame:  # even an empty bundle needs the columns
                    wanted[frame][at] = (own - starts[frame]).astype(np.int32)
        senders = [sender for sender in zip(self.frames, wanted, strict=True) if sender[1]]
        receivers = [(function, *own) for own in arguments]
        return self.cluster.gather(self.cluster.shuffle(_picked, senders, _assembled, receivers))

    def excerpt(self, *numbers: Array) -> tuple[Records, Sequence[Array]]:
        bundle, places = _renumbered(*numbers)
        (frame,) = self._bundled([bundle], pa.Table.combine_chunks, [()])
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
            runs = [
                run for run in np.array_split(np.arange(count), self.cluster.parts_for(count)) if len(run)
            ]
            runs = [np.arange(run[0], min(run[-1] + 1 + window_for(count), count)) for run in runs]
            found += self._bundled(runs, blocks.neighbours, [(shared, screen.factors, least)] * len(runs))
        return found

    def score(self, scorer: Scorer, left: Array, right: Array) -> Array:
        count, shared = self.cluster.parts_for(len(left)), self._shared(scorer)
        chunks = list(map(_renumbered, np.array_split(left, count), np.array_split(right, count)))
        arguments = [(shared, *places) for _, places in chunks]
        return np.concatenate(self._bundled([bundle for bundle, _ in chunks], _scored, arguments))

    def grow(self, scorer: Scorer, links: Links, labels: Array, threshold: float) -> Clustering:
        """No cluster grows beyond its connected component, so whole components are dealt out."""
        if not len(links):
            return Clustering(labels, links, links)
        components = connect(labels, links.left, links.right)
        sizes = np.bincount(components)
        linked = np.flatnonzero(sizes[components] > 1).astype(np.int32)
        sizes[sizes == 1] = 0
        places = (np.cumsum(sizes) - sizes) * self.cluster.parts_for(len(linked)) // len(linked)
        links_at, shared = dict(grouped(places[components[links.left]])), self._shared(scorer)
        bundles, arguments = [], []
        for place, members in grouped(places[components[linked]]):
            bundles.append(linked[members])
            arguments.append((shared, links[links_at.get(place, linked[:0])], labels[bundles[-1]], threshold))
        grown, labels = self._bundled(bundles, _grown, arguments), labels.copy()
        for bundle, clustering in zip(bundles, grown, strict=True):
            labels[bundle] = clustering.labels
        merged, apart = [each.merged for each in grown], [each.apart for each in grown]
        return Clustering(labels, Links.joined(merged), Links.joined(apart))


def _renumbered(*numbers: Array) -> tuple[Array, list[Array]]:
    """The distinct numbers in order, and the given ones as places among them."""
    distinct = sorted_distinct(np.concatenate(numbers))
    return distinct, [np.searchsorted(distinct, some).astype(np.int32) for some in numbers]


def _picked(frame: pa.Table, wanted: dict[int, Array]) -> Parcels:
    return {bundle: frame.take(rows) for bundle, rows in wanted.items()}


def _assembled(parcels: list[pa.Table], function: Callable[..., Any], *arguments: Any) -> Any:
    return function(pa.concat_tables(parcels).sort_by(NUMBER), *arguments)


def _values(frame: pa.Table, layout: Records, labels: Array | None) -> list[pa.Table]:
    return [held_in(field, labels) for field in fields_of(frame, layout.fields)]


def _part_values(frame: pa.Table, layout: Records) -> list[pa.Table]:
    return [occurrences(hashes[hashes != 0]) for hashes in records_of(frame, layout).part_hashes]


def _part_slots(frame: pa.Table, layout: Records) -> list[int]:
    return list(map(len, records_of(frame, layout).part_hashes))


def _scored(frame: pa.Table, scorer: Scorer, left: Array, right: Array) -> Array:
    records = records_of(frame, scorer.records)
    return scorer.on(records).score(record_profiles(records), left, right)


def _grown(frame: pa.Table, scorer: Scorer, links: Links, labels: Array, threshold: float) -> Clustering:
    numbers = to_numpy(frame[NUMBER])
    left, right, labels = (
        np.searchsorted(numbers, some).astype(np.int32) for some in (links.left, links.right, labels)
    )
    scorer = scorer.on(records_of(frame, scorer.records))
    grown = grow_clusters(scorer, Links(left, right, links.bits), labels, threshold)
    merged, apart = (
        Links(numbers[its.left], numbers[its.right], its.bits) for its in (grown.merged, grown.apart)
    )
    return Clustering(numbers[grown.labels], merged, apart)
