"""review.csv: the doubtful pairs go out, as people can read them, and the user's decisions come back."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array
from daqs_cli.errors import DaqsError, at
from daqs_cli.match.review import FIRST_PAIRS, ReviewPair
from daqs_cli.resources import load_config
from daqs_cli.runs.decisions import UNDECIDED, Decision, check_consistent, ends_of, latest, parse_verdict
from daqs_cli.runs.departed import Departed
from daqs_cli.runs.fingerprints import WRITTEN, Fingerprint, RecordIndex
from daqs_cli.runs.follow import NO_RECORDS, NOWHERE, follow
from daqs_cli.schema.attributes import attributes_of
from daqs_cli.schema.model import Schema
from daqs_cli.tables.read.files import read_table
from daqs_cli.tables.table import AS_WRITTEN
from daqs_cli.types.catalog import EVIDENCE, KEY
from daqs_cli.wording import excerpt

SIDES = ("left", "right")
LEADING = ("decision", *SIDES, "status", "probability", "reason")
FINGERPRINTS = tuple(f"{side}_fingerprint" for side in SIDES)
VALUE_ENDINGS = tuple(f" ({side})" for side in SIDES)
KEY_HEADING = "key"
DECIDED, LAPSED = "decided", "lapsed"
# What a spreadsheet may add or drop by itself: zeros, punctuation, and a long number's scientific form.
REFORMATTED = re.compile(r"^[\d.,]+e\+\d+$|[\W0_]")

Row = dict[str, str]


@dataclass(frozen=True)
class RecordDisplay:
    """Records for a person to read: the values as written, under headings that all layouts share."""

    claims_at: Callable[[Array], pa.Table]  # those of some input rows
    schema: Schema

    @cached_property
    def headings(self) -> dict[str, list[str]]:
        """The attributes under each heading: those that were compared, then the sources' keys."""
        attributes = attributes_of(self.schema)
        joint = {
            label: heading for heading, labels in load_config("headings.yaml").items() for label in labels
        }
        headings: dict[str, dict[str, None]] = {}
        for role in (EVIDENCE, KEY):
            for source, columns in self.schema.items():
                for column in (column for column in columns if column.role == role):
                    attribute = attributes[source][column.name]
                    shared = attribute if column.is_related else joint.get(column.label, attribute)
                    heading = KEY_HEADING if role == KEY else shared
                    headings.setdefault(heading, {})[attribute] = None
        return {heading: list(names) for heading, names in headings.items()}

    def of(self, positions: Sequence[int | None]) -> dict[str, list[str]]:
        """For each heading, a text for each row of the claims; empty for None."""
        present = [position for position in positions if position is not None]
        shown = list(dict.fromkeys(name for names in self.headings.values() for name in names))
        rows = dict(
            zip(present, self.claims_at(np.array(present, int)).select(shown).to_pylist(), strict=True)
        )
        return {
            heading: [
                "" if position is None else " ".join(filter(None, map(rows[position].get, names)))
                for position in positions
            ]
            for heading, names in self.headings.items()
        }


def _bears_on_a_pair(left: Sequence[str], right: Sequence[str]) -> bool:
    """Some pair has a value on both sides, and it is not the same for everybody, as a country may be."""
    compared = [pair for pair in zip(left, right, strict=True) if all(pair)]
    values = {value for pair in compared for value in pair}
    return len(values) > 1 or 0 < len(compared) <= FIRST_PAIRS


