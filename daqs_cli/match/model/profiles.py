"""What is compared: a record's values, or the commonest values of a cluster of records."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from daqs_cli.arrays import Array, group_max, pack, rank_in_run, run_starts
from daqs_cli.match.prepare.fields import Field
from daqs_cli.match.prepare.records import Records
from daqs_cli.strings import lengths
from daqs_cli.threads import parallel_map
from daqs_cli.types.measure import Group

SOURCE_BITS = 64  # later tables get no bit, and so never count as free of duplicates
TOP_VALUES = 4  # of each field, for a cluster
ROWS_WITHOUT_STRAYS = 40  # up to so many with its commonest value, all of a cluster's values count
STRAY_ONE_IN = 10  # beyond those, a name, date or email this much rarer does not speak for it


@dataclass(frozen=True)
class Holdings:
    """One field's values for each profile, as [slot, profile]."""

    codes: Array
    shares: Array | None  # None with one slot


@dataclass(frozen=True)
class Profiles:
    holdings: list[Holdings]  # in the order of the fields
    sources: Array  # a bit for each table that has a row in the profile
    occupancy: Array
    rows: Array | None = None  # in each cluster; None for records


def source_bits(sources: Array) -> Array:
    return np.uint64(1) << sources.astype(np.uint64)


def _even_shares(codes: Array) -> Holdings:
    if len(codes) == 1:
        return Holdings(codes, None)
    held = (codes >= 0).astype(np.float32)
    return Holdings(codes, held / np.maximum(held.sum(axis=0), 1))


def record_profiles(records: Records) -> Profiles:
    return Profiles(
        [_even_shares(field.codes) for field in records.fields],
        source_bits(records.sources),
        records.occupancy,
    )


def _top_values(field: Field, rows: Array, clusters: Array, count: int) -> Holdings:
    codes = field.codes.take(rows, axis=1)
    held = np.sort(pack(clusters, codes)[codes >= 0])
    starts = np.flatnonzero(run_starts(held))
    times = np.diff(starts, append=len(held))
    cluster, code = held[starts] >> 32, held[starts].astype(np.int32)
    if field.measure.initials:  # beside a name that is written out, an initial would fit other names too
        spelt = field.values.derived(lengths)[code] > 1
        kept = spelt | (np.bincount(cluster, spelt, count) == 0)[cluster]
        cluster, code, times = cluster[kept], code[kept], times[kept]
    if (
        field.measure.group is Group.OWN
        and not field.measure.wordy
        and times.max(initial=0) > ROWS_WITHOUT_STRAYS
    ):
        # A few stray rows of the son must not make the father like him.
        kept = times * STRAY_ONE_IN > group_max(cluster, times, count, 0)[cluster] - ROWS_WITHOUT_STRAYS
        cluster, code, times = cluster[kept], code[kept], times[kept]
    # Commonest first, ties by content: 32 bits of cluster, 12 of count and 20 of hash.
    rarer = (0xFFF - np.minimum(times, 0xFFF)) << 20 | (field.values.hashes[code] >> np.uint64(44)).astype(
        np.int64
    )
    order = np.argsort(pack(cluster, rarer))
    slot = rank_in_run(cluster)
    order, cluster, slot = (array[slot < TOP_VALUES] for array in (order, cluster, slot))
    top = np.full((slot.max(initial=0) + 1, count), -1, np.int32)
    top[slot, cluster] = code[order]
    if len(top) == 1:
        return Holdings(top, None)
    shares = np.zeros(top.shape, np.float32)
    shares[slot, cluster] = times[order]
    return Holdings(top, shares / np.maximum(shares.sum(axis=0), 1))


def cluster_profiles(records: Records, rows: Array, clusters: Array, count: int) -> Profiles:
    """Profiles of `count` clusters, given each of their rows and its cluster's number."""
    sources, occupancy = np.zeros(count, np.uint64), np.zeros(count, np.float32)
    np.maximum.at(occupancy, clusters, records.occupancy[rows])
    np.bitwise_or.at(sources, clusters, source_bits(records.sources[rows]))
    holdings = parallel_map(
        partial(_top_values, rows=rows, clusters=clusters, count=count), records.fields, len(rows)
    )
    return Profiles(holdings, sources, occupancy, np.bincount(clusters, minlength=count).astype(np.float32))
