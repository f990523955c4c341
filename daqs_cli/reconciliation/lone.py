"""Entities of one row, as most are. They keep their values, so only a few that stand for all are scored."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, positions, run_numbers, taken_or_empty, whole
from daqs_cli.reconciliation.candidates.gather import undisputed_defects
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.reconciliation.cost.decision import BASELINES
from daqs_cli.reconciliation.cost.pricing import chance_wrong
from daqs_cli.reconciliation.golden import Model
from daqs_cli.reconciliation.result import Reconciliation
from daqs_cli.reconciliation.summary import Figures, cell_counts, costliest_of, with_least_certain
from daqs_cli.threads import parallel_map
from daqs_cli.types.consent.answers import opted_out


@dataclass(frozen=True)
class LoneRows:
    claims: Claims  # of all entities, conformed
    scored: Array  # by entity: whether it is reconciled in full
    rows: Array  # those of the other entities, in their order
    stand_ins: Mapping[str, Array]  # by attribute, for each of `rows`: a scored entity whose cell is alike

    @classmethod
    def of(cls, model: Model, claims: Claims) -> "LoneRows | None":
        """None where a lone value may lose: to a cost, or to a declared or verified value."""
        if (
            model.queries
            or claims.verified >= 0
            or any(each.given.size for each in model.attributes.values())
        ):
            return None
        scored = claims.has_duplicates.copy()
        for items in claims.surplus.values():
            scored[claims.entity[items.owner]] = True
        rows = claims.order.compress(~scored[claims.ordered[0]])
        entity, names = claims.entity[rows], list(model.attributes)
        examples = parallel_map(lambda name: _examples(model, claims, name, rows), names)
        for example, _ in examples:
            scored[entity[example]] = True
        others, number = np.flatnonzero(~scored[entity]), run_numbers(scored)
        stand_ins = [number[entity[example]].take(kind.take(others)) for example, kind in examples]
        return cls(claims, scored, rows[others], dict(zip(names, stand_ins, strict=True)))

    def golden(self, of_scored: pa.Table) -> pa.Table:
        """The records of all entities."""
        claims, count = self.claims, len(of_scored)
        among_scored = np.where(self.scored, run_numbers(self.scored), -1)
        among_both = among_scored.copy()
        among_both[claims.entity[self.rows]] = count + self.rows

        def column(name: str) -> pa.Array:
            if name not in claims.values:
                return taken_or_empty(whole(of_scored[name]), among_scored)
            return pa.concat_arrays([*of_scored[name].chunks, claims.values[name]]).take(among_both)

        return pa.table([claims.ids, *parallel_map(column, of_scored.column_names[1:])], of_scored.schema)

    def figures(self, scored: Reconciliation) -> Figures:
        """What the entities that were not scored add to the summary."""
        costs, attributes = np.zeros(len(self.rows)), dict[str, Any]()
        for name, cells in scored.cells.items():
            chosen, stand_in = scored.chosen[name], self.stand_ins[name]
            wrong = chance_wrong(cells, chosen).take(stand_in)
            costs += wrong
            counts = cell_counts(scored.claims, cells, chosen, np.bincount(stand_in, minlength=len(chosen)))
            attributes[name] = counts | {"expected_cost": float(wrong.sum())}
        total, top = float(costs.sum()), costliest_of(costs)
        sums = {
            "entities": len(self.rows),
            "expected_cost": total,
            "attributes": attributes,
            "baselines": dict.fromkeys(BASELINES, total),
        }
        picks = {name: scored.chosen[name][self.stand_ins[name][top]] for name in attributes}
        rows = self.rows[top]
        listed = with_least_certain(
            self.claims.ids.take(self.claims.entity[rows]), costs[top], scored.cells, picks
        )
        for each, row in zip(listed, rows, strict=True):
            each["value"] = self.claims.values[each["attribute"]][row].as_py()
        return Figures(sums, {}, listed)


def _examples(model: Model, claims: Claims, name: str, rows: Array) -> tuple[Array, Array]:
    """A place among the rows for each kind of cell, and each row's kind. Cells of a kind are equally sure."""
    attribute, domain, values = model.attributes[name], model.trust[name].domain, claims.values[name]
    kind = claims.source[rows].astype(np.intp) * 2 + claims.filled(name)[rows]
    if len(attribute.filler):
        kind = kind * 2 + (undisputed_defects(attribute, values, rows) > 0)
    if attribute.tally:
        kind = kind * 2 + opted_out(name, values)[rows]
    if domain is not None:
        kind = kind * (len(domain.values) + 1) + positions(values, domain.values)[rows] + 1
    example = np.zeros(kind.max(initial=-1) + 1, np.intp)
    example[kind] = np.arange(len(rows))
    return example, kind
