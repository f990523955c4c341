"""Choose, on a sample, the keys that find the matches cheaply; then list the pairs worth scoring."""

from dataclasses import dataclass

import numpy as np

from daqs_cli.arrays import Array, parallel_map, sorted_distinct
from daqs_cli.match.keys import WINDOW, Key, candidate_keys, key_pairs
from daqs_cli.match.records import Records
from daqs_cli.match.score import PAIRS_AT_ONCE, Scorer

SAMPLED_PAIRS = 100_000
AFFORDABLE_PAIRS = 100_000  # scoring this many takes no time worth saving
# A key is bought if it finds a thousandth of the matches for the cost of scoring this many pairs per record.
PRICE_OF_A_THOUSANDTH = 0.5
LISTING_COST = 0.05  # of sorting a record or screening a pair, beside scoring a pair
SCREENED_OUT_MATCHES = 0.0005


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
    allowance = SAMPLED_PAIRS / len(keys) if len(keys) > 1 else np.inf if count <= 1000 else SAMPLED_PAIRS
    listed = [min(key.pairs, WINDOW * count * np.prod([len(p.hashes) for p in key.parts])) for key in keys]
    shares = [min(1, allowance / max(pairs, 1)) for pairs in listed]
    drawn = parallel_map(lambda at: key_pairs(keys[at], count, shares[at], at), range(len(keys)))
    left, right = unpack(sorted_distinct(np.concatenate([pack(left, right) for left, right, _ in drawn])))
    known: dict[int, Array] = {}
    found_by = np.array(
        [key.agree(left, right, known) * np.float32(d[2]) for key, d in zip(keys, drawn, strict=True)]
    )
    if len(keys) > 1:
        found_by[-1] = right - left <= WINDOW
    missed = np.prod(1 - found_by * np.array(shares, np.float32)[:, None], axis=0)
    return Sample(keys, left, right, found_by, 1 / np.maximum(1 - missed, min(shares)))


class Screen:
    """A quick look at a pair: how rare the values are on which it agrees exactly."""

    def __init__(self, scorer: Scorer) -> None:
        fields = scorer.records.fields
        # One row of each matrix fits a cache line, so a pair costs three reads from memory.
        self.marks = np.empty((len(scorer.records), len(fields)), np.uint16)
        self.bits = np.empty(self.marks.shape, np.uint8)
        for at, (field, rarity) in enumerate(zip(fields, scorer.rarities, strict=True)):
            self.marks[:, at] = field.values.hashes.astype(np.uint16)[field.codes[0]]
            self.bits[:, at] = np.append(np.rint(rarity.of_match), 0).astype(np.uint8)[field.codes[0]]

    def agreement(self, left: Array, right: Array) -> Array:
        totals = np.empty(len(left), np.int16)
        for start in range(0, len(left), PAIRS_AT_ONCE):
            some = slice(start, start + PAIRS_AT_ONCE)
            agreed = self.marks.take(left[some], axis=0) == self.marks.take(right[some], axis=0)
            totals[some] = np.einsum("pf->p", self.bits.take(left[some], axis=0) * agreed, dtype=np.int16)
        return totals


def _least_agreement(agreement: Array, stands_for: Array, matches: Array) -> int:
    """The highest cut-off that loses next to no matches, or lower while the pairs stay affordable."""
    lost = np.cumsum(np.bincount(agreement, stands_for * matches, 1))
    harmless = int((lost <= SCREENED_OUT_MATCHES * lost[-1]).sum())
    kept = np.cumsum(np.bincount(agreement, stands_for, 1)[::-1])[::-1]
    return min(harmless, int((kept > AFFORDABLE_PAIRS).sum()))


def _chosen_keys(sample: Sample, matches: Array, passes: Array, count: int) -> list[Key]:
    """Greedily, by matches not yet found for the cost of listing and scoring."""
    listing = LISTING_COST * (count + sample.found_by @ sample.stands_for)
    found_by, unlisted, matches = sample.found_by[:, passes], sample.stands_for[passes], matches[passes]
    per_match = 1000 * max(PRICE_OF_A_THOUSANDTH * count, AFFORDABLE_PAIRS) / ((unlisted * matches).sum() + 1)
    chosen: list[int] = []
    spent = 0.0
    while len(chosen) < len(sample.keys):
        gains, costs = found_by @ (unlisted * matches), listing + found_by @ unlisted
        value = (gains + 1e-6) / costs
        value[chosen] = -1
        best = int(value.argmax())
        spent += costs[best]
        if chosen and value[best] * per_match < 1 and spent > AFFORDABLE_PAIRS:
            break
        chosen.append(best)
        unlisted = unlisted * (1 - found_by[best])
    return [sample.keys[at] for at in chosen]


def candidate_pairs(scorer: Scorer, sample: Sample, matches: Array) -> tuple[Array, Array]:
    count, screen = len(scorer.records), Screen(scorer)
    agreement = screen.agreement(sample.left, sample.right)
    least = _least_agreement(agreement, sample.stands_for, matches)

    def screened(key: Key) -> Array:
        left, right, _ = key_pairs(key, count)
        passes = screen.agreement(left, right) >= least
        return pack(left[passes], right[passes])

    keys = _chosen_keys(sample, matches, agreement >= least, count)
    return unpack(sorted_distinct(np.concatenate(parallel_map(screened, keys))))
