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
    NoDuplicatesIn,
    OutputOrParts,
    OwnModel,
    Previous,
    Scheduler,
    SchemaFile,
    Sheet,
    TableFormat,
    Threshold,
    Verbatim,
    job_of,
    workers_of,
)
from daqs_cli.commands.outputs import chosen_format, write_table
from daqs_cli.tables.table import ReadOptions


def dedupe(
    files: Files = None,
    output: OutputOrParts = None,
    format: TableFormat = None,
    schema: SchemaFile = None,
    threshold: Threshold = 0.5,
    entity_type: EntityType = None,
    no_duplicates_in: NoDuplicatesIn = None,
    previous: Previous = None,
    classes: Classes = None,
    ignore: Ignore = None,
    ignore_headers: IgnoreHeaders = False,
    config: Config = None,
    model: OwnModel = None,
    verbatim: Verbatim = False,
    delimiter: Delimiter = None,
    encoding: Encoding = None,
    header: Header = None,
    sheet: Sheet = None,
    scheduler: Scheduler = None,
) -> None:
    """Find the duplicates within and across tables.

    Every row is written as it came, after three columns: entity (the same number for duplicates), source (its
    file) and row. Such rows are called claims.

    Example: daqs dedupe crm.csv billing.csv -o claims.csv
    """
    from daqs_cli import pipeline

    chosen_format(output, format)  # a format that is not written is refused before the work
    with workers_of(scheduler) as workers:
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
        )
        claims = pipeline.dedupe(job)
        earlier = list(previous.iterdir()) if previous else []
        write_table(claims, output, format, verbatim, job.protected(*job.inputs.paths, *earlier))
