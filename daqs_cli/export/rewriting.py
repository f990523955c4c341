"""The golden records in the columns of one source, and which of its cells they would change."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, group_any, is_among, mask, whole
from daqs_cli.export.golden import Golden
from daqs_cli.export.habits import as_the_source_writes
from daqs_cli.export.refusals import unshown_refusals, with_email_stopped
from daqs_cli.folding import is_garbled
from daqs_cli.hashing import hash_strings
from daqs_cli.match.prepare.records import cleaned_records
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.reconciliation.conform import conform, learn_layout
from daqs_cli.reconciliation.others import OTHERS
from daqs_cli.reconciliation.rules import is_creation
from daqs_cli.runs.corrections import in_force
from daqs_cli.runs.results import Results
from daqs_cli.schema.attributes import attributes_of
from daqs_cli.schema.model import Schema
from daqs_cli.strings import lengths
from daqs_cli.tables.table import Table
from daqs_cli.threads import parallel_map
from daqs_cli.types.address.merging import addresses_among
from daqs_cli.types.catalog import CARRIED, CONSENT, EVIDENCE, KEY, RECENCY, Column
from daqs_cli.types.consent.answers import stances
from daqs_cli.types.layout import Columns
from daqs_cli.types.lists import kind_of_list
from daqs_cli.types.registry import clean, value_type

MIXED_CASE = 3  # the least of `ValueType.case_ranks` that is neither shouted nor all in lower case
MOST_PARTS_MENDED = 1  # an address that changes in more is another address
CASED_CLASSES = ("given_name", "family_name", "full_name", "street", "city")


@dataclass(frozen=True)
class Rewritten:
    """Every mapping is by the source's own headers."""

    columns: list[Column]
    key: str | None
    written: pa.Table  # the source's rows as they are
    plain: Columns  # the same, with one plain value in each cell
    golden: Columns  # by record
    own: set[str]  # the columns whose values the source knows best, so that only their gaps are filled
    corrected: dict[str, Array]  # the records whose value the user has set
    unshown: dict[str, Array]  # for each column of addresses, the records that refuse it unseen

    def hides_refusal(self, records: Array, rows: pa.Table) -> Array:
        """Which rows, one for each record, hold an address that is refused and do not say so."""
        hidden = [refused[records] & (lengths(rows[name]) > 0) for name, refused in self.unshown.items()]
        return np.any([np.zeros(len(records), bool), *hidden], axis=0)

    def _is_the_systems(self, column: Column) -> bool:
        """Keys, and the times at which a record was made or touched."""
        is_stamp = column.role == CARRIED and (column.label == "timestamp" or is_creation(column))
        return column.name == self.key or column.role in (KEY, RECENCY) or is_stamp

    def new(self, records: Array) -> pa.Table:
        blank = pa.repeat("", len(records))
        return pa.table(
            {
                c.name: blank if self._is_the_systems(c) else self.golden[c.name].take(records)
                for c in self.columns
            }
        )

    def updated(self, rows: Array, records: Array) -> tuple[pa.Table, Array]:
        """These rows as they should be, given the record of each, and which of them differ."""
        cells = {
            c.name: _Change(
                c,
                whole(self.written[c.name]).take(rows),
                self.plain[c.name].take(rows),
                self.golden[c.name].take(records),
            )
            for c in self.columns
            if not self._is_the_systems(c)
        }
        changes = {
            name: cell.is_better & ((lengths(cell.old) == 0) | (name not in self.own))
            for name, cell in cells.items()
        }
        for parts in addresses_among([c.column for c in cells.values() if c.column.role == EVIDENCE]):
            # After a move, the old flat or postcode must not stay on the new street.
            has_moved = sum(cells[part.name].contradictions for part in parts) > MOST_PARTS_MENDED
            for part in parts:
                if part.label == "region" and len(parts) > 1:  # a street does not change its state
                    changes[part.name] &= has_moved | (cells[part.name].contradictions == 0)
                if part.label != "country":
                    changes[part.name] |= has_moved & (lengths(cells[part.name].new) == 0)
        for name, refused in self.unshown.items():  # the system would use an address that it gains
            changes[name] &= ~refused[records] | (lengths(cells[name].old) > 0)
        for label in ("email", "phone"):
            _without_repeats([cell for cell in cells.values() if cell.column.label == label], changes)
        updated, changed = self.written.take(rows), np.zeros(len(rows), bool)
        for name, cell in cells.items():
            is_taken = changes[name] | is_among(records, self.corrected[name])
            is_taken &= mask(pc.not_equal(cell.new, cell.written)) & (
                mask(pc.not_equal(cell.new, cell.old)) | changes[name]
            )
            updated = updated.set_column(
                updated.column_names.index(name), name, pc.if_else(is_taken, cell.new, cell.written)
            )
            changed |= is_taken
        return updated, changed


