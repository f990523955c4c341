"""prepared.npz: what `lookup` and `explain` would else work out from the claims each time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa

from daqs_cli import __version__
from daqs_cli.arrays import string_bytes, strings_from_bytes, taken
from daqs_cli.match.prepare.fields import Field
from daqs_cli.match.prepare.records import PER_RECORD, Records
from daqs_cli.schema.model import Schema
from daqs_cli.tables.table import Table
from daqs_cli.threads import parallel_map
from daqs_cli.types.pairs import Values

LEAST_ROWS_STORED = 20_000  # fewer are prepared again in a fraction of a second
SAMPLED_ROWS = 10_000  # of all tables together; enough to show which words a column holds
LEAST_SAMPLED_ROWS = 50  # of each table


@dataclass(frozen=True)
class Prepared:
    records: Records  # all input rows as the matcher saw them
    samples: list[Table]  # to pair another file's columns with

    @classmethod
    def of(cls, records: Records, tables: Sequence[Table]) -> "Prepared":
        """The samples are evenly spaced in the order by content."""
        by_table = records.input_rows[np.argsort(records.sources, kind="stable")]
        wanted, start, samples = max(SAMPLED_ROWS // len(tables), LEAST_SAMPLED_ROWS), 0, []
        for table in tables:
            count = table.data.num_rows
            rows = by_table[start : start + count : count // wanted + 1] - start
            samples.append(Table(table.source, taken(table.data, rows)))
            start += count
        return cls(records, samples)

    def save(self, file: IO[bytes]) -> None:
        """Not compressed, since the file is there to save time."""
        arrays: dict[str, Any] = {name: getattr(self.records, name) for name in PER_RECORD}
        columns = {f"field_{at}": field.values.strings for at, field in enumerate(self.records.fields)}
        columns |= {
            f"sample_{at}": pa.chunked_array(
                [chunk for each in table.data.columns for chunk in each.chunks], pa.string()
            )
            for at, table in enumerate(self.samples)
        }
        for name, strings in columns.items():
            arrays[f"{name}_bytes"], arrays[f"{name}_offsets"] = string_bytes(strings)
        arrays |= {f"field_{at}_codes": field.codes for at, field in enumerate(self.records.fields)}
        np.savez(file, version=__version__, **arrays)

    @classmethod
    def load(cls, path: Path, layout: Records, schema: Schema) -> "Prepared | None":
        """None unless this version of daqs saved it: another may clean values differently."""

        def strings(name: str) -> pa.Array:
            found = strings_from_bytes(arrays[f"{name}_bytes"], arrays[f"{name}_offsets"])
            found.validate()
            return found

        def field(at: int, like: Field) -> Field:
            values = Values(strings(f"field_{at}"), like.values.corpus)
            return replace(like, values=values, codes=arrays[f"field_{at}_codes"])

        def sample(at: int, source: str) -> Table:
            cells, names = strings(f"sample_{at}"), schema.table(source).column_names
            rows = len(cells) // len(names)
            return Table(
                source, pa.table({name: cells.slice(place * rows, rows) for place, name in enumerate(names)})
            )

        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                if arrays["version"] != __version__:
                    return None
                fields = parallel_map(lambda each: field(*each), enumerate(layout.fields))
                records = replace(layout, fields=fields, **{name: arrays[name] for name in PER_RECORD})
                return cls(records, [sample(*each) for each in enumerate(schema)])
        except (OSError, EOFError, BadZipFile, KeyError, ValueError):
            return None
