"""Where the records of an earlier run are today, and with them its ids, decisions and corrections."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array
from daqs_cli.errors import DaqsError
from daqs_cli.hashing import hash_strings, mix
from daqs_cli.match.duplicates import find_duplicates
from daqs_cli.match.prepare.statistics import prepare_records
from daqs_cli.match.store import InMemory
from daqs_cli.runs.corrections import Correction, anchors
from daqs_cli.runs.decisions import Decision, ends_of
from daqs_cli.runs.departed import Departed
from daqs_cli.runs.fingerprints import SOURCE_KEY, Fingerprint, RecordIndex, index_records
from daqs_cli.runs.folder import RunFolder
from daqs_cli.runs.follow import NOWHERE, follow
from daqs_cli.runs.ids import NO_ENTITY, former_ids
from daqs_cli.schema.attributes import attributes_of
from daqs_cli.schema.edits import successors
from daqs_cli.schema.model import Schema
from daqs_cli.tables.partitioned import rows_at
from daqs_cli.tables.table import Table
from daqs_cli.types.catalog import EVIDENCE, Column

# Stricter than a merge, since a decision that passes to a relative is worse than one that lapses.
EDITED_RECORD_PROBABILITY = 0.9
MOST_RECORDS_REREAD = 5_000_000  # matching needs the old claims in one process, even in a run on a cluster


@dataclass(frozen=True)
class Trail:
    folder: RunFolder
    index: RecordIndex  # today's
    schema: Schema
    departed: Departed  # before that run
    places: Array  # today's position of each record of that run, then of each departed one; or NOWHERE

    @classmethod
    def of(cls, folder: RunFolder, index: RecordIndex, tables: Sequence[Table], schema: Schema) -> "Trail":
        absent, departed = [end for end in ends_of(folder.decisions) if end.absent], folder.state.departed
        known = departed.positions(absent)
        departed += Departed.of(end for end in absent if end not in known)
        places = follow(folder.state.index, index, departed)
        with suppress(DaqsError, OSError):  # without its claims, a run's records go by their hashes alone
            _add_changed_records(places, folder, index, tables, schema)
        return cls(folder, index, schema, departed, places)

    @cached_property
    def former(self) -> Array:
        """The id that each of today's records had in that run, or when it was last there before."""
        return former_ids(np.append(self.folder.state.ids, self.departed.ids), self.places, len(self.index))

    @property
    def former_if_present(self) -> Array:
        """The id that each of today's records had, if it was in that run."""
        ids = self.folder.state.ids
        return former_ids(ids, self.places[: len(ids)], len(self.index))

    @property
    def still_away(self) -> Departed:
        state = self.folder.state
        left, away = np.split(self.places == NOWHERE, [len(state.index)])
        earlier = self.departed.only(away & (self.departed.ids != NO_ENTITY))
        leaving = Departed.leaving(state.index, state.ids, np.flatnonzero(left))
        return earlier + leaving if left.any() else earlier

    def today(self, records: Iterable[Fingerprint]) -> dict[Fingerprint, Fingerprint]:
        old, records = self.folder.state.index, list(records)
        departed = self.departed.positions(record for record in records if record.absent)

        def now(record: Fingerprint) -> Fingerprint:
            if record.absent and record not in departed:
                return record
            place = self.places[len(old) + departed[record] if record.absent else old.position(record.name)]
            return replace(record, absent=True) if place == NOWHERE else self.index.fingerprint(place)

        return {record: now(record) for record in records}

    def decisions(self, decisions: Sequence[Decision]) -> list[Decision]:
        now = self.today(ends_of(decisions))
        return [decision.moved(now) for decision in decisions]

    def corrections(self, corrections: Sequence[Correction], ids: Array) -> list[Correction]:
        """Each under today's id of the entity that has most of the records it was made for."""
        now = self.today(record for correction in corrections for record in correction.records)
        columns, followed = self._attributes_today(), []
        for correction in corrections:
            records = tuple(now[record] for record in correction.records)
            if all(record.absent for record in records):  # the entity may live on in later records
                records = anchors(self.index, np.flatnonzero(self.former == correction.entity)) or records
            votes = Counter(int(ids[self.index.position(r.name)]) for r in records if not r.absent)
            ranked = [(count, entity == correction.entity, -entity) for entity, count in votes.items()]
            entity = -max(ranked)[-1] if ranked else correction.entity
            followed.append(
                replace(
                    correction,
                    entity=entity,
                    column=columns.get(correction.column, correction.column),
                    records=records,
                    former_ids=tuple(sorted({*correction.former_ids, correction.entity} - {entity})),
                    lapsed=not votes,
                )
            )
        return followed

    def _attributes_today(self) -> dict[str, str]:
        """An attribute is named by the first file that has it, so its name changes with the files."""
        before, now = attributes_of(self.folder.state.schema), attributes_of(self.schema)
        return {
            attribute: now[successor][column]
            for source, successor in reversed(successors(self.folder.state.schema, self.schema).items())
            for column, attribute in before[source].items()
            if column in now[successor]
        }


