from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daqs_cli.choices import Channel, Grouping, Survivor
from daqs_cli.commands.options import RunDirectory, TableFormat, Verbatim
from daqs_cli.commands.outputs import note, refuse_run_files, write_tables
from daqs_cli.errors import DaqsError
from daqs_cli.tables.table import ReadOptions

if TYPE_CHECKING:
    import pyarrow as pa


def export(
    folder: RunDirectory,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write to this file instead of stdout; with --for, a folder.",
        ),
    ] = None,
    format: TableFormat = None,
    suppress: Annotated[
        list[str] | None,
        typer.Option(
            "--suppress", metavar="FILE", help="Leave out whoever is in this file. May be repeated."
        ),
    ] = None,
    suppressed: Annotated[
        Path | None,
        typer.Option("--suppressed", metavar="FILE", help="List those whom --suppress left out, and why."),
    ] = None,
    near_misses: Annotated[
        Path | None,
        typer.Option("--near-misses", metavar="FILE", help="List those whom --suppress nearly left out."),
    ] = None,
    mailable: Annotated[
        Channel | None,
        typer.Option("--mailable", help="Keep only those who can and may be reached in this way."),
    ] = None,
    per: Annotated[
        Grouping | None,
        typer.Option("--per", help="Write a row for each home, or for each employer."),
    ] = None,
    for_source: Annotated[
        str | None,
        typer.Option(
            "--for",
            metavar="SOURCE",
            help="Write the merges, updates and inserts for one input, such as crm for crm.csv.",
        ),
    ] = None,
    survivor: Annotated[
        Survivor | None,
        typer.Option("--survivor", help="With --for, which of a source's duplicates stays. Default: oldest."),
    ] = None,
    verbatim: Verbatim = False,
) -> None:
    """Make a mailing list, or the changes to write back.

    With no option, the result is the clean list, as in golden.csv. The run is not changed.

    Example: daqs export out --suppress deceased.csv --mailable post --per household -o letters.xlsx
    """
    for is_wrong, problem in (
        ((suppressed or near_misses) and not suppress, "--suppressed and --near-misses need --suppress FILE"),
        (survivor and for_source is None, "--survivor needs --for SOURCE"),
        (for_source is not None and per, "--for writes records, so it cannot go with --per"),
        (
            for_source is not None and str(output or "-") == "-",
            "--for writes three files; name their folder with -o",
        ),
    ):
        if is_wrong:
            raise typer.BadParameter(problem)

    from daqs_cli.export.selection import Export
    from daqs_cli.runs.folder import RunFolder, consult
    from daqs_cli.runs.results import Results
    from daqs_cli.sources import Reader, Source

    sources = [Source.parse(file) for file in suppress or ()]
    protect = [*Results(RunFolder.open(folder)).input_paths, *(each.path for each in sources if each.path)]
    refuse_run_files(folder, output, suppressed, near_misses)
    named = [
        path.resolve() if str(path) != "-" else path
        for path in (output or Path("-"), suppressed, near_misses)
        if path
    ]
    if len(set(named)) < len(named):
        raise DaqsError("two outputs have one name; give -o, --suppressed and --near-misses a file each")
    if for_source is not None and output and output.exists() and not output.is_dir():
        raise DaqsError(f"{output} is a file, but --for writes a folder; choose another name with -o")
    lists = Reader(ReadOptions(), note).lists(sources)

    def outputs(run: RunFolder) -> dict[Path | None, tuple["pa.Table", str | None]]:
        job = Export(Results(run), lists, mailable, note)
        tables: dict[Path | None, tuple[pa.Table, str | None]] = {}
        if for_source is not None and output:
            changes = job.for_source(for_source, survivor or "oldest")
            tables = {
                output / f"{name}.{format or 'csv'}": (table, format) for name, table in changes.items()
            }
        else:
            tables = {output: (job.table(per), format)}
        return tables | {
            path: (job.screened[at], None) for at, path in enumerate((suppressed, near_misses)) if path
        }

    tables = consult(folder, outputs)
    if for_source is not None and output:
        output.mkdir(parents=True, exist_ok=True)
    changes = tables.keys() - {suppressed, near_misses} if for_source is not None else ()
    write_tables(tables, verbatim, protect, for_import=changes)
