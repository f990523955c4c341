"""The entities that are on a list of people to leave out, and those that nearly are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, best_of, group_max, is_among, positions, to_numpy, whole
from daqs_cli.export.addressees import NAME_CLASSES
from daqs_cli.export.golden import Golden
from daqs_cli.hashing import hash_strings
from daqs_cli.match.doubts import DOUBTFUL
from daqs_cli.match.lookup import Fits
from daqs_cli.match.model.bits import probability
from daqs_cli.match.prepare.records import cleaned_records
from daqs_cli.patterns import matches
from daqs_cli.reconciliation.consent.signals import listed_by_name
from daqs_cli.runs.lookup import Lookup, as_text
from daqs_cli.runs.results import Results
from daqs_cli.strings import concatenated, join_filled
from daqs_cli.tables.table import Table, unique_names
from daqs_cli.types.catalog import EVIDENCE, Column
from daqs_cli.types.consent.questions import question_of
from daqs_cli.types.consent.says import Says
from daqs_cli.types.measure import first_characters
from daqs_cli.types.person.couples import AND

# An entity that fits this nearly as well as the best is left out too: one person may have two entities.
RIVAL_BITS = 3
CHANNEL_OF_MEASURE = {"email": "email", "shared_email": "email", "phone": "phone"}
LISTED = ("entity", "reason", "probability", "listed_as")


class Screening(NamedTuple):
    """The tables hold golden records, each after why."""

    left_out: pa.Table
    near_misses: pa.Table
    listed_partners: Array  # the entities that are kept, and whose partner is on a list


def screen(results: Results, lists: Sequence[Table], channel: str | None = None) -> Screening:
    """`channel` is the one that the mailing will use."""
    # A couple's record is not a person's, but a letter to it would go to the person too.
    found = pa.concat_tables(_found(Lookup(results, table, ignored=["kind"]), channel) for table in lists)
    found = found.sort_by("entity")
    is_out, golden = whole(found["is_out"]).to_numpy(zero_copy_only=False), results.golden
    record = positions(whole(found["entity"]).cast(pa.string()), whole(golden["entity"]).cast(pa.string()))
    best = best_of(record, golden.num_rows, is_out, found["chance"].to_numpy())
    best = best[best >= 0]

    def report(chosen: Array) -> pa.Table:
        why, records = found.take(chosen), golden.take(record[chosen])
        columns = [records["entity"], why["reason"], as_text(why["chance"].to_numpy()), why["listed_as"]]
        return pa.table(
            [*columns, *records.columns[1:]], names=unique_names([*LISTED, *golden.column_names[1:]])
        )

    partners = to_numpy(found["entity"].filter(found["is_partner"]))
    return Screening(report(best[is_out[best]]), report(best[~is_out[best]]), partners)


def _found(lookup: Lookup, channel: str | None) -> pa.Table:
    """The entities that each row of one list may mean."""
    if not lookup.table.data.num_rows:
        return _described(lookup, Fits.none(), np.zeros(0, bool))
    fits = lookup.fits.given_strangers(len(lookup.cleaned), fewest=0)
    best = group_max(fits.row, fits.bits, len(lookup.cleaned), -np.inf)[fits.row]
    chance = probability(fits.bits)
    is_listed = (chance >= lookup.known_from) & (fits.bits >= best - RIVAL_BITS)
    is_partner, near = np.zeros_like(is_listed), np.flatnonzero(is_listed | (chance >= DOUBTFUL))
    if is_listed.any():
        is_partner[is_listed] = _are_partners(lookup, fits[np.flatnonzero(is_listed)])
    parts = [_described(lookup, fits[near], (is_listed & ~is_partner)[near], is_partner[near])]

    is_named = np.zeros(len(lookup.cleaned), bool)
    for field in lookup.records.naming_fields:
        if written := lookup.cleaned.field(field.name):
            is_named |= written.codes[0] >= 0
    for way, holders in _holders(lookup):
        # A row with no name is about its email or phone, whoever uses it. Beside a name, other users are
        # near, unless the mailing would go to that very address.
        is_out = ~is_named[holders.row] | (way == channel and not _tells_of_deaths(lookup))
        parts.append(_described(lookup, replace(holders, bits=np.where(is_out, np.inf, -np.inf)), is_out))
    return pa.concat_tables(parts)


def _tells_of_deaths(lookup: Lookup) -> bool:
    """Or of moves. Such a list refuses no address: the widow keeps her phone."""
    said = [
        listed_by_name(lookup.table.source),
        *(question_of(n).about for n in lookup.table.data.column_names),
    ]
    return any(each & (Says.DECEASED | Says.GONE) for each in said)


def _are_partners(lookup: Lookup, fits: Fits) -> Array:
    """The entities that fit only by a couple's row, and are the other of the two by a row of their own."""
    results, listed = lookup.results, lookup.records.field("given_name")
    golden = Golden(results.golden, results.schema)
    people = golden.take(positions(pa.array(fits.entity), pa.array(golden.ids)))
    names = people.of_class(*NAME_CLASSES)
    own = people.cleaned(names).field("given_name")
    if listed is None or own is None:
        return np.zeros(len(fits.row), bool)
    ours, theirs = (
        np.append(hash_strings(first_characters(1)(field.values.strings)), np.uint64(0))[field.codes]
        for field in (own, listed)
    )
    is_other = (ours[0] > 0) & (theirs[0, fits.row] > 0) & (ours[0] != theirs[:, fits.row]).all(axis=0)
    in_couples, alone = _named_in_couples(results, fits.entity[is_other])
    is_other &= is_among(fits.entity, in_couples) & is_among(fits.entity, alone)
    return is_other & ~_name_couples(people.data, names)


