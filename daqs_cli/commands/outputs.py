"""Where results go: stdout, or a file that appears whole or not at all."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from daqs_cli.errors import DaqsError
from daqs_cli.tables.partitioned import Partitioned
from daqs_cli.tables.write.atomic import Content, write_files
from daqs_cli.wording import printable, printable_lines

if TYPE_CHECKING:
    import pyarrow as pa
    from rich.console import Console

FORMAT_OF_EXTENSION = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".xlsx": "xlsx",
}
UNWRITTEN_WORKBOOKS = (
    ".xls",
    ".xlsb",
    ".xlsm",
    ".ods",
    ".numbers",
)  # CSV under such a name passes for damaged
BINARY_FORMATS = ("parquet", "xlsx")


def chosen_format(output: Path | None, format: str | None, default: str = "csv") -> str:
    """`--format` if given, else the one that the extension of `-o` names, else the default."""
    if format or output is None:
        return format or default
    extension = Path(output.name.lower().removesuffix(".gz")).suffix
    if extension in UNWRITTEN_WORKBOOKS:
        raise DaqsError(f"{output}: daqs does not write {extension} files; end the name in .xlsx or .csv")
    return FORMAT_OF_EXTENSION.get(extension, default)


class Folder(type(Path())):  # type: ignore[misc]
    """A path that was typed with a slash at its end, which Path forgets."""


def names_folder(output: Path, format: str | None) -> bool:
    return (isinstance(output, Folder) or output.is_dir()) and format in (None, "parquet")


def write_table(
    table: pa.Table | Partitioned,
    output: Path | None = None,
    format: str | None = None,
    verbatim: bool = False,
    protect: Iterable[str | Path] = (),
) -> None:
    if isinstance(table, Partitioned) and output and names_folder(output, format):
        table.write_folder(output, protect)
    else:
        write_tables({output: (table, format)}, verbatim, protect)


def write_tables(
    tables: Mapping[Path | None, tuple[pa.Table | Partitioned, str | None]],
    verbatim: bool = False,
    protect: Iterable[str | Path] = (),
    for_import: Collection[Path | None] = (),
) -> None:
    """Each table with its format, if one was asked for. The files appear together or not at all."""
    contents = {
        path: _encoded(table, path, format, verbatim, path in for_import)
        for path, (table, format) in tables.items()
    }
    _write_all(contents, protect)


def _encoded(
    table: pa.Table | Partitioned, output: Path | None, format: str | None, verbatim: bool, for_import: bool
) -> Content:
    from daqs_cli.tables.write.formats import table_pieces

    format = chosen_format(output, format)
    if format in BINARY_FORMATS and _is_stdout(output) and sys.stdout.isatty():
        raise DaqsError(f"{format} is not text and cannot be shown in a terminal; add -o FILE.{format}")
    return table_pieces(table, format, verbatim=verbatim, for_import=for_import)


def refuse_run_files(folder: Path, *outputs: Path | None) -> None:
    """Also those that the folder lacks today, since the next run would take them for its own."""
    from daqs_cli.runs.folder import FILES
    from daqs_cli.runs.transaction import LOCK

    own = {(folder / name).resolve() for name in (*FILES, LOCK)}
    for output in outputs:
        if output and output.resolve() in own:
            raise DaqsError(f"{output} belongs to the run and would be overwritten; choose another name")


def write_json(value: Any, output: Path | None = None, protect: Iterable[str | Path] = ()) -> None:
    from daqs_cli.tables.json_text import encode_json

    write_output(encode_json(value), output, protect)


def write_output(content: Content, output: Path | None = None, protect: Iterable[str | Path] = ()) -> None:
    """Write finished bytes. `protect` holds the paths of the inputs, which are never overwritten."""
    _write_all({output: content}, protect)


def _is_stdout(output: Path | None) -> bool:
    return output is None or str(output) in ("-", "/dev/stdout")


def _write_all(contents: Mapping[Path | None, Content], protect: Iterable[str | Path]) -> None:
    files, shown = {}, []
    for output, content in contents.items():
        pieces = [content] if isinstance(content, bytes) else content
        if output is None or _is_stdout(output):
            shown.append(pieces)
        else:
            files[output] = gzipped(pieces) if output.suffix.lower() == ".gz" else pieces
    write_files(files, [*protect, "/dev/stdin"])  # stdin may be a file too
    for pieces in shown:
        write_stdout(pieces)


def gzipped(pieces: Iterable[bytes | memoryview]) -> Iterator[bytes]:
    packer = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)  # with gzip's header, and no date in it
    yield from map(packer.compress, pieces)
    yield packer.flush()


def write_stdout(pieces: Iterable[bytes | memoryview]) -> None:
    if sys.stdout.isatty():
        pieces = [printable_lines(b"".join(pieces).decode()).encode()]
    sys.stdout.flush()
    sys.stdout.buffer.writelines(pieces)
    sys.stdout.buffer.flush()


def note(message: str) -> None:
    print("daqs: note:", printable(message), file=sys.stderr)


def console(stderr: bool = False) -> Console:
    """A console that obeys no markup. Pass users' text through `printable` for its control codes."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)
