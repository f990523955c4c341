"""Shorthand for reading bytes as the commands do."""

import pytest

from daqs_cli.errors import DaqsError
from daqs_cli.sources import word_votes
from daqs_cli.tables.read.files import parse_input
from daqs_cli.tables.table import ReadOptions


def read_bytes(content, name="input", **options):
    data = content.encode() if isinstance(content, str) else content
    return parse_input(data, name, ReadOptions(**options), word_votes)


def read_rows(content, name="input", **options):
    table = read_bytes(content, name, **options).data
    return [table.column_names, *(list(row.values()) for row in table.to_pylist())]


def refusal_of(content, name="input", **options):
    with pytest.raises(DaqsError) as refused:
        read_bytes(content, name, **options)
    return str(refused.value)


@pytest.fixture(scope="session")
def read():
    return read_bytes


@pytest.fixture(scope="session")
def rows():
    """The header, then each row."""
    return read_rows


@pytest.fixture(scope="session")
def refusal():
    return refusal_of
