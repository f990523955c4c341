"""What each row of the claims says about contact: in its flags, in its notes, and by the file it is in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, encode, pick, positions
from daqs_cli.hashing import hash_strings
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.types.catalog import EVIDENCE, Column
from daqs_cli.types.consent.answers import count_statuses, read_flag, read_text, texts_to_read
from daqs_cli.types.consent.says import EVENTS, Says, channels_in
from daqs_cli.types.headers import lists_in
from daqs_cli.types.lists import first_of_several
from daqs_cli.types.registry import MEASURES, clean

PASSED_ON = Says.CHANNELS | Says.DECEASED | Says.GONE  # a bounce is about an address, not a person


def listed_by_name(source: str) -> Says:
    """What a file's name says of everybody in it: `unsubscribed`, `Verstorbene 2025`."""
    kinds = lists_in(source, "list_names", compounds=False)
    if "mixed" in kinds or not kinds:
        return Says.NOTHING
    if "refusal" in kinds:
        return channels_in(source) & Says.CHANNELS or Says.CHANNELS
    return max(EVENTS[kind] for kind in kinds)  # of `deceased and gone away`, the one that claims less


def contact_columns(columns: Sequence[Column], *labels: str) -> list[str]:
    """The columns of these classes that are about the person, not a spouse or a sales rep."""
    return [column.name for column in columns if column.label in labels and column.role == EVIDENCE]


def address_keys(measure: str, values: pa.Array) -> Array:
    """One hash for all spellings of an email address or a phone number; 0 for none."""
    codes, distinct = encode(values)
    first, _ = first_of_several(distinct, MEASURES[measure])
    return pick(hash_strings(clean(measure, first)), codes, 0)


@dataclass(frozen=True)
class Telling:
    """The few texts of a column that say something, so that the others are read only once."""

    hashes: Array
    said: Array
    has_statuses: bool  # plain ones, such as `unsubscribed`

    @classmethod
    def found_in(cls, values: pa.Array) -> "Telling":
        distinct = texts_to_read(values)
        said = read_text(distinct)
        texts = distinct.filter(said > 0)
        return cls(hash_strings(texts), said[said > 0], bool(len(texts) and count_statuses(texts)))

    @classmethod
    def union(cls, parts: Sequence["Telling"]) -> "Telling":
        hashes, firsts = np.unique(np.concatenate([part.hashes for part in parts]), return_index=True)
        said = np.concatenate([part.said for part in parts])[firsts]
        return cls(hashes, said, any(part.has_statuses for part in parts))

    def said_in(self, values: pa.Array) -> Array:
        return pick(self.said, positions(pa.array(hash_strings(values)), pa.array(self.hashes)), 0)


@dataclass(frozen=True)
class Signals:
    """Where to look."""

    flags: Sequence[str]
    notes: Mapping[str, Telling]  # by column
    emails: Sequence[str]
    phones: Sequence[str]
    lists: Mapping[str, Says] = field(default_factory=dict)  # by source
    related: Sequence[str] = ()  # the columns about somebody close to the person

    def in_flags(self, claims: Claims) -> dict[str, Array]:
        return {name: read_flag(name, claims.values[name]) for name in self.flags}

    def in_lists(self, claims: Claims) -> Array:
        return np.array([self.lists.get(source, 0) for source in claims.sources], np.int16)[claims.source]

    def outside_flags(self, claims: Claims) -> Array:
        said = self.in_lists(claims)
        for name, telling in self.notes.items():
            said |= telling.said_in(claims.values[name]) & np.int16(PASSED_ON)
        return said

    def in_rows(self, claims: Claims) -> Array:
        return np.bitwise_or.reduce([self.outside_flags(claims), *self.in_flags(claims).values()])

    def main_emails(self, claims: Claims, rows: Array) -> tuple[Array, Array]:
        """The key of each row's first address, to which mail goes, and which of `emails` holds it."""
        keys, places = np.zeros(len(rows), np.uint64), np.full(len(rows), len(self.emails))
        for place, name in enumerate(self.emails):
            lacking = np.flatnonzero(keys == 0)
            keys[lacking] = address_keys("email", claims.values[name].take(rows[lacking]))
            places[lacking[keys[lacking] > 0]] = place
        return keys, places

    def own_emails(self, claims: Claims, rows: Array) -> Array:
        """The keys of every address in these rows, unless the row gives it as a buyer's or parent's."""
        cells = {name: claims.values[name].take(rows) for name in self.emails}
        foreign = [address_keys("email", cells.pop(name)) for name in self.related if name in cells]
        keys = [np.zeros(0, np.uint64)]
        for values in cells.values():
            first, rest = first_of_several(values, MEASURES["email"])
            own = address_keys("email", first)
            is_foreign = np.any([np.zeros(len(rows), bool), *(own == other for other in foreign)], axis=0)
            keys += [own[~is_foreign], address_keys("email", rest.values)]
        return np.concatenate(keys)

    def phone_keys(self, claims: Claims, rows: Array) -> list[Array]:
        return [address_keys("phone", claims.values[name].take(rows)) for name in self.phones]
