"""A table as every stage sees it."""

from dataclasses import dataclass, field

import pyarrow as pa


@dataclass(frozen=True)
class Reading:
    """How a file was read, so that it can be reported and read the same way again."""

    format: str = "csv"
    encoding: str | None = None
    delimiter: str | None = None
    header: bool = True
    sheet: str | None = None
    title_rows: int = 0


@dataclass(frozen=True)
class Table:
    """Every column of `data` is text with no nulls, under a unique, non-empty name."""

    source: str
    data: pa.Table
    path: str | None = None  # None for a table that came through a pipe
    reading: Reading = field(default_factory=Reading)
