"""One attribute of every entity: its candidates, their probabilities, and the choice without a workload."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import TIE, Array, best_of, group_any, pick, ranks
from daqs_cli.reconciliation.attributes import Attribute
from daqs_cli.reconciliation.candidates.gather import Candidates, Defect, gather_candidates
from daqs_cli.reconciliation.candidates.survivorship import apply_survivorship_rules
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.reconciliation.cost.value_classes import offer_declared_values
from daqs_cli.reconciliation.truth.posterior import Trust, posterior_of_all
from daqs_cli.reconciliation.workload.queries import Comparison
from daqs_cli.types.catalog import CONSENT
from daqs_cli.types.consent.answers import opted_out

OPT_OUT, VERIFIED = 1, 2
RULED, COMBINED, SURVIVES = (
    100,
    101,
    102,
)  # by a rule of `rules.py`, which never touches a cell that is settled


@dataclass(frozen=True)
class Cells:
    attribute: Attribute
    trust: Trust
    found: Candidates
    probability: Array  # by candidate
    other: Array  # by entity, as are the rest
    default: Array  # a candidate, or -1 for an empty cell
    settled_by: Array  # what settles the cell, such as OPT_OUT or VERIFIED; else 0
    by_address: Array  # the default was changed to go with the other values of its row
    not_summed: int = 0  # the entities whose values the rule `sum` could not add up

    @cached_property
    def settled(self) -> Array:
        """The entities whose value no cost or baseline may change: an opt-out, verified, or by a rule."""
        return self.settled_by > 0

    def confidence(self, chosen: Array) -> Array:
        return pick(self.probability, chosen, 0)

    def likeliest(self) -> Array:
        """The likeliest candidate; the default where that is as likely."""
        found, likeliest = self.found, self.default.copy()
        competitors = np.flatnonzero(found.contested | (self.default[found.entity] < 0))
        competitors = competitors[
            self.probability[competitors] > self.confidence(self.default[found.entity[competitors]]) + TIE
        ]
        best = best_of(found.entity[competitors], found.size, self.probability[competitors])
        likeliest[best >= 0] = competitors[best[best >= 0]]
        return likeliest

    def ruled(self, entities: Array, chosen: Array, by: int = RULED) -> "Cells":
        """Settle some entities' cells."""
        settled_by, cells = self.settled_by.copy(), self.defaulting_to(entities, chosen)
        settled_by[entities] = by
        return replace(cells, settled_by=settled_by)

    def combined(self, entities: Array, values: pa.Array) -> "Cells":
        """Settle each of some entities on a new value, which is as likely as all its claims together."""
        old, found = self.found, self.found.with_unclaimed(entities, values, np.arange(len(values)))
        moved = ranks(np.argsort(np.append(old.entity, entities), kind="stable"))
        kept, added = moved[: len(old)], moved[len(old) :]
        found.defect[added] = Defect.NONE
        probability = np.zeros(len(found))
        probability[kept] = self.probability * ~group_any(entities, old.size)[old.entity]
        probability[added] = 1 - self.other[entities]
        cells = replace(self, found=found, probability=probability, default=pick(kept, self.default, -1))
        return cells.ruled(entities, added, COMBINED)

    def defaulting_to(self, entities: Array, chosen: Array) -> "Cells":
        """Set the default of some entities, and let no other candidate of theirs be likelier."""
        default = self.default.copy()
        default[entities] = np.where(self.settled[entities], default[entities], chosen)
        if self.trust.exact:
            return replace(self, default=default)
        entity = self.found.entity
        ruled = np.flatnonzero(group_any(entities, self.found.size)[entity])
        excess = np.maximum(self.probability[ruled] - self.confidence(default[entity[ruled]]), 0)
        probability = self.probability.copy()
        probability[ruled] -= excess
        other = self.other + np.bincount(entity[ruled], excess, self.found.size)
        return replace(self, default=default, probability=probability, other=other)


def score_cells(
    claims: Claims, attribute: Attribute, trust: Trust, times: Array | None, tests: Sequence[Comparison]
) -> Cells:
    found = apply_survivorship_rules(claims, attribute, gather_candidates(claims, attribute), times)
    ruled = group_any(
        found.entity[(found.defect > Defect.NONE) & (found.defect < Defect.UNCLAIMED)], found.size
    )
    found = offer_declared_values(found, attribute, trust, tests)
    belief = posterior_of_all(found, trust)
    # A declared value that nobody claims may win on its probability, but fills no cell that was empty.
    eligible, defect = None, found.defect
    if (unclaimed := defect == Defect.UNCLAIMED).any():
        claimed = group_any(found.entity[found.votes.candidate], found.size)
        eligible, defect = ~unclaimed | (claimed & ~ruled)[found.entity], np.where(unclaimed, 0, defect)
    settled_by = _settling_rules(claims, attribute, found)
    default = best_of(
        found.entity, found.size, settled_by, -defect, belief.probability, -found.defect, among=eligible
    )
    by_address = np.zeros(found.size, bool)
    cells = Cells(
        attribute,
        trust,
        found,
        belief.probability,
        belief.other,
        default,
        pick(settled_by, default, 0),
        by_address,
    )
    if len(mended := np.unique(found.entity[found.defect == Defect.BOUNCED])):
        cells = cells.ruled(mended, default[mended])  # no cost or rule may bring the bounced address back
    return cells.defaulting_to(np.flatnonzero(ruled), default[ruled]) if ruled.any() else cells


def _settling_rules(claims: Claims, attribute: Attribute, found: Candidates) -> Array:
    settled_by = np.zeros(len(found), np.int8)
    if attribute.column.role == CONSENT:
        refuses = opted_out(attribute.name, found.written.take(found.row))
        settled_by[refuses & (found.defect != Defect.UNCLAIMED)] = OPT_OUT
    settled_by[found.votes.candidate[found.votes.source == claims.verified]] = VERIFIED
    return settled_by
