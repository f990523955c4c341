"""A job and its single stages, for the commands and the Python API alike.

Each stage runs where the rows of its tables are: in this process, or on a cluster. Stages are imported
when they start, since most commands need only some.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from daqs_cli.classify.overrule import lasting_edits, overrule, stated_rule, with_settings
from daqs_cli.classify.settings import given_settings
from daqs_cli.classify.stages import classify, overruled_roles, without_stage
from daqs_cli.errors import at
from daqs_cli.inputs import Inputs, read_inputs
from daqs_cli.schema.attributes import stack_claims
from daqs_cli.schema.edits import Edits, apply_edits
from daqs_cli.schema.entity_type import entity_type_of
from daqs_cli.schema.model import Schema
from daqs_cli.schema.pairing import pair_columns
from daqs_cli.sources import Note, Reader, Source
from daqs_cli.tables.partitioned import SAMPLED_ROWS, Partitioned, in_parts, map_parts, rows_at_hand
from daqs_cli.tables.table import ReadOptions, Table
from daqs_cli.threads import meanwhile

if TYPE_CHECKING:
    from daqs_cli.arrays import Array
    from daqs_cli.match.store import Store
    from daqs_cli.reconciliation.result import Reconciliation
    from daqs_cli.reconciliation.workload.model import Workload
    from daqs_cli.runs.continuation import History


def unheard(_message: str) -> None:
    pass


@dataclass(frozen=True, kw_only=True)
class Job:
    """The inputs and what the user said about them. Each option is that of the command line."""

    sources: Sequence[Source]
    read: ReadOptions = field(default_factory=ReadOptions)
    schema: Source | None = None
    config: str | Path | None = None
    model: str | Path | None = None
    ignore_headers: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)  # of classification, over those of `config`
    classes: Sequence[str] = ()  # COLUMN=CLASS
    ignore: Sequence[str] = ()
    threshold: float = 0.5
    previous: str | Path | None = None
    workload: str | Path | Mapping[str, Any] | None = None
    # These three are stored in a run folder, and apply to later runs into it.
    entity_type: str | None = None
    no_duplicates_in: Sequence[str] = ()  # sources
    keep: Sequence[str] = ()  # COLUMN=RULE
    note: Note = unheard
    progress: Note = unheard  # takes the name of each step as it starts

    @cached_property
    def classify_settings(self) -> dict[str, Any]:
        headers = False if self.ignore_headers else None
        return given_settings(self.config, self.model, {**self.settings, "headers": headers})

    @cached_property
    def inputs(self) -> Inputs:
        return read_inputs(Reader(self.read, self.note), self.sources, self.schema)

    def tables(self) -> list[Table]:
        """For a job that takes no document."""
        return Reader(self.read, self.note).tables(self.sources)

    @cached_property
    def stated_workload(self) -> Workload | None:
        from daqs_cli.reconciliation.workload.model import load_workload

        return load_workload(self.workload) if self.workload else None

    def lasting(self, schema: Schema) -> Edits:
        return lasting_edits(schema, self.entity_type, self.no_duplicates_in, self.keep)

    def configured(self, schema: Schema | None = None) -> Schema:
        """The input's schema, or the one given, with the options written into it."""
        settings = self.classify_settings  # a bad setting is named before the tables are read
        schema = overrule(with_settings(schema or self.inputs.schema, settings), self.classes, self.ignore)
        return apply_edits(schema, self.lasting(schema))[0]

    def protected(self, *others: str | Path | None) -> list[str | Path]:
        """The files that no output may replace."""
        given = [self.workload, self.config, self.model, self.schema and self.schema.path, *others]
        return [path for path in (*given, *(s.path for s in self.sources)) if isinstance(path, str | Path)]


def stage_result(job: Job, stage: str) -> Schema:
    """What one classification stage passes on. Any but `assign` runs anew on an input that has its result."""
    from daqs_cli.tables.write.formats import encode_table

    if stage == "assign":
        schema = infer_schema(job)
    else:
        schema = classify(without_stage(job.configured(), stage), job.inputs.tables, until=stage)
    if not job.inputs.schema_given:
        for entry, table in zip(schema.tables, job.inputs.tables(), strict=True):
            if table.path is None:  # the next stage cannot read a pipe again
                entry.csv = encode_table(table.data).decode()
    return schema


def infer_schema(job: Job, stated: Schema | None = None) -> Schema:
    """Classify whatever is left open, pair the columns of different tables, and tell the entity type."""
    stated, tables = stated or job.configured(), job.inputs.tables

    @cache
    def at_hand() -> list[Table]:
        rows = SAMPLED_ROWS // len(tables()) + 1
        return [replace(table, data=rows_at_hand(table.data, rows)) for table in tables()]

    schema = pair_columns(classify(stated, tables), stated, at_hand)
    return replace(schema, entity_type=schema.entity_type or entity_type_of(tables, schema).name)


