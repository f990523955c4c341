"""A finished run as the caller gets it, with DataFrames for its tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import pyarrow as pa

from daqs_cli import whole_job
from daqs_cli.api.arguments import (
    FileOptions,
    TableLike,
    Tables,
    collecting,
    job_of,
    sources_of,
)
from daqs_cli.choices import Channel, Grouping, Survivor
from daqs_cli.errors import DaqsError, system_errors
from daqs_cli.export.selection import Export
from daqs_cli.report.run_summary import summary_lines
from daqs_cli.runs import editing
from daqs_cli.runs import folder as files
from daqs_cli.runs.browsing import Browser
from daqs_cli.runs.folder import RunFolder, consult
from daqs_cli.runs.lookup import look_up
from daqs_cli.runs.outcome import Outcome
from daqs_cli.runs.results import Results
from daqs_cli.schema.model import Schema
from daqs_cli.sources import Reader
from daqs_cli.tables.table import ReadOptions

if TYPE_CHECKING:
    import pandas as pd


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
        job, notes = job_of([rows], options, FileOptions)
        return frame_of(look_up(self._results, job.tables()[0]), notes)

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
        return frame_of(export.table(per), notes)

    @system_errors()
    def suppressed(self, suppress: Tables) -> pd.DataFrame:
        """Those whom `export` leaves out for being in these tables, with the reason."""
        return frame_of(self._export(suppress, None)[0].screened[0])

    @system_errors()
    def near_misses(self, suppress: Tables) -> pd.DataFrame:
        """Those whom `export` keeps although they resemble somebody in these tables."""
        return frame_of(self._export(suppress, None)[0].screened[1])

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
        return {name: frame_of(table, notes) for name, table in export.for_source(source, survivor).items()}

    def _export(self, suppress: Any, mailable: str | None) -> tuple[Export, list[str]]:
        notes: list[str] = []
        is_empty = isinstance(suppress, list | tuple | Mapping) and not suppress
        lists = Reader(ReadOptions(), notes.append).lists([] if is_empty else sources_of(suppress))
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
        note, notes = collecting(on_note)
        return Run(self.folder, whole_job.rerun(self.saved.path, note, on_progress), notes)

    @system_errors()
    def _typed_table(self, name: str) -> pd.DataFrame:
        """A file that the user edits is given as it is now, as long as the folder holds this run."""
        is_current = self._saved is not None and self._saved.is_current
        return frame_of((self.saved if is_current else self._result).table(name))

    def _table(self, name: str) -> pd.DataFrame:
        with system_errors():
            return frame_of(self._result.table(name))


def _with_state(folder: RunFolder) -> RunFolder:
    """Read at once, so that the names of its records keep their meaning when a later run is saved."""
    _ = folder.state
    return folder


def frame_of(table: pa.Table, notes: list[str] | None = None) -> pd.DataFrame:
    columns = [column.cast(pa.string()).fill_null("") for column in table.columns]
    frame = pa.table(columns, names=table.column_names).to_pandas()
    if notes is not None:
        frame.attrs["notes"] = notes
    return frame
