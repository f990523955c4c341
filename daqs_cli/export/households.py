"""The people who share a home, and so one letter."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, best_of, group_any, group_max, run_starts
from daqs_cli.export.addressees import NAME_CLASSES, addressees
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
from daqs_cli.hashing import hash_strings
from daqs_cli.match.blocking.keys import block_pairs, pairs_within
from daqs_cli.match.cluster import connect
from daqs_cli.match.model.compare import SAME, compare, comparison_levels
from daqs_cli.match.model.profiles import record_profiles
from daqs_cli.match.prepare.records import Records
from daqs_cli.patterns import any_of, matches
from daqs_cli.reconciliation.consent.reach import is_dead
from daqs_cli.strings import lengths
from daqs_cli.threads import parallel_map
from daqs_cli.types.address.parsing import ADDRESS_FIELDS
from daqs_cli.types.catalog import Column
from daqs_cli.types.headers import header_kinds
from daqs_cli.types.measure import Group
from daqs_cli.types.registry import clean
from daqs_cli.word_lists import word_list

# A couple and a stepchild; one fewer if no two there share a name. More are an office, a care home or flats.
MOST_SURNAMES_IN_A_HOME = 3
# In such a building, people of one surname are a family if no more than this many would have it by chance.
NAMESAKES_BY_CHANCE = 0.05
PLACE_FIELDS = ("postcode", "city")
# A number stands for a household, as an account may, if this share of the pairs with one number share a home.
IN_ONE_HOME = 0.85
LEAST_PAIRS = 10  # before that share says anything


def households(golden: Golden, kept: Array) -> pa.Table:
    """A row for each household that has any of the `kept` records. Its id is its lowest entity's."""
    addresses, names = sorted(golden.addresses, key=_is_at_work), golden.of_class(*NAME_CLASSES)
    *places, people = parallel_map(golden.cleaned, [*addresses, names])
    surname, address = keys_of(people, "family_name"), np.full(len(golden), -1)  # the first that each has
    for at, records in reversed(list(enumerate(places))):
        address[keys_of(records, "street") > 0] = at
    home = np.arange(len(golden), dtype=np.int32)
    for at, parts in enumerate(addresses):
        if len(rows := np.flatnonzero(address == at)) and not _is_at_work(parts):
            home[rows] = rows[_homes(golden.take(rows), parts, places[at].take(rows), surname[rows])]
    home = _with_unhoused(golden, home, address >= 0, surname)

    rows = np.flatnonzero(kept)
    ids, group = np.unique(lowest_of(home, golden.ids)[home[rows]], return_inverse=True)
    rows, group = rows[np.argsort(group, kind="stable")], np.sort(group)
    members, count = golden.take(rows), len(ids)
    is_living = ~is_dead(members.data, golden.columns)
    columns = [
        ("household", pa.array(ids).cast(pa.string())),
        ("entities", ids_by_group(group, members.ids, count)),
        (
            "addressee",
            addressees(members, group, count, is_living | ~group_any(group[is_living], count)[group]),
        ),
    ]
    # The address is that of the member who has the fullest, even of one who is left out.
    lines = [lengths(golden.text(column.name)) for parts in addresses for column in parts]
    order = np.argsort(home, kind="stable")
    fullest = best_of(home[order], len(home), address[order] >= 0, sum(lines, np.zeros(len(home)))[order])
    speaker = order[fullest[home[rows[run_starts(group)]]]]
    for at, parts in enumerate(addresses):
        shown = np.maximum(address[speaker], 0) == at
        if not at or shown.any():
            columns += [
                (part.name, pc.if_else(shown, golden.text(part.name).take(speaker), "")) for part in parts
            ]
    return table_of(columns)


def _is_at_work(address: list[Column]) -> bool:
    return any("work" in header_kinds(column.name) for column in address)


def _joined(labels: Array, group: Array, among: Array) -> Array:
    """The labels, with the items of each group joined, as far as they are `among` those chosen."""
    items = np.flatnonzero(among)
    return connect(labels, items, group_max(group[items], items, len(group), 0)[group[items]])


def _buildings(records: Records, surname: Array) -> Array:
    number, street, postcode, city = (
        keys_of(records, name) for name in ("house_number", "street", *PLACE_FIELDS)
    )
    in_town = numbered(number, street, city)
    # One town may have two streets of a name, so the town stands in only for a postcode that is missing.
    postcode = np.where((postcode == 0) & (city > 0), only_one(in_town, postcode), postcode)
    has_places = any(records.field(name) for name in PLACE_FIELDS)
    # A street with no number, or with no town where others have one, is more than one building.
    is_exact = (number > 0) & ((postcode > 0) | (city > 0) | (not has_places))
    labels = np.arange(len(records), dtype=np.int32)
    labels = _joined(labels, numbered(number, street, np.where(postcode > 0, postcode, city)), is_exact)
    return connect(labels, *_families_despite_typos(records, surname))


