"""Writing values as one source does: its words for yes and no, its regions, tags and phones."""

import re
from itertools import count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, commonest_first, encode, mask, positions, string_bytes, strings_from_bytes
from daqs_cli.folding import squash
from daqs_cli.patterns import matches
from daqs_cli.reconciliation.consent.wording import opposite
from daqs_cli.strings import concatenated, holding, lengths, rewrite
from daqs_cli.types.catalog import CONSENT, Column
from daqs_cli.types.consent.answers import is_plain_answer, read_flag
from daqs_cli.types.consent.says import Says
from daqs_cli.types.filler import is_placeholder
from daqs_cli.types.lexicon import is_listed
from daqs_cli.types.lists import kind_of_list
from daqs_cli.types.person.parsing import split_name
from daqs_cli.types.phones import calling_codes
from daqs_cli.types.registry import clean

LISTED_CLASSES = ("region", "country", "gender", "honorific", "category")  # mostly chosen from a list
HABIT_SHARE = 0.5  # of a column's values, which must be written one way for that to be the source's habit


def as_the_source_writes(column: Column, values: pa.Array, own: pa.Array, written: pa.Array) -> pa.Array:
    """The source has `written` in that column, which is plainly `own`. What has no example there stays."""
    codes, distinct = encode(values)
    if column.role == CONSENT or column.label == "boolean":
        distinct = _answers(column.name if column.role == CONSENT else "", distinct, commonest_first(own))
    elif kind_of_list(column) == "tags" and _is_habit(written, '^".*"$'):
        quoted = concatenated('"', pc.replace_substring_regex(distinct, r'"?\s*[,;|]\s*"?', '","'), '"')
        distinct = pc.if_else(lengths(distinct) > 0, pc.replace_substring_regex(quoted, '^""|""$', '"'), "")
    elif column.label in LISTED_CLASSES:
        known = commonest_first(own)
        distinct = _by_example(distinct, clean(column.measure, distinct), known, clean(column.measure, known))
        if column.label in ("region", "country") and _is_habit(own, "^[A-Z]{2}$"):
            as_codes = pc.utf8_upper(clean(column.measure, distinct).fill_null(""))
            distinct = pc.if_else(lengths(as_codes) == 2, as_codes, distinct)
    elif column.label in ("street", "full_address") and not holding(own, "\n").any():
        distinct = pc.replace_substring_regex(distinct, r"\s*\n\s*", ", ")
    elif column.label == "phone":
        distinct = _phones(distinct, own)
    elif column.label in ("given_name", "family_name", "full_name") and _is_habit(own, r"^\p{Lu}\p{Ll}"):
        distinct = rewrite(distinct, _are_shouted_names(column.label, distinct, own), pc.utf8_title)
    if column.label in ("email", "phone"):
        distinct = pc.if_else(_are_filler(column.label, distinct), "", distinct)
    return distinct.take(codes)


def _are_shouted_names(label: str, values: pa.Array, own: pa.Array) -> Array:
    """Another source's. Capitals that no dictionary holds may be initials or a firm's."""
    shouted = mask(pc.utf8_is_upper(values)) & (lengths(values) > 2) & ~mask(pc.is_in(values, own))
    names = values.filter(shouted)
    if label == "full_name":
        names, label = split_name(names)["given_name"], "given_name"
    shouted[shouted] = is_listed(squash(names), label)
    return shouted


def _are_filler(label: str, values: pa.Array) -> Array:
    """Also what only has the shape of an address or a number: none@none.com, (000) 000-0000."""
    has_shape = matches(values, "@" if label == "email" else r"^[^1-9\pL]*$")
    return is_placeholder(values) | has_shape & mask(clean(label, values).is_null())


def _is_habit(values: pa.Array, pattern: str) -> bool:
    return bool(matches(values, pattern).sum() > HABIT_SHARE * np.count_nonzero(lengths(values)))


def _by_example(values: pa.Array, keys: pa.Array, examples: pa.Array, example_keys: pa.Array) -> pa.Array:
    """Each value as the first example with its key."""
    at = positions(keys, example_keys)
    return pc.coalesce(examples.take(pa.array(at, mask=(at < 0) | mask(keys.is_null()))), values)


def _answers(header: str, values: pa.Array, examples: pa.Array) -> pa.Array:
    words = [word for word in examples.to_pylist() if is_plain_answer(word)]
    known = pa.array([*words, *filter(None, map(opposite, words))], pa.string())
    said = read_flag(header, values)
    meanings = pa.array(said, mask=np.isin(said, [Says.NOTHING, Says.UNKNOWN]))
    return _by_example(values, meanings, known, pa.array(read_flag(header, known)))


def _shapes(values: pa.Array) -> pa.Array:
    """With 0 for every digit."""
    data, offsets = string_bytes(values)
    return strings_from_bytes(np.where((data > ord("0")) & (data <= ord("9")), ord("0"), data), offsets)


def _phones(values: pa.Array, own: pa.Array) -> pa.Array:
    """In the shape that most of the source's numbers have, where that is surely the same number."""
    own = own.filter(lengths(own) > 0)
    shapes = _shapes(own)
    if not len(own) or not _is_habit(shapes, f"^{re.escape(shape := commonest_first(shapes)[0].as_py())}$"):
        return values
    own, stated = own.filter(pc.equal(shapes, shape)), calling_codes(values).fill_null("")
    # A country's code is added or dropped only where no number names another country.
    countries = commonest_first(pa.concat_arrays([stated, calling_codes(own).fill_null("")]))
    if len(countries) > 1:
        country, is_sure = stated, (lengths(stated) > 0) == shape.startswith("+")
    else:
        country, is_sure = "".join(countries.to_pylist()), np.ones(len(values), bool)
    keys = clean("phone", values).fill_null("")
    numerals = concatenated(country if shape.startswith("+") else "0" * _is_habit(own, r"^\(?0"), keys)
    places = count()
    parts = [
        pc.utf8_slice_codeunits(numerals, (at := next(places)), at + 1) if mark == "0" else mark
        for mark in shape
    ]
    shaped = concatenated(pa.repeat("", len(values)), *parts)
    is_sure &= (lengths(numerals) == shape.count("0")) & mask(pc.equal(keys, clean("phone", shaped)))
    return pc.if_else(is_sure & ~matches(values, r"[\pL#]"), shaped, values)
