"""One attribute of the golden records: its class, its filler and its common values."""

from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, mask, pack, sorted_distinct, unpack
from daqs_cli.hashing import hash_strings
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.reconciliation.consent.survey import Tally
from daqs_cli.reconciliation.workload.model import Given
from daqs_cli.strings import lengths, null_where
from daqs_cli.types.base import ValueType
from daqs_cli.types.catalog import EVIDENCE, KEY, RECENCY, Column, column_class
from daqs_cli.types.date_styles import DateStyle, is_birth, restyle
from daqs_cli.types.filler import held_by_strangers, is_placeholder
from daqs_cli.types.headers import lists_in
from daqs_cli.types.registry import MEASURES, clean, value_type

PROBED_VALUES = 300  # enough to show that a class rejects most values, and so is wrong for the column
ENTITIES_PER_ID = 2  # on average: a household may share an account, but a whole campaign shares its code


def no_values() -> pa.Array:
    return pa.array([], pa.string())


@dataclass(frozen=True)
class Attribute:
    column: Column
    given: Given = field(default_factory=Given)
    date_order: str | None = None  # None unless it holds dates
    contact: bool = False  # the rules for filler, spelling and addresses apply
    inverted: bool = False  # most of its whole names are written `Last, First`
    filler: pa.Array = field(default_factory=no_values)  # as written, so that finding it needs no cleaning
    common: pa.Array = field(default_factory=no_values)  # the keys that several entities hold
    entity_counts: Array = field(default_factory=lambda: np.zeros(0, int))  # how many hold each
    dummies: pa.Array = field(default_factory=no_values)  # the keys that far too many hold
    singles_out: bool = False  # an identifier of which few entities share a value
    of_people: bool = False  # the records have people's names
    tally: Tally | None = None  # None unless it is a flag
    bounced: Array | None = None  # None unless it holds emails: the `address_keys` of those that bounced

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def type(self) -> ValueType:
        return value_type(self.column.label)

    @property
    def changes(self) -> bool:
        return column_class(self.column.label).changes or self.column.role == RECENCY

    @property
    def identifies_rows(self) -> bool:
        """Not the code of a campaign or of the last order."""
        is_id = self.column.role == KEY or (self.column.role == EVIDENCE and self.singles_out)
        return is_id and "latest" not in lists_in(self.name, "merging")

    @property
    def declared(self) -> pa.Array:
        return pa.array(self.given.values, pa.string())

    def comparable(self, values: pa.Array) -> pa.Array:
        """The values as a query sees them: dates as yyyy-mm-dd, so that they can be ordered."""
        return (
            restyle(values, self.date_order, DateStyle(), is_birth(self.column))
            if self.date_order
            else values
        )

    def keys(self, values: pa.Array) -> pa.Array:
        """One key for all spellings of a value; null for what cannot be true."""
        if self.given.values:
            return null_where(values, ~mask(pc.is_in(values, self.declared)))
        if self.type.key and (self.contact or not column_class(self.column.label).contact):
            return self.type.key(values)
        if self.contact:
            return clean(self.column.measure, self.comparable(values))
        trimmed = pc.utf8_trim_whitespace(values)
        return null_where(trimmed, lengths(trimmed) == 0)

    def as_declared(self, values: pa.Array) -> pa.Array:
        """Spell each value as the declared domain does, where only case or spaces differ."""
        if not self.given.values:
            return values
        codes, distinct = encode(values)
        loose = pc.index_in(pc.utf8_lower(pc.utf8_trim_whitespace(distinct)), pc.utf8_lower(self.declared))
        found = pc.coalesce(pc.index_in(distinct, self.declared), loose)
        return pc.coalesce(self.declared.take(found), distinct).take(codes)


def learn_attribute(sample: Claims, column: Column, given: Given, date_order: str | None) -> Attribute:
    if given.values:
        return Attribute(column, given)
    plain = Attribute(column, given, date_order)
    if column.label == "identifier":
        filled = sample.filled(column.name)
        codes, distinct = encode(sample.values[column.name].filter(filled))
        holdings = len(sorted_distinct(pack(codes, sample.entity[filled])))
        return replace(plain, singles_out=holdings <= ENTITIES_PER_ID * len(distinct))
    if not column_class(column.label).contact:
        return plain
    attribute, filled = replace(plain, contact=True), sample.filled(column.name)
    codes, distinct = encode(sample.values[column.name].filter(filled))
    placeholder = is_placeholder(distinct)
    real = distinct.filter(~placeholder)
    probed = attribute.keys(real.take(np.argsort(hash_strings(real))[:PROBED_VALUES]))
    if probed.null_count * 2 > len(probed):
        return plain
    value, entity = unpack(sorted_distinct(pack(codes, sample.entity[filled])))
    entity_counts = np.bincount(value, minlength=len(distinct))
    share = MEASURES[column.measure].filler_share
    dummy = (
        np.zeros(len(distinct), bool)
        if share is None
        else held_by_strangers(value, entity, len(distinct), share)
    )
    notable = placeholder | (entity_counts > 1)
    keys = attribute.keys(distinct.filter(notable))
    valid = mask(pc.is_valid(keys))
    key_codes, common = encode(keys.filter(valid))
    return replace(
        attribute,
        inverted=attribute.type.mostly_inverted(real),
        filler=distinct.filter(notable).filter(~valid),
        common=common,
        entity_counts=np.bincount(key_codes, entity_counts[notable][valid]).astype(int),
        dummies=keys.filter(dummy[notable] & valid),
    )
