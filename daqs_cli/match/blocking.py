"""Choose, on a sample, the keys that find the matches cheaply; then list the pairs worth scoring."""

from dataclasses import dataclass
from math import prod

import numpy as np

from daqs_cli.arrays import Array, parallel_map, sorted_distinct
from daqs_cli.match.keys import ALL_PAIRS_UP_TO, WINDOW, Key, candidate_keys, key_pairs
from daqs_cli.match.records import Records
from daqs_cli.match.score import Scorer, probability
from daqs_cli.match.screen import Screen

SAMPLED_PAIRS = 100_000
AFFORDABLE_PAIRS = 100_000  # scoring this many takes no time worth saving
# A key is bought if it finds a thousandth of the matches for the cost of scoring this many pairs per record.
PRICE_OF_A_THOUSANDTH = 0.15
LISTING_COST = 0.05  # of sorting a record or screening a pair, beside scoring a pair


def pack(left: Array, right: Array) -> Array:
    return np.minimum(left, right).astype(np.int64) << 32 | np.maximum(left, right)


def unpack(pairs: Array) -> tuple[Array, Array]:
    return (pairs >> 32).astype(np.int32), pairs.astype(np.int32)


@dataclass(frozen=True)
class Sample:
    keys: list[Key]
    left: Array
    right: Array
    found_by: Array  # [key, pair]: the chance that the key would list the pair
    stands_for: Array  # how many pairs of the whole table each represents


def sample_pairs(records: Records) -> Sample:
    """Whole blocks of every candidate key, so that duplicates are sampled together."""
    keys, count = candidate_keys(records), len(records)
    allowance = SAMPLED_PAIRS / len(keys)
    listed = [min(key.pairs, WINDOW * count * prod(len(p.hashes) for p in key.parts)) for key in keys]
    shares = [min(1, allowance / max(pairs, 1)) for pairs in listed]
    drawn = parallel_map(lambda at: key_pairs(keys[at], count, shares[at], at), range(len(keys)))
    left, right = unpack(sorted_distinct(np.concatenate([pack(left, right) for left, right, _ in drawn])))
    known: dict[int, Array] = {}
    found_by = np.array(
        [key.agree(left, right, known) * np.float32(d[2]) for key, d in zip(keys, drawn, strict=True)]
    )
    if count > ALL_PAIRS_UP_TO:
        found_by[-1] = right - left <= WINDOW
    missed = np.prod(1 - found_by * np.array(shares, np.float32)[:, None], axis=0)
    return Sample(keys, left, right, found_by, 1 / np.maximum(1 - missed, np.float32(min(shares))))


def _least_estimate(estimates: Array, pairs: Array, matches: Array, price: float) -> float:
    """The cut-off past which the matches gained are not worth the pairs scored."""
    order = np.argsort(-estimates, kind="stable")
    scored = np.cumsum(pairs[order])
    profit = price * np.cumsum((pairs * matches)[order]) - scored
    last = max(int(profit.argmax()), int(np.searchsorted(scored, AFFORDABLE_PAIRS)))
    return float(estimates[order[last]]) if last < len(order) - 1 else -np.inf


def _chosen_keys(sample: Sample, matches: Array, passes: Array, price: float, count: int) -> list[int]:
    """Greedily, by matches not yet found for the cost of listing and scoring."""
    listing = LISTING_COST * (count + sample.found_by @ sample.stands_for)
    found_by, unlisted, matches = sample.found_by[:, passes], sample.stands_for[passes], matches[passes]
    chosen: list[int] = []
    spent = 0.0
    while len(chosen) < len(sample.keys):
        costs = listing + found_by @ unlisted
        value = (found_by @ (unlisted * matches) + 1e-6) / costs
        value[chosen] = -1
        best = int(value.argmax())
        spent += costs[best]
        if chosen and value[best] * price < 1 and spent > AFFORDABLE_PAIRS:
            break
        chosen.append(best)
        unlisted = unlisted * (1 - found_by[best])
    return chosen


def candidate_pairs(scorer: Scorer, sample: Sample, bits: Array) -> tuple[Array, Array]:
    """`bits` are the weights of the sampled pairs."""
    count, matches = len(scorer.records), probability(bits)
    if not len(bits):
        return sample.left, sample.right
    screen = Screen(scorer, sample.left, sample.right, bits)
    estimates = screen.estimate(sample.left, sample.right)
    price = (
        1000 * max(PRICE_OF_A_THOUSANDTH * count, AFFORDABLE_PAIRS) / float(sample.stands_for @ matches + 1)
    )
    least = _least_estimate(estimates, sample.stands_for, matches, price)
    chosen = _chosen_keys(sample, matches, estimates >= least, price, count)
    listed = 1 - np.prod(1 - sample.found_by[chosen], axis=0)
    least = _least_estimate(estimates, sample.stands_for * listed, matches, price)

    def screened(at: int) -> Array:
        left, right, _ = key_pairs(sample.keys[at], count)
        passes = screen.estimate(left, right) >= least
        return pack(left[passes], right[passes])

    return unpack(sorted_distinct(np.concatenate(parallel_map(screened, chosen))))
