"""Reopen a finished run, to say why two records merged or not and why each golden value won."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, is_among
from daqs_cli.errors import DaqsError, at
from daqs_cli.match.explain import PairWeight, score_groups, score_pairs
from daqs_cli.match.model.score import Scorer
from daqs_cli.match.prepare.frames import joined
from daqs_cli.reconciliation.claims import index_claims
from daqs_cli.reconciliation.consent.survey import Consent
from daqs_cli.reconciliation.golden import Model, apply_model, learn_from_sample, learn_model
from daqs_cli.runs.corrections import in_force
from daqs_cli.runs.decisions import OTHER_ENTITY, Chains, Decision
from daqs_cli.runs.folder import CORRECTIONS, FLAGS, RunFolder
from daqs_cli.runs.ids import parse_id
from daqs_cli.runs.results import Results
from daqs_cli.schema.attributes import attributes_of
from daqs_cli.schema.model import Schema
from daqs_cli.stored import load_dataclass
from daqs_cli.wording import excerpt

ROWS_SEARCHED_FOR_A_LINK = 1000  # of one entity; keeps `explain` quick on a huge one


@dataclass(frozen=True)
class PairExplanation:
    names: tuple[str, str]
    entities: tuple[int, int]
    values: dict[str, list[str]]
    weight: PairWeight
    threshold: float
    decisions: list[Decision]  # those that settle the matter
    # In one entity: each record, its best match there, and the probability.
    links: list[tuple[str, str, float]]
    as_entities: float | None  # in two entities, one of several rows: the probability that they are one


@dataclass(frozen=True)
class EntityExplanation:
    entity: int
    names: list[str]
    values: dict[str, list[str]]
    decisions: list[Decision]
    golden: dict[str, dict[str, Any]]  # as `Reconciliation.why` gives it


@dataclass(frozen=True)
class FinishedRun:
    """It needs the folder alone: the input files may be gone."""

    folder: RunFolder

    @property
    def schema(self) -> Schema:
        return self.folder.state.schema

    @cached_property
    def _results(self) -> Results:
        return Results(self.folder)

    @cached_property
    def _reconciler(self) -> Model:
        """Learned from the run's sample. A folder of format version 1 has not kept what all rows said."""
        folder, state = self.folder, self.folder.state
        if FLAGS not in folder.checksums:
            schema = self.schema if state.reconciled_with_schema else None
            return learn_model(index_claims(folder.claims), folder.workload, schema)
        sources = pa.array(list(state.index.sources)).take(state.index.tables)
        keys = index_claims(pa.table({"entity": state.ids, "source": sources}))
        attributes = {name for some in attributes_of(self.schema).values() for name in some.values()}
        drawn = keys.drawn(keys.row_counts(), len(attributes))
        sample = index_claims(folder.claims_at(np.flatnonzero(drawn[keys.entity])))
        consent = folder.read(FLAGS, partial(load_dataclass, Consent))
        return learn_from_sample(sample, consent, folder.workload, self.schema)

    def scorer(self, rows: Array | Sequence[int]) -> Scorer:
        """The run's scorer, for these input rows alone."""
        scorer = self._results.scorer
        numbers = np.flatnonzero(is_among(scorer.records.input_rows, np.asarray(rows)))
        return scorer.on(joined(scorer.records.take(numbers)))

    def position(self, name: str) -> int:
        with at(str(self.folder.path)):
            return self.folder.state.index.position(name)

    def members(self, entity: int) -> Array:
        return np.flatnonzero(self.folder.state.ids == entity)

    def pair(self, left_name: str, right_name: str) -> PairExplanation:
        state, rows = self.folder.state, (self.position(left_name), self.position(right_name))
        if rows[0] == rows[1]:
            raise DaqsError(f"both records are {left_name}; name two records, or one to see its entity")
        one, other = (int(state.ids[row]) for row in rows)
        ours, theirs = self.members(one), self.members(other)
        scorer = self.scorer(np.union1d(ours, theirs))
        if one == other:
            decisions = Chains(state.decisions).between(*map(state.index.fingerprint, rows))
        else:
            decisions = [d for d in self._decisions_among({one, other}) if d.verdict == OTHER_ENTITY]
        return PairExplanation(
            (state.index.name(rows[0]), state.index.name(rows[1])),
            (one, other),
            self.folder.display.of(rows),
            score_pairs(scorer, rows[:1], rows[1:])[0],
            state.threshold,
            decisions,
            [self._best_link(scorer, row, ours) for row in rows] if one == other else [],
            score_groups(scorer, ours, theirs) if one != other and len(ours) + len(theirs) > 2 else None,
        )

    def _best_link(self, scorer: Scorer, row: int, members: Array) -> tuple[str, str, float]:
        others, index = members[members != row][:ROWS_SEARCHED_FOR_A_LINK].tolist(), self.folder.state.index
        weights = score_pairs(scorer, [row] * len(others), others)
        best = int(np.argmax([weight.bits for weight in weights]))
        return index.name(row), index.name(others[best]), weights[best].probability

    def _decisions_among(self, entities: set[int]) -> list[Decision]:
        """Those inside one entity, or between two."""
        ids = self.folder.state.ids
        return [
            decision
            for decision in self.folder.state.decisions
            if decision.verdict
            and not decision.absent
            and {ids[self.position(end.name)] for end in decision.pair} == entities
        ]

    def entity(self, name: str) -> EntityExplanation:
        """`name` is an entity's id, or one of its records."""
        state = self.folder.state
        entity = int(state.ids[self.position(name)]) if ":" in name else parse_id(name)
        if not len(rows := self.members(entity)):
            retired = "is retired; changes.csv of the run that retired it says why"
            problem = retired if 0 < entity <= state.last_id else "is not there; take an id from golden.csv"
            raise DaqsError(f"{self.folder.path}: the entity {excerpt(name)} {problem}")
        golden = apply_model(self._reconciler, index_claims(self.folder.claims_at(rows))).why(str(entity))
        for correction in in_force(each for each in state.corrections if each.entity == entity):
            yours = {"value": correction.value, "reason": f"corrected by you, in {CORRECTIONS}"}
            golden[correction.column] = golden.get(correction.column, {"candidates": []}) | yours
        return EntityExplanation(
            entity,
            [state.index.name(row) for row in rows],
            self.folder.display.of(rows.tolist()),
            self._decisions_among({entity}),
            golden,
        )
