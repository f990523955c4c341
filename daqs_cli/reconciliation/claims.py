"""A table of claims, indexed by entity and source."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, group_any, mask, pack, ranks, run_numbers, to_numpy, unpack, whole
from daqs_cli.errors import DaqsError, at
from daqs_cli.hashing import hash_strings, mix
from daqs_cli.reconciliation.workload.model import find_name
from daqs_cli.strings import starting_with
from daqs_cli.threads import parallel_map
from daqs_cli.types.layout import unused_name
from daqs_cli.types.lists import Items

# Reliabilities come from rows that have a duplicate; this many fix them to about 0.003.
SAMPLED_DUPLICATE_ROWS = 40_000
SAMPLED_CELLS = 2_000_000  # with more than 50 columns, fewer rows are drawn
LEAST_SAMPLED_DUPLICATE_ROWS = 10_000  # which still fix them to about 0.006
SAMPLED_LONE_ROWS = 5_000  # these show only a column's layout and common values, so fewer do
# Enough that a small source shows a day above 12, and so its date order.
SAMPLED_ROWS_PER_SOURCE = 20
DENSE_NUMBERS_PER_ROW = 16  # up to here, a mark for every number is quicker than hashing them
LONGEST_NUMBER = 18  # digits that fit in 64 bits


@dataclass(frozen=True)
class RowCounts:
    """The row counts that set the sampling rates. They add up over parts that hold whole entities."""

    lone: int
    by_source: Counter[str]

    def __add__(self, other: "RowCounts") -> "RowCounts":
        return RowCounts(self.lone + other.lone, self.by_source + other.by_source)


@dataclass(frozen=True)
class Claims:
    ids: pa.Array  # the entities, in the order of the golden records
    sources: list[str]
    entity: Array  # for each row, an index into ids
    source: Array  # for each row, an index into sources
    values: Mapping[str, pa.Array]
    row_numbers: pa.Array | None = None
    verified: int = -1  # the source that stands for values checked by the user, if there is one
    surplus: Mapping[str, Items] = field(default_factory=dict)  # by column: a row's further emails or phones

    @cached_property
    def has_duplicates(self) -> Array:
        """By entity."""
        return np.bincount(self.entity, minlength=len(self.ids)) > 1

    @cached_property
    def order(self) -> Array:
        """The rows by entity, then source."""
        by_source = np.argsort(self.source, kind="stable")
        return by_source[unpack(np.sort(pack(self.entity[by_source], np.arange(len(by_source)))))[1]]

    @cached_property
    def ordered(self) -> tuple[Array, Array]:
        """The entity and the source of each row in `order`."""
        return self.entity[self.order], self.source[self.order]

    def filled(self, name: str) -> Array:
        return to_numpy(pc.binary_length(self.values[name])) > 0

    def rows_of(self, sources: Iterable[str]) -> Array:
        return np.isin(self.sources, list(sources))[self.source]

    def sources_of(self, name: str) -> Array:
        """Which sources have any value in a column."""
        return group_any(self.source[self.filled(name)], len(self.sources))

    def row_counts(self) -> RowCounts:
        by_source = Counter(dict(zip(self.sources, np.bincount(self.source).tolist(), strict=True)))
        return RowCounts(int((~self.has_duplicates).sum()), by_source)

    def drawn(self, counts: RowCounts, columns: int, keep: pa.Array | None = None) -> Array:
        """Which entities are sampled: some by the hash of their ids, and those in `keep`."""
        wanted = min(
            SAMPLED_DUPLICATE_ROWS, max(SAMPLED_CELLS // max(columns, 1), LEAST_SAMPLED_DUPLICATE_ROWS)
        )
        rate = np.where(
            self.has_duplicates,
            wanted / max(counts.by_source.total() - counts.lone, 1),
            SAMPLED_LONE_ROWS / max(counts.lone, 1),
        )
        of_source = np.array([counts.by_source[source] for source in self.sources])
        least = SAMPLED_ROWS_PER_SOURCE / np.maximum(of_source, 1)
        rows = np.flatnonzero((least > rate.min(initial=1))[self.source])
        np.maximum.at(rate, self.entity[rows], least[self.source[rows]])
        chosen = mix(hash_strings(self.ids)) / 2.0**64 < rate
        return chosen if keep is None else chosen | mask(pc.is_in(self.ids, keep))

    def sample(self, keep: pa.Array | None = None) -> "Claims":
        return self.of_entities(self.drawn(self.row_counts(), len(self.values), keep))

    def of_entities(self, chosen: Array) -> "Claims":
        return self._of_rows(chosen, np.flatnonzero(chosen[self.entity]))

    def in_order(self, chosen: Array) -> "Claims":
        """As `of_entities`, with the rows of each entity side by side, where they are quicker to compare."""
        rows = self.order.compress(chosen[self.ordered[0]])
        place = np.zeros(len(self.entity), np.int32)
        place[rows] = np.arange(len(rows))
        surplus = {
            name: items.where(chosen[self.entity[items.owner]]).of(place)
            for name, items in self.surplus.items()
        }
        return replace(self._of_rows(chosen, rows), surplus=surplus, verified=self.verified)

    def _of_rows(self, chosen: Array, rows: Array) -> "Claims":
        return Claims(
            self.ids.filter(chosen),
            self.sources,
            (np.cumsum(chosen, dtype=np.int32) - 1)[self.entity[rows]],
            self.source[rows],
            {name: column.take(rows) for name, column in self.values.items()},
            None if self.row_numbers is None else self.row_numbers.take(rows),
        )

    def with_verified(self, verified: pa.Table) -> "Claims":
        """Add the user's checked values as the claims of one more source."""
        entity = pc.index_in(verified["entity"], self.ids)
        verified = verified.filter(pc.is_valid(entity))
        blank = pa.repeat("", verified.num_rows)
        return replace(
            self,
            sources=[*self.sources, unused_name("verified", self.sources)],
            entity=np.append(self.entity, to_numpy(entity.drop_null())),
            source=np.append(self.source, np.full(verified.num_rows, len(self.sources), np.int32)),
            values={
                name: pa.concat_arrays(
                    [column, whole(verified[name]) if name in verified.schema.names else blank]
                )
                for name, column in self.values.items()
            },
            verified=len(self.sources),
        )


