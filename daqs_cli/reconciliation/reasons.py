"""Why each golden value won."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from daqs_cli.arrays import TIE, Array, group_any, group_max, pick
from daqs_cli.reconciliation.candidates.gather import Defect
from daqs_cli.reconciliation.cells import COMBINED, OPT_OUT, RULED, SURVIVES, VERIFIED, Cells

# In order of precedence.
REASONS = {
    "baseline": "chosen by the --strategy that you named",
    "cost": "less likely than another, but your workload makes this mistake cheaper",
    "workload": "the cheapest for your workload's queries",
    "none": "no source has a value",
    "verified": "verified by you",
    "opt-out": "an opt-out, a death or a move survives a merge",
    "working": "the other addresses have bounced or only forward",
    "combined": "all the values, joined or added up",
    "rule": "by the column's rule, such as the earliest date or the source that you named",
    "survivor": "the key of the oldest record, into which the others are merged",
    "caution": "an answer that is not understood may be an opt-out",
    "address": "goes with the rest of its address, its amount or its label, all from one row",
    "only": "the only value given",
    "tie": "a tie, which goes to the newest row if dates show it",
    "newest": "from the newest row",
    "intact": "the other values are filler, initials or damaged copies",
    "likeliest": "the likeliest, given how reliable its sources are",
}
DEFECTS = {
    Defect.NONE: None,
    Defect.OUTDATED: "outdated",
    Defect.OVERRULED: "overruled by an opt-out",
    Defect.MASKED: "a forwarding address",
    Defect.BOUNCED: "bounced",
    Defect.TYPO: "a damaged copy",
    Defect.DUMMY: "shared by many entities",
    Defect.UNCLAIMED: "given by no source",
    Defect.INVALID: "not a valid value",
    Defect.FILLER: "filler",
}


def chosen_for_cost(cells: Cells, chosen: Array) -> Array:
    likeliest = group_max(cells.found.entity, cells.probability, cells.found.size, 0)
    return (chosen != cells.default) & (cells.confidence(chosen) < likeliest - TIE)


def reason_codes(cells: Cells, chosen: Array, by_baseline: bool) -> Array:
    """For each entity, a place in REASONS."""
    found = cells.found

    def any_of(candidates: Array) -> Array:
        return group_any(found.entity[candidates], found.size)

    beaten = (found.defect != Defect.UNCLAIMED) & (chosen[found.entity] != np.arange(len(found)))
    competitor = beaten & (found.defect == Defect.NONE)
    holds = {
        "baseline": by_baseline & any_of(beaten) & ~cells.settled,
        "cost": chosen_for_cost(cells, chosen),
        "workload": chosen != cells.default,
        "none": (chosen < 0) & ~any_of(beaten),
        "verified": cells.settled_by == VERIFIED,
        "opt-out": cells.settled_by == OPT_OUT,
        "combined": cells.settled_by == COMBINED,
        "rule": cells.settled_by == RULED,
        "survivor": cells.settled_by == SURVIVES,
        "caution": any_of(found.defect == Defect.OVERRULED),
        "address": cells.by_address,
        "only": ~any_of(beaten) & (pick(found.defect, chosen, 0) != Defect.UNCLAIMED),
        "working": any_of(found.defect == Defect.BOUNCED)
        | (any_of(beaten & (found.defect == Defect.MASKED)) & ~cells.settled),
        "tie": any_of(
            competitor & (np.abs(cells.probability - cells.confidence(chosen)[found.entity]) <= TIE)
        ),
        "newest": any_of(found.defect == Defect.OUTDATED) & ~any_of(competitor),
        "intact": any_of(beaten) & ~any_of(competitor) & (pick(found.defect, chosen, 0) == Defect.NONE),
        "likeliest": np.ones(found.size, bool),
    }
    return np.argmax([holds[reason] for reason in REASONS], axis=0)


def describe_candidates(
    cells: Cells, entity: int, sources: Sequence[str], source_of_row: Array
) -> list[dict[str, Any]]:
    """One entity's candidates, the likeliest first."""
    found = cells.found
    own = np.arange(*np.searchsorted(found.entity, [entity, entity + 1]))
    votes = slice(*np.searchsorted(found.votes.candidate, [own[0], own[-1] + 1])) if len(own) else slice(0)
    rows = np.flatnonzero(
        np.isin(found.of_row, own[found.defect[own] > Defect.UNCLAIMED])
    )  # these cast no vote
    claimed_by: dict[int, set[str]] = {candidate: set() for candidate in own.tolist()}
    claimed = np.append(found.votes.candidate[votes], found.of_row[rows]).tolist()
    for candidate, source in zip(
        claimed, np.append(found.votes.source[votes], source_of_row[rows]), strict=True
    ):
        claimed_by[candidate].add(sources[source])
    if cells.settled_by[entity] == COMBINED:  # its parts have not lost, and their sources are its own
        own = cells.default[[entity]]
        claimed_by = {int(own[0]): set().union(*claimed_by.values())}
    described = [
        {
            "value": value,
            "probability": float(cells.probability[candidate]),
            "sources": sorted(claimed_by[candidate]),
            "flaw": DEFECTS[found.defect[candidate]],
        }
        for candidate, value in zip(own.tolist(), found.texts(own).to_pylist(), strict=True)
    ]
    return sorted(described, key=lambda each: -each["probability"])