@dataclass(frozen=True)
class _Change:
    column: Column
    written: pa.Array
    old: pa.Array
    new: pa.Array

    @cached_property
    def _compared(self) -> tuple[Array, Array]:
        """Whether the new value has a part that the old one lacks, and for how many it has another."""
        count, column = len(self.old), replace(self.column, name="value", counterpart=None)
        adds, contradictions = np.zeros(count, bool), np.zeros(count, int)
        rows = np.flatnonzero(mask(pc.not_equal(self.old, self.new)) & (lengths(self.new) > 0))
        if len(rows):
            both = Table(
                "both", pa.table({"value": pa.concat_arrays([self.old.take(rows), self.new.take(rows)])})
            )
            for field in cleaned_records([both], Schema.of({"both": [column]})).fields:
                old, new = np.split(field.codes, 2, axis=1)
                lacking = ((new >= 0) & ~(new[:, None] == old[None, :]).any(axis=1)).any(axis=0)
                if field.measure.name != "calling_code":  # a source that leaves it out has no use for it
                    adds[rows] |= lacking
                contradictions[rows] += lacking & (old[0] >= 0)
        return adds, contradictions

    @property
    def contradictions(self) -> Array:
        return self._compared[1]

    @property
    def is_better(self) -> Array:
        """Another spelling of the same value is not, unless the old one is shouted or garbled."""
        rows = np.flatnonzero(mask(pc.not_equal(self.old, self.new)) | is_garbled(self.written))
        return group_any(rows[self._improves(rows)], len(self.old))

    def _improves(self, rows: Array) -> Array:
        column, (written, old, new) = (
            self.column,
            (each.take(rows) for each in (self.written, self.old, self.new)),
        )
        has_new = lengths(new) > 0
        if column.role == CONSENT:
            return has_new & (stances(column.name, new) != stances(column.name, old))
        if column.role != EVIDENCE or kind_of_list(column):
            return has_new & (_words(old) != _words(new))
        if column.label == "phone":
            has_new &= ~_is_among_numbers(new, written)
        ranks = value_type(column.label).case_ranks
        is_tidier = (ranks(old) < MIXED_CASE) & (ranks(new) >= MIXED_CASE) & (column.label in CASED_CLASSES)
        return has_new & (self._compared[0][rows] | is_tidier | (is_garbled(written) & ~is_garbled(new)))


def _words(values: pa.Array) -> Array:
    """A hash of each value's words in any order, since tags have none."""
    lists = pc.split_pattern_regex(pc.utf8_lower(values), r"[\s,;:|\"]+")
    sums = np.zeros(len(values), np.uint64)
    np.add.at(sums, pc.list_parent_indices(lists).to_numpy(), hash_strings(lists.flatten()))
    return sums


def _is_among_numbers(phones: pa.Array, cells: pa.Array) -> Array:
    """For cells that list numbers on several lines, as in "Phone: ..." and "Mobile: ..."."""
    lines = pc.split_pattern(cells, "\n")
    row = pc.list_parent_indices(lines).to_numpy()
    listed = hash_strings(clean("phone", pc.replace_substring_regex(lines.flatten(), r"^[^\d:]*:", "")))
    return group_any(row[(listed > 0) & (listed == hash_strings(clean("phone", phones))[row])], len(cells))


