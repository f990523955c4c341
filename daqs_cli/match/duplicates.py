"""Find the rows that describe one entity: the steps of matching, in order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from daqs_cli.arrays import Array, pack
from daqs_cli.match import tuning
from daqs_cli.match.blocking.crowds import scored_pairs
from daqs_cli.match.blocking.keys import block_pairs
from daqs_cli.match.blocking.selection import sample_pairs
from daqs_cli.match.blocking.sifting import pairs_to_score
from daqs_cli.match.cluster import FORBIDDEN, Clustering, Links, best_links, connect
from daqs_cli.match.competition import Rivals, clean_tables, without_outbid
from daqs_cli.match.model.bits import probability
from daqs_cli.match.model.estimates import inside_bits
from daqs_cli.match.model.fit import Fitter
from daqs_cli.match.model.profiles import source_bits
from daqs_cli.match.model.score import NameLikeness, Scorer
from daqs_cli.match.prepare.records import Records, record_numbers
from daqs_cli.match.store import InMemory, Store
from daqs_cli.match.teaching import learn, with_lesson

RowPairs = Sequence[tuple[int, int]]

CAUTIOUS_FIT = "Many rows look alike, and duplicates do not stand out; only the clear ones were merged"
NOTABLE_SHIFT = 0.02  # competition that moves a probability by less is not stored for `explain`


@dataclass(frozen=True)
class Matching:
    store: Store
    scorer: Scorer
    clustering: Clustering
    rivals: Rivals
    links: Links  # between records, after competition
    fitted_to: Array  # the labels from which the scorer counted how rare each value is
    cautious: bool = False  # the first fit collapsed, so only clear duplicates were merged
    precision: Array | None = None  # of the weights that the user's decisions have taught

    @property
    def fitted_to_by_row(self) -> Array:
        """`fitted_to` in the order of the input."""
        return self.fitted_to[record_numbers(self.store.input_rows)].astype(np.int64)

    @property
    def entities(self) -> Array:
        """Each input row's entity, numbered from 1 in an order that depends on content alone."""
        labels, rows = self.clustering.labels, self.store.input_rows
        numbers = np.empty(len(labels), np.int64)
        numbers[rows] = np.cumsum(labels == np.arange(len(labels))).take(labels)
        return numbers


def _within_chains(links: Links, count: int, threshold: float) -> Array:
    """The links whose ends are joined by a chain of links above the threshold."""
    likely = links[links.bits > threshold]
    chained = connect(np.arange(count, dtype=np.int32), likely.left, likely.right)
    return chained.take(links.left) == chained.take(links.right)


def _worth_keeping(links: Links, count: int, threshold: float) -> Array:
    return (links.bits > threshold + tuning.HOPELESS_BITS) | _within_chains(links, count, threshold)


def _by_best_links(links: Links, count: int) -> Array:
    """Clusters of each row with its best candidate alone, which weak merges do not change."""
    likely = links[links.bits > 0]
    rank = pack(likely.bits.view(np.uint32), np.arange(len(likely)))
    best = best_links(count, likely.left, likely.right, rank)
    chosen = likely[(best[likely.left] == rank) | (best[likely.right] == rank)]
    return connect(np.arange(count, dtype=np.int32), chosen.left, chosen.right)


def _rescored(store: Store, before: Scorer, scorer: Scorer, pairs: Links, least_bits: float) -> Links:
    """Sure links keep their score, but for what their table has since shown of its duplicates."""
    bits = pairs.bits.copy()
    if before.model.inside_bits or scorer.model.inside_bits:
        common = source_bits(store.sources[pairs.left]) & source_bits(store.sources[pairs.right])
        bits += before.inside_bits(common) - scorer.inside_bits(common)
    doubtful = np.flatnonzero(bits < tuning.SURE_BITS + max(least_bits, 0))
    bits[doubtful] = store.score(scorer, pairs.left[doubtful], pairs.right[doubtful])
    return replace(pairs, bits=bits)


def _with_competition_noted(store: Store, scorer: Scorer, pairs: Links, links: Links) -> Scorer:
    moved = np.flatnonzero(np.abs(probability(links.bits) - probability(pairs.bits)) > NOTABLE_SHIFT)
    left, right = np.sort(
        store.input_rows[np.array([links.left[moved], links.right[moved]])], axis=0
    ).tolist()
    shifts = (links.bits[moved] - pairs.bits[moved]).astype(float).round(2).tolist()
    return replace(
        scorer,
        model=replace(
            scorer.model, competition=dict(sorted(zip(zip(left, right, strict=True), shifts, strict=True)))
        ),
    )


