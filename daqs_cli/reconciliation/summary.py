"""The figures of a reconciliation that stay small whatever the number of entities."""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array
from daqs_cli.reconciliation.attributes import Attribute
from daqs_cli.reconciliation.candidates.gather import Defect
from daqs_cli.reconciliation.cells import Cells
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.reconciliation.cost.pricing import CostBreakdown, Pricing, break_even
from daqs_cli.reconciliation.reasons import chosen_for_cost
from daqs_cli.reconciliation.workload.model import Workload
from daqs_cli.reconciliation.workload.queries import Query
from daqs_cli.threads import parallel_map
from daqs_cli.types.consent.answers import opted_out

DECIMALS = 6  # coarser than the rounding errors that the order of a sum brings
COSTLIEST_LISTED = 10  # entities: as many as a reader will look at


@dataclass(frozen=True)
class Figures:
    """What some of the entities contribute to the summary."""

    sums: dict[str, Any]  # numbers, at any depth, that add up over the parts
    reliability: dict[str, dict[str, float]]  # by attribute, for the sources that occur
    costliest: list[dict[str, Any]]


def figures_of(
    claims: Claims,
    pricing: Pricing,
    chosen: Mapping[str, Array],
    breakdown: CostBreakdown,
    baselines: dict[str, float],
    by_cost: bool,
) -> Figures:
    """`by_cost` is false for the choices of a baseline."""

    def count(name: str) -> dict[str, Any]:
        cells, own = pricing.cells[name], chosen[name]
        found = cells.found
        return cell_counts(claims, cells, own, np.ones(found.size, int)) | {
            "expected_cost": breakdown.by_attribute[name],
            "chosen_for_cost": int(chosen_for_cost(cells, own).sum()) if by_cost and pricing.queries else 0,
            "conflicts": int((np.bincount(found.entity[found.contested & (found.voters > 0)]) > 1).sum()),
        }

    sums = {
        "entities": len(claims.ids),
        "expected_cost": breakdown.total,
        "kinds": breakdown.by_kind,
        "queries": breakdown.by_query,
        "attributes": dict(zip(chosen, parallel_map(count, chosen), strict=True)),
        "baselines": baselines,
    }
    reliability = {
        name: dict(zip(claims.sources, cells.trust.reliability.tolist(), strict=False))
        for name, cells in pricing.cells.items()
    }
    top = costliest_of(breakdown.by_entity)
    picks = {name: chosen[name][top] for name, cost in breakdown.by_attribute.items() if cost}
    listed = with_least_certain(claims.ids.take(top), breakdown.by_entity[top], pricing.cells, picks)
    return Figures(sums, reliability, listed)


def cell_counts(claims: Claims, cells: Cells, chosen: Array, repeats: Array) -> dict[str, Any]:
    """`repeats` says for each entity how often its cell counts."""
    found, votes = cells.found, cells.found.votes
    by_source = np.bincount(votes.source, repeats[found.entity[votes.candidate]], len(claims.sources))
    raising = opted_out(cells.attribute.name, found.texts(chosen)) if cells.attribute.tally else slice(0)
    return {
        "invalid": int(repeats[found.entity[found.defect > Defect.UNCLAIMED]].sum()),
        "raised": int(repeats[raising].sum()),
        "stored": int(repeats.compress(chosen >= 0).sum()),
        "confidence": float((cells.confidence(chosen) * repeats).sum()),
        "claims": {
            claims.sources[at]: int(by_source[at])
            for at in np.flatnonzero(by_source)
            if at != claims.verified
        },
    }


