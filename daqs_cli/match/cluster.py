"""Grow clusters in rounds, weighing clusters against each other and not merely their rows."""

from collections.abc import Callable
from dataclasses import dataclass, fields

import numpy as np

from daqs_cli.arrays import Array, group_any, pack, run_starts
from daqs_cli.match import tuning
from daqs_cli.match.blocking.keys import pack_pairs
from daqs_cli.match.model.profiles import cluster_profiles
from daqs_cli.match.model.score import Scorer

FORBIDDEN = -np.inf  # the weight of a link that the user decided against
_CLUSTERS_WORTH_A_LINK = 16  # numbering the ends of a link costs as much as carrying so many along

ScoreClusters = Callable[[Array, Array, Array], Array]  # `score_clusters`, given a scorer


@dataclass(frozen=True)
class Links:
    """Weighed links between clusters, each with the pair of records that stands for it."""

    left: Array
    right: Array
    bits: Array

    def __getitem__(self, chosen: Array | slice) -> "Links":
        if isinstance(chosen, np.ndarray) and chosen.dtype == bool:
            chosen = np.flatnonzero(chosen)  # once, for all three
        return Links(self.left[chosen], self.right[chosen], self.bits[chosen])

    def __len__(self) -> int:
        return len(self.bits)

    @classmethod
    def joined(cls, parts: list["Links"]) -> "Links":
        return cls(
            *(np.concatenate([getattr(part, column.name) for part in parts]) for column in fields(cls))
        )


def connect(labels: Array, left: Array, right: Array) -> Array:
    """Join the clusters of these pairs. A cluster's label is its lowest record."""
    labels = labels.copy()
    while True:
        left, right = labels.take(left), labels.take(right)
        if not len(apart := np.flatnonzero(left != right)):
            return labels
        left, right = left.take(apart), right.take(apart)
        moved = np.maximum(left, right)
        np.minimum.at(labels, moved, np.minimum(left, right))
        while len(moved):  # the old labels follow each other down, and then all records follow theirs
            before = labels.take(moved)
            labels[moved] = deeper = labels.take(before)
            moved = moved.compress(deeper != before)
        labels = labels.take(labels)


def best_links(count: int, left: Array, right: Array, values: Array) -> Array:
    best = np.zeros(count, values.dtype)
    np.maximum.at(best, left, values)
    np.maximum.at(best, right, values)
    return best


def _merging(labels: Array, links: Links, threshold: float) -> Array:
    """The links that merge in this round: nearly the best of both ends, and contradicted by no other."""
    ends, count = labels.take(np.array([links.left, links.right])), len(labels)
    if len(links) * _CLUSTERS_WORTH_A_LINK < count:  # in later rounds, most clusters have none
        linked, ends = np.unique(ends, return_inverse=True)
        count = len(linked)
    chosen, alone = np.flatnonzero(links.bits > threshold), np.arange(count, dtype=np.int32)
    margin = links.bits.take(chosen) - np.float32(threshold)
    capped, (ours, theirs) = np.minimum(margin, tuning.CERTAIN_BITS), ends.take(chosen, axis=1)
    best = best_links(count, ours, theirs, capped)
    near = np.flatnonzero(capped >= np.maximum(best.take(ours), best.take(theirs)) - tuning.NEARLY_BEST_BITS)
    chosen, ours, theirs, margin = chosen[near], ours[near], theirs[near], margin[near]
    merged = connect(alone, ours, theirs)
    rank = pack(margin.view(np.uint32), np.arange(len(chosen)))  # no two links rank the same
    in_long_chain = (np.bincount(merged) > tuning.MOST_CLUSTERS_IN_A_ROUND).take(merged)
    if len(long := np.flatnonzero(in_long_chain.take(ours))):
        # One row that fits two people could chain them, unseen. Taking only its best link, it joins one, and
        # the two are compared in the next round.
        strength, kept = best_links(count, ours[long], theirs[long], rank[long]), np.ones(len(chosen), bool)
        kept[long] = (strength[ours[long]] == rank[long]) | (strength[theirs[long]] == rank[long])
        long = long[kept[long]]
        merged = connect(np.where(in_long_chain, alone, merged), ours[long], theirs[long])
        chosen, ours, theirs, rank = chosen[kept], ours[kept], theirs[kept], rank[kept]
    one, other = (side.compress(links.bits <= threshold) for side in ends)
    if not len(clashes := np.flatnonzero(merged.take(one) == merged.take(other))):
        return chosen
    # Of two clusters that must not merge, the one with the weaker best link waits. The strongest of all
    # always merges.
    strength, one, other = best_links(count, ours, theirs, rank), one[clashes], other[clashes]
    waits = group_any(np.where(strength[one] < strength[other], one, other), count)
    return chosen[~waits.take(ours) & ~waits.take(theirs)]


def score_clusters(scorer: Scorer, labels: Array, left: Array, right: Array) -> Array:
    """For each pair of records, the weight of their whole clusters against each other."""
    left, right = labels[left], labels[right]
    involved = np.zeros(len(labels), bool)
    involved[left] = involved[right] = True
    numbers, rows = np.cumsum(involved, dtype=np.int32) - 1, np.flatnonzero(involved.take(labels))
    profiles = cluster_profiles(scorer.records, rows, numbers[labels[rows]], int(numbers[-1]) + 1)
    return scorer.score(profiles, numbers[left], numbers[right])


def _contracted(weigh: ScoreClusters, labels: Array, links: Links, grown: Array) -> Links:
    """One link between any two clusters, weighed anew where either has grown."""
    if not grown.any():
        return links
    left, right = labels.take(links.left), labels.take(links.right)
    touched = grown.take(left) | grown.take(right)
    stale = links[touched & (left != right)]
    if not len(stale):
        return links[~touched]
    ends = pack_pairs(labels[stale.left], labels[stale.right])
    order = np.lexsort((-stale.bits, stale.bits != FORBIDDEN, ends))
    stale = stale[order[run_starts(ends[order])]]
    bits = np.where(stale.bits == FORBIDDEN, stale.bits, weigh(labels, stale.left, stale.right))
    return Links.joined([links[~touched], Links(stale.left, stale.right, bits)])


@dataclass(frozen=True)
class Clustering:
    labels: Array
    merged: Links  # at the weight they had when they merged
    apart: Links


def grow_clusters(weigh: ScoreClusters, links: Links, labels: Array, threshold: float) -> Clustering:
    """`links` are weighed as pairs of records; `labels` are the clusters to start from."""
    grown = np.bincount(labels, minlength=len(labels)) > 1
    grown[labels[links.left[links.bits == FORBIDDEN]]] = True  # so that it replaces the pair's own link
    links, merged = _contracted(weigh, labels, links, grown), [links[:0]]
    while len(chosen := _merging(labels, links, threshold)):
        merged.append(links[chosen])
        labels = connect(labels, merged[-1].left, merged[-1].right)
        links = _contracted(weigh, labels, links, group_any(labels.take(merged[-1].left), len(labels)))
    return Clustering(labels, Links.joined(merged), links)
