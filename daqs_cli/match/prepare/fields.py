"""The fields on which rows are compared, whatever the layouts of their tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import contains

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, chunks_of, taken_or_empty
from daqs_cli.match.prepare.partitions import Occurrences
from daqs_cli.match.prepare.stacking import with_small_files_stacked
from daqs_cli.schema.attributes import attributes_of
from daqs_cli.schema.model import Schema
from daqs_cli.tables.limits import check_column
from daqs_cli.tables.table import Table
from daqs_cli.threads import longest_first
from daqs_cli.types.base import Cells, Evidence, Piece
from daqs_cli.types.catalog import EVIDENCE, KEY, Column
from daqs_cli.types.frequencies import Corpus
from daqs_cli.types.identifiers import REPEATED_CODE
from daqs_cli.types.measure import Measure
from daqs_cli.types.pair_memo import PairMemo
from daqs_cli.types.pairs import Values
from daqs_cli.types.person.measures import RELATED_NAME
from daqs_cli.types.pieces import column_groups, group_pieces
from daqs_cli.types.registry import MEASURES, RELATED_DETAILS


def _is_compared(column: Column) -> bool:
    return column.role == EVIDENCE or (column.role, column.measure) == (KEY, REPEATED_CODE.name)


def evidence_columns(table: Table, schema: list[Column]) -> Evidence:
    return [(column, table.data[column.name]) for column in schema if _is_compared(column)]


MOST_SLOTS = 4  # values kept for one row and field; comparing costs their square
UNUSED_VALUE = pa.array(["0"])  # the matcher needs every field to have a value, even if no row holds it


@dataclass(frozen=True)
class Field:
    name: str
    measure: Measure
    values: Values
    codes: Array  # [slot, row], filled from the first slot on; -1 where missing

    @classmethod
    def empty(cls, name: str, measure: Measure, rows: int) -> "Field":
        return cls(name, measure, Values(UNUSED_VALUE), np.full((1, rows), -1, np.int32))

    @cached_property
    def memo(self) -> PairMemo:
        """Of how its values compare."""
        return PairMemo()

    def afresh(self, corpus: Corpus | None) -> "Field":
        """Without what its values have worked out so far."""
        return replace(self, values=Values(self.values.strings, corpus, self.values.hashes))

    def first_texts(self, rows: Array) -> pa.Array:
        """The first value of each of these rows; empty where it has none."""
        return taken_or_empty(self.values.strings, self.codes[0, rows])

    def with_values(self, rows: Array, strings: pa.Array) -> "Field":
        """With these as the first values of these rows."""
        if not len(rows):
            return self
        written = Cells.of(strings)
        added, distinct = Values.distinct(written.values)
        (places, values), codes = self.values.joined(distinct), self.codes.copy()
        codes[0, rows] = places.take(added).take(written.codes)
        return replace(self, values=values, codes=codes)

    def rows_per_value(self) -> Array:
        return np.bincount(self.codes.ravel() + 1, minlength=len(self.values) + 1)[1:]

    def occurrences(self, details: Array) -> Occurrences:
        """Each value that a row holds, with that row's detail. Rows with a detail of -1 are left out."""
        present = (self.codes >= 0) & (details >= 0)
        beside = np.broadcast_to(details, present.shape)[present]
        return Occurrences(self.values.hashes, self.codes[present], beside)

    @property
    def first_hashes(self) -> Array:
        """The hash of each row's first value; 0 where it has none."""
        return np.append(self.values.hashes, np.uint64(0)).take(self.codes[0])


def _packed_to_the_front(codes: Array) -> Array:
    """Each row's distinct codes in its first slots."""
    if len(codes) == 1:
        return codes
    for slot in range(1, len(codes)):
        codes[slot, (codes[:slot] == codes[slot]).any(axis=0)] = -1
    codes = np.take_along_axis(codes, np.argsort(codes < 0, axis=0, kind="stable"), axis=0)
    return codes[: max(1, min(MOST_SLOTS, int((codes >= 0).any(axis=1).sum())))]


