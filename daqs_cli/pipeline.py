"""The stages in their order, as the commands share them. Each runs where the rows of its tables are."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from daqs_cli.align.attributes import stack_claims
from daqs_cli.align.pairing import pair_columns
from daqs_cli.arrays import Array
from daqs_cli.classes.schema import Schema
from daqs_cli.classify.stages import classify_document
from daqs_cli.tables.spread import Spread
from daqs_cli.tables.table import Table

if TYPE_CHECKING:
    import pyarrow as pa

    from daqs_cli.match.store import Store

# Spread tables are classified on samples of about this many rows in all, and at least this many of each.
SAMPLED_ROWS, LEAST_SAMPLED_ROWS = 100_000, 5_000


def at_hand(tables: Callable[[], list[Table]]) -> Callable[[], list[Table]]:
    """The tables, with a sample in place of each that is spread."""

    @cache
    def sampled() -> list[Table]:
        rows = max(SAMPLED_ROWS // len(tables()), LEAST_SAMPLED_ROWS)
        return [replace(t, data=t.data.sample(rows)) if isinstance(t.data, Spread) else t for t in tables()]

    return sampled


def infer_schema(document: dict[str, Any], tables: Callable[[], list[Table]]) -> dict[str, Any]:
    """Classify whatever the document leaves open, then pair the columns of different tables."""
    tables = at_hand(tables)
    return pair_columns(classify_document(document, tables), document, tables)


def store_of(tables: Sequence[Table], schema: Schema) -> Store:
    """The rows as records, ready to match."""
    if isinstance(tables[0].data, Spread):
        from daqs_cli.scale.preparing import prepare_store

        return prepare_store(tables, schema)
    from daqs_cli.match.records import prepare_records
    from daqs_cli.match.store import InMemory

    return InMemory(prepare_records(tables, schema))


def claims_of(tables: Sequence[Table], schema: Schema, entities: Array) -> pa.Table | Spread:
    if isinstance(tables[0].data, Spread):
        from daqs_cli.scale.claims import spread_claims

        return spread_claims(tables, schema, entities)
    return stack_claims(tables, schema, entities)
