"""Apply the entity type: where rows are things, their name leads and a person's is context."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from daqs_cli.match import tuning
from daqs_cli.match.prepare.fields import Field
from daqs_cli.match.prepare.records import Records
from daqs_cli.schema.entity_type import entity_type_of
from daqs_cli.schema.model import Schema
from daqs_cli.tables.table import Table
from daqs_cli.types.measure import (
    AFFILIATE,
    BRANCH,
    NEIGHBOUR,
    Group,
)
from daqs_cli.types.organizations import NAME_ENDS

PERSON_NAME_FIELDS = ("given_name", "middle_name", "family_name", "name_suffix", "title")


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
        if each.related and not (placed and each.extends)
        else each
        for each in name.measure.levels
    ]
    return replace(name, measure=replace(name.measure, levels=tuple(levels), coarse=NAME_ENDS))
