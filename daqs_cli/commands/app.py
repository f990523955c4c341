"""The `daqs` command and the list of its subcommands."""

import sys
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Annotated, Any

import typer

from daqs_cli import __version__
from daqs_cli.commands import classify
from daqs_cli.commands.cost_report import cost_report
from daqs_cli.commands.dedupe import dedupe
from daqs_cli.commands.explain import explain
from daqs_cli.commands.export import export
from daqs_cli.commands.lookup import lookup
from daqs_cli.commands.reconcile import reconcile
from daqs_cli.commands.run import run
from daqs_cli.commands.serve import serve

# In the order of --help.
COMMANDS: dict[str, Callable[..., None]] = {
    "run": run,
    "explain": explain,
    "export": export,
    "lookup": lookup,
    "serve": serve,
    "profile": classify.profile,
    "featurize": classify.featurize,
    "dict-match": classify.dict_match,
    "nb-classify": classify.nb_classify,
    "assign-1k": classify.assign_1k,
    "dedupe": dedupe,
    "reconcile": reconcile,
    "cost-report": cost_report,
    "train": classify.train,
}


def show_version(wanted: bool) -> None:
    if wanted:
        print(f"daqs {__version__}")
        raise typer.Exit


def daqs(
    version: Annotated[
        bool,
        typer.Option("--version", callback=show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Turn messy customer tables into one clean list, with no configuration.

    Start with run. Then explain, export, lookup and serve work on the folder that it writes. The other
    commands are single steps of a run, for pipes and measurements.

    Example: daqs run crm.csv billing.csv newsletter.xlsx -o out
    """


class _PandasHidden:
    """An import finder under which pandas is not installed."""

    @staticmethod
    def find_spec(name: str, path: Any, target: Any = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def _starting_arrow(command: Callable[..., None]) -> Callable[..., None]:
    """pyarrow imports pandas when it builds its first array, only to ask whether it was given a Series.

    That takes longer than most commands do. It asks once, and again only if pandas is really called for.
    """

    @wraps(command)
    def started(**options: Any) -> None:
        import pyarrow as pa

        sys.meta_path.insert(0, _PandasHidden)
        try:
            pa.array([])
        finally:
            sys.meta_path.remove(_PandasHidden)
        command(**options)

    return started


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """With only the command that the arguments name, since describing the others would delay it."""
    app = typer.Typer(
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(daqs)
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        app.command(name)(_starting_arrow(COMMANDS[name]))
    return app
