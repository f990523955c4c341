"""The result of reconciliation, and its views: golden records, a summary, JSON, and one entity explained."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, group_any, whole
from daqs_cli.errors import DaqsError
from daqs_cli.hashing import hash_strings, mix
from daqs_cli.reconciliation.cells import Cells
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.reconciliation.cost.decision import BASELINES, baseline_choices
from daqs_cli.reconciliation.cost.pricing import CostBreakdown, Pricing, cost_breakdown, total_cost
from daqs_cli.reconciliation.others import any_filled, other_values
from daqs_cli.reconciliation.reasons import REASONS, describe_candidates, reason_codes
from daqs_cli.reconciliation.same_row import SameRow
from daqs_cli.reconciliation.summary import DECIMALS, Figures, figures_of, summarise
from daqs_cli.reconciliation.unmerged import Unmerged, count_unmerged
from daqs_cli.reconciliation.workload.model import Workload
from daqs_cli.tables.json_text import with_lists
from daqs_cli.threads import parallel_map
from daqs_cli.types.layout import unused_name
from daqs_cli.wording import excerpt

LEAST_COST = "least-cost"


def baselines_of(
    cells: Mapping[str, Cells], groups: Sequence[SameRow], ids: pa.Array, seed: int
) -> dict[str, dict[str, Array]]:
    """Each baseline's choices by attribute. Of an address it chooses the street, and the rest follows."""
    draws = mix(hash_strings(ids) ^ np.uint64(seed))
    choices = parallel_map(lambda each: baseline_choices(each, draws), cells.values())
    baselines = {}
    for strategy in BASELINES:
        chosen = {name: each[strategy] for name, each in zip(cells, choices, strict=True)}
        for group in groups:
            chosen = group.following(chosen)
        baselines[strategy] = chosen
    return baselines


@dataclass(frozen=True)
class Reconciliation:
    claims: Claims
    workload: Workload
    pricing: Pricing
    chosen: Mapping[str, Array]  # by attribute: a candidate for each entity, or -1
    strategy: str
    seed: int
    groups: Sequence[SameRow]
    amounts: Sequence[str]  # those that no rule combines
    notes: Sequence[str]  # on the settings that cannot apply

    @property
    def cells(self) -> Mapping[str, Cells]:
        return self.pricing.cells

    @cached_property
    def breakdown(self) -> CostBreakdown:
        return cost_breakdown(self.pricing, self.chosen)

    @cached_property
    def baselines(self) -> dict[str, dict[str, Array]]:
        return baselines_of(self.cells, self.groups, self.claims.ids, self.seed)

    def golden(self, with_confidence: bool = False, all_others: bool = False) -> pa.Table:
        """With `all_others`, the columns of the values that lost are there even if they are empty."""
        columns = {"entity": self.claims.ids}
        values = parallel_map(lambda name: self.cells[name].found.texts(self.chosen[name]), self.cells)
        for name, column in zip(self.cells, values, strict=True):
            columns[name] = column
            if with_confidence:
                columns[unused_name(f"{name}_confidence", [*self.cells, *columns])] = self._confidence(name)
        others = other_values(self.claims, self.cells, self.chosen)
        return pa.table(
            columns | {name: own for name, own in others.items() if all_others or any_filled(own)}
        )

    def unmerged(self) -> Unmerged:
        return count_unmerged(self.cells, self.amounts)

    def figures(self) -> Figures:
        cost = self.breakdown.total
        totals = parallel_map(
            lambda other: total_cost(self.pricing, other, self.chosen, cost), self.baselines.values()
        )
        baselines, by_cost = dict(zip(BASELINES, totals, strict=True)), self.strategy == LEAST_COST
        return figures_of(self.claims, self.pricing, self.chosen, self.breakdown, baselines, by_cost)

    def summary(self) -> dict[str, Any]:
        """Small whatever the number of entities."""
        attributes = (cells.attribute for cells in self.cells.values())
        queries = [priced.query for priced in self.pricing.queries]
        return summarise([self.figures()], attributes, queries, self.workload, self.strategy) | {
            "amounts": self.unmerged().lines()
        }

    def details(self) -> dict[str, Any]:
        """The summary, and every cell in Arrow arrays; most run parallel to `golden.entity`."""
        claims, golden, result = self.claims, self.golden(), self.summary()
        result["golden"] = {name: whole(golden[name]) for name in golden.column_names}
        result["expected_costs"] = pa.array(self.breakdown.by_entity.round(DECIMALS))
        result["cells"] = dict(zip(self.cells, parallel_map(self._cells_of, self.cells), strict=True))
        if claims.row_numbers is not None:
            rows = claims.order[claims.order < len(claims.row_numbers)]
            result["records"] = {
                "entity": claims.ids.take(claims.entity[rows]),
                "source": pa.array(claims.sources, pa.string()).take(claims.source[rows]),
                "row": claims.row_numbers.take(rows),
            }
        return result

    def to_json(self) -> dict[str, Any]:
        return with_lists(self.details())

    def why(self, entity: str) -> dict[str, dict[str, Any]]:
        """For each attribute: the value, its confidence, the reason in words, and the candidates."""
        at = pc.index(self.claims.ids, entity).as_py()
        if at < 0:
            raise DaqsError(f"no entity {excerpt(entity)}; take an id from the golden records")
        return {
            name: {
                "value": cells.found.texts(self.chosen[name][[at]])[0].as_py(),
                "confidence": self._confidence(name)[at].as_py(),
                "reason": list(REASONS.values())[self._reasons(name)[at]],
                "candidates": describe_candidates(cells, at, self.claims.sources, self.claims.source),
                "other": float(cells.other[at]),
            }
            for name, cells in self.cells.items()
        }

    def _confidence(self, name: str) -> pa.Array:
        chosen = self.chosen[name]
        return pa.array(self.cells[name].confidence(chosen).round(DECIMALS), mask=chosen < 0)

    def _reasons(self, name: str) -> Array:
        return reason_codes(self.cells[name], self.chosen[name], self.strategy != LEAST_COST)

    def _cells_of(self, name: str) -> dict[str, Any]:
        cells, chosen, reasons = self.cells[name], self.chosen[name], self._reasons(name)
        found, ids = cells.found, self.claims.ids
        disputed = group_any(found.entity[found.contested | (chosen[found.entity] < 0)], found.size)
        competitors = np.flatnonzero(disputed[found.entity])

        def differences(other: Array) -> dict[str, pa.Array]:
            differs = other != chosen
            return {"entity": ids.filter(differs), "value": found.texts(other[differs])}

        return {
            "confidence": self._confidence(name),
            "choices": {
                "entity": ids.filter(disputed),
                "reason": pa.array(list(REASONS)).take(reasons[disputed]),
                "other": pa.array(cells.other[disputed].round(DECIMALS)),
            },
            "candidates": {
                "entity": ids.take(found.entity[competitors]),
                "value": found.texts(competitors),
                "probability": pa.array(cells.probability[competitors].round(DECIMALS)),
            },
            "baselines": {strategy: differences(other[name]) for strategy, other in self.baselines.items()},
        }
