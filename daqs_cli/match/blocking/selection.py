"""Choose, on a sample, the keys that find the matches cheaply; then list the pairs worth scoring."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from math import prod
from operator import mul

import numpy as np

from daqs_cli.arrays import Array, sorted_distinct
from daqs_cli.hashing import mix
from daqs_cli.match.blocking.keys import (
    MOST_RECORDS_FOR_ALL_PAIRS,
    WINDOW_RECORDS,
    Key,
    Predicate,
    pack_pairs,
    unpack_pairs,
)
from daqs_cli.match.blocking.prefilter import PreFilter, Signatures
from daqs_cli.match.model.bits import probability
from daqs_cli.match.model.score import Scorer
from daqs_cli.match.prepare.records import Records
from daqs_cli.match.store import Store
from daqs_cli.types.measure import Group

MOST_PAIRS_PER_RECORD = 20  # a key that yields more costs too much to list, and needs a second predicate
MOST_COMBINED_PREDICATES = 16  # 120 keys of two, however wide the table
SAMPLED_PAIRS = 60_000  # over all keys; fixed, so that fitting takes no longer for a larger table
LEAST_SAMPLED_PAIRS_PER_KEY = 800  # with fewer, a key's yield is guesswork
# More come from one giant block, which would pass for thousands like it. A smaller share soon leaves it out.
MOST_SAMPLED_PAIRS_PER_KEY = 500_000
RANDOM_PAIRS = 20_000  # a level that one unrelated pair in a thousand reaches is seen twenty times
ENOUGH_LINKS = 3  # of one row to its entity; more add little, fewer leave a cluster in pieces
AFFORDABLE_PAIRS = 70_000  # scoring this many takes no time worth saving
# Things that score low may still be linked by their names once they compete, so more of them are scored.
AFFORDABLE_PAIRS_OF_THINGS = 250_000
# A key is used if it finds another thousandth of the matches for scoring this many pairs per record.
PAIRS_PER_RECORD_FOR_A_THOUSANDTH = 0.07
# Sorting a record or pre-filtering a pair takes about this share of scoring a pair.
LISTING_COST_IN_PAIRS = 0.05


@dataclass(frozen=True)
class Sample:
    records: Records  # those that the pairs refer to, or more
    keys: list[Key]
    left: Array
    right: Array
    found_by: Array  # [key, pair]: the chance that the key would list the pair
    stands_for: Array  # how many pairs of the whole table each represents
    random: Sequence[Array]  # the two sides of `random_pairs`
    expected_pairs: Array  # that each key lists, going by the sizes of its predicates' blocks
    slots: Array  # for each key, the most blocks that one record is in

    def per_row(self, chance: Array) -> "Sample":
        """Weighted so that each row counts about alike, given each pair's chance of being a match.

        A row needs few links to its entity. Counted by pairs, some customers with many orders would outweigh
        all the others, in the matches to find and in what finding them costs.
        """
        links = np.bincount(np.append(self.left, self.right), np.tile(chance, 2))
        spare = np.maximum(np.minimum(links[self.left], links[self.right]) / ENOUGH_LINKS, 1)
        return replace(self, stands_for=(self.stands_for / spare**2).astype(np.float32))


def _candidate_keys(predicates: Sequence[Predicate], count: int, layout: Records) -> list[Key]:
    """For `count` records. The last key has no predicates: it pairs neighbours in the order by content."""
    # A large block of one of these is one entity's, so they are keys whatever their size.
    identifying = {each.name for each in layout.fields if each is layout.name_field or each.measure.personal}
    # A wide table has enough of these to crowd out the names and addresses.
    context = {each.name for each in layout.fields if each.measure.group is Group.CONTEXT}
    every_pair, most = count * (count - 1) / 2, MOST_PAIRS_PER_RECORD * count
    neighbours = Key((), every_pair)
    if count <= MOST_RECORDS_FOR_ALL_PAIRS:
        return [neighbours]
    shared = [(at, each) for at, each in enumerate(predicates) if each.pairs]
    keys = [Key((at,), each.pairs) for at, each in shared if each.pairs <= most or each.field in identifying]
    broad = sorted(
        (item for item in shared if item[1].pairs > 2 * count),
        key=lambda item: (item[1].field in context, item[1].pairs),
    )
    for (first, one), (second, other) in combinations(broad[:MOST_COMBINED_PREDICATES], 2):
        by_chance = one.pairs * other.pairs / every_pair
        if one.field != other.field and by_chance <= most:
            # Blocks are sampled by their first predicate. A sample would miss the few values of a broad one,
            # and with them most of the pairs.
            both = (first, second) if one.pairs <= other.pairs else (second, first)
            keys.append(Key(both, by_chance + count / 2))  # and the duplicates themselves
    return [*keys, neighbours]


def random_pairs(count: int) -> tuple[Array, Array]:
    """Records are in an order fixed by content, so fixed positions are a sample by content."""
    draws = mix(np.arange(1, 2 * min(RANDOM_PAIRS, count * count) + 1)).reshape(2, -1)
    left, right = (draws % np.uint64(count)).astype(np.int32)
    return left[left != right], right[left != right]


def _sharing(keys: list[Key], records: Records, left: Array, right: Array) -> Array:
    """[key, pair]: whether the two records are in one block."""
    agree = {}
    for at in {at for key in keys for at in key.predicates}:
        hashes = records.predicate_hashes[at]
        ours, theirs = hashes.take(left, axis=1)[:, None], hashes.take(right, axis=1)[None]
        agree[at] = ((ours == theirs) & (ours != 0)).any(axis=(0, 1))
    every = np.ones(len(left), bool)
    return np.array([np.logical_and.reduce([every, *(agree[at] for at in key.predicates)]) for key in keys])


def sample_pairs(store: Store) -> Sample:
    """Whole blocks of every candidate key, so that duplicates are sampled together."""
    predicates, count = store.predicates(), len(store)
    keys = _candidate_keys(predicates, count, store.excerpt(np.arange(1))[0])
    allowance = max(SAMPLED_PAIRS / len(keys), LEAST_SAMPLED_PAIRS_PER_KEY)
    slots = np.array([prod(predicates[at].slots for at in key.predicates) for key in keys])
    listed = np.minimum([key.pairs for key in keys], WINDOW_RECORDS * count * slots)
    shares = [min(1, allowance / max(pairs, 1)) for pairs in listed]
    drawn = store.sampled(keys, shares)
    while giants := [at for at, (left, *_) in enumerate(drawn) if len(left) > MOST_SAMPLED_PAIRS_PER_KEY]:
        shares = [share / 2 if at in giants else share for at, share in enumerate(shares)]
        drawn = store.sampled(keys, shares)
    left, right = unpack_pairs(
        sorted_distinct(np.concatenate([pack_pairs(left, right) for left, right, _ in drawn]))
    )
    records, (ours, theirs, *random) = store.excerpt(left, right, *random_pairs(count))
    chances = np.array([chance for *_, chance in drawn], np.float32)
    found_by = _sharing(keys, records, ours, theirs) * chances[:, None]
    if count > MOST_RECORDS_FOR_ALL_PAIRS:
        found_by[-1] = right - left <= WINDOW_RECORDS
    missed = reduce(
        mul, (1 - chance * np.float32(share) for chance, share in zip(found_by, shares, strict=True))
    )
    stands_for = 1 / np.maximum(1 - missed, np.float32(min(shares)))
    return Sample(records, keys, ours, theirs, found_by, stands_for, random, listed, slots)


def affordable(sample: Sample) -> int:
    return AFFORDABLE_PAIRS_OF_THINGS if sample.records.name_field else AFFORDABLE_PAIRS


def price_of_match(sample: Sample, matches: Array, count: int) -> float:
    """How many pairs it is worth scoring to find one more."""
    for_a_thousandth = max(PAIRS_PER_RECORD_FOR_A_THOUSANDTH * count, AFFORDABLE_PAIRS)
    return 1000 * for_a_thousandth / float(sample.stands_for @ matches + 1)


def least_estimate(estimates: Array, pairs: Array, matches: Array, price: float, free: int) -> float:
    """The cut-off past which the matches gained are not worth the pairs scored. So many pairs are `free`."""
    order = np.argsort(-estimates, kind="stable")
    scored = np.cumsum(pairs[order])
    profit = price * np.cumsum((pairs * matches)[order]) - scored
    last = max(int(profit.argmax()), int(np.searchsorted(scored, free)))
    # Halfway to the next, since the whole table has matches below the least that was sampled.
    return float(estimates[order[last : last + 2]].mean()) if last < len(order) - 1 else -np.inf


def _chosen_keys(sample: Sample, matches: Array, passes: Array, price: float, count: int) -> list[int]:
    """Greedily, by matches not yet found for the cost of listing and scoring."""
    # A sample of a key's blocks mostly misses the few large ones, which hold most of its pairs.
    listed = np.maximum(sample.found_by @ sample.stands_for, sample.expected_pairs / 2)
    listing = LISTING_COST_IN_PAIRS * (count * sample.slots + listed)
    found_by, unlisted, matches = sample.found_by[:, passes], sample.stands_for[passes], matches[passes]
    chosen: list[int] = []
    spent = 0.0
    while len(chosen) < len(sample.keys):
        costs = listing + found_by @ unlisted
        value = (found_by @ (unlisted * matches) + 1e-6) / costs
        value[chosen] = -1
        best = int(value.argmax())
        spent += costs[best]
        if chosen and value[best] * price < 1 and spent > affordable(sample):
            break
        chosen.append(best)
        unlisted = unlisted * (1 - found_by[best])
    return chosen


def candidate_pairs(
    store: Store, scorer: Scorer, signatures: Signatures, sample: Sample, bits: Array
) -> tuple[Array, Array]:
    """The pairs of the whole input that may be worth scoring. `bits` are the scores of the sampled pairs."""
    count, matches = len(store), probability(bits)
    if not len(bits):
        return sample.left, sample.right
    sample = sample.per_row(matches)
    prefilter = PreFilter.fitted(signatures, sample.left, sample.right, bits)
    estimates = prefilter.estimate(sample.left, sample.right)
    price = price_of_match(sample, matches, count)
    least = least_estimate(estimates, sample.stands_for, matches, price, affordable(sample))
    if sample.records.has_one_field:  # all unequal pairs are estimated alike, so only the keys can sort them
        least = -np.inf
    chosen = _chosen_keys(sample, matches, estimates >= least, price, count)
    listed = 1 - np.prod(1 - sample.found_by[chosen], axis=0)
    least = least_estimate(estimates, sample.stands_for * listed, matches, price, affordable(sample))
    prefiltered = store.prefiltered(scorer, prefilter, least, [sample.keys[at] for at in chosen])
    return unpack_pairs(sorted_distinct(np.concatenate(prefiltered)))
