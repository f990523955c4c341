"""Have the workers clean their partitions and fit the statistics, as `prepare_records` does in memory."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from daqs_cli.distributed.cluster import Cluster, runs_of, shards_for
from daqs_cli.distributed.frames import numbered_frame
from daqs_cli.distributed.partitions import DaskPartitions
from daqs_cli.distributed.store import PartitionedStore
from daqs_cli.hashing import hash_rows
from daqs_cli.match.prepare.frames import frame_of, records_of
from daqs_cli.match.prepare.records import (
    Layout,
    Records,
    cleaned_records,
    content_order,
    order_keys,
    record_numbers,
)
from daqs_cli.match.prepare.statistics import fit_statistics
from daqs_cli.schema.model import Schema
from daqs_cli.tables.table import Table

# Some things are told from a column as a whole, such as the order of its dates. So that a partition which
# shows nothing of them is read like the others, each is cleaned along with this many rows of all its table.
CONTEXT_ROWS = 5_000


def prepare_store(tables: Sequence[Table], schema: Schema) -> PartitionedStore:
    cluster = tables[0].data.cluster
    statistics, partitions = fit_statistics(_cleaned_partitions(cluster, tables, schema), tables, schema)
    assert isinstance(partitions, DaskPartitions)
    row_hashes = np.concatenate([hashes for table in tables for hashes in table.data.each(hash_rows)])
    sources = np.repeat(np.arange(len(tables), dtype=np.int32), [table.data.num_rows for table in tables])
    order = content_order(np.concatenate(partitions.collect(order_keys)), sources, row_hashes.take)
    numbers = np.split(record_numbers(order), np.cumsum(partitions.collect(len))[:-1])
    frames = cluster.map(numbered_frame, partitions.futures, numbers)
    layout = statistics.apply(Records.without_rows())
    return PartitionedStore(cluster, frames, numbers, layout, sources[order], order, statistics)


def _cleaned_partitions(cluster: Cluster, tables: Sequence[Table], schema: Schema) -> DaskPartitions:
    cleaned, rows = [], 0
    for source, table in enumerate(tables):
        context = Table(table.source, table.data.sample(CONTEXT_ROWS))
        starts = [rows + start for start in table.data.starts]
        cleaned += cluster.map(_cleaned, table.data.parts, starts, shared=[context, source, schema])
        rows += table.data.num_rows
    # Small files share a partition, since every later step has a cost for each.
    runs = runs_of([size for table in tables for size in table.data.sizes], cluster.part_rows(rows))
    joined = [cluster.submit(_joined, *(cleaned[at] for at in run)) for run in runs]
    return DaskPartitions(cluster, joined, shards_for(rows))


def _cleaned(part: pa.Table, start: int, context: Table, source: int, schema: Schema) -> Records:
    records = cleaned_records([replace(context, data=pa.concat_tables([context.data, part]))], schema)
    own, rows = records.take(np.arange(len(context.data), len(records))), np.arange(len(part))
    return replace(own, sources=np.full(len(part), source, np.int32), input_rows=start + rows)


def _joined(*partitions: Records) -> Records:
    if len(partitions) == 1:
        return partitions[0]
    layout = Layout.union(list(map(Layout.of, partitions)))
    frame = pa.concat_tables(frame_of(layout.apply(records)) for records in partitions)
    return records_of(frame, layout.apply(Records.without_rows()))
