"""The steps of `prepare_records` on frames: each is taken part by part, with a census of all parts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

import numpy as np
import pyarrow as pa

from daqs_cli.align.fields import Field
from daqs_cli.arrays import Array, hash_rows
from daqs_cli.classes.schema import Schema
from daqs_cli.classes.tally import Tally
from daqs_cli.match import records as steps
from daqs_cli.match.crowds import crowd_bits
from daqs_cli.match.records import Filler, Records, record_numbers
from daqs_cli.match.subject import SWAPPED, lead_of, settle_subject
from daqs_cli.scale.census import Census
from daqs_cli.scale.cleaning import clean_parts
from daqs_cli.scale.frames import blank_field, field_of, fields_of, finished, with_fields
from daqs_cli.scale.store import SpreadStore
from daqs_cli.tables.table import Table


def prepare_store(tables: Sequence[Table], schema: Schema) -> SpreadStore:
    cluster, sizes = tables[0].data.cluster, [table.data.num_rows for table in tables]
    frames, fields, filled = clean_parts(cluster, tables, schema)
    steps.check_identifying(fields, tables)
    census, lead = Census(cluster, frames, sum(sizes)), lead_of(fields, filled, sum(sizes))
    del frames  # the workers drop each version of the frames once the next is made
    if len(names := steps.naming_fields(fields, lead)) == len(SWAPPED):
        tallies = census.names(names)
        census = replace(census, frames=cluster.map(_mended, census.frames, shared=[names, tallies]))
    fields = settle_subject(fields, lead)
    sums: Counter[str] = sum(cluster.collect(_content_sums, census.frames, shared=[fields]), Counter())
    fields = steps.in_content_order(fields, sums)
    name, crowds = steps.persons_name(fields, lead), None
    filler: list[Filler] = []
    if name:
        census, filler = _without_filler(census, fields, name)
        crowds = census.crowds(fields, name)
    keys = np.concatenate(cluster.collect(_order_keys, census.frames, shared=[fields, lead]))
    written = np.concatenate([hashes for table in tables for hashes in table.data.each(hash_rows)])
    order = np.lexsort((written, keys))

    fields = [
        blank_field(f.name, f.measure, len(f.codes), census.corpus(f)) if f.measure.wordy else f
        for f in fields
    ]
    none = np.zeros(0, np.int32)
    leading = next((field for field in fields if field.name == lead), None)
    layout = Records(fields, leading, none, none, none, [], len(order))
    ends = np.cumsum(cluster.collect(len, census.frames))
    numbers = np.split(record_numbers(order), ends[:-1])
    frames = cluster.map(_finished, census.frames, numbers, shared=[fields, name, crowds])
    sources = np.repeat(np.arange(len(tables), dtype=np.int32), sizes)[order]
    return SpreadStore(cluster, frames, numbers, layout, sources, order, filler)


def _mended(frame: pa.Table, names: list[Field], tallies: list[Tally]) -> pa.Table:
    return with_fields(frame, settle_subject(fields_of(frame, names), None, tallies))


def _content_sums(frame: pa.Table, layout: list[Field]) -> Counter[str]:
    return Counter({field.name: steps.content_sum(field) for field in fields_of(frame, layout)})


def _without_filler(census: Census, fields: list[Field], name: Field) -> tuple[Census, list[Filler]]:
    suspects = [field for field in fields if field.measure.filler_share is not None]
    hashes = census.filler(suspects, name) if suspects else {}
    if not (affected := [field for field in suspects if len(hashes[field.name])]):
        return census, []
    cluster = census.cluster
    cleared = cluster.map(_cleared, census.frames, shared=[affected, hashes])
    rows: Counter[tuple[str, str]] = sum(cluster.collect(itemgetter(1), cleared), Counter())
    filler = steps.commonest_first([Filler(*key, count) for key, count in rows.items()])
    return replace(census, frames=cluster.map(itemgetter(0), cleared)), filler


def _cleared(
    frame: pa.Table, layout: list[Field], hashes: dict[str, Array]
) -> tuple[pa.Table, Counter[tuple[str, str]]]:
    cleared = [
        steps.without_values(field, np.isin(field.values.hashes, hashes[field.name]))
        for field in fields_of(frame, layout)
    ]
    rows = Counter({(found.field, found.value): found.rows for _, some in cleared for found in some})
    return with_fields(frame, [field for field, _ in cleared]), rows


def _order_keys(frame: pa.Table, layout: list[Field], lead: str | None) -> Array:
    fields = fields_of(frame, layout)
    return steps.order_keys(fields, steps.naming_fields(fields, lead))


def _finished(
    frame: pa.Table, numbers: Array, layout: list[Field], name: Field | None, crowds: Tally | None
) -> pa.Table:
    fields = fields_of(frame, layout)
    return finished(frame, fields, numbers, crowd_bits(fields, name and field_of(frame, name), crowds))