def summarise(
    parts: Sequence[Figures],
    attributes: Iterable[Attribute],
    queries: Sequence[Query],
    workload: Workload,
    strategy: str,
) -> dict[str, Any]:
    sums = _added([part.sums for part in parts])
    described = {
        each.name: _describe(each, sums["attributes"][each.name], parts)
        for each in attributes
        if each.name in sums["attributes"]
    }
    confidence = {name: each["mean_confidence"] or 0 for name, each in described.items()}
    thresholds = {query.name: break_even(query, confidence) for query in queries}
    costliest = sorted(
        (each for part in parts for each in part.costliest),
        key=lambda each: (-each["expected_cost"], *_as_sorted_codes(each["entity"])),
    )
    summary = {
        "format_version": 1,
        "kind": "reconciliation",
        "strategy": strategy,
        "entities": sums["entities"],
        "unit": "cost" if queries else "wrong values",
        "expected_cost": sums["expected_cost"],
        "chosen_for_cost": sum(each["chosen_for_cost"] for each in described.values()),
        "kinds": sums["kinds"],
        "queries": {
            name: {"expected_cost": sum(costs.values()), **costs, "break_even": thresholds[name]}
            for name, costs in sums["queries"].items()
        },
        "attributes": described,
        "costliest": costliest[:COSTLIEST_LISTED],
        "baselines": sums["baselines"],
    }
    return rounded(summary) | {"workload": workload.content}


def _as_sorted_codes(name: str) -> tuple[int, str]:
    """The order of `sorted_codes`, whichever part a name first occurs in."""
    return len(name.encode()), name


def _added(parts: list[Any]) -> Any:
    if not isinstance(parts[0], dict):
        return sum(parts)
    keys = dict.fromkeys(key for part in parts for key in part)
    return {key: _added([part[key] for part in parts if key in part]) for key in keys}


def _describe(attribute: Attribute, sums: dict[str, Any], parts: Sequence[Figures]) -> dict[str, Any]:
    reliability = ChainMap(*(part.reliability.get(attribute.name, {}) for part in parts))
    sources = sorted(sums["claims"], key=_as_sorted_codes)
    return {
        "expected_cost": sums["expected_cost"],
        "chosen_for_cost": sums["chosen_for_cost"],
        "class": attribute.column.label,
        "role": attribute.column.role,
        "measure": attribute.column.measure if attribute.contact else None,
        "date_order": attribute.date_order,
        "conflicts": sums["conflicts"],
        "invalid": sums["invalid"],
        "mean_confidence": sums["confidence"] / sums["stored"] if sums["stored"] else None,
        "reliability": {source: reliability[source] for source in sources},
        "claims": {source: sums["claims"][source] for source in sources},
    } | ({"flag": asdict(attribute.tally) | {"out": sums["raised"]}} if attribute.tally else {})


def rounded(content: Any) -> Any:
    if isinstance(content, dict):
        return {key: rounded(value) for key, value in content.items()}
    return round(float(content), DECIMALS) if isinstance(content, float) else content


def costliest_of(by_entity: Array) -> Array:
    costs = by_entity.round(DECIMALS)
    least = np.partition(costs, -COSTLIEST_LISTED)[-COSTLIEST_LISTED] if len(costs) > COSTLIEST_LISTED else 0
    top = np.flatnonzero((costs >= least) & (costs > 0))
    return top[np.argsort(-costs[top], kind="stable")[:COSTLIEST_LISTED]]


def with_least_certain(
    ids: pa.Array, costs: Array, cells: Mapping[str, Cells], picks: Mapping[str, Array]
) -> list[dict[str, Any]]:
    """Some entities, each with the least certain of the candidates picked for it."""
    if not len(ids):
        return []
    sureness = [np.where(own < 0, 1, cells[name].confidence(own)) for name, own in picks.items()]
    doubted = [list(picks)[at] for at in np.argmin(sureness, axis=0)]
    return [
        {
            "entity": entity,
            "expected_cost": float(costs[at].round(DECIMALS)),
            "attribute": name,
            "value": cells[name].found.texts(picks[name][[at]])[0].as_py(),
        }
        for at, (entity, name) in enumerate(zip(ids.to_pylist(), doubted, strict=True))
    ]
