"""What cost-report reads: a result (schema, claims, reconciliation or run folder), and the truth."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.errors import DaqsError, at
from daqs_cli.evaluate.classes import Gold, GoldColumn
from daqs_cli.evaluate.costs import checked_summary
from daqs_cli.evaluate.evaluation import RECORD_COLUMNS, Json, Results, Truth
from daqs_cli.reconciliation.golden import reconcile_claims
from daqs_cli.reconciliation.workload.model import load_workload
from daqs_cli.schema.document import check_version, parse_schema
from daqs_cli.schema.model import UNSET, Schema
from daqs_cli.sources import Note, Reader, Source
from daqs_cli.tables.json_text import read_json
from daqs_cli.tables.read.files import read_table
from daqs_cli.tables.table import ReadOptions, Table
from daqs_cli.validation import validated
from daqs_cli.wording import excerpt

WHAT_TO_GIVE = "give a schema, claims, the output of `daqs reconcile --format json`, or a run folder"

GOLD = ".gold.json"
KEYS = {"entities": ["source", "row"], "values": ["entity"]}


def load_results(argument: str, workload: Path | None, note: Note) -> tuple[Results, list[str | Path]]:
    """The results, and the files that they come from."""
    given = Source.parse(argument)
    path = str(given.path)
    found = None if Path(argument).is_dir() else Reader(ReadOptions(header=True), note).read(given)
    if isinstance(found, Table):
        return _claims(found.data, given.place, workload), [path, *filter(None, [workload])]
    if workload:
        raise DaqsError(f"{given.place}: not claims, so --workload cannot apply; give it to reconcile or run")
    if found is None:
        return _run_folder(Path(argument)), list(Path(argument).iterdir())
    check_version(found, given.place)
    if found.get("kind") == "reconciliation":
        return Results(None, _listed_records(found, given.place), lambda _whole: checked_summary(found)), [
            path
        ]
    return Results(_schema(found, given.place)), [path]


def _schema(found: Json, name: str) -> Schema:
    if "kind" in found:
        raise DaqsError(f"{name}: nothing to report on; {WHAT_TO_GIVE}")
    schema = parse_schema(found, name)
    if any(column.label is UNSET for column in schema.columns.values()):
        raise DaqsError(f"{name}: not every column has a class; pipe it through `daqs assign-1k` first")
    return schema


def _claims(claims: pa.Table, name: str, workload: Path | None) -> Results:
    if not {"entity", "source"} <= set(claims.column_names):
        raise DaqsError(f"{name}: not claims, which have the columns entity and source; {WHAT_TO_GIVE}")
    stated = load_workload(workload) if workload else None

    def reconciliation(whole: bool) -> Json:
        with at(name):
            result = reconcile_claims(claims, stated)
        return result.to_json() if whole else result.summary()

    records = claims.select(RECORD_COLUMNS) if "row" in claims.column_names else None
    only_records = records is not None and claims.num_columns == records.num_columns
    return Results(None, records, None if only_records else reconciliation)


def _listed_records(reconciliation: Json, name: str) -> pa.Table | None:
    if "records" not in reconciliation:
        return None
    try:
        return pa.table(reconciliation["records"], pa.schema(dict.fromkeys(RECORD_COLUMNS, pa.string())))
    except (KeyError, TypeError, ValueError):
        raise DaqsError(f"{name}: its records are damaged; write it again with `daqs reconcile`") from None


def _run_folder(path: Path) -> Results:
    from daqs_cli.runs.folder import COSTS, RunFolder  # it brings in the matcher

    folder = RunFolder.open(path)
    costs, claims = folder.json(COSTS), folder.claims

    def reconciliation(whole: bool) -> Json:
        """The folder keeps only the summary, so the cells are worked out again as the run did."""
        if not whole:
            return checked_summary(costs)
        schema = folder.state.schema if folder.state.reconciled_with_schema else None
        return reconcile_claims(claims, folder.workload, schema).to_json()

    return Results(folder.state.schema, claims.select(RECORD_COLUMNS), reconciliation)


def load_truth(path: Path) -> tuple[Truth, list[Path]]:
    """The truth in a folder or in one file, and the files read. A CSV's columns tell what it holds."""
    if not path.exists():
        raise DaqsError(f"{path}: no such file or folder; check the name given to --truth")
    files = sorted([*path.glob(f"*{GOLD}"), *path.glob("*.csv")]) if path.is_dir() else [path]
    classes: dict[str, Gold] = {}
    tables: dict[str, pa.Table] = {}
    for file in files:
        if file.suffix == ".json":
            classes[file.stem.removesuffix(".gold")] = _gold_classes(file)
            continue
        table = read_table(file, ReadOptions(header=True)).data
        if kind := _kind(set(table.column_names)):
            if kind in tables:
                raise DaqsError(f"{file}: a second file of true {kind} in {path}; keep one there")
            _check_keys(table, KEYS[kind], file)
            tables[kind] = table.select(RECORD_COLUMNS) if kind == "entities" else table
    if not classes and not tables:
        raise DaqsError(
            f"{path}: holds no truth; give SOURCE{GOLD}, a CSV of source, row and entity, "
            "or a CSV of entity and true values"
        )
    return Truth(classes, **tables), files


def _kind(columns: set[str]) -> str | None:
    if columns >= set(RECORD_COLUMNS):
        return "entities"
    return "values" if "entity" in columns and "source" not in columns else None


def _check_keys(table: pa.Table, keys: list[str], file: Path) -> None:
    if (unnamed := pc.index(table["entity"], "").as_py()) >= 0:
        raise DaqsError(f"{file}, row {unnamed + 1}: has no entity; fill it in or remove the row")
    counts = pc.value_counts(pc.binary_join_element_wise(*table.select(keys).columns, ":"))
    if len(counts) < table.num_rows:
        repeated = counts.field("values").filter(pc.greater(counts.field("counts"), 1))[0].as_py()
        raise DaqsError(f"{file}: lists {excerpt(repeated)} twice; keep one row")


@dataclass(frozen=True)
class _GoldFile:
    columns: list[GoldColumn]


def _gold_classes(file: Path) -> Gold:
    advice = 'write {"columns": [{"class": "city", "close": ["place"]}, ...]}'
    return validated(_GoldFile, read_json(file), f"{file}: not gold classes", advice).columns
