"""A table held by the workers, as consecutive runs of its rows, and written from there."""

import io
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from distributed import Future

from daqs_cli.arrays import Array
from daqs_cli.distributed.cluster import Cluster
from daqs_cli.errors import DaqsError
from daqs_cli.hashing import hash_rows
from daqs_cli.tables.partitioned import Partitioned
from daqs_cli.tables.write.atomic import move_all, refuse_overwriting
from daqs_cli.tables.write.formats import encode_table
from daqs_cli.tables.write.xlsx import check_rows

PART_FILES = "part-*.parquet"
JSON_OPENING, JSON_CLOSING = b"[\n", b"\n]\n"


@dataclass(frozen=True)
class PartitionedTable(Partitioned):
    cluster: Cluster
    parts: list[Future]  # of Arrow tables; at least one
    sizes: list[int]
    column_names: list[str]

    @classmethod
    def of_parts(cls, cluster: Cluster, parts: list[Future]) -> "PartitionedTable":
        """Some parts may lack columns that others have; those are then empty there."""
        shapes = cluster.collect(_shape, parts)
        names = _in_order([schema.names for _, schema in shapes])
        if any(schema.names != names for _, schema in shapes):
            joint = pa.unify_schemas([schema for _, schema in shapes])
            parts = cluster.map(_widened, parts, shared=[[joint.field(name) for name in names]])
        return cls(cluster, parts, [rows for rows, _ in shapes], names)

    @property
    def num_rows(self) -> int:
        return sum(self.sizes)

    @property
    def starts(self) -> list[int]:
        """The position of each part's first row."""
        return np.cumsum([0, *self.sizes[:-1]]).tolist()

    def select(self, names: Sequence[str]) -> "PartitionedTable":
        if list(names) == self.column_names:
            return self
        parts = self.cluster.map(_selected, self.parts, shared=[names])
        return replace(self, parts=parts, column_names=list(names))

    def take(self, rows: pa.Array) -> pa.Table:
        wanted = rows.drop_null().unique().sort()
        positions = wanted.to_numpy()
        own = np.split(positions, np.searchsorted(positions, self.starts[1:]))
        found = self.cluster.collect(_taken, self.parts, own, self.starts)
        return pa.concat_tables(found).take(pc.index_in(rows, wanted))

    def each(self, function: Callable[[pa.Table], Any]) -> list[Any]:
        return self.cluster.gather(self.cluster.apply(function, self.parts))

    def map(self, function: Callable[[pa.Table, int], pa.Table]) -> "PartitionedTable":
        return self.of_parts(self.cluster, self.cluster.map(function, self.parts, self.starts))

    def sample(self, rows: int) -> pa.Table:
        share = rows / max(self.num_rows, 1)
        return pa.concat_tables(self.each(lambda part: part.filter(hash_rows(part) / 2.0**64 <= share)))

    def pieces(self, format: str, verbatim: bool, bom: bool) -> Iterator[bytes | memoryview]:
        if format == "xlsx":
            check_rows(self.num_rows)  # before they are brought here
            return iter([encode_table(pa.concat_tables(self.cluster.gather(self.parts)), format)])
        if format == "parquet":
            return _row_groups(part.result() for part in self.parts)
        no_rows = self.cluster.submit(_without_rows, self.parts[0], format, verbatim, bom).result()
        bodies = (body.result() for body in self.cluster.map(_body, self.parts, shared=[format, verbatim]))
        if format != "json":
            return chain([no_rows], bodies)
        return _json_array(bodies) if self.num_rows else iter([no_rows])

    def write_folder(self, folder: Path, protect: Iterable[str | Path]) -> None:
        """The folder appears whole or not at all, and replaces nothing but earlier parts."""
        earlier = list(folder.iterdir()) if folder.exists() else []
        if other := next((path for path in earlier if not (path.match(PART_FILES) and path.is_file())), None):
            raise DaqsError(
                f"{folder} holds {other.name}, which would be lost; name a new or empty folder with -o"
            )
        protect = [*protect]
        refuse_overwriting(
            earlier, [*protect, *(file for path in protect for file in Path(path).glob(PART_FILES))]
        )
        target = folder.resolve()
        partial = target.with_name(f".daqs-{os.getpid()}.partial")
        replaced = partial.with_suffix(".replaced")
        try:
            partial.mkdir()
            if target.exists():
                shutil.copymode(target, partial)
            self.cluster.collect(
                _write_part, self.parts, [partial / f"part-{at:05}.parquet" for at in range(len(self.parts))]
            )
            move_all(({target: replaced} if target.exists() else {}) | {partial: target})
        except OSError as error:
            raise DaqsError(
                f"cannot write {folder}: {error.strerror}; "
                "choose a place that the workers can write to as well"
            ) from None
        finally:
            shutil.rmtree(partial, ignore_errors=True)
            if target.exists():
                shutil.rmtree(replaced, ignore_errors=True)


def split_table(cluster: Cluster, whole: Future, count: int) -> list[Future]:
    """A table that one worker holds, in so many parts."""
    return cluster.map(portion, [whole] * count, range(count), [count] * count)


def _shape(part: pa.Table) -> tuple[int, pa.Schema]:
    return part.num_rows, part.schema


def _in_order(layouts: list[list[str]]) -> list[str]:
    """Every name, each after the one that it follows where it first appears."""
    names: list[str] = []
    for layout in dict.fromkeys(map(tuple, sorted(layouts, key=len, reverse=True))):
        for at, name in enumerate(layout):
            if name not in names:
                names.insert(names.index(layout[at - 1]) + 1 if at else 0, name)
    return names


def _widened(part: pa.Table, fields: list[pa.Field]) -> pa.Table:
    def blank(field: pa.Field) -> pa.Array:
        return pa.repeat(pa.scalar("" if field.type == pa.string() else None, field.type), part.num_rows)

    return pa.table({f.name: part[f.name] if f.name in part.column_names else blank(f) for f in fields})


def portion(whole: pa.Table, at: int, count: int) -> pa.Table:
    """A copy, since a slice would keep the whole table alive."""
    return whole.take(np.arange(len(whole) * at // count, len(whole) * (at + 1) // count))


def _selected(part: pa.Table, names: list[str]) -> pa.Table:
    return part.select(names)


def _taken(part: pa.Table, rows: Array, start: int) -> pa.Table:
    return part.take(rows - start)


def _without_rows(part: pa.Table, format: str, verbatim: bool, bom: bool) -> bytes:
    return encode_table(part[:0], format, verbatim, bom)


def _body(part: pa.Table, format: str, verbatim: bool) -> bytes:
    """The rows alone, without the header or the brackets."""
    text = encode_table(part, format, verbatim).removeprefix(_without_rows(part, format, verbatim, False))
    return text.removeprefix(JSON_OPENING).removesuffix(JSON_CLOSING) if format == "json" else text


def _json_array(bodies: Iterable[bytes]) -> Iterator[bytes]:
    for at, body in enumerate(filter(None, bodies)):
        yield from (b",\n" if at else JSON_OPENING, body)
    yield JSON_CLOSING


def _row_groups(parts: Iterator[pa.Table]) -> Iterator[bytes]:
    """Arrow counts the bytes that it has written itself, so the buffer can be emptied under it."""
    first, buffer = next(parts), io.BytesIO()
    with pq.ParquetWriter(buffer, first.schema) as writer:
        for part in chain([first], parts):
            writer.write_table(part)
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()


def _write_part(part: pa.Table, path: Path) -> None:
    path.write_bytes(encode_table(part, "parquet"))
