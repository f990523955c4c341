"""Hashes that identify a record from one run to the next, and the names that users call it by, as crm:3."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array
from daqs_cli.errors import DaqsError
from daqs_cli.hashing import hash_strings, mix
from daqs_cli.schema.model import Schema
from daqs_cli.tables.partitioned import in_parts
from daqs_cli.tables.table import Table
from daqs_cli.threads import parallel_map
from daqs_cli.types.catalog import EVIDENCE, KEY, Column
from daqs_cli.types.registry import MEASURES
from daqs_cli.wording import excerpt

# A record's four signatures; 0 where it has no such cells.
CELLS = 0  # a hash of every cell with the name of its column
COMPARED = 1  # a hash of the cells that matching compares, whatever their columns are called
SOURCE_KEY = 2  # a hash of the source's own key
SKETCH = 3  # a bit for each identifying cell, so that an edited record keeps most of its bits
SIGNATURES = 4
NUMBERS = ("identifier", "national_id")  # the classes that can stand in for a key

WRITTEN = re.compile(
    rf"(?s)(?P<source>.+):(?:was-)?(?P<row>[0-9]{{1,15}})#(?P<signatures>[0-9a-f]{{{16 * SIGNATURES}}})"
)


@dataclass(frozen=True)
class Fingerprint:
    source: str
    row: int
    signatures: tuple[int, ...]
    absent: bool = False  # the record has left the input, and `row` is where it last was

    @property
    def name(self) -> str:
        return f"{self.source}:{'was-' * self.absent}{self.row}"

    def __str__(self) -> str:
        return f"{self.name}#{''.join(f'{signature:016x}' for signature in self.signatures)}"

    @classmethod
    def parse(cls, text: str) -> "Fingerprint":
        if not (found := WRITTEN.fullmatch(text)):
            raise DaqsError(f"the fingerprint {excerpt(text)} is damaged; clear it to go by the name alone")
        signatures = tuple(np.frombuffer(bytes.fromhex(found["signatures"]), ">u8").tolist())
        return cls(
            found["source"], int(found["row"]), signatures, found.start("row") > found.end("source") + 1
        )


@dataclass(frozen=True)
class RecordIndex:
    """The records of one run, in input order."""

    sources: dict[str, int]  # the number of rows of each
    signatures: Array  # [signature, record]

    def __len__(self) -> int:
        return self.signatures.shape[1]

    @cached_property
    def starts(self) -> Array:
        return np.cumsum([0, *self.sources.values()])

    @cached_property
    def tables(self) -> Array:
        """Each record's place among the sources."""
        return np.repeat(np.arange(len(self.sources)), list(self.sources.values()))

    def same_as(self, other: "RecordIndex") -> bool:
        same_sources = list(self.sources.items()) == list(other.sources.items())
        return same_sources and np.array_equal(self.signatures[CELLS], other.signatures[CELLS])

    def fingerprint(self, position: int) -> Fingerprint:
        table = int(np.searchsorted(self.starts, position, "right")) - 1
        row = int(position - self.starts[table]) + 1
        return Fingerprint(list(self.sources)[table], row, tuple(self.signatures[:, position].tolist()))

    def name(self, position: int) -> str:
        return self.fingerprint(position).name

    def find(self, name: str) -> int | None:
        """The position of a record called like `crm:3`. Case matters only where sources differ in it."""
        source, _, row = (part.strip() for part in name.rpartition(":"))
        known = {each.casefold(): each for each in self.sources} | {each: each for each in self.sources}
        source = known.get(source) or known.get(source.casefold(), "")
        if not re.fullmatch("[0-9]{1,15}", row) or not 1 <= int(row) <= self.sources.get(source, 0):
            return None
        return int(self.starts[list(self.sources).index(source)]) + int(row) - 1

    def position(self, name: str) -> int:
        if (position := self.find(name)) is None:
            ranges = ", ".join(
                f"{source}:1 to {source}:{rows}" for source, rows in self.sources.items() if rows
            )
            raise DaqsError(f"the run has no record {excerpt(name)}; its records are {ranges}")
        return position


def possible_keys(columns: list[Column]) -> list[str]:
    """The columns whose role is key, then the numbers that are compared."""
    keys = [column.name for column in columns if column.role == KEY]
    return keys + [column.name for column in columns if column.role == EVIDENCE and column.label in NUMBERS]


def key_column(table: Table, columns: list[Column]) -> str | None:
    """The first of the possible keys. A counter of rows comes last."""

    def counts_rows(name: str) -> bool:
        rows = table.data.num_rows
        return rows > 0 and table.data.slice(rows - 1)[name][0].as_py() in (str(rows), str(rows - 1))

    return min(possible_keys(columns), key=counts_rows, default=None)


def _signatures(data: pa.Table, columns: list[Column], key: str | None) -> Array:
    signatures = np.zeros((SIGNATURES, data.num_rows), np.uint64)
    hashed = parallel_map(lambda column: hash_strings(data[column.name]), columns)
    for column, hashes in zip(columns, hashed, strict=True):
        signatures[CELLS] += hashes * np.uint64(2 * zlib.crc32(column.name.encode()) + 1)
        if column.name == key:
            signatures[SOURCE_KEY] = hashes
        elif column.role == EVIDENCE:
            signatures[COMPARED] += hashes
            if MEASURES[column.measure].identifies:
                signatures[SKETCH] |= (hashes != 0).astype(np.uint64) << (hashes >> np.uint64(58))
    signatures[CELLS] = mix(signatures[CELLS])
    return signatures


def index_records(tables: Sequence[Table], schema: Schema) -> RecordIndex:
    signatures = []
    for table in tables:
        columns = schema[table.source]
        signatures += in_parts(
            table.data, partial(_signatures, columns=columns, key=key_column(table, columns))
        )
    return RecordIndex({table.source: table.data.num_rows for table in tables}, np.hstack(signatures))