def with_key_columns(table: pa.Table, entity: str, source: str, rows_before: int = 0) -> pa.Table:
    """Call these two columns `entity` and `source`; an attribute that has either name gets another."""
    names = table.column_names
    with at("give claims from `daqs dedupe`, or name the columns with --entity and --source"):
        keys = {find_name(entity, names, "column"): "entity", find_name(source, names, "column"): "source"}
    if len(keys) == 1:
        raise DaqsError("--entity and --source name the same column; name two columns")
    if (unnamed := pc.index(table[next(iter(keys))], "").as_py()) >= 0:
        raise DaqsError(
            f"row {rows_before + unnamed + 1} has no entity; give a row without duplicates an id of its own"
        )
    displaced = {name: unused_name(name, names) for name in keys.values()}
    return table.rename_columns([(displaced | keys).get(name, name) for name in names])


def has_row_numbers(table: pa.Table) -> bool:
    return "row" in table.column_names and bool(
        mask(pc.ascii_is_decimal(table["row"].cast(pa.string()))).all()
    )


def index_claims(table: pa.Table, numbered: bool = True) -> Claims:
    """Every column but `entity`, `source` and a `row` of numbers is an attribute.

    For a part of a table, `numbered` is `has_row_numbers` of the whole.
    """
    texts = parallel_map(lambda column: whole(column).cast(pa.string()).fill_null(""), table.columns)
    columns = dict(zip(table.column_names, texts, strict=True))
    (entity, ids), (source, sources) = parallel_map(
        sorted_codes, [columns.pop("entity"), columns.pop("source")]
    )
    row_numbers = columns.pop("row") if numbered and has_row_numbers(table) else None
    return Claims(ids, sources.to_pylist(), entity, source, columns, row_numbers)


def _are_plain_numbers(column: pa.Array) -> bool:
    if not mask(pc.ascii_is_decimal(column)).all():
        return False
    digits = to_numpy(pc.binary_length(column))
    return not ((digits > LONGEST_NUMBER) | (starting_with(column, b"0") & (digits > 1))).any()


def sorted_codes(column: pa.Array) -> tuple[Array, pa.Array]:
    """Like `encode`, with the values sorted. Shorter ones come first, so that 2 precedes 10."""
    if _are_plain_numbers(column):  # as numbers they sort five times faster
        numbers = to_numpy(column.cast(pa.int64()))
        if numbers.max(initial=0) <= DENSE_NUMBERS_PER_ROW * len(numbers):
            present = group_any(numbers, numbers.max(initial=0) + 1)
            return run_numbers(present)[numbers], pa.array(np.flatnonzero(present)).cast(pa.string())
        codes, distinct = encode(pa.array(numbers))
        order = np.argsort(to_numpy(distinct))
    else:
        codes, distinct = encode(column)
        names = pa.table({"length": pc.binary_length(distinct), "text": distinct})
        order = to_numpy(pc.sort_indices(names, [("length", "ascending"), ("text", "ascending")]))
    return ranks(order)[codes], distinct.take(order).cast(pa.string())
