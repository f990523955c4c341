"""A run folder: its files, and the one saved run that they hold."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, taken
from daqs_cli.errors import DaqsError
from daqs_cli.match.prepare.statistics import Statistics, prepare_records, storable
from daqs_cli.reconciliation.workload.model import Workload, parse_workload
from daqs_cli.runs.corrections import (
    Correction,
    claimed_values,
    corrections_table,
    parse_corrections,
    typed_rows,
)
from daqs_cli.runs.decisions import Decision
from daqs_cli.runs.departed import NOBODY
from daqs_cli.runs.lines import Lines
from daqs_cli.runs.review import RecordDisplay, read_review, read_review_table, review_table
from daqs_cli.runs.state import State, StoredState
from daqs_cli.runs.transaction import checksum, read_between_changes
from daqs_cli.schema.attributes import OWN_COLUMNS, attributes_of
from daqs_cli.schema.document import parse_schema
from daqs_cli.schema.edits import Edits, each_edit, edits_between, merged
from daqs_cli.schema.model import Schema
from daqs_cli.tables.json_text import one_line, read_json
from daqs_cli.tables.read.files import read_table
from daqs_cli.tables.table import AS_WRITTEN, Reading, Table
from daqs_cli.validation import validated

FORMAT_VERSION = 2  # of the folder
FILES = (
    GOLDEN := "golden.csv",
    CLAIMS := "claims.csv",
    REVIEW := "review.csv",
    CORRECTIONS := "corrections.csv",
    CHANGES := "changes.csv",
    REPORT := "report.html",
    SCHEMA := "schema.json",
    MODEL := "model.json",
    STATISTICS := "statistics.npz",
    PREPARED := "prepared.npz",
    COSTS := "costs.json",
    FLAGS := "flags.npz",
    STATE := "run.json",
    RECORDS := "records.npy",
    DEPARTED := "departed.npy",
)
EDITABLE = (REVIEW, CORRECTIONS, SCHEMA)
MOST_ROWS_READ_SINGLY = 200_000  # these take as long as parsing a million together
LEAST_FILES_OF_A_RUN = 5  # so many of these names are no coincidence, even with run.json lost
CHANGED = "has changed since the run; run again on its input to write it anew"
START_ANEW = "restore it, or start anew with --fresh"

T = TypeVar("T")


class FolderChanged(DaqsError):
    """Another run was saved in the folder after this one was opened."""


class _NewerVersion(DaqsError):
    pass


def check_unchanged(path: Path, version: str | None) -> None:
    if checksum(path / STATE) != version:
        raise FolderChanged(f"{path}: another run has been saved here since it was opened; open it again")


def consult(path: Path, question: Callable[["RunFolder"], T]) -> T:
    """The answer from the run that the folder holds. If another is saved meanwhile, that one is asked."""
    while True:
        with suppress(FolderChanged):
            return question(RunFolder.open(path))


@dataclass(frozen=True)
class RunFolder:
    """One saved run. Its files are read when needed, and never mixed with those of a later run."""

    path: Path
    version: str | None  # the checksum of run.json, which holds those of the other files
    editable_checksums: dict[str, str | None]  # when it was opened

    @classmethod
    def open(cls, path: Path) -> "RunFolder":
        def opened() -> RunFolder:
            if not (path / STATE).is_file():
                problem = f"not a run folder, as it has no {STATE}" if path.exists() else "no such folder"
                raise DaqsError(f"{path}: {problem}; name the folder that `daqs run -o` wrote")
            folder = cls._unchecked(path)
            if folder.document.get("kind") != "run":
                raise DaqsError(f"{path / STATE}: not written by `daqs run`; name another folder")
            return folder

        return read_between_changes(path, STATE, opened)

    @classmethod
    def _unchecked(cls, path: Path) -> "RunFolder":
        return cls(path, checksum(path / STATE), {name: checksum(path / name) for name in EDITABLE})

    @classmethod
    def just_saved(cls, path: Path, state: State) -> "RunFolder":
        """For the run that still holds the lock, and so need not read its state back."""
        folder = cls._unchecked(path)
        vars(folder)["state"] = state
        return folder

    @classmethod
    def to_write(cls, path: Path, fresh: bool = False) -> "RunFolder | None":
        """The run that is there, if any. Files of our names that belong to no run are never replaced.

        With `fresh`, the run may be damaged.
        """
        if path.exists() and not path.is_dir():
            raise DaqsError(f"{path} is a file, but a run needs a folder; choose another name with -o")

        def found() -> RunFolder | None:
            if not (taken := [name for name in FILES if (path / name).exists()]):
                return None
            if other := next((path / name for name in taken if not (path / name).is_file()), None):
                raise DaqsError(f"{other} is no file, and is in the way; move it, or choose another -o")
            try:
                return cls.open(path)
            except _NewerVersion:
                raise
            except DaqsError:
                if len(taken) < LEAST_FILES_OF_A_RUN:
                    problem = f"{path} holds no run, and its {taken[0]} would be lost"
                    raise DaqsError(f"{problem}; choose another folder with -o") from None
                if not fresh:
                    raise DaqsError(f"{path / STATE} is missing or damaged; {START_ANEW}") from None
                return cls._unchecked(path)

        return read_between_changes(path, STATE, found)

    @property
    def is_current(self) -> bool:
        return read_between_changes(self.path, STATE, lambda: checksum(self.path / STATE)) == self.version

    def read(self, name: str, parse: Callable[[Path], T]) -> T:
        """What `parse` makes of one of this run's files. FolderChanged if another run has replaced it."""

        def parsed() -> T:
            check_unchanged(self.path, self.version)
            return parse(self.path / name)

        return read_between_changes(self.path, STATE, parsed)

    def json(self, name: str) -> dict[str, Any]:
        content = self.read(name, read_json)
        version = content.get("format_version") if isinstance(content, dict) else None
        if type(version) is int and version > FORMAT_VERSION:
            raise _NewerVersion(
                f"{self.path / name}: the run has format version {version}, but this daqs reads up to "
                f"{FORMAT_VERSION}; upgrade daqs, or use another folder"
            )
        if type(version) is not int or version < 1:
            raise DaqsError(
                f"{self.path / name}: not written by `daqs run`; restore it, or use another folder"
            )
        return content

    @cached_property
    def document(self) -> dict[str, Any]:
        return self.json(STATE)

    @cached_property
    def checksums(self) -> dict[str, str]:
        """Of the files as the run wrote them. A folder of format version 1, or a damaged one, has none."""
        with suppress(DaqsError, OSError):
            if isinstance(found := self.document.get("checksums"), dict):
                return found
        return {}

    @cached_property
    def state(self) -> State:
        name = str(self.path / STATE)
        stored = validated(StoredState, self.document, f"{name} is damaged", START_ANEW)
        schema, records = parse_schema(stored.schema, name), self.read(RECORDS, _read_array)
        departed = self.read(DEPARTED, _read_array) if stored.departed_sources else NOBODY.facts
        try:
            return State.restored(stored, schema, records, departed)
        except ValueError:
            raise DaqsError(f"{name} does not fit the .npy files beside it; {START_ANEW}") from None

    @cached_property
    def decisions(self) -> list[Decision]:
        return self.read_decisions()

    def read_decisions(self) -> list[Decision]:
        """Those that the run kept, and those typed up to now."""
        index, kept = self.state.index, self.state.decisions
        return self.read(REVIEW, lambda path: read_review(path, index, kept) if path.exists() else kept)

    @cached_property
    def corrections(self) -> list[Correction]:
        return self.read_corrections()

    def read_corrections(self) -> list[Correction]:
        """Those of corrections.csv as it is now."""
        state = self.state
        rows = self.read(CORRECTIONS, lambda path: typed_rows(path) if path.exists() else {})
        return parse_corrections(rows, state.index, state.ids, state.golden_columns, state.corrections)

    def with_values_seen(self, corrections: list[Correction]) -> list[Correction]:
        """A correction that was typed since the run answers the values which that run's sources had."""
        if all(each.seen is not None for each in corrections):
            return corrections
        try:
            claimed = claimed_values(corrections, self.state.ids, self.claims)
        except (DaqsError, OSError):
            return corrections
        return [
            replace(each, seen=values) if each.seen is None else each
            for each, values in zip(corrections, claimed, strict=True)
        ]

    @cached_property
    def schema(self) -> Schema:
        return self.read_schema()

    def read_schema(self) -> Schema:
        """schema.json as it is now, edits included."""
        is_there = self.read(SCHEMA, Path.exists)
        return parse_schema(self.json(SCHEMA), str(self.path / SCHEMA)) if is_there else self.state.schema

    def unapplied(self) -> int:
        """How many decisions, corrections and edits of the schema wait for the next run."""
        state = self.state
        before, now = (
            {(each.pair, each.verdict) for each in decisions if each.verdict}
            | {(each.cell, each.value) for each in corrections}
            for decisions, corrections in (
                (state.decisions, state.corrections),
                (self.read_decisions(), self.read_corrections()),
            )
        )
        edits = list(each_edit(edits_between(state.schema, self.read_schema())))
        return len({subject for subject, _ in before ^ now}) + len(edits)

    @cached_property
    def statistics(self) -> Statistics:
        """What it takes to prepare other rows as the run's were. Format version 1 did not store them."""
        if STATISTICS in self.checksums:
            return self.read(STATISTICS, Statistics.load)
        return storable(prepare_records(self.tables, self.state.schema))

    @cached_property
    def edits(self) -> Edits:
        return merged(self.state.edits, edits_between(self.state.schema, self.schema))

    @cached_property
    def workload(self) -> Workload | None:
        stated = self.json(COSTS).get("workload")
        return parse_workload(stated, str(self.path / COSTS)) if stated else None

    def table(self, name: str) -> pa.Table:
        """One of the folder's CSV files."""
        if name == CORRECTIONS:
            return corrections_table(self.read_corrections())
        if name != REVIEW:
            return self.read(name, lambda path: read_table(path, AS_WRITTEN).data)
        if self.read(REVIEW, Path.exists):
            return self.read(REVIEW, read_review_table)
        state = self.state
        return review_table([], state.decisions, state.index, self.display)

    @cached_property
    def claims(self) -> pa.Table:
        path, attributes = self.path / CLAIMS, attributes_of(self.state.schema)
        claims = self.table(CLAIMS)
        names = [*OWN_COLUMNS, *dict.fromkeys(name for some in attributes.values() for name in some.values())]
        ids = pa.chunked_array([self.state.ids]).cast(pa.string())
        if claims.column_names != names or not claims["entity"].equals(ids):
            raise DaqsError(f"{path} {CHANGED}")
        return claims

    @cached_property
    def _claim_lines(self) -> Lines | None:
        """None for a file that is not as the run wrote it."""
        lines = self.read(CLAIMS, Lines.of) if CLAIMS in self.checksums else None
        return lines if lines and lines.checksum == self.checksums[CLAIMS] else None

    def claims_at(self, rows: Array) -> pa.Table:
        """The claims of some input rows. If those are few, the others are not parsed."""
        are_few = "claims" not in vars(self) and 0 < len(rows) <= MOST_ROWS_READ_SINGLY
        if (
            are_few
            and self._claim_lines
            and (found := self.read(CLAIMS, partial(self._claim_lines.table, rows)))
        ):
            return found
        return taken(self.claims, rows)

    @property
    def display(self) -> RecordDisplay:
        return RecordDisplay(self.claims_at, self.state.schema)

    @cached_property
    def tables(self) -> list[Table]:
        """The run's input, taken back out of the claims."""
        index, attributes = self.state.index, attributes_of(self.state.schema)
        parts = [self.claims[start:end] for start, end in pairwise(index.starts.tolist())]
        return [
            Table(
                entry.source,
                pa.table({name: part[attribute] for name, attribute in attributes[entry.source].items()}),
                entry.path,
                Reading(**(entry.read or {})),
            )
            for entry, part in zip(self.state.schema.tables, parts, strict=True)
        ]

    def check_intact(self, name: str) -> None:
        if name in self.checksums and self.read(name, checksum) != self.checksums[name]:
            raise DaqsError(f"{self.path / name} {CHANGED}")

    @cached_property
    def digest(self) -> str:
        """Changes with anything that a later run takes from this one."""
        said = one_line([[decision.to_json() for decision in self.decisions], self.edits]).encode()
        digest = hashlib.sha256(said)
        for array in (self.state.index.signatures, self.state.ids):
            digest.update(array.tobytes())
        for correction in self.corrections:
            digest.update(one_line(correction.typed).encode())
        return digest.hexdigest()


def _read_array(path: Path) -> Array:
    try:
        return np.load(path).astype(np.uint64, casting="equiv", copy=False)
    except (TypeError, ValueError, AttributeError, EOFError, FileNotFoundError):
        raise DaqsError(f"{path} is missing or damaged; {START_ANEW}") from None
