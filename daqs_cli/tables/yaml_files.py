"""Users' YAML."""

from pathlib import Path
from typing import Any

import yaml

from daqs_cli.errors import DaqsError


def read_yaml(path: str | Path) -> Any:
    try:
        return yaml.load(Path(path).read_bytes(), yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise DaqsError(f"{path}: not valid YAML") from error
