"""Reconcile on the cluster: learn the model from a sample of entities, then apply it to every part."""

from functools import reduce
from operator import add, itemgetter
from typing import Any

import pyarrow as pa

from daqs_cli.classes.schema import Schema
from daqs_cli.reconcile.claims import Claims, RowCounts, has_row_numbers, index_claims
from daqs_cli.reconcile.golden import apply_model
from daqs_cli.reconcile.model import Model, learn_from_sample, verified_ids
from daqs_cli.reconcile.reconciliation import LEAST_COST
from daqs_cli.reconcile.workload import Workload
from daqs_cli.scale.claims import by_entity
from daqs_cli.scale.summaries import Figures, figures_of, joint_summary
from daqs_cli.scale.table import SpreadTable


def reconcile_parts(
    claims: SpreadTable,
    workload: Workload | None,
    schema: Schema | None,
    strategy: str = LEAST_COST,
    seed: int = 0,
    verified: pa.Table | None = None,
    with_confidence: bool = False,
    summarised: bool = False,
) -> tuple[SpreadTable, dict[str, Any]]:
    """The golden records, and their summary if it is asked for."""
    cluster, numbered = claims.cluster, all(claims.each(has_row_numbers))
    parts = by_entity(claims).parts
    counts = reduce(add, cluster.collect(_row_counts, parts))
    sample = pa.concat_tables(cluster.collect(_sampled, parts, shared=[counts, verified_ids(verified)]))
    model = learn_from_sample(index_claims(sample, numbered), workload, schema, verified)
    options = [model, numbered, strategy, seed, with_confidence, summarised]
    results = cluster.map(_reconciled, parts, shared=options)
    del parts
    golden = SpreadTable.of_parts(cluster, cluster.map(itemgetter(0), results))
    return golden, joint_summary(cluster.collect(itemgetter(1), results), model) if summarised else {}


def _keys(part: pa.Table) -> Claims:
    return index_claims(part.select(["entity", "source"]))


def _row_counts(part: pa.Table) -> RowCounts:
    return _keys(part).row_counts()


def _sampled(part: pa.Table, counts: RowCounts, keep: pa.Array | None) -> pa.Table:
    claims = _keys(part)
    return part.filter(claims.drawn(counts, keep)[claims.entity])


def _reconciled(
    part: pa.Table,
    model: Model,
    numbered: bool,
    strategy: str,
    seed: int,
    with_confidence: bool,
    summarised: bool,
) -> tuple[pa.Table, Figures | None]:
    result = apply_model(model, index_claims(part, numbered), strategy, seed)
    return result.golden(with_confidence), figures_of(result) if summarised else None
