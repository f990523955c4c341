"""The command line, run in this process, and other fixtures that many tests share."""

import csv
import gc
import io
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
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


@pytest.fixture
def make(tmp_path, monkeypatch):
    """`make` in the test's folder, which gives its exit code and output. daqs runs in this process."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MAKEFLAGS", "")

    def ask(*options):
        done = subprocess.run(["make", "--no-print-directory", *options], capture_output=True, text=True)
        return done.returncode, done.stdout

    def build():
        code, recipes = ask("--dry-run")
        for recipe in recipes.replace("\\\n", "").splitlines():
            command, _, target = recipe.partition(" > ")
            program, *arguments = shlex.split(command)
            if program != "daqs":
                subprocess.run(recipe, shell=True, check=True)
                continue
            result = run_daqs(*arguments)
            assert result.code == 0, f"{recipe}: {result.err}"
            if target:
                Path(target).write_bytes(result.bytes)
        return code, recipes

    return lambda *options: ask(*options) if options else build()


@pytest.fixture(scope="session")
def small_sample(tmp_path_factory):
    """The three sample exports, with the rows of every fifth person."""
    home, sample = tmp_path_factory.mktemp("sample"), Path(__file__).parents[1] / "sample_data"
    with (sample / "truth/entities.csv").open() as file:
        kept = {
            (row["source"], int(row["row"])) for row in csv.DictReader(file) if int(row["entity"]) % 5 == 0
        }
    paths = [home / f"{source}.csv" for source in ("crm", "billing", "newsletter")]
    for path in paths:
        lines = enumerate((sample / path.name).read_bytes().splitlines(keepends=True))
        path.write_bytes(b"".join(line for row, line in lines if not row or (path.stem, row) in kept))
    return paths


@pytest.fixture(scope="session")
def daqs():
    return run_daqs
