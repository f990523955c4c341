"""The routes for what `daqs lookup` and `daqs export` write."""

import io
import json
import zipfile
from typing import TYPE_CHECKING, Annotated, Any, Literal

import pyarrow as pa
from fastapi import Body, File, Form, Request, Response, UploadFile

from daqs_cli import api
from daqs_cli.choices import Channel, Grouping, TableFormat
from daqs_cli.errors import DaqsError
from daqs_cli.service.routes import SavedJob, SettledJob, attachment, content_of, new_router, turns
from daqs_cli.service.wording import for_client
from daqs_cli.tables.write.formats import encode_table
from daqs_cli.wording import truncated

if TYPE_CHECKING:
    import pandas as pd

MOST_NOTES, NOTE_WIDTH = 16, 300  # they travel in a header, which clients keep to some 64 kB

Row = dict[str, Any]

router = new_router()


def _encoded(frame: "pd.DataFrame", format: TableFormat, for_import: bool = False) -> bytes:
    table = pa.Table.from_pandas(frame, preserve_index=False)
    texts = pa.table([column.cast(pa.string()) for column in table.columns], names=table.column_names)
    return encode_table(texts, format, bom=format in ("csv", "tsv"), for_import=for_import)


@router.post("/runs/{id}/lookup", response_model=list[dict[str, str]])
def lookup(
    rows: Annotated[list[Row] | Row, Body(examples=[[{"name": "Ann Lee", "email": "ann@lee.example"}]])],
    job: SavedJob,
) -> Response:
    """Every row, after its `status` (known, new or unsure), `entity`, `probability` and `reason`."""
    if rows == []:
        return Response("[]", media_type="application/json")
    content = api.FileContent("rows", json.dumps(rows).encode())
    return Response(_encoded(job.ask(lambda run: run.lookup(content)), "json"), media_type="application/json")


@router.post("/runs/{id}/export", response_class=Response)
def export(
    job: SettledJob,
    request: Request,
    format: Annotated[TableFormat, Form()] = "csv",
    suppress: Annotated[list[UploadFile] | None, File(description="Leave out whoever is in these.")] = None,
    mailable: Annotated[Channel | None, Form()] = None,
    per: Annotated[Grouping | None, Form()] = None,
    source: Annotated[str | None, Form(description="As --for: a zip of what this source needs.")] = None,
    instead: Annotated[
        Literal["suppressed", "near-misses"] | None, Form(description="List these instead.")
    ] = None,
) -> Response:
    """What `daqs export` writes, with its notes in the header Daqs-Notes. It waits for a run under way."""
    if (source is not None) + (per is not None) + (instead is not None) > 1:
        raise DaqsError("per, source and instead each ask for another table; give one of them")
    lists = list(map(content_of, suppress or ()))

    def tables(run: api.Run) -> dict[str, "pd.DataFrame"]:
        if instead:
            return {instead: run.suppressed(lists) if instead == "suppressed" else run.near_misses(lists)}
        if source is not None:
            return run.export_for(source, suppress=lists, mailable=mailable)
        return {f"{per}s" if per else "clean-list": run.export(suppress=lists, mailable=mailable, per=per)}

    with turns:
        frames = job.ask(tables)
        files = {
            f"{name}.{format}": _encoded(frame, format, source is not None) for name, frame in frames.items()
        }
    [(name, content)] = files.items() if source is None else [("changes.zip", _zipped(files))]
    notes = [for_client(request, note) for note in next(iter(frames.values())).attrs.get("notes", ())]
    headers = attachment(name) | {
        "Daqs-Notes": json.dumps([truncated(n, NOTE_WIDTH) for n in notes[:MOST_NOTES]])
    }
    return Response(content, headers=headers, media_type="application/octet-stream")


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)  # with no date, so the bytes repeat
    return packed.getvalue()
