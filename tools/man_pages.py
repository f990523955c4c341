"""Write a man page for each command from its --help: python -m tools.man_pages"""

import inspect
import re
from pathlib import Path
from typing import Any

import typer

from daqs_cli import __version__
from daqs_cli.commands.app import build_app

FOLDER = Path(__file__).parents[1] / "man"
EXIT_STATUS = {"0": "Success.", "1": "Bad input. A message names the cause.", "2": "Bad usage."}


def man_pages() -> dict[str, str]:
    """The roff source of every page, by file name."""
    group: Any = typer.main.get_command(build_app())
    root = group.context_class(group, info_name="daqs", **group.context_settings)
    summaries = {name: summary(command) for name, command in group.commands.items()}
    pages = {"daqs.1": page(root, summaries, [f"daqs-{name}" for name in summaries])}
    for name, command in group.commands.items():
        pages[f"daqs-{name}.1"] = page(command.context_class(command, root, name), {}, ["daqs"])
    return pages


def page(context: Any, subcommands: dict[str, str], related: list[str]) -> str:
    command, title = context.command, context.command_path.replace(" ", "-")
    text = inspect.cleandoc(command.help).replace("\b\n", "")
    examples = re.findall(r"^Example: (.+)$", text, re.MULTILINE)
    paragraphs = re.sub(r"^Example: .+$", "", text, flags=re.MULTILINE).strip().split("\n\n")
    records = [(p.param_type_name, p.get_help_record(context)) for p in command.get_params(context)]
    arguments, options = (
        dict(record for kind, record in records if record and kind == wanted)
        for wanted in ("argument", "option")
    )
    usage = " ".join(command.collect_usage_pieces(context))
    sections = {
        "NAME": escape(f"{title} - {summary(command)}"),
        "SYNOPSIS": f".B {escape(context.command_path)}\n{escape(usage)}",
        "DESCRIPTION": "\n.PP\n".join(map(escape, paragraphs)),
        "COMMANDS": definitions(subcommands),
        "ARGUMENTS": definitions(arguments),
        "OPTIONS": definitions(options),
        "EXAMPLES": "\n".join([".nf", *map(escape, examples), ".fi"]),
        "EXIT STATUS": definitions(EXIT_STATUS),
        "SEE ALSO": ",\n".join(f".BR {escape(name)} (1)" for name in related),
    }
    head = f'.TH {title.upper()} 1 "" "daqs {__version__}" "daqs manual"\n.nh\n.ad l\n'
    return head + "".join(f".SH {name}\n{body}\n" for name, body in sections.items() if body)


def summary(command: Any) -> str:
    return " ".join(command.help.split("\n\n")[0].split()).removesuffix(".")


def definitions(terms: dict[str, str]) -> str:
    return "\n".join(f".TP\n\\fB{escape(term)}\\fR\n{escape(text)}" for term, text in terms.items())


def escape(text: str) -> str:
    """Keep dashes and quotes as typed, so that an example can be pasted into a shell."""
    text = text.translate({ord("\\"): r"\e", ord("-"): r"\-", ord("'"): r"\(aq", ord("`"): r"\(ga"})
    return re.sub(r"^\.", r"\\&.", text, flags=re.MULTILINE)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for stale in FOLDER.glob("*.1"):
        stale.unlink()
    for file_name, source in man_pages().items():
        (FOLDER / file_name).write_text(source, encoding="utf-8")
