"""The expected cost to the queries of storing given values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from daqs_cli.arrays import Array, pick
from daqs_cli.errors import DaqsError
from daqs_cli.reconciliation.cells import Cells
from daqs_cli.reconciliation.cost.value_classes import ValueClasses, value_classes
from daqs_cli.reconciliation.truth.posterior import Posterior
from daqs_cli.reconciliation.workload.queries import Query, comparisons_of, selects
from daqs_cli.threads import parallel_map
from daqs_cli.wording import excerpt

# Trying this many combinations of values takes some milliseconds for each entity.
MOST_COMBINATIONS = 1 << 18
ALL_ENTITIES = slice(None)


@dataclass(frozen=True)
class Stored:
    """The stored values of one attribute. The last axis is the entity; any before it hold alternatives."""

    probability: Array
    kind: Array | None  # the value class, if a query tests the attribute

    def part(self, span: slice) -> "Stored":
        return Stored(self.probability[..., span], None if self.kind is None else self.kind[..., span])


@dataclass(frozen=True)
class Charges:
    """A query costs `missed` where it does not select the entity, and the other two where it does."""

    selected: Array
    missed: Array
    wrongly_selected: Array
    misrepresented: dict[str, Array]

    def total(self) -> Array:
        smallest_first = sorted(self.misrepresented.values(), key=np.size)
        return np.where(self.selected, sum(smallest_first, self.wrongly_selected), self.missed)


class PricedQuery:
    def __init__(self, query: Query, classes: Mapping[str, ValueClasses], size: int) -> None:
        self.query = query
        chances = [classes[name].chance for name in query.tested]
        require_solvable(query.tested, [len(chance) for chance in chances])
        outcomes = {
            test: classes[test.attribute]
            .outcomes[test]
            .reshape([-1 if name == test.attribute else 1 for name in query.tested])
            for test in query.comparisons
        }
        self.selects = selects(query.condition, outcomes)  # by the class of each tested attribute
        self.met = _chance_of(self.selects, chances, size)
        # For an attribute both tested and shown: the chance of the condition, given each of its classes.
        self.met_given = {
            name: _chance_of(np.moveaxis(self.selects, axis, 0), chances[:axis] + chances[axis + 1 :], size)
            for axis, name in enumerate(query.tested)
            if name in query.cost_if_misrepresented
        }

    def charges(self, stored: Mapping[str, Stored], span: slice = ALL_ENTITIES) -> Charges:
        """Shown attributes that `stored` lacks are left out."""
        query, met = self.query, self.met[span]
        misrepresented = {}
        for name, cost in query.cost_if_misrepresented.items():
            if name in stored:
                values, given = stored[name], self.met_given.get(name)
                met_if_right = met if given is None else given[:, span][values.kind, np.arange(len(met))]
                misrepresented[name] = cost * np.maximum(met - met_if_right * values.probability, 0)
        selected = self.selects[tuple(stored[name].kind for name in query.tested)]
        return Charges(
            selected, query.cost_if_missed * met, query.cost_if_wrongly_selected * (1 - met), misrepresented
        )


class Pricing:
    def __init__(self, cells: Mapping[str, Cells], queries: Sequence[Query], size: int) -> None:
        def classes_of(name: str) -> ValueClasses:
            each = cells[name]
            belief = Posterior(each.probability, each.other)
            return value_classes(
                each.attribute, each.trust, each.found, belief, comparisons_of(queries, name)
            )

        tested = list(dict.fromkeys(name for query in queries for name in query.tested))
        self.cells, self.size = cells, size
        self.classes = dict(zip(tested, parallel_map(classes_of, tested), strict=True))
        self.queries = parallel_map(lambda query: PricedQuery(query, self.classes, size), queries)
        self.shown = list(dict.fromkeys(name for query in queries for name in query.cost_if_misrepresented))

    def stored(self, name: str, chosen: Array) -> Stored:
        probability, classes = self.cells[name].confidence(chosen), self.classes.get(name)
        if classes is None:
            return Stored(probability, None)
        truly_empty = classes.chance[classes.empty]
        return Stored(np.where(chosen < 0, truly_empty, probability), classes.of(chosen))

    def charges(self, chosen: Mapping[str, Array]) -> Iterator[tuple[Query, Charges]]:
        stored = {name: self.stored(name, chosen[name]) for name in {*self.classes, *self.shown}}
        return ((priced.query, priced.charges(stored)) for priced in self.queries)


def require_solvable(names: Sequence[str], choices: Sequence[int]) -> None:
    if prod(choices) > MOST_COMBINATIONS or len(names) > MOST_COMBINATIONS.bit_length():
        listed = ", ".join(map(excerpt, names[:6])) + (", ..." if len(names) > 6 else "")
        raise DaqsError(
            f"the queries tie {len(names)} attributes together ({listed}), with {prod(choices):,} "
            f"combinations of values; at most {MOST_COMBINATIONS:,} are solved, so test fewer columns"
        )


def spans(size: int, combinations: int) -> list[slice]:
    """Runs of entities whose combinations, taken together, stay within the processor's cache."""
    step = max(MOST_COMBINATIONS // combinations, 1)
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


def _chance_of(table: Array, chances: Sequence[Array], size: int) -> Array:
    """Sum a table over its last axes, weighing each by the entities' independent chances."""
    result = np.empty((*table.shape[: table.ndim - len(chances)], size))
    weights = table.astype(float)[..., None]
    for span in spans(size, table.size):
        part = weights
        for chance in reversed(chances):
            part = np.einsum("...ke,ke->...e", part, chance[:, span])
        result[..., span] = part
    return result.clip(0, 1)


KINDS = ("missed", "wrongly_selected", "misrepresented")


@dataclass(frozen=True)
class CostBreakdown:
    by_entity: Array
    by_attribute: dict[str, float]
    by_query: dict[str, dict[str, Any]]

    @property
    def total(self) -> float:
        return float(self.by_entity.sum())

    @property
    def by_kind(self) -> dict[str, float]:
        return {kind: sum(costs[kind] for costs in self.by_query.values()) for kind in KINDS if self.by_query}


def cost_breakdown(pricing: Pricing, chosen: Mapping[str, Array]) -> CostBreakdown:
    """The expected cost of the chosen values. Without queries, each wrong value costs 1."""
    by_entity, by_attribute, by_query = np.zeros(pricing.size), dict.fromkeys(chosen, 0.0), {}
    if not pricing.queries:
        for name, cells in pricing.cells.items():
            wrong = chance_wrong(cells, chosen[name])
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
    return CostBreakdown(by_entity, by_attribute, by_query)


def total_cost(
    pricing: Pricing, other: Mapping[str, Array], chosen: Mapping[str, Array], cost: float
) -> float:
    """Of other choices, given the cost of the chosen. Without queries only the differences are priced."""
    if pricing.queries:
        return cost_breakdown(pricing, other).total
    for name, cells in pricing.cells.items():
        if other[name] is not chosen[name]:
            differs = np.flatnonzero(other[name] != chosen[name])
            cost += float(
                (chance_wrong(cells, other[name][differs]) - chance_wrong(cells, chosen[name][differs])).sum()
            )
    return cost


def chance_wrong(cells: Cells, chosen: Array) -> Array:
    """The chance that each value is wrong. An empty cell is not."""
    return pick(1 - cells.probability, chosen, 0)


def break_even(query: Query, confidence: Mapping[str, float]) -> float | None:
    """The probability of the condition above which selecting an entity pays (EC.3); None if it never does."""
    shown = query.cost_if_misrepresented.items()
    misrepresented = sum(cost * (1 - confidence[name]) for name, cost in shown if name not in query.tested)
    # Compared before dividing, as in EC9: the paper's fraction misleads when its denominator is negative.
    if query.cost_if_missed <= misrepresented or not query.tested:
        return None
    return query.cost_if_wrongly_selected / (
        query.cost_if_missed + query.cost_if_wrongly_selected - misrepresented
    )