def _fit_and_cluster(fitter: Fitter, least_bits: float) -> Matching:
    """Fitting and clustering take turns until the entities settle. It clusters at even odds."""
    store, records, count = fitter.store, fitter.sample.records, len(fitter.store)
    alone, lowest = np.arange(count, dtype=np.int32), min(least_bits, 0)
    scorer, sampled_bits = fitter.by_em()
    pairs = scored_pairs(store, scorer, *pairs_to_score(store, scorer, fitter.sample, sampled_bits))
    labels = store.grow(scorer, pairs[_within_chains(pairs, count, 0)], alone, 0).labels

    best = _by_best_links(pairs, count) if store.sources.any() else labels
    clean = clean_tables(store.sources, best, [*records.duplicate_free])
    pairs = without_outbid(pairs, store.sources, clean, lowest)
    kept, likeness = _worth_keeping(pairs, count, lowest - tuning.MOST_ONE_TO_ONE_BITS * clean.any()), None
    if records.name_field and clean.sum() > 1:
        by_name = NameLikeness(records, scorer.model, scorer.frequencies)
        likeness = store.score(by_name, pairs.left, pairs.right)
        kept |= likeness > tuning.LEAST_LIKENESS
        likeness = likeness[kept]
    pairs = pairs[kept]

    for _ in range(tuning.MOST_PASSES):
        fitted_to, before = labels, scorer
        scorer = fitter.to_clusters(scorer, fitted_to, inside_bits(store.sources, best), clean)
        pairs = _rescored(store, before, scorer, pairs, least_bits)
        rivals = Rivals(pairs, likeness, clean)
        contested = rivals.contested(store.sources, scorer.model.prior)
        links = contested[_worth_keeping(contested, count, lowest)]
        clustering = store.grow(scorer, links, alone, 0)
        labels, best = clustering.labels, _by_best_links(links, count) if store.sources.any() else best
        if abs((labels == alone).sum() - scorer.model.entities) <= tuning.SETTLED_SHARE * (
            count - scorer.model.entities
        ):
            break
    return Matching(
        store,
        _with_competition_noted(store, scorer, pairs, contested),
        clustering,
        rivals,
        links,
        fitted_to,
        fitter.cautious,
    )


def has_collapsed(clustering: Clustering, sources: Array) -> bool:
    """True duplicates stand clear of their neighbours. Here most merges inside the tables do not."""
    merged = clustering.merged
    inside = merged.bits[sources.take(merged.left) == sources.take(merged.right)]
    doubtful = int((inside < tuning.DOUBTFUL_BITS).sum())
    return doubtful > max(len(inside) / 2, tuning.COLLAPSE_SHARE * len(sources), tuning.PSEUDO_MATCHES)


def _forbidden(left: Array, right: Array) -> Links:
    return Links(left, right, np.full(len(left), FORBIDDEN, np.float32))


def _repeats_in_stated_tables(matching: Matching, labels: Array, decided: Array) -> Links:
    """Duplicates in a table that the user says has none, but for those that the user joined."""
    sources, count = matching.store.sources, len(labels)
    rows = np.flatnonzero(np.isin(sources, matching.scorer.records.duplicate_free))
    blocks = np.unique(pack(labels[rows], sources[rows]), return_inverse=True)[1].astype(np.uint64)
    left, right, _ = block_pairs(blocks << np.uint64(count.bit_length()) | rows.astype(np.uint64), count)
    return _forbidden(left, right)[decided[left] != decided[right]]


def _taught(matching: Matching, least_bits: float, joined: Array, parted: Array) -> Matching:
    """The links gain what these decisions teach, and compete again."""
    store = matching.store
    scorer, precision = learn(store, matching.scorer, matching.links, matching.clustering, joined, parted)
    rivals = replace(matching.rivals, pairs=with_lesson(store, scorer, matching.rivals.pairs))
    contested = rivals.contested(store.sources, scorer.model.prior)
    scorer = _with_competition_noted(store, scorer, rivals.pairs, contested)
    links = contested[_worth_keeping(contested, len(store), min(least_bits, 0))]
    return replace(matching, scorer=scorer, rivals=rivals, links=links, precision=precision)


def _as_the_user_says(matching: Matching, least_bits: float, same: RowPairs, different: RowPairs) -> Matching:
    store, links, clustering = matching.store, matching.links, matching.clustering
    decided = np.arange(len(store), dtype=np.int32)
    if least_bits or same or different:
        record_of = record_numbers(store.input_rows)
        joined, parted = (record_of[np.array(pairs, int).reshape(-1, 2).T] for pairs in (same, different))
        if same or different:
            matching = _taught(matching, least_bits, joined, parted)
        links, decided = Links.joined([matching.links, _forbidden(*parted)]), connect(decided, *joined)
        clustering = store.grow(matching.scorer, links, decided, least_bits)
    while len(repeats := _repeats_in_stated_tables(matching, clustering.labels, decided)):
        links = Links.joined([links, repeats])
        clustering = store.grow(matching.scorer, links, decided, least_bits)
    return replace(matching, clustering=clustering)


def find_duplicates(
    records: Records | Store, threshold: float = 0.5, same: RowPairs = (), different: RowPairs = ()
) -> Matching:
    """`same` and `different` are the user's decisions, as positions among the rows of all tables."""
    store = InMemory(records) if isinstance(records, Records) else records
    fitter, least_bits = Fitter.of(store, sample_pairs(store)), float(np.log2(threshold / (1 - threshold)))
    matching = _fit_and_cluster(fitter, least_bits)
    if has_collapsed(matching.clustering, store.sources):
        least_bits += tuning.DOUBTFUL_BITS
        matching = _fit_and_cluster(replace(fitter, cautious=True), least_bits)
    return _as_the_user_says(matching, least_bits, same, different)
