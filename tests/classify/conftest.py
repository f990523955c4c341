import json
from pathlib import Path

import pytest


@pytest.fixture
def contacts():
    return Path(__file__).with_name("contacts.csv")


@pytest.fixture
def columns(daqs):
    """Run a stage, which must succeed, and give the first table's columns by name."""

    def run(*arguments, stdin=b""):
        result = daqs(*arguments, stdin=json.dumps(stdin) if isinstance(stdin, dict) else stdin)
        assert result.code == 0, result.err
        return {column["name"]: column for column in json.loads(result.out)["tables"][0]["columns"]}

    return run
