"""Reconcile some thousands of entities at a time, which takes less memory and keeps every core busy."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial, reduce
from itertools import chain
from operator import add
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, sorted_distinct, whole
from daqs_cli.reconciliation.claims import Claims, index_claims
from daqs_cli.reconciliation.golden import Model, learn_from_sample, reconcile_conformed, surveyed
from daqs_cli.reconciliation.lone import LoneRows
from daqs_cli.reconciliation.others import OTHERS, any_filled
from daqs_cli.reconciliation.result import LEAST_COST
from daqs_cli.reconciliation.summary import Figures, summarise
from daqs_cli.reconciliation.unmerged import Unmerged
from daqs_cli.reconciliation.workload.model import Workload
from daqs_cli.schema.attributes import OWN_COLUMNS
from daqs_cli.schema.model import Schema
from daqs_cli.tables.write.formats import as_text
from daqs_cli.threads import alone, parallel_map

PART_ROWS = 260_000  # in smaller parts, the same names and towns are cleaned again too often
PART_BYTES = 36_000_000  # a part is copied some four times as it is worked on
COLUMN_BYTES = 16_000_000  # the copies of a larger one would each need new pages from the system
LEAST_PART_ROWS = 50_000  # however wide they are, since each column of a part costs some milliseconds


class ReconciledPart(NamedTuple):
    golden: pa.Table  # with all the columns of OTHERS
    figures: list[Figures]  # none unless it is summarised
    unmerged: Unmerged


def reconcile_part(
    model: Model,
    claims: Claims,
    strategy: str = LEAST_COST,
    seed: int = 0,
    with_confidence: bool = False,
    summarised: bool = True,
) -> ReconciledPart:
    claims = model.conform(claims)
    lone = None if with_confidence else LoneRows.of(model, claims)
    result = reconcile_conformed(model, claims.in_order(lone.scored) if lone else claims, strategy, seed)
    golden, figures = result.golden(with_confidence, all_others=True), []
    if summarised:
        figures = [result.figures(), lone.figures(result)] if lone else [result.figures()]
    return ReconciledPart(lone.golden(golden) if lone else golden, figures, result.unmerged())


class _Filtered(Mapping[str, pa.Array]):
    """Some rows of a table. A column is copied when it is first used, since a survey needs only a few."""

    def __init__(self, table: pa.Table, rows: pa.Array) -> None:
        self._table, self._rows = table, rows
        self._columns: dict[str, pa.Array | None] = dict.fromkeys(table.column_names)

    def __getitem__(self, name: str) -> pa.Array:
        if self._columns[name] is None:
            self._columns[name] = whole(self._table[name].filter(self._rows))
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def _part_count(values: pa.Table) -> int:
    """Where there are several, as many for each core."""
    widest = max((column.nbytes for column in values.columns), default=0)
    by_size = min(
        max(values.nbytes // PART_BYTES, widest // COLUMN_BYTES), len(values) // LEAST_PART_ROWS - 1
    )
    count, cores = max(len(values) // PART_ROWS, by_size) + 1, pa.cpu_count()
    return count if count < cores else count + -count % cores


def part_numbers(entity: Array, count: int) -> Array:
    """The part of each entity, given each row's entity: runs of entities with about as many rows."""
    sizes = np.bincount(entity)
    return (np.cumsum(sizes) - sizes) * count // len(entity)


def golden_and_summary(
    table: pa.Table, workload: Workload | None, schema: Schema
) -> tuple[pa.Table, dict[str, Any], Model]:
    """For claims from `stack_claims`."""
    keys, values = index_claims(table.select(OWN_COLUMNS)), table.drop_columns(list(OWN_COLUMNS))
    part_of = part_numbers(keys.entity, _part_count(values))

    def claims_of(chosen: Array) -> Claims:
        return replace(keys.of_entities(chosen), values=_Filtered(values, pa.array(chosen[keys.entity])))

    def visit(look: Callable[[Claims], Any]) -> list[Any]:
        parts = sorted_distinct(np.append(0, part_of)).tolist()
        return parallel_map(lambda part: look(claims_of(part_of == part)), parts)

    sample = claims_of(keys.drawn(keys.row_counts(), values.num_columns))
    # On a sample the steps are short, and threads would mostly hand each other the interpreter lock.
    model = alone(learn_from_sample, sample, surveyed(sample, schema, visit), workload, schema)
    pa.default_memory_pool().release_unused()  # Arrow would keep what matching has freed from new threads
    goldens, figures, unmerged = zip(*visit(partial(reconcile_part, model)), strict=True)
    # A part lacks the spare columns that it left empty.
    golden = pa.concat_tables(goldens, promote_options="default")
    names = [name for name in ("entity", *model.attributes) if name in golden.column_names]
    names += [name for name in OTHERS if any_filled(golden[name])]
    golden = pa.table({name: as_text(golden[name]) for name in names})
    summary = summarise(
        [*chain(*figures)], model.attributes.values(), model.queries, model.workload, LEAST_COST
    )
    return golden, summary | {"amounts": reduce(add, unmerged).lines()}, model
