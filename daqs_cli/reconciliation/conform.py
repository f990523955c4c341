"""Bringing the claims into the layout of the golden records, with one plain value in each cell."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from daqs_cli.reconciliation.claims import Claims
from daqs_cli.reconciliation.others import OTHERS
from daqs_cli.threads import parallel_map
from daqs_cli.types.catalog import Column
from daqs_cli.types.layout import Layout, LayoutPlan
from daqs_cli.types.lists import BETWEEN_VALUES, Items, first_of_several
from daqs_cli.types.registry import LAYOUT_PLANNERS, MEASURES, ROW_GROUPERS
from daqs_cli.types.wrappers import unwrapped


def learn_layout(claims: Claims, columns: Sequence[Column]) -> Layout:
    columns = [column for column in columns if column.name not in OTHERS]
    plan = LayoutPlan(_unwrapped(claims, columns), columns)
    transforms = [transform for planner in LAYOUT_PLANNERS for transform in planner(plan)]
    groups = [group for grouper in ROW_GROUPERS for group in grouper(plan)]
    return Layout(
        plan.columns,
        transforms,
        groups,
        plan.date_orders,
        plan.separators,
        plan.amounts,
        frozenset(plan.spare),
    )


def conform(claims: Claims, layout: Layout) -> Claims:
    # Golden records may come back as input, with the values that lost before.
    surplus = {
        name: Items.split(claims.values[name], BETWEEN_VALUES) for name in OTHERS if name in claims.values
    }
    claims, blank = _unwrapped(claims, layout.columns), pa.repeat("", len(claims.entity))
    values = {column.name: claims.values.get(column.name, blank) for column in layout.columns}
    for transform in layout.transforms:
        values = transform.apply(values, claims)
    for column in layout.columns:
        if column.label in ("email", "phone"):
            values[column.name], surplus[column.name] = first_of_several(
                values[column.name], MEASURES[column.label]
            )
    return replace(claims, values=values, surplus=surplus)


def _unwrapped(claims: Claims, columns: Sequence[Column]) -> Claims:
    present = {column.name: column for column in columns if column.name in claims.values}
    plain = parallel_map(lambda name: unwrapped(claims.values[name], present[name]), present)
    return replace(claims, values=dict(zip(present, plain, strict=True)))