def _without_repeats(cells: list[_Change], changes: dict[str, Array]) -> None:
    """A number that the row keeps in its mobile column is not written into its phone column too."""
    if len(cells) < 2:
        return
    keys = {
        cell.column.name: [hash_strings(clean(cell.column.measure, side)) for side in (cell.old, cell.new)]
        for cell in cells
    }
    for name, (_, new) in keys.items():
        for other, (other_old, other_new) in keys.items():
            if other != name:
                changes[name] &= (new == 0) | (new != np.where(changes[other], other_new, other_old))


def rewritten(results: Results, golden: Golden, table: Table, key: str | None) -> Rewritten:
    """The source is taken for the first file and the golden records for a second, and laid out as one."""
    columns, attributes = results.schema[table.source], attributes_of(results.schema)[table.source]
    own = {attributes[c.name]: replace(c, name=attributes[c.name], counterpart=None) for c in columns}
    everything = own | {c.name: c for c in golden.columns if c.name not in own}
    rows, records = table.data.num_rows, len(golden)
    values = {name: [pa.repeat("", rows), pa.repeat("", records)] for name in everything}
    for header, name in attributes.items():
        values[name][0] = whole(table.data[header])
    for column in golden.columns:
        values[column.name][1] = golden.text(column.name)
    each_alone = np.arange(rows + records, dtype=np.int32)
    claims = Claims(
        pa.array(each_alone).cast(pa.string()),
        ["source", "golden"],
        each_alone,
        (each_alone >= rows).astype(np.int32),
        {name: pa.concat_arrays(parts) for name, parts in values.items()},
    )
    laid_out = dict(conform(claims, learn_layout(claims.sample(), list(everything.values()))).values)
    # A source that holds earlier golden records has their lists of values that lost. These are plain text.
    for name in own.keys() & OTHERS.keys():
        now = golden.text(name) if name in golden.data.column_names else values[name][1]
        laid_out[name] = pa.concat_arrays([values[name][0], now])
    columns = [
        replace(Column.of(c.name, None), role=CARRIED) if attributes[c.name] in OTHERS else c for c in columns
    ]
    plain = {header: laid_out[name][:rows] for header, name in attributes.items()}

    def spell(c: Column) -> pa.Array:
        return as_the_source_writes(
            c, laid_out[attributes[c.name]][rows:], plain[c.name], whole(table.data[c.name])
        )

    spelt = dict(zip((c.name for c in columns), parallel_map(spell, columns), strict=True))
    corrections, ids = in_force(results.corrections), golden.ids
    corrected = {
        header: np.flatnonzero(
            is_among(ids, np.array([c.entity for c in corrections if c.column == name], int))
        )
        for header, name in attributes.items()
    }
    own_columns = _own_columns(results.schema, table.source)
    wanted = with_email_stopped(golden, pa.table(spelt), columns, table.data)
    spelt = {name: whole(wanted[name]) for name in spelt}
    unshown = unshown_refusals(golden, wanted, columns)
    return Rewritten(columns, key, table.data, plain, spelt, own_columns, corrected, unshown)


def _own_columns(schema: Schema, source: str) -> set[str]:
    """Totals, references, and what no other source has, such as a plan or a card; unless a rule says more."""
    attributes = attributes_of(schema)
    elsewhere = {name for other, some in attributes.items() if other != source for name in some.values()}
    ruled = {attributes[each][column.name] for each in schema for column in schema[each] if column.keep}
    return {
        column.name
        for column in schema[source]
        if (name := attributes[source][column.name]) not in ruled
        and column.role != CONSENT
        and not kind_of_list(column)
        and name not in OTHERS
        and (
            column.label in ("number", "identifier", "coordinate", "ip_address")
            or (column.role == CARRIED and name not in elsewhere)
        )
    }