def _families_despite_typos(records: Records, surname: Array) -> tuple[Array, Array]:
    """Pairs of one surname and house number whose addresses differ by a typo or a missing part at most."""
    number, bits = keys_of(records, "house_number"), np.uint64(len(records).bit_length())
    packed = [
        (numbered(surname, number, key).astype(np.uint64) << bits | np.arange(len(records), dtype=np.uint64))[
            (surname > 0) & (key > 0)
        ]
        for key in (keys_of(records, name) for name in ("street", *PLACE_FIELDS))
    ]
    left, right = np.concatenate([np.array(block_pairs(each, len(records))[:2]) for each in packed], axis=1)
    comparison = compare(records, record_profiles(records), left, right)
    faults = np.zeros(len(left))
    for field, compared in zip(records.fields, comparison.fields, strict=True):
        if field.name in ("street", *PLACE_FIELDS):
            levels = comparison_levels(field.measure)
            typo = next(at for at, level in enumerate(levels) if at != SAME and level.most_bits > 0)
            cost = np.full(len(left), np.inf)
            np.minimum.at(
                cost, compared.pair, np.select([compared.level == SAME, compared.level == typo], [0, 1], 2)
            )
            faults += np.nan_to_num(cost, posinf=0)
    return left[faults <= 1], right[faults <= 1]


def _homes(golden: Golden, address: list[Column], records: Records, surname: Array) -> Array:
    """For each record, the first record of its home. `records` hold the cleaned address."""
    building, unit = _buildings(records, surname), _units(records)
    family = numbered(building, surname)
    # Somebody who left the flat out lives with the relatives who gave one.
    unit = np.where((unit == 0) & (surname > 0), only_one(family, unit), unit)
    door, employer = numbered(building, unit), _employers(golden)
    surnames, named = distinct_in(door, surname), np.bincount(door, surname > 0)[door]
    is_shared = surnames > MOST_SURNAMES_IN_A_HOME - (surnames == named)
    is_shared |= (unit == 0) & (distinct_in(building, unit) > 0)
    colleagues = (employer > 0) & (distinct_in(numbered(door, employer), surname) > 1)
    is_office = 2 * np.bincount(door, colleagues)[door] > np.bincount(door)[door]
    premises = rf"(?i)\b{any_of(word.replace('_', ' ') for word in word_list('shared_premises'))}\b"
    is_premises = (employer > 0) & (surname == 0)  # a firm's own record
    for column in address:
        if column.label in (*STREET_CLASSES, "unit"):
            is_premises |= matches(golden.text(column.name), premises)
    is_office |= group_any(door[is_premises], len(door))[door]

    _, of_surname, holders = np.unique(surname, return_inverse=True, return_counts=True)
    relatives = numbered(door, surname)
    elsewhere = (holders[of_surname] - np.bincount(relatives)[relatives]) / len(surname)
    is_family = (surname > 0) & (np.bincount(door)[door] * elsewhere <= NAMESAKES_BY_CHANCE)
    labels = _joined(np.arange(len(unit), dtype=np.int32), door, ~is_shared & ~is_office)
    return _joined(labels, relatives, is_family)


def _units(records: Records) -> Array:
    """The flat with its floor and block, as far as they are given; 0 if none is."""
    parts = [
        field.first_hashes
        for field in records.fields
        if field.measure.group is Group.SITE and field.name not in ADDRESS_FIELDS
    ]
    return sum(parts, np.zeros(len(records), np.uint64))


def _employers(golden: Golden) -> Array:
    columns = golden.of_class("organization")[:1]
    return keys_of(golden.cleaned(columns), columns[0].name if columns else "")


def _with_unhoused(golden: Golden, home: Array, has_address: Array, surname: Array) -> Array:
    """Somebody with no street joins the one home that has their household's number, or their family."""
    if has_address.all():
        return home
    housed, found = np.where(has_address, home + 1, 0), np.zeros(len(golden), int)
    contacts = golden.cleaned(golden.of_class("phone", "email", "postcode"))
    postcode = keys_of(contacts, "postcode")
    # How many homes of that surname one would expect in the postcode by chance.
    area = numbered(postcode)
    by_chance = (
        distinct_in(numbered(surname), housed) * np.bincount(area)[area] / max((postcode > 0).sum(), 1)
    )
    family_has = [
        postcode * (by_chance <= NAMESAKES_BY_CHANCE),
        keys_of(contacts, "email"),
        keys_of(contacts, "phone"),
    ]
    links = [(numbered(surname, key), (surname > 0) & (key > 0)) for key in family_has]
    for column in golden.columns:
        if column.label == "identifier":
            key = hash_strings(clean(column.measure, golden.text(column.name)))
            if _names_households(key[has_address], home[has_address]):
                links.append((numbered(key), key > 0))
    for group, holds in links:  # the surest come last
        rows = np.flatnonzero(holds & group_any(group[holds & ~has_address], len(group))[group])
        theirs = only_one(numbered(group[rows]), housed[rows])
        found[rows] = np.where(theirs > 0, theirs, found[rows])
    return np.where(~has_address & (found > 0), found - 1, home)


def _names_households(keys: Array, home: Array) -> bool:
    group, together = numbered(keys[keys > 0]), numbered(keys[keys > 0], home[keys > 0])
    pairs, pairs_at_home = (pairs_within(np.bincount(each)) for each in (group, together))
    return pairs >= LEAST_PAIRS and pairs_at_home >= IN_ONE_HOME * pairs