def review_table(
    review_pairs: Sequence[ReviewPair],
    decisions: Sequence[Decision],
    index: RecordIndex,
    display: RecordDisplay,
) -> pa.Table:
    """The open questions, then what has been decided."""
    noted = {decision.pair: decision for decision in decisions}
    rows: list[tuple[Decision, str, str, str]] = []
    for pair in review_pairs:
        asked = Decision(UNDECIDED, index.fingerprint(pair.left), index.fingerprint(pair.right))
        status = "merged" if pair.merged else "apart"
        rows.append((noted.pop(asked.pair, asked), status, f"{pair.probability:.2f}", pair.reason))
    for decision in noted.values():
        if decision.absent:
            rows.append((decision, LAPSED, "", f"not in the input: {', '.join(decision.absent)}"))
        else:
            rows.append((decision, DECIDED, "", "your decision" if decision.verdict else "your note"))
    ends = [[decision.left for decision, *_ in rows], [decision.right for decision, *_ in rows]]
    leading = [(d.verdict, d.left.name, d.right.name, *rest) for d, *rest in rows]
    columns = {name: [row[place] for row in leading] for place, name in enumerate(LEADING)}
    for name in sorted({name for decision in decisions for name in decision.notes}):
        columns[name] = [decision.notes.get(name, "") for decision, *_ in rows]
    shown = [display.of([index.find(end.name) for end in side]) for side in ends]
    for name in display.headings:
        if name == KEY_HEADING or _bears_on_a_pair(shown[0][name], shown[1][name]):
            columns |= {name + ending: side[name] for ending, side in zip(VALUE_ENDINGS, shown, strict=True)}
    columns |= {name: list(map(str, side)) for name, side in zip(FINGERPRINTS, ends, strict=True)}
    return pa.table({name: pa.array(cells, pa.string()) for name, cells in columns.items()})


def with_decisions(
    table: pa.Table,
    decisions: Sequence[Decision],
    kept: Sequence[Decision],
    index: RecordIndex,
    display: RecordDisplay | None = None,
) -> pa.Table:
    """A review table with these decisions typed in. `kept` are those that its run has obeyed."""
    rows, obeyed = table.to_pylist(), {decision.pair for decision in kept if decision.verdict}
    ends = [[_written_end(row, side, index) for side in SIDES] for row in rows]
    now = recognised([end for pair in ends for end in pair if end and not end.absent], index)
    by_pair: dict[frozenset[Fingerprint | None], list[Row]] = {}
    for row, pair in zip(rows, ends, strict=True):
        by_pair.setdefault(frozenset(end and now.get(end, end) for end in pair), []).append(row)
    for decision in decisions:
        if decision.pair not in by_pair:
            rows.append(row := _row_of(decision, index, display))
            by_pair[decision.pair] = [row]
        for row in by_pair[decision.pair]:
            row |= {"decision": decision.verdict, **decision.notes}
            if decision.pair in obeyed and row.get("status") != LAPSED:
                row["status"] = DECIDED  # only there does an empty cell withdraw a decision
    names = dict.fromkeys([*table.column_names, *(name for row in rows for name in row)])
    return pa.table({name: pa.array([row.get(name, "") for row in rows], pa.string()) for name in names})


def _written_end(row: Row, side: str, index: RecordIndex) -> Fingerprint | None:
    try:
        return _end(row, side, index, outdated=False)
    except DaqsError:  # in a row that says nothing, this is no fault
        return None


def _row_of(decision: Decision, index: RecordIndex, display: RecordDisplay | None) -> Row:
    row: Row = {}
    for side, end in zip(SIDES, (decision.left, decision.right), strict=True):
        shown = display.of([index.find(end.name)]) if display else {}
        row |= {side: end.name, f"{side}_fingerprint": str(end)}
        row |= {f"{heading} ({side})": cell for heading, [cell] in shown.items()}
    return row


def is_typed_over(table: pa.Table, index: RecordIndex, display: RecordDisplay) -> bool:
    """Whether a review table shows letters or digits as a record's that the record does not have."""

    def characters(cell: str) -> Counter[str]:
        return Counter(REFORMATTED.sub("", cell.casefold()))

    rows = table.to_pylist()
    for side, ending in zip(SIDES, VALUE_ENDINGS, strict=True):
        ends = [_written_end(row, side, index) for row in rows]
        places = [index.find(end.name) if end else None for end in ends]
        for heading, values in display.of(places).items():
            for row, value, end, place in zip(rows, values, ends, places, strict=True):
                cell = row.get(heading + ending, value)
                is_current = place is not None and index.fingerprint(place) == end
                if is_current and cell != value and characters(cell) - characters(value):
                    return True
    return False


def read_typed_table(path: Path, ours: Sequence[str], required: int) -> pa.Table:
    """A file that people edit. `ours` are its headers, of which the first few are required, in any case."""
    table = read_table(path, AS_WRITTEN).data
    table = table.rename_columns([n.lower() if n.lower() in ours else n for n in table.column_names])
    if missing := [name for name in ours[:required] if name not in table.column_names]:
        start = ",".join(ours[:required])
        raise DaqsError(f"{path}: no column {missing[0]!r}; the first row must start {start}")
    return table


