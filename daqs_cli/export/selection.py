"""The steps of an export, in order: leave out, keep those who may be reached, group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, is_among, mask, whole
from daqs_cli.errors import DaqsError
from daqs_cli.export.employers import organizations
from daqs_cli.export.golden import Golden
from daqs_cli.export.households import households
from daqs_cli.export.suppression import Screening, screen
from daqs_cli.export.write_back import write_back
from daqs_cli.reconciliation.consent.reach import why_unreachable
from daqs_cli.runs.results import Results
from daqs_cli.strings import lengths
from daqs_cli.tables.table import Table
from daqs_cli.types.person.couples import PARTNER
from daqs_cli.wording import counted, excerpt, shortened, some_of

GROUPINGS = {"household": households, "organization": organizations}
NEAR_MISSES_NAMED = 10  # more would bury the other notes


@dataclass(frozen=True)
class Export:
    results: Results
    suppress: Sequence[Table]
    mailable: str | None
    note: Callable[[str], None]

    @cached_property
    def golden(self) -> Golden:
        if waiting := self.results.unapplied:
            self.note(f"this is without your last {counted(waiting, 'change')}; run again to apply them")
        return Golden(self.results.golden, self.results.schema)

    @cached_property
    def screened(self) -> Screening:
        if not self.suppress:
            raise DaqsError("nothing to suppress; give at least one table")
        suppressed, near, _ = screening = screen(self.results, self.suppress, self.mailable)
        lists = some_of([table.path or table.source for table in self.suppress])
        self.note(f"left out {counted(suppressed.num_rows, 'entity', 'entities')} found in {lists}")
        for miss in near.slice(0, NEAR_MISSES_NAMED).select(["entity", "reason", "listed_as"]).to_pylist():
            self.note(
                f"near miss, kept: entity {miss['entity']} and {miss['reason']} "
                f"({shortened(miss['listed_as'])})"
            )
        if near.num_rows > NEAR_MISSES_NAMED:
            self.note(f"there are {near.num_rows:,} near misses; --near-misses FILE lists them all")
        return screening

    @cached_property
    def kept(self) -> Array:
        data = self.golden.data
        kept = np.ones(data.num_rows, bool)
        if self.suppress:
            kept &= ~mask(pc.is_in(data["entity"], whole(self.screened.left_out["entity"])))
        if self.mailable is not None:
            reasons = why_unreachable(data, self.results.schema, self.mailable)
            counts = pc.value_counts(reasons.filter(kept & (lengths(reasons) > 0))).to_pylist()
            kept &= lengths(reasons) == 0
            why = [
                f"{each['counts']:,} {each['values']}"
                for each in sorted(counts, key=lambda each: -each["counts"])
            ]
            self.note(
                f"{kept.sum():,} may be reached by {self.mailable}"
                + f"; left out: {', '.join(why)}" * bool(why)
            )
        return kept

    def _without_listed_partners(self) -> pa.Table:
        """So that a letter to a widow does not greet her husband."""
        data = self.golden.data
        if not self.suppress or PARTNER not in data.column_names:
            return data
        partners = pc.if_else(is_among(self.golden.ids, self.screened.listed_partners), "", data[PARTNER])
        return data.set_column(data.column_names.index(PARTNER), PARTNER, partners)

    def table(self, per: str | None = None) -> pa.Table:
        if per is None:
            return self._without_listed_partners().filter(self.kept)
        if per not in GROUPINGS:
            raise DaqsError(f"cannot group per {excerpt(per)}; choose from: {', '.join(GROUPINGS)}")
        if self.results.statistics.stated.named_by:
            raise DaqsError(
                f"only people can be grouped per {per}, and this run's rows are not; "
                "if they are, run again with --entity-type person"
            )
        grouped = GROUPINGS[per](self.golden, self.kept)
        members = pc.sum(pc.count_substring(grouped["entities"], " ")).as_py() or 0
        if ungrouped := int(self.kept.sum()) - members - grouped.num_rows:
            self.note(f"left out {counted(ungrouped, 'entity', 'entities')} with no {per}")
        return grouped

    def for_source(self, source: str, survivor: str = "oldest") -> dict[str, pa.Table]:
        """The merges, updates and inserts. Those who are left out are not inserted, but still mended."""
        return write_back(self.results, self.golden, self.kept, source, survivor, self.note)
