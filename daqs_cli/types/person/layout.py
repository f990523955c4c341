"""Bring the names of all files into the layout of the first: whole or in parts, and in its order."""

import string
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, pick, positions, put, string_bytes
from daqs_cli.folding import squash
from daqs_cli.hashing import hash_strings, mix
from daqs_cli.patterns import Parts, extract, matches
from daqs_cli.strings import join_filled, lengths
from daqs_cli.types.catalog import CARRIED, EVIDENCE, Column
from daqs_cli.types.filler import is_placeholder
from daqs_cli.types.headers import header_kinds
from daqs_cli.types.layout import Columns, Join, LayoutPlan, Split, StackedRows, Together, Transform, is_main
from daqs_cli.types.person.couples import AND, PARTNER, OrderPartners, split_with_partner
from daqs_cli.types.person.measures import nickname_groups
from daqs_cli.types.person.named_emails import NAME_LABELS
from daqs_cli.types.person.parsing import (
    NAME_PARTS,
    PARTICLE,
    NameOrder,
    givenness,
    name_orders,
    split_given_names,
    split_name,
    split_particles,
    split_surnames,
)

THREE_WORDS = r"^\s*(?P<first>[^\s,]+)\s+(?P<middle>[^\s,]+)\s+(?P<last>[^\s,]+)\s*$"


@dataclass(frozen=True)
class Reorder:
    """Turn some sources' whole names from `First Last` into `Last, First`, or back."""

    column: str
    inverted: bool
    sources: frozenset[str]

    def apply(self, values: Columns, claims: StackedRows) -> Columns:
        names = values[self.column]
        rows = np.flatnonzero(claims.rows_of(self.sources) & (matches(names, ",") != self.inverted))
        parts = split_name(names.take(rows), NameOrder.GIVEN_FIRST)
        given = join_filled([parts["honorific"], parts["given_name"]], " ")
        family = join_filled([parts["family_name"], parts["name_suffix"]], " ")
        turned = join_filled([family, given], ", ") if self.inverted else join_filled([given, family], " ")
        intact = (lengths(squash(turned)) == lengths(squash(names.take(rows)))) & ~is_placeholder(
            names.take(rows)
        )
        return values | {self.column: put(names, rows[intact], turned.filter(intact))}


@dataclass(frozen=True)
class Unswap:
    """Turn round swapped given and family names, which would else merge into "Ida Ida".

    Only where another row of the entity has the same two names the other way round.
    """

    given: str
    family: str
    names: pa.Array  # those of the sample, squashed
    given_surplus: Array  # how much oftener each is a given name there than a family name

    def apply(self, values: Columns, claims: StackedRows) -> Columns:
        rows = np.flatnonzero(np.bincount(claims.entity)[claims.entity] > 1)
        rows = rows[
            _may_be_mirrored(
                claims.entity[rows], *(_initials(values[name], rows) for name in (self.given, self.family))
            )
        ]
        given, family = values[self.given].take(rows), values[self.family].take(rows)
        entity, first, last = (
            mix(claims.entity[rows]),
            hash_strings(squash(given)),
            hash_strings(squash(family)),
        )
        pair, pairs = encode(pa.array(mix(entity + first) + last))
        mirror = positions(pa.array(mix(entity + last) + first), pairs)
        at = np.flatnonzero((mirror >= 0) & (mirror != pair))
        if not len(at):
            return values
        given, family, counts = given.take(at), family.take(at), np.bincount(pair)
        margin = counts[pair[at]] - counts[mirror[at]]
        # The entity's commoner order is right; failing that, the first of these to favour one.
        for score in (givenness, self._surplus_of, _has_nicknames):
            tied = margin == 0
            margin[tied] = score(given.filter(tied)) - score(family.filter(tied))
        wrong = margin < 0
        return values | {
            self.given: put(values[self.given], rows[at[wrong]], family.filter(wrong)),
            self.family: put(values[self.family], rows[at[wrong]], given.filter(wrong)),
        }

    def _surplus_of(self, names: pa.Array) -> Array:
        return pick(self.given_surplus, positions(squash(names), self.names), 0)


def _initials(names: pa.Array, rows: Array) -> Array:
    """A bit for the first letter of each of these names; all bits if it starts with no plain letter."""
    data, offsets = string_bytes(names)
    bits = np.full(256, np.iinfo(np.uint32).max, np.uint32)
    for letters in (string.ascii_lowercase, string.ascii_uppercase):
        bits[list(letters.encode())] = 1 << np.arange(len(letters))
    starts = offsets[rows]
    return bits[np.append(data, np.uint8(0))[starts] * (offsets[rows + 1] > starts)]


def _may_be_mirrored(entity: Array, first: Array, last: Array) -> Array:
    """Whether the initials of each row stand the other way round in its entity, which spares most rows."""
    firsts, lasts = np.zeros((2, entity.max(initial=0) + 1), np.uint32)
    np.bitwise_or.at(firsts, entity, first)
    np.bitwise_or.at(lasts, entity, last)
    return (first & lasts[entity] > 0) & (last & firsts[entity] > 0)


def learn_unswap(sample: StackedRows, given: str, family: str) -> Unswap:
    codes, names = encode(squash(pa.concat_arrays([sample.values[given], sample.values[family]])))
    as_given, as_family = (np.bincount(half, minlength=len(names)) for half in np.split(codes, 2))
    return Unswap(given, family, names, as_given - as_family)


