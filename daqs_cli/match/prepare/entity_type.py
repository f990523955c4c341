"""Apply the entity type: where rows are things, their name leads and a person's is context."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from daqs_cli.match import tuning
from daqs_cli.match.prepare.fields import Field
from daqs_cli.match.prepare.records import Records
from daqs_cli.schema.entity_type import entity_type_of
from daqs_cli.schema.model import OTHER, Schema
from daqs_cli.tables.table import Table
from daqs_cli.types.kinds import NEVER
from daqs_cli.types.measure import (
    AFFILIATE,
    BRANCH,
    NEIGHBOUR,
    Group,
)
from daqs_cli.types.organizations import NAME_ENDS

PERSON_NAME_FIELDS = ("given_name", "middle_name", "family_name", "name_suffix", "title")
NO_UNIT = "(none)"


@dataclass(frozen=True)
class Stated:
    """What the schema says of the whole input."""

    entity_type: str
    named_by: str | None  # the field that names each thing; None for people
    duplicate_free: list[int]  # the positions of the tables in which no two rows may merge

    @classmethod
    def of(cls, tables: Sequence[Table], schema: Schema) -> "Stated":
        found = entity_type_of(lambda: tables, schema)
        return cls(
            found.name, found.named_by, [at for at, each in enumerate(schema.tables) if each.duplicate_free]
        )

    def apply(self, records: Records) -> Records:
        fields = list(map(self._for_things, records.fields)) if self.named_by else records.fields
        if not self.named_by and _are_addresses(fields):
            records = _with_units_stated(records)
            fields = [_as_identity(each, records) for each in records.fields]
        others = [each.measure for each in fields if each.name != self.named_by]
        if self.named_by and all(each.only_against or each.group is Group.AREA for each in others):
            placed = not records.has_one_field
            fields = [
                _standing_alone(each, placed) if each.name == self.named_by else each for each in fields
            ]
        return replace(
            records,
            fields=fields,
            entity_type=self.entity_type,
            named_by=self.named_by,
            duplicate_free=self.duplicate_free,
        )

    def _for_things(self, field: Field) -> Field:
        measure = field.measure
        if field.name == self.named_by:
            measure = replace(
                measure, group=Group.OWN, m_different=0.04, shared={BRANCH: 0.9, AFFILIATE: 0.5}
            )
        elif field.name in PERSON_NAME_FIELDS and self.entity_type == OTHER:  # its maker, who has made others
            measure = replace(measure, group=Group.CONTEXT, shared={BRANCH: 0.9, AFFILIATE: 0.9})
        elif field.name in PERSON_NAME_FIELDS:  # a contact person, who may leave or serve several sites
            measure = replace(
                measure,
                levels=tuple(level for level in measure.levels if not level.against),
                group=Group.CONTEXT,
                m_different=0.3,
                shared={NEIGHBOUR: 0.3, BRANCH: 0.7, AFFILIATE: 0.9},
            )
        elif measure.name == "email":  # colleagues are two people, but one organisation
            levels = (replace(each, m=0.2, most_bits=0) if each.against else each for each in measure.levels)
            measure = replace(measure, levels=tuple(levels))
        return replace(field, measure=measure)


def _standing_alone(name: Field, placed: bool) -> Field:
    """With nothing to bear a name out, one in other words is far likelier to be another's.

    A town is enough to bear out added words. No other field finds a misspelt name, so its own ends must.
    """
    levels = [
        replace(each, m=each.m * tuning.REWORDED_ALONE)
        if (each.related or each.extends) and not (placed and each.extends)
        else each
        for each in name.measure.levels
    ]
    return replace(name, measure=replace(name.measure, levels=tuple(levels), coarse=NAME_ENDS))


def _are_addresses(fields: list[Field]) -> bool:
    """Whether nothing says who lives there, so that the rows are about the addresses themselves."""
    groups = {field.measure.group for field in fields if not field.measure.only_against}
    return Group.SITE in groups and groups <= {Group.SITE, Group.AREA, Group.CONTEXT}


def _with_units_stated(records: Records) -> Records:
    """A building is not one of its flats."""
    if not (unit := records.field("unit")):
        return records
    rows = np.flatnonzero(unit.codes[0] < 0)
    return records.with_values(unit.name, rows, pa.repeat(NO_UNIT, len(rows)))


def _as_identity(field: Field, records: Records) -> Field:
    """A person may mistype their door, but an address with another number is another address."""
    measure, town = field.measure, "postcode" if records.field("postcode") else "city"
    if field.name in ("house_number", "unit", "po_box"):
        measure = replace(measure, levels=(), m_different=NEVER)
    elif field.name in ("street", town):
        slips = tuple(level for level in measure.levels if level.most_bits > 0 and level.name != "nearby")
        measure = replace(measure, levels=slips, m_different=NEVER)
    own = field.name == ("street" if records.field("street") else "po_box")
    if measure.group is Group.SITE:
        measure = replace(measure, identifies=own, personal=own)
    return replace(field, measure=measure)
