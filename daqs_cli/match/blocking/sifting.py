"""Drop the candidate pairs that are not worth scoring, going by the scores of some of them.

The blocks that chose the keys are a poor sample of what a large table then lists: they miss the few
common values that bring most of the pairs.
"""

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.hashing import mix
from daqs_cli.match.blocking.prefilter import PreFilter, Signatures
from daqs_cli.match.blocking.selection import (
    Sample,
    affordable,
    candidate_pairs,
    least_estimate,
    price_of_match,
)
from daqs_cli.match.model.bits import probability
from daqs_cli.match.model.profiles import record_profiles
from daqs_cli.match.model.score import Scorer
from daqs_cli.match.store import Store

SCORED_PAIRS = 30_000  # one in a thousand of them is still a number to go by


def pairs_to_score(store: Store, scorer: Scorer, sample: Sample, sampled_bits: Array) -> tuple[Array, Array]:
    signatures = Signatures.of(scorer)
    left, right = candidate_pairs(store, scorer, signatures, sample, sampled_bits)
    # Things in several tables may score low and yet be linked once they compete.
    competing = sample.records.name_field is not None and store.sources.any()
    if len(left) <= 2 * affordable(sample) or competing or sample.records.has_one_field:
        return left, right
    drawn = np.sort(mix(np.arange(SCORED_PAIRS)) % np.uint64(len(left))).astype(np.intp)
    records, (ours, theirs) = store.excerpt(left[drawn], right[drawn])
    own = scorer.on(records)
    bits = own.score(record_profiles(records), ours, theirs)
    prefilter = PreFilter.fitted(signatures if own is scorer else Signatures.of(own), ours, theirs, bits)
    matches = probability(sampled_bits)
    price = price_of_match(sample.per_row(matches), matches, len(store))
    stands_for = np.full(len(drawn), len(left) / len(drawn))
    least = least_estimate(
        prefilter.estimate(ours, theirs), stands_for, probability(bits), price, affordable(sample)
    )
    kept = np.flatnonzero(store.estimate(scorer, prefilter, left, right) >= least)
    return left.take(kept), right.take(kept)
