"""The one writer."""

import csv
import io
import json
from collections.abc import Iterable

import pyarrow as pa


def table_pieces(
    table: pa.Table, format: str = "csv", verbatim: bool = False, bom: bool = False
) -> Iterable[bytes | memoryview]:
    if format == "json":
        return [json.dumps(table.to_pylist(), ensure_ascii=False).encode()]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(table.column_names)
    writer.writerows(zip(*(column.to_pylist() for column in table.columns), strict=True))
    return [text.getvalue().encode("utf-8-sig" if bom else "utf-8")]


def encode_table(table: pa.Table, format: str = "csv", verbatim: bool = False, bom: bool = False) -> bytes:
    return b"".join(table_pieces(table, format, verbatim, bom))