def _has_nicknames(names: pa.Array) -> Array:
    """The commonest names are in all dictionaries, but only given names have nicknames."""
    listed = [name for group in nickname_groups() for name in group]
    return (positions(squash(names), squash(pa.array(listed))) >= 0).astype(int)


def _shown_in_order(
    order: NameOrder, column: str, parts: Mapping[str, str], values: Columns, entity: Array, rows: Array
) -> Array:
    """Which names of three words are in this order, to judge by the parts in their entity's other rows."""
    shown = (np.bincount(entity)[entity[rows]] > 1) & matches(values[column].take(rows), THREE_WORDS)
    words = extract(values[column].take(rows[shown]), THREE_WORDS)
    given, family = ("first", "last") if order == NameOrder.GIVEN_FIRST else ("middle", "first")

    def keys(at: Array, given: pa.Array, family: pa.Array) -> Array:
        return mix(mix(entity[at]) + hash_strings(squash(given))) + hash_strings(squash(family))

    known = np.flatnonzero(np.isin(entity, entity[rows[shown]]))
    held = keys(known, values[parts["given_name"]].take(known), values[parts["family_name"]].take(known))
    shown[shown] = np.isin(keys(rows[shown], words[given], words[family]), held)
    return shown


def plan_names(plan: LayoutPlan) -> Iterator[Transform]:
    """Whole names are split if the first file has parts; parts are joined if it has whole names."""
    own, others = plan.own_and_others(NAME_LABELS)
    claims = plan.claims
    if "given_name" in own or "family_name" in own:
        for name in [name for label, name in others if label == "full_name"]:
            split = plan.split(name, split_name, NAME_PARTS)
            partner = plan.spare_column(replace(Column.of(PARTNER, "full_name"), role=CARRIED))
            split = replace(split, targets={**split.targets, PARTNER: partner})
            orders = np.array(name_orders(claims.values[name], claims.source, len(claims.sources)))
            for order in (NameOrder.GIVEN_FIRST, NameOrder.FAMILY_FIRST):
                shown = partial(_shown_in_order, order, name, split.targets)
                others_way = (orders == NameOrder.FAMILY_FIRST) != (order == NameOrder.FAMILY_FIRST)
                if (sources := plan.users[name] & others_way).any():
                    in_order = partial(split_with_partner, order=order)
                    yield replace(split, split=in_order, sources=plan.source_names(sources), only=shown)
            for order in np.unique(orders):
                in_order = partial(split_with_partner, order=NameOrder(order))
                yield replace(split, split=in_order, sources=plan.source_names(orders == order))
            yield OrderPartners(dict(split.targets))
        yield from _second_names(plan, own)
        yield from _particles(plan, own.get("family_name"))
        if "given_name" in own and "family_name" in own:
            yield learn_unswap(claims, own["given_name"], own["family_name"])
    elif whole := own.get("full_name"):
        inverted = plan.sources_that_mostly(whole, ",")
        first = inverted[plan.first_source(whole)]
        if (differing := plan.users[whole] & (inverted != first)).any():
            yield Reorder(whole, bool(first), plan.source_names(differing))
        parts = dict(reversed(others))
        given, family = parts.get("given_name", ""), parts.get("family_name", "")
        if given and family:
            yield from _particles(plan, family, apart=False)
            for column in plan.columns:
                if column.label == "initial" and is_main(column):
                    yield Join(given, ((column.name,),))  # where the given name is missing
            yield plan.join(whole, [[family], [given]] if first else [[given, family]])


def _second_names(plan: LayoutPlan, own: dict[str, str]) -> Iterator[Split]:
    """Where the first file has a column for middle names or second surnames, the others' go there too."""
    for label, part, split in (
        ("given_name", "middle_name", _split_given_names),
        ("family_name", "second_surname", split_surnames),
    ):
        first = own.get(label)
        second = next((c.name for c in plan.columns if c.name != first and _is_second(plan, c, label)), None)
        if first and second and plan.users[second][plan.first_source(first)]:
            yield Split(first, split, {label: first, part: second}, plan.source_names(~plan.users[second]))


def _particles(plan: LayoutPlan, family: str | None, apart: bool = True) -> Iterator[Transform]:
    """`van der` stays in a column of its own only if the first file has one."""
    particle = next((column.name for column in plan.columns if column.label == PARTICLE), None)
    if not (particle and family):
        return
    if apart and plan.users[particle][plan.first_source(family)]:
        targets = {PARTICLE: particle, "family_name": family}
        yield Split(family, split_particles, targets, plan.source_names(~plan.users[particle]))
    else:
        yield plan.join(family, [[particle, family]])


def surnames_and_particles(plan: LayoutPlan) -> Iterator[Together]:
    family = plan.own_and_others(NAME_LABELS)[0].get("family_name")
    particles = [column.name for column in plan.columns if column.label == PARTICLE]
    if family and particles:
        yield Together((family, particles[0]), shared=family, led=True)


def _split_given_names(names: pa.Array) -> Parts:
    """`Ann & Bo` has no middle name."""
    couple, parts = matches(names, AND), split_given_names(names)
    return {
        "given_name": pc.if_else(couple, names, parts["given_name"]),
        "middle_name": pc.if_else(couple, "", parts["middle_name"]),
    }


def _is_second(plan: LayoutPlan, column: Column, label: str) -> bool:
    """Not a nickname or a maiden name, which few rows have."""
    if column.label != label or column.role != EVIDENCE or column.name not in plan.claims.values:
        return False
    kinds = header_kinds(column.name)
    return "middle" in kinds or (not kinds and plan.mostly_filled(column.name))
