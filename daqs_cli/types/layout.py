"""Planning the layout of the golden records: later files' values move into the first file's columns.

Each type plans its own transforms. A value that would not fit stays where it is.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, mask, put
from daqs_cli.folding import squash
from daqs_cli.patterns import Parts, matches
from daqs_cli.strings import first_filled, join_filled, lengths
from daqs_cli.types.catalog import EVIDENCE, Column
from daqs_cli.types.filler import is_placeholder
from daqs_cli.types.headers import header_evidence, header_kinds, lists_in, words_in
from daqs_cli.word_lists import word_list

Columns = dict[str, pa.Array]
# The classes whose values come in kinds: a work phone, a home address, a passport number.
LABELLED = ("phone", "email", "url", "username", "identifier", "national_id", "street", "full_address")


class StackedRows(Protocol):
    """What a transform needs of `reconciliation.claims.Claims`."""

    @property
    def sources(self) -> list[str]: ...
    @property
    def source(self) -> Array: ...
    @property
    def entity(self) -> Array: ...
    @property
    def values(self) -> Mapping[str, pa.Array]: ...
    def filled(self, name: str) -> Array: ...
    def rows_of(self, sources: Iterable[str]) -> Array: ...
    def sources_of(self, name: str) -> Array: ...


class Transform(Protocol):
    def apply(self, values: Columns, claims: StackedRows) -> Columns: ...


@dataclass(frozen=True)
class Together:
    """Columns whose golden values come from one row."""

    columns: tuple[str, ...]
    shared: str  # that row's gaps are filled only from rows that have its value in this column
    led: bool = False  # the first column is decided alone, and the others follow it
    vague: tuple[str, ...] = ()  # a row that has only these, such as a state, displaces no other


@dataclass(frozen=True)
class Layout:
    """The columns of the golden records: names, addresses, dates and lists as the first file has them."""

    columns: Sequence[Column]
    transforms: Sequence[Transform]
    groups: Sequence[Together]
    date_orders: Mapping[str, str]
    separators: Mapping[str, str]
    amounts: Sequence[str]
    spare: frozenset[str]


@dataclass(frozen=True)
class Split:
    """Spread the cells of one column over the columns of their parts."""

    column: str
    split: Callable[[pa.Array], Parts]
    targets: Mapping[str, str]  # by the class of the part
    sources: frozenset[str] | None = None  # None for all
    keys: Mapping[str, Callable[[pa.Array], pa.Array]] = field(default_factory=dict)  # to compare a part by
    # Given the values, each row's entity and some rows, which of those to split.
    only: Callable[[Columns, Array, Array], Array] | None = None

    def apply(self, values: Columns, claims: StackedRows) -> Columns:
        wanted = claims.rows_of(claims.sources if self.sources is None else self.sources)
        rows = np.flatnonzero(wanted & (lengths(values[self.column]) > 0))
        if self.only:
            rows = rows[self.only(values, claims.entity, rows)]
        codes, distinct = encode(values[self.column].take(rows))
        # Filler is not split: "not known" is no first and last name.
        real = pc.if_else(is_placeholder(distinct), "", distinct)
        parts = {
            self.targets[label]: part.take(codes)
            for label, part in self.split(real).items()
            if label in self.targets
        }
        fits = (
            np.logical_or.reduce([lengths(part) > 0 for part in parts.values()]) | (lengths(real) == 0)[codes]
        )
        held = {name: values[name].take(rows) for name in parts if name != self.column}
        keys = {self.targets[label]: key for label, key in self.keys.items()}
        for name, present in held.items():
            key, both = keys.get(name, squash), (lengths(present) > 0) & (lengths(parts[name]) > 0)
            fits[both] &= mask(pc.equal(key(present.filter(both)), key(parts[name].filter(both))))
        moved = {self.column: pa.repeat("", len(rows))} | parts
        moved |= {name: first_filled(present, parts[name]) for name, present in held.items()}
        return values | {name: put(values[name], rows[fits], new.filter(fits)) for name, new in moved.items()}


@dataclass(frozen=True)
class Join:
    """Gather parts into one column: the parts of a phrase by spaces, the phrases by commas."""

    column: str
    phrases: tuple[tuple[str, ...], ...]

    def apply(self, values: Columns, claims: StackedRows) -> Columns:
        names = [name for phrase in self.phrases for name in phrase]
        offered = np.logical_or.reduce([lengths(values[name]) > 0 for name in names if name != self.column])
        rows = np.flatnonzero(offered & ((lengths(values[self.column]) == 0) | (self.column in names)))
        phrases = [join_filled([values[name].take(rows) for name in phrase], " ") for phrase in self.phrases]
        moved = dict.fromkeys(names, pa.repeat("", len(rows))) | {self.column: join_filled(phrases, ", ")}
        return values | {name: put(values[name], rows, new) for name, new in moved.items()}


def unused_name(name: str, taken: list[str]) -> str:
    options = (name if number == 1 else f"{name}_{number}" for number in range(1, len(taken) + 2))
    return next(option for option in options if option not in taken)


def is_main(column: Column) -> bool:
    """Not a maiden name, a place of birth, a bank's address, a parent's name or the like."""
    return not column.is_related and header_kinds(column.name).isdisjoint(word_list("distinct_header_kinds"))


class LayoutPlan:
    """The columns of the golden records, and which sources use each."""

    def __init__(self, claims: StackedRows, columns: Sequence[Column]) -> None:
        self.claims, self.columns = claims, list(columns)
        self.users = {column.name: claims.sources_of(column.name) for column in columns}
        self.spare: set[str] = set()  # columns that are written only if some value fits nowhere else
        self.date_orders: dict[str, str] = {}  # of each column of dates, once transformed
        self.separators: dict[str, str] = {}  # of each column of tags or notes
        self.amounts: list[str] = []  # the columns of money and totals

    def first_source(self, name: str) -> int:
        """The first file that uses a column. Where the rows were shuffled, it is known by its columns."""
        used = np.array(list(self.users.values()))
        skips_a_column = (used[1:] & ~used[:-1]).any(axis=0) | ~used[0]
        # A file may also skip a column by leaving it empty, so rows that come file by file are surer.
        skips_a_column &= np.count_nonzero(np.diff(self.claims.source)) >= len(self.claims.sources)
        sources = self.claims.source[self.users[name][self.claims.source]]
        return int(sources[np.argmin(skips_a_column[sources])])

    def mostly_filled(self, name: str) -> bool:
        filled = self.claims.filled(name)[self.users[name][self.claims.source]]
        return 2 * int(filled.sum()) > len(filled)

    def own_and_others(self, labels: Sequence[str]) -> tuple[dict[str, str], list[tuple[str, str]]]:
        """The first file's columns by class, and the classes and names of those it lacks.

        Only a source's first column of a class counts: a second name or address is another one.
        """
        found: list[tuple[str, str]] = []
        taken: dict[str, Array] = {label: np.zeros(len(self.claims.sources), bool) for label in labels}
        for column in self.columns:
            label, users = column.label or "", self.users[column.name]
            if (
                label in labels
                and column.role == EVIDENCE
                and is_main(column)
                and (users & ~taken[label]).any()
            ):
                if not (users & taken[label]).any():
                    found.append((label, column.name))
                taken[label] |= users
        first = self.first_source(found[0][1]) if found else 0
        own = {label: name for label, name in found if self.users[name][first]}
        return own, [(label, name) for label, name in found if name not in own.values()]

    def split(self, name: str, split: Callable[[pa.Array], Parts], parts: Sequence[str]) -> Split:
        self.spare.add(name)
        targets = {part: self.column_for(part) for part in parts}
        for target in targets.values():
            self.users[target] = self.users[target] | self.users[name]
        return Split(name, split, targets)

    def column_for(self, label: str) -> str:
        """The first column of a class that is about the entity itself; a new one if there is none."""
        new = Column.of(label, label)
        found = [
            column
            for column in self.columns
            if column.label == label and column.role == new.role and is_main(column)
        ]
        return found[0].name if found else self.spare_column(new)

    def spare_column(self, column: Column) -> str:
        """Add a column, which is written only if it gets a value. Returns its name."""
        name = unused_name(column.name, list(self.users))
        self.columns.append(replace(column, name=name))
        self.users[name] = np.zeros(len(self.claims.sources), bool)
        self.spare.add(name)
        return name

    def join(self, column: str, phrases: list[list[str]]) -> Join:
        self.spare |= {name for phrase in phrases for name in phrase if name and name != column}
        return Join(column, tuple(tuple(filter(None, phrase)) for phrase in phrases if any(phrase)))

    def source_names(self, sources: Array) -> frozenset[str]:
        return frozenset(compress(self.claims.sources, sources))

    def sources_that_mostly(self, name: str, pattern: str) -> Array:
        surplus = 2 * matches(self.claims.values[name], pattern) - self.claims.filled(name)
        return np.bincount(self.claims.source, surplus, len(self.claims.sources)) > 0

    def mostly(self, name: str, pattern: str) -> bool:
        """Whether most of the values that a column has from its first source match."""
        return name in self.claims.values and bool(
            self.sources_that_mostly(name, pattern)[self.first_source(name)]
        )


def labelled_values(plan: LayoutPlan) -> Iterator[Together]:
    """`Phone 1 - Type` goes with `Phone 1 - Value`: the nearest header that has its other words."""
    names = [column.name for column in plan.columns]
    words = {name: set(words_in(name)) for name in names}
    labels = [name for name in names if "label" in lists_in(name, "merging")]
    values = [c.name for c in plan.columns if c.label in LABELLED and c.name not in labels]
    for label in labels:
        subject = {word for word in words[label] if "label" not in lists_in(word, "merging")}
        options = [
            name
            for name in values
            if subject and subject <= words[name] and (plan.users[name] & plan.users[label]).any()
        ]
        if not options and subject.isdisjoint("23456789"):  # the value's column has an earlier file's name
            named = header_evidence(label)
            kin = [c.name for c in plan.columns if c.name in values and c.label in named]
            options = [name for name in kin if (plan.users[name] & plan.users[label]).any()][:1]
        if options:
            value = min(
                options, key=lambda name: (len(words[name]), abs(names.index(name) - names.index(label)))
            )
            yield Together((value, label), shared=value, led=True)
