"""Type decisions, corrections and edits into a run folder, as a person would. The next run obeys.

Records and entities are named as in the run that was opened, even if another has been saved since.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from daqs_cli.errors import DaqsError
from daqs_cli.runs.corrections import anchors, corrections_table, parse_corrections
from daqs_cli.runs.decisions import OTHER_ENTITY, Decision, check_consistent, ends_of, latest, parse_verdict
from daqs_cli.runs.folder import CORRECTIONS, REVIEW, SCHEMA, RunFolder
from daqs_cli.runs.ids import parse_id
from daqs_cli.runs.review import recognised, with_decisions
from daqs_cli.runs.transaction import locked
from daqs_cli.tables import limits
from daqs_cli.tables.json_text import encode_json
from daqs_cli.tables.write.atomic import write_file
from daqs_cli.tables.write.formats import table_pieces
from daqs_cli.types.catalog import ROLES
from daqs_cli.wording import excerpt


def decide(opened: RunFolder, said: Iterable[tuple[str, str, str]]) -> None:
    """Each is a record, a verdict and a record; an empty verdict withdraws. All are stored, or none."""
    index, decisions = opened.state.index, []
    for left, verdict, right in said:
        one, other = (index.fingerprint(index.position(name)) for name in (left, right))
        decisions.append(decision := Decision(parse_verdict(verdict), one, other))
        if len(decision.pair) == 1:
            raise DaqsError(f"both sides are {decision.left.name}; name two records")
    with _current(opened) as folder:
        state, now = folder.state, recognised(ends_of(decisions), folder.state.index)
        decisions = [decision.moved(now) for decision in decisions]
        check_consistent(latest([*folder.read_decisions(), *decisions]))
        # The values of a pair that is not listed would cost a reading of all claims; the next run adds them.
        review = with_decisions(folder.table(REVIEW), decisions, state.decisions, state.index)
        _write(folder.path / REVIEW, review)


def correct(opened: RunFolder, entity: int | str, column: str, value: str | None) -> None:
    """None withdraws the correction of that cell."""
    try:
        if len((value or "").encode()) >= limits.CELL_BYTES:  # the file could not be read back
            raise limits.cell_too_large("the corrected value")
    except UnicodeEncodeError:
        raise DaqsError("the corrected value is not valid Unicode; type it again") from None
    with _current(opened) as folder:
        state = folder.state
        row = {"entity": str(_entity_now(opened, folder, entity)), "column": column, "value": value or ""}
        [new] = parse_corrections(
            {str(folder.path): row}, state.index, state.ids, state.golden_columns, state.corrections
        )
        earlier = folder.read_corrections()
        notes = {name: cell for each in earlier if each.cell == new.cell for name, cell in each.notes.items()}
        others = [each for each in earlier if each.cell != new.cell]
        corrections = others if value is None else [*others, replace(new, notes=notes)]
        _write(folder.path / CORRECTIONS, corrections_table(corrections))


def split(opened: RunFolder, record: str) -> None:
    index, ids = opened.state.index, opened.state.ids
    leaving = index.position(record)
    others = [row for row in np.flatnonzero(ids == ids[leaving]).tolist() if row != leaving]
    if not others:
        raise DaqsError(f"{index.name(leaving)} is the only record of its entity; there is nothing to split")
    decide(opened, [(record, OTHER_ENTITY, index.name(row)) for row in others])


def edit_column(opened: RunFolder, source: str, name: str, label: str | None, role: str | None) -> None:
    """None leaves the class or the role as it is."""
    with _current(opened) as folder:
        schema = folder.read_schema().copy()
        if (column := schema.columns.get((source, name))) is None:
            raise DaqsError(f"no column {excerpt(name)} in {excerpt(source)}; take both from {SCHEMA}")
        for what, given, known in (
            ("class", label, schema.known_classes),
            ("role", role, ROLES),
        ):
            if given is not None and given not in known:
                raise DaqsError(f"unknown {what} {excerpt(given)}; choose from: {', '.join(known)}")
        column.label, column.role = label or column.label, role or column.role
        write_file(folder.path / SCHEMA, encode_json(schema.to_json()))


@contextmanager
def _current(opened: RunFolder) -> Iterator[RunFolder]:
    """The run that the folder holds now, under its lock."""
    with locked(opened.path):
        yield opened if opened.is_current else RunFolder.open(opened.path)


def _entity_now(opened: RunFolder, folder: RunFolder, entity: int | str) -> int | str:
    """The entity of a later run that has most of this one's records."""
    members = np.flatnonzero(opened.state.ids == parse_id(str(entity)))
    if folder is opened or not len(members):
        return entity
    index, records = folder.state.index, anchors(opened.state.index, members)
    now = recognised(records, index)
    places = [index.position(record.name) for each in records if not (record := now.get(each, each)).absent]
    if not places:
        raise DaqsError(f"{folder.path}: the entity {entity} has left since; open the folder again")
    return int(np.bincount(folder.state.ids[places]).argmax())


def _write(path: Path, table: pa.Table) -> None:
    write_file(path, table_pieces(table, bom=True))
