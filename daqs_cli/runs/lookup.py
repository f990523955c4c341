"""Which rows of a file a finished run already knows."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, pick, whole
from daqs_cli.classify.stages import classify
from daqs_cli.errors import DaqsError
from daqs_cli.hashing import hash_strings
from daqs_cli.match.doubts import DOUBTFUL
from daqs_cli.match.lookup import Fits
from daqs_cli.match.prepare.records import Records, cleaned_records
from daqs_cli.runs.results import Results
from daqs_cli.schema.model import Schema, TableSchema
from daqs_cli.schema.pairing import pair_columns
from daqs_cli.strings import concatenated, join_filled
from daqs_cli.tables.table import Table, unique_names
from daqs_cli.types.catalog import CARRIED, EVIDENCE, KEY
from daqs_cli.types.wrappers import unwrapped

KNOWN, UNSURE, NEW = "known", "unsure", "new"
KNOWN_FROM = 0.8  # nobody reviews a known row, so even odds are not enough


@dataclass(frozen=True)
class Lookup:
    results: Results
    table: Table
    ignored: Collection[str] = ()  # fields

    @cached_property
    def schema(self) -> Schema:
        """The run's schema, with the file as its last table."""
        run = self.results.schema
        source = unique_names([*run, self.table.source])[-1]
        table = replace(self.table, source=source)
        entry, headers = TableSchema.of(table), set(table.data.column_names)
        if same := next((each for each in run.tables if set(each.column_names) == headers), None):
            # One more export of a source is read as that source, however few its rows.
            entry.columns = [replace(c, counterpart=f"{same.source}:{c.name}") for c in same.columns]
            return replace(run, tables=[*run.tables, entry])
        stated = replace(run, tables=[*run.tables, entry])
        schema = pair_columns(
            classify(stated, lambda: [table]), stated, lambda: [*self.results.prepared.samples, table]
        )
        theirs = {f"{name}:{column.name}": column for name in run for column in run[name]}
        for column in schema.tables[-1].columns:
            # A few rows do not show what a column is for, so it is used as the run uses its counterpart.
            other = theirs.get(column.counterpart or "")
            if other and (other.role == CARRIED or other.label == "identifier"):
                column.role = other.role
        return replace(run, tables=[*run.tables, schema.tables[-1]])

    @cached_property
    def cleaned(self) -> Records:
        """The file's rows in all the fields that it has, with no statistics applied."""
        return cleaned_records([replace(self.table, source=self.schema.tables[-1].source)], self.schema)

    @cached_property
    def records(self) -> Records:
        # What the statistics know of the habits of the run's tables does not hold for this one.
        own = self.cleaned.sources
        records = self.results.statistics.apply(replace(self.cleaned, sources=own + len(self.results.schema)))
        fields = [
            replace(f, codes=np.full_like(f.codes, -1)) if f.name in self.ignored else f
            for f in records.fields
        ]
        return replace(records, fields=fields, sources=own)

    @cached_property
    def fits(self) -> Fits:
        """A file with nothing to go by is refused, since it would pass for a list of strangers."""
        telling = [field.name for field in self.records.fields if field.measure.identifies]
        if any(map(self.cleaned.field, telling)):
            return self.results.index.fits(self.records)
        if (by_key := self._by_key()) is not None:
            return by_key
        if any(c.role == EVIDENCE and c.label in telling for c in self.schema[self.schema.tables[-1].source]):
            return Fits.none()  # the right columns, left empty
        raise DaqsError(
            f"{self.table.path or self.table.source}: no column can tell who a row is about; "
            f"the run compares: {', '.join(sorted(telling)).replace('_', ' ')}"
        )

    def _by_key(self) -> Fits | None:
        """For a list that holds only the keys of a source, under the same header."""
        results, start = self.results, 0
        for table in results.tables:
            for column in results.schema[table.source]:
                if column.role == KEY and column.name in self.table.data.column_names:
                    asked, held = (
                        hash_strings(unwrapped(whole(t.data[column.name]), column))
                        for t in (self.table, table)
                    )
                    rows, entities = np.flatnonzero(asked), results.ids[start : start + len(held)]
                    return Fits.by_equal_values(
                        (asked[rows], rows), (held, entities), f"{column.name} in {table.source}"
                    )
            start += table.data.num_rows
        return None

    @property
    def known_from(self) -> float:
        return max(KNOWN_FROM, self.results.threshold)

    def answers(self) -> pa.Table:
        """Every row of the file, after its status, entity, probability and reason."""
        data = self.table.data
        columns = self._verdicts() if data.num_rows else [pa.array([], pa.string())] * 4
        names = unique_names(["status", "entity", "probability", "reason", *data.column_names])
        return pa.table([*columns, *data.columns], names=names)

    def _verdicts(self) -> list[pa.Array]:
        count = self.table.data.num_rows
        # A file of mostly known rows does not make a doubtful one surer than it would be alone.
        fits = self.fits.given_strangers(count, fewest=1)
        best, second = np.full((2, count), -1)
        firsts = np.flatnonzero(fits.is_best)
        seconds = np.intersect1d(firsts + 1, np.flatnonzero(~fits.is_best))
        best[fits.row[firsts]], second[fits.row[seconds]] = firsts, seconds
        chance, rival_chance = (pick(fits.probability, each, 0) for each in (best, second))
        anybody = np.bincount(fits.row, fits.probability, count)
        status = np.select([chance >= self.known_from, anybody >= DOUBTFUL], [KNOWN, UNSURE], NEW)

        def entities(at: Array) -> pa.Array:
            return pa.array(pick(fits.entity, at, 0)).cast(pa.string())

        evidence = fits.evidence.take(pa.array(best, mask=best < 0))
        closest = concatenated("the closest is entity ", entities(best), ": ", evidence)
        rival = concatenated("entity ", entities(second), " fits too")
        is_contested = (status == UNSURE) & (rival_chance >= chance * (1 - self.known_from))
        reason = join_filled([evidence.fill_null(""), pc.if_else(is_contested, rival, "")], "; ")
        return [
            pa.array(status),
            pc.if_else(status == NEW, "", entities(best)),
            as_text(chance),
            pc.if_else(status == NEW, closest.fill_null("nothing in common with any entity"), reason),
        ]


def as_text(probabilities: Array) -> pa.Array:
    return pa.array(np.char.mod("%.3f", probabilities), pa.string())


def look_up(results: Results, table: Table) -> pa.Table:
    return Lookup(results, table).answers()
