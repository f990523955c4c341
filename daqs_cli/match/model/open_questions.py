"""Pairs that the rows cannot settle, however common duplicates are. They stay apart and go to review."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.match import tuning
from daqs_cli.match.model.compare import Comparison, comparison_levels
from daqs_cli.match.prepare.fields import Field
from daqs_cli.match.prepare.records import Records
from daqs_cli.schema.model import ORGANIZATION
from daqs_cli.types.measure import HOUSEHOLD, NAMESAKE, NEIGHBOUR, Group, Level
from daqs_cli.types.organizations import like_sister_firms
from daqs_cli.types.pairs import Pairs, Test
from daqs_cli.types.person.measures import LIKE_NAME, like_siblings
from daqs_cli.types.phones import CALLING_CODE, PHONE

PHONES = (PHONE.name, CALLING_CODE.name)
NAMES = ("given_name", "middle_name", "family_name")


@dataclass(frozen=True)
class OpenQuestions:
    records: Records
    comparison: Comparison
    bits: list[Array]  # each field's weight

    def found(self, same: Array) -> dict[str, Array]:
        """Among the pairs that beat chance, by the alternative that cannot be ruled out."""
        records, fewer_rows, pairs = self.records, self.comparison.fewer_rows, np.flatnonzero(same > 0)
        if not records.name_field:
            return {NAMESAKE: self._parted_by_phones(pairs), HOUSEHOLD: self._like_twins(pairs)}
        if records.entity_type == ORGANIZATION and records.has_streets:
            return {NEIGHBOUR: self._half_alike(pairs)}
        if records.has_one_field and fewer_rows is not None:  # other words that both sides repeat are no slip
            repeated = pairs[fewer_rows.take(pairs) > 1]
            return {NAMESAKE: self._on(records.name_position, _is_reworded, repeated)}
        return {}

    def _weights(self, wanted: Callable[[Field], bool]) -> list[Array]:
        return [bits for field, bits in zip(self.records.fields, self.bits, strict=True) if wanted(field)]

    def _not_borne_out(self, pairs: Array, witnesses: Callable[[Field], bool]) -> Array:
        for bits in self._weights(witnesses):
            pairs = pairs[bits.take(pairs) < tuning.TELLING_BITS]
        return pairs

    def _on(self, at: int, wanted: Callable[[Level], bool], pairs: Array) -> Array:
        """The pairs whose closest two values of this field are on such a level."""
        levels = comparison_levels(self.records.fields[at].measure)
        closest = self.comparison.fields[at].closest(len(self.comparison), missing=len(levels))
        return pairs[np.array([*map(wanted, levels), False]).take(closest.take(pairs))]

    def _parted_by_phones(self, pairs: Array) -> Array:
        """One name with two phones and nothing else: a new number, or a namesake.

        Where streets are compared, the table has shown how many people move.
        """
        phones = self._weights(lambda field: field.measure.name in PHONES)
        pairs = pairs[sum((bits.take(pairs) for bits in phones), np.zeros(len(pairs))) < 0]
        for bits in self._weights(lambda field: field.measure.group is Group.SITE):
            pairs = pairs[bits.take(pairs) == 0]
        return self._not_borne_out(pairs, lambda field: field.measure.name not in NAMES)

    def _like_twins(self, pairs: Array) -> Array:
        """Amira and Samira of one home, with no email or number in common: a slip, or two of a family."""
        names = [field.name for field in self.records.fields]
        if "given_name" not in names:
            return pairs[:0]
        at = names.index("given_name")
        pairs = self._not_borne_out(self._on(at, _is_like_name, pairs), _is_ones_own)
        at_home = np.setdiff1d(pairs, self._not_borne_out(pairs, _is_a_homes))
        return self._passing(at, like_siblings, at_home)

    def _half_alike(self, pairs: Array) -> Array:
        """Adams Motors and Adams Electric, with only an address in common: a new name, or a second firm."""

        def is_witness(field: Field) -> bool:
            return field.measure.identifies and field.measure.group is not Group.SITE and field is not name

        at, name = self.records.name_position, self.records.name_field
        pairs = self._not_borne_out(self._on(at, lambda level: level.related > 0, pairs), is_witness)
        return self._passing(at, like_sister_firms, pairs)

    def _passing(self, at: int, test: Test, pairs: Array) -> Array:
        """The pairs that have two values of this field that pass the test."""
        if not len(pairs):
            return pairs
        compared = self.comparison.fields[at]
        entries = np.flatnonzero(np.isin(compared.pair, pairs))
        values = Pairs(self.records.fields[at].values, compared.left[entries], compared.right[entries])
        return compared.pair[entries[test(values)]]


def _is_ones_own(field: Field) -> bool:
    return field.measure.personal and field.measure.group is not Group.LINE


def _is_a_homes(field: Field) -> bool:
    return field.measure.identifies and field.measure.group is not Group.OWN


def _is_reworded(level: Level) -> bool:
    return level.related > 0 and not level.extends


def _is_like_name(level: Level) -> bool:
    return level.name == LIKE_NAME.name  # a worker's levels are copies
