"""Which pairs need a look, merged or not, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.match.blocking import pack
from daqs_cli.match.cluster import Links, connect
from daqs_cli.match.duplicates import Matching, RowPairs
from daqs_cli.match.explanation import MISSING, PairWeight, record_numbers, weigh_pairs
from daqs_cli.match.score import probability

DOUBTFUL = 0.05  # the chance of being wrong from which a merge, or the lack of one, is worth a person's time
MOST_DOUBTS = 1000  # a day's work; deciding them brings up the next
SWAYED = 2  # bits; other rows that move a pair's weight by less are not worth a mention
FIELDS_IN_A_REASON = 3  # of each kind


@dataclass(frozen=True)
class Doubt:
    left: int  # positions among the rows of all tables
    right: int
    merged: bool
    probability: float  # that the two are one entity, given the other rows of each
    reason: str


def _weak_merges(matching: Matching, same: RowPairs) -> Links:
    """Those on which an entity hangs: the best weak link between parts that nothing sure holds together."""
    merged, labels = matching.clustering.merged, matching.clustering.labels
    is_weak = probability(-merged.bits) > DOUBTFUL
    weak, shaky = merged[is_weak], np.zeros(len(labels), bool)
    shaky[labels[weak.left]] = True
    sure = merged[~is_weak & shaky[labels[merged.left]]]
    decided = record_numbers(matching.scorer.records)[np.array(same, int).reshape(-1, 2).T]
    alone = np.arange(len(labels), dtype=np.int32)
    parts = connect(alone, np.append(sure.left, decided[0]), np.append(sure.right, decided[1]))
    weak = weak[parts[weak.left] != parts[weak.right]]
    weak = weak[np.argsort(-weak.bits, kind="stable")]
    return weak[np.unique(pack(parts[weak.left], parts[weak.right]), return_index=True)[1]]


def reason_for(weight: PairWeight, bits: float | None = None) -> str:
    """What agrees, what is close and what differs, the weightiest first.

    `bits` is the weight that clustering gave the pair, with the other rows of both sides.
    """
    fields = sorted((f for f in weight.fields if f.level != MISSING), key=lambda field: -abs(field.bits))
    same = [field.name for field in fields if field.level == "same"]
    different = [field.name for field in fields if field.level == "different"]
    close = [f"{field.name}: {field.level}" for field in fields if field.level not in ("same", "different")]
    parts = [f"same {', '.join(same[:FIELDS_IN_A_REASON])}"] if same else []
    parts += close[:FIELDS_IN_A_REASON]
    parts += [f"different {', '.join(different[:FIELDS_IN_A_REASON])}"] if different else []
    if weight.probability < 1 - DOUBTFUL:
        if weight.rival:
            parts.append(f"may be {weight.rival}")
        elif not different:
            parts.append("little else to go by")
    if bits is not None and abs(bits - weight.bits) > SWAYED:
        parts.append(f"their entities' other rows speak {'for' if bits > weight.bits else 'against'} it")
    return "; ".join(parts)


def find_doubts(matching: Matching, same: RowPairs = ()) -> tuple[list[Doubt], int]:
    """The most important doubts, and how many there are in all. `same` are the user's decisions.

    A doubt's importance is its chance of being wrong, times the pairs of rows that would be wrong with it.
    """
    labels, apart = matching.clustering.labels, matching.clustering.apart
    weak = _weak_merges(matching, same)
    links = Links.joined([weak, apart[probability(apart.bits) > DOUBTFUL]])
    merged, sizes = np.arange(len(links)) < len(weak), np.bincount(labels)
    ours, theirs, chance = sizes[labels[links.left]], sizes[labels[links.right]], probability(links.bits)
    importance = np.where(merged, (1 - chance) * (ours - 1), chance * ours * theirs)
    first = np.lexsort((pack(links.left, links.right), -importance))[:MOST_DOUBTS]
    left, right = in_input_order(matching, links[first])
    weights = weigh_pairs(matching.scorer, left, right)
    reasons = map(reason_for, weights, links.bits[first].tolist())
    described = zip(left, right, merged[first].tolist(), chance[first].tolist(), reasons, strict=True)
    return [Doubt(*parts) for parts in described], len(links)


def in_input_order(matching: Matching, links: Links) -> tuple[Sequence[int], Sequence[int]]:
    """The two rows of each link, the earlier one first."""
    rows: Array = matching.scorer.records.input_rows[np.array([links.left, links.right])]
    return rows.min(axis=0).tolist(), rows.max(axis=0).tolist()
