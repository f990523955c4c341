"""The result of reconciliation, and its views: golden records, a summary, JSON, and one entity explained."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, parallel_map
from daqs_cli.errors import DaqsError
from daqs_cli.reconcile.baselines import BASELINES, baseline
from daqs_cli.reconcile.bill import Bill, bill, break_even
from daqs_cli.reconcile.candidates import Flaw
from daqs_cli.reconcile.cells import Cells
from daqs_cli.reconcile.claims import Claims, unused_name
from daqs_cli.reconcile.pricing import Pricing
from daqs_cli.reconcile.reasons import REASONS, chosen_for_cost, describe_candidates, reason_codes
from daqs_cli.reconcile.workload import Workload
from daqs_cli.tables.terminal import excerpt

LEAST_COST = "least-cost"
DECIMALS = 6
COSTLIEST_LISTED = 10


@dataclass(frozen=True)
class Reconciliation:
    claims: Claims
    workload: Workload
    pricing: Pricing
    chosen: Mapping[str, Array]  # by attribute: a candidate for each entity, or -1
    strategy: str
    seed: int

    @property
    def cells(self) -> Mapping[str, Cells]:
        return self.pricing.cells

    @cached_property
    def bill(self) -> Bill:
        return bill(self.pricing, self.chosen)

    @cached_property
    def baselines(self) -> dict[str, dict[str, Array]]:
        def choose(strategy: str) -> dict[str, Array]:
            return {
                name: baseline(strategy, cells, self.claims.ids, self.seed)
                for name, cells in self.cells.items()
            }

        return dict(zip(BASELINES, parallel_map(choose, BASELINES), strict=True))

    def golden(self, with_confidence: bool = False) -> pa.Table:
        columns = {"entity": self.claims.ids}
        values = parallel_map(lambda name: self.cells[name].found.texts(self.chosen[name]), self.cells)
        for name, column in zip(self.cells, values, strict=True):
            columns[name] = column
            if with_confidence:
                columns[unused_name(f"{name}_confidence", [*self.cells, *columns])] = self._confidence(name)
        return pa.table(columns)

    def summary(self) -> dict[str, Any]:
        """Small whatever the number of entities."""
        attributes = dict(zip(self.cells, parallel_map(self._summary_of, self.cells), strict=True))
        confidence = {name: each["mean_confidence"] or 0 for name, each in attributes.items()}
        thresholds = {
            priced.query.name: break_even(priced.query, confidence) for priced in self.pricing.queries
        }
        others = parallel_map(lambda chosen: bill(self.pricing, chosen).total, self.baselines.values())
        summary = {
            "format_version": 1,
            "kind": "reconciliation",
            "strategy": self.strategy,
            "entities": len(self.claims.ids),
            "unit": "cost" if self.pricing.queries else "wrong values",
            "expected_cost": self.bill.total,
            "chosen_for_cost": sum(each["chosen_for_cost"] for each in attributes.values()),
            "baselines": dict(zip(BASELINES, others, strict=True)),
            "kinds": self.bill.by_kind,
            "queries": {
                name: {"expected_cost": sum(costs.values()), **costs, "break_even": thresholds[name]}
                for name, costs in self.bill.by_query.items()
            },
            "attributes": attributes,
            "costliest": self._costliest(),
        }
        return _rounded(summary) | {"workload": self.workload.content}

    def to_json(self) -> dict[str, Any]:
        """The summary, and every cell in lists that run parallel to `golden.entity`."""
        claims, result = self.claims, self.summary()
        result["golden"] = self.golden().to_pydict()
        result["expected_costs"] = self.bill.by_entity.round(DECIMALS).tolist()
        result["cells"] = {name: self._cells_of(name) for name in self.cells}
        if claims.row_numbers is not None:
            rows = claims.order[claims.order < len(claims.row_numbers)]
            result["records"] = {
                "entity": claims.ids.take(claims.entity[rows]).to_pylist(),
                "source": np.array(claims.sources, object)[claims.source[rows]].tolist(),
                "row": claims.row_numbers.take(rows).to_pylist(),
            }
        return result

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

    def _summary_of(self, name: str) -> dict[str, Any]:
        cells, chosen = self.cells[name], self.chosen[name]
        found, attribute, filled = cells.found, cells.attribute, chosen >= 0
        votes = np.bincount(found.votes.source, minlength=len(self.claims.sources))
        sources = {self.claims.sources[at]: at for at in np.flatnonzero(votes) if at != self.claims.verified}
        return {
            "class": attribute.column.label,
            "role": attribute.column.role,
            "measure": attribute.column.measure if attribute.contact else None,
            "date_order": attribute.date_order,
            "expected_cost": self.bill.by_attribute[name],
            "conflicts": int((np.bincount(found.entity[found.voters > 0]) > 1).sum()),
            "invalid": int((found.flaw > Flaw.UNCLAIMED).sum()),
            "chosen_for_cost": int(chosen_for_cost(cells, chosen).sum())
            if self.strategy == LEAST_COST
            else 0,
            "mean_confidence": float(cells.confidence(chosen)[filled].mean()) if filled.any() else None,
            "reliability": {source: float(cells.trust.reliability[at]) for source, at in sources.items()},
            "claims": {source: int(votes[at]) for source, at in sources.items()},
        }

    def _costliest(self) -> list[dict[str, Any]]:
        """Each with the value that is most in doubt, among those that cost anything."""
        costs = self.bill.by_entity.round(DECIMALS)
        least = (
            np.partition(costs, -COSTLIEST_LISTED)[-COSTLIEST_LISTED] if len(costs) > COSTLIEST_LISTED else 0
        )
        top = np.flatnonzero((costs >= least) & (costs > 0))
        top = top[np.argsort(-costs[top], kind="stable")[:COSTLIEST_LISTED]]
        names = [name for name, cost in self.bill.by_attribute.items() if cost]
        listed = []
        for at in top:
            picks = {name: self.chosen[name][[at]] for name in names}
            sure = {
                name: self.cells[name].probability[own[0]] if own[0] >= 0 else 1
                for name, own in picks.items()
            }
            name = min(names, key=lambda each: sure[each])
            value = self.cells[name].found.texts(picks[name])[0].as_py()
            entity = self.claims.ids[at].as_py()
            listed.append(
                {"entity": entity, "expected_cost": float(costs[at]), "attribute": name, "value": value}
            )
        return listed

    def _cells_of(self, name: str) -> dict[str, Any]:
        cells, chosen = self.cells[name], self.chosen[name]
        found, ids = cells.found, self.claims.ids
        rivals = np.flatnonzero(found.contested | (chosen[found.entity] < 0))

        def differences(other: Array) -> dict[str, list[str]]:
            at = np.flatnonzero(other != chosen)
            return {"entity": ids.take(at).to_pylist(), "value": found.texts(other[at]).to_pylist()}

        return {
            "confidence": self._confidence(name).to_pylist(),
            "reason": np.array(list(REASONS), object)[self._reasons(name)].tolist(),
            "other": cells.other.round(DECIMALS).tolist(),
            "candidates": {
                "entity": ids.take(found.entity[rivals]).to_pylist(),
                "value": found.texts(rivals).to_pylist(),
                "probability": cells.probability[rivals].round(DECIMALS).tolist(),
            },
            "baselines": {strategy: differences(other[name]) for strategy, other in self.baselines.items()},
        }


def _rounded(content: Any) -> Any:
    if isinstance(content, dict):
        return {key: _rounded(value) for key, value in content.items()}
    return round(content, DECIMALS) if isinstance(content, float) else content
