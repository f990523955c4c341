"""corrections.csv: golden values that the user has set, which last from run to run."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array
from daqs_cli.errors import DaqsError, at
from daqs_cli.reconciliation.others import OTHERS
from daqs_cli.reconciliation.workload.model import find_name
from daqs_cli.runs.fingerprints import CELLS, Fingerprint, RecordIndex
from daqs_cli.runs.ids import members_of, parse_id
from daqs_cli.runs.review import read_typed_table
from daqs_cli.tables.partitioned import map_parts
from daqs_cli.wording import excerpt, some_of

COLUMNS = ("entity", "column", "value")
LINE_END = re.compile(rb"\r\0?\n|\r|\n")  # in UTF-16 too
BLANK_BYTES = b" \t\0,;|"
ANCHORS = 20  # records kept of an entity; enough to tell which part of it is the larger if it splits


@dataclass(frozen=True)
class Correction:
    entity: int
    column: str
    value: str  # "" empties the cell
    notes: Mapping[str, str] = field(default_factory=dict)  # from columns that the user added
    records: tuple[Fingerprint, ...] = ()  # the entity's, when it was corrected
    seen: tuple[str, ...] | None = None  # the values that the sources have had for the cell, once known
    former_ids: tuple[int, ...] = ()  # by which an older copy of the file names the entity
    lapsed: bool = False  # the entity or the column is not in this run

    @property
    def cell(self) -> tuple[int, str]:
        return self.entity, self.column

    @property
    def typed(self) -> tuple[int, str, str]:
        return self.entity, self.column, self.value

    def __str__(self) -> str:
        return f"{self.column} of entity {self.entity}"

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"records": list(map(str, self.records))}


@dataclass(frozen=True)
class StoredCorrection:
    """A correction as run.json holds it."""

    entity: int
    column: str
    value: str
    notes: dict[str, str]
    records: list[str]
    seen: list[str]
    former_ids: list[int]
    lapsed: bool

    def parsed(self) -> Correction:
        return Correction(
            self.entity,
            self.column,
            self.value,
            self.notes,
            tuple(map(Fingerprint.parse, self.records)),
            tuple(self.seen),
            tuple(self.former_ids),
            self.lapsed,
        )


def anchors(index: RecordIndex, positions: Array) -> tuple[Fingerprint, ...]:
    """Some of these records, chosen by their content."""
    chosen = positions[np.argsort(index.signatures[CELLS, positions], kind="stable")[:ANCHORS]]
    return tuple(map(index.fingerprint, chosen))


def corrections_table(corrections: Sequence[Correction]) -> pa.Table:
    columns = {name: [str(getattr(each, name)) for each in corrections] for name in COLUMNS}
    for name in dict.fromkeys(name for each in corrections for name in each.notes):
        columns[name] = [each.notes.get(name, "") for each in corrections]
    return pa.table({name: pa.array(cells, pa.string()) for name, cells in columns.items()})


def typed_rows(path: Path) -> dict[str, dict[str, str]]:
    """The rows that say something, by the place that an error would name."""
    table = read_typed_table(path, COLUMNS, required=len(COLUMNS))
    # The reader skips blank lines, but an editor counts them.
    lines = enumerate(LINE_END.split(path.read_bytes()), start=1)
    numbers = iter([number for number, line in lines if line.strip(BLANK_BYTES)][1:])
    rows, number = {}, 1
    for row in table.to_pylist():
        if text := " ".join(row.values()).strip():
            spanned = sum(bool(line.strip()) for line in text.split("\n"))
            number = min(islice(numbers, spanned), default=number + 1)
            rows[f"{path}, line {number}"] = row
    return rows


def parse_corrections(
    rows: Mapping[str, Mapping[str, str]],
    index: RecordIndex,
    ids: Array,
    columns: Sequence[str],
    kept: Sequence[Correction],
) -> list[Correction]:
    """The rows as corrections of the run that has these ids and golden columns, and kept these before."""
    members = members_of(ids, [parse_id(row["entity"]) for row in rows.values()])
    same = {each.typed: each for each in kept}
    by_former_id = {entity: each for each in kept for entity in (*each.former_ids, each.entity)}
    known_columns = list(dict.fromkeys([*columns, *(each.column for each in kept)]))
    corrections = []
    for place, row in rows.items():
        with at(place):
            entity = parse_id(row["entity"])
            if entity in members:
                records = anchors(index, members[entity])
            elif entity in by_former_id:
                entity, records = by_former_id[entity].entity, by_former_id[entity].records
            else:
                raise DaqsError(f"unknown entity {excerpt(row['entity'])}; take an id from golden.csv")
            column = find_name(row["column"].strip(), known_columns, "column")
            notes = {name: cell for name, cell in row.items() if cell and name not in COLUMNS}
            if any(name.removeprefix("column_").isdecimal() for name in notes):
                raise DaqsError("a cell has no header; put a value that holds a comma in quotes")
        new = Correction(entity, column, row["value"].strip(), records=records)
        corrections.append(replace(same.get(new.typed, new), notes=notes))
    return corrections


def in_force(corrections: Iterable[Correction]) -> list[Correction]:
    """Of several for one cell, as after a merge, the last counts."""
    return list({each.cell: each for each in corrections if not each.lapsed}.values())


def claimed_values(corrections: Sequence[Correction], ids: Array, claims: pa.Table) -> list[tuple[str, ...]]:
    """For each correction, the values that the sources have for its cell."""
    members = members_of(ids, [each.entity for each in corrections])
    if not members:
        return [() for _ in corrections]
    columns = [name for name in claims.column_names if name in {each.column for each in corrections}]
    rows = claims.select(["entity", *columns]).take(pa.array(np.concatenate(list(members.values()))))
    values = defaultdict(set)
    for row in rows.to_pylist():
        for column in columns:
            values[int(row["entity"]), column].add(row[column].strip())
    return [tuple(sorted(values[each.cell] - {""})) for each in corrections]


def checked_against_sources(
    corrections: Sequence[Correction],
    ids: Array,
    claims: pa.Table,
    golden_columns: Sequence[str],
    note: Callable[[str], None],
) -> list[Correction]:
    """The corrections with today's claims among the values seen. The user hears of what may outdate one."""
    checked, news = [], []
    for each, values in zip(corrections, claimed_values(corrections, ids, claims), strict=True):
        seen = values if each.seen is None else each.seen
        known = {value.casefold() for value in (*seen, each.value)}
        if new := [value for value in values if value.casefold() not in known]:
            news.append(f"{each} stays {excerpt(each.value)}, but the sources now have {excerpt(new[0])}")
        lapsed = each.lapsed or each.column not in golden_columns
        checked.append(replace(each, seen=tuple(sorted({*seen, *values})), lapsed=lapsed))
    for message in news:  # each is said only once, so none is left out
        note(f"corrections.csv: {message}; delete its line to let them decide")
    if lapsed_ones := [each for each in checked if each.lapsed]:
        note(f"corrections.csv: not in this run, and kept for its return: {some_of(lapsed_ones)}")
    last = {each.cell: each.value for each in checked}
    if overruled := dict.fromkeys(str(each) for each in checked if each.value != last[each.cell]):
        note(f"corrections.csv: of several lines for one cell, the last counts: {some_of(list(overruled))}")
    return checked


