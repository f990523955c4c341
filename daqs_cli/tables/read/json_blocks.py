"""Large JSON and JSON Lines through Arrow's reader, a block of records at a time.

Arrow would turn 1.10 into 1.1 and refuse a column of both numbers and strings, so numbers, true and false
are put in quotes first. Each step errs only towards text that Arrow refuses, which Python then reads.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import json as arrow_json

from daqs_cli.arrays import strings_from_bytes
from daqs_cli.strings import concatenated
from daqs_cli.tables import limits
from daqs_cli.tables.json_text import json_values
from daqs_cli.threads import parallel_map

BLOCK_BYTES = 1_000_000  # small enough for the processor's cache
FIRST_BLOCK_BYTES = 20_000  # Arrow guesses types in this one, and the others are read with its columns
LONGEST_NUMBER = 40  # characters

OPENING = re.compile(rb"\s*(\[\s*)?(?=\{)")
BETWEEN_ITEMS = re.compile(rb"\}\s*,\s*\{")
BARE_VALUE = r"^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|NaN)$"
QUOTE, COLON, SPACE = b'": '

STARTS_VALUE, ENDS_VALUE = np.zeros((2, 256), bool)
STARTS_VALUE[list(b"-0123456789tfN")] = True
ENDS_VALUE[list(b",} \t\r\n")] = True

Columns = dict[tuple[str, ...], pa.ChunkedArray]


def read_blocks(text: bytes, name: str) -> tuple[Columns, str] | None:
    """Each column under its path of keys, and the format. None if the text is not for Arrow."""
    if not (opening := OPENING.match(text)):
        return None
    start, end, boundary = opening.end(), len(text), b"\n{"
    if opening[1]:
        end = text.rfind(b"]")
        between = BETWEEN_ITEMS.search(text, start, start + BLOCK_BYTES)
        if end < 0 or text[end + 1 :].strip() or not between:
            return None
        boundary = between[0]
    cuts = [start]
    while (
        found := text.find(boundary, cuts[-1] + (BLOCK_BYTES if cuts[1:] else FIRST_BLOCK_BYTES), end)
    ) > 0:
        cuts.append(found + len(boundary) - 1)
    if len(cuts) < 2:
        return None
    # A line break inside a string is invalid, so a boundary that is really text cannot pass unnoticed.
    parted = boundary.replace(b",", b"\n")

    def block(span: tuple[int, int]) -> bytes:
        lines = text[span[0] : span[1]]
        if not opening[1]:
            return lines
        return (lines if span[1] == end else lines.rstrip().removesuffix(b",")).replace(boundary, parted)

    spans = list(pairwise([*cuts, end]))
    try:
        first = block(spans[0])
        schema = pa.schema(as_text(pa.struct(parse(with_quotes(first), None).schema)))
        has_bare_values = len(with_quotes(first)) > len(first)
        parts = parallel_map(lambda span: read_block(block(span), schema, has_bare_values), spans)
        limits.check_shape(
            name, sum(map(len, parts)), len({key for part in parts for key in part.schema.names})
        )
        table = pa.concat_tables(parts, promote_options="permissive")
        return dict(flattened(table.column_names, table.columns, ())), "json" if opening[1] else "jsonl"
    except (pa.ArrowException, NotForArrow):
        return None


class NotForArrow(Exception):
    """The text has values that Arrow would not keep as they were written."""


def read_block(block: bytes, schema: pa.Schema, has_bare_values: bool) -> pa.Table:
    try:
        table = parse(with_quotes(block) if has_bare_values else block, schema)
        if table.schema == schema:
            return table
    except pa.ArrowInvalid:
        if has_bare_values:
            raise
    # New keys, or the first numbers. Arrow takes some strings for dates, so it must be told their type.
    block = with_quotes(block)
    return parse(block, pa.schema(as_text(pa.struct(parse(block, schema).schema))))


def parse(block: bytes, schema: pa.Schema | None) -> pa.Table:
    return arrow_json.read_json(
        pa.BufferReader(block),
        arrow_json.ReadOptions(use_threads=False, block_size=len(block) + 1),
        arrow_json.ParseOptions(explicit_schema=schema),
    )


def as_text(kind: pa.DataType, depth: int = 0) -> pa.DataType:
    """The type with strings for all its values. Lists must be of strings, as theirs got no quotes."""
    if depth > limits.NESTING:
        raise NotForArrow
    if pa.types.is_struct(kind):
        return pa.struct({field.name: as_text(field.type, depth + 1) for field in kind})
    if not pa.types.is_list(kind):
        return pa.string()
    if pa.types.is_nested(kind.value_type):
        raise NotForArrow
    return pa.list_(pa.string())


def with_quotes(block: bytes) -> bytes:
    """The block with quotes around each number, true and false that follows a key."""
    content = np.frombuffer(block, np.uint8)
    starts = np.flatnonzero(content[:-2] == COLON) + 1
    starts += content[starts] == SPACE
    starts = starts[STARTS_VALUE[content[starts]]]
    starts = starts[content[starts - 2 - (content[starts - 1] == SPACE)] == QUOTE]
    if not len(starts):
        return block
    ends, going = starts.copy(), np.arange(len(starts))
    for _ in range(LONGEST_NUMBER):
        ends[going] += 1
        if not len(going := going[~ENDS_VALUE[content.take(ends[going], mode="clip")]]):
            break
    # The text between the edges, as an array of strings, is joined with a quote at each edge.
    edges = np.concatenate([[0], np.column_stack([starts, ends]).ravel(), [len(block)]])
    if (np.diff(edges) < 0).any():
        raise NotForArrow
    pieces = strings_from_bytes(content, edges)
    values = pieces.take(np.arange(1, len(pieces), 2)).cast(pa.binary())
    if not pc.all(pc.match_substring_regex(values.unique(), BARE_VALUE)).as_py():
        raise NotForArrow
    return pc.binary_join(pa.ListArray.from_arrays([0, len(pieces)], pieces), '"').buffers()[2].to_pybytes()


def flattened(
    keys: list[str], columns: list[pa.ChunkedArray], path: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], pa.ChunkedArray]]:
    for key, column in zip(keys, columns, strict=True):
        if pa.types.is_list(column.type):
            yield (*path, key), pa.chunked_array(map(list_text, column.chunks), pa.string())
        elif not pa.types.is_struct(column.type):
            yield (*path, key), column
        elif column.type.num_fields:
            yield from flattened(column.type.names, column.flatten(), (*path, key))
        else:
            yield (*path, key), pa.chunked_array([pa.nulls(len(column), pa.string())])


def list_text(lists: pa.ListArray) -> pa.StringArray:
    items, quote = json_values(lists.values)
    items = pc.if_else(lists.values.is_null(), "null", concatenated(quote, items, quote))
    inner = pc.binary_join(pa.ListArray.from_arrays(lists.offsets, items), ", ")
    return pc.if_else(pc.equal(inner, ""), "", concatenated("[", inner, "]"))
