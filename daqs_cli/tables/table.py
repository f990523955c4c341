"""A table as every stage sees it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import pyarrow as pa

    from daqs_cli.tables.read.header import WordVotes

FORMAT_NAMES = {"csv": "CSV", "json": "JSON", "jsonl": "JSON Lines", "parquet": "Parquet"}
SEPARATOR_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes", "": "one column"}


def is_delimiter(text: str) -> bool:
    return len(text) <= 1 and text.isascii() and text not in ('"', "\r", "\n", "\0")


class Workers(Protocol):
    """Other processes, which keep the tables. A table's `data` is then a `Partitioned`."""

    def read(
        self, path: str, options: ReadOptions, word_votes: WordVotes | None
    ) -> Table | dict[str, Any]: ...

    def partition(self, table: Table) -> Table:
        """Hand over a table that this process had to read itself."""


@dataclass(frozen=True)
class ReadOptions:
    """What the user or a document settled; None leaves it to detection."""

    delimiter: str | None = None  # "" for one column
    encoding: str | None = None
    header: bool | None = None
    sheet: str | None = None
    title_rows: int | None = None
    every_row: bool | None = None  # no row below the header is mended or set aside
    every_sheet: bool = False  # with no sheet named, the tables of the other sheets are built too
    workers: Workers | None = None


AS_WRITTEN = ReadOptions(header=True, title_rows=0, every_row=True)  # for tables that daqs wrote


@dataclass(frozen=True)
class Reading:
    """How a file was read, so that it can be reported and read the same way again."""

    format: str = "csv"
    encoding: str | None = None
    delimiter: str | None = None
    header: bool = True
    sheet: str | None = None
    title_rows: int = 0
    every_row: bool | None = None

    def describe(self) -> str:
        parts = [FORMAT_NAMES.get(self.format, self.format)]
        if self.encoding:
            parts.append(self.encoding)
        if self.delimiter is not None:
            parts.append(SEPARATOR_NAMES.get(self.delimiter, f"separated by {self.delimiter!r}"))
        if self.sheet:
            parts.append(f"sheet {self.sheet!r}")
        if self.title_rows:
            parts.append(f"{self.title_rows} title row{'s' * (self.title_rows > 1)}")
        if not self.header:
            parts.append("no header")
        return ", ".join(parts)


@dataclass(frozen=True)
class Table:
    """Every column of `data` is text with no nulls, under a unique, non-empty name."""

    source: str
    data: pa.Table
    path: str | None = None  # None for a table that came through a pipe
    reading: Reading = field(default_factory=Reading)
    notes: tuple[str, ...] = ()  # what the reader guessed or left out, for the user to hear of
    other_sheets: Mapping[str, Table | None] = field(default_factory=dict)  # None if not built, or no table
    # Cleaned samples of the rows, since drawing one by content takes a pass over all.
    drawn: dict[tuple[object, ...], Any] = field(default_factory=dict, init=False, compare=False)


def unique_names(names: Sequence[str]) -> list[str]:
    """A repeat gets the first free suffix of _2, _3 and so on; a name that is unique keeps itself."""
    taken = set(names)
    last_suffix: dict[str, int] = {}
    unique = []
    for name in names:
        chosen = name
        if name in last_suffix:
            while chosen in taken:
                last_suffix[name] += 1
                chosen = f"{name}_{last_suffix[name]}"
            taken.add(chosen)
        last_suffix.setdefault(name, 1)
        unique.append(chosen)
    return unique


def column_names(header: Sequence[str]) -> list[str]:
    return unique_names([cell.strip() or f"column_{place}" for place, cell in enumerate(header, 1)])
