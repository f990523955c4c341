"""Statistics of rows that name no person: firms among people, and people whom a mailbox names."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from operator import contains

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, is_among, mask, positions, rank_in_run, run_starts, to_numpy
from daqs_cli.folding import squash
from daqs_cli.hashing import encode_hashes, hash_strings, mix
from daqs_cli.match.prepare.fields import Field
from daqs_cli.match.prepare.partitions import Occurrences, Partitions, count_values
from daqs_cli.match.prepare.records import GIVEN_AND_FAMILY, Records
from daqs_cli.patterns import Parts
from daqs_cli.strings import lengths
from daqs_cli.types.internet import LOGIN, names_in_mailboxes, work_mailboxes
from daqs_cli.types.kinds import A_PERSON, AN_ORGANIZATION, DESIGNATION, KIND, KIND_OF, firm_name_parts
from daqs_cli.types.person.parsing import givenness

# Some firms are named like people (Philip Morris). Where this share of a column is, they are people.
MIXED_COLUMN_SHARE = 0.08
ONE_COLUMN_SHARE = 0.2  # the same beside people, where a wrong guess would join nameless colleagues
FEWEST_PEOPLE = 3  # one or two among a handful of firms are chance
SHORTEST_BORNE = 4  # letters; a shorter name turns up inside others, as Ann does in Joanne


def _has(records: Records, *names: str) -> Array:
    filled = [field.codes[0] >= 0 for field in records.fields if field.name in names]
    return np.any([np.zeros(len(records), bool), *filled], axis=0)


def _texts(records: Records, name: str, rows: Array) -> pa.Array:
    field = records.field(name)
    return field.first_texts(rows) if field else pa.repeat("", len(rows))


def _mailboxes(emails: pa.Array) -> pa.Array:
    return pc.list_element(pc.split_pattern(emails, "@"), 0)


@dataclass(frozen=True)
class RowKinds:
    """Whether the rows are of several kinds. If so each gets its own: person, couple or organisation."""

    mixed: bool
    # Where people's names stand in the column of the organisations: by table, if the surname comes first.
    family_first: Array | None = None

    @classmethod
    def fit(cls, partitions: Partitions[Records], layout: Records) -> "RowKinds":
        if layout.named_by:
            people = sum(partitions.collect(lambda records: len(_named_like_people(records))))
            return cls(people > MIXED_COLUMN_SHARE * layout.population)
        firms = layout.naming_fields and any(partitions.collect(lambda records: len(_firms(records)) > 0))
        nameless, people = (
            np.sum(partitions.collect(_count_nameless), axis=0) if layout.naming_fields else (0, 0)
        )
        if people <= ONE_COLUMN_SHARE * nameless or people < FEWEST_PEOPLE:
            return cls(bool(firms or layout.field(KIND.name)))
        tables, votes = np.concatenate(partitions.collect(_order_votes), axis=1)
        return cls(True, np.bincount(tables, votes) > 0)

    def apply(self, records: Records) -> Records:
        if records.named_by:  # a contact person's name says nothing of what the row is
            records = replace(
                records, fields=[f for f in records.fields if f.name not in (KIND.name, DESIGNATION.name)]
            )
        if self.mixed:
            records = (
                _among_things(records) if records.named_by else _among_people(records, self.family_first)
            )
        return replace(records, fields=[f for f in records.fields if not f.name.startswith(KIND_OF)])


def _named_like_people(records: Records) -> Array:
    rows = np.flatnonzero(_has(records, f"{KIND_OF}{records.named_by}"))
    return rows[mask(pc.equal(_texts(records, f"{KIND_OF}{records.named_by}", rows), A_PERSON))]


def _among_things(records: Records) -> Records:
    rows, people = np.arange(len(records)), _named_like_people(records)
    records = records.with_values(KIND.name, rows, _texts(records, f"{KIND_OF}{records.named_by}", rows))
    return records.with_values(
        DESIGNATION.name, people, squash(_texts(records, records.named_by or "", people))
    )


def _organization_fields(records: Records) -> list[str]:
    return sorted(field.name for field in records.fields if field.measure.name == "organization")


def _nameless(records: Records) -> Array:
    """Which rows have an organisation and no person's name."""
    return ~_has(records, *GIVEN_AND_FAMILY) & _has(records, *_organization_fields(records))


def _count_nameless(records: Records) -> tuple[int, int]:
    """All of them, and those whose organisation is named like a person."""
    rows = np.flatnonzero(_nameless(records))
    return len(rows), int(mask(pc.equal(_employers(records, rows, KIND_OF), A_PERSON)).sum())


