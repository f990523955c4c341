import re

import pytest

from daqs_cli.commands.app import COMMANDS
from tools.man_pages import FOLDER, escape, man_pages


def test_pages_are_current():
    assert {path.name: path.read_text("utf-8") for path in FOLDER.iterdir()} == man_pages(), "run: make man"


@pytest.mark.parametrize("name", COMMANDS)
def test_page_has_every_option_of_the_help(daqs, name):
    page = man_pages()[f"daqs-{name}.1"].replace(r"\-", "-")
    listing = daqs(name, "--help").out.partition("Options:")[2]
    options = set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", listing, re.MULTILINE))
    assert "--help" in options
    assert options <= set(re.findall(r"--[\w-]+", page.partition(".SH OPTIONS")[2]))


def test_text_cannot_become_a_roff_request():
    assert escape(".so x\n'a' -o \\t") == "\\&.so x\n\\(aqa\\(aq \\-o \\et"
