"""Find the rows that describe one entity: the steps of matching, in order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.match.blocking import candidate_pairs, sample_pairs
from daqs_cli.match.cluster import FORBIDDEN, Clustering, Links, connect, grow_clusters
from daqs_cli.match.compare import compare
from daqs_cli.match.fit import fit_by_em, fit_to_clusters, random_pairs
from daqs_cli.match.profiles import record_profiles
from daqs_cli.match.records import Records
from daqs_cli.match.score import Scorer

RowPairs = Sequence[tuple[int, int]]

HOPELESS = -10  # bits below which a link is dropped, unless it can stop a chain
MOST_PASSES = 4
SETTLED = 0.05
STRONG = 5  # bits
# A table is free of duplicates if its rows link inside it less than this share as often as across.
INSIDE_SHARE = 0.15
LEAST_LINKS_ACROSS = 20  # fewer show nothing


@dataclass(frozen=True)
class Matching:
    scorer: Scorer
    clustering: Clustering

    @property
    def entities(self) -> Array:
        """Each input row's entity, numbered from 1 in an order that depends on content alone."""
        labels, rows = self.clustering.labels, self.scorer.records.input_rows
        numbers = np.empty(len(labels), np.int64)
        numbers[rows] = np.cumsum(labels == np.arange(len(labels)))[labels]
        return numbers


def _duplicate_free(records: Records, links: Links) -> list[int]:
    strong = links[links.bits > STRONG]
    inside = records.sources[strong.left] == records.sources[strong.right]

    def rows_linked(some: Links) -> Array:
        linked = np.zeros(len(records), bool)
        linked[some.left] = linked[some.right] = True
        return np.bincount(records.sources[linked], minlength=64)[:64]

    across = rows_linked(strong[~inside])
    return np.flatnonzero(
        (across >= LEAST_LINKS_ACROSS) & (rows_linked(strong[inside]) < INSIDE_SHARE * across)
    ).tolist()


def _worth_keeping(links: Links, count: int, threshold: float) -> Links:
    hopeful = links.bits > threshold + HOPELESS
    likely = links[links.bits > threshold]
    chained = connect(np.arange(count, dtype=np.int32), likely.left, likely.right)
    return links[hopeful | (chained[links.left] == chained[links.right])]


def find_duplicates(
    records: Records, threshold: float = 0.5, same: RowPairs = (), different: RowPairs = ()
) -> Matching:
    """`same` and `different` are the user's decisions, as positions among the rows of all tables."""
    count, least_bits = len(records), float(np.log2(threshold / (1 - threshold)))
    profiles, sample = record_profiles(records), sample_pairs(records)
    unrelated = compare(records, profiles, *random_pairs(records))
    scorer, matches = fit_by_em(
        records, compare(records, profiles, sample.left, sample.right), sample.stands_for, unrelated
    )
    left, right = candidate_pairs(scorer, sample, matches)
    links = _worth_keeping(Links(left, right, scorer.score(profiles, left, right)), count, min(least_bits, 0))
    if free := _duplicate_free(records, links):
        scorer = replace(scorer, model=replace(scorer.model, duplicate_free=free))
        links = replace(links, bits=scorer.score(profiles, links.left, links.right))
    alone = np.arange(count, dtype=np.int32)
    for _ in range(MOST_PASSES):
        believed = scorer.model.entities
        scorer = fit_to_clusters(scorer, profiles, grow_clusters(scorer, links, alone, 0).labels, unrelated)
        links = replace(links, bits=scorer.score(profiles, links.left, links.right))
        if abs(scorer.model.entities - believed) < SETTLED * believed:
            break

    record_of = np.empty(count, np.int32)
    record_of[records.input_rows] = alone
    joined, parted = (record_of[np.array(pairs, int).reshape(-1, 2).T] for pairs in (same, different))
    forbidden = Links(parted[0], parted[1], np.full(len(different), FORBIDDEN, np.float32))
    return Matching(
        scorer, grow_clusters(scorer, Links.joined([links, forbidden]), connect(alone, *joined), least_bits)
    )