def _firms(records: Records) -> Array:
    """The rows with an organisation but no person: no name, nor anything else that only a person has."""
    rows = np.flatnonzero(_nameless(records) & ~_has(records, "date", "gender"))
    mailboxes = squash(_mailboxes(_texts(records, "email", rows)))
    beginnings = [
        pc.utf8_slice_codeunits(each, 0, 6) for each in (mailboxes, squash(_employers(records, rows)))
    ]
    return rows[(lengths(mailboxes) == 0) | mask(pc.equal(*beginnings))]


def _people_as_firms(records: Records) -> Array:
    """The rows whose organisation is their own name, as the name, the mailbox or a birth date shows."""
    rows = np.flatnonzero(_nameless(records))
    kinds, words = _employers(records, rows, KIND_OF), firm_name_parts(_employers(records, rows))
    mailboxes = _mailboxes(_texts(records, "email", rows)).to_pylist()
    shown = _has(records, "date", "gender")[rows]
    for part in GIVEN_AND_FAMILY:
        shown |= np.fromiter(map(contains, mailboxes, words[part].to_pylist()), bool, len(rows))
    return rows[mask(pc.equal(kinds, A_PERSON)) | (shown & (lengths(kinds) == 0))]


def _surname_lean(words: Parts) -> Array:
    """Above 0 where the first word is rather the surname; above a half where that is clear."""
    return (givenness(words["family_name"]) - givenness(words["given_name"])) / 4


def _order_votes(records: Records) -> Array:
    """The table of each person among the firms, and above 0 if their surname comes first."""
    rows = _people_as_firms(records)
    lean = _surname_lean(firm_name_parts(_employers(records, rows)))
    return np.array([records.sources[rows], np.sign(lean)], int)


def _employers(records: Records, rows: Array, prefix: str = "") -> pa.Array:
    """Of each row's first organisation, the name or what the field with this prefix says."""
    found = pa.repeat("", len(rows))
    for name in reversed(_organization_fields(records)):
        found = pc.if_else(_has(records, name)[rows], _texts(records, prefix + name, rows), found)
    return found


def _among_people(records: Records, family_first: Array | None) -> Records:
    one_column = family_first is not None
    firms = np.union1d(_firms(records), _people_as_firms(records)) if one_column else _firms(records)
    kinds = _employers(records, firms, KIND_OF)
    # Where people and firms share a column, a name that shows neither may be either.
    kinds = kinds if one_column else pc.if_else(pc.equal(kinds, A_PERSON), A_PERSON, AN_ORGANIZATION)
    parts = firm_name_parts(_employers(records, firms)) | {KIND.name: kinds}
    if family_first is not None:
        # A name that clearly shows the other order outweighs its table's habit.
        lean = _surname_lean(parts) + np.isin(records.sources[firms], np.flatnonzero(family_first)) - 1 / 2
        turned = (lean > 0) & ~mask(pc.equal(kinds, AN_ORGANIZATION))
        first, last = (parts[part] for part in GIVEN_AND_FAMILY)
        parts |= {
            "given_name": pc.if_else(turned, last, first),
            "family_name": pc.if_else(turned, first, last),
        }
    parts[DESIGNATION.name] = pc.if_else(pc.equal(kinds, AN_ORGANIZATION), parts[DESIGNATION.name], "")
    named = np.flatnonzero(_has(records, *GIVEN_AND_FAMILY) & ~_has(records, KIND.name))
    for name, values in parts.items():
        if name not in GIVEN_AND_FAMILY or records.field(name):
            lacking = ~_has(records, name)[firms]
            records = records.with_values(name, firms[lacking], values.filter(lacking))
    return records.with_values(KIND.name, named, pa.repeat(A_PERSON, len(named)))


@dataclass(frozen=True)
class MailboxNames:
    """A mailbox or login such as paula.knox gives a row the name that it lacks.

    Not where a named row has the same address: that row may be the spouse's, and the address finds it anyway.
    """

    named_elsewhere: Array  # the hashes of such addresses

    @classmethod
    def fit(cls, partitions: Partitions[Records], layout: Records) -> "MailboxNames":
        def listing(records: Records) -> list[Occurrences]:
            lacking = _lacks_name(records).astype(np.int32)
            return [field.occurrences(lacking) for field in _mailbox_fields(records)]

        def held_by_both(listed: list[Occurrences]) -> list[Array]:
            return [each.hashes[(each.totals() > 0) & (each.totals() < each.rows)] for each in listed]

        found = partitions.by_value(listing).collect(held_by_both) if _mailbox_fields(layout) else []
        return cls(
            np.sort(np.concatenate([np.zeros(0, np.uint64), *(some for part in found for some in part)]))
        )

    def apply(self, records: Records) -> Records:
        for field in _mailbox_fields(records):
            rows = np.flatnonzero(_lacks_name(records) & (field.codes[0] >= 0))
            rows = rows[~np.isin(field.values.hashes[field.codes[0, rows]], self.named_elsewhere)]
            known = [_texts(records, name, rows) for name in (field.name, *GIVEN_AND_FAMILY)]
            for name, values in zip(GIVEN_AND_FAMILY, names_in_mailboxes(*known), strict=True):
                records = records.with_values(name, rows, values)
            # Colleagues share all else, so a work mailbox that shows no name stands for one.
            shared = _has(records, "street", "phone", *_organization_fields(records))
            rows = rows[(shared & ~_has(records, *GIVEN_AND_FAMILY))[rows]]
            records = records.with_values(
                "given_name", rows, work_mailboxes(_texts(records, field.name, rows))
            )
        return records