def _add_changed_records(
    places: Array, folder: RunFolder, index: RecordIndex, tables: Sequence[Table], schema: Schema
) -> None:
    """Fill in the places of the records that no fingerprint finds, by comparing their cells."""
    old, before = folder.state.index, folder.state.schema
    for source, successor in successors(before, schema).items():
        was, now = list(before).index(source), list(schema).index(successor)
        ours, start = places[old.starts[was] : old.starts[was + 1]], index.starts[now]
        free = ~np.isin(np.arange(start, index.starts[now + 1]), places)
        roles = {column.name: column.role for column in schema[successor]}
        common = [column for column in before[source] if column.name in roles]
        kept, had = (sum(column.role == EVIDENCE for column in some) for some in (common, before[source]))
        if not (ours == NOWHERE).any() or not free.any() or 2 * kept <= had:
            continue
        if roles != {column.name: column.role for column in before[source]}:
            found = _by_common_columns(folder.tables[was], tables[now], common)
            new = (ours == NOWHERE) & (found != NOWHERE) & free[found]
            ours[new], free[found[new]] = found[new] + start, False
        # Under a key that lasts, an edited record has been found already, and a new key is a new record.
        keys = old.signatures[SOURCE_KEY, old.starts[was] : old.starts[was + 1]]
        followed = ours != NOWHERE
        rekeyed = keys[followed] != index.signatures[SOURCE_KEY, ours[followed]]
        lost = np.flatnonzero(~followed & ((keys == 0) | (2 * rekeyed.sum() > len(rekeyed))))
        if len(lost) and len(arrived := np.flatnonzero(free)) and len(old) <= MOST_RECORDS_REREAD:
            names = [column.name for column in common]
            claims, attributes = folder.claims_at(lost + old.starts[was]), attributes_of(before)[source]
            earlier = pa.table({name: claims[attributes[name]] for name in names})
            later = rows_at(tables[now].data.select(names), arrived)
            left, right = _by_matching(earlier, later, common, schema.entity_type)
            ours[lost[left]] = arrived[right] + start


def _by_common_columns(earlier: Table, later: Table, common: list[Column]) -> Array:
    """An export that gains or loses a column changes every fingerprint."""
    schema = Schema.of({earlier.source: common})
    old, new = (index_records([Table(earlier.source, table.data)], schema) for table in (earlier, later))
    return follow(old, new)


def _by_matching(
    earlier: pa.Table, later: pa.Table, common: list[Column], entity_type: str | None
) -> tuple[Array, Array]:
    """Rows that left and rows that came, in pairs that the matcher takes for one record, edited.

    Where an entity has several such rows, a cell that one of each side has in common tells which is which.
    """
    table = Table("rows", pa.concat_tables([earlier, later]))
    alone = [replace(column, counterpart=None) for column in common]
    schema = replace(Schema.of({table.source: alone}), entity_type=entity_type)
    store = InMemory(prepare_records([table], schema))
    clusters = mix(find_duplicates(store, EDITED_RECORD_PROBABILITY).entities.astype(np.uint64))
    cells = [hash_strings(table.data[column.name]) for column in common if column.role == EVIDENCE]
    partners, is_later = np.full(len(clusters), NOWHERE), np.arange(len(clusters)) >= len(earlier)
    for hashes in (*cells, np.ones_like(clusters)):
        sides = []
        for side in (~is_later, is_later):
            rows = np.flatnonzero(side & (partners == NOWHERE) & (hashes != 0))
            keys, first, counts = np.unique((clusters + hashes)[rows], return_index=True, return_counts=True)
            sides.append((keys[counts == 1], rows[first[counts == 1]]))
        _, ours, theirs = np.intersect1d(sides[0][0], sides[1][0], return_indices=True)
        left, right = sides[0][1][ours], sides[1][1][theirs]
        partners[left], partners[right] = right, left
    paired = np.flatnonzero(~is_later & (partners != NOWHERE))
    return paired, partners[paired] - len(earlier)
