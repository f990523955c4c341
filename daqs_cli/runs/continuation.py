"""Continue from earlier runs: their entity ids, decisions, corrections and schema edits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array
from daqs_cli.match.duplicates import Matching, find_duplicates
from daqs_cli.match.store import InMemory, Store
from daqs_cli.runs.corrections import Correction
from daqs_cli.runs.decisions import (
    OTHER_ENTITY,
    SAME_ENTITY,
    UNDECIDED,
    Decision,
    check_consistent,
    latest,
    rules_of,
)
from daqs_cli.runs.departed import NOBODY, Departed
from daqs_cli.runs.fingerprints import RecordIndex, index_records
from daqs_cli.runs.folder import CORRECTIONS, REVIEW, SCHEMA, RunFolder
from daqs_cli.runs.ids import lasting_ids, list_changes
from daqs_cli.runs.trail import Trail
from daqs_cli.schema.edits import Edits, apply_edits, for_sources
from daqs_cli.schema.model import Schema
from daqs_cli.tables.table import Table
from daqs_cli.wording import some_of


@dataclass(frozen=True)
class Resolved:
    """Which entity each record belongs to, and what led to that."""

    index: RecordIndex
    matching: Matching
    ids: Array
    last_id: int
    decisions: list[Decision]
    changes: pa.Table
    trails: list[Trail]  # one for each run that was continued

    @cached_property
    def fitted_to(self) -> Array:
        return self.matching.fitted_to_by_row

    @property
    def departed(self) -> Departed:
        return self.trails[0].still_away if self.trails else NOBODY

    def corrections(self, last: list[Correction] | None = None) -> list[Correction]:
        """Those of the continued runs, under today's ids. `last` stands in for those of the last one."""
        found: list[Correction] = []
        for trail in self.trails:
            typed = trail.folder.corrections if last is None or trail is not self.trails[-1] else last
            later = trail.corrections(trail.folder.with_values_seen(typed), self.ids)
            cells = {correction.cell for correction in later}
            found = [correction for correction in found if correction.cell not in cells] + later
        return found

    def decisions_changed_to(self, typed: list[Decision]) -> list[Decision]:
        """In today's names, what differs if the last continued folder now has these decisions."""
        trail = self.trails[-1]
        before, now = ({d.pair: d for d in some} for some in (trail.folder.decisions, typed))
        withdrawn = [replace(d, verdict=UNDECIDED) for pair, d in before.items() if pair not in now]
        return trail.decisions([*withdrawn, *(d for pair, d in now.items() if before.get(pair) != d)])

    def lightened(self) -> "Resolved":
        """Without what the records worked out in order to be compared, which is much of a run's memory."""
        matching = self.matching
        if not isinstance(matching.store, InMemory):
            return self
        statistics, records = matching.store.statistics, matching.store.records
        fields = [field.afresh(statistics.text_counts.corpora.get(field.name)) for field in records.fields]
        store = InMemory(replace(records, fields=fields))
        store.statistics = statistics
        return replace(
            self, matching=replace(matching, store=store, scorer=matching.scorer.on(store.records))
        )

    def same_as(self, folder: RunFolder) -> bool:
        """Whether that run had the same records in the same entities."""
        return folder.state.index.same_as(self.index) and np.array_equal(folder.state.ids, self.ids)


@dataclass(frozen=True)
class History:
    """The runs to continue from."""

    note: Callable[[str], None]
    folders: list[RunFolder] = field(default_factory=list)  # the first gives the ids; later decisions win
    baseline: RunFolder | None = None  # changes are listed since this one

    @classmethod
    def of(cls, previous: Path | None, own: RunFolder | None, note: Callable[[str], None]) -> "History":
        """`own` is the run in the output folder. Of two runs, one that continued the other is enough."""
        if previous is None or (own and previous.exists() and own.path.samefile(previous)):
            return cls(note, [own] if own else [], own)
        earlier = RunFolder.open(previous)
        if own is None or earlier.state.continues == own.digest:
            return cls(note, [earlier], earlier)
        return cls(note, [own] if own.state.continues == earlier.digest else [earlier, own], earlier)

    def edits(self, schema: Schema) -> Edits:
        edits: Edits = {}
        for folder in self.folders:
            for source, columns in for_sources(folder.edits, folder.state.schema, schema).items():
                edits[source] = edits.get(source, {}) | columns
        return edits

    def edited(self, schema: Schema, given: bool) -> tuple[Schema, Edits]:
        """The schema with the edits of schema.json, and those in force. A given schema overrules them."""
        edits = self.edits(schema)
        if not edits:
            return schema, {}
        path = self.folders[-1].path / SCHEMA
        if given:
            if apply_edits(schema, edits)[0] != schema:
                self.note(f"{path}: the schema you gave overrules your edits here, for this run")
            return schema, {}
        schema, unfit = apply_edits(schema, edits)
        if unfit:
            self.note(
                f"{path}: your edits of {', '.join(unfit)} are kept, but fit no column or earlier counterpart"
            )
        return schema, edits

    def resolve(
        self,
        prepare: Callable[[Callable[[], object]], Store],
        tables: Sequence[Table],
        schema: Schema,
        threshold: float,
    ) -> Resolved:
        """While `prepare` readies the rows, it has those of the earlier runs looked for among them."""

        @cache
        def followed() -> tuple[RecordIndex, list[Trail]]:
            index = index_records(tables, schema)
            return index, [Trail.of(folder, index, tables, schema) for folder in self.folders]

        store = prepare(followed)
        index, trails = followed()
        decisions = latest(d for trail in trails for d in trail.decisions(trail.folder.decisions))
        check_consistent(decisions)
        self._note_on(decisions)
        rules = rules_of(decisions, index)
        matching = find_duplicates(store, threshold, rules[SAME_ENTITY], rules[OTHER_ENTITY])
        if self.baseline is None:
            ids = matching.entities
            changes = list_changes(ids[:0], np.zeros_like(ids), ids)
            return Resolved(index, matching, ids, int(ids.max(initial=0)), decisions, changes, trails)
        last_id = max(folder.state.last_id for folder in self.folders)
        ids = lasting_ids(matching.entities, trails[0].former, last_id)
        since = (
            trails[0] if self.baseline is self.folders[0] else Trail.of(self.baseline, index, tables, schema)
        )
        changes = list_changes(self.baseline.state.ids, since.former_if_present, ids, since.departed.ids)
        return Resolved(
            index, matching, ids, max(last_id, int(ids.max(initial=0))), decisions, changes, trails
        )

    def _note_on(self, decisions: Sequence[Decision]) -> None:
        for folder in self.folders:
            still = {decision.pair for decision in folder.decisions if decision.verdict}
            if withdrawn := [d for d in folder.state.decisions if d.verdict and d.pair not in still]:
                self.note(
                    f"{folder.path / REVIEW}: withdrawn, as the decision was emptied: {some_of(withdrawn)}"
                )
            cells = {correction.cell for correction in folder.corrections}
            if deleted := [each for each in folder.state.corrections if each.cell not in cells]:
                self.note(f"{folder.path / CORRECTIONS}: withdrawn, as its line is gone: {some_of(deleted)}")
            for name in (REVIEW, CORRECTIONS):
                if (workbook := (folder.path / name).with_suffix(".xlsx")).exists():
                    self.note(f"{workbook} is not read; save it as {name} for it to count")
        if lapsed := [decision for decision in decisions if decision.verdict and decision.absent]:
            self.note(
                f"no longer applies, as a record has left the input (kept for its return): {some_of(lapsed)}"
            )
