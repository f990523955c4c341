"""The Python API: the commands as functions, with DataFrames for files. See docs/reference/python.md."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypedDict, Unpack, get_args

import pyarrow as pa

from daqs_cli import pipeline
from daqs_cli.choices import Channel, EntityType, Grouping, Strategy, Survivor
from daqs_cli.errors import DaqsError, system_errors
from daqs_cli.export.selection import Export
from daqs_cli.inputs import FileContent, Note, Reader, Source
from daqs_cli.report.run_summary import summary_lines
from daqs_cli.runs import editing
from daqs_cli.runs import folder as files
from daqs_cli.runs.browsing import Browser
from daqs_cli.runs.folder import RunFolder, consult
from daqs_cli.runs.lookup import look_up
from daqs_cli.runs.outcome import Outcome
from daqs_cli.runs.results import Results
from daqs_cli.schema.model import Schema
from daqs_cli.tables.table import ReadOptions, is_delimiter

if TYPE_CHECKING:
    import pandas as pd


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


class Run:
    """A finished run. Its tables are DataFrames of text, laid out as the files of a run folder."""

    def __init__(
        self, folder: Path | None, outcome: Outcome | None = None, notes: Sequence[str] = ()
    ) -> None:
        self.folder = folder
        self.notes = list(notes)  # what the command would have said on stderr
        self.summary = summary_lines(outcome, folder) if outcome else []  # and on stdout
        self._saved = outcome.saved if outcome else consult(folder or Path(), _with_state)
        self._result: Outcome | RunFolder = outcome or self.saved

    @property
    def saved(self) -> RunFolder:
        """The run as its folder held it when this object was made."""
        if self._saved is None:
            raise DaqsError("this run was not saved; give `folder` to `run`")
        return self._saved

    @cached_property
    def golden(self) -> pd.DataFrame:
        return self._table(files.GOLDEN)

    @cached_property
    def claims(self) -> pd.DataFrame:
        return self._table(files.CLAIMS)

    @property
    def review(self) -> pd.DataFrame:
        return self._typed_table(files.REVIEW)

    @property
    def corrections(self) -> pd.DataFrame:
        return self._typed_table(files.CORRECTIONS)

    @cached_property
    def changes(self) -> pd.DataFrame:
        return self._table(files.CHANGES)

    @property
    def schema(self) -> Schema:
        return self._result.schema.copy()

    @cached_property
    def _results(self) -> Results:
        """What `lookup` builds on first use is kept here, so that later calls are quick."""
        return Results(self._result)

    @system_errors()
    def lookup(self, rows: TableLike, **options: Unpack[FileOptions]) -> pd.DataFrame:
        """Every row, after its `status` (known, new or unsure), `entity`, `probability` and `reason`."""
        job, notes = _job([rows], options, FileOptions)
        return _frame(look_up(self._results, job.tables()[0]), notes)

    @system_errors()
    def export(
        self,
        *,
        suppress: Tables = (),
        mailable: Channel | None = None,
        per: Grouping | None = None,
    ) -> pd.DataFrame:
        """The golden records of those in no table to `suppress` who may be reached, or their groups."""
        export, notes = self._export(suppress, mailable)
        return _frame(export.table(per), notes)

    @system_errors()
    def suppressed(self, suppress: Tables) -> pd.DataFrame:
        """Those whom `export` leaves out for being in these tables, with the reason."""
        return _frame(self._export(suppress, None)[0].screened[0])

    @system_errors()
    def near_misses(self, suppress: Tables) -> pd.DataFrame:
        """Those whom `export` keeps although they resemble somebody in these tables."""
        return _frame(self._export(suppress, None)[0].screened[1])

    @system_errors()
    def export_for(
        self,
        source: str,
        *,
        survivor: Survivor = "oldest",
        suppress: Tables = (),
        mailable: Channel | None = None,
    ) -> dict[str, pd.DataFrame]:
        """The `merges`, `updates` and `inserts` that bring one source up to date."""
        export, notes = self._export(suppress, mailable)
        return {name: _frame(table, notes) for name, table in export.for_source(source, survivor).items()}

    def _export(self, suppress: Any, mailable: str | None) -> tuple[Export, list[str]]:
        notes: list[str] = []
        is_empty = isinstance(suppress, list | tuple | Mapping) and not suppress
        lists = Reader(ReadOptions(), notes.append).lists([] if is_empty else _sources(suppress))
        return Export(self._results, lists, mailable, notes.append), notes

    @system_errors()
    def decide(self, decisions: Iterable[tuple[str, str, str]]) -> None:
        """Store decisions like ("crm:3", "same", "shop:8") for the next run. An empty verdict withdraws."""
        editing.decide(self.saved, decisions)

    @system_errors()
    def correct(self, entity: int | str, column: str, value: str | None) -> None:
        """Store a golden value for the next run. "" empties the cell, and None withdraws the correction."""
        editing.correct(self.saved, entity, column, value)

    @system_errors()
    def split(self, record: str) -> None:
        """Store that a record like "crm:3" is different from every other record of its entity."""
        editing.split(self.saved, record)

    @system_errors()
    def edit_column(
        self, source: str, column: str, *, label: str | None = None, role: str | None = None
    ) -> None:
        """Store a column's class or role for the next run, as an edit of schema.json."""
        editing.edit_column(self.saved, source, column, label, role)

    @cached_property
    def browser(self) -> Browser:
        """Searches the entities, and lays them out for a person to read."""
        return Browser(self.saved)

    @system_errors()
    def rerun(
        self,
        *,
        on_note: Callable[[str], None] = lambda _note: None,
        on_progress: Callable[[str], None] = lambda _step: None,
    ) -> Run:
        """Run the folder again on the rows that it holds, to apply decisions, corrections and edits."""
        note, notes = _collecting(on_note)
        return Run(self.folder, pipeline.rerun(self.saved.path, note, on_progress), notes)

    @system_errors()
    def _typed_table(self, name: str) -> pd.DataFrame:
        """A file that the user edits is given as it is now, as long as the folder holds this run."""
        is_current = self._saved is not None and self._saved.is_current
        return _frame((self.saved if is_current else self._result).table(name))

    def _table(self, name: str) -> pd.DataFrame:
        with system_errors():
            return _frame(self._result.table(name))


