"""Where delimited text can be cut into runs of whole rows."""

import re

import numpy as np

from daqs_cli.scale.cluster import Cluster
from daqs_cli.tables.content import HEAD_BYTES, file_bytes

PART_BYTES = 8_000_000
HEAD = 2 * HEAD_BYTES  # more than the reader looks at to tell the layout
_QUOTE_OR_LINE_END = re.compile(rb'["\n]')


def ways_to_cut(cluster: Cluster, path: str, size: int) -> list[list[int]]:
    """Lists of offsets, from the end of the file's head to the end of the file; the likelier first.

    With regular quotes, a line ends a row if an even number of them come before it.
    Stray quotes, as in `5" pipe`, spoil that count, and then any line may do.
    """
    marks = np.linspace(HEAD, size, max(cluster.threads, size // PART_BYTES + 1) + 1).astype(int).tolist()
    scans = cluster.collect(_scan, [0, *marks[:-1]], marks, shared=[path])
    by_quotes, by_lines, quotes = {size}, {size}, scans[0][0]
    for count, line_ends in scans[1:]:
        by_quotes.add(line_ends.get(quotes % 2, size))
        by_lines.add(min(line_ends.values(), default=size))
        quotes += count
    ways = [by_quotes] if by_quotes == by_lines else [by_quotes, by_lines]
    # A way with far fewer cuts has taken a stray quote for one that never closes.
    return [sorted(cuts) for cuts in ways if len(cuts) > 1 and 2 * len(cuts) > len(by_lines)]


def _scan(start: int, end: int, path: str) -> tuple[int, dict[int, int]]:
    """The number of quotes, and where a line first ends after an even (0) and an odd (1) number of them."""
    text = file_bytes(path)[start:end]
    quotes, seen = text.count(b'"'), 0
    line_ends: dict[int, int] = {}
    for found in _QUOTE_OR_LINE_END.finditer(text, 0, HEAD):
        if found[0] == b'"':
            seen += 1
        else:
            line_ends.setdefault(seen % 2, start + found.end())
    return quotes, line_ends
