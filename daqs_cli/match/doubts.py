"""The merges, made or not, that may be wrong, and the traits by which one is like another."""

from dataclasses import dataclass

import numpy as np

from daqs_cli.arrays import Array, group_any
from daqs_cli.match.blocking.keys import pack_pairs
from daqs_cli.match.cluster import Clustering, Links, connect
from daqs_cli.match.model.bits import probability
from daqs_cli.match.model.compare import Comparison, compare
from daqs_cli.match.model.profiles import cluster_profiles
from daqs_cli.match.model.score import Scorer
from daqs_cli.match.prepare.records import Records
from daqs_cli.match.store import Store

DOUBTFUL = 0.05  # the chance of being wrong from which a merge, or the lack of one, is worth a person's time
MOST_DOUBTS = 5000  # the most important stand for the rest, so that the work does not grow with the table


@dataclass(frozen=True)
class Doubts:
    """The most important first: by the chance of being wrong, times the pairs of rows at stake."""

    links: Links
    merged: Array
    stake: Array  # the pairs of rows that are wrong if the link is
    parts: Array  # each record's part of its entity, which sure links and decisions hold together
    count: int  # of all, of which these are the first

    @classmethod
    def of(cls, clustering: Clustering, joined: Array) -> "Doubts":
        """`joined` are the pairs of records that the user has decided to be the same."""
        labels, merges, apart = clustering.labels, clustering.merged, clustering.apart
        sure, alone = merges[probability(-merges.bits) <= DOUBTFUL], np.arange(len(labels), dtype=np.int32)
        parts = connect(alone, np.append(sure.left, joined[0]), np.append(sure.right, joined[1]))
        weak = _best_between(parts, merges)
        links = Links.joined([weak, apart[probability(apart.bits) > DOUBTFUL]])
        merged, ends = np.arange(len(links)) < len(weak), np.array([links.left, links.right])
        ours, theirs = np.bincount(labels)[labels[ends]]
        smaller = np.bincount(parts)[parts[ends]].min(axis=0)
        stake = np.where(merged, smaller * (ours - smaller), ours * theirs)
        importance = stake * probability(np.where(merged, -links.bits, links.bits))
        first = np.lexsort((pack_pairs(*ends), -importance))[:MOST_DOUBTS]
        return cls(links[first], merged[first], stake[first], parts, len(links))


def _best_between(parts: Array, links: Links) -> Links:
    links = links[parts[links.left] != parts[links.right]]
    links = links[np.lexsort((pack_pairs(links.left, links.right), -links.bits))]
    return links[np.unique(pack_pairs(parts[links.left], parts[links.right]), return_index=True)[1]]


def compare_groups(store: Store, groups: Array, left: Array, right: Array) -> tuple[Records, Comparison]:
    """For each pair of records, their whole `groups` against each other."""
    involved, sides = np.unique(groups[np.append(left, right)], return_inverse=True)
    members = np.flatnonzero(group_any(involved, len(groups)).take(groups))
    records, (places,) = store.excerpt(members)
    profiles = cluster_profiles(records, places, np.searchsorted(involved, groups[members]), len(involved))
    return records, compare(records, profiles, *np.split(sides, 2))


@dataclass(frozen=True)
class Cases:
    """Pairs of groups of records, as a lesson sees them."""

    names: list[str]
    traits: Array  # [pair, trait]
    bits: Array
    single: Array  # each group is one record

    @classmethod
    def of(cls, store: Store, scorer: Scorer, groupings: list[Array], left: Array, right: Array) -> "Cases":
        """Each pair of records stands for its two groups, in the first grouping that holds them apart."""
        first = np.argmax([groups[left] != groups[right] for groups in groupings], axis=0)
        traits: dict[str, Array] = {}
        bits, single = np.zeros(len(left)), np.zeros(len(left), bool)
        for at in np.unique(first):
            groups, some = groupings[at], first == at
            records, comparison = compare_groups(store, groups, left[some], right[some])
            scored, sizes = scorer.on(records).weigh(comparison), np.bincount(groups)
            bits[some] = scored.bits
            single[some] = sizes[groups[left[some]]] * sizes[groups[right[some]]] == 1
            for name, extent in scored.traits(records, comparison):
                traits.setdefault(name, np.zeros(len(left)))[some] = extent
        return cls(list(traits), np.stack(list(traits.values()), axis=1), bits, single)
