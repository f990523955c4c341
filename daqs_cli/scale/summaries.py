"""One summary of a reconciliation from those of its parts."""

from collections import ChainMap
from dataclasses import dataclass
from typing import Any

from daqs_cli.reconcile.bill import KINDS, break_even
from daqs_cli.reconcile.model import Model
from daqs_cli.reconcile.reconciliation import Reconciliation
from daqs_cli.reconcile.summary import COSTLIEST_LISTED, rounded


@dataclass(frozen=True)
class Figures:
    summary: dict[str, Any]
    stored: dict[str, int]  # by attribute, the golden values that its mean confidence is taken over


def figures_of(result: Reconciliation) -> Figures:
    return Figures(
        result.summary(), {name: int((chosen >= 0).sum()) for name, chosen in result.chosen.items()}
    )


def joint_summary(parts: list[Figures], model: Model) -> dict[str, Any]:
    summaries = [part.summary for part in parts]
    summary = _with_sums(summaries, "entities", "expected_cost", "chosen_for_cost", "kinds", "baselines")
    attributes = summary["attributes"] = {}
    for name in model.attributes:
        if own := [each["attributes"][name] for each in summaries if name in each["attributes"]]:
            attributes[name] = _with_sums(
                own, "expected_cost", "chosen_for_cost", "conflicts", "invalid", "claims"
            )
            attributes[name]["reliability"] = dict(ChainMap(*(each["reliability"] for each in own[::-1])))
            attributes[name]["mean_confidence"] = _mean_confidence(parts, name)
    confidence = {name: attribute["mean_confidence"] or 0 for name, attribute in attributes.items()}
    summary["queries"] = {
        query.name: _with_sums([each["queries"][query.name] for each in summaries], "expected_cost", *KINDS)
        | {"break_even": break_even(query, confidence)}
        for query in model.queries
    }
    costliest = (entity for each in summaries for entity in each["costliest"])
    summary["costliest"] = sorted(costliest, key=lambda entity: -entity["expected_cost"])[:COSTLIEST_LISTED]
    return rounded(summary)


def _with_sums(figures: list[dict[str, Any]], *keys: str) -> dict[str, Any]:
    """The first of the figures, with these keys added up over all."""
    return figures[0] | {key: _sum([each[key] for each in figures]) for key in keys}


def _sum(values: list[Any]) -> Any:
    if not isinstance(values[0], dict):
        return sum(values)
    return {key: sum(each.get(key, 0) for each in values) for key in ChainMap(*values[::-1])}


def _mean_confidence(parts: list[Figures], name: str) -> float | None:
    holding = [part for part in parts if part.stored.get(name)]
    total = sum(part.stored[name] * part.summary["attributes"][name]["mean_confidence"] for part in holding)
    return total / sum(part.stored[name] for part in holding) if holding else None
