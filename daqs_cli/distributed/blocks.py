"""Shuffle records by blocking key, so that each block's pairs are listed in one place."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from distributed import Future

from daqs_cli.arrays import Array, in_longer_run, sorted_distinct, to_numpy
from daqs_cli.distributed.cluster import Cluster, ShuffleBlocks, grouped, shards_for
from daqs_cli.distributed.frames import NUMBER
from daqs_cli.hashing import mix
from daqs_cli.match.blocking.keys import Key, block_pairs, blocks_and_records, memberships, pack_pairs
from daqs_cli.match.blocking.prefilter import PreFilter, Signatures
from daqs_cli.match.model.score import Scorer
from daqs_cli.match.prepare.frames import records_of
from daqs_cli.match.prepare.records import Records


@dataclass(frozen=True)
class Members:
    """Some records of some blocks. The pre-filter needs only their signatures, not their values."""

    memberships: list[Array]  # by key
    numbers: Array
    signatures: Signatures


def sampled(
    cluster: Cluster, frames: list[Future], layout: Records, keys: list[Key], shares: list[float]
) -> list[Array]:
    """For each key, the memberships of a share of its blocks, without the blocks of one record."""
    shards, shared = shards_for(layout.population), cluster.share(layout)
    senders = [(frame, shared, keys, shares, shards) for frame in frames]
    found = cluster.gather(
        cluster.shuffle(_sampled_memberships, senders, _without_singletons, [(layout.population,)] * shards)
    )
    return [np.concatenate(some) for some in zip(*found, strict=True)]


def prefiltered(
    cluster: Cluster,
    frames: list[Future],
    scorer: Future,
    factors: Array,
    least: float,
    keys: list[Key],
    count: int,
) -> list[Array]:
    shards = cluster.parts_for(count)
    senders = [(frame, scorer, keys, shards) for frame in frames]
    return cluster.gather(cluster.shuffle(_members, senders, _passing, [(factors, least, count)] * shards))


def neighbours(frame: pa.Table, scorer: Scorer, factors: Array, least: float) -> Array:
    """The pairs that pass the pre-filter in a run of consecutive records, which is one block."""
    numbers, signatures = to_numpy(frame[NUMBER]), Signatures.of(scorer.on(records_of(frame, scorer.records)))
    return _passing(
        [Members([numbers.astype(np.uint64)], numbers, signatures)], factors, least, scorer.records.population
    )


def _by_shard(packed: list[Array], count: int, shards: int) -> dict[int, list[Array]]:
    places = [dict(grouped(mix(blocks_and_records(some, count)[0]) % np.uint64(shards))) for some in packed]
    return {
        shard: [some[own.get(shard, slice(0))] for some, own in zip(packed, places, strict=True)]
        for shard in range(shards)
    }


def _sampled_memberships(
    frame: pa.Table, layout: Records, keys: list[Key], shares: list[float], shards: int
) -> ShuffleBlocks:
    hashes, numbers, count = (
        records_of(frame, layout).predicate_hashes,
        to_numpy(frame[NUMBER]),
        layout.population,
    )
    packed = [memberships(key, hashes, numbers, count, shares[at], at) for at, key in enumerate(keys)]
    return _by_shard(packed, count, shards)


def _without_singletons(received: list[list[Array]], count: int) -> list[Array]:
    kept = []
    for some in zip(*received, strict=True):
        packed = np.sort(np.concatenate(some))
        kept.append(packed[in_longer_run(blocks_and_records(packed, count)[0])])
    return kept


def _members(frame: pa.Table, scorer: Scorer, keys: list[Key], shards: int) -> ShuffleBlocks:
    frame = frame.sort_by(NUMBER)
    records, numbers = records_of(frame, scorer.records), to_numpy(frame[NUMBER])
    signatures, count, sent = Signatures.of(scorer.on(records)), records.population, {}
    packed = [memberships(key, records.predicate_hashes, numbers, count) for key in keys]
    for shard, own in _by_shard(packed, count, shards).items():
        members = sorted_distinct(blocks_and_records(np.concatenate(own), count)[1])
        sent[shard] = Members(own, members, _taken([signatures], np.searchsorted(numbers, members)))
    return sent


def _taken(signatures: list[Signatures], rows: Array) -> Signatures:
    """These rows of all the signatures, put end to end."""
    frequency, ours = (
        np.vstack([each.frequency for each in signatures]),
        np.vstack([each.ours for each in signatures]),
    )
    theirs = [each.theirs for each in signatures if each.theirs is not None]
    return Signatures(frequency[rows], ours[rows], np.vstack(theirs)[rows] if theirs else None)


def _passing(received: list[Members], factors: Array, least: float, count: int) -> Array:
    numbers = np.concatenate([block.numbers for block in received])
    order = np.argsort(numbers)
    numbers, prefilter = (
        numbers[order],
        PreFilter(_taken([block.signatures for block in received], order), factors),
    )
    found = []
    for some in zip(*(block.memberships for block in received), strict=True):
        packed = np.concatenate(some)
        records = blocks_and_records(packed, count)[1]
        # Each record's number is replaced by its place among the signatures, which keeps their order.
        packed -= (records - np.searchsorted(numbers, records)).astype(np.uint64)
        left, right, _ = block_pairs(packed, count)
        passes = prefilter.estimate(left, right) >= least
        found.append(pack_pairs(numbers[left[passes]], numbers[right[passes]]))
    return sorted_distinct(np.concatenate(found))
