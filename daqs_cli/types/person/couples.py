"""Two people in one name cell. The record stays one person's, and the other goes to a column of their own."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, pick, positions, put
from daqs_cli.folding import fold, squash
from daqs_cli.hashing import hash_strings, mix
from daqs_cli.patterns import Parts, any_of, extract, matches, take_out
from daqs_cli.strings import first_filled, join_filled, lengths
from daqs_cli.types.base import Abbreviation
from daqs_cli.types.kinds import holds_firm_word
from daqs_cli.types.layout import Columns, StackedRows
from daqs_cli.types.person.parsing import NameOrder, givenness, split_given_names, split_name
from daqs_cli.word_lists import word_list

PARTNER = "partner"
# Not y, e or i, which join the two surnames of one person.
AND = r"(?:\s*&\s*|\s+(?:\+|(?i:and|und|et|och|og|и))\s+)"


def _without_joint_title(names: pa.Array) -> tuple[pa.Array, pa.Array]:
    title = rf"(?i:{any_of(word_list('honorifics'))})\.?"
    return take_out(names, r"^\s*", rf"{title}{AND}{title}\s+", r"\S")


def split_with_partner(names: pa.Array, order: NameOrder) -> Parts:
    """The parts of the first person's name, and the second person's whole name as PARTNER."""
    parts = split_name(names, order) | {PARTNER: pa.repeat("", len(names))}
    rows = np.flatnonzero(matches(names, rf"\S{AND}\S"))
    household = any_of(word_list("household_words"))
    unsplit = holds_firm_word(names) | matches(names, rf"(?i)^\s*{household}\.?\s|\s{household}\s*$")
    if not len(rows):
        return _left_whole(parts, names, unsplit)
    rest, joint_title = _without_joint_title(names.take(rows))
    sides = extract(rest, rf"(?s)^(?P<one>.+?){AND}(?P<other>.+)$")
    one, other = split_name(first_filled(sides["one"], rest), order), split_name(sides["other"], order)
    two = lengths(sides["other"]) > 0
    # A lone word was read as a surname, as was the Ann of `Mary Ann & Bo Lee`.
    other_shares = two & (lengths(other["given_name"]) == 0)
    lone = two & (lengths(one["given_name"]) == 0)
    one_shares = two & ~other_shares & (lone | (givenness(one["family_name"]) > 1))
    firm = lone & (other_shares | (givenness(one["family_name"]) < 0) & (givenness(other["given_name"]) <= 0))
    for own, shares, spouse in ((one, one_shares, other), (other, other_shares, one)):
        given = join_filled([own["given_name"], own["family_name"]], " ")
        own["given_name"] = pc.if_else(shares, given, own["given_name"])
        own["family_name"] = pc.if_else(shares, spouse["family_name"], own["family_name"])
    one |= {PARTNER: _whole(other), "honorific": first_filled(joint_title, one["honorific"])}
    parts = {label: put(part, rows, one[label]) for label, part in parts.items()}
    unsplit[rows[firm]] = True
    return _left_whole(parts, names, unsplit)


def _left_whole(parts: Parts, names: pa.Array, unsplit: Array) -> Parts:
    """The name of a firm or a household goes where a surname would, as CRMs have it."""
    return {
        label: pc.if_else(unsplit, names if label == "family_name" else "", part)
        for label, part in parts.items()
    }


def _whole(parts: Parts) -> pa.Array:
    return join_filled(
        [parts[label] for label in ("honorific", "given_name", "family_name", "name_suffix")], " "
    )


@dataclass(frozen=True)
class OrderPartners:
    """Make all of an entity's rows about the same one of a couple: the one who also has rows alone."""

    columns: dict[str, str]  # by the class of the part

    def apply(self, values: Columns, claims: StackedRows) -> Columns:
        coupled = lengths(values[self.columns[PARTNER]]) > 0
        rows = np.flatnonzero(np.isin(claims.entity, claims.entity[coupled]))
        if not len(rows):
            return values
        own = {label: values[name].take(rows) for label, name in self.columns.items()}
        other, coupled = split_name(own[PARTNER], NameOrder.GIVEN_FIRST), coupled[rows]
        first, second = (
            hash_strings(squash(split_given_names(each["given_name"])["given_name"])) for each in (own, other)
        )
        entity = mix(claims.entity[rows])
        codes, people = encode(pa.array(entity + first))
        named = np.bincount(codes, np.where(coupled, 1, len(rows)))
        margin = pick(named, positions(pa.array(entity + second), people), 0) - named[codes]
        turn = coupled & ((margin > 0) | ((margin == 0) & (second > first)))
        joint = matches(own["honorific"], AND)
        other[PARTNER] = _whole(own | {"honorific": pc.if_else(joint, "", own["honorific"])})
        other["honorific"] = pc.if_else(joint, own["honorific"], other["honorific"])
        return values | {
            name: put(values[name], rows[turn], other[label].filter(turn))
            for label, name in self.columns.items()
        }


def _names_one(names: pa.Array) -> Array:
    one = ~matches(names, rf"\pL\.?{AND}\pL")
    one[~one] = ~matches(_without_joint_title(names.filter(~one))[0], AND)
    return one


def _is_one_of_couple(single: pa.Array, couple: pa.Array) -> Array:
    ignored = set(word_list("honorifics"))
    pairs = zip(fold(_without_joint_title(single)[0]).to_pylist(), fold(couple).to_pylist(), strict=True)
    return np.array([set(one.split()) - ignored <= set(both.split()) for one, both in pairs], bool)


ONE_OF_A_COUPLE = Abbreviation(_names_one, _is_one_of_couple)
