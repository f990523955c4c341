"""The commands shown in the README and the guides run, and print what is shown.

After a deliberate change, `make snapshots` writes what they print now into the pages.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from unittest import mock

import pytest

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
# `make demo` runs with the environment of this test, and so has nothing to set up.
MAKE = f"make() {{ command make --no-print-directory --old-file=.venv/has-daqs BIN='{BIN}' \"$@\"; }}"
CONSOLE = re.compile(r"(?<=```console\n).*?(?=```)", re.DOTALL)
COMMAND = re.compile(r"^\$ (?P<command>.*(?:\n> .*)*)\n(?P<shown>(?:(?!\$ ).*\n)*)", re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/guides/*.md"))]
SCREEN_LINES, SCREEN_WIDTH = 24, 80
TERMINAL = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "COLUMNS": str(SCREEN_WIDTH)}
DISCARDED = " > /dev/null"


class Shell:
    """A terminal in a clone of daqs. With the fixture `daqs`, that command runs in this process."""

    def __init__(self, home, daqs=None):
        shutil.copy(ROOT / "Makefile", home)
        (home / "configs").symlink_to(ROOT / "configs")
        for table in [*ROOT.glob("sample_data/*.csv"), *ROOT.glob("sample_data/*/*.*")]:
            (copy := home / table.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
            if table.is_file():
                shutil.copy(table, copy)
        self.folder, self.daqs = home, daqs

    def printed(self, command):
        if command.startswith("cd "):
            self.folder /= command.removeprefix("cd ")
            return ""
        notes, piped = "", b""
        with chdir(self.folder), mock.patch.dict(os.environ, TERMINAL):
            for stage in re.split(r" \|\s+", command) if self.daqs else [command]:
                said, piped = self.run(stage, piped)
                notes += said
        shown = (notes + piped.decode()).replace("\ufeff", "")
        return "".join(f"{line.rstrip()}\n" for line in shown.splitlines())

    def run(self, stage, stdin):
        """What goes to the terminal, and what goes on down the pipe."""
        program, *arguments = shlex.split(stage.removesuffix(DISCARDED))
        if self.daqs and program == "daqs":
            result = self.daqs(*arguments, stdin=stdin)
            assert result.code == 0, f"{stage}: {result.err}"
            return result.err, b"" if stage.endswith(DISCARDED) else result.bytes
        done = subprocess.run(["bash", "-c", f"{MAKE}; {stage}"], input=stdin, capture_output=True)
        assert done.returncode == 0, f"{stage}: {done.stderr}"
        return done.stderr.decode(), done.stdout

    def replayed(self, page):
        """The page, with what its commands print now."""

        def with_output(found):
            command = found["command"]
            output = self.printed(command.replace("\n> ", "\n"))
            assert not re.search(r"^daqs: (?!note)|^Traceback|^Usage", output, re.MULTILINE), output
            return f"$ {command}\n{output}"

        return CONSOLE.sub(lambda block: COMMAND.sub(with_output, block[0]), page)


def words_and_numbers(text):
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    return re.findall(r"[^\W\d]+", text), [float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text("utf-8")], ids=lambda page: page.stem
)
def test_the_commands_print_what_the_page_shows(page, tmp_path, request, daqs):
    shown = page.read_text("utf-8")
    now = Shell(tmp_path, None if page.parent == ROOT else daqs).replayed(shown)
    if request.config.getoption("--snapshot-update"):
        page.write_text(shown := now, "utf-8")
    (words, numbers), (shown_words, shown_numbers) = map(words_and_numbers, (now, shown))
    # Processors round differently, which may tip a doubtful pair.
    if (words, numbers) != (shown_words, pytest.approx(shown_numbers, rel=0.02, abs=0.11)):
        assert now == shown


def test_the_demo_fits_one_screen():
    """Its output stands in a guide, which the test above keeps true."""
    blocks = CONSOLE.findall((ROOT / "docs/guides/costs.md").read_text("utf-8"))
    (shown,) = (
        found["shown"]
        for block in blocks
        for found in COMMAND.finditer(block)
        if found["command"] == "make demo"
    )
    assert 5 < len(shown.splitlines()) < SCREEN_LINES and max(map(len, shown.splitlines())) <= SCREEN_WIDTH
