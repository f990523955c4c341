"""Claims on the cluster: stack them from the tables, and shuffle them by entity."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from daqs_cli.align.attributes import stack_claims
from daqs_cli.arrays import Array, whole
from daqs_cli.classes.schema import Schema
from daqs_cli.reconcile.claims import sorted_codes
from daqs_cli.scale.cluster import Parcels, grouped
from daqs_cli.scale.table import SpreadTable
from daqs_cli.tables.table import Table

WIDE_PART_BYTES = 16_000_000  # with many columns, a part has fewer rows
IDS_PER_PART = 100  # sampled to place the bounds; parts then differ in size by about a tenth


def spread_claims(tables: Sequence[Table], schema: Schema, entities: Array) -> SpreadTable:
    cluster, parts = tables[0].data.cluster, []
    ends = np.cumsum([table.data.num_rows for table in tables])
    for table, own in zip(tables, np.split(entities, ends[:-1]), strict=True):
        starts = table.data.starts
        parts += cluster.map(
            _stacked, table.data.parts, np.split(own, starts[1:]), starts, shared=[table.source, schema]
        )
    return SpreadTable.of_parts(cluster, parts)


def _stacked(part: pa.Table, entities: Array, start: int, source: str, schema: Schema) -> pa.Table:
    return stack_claims([Table(source, part)], schema, entities, start + 1)


def by_entity(claims: SpreadTable) -> SpreadTable:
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
    return SpreadTable.of_parts(
        cluster, cluster.shuffle(_dealt, senders, pa.concat_tables, [()] * (len(bounds) + 1))
    )


def _dealt(part: pa.Table, bounds: pa.Array) -> Parcels:
    codes, _ = sorted_codes(pa.concat_arrays([bounds, whole(part["entity"])]))
    places = np.searchsorted(codes[: len(bounds)], codes[len(bounds) :], "right")
    return {place: part.take(rows) for place, rows in grouped(places)} or {0: part}
