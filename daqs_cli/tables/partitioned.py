"""A table whose rows are elsewhere, in parts. It stands in for an Arrow table as far as the commands need."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pyarrow as pa

    from daqs_cli.arrays import Array

SAMPLED_ROWS = 100_000  # enough to classify and pair columns by


class Partitioned(ABC):
    column_names: list[str]

    @property
    @abstractmethod
    def num_rows(self) -> int: ...

    def __len__(self) -> int:
        return self.num_rows

    @abstractmethod
    def select(self, names: Sequence[str]) -> Partitioned: ...

    @abstractmethod
    def take(self, rows: pa.Array) -> pa.Table:
        """A few rows, brought here."""

    def filter(self, chosen: Array) -> pa.Table:
        import pyarrow as pa

        return self.take(pa.array(chosen.nonzero()[0]))

    def slice(self, start: int) -> pa.Table:
        import pyarrow as pa

        return self.take(pa.array(range(start, self.num_rows), pa.int64()))

    @abstractmethod
    def sample(self, rows: int) -> pa.Table:
        """About so many rows, chosen by their content; all of a table that has no more."""

    @abstractmethod
    def map(self, function: Callable[[pa.Table, int], pa.Table]) -> Partitioned:
        """The function gets each part and the position of its first row."""

    @abstractmethod
    def each(self, function: Callable[[pa.Table], Any]) -> list[Any]:
        """The function's result for each part, in order."""

    @abstractmethod
    def pieces(self, format: str, verbatim: bool, bom: bool) -> Iterator[bytes | memoryview]:
        """The bytes of one file, a part at a time."""

    @abstractmethod
    def write_folder(self, folder: Path, protect: Iterable[str | Path]) -> None:
        """A Parquet file for each part."""


def in_parts(data: pa.Table | Partitioned, function: Callable[[pa.Table], Any]) -> list[Any]:
    return data.each(function) if isinstance(data, Partitioned) else [function(data)]


def rows_at_hand(data: pa.Table | Partitioned, most_brought: int) -> pa.Table:
    """All of a table that is in this process, and a sample of one that is not."""
    return data.sample(most_brought) if isinstance(data, Partitioned) else data


def rows_at(data: pa.Table | Partitioned, rows: Array) -> pa.Table:
    """A few rows, wherever the table is."""
    import pyarrow as pa

    from daqs_cli.arrays import taken

    return data.take(pa.array(rows)) if isinstance(data, Partitioned) else taken(data, rows)


def map_parts(data: pa.Table | Partitioned, function: Callable[[pa.Table, int], pa.Table]) -> Any:
    return data.map(function) if isinstance(data, Partitioned) else function(data, 0)
