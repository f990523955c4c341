"""Learn the model without labels: by EM on sampled pairs, then again from the clusters."""

from dataclasses import dataclass, replace

import numpy as np

from daqs_cli.arrays import Array, pack, run_starts
from daqs_cli.hashing import mix
from daqs_cli.match import tuning
from daqs_cli.match.blocking.selection import Sample, random_pairs
from daqs_cli.match.model.bits import probability
from daqs_cli.match.model.compare import Comparison, compare
from daqs_cli.match.model.estimates import Estimator, hoped_for, mean_weight
from daqs_cli.match.model.frequencies import frequencies_from_clusters, frequencies_from_rows
from daqs_cli.match.model.parameters import Model
from daqs_cli.match.model.profiles import record_profiles
from daqs_cli.match.model.score import Scorer
from daqs_cli.match.store import Store
from daqs_cli.threads import together

CLUSTER_PAIRS = 20_000  # fix each m to about a hundredth of itself
# By this round of EM the number of entities is about known, and term frequencies follow it.
ROUND_OF_RECOUNT = 2
LEAST_CLEAN_PAIRS = 0.2  # of all pairs; with fewer inside clean tables, they are too few to learn from alone


@dataclass(frozen=True)
class Fitter:
    store: Store
    sample: Sample
    sampled: Comparison
    unrelated: Comparison
    cautious: bool = False  # m keeps its starting values

    @classmethod
    def of(cls, store: Store, sample: Sample) -> "Fitter":
        records, profiles = sample.records, record_profiles(sample.records)
        both = [(sample.left, sample.right), sample.random]
        sampled, unrelated = (compare(records, profiles, *pairs) for pairs in both)
        return cls(store, sample, sampled, unrelated)

    def by_em(self) -> tuple[Scorer, Array]:
        """The scorer, and the score that each sampled pair may come to have."""
        records, stands_for, sampled = self.sample.records, self.sample.stands_for, self.sampled
        count, value_counts = records.population, self.store.value_counts()
        estimate = Estimator(records, Model.starting(records))
        scorer = Scorer(records, estimate.start, frequencies_from_rows(records, value_counts, count))
        model = estimate.with_u(
            estimate.start, self.unrelated, 1 - probability(scorer.weigh(self.unrelated, learning=True).bits)
        )
        for done in range(tuning.EM_ROUNDS):
            scorer = replace(scorer, model=model)
            if done == ROUND_OF_RECOUNT:
                scorer = replace(
                    scorer, frequencies=frequencies_from_rows(records, value_counts, model.entities)
                )
            scored = scorer.weigh(sampled, learning=True)
            chance = probability(scored.bits)
            matches = estimate.believable(sampled, chance * stands_for)
            pairs, scale = float(matches.sum()), mean_weight(stands_for, chance)
            model = estimate.with_sure_duplicates(model, sampled, matches)
            if done and not self.cautious:  # the alternatives take their share of the look-alikes first
                singles = count * np.exp(-2 * pairs / count)
                model = estimate.with_m(model, sampled, scored, matches / scale, singles / scale)
            model = estimate.with_prior(model, pairs, count / (1 + 2 * pairs / count))
            model = estimate.with_alternatives(model, sampled, scored, stands_for - matches)
        return replace(scorer, model=model), hoped_for(records, sampled, scored.bits)

    def to_clusters(
        self, scorer: Scorer, labels: Array, inside_bits: dict[int, float], clean: Array
    ) -> Scorer:
        """`clean` marks the tables that hold about one row for each entity."""
        records, store, sizes = self.sample.records, self.store, np.bincount(labels)
        estimate, entities = Estimator(records, Model.starting(records)), int((sizes > 0).sum())
        model, value_counts = together(
            lambda: scorer.model if self.cautious else self._with_m(estimate, scorer, labels, sizes),
            lambda: store.value_counts(labels),
        )
        # Every entity counts alike, as it does in the prior, however many rows it has.
        ours, theirs = labels[np.array(random_pairs(len(store)))]
        weights = (ours != theirs) * (len(labels) / entities) ** 2 / (sizes[ours] * sizes[theirs])
        model = estimate.with_u(model, self.unrelated, weights)
        model = estimate.with_prior(model, _typical_pairs(sizes), entities)
        duplicated = float(sizes[sizes > 1].sum() / (len(labels) + tuning.PSEUDO_ROWS))
        if records.are_sites:
            duplicated = 0  # what parts a branch from a duplicate is one address, not errors that add up
        # The allowance for many duplicates does not hold inside a table that has few.
        costs = {
            at: bits + min(bits, tuning.JOINT_ERROR_BITS * duplicated) for at, bits in inside_bits.items()
        }
        model = replace(model, inside_bits=costs, duplicated=duplicated)
        scorer = Scorer(records, model, frequencies_from_clusters(records, value_counts, entities))
        if not records.name_field:  # what relatives share was settled by EM; refitted, they absorb nicknames
            return scorer
        scored = scorer.weigh(self.sampled, learning=True)
        unmatched = self.sample.stands_for * (1 - probability(scored.bits)) * self._known_look_alikes(clean)
        return replace(scorer, model=estimate.with_alternatives(model, self.sampled, scored, unmatched))

    def _with_m(self, estimate: Estimator, scorer: Scorer, labels: Array, sizes: Array) -> Model:
        """From a random chain through each cluster, so that a huge one counts by rows, not pairs."""
        members = np.flatnonzero((sizes > 1).take(labels))
        shuffle = (mix(members) >> np.uint64(32)).view(np.int64)
        members = members.take(np.argsort(pack(labels.take(members), shuffle)))
        follows = np.flatnonzero(~run_starts(labels[members]))
        step = len(follows) // CLUSTER_PAIRS + 1
        follows = follows[::step]
        records, pairs = self.store.excerpt(members[follows - 1], members[follows])
        comparison = compare(records, record_profiles(records), *pairs)
        scored, singles = scorer.on(records).weigh(comparison), (sizes == 1).sum() / step
        return estimate.with_m(scorer.model, comparison, scored, np.ones(len(follows)), singles)

    def _known_look_alikes(self, clean: Array) -> Array | float:
        """Inside a clean table, near neighbours are no duplicates: they show how alike other things are."""
        shares = np.bincount(self.store.sources)[clean] / len(self.store)
        if len(clean) < 2 or shares @ shares < LEAST_CLEAN_PAIRS:
            return 1
        tables = np.uint64(sum(1 << table for table in np.flatnonzero(clean).tolist()))
        return (self.sampled.common_sources & tables > 0) / (shares @ shares)


def _typical_pairs(sizes: Array) -> float:
    """Matching pairs, from the sizes of the clusters. One giant must not make all merges likely."""
    sizes = sizes[sizes > 0]
    largest_ordinary = 2 * np.percentile(sizes, 95) + 3  # generous, also where nearly all are alone
    return float(sizes @ (np.minimum(sizes, largest_ordinary) - 1)) / 2
