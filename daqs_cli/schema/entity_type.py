"""What the rows are about, and which column names them if they are not people."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import whole
from daqs_cli.errors import DaqsError
from daqs_cli.hashing import hash_rows
from daqs_cli.schema.attributes import attributes_of
from daqs_cli.schema.model import ORGANIZATION, OTHER, PERSON, Schema
from daqs_cli.strings import lengths
from daqs_cli.tables.partitioned import in_parts
from daqs_cli.tables.table import Table
from daqs_cli.threads import parallel_map
from daqs_cli.types.base import Piece
from daqs_cli.types.catalog import EVIDENCE, Column, column_class
from daqs_cli.types.headers import purposes, subjects
from daqs_cli.types.person.parsing import NAME_MEASURES
from daqs_cli.types.pieces import column_groups, group_pieces
from daqs_cli.types.registry import MEASURES

SAMPLED_ROWS = 10_000  # enough for repeats to show, and few enough to clean in no time
SAMPLING_BYTES = 16  # of each cell decide whether a row is sampled; the rest of a long text only costs time
# Lists of people often name an employer in every row, so being filled more often takes this clear a lead.
CLEAR_LEAD = 1.5
FEW_REPEATS = 0.2  # of a table's rows; an organisation with more has several people in the list
SHARED_OFFICERS = 0.2  # this much more repeats among the people, and they serve several organisations each
LONGEST_USUAL_NAME = 40  # characters; text that is longer on average is a description
MOSTLY = 0.5
PERSONAL_FIELDS = ("date", "gender", "national_id", "email")  # what a register does not say of its officers


@dataclass(frozen=True)
class EntityType:
    name: str
    named_by: str | None = None  # the field that names each row; None for people


@dataclass
class _Counts:
    """Of one field. Values are distinct within their table, since most entities recur in the others."""

    measure: str
    filled: int = 0
    distinct: int = 0
    characters: int = 0

    @property
    def repeats(self) -> float:
        return 1 - self.distinct / max(self.filled, 1)

    def add(self, values: pa.Array) -> None:
        values = values.drop_null()
        self.filled += len(values)
        self.distinct += len(pc.unique(values))
        self.characters += int(lengths(values).sum())


def entity_type_of(tables: Callable[[], Sequence[Table]], schema: Schema) -> EntityType:
    """The schema's entity type, or else the one that the rows show."""
    columns = [column for source in schema for column in schema[source] if column.role == EVIDENCE]
    if schema.entity_type == PERSON or not (schema.entity_type or _may_be_things(schema)):
        return EntityType(PERSON)
    counts, rows = _counted(tables(), schema)
    named_by = _name_field(counts, rows)
    if named_by is None and schema.entity_type:
        raise DaqsError(
            f"the entity type is {schema.entity_type}, but no column holds such names; "
            "name one with --class COLUMN=organization, or give --entity-type person"
        )
    if named_by is None:
        return EntityType(PERSON)
    if schema.entity_type:
        return EntityType(schema.entity_type, named_by)
    reachable = any(_is_contact_detail(column) for column in columns)
    # A list of contacts stays one of people, however long the list of their firms beside it.
    naming = [
        table
        for table in tables()
        if any(c.role == EVIDENCE and c.measure in NAME_MEASURES for c in schema[table.source])
    ]
    theirs, their_rows = _counted(naming, schema) if 0 < len(naming) < len(schema) else (counts, rows)
    # The first such table says who the people are, as it gives the list its layout.
    firsts = [column for table in naming[:1] for column in schema[table.source] if column.role == EVIDENCE]
    if _about_people({named_by: _Counts(counts[named_by].measure)} | theirs, named_by, their_rows, firsts):
        return EntityType(PERSON)
    firms = (reachable or counts[named_by].measure == ORGANIZATION) and "ware" not in subjects(named_by)
    return EntityType(ORGANIZATION if firms else OTHER, named_by)


def _may_be_things(schema: Schema) -> bool:
    return any(
        c.role == EVIDENCE and (MEASURES[c.measure].wordy or c.measure == "full_address")
        for s in schema
        for c in schema[s]
    )


def _is_contact_detail(column: Column) -> bool:
    return column_class(column.label).contact and column.measure not in (*NAME_MEASURES, "date")


