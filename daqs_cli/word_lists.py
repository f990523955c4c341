"""The lists of words in configs/."""

from functools import cache
from typing import Any

from daqs_cli.resources import config_path, load_config


def _section(name: str) -> Any:
    """One list of configs/words.yaml."""
    return load_config("words.yaml")[name]


def word_list(name: str) -> list[str]:
    return str(_section(name)).split()


def word_groups(file: str) -> list[list[str]]:
    """The words of each line of a file in configs/."""
    lines = config_path(file).read_text("utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


@cache
def spellings(name: str) -> dict[str, str]:
    """From a list of `standard: other spellings`, the standard form of each spelling."""
    return {other: str(standard) for standard, others in _section(name).items() for other in others.split()}
