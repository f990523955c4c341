"""The `daqs` fixture: the command line, run in this process."""

import gc
import io
import sys
from dataclasses import dataclass
from unittest import mock

import pytest
from hypothesis import settings

from daqs_cli.main import OBJECTS_BETWEEN_COLLECTIONS, run

gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)  # as the command does
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@dataclass(frozen=True)
class Result:
    code: int
    bytes: bytes
    err: str

    @property
    def out(self) -> str:
        return self.bytes.decode()


def run_daqs(*arguments: object, stdin: bytes | str = b"") -> Result:
    given = stdin.encode() if isinstance(stdin, str) else stdin
    source, out, err = (io.TextIOWrapper(io.BytesIO(data), "utf-8") for data in (given, b"", b""))
    with mock.patch.multiple(sys, stdin=source, stdout=out, stderr=err):
        code = run([str(argument) for argument in arguments])
    out.flush()
    err.flush()
    return Result(code, out.buffer.getvalue(), err.buffer.getvalue().decode())


@pytest.fixture(scope="session")
def daqs():
    return run_daqs
