"""The shipped files of configs/."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml


def config_path(name: str) -> Path:
    return Path(str(files("daqs_data").joinpath("configs"))) / name


@cache
def load_config(name: str) -> Any:
    return yaml.load(config_path(name).read_bytes(), yaml.CSafeLoader)
