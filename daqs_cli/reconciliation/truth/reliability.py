"""Learning how far to trust each source from how the sources agree, by expectation maximisation."""

from collections.abc import Callable, Sequence

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.reconciliation.truth.copying import Copying, find_copying, find_mirrors, suspect_copying
from daqs_cli.reconciliation.truth.learner import ASSUMED_RELIABILITY, Learner
from daqs_cli.reconciliation.truth.posterior import Trust
from daqs_cli.threads import parallel_map

# At first a source has one standing over all attributes. Left to itself, an attribute tends to crown
# the largest gang of copiers; from that start it finds the sources that are right.
SHARED_ROUNDS, OWN_ROUNDS = 20, 50
# Suspected copying and the truth are estimated in turn. A false suspicion loses most of its weight each time.
COPYING_PASSES = 3
# How many claims' worth of belief each level puts in the level above it.
ATTRIBUTE_PRIOR_CLAIMS = 10  # an attribute, in the assumed reliability
SOURCE_PRIOR_CLAIMS = 4  # a source, in the typical source
PAIR_PRIOR_CLAIMS = 20  # a source on one attribute, in what the two standings predict
# Sources' worth of belief that the typical source is as good as the average claim: a handful shows no other.
TYPICAL_PRIOR_SOURCES = 20
# Where a vote is made twice on average, an attribute keeps an eighth of its say in a reliability. With more,
# it still drifted to a gang on public sets.
SHARING_POWER = 3
LOWEST, HIGHEST = 0.01, 0.999
# A round that moves no reliability further than this ends its phase.
SETTLED = 2e-4


def learn_trust(learners: Sequence[Learner]) -> list[Trust]:
    if not learners:
        return []
    stated = np.array([learner.stated for learner in learners])
    reliability = np.where(np.isnan(stated), ASSUMED_RELIABILITY, stated)
    attributes, eligible = [learner.found for learner in learners], np.isnan(stated).any(axis=0)
    mirrors = find_mirrors(attributes, eligible)
    # A mere suspicion also falls on good sources, so it serves only where there is nothing surer.
    copying = mirrors or suspect_copying(attributes, eligible)
    _discount(learners, copying)
    for _ in range(1 if mirrors else COPYING_PASSES):
        reliability = _fit(learners, reliability, mirrors, _from_standings, SHARED_ROUNDS)
        if not copying:
            break
        copying = find_copying(attributes, eligible, [learner.belief.probability for learner in learners])
        _discount(learners, copying)
    reliability = _fit(learners, reliability, mirrors, _per_attribute, OWN_ROUNDS)
    return [learner.learned(row) for learner, row in zip(learners, reliability, strict=True)]


def _discount(learners: Sequence[Learner], copying: Copying | None) -> None:
    for learner in learners:
        learner.discount(copying)


def _fit(
    learners: Sequence[Learner],
    reliability: Array,
    mirrors: Copying | None,
    estimate: Callable[[Array, Array], Array],
    rounds: int,
) -> Array:
    """`estimate` gives reliabilities from the claims that were right and those that were tried."""
    free = np.isnan([learner.stated for learner in learners])
    for _ in range(rounds):
        tallies = parallel_map(lambda pair: pair[0].step(pair[1]), zip(learners, reliability, strict=True))
        right, tried = np.array(tallies).swapaxes(0, 1) * free
        learned = estimate(right, tried)
        if mirrors:
            learned = _towards_record(learned, tried, mirrors)
        learned = np.where(free, learned.clip(LOWEST, HIGHEST), reliability)
        moved, reliability = np.abs(learned - reliability).max(), learned
        if moved < SETTLED and all(learner.moved < SETTLED for learner in learners):
            break
    return reliability


def _odds(probability: Array) -> Array:
    return probability / (1 - probability)


def _from_standings(right: Array, tried: Array) -> Array:
    """[attribute, source]: the attribute's odds of being right, times how far the source beats them."""
    base = (right.sum(axis=1) + ATTRIBUTE_PRIOR_CLAIMS * ASSUMED_RELIABILITY) / (
        tried.sum(axis=1) + ATTRIBUTE_PRIOR_CLAIMS
    )
    hits, claims = right.sum(axis=0), tried.sum(axis=0) + SOURCE_PRIOR_CLAIMS
    # A source with few claims is like other sources, not like the one that makes most of the claims.
    sources = (tried.sum(axis=0) / claims).sum() + TYPICAL_PRIOR_SOURCES
    typical = ((hits / claims).sum() + TYPICAL_PRIOR_SOURCES * base.mean()) / sources
    achieved = (hits + SOURCE_PRIOR_CLAIMS * typical) / claims
    expected = ((tried * base[:, None]).sum(axis=0) + SOURCE_PRIOR_CLAIMS * base.mean()) / claims
    odds = _odds(base)[:, None] * _odds(achieved) / _odds(expected)
    return odds / (1 + odds)


def _per_attribute(right: Array, tried: Array) -> Array:
    shared = _from_standings(right, tried)
    # With one attribute the standing already is this estimate, and the claims must not count twice.
    return (right + PAIR_PRIOR_CLAIMS * shared) / (tried + PAIR_PRIOR_CLAIMS) if len(right) > 1 else shared


def _towards_record(learned: Array, tried: Array, mirrors: Copying) -> Array:
    """Mirrors vouch for each other on any one attribute, and condemn whoever differs.

    So the more votes are mirrored, the more each source is judged by its record over all attributes.
    """
    claims = tried.sum(axis=0)
    record = ((learned * tried).sum(axis=0) + learned.mean(axis=0)) / (claims + 1)
    group_size = np.average(mirrors.group_sizes, weights=claims + 1)
    return record + (learned - record) / group_size**SHARING_POWER
