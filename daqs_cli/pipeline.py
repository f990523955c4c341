"""The stages in their order, as the commands share them."""

from collections.abc import Callable
from typing import Any

from daqs_cli.align.pairing import pair_columns
from daqs_cli.classify.stages import classify_document
from daqs_cli.tables.table import Table


def infer_schema(document: dict[str, Any], tables: Callable[[], list[Table]]) -> dict[str, Any]:
    """Classify whatever the document leaves open, then pair the columns of different tables."""
    return pair_columns(classify_document(document, tables), document, tables)
