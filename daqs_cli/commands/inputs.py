"""What the file arguments and stdin hold: tables, or a document that names them."""

import json
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

from daqs_cli.errors import DaqsError
from daqs_cli.tables.read import ReadOptions, parse_table, read_table
from daqs_cli.tables.table import Table


@dataclass(frozen=True)
class Inputs:
    document: dict[str, Any]
    tables: Callable[[], list[Table]]
    paths: list[str]
    given_document: bool


def load_any(argument: str | Path | None, options: ReadOptions | None = None) -> Table | dict[str, Any]:
    path = None if argument in (None, "-") else str(argument)
    data = Path(path).read_bytes() if path else sys.stdin.buffer.read()
    if not data.strip():
        raise DaqsError(f"{path or 'stdin'} is empty")
    if data.startswith(b"{"):
        return json.loads(data)
    source = Path(path).stem if path else "stdin"
    return parse_table(
        data, source, path if path and os.path.isfile(path) else None, options or ReadOptions()
    )


def load_tables(arguments: Sequence[str] | None, options: ReadOptions | None = None) -> list[Table]:
    return load(arguments, options).tables()


def load(
    arguments: Sequence[str] | None, options: ReadOptions | None = None, schema: str | Path | None = None
) -> Inputs:
    loaded = [load_any(argument, options) for argument in ([schema] if schema else arguments or ["-"])]
    if isinstance(document := loaded[0], dict):
        paths = [entry["path"] for entry in document["tables"]]
        return Inputs(document, cache(lambda: [read_table(path, options) for path in paths]), paths, True)
    tables = [table for table in loaded if isinstance(table, Table)]
    entries = [
        {
            "source": table.source,
            "path": table.path,
            "read": asdict(table.reading),
            "rows": table.data.num_rows,
            "columns": [{"name": name} for name in table.data.column_names],
        }
        for table in tables
    ]
    return Inputs(
        {"format_version": 1, "tables": entries}, lambda: tables, [t.path for t in tables if t.path], False
    )
