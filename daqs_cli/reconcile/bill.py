"""What a set of golden records is expected to cost, and where the cost falls."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.reconcile.pricing import Pricing
from daqs_cli.reconcile.queries import Query

KINDS = ("missed", "wrongly_selected", "misrepresented")


@dataclass(frozen=True)
class Bill:
    by_entity: Array
    by_attribute: dict[str, float]
    by_query: dict[str, dict[str, Any]]

    @property
    def total(self) -> float:
        return float(self.by_entity.sum())

    @property
    def by_kind(self) -> dict[str, float]:
        return {kind: sum(costs[kind] for costs in self.by_query.values()) for kind in KINDS if self.by_query}


def bill(pricing: Pricing, chosen: Mapping[str, Array]) -> Bill:
    """Without queries, each wrong value costs 1."""
    by_entity, by_attribute, by_query = np.zeros(pricing.size), dict.fromkeys(chosen, 0.0), {}
    if not pricing.queries:
        for name, cells in pricing.cells.items():
            wrong = (1 - cells.confidence(chosen[name])) * (chosen[name] >= 0)
            by_entity += wrong
            by_attribute[name] = float(wrong.sum())
    for query, charges in pricing.charges(chosen):
        by_entity += charges.total()
        missed = float((charges.missed * ~charges.selected).sum())
        wrongly_selected = float((charges.wrongly_selected * charges.selected).sum())
        shown = {
            name: float((cost * charges.selected).sum()) for name, cost in charges.misrepresented.items()
        }
        for name, cost in shown.items():
            by_attribute[name] += cost
        for name in query.tested:  # the attributes of a condition share the blame for it
            by_attribute[name] += (missed + wrongly_selected) / len(query.tested)
        by_query[query.name] = dict(
            zip(KINDS, (missed, wrongly_selected, sum(shown.values(), 0.0)), strict=True)
        )
    return Bill(by_entity, by_attribute, by_query)


def break_even(query: Query, confidence: Mapping[str, float]) -> float | None:
    """The probability of the condition above which selecting an entity pays (EC.3); None if it never does."""
    shown = query.cost_if_misrepresented.items()
    spoilt = sum(cost * (1 - confidence[name]) for name, cost in shown if name not in query.tested)
    # Compared before dividing, as in EC9: the paper's fraction misleads when its denominator is negative.
    if query.cost_if_missed <= spoilt or not query.tested:
        return None
    return query.cost_if_wrongly_selected / (query.cost_if_missed + query.cost_if_wrongly_selected - spoilt)
