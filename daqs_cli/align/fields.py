"""The fields on which rows are compared, whatever the layouts of their tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from daqs_cli.align.attributes import attributes_of
from daqs_cli.align.cells import Cells, Piece
from daqs_cli.align.columns import Evidence, evidence_columns
from daqs_cli.align.persons import NAME_MEASURES, name_pieces
from daqs_cli.align.pieces import column_pieces
from daqs_cli.arrays import Array, parallel_map
from daqs_cli.classes.measure import Measure
from daqs_cli.classes.pairs import Values
from daqs_cli.classes.registry import MEASURES
from daqs_cli.classes.schema import Schema
from daqs_cli.tables.table import Table

MOST_SLOTS = 4  # alternatives kept for one row; comparing costs their square


@dataclass(frozen=True)
class Field:
    name: str
    measure: Measure
    values: Values
    codes: Array  # [slot, row], filled from the first slot on; -1 where missing

    @property
    def first_hashes(self) -> Array:
        """The hash of each row's first value; 0 where it has none."""
        return np.append(self.values.hashes, np.uint64(0))[self.codes[0]]


def _group_pieces(attributes: dict[str, str], group: Evidence) -> list[Piece]:
    encoded = [(column, attributes.get(column.name, column.name), Cells.of(cells)) for column, cells in group]
    column, attribute, cells = encoded[0]
    if column.measure in NAME_MEASURES:
        pieces = name_pieces(encoded)
    else:
        pieces = column_pieces(column.label, column.measure, attribute, cells)
    return [piece for piece in pieces if piece.cells.values.null_count < len(piece.cells.values)]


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
    shared_codes, values = Values.distinct(pa.concat_arrays([piece.cells.values for _, piece in pieces]))
    tables = [table for table, _ in pieces]
    codes = np.full((max(map(tables.count, tables)), starts[-1]), -1, np.int32)
    for at, (table, piece) in enumerate(pieces):
        ours, shared_codes = np.split(shared_codes, [len(piece.cells.values)])
        codes[tables[:at].count(table), starts[table] : starts[table + 1]] = ours[piece.cells.codes]
    measure = MEASURES[min(piece.measure for _, piece in pieces)]
    return Field(name, measure, values, _packed_to_the_front(codes))


def build_fields(tables: Sequence[Table], schema: Schema) -> list[Field]:
    """Rows are numbered through all tables, in order."""
    attributes = attributes_of(schema)
    jobs = []
    for at, table in enumerate(tables):
        columns = evidence_columns(table, schema[table.source])
        names = [item for item in columns if item[0].measure in NAME_MEASURES]
        groups = [[item] for item in columns if item[0].measure not in NAME_MEASURES] + (
            [names] if names else []
        )
        jobs += [(at, partial(_group_pieces, attributes[table.source], group)) for group in groups]
    by_field: dict[str, list[tuple[int, Piece]]] = {}
    dates_seen: set[int] = set()
    for (at, _), pieces in zip(jobs, parallel_map(lambda job: job[1](), jobs), strict=True):
        for piece in pieces:
            # Each table's first date is the birth date, be it one column or three.
            first_date = piece.measure == "date" and at not in dates_seen
            dates_seen |= {at} if first_date else set()
            by_field.setdefault("date" if first_date else piece.field, []).append((at, piece))
    starts = np.cumsum([0, *(table.data.num_rows for table in tables)])
    return parallel_map(lambda item: _field(starts, *item), by_field.items())
