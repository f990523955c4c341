"""Estimate the model's parameters from weighted pairs, each pulled towards its starting value."""

from dataclasses import dataclass, replace

import numpy as np

from daqs_cli.arrays import Array, pack, sorted_distinct
from daqs_cli.match import tuning
from daqs_cli.match.model.alternatives import Alternative, alternatives_of
from daqs_cli.match.model.bits import probability
from daqs_cli.match.model.compare import DIFFERENT, ELSEWHERE, SAME, Compared, Comparison, comparison_levels
from daqs_cli.match.model.parameters import Model
from daqs_cli.match.model.profiles import SOURCE_BITS
from daqs_cli.match.model.score import Scored
from daqs_cli.match.prepare.fields import Field
from daqs_cli.match.prepare.records import GIVEN_AND_FAMILY, Records
from daqs_cli.types.measure import Group

LEAST_INSIDE_BITS = 0.1  # a smaller cost is not worth applying
# What an alternative always or hardly ever shares defines it, so only chances between these are learned.
LEARNED_SHARING = (0.3, 0.8)


def _level_counts(compared: Compared, weights: Array, size: int, closest_only: bool = True) -> Array:
    """With `closest_only`, a pair with several values counts once, at the level of its closest two."""
    if compared.share is None:
        return np.bincount(compared.level, weights[compared.pair], size)
    if not closest_only:
        return np.bincount(compared.level, weights[compared.pair] * compared.share, size)
    return np.bincount(compared.closest(len(weights), missing=size), weights, size + 1)[:size]


def _shrunk(counts: Array, start: Array, pseudo_count: float) -> Array:
    return (counts + pseudo_count * start) / (counts.sum() + pseudo_count)


def _keeping_the_name(field: Field, m: Array) -> Array:
    """Most duplicates of a person do, whatever else the rows of a table have in common."""
    against = np.array([level.against for level in comparison_levels(field.measure)])
    excess = max(m[against].sum() / tuning.MOST_OTHER_NAMES, 1)
    kept = np.where(against, m / excess, m)
    kept[SAME] += (m - kept).sum()
    return kept


def _confirmed(comparison: Comparison, scored: Scored, name: int) -> Array:
    """How far something other than their names shows that two things belong together.

    Only such pairs can tell how much the names of one thing vary; else like names would vouch for themselves.
    Across tables it is enough that the two chose each other.
    """
    return np.where(comparison.common_sources > 0, probability(scored.same - scored.fields[name]), 1)


def under_one_name(records: Records, comparison: Comparison) -> Array:
    """Which pairs of things have one name, however it is spelt."""
    at, found = records.name_position, np.zeros(len(comparison), bool)
    one_name = np.array([level.one_name for level in comparison_levels(records.fields[at].measure)])
    found[comparison.fields[at].pair[one_name[comparison.fields[at].level]]] = True
    return found


def hoped_for(records: Records, comparison: Comparison, bits: Array) -> Array:
    """One name in two tables is a branch or a move. That shows only once the tables prove to be clean."""
    if not records.name_field:
        return bits
    across = under_one_name(records, comparison) & (comparison.common_sources == 0)
    return np.where(across, np.maximum(bits, 0), bits)


def mean_weight(weights: Array, shares: Array) -> float:
    """Dividing by this leaves a sample no more say against the pseudo-counts than the pairs that it holds."""
    return float((weights * shares).sum() + 1) / float(shares.sum() + 1)


