"""The Python API: the commands as functions, with DataFrames for files. See docs/reference/python.md."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, get_args

from daqs_cli import pipeline, whole_job
from daqs_cli.api.arguments import (
    FilePath,
    MatchOptions,
    ReadingOptions,
    RunOptions,
    SchemaOptions,
    TableLike,
    Tables,
    WorkloadLike,
    job_of,
    source_of,
)
from daqs_cli.api.blas import one_blas_thread
from daqs_cli.api.finished import Run, frame_of
from daqs_cli.choices import Strategy
from daqs_cli.errors import DaqsError, system_errors
from daqs_cli.schema.model import Schema
from daqs_cli.sources import FileContent

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["FileContent", "Run", "Schema", "dedupe", "infer_schema", "open_run", "reconcile", "run"]


@system_errors()
@one_blas_thread
def run(
    tables: Tables, *, folder: FilePath | None = None, fresh: bool = False, **options: Unpack[RunOptions]
) -> Run:
    """Do the whole job. With a `folder`, the run is saved there, and continues the one that it holds."""
    job, notes = job_of(tables, options, RunOptions)
    path = None if folder is None else Path(folder)
    return Run(path, whole_job.run(job, path, fresh), notes)


@system_errors()
def open_run(folder: FilePath) -> Run:
    """The run that a folder holds. Its input files are not needed."""
    return Run(Path(folder))


@system_errors()
def infer_schema(tables: Tables, **options: Unpack[SchemaOptions]) -> Schema:
    """What each column is and is for. Change it, and give it to the other calls as `schema`."""
    return pipeline.infer_schema(job_of(tables, options, SchemaOptions)[0])


@system_errors()
@one_blas_thread
def dedupe(tables: Tables, **options: Unpack[MatchOptions]) -> pd.DataFrame:
    """The claims: every row as it was written, after its entity, source and row number."""
    job, notes = job_of(tables, options, MatchOptions)
    return frame_of(pipeline.dedupe(job), notes)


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
    job, notes = job_of({"claims": claims}, options, ReadingOptions, workload=workload, keep=keep)
    golden = pipeline.reconcile(
        job,
        verified=None if verified is None else source_of(verified, "verified"),
        strategy=strategy,
        seed=seed,
        entity=entity,
        source=source,
        with_confidence=with_confidence,
    )
    return frame_of(golden.records, notes)
