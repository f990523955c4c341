import shutil
from pathlib import Path

import pytest


@pytest.fixture
def in_data_folder(tmp_path, monkeypatch):
    """Work in a copy of data/, so that paths in the output are short and always the same."""
    shutil.copytree(Path(__file__).with_name("data"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
