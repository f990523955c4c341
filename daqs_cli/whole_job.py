"""All the stages in one run, which continues the last and is saved in a folder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from daqs_cli.errors import DaqsError
from daqs_cli.match.prepare.records import Filler
from daqs_cli.match.review import Review
from daqs_cli.match.store import Store
from daqs_cli.pipeline import Job, claims_of, continued_schema, store_of, unheard
from daqs_cli.reconciliation.golden import Model
from daqs_cli.reconciliation.parts import golden_and_summary
from daqs_cli.reconciliation.workload.model import Workload
from daqs_cli.report.html import render_report
from daqs_cli.runs.continuation import History, Resolved
from daqs_cli.runs.corrections import checked_against_sources, corrected
from daqs_cli.runs.decisions import SAME_ENTITY, rules_of
from daqs_cli.runs.drafts import Contents
from daqs_cli.runs.folder import CLAIMS, COSTS, SCHEMA, FolderChanged, RunFolder
from daqs_cli.runs.outcome import Outcome, ignored_filler
from daqs_cli.runs.saving import drafts_for, files_of_entities, files_of_golden, files_of_records, save_run
from daqs_cli.schema.edits import merged
from daqs_cli.schema.model import Schema
from daqs_cli.sources import Note, Source
from daqs_cli.tables.table import Table
from daqs_cli.threads import meanwhile


def run(job: Job, folder: Path | None = None, fresh: bool = False) -> Outcome:
    """The whole job. It is saved in the folder, and continues the run that is there unless `fresh`."""

    if fresh and job.previous:
        raise DaqsError("fresh starts anew, so it cannot go with previous; give one of them")
    job.progress("Reading")
    return _until_saved(
        lambda: _run(job, folder, RunFolder.to_write(folder, fresh) if folder else None, fresh), job.note
    )


def rerun(folder: Path, note: Note = unheard, progress: Note = unheard) -> Outcome:
    """Run a folder again on its own rows and with its own settings, to apply what was typed in it."""

    def attempt() -> Outcome:
        progress("Reading")
        own = RunFolder.open(folder)
        own.check_intact(CLAIMS)
        job = Job(
            sources=[Source(None, table.source, table) for table in own.tables],
            schema=Source(None, "schema", own.schema.to_json()),
            threshold=own.state.threshold,
            workload=own.json(COSTS).get("workload"),
            note=note,
            progress=progress,
        )
        return _run(job, folder, own)

    return _until_saved(attempt, note)


def _until_saved(attempt: Callable[[], Outcome], note: Note) -> Outcome:
    """Of two runs at once, the one that ends later starts again, and continues the other."""

    while True:
        try:
            return attempt()
        except FolderChanged:
            note("another run was saved while this one worked; starting again, to continue it")


def _run(job: Job, folder: Path | None, own: RunFolder | None, fresh: bool = False) -> Outcome:
    """`own` is the run that the folder holds."""

    _ = job.stated_workload, job.inputs  # their faults are named first
    history = History.of(Path(job.previous) if job.previous else None, None if fresh else own, job.note)
    job.progress("Recognising the columns")
    schema, scores = continued_schema(job, history)
    if folder is None:
        return _outcome(job, history, schema, own, lambda _files: None)
    # The folder's own schema may be given as input, and is written anew like the rest.
    protect = [
        p for p in job.protected(*job.inputs.paths) if Path(p).resolve() != (folder / SCHEMA).resolve()
    ]
    with drafts_for(folder, protect) as drafts:
        outcome = _outcome(job, history, schema, own, drafts.begin)
        job.progress(f"Writing {folder}")
        drafts.begin(files_of_golden(outcome))
        return replace(
            outcome, saved=save_run(drafts, outcome, render_report(outcome, scores), own, job.note)
        )


def _outcome(
    job: Job, history: History, schema: Schema, own: RunFolder | None, draft: Callable[[Contents], None]
) -> Outcome:
    """`draft` gets the large files of a run folder as soon as they can be written."""

    tables = job.inputs.tables()

    def prepare(errand: Callable[[], object]) -> Store:
        draft(files_of_records(store := store_of(tables, schema, errand), tables))
        return store

    job.progress(f"Finding the duplicates among {sum(table.data.num_rows for table in tables):,} rows")
    resolved = history.resolve(prepare, tables, schema, job.threshold)

    job.progress("Choosing the golden values")
    with meanwhile(_reviewed, resolved, tables, schema) as reviewing:
        claims = claims_of(tables, schema, resolved.ids)
        if isinstance(claims, pa.Table):
            draft(files_of_entities(resolved, claims))
        del resolved  # the lighter one takes its place, before the golden values need the memory
        golden, costs, model = _golden_and_costs(claims, job.stated_workload, schema)
    resolved, review, filler = reviewing.result()
    for note in model.notes:
        job.note(note)
    corrections = checked_against_sources(
        resolved.corrections(), resolved.ids, claims, golden.column_names, job.note
    )
    return Outcome(
        tables=tables,
        schema=schema,
        edits=merged(history.edits(schema), job.lasting(schema)),
        resolved=resolved,
        threshold=job.threshold,
        claims=claims,
        golden=corrected(golden, corrections),
        corrections=corrections,
        costs=costs,
        consent=model.consent,
        review=review,
        filler=filler,
        since=history.baseline,
        unchanged=own is not None and own is history.baseline and resolved.same_as(own),
    )


def _reviewed(
    resolved: Resolved, tables: Sequence[Table], schema: Schema
) -> tuple[Resolved, Review, list[Filler]]:
    """The last steps that compare records."""

    review = Review.of(resolved.matching, rules_of(resolved.decisions, resolved.index)[SAME_ENTITY])
    filler = ignored_filler(tables, schema, resolved.matching.store.filler, resolved.index)
    return resolved.lightened(), review, filler


def _golden_and_costs(
    claims: pa.Table, workload: Workload | None, schema: Schema
) -> tuple[pa.Table, dict[str, Any], Model]:
    if not isinstance(claims, pa.Table):
        from daqs_cli.distributed.reconciling import reconcile_parts

        return reconcile_parts(claims, workload, schema, summarised=True)

    return golden_and_summary(claims, workload, schema)
