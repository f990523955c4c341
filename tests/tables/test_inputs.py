"""Arguments, documents and schemas, and the frame of the command line around them."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from daqs_cli import sources
from daqs_cli.commands.options import job_of
from daqs_cli.errors import DaqsError
from daqs_cli.main import run
from daqs_cli.pipeline import stage_result
from daqs_cli.tables.table import ReadOptions

CRM = "name,email\nAnn Lee,ann@example.org\nBob Day,bob@example.org\n"
SHOP = "mail;total\nann@example.org;1,50\n"
SCHEMA = {
    "format_version": 1,
    "tables": [
        {
            "source": "crm",
            "path": "crm.csv",
            "columns": [{"name": "name", "class": "text"}, {"name": "email"}],
        },
        {
            "source": "shop",
            "path": "shop.csv",
            "columns": [{"name": "mail", "counterpart": "crm:email"}, {"name": "total"}],
        },
    ],
}


def job(files, schema=None, **options):
    return job_of(files, ReadOptions(**options), schema)


def load(files, schema=None, **options):
    return job(files, schema, **options).inputs


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    monkeypatch.chdir(tmp_path)
    Path("crm.csv").write_text(CRM)
    Path("shop.csv").write_text(SHOP)
    Path("schema.json").write_text(json.dumps(SCHEMA))
    Path("may").mkdir()


def test_sources_are_stems_made_unique_or_the_names_given():
    Path("may/crm.csv.gz").write_bytes(gzip.compress(CRM.encode()))
    Path("a=b.csv").write_text(CRM)
    tables = job(["crm.csv", "may/crm.csv.gz", "web=shop.csv", "a=b.csv"]).tables()
    assert [table.source for table in tables] == ["crm", "crm_2", "web", "a=b"]


def test_a_table_from_process_substitution_travels_in_the_document():
    reading, writing = os.pipe()
    os.write(writing, b'name;note\n=1+1;"a\r\nb"\n')
    os.close(writing)
    schema = stage_result(job([f"/dev/fd/{reading}"]), "profile")
    os.close(reading)
    Path("document.json").write_text(json.dumps(schema.to_json()))
    [table] = load(["document.json"]).tables()
    assert table.data.to_pylist() == [{"name": "=1+1", "note": "a\r\nb"}]
    assert (table.path, table.reading.delimiter) == (None, ";")


def test_a_document_reads_its_tables_as_it_records():
    Path("document.json").write_text(json.dumps(load(["crm.csv"], header=False).schema.to_json()))
    assert load(["document.json"]).tables()[0].data.num_rows == 3


def test_a_schema_applies_to_stdin_if_anything_comes_there(daqs):
    def sources(stdin):
        lines = daqs("dedupe", "--schema", "schema.json", stdin=stdin).out.splitlines()[1:]
        return [line.split(",")[1] for line in lines]

    Path("schema.json").write_bytes(daqs("assign-1k", "crm.csv").bytes)
    assert sources(CRM) == ["stdin", "stdin"]
    assert sources("") == ["crm", "crm"]


def test_a_schema_finds_its_tables_from_another_folder(monkeypatch):
    monkeypatch.chdir("may")
    given = load(None, schema="../schema.json")
    assert [table.data.num_rows for table in given.tables()] == [2, 1]
    assert given.paths == ["../schema.json", "../crm.csv", "../shop.csv"]


def test_a_schema_applies_to_later_files_of_its_layouts_in_any_order():
    Path("may/people.csv").write_text("email\tname\ncy@example.org\tCy Fox\n")
    given = load(["shop.csv", "may/people.csv", "crm.csv"], schema="schema.json")
    shop, people, crm = given.schema.to_json()["tables"]
    assert shop["columns"][0] == {"name": "mail", "counterpart": None}
    assert (people["source"], people["path"]) == ("people", "may/people.csv")
    assert people["columns"] == [
        {"name": "email", "counterpart": "shop:mail"},
        {"name": "name", "class": "text"},
    ]
    assert crm["columns"][0]["counterpart"] == "people:name"


@pytest.mark.parametrize("files", [None, ["crm.csv"]])
def test_a_file_that_no_longer_fits_the_schema_is_refused(files):
    Path("crm.csv").write_text("name,email,phone\nAnn Lee,ann@example.org,1\n")
    with pytest.raises(DaqsError, match=r"crm\.csv: its column 'phone' is not listed"):
        load(files, schema="schema.json").tables()


@pytest.mark.parametrize("files", [[], ["crm.csv"]])
def test_a_listed_column_that_held_only_a_footer_is_empty(daqs, files):
    Path("crm.csv").write_text("".join(f",{line}\n" for line in CRM.splitlines()) + "\nPage 1 of 1,,\n")
    Path("schema.json").write_text(edited(columns=[{"name": name} for name in ("column_1", "name", "email")]))
    result = daqs("dedupe", "--schema", "schema.json", *files, stdin="")
    assert (result.code, result.out.count("\n")) == (0, 3)


def edited(**changes):
    return json.dumps({"format_version": 1, "tables": [SCHEMA["tables"][0] | changes]})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps(SCHEMA)[:70], "cut short"),
        (json.dumps(SCHEMA) * 2, "more follows"),
        (json.dumps({"tables": SCHEMA["tables"]}), "format_version is missing"),
        (json.dumps(SCHEMA | {"format_version": 2}), "format_version is '2'"),
        ('{"format_version": 1, "tables": {}}', "tables is {}; make it a list"),
        ('{"format_version": 1, "tables": [3]}', "tables[0] is 3; make it keys with values"),
        ('{"format_version": 1, "kind": "reconciliation"}', "this JSON is a reconciliation"),
        (edited(columns=[{"class": "email"}]), "table 'crm': columns[0].name is missing"),
        (edited(columns=[{"name": "a"}, {"name": "a"}]), "lists 'a' twice"),
        (edited(read={"delimeter": ";"}), "unknown key 'delimeter'"),
        (edited(read={"header": "top"}), "read: header is 'top'; make it true or false"),
        (edited(read={"encoding": "rot13"}), "not rot13 text"),
        (edited(path="gone.csv"), "where there is no file"),
    ],
    ids=range(13),
)
def test_a_document_of_the_wrong_shape_is_refused_in_one_line(daqs, text, message):
    result = daqs("dedupe", stdin=text)
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err


def test_errors_show_control_codes(daqs):
    assert daqs("profile", "\x1b[2J.csv").err.startswith("daqs: \\x1b[2J.csv: no such file")


def test_a_bad_flag_is_bad_usage(daqs):
    assert daqs("profile", "--delimiter", "ab", "crm.csv").code == 2
    assert daqs("profile", "--encoding", "klingon", "crm.csv").code == 2


def test_guesses_are_told_on_stderr(daqs):
    result = daqs("profile", stdin="Customers\n\n" + CRM)
    assert result.err.startswith("daqs: note: stdin: took row 3 ('name') as the header")


@pytest.mark.parametrize(
    "name", ["out.tsv", "out.JSON", "out.jsonl", "out.parquet", "out.xlsx", "out.jsonl.gz"]
)
def test_the_extension_chooses_the_output_format(daqs, name):
    assert daqs("dedupe", "crm.csv", "-o", name).code == 0
    [table] = job([name]).tables()
    assert table.reading.format == name.lower().split(".")[1].replace("tsv", "csv")
    assert table.data["email"].to_pylist() == ["ann@example.org", "bob@example.org"]


@pytest.mark.parametrize("arguments", [["crm.csv"], ["people=crm.csv"], ["schema.json"]])
def test_no_input_is_overwritten(daqs, arguments):
    assert "is an input" in daqs("dedupe", *arguments, "-o", "crm.csv").err
    assert Path("crm.csv").read_text() == CRM


def test_ctrl_c_is_silent(daqs, monkeypatch):
    def interrupted(*_arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(sources, "read_file", interrupted)
    result = daqs("profile", "crm.csv")
    assert (result.code, result.err) == (130, "")


def test_a_closed_pipe_is_silent(pytestconfig):
    reading, writing = os.pipe()
    os.close(reading)
    command = [
        sys.executable,
        "-c",
        "from daqs_cli.main import main; main()",
        "profile",
        os.path.abspath("crm.csv"),
    ]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, cwd=pytestconfig.rootpath)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_guessed_code_page_is_always_told(daqs):
    turkish = "Ad,Eposta\nAyşe Yılmaz,a@x.tr\nÇağla Doğan,c@x.tr\n".encode("cp1254")
    assert "name the encoding with --encoding" in daqs("dedupe", stdin=turkish).err
    named = daqs("dedupe", "--encoding", "cp1254", stdin=turkish)
    assert ("Ayşe Yılmaz" in named.out, named.err) == (True, "")


@pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="the writer of a pipe is found through /proc")
def test_a_schema_waits_for_a_slow_program_in_a_pipe(daqs, tmp_path, monkeypatch):
    (tmp_path / "old.csv").write_text("name,email\nAnn Lee,ann@lee.example\n")
    daqs("assign-1k", tmp_path / "old.csv", "-o", tmp_path / "schema.json")
    monkeypatch.setattr("daqs_cli.commands.options.PIPE_WAIT_SECONDS", 0)
    slow = "sleep 0.3; printf 'name,email\\nBo Ek,bo@ek.example\\n'"
    with subprocess.Popen(slow, shell=True, stdout=subprocess.PIPE, text=True) as writer:
        monkeypatch.setattr(sys, "stdin", writer.stdout)
        assert (
            run(["dedupe", "--schema", str(tmp_path / "schema.json"), "-o", str(tmp_path / "claims.csv")])
            == 0
        )
    assert "Bo Ek" in (tmp_path / "claims.csv").read_text()
