"""Write a run's files all at once, taking over or keeping whatever the user has typed in the old ones."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array
from daqs_cli.errors import DaqsError
from daqs_cli.match.store import InMemory, Store
from daqs_cli.runs import folder as names
from daqs_cli.runs.continuation import Resolved
from daqs_cli.runs.corrections import corrections_table
from daqs_cli.runs.drafts import Contents, Drafts
from daqs_cli.runs.folder import FORMAT_VERSION, RunFolder, check_unchanged
from daqs_cli.runs.outcome import Outcome
from daqs_cli.runs.prepared import LEAST_ROWS_STORED, Prepared
from daqs_cli.runs.review import is_typed_over, with_decisions
from daqs_cli.runs.state import State
from daqs_cli.runs.transaction import ANY_CONTENT, checksum, commit, stage
from daqs_cli.schema.edits import LASTING_KEYS, apply_edits, edits_between, for_sources, has_other_edits
from daqs_cli.schema.model import Schema
from daqs_cli.stored import save_dataclass
from daqs_cli.tables.json_text import encode_json
from daqs_cli.tables.table import Table
from daqs_cli.tables.write.atomic import Writer, refuse_overwriting
from daqs_cli.tables.write.formats import table_pieces

TOO_LATE = "was changed during the run; the changes are kept: run again to apply them"
WHY_KEPT = {
    names.GOLDEN: f"every run writes it anew; a value lasts if you put it in {names.CORRECTIONS}",
    names.SCHEMA: f"only edits of {', '.join(LASTING_KEYS)} are taken over",
    names.STATE: "the run was damaged, and this file may hold its decisions",
    names.REVIEW: "it was saved too late for this run, cannot be read, or has text typed over its values",
    names.CORRECTIONS: "it was saved too late for this run, or cannot be read",
}


def drafts_for(path: Path, protect: Iterable[str | Path]) -> Drafts:
    refuse_overwriting([path / name for name in names.FILES], protect)
    return Drafts(path, like=path / names.CLAIMS)


def save_run(
    drafts: Drafts, outcome: Outcome, report: str, own: RunFolder | None, note: Callable[[str], None]
) -> RunFolder:
    """`own` is the run that the folder held at the start. FolderChanged if another was saved meanwhile."""
    state, path, private_as = _state_of(outcome, own), drafts.folder, drafts.like
    with drafts.staged(_contents(outcome, state, report)) as written:
        check_unchanged(path, own.version if own else None)
        expendable = _expendable(own, outcome.since is not None) if own else {}
        if outcome.unchanged and own and _is_intact(changes := path / names.CHANGES, expendable):
            # It still tells of the last run that changed anything.
            written[names.CHANGES] = stage(changes, changes.read_bytes(), private_as)
        typed = {
            name: stage(path / name, _csv(table), private_as)
            for name, table in _typed_tables(outcome, own, expendable, note).items()
        }
        if own and (edited := _schema_edited_meanwhile(outcome, own, state.schema, expendable, note)):
            typed[names.SCHEMA] = stage(path / names.SCHEMA, encode_json(edited.to_json()), private_as)
        checksums = written | {names.REVIEW: typed[names.REVIEW]}
        document = {
            "format_version": FORMAT_VERSION,
            "kind": "run",
            **state.to_json(),
            "checksums": checksums,
        }
        last = {names.STATE: stage(path / names.STATE, encode_json(document), private_as)}
        backups = commit(path, written | typed | last, expendable)
        saved = RunFolder.just_saved(path, state)
    for name, backup in backups.items():
        why = WHY_KEPT.get(name, "every run writes it anew")
        if name in names.EDITABLE and outcome.since is None:
            why = "--fresh does not use it"
        whose = "your" if own and (own.checksums or name in names.EDITABLE) else "in case you had edited it,"
        note(f"{whose} {name} is kept as {backup}: {why}")
    return saved


def files_of_records(store: Store, tables: list[Table]) -> Contents:
    """The prepared rows only save `lookup` and `explain` time. Few, and those on a cluster, are left out."""
    is_stored = isinstance(store, InMemory) and len(store) >= LEAST_ROWS_STORED

    def save_prepared(file: IO[bytes]) -> None:
        assert isinstance(store, InMemory)
        Prepared.of(store.records, tables).save(file)

    return {
        names.PREPARED: save_prepared if is_stored else b"",
        names.STATISTICS: lambda file: store.statistics.save(file),
    }


def files_of_entities(resolved: Resolved, claims: pa.Table) -> Contents:
    return {
        names.CLAIMS: _csv(claims),
        names.RECORDS: _npy(*resolved.index.signatures, resolved.ids, resolved.fitted_to),
        names.CHANGES: _csv(resolved.changes),
    }


def files_of_golden(outcome: Outcome) -> Contents:
    return {
        names.GOLDEN: _csv(outcome.golden),
        names.FLAGS: partial(save_dataclass, outcome.consent),
    }


def _contents(outcome: Outcome, state: State, report: str) -> Contents:
    """The files that follow from the outcome alone. The large ones are made only as they are written."""
    matching = outcome.resolved.matching
    model = matching.scorer.model.to_json(matching.scorer.records)
    return {
        **files_of_golden(outcome),
        **files_of_records(matching.store, outcome.tables),
        **files_of_entities(outcome.resolved, outcome.claims),
        names.REPORT: report.encode(),
        names.SCHEMA: encode_json(state.schema.to_json()),
        names.MODEL: encode_json({"format_version": FORMAT_VERSION, "kind": "match-model", **model}),
        names.COSTS: encode_json(outcome.costs),
        names.DEPARTED: _npy(*state.departed.facts),
    }


def _csv(table: pa.Table) -> Writer:
    return lambda file: file.writelines(table_pieces(table, bom=True))


def _npy(*rows: Array) -> Writer:
    """One array of these rows, which are not copied into one first."""

    def write(file: IO[bytes]) -> None:
        header = {"descr": "<u8", "fortran_order": False, "shape": (len(rows), len(rows[0]))}
        np.lib.format.write_array_header_1_0(file, header)
        file.writelines(np.ascontiguousarray(row, "<u8").data for row in rows)

    return write


def _state_of(outcome: Outcome, own: RunFolder | None) -> State:
    resolved, schema, since = outcome.resolved, outcome.schema.copy(), outcome.since
    for entry, table in zip(schema.tables, outcome.tables, strict=True):
        entry.rows = table.data.num_rows
        entry.csv = None  # the rows of a piped table are in the claims already
    return State(
        index=resolved.index,
        ids=resolved.ids,
        fitted_to=resolved.fitted_to,
        last_id=resolved.last_id,
        departed=resolved.departed,
        decisions=resolved.decisions,
        corrections=outcome.corrections,
        schema=schema,
        golden_columns=outcome.golden.column_names[1:],
        edits=outcome.edits,
        threshold=outcome.threshold,
        continues=None if since is None else since.state.continues if since is own else since.digest,
    )


def _typed_tables(
    outcome: Outcome, own: RunFolder | None, expendable: dict[str, str | None], note: Callable[[str], None]
) -> dict[str, pa.Table]:
    """review.csv and corrections.csv, with what was typed in them while the run worked.

    Each old file that is taken over in this way is entered in `expendable`.
    """
    resolved = outcome.resolved
    tables = {name: outcome.table(name) for name in (names.REVIEW, names.CORRECTIONS)}
    if own is None or not _continues(outcome, own):
        return tables
    found = {name: checksum(own.path / name) for name in tables}
    too_late = []
    with suppress(DaqsError):  # what cannot be read is kept as a backup
        if (typed := own.read_decisions()) != own.decisions:
            late = resolved.decisions_changed_to(typed)
            review, display = tables[names.REVIEW], outcome.display
            tables[names.REVIEW] = with_decisions(review, late, resolved.decisions, resolved.index, display)
            too_late.append(names.REVIEW)
        expendable[names.REVIEW] = (
            None if _has_typed_values(own, found[names.REVIEW]) else found[names.REVIEW]
        )
    with suppress(DaqsError):
        if (corrections := own.read_corrections()) != own.corrections:
            tables[names.CORRECTIONS] = corrections_table(resolved.corrections(corrections))
            too_late.append(names.CORRECTIONS)
        expendable[names.CORRECTIONS] = found[names.CORRECTIONS]
    for name in too_late:
        note(f"{own.path / name} {TOO_LATE}")
    return tables


def _schema_edited_meanwhile(
    outcome: Outcome,
    own: RunFolder,
    schema: Schema,
    expendable: dict[str, str | None],
    note: Callable[[str], None],
) -> Schema | None:
    """The run's schema with the lasting edits that were made while it worked, if there are any."""
    found = checksum(own.path / names.SCHEMA)
    if found == own.editable_checksums[names.SCHEMA] or not _continues(outcome, own):
        return None
    with suppress(DaqsError):  # what cannot be read is kept as a backup
        typed = own.read_schema()
        if not has_other_edits(own.state.schema, typed):
            expendable[names.SCHEMA] = found
        if late := for_sources(edits_between(own.schema, typed), own.state.schema, schema):
            note(f"{own.path / names.SCHEMA} {TOO_LATE}")
            return apply_edits(schema, late)[0]
    return None


