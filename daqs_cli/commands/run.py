import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from daqs_cli.commands.options import (
    Classes,
    Config,
    Delimiter,
    Encoding,
    EntityType,
    Files,
    Header,
    Ignore,
    IgnoreHeaders,
    Keep,
    NoDuplicatesIn,
    OwnModel,
    Previous,
    Scheduler,
    SchemaFile,
    Sheet,
    Threshold,
    WorkloadFile,
    job_of,
    workers_of,
)
from daqs_cli.commands.outputs import console
from daqs_cli.tables.table import ReadOptions
from daqs_cli.wording import printable


def run(
    files: Files = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The run folder. A run in it is continued.")
    ] = Path("out"),
    workload: WorkloadFile = None,
    keep: Keep = None,
    previous: Previous = None,
    fresh: Annotated[
        bool,
        typer.Option(
            "--fresh", help="Start anew, without the folder's numbers, decisions, corrections and edits."
        ),
    ] = False,
    schema: SchemaFile = None,
    threshold: Threshold = 0.5,
    entity_type: EntityType = None,
    no_duplicates_in: NoDuplicatesIn = None,
    classes: Classes = None,
    ignore: Ignore = None,
    ignore_headers: IgnoreHeaders = False,
    config: Config = None,
    model: OwnModel = None,
    delimiter: Delimiter = None,
    encoding: Encoding = None,
    header: Header = None,
    sheet: Sheet = None,
    scheduler: Scheduler = None,
) -> None:
    """Do the whole job, from tables to one clean list.

    Rows about the same person or organisation become one entity, with a number. The folder gets golden.csv
    (the clean list, a row for each entity), claims.csv (every input row, with its entity), review.csv (the
    doubtful pairs), changes.csv and report.html.

    Type same or different in review.csv, or set a value in corrections.csv, and run again. The numbers and
    what you typed last, also through next month's exports. Give crm=crm-may.csv to keep a file's old name.

    Example: daqs run crm.csv billing.csv newsletter.xlsx -o out
    """
    if fresh and previous:
        raise typer.BadParameter("it starts anew, so it cannot go with --previous", param_hint="--fresh")
    if str(output) == "-":
        raise typer.BadParameter("a run is a folder; for stdout use dedupe and reconcile", param_hint="-o")
    from daqs_cli import whole_job
    from daqs_cli.report.run_summary import summary_lines

    with progress() as step, workers_of(scheduler) as workers:
        job = job_of(
            files,
            ReadOptions(delimiter, encoding, header, sheet, workers=workers),
            schema,
            threshold=threshold,
            entity_type=entity_type,
            no_duplicates_in=no_duplicates_in,
            previous=previous,
            classes=classes,
            ignore=ignore,
            ignore_headers=ignore_headers,
            config=config,
            model=model,
            workload=workload,
            keep=keep,
            progress=step,
        )
        outcome = whole_job.run(job, output, fresh)
    for line in summary_lines(outcome, output):
        print(printable(line))


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A spinner with the name of the present step, on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda _step: None
        return
    from rich.text import Text

    with console(stderr=True).status("") as status:
        yield lambda step: status.update(Text(printable(step)))
