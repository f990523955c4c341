"""What one source needs in order to hold the golden records: its merges, updates and inserts."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, encode, group_any, is_among, positions, run_numbers, run_starts, whole
from daqs_cli.errors import DaqsError, at
from daqs_cli.export.golden import STREET_CLASSES, Golden, distinct_in, numbered
from daqs_cli.export.rewriting import rewritten
from daqs_cli.hashing import hash_strings
from daqs_cli.reconciliation.consent.reach import is_dead
from daqs_cli.reconciliation.rules import by_seniority, is_creation
from daqs_cli.reconciliation.workload.model import find_name
from daqs_cli.runs.fingerprints import possible_keys
from daqs_cli.runs.lookup import Lookup
from daqs_cli.runs.results import Results
from daqs_cli.strings import lengths
from daqs_cli.tables.table import Table, unique_names
from daqs_cli.types.catalog import EVIDENCE, RECENCY, Column
from daqs_cli.types.dates import parse_times
from daqs_cli.types.person.parsing import NAME_MEASURES
from daqs_cli.wording import counted, excerpt, some_of

SURVIVORS = ("oldest", "newest")
LEAST_KEYED_SHARE = 0.9  # a number that more rows lack is not what the source knows its records by


def write_back(
    results: Results, golden: Golden, kept: Array, source: str, survivor: str, note: Callable[[str], None]
) -> dict[str, pa.Table]:
    """`kept` marks the golden records that may be inserted."""
    if survivor not in SURVIVORS:
        raise DaqsError(f"the survivor cannot be {excerpt(survivor)}; choose from: {', '.join(SURVIVORS)}")
    sources = list(results.schema)
    with at("--for"):
        place = sources.index(find_name(source, sources, "source"))
    table, start = results.tables[place], sum(each.data.num_rows for each in results.tables[:place])
    data, columns = table.data, results.schema[table.source]
    record = positions(pa.array(results.ids[start : start + data.num_rows]), pa.array(golden.ids))

    key = _key_column(data, columns, record)
    keys = whole(data[key]) if key else pa.array(np.arange(1, data.num_rows + 1)).cast(pa.string())
    if key is None:
        note(f"{table.source} has no column of keys, so rows go by their numbers")
    if unkeyed := int((lengths(keys) == 0).sum()):
        note(f"{table.source}: {counted(unkeyed, 'row')} with no key cannot be merged or updated")
    rows = _by_seniority(data, columns, record, keys, survivor)
    heads = run_starts(record[rows])
    survivors, survivor_of = rows[heads], rows[heads][run_numbers(heads)]
    merges = pa.table({"survivor": keys.take(survivor_of[~heads]), "duplicate": keys.take(rows[~heads])})

    wanted = rewritten(results, golden, table, key)
    survivors = np.sort(survivors)
    updates, changed = wanted.updated(survivors, record[survivors])
    updates = _with_latest_dates(updates, data, columns, record, record[survivors])
    if key is None:
        names = unique_names([*data.column_names, "row"])
        updates = updates.add_column(0, names[-1], keys.take(survivors))
    is_exposed = wanted.hides_refusal(record[survivors], updates)
    if exposed := some_of(sorted(golden.ids[record[survivors[is_exposed]]].tolist())):
        note(f"{table.source} has no column to show that these may not be contacted: entities {exposed}")
    is_there = group_any(record, len(golden))
    missing = np.flatnonzero(kept & ~is_there)
    inserts = wanted.new(missing)
    if len(missing):
        lookup = Lookup(results, Table(table.source, inserts))
        is_vague = _are_vague(lookup, columns)
        is_repeat = (
            _are_repeats(lookup, golden.ids[missing], golden.ids[is_there])
            if not is_vague.all()
            else ~is_vague
        )
        seems_alive = is_dead(golden.data, golden.columns)[missing] & ~is_dead(inserts, columns)
        seems_willing = wanted.hides_refusal(missing, inserts) & ~seems_alive
        for withheld, why in (
            (seems_alive, "would not show that they have died"),
            (seems_willing, "would not show that they may not be contacted"),
            (is_vague, "would not tell who they are"),
            (is_repeat & ~is_vague, "would look like records that it has"),
        ):
            if ids := golden.ids[missing[withheld]].tolist():
                note(f"not inserted, as their rows in {table.source} {why}: entities {some_of(ids)}")
        inserts = inserts.filter(~is_vague & ~is_repeat & ~seems_alive & ~seems_willing)
    note(
        f"{table.source}: {counted(merges.num_rows, 'record')} to merge, {changed.sum():,} to update, "
        f"{inserts.num_rows:,} to insert"
    )
    return {"merges": merges, "updates": updates.filter(changed), "inserts": inserts}


def _key_column(data: pa.Table, columns: list[Column], record: Array) -> str | None:
    """The first column in which nearly every row has a value, and no two entities the same."""
    for name in possible_keys(columns):
        hashes = hash_strings(data[name])
        entities = distinct_in(numbered(hashes), record + 1)[hashes > 0]
        if len(entities) >= LEAST_KEYED_SHARE * len(hashes) and (entities == 1).all():
            return name
    return None


def _by_seniority(
    data: pa.Table, columns: list[Column], record: Array, keys: pa.Array, survivor: str
) -> Array:
    """One row for each key, by entity, with the survivor first."""
    dated = [column for column in columns if is_creation(column)]
    if survivor == "newest":
        dated = dated or [column for column in columns if column.role == RECENCY]
    times = _times(data[dated[0].name]) if dated else np.zeros(data.num_rows, np.int64)
    rows = by_seniority(record, times, keys, survivor == "oldest")
    rows = rows[lengths(keys)[rows] > 0]
    return rows[np.sort(np.unique(hash_strings(keys)[rows], return_index=True)[1])]


def _with_latest_dates(
    updates: pa.Table, data: pa.Table, columns: list[Column], record: Array, wanted: Array
) -> pa.Table:
    """A survivor takes over its duplicates' values, and their date, lest they seem old next time."""
    for name in (c.name for c in columns if c.role == RECENCY and not is_creation(c)):
        rows = np.lexsort((hash_strings(data[name]), _times(data[name]), record))[::-1]
        latest = rows[run_starts(record[rows])][::-1]
        dates = data[name].take(latest[np.searchsorted(record[latest], wanted)])
        updates = updates.set_column(updates.column_names.index(name), name, dates)
    return updates


def _times(column: pa.ChunkedArray) -> Array:
    codes, distinct = encode(column)
    return parse_times(distinct, None)[codes]


def _are_vague(inserts: Lookup, columns: list[Column]) -> Array:
    """A row with too little in it would not be recognised next time, and be inserted again."""
    fields = [field for field in inserts.cleaned.fields if field.measure.identifies]
    if any(c.role == EVIDENCE and c.measure in ("email", "phone", *STREET_CLASSES) for c in columns):
        fields = [field for field in fields if field.measure.name not in NAME_MEASURES]
    return np.logical_and.reduce([np.ones(len(inserts.cleaned), bool), *(f.codes[0] < 0 for f in fields)])


def _are_repeats(inserts: Lookup, own: Array, present: Array) -> Array:
    """The next run would merge these rows into an entity that is `present`, or into an earlier insert."""
    fits = inserts.fits
    is_held = is_among(fits.entity, present) | (is_among(fits.entity, own) & (fits.entity < own[fits.row]))
    return group_any(fits.row[is_held & fits.is_best & (fits.bits > 0)], len(own))
