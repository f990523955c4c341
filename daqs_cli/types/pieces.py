"""Turn a table's columns into the cleaned pieces that the matcher compares."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.patterns import matches, replaced
from daqs_cli.strings import holding, null_where
from daqs_cli.threads import batches_of, parallel_map
from daqs_cli.types.base import Cells, Evidence, Piece
from daqs_cli.types.catalog import Column, column_class
from daqs_cli.types.filler import is_marker, without_markers
from daqs_cli.types.kinds import KIND, KIND_OF, kinds_of_names
from daqs_cli.types.measure import Measure
from daqs_cli.types.organizations import TEXT
from daqs_cli.types.person.parsing import NAME_MEASURES
from daqs_cli.types.person.pieces import name_pieces
from daqs_cli.types.registry import MEASURES, REARRANGEMENTS, value_type
from daqs_cli.types.terms import goes_by_words

MOST_IN_ONE_CELL = 3  # values read from a cell; comparing two rows costs their square
_BETWEEN_VALUES = " \t\n\r\f,;:|/&("  # a cell with two values holds one of these


def _alternatives(measure: Measure, values: pa.Array) -> list[pa.Array]:
    if not measure.several or not (crowded := holding(values, _BETWEEN_VALUES)).any():
        return [values]
    if pattern := measure.run_together:
        values = replaced(values, pattern, r"\1;\2", needs=_BETWEEN_VALUES)
    if not matches(values.filter(crowded), measure.several).any():
        return [values]
    lists = pc.list_slice(
        pc.split_pattern_regex(values, measure.several), 0, MOST_IN_ONE_CELL, return_fixed_size_list=True
    )
    return [pc.list_element(lists, at).fill_null("") for at in range(MOST_IN_ONE_CELL)]


def _strays(measure: Measure, cells: Cells, cleaned: pa.Array) -> list[Piece]:
    """An email in the phone column, or the reverse."""
    rejected = cells.values.filter(cleaned.is_null())
    pieces = []
    for other in MEASURES.values():
        if other is not measure and other.looks_like and matches(rejected, other.looks_like).any():
            strays = null_where(other.clean(cells.values), ~matches(cells.values, other.looks_like))
            pieces.append(Piece(other.name, other.name, Cells(cells.codes, strays)))
    return pieces


def _plain_pieces(field: str, measure: Measure, cells: Cells) -> list[Piece]:
    written = _alternatives(measure, cells.values)
    cleaned = list(map(measure.clean_to_match or measure.clean, written))
    pieces = [Piece(field, measure.name, Cells(cells.codes, values)) for values in cleaned]
    if measure.qualifier:
        name, qualifiers = measure.qualifier
        pieces += [Piece(name, name, Cells(cells.codes, qualifiers(values))) for values in written]
    if measure.name == "organization":
        pieces.append(Piece(KIND_OF + field, KIND.name, cells.map(kinds_of_names)))
    if measure.exception:
        pattern, other = measure.exception
        for at, values in enumerate(cleaned):
            if (excepted := matches(values, pattern)).any():
                pieces[at] = Piece(field, measure.name, Cells(cells.codes, null_where(values, excepted)))
                pieces.append(Piece(other, other, Cells(cells.codes, null_where(values, ~excepted))))
    return pieces + (_strays(measure, cells, cleaned[0]) if measure.looks_like else [])


def _without_markers(cells: Cells) -> Cells:
    return Cells(cells.codes, without_markers(cells.codes, cells.values))


def _is_long_text(column: Column, written: pa.Array | pa.ChunkedArray) -> bool:
    return column.measure == TEXT.name and goes_by_words(len(written), written.nbytes)


def column_groups(columns: Evidence) -> list[Evidence]:
    """The columns that are read together: all those of a person's name, and every other alone."""
    for rearranged in REARRANGEMENTS:
        columns = rearranged(columns)
    names = [item for item in columns if item[0].measure in NAME_MEASURES]
    return [[item] for item in columns if item[0].measure not in NAME_MEASURES] + ([names] if names else [])


def group_pieces(attributes: Mapping[str, str], group: Evidence) -> list[Piece]:
    """`attributes` has each column's name in the shared layout. Pieces with no value are left out."""
    if _is_long_text(*group[0]):  # cleaning a few twice costs less than finding them
        ((column, written),) = group
        cleaned = parallel_map(
            lambda some: null_where(TEXT.clean(some), is_marker(some)), batches_of(written)
        )
        cells = Cells(np.arange(len(written)), pa.chunked_array(cleaned))
        return _with_values([Piece(attributes.get(column.name, column.name), TEXT.name, cells)])
    encoded = [
        (column, attributes.get(column.name, column.name), _without_markers(Cells.of(cells)))
        for column, cells in group
    ]
    column, attribute, cells = encoded[0]
    measure = MEASURES[column.measure]
    # A column that was given another measure than its class's is read as that measure.
    label = (
        column.label if column.label and column_class(column.label).measure == measure.name else measure.name
    )
    if measure.name in NAME_MEASURES:
        pieces = name_pieces(encoded)
    elif take_apart := value_type(label).pieces:
        pieces = take_apart(cells)
    else:
        pieces = _plain_pieces(label if measure.pooled else attribute, measure, cells)
    return _with_values(pieces)


def _with_values(pieces: list[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.cells.values.null_count < len(piece.cells.values)]
