"""The one writer: a table as the bytes of CSV, TSV, JSON, JSON Lines, Parquet or xlsx."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, string_bytes
from daqs_cli.patterns import matches
from daqs_cli.strings import concatenated, holding, rewrite
from daqs_cli.tables.formula_guard import SIGN_AFTER_SEPARATOR, guard, guard_for_import
from daqs_cli.tables.json_text import json_values, one_line
from daqs_cli.tables.partitioned import Partitioned
from daqs_cli.tables.table import SEPARATOR_NAMES
from daqs_cli.threads import in_turn

BATCH_BYTES = (
    8_000_000  # in smaller batches, threads spend their time handing each other the interpreter lock
)
BATCH_BYTES_PER_COLUMN = 150_000  # so a wide table has larger batches, up to four times

Pieces = Iterator[bytes | memoryview]


def encode_table(
    table: pa.Table, format: str = "csv", verbatim: bool = False, bom: bool = False, for_import: bool = False
) -> bytes:
    """`bom` starts CSV with the mark by which Excel knows UTF-8. `for_import` guards fewer cells."""
    return b"".join(table_pieces(table, format, verbatim, bom, for_import))


def table_pieces(
    table: pa.Table | Partitioned,
    format: str = "csv",
    verbatim: bool = False,
    bom: bool = False,
    for_import: bool = False,
) -> Iterable[bytes | memoryview]:
    """As `encode_table`, without the cost of joining."""
    if isinstance(table, Partitioned):
        return table.pieces(format, verbatim, bom)
    match format:
        case "csv" | "tsv":
            lines = delimited_pieces(table, "," if format == "csv" else "\t", verbatim, for_import)
            return chain([codecs.BOM_UTF8], lines) if bom else lines
        case "jsonl":
            return in_batches(table, lambda batch: json_objects(batch, "\n"))
        case "json":
            objects = list(in_batches(table, lambda batch: json_objects(batch, ",\n")))
            return [b"[\n", *objects[:-1], objects[-1][:-2], b"\n]\n"] if objects else [b"[]\n"]
        case "parquet":
            import pyarrow.parquet as pq

            pq.write_table(table, sink := pa.BufferOutputStream())
            return [memoryview(sink.getvalue())]
        case "xlsx":
            from daqs_cli.tables.write.xlsx import encode_xlsx

            return [encode_xlsx(table.column_names, [as_text(column) for column in table.columns])]
    raise ValueError(f"unknown format {format!r}")


def in_batches(table: pa.Table, lines_of: Callable[[pa.RecordBatch], pa.StringArray]) -> Pieces:
    size = max(BATCH_BYTES, min(table.num_columns * BATCH_BYTES_PER_COLUMN, 4 * BATCH_BYTES))
    rows = size * len(table) // max(table.nbytes, 1) + 1

    def lines_from(start: int) -> pa.StringArray:
        return lines_of(pa.concat_batches(table.slice(start, rows).to_batches()))

    return (string_bytes(lines)[0].data for lines in in_turn(lines_from, range(0, len(table), rows)))


def as_text(column: pa.Array) -> pa.StringArray:
    text = column if column.type == pa.string() else column.cast(pa.string())
    return text.fill_null("") if text.null_count else text


def delimited_pieces(table: pa.Table, delimiter: str, verbatim: bool, for_import: bool) -> Pieces:
    guarded = guard_for_import if for_import else guard

    def lines(columns: list[pa.Array], separators: str) -> pa.StringArray:
        cells = [as_text(column) if verbatim else guarded(as_text(column)) for column in columns]
        cells = [rewrite(column, needs_quotes(column, separators, verbatim), quoted) for column in cells]
        # The line break goes before the first cell, which is seldom as long to copy as the last.
        return pc.binary_join_element_wise(concatenated("\n", cells[0]), *cells[1:], delimiter)

    # A reader looks for the separator in the header, and in every row when there is one column.
    any_separator = "".join(SEPARATOR_NAMES)
    header = lines([pa.array([name]) for name in table.column_names], any_separator)
    separators = delimiter if table.num_columns > 1 else any_separator
    yield header[0].as_py().encode()[1:]
    yield from in_batches(table, lambda batch: lines(batch.columns, separators))
    yield b"\n"


def needs_quotes(cells: pa.StringArray, separators: str, verbatim: bool) -> Array:
    needed = holding(cells, f'{separators}"\r\n')
    if not verbatim and (others := holding(cells, ",;\t".replace(separators, ""))).any():
        needed[others] |= matches(cells.filter(others), SIGN_AFTER_SEPARATOR)
    return needed


def quoted(cells: pa.StringArray) -> pa.StringArray:
    return concatenated('"', pc.replace_substring(cells, '"', '""'), '"')


def json_objects(batch: pa.RecordBatch, ending: str) -> pa.StringArray:
    parts: list[pa.StringArray | str] = []
    opening = "{"
    for name, column in zip(batch.column_names, batch.columns, strict=True):
        values, quote = json_values(column)
        parts += [f"{opening}{one_line(name)}: {quote}", values]
        opening = f"{quote}, "
    return concatenated(*parts, f"{quote}}}{ending}")
