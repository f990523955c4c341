"""report.html: one page that needs no network and stays small whatever the size of the run."""

from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from daqs_cli.arrays import Array
from daqs_cli.evaluate.costs import measure_costs
from daqs_cli.match.cluster import FORBIDDEN
from daqs_cli.runs.outcome import Outcome
from daqs_cli.schema.model import Schema, TableSchema
from daqs_cli.wording import counted, percent, shortened

MOST = {"tables": 20, "columns": 40, "classes": 24, "attributes": 24, "rows": 5, "headings": 8, "other": 10}
FAINTEST_SCORE = 0.05  # a class that no column reaches gets no place in the heat map
SCORE_EDGES = (-8, -4, 0, 4, 8, 12, 16, 24, 32)  # bits
SIZE_EDGES = (2, 3, 4, 5, 6, 11, 101)

View = dict[str, Any]


@cache
def template_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "short": shortened,
        "percent": percent,
        "counted": counted,
        "number": "{:,.0f}".format,
    }
    return environment


def render_report(outcome: Outcome, scores: Schema) -> str:
    """`scores` is the schema with the correspondence matrices."""
    return (
        template_environment()
        .get_template("report.html")
        .render(
            outcome=outcome,
            most=MOST,
            matrices=_matrices(outcome.schema.tables, scores.tables),
            scores=_score_bins(outcome),
            sizes=_size_bins(outcome.resolved.matching.clustering.labels),
            examples=_examples(outcome),
            costs=measure_costs(outcome.costs),
        )
    )


def _matrices(schema: list[TableSchema], scored: list[TableSchema]) -> dict[str, View]:
    """Each matrix with its strongest classes, those assigned first and in the order of their columns."""
    tables = [
        (
            entry.source,
            [
                ours.to_json() | theirs.to_json()
                for ours, theirs in zip(other.columns, entry.columns, strict=True)
            ],
        )
        for entry, other in zip(schema[: MOST["tables"]], scored, strict=False)
    ]
    tables = [(source, columns[: MOST["columns"]]) for source, columns in tables]
    columns = [column for _, some in tables for column in some]
    matrices = {}
    for name in ("bayes", "dictionary"):
        cells = sorted((-score, label) for column in columns for label, score in column[name].items())
        assigned = [column["class"] for column in columns if column["class"] in column[name]]
        labels = dict.fromkeys([*assigned, *(label for score, label in cells if -score >= FAINTEST_SCORE)])
        matrices[name] = {"classes": list(labels)[: MOST["classes"]], "tables": tables}
    return matrices


def _score_bins(outcome: Outcome) -> list[View]:
    clustering = outcome.resolved.matching.clustering
    merged, apart = (
        np.bincount(
            np.searchsorted(SCORE_EDGES, bits[bits != FORBIDDEN]), minlength=len(SCORE_EDGES) + 1
        ).tolist()
        for bits in (clustering.merged.bits, clustering.apart.bits)
    )
    between = (f"{low} to {high}" for low, high in pairwise(SCORE_EDGES))
    labels = [f"below {SCORE_EDGES[0]}", *between, f"above {SCORE_EDGES[-1]}"]
    return [
        {"label": label.replace("-", "−"), "count": ours + theirs, "muted": theirs}
        for label, ours, theirs in zip(labels, merged, apart, strict=True)
    ]


def _size_bins(labels: Array) -> list[View]:
    sizes = np.bincount(labels)
    counts = np.bincount(np.searchsorted(SIZE_EDGES, sizes[sizes > 0], "right")).tolist()
    names = [
        counted(low, "row") if high == low + 1 else f"{low} to {high - 1}"
        for low, high in pairwise((1, *SIZE_EDGES))
    ]
    names.append(f"over {SIZE_EDGES[-1] - 1}")
    return [{"label": name, "count": count, "muted": 0} for name, count in zip(names, counts, strict=False)]


def _examples(outcome: Outcome) -> list[View]:
    """Some merges, each with the other rows of its entity."""
    resolved, examples = outcome.resolved, dict[int, View]()
    for merge in outcome.review.examples:
        pair = [merge.left, merge.right]
        entity = int(resolved.ids[pair[0]])
        members = np.flatnonzero(resolved.ids == entity)
        rows = list(dict.fromkeys([*pair, *members[: MOST["rows"]].tolist()]))[: MOST["rows"]]
        values = [item for item in outcome.display.of(rows).items() if any(item[1])]
        examples[entity] = {
            "entity": entity,
            "size": len(members),
            "names": [resolved.index.name(row) for row in rows],
            "cells": dict(values[: MOST["headings"]]),
            "probability": merge.probability,
            "reason": merge.reason,
        }
    return list(examples.values())
