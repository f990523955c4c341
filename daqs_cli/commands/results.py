"""What cost-report is given: a schema, claims, a reconciliation or a run folder."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from daqs_cli.classes.schema import Schema, schema_of
from daqs_cli.commands.inputs import Argument, load_any
from daqs_cli.errors import DaqsError
from daqs_cli.reconcile.golden import reconcile_claims
from daqs_cli.reconcile.workload import at, parse_workload
from daqs_cli.report.evaluation import RECORD_COLUMNS, Json, Results
from daqs_cli.tables.read import ReadOptions, read_table
from daqs_cli.tables.table import Table
from daqs_cli.tables.yaml_files import read_yaml

OWN_FORMAT = ReadOptions(header=True)
RUN_FILES = ("schema.json", "claims.csv", "costs.json")
WHAT_TO_GIVE = "give a schema, claims, the output of `daqs reconcile --format json`, or a run folder"


def load_results(argument: str, workload: Path | None) -> tuple[Results, list[str | Path]]:
    """The results, and the files that they come from."""
    given = Argument.parse(argument)
    found = None if Path(argument).is_dir() else load_any(argument, OWN_FORMAT)
    if isinstance(found, Table):
        return _claims(found.data, given.name, workload), [given.path, *filter(None, [workload])]
    if workload:
        raise DaqsError(f"{given.name}: not claims, so --workload cannot apply; give it to reconcile or run")
    if found is None:
        return _run_folder(Path(argument)), list(Path(argument).iterdir())
    if found.get("kind") == "reconciliation":
        return Results(None, _listed_records(found, given.name), lambda _whole: found), [given.path]
    return Results(_schema(found, given.name)), [given.path]


def _schema(found: Table | Json, name: str) -> Json:
    if isinstance(found, Table) or "kind" in found:
        raise DaqsError(f"{name}: nothing to report on; {WHAT_TO_GIVE}")
    for table in found["tables"]:
        if not all(isinstance(column.get("class", False), str | None) for column in table["columns"]):
            raise DaqsError(f"{name}: not every column has a class; pipe it through `daqs assign-1k` first")
    return found


def _claims(claims: pa.Table, name: str, workload: Path | None) -> Results:
    if not {"entity", "source"} <= set(claims.column_names):
        raise DaqsError(f"{name}: not claims, which have the columns entity and source; {WHAT_TO_GIVE}")
    stated = parse_workload(read_yaml(workload), str(workload)) if workload else None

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


def _run_folder(folder: Path) -> Results:
    schema_path, claims_path, costs_path = paths = [folder / name for name in RUN_FILES]
    if missing := [path.name for path in paths if not path.is_file()]:
        raise DaqsError(f"{folder}: not a run folder, as it has no {missing[0]}; make one with `daqs run`")
    schema, costs = _schema(load_any(schema_path), str(schema_path)), load_any(costs_path)
    claims = read_table(claims_path, OWN_FORMAT).data
    if isinstance(costs, Table) or not set(RECORD_COLUMNS) <= set(claims.column_names):
        raise DaqsError(f"{folder}: its costs or claims were edited; make it again with `daqs run`")
    return Results(
        schema,
        claims.select(RECORD_COLUMNS),
        lambda whole: _reconcile_again(claims, schema_of(schema), costs, str(costs_path)) if whole else costs,
    )


def _reconcile_again(claims: pa.Table, schema: Schema, costs: dict[str, Any], name: str) -> Json:
    """A run folder keeps only a summary, but true values are compared cell by cell."""
    workload = parse_workload(costs["workload"], name) if costs.get("workload") else None
    return reconcile_claims(claims, workload, schema).to_json()