def _cleaned_sample(
    table: Table, share: float, columns: list[Column], attributes: Mapping[str, str]
) -> tuple[list[Piece], int]:
    """The pieces of some rows, and their number."""

    def draw(part: pa.Table) -> pa.Table:
        return part.filter(hash_rows(part, SAMPLING_BYTES) / 2.0**64 <= share)

    if (key := (share, *columns, *attributes.items())) not in table.drawn:
        sample = pa.concat_tables(in_parts(table.data.select([column.name for column in columns]), draw))
        groups = column_groups([(column, sample[column.name]) for column in columns])
        pieces = parallel_map(partial(group_pieces, attributes), groups)
        table.drawn[key] = list(chain.from_iterable(pieces)), sample.num_rows
    return table.drawn[key]


def _counted(tables: Sequence[Table], schema: Schema) -> tuple[dict[str, _Counts], int]:
    """The cleaned fields of a sample, with a person's whole name as the field `person`."""
    share = SAMPLED_ROWS / max(sum(len(table.data) for table in tables), 1)
    attributes, counts, rows = attributes_of(schema), dict[str, _Counts](), 0
    for table in tables:
        columns = [column for column in schema[table.source] if column.role == EVIDENCE]
        if not columns:
            continue
        pieces, sampled = _cleaned_sample(table, share, columns, attributes[table.source])
        rows += sampled
        fields: dict[str, pa.Array] = {}
        for piece in pieces:
            fields.setdefault(piece.field, piece.cells.values.take(piece.cells.codes))
            counts.setdefault(piece.field, _Counts(piece.measure))
        if names := [fields[name] for name in ("given_name", "family_name") if name in fields]:
            joined = pc.binary_join_element_wise(*(name.fill_null("") for name in names), "")
            fields[PERSON] = whole(joined.filter(pc.not_equal(joined, "")))
            counts.setdefault(PERSON, _Counts("full_name"))
        for name, values in fields.items():
            counts[name].add(values)
    return counts, rows


def _name_field(counts: dict[str, _Counts], rows: int) -> str | None:
    def merit(name: str) -> tuple[float | str, ...]:
        each = counts[name]
        filled, called_name = each.filled > MOSTLY * rows, "name" in purposes(name)
        # A description is as distinct as a name, but longer.
        return (
            filled,
            each.measure == ORGANIZATION,
            called_name,
            round(each.distinct / rows, 1),
            -each.characters / max(each.filled, 1),
            name,
        )

    return max(
        (name for name, each in counts.items() if MEASURES[each.measure].wordy), key=merit, default=None
    )


def _about_people(counts: dict[str, _Counts], named_by: str, rows: int, columns: list[Column]) -> bool:
    things, people = counts[named_by], counts.get(PERSON, _Counts(PERSON))
    emails, said = counts.get("email", _Counts("email")), purposes(named_by)
    is_name = things.measure == ORGANIZATION or "name" in said or "ware" in subjects(named_by)
    names = [column for column in columns if column.measure in NAME_MEASURES]
    personal = any(counts[name].filled > MOSTLY * people.filled for name in PERSONAL_FIELDS if name in counts)
    described = not is_name and things.characters > LONGEST_USUAL_NAME * things.filled
    if described and "street" in counts:  # a description names nothing; the address does
        return True
    if things.filled > CLEAR_LEAD * people.filled:
        # With no names, people are known by their emails: several to an organisation, or beside mere text.
        return emails.filled > MOSTLY * rows and (
            emails.distinct > CLEAR_LEAD * things.distinct or not is_name
        )
    makers = names and not personal and all("maker" in subjects(column.name) for column in names)
    if makers and (subjects(named_by) or people.repeats > things.repeats + SHARED_OFFICERS):
        return False  # songs and their singers
    if (
        not is_name
        or "employer" in said
        or CLEAR_LEAD * things.filled < people.filled
        or things.repeats > FEW_REPEATS
    ):
        return True
    if names and all("officer" in purposes(column.name) for column in names):
        return False
    return personal or (
        any(column.measure != "full_name" for column in names)
        and people.repeats < things.repeats + SHARED_OFFICERS
    )
