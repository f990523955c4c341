"""The organisations behind a list of people, found by matching what the people say of their employers."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, best_of, encode, group_max, pick, taken_or_empty
from daqs_cli.errors import DaqsError
from daqs_cli.export.addressees import NAME_CLASSES
from daqs_cli.export.golden import (
    STREET_CLASSES,
    Golden,
    distinct_in,
    ids_by_group,
    keys_of,
    lowest_of,
    numbered,
    only_one,
    table_of,
)
from daqs_cli.hashing import hash_rows, hash_strings
from daqs_cli.match.cluster import connect
from daqs_cli.match.duplicates import find_duplicates
from daqs_cli.match.prepare.statistics import prepare_records
from daqs_cli.patterns import any_of, extract, matches
from daqs_cli.schema.model import ORGANIZATION, Schema
from daqs_cli.strings import first_filled, lengths
from daqs_cli.tables.table import Table, unique_names
from daqs_cli.types.catalog import Column
from daqs_cli.types.registry import clean, value_type
from daqs_cli.word_lists import word_list

NAME, DOMAIN = "name", "domain"
# A domain under more names is a provider's or a school's, unless one of them has most of its people.
MOST_NAMES_OF_A_DOMAIN = 3
# A kind of address is the employer's if this share of colleagues have the same. Else it is their homes.
SHARED_BY_COLLEAGUES = 0.4


def organizations(golden: Golden, kept: Array) -> pa.Table:
    """A row for each employer of any of the `kept` records. Its id is its lowest entity's."""
    if not golden.of_class("organization"):
        raise DaqsError("no column names an organization; run again with --class COLUMN=organization")
    names = golden.first("organization")
    name_keys = hash_strings(clean("organization", names))
    domains = _own_domains(golden, name_keys)
    people = golden.cleaned(golden.of_class(*NAME_CLASSES))
    is_person = (keys_of(people, "given_name") | keys_of(people, "family_name")) > 0
    address = next((parts for parts in golden.addresses if _is_the_employers(golden, parts, name_keys)), [])
    said = pa.table(
        [names, domains, *(golden.text(column.name) for column in address)],
        names=unique_names([NAME, DOMAIN, *(column.name for column in address)]),
    )
    firm = _matched(said, address, name_keys)
    firm = _with_unnamed(firm, hash_strings(domains))

    rows = np.flatnonzero(firm >= 0)
    firms, group = np.unique(firm[rows], return_inverse=True)
    lowest = lowest_of(group, golden.ids[rows])

    def usual(label: str, values: pa.Array, least: Array | int = 1) -> Array:
        return pick(rows, _commonest(group, len(firms), label, values.take(rows), least), -1)

    is_kept = kept[rows]
    columns = [
        ("organization", pa.array(lowest).cast(pa.string())),
        ("entities", ids_by_group(group[is_kept], golden.ids[rows[is_kept]], len(firms))),
        (golden.of_class("organization")[0].name, taken_or_empty(names, usual("organization", names))),
    ]
    if lengths(domains).any():
        columns.append((DOMAIN, taken_or_empty(domains, usual("url", domains))))
    for label in ("url", "phone", "email"):
        if own := golden.of_class(label):
            # One person's phone or email is not the firm's, nor is that of somebody who was left out.
            values = pc.if_else(kept | (label == "url"), golden.first(label), "")
            columns.append(
                (
                    own[0].name,
                    taken_or_empty(values, usual(label, values, 1 + is_person[rows] * (label != "url"))),
                )
            )
    if address:
        street = first_filled(*(golden.text(c.name) for c in address if c.label in STREET_CLASSES))
        chosen = usual("street", street)
        columns += [(column.name, taken_or_empty(golden.text(column.name), chosen)) for column in address]
    order = np.argsort(lowest)
    return table_of(columns).take(order[np.bincount(group, is_kept, len(firms))[order] > 0])