def _named_in_couples(results: Results, entities: Array) -> tuple[Array, Array]:
    """Those of the entities that have a row with two people's names, and those that have one with one."""
    couples, alone, start = [entities[:0]], [entities[:0]], 0
    for table in results.tables if len(entities) else ():
        ids = results.ids[start : (start := start + table.data.num_rows)]
        if names := [
            c for c in results.schema[table.source] if c.measure in NAME_CLASSES and c.role == EVIDENCE
        ]:
            rows = np.flatnonzero(is_among(ids, entities))
            is_couple = _name_couples(table.data.take(rows), names)
            couples.append(ids[rows[is_couple]])
            alone.append(ids[rows[~is_couple]])
    return np.concatenate(couples), np.concatenate(alone)


def _name_couples(rows: pa.Table, names: Sequence[Column]) -> Array:
    return np.any([matches(whole(rows[column.name]), rf"\S{AND}\S") for column in names], axis=0)


def _holders(lookup: Lookup) -> Iterator[tuple[str, Fits]]:
    """The entities that have a row's very email or phone in any of their rows, with that channel."""
    results = lookup.results
    fields = [field for field in lookup.cleaned.fields if field.measure.name in CHANNEL_OF_MEASURE]
    records = results.records
    filler = hash_strings(pa.array([each.value for each in records.filler], pa.string()))
    if any(is_among(field.values.hashes, filler).any() for field in fields):
        records = cleaned_records(results.tables, results.schema)  # the matcher had blanked that value
    for field in fields:
        if other := records.field(field.name):
            asked, held = (
                field.occurrences(np.arange(len(lookup.cleaned))),
                other.occurrences(records.input_rows),
            )
            fits = Fits.by_equal_values(
                (asked.hashes[asked.codes], asked.details),
                (held.hashes[held.codes], results.ids[held.details]),
                field.name.replace("_", " "),
            )
            yield CHANNEL_OF_MEASURE[field.measure.name], fits


def _described(lookup: Lookup, fits: Fits, is_out: Array, is_partner: Array | None = None) -> pa.Table:
    table = lookup.table
    row_numbers = pa.array(fits.row + 1).cast(pa.string())
    return pa.table(
        {
            "entity": fits.entity,
            "is_out": is_out,
            "is_partner": np.zeros_like(is_out) if is_partner is None else is_partner,
            "chance": np.where(np.isinf(fits.bits), fits.bits > 0, probability(fits.bits)).astype(float),
            "reason": concatenated(f"{table.source}:", row_numbers, ": ", fits.evidence),
            "listed_as": join_filled([whole(column) for column in table.data.take(fits.row).columns], ", "),
        }
    )
