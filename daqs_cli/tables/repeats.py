"""Header rows in the middle of a table, as files that were pasted together have."""

import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.tables.spread import in_parts
from daqs_cli.tables.table import Table


def repeated_headers(table: Table) -> int:
    return sum(in_parts(table.data, _rows_like_header)) if table.reading.header else 0


def _rows_like_header(data: pa.Table) -> int:
    """Two columns are proof enough, and the later ones may have been renamed."""
    for name in data.column_names[:2]:
        data = data.filter(pc.equal(data[name], name))
    return data.num_rows
