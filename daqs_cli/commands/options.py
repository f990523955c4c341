"""Options that several commands share. Each defaults to None, but `Verbatim` to False."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from daqs_cli.tables.table import is_delimiter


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
        help="Input files; stdin when there are none, or for '-'. NAME=FILE names the source.",
        show_default=False,
    ),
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
        help="The sheet of a workbook, by name or number. Default: the first table.",
    ),
]
Verbatim = Annotated[
    bool,
    typer.Option("--verbatim", help="In CSV, put no apostrophe before cells that a spreadsheet would run."),
]
TableFormat = Annotated[
    Literal["csv", "tsv", "json", "jsonl", "parquet", "xlsx"] | None,
    typer.Option("--format", help="The output format. Default: by the extension of -o, else csv."),
]
