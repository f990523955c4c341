"""What every command promises."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
import typer

from daqs_cli import DaqsError, __version__
from daqs_cli.commands.app import COMMANDS, build_app
from daqs_cli.commands.outputs import write_table

pytestmark = pytest.mark.usefixtures("in_data_folder")
each_command = pytest.mark.parametrize("name", COMMANDS)

HEAVY_MODULES = {"numpy", "pyarrow", "pandas", "scipy", "sklearn", "yaml", "sqlglot", "rapidfuzz", "jinja2"}
GOOD_INPUT = {"reconcile": "claims.csv", "cost-report": "claims.csv", "train": "examples.csv"}  # else crm.csv
REQUIRED = {"run": ["-o", "out"], "explain": ["crm:1", "crm:2"]}
READ_STDIN = [name for name in COMMANDS if name not in ("explain", "lookup", "export", "serve")]


def assert_refused(result, naming):
    assert (result.code, result.out) == (1, "")
    assert len(result.err.splitlines()) == 1
    assert naming in result.err
    assert not Path("out").exists()


@each_command
def test_help_has_an_example_with_real_options(daqs, name):
    assert "Example: " in daqs(name, "--help").out
    commands = typer.main.get_command(build_app()).commands
    example = re.search(r"^\s*Example: (.+)$", commands[name].help, re.MULTILINE)[1]
    calls = [words[1:] for words in map(shlex.split, example.split("|")) if words[0] == "daqs"]
    assert name in [called for called, *_ in calls]
    for called, *words in calls:
        options = {flag for each in commands[called].params for flag in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if re.match(r"--?\w", word)} <= options


@each_command
def test_missing_file(daqs, name):
    assert_refused(daqs(name, "absent.csv", *REQUIRED.get(name, [])), "absent.csv")


@each_command
def test_empty_file(daqs, name):
    Path("empty.csv").touch()
    assert_refused(daqs(name, "empty.csv", *REQUIRED.get(name, [])), "empty.csv")


@pytest.mark.parametrize("name", READ_STDIN)
def test_empty_stdin(daqs, name):
    assert_refused(daqs(name, *REQUIRED.get(name, [])), "stdin")


@each_command
def test_wrong_kind_of_document(daqs, name):
    writer = ["profile", "crm.csv"] if name in GOOD_INPUT else ["reconcile", "claims.csv", "--format", "json"]
    Path("wrong.json").write_bytes(daqs(*writer).bytes)
    assert_refused(daqs(name, "wrong.json", *REQUIRED.get(name, [])), "wrong.json")


@each_command
def test_unknown_option_is_bad_usage(daqs, name):
    result = daqs(name, "--no-such-option")
    assert (result.code, result.out) == (2, "")


@pytest.mark.parametrize("name", READ_STDIN)
def test_stdin_equals_file(daqs, name):
    path = Path(GOOD_INPUT.get(name, "crm.csv"))

    def output(argument, folder, stdin=b""):
        # A document names a file but embeds what was piped, so the flat views are compared.
        options = {"run": ["-o", folder], "train": []}.get(name, ["--format", "csv"])
        result = daqs(name, argument, *options, stdin=stdin)
        assert result.code == 0, result.err
        return Path(folder, "golden.csv").read_bytes() if name == "run" else result.bytes

    assert output(path, "from_file") == output(f"{path.stem}=-", "from_stdin", path.read_bytes()) != b""


@pytest.mark.parametrize("name", [name for name in READ_STDIN if name != "run"])
def test_output_never_replaces_the_input(daqs, name):
    path = Path(GOOD_INPUT.get(name, "crm.csv"))
    before = path.read_bytes()
    assert_refused(daqs(name, path, "-o", path), path.name)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["profile", "dedupe"])
def test_output_never_replaces_the_settings(daqs, name):
    Path("mine.yaml").write_text("threshold: 0.3\n")
    assert_refused(daqs(name, "crm.csv", "--config", "mine.yaml", "-o", "mine.yaml"), "mine.yaml")
    assert Path("mine.yaml").read_text() == "threshold: 0.3\n"


@pytest.mark.parametrize("output", [None, Path("-")])
def test_a_workbook_is_not_shown_in_a_terminal(monkeypatch, output):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    with pytest.raises(DaqsError, match="xlsx is not text"):
        write_table(pa.table({"name": ["Ann"]}), output, "xlsx")


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from daqs_cli.main import run\n"
        f"for words in {[[], *([name] for name in COMMANDS)]}: run([*words, '--help'])\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    imported = set(done.stderr.split())
    assert "typer" in imported
    assert not HEAVY_MODULES & imported


def test_version(daqs):
    assert daqs("--version").out == f"daqs {__version__}\n"
