"""Some rows of a CSV file that a run wrote, read without parsing or keeping the others."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array
from daqs_cli.runs.transaction import READ_BYTES, checksum_of
from daqs_cli.tables.read.files import parse_input
from daqs_cli.tables.table import AS_WRITTEN, Table


@dataclass(frozen=True)
class Lines:
    starts: Array  # of the header and of each row, and the end of the file
    checksum: str
    modified: int  # the file's time when it was scanned

    @classmethod
    def of(cls, path: Path) -> "Lines":
        modified, starts = path.stat().st_mtime_ns, [np.zeros(1, int)]

        def scanned(pieces: Iterator[bytes]) -> Iterator[bytes]:
            before = quotes_before = 0
            for piece in pieces:
                breaks, quotes = (np.flatnonzero(np.frombuffer(piece, np.uint8) == mark) for mark in b'\n"')
                starts.append(breaks[(np.searchsorted(quotes, breaks) + quotes_before) % 2 == 0] + before + 1)
                before, quotes_before = before + len(piece), quotes_before + len(quotes)
                yield piece

        with path.open("rb") as file:
            checksum = checksum_of(scanned(iter(partial(file.read, READ_BYTES), b"")))
        return cls(np.concatenate(starts), checksum, modified)

    def table(self, rows: Array, path: Path) -> pa.Table | None:
        """None if the file has been saved since."""
        if path.stat().st_mtime_ns != self.modified:
            return None
        lines, text = np.append(0, rows + 1), []
        with path.open("rb") as file:
            for start, end in zip(self.starts[lines].tolist(), self.starts[lines + 1].tolist(), strict=True):
                file.seek(start)
                text.append(file.read(end - start))
        found = parse_input(
            b"".join(text), str(path), replace(AS_WRITTEN, delimiter=",", encoding="utf-8"), None
        )
        return found.data if isinstance(found, Table) else None
