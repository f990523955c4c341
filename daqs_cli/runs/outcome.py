"""Everything that a run found, whether or not it is saved in a folder."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import mask, to_numpy
from daqs_cli.match.prepare.records import Filler
from daqs_cli.match.review import Review
from daqs_cli.reconciliation.consent.survey import Consent
from daqs_cli.runs.continuation import Resolved
from daqs_cli.runs.corrections import Correction, corrections_table
from daqs_cli.runs.fingerprints import CELLS, RecordIndex
from daqs_cli.runs.folder import CHANGES, CLAIMS, CORRECTIONS, GOLDEN, REVIEW, RunFolder
from daqs_cli.runs.review import RecordDisplay, review_table
from daqs_cli.schema.edits import Edits
from daqs_cli.schema.model import Schema
from daqs_cli.tables.partitioned import in_parts, rows_at
from daqs_cli.tables.table import Table
from daqs_cli.types.catalog import EVIDENCE, Column
from daqs_cli.types.filler import is_placeholder
from daqs_cli.types.registry import clean

FILLER_SAMPLE_ROWS = 10_000  # filler that is worth a mention shows in a sample of this size
LEAST_FILLER_ROWS = 3  # an invalid value in fewer is a typo


@dataclass(frozen=True, kw_only=True)
class Outcome:
    tables: list[Table]
    schema: Schema
    edits: Edits  # those that later runs take over
    resolved: Resolved
    threshold: float
    claims: pa.Table
    golden: pa.Table  # with the corrections
    corrections: list[Correction]
    costs: dict[str, Any]
    consent: Consent
    review: Review
    filler: list[Filler]
    since: RunFolder | None  # the run that was continued
    unchanged: bool  # it is the folder's own run, and had the same records in the same entities
    saved: RunFolder | None = None

    @cached_property
    def display(self) -> RecordDisplay:
        return RecordDisplay(partial(rows_at, self.claims), self.schema)

    def table(self, name: str) -> pa.Table:
        """The table that a run folder holds under this name."""
        if name == REVIEW:
            return review_table(self.review.pairs, self.resolved.decisions, self.resolved.index, self.display)
        if name == CORRECTIONS:
            return corrections_table(self.corrections)
        return {GOLDEN: self.golden, CLAIMS: self.claims, CHANGES: self.resolved.changes}[name]


def _filler_candidates(measure: str, columns: list[pa.ChunkedArray]) -> list[pa.Array]:
    """Those of each column. All are cleaned in one call, whose fixed cost many small files would multiply."""
    counted = [pc.value_counts(cells) for cells in columns]
    values, counts = pa.concat_arrays(counted).flatten()
    void = mask(clean(measure, values).is_null()) & mask(pc.not_equal(values, ""))
    void[void] = is_placeholder(values.filter(void)) | (to_numpy(counts)[void] >= LEAST_FILLER_ROWS)
    parts = np.split(void, np.cumsum([len(each) for each in counted[:-1]], dtype=int))
    return [each.field("values").filter(own) for each, own in zip(counted, parts, strict=True)]


def _rows_holding(suspects: dict[Column, pa.Array], data: pa.Table) -> Counter[tuple[str, str]]:
    rows: Counter[tuple[str, str]] = Counter()
    for column, values in suspects.items():
        if len(values):
            cells = data[column.name]
            for each in pc.value_counts(cells.filter(pc.is_in(cells, values))).to_pylist():
                rows[(column.label or column.name).replace("_", " "), each["values"]] += each["counts"]
    return rows


def ignored_filler(
    tables: Sequence[Table], schema: Schema, shared: list[Filler], index: RecordIndex
) -> list[Filler]:
    """Values that many strangers share, placeholders, and invalid values that recur; commonest first."""
    rows = Counter({(found.field.replace("_", " "), found.value): found.rows for found in shared})
    searched = index.signatures[CELLS] % np.uint64(len(index) // FILLER_SAMPLE_ROWS + 1) == 0
    samples: dict[tuple[str, str], dict[str, pa.ChunkedArray]] = defaultdict(dict)
    columns = {table.source: [c for c in schema[table.source] if c.role == EVIDENCE] for table in tables}
    for table, chosen in zip(tables, np.split(searched, index.starts[1:-1]), strict=True):
        sample = table.data.select([column.name for column in columns[table.source]]).filter(chosen)
        for column in columns[table.source]:
            samples[column.name, column.measure][table.source] = sample[column.name]
    candidates = {
        (source, name): values
        for (name, measure), cells in samples.items()
        for source, values in zip(cells, _filler_candidates(measure, list(cells.values())), strict=True)
    }
    for table in tables:
        suspects = {column: candidates[table.source, column.name] for column in columns[table.source]}
        for counted in in_parts(table.data, partial(_rows_holding, suspects)):
            rows += counted
    return [Filler(*key, count) for key, count in sorted(rows.items(), key=lambda item: (-item[1], item[0]))]
