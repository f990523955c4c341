"""The `daqs` command and the list of its subcommands."""

from collections.abc import Callable
from importlib import import_module
from typing import Annotated

import typer

from daqs_cli import __version__

# In the order of --help. Each is a function in the module of its name, dashes as underscores.
COMMANDS: list[str] = [
    "run",
    "profile",
    "featurize",
    "dict-match",
    "nb-classify",
    "assign-1k",
    "dedupe",
    "reconcile",
    "cost-report",
    "explain",
    "train",
]

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def show_version(wanted: bool) -> None:
    if wanted:
        print(f"daqs {__version__}")
        raise typer.Exit


@app.callback()
def daqs(
    version: Annotated[
        bool,
        typer.Option("--version", callback=show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Turn messy customer tables into one clean list, with no configuration.

    Example: daqs run crm.csv billing.csv newsletter.xlsx -o out
    """


def command_function(name: str) -> Callable[..., None]:
    identifier = name.replace("-", "_")
    return getattr(import_module(f"daqs_cli.commands.{identifier}"), identifier)


for command in COMMANDS:
    app.command(command)(command_function(command))
