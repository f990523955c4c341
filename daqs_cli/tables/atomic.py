"""Files that appear whole or not at all, and never in place of an input."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from daqs_cli.errors import DaqsError

# A file's bytes, whole or in pieces.
Content = bytes | Iterable[bytes | memoryview]


def write_file(path: Path, content: Content, protect: Iterable[str | Path] = ()) -> None:
    write_files({path: content}, protect)


def write_files(files: Mapping[Path, Content], protect: Iterable[str | Path] = ()) -> None:
    """Write every file beside its place, and move them in only once all are complete."""
    refuse_overwriting(files, protect)
    staged: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            target = path.resolve()
            partial = target.with_name(f".daqs-{os.getpid()}-{len(staged)}.partial")
            staged[partial] = target
            with partial.open("wb") as file:
                if target.exists():
                    shutil.copymode(target, partial)
                file.writelines([content] if isinstance(content, bytes) else content)
        for partial, path in staged.items():
            partial.replace(path)
    except OSError as error:
        raise DaqsError(f"cannot write {path}: {error.strerror}; choose another place with -o") from None
    finally:
        for partial in staged:
            partial.unlink(missing_ok=True)


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[str | Path]) -> None:
    existing = [path for path in inputs if os.path.isfile(path)]
    for output in outputs:
        if output.exists() and any(output.samefile(path) for path in existing):
            raise DaqsError(f"{output} is an input and would be overwritten; choose another name with -o")
