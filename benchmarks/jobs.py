"""Jobs that have no peer. Each is held against the plain job that it should resemble."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.shapes import prepare
from benchmarks.suites import Plan, Rows
from benchmarks.timing import Cost, daqs, run_in_turn, run_once
from daqs_cli.tables.read.files import read_table
from daqs_cli.tables.write.formats import encode_table

MOST_WIDE_ROWS = 100_000  # as many bytes as a million rows of nine columns
SMALL_FILES, ROWS_PER_SMALL_FILE = 300, 100
LOOKED_UP_ROWS = 200
CHANGED_ONE_IN = 50  # rows, from one month to the next
REQUESTS = 20  # timed together, since the system counts a server's CPU time in hundredths of a second

Comparisons = Iterator[tuple[str, Cost, str, Cost]]  # a job and its cost, and the plain job and its cost


def jobs(plan: Plan) -> Rows:
    """Jobs on the `people` shape, each against a plain one."""
    yield "Job", "Seconds", "CPU seconds", "Against", "Ratio of seconds", "Ratio of CPU seconds"
    for rows in plan.rows:
        for comparisons in (wide, json_input, small_files, on_a_finished_run):
            for job, cost, plain_job, plain in comparisons(plan, rows):
                yield (
                    job,
                    f"{cost.seconds:.3g}",
                    f"{cost.cpu_seconds:.3g}",
                    plain_job,
                    f"{cost.seconds / plain.seconds:.2g}",
                    f"{cost.cpu_seconds / plain.cpu_seconds:.2g}",
                )


def wide(plan: Plan, rows: int) -> Comparisons:
    rows = min(rows, MOST_WIDE_ROWS)
    (narrow,), (broad,) = (prepare(plan.data, shape, rows)[0] for shape in ("people", "wide"))
    added = read_table(broad).data.column_names[read_table(narrow).data.num_columns :]
    jobs = {
        "9 columns": [daqs("dedupe", narrow)],
        "200 columns": [daqs("dedupe", broad)],
        "200 columns, 191 only carried": [daqs("dedupe", broad, *(f"--ignore={name}" for name in added))],
    }
    (plain_job, plain), *costs = run_in_turn(jobs, plan.repeats).items()
    for job, cost in costs:
        yield f"`dedupe`, {rows:,} rows of {job}", cost, plain_job, plain


def json_input(plan: Plan, rows: int) -> Comparisons:
    (path,), _ = prepare(plan.data, "people", rows)
    table = read_table(path).data
    plain = timed([partial(read_table, path)] * plan.repeats)
    for format, name in (("json", "JSON"), ("jsonl", "JSON Lines")):
        (converted := plan.scratch / f"people.{format}").write_bytes(encode_table(table, format))
        yield (
            f"Reading {rows:,} rows of {name}",
            timed([partial(read_table, converted)] * plan.repeats),
            "CSV",
            plain,
        )


def small_files(plan: Plan, _rows: int) -> Comparisons:
    (path,), _ = prepare(plan.data, "people", SMALL_FILES * ROWS_PER_SMALL_FILE)
    table, paths = read_table(path).data, [plan.scratch / f"day{day}.csv" for day in range(SMALL_FILES)]
    for number, small in enumerate(paths):
        small.write_bytes(encode_table(table.slice(number * ROWS_PER_SMALL_FILE, ROWS_PER_SMALL_FILE)))
    inputs = {"many": paths, "one": [path]}
    costs = run_in_turn(
        {name: [daqs("run", *own, "--fresh", "-o", plan.scratch / name)] for name, own in inputs.items()},
        plan.repeats,
    )
    yield f"`run`, {SMALL_FILES} files of {ROWS_PER_SMALL_FILE} rows", costs["many"], "one file", costs["one"]


def on_a_finished_run(plan: Plan, rows: int) -> Comparisons:
    (path,), _ = prepare(plan.data, "people", rows)
    folder, asked = plan.scratch / f"finished{rows}", plan.scratch / "asked.csv"
    run, plain_job = run_once([daqs("run", path, "-o", folder)]), f"`run`, {rows:,} rows"
    some = read_table(path).data.slice(0, LOOKED_UP_ROWS)
    asked.write_bytes(encode_table(some))
    commands = {
        f"`lookup` of {LOOKED_UP_ROWS} rows": [daqs("lookup", folder, asked)],
        "`explain` of a pair": [daqs("explain", folder, "people:1", "people:2")],
        "`explain` of an entity": [daqs("explain", folder, "people:1")],
        "`export`": [daqs("export", folder)],
        "`export --per household`": [daqs("export", folder, "--per", "household")],
        "`export --for`": [daqs("export", folder, "--for", "people", "-o", plan.scratch / "back")],
    }
    costs = run_in_turn(commands, plan.repeats) | service_costs(folder, some, plan.scratch)
    (later := plan.scratch / path.name).write_bytes(encode_table(next_month(read_table(path).data)))
    costs["`run` again, a month later"] = run_once([daqs("run", later, "-o", folder)])
    for job, cost in costs.items():
        yield job, cost, plain_job, run


def next_month(table: pa.Table) -> pa.Table:
    """Some rows have left, and as many have lost their phone."""
    table = table.slice(len(table) // CHANGED_ONE_IN)
    phones = pc.if_else(np.arange(len(table)) % CHANGED_ONE_IN == 0, "", table["phone"])
    return table.set_column(table.column_names.index("phone"), "phone", phones)


def service_costs(folder: Path, some: pa.Table, scratch: Path) -> dict[str, Cost]:
    first, *rows = some.slice(0, REQUESTS + 1).to_pylist()
    decisions = [
        [{"left": f"people:{2 * pair + 1}", "right": f"people:{2 * pair + 2}", "decision": "different"}]
        for pair in range(REQUESTS)
    ]
    with served(folder, scratch) as (post, server):
        return {
            "Service: the first lookup": timed([partial(post, "lookup", first)], server),
            "Service: lookup of one row": timed([partial(post, "lookup", row) for row in rows], server),
            "Service: storing a decision": timed(
                [partial(post, "decisions?apply=false", each) for each in decisions], server
            ),
        }


@contextmanager
def served(folder: Path, scratch: Path) -> Iterator[tuple[Callable[[str, object], None], int]]:
    """A function that posts to the folder's run on a server of its own, and that server's process id."""
    command = list(map(str, daqs("serve", folder, "--port", 0, "--store", scratch / "uploads")))
    token = uuid4().hex
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=os.environ | {"DAQS_TOKEN": token},
    ) as server:

        def post(route: str, content: object) -> None:
            headers = {"Authorization": f"Bearer {token}"}
            connection.request(
                "POST", f"/api/runs/{folder.name}/{route}", json.dumps(content).encode(), headers
            )
            response = connection.getresponse()
            answer = response.read().decode()
            if response.status != 200:
                raise SystemExit(f"failed: {route}\n{answer}")

        try:
            if not (address := server.stdout and server.stdout.readline()):
                raise SystemExit(f"failed: {command}")
            connection = HTTPConnection(urlsplit(address).netloc)
            yield post, server.pid
        finally:
            server.terminate()


def timed(calls: Sequence[Callable[[], object]], process_id: int | None = None) -> Cost:
    """The mean over the calls. The CPU time is that of a running process: by default, this one."""
    process = psutil.Process(process_id)
    started, cpu_before = time.perf_counter(), sum(process.cpu_times()[:2])
    for call in calls:
        call()
    seconds, cpu_seconds = time.perf_counter() - started, sum(process.cpu_times()[:2]) - cpu_before
    return Cost(seconds / len(calls), cpu_seconds / len(calls), process.memory_info().rss / 1e6)
