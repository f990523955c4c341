"""Options that several commands share, and the job that they describe."""

import os
import re
import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from glob import glob
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from daqs_cli import choices
from daqs_cli.commands.outputs import Folder, note
from daqs_cli.errors import DaqsError
from daqs_cli.tables.table import ReadOptions, Workers, is_delimiter

if TYPE_CHECKING:
    from daqs_cli.pipeline import Job

ADDRESS = re.compile(r"local|(?:(?:tcp|tls)://)?[^/\s]+:[0-9]{1,5}")
PIPE_WAIT_SECONDS = 2  # a scheduler may leave stdin open for ever, and a schema alone is a whole input


def one_character(value: str | None) -> str | None:
    """A tab is hard to type in a shell, so separators may be given by name."""
    if value is None:
        return None
    names = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "none": ""}
    value = names.get(value.lower(), value)
    if not is_delimiter(value):
        raise typer.BadParameter("give one ASCII character such as ';', or 'tab', or 'none' for one column")
    return value


def known_encoding(value: str | None) -> str | None:
    if value is not None:
        try:
            "a".encode(value)
        except (LookupError, ValueError):
            raise typer.BadParameter(f"unknown encoding {value!r}; try utf-8, utf-16 or cp1252") from None
    return value


Files = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="FILE",
        help="Input files; stdin when there are none, or for '-'. NAME=FILE gives one another name.",
        show_default=False,
    ),
]
RunDirectory = Annotated[
    Path, typer.Argument(metavar="DIR", help="A folder that `daqs run` wrote.", show_default=False)
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file instead of stdout.")
]
Delimiter = Annotated[
    str | None,
    typer.Option(
        "--delimiter",
        metavar="CHAR",
        callback=one_character,
        help="The separator of CSV input: a character, 'tab', or 'none' for one column. Default: detected.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        callback=known_encoding,
        help="The encoding of text input, such as cp1252. Default: detected.",
    ),
]
Header = Annotated[
    bool | None,
    typer.Option(
        "--header/--no-header", show_default=False, help="Whether a row names the columns. Default: detected."
    ),
]
Sheet = Annotated[
    str | None,
    typer.Option(
        "--sheet",
        metavar="NAME",
        help="Read only this sheet of a workbook, by name or number.",
    ),
]
Verbatim = Annotated[
    bool,
    typer.Option("--verbatim", help="In CSV, put no apostrophe before cells that a spreadsheet would run."),
]
TableFormat = Annotated[
    choices.TableFormat | None,
    typer.Option("--format", help="The output format. Default: by the extension of -o, else csv."),
]
Config = Annotated[
    str | None,
    typer.Option(
        "--config", metavar="FILE", help="Settings in YAML, or 'paper' for the method as published."
    ),
]
OwnModel = Annotated[
    Path | None, typer.Option("--model", metavar="FILE", help="Your own classes, as `daqs train` wrote them.")
]
Classes = Annotated[
    list[str] | None,
    typer.Option(
        "--class", metavar="COLUMN=CLASS", help="Say what a column is, such as Tel=phone. May be repeated."
    ),
]
Ignore = Annotated[
    list[str] | None,
    typer.Option(
        "--ignore", metavar="COLUMN", help="Carry a column along without comparing it. May be repeated."
    ),
]
Keep = Annotated[
    list[str] | None,
    typer.Option(
        "--keep",
        metavar="COLUMN=RULE",
        help="Which value to keep: newest, oldest, sum, min, max, all, or an input's name. May be repeated.",
    ),
]
IgnoreHeaders = Annotated[
    bool, typer.Option("--ignore-headers", help="Tell what the columns are from their values alone.")
]
Previous = Annotated[
    Path | None,
    typer.Option(
        "--previous", metavar="DIR", help="Keep the entity numbers and decisions of this run folder."
    ),
]
WorkloadFile = Annotated[
    Path | None,
    typer.Option(
        "--workload", metavar="FILE", help="YAML that says what the list is for, and what mistakes cost."
    ),
]


def _probability(value: float) -> float:
    if not 0 < value < 1:
        raise typer.BadParameter("give a probability between 0 and 1, such as 0.9")
    return value


SchemaFile = Annotated[
    Path | None,
    typer.Option("--schema", metavar="FILE", help="What each column is, as `daqs assign-1k` writes it."),
]
EntityType = Annotated[
    choices.EntityType | None,
    typer.Option("--entity-type", help="What the rows are about. Default: detected."),
]
NoDuplicatesIn = Annotated[
    list[str] | None,
    typer.Option(
        "--no-duplicates-in",
        metavar="SOURCE",
        help="Never merge two rows of this input, such as crm for crm.csv. May be repeated.",
    ),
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


def _address(value: str | None) -> str | None:
    if value is not None and not ADDRESS.fullmatch(value):
        raise typer.BadParameter("give tcp://HOST:PORT, tls://HOST:PORT or local")
    return value


Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        metavar="ADDRESS",
        callback=_address,
        help="Do the work on Dask: a scheduler's address, or 'local' for this machine. Needs daqs[dask].",
    ),
]
OutputOrParts = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        parser=lambda text: Folder(text) if text.endswith("/") else Path(text),
        help="Write to this file instead of stdout. With --scheduler, a FOLDER/ gets Parquet in parts.",
    ),
]


@contextmanager
def workers_of(scheduler: str | None) -> Iterator[Workers | None]:
    """For ReadOptions. Tables that the workers read stay with them, and the stages go there."""
    if scheduler is None:
        yield None
        return
    if not find_spec("distributed"):
        raise DaqsError(
            "--scheduler needs the extra daqs[dask]; in a clone of daqs, run: pip install '.[dask]'"
        )
    from daqs_cli.distributed.connection import connected
    from daqs_cli.distributed.reading import ClusterReader

    with connected(scheduler) as cluster:
        yield ClusterReader(cluster)


def job_of(files: list[str] | None, read: ReadOptions, schema: Path | None = None, **options: Any) -> "Job":
    """Options that were not given are left out. With no files the input is stdin, or else a schema's own."""
    from daqs_cli.pipeline import Job
    from daqs_cli.sources import STDIN, Source

    files = files or ([STDIN] if schema is None or _stdin_holds_data() else [])
    return Job(
        sources=[Source.parse(file) for file in files],
        read=read,
        schema=Source.parse(schema) if schema else None,
        note=note,
        **{name: value for name, value in options.items() if value is not None},
    )


def _stdin_holds_data() -> bool:
    if sys.stdin is None or sys.stdin.isatty():
        return False
    stream: Any = sys.stdin.buffer
    if stream.seekable():
        first_byte = stream.read(1)
        stream.seek(-len(first_byte), os.SEEK_CUR)
        return bool(first_byte)
    if _ends_a_pipeline() or select.select([stream], [], [], PIPE_WAIT_SECONDS)[0]:
        return bool(stream.peek(1))
    note("nothing came on stdin, so the schema's own files are read; give '-' to wait for stdin")
    return False


def _ends_a_pipeline() -> bool:
    """Whether stdin is another program's output, as in `export | daqs`. That is awaited, however slow."""

    def is_stdin(path: str) -> bool:
        with suppress(OSError):
            return os.path.samestat(os.stat(path), os.fstat(sys.stdin.fileno()))
        return False

    is_inherited = is_stdin(f"/proc/{os.getppid()}/fd/0")
    return not is_inherited and any(map(is_stdin, glob("/proc/[0-9]*/fd/1")))