@dataclass(frozen=True)
class Estimator:
    records: Records
    start: Model

    def with_u(self, model: Model, unrelated: Comparison, weights: Array) -> Model:
        us = []
        for field, compared, start in zip(self.records.fields, unrelated.fields, self.start.u, strict=True):
            u = _shrunk(
                _level_counts(compared, weights, len(start), False), start, tuning.PSEUDO_RANDOM_PAIRS
            )
            if field is self.records.name_field:  # how often names are this alike is the alternatives' to say
                np.minimum(u, start, out=u, where=start <= tuning.RAREST_SEEN_U)
            us.append(u)
        return replace(model, u=us)

    def with_m(
        self, model: Model, comparison: Comparison, scored: Scored, matches: Array, singles: float
    ) -> Model:
        """`matches` is how much each pair counts as one entity's, and `singles` the rows with no duplicate.

        Those rows hold the model at its starting values, so it moves as far as duplicates outweigh them.
        """
        records, start, ms = self.records, self.start, []
        pseudo_count = tuning.PSEUDO_MATCHES + tuning.PSEUDO_MATCHES_PER_SINGLE * singles
        addressed, own_names = np.zeros(len(comparison), bool), () if records.name_field else GIVEN_AND_FAMILY
        for field, compared, first in zip(records.fields, comparison.fields, start.m, strict=True):
            of_address = field.measure.group in (Group.AREA, Group.SITE)  # its m is for those who stayed
            addressed[compared.pair] |= of_address
            weights = matches * scored.stayed if of_address else matches
            if field is records.name_field:
                weights = weights * _confirmed(comparison, scored, records.name_position)
            counts = _level_counts(compared, weights, len(first))
            m = _shrunk(counts, first, pseudo_count)
            # A thing may also be renamed, which the clusters understate as they do its variants.
            near = slice(SAME + 1, None if field is records.name_field else ELSEWHERE)
            m[DIFFERENT] = min(m[DIFFERENT], tuning.MOST_DISAGREEMENT * first[DIFFERENT])
            m[near] = np.maximum(m[near], tuning.LEAST_NEAR_AGREEMENT * first[near])
            ms.append(_keeping_the_name(field, m / m.sum()) if field.name in own_names else m / m.sum())
        # Without streets nothing tells an organisation's move from its branch, so there is nothing to learn.
        addressed &= records.has_streets or not records.name_field
        moves = (matches * (1 - scored.stayed))[addressed].sum() + pseudo_count * start.moved
        return replace(model, m=ms, moved=float(moves / (matches[addressed].sum() + pseudo_count)))

    def _pair_prior(self, pairs: float, start: float) -> float:
        """From the number of such pairs in the whole table."""
        rows = self.records.population
        per_row = 2 * pairs / (rows + tuning.PSEUDO_ENTITIES)
        return float((per_row + tuning.PSEUDO_ROWS * start) / (rows + tuning.PSEUDO_ROWS))

    def with_prior(self, model: Model, matching_pairs: float, entities: float) -> Model:
        return replace(
            model, entities=float(entities), prior=self._pair_prior(matching_pairs, self.start.prior)
        )

    def believable(self, sample: Comparison, matches: Array) -> Array:
        """Most duplicates keep their name. More pairs than that under unlike names share only an agent."""
        if not self.records.name_field:
            return matches
        unlike = np.zeros(len(sample), bool)
        unlike[sample.fields[self.records.name_position].pair] = True
        unlike &= ~under_one_name(self.records, sample) & (sample.name_sharers == 0)
        allowed = tuning.MOST_RENAMED * (matches[~unlike].sum() + 1)
        return np.where(unlike, matches * (allowed / max(matches[unlike].sum(), allowed)), matches)

    def with_sure_duplicates(self, model: Model, sample: Comparison, matches: Array) -> Model:
        """Under one name, so that look-alikes cannot add to them however the model drifts."""
        if not self.records.name_field:
            return model
        sure = matches[under_one_name(self.records, sample) & (sample.common_sources > 0)]
        return replace(model, sure_duplicates=2 * float(sure.sum()) / self.records.population)

    def _credit(self, model: Model, alternative: Alternative, sample: Comparison) -> Array:
        """How far each pair teaches the alternative, which must not absorb the variants of duplicates."""
        credit, field = np.ones(len(sample)), self.records.name_field
        if (
            field
            and not self.records.has_one_field
            and (alternative.same_address or not self.records.has_streets)
        ):
            variant = np.array(
                [alternative.same_address or level.extends for level in comparison_levels(field.measure)]
            )
            named, excess = (
                sample.fields[self.records.name_position],
                model.sure_duplicates / tuning.MANY_DUPLICATES - 1,
            )
            credit[named.pair[variant[named.level]]] = 1 / (1 + max(excess, 0) ** 2)
        return credit

    def with_alternatives(self, model: Model, sample: Comparison, scored: Scored, unmatched: Array) -> Model:
        """`unmatched` is how many of the table's pairs of different entities each sampled pair stands for."""
        priors, shared, name_levels = {}, {}, {}
        for each in alternatives_of(self.records):
            chance = np.exp2(scored.alternatives[each.name] - scored.against)
            pairs = (
                unmatched * chance * self._credit(model, each, sample) / np.exp2(scored.crowding[each.name])
            )
            priors[each.name] = self._pair_prior(pairs.sum(), self.start.alternative_priors[each.name])
            if self.records.name_field and self.records.has_one_field:
                # Nothing shows a namesake under a respelt name, so their rate must not follow a low count.
                least = tuning.LEAST_NAMESAKES_ALONE * self.start.alternative_priors[each.name]
                priors[each.name] = max(priors[each.name], least)
            pairs /= mean_weight(np.maximum(unmatched, 1), chance)
            sharing = zip(scored.fields, model.shared[each.name], self.start.shared[each.name], strict=True)
            shared[each.name] = [_sharing(bits, pairs, now, start) for bits, now, start in sharing]
            if self.records.name_field:
                start, learned = each.name_levels(self.records)
                counts = _level_counts(sample.fields[self.records.name_position], pairs, len(start))
                name_levels[each.name] = np.where(
                    learned, _shrunk(counts * learned, start, tuning.PSEUDO_MATCHES), start
                )
        return replace(model, alternative_priors=priors, shared=shared, name_levels=name_levels)


def _sharing(bits: Array, pairs: Array, now: float, start: float) -> float:
    """It only rises: the many look-alikes that share nothing must not clear the few that share much."""
    if not LEARNED_SHARING[0] <= start <= LEARNED_SHARING[1]:
        return start
    shares, pairs = probability(bits + np.float32(np.log2(now / (1 - now)))), pairs * (bits != 0)
    return max(
        start, float((shares @ pairs + tuning.PSEUDO_MATCHES * start) / (pairs.sum() + tuning.PSEUDO_MATCHES))
    )


def repeated_rows(sources: Array, labels: Array) -> Array:
    """For each table, the rows that repeat another of its rows."""
    return np.bincount(sources) - np.bincount(sorted_distinct(pack(sources, labels)) >> 32)


def inside_bits(sources: Array, labels: Array) -> dict[int, float]:
    """How much rarer duplicates are inside each table than if rows fell into tables by chance."""
    if not sources.any():
        return {}
    clusters = np.bincount(np.bincount(labels))
    sizes, share = np.flatnonzero(clusters), np.bincount(sources)[:, None] / len(sources)
    by_chance = (sizes * share - 1 + (1 - share) ** sizes) @ clusters[sizes]
    bits = np.log2(
        (by_chance + tuning.PSEUDO_DUPLICATES) / (repeated_rows(sources, labels) + tuning.PSEUDO_DUPLICATES)
    )
    return {table: float(cost) for table, cost in enumerate(bits[:SOURCE_BITS]) if cost > LEAST_INSIDE_BITS}