def corrected(golden: pa.Table, corrections: Iterable[Correction]) -> pa.Table:
    by_column: dict[str, dict[str, str]] = defaultdict(dict)
    for each in in_force(corrections):
        by_column[each.column][str(each.entity)] = each.value
    return map_parts(golden, partial(_corrected_part, by_column)) if by_column else golden


def _corrected_part(by_column: Mapping[str, Mapping[str, str]], golden: pa.Table, _start: int) -> pa.Table:
    chosen = defaultdict(set)
    for values in by_column.values():
        for entity, value in values.items():
            chosen[entity].add(value.casefold())
    changes = dict(by_column)
    rows = golden.filter(pc.is_in(golden["entity"], pa.array(list(chosen))))
    for column in set(OTHERS).intersection(golden.column_names):  # a value that is chosen has not lost
        changes[column] = {
            entity: "; ".join(value for value in cell.split("; ") if value.casefold() not in chosen[entity])
            for entity, cell in zip(rows["entity"].to_pylist(), rows[column].to_pylist(), strict=True)
            if cell
        } | dict(by_column.get(column, {}))
    for column, values in changes.items():
        places = pc.index_in(golden["entity"], pa.array(list(values), pa.string()))
        cells = pc.coalesce(pa.array(list(values.values()), pa.string()).take(places), golden[column])
        golden = golden.set_column(golden.column_names.index(column), column, cells)
    return golden