def _field(starts: Array, name: str, pieces: list[tuple[int, Piece]]) -> Field:
    """The pieces of all tables over one vocabulary."""
    cleaned = [chunk for _, piece in pieces for chunk in chunks_of(piece.cells.values)]
    check_column(f"the columns of {name} together", sum(chunk.nbytes for chunk in cleaned))
    shared_codes, values = Values.distinct(pa.chunked_array(cleaned, pa.string()))
    tables = [table for table, _ in pieces]
    codes = np.full((max(map(tables.count, tables)), starts[-1]), -1, np.int32)
    for at, (table, piece) in enumerate(pieces):
        ours, shared_codes = np.split(shared_codes, [len(piece.cells.values)])
        codes[tables[:at].count(table), starts[table] : starts[table + 1]] = ours.take(piece.cells.codes)
    measure = MEASURES[min(piece.measure for _, piece in pieces)]
    return Field(name, measure, values, _packed_to_the_front(codes))


def _effort(group: Evidence) -> int:
    return sum(cells.nbytes for _, cells in group)


def build_fields(tables: Sequence[Table], schema: Schema) -> list[Field]:
    """Rows are numbered through all tables, in order."""
    attributes, tables = attributes_of(schema), with_small_files_stacked(tables, schema)
    jobs = []
    for at, table in enumerate(tables):
        columns = evidence_columns(table, schema[table.source])
        # A key says nothing of another table's rows.
        keys = {column.name: f"{table.source}:{column.name}" for column, _ in columns if column.role == KEY}
        jobs += [
            (at, partial(group_pieces, attributes[table.source] | keys, group), _effort(group))
            for group in column_groups(columns)
        ]
    by_field: dict[str, list[tuple[int, Piece]]] = {}
    dates = (
        attributes[s][c.name] for s in schema for c in schema[s] if c.role == EVIDENCE and c.measure == "date"
    )
    further_dates = list(dict.fromkeys(dates))[1:]
    cleaned = longest_first(lambda job: job[1](), jobs, [effort for *_, effort in jobs])
    for (at, *_), pieces in zip(jobs, cleaned, strict=True):
        for piece in pieces:
            # A date from three columns, or from a line of text, is compared with the first column of dates.
            first_date = piece.measure == "date" and piece.field not in further_dates
            by_field.setdefault("date" if first_date else piece.field, []).append((at, piece))
    starts = np.cumsum([0, *(table.data.num_rows for table in tables)])
    sizes = [sum(piece.cells.values.nbytes for _, piece in pieces) for pieces in by_field.values()]
    fields = longest_first(lambda item: _field(starts, *item), list(by_field.items()), sizes)
    return _without_borrowed_details(_with_sure_qualifiers(fields))


def _without_borrowed_details(fields: list[Field]) -> list[Field]:
    """A guest's row may give the buyer's email. It is their own only if they are the buyer."""
    by_name = {field.name: field for field in fields}
    names = [field for field in fields if field.measure.name == RELATED_NAME.name]
    for own, related in RELATED_DETAILS.items():
        if {own, related, "given_name"} <= by_name.keys():
            field, theirs = by_name[own], by_name[related].first_hashes
            rows = np.flatnonzero((field.first_hashes == theirs) & (theirs > 0))
            given = by_name["given_name"].first_texts(rows).to_pylist()
            borrowed = np.ones(len(rows), bool)
            for name in names:
                borrowed &= ~np.fromiter(
                    map(contains, name.first_texts(rows).to_pylist(), given), bool, len(rows)
                )
            codes = field.codes.copy()
            codes[0, rows[borrowed]] = -1
            by_name[own] = replace(field, codes=_packed_to_the_front(codes))
    return list(by_name.values())


def _with_sure_qualifiers(fields: list[Field]) -> list[Field]:
    """In a row with several phones, nothing says which of them a calling code belongs to."""
    several = {
        field.measure.qualifier[0]: field.codes[1] >= 0
        for field in fields
        if field.measure.qualifier and len(field.codes) > 1
    }
    return [
        replace(field, codes=np.where(several[field.name], -1, field.codes[:1]))
        if field.name in several
        else field
        for field in fields
    ]
