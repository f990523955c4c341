"""The one reader."""

from dataclasses import dataclass
from pathlib import Path

from daqs_cli.tables.table import Reading, Table


@dataclass(frozen=True)
class ReadOptions:
    """What the user settled; None leaves it to detection."""

    delimiter: str | None = None
    encoding: str | None = None
    header: bool | None = None
    sheet: str | None = None


def parse_table(data: bytes, source: str, path: str | None, options: ReadOptions) -> Table:
    import chardet
    import pyarrow as pa
    from pyarrow import csv

    encoding = (
        options.encoding
        or chardet.detect(data, include_encodings=["utf-8", "utf-8-sig", "cp1252"])["encoding"]
    )
    data = data.decode(encoding or "utf-8").encode()
    delimiter = options.delimiter or max(",;\t|", key=data.split(b"\n", 1)[0].decode().count)
    table = csv.read_csv(
        pa.BufferReader(data),
        parse_options=csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
        convert_options=csv.ConvertOptions(default_column_type=pa.string()),
    )
    return Table(source, table, path, Reading("csv", encoding, delimiter))


def read_table(path: str | Path, options: ReadOptions | None = None) -> Table:
    return parse_table(Path(path).read_bytes(), Path(path).stem, str(path), options or ReadOptions())