def _continues(outcome: Outcome, own: RunFolder) -> bool:
    return any(trail.folder is own for trail in outcome.resolved.trails)


def _has_typed_values(own: RunFolder, review_checksum: str | None) -> bool:
    """Whether something was typed over the values that review.csv shows, which no run takes over."""
    if review_checksum in (None, own.checksums.get(names.REVIEW)):
        return False
    return is_typed_over(own.table(names.REVIEW), own.state.index, own.display)


def _expendable(own: RunFolder, continued: bool) -> dict[str, str | None]:
    """For each file, the checksum with which it holds nothing of the user's that this run would lose."""
    expendable: dict[str, str | None] = dict(own.checksums)
    for name in names.FILES:
        if name.endswith((".npy", ".npz")):
            expendable[name] = ANY_CONTENT
        elif not own.checksums and _seems_untouched(own, name):
            expendable[name] = checksum(own.path / name)

    def schema_is_taken_over() -> bool:
        if continued:
            return not has_other_edits(own.state.schema, own.schema)
        return not own.edits and own.schema == own.state.schema

    is_taken_over = {
        names.REVIEW: lambda: continued or not own.decisions,
        names.CORRECTIONS: lambda: continued or not own.corrections,
        names.SCHEMA: schema_is_taken_over,
        names.STATE: lambda: bool(own.state),
    }
    for name, holds in is_taken_over.items():
        expendable[name] = None
        with suppress(DaqsError, OSError):  # what cannot be read may hold anything
            if holds():
                expendable[name] = own.version if name == names.STATE else own.editable_checksums[name]
    return expendable


def _seems_untouched(own: RunFolder, name: str) -> bool:
    """For a folder without checksums. Copying changes dates, so the file that people edit most is kept."""
    try:
        is_older = (own.path / name).stat().st_mtime_ns <= (own.path / names.RECORDS).stat().st_mtime_ns
    except OSError:
        is_older = False
    return name != names.GOLDEN and (is_older or not name.endswith(".csv"))


def _is_intact(path: Path, expendable: dict[str, str | None]) -> bool:
    return path.exists() and checksum(path) == expendable.get(path.name)
