from pathlib import Path
from typing import Annotated

import typer

from daqs_cli.choices import Strategy
from daqs_cli.commands.options import (
    Delimiter,
    Encoding,
    Keep,
    OutputOrParts,
    Scheduler,
    Sheet,
    TableFormat,
    Verbatim,
    WorkloadFile,
    job_of,
    workers_of,
)
from daqs_cli.commands.outputs import chosen_format, write_output, write_table
from daqs_cli.tables.table import ReadOptions


def reconcile(
    claims: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="Rows with an entity and a source, as dedupe writes them. Default: stdin.",
            show_default=False,
        ),
    ] = "-",
    workload: WorkloadFile = None,
    keep: Keep = None,
    schema: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A schema whose classes and roles overrule the detected."),
    ] = None,
    verified: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Values known to be true, laid out like the result."),
    ] = None,
    strategy: Annotated[
        Strategy, typer.Option(help="How to choose values; all but the first are for comparison.")
    ] = "least-cost",
    seed: Annotated[
        int, typer.Option(min=0, max=2**63, metavar="N", help="Draws the ties of 'majority'.")
    ] = 0,
    entity: Annotated[
        str, typer.Option(metavar="COLUMN", help="The column that names each row's entity.")
    ] = "entity",
    source: Annotated[
        str, typer.Option(metavar="COLUMN", help="The column that names each row's source.")
    ] = "source",
    with_confidence: Annotated[
        bool,
        typer.Option("--with-confidence", help="Add NAME_confidence: the probability that NAME is true."),
    ] = False,
    output: OutputOrParts = None,
    format: TableFormat = None,
    verbatim: Verbatim = False,
    delimiter: Delimiter = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    scheduler: Scheduler = None,
) -> None:
    """Merge each entity's rows into one clean record.

    Where rows disagree, the likeliest value is kept; with --workload, the one whose being wrong would cost
    least. With --format json the result also has the probabilities,
    reliabilities and expected costs.

    Example: daqs dedupe crm.csv billing.csv | daqs reconcile --workload queries.yaml
    """
    from daqs_cli import pipeline
    from daqs_cli.sources import Source
    from daqs_cli.tables.json_text import json_pieces

    detailed = chosen_format(output, format) == "json"
    if detailed and scheduler:
        raise typer.BadParameter(
            "JSON is built in one process; write CSV, JSON Lines or Parquet, and add --with-confidence",
            param_hint="--scheduler",
        )
    with workers_of(scheduler) as workers:
        job = job_of(
            [claims],
            ReadOptions(delimiter, encoding, True, sheet, workers=workers),
            schema,
            workload=workload,
            keep=keep,
        )
        golden = pipeline.reconcile(
            job,
            verified=Source(str(verified)) if verified else None,
            strategy=strategy,
            seed=seed,
            entity=entity,
            source=source,
            with_confidence=with_confidence,
        )
        if detailed and golden.reconciliation:
            write_output(json_pieces(golden.reconciliation.details()), output, job.protected(verified))
        else:
            write_table(golden.records, output, format, verbatim, job.protected(verified))
