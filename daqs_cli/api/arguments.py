"""What the calls take, and turning it into a job."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypedDict

from daqs_cli import pipeline
from daqs_cli.choices import EntityType
from daqs_cli.errors import DaqsError
from daqs_cli.schema.model import Schema
from daqs_cli.sources import FileContent, Note, Source
from daqs_cli.tables.table import ReadOptions, is_delimiter


class ArrowStream(Protocol):
    """A table of pandas, pyarrow, Polars, DuckDB and others."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


FilePath = str | os.PathLike[str]
TableLike = FilePath | FileContent | ArrowStream
Tables = TableLike | Sequence[TableLike] | Mapping[str, TableLike]  # a mapping names the sources
SchemaLike = Schema | Mapping[str, Any] | FilePath
WorkloadLike = Mapping[str, Any] | FilePath


class ReadingOptions(TypedDict, total=False):
    """As the options of the command line. They are detected by default."""

    delimiter: str
    encoding: str
    sheet: str | int
    schema: SchemaLike
    on_note: Callable[[str], None]  # called with each note as it arises


class FileOptions(TypedDict, total=False):
    delimiter: str
    encoding: str
    sheet: str | int
    header: bool


class SchemaOptions(ReadingOptions, total=False):
    header: bool
    classes: Mapping[str, str]  # the class of a column, which may be written SOURCE:COLUMN
    ignore: Sequence[str]
    ignore_headers: bool
    config: FilePath
    model: FilePath
    entity_type: EntityType
    no_duplicates_in: Sequence[str]
    keep: Mapping[str, str]  # the rule for a column


class MatchOptions(SchemaOptions, total=False):
    threshold: float
    previous: FilePath


class RunOptions(MatchOptions, total=False):
    workload: WorkloadLike
    on_progress: Callable[[str], None]  # called with the name of each step as it starts


def job_of(
    tables: Tables, options: Mapping[str, Any], allowed: Any, **more: Any
) -> tuple[pipeline.Job, list[str]]:
    """The job, and the list that will collect its notes."""
    if unknown := sorted(options.keys() - allowed.__optional_keys__):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    given = {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in {**options, **more}.items()
        if value is not None
    }
    note, notes = collecting(given.pop("on_note", None))
    read: dict[str, Any] = {
        name: given.pop(name) for name in ("delimiter", "encoding", "header") if name in given
    }
    if "sheet" in given:
        read["sheet"] = str(given.pop("sheet"))
    if not is_delimiter(read.get("delimiter", "")):
        raise DaqsError(f"delimiter is {read['delimiter']!r}; give one ASCII character, or '' for one column")
    if not 0 < given.get("threshold", 0.5) < 1:
        raise DaqsError(f"threshold is {given['threshold']}; give a probability between 0 and 1, such as 0.9")
    for name in given.keys() & {"classes", "keep"}:
        given[name] = [f"{column}={value}" for column, value in given[name].items()]
    for name in given.keys() & {"ignore", "no_duplicates_in"}:
        given[name] = [given[name]] if isinstance(given[name], str) else list(map(str, given[name]))
    if "on_progress" in given:
        given["progress"] = given.pop("on_progress")
    if "schema" in given:
        schema = given["schema"].to_json() if isinstance(given["schema"], Schema) else given["schema"]
        given["schema"] = Source(schema) if isinstance(schema, str) else Source(None, "schema", dict(schema))
    return pipeline.Job(sources=sources_of(tables), read=ReadOptions(**read), note=note, **given), notes


def collecting(on_note: Note | None) -> tuple[Note, list[str]]:
    """A listener that passes each note on, and the list in which it keeps them."""
    notes: list[str] = []

    def note(message: str) -> None:
        notes.append(message)
        if on_note:
            on_note(message)

    return note, notes


def sources_of(tables: Tables) -> list[Source]:
    if isinstance(tables, Mapping):
        sources = [source_of(table, str(name)) for name, table in tables.items()]
    else:
        sources = [source_of(table) for table in (tables if isinstance(tables, list | tuple) else [tables])]
    if not sources:
        raise DaqsError("no input; give at least one table")
    return sources


def source_of(table: Any, name: str | None = None) -> Source:
    if isinstance(table, str | os.PathLike):
        return Source(os.fspath(table), name)
    if not isinstance(table, FileContent) and not hasattr(table, "__arrow_c_stream__"):
        raise TypeError(f"a table is a path, a DataFrame or an Arrow stream, not {type(table).__name__}")
    return Source(None, name, table)
