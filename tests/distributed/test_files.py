"""Reading in parts gives the table of the one reader, and writing in parts the bytes of the one writer."""

import gzip
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from daqs_cli.classify import profile
from daqs_cli.commands.options import workers_of
from daqs_cli.distributed import reading
from daqs_cli.errors import DaqsError
from daqs_cli.sources import Reader, Source
from daqs_cli.tables.read.files import read_table
from daqs_cli.tables.table import ReadOptions, Table
from daqs_cli.tables.write.formats import encode_table

ROWS = 12_000
CLAIMS = "entity,source,name\n" + "".join(f"{at},crm,=Name {at}\n" for at in range(1, 11))


def text(line, head="id,name,note\n"):
    return head + "".join(map(line, range(ROWS)))


def plain(at):
    return f"{at},Person number {at},nothing to say\n"


def parquet(row_group_size):
    sink = io.BytesIO()
    pq.write_table(pa.table({"id": range(ROWS), "zip": [1234.0, None] * (ROWS // 2)}), sink, row_group_size)
    return sink.getvalue()


FILES = {
    "line breaks in every row": text(lambda at: f'{at},"Person\n{at}","a ""long""\nnote,\nover\nlines"\n'),
    "a stray quote": text(lambda at: plain(at) if at != 5 else '5,Person,a 5" pipe\n'),
    "mark, title and semicolons": text(
        lambda at: plain(at).replace(",", ";"), "\ufeffExport\n\nid;name;note\n"
    ),
    "blank rows and guards": text(lambda at: f"{at},'=Person {at},nothing to say\r\n\r\n,,\r\n"),
    "no header": text(plain, ""),
    "late accents in cp1252": (text(plain) + "0,Jürgen Müller,Größe\n" * 9).encode("cp1252"),
    "a late unnamed column": text(
        lambda at: f"{at},{'x' * (at == 11_000)},nothing to say at all\n", "id,,note\n"
    ),
    "a report": text(lambda at: plain(at) if at % 4000 else "id,name,note\n" + plain(at))
    + "\nAll people\nPage 1 of 1\n",
    "broken lines": text(lambda at: plain(at).replace("number ", "\n" if at % 3000 == 7 else "")),
    "two stray quotes": text(lambda at: plain(at) if at not in (9000, 9100) else f'{at},",none\n'),
    "a short row": text(lambda at: plain(at) if at != 9000 else "9000,Person\n"),
    "utf-16": text(plain).encode("utf-16"),
    "gzip": gzip.compress(text(plain).encode()),
    "json lines": text(lambda at: f'{{"id": {at}, "key{at // 5000}": "x"}}\n', ""),
    "small row groups": parquet(500),
    "one row group": parquet(ROWS),
}


@pytest.fixture(scope="module")
def workers(dask_cluster):
    with workers_of(dask_cluster.scheduler_address) as connected:
        yield connected


@pytest.mark.parametrize("name", FILES)
def test_parts_add_up_to_the_table(workers, small_parts, tmp_path, name):
    path, content = tmp_path / "table", FILES[name]
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    alone, partitioned = read_table(path), read_table(path, ReadOptions(workers=workers))
    assert len(alone.data) >= ROWS and max(partitioned.data.sizes) < 0.7 * ROWS
    assert pa.concat_tables(partitioned.data.each(lambda part: part)).equals(alone.data)
    assert (partitioned.reading, partitioned.notes) == (alone.reading, alone.notes)


@pytest.mark.parametrize("name", ["line breaks in every row", "a stray quote"])
def test_quotes_do_not_make_one_worker_read_everything(workers, small_parts, tmp_path, monkeypatch, name):
    monkeypatch.delattr(reading, "_read_whole")
    (path := tmp_path / "table.csv").write_text(FILES[name])
    assert len(read_table(path, ReadOptions(workers=workers)).data) == ROWS


def test_a_number_that_repeats_beyond_the_sample_is_not_taken_for_a_key(workers, monkeypatch):
    monkeypatch.setattr(profile, "SAMPLED_ROWS", 300)
    table = pa.table(
        {"customer": [f"C{at // 2}" for at in range(ROWS)], "order": list(map(str, range(ROWS)))}
    )
    columns = profile.profile_columns(workers.partition(Table("orders", table)).data, 100)
    assert [(each["profile"]["filled"], each["profile"]["repeated"]) for each in columns] == [
        (ROWS, 0.5),
        (ROWS, 0),
    ]


def test_a_late_stray_byte_is_read_as_by_one_process(workers, small_parts, tmp_path):
    (path := tmp_path / "table.csv").write_bytes(text(plain, "id,name,Größe\n").encode() + b"0,Ren\xe9,x\n")
    alone, parted = read_table(path), read_table(path, ReadOptions(workers=workers))
    assert (parted.reading, parted.notes) == (alone.reading, alone.notes)
    assert parted.data.slice(ROWS).to_pylist() == alone.data.slice(ROWS).to_pylist()
    assert alone.data["name"][ROWS].as_py() == "René"


def test_a_fault_is_named_by_its_line_in_the_file(workers, tmp_path):
    (path := tmp_path / "table.csv").write_text(text(plain) + "1,2,3,4\n")
    with pytest.raises(DaqsError, match=f"table.csv, line {ROWS + 2}: 4 cells"):
        read_table(path, ReadOptions(workers=workers))


@pytest.mark.parametrize("format", ["csv", "tsv", "json", "jsonl", "xlsx"])
@pytest.mark.parametrize("names", [[], ["=1+1"], ["Ann", "a,\n\tb", '"', "Zoë"]])
def test_parts_are_written_as_one_file(workers, format, names):
    table = pa.table({"name": pa.array(names, pa.string()), "n": pa.array(range(len(names)), pa.int64())})
    partitioned = workers.partition(Table("t", table)).data
    assert encode_table(partitioned, format, bom=True) == encode_table(table, format, bom=True)


def test_parts_become_the_row_groups_of_one_parquet_file(workers):
    table = pa.table({"name": ["Ann", "Bo", "Cy"]})
    written = encode_table(workers.partition(Table("t", table)).data, "parquet")
    assert pq.read_table(io.BytesIO(written)).equals(table)


def test_a_folder_gets_parquet_in_parts_and_can_be_read_back(daqs, on_dask, workers, tmp_path):
    folder = tmp_path / "golden"
    assert daqs("reconcile", "-o", f"{folder}/", *on_dask, stdin=CLAIMS).code == 0
    (folder / "part-00007.parquet").write_bytes(b"from a run with more parts")
    assert daqs("reconcile", "-o", folder, *on_dask, stdin=CLAIMS).code == 0
    assert sorted(path.name for path in tmp_path.rglob("*")) == [
        "golden",
        "part-00000.parquet",
        "part-00001.parquet",
    ]
    assert pq.read_table(folder)["name"].to_pylist() == [f"=Name {at}" for at in range(1, 11)]
    assert (
        encode_table(read_table(folder, ReadOptions(workers=workers)).data)
        == daqs("reconcile", stdin=CLAIMS).bytes
    )


def test_a_partitioned_folder_is_read_as_by_one_process(workers, tmp_path):
    for land in ("DE", "FR"):
        (tmp_path / f"land={land}").mkdir()
        pq.write_table(pa.table({"name": [f"Ann {land}"]}), tmp_path / f"land={land}" / "part.parquet")
    assert (
        encode_table(read_table(tmp_path, ReadOptions(workers=workers)).data)
        == b"name,land\nAnn DE,DE\nAnn FR,FR\n"
    )


def test_a_folder_with_other_files_or_the_input_is_left_alone(workers, tmp_path):
    partitioned = workers.partition(Table("t", pa.table({"name": ["Ann"]}))).data
    partitioned.write_folder(tmp_path, [])
    with pytest.raises(DaqsError, match="is an input"):
        partitioned.write_folder(tmp_path, [tmp_path])
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(DaqsError, match=r"holds notes\.txt"):
        partitioned.write_folder(tmp_path, [])
    assert len(list(tmp_path.iterdir())) == 3


def test_the_sheets_of_a_workbook_are_all_read(workers, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "shop.xlsx") as book:
        for name in ("North", "South"):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["Branch", "Email"])
            sheet.write_row(1, 0, [name, f"{name}@inn.example"])
    tables = Reader(ReadOptions(workers=workers), print).lists([Source.parse(path)])
    assert [(table.source, sum(table.data.sizes)) for table in tables] == [("shop", 1), ("shop_South", 1)]
