"""Reconcile on the cluster: learn the model from a sample of entities, then apply it to every part."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from operator import add, itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, whole
from daqs_cli.distributed.cluster import Cluster, ShuffleBlocks, grouped
from daqs_cli.distributed.table import PartitionedTable
from daqs_cli.reconciliation.claims import Claims, RowCounts, has_row_numbers, index_claims, sorted_codes
from daqs_cli.reconciliation.golden import Model, learn_from_sample, surveyed, verified_ids
from daqs_cli.reconciliation.others import OTHERS, any_filled
from daqs_cli.reconciliation.parts import ReconciledPart, reconcile_part
from daqs_cli.reconciliation.result import LEAST_COST
from daqs_cli.reconciliation.summary import summarise
from daqs_cli.reconciliation.workload.model import Workload
from daqs_cli.schema.attributes import stack_claims
from daqs_cli.schema.model import Schema
from daqs_cli.tables.table import Table

WIDE_PART_BYTES = 16_000_000  # with many columns, a part has fewer rows
IDS_PER_PART = 100  # sampled to place the bounds; parts then differ in size by about a tenth


def partitioned_claims(tables: Sequence[Table], schema: Schema, entities: Array) -> PartitionedTable:
    cluster, parts = tables[0].data.cluster, []
    ends = np.cumsum([table.data.num_rows for table in tables])
    for table, own in zip(tables, np.split(entities, ends[:-1]), strict=True):
        starts = table.data.starts
        parts += cluster.map(
            _stacked, table.data.parts, np.split(own, starts[1:]), starts, shared=[table.source, schema]
        )
    return PartitionedTable.of_parts(cluster, parts)


def _stacked(part: pa.Table, entities: Array, start: int, source: str, schema: Schema) -> pa.Table:
    return stack_claims([Table(source, part)], schema, entities, start + 1)


def by_entity(claims: PartitionedTable) -> PartitionedTable:
    """Parts of whole entities, which follow each other in the order of the golden records."""
    cluster = claims.cluster
    size = sum(claims.each(lambda part: part.nbytes))
    count = max(cluster.parts_for(claims.num_rows), size // WIDE_PART_BYTES)
    step = claims.num_rows // (count * IDS_PER_PART) + 1
    ids = pa.concat_tables(claims.each(lambda part: part.select(["entity"])[::step]))["entity"]
    codes, distinct = sorted_codes(whole(ids))
    ranked = np.sort(codes)
    # Every bound is an entity, and the lowest is left out, so that no part is empty.
    bounds = (
        distinct.take(np.unique(ranked[np.arange(count) * len(ranked) // count])[1:])
        if len(ids)
        else distinct
    )
    senders = [(part, bounds) for part in claims.parts]
    return PartitionedTable.of_parts(
        cluster, cluster.shuffle(_shuffle_blocks, senders, pa.concat_tables, [()] * (len(bounds) + 1))
    )


def _shuffle_blocks(part: pa.Table, bounds: pa.Array) -> ShuffleBlocks:
    codes, _ = sorted_codes(pa.concat_arrays([bounds, whole(part["entity"])]))
    places = np.searchsorted(codes[: len(bounds)], codes[len(bounds) :], "right")
    return {place: part.take(rows) for place, rows in grouped(places)} or {0: part}


def reconcile_parts(
    claims: PartitionedTable,
    workload: Workload | None,
    schema: Schema | None,
    strategy: str = LEAST_COST,
    seed: int = 0,
    verified: pa.Table | None = None,
    with_confidence: bool = False,
    summarised: bool = False,
) -> tuple[PartitionedTable, dict[str, Any], Model]:
    """The golden records, their summary or else only its `amounts`, and what was learned."""
    cluster, numbered = claims.cluster, all(claims.each(has_row_numbers))
    parts = by_entity(claims).parts
    counts = reduce(add, cluster.collect(_row_counts, parts))
    columns = len(claims.column_names) - len(("entity", "source")) - numbered
    sample = pa.concat_tables(
        cluster.collect(_sampled, parts, shared=[counts, columns, verified_ids(verified)])
    )
    sample = index_claims(_in_order_of_files(sample, claims), numbered)
    consent = surveyed(sample, schema, partial(_visit, cluster, parts, numbered))
    model = learn_from_sample(sample, consent, workload, schema, verified)
    options = [model, numbered, strategy, seed, with_confidence, summarised]
    results = cluster.map(_reconciled, parts, shared=options)
    del parts
    golden = PartitionedTable.of_parts(cluster, cluster.map(itemgetter(0), results))
    used = set().union(*golden.each(lambda part: {name for name in OTHERS if any_filled(part[name])}))
    golden = golden.select([name for name in golden.column_names if name in used or name not in OTHERS])
    amounts = {"amounts": reduce(add, cluster.collect(itemgetter(2), results)).lines()}
    if not summarised:
        return golden, amounts, model
    figures = [each for some in cluster.collect(itemgetter(1), results) for each in some]
    summary = summarise(figures, model.attributes.values(), model.queries, model.workload, strategy)
    return golden, summary | amounts, model


def _in_order_of_files(sample: pa.Table, claims: PartitionedTable) -> pa.Table:
    """If the claims come file by file, so does the sample, since that shows which file is the first."""
    runs = pa.concat_arrays(claims.each(lambda part: pc.run_end_encode(whole(part["source"])).values))
    sources = pc.run_end_encode(runs).values
    if len(pc.unique(sources)) < len(sources):
        return sample
    return sample.take(pc.sort_indices(pc.index_in(sample["source"], sources)))


def _visit(
    cluster: Cluster, parts: Sequence[Any], numbered: bool, look: Callable[[Claims], Any]
) -> list[Any]:
    return cluster.collect(_looked_at, parts, shared=[numbered, look])


def _looked_at(part: pa.Table, numbered: bool, look: Callable[[Claims], Any]) -> Any:
    return look(index_claims(part, numbered))


def _keys(part: pa.Table) -> Claims:
    return index_claims(part.select(["entity", "source"]))


def _row_counts(part: pa.Table) -> RowCounts:
    return _keys(part).row_counts()


def _sampled(part: pa.Table, counts: RowCounts, columns: int, keep: pa.Array | None) -> pa.Table:
    claims = _keys(part)
    return part.filter(claims.drawn(counts, columns, keep)[claims.entity])


def _reconciled(part: pa.Table, model: Model, numbered: bool, *options: Any) -> ReconciledPart:
    return reconcile_part(model, index_claims(part, numbered), *options)
