"""Ties go to one row of each entity, so that an account number and its balance stay together."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, hash_rows, parallel_map
from daqs_cli.reconcile.cells import Cells
from daqs_cli.reconcile.claims import Claims
from daqs_cli.reconcile.groups import TIE, best_of, group_any, group_max, has_company


def break_ties(
    claims: Claims, cells: Mapping[str, Cells], times: Array | None
) -> tuple[dict[str, Cells], Array]:
    """Also gives each row's preference: higher if it is newer, and else by the hash of its content."""
    tied = dict(zip(cells, parallel_map(_tied_with_default, cells.values()), strict=True))
    torn = np.zeros(len(claims.ids), bool)
    for name, candidates in tied.items():
        torn[cells[name].found.entity[candidates]] = True
    rows, preference = np.flatnonzero(torn[claims.entity]), np.zeros(len(claims.entity), np.int32)
    if not len(rows):
        return dict(cells), preference
    content = hash_rows(pa.table({name: claims.values[name].take(rows) for name in cells}))
    preference[rows[np.lexsort([content] if times is None else [content, times[rows]])]] = np.arange(
        len(rows)
    )

    def decided(name: str) -> Cells:
        found, candidates = cells[name].found, tied[name]
        backing = rows[found.of_row[rows] >= 0]
        liked = group_max(found.of_row[backing], preference[backing], len(found), -1)[candidates]
        best = best_of(found.entity[candidates], found.size, liked)
        default = cells[name].default.copy()
        default[group_any(found.entity[candidates], found.size)] = candidates[best[best >= 0]]
        return replace(cells[name], default=default)

    return dict(zip(cells, parallel_map(decided, cells), strict=True)), preference


def _tied_with_default(cells: Cells) -> Array:
    found = cells.found
    candidates = np.flatnonzero(found.contested & ~cells.settled[found.entity])
    default = cells.default[found.entity[candidates]]
    as_likely = np.abs(cells.probability[candidates] - cells.probability[default]) <= TIE
    candidates = candidates[(default >= 0) & as_likely & (found.flaw[candidates] == found.flaw[default])]
    return candidates[has_company(found.entity[candidates])]
