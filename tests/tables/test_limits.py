import gzip
import io
import json
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from daqs_cli.errors import DaqsError
from daqs_cli.tables import limits
from daqs_cli.tables.write.formats import encode_table
from daqs_cli.tables.yaml_files import read_yaml


@pytest.mark.parametrize("rows_before", [0, 300])
@pytest.mark.parametrize("size", [limits.CELL_BYTES + 1, 9 * limits.CELL_BYTES])
def test_a_huge_cell_is_refused(refusal, rows_before, size):
    assert "a cell of more than" in refusal("id,note\n" + "1,a\n" * rows_before + "2," + "x" * size + "\n")


def test_a_cell_at_the_limit_is_read(rows):
    assert rows("id,note\n1," + "x" * limits.CELL_BYTES)[1] == ["1", "x" * limits.CELL_BYTES]


def test_a_row_may_have_many_cells_at_the_limit(read):
    table = read("a,b,c,d,e,f,g,h,i\n" + ",".join(["x" * limits.CELL_BYTES] * 9), header=True)
    assert table.data.shape == (1, 9)


def test_the_limit_on_cells_is_exact(read, refusal, monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 20)
    assert read("id,n\n" + "1,2\n" * 10).data.num_rows == 10
    assert "11 rows of 2 columns" in refusal("id,n\n" + "1,2\n" * 11)


def test_the_limit_on_a_column_is_exact(read, refusal, monkeypatch):
    monkeypatch.setattr(limits, "COLUMN_BYTES", 5000)
    for format in ("csv", "jsonl", "parquet"):
        fits, too_large = (
            encode_table(pa.table({"note": ["x" * 1000] * 5 + [last]}), format) for last in ("", "x")
        )
        assert read(fits).data.num_rows == 5
        assert "column 'note': more than 5,000 bytes" in refusal(too_large)


def test_columns_that_are_too_long_together_are_refused(daqs, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "COLUMN_BYTES", 5000)
    (path := tmp_path / "notes.csv").write_text("note\n" + ("x" * 1000 + "\n") * 3)
    assert "all inputs together: more than 5,000 bytes" in daqs("dedupe", path, path).err


def test_the_limit_on_unpacking_is_exact(read, refusal, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1003)
    assert read(gzip.compress(b"id\n" + b"1\n" * 500)).data.num_rows == 500
    assert "more than 1,003 bytes" in refusal(gzip.compress(b"id\n" + b"1\n" * 500 + b"1"))


def test_too_many_columns_are_refused(read, refusal):
    names = [f"c{place}" for place in range(1, limits.COLUMNS + 2)]
    assert read(",".join(names[:-1])).data.num_columns == limits.COLUMNS
    assert "columns" in refusal(",".join(names))
    assert "columns" in refusal(json.dumps([{name: 1} for name in names]))


def test_short_rows_cannot_be_padded_into_a_huge_table(refusal):
    header = ",".join(f"c{place}" for place in range(1, 1001))
    assert "cells, which is past the limit" in refusal(f"{header}\n" + "1,2\n" * 1_000_000)


def test_files_that_unpack_too_far_are_refused(refusal, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_AT_ANY_RATIO", 1_000_000)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 3_000_000)
    assert "unpacks to more than" in refusal(gzip.compress(b"a" * 5_000_000))

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * 2_000_000)
    assert "unpacks to more than" in refusal(packed.getvalue())

    repeated = io.BytesIO()
    pq.write_table(pa.table({"note": ["x" * 1000] * 5000}), repeated)
    assert "unpacks to more than" in refusal(repeated.getvalue())


@pytest.mark.parametrize("depth", [limits.NESTING + 2, 100_000])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
def test_deep_json_is_refused(refusal, depth, opening, closing):
    assert "levels deep" in refusal(f'[{{"a": {opening * depth}1{closing * depth}}}]')


def yaml_of(tmp_path, text):
    (tmp_path / "config.yaml").write_text(text)
    return read_yaml(tmp_path / "config.yaml")


def test_yaml_scalars_stay_text_and_aliases_work(tmp_path):
    text = "base: &base {country: NO, zip: 010}\nother: {<<: *base, zip: 1e5}\n"
    assert yaml_of(tmp_path, text) == {
        "base": {"country": "NO", "zip": "010"},
        "other": {"country": "NO", "zip": "1e5"},
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3\n", "line 3: the key 'a' comes twice"),
        ("a: [1\nb: 2\n", "line 2: not valid YAML"),
        ("a: !!python/name:os.getcwd\n", "the tag"),
        ("[" * 100 + "]" * 100, "levels deep"),
        ("a: &a [*a]\n", "aliases"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "aliases"),
        ("#" * (limits.YAML_BYTES + 1), "bytes of YAML"),
    ],
    ids=range(7),
)
def test_bad_yaml_is_refused(tmp_path, text, message):
    with pytest.raises(DaqsError, match=message):
        yaml_of(tmp_path, text)


def test_columns_that_are_too_long_as_one_field_are_refused(daqs, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "COLUMN_BYTES", 5000)
    lines = [f"home{at:030}@example.org,work{at:030}@example.net" for at in range(70)]
    (path := tmp_path / "mail.csv").write_text("\n".join(["email,work email", *lines]))
    assert "the columns of email together: more than 5,000 bytes" in daqs("dedupe", path).err
