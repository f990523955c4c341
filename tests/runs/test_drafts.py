"""Files are written before the lock is taken, and some rows are read back without the others."""

import numpy as np
import pyarrow as pa
import pytest

from daqs_cli.errors import DaqsError
from daqs_cli.runs import lines
from daqs_cli.runs.drafts import Drafts
from daqs_cli.runs.transaction import LOCK, checksum, commit, locked
from daqs_cli.tables.write.formats import encode_table


def test_the_folder_can_be_typed_into_while_a_draft_is_written(tmp_path):
    def content(file):
        with locked(tmp_path):
            file.write(b"new")

    with Drafts(tmp_path, tmp_path / "a") as drafts, drafts.staged({"a": content}) as staged:
        commit(tmp_path, staged, {})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {LOCK: b"", "a": b"new"}


def test_a_draft_that_another_run_has_cleared_away_is_written_again(tmp_path):
    calls = []

    def content(file):
        file.write(b"new")
        if not calls:
            next(tmp_path.glob("*.partial")).unlink()
        calls.append(file)

    with Drafts(tmp_path, tmp_path / "a") as drafts, drafts.staged({"a": content}) as staged:
        commit(tmp_path, staged, {})
    assert (tmp_path / "a").read_bytes() == b"new" and len(calls) == 2


def test_a_run_that_fails_leaves_no_folder(tmp_path):
    with pytest.raises(DaqsError), Drafts(tmp_path / "new" / "out", tmp_path / "a") as drafts:
        drafts.begin({"a": b"new"})
        raise DaqsError("a bad workload")
    assert list(tmp_path.iterdir()) == []


def test_rows_are_found_past_line_breaks_in_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "READ_BYTES", 7)
    table = pa.table({"a": ["1", "2", "3", "4"], "b": ['say "hi",\nand go', "=1+1", "", "Zoë\r\n\n"]})
    (path := tmp_path / "claims.csv").write_bytes(encode_table(table, bom=True))
    found = lines.Lines.of(path)
    assert found.checksum == checksum(path)
    for rows in ([3, 0, 1], [2]):
        assert found.table(np.array(rows), path).equals(table.take(rows))