def _own_domains(golden: Golden, name_keys: Array) -> pa.Array:
    """Of the web site, or else of an email that is not at a provider."""
    shared = any_of([*word_list("mail_providers"), *word_list("placeholder_domains")])
    found = []
    for column in (*golden.of_class("url"), *golden.of_class("email")):
        cleaned = clean(column.measure, golden.text(column.name)).fill_null("")
        # A page on a site, such as a profile, is not the site's owner.
        pattern = r"@(?P<host>.+\..+)$" if column.label == "email" else r"^(?P<host>[^/]+\.[^/]+)$"
        hosts = extract(cleaned, pattern)["host"]
        found.append(pc.if_else(matches(hosts, rf"^{shared}(?:\.\w{{2,3}})+$"), "", hosts))
    domains = first_filled(*found, pa.repeat("", len(golden)))
    domain, is_named = numbered(hash_strings(domains)), name_keys > 0
    pair = numbered(domain, name_keys)
    largest = group_max(domain, np.bincount(pair)[pair] * is_named, len(domain), 0)[domain]
    is_open = (distinct_in(domain, name_keys) > MOST_NAMES_OF_A_DOMAIN) & (
        2 * largest < np.bincount(domain, is_named)[domain]
    )
    return pc.if_else(is_open, "", domains)


def _is_the_employers(golden: Golden, address: list[Column], name_keys: Array) -> bool:
    street = keys_of(golden.cleaned(address), "street")
    rows = np.flatnonzero((street > 0) & (name_keys > 0))
    firm, site = numbered(name_keys[rows]), numbered(name_keys[rows], street[rows])
    with_colleagues = np.bincount(firm)[firm] > 1
    return (np.bincount(site)[site] > 1).sum() > SHARED_BY_COLLEAGUES * with_colleagues.sum()


def _matched(said: pa.Table, address: list[Column], name_keys: Array) -> Array:
    """Each record's employer, or -1 if it names none. Colleagues who say the same are matched as one row."""
    firm, rows = np.full(len(name_keys), -1), np.flatnonzero(name_keys > 0)
    if not len(rows):
        return firm
    _, firsts, row_of = np.unique(hash_rows(said)[rows], return_index=True, return_inverse=True)
    labels = ["organization", "url", *(column.label for column in address)]
    schema = Schema.of({"employers": list(map(Column.of, said.column_names, labels))})
    schema.entity_type = ORGANIZATION
    distinct = said.take(rows[firsts])
    matched = find_duplicates(prepare_records([Table("employers", distinct)], schema)).entities
    # The matcher keeps the sites of a firm apart, but one name with one domain is one employer.
    domain = hash_strings(distinct[DOMAIN])
    same, sites = numbered(name_keys[rows[firsts]], domain), np.flatnonzero(domain > 0)
    one = group_max(same, matched, len(same), 0)[same]
    firm[rows] = connect(np.arange(len(matched) + 1), matched[sites], one[sites])[matched][row_of]
    return firm


def _with_unnamed(firm: Array, domain_keys: Array) -> Array:
    """Somebody who names no employer works for the only one that has their domain."""
    return np.where((firm < 0) & (domain_keys > 0), only_one(numbered(domain_keys), firm + 1) - 1, firm)


def _commonest(group: Array, count: int, label: str, values: pa.Array, least: Array | int) -> Array:
    """For each group, an item with its commonest value, well spelt; -1 if none is held by `least` items."""
    codes, spellings = encode(values)
    keys = hash_strings(clean(label, spellings))[codes]
    value, spelling, kind = numbered(group, keys), numbered(group, codes), value_type(label)
    holders = np.bincount(value)[value]
    merits = (
        holders,
        kind.case_ranks(spellings)[codes],
        np.bincount(spelling)[spelling],
        kind.spelling_ranks(spellings, False)[codes],
    )
    order = np.argsort(group, kind="stable")
    best = best_of(
        group[order],
        count,
        *(merit[order] for merit in merits),
        among=((keys > 0) & (holders >= least))[order],
    )
    return pick(order, best, -1)