def _with_state(folder: RunFolder) -> RunFolder:
    """Read at once, so that the names of its records keep their meaning when a later run is saved."""
    _ = folder.state
    return folder


@system_errors()
def run(
    tables: Tables, *, folder: FilePath | None = None, fresh: bool = False, **options: Unpack[RunOptions]
) -> Run:
    """Do the whole job. With a `folder`, the run is saved there, and continues the one that it holds."""
    job, notes = _job(tables, options, RunOptions)
    path = None if folder is None else Path(folder)
    return Run(path, pipeline.run(job, path, fresh), notes)


@system_errors()
def open_run(folder: FilePath) -> Run:
    """The run that a folder holds. Its input files are not needed."""
    return Run(Path(folder))


@system_errors()
def infer_schema(tables: Tables, **options: Unpack[SchemaOptions]) -> Schema:
    """What each column is and is for. Change it, and give it to the other calls as `schema`."""
    return pipeline.infer_schema(_job(tables, options, SchemaOptions)[0])


@system_errors()
def dedupe(tables: Tables, **options: Unpack[MatchOptions]) -> pd.DataFrame:
    """The claims: every row as it was written, after its entity, source and row number."""
    job, notes = _job(tables, options, MatchOptions)
    return _frame(pipeline.dedupe(job), notes)


@system_errors()
def reconcile(
    claims: TableLike,
    *,
    workload: WorkloadLike | None = None,
    keep: Mapping[str, str] | None = None,
    verified: TableLike | None = None,
    strategy: Strategy = "least-cost",
    seed: int = 0,
    entity: str = "entity",
    source: str = "source",
    with_confidence: bool = False,
    **options: Unpack[ReadingOptions],
) -> pd.DataFrame:
    """One golden record for each entity of the claims."""
    if strategy not in get_args(Strategy):
        raise DaqsError(f"unknown strategy {strategy!r}; choose from: {', '.join(get_args(Strategy))}")
    job, notes = _job({"claims": claims}, options, ReadingOptions, workload=workload, keep=keep)
    golden = pipeline.reconcile(
        job,
        verified=None if verified is None else _source(verified, "verified"),
        strategy=strategy,
        seed=seed,
        entity=entity,
        source=source,
        with_confidence=with_confidence,
    )
    return _frame(golden.records, notes)


def _job(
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
    note, notes = _collecting(given.pop("on_note", None))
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
    return pipeline.Job(sources=_sources(tables), read=ReadOptions(**read), note=note, **given), notes


def _collecting(on_note: Note | None) -> tuple[Note, list[str]]:
    """A listener that passes each note on, and the list in which it keeps them."""
    notes: list[str] = []

    def note(message: str) -> None:
        notes.append(message)
        if on_note:
            on_note(message)

    return note, notes


def _sources(tables: Tables) -> list[Source]:
    if isinstance(tables, Mapping):
        sources = [_source(table, str(name)) for name, table in tables.items()]
    else:
        sources = [_source(table) for table in (tables if isinstance(tables, list | tuple) else [tables])]
    if not sources:
        raise DaqsError("no input; give at least one table")
    return sources


def _source(table: Any, name: str | None = None) -> Source:
    if isinstance(table, str | os.PathLike):
        return Source(os.fspath(table), name)
    if not isinstance(table, FileContent) and not hasattr(table, "__arrow_c_stream__"):
        raise TypeError(f"a table is a path, a DataFrame or an Arrow stream, not {type(table).__name__}")
    return Source(None, name, table)


def _frame(table: pa.Table, notes: list[str] | None = None) -> pd.DataFrame:
    columns = [column.cast(pa.string()).fill_null("") for column in table.columns]
    frame = pa.table(columns, names=table.column_names).to_pandas()
    if notes is not None:
        frame.attrs["notes"] = notes
    return frame
