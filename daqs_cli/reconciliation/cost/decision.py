"""Choosing values: by least expected cost over each group of related attributes, or by a baseline."""

from collections.abc import Mapping, Sequence
from math import prod

import numpy as np

from daqs_cli.arrays import TIE, Array, best_of, group_any, group_max, rank_in_run, run_numbers, run_starts
from daqs_cli.hashing import mix
from daqs_cli.reconciliation.candidates.gather import Defect
from daqs_cli.reconciliation.cells import Cells
from daqs_cli.reconciliation.cost.pricing import Pricing, Stored, require_solvable, spans
from daqs_cli.reconciliation.cost.value_classes import ValueClasses
from daqs_cli.reconciliation.workload.queries import Query
from daqs_cli.threads import parallel_map

# The paper's four rules of thumb. None of them looks at costs.
BASELINES = ("most-likely", "most-reliable", "majority", "weighted-majority")
# Of the queries' costs, charged for leaving the default: above rounding, below any real saving.
SWITCHING_COST_SHARE = TIE**1.25


def related_groups(queries: Sequence[Query]) -> list[list[str]]:
    """The tested attributes, joined where they share a condition or one is shown under the other's."""
    tested = list(dict.fromkeys(name for query in queries for name in query.tested))
    groups = [{name} for name in tested]
    for query in queries:
        if query.tested:
            linked = {*query.tested, *query.cost_if_misrepresented}
            joined = set().union(*(group for group in groups if group & linked))
            groups = [*(group for group in groups if not group & linked), joined]
    return [[name for name in tested if name in group] for group in groups]


def cheapest(pricing: Pricing) -> dict[str, Array]:
    """A candidate, or -1, for each attribute and entity. Where cost does not decide, the default stands."""
    cells = pricing.cells
    chosen = {name: each.default for name, each in cells.items()}
    only_shown = [name for name in pricing.shown if name not in pricing.classes]
    chosen |= {
        name: np.where(cells[name].settled, chosen[name], cells[name].likeliest()) for name in only_shown
    }
    shown = {name: pricing.stored(name, chosen[name]) for name in only_shown}
    for group in related_groups([priced.query for priced in pricing.queries]):
        chosen |= _solve(pricing, group, shown)
    seen = {name: np.zeros(pricing.size, bool) for name in only_shown}
    for _, charges in pricing.charges(chosen):
        for name in seen.keys() & charges.misrepresented.keys():
            seen[name] |= charges.selected
    for name in only_shown:
        gains = shown[name].probability > cells[name].confidence(cells[name].default) + TIE
        chosen[name] = np.where(seen[name] & gains, chosen[name], cells[name].default)
    return chosen


def _solve(pricing: Pricing, group: list[str], shown: Mapping[str, Stored]) -> dict[str, Array]:
    options = [_options(pricing.cells[name], pricing.classes[name]) for name in group]
    shape = [len(each) for each in options]
    require_solvable(group, shape)
    queries = [priced for priced in pricing.queries if set(priced.query.tested) <= set(group)]
    scale = sum(
        priced.query.cost_if_missed
        + priced.query.cost_if_wrongly_selected
        + sum(priced.query.cost_if_misrepresented.values())
        for priced in queries
    )
    stored, switching_costs = dict(shown), []
    for axis, (name, each) in enumerate(zip(group, options, strict=True)):
        on_own_axis = each.reshape([*(count if at == axis else 1 for at, count in enumerate(shape)), -1])
        stored[name] = pricing.stored(name, on_own_axis)
        # Among equal costs, the default, and then the likelier value.
        switching_costs.append(
            (on_own_axis != each[0]) * (2 - stored[name].probability) * scale * SWITCHING_COST_SHARE
        )

    def search(span: slice) -> Array:
        part = {name: values.part(span) for name, values in stored.items()}
        total = np.zeros((*shape, span.stop - span.start))
        total += sum(each[..., span] for each in switching_costs)
        for priced in queries:
            total += priced.charges(part, span).total()
        return total.reshape(prod(shape), -1).argmin(axis=0)

    best = np.unravel_index(np.concatenate(parallel_map(search, spans(pricing.size, prod(shape)))), shape)
    return {
        name: each[at, np.arange(pricing.size)] for name, each, at in zip(group, options, best, strict=True)
    }


def _options(cells: Cells, classes: ValueClasses) -> Array:
    """[option, entity]: the default, each class's likeliest, and "some other value" of an open domain."""
    found, default = cells.found, cells.default
    alternatives = [
        best_of(
            found.entity,
            found.size,
            cells.probability,
            -found.defect,
            among=(classes.of_candidate == kind) & (found.defect <= Defect.UNCLAIMED),
        )
        for kind in range(len(classes.chance))
    ]
    own_class, own_probability = classes.of(default), cells.confidence(default)
    useful = [
        (best >= 0) & ((own_class != kind) | (cells.confidence(best) > own_probability + TIE))
        for kind, best in enumerate(alternatives)
    ]
    domain = cells.trust.domain
    if domain is None or domain.size > len(domain.values) or cells.attribute.given.size is None:
        alternatives.append(np.full(found.size, -1))
        useful.append(default >= 0)
    wanted = np.array(useful) & ~cells.settled
    place = np.cumsum(wanted, axis=0, dtype=np.int32)
    options = np.tile(default, (place.max() + 1, 1))
    options[place[wanted], np.nonzero(wanted)[1]] = np.array(alternatives)[wanted]
    return options


def baseline_choices(cells: Cells, draws: Array) -> dict[str, Array]:
    """Each baseline's candidate for each entity. A settled cell, or one without votes, keeps its default.

    `draws` has a random number for each entity.
    """
    found, votes = cells.found, cells.found.votes
    if not found.contested.any():
        return dict.fromkeys(BASELINES, cells.default)
    candidates = np.flatnonzero(found.contested)
    candidates = candidates[(found.voters[candidates] > 0) & ~cells.settled[found.entity[candidates]]]
    counted = np.flatnonzero(group_any(candidates, len(found))[votes.candidate])
    entity, place = found.entity[candidates], run_numbers(run_starts(votes.candidate[counted]))
    weight, reliability = votes.weight[counted], cells.trust.reliability[votes.source[counted]]
    heads = run_starts(entity)

    def winners(*scores: Array) -> Array:
        chosen = cells.default.copy()
        chosen[entity[heads]] = candidates[best_of(run_numbers(heads), heads.sum(), *scores)]
        return chosen

    likeliest = cells.default.copy()
    likeliest[entity] = cells.likeliest()[entity]
    count = np.bincount(place, weight)
    # Within an entity the candidates are in an order that depends on their content alone.
    lot = mix(draws[entity] + rank_in_run(entity).astype(np.uint64))
    if len(reliability) and 0 < reliability.min() == reliability.max():
        most_reliable = weighted = winners(count)
    else:
        most_reliable = winners(group_max(place, reliability, len(candidates), 0), count)
        weighted = winners(np.bincount(place, weight * reliability))
    choices = (likeliest, most_reliable, winners(count, lot), weighted)
    return dict(zip(BASELINES, choices, strict=True))
