"""Merging people's names: the best spelling, and the short forms that lose to a full one."""

from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask
from daqs_cli.folding import fold, squash
from daqs_cli.patterns import any_of, matches
from daqs_cli.strings import lengths
from daqs_cli.types.base import Abbreviation, ValueType, case_ranks
from daqs_cli.types.person.couples import ONE_OF_A_COUPLE
from daqs_cli.types.person.others import unnamed_children
from daqs_cli.types.person.parsing import (
    NameOrder,
    split_name,
)
from daqs_cli.types.person.pieces import title_pieces
from daqs_cli.word_lists import word_list

INVERTED = r"^\s*[^\s,]+\s*,"  # but not "Ann Lee, Jr."
# A capital after such a prefix was typed on purpose; "proper case" functions flatten it.
INNER_CAPITAL = r"\b(?:Ma?c|D[aeiu]|L[ae]|Fitz|[OD]['’])\p{Lu}\p{Ll}"
ONE_WORD_OR_AN_INITIAL = r"^\s*\S+\s*$|^\s*\pL[\s.]|[\s.]\pL\.?\s*$"


def _surname_case_ranks(names: pa.Array) -> Array:
    return case_ranks(names) + matches(names, INNER_CAPITAL)


def _shortens_name(short: pa.Array, full: pa.Array) -> Array:
    (given, family), (full_given, full_family) = _names(short), _names(full)
    alone = (lengths(given) == 0) & (_same(family, full_given) | _same(family, full_family))
    fits = _stands_for(given, full_given) & _stands_for(family, full_family)
    fits |= _stands_for(given, full_family) & _stands_for(family, full_given)
    return (alone | fits) & (lengths(given) + lengths(family) < lengths(full_given) + lengths(full_family))


def _names(values: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The first given name and the family name."""
    parts = split_name(values, NameOrder.GIVEN_FIRST)
    given = pc.list_element(pc.split_pattern(fold(parts["given_name"]), " ", max_splits=1), 0)
    return given, fold(parts["family_name"])


def _same(one: pa.Array, other: pa.Array) -> Array:
    return mask(pc.equal(one, other))


def _stands_for(word: pa.Array, full: pa.Array) -> Array:
    return _same(word, full) | _same(word, pc.utf8_slice_codeunits(full, 0, 1))


def _is_unnamed(given: pa.Array) -> Array:
    """Baby Girl, until she has a name."""
    return _where_a_child(given, lambda some: unnamed_children(some)[0])


def _is_unnamed_in_full(names: pa.Array) -> Array:
    return _where_a_child(names, lambda some: _is_unnamed(split_name(some)["given_name"]))


def _where_a_child(names: pa.Array, test: Callable[[pa.Array], Array]) -> Array:
    found = matches(squash(names), any_of(word_list("unnamed_children")))
    found[found] = test(names.filter(found))
    return found


TYPES = {
    "given_name": ValueType(
        abbreviations=(ONE_OF_A_COUPLE,), impersonal=_is_unnamed, has_typos=True, dictionaries=("given_name",)
    ),
    "family_name": ValueType(case_ranks=_surname_case_ranks, has_typos=True, dictionaries=("family_name",)),
    "full_name": ValueType(
        case_ranks=_surname_case_ranks,
        inverted=INVERTED,
        impersonal=_is_unnamed_in_full,
        abbreviations=(
            ONE_OF_A_COUPLE,
            Abbreviation(lambda names: matches(names, ONE_WORD_OR_AN_INITIAL), _shortens_name),
        ),
        has_typos=True,
        dictionaries=("given_name", "family_name"),
    ),
    "honorific": ValueType(pieces=title_pieces),
}