def continued_schema(job: Job, history: History) -> tuple[Schema, Schema]:
    """The schema, and the scores behind it.

    Options overrule the edits of an earlier run's schema.json, which overrule what is detected.
    """
    inputs = job.inputs
    edited, edits = history.edited(inputs.schema, inputs.schema_given)
    stated = job.configured(edited)
    scores = classify(stated, inputs.tables, until="bayes")
    schema = infer_schema(job, stated if inputs.schema_given else scores)
    # Pairing takes a null counterpart as final only in a finished schema.
    return apply_edits(schema, edits, only=["counterpart"])[0], scores


def dedupe(job: Job) -> pa.Table | Partitioned:
    """The claims. With `previous`, they are those that `run` would write."""
    from daqs_cli.match.duplicates import CAUTIOUS_FIT, find_duplicates

    if job.previous:
        from daqs_cli.runs.continuation import History

        history = History.of(Path(job.previous), None, job.note)
        schema, tables = continued_schema(job, history)[0], job.inputs.tables()
        resolved = history.resolve(partial(store_of, tables, schema), tables, schema, job.threshold)
        matching, entities = resolved.matching, resolved.ids
    else:
        schema, tables = infer_schema(job), job.inputs.tables()
        matching = find_duplicates(store_of(tables, schema), job.threshold)
        entities = matching.entities
    if matching.cautious:
        job.note(CAUTIOUS_FIT)
    if job.previous or job.inputs.schema_given or job.classes or job.ignore:
        for table in tables:  # claims carry no roles, so `reconcile` would detect these anew
            for column in overruled_roles(table, schema[table.source]):
                job.note(
                    f"{table.source}: reconcile will not see that {column.name!r} has the role "
                    f"{column.role}; give it the schema too, with --schema"
                )
    for name in dict.fromkeys(column.name for column in schema.columns.values() if column.keep):
        job.note(f"reconcile will not see the rule for {name!r}; give it --keep, or the schema with --schema")
    return claims_of(tables, schema, entities)


@dataclass(frozen=True)
class Golden:
    records: pa.Table | Partitioned
    reconciliation: Reconciliation | None  # None on a cluster, where no process holds the whole


def reconcile(
    job: Job,
    *,
    verified: Source | None = None,
    strategy: str = "least-cost",
    seed: int = 0,
    entity: str = "entity",
    source: str = "source",
    with_confidence: bool = False,
) -> Golden:
    """The job's one source holds the claims; `entity` and `source` name their key columns."""
    from daqs_cli.reconciliation.claims import with_key_columns
    from daqs_cli.reconciliation.golden import reconcile_claims
    from daqs_cli.reconciliation.workload.model import Workload

    workload, here = job.stated_workload, Reader(ReadOptions(header=True), job.note)
    reader = Reader(replace(job.read, header=True), job.note)
    [table] = reader.tables(job.sources, "pipe it through `daqs dedupe`, which writes the claims")
    with at(table.path or table.source):
        claims = map_parts(table.data, lambda part, start: with_key_columns(part, entity, source, start))
    schema = read_inputs(here, [], job.schema).schema if job.schema else None
    known = here.tables([verified])[0].data if verified else None
    if job.keep:
        sources = sorted(set().union(*in_parts(claims, lambda part: part["source"].unique().to_pylist())))
        workload = replace(workload or Workload(), keep=dict(stated_rule(each, sources) for each in job.keep))
    if not isinstance(claims, pa.Table):
        from daqs_cli.distributed.reconciling import reconcile_parts

        records, summary, model = reconcile_parts(
            claims, workload, schema, strategy, seed, known, with_confidence
        )
        golden, notes, amounts = Golden(records, None), model.notes, summary["amounts"]
    else:
        result = reconcile_claims(claims, workload, schema, strategy, seed, known)
        golden, notes = Golden(result.golden(with_confidence), result), result.notes
        amounts = result.unmerged().lines()
    for note in (*notes, *amounts):
        job.note(note)
    return golden


def store_of(tables: Sequence[Table], schema: Schema, errand: Callable[[], object] = lambda: None) -> Store:
    """The rows as records, ready to match. `errand` is called while a core is idle."""
    if isinstance(tables[0].data, Partitioned):
        from daqs_cli.distributed.preparing import prepare_store

        with meanwhile(errand):
            return prepare_store(tables, schema)
    from daqs_cli.match.prepare.statistics import prepare_records
    from daqs_cli.match.store import InMemory

    return InMemory(prepare_records(tables, schema, errand))


def claims_of(tables: Sequence[Table], schema: Schema, entities: Array) -> pa.Table | Partitioned:
    if isinstance(tables[0].data, Partitioned):
        from daqs_cli.distributed.reconciling import partitioned_claims

        return partitioned_claims(tables, schema, entities)
    return stack_claims(tables, schema, entities)
