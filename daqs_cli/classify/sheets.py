"""Which sheets of a workbook belong to the list: not its summary, nor a list of prices."""

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import whole
from daqs_cli.patterns import matches
from daqs_cli.strings import lengths
from daqs_cli.tables.partitioned import rows_at_hand
from daqs_cli.tables.table import Table
from daqs_cli.types.headers import WORD_WEIGHTS, header_evidence

SAMPLED_ROWS = 200  # show what a column holds
MOST = 0.5  # of a column's values
CONTACT_CLASSES = ("given_name", "family_name", "full_name", "email", "phone", "street")
EMAIL = r"^\s*[^@\s]+@[^@\s]+\.\w+\s*$"
FIGURE = r"^\W*\d{1,6}(?:[.,]\d+)?\W*$"  # a count or an amount, and no phone number


def sheets_of_the_list(first: Table) -> list[Table]:
    """The first table, those with its columns, and those of other contacts."""
    others = [table for table in first.other_sheets.values() if table and table.data.num_rows]
    wanted = [table for table in others if _has_columns_of(first, table) or _lists_contacts(table)]
    is_summary = any(map(_lists_contacts, wanted)) and not _lists_contacts(first) and _holds_figures(first)
    return list(filter(_lists_contacts, wanted)) if is_summary else [first, *wanted]


def _has_columns_of(first: Table, table: Table) -> bool:
    """Most of them, since the sheet of a later year may have gained some."""
    ours, theirs = ({name.casefold() for name in each.data.column_names} for each in (first, table))
    return table.reading.header and len(ours & theirs) > MOST * max(len(ours), len(theirs))


def _lists_contacts(table: Table) -> bool:
    columns = _samples(table)
    named = [header_evidence(name) for name, cells in columns.items() if _share(cells, FIGURE) < MOST]
    # `Name` alone may head products, but not beside a town or an address.
    suggested = {label for evidence in named for label in evidence}
    return (
        any(evidence.get(label, 0) >= WORD_WEIGHTS.part for evidence in named for label in CONTACT_CLASSES)
        or ("organization" in suggested and bool(suggested & {"city", "full_address"}))
        or any(_share(cells, EMAIL) > MOST for cells in columns.values())
    )


def _holds_figures(table: Table) -> bool:
    """Beside at most one column of labels."""
    return sum(_share(cells, FIGURE) < MOST for cells in _samples(table).values()) <= 1


def _samples(table: Table) -> dict[str, pa.Array]:
    rows = rows_at_hand(table.data, SAMPLED_ROWS)
    return {name: whole(rows[name][:SAMPLED_ROWS]) for name in rows.column_names}


def _share(cells: pa.Array, pattern: str) -> float:
    return matches(cells, pattern).sum() / max(np.count_nonzero(lengths(cells)), 1)
