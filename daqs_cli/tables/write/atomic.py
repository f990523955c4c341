"""Files that appear whole or not at all, and never in place of an input."""

import errno
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from uuid import uuid4

from daqs_cli.errors import DaqsError

# A file's bytes, whole or in pieces.
Content = bytes | Iterable[bytes | memoryview]
Writer = Callable[[IO[bytes]], object]  # writes a file's bytes, each time that it is called

PARTIAL_FILES = ".daqs-*.partial"
ADVICE = {
    errno.ENOSPC: "free some space; earlier files are unchanged",
    errno.ENOENT: "create its folder first",
    # Windows says this of a file that Excel has open.
    errno.EACCES: "close any program that has it open, or choose another place with -o",
}


@contextmanager
def write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        advice = ADVICE.get(error.errno or 0, "choose another place with -o")
        raise DaqsError(f"cannot write {path}: {error.strerror}; {advice}") from None


def write_file(path: Path, content: Content, protect: Iterable[str | Path] = ()) -> None:
    write_files({path: content}, protect)


def write_files(files: Mapping[Path, Content], protect: Iterable[str | Path] = ()) -> None:
    """Write every file beside its place, and move them in only once all are complete."""
    refuse_overwriting(files, protect)
    staged: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            with write_errors(path):
                if path.exists() and not path.is_file():
                    write_pieces(path, content)  # a device or pipe is written to, never replaced
                    continue
                target, partial = Path(os.path.realpath(path)), partial_beside(path)
                staged[partial] = target
                write_pieces(partial, content, like=target)
        move_all(staged)
    finally:
        for partial in staged:
            with suppress(OSError):
                partial.unlink()


def partial_beside(path: Path) -> Path:
    """A name that nobody else has, on the disk where the file really is."""
    return Path(os.path.realpath(path)).with_name(PARTIAL_FILES.replace("*", uuid4().hex))


def write_pieces(
    path: Path, content: Content | Writer, like: Path | None = None, durable: bool = False
) -> None:
    """`durable` waits until the bytes are on the disk."""
    with path.open("wb") as file:
        if like is not None and like.exists():
            shutil.copymode(like, path)  # before any data, so that a private file stays private
        if callable(content):
            content(file)
        else:
            file.writelines([content] if isinstance(content, bytes) else content)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def move_all(moves: Mapping[Path, Path]) -> None:
    """Ctrl-C and kill wait for the last move."""
    try:
        for origin, target in moves.items():
            with write_errors(target):
                origin.replace(target)
    except (KeyboardInterrupt, SystemExit):
        moved = max((at for at, origin in enumerate(moves, 1) if not origin.exists()), default=0)
        move_all(dict(list(moves.items())[moved:]))
        raise


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[str | Path]) -> None:
    existing = [path for path in inputs if os.path.isfile(path)]
    for output in outputs:
        if output.exists() and any(output.samefile(path) for path in existing):
            raise DaqsError(f"{output} is an input and would be overwritten; choose another name with -o")
