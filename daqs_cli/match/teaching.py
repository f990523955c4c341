"""Learn from the user's decisions, so that like pairs settle themselves.

The lesson is a Bayesian logistic regression on the traits of a pair, with the pair's score as its offset.
"""

from dataclasses import replace

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.match import tuning
from daqs_cli.match.blocking.keys import pack_pairs
from daqs_cli.match.cluster import Clustering, Links
from daqs_cli.match.doubts import Cases, Doubts
from daqs_cli.match.model.bits import probability
from daqs_cli.match.model.compare import compare
from daqs_cli.match.model.profiles import Profiles
from daqs_cli.match.model.score import Scorer
from daqs_cli.match.store import Store

FITTING_ROUNDS = 50  # each is a step that cannot overshoot, and the weights hardly move after these


def _chance_of_same(bits: Array) -> Array:
    return probability(bits / tuning.OVERSTATEMENT)


def _information(bits: Array) -> Array:
    """What an answer tells of its pair's true score, as a precision."""
    chance = _chance_of_same(bits)
    return chance * (1 - chance) * (np.log(2) / tuning.OVERSTATEMENT) ** 2


def _gram(traits: Array, weights: Array) -> Array:
    return (traits.T * weights) @ traits


def _prior_precision(doubtful: Array) -> Array:
    """Given the traits of the doubtful pairs. It takes more to move a trait that most of them have."""
    each = _information(np.zeros(len(doubtful))) * tuning.PSEUDO_ANSWERS / max(len(doubtful), 1)
    return np.eye(doubtful.shape[1]) / tuning.LESSON_BITS**2 + _gram(doubtful, each)


def fit_weights(prior: Array, traits: Array, bits: Array, same: Array) -> Array:
    """The likeliest weights, if any answer may be a slip: one that nothing else bears out counts little."""
    weights, sign = np.zeros(traits.shape[1]), np.where(same, 1, -1)
    step = np.linalg.inv(prior + _gram(traits, _information(np.zeros(len(bits)))))
    for _ in range(FITTING_ROUNDS):
        agreeing = _chance_of_same(sign * (bits + traits @ weights))
        meant = (1 - tuning.SLIPS) * agreeing / ((1 - tuning.SLIPS) * agreeing + tuning.SLIPS / 2)
        pull = sign * meant * (1 - agreeing) * np.log(2) / tuning.OVERSTATEMENT
        weights += step @ (traits.T @ pull - prior @ weights)
    return weights


def _bits_of_links(links: Links, left: Array, right: Array, otherwise: Array) -> Array:
    wanted, known = pack_pairs(left, right), pack_pairs(links.left, links.right)
    found = np.flatnonzero(np.isin(known, wanted))
    bits = dict(zip(known[found].tolist(), links.bits[found].tolist(), strict=True))
    return np.array([bits.get(*each) for each in zip(wanted.tolist(), otherwise.tolist(), strict=True)])


def learn(
    store: Store, scorer: Scorer, links: Links, clustering: Clustering, joined: Array, parted: Array
) -> tuple[Scorer, Array]:
    """The scorer with the lesson of these pairs of records, and the precision of the lesson's weights.

    An answer is held against what clustering weighed: two entities, two parts of one, or else the two rows.
    """
    answered = np.sort(np.concatenate([joined, parted], axis=1), axis=0)
    order = np.argsort(pack_pairs(*answered), kind="stable")  # so that the order of the rows changes no sum
    (left, right), same, count = answered[:, order], order < joined.shape[1], len(order)
    doubts = Doubts.of(clustering, joined[:, :0])
    groupings = [clustering.labels, doubts.parts, np.arange(len(store))]
    ends = np.append(left, doubts.links.left), np.append(right, doubts.links.right)
    cases = Cases.of(store, scorer, groupings, *ends)
    traits, bits, prior = cases.traits[:count], cases.bits[:count], _prior_precision(cases.traits[count:])
    bits = np.where(cases.single[:count], _bits_of_links(links, left, right, bits), bits)  # with competition
    weights = fit_weights(prior * (1 + (tuning.FEW_ANSWERS / count) ** 2), traits, bits, same).round(3)
    lesson = {name: weight for name, weight in zip(cases.names, weights.tolist(), strict=True) if weight}
    precision = prior + _gram(traits, _information(bits + traits @ weights))
    return replace(scorer, model=replace(scorer.model, lesson=lesson)), precision


def best_questions(
    doubts: Doubts, traits: Array, precision: Array | None, askable: Array, count: int
) -> list[int]:
    """The positions of the doubts whose answers are expected to mend the most pairs of rows, the best first.

    Each is chosen as if those before it had been answered, which spreads them over the kinds of doubt.
    """
    bits, waiting = doubts.links.bits, askable.copy()
    information, ends = _information(bits), np.array([doubts.links.left, doubts.links.right])
    own = tuning.OWN_PAIR_WORTH * doubts.stake * _chance_of_same(np.where(doubts.merged, -bits, bits))
    at_stake = doubts.stake * information / 4  # the errors mended, for each squared bit that a score moves
    covariance = np.linalg.inv(_prior_precision(traits) if precision is None else precision)
    stakes = _gram(traits, at_stake)
    moves = traits @ covariance  # how each pair's score varies with each weight
    variance, mends = np.einsum("ij,ij->i", moves, traits), np.einsum("ij,ij->i", moves @ stakes, moves)
    chosen: list[int] = []
    while len(chosen) < count and waiting.any():
        gain = information / (1 + information * variance)
        # Rounded, so that pairs of the same traits keep their order whatever the machine.
        chosen.append(at := int(np.where(waiting, gain * mends + own, -np.inf).astype(np.float32).argmax()))
        waiting &= ~np.isin(ends, ends[:, at]).any(axis=0)  # no row is asked about twice
        # The answer takes a matrix of rank one off the covariance, so both sums follow without `moves`.
        move = covariance @ traits[at] * np.sqrt(gain[at])
        shared = traits @ move
        mends += shared * (shared * (move @ stakes @ move) - traits @ (covariance @ (2 * (stakes @ move))))
        variance -= shared**2
        covariance -= np.outer(move, move)
        # The answered pair is no longer at stake.
        mends -= at_stake[at] * (traits @ (covariance @ traits[at])) ** 2
        stakes -= at_stake[at] * np.outer(traits[at], traits[at])
    return chosen


class _LessonAlone(Scorer):
    def _score_some(self, profiles: Profiles, left: Array, right: Array) -> Array:
        return self.weigh(compare(self.records, profiles, left, right)).taught


def with_lesson(store: Store, scorer: Scorer, pairs: Links) -> Links:
    """The pairs, which were weighed without the scorer's lesson, with what it adds."""
    alone = _LessonAlone(scorer.records, scorer.model, scorer.frequencies)
    return replace(pairs, bits=pairs.bits + store.score(alone, pairs.left, pairs.right))