def _mailbox_fields(records: Records) -> list[Field]:
    about_people = len(records.naming_fields) == len(GIVEN_AND_FAMILY)
    return [field for name in ("email", LOGIN) if about_people and (field := records.field(name))]


def _lacks_name(records: Records) -> Array:
    """A part is missing, or the given name is an initial."""
    given, family = records.naming_fields
    spelt = np.append(given.values.derived(lengths) > 1, False)
    return ~spelt[given.codes[0]] | (family.codes[0] < 0)


@dataclass(frozen=True)
class MailboxOwners:
    """Rows with one email and birth date under two given names are one person if the mailbox bears either.

    Twins share their parent's address, and spouses have their own birth dates.
    """

    names: dict[str, str]  # the given name for such rows, by the hash of their email and birth date

    @classmethod
    def fit(cls, partitions: Partitions[Records], layout: Records) -> "MailboxOwners":
        if not (_mailbox_fields(layout) and layout.field("email") and layout.field("date")):
            return cls({})

        def listing(records: Records) -> list[Occurrences]:
            rows, keys = _with_email_and_date(records)
            given = records.naming_fields[0].first_hashes[rows]
            return [Occurrences.of(keys, (given >> np.uint64(33)).astype(np.int32))]

        def spellings(records: Records) -> pa.Table:
            rows, keys = _with_email_and_date(records)
            chosen = contested.lists(keys)
            texts = {name: _texts(records, name, rows[chosen]) for name in ("email", *GIVEN_AND_FAMILY)}
            return pa.table({"key": keys[chosen], **texts})

        (contested,) = count_values(partitions, listing, Occurrences.distinct_details, least=2)
        return cls(_owners(pa.concat_tables(partitions.collect(spellings))))

    def apply(self, records: Records) -> Records:
        if not self.names:
            return records
        rows, keys = _with_email_and_date(records)
        known, names = self._as_arrays
        owned = is_among(keys, known)
        at = positions(pa.array(keys[owned]), pa.array(known))
        return records.with_values("given_name", rows[owned], names.take(at))

    @cached_property
    def _as_arrays(self) -> tuple[Array, pa.Array]:
        return np.array(list(map(int, self.names)), np.uint64), pa.array(self.names.values())


def _owners(rows: pa.Table) -> dict[str, str]:
    """By key, the commonest given name that the mailbox bears, unless it is part of the usual surname.

    Among a loyal customer's rows, some have the surname or a scrap of it in the box for the given name.
    """
    given, family = (hash_strings(rows[name]) for name in GIVEN_AND_FAMILY)
    spellings = mix(mix(to_numpy(rows["key"]) + given) + family)
    codes, places = encode_hashes(spellings)
    rows, times = rows.take(places), np.bincount(codes)
    keys, letters = to_numpy(rows["key"]), lengths(rows["given_name"])
    order = np.lexsort((spellings[places], -letters, -times, keys))
    mailboxes = to_numpy(_mailboxes(rows["email"].take(order)))
    givens, families = (to_numpy(rows[name].take(order)) for name in GIVEN_AND_FAMILY)
    keys, times, usual = keys[order], times[order], np.arange(len(order)) - rank_in_run(keys[order])
    borne = np.fromiter(map(contains, map(str.replace, mailboxes, families, repeat("")), givens), bool)
    scrap = np.fromiter(map(contains, families[usual], givens), bool, len(usual)) & (times < times[usual])
    fitting = np.flatnonzero(borne & (letters[order] >= SHORTEST_BORNE) & ~scrap)
    best = fitting[run_starts(keys[fitting])]
    return dict(zip(map(str, keys[best].tolist()), givens[best].tolist(), strict=True))


def _with_email_and_date(records: Records) -> tuple[Array, Array]:
    """The rows that have both and a given name, and a hash of the two."""
    rows = np.flatnonzero(_has(records, "email") & _has(records, "date") & _has(records, "given_name"))
    fields = (field for field in records.fields if field.name in ("email", "date"))
    return rows, mix(np.asarray(sum(field.values.hashes.take(field.codes[0].take(rows)) for field in fields)))
