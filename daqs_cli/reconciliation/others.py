"""The emails, phones and ids that lost, which the golden records keep in three last columns."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, mask, pack, run_heads
from daqs_cli.reconciliation.attributes import Attribute
from daqs_cli.reconciliation.candidates.gather import Defect
from daqs_cli.reconciliation.cells import Cells
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.strings import null_where
from daqs_cli.types.catalog import CARRIED
from daqs_cli.types.filler import is_placeholder
from daqs_cli.types.headers import header_kinds, purposes
from daqs_cli.types.lists import BETWEEN_VALUES, Items
from daqs_cli.types.registry import clean, value_type

OTHERS = {"other_emails": "email", "other_phones": "phone", "other_ids": "identifier"}


def _kind(attribute: Attribute) -> str | None:
    """None for a fax, somebody else's email or phone, and the code of a campaign or of the last order."""
    column = attribute.column
    if column.label in ("email", "phone"):
        foreign = column.is_related or (
            column.role == CARRIED and purposes(column.name) & {"others", "staff"}
        )
        return None if foreign or "fax" in header_kinds(column.name) else column.label
    return "identifier" if attribute.identifies_rows else None


def other_values(
    claims: Claims, cells: Mapping[str, Cells], chosen: Mapping[str, Array]
) -> dict[str, pa.Array]:
    """Each column of OTHERS, without filler and without what the record holds in another column."""
    others = {}
    for header, kind in OTHERS.items():
        own = [each for each in cells.values() if _kind(each.attribute) == kind]
        names = [each.attribute.name for each in own]
        lost = [_losers(each, chosen[each.attribute.name]) for each in own]
        lost += [claims.surplus[name].of(claims.entity) for name in names if name in claims.surplus]
        given = claims.surplus.get(header, Items(claims.entity[:0], pa.array([], pa.string())))
        lost.append(given.of(claims.entity))
        if not any(len(each.owner) for each in lost):
            others[header] = pa.repeat("", len(claims.ids))
            continue
        entities = np.unique(np.concatenate([each.owner for each in lost]))
        stored = [
            Items.split(each.found.texts(chosen[each.attribute.name][entities]), BETWEEN_VALUES).of(entities)
            for each in own
        ]
        kept = _not_stored(
            _stacked(lost), _stacked([*stored, *lost]), given.values, kind, [each.attribute for each in own]
        )
        others[header] = kept.joined(BETWEEN_VALUES, len(claims.ids))
    return others


def any_filled(column: pa.Array | pa.ChunkedArray) -> bool:
    return bool(pc.max(pc.binary_length(column)).as_py())


def _losers(cells: Cells, chosen: Array) -> Items:
    found = cells.found
    claimed = found.defect != Defect.UNCLAIMED
    losers = np.flatnonzero(claimed & (chosen[found.entity] != np.arange(len(found))))
    return Items(found.entity[losers], pc.utf8_trim_whitespace(found.texts(losers)))


def _stacked(parts: list[Items]) -> Items:
    return Items(
        np.concatenate([each.owner for each in parts]), pa.concat_arrays([each.values for each in parts])
    )


def _not_stored(
    lost: Items, everything: Items, given: pa.Array, kind: str, attributes: list[Attribute]
) -> Items:
    """`everything` ends with the lost values. They come back sorted, each in its best spelling.

    The last of them were `given` under the header of the others, and stay even if they are not valid.
    """
    values, value = everything.values, value_type(kind)
    if kind == "identifier":  # ids that differ only in case or punctuation may be two records
        keys = null_where(values, is_placeholder(values))
    else:
        keys = clean(kind, values)
        dummies = pa.concat_arrays([keys[:0], *(each.dummies for each in attributes)])
        keys = null_where(keys, mask(pc.is_in(keys, dummies)))
    remarks = pa.concat_arrays(
        [pa.nulls(len(values) - len(given), pa.string()), null_where(given, is_placeholder(given))]
    )
    keys = pc.coalesce(keys, remarks)
    is_lost = np.arange(len(values)) >= len(values) - len(lost.values)
    group = pack(everything.owner, encode(keys.fill_null(""))[0])
    variant = value.variants(values, np.arange(len(values)), np.unique(group, return_inverse=True)[1])
    order = np.lexsort((-value.spelling_ranks(values, False), is_lost, variant, group))
    best = order[run_heads(group[order], variant[order])]
    best = best[is_lost[best] & mask(keys.is_valid())[best]]
    table = pa.table({"owner": everything.owner[best], "value": values.take(best)})
    table = table.sort_by([("owner", "ascending"), ("value", "ascending")])
    return Items(table["owner"].to_numpy(), table["value"].combine_chunks())
