"""What golden records really cost, where the true values are known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask
from daqs_cli.classes.text import lengths
from daqs_cli.reconcile.attributes import Attribute
from daqs_cli.reconcile.conditions import selects
from daqs_cli.reconcile.queries import Query


@dataclass(frozen=True)
class Outcome:
    right: dict[str, Array]  # by attribute, for the entities whose true value is known
    by_query: dict[str, float]
    cost: float


def realised(
    attributes: Mapping[str, Attribute],
    queries: Sequence[Query],
    stored: Mapping[str, pa.Array],
    truth: Mapping[str, pa.Array],
) -> Outcome:
    """An empty or absent true value is unknown, and the stored one then passes for right."""
    size = len(stored["entity"])
    known = {name: lengths(values) > 0 for name, values in truth.items()}
    wrong = {name: known[name] & ~_same(attributes[name], stored[name], truth[name]) for name in truth}
    actual = dict(stored) | {name: pc.if_else(wrong[name], truth[name], stored[name]) for name in truth}

    def meets(query: Query, values: Mapping[str, pa.Array]) -> Array:
        seen = {name: attributes[name].comparable(values[name]) for name in query.tested}
        outcomes = {test: test.outcomes(seen[test.attribute]) for test in query.comparisons}
        return np.broadcast_to(selects(query.condition, outcomes), size)

    by_query = {}
    for query in queries:
        selected, met = meets(query, stored), meets(query, actual)
        shown = query.cost_if_misrepresented
        by_query[query.name] = float(
            query.cost_if_missed * (met & ~selected).sum()
            + query.cost_if_wrongly_selected * (selected & ~met).sum()
            + sum(
                cost * (selected & met & wrong[name]).sum() for name, cost in shown.items() if name in wrong
            )
        )
    wrong_values = sum(int((each & (lengths(stored[name]) > 0)).sum()) for name, each in wrong.items())
    right = {name: ~wrong[name][known[name]] for name in truth}
    return Outcome(right, by_query, sum(by_query.values()) if queries else wrong_values)


def _same(attribute: Attribute, stored: pa.Array, true: pa.Array) -> Array:
    return mask(pc.equal(stored, true)) | mask(pc.equal(attribute.keys(stored), attribute.keys(true)))
