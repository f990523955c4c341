"""Some rows of a CSV file that a run wrote, found without parsing the others."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, parallel_map, string_bytes
from daqs_cli.tables.read.files import parse_input
from daqs_cli.tables.table import AS_WRITTEN, Table

SEARCHED_BYTES = 1 << 20  # at once, so that the marks stay in the processor's cache


@dataclass(frozen=True)
class Lines:
    text: bytes
    starts: Array  # of the header and of each row, and the end of the text

    @classmethod
    def of(cls, path: Path) -> "Lines":
        text = path.read_bytes()
        data = np.frombuffer(text, np.uint8)

        def places(byte: bytes) -> Array:
            pieces = range(0, len(data) + 1, SEARCHED_BYTES)
            return np.concatenate(
                [np.flatnonzero(data[at : at + SEARCHED_BYTES] == ord(byte)) + at for at in pieces]
            )

        breaks, quotes = parallel_map(places, [b"\n", b'"'])
        return cls(text, np.append(0, breaks[np.searchsorted(quotes, breaks) % 2 == 0] + 1))

    def table(self, rows: Array) -> pa.Table:
        buffers = [None, pa.py_buffer(self.starts), pa.py_buffer(self.text)]
        lines = pa.Array.from_buffers(pa.large_binary(), len(self.starts) - 1, buffers)
        text = string_bytes(lines.take(np.append(0, rows + 1)).cast(pa.large_string()))[0].tobytes()
        found = parse_input(text, "claims", replace(AS_WRITTEN, delimiter=",", encoding="utf-8"), None)
        assert isinstance(found, Table)
        return found.data