def read_review_table(path: Path) -> pa.Table:
    return read_typed_table(path, (*LEADING, *FINGERPRINTS), required=1 + len(SIDES))


def read_review(path: Path, index: RecordIndex, kept: Sequence[Decision]) -> list[Decision]:
    """The decisions that the run kept, brought up to date with what the user has typed since.

    A row that was deleted changes nothing; emptying the decision of a decided row withdraws it.
    """
    typed = _typed(path, index)
    known = recognised([end for end in ends_of(d for _, d, _ in typed) if not end.absent], index)
    earlier = {decision.pair: decision for decision in kept}
    said: dict[frozenset[Fingerprint], tuple[int, Decision]] = {}
    for line, decision, was_decided in typed:
        decision = decision.moved(known)
        if len(decision.pair) == 1:
            raise DaqsError(f"{path}, row {line}: both sides are {decision.left.name}; name two records")
        first_line, first = said.get(decision.pair, (line, decision))
        if first.verdict and decision.verdict and first.verdict != decision.verdict:
            raise DaqsError(
                f"{path}, rows {first_line} and {line}: these decisions contradict each other: "
                f"{first}, but {decision}; change one of them"
            )
        before = earlier.get(decision.pair, decision)
        verdict = decision.verdict or first.verdict or (UNDECIDED if was_decided else before.verdict)
        notes = {**(before.notes if not was_decided else {}), **first.notes, **decision.notes}
        said[decision.pair] = line, replace(decision, verdict=verdict, notes=notes)
    decisions = latest([*kept, *(decision for _, decision in said.values())])
    with at(str(path)):
        check_consistent(decisions)
    return decisions


def _typed(path: Path, index: RecordIndex) -> list[tuple[int, Decision, bool]]:
    """Each row that says something, with its number in a spreadsheet and whether it had been decided."""
    table, ours = read_review_table(path), (*LEADING, *FINGERPRINTS)
    added = [name for name in table.column_names if name not in ours and not name.endswith(VALUE_ENDINGS)]
    rows, typed = table.to_pylist(), []
    outdated = _is_outdated(rows, index)
    for line, row in enumerate(rows, start=2):
        verdict, notes = row["decision"].strip(), {name: row[name] for name in added if row[name]}
        was_decided = row.get("status") in (DECIDED, LAPSED)
        if verdict or notes or was_decided:
            with at(f"{path}, row {line}"):
                verdict = parse_verdict(verdict)
                left, right = (_end(row, side, index, outdated) for side in SIDES)
            typed.append((line, Decision(verdict, left, right, notes), was_decided))
    return typed


def _is_outdated(rows: list[Row], index: RecordIndex) -> bool:
    """Whether the file was written when its names meant other records."""
    written = (row.get(column, "").strip() for row in rows for column in FINGERPRINTS)
    named = ((text, index.find(text.rpartition("#")[0])) for text in written if WRITTEN.fullmatch(text))
    return any(place is not None and text != str(index.fingerprint(place)) for text, place in named)


def _end(row: Row, side: str, index: RecordIndex, outdated: bool) -> Fingerprint:
    """The fingerprint if there is one, since a spreadsheet may have turned a name like 12:3 into a time."""
    if not (written := row.get(f"{side}_fingerprint", "").strip()):
        if outdated:
            raise DaqsError(
                f"{excerpt(row[side])} has no fingerprint, and the file is from a run with other rows; "
                "take this row out, run, then add it to the new file"
            )
        return index.fingerprint(index.position(row[side]))
    end = Fingerprint.parse(written)
    if index.find(row[side]) not in (None, index.find(end.name)):
        raise DaqsError(
            f"{side} is {row[side]}, but {side}_fingerprint is that of {end.name}; "
            f"clear the fingerprint if you mean {row[side]}"
        )
    return end


def recognised(ends: Sequence[Fingerprint], index: RecordIndex) -> Mapping[Fingerprint, Fingerprint]:
    """The index's own fingerprints for those that an older review.csv holds."""
    older = [end for end in ends if (at := index.find(end.name)) is None or index.fingerprint(at) != end]
    places = follow(NO_RECORDS, index, Departed.of(older)).tolist() if older else []
    return {
        end: replace(end, absent=True) if place == NOWHERE else index.fingerprint(place)
        for end, place in zip(older, places, strict=True)
    }
