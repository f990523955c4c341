"""Which pairs need a look, merged or not, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from daqs_cli.arrays import Array, pack
from daqs_cli.match import tuning
from daqs_cli.match.cluster import Links
from daqs_cli.match.doubts import DOUBTFUL, Cases, Doubts, compare_groups
from daqs_cli.match.duplicates import Matching, RowPairs
from daqs_cli.match.explain import PairWeight, conflicts_between, score_pairs
from daqs_cli.match.model.bits import probability
from daqs_cli.match.model.compare import SAME
from daqs_cli.match.model.lesson import MISSING
from daqs_cli.match.model.open_questions import OpenQuestions
from daqs_cli.match.prepare.records import record_numbers
from daqs_cli.match.teaching import best_questions
from daqs_cli.types.measure import Group

FIRST_PAIRS = 20  # ten minutes' work
CHOSEN_PAIRS = 100  # for what they teach; further down, a pair teaches little that those above it do not
MOST_REVIEW_PAIRS = 1000  # a day's work; deciding them brings up the next
EXAMPLE_MERGES = 6
SWAYED = 0.1  # other rows that move a pair's probability by less are not worth a mention
FIELDS_IN_A_REASON = 3  # of each kind


@dataclass(frozen=True)
class ReviewPair:
    left: int  # positions among the rows of all tables
    right: int
    merged: bool
    probability: float  # that the two are one entity, given the other rows of each
    reason: str


@dataclass(frozen=True)
class Review:
    """The pairs that a run shows."""

    pairs: list[ReviewPair]  # the most important of the doubtful ones
    count: int  # of all doubtful pairs
    examples: list[ReviewPair]  # merges, spread evenly from the surest to the weakest

    @classmethod
    def of(cls, matching: Matching, same: RowPairs) -> "Review":
        return cls(*review_pairs(matching, same), _example_merges(matching))


def _some(names: Sequence[str]) -> str:
    more = len(names) - FIELDS_IN_A_REASON
    return ", ".join(names[:FIELDS_IN_A_REASON]) + (f" and {more} more" if more > 0 else "")


def reason_for(weight: PairWeight, chance: float | None = None, conflicts: Sequence[str] = ()) -> str:
    """What agrees, what is close and what differs, the weightiest first.

    With the other rows of both sides, clustering gave the pair a `chance` and found these `conflicts`.
    """
    fields = sorted((f for f in weight.fields if f.level != MISSING), key=lambda field: -abs(field.bits))
    same = [field.name for field in fields if field.level == "same"]
    different = [field.name for field in fields if field.level == "different"]
    close = [f"{field.name}: {field.level}" for field in fields if field.level not in ("same", "different")]
    parts = [f"same {_some(same)}"] if same else []
    parts += close[:FIELDS_IN_A_REASON]
    parts += [f"different {_some(different)}"] if different else []
    if weight.probability < 1 - DOUBTFUL and (weight.alternative or not different):
        parts.append(f"may be {weight.alternative}" if weight.alternative else "little else to go by")
    if others := sorted(set(conflicts) - set(different)):
        parts.append(f"their other rows differ in {_some(others)}")
    elif chance is not None and abs(chance - weight.probability) > SWAYED:
        parts.append(f"their other rows speak {'for' if chance > weight.probability else 'against'} it")
    return "; ".join(parts)


def _decidable(matching: Matching, links: Links) -> Array:
    """Whether the two rows give a person anything to go by: a telling field, or how the name is spelt.

    Spelling tells of things, and of people only where the tables hold nothing but names. Another address
    does not tell whether a person has moved or has a namesake. Open questions are always asked.
    """
    alone = np.arange(len(matching.store))
    records, comparison = compare_groups(matching.store, alone, links.left, links.right)
    scored, names = matching.scorer.on(records).weigh(comparison), records.naming_fields
    spelling_tells = records.name_field is not None or len(names) == len(records.fields)
    decidable = np.full(len(links), not names)
    for pairs in OpenQuestions(records, comparison, scored.fields).found(scored.same).values():
        decidable[pairs] = True
    for field, compared, bits in zip(records.fields, comparison.fields, scored.fields, strict=True):
        if all(field is not name for name in names):
            tells_apart = records.name_field is not None or field.measure.group is Group.OWN
            decidable |= (np.abs(bits) if tells_apart else bits) >= tuning.TELLING_BITS
        elif spelling_tells:
            decidable[compared.pair[compared.level != SAME]] = True
    return decidable


def questions(matching: Matching, doubts: Doubts) -> Array:
    """The positions of the doubts that a person can decide, those that would change most first."""
    links, groupings = doubts.links, [matching.clustering.labels, doubts.parts]
    askable = _decidable(matching, links)
    traits = Cases.of(matching.store, matching.scorer, groupings, links.left, links.right).traits
    best = best_questions(doubts, traits, matching.precision, askable, CHOSEN_PAIRS)
    askable[best] = False
    return np.append(np.array(best, int), np.flatnonzero(askable))


def review_pairs(matching: Matching, same: RowPairs = ()) -> tuple[list[ReviewPair], int]:
    """The first questions, and how many there are in all. `same` are the user's decisions."""
    joined = record_numbers(matching.store.input_rows)[np.array(same, int).reshape(-1, 2).T]
    doubts = Doubts.of(matching.clustering, joined)
    links, merged = doubts.links, doubts.merged
    if not len(links):
        return [], 0
    asked, chance = questions(matching, doubts), probability(links.bits)
    first = asked[:MOST_REVIEW_PAIRS]
    pairs = {}
    for is_merged, groups in ((True, doubts.parts), (False, matching.clustering.labels)):
        chosen = first[merged[first] == is_merged]
        left, right, weights = _score_links(matching, some := links[chosen])
        conflicts = conflicts_between(matching, groups, some.left, some.right)
        for at, one, other, weight, conflict in zip(chosen, left, right, weights, conflicts, strict=True):
            likely = float(chance[at])
            pairs[at] = ReviewPair(one, other, is_merged, likely, reason_for(weight, likely, conflict))
    return [pairs[at] for at in first], len(asked) + doubts.count - len(links)


def _example_merges(matching: Matching) -> list[ReviewPair]:
    if not len(merged := matching.clustering.merged):
        return []
    places = np.linspace(0, len(merged) - 1, EXAMPLE_MERGES).astype(int)
    weakness, ends, chosen = np.sort(-merged.bits), pack(merged.left, merged.right), []
    for place in places:
        tied = np.flatnonzero(-merged.bits == weakness[place])
        chosen.append(tied[np.argsort(ends[tied])[place - np.searchsorted(weakness, weakness[place])]])
    links = merged[np.array(chosen)]
    return [
        ReviewPair(left, right, True, chance, reason_for(weight, chance))
        for left, right, weight, chance in zip(
            *_score_links(matching, links), probability(links.bits).tolist(), strict=True
        )
    ]


def _score_links(matching: Matching, links: Links) -> tuple[Sequence[int], Sequence[int], list[PairWeight]]:
    """The two rows of each link, the earlier one first, and what they weigh as a pair."""
    rows: Array = matching.store.input_rows[np.array([links.left, links.right])]
    left, right = rows.min(axis=0).tolist(), rows.max(axis=0).tolist()
    records, _ = matching.store.excerpt(links.left, links.right)
    return left, right, score_pairs(matching.scorer.on(records), left, right)
