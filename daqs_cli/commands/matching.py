"""The options of the commands that find duplicates."""

from pathlib import Path
from typing import Annotated

import typer


def _probability(value: float) -> float:
    if not 0 < value < 1:
        raise typer.BadParameter("give a probability between 0 and 1, such as 0.9")
    return value


SchemaFile = Annotated[
    Path | None,
    typer.Option("--schema", metavar="FILE", help="Use this schema, as `daqs assign-1k` writes it."),
]
Threshold = Annotated[
    float,
    typer.Option(
        "--threshold",
        metavar="P",
        callback=_probability,
        help="Merge above this probability. Higher means fewer false merges and more missed ones.",
    ),
]
