"""What the next run continues from, as run.json and the two arrays beside it hold it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.runs.corrections import Correction, StoredCorrection
from daqs_cli.runs.decisions import Decision, StoredDecision
from daqs_cli.runs.departed import FACTS, Departed
from daqs_cli.runs.fingerprints import SIGNATURES, RecordIndex
from daqs_cli.schema.attributes import attributes_of
from daqs_cli.schema.edits import Edits
from daqs_cli.schema.model import Schema


@dataclass(frozen=True)
class StoredState:
    """run.json as it is written. The keys that have defaults are missing from format version 1."""

    last_id: int
    threshold: float
    continues: str | None
    overruled: bool  # State.reconciled_with_schema
    decisions: list[StoredDecision]
    edits: dict[str, dict[str, dict[str, str | bool | None]]]
    schema: dict[str, Any]
    corrections: list[StoredCorrection] = field(default_factory=list)
    golden_columns: list[str] = field(default_factory=list)
    departed_sources: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class State:
    index: RecordIndex
    ids: Array
    fitted_to: Array  # each record's cluster when the model was last fitted, for `explain` to weigh alike
    last_id: int  # the highest ever given
    departed: Departed
    decisions: list[Decision]
    corrections: list[Correction]
    schema: Schema  # as written, so that edits show
    golden_columns: list[str]  # all but `entity`
    edits: Edits
    threshold: float
    continues: str | None  # the digest of the run that --previous named
    # False in folders of format version 1 whose schema nobody had changed: their claims were classified anew.
    reconciled_with_schema: bool = True

    @classmethod
    def restored(cls, stored: StoredState, schema: Schema, records: Array, departed: Array) -> "State":
        """A ValueError if the arrays do not fit the document."""
        sources = {table.source: table.rows or 0 for table in schema.tables}
        records = records.reshape(SIGNATURES + 2, sum(sources.values()))
        ids, fitted_to = records[SIGNATURES:].astype(np.int64)
        if departed.ndim != 2 or len(departed) != FACTS:
            raise ValueError("not the facts of departed records")
        if (departed[SIGNATURES] >= len(stored.departed_sources)).any():
            raise ValueError("a departed record has no source")
        attributes = [name for some in attributes_of(schema).values() for name in some.values()]
        return cls(
            index=RecordIndex(sources, records[:SIGNATURES]),
            ids=ids,
            fitted_to=fitted_to,
            last_id=max(stored.last_id, int(ids.max(initial=0))),
            departed=Departed(stored.departed_sources, departed),
            decisions=[decision.parsed() for decision in stored.decisions],
            corrections=[correction.parsed() for correction in stored.corrections],
            schema=schema,
            golden_columns=stored.golden_columns or list(dict.fromkeys(attributes)),
            edits=stored.edits,
            threshold=stored.threshold,
            continues=stored.continues,
            reconciled_with_schema=stored.overruled,
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "last_id": self.last_id,
            "threshold": self.threshold,
            "continues": self.continues,
            "overruled": self.reconciled_with_schema,
            "decisions": [decision.to_json() for decision in self.decisions],
            "corrections": [correction.to_json() for correction in self.corrections],
            "edits": self.edits,
            "schema": self.schema.to_json(),
            "golden_columns": self.golden_columns,
            "departed_sources": self.departed.sources,
        }
