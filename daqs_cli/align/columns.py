"""A table's evidence, with columns joined or taken apart until each holds one class."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.align.cells import Cells
from daqs_cli.arrays import whole
from daqs_cli.classes.catalog import EVIDENCE, column_class
from daqs_cli.classes.schema import Column
from daqs_cli.classes.text import extract, holding, matches
from daqs_cli.tables.table import Table

Evidence = list[tuple[Column, pa.Array | pa.ChunkedArray]]


def _found(label: str) -> Column:
    return Column(label, label, column_class(label).measure, EVIDENCE)


def _with_date_parts_joined(columns: Evidence) -> Evidence:
    numbers, months, years = (
        [at for at, (column, _) in enumerate(columns) if column.label == label]
        for label in ("number", "month", "year")
    )
    if not years or len(months[:1] + numbers) < 2:
        return columns
    year, (month, day) = years[0], (months[:1] + numbers)[:2]
    if matches(columns[month][1], r"^(?:1[3-9]|[23]\d)$").any():
        month, day = day, month
    joined = pc.binary_join_element_wise(*(columns[at][1] for at in (year, month, day)), "-")
    others = [item for at, item in enumerate(columns) if at not in (year, month, day)]
    return [*others, (replace(columns[year][0], label="date", measure="date"), joined)]


def _with_addressees_split(columns: Evidence) -> Evidence:
    """`Name <email>` is both, whichever of the two the column was taken for."""
    both: Evidence = []
    for column, cells in columns:
        if column.measure in ("email", "full_name") and holding(cells, "<").any():
            parts = extract(whole(cells), r"^(?P<full_name>[^<]*)<(?P<email>[^>]*@[^>]*)>")
            both += [(_found(label), part) for label, part in parts.items() if label != column.measure]
    return columns + both


def _with_lines_segmented(columns: Evidence) -> Evidence:
    """Where one column is all there is to go by, it may hold whole records."""
    if len(columns) != 1:
        return columns
    from daqs_cli.align.lines import holds_records, segment

    cells = Cells.of(columns[0][1])
    if not holds_records(cells.values):
        return columns
    return [(_found(label), values.take(cells.codes)) for label, values in segment(cells.values)]


def evidence_columns(table: Table, schema: list[Column]) -> Evidence:
    columns = [(column, table.data[column.name]) for column in schema if column.role == EVIDENCE]
    return _with_lines_segmented(_with_addressees_split(_with_date_parts_joined(columns)))
