"""One attribute's part in learning: its domain, its prior, and the ways in which its sources err."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, group_any, pack, sorted_distinct, unpack
from daqs_cli.hashing import mix
from daqs_cli.reconciliation.attributes import Attribute
from daqs_cli.reconciliation.candidates.gather import Candidates, Defect, Votes
from daqs_cli.reconciliation.truth.copying import Copying, disputed_votes
from daqs_cli.reconciliation.truth.domain import Domain, make_domain, stated_domain
from daqs_cli.reconciliation.truth.posterior import Posterior, Trust, count_votes, posterior
from daqs_cli.types.catalog import EVIDENCE, RECENCY

# What a source gets when nothing can be checked; contact lists are wrong in about a tenth of their cells.
ASSUMED_RELIABILITY = 0.9
# A column of up to this many values, each seen in enough checked cells, is taken to have no others.
SMALL_DOMAIN, CELLS_PER_VALUE = 10, 10
# Sources per cell from which the ways of erring can be learned: it takes three to fix a confusion matrix
# for each (Dawid and Skene, 1979), and some cells lack one.
CROWD = 2.8
# Imagined observations that keep a small sample from giving probabilities of 0.
CONFUSION_PRIOR_CLAIMS = 4
PRIOR_CELLS_PER_VALUE = 10
# Errors are judged against the sources' own consensus, which hides most of their correlation; these
# two turn what shows into the discount that made stated confidence match accuracy on public sets.
DEPENDENCE_PER_CORRELATION, MOST_DEPENDENCE = 14, 0.6
# Where fewer cells than this have two claims that agree, the column describes rows, as a balance or a
# source's own key does, and a difference is no error.
LEAST_AGREEMENT = 0.1
FEWEST_NOVELTY = 0.01  # above 0, or a second wrong value would be impossible
EXAMPLES = 5_000  # enough to give the share of values that meet a condition to within 0.01


class Learner:
    """`stated` has each source's given reliability, or NaN. `literals` are the values that queries name."""

    def __init__(
        self, attribute: Attribute, found: Candidates, stated: Array, literals: Sequence[str]
    ) -> None:
        self.attribute, self.stated, self.moved = attribute, stated, 0.0
        texts = found.texts(np.flatnonzero(found.defect == Defect.NONE))
        found, checked = _checkable(found, stated, attribute.column.role)
        self.found = found.of_entities(checked)  # the other cells teach nothing
        exact = bool(attribute.given.reliability)
        domain = stated_domain(attribute.given, literals, len(pc.unique(texts))) or self._small_domain(texts)
        examples = texts.take(np.arange(0, len(texts), len(texts) // EXAMPLES + 1))
        self.trust = Trust(stated, domain, exact=exact, examples=examples)
        self.found, self.repeats = _distinct_cells(self.found, domain)
        self.discount(None)
        self.crowded = bool(self.witnesses @ self.repeats >= CROWD * max(self.repeats.sum(), 1))
        self.confusable = (
            self.crowded
            and not exact
            and domain is not None
            and 1 < len(domain.values) == domain.size <= SMALL_DOMAIN
        )

    @cached_property
    def vote_weights(self) -> Array:
        votes = self.found.votes
        return votes.weight * self.repeats[self.found.entity[votes.candidate]]

    def discount(self, copying: Copying | None) -> None:
        """Count the votes anew. Reliabilities that the user gave keep the paper's independent sources."""
        self.trust = replace(self.trust, copying=None if self.trust.exact else copying)
        self.counts = count_votes(self.found, self.trust)
        self.witnesses = self.counts.witnesses

    def step(self, reliability: Array) -> tuple[Array, Array]:
        """Refit under these reliabilities. For each source, how many claims were right and how many tried."""
        self.trust = replace(self.trust, reliability=reliability)
        found, votes, domain = self.found, self.found.votes, self.trust.domain
        if not found.size:
            self.belief = Posterior(np.zeros(0), np.zeros(0))
            return np.zeros(len(reliability)), np.zeros(len(reliability))
        self.belief = posterior(found, self.trust, self.counts)
        if domain is None:
            novelty = self._novelty(self.belief)
            self.moved = abs(1 / (1 + novelty) - 1 / (1 + self.trust.novelty))
            self.trust = replace(self.trust, novelty=novelty)
        elif len(domain.values) == domain.size:
            self._fit_listed(domain, self.belief)
        weight = self.vote_weights
        right = np.bincount(votes.source, weight * self.belief.probability[votes.candidate], len(reliability))
        return right, np.bincount(votes.source, weight, len(reliability))

    def learned(self, reliability: Array) -> Trust:
        # Among fewer sources, three values in a cell are mostly rows that tie, and a tie must go to one row.
        near_errors = self.crowded and self.trust.domain is None and not self.trust.exact
        return replace(
            self.trust, reliability=reliability, dependence=self._dependence(), near_errors=near_errors
        )

    def _dependence(self) -> float:
        """From how much more the number of right claims varies between cells than chance allows."""
        found, votes, count = self.found, self.found.votes, self.witnesses
        several = count >= 2
        if self.trust.exact or not several.any():
            return 0
        entity, reliability = found.entity[votes.candidate], self.trust.reliability[votes.source]
        right = self.counts.independence * reliability
        mean = np.bincount(entity, right, found.size)
        chance = np.bincount(entity, right * (1 - reliability), found.size)[several]
        squares = self.belief.probability * (self.counts.voters - mean[found.entity]) ** 2
        seen = (np.bincount(found.entity, squares, found.size) + self.belief.other * mean**2)[several]
        count, repeats = count[several], self.repeats[several]
        excess, room = (seen - chance) / count, (chance * (count - 1) / count) @ repeats
        # Less two standard errors, so that independent sources are not discounted for noise.
        correlation = excess @ repeats / max(room, 1) - 2 * np.sqrt(2 / (count * (count - 1) @ repeats))
        return float(np.clip(DEPENDENCE_PER_CORRELATION * correlation, 0, MOST_DEPENDENCE))

    def _small_domain(self, texts: pa.Array) -> Domain | None:
        values = pc.unique(texts)
        if not 1 < len(values) <= min(SMALL_DOMAIN, self.found.size / CELLS_PER_VALUE):
            return None
        if len(encode(self.attribute.keys(values))[1]) < len(values):
            return None  # some are spellings of one value
        rare = 1 / len(texts)  # for a value that the sample lacks
        return replace(
            make_domain(len(values), sorted(values.to_pylist()), {}), log_prior_of_unnamed=np.log(rare)
        )

    def _novelty(self, belief: Posterior) -> float:
        """From the share of pairs of wrong claims that agree. A cell counts by its size, not its pairs."""
        found, count = self.found, self.witnesses
        voters = self.counts.voters
        size = (np.maximum(count, 1) / self.repeats)[found.entity]
        wrong = count[found.entity] - voters
        pairs = (belief.probability * wrong * np.maximum(wrong - 1, 0) / size).sum() + (
            belief.other * np.maximum(count - 1, 0) * self.repeats
        ).sum()
        agreeing = ((1 - belief.probability) * voters * (voters - 1) / size).sum()
        # One imagined pair that agrees, among as many as the starting value implies.
        return max((pairs - agreeing + Trust.novelty) / (agreeing + 1), FEWEST_NOVELTY)

    def _fit_listed(self, domain: Domain, belief: Posterior) -> None:
        """Refit the prior, and perhaps the confusion matrices, of a domain whose values are all named."""
        found, members, size = self.found, self.counts.members, len(domain.values)
        listed = np.flatnonzero(members >= 0)
        entity, member, probability = found.entity[listed], members[listed], belief.probability[listed]
        # A cell's "other" falls on its unclaimed values in proportion to their priors.
        left = 1 - np.bincount(entity, domain.prior[member], found.size)
        scale = np.divide(belief.other, left, out=np.zeros(found.size), where=left > 0)
        cells = (
            np.bincount(
                member, (probability - scale[entity] * domain.prior[member]) * self.repeats[entity], size
            )
            + scale @ self.repeats * domain.prior
        )
        fitted = make_domain(
            size, domain.values.to_pylist(), self.attribute.given.prior, cells + PRIOR_CELLS_PER_VALUE
        )
        self.moved = np.abs(fitted.prior - domain.prior).max()
        self.trust = replace(self.trust, domain=replace(domain, log_prior=fitted.log_prior))
        if self.confusable:
            truth = scale[:, None] * domain.prior
            truth[entity, member] = probability
            self.trust = replace(self.trust, confusion=self._confusion(truth))

    def _confusion(self, truth: Array) -> Array:
        votes, size = self.found.votes, truth.shape[1]
        claimed = self.counts.members[votes.candidate]
        counts = np.zeros((len(self.stated), size, size))
        known = truth[self.found.entity[votes.candidate]] * (self.vote_weights * (claimed >= 0))[:, None]
        np.add.at(counts, (votes.source, claimed), known)
        learned = np.isnan(self.stated)[:, None, None]
        reliability = np.where(learned, self.trust.reliability[:, None, None], ASSUMED_RELIABILITY)
        even = np.where(np.eye(size), reliability, (1 - reliability) / (size - 1))
        matrix = (counts + CONFUSION_PRIOR_CLAIMS * even) / (
            counts.sum(axis=1, keepdims=True) + CONFUSION_PRIOR_CLAIMS
        )
        return np.log(matrix / even) * learned


def _distinct_cells(found: Candidates, domain: Domain | None) -> tuple[Candidates, Array]:
    """One cell for each pattern of votes, and how many cells it stands for. Few sources make few patterns."""
    votes = found.votes
    ballots = mix(pack(votes.source, votes.weight.astype(np.float32).view(np.uint32)) + 1)
    of_candidate = mix(pack(domain.members(found) + 1 if domain else np.zeros(len(found), int), found.defect))
    np.add.at(of_candidate, votes.candidate, ballots)
    pattern = np.zeros(found.size, np.uint64)
    np.add.at(pattern, found.entity, mix(of_candidate + np.uint64(1)))
    # The search for copying counts cells itself.
    crowded = found.entity[votes.candidate[disputed_votes(found)]]
    pattern[crowded] = crowded
    _, firsts, counts = np.unique(pattern, return_index=True, return_counts=True)
    return found.of_entities(group_any(firsts, found.size)), counts[np.argsort(firsts)].astype(float)


def _checkable(found: Candidates, stated: Array, role: str) -> tuple[Candidates, Array]:
    """The candidates to learn from, and the cells that say something: of two sources, or of a known one."""
    votes = found.votes
    entity = found.entity[votes.candidate]
    witnessed, _ = unpack(sorted_distinct(pack(entity, votes.source)))
    compared = np.bincount(witnessed, minlength=found.size) > 1
    anchored = group_any(entity[~np.isnan(stated[votes.source])], found.size)
    if role == EVIDENCE and not (compared | anchored).any():
        # With a single source, only its own repeats show how often it errs.
        times = np.minimum(votes.rows, 2)
        candidate, source = np.repeat(votes.candidate, times), np.repeat(votes.source, times)
        found = replace(found, votes=Votes(candidate, source, np.ones_like(source), np.ones(len(source))))
        compared = np.bincount(found.entity[candidate], minlength=found.size) > 1
    agreed = group_any(found.entity[found.voters > 1], found.size)
    about_rows = role == RECENCY or agreed.sum() < LEAST_AGREEMENT * compared.sum()
    return found, anchored if about_rows else compared | anchored
