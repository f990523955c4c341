"""How a letter to several people is addressed: Cindy and Jose Bray."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, best_of, group_any, mask, run_numbers, run_starts, to_numpy
from daqs_cli.export.golden import Golden, numbered
from daqs_cli.folding import fold
from daqs_cli.hashing import hash_strings
from daqs_cli.patterns import matches
from daqs_cli.strings import concatenated, first_filled, join_filled, lengths, rewrite
from daqs_cli.types.filler import is_placeholder
from daqs_cli.types.headers import lists_in
from daqs_cli.types.lists import Items
from daqs_cli.types.person.parsing import PARTICLE, split_name

NAME_CLASSES = ("given_name", "family_name", "full_name")
FAMILY_NAME_FIRST = r"^[\p{Han}\p{Hangul}]+$"


def addressees(people: Golden, group: Array, count: int, named: Array) -> pa.Array:
    """For each of `count` groups, those of its people who are to be `named`, or else a firm's name."""
    given, family, suffix, title = _names(people)
    has_given, family_key = lengths(given) > 0, hash_strings(fold(family))
    of_family = numbered(group, family_key)
    # A bare surname adds nothing beside a whole name, nor does a name that two entities have.
    named = named & (
        has_given | ((family_key > 0) & ~group_any(of_family[has_given & named], len(group))[of_family])
    )
    rows = np.flatnonzero(named)
    person = numbered(of_family, hash_strings(fold(given)), hash_strings(fold(suffix)))
    rows = rows[np.unique(person[rows], return_index=True)[1]]

    in_full = (lengths(suffix) > 0) | matches(family, FAMILY_NAME_FIRST)  # these share no surname
    phrase = numbered(of_family, person * in_full + in_full)
    given = pc.if_else(has_given, given, title)
    order = pa.table({"group": group, "family": fold(family), "phrase": phrase, "given": fold(given)}).take(
        rows
    )
    rows = rows[to_numpy(pc.sort_indices(order, [(name, "ascending") for name in order.column_names]))]
    heads = run_starts(phrase[rows])
    conjunction, firsts = _conjunction(people), rows[heads]
    givens = _listed(run_numbers(heads), given.take(rows), int(heads.sum()), conjunction)
    surnames = family.take(firsts)
    phrases = pc.if_else(
        matches(surnames, FAMILY_NAME_FIRST),
        concatenated(surnames, givens),
        join_filled([givens, surnames, suffix.take(firsts)], " "),
    )
    # Those who share a surname come last, after a comma: Bo Lee, Ann and Cy Ray.
    is_several = np.bincount(run_numbers(heads)) > 1
    order = np.lexsort((is_several, group[firsts]))
    listed = _listed(group[firsts][order], phrases.take(order), count, conjunction, is_several[order])
    firms = people.first("organization")
    return first_filled(listed, firms.take(best_of(group, count, lengths(firms))))


def _conjunction(people: Golden) -> str:
    """In the language of the first header of a name that shows one."""
    said = (lists_in(column.name, "conjunctions") for column in people.of_class(*NAME_CLASSES))
    return min(next(filter(None, said), {"and"}))


def _names(people: Golden) -> list[pa.Array]:
    """The given name, family name, suffix and title of each."""
    labels = ("given_name", "family_name", "name_suffix", "honorific")
    parts, whole = (
        {label: _written(people.first(label)) for label in labels},
        _written(people.first("full_name")),
    )
    lacks_parts = (lengths(parts["given_name"]) == 0) & (lengths(parts["family_name"]) == 0)
    parts["family_name"] = join_filled([people.first(PARTICLE), _in_mixed_case(parts["family_name"])], " ")
    split = split_name(pc.if_else(lacks_parts, whole, ""))
    split["given_name"] = first_filled(split["given_name"], people.first("initial"))
    return [
        first_filled(parts[label], split[label])
        if label in labels[2:]
        else _in_mixed_case(first_filled(parts[label], split[label]))
        for label in labels
    ]


def _written(names: pa.Array) -> pa.Array:
    return pc.if_else(is_placeholder(names), "", pc.utf8_trim_whitespace(names))


def _in_mixed_case(names: pa.Array) -> pa.Array:
    """Two capitals may be initials, as in DJ."""
    return rewrite(
        names,
        mask(pc.utf8_is_lower(names)) | (mask(pc.utf8_is_upper(names)) & (lengths(names) > 2)),
        pc.utf8_title,
    )


def _listed(
    group: Array, texts: pa.Array, count: int, conjunction: str, has_and: Array | bool = False
) -> pa.Array:
    """As "A, B and C". `group` is sorted."""
    heads = run_starts(group)
    before = np.select([heads, np.roll(heads, -1) & np.logical_not(has_and)], ["", f" {conjunction} "], ", ")
    return Items(group, concatenated(pa.array(before, pa.string()), texts)).joined("", count)
