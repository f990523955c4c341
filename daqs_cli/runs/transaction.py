"""Replace the files of a folder all together or not at all, even if the process is killed.

New files are staged beside their places. A journal then lists them, all old files move aside, all new ones
move in, and renaming the journal commits the change. So the folder never holds old files and new ones at
once. Whoever takes the lock next undoes a change that was not committed, and tidies up after one that was.
A file is deleted only if its checksum shows that nobody has written in it; any other is kept as a backup.
"""

import json
import os
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypedDict, TypeVar

from daqs_cli.errors import DaqsError
from daqs_cli.tables.write.atomic import (
    Content,
    Writer,
    write_errors,
    write_pieces,
)

LOCK, PENDING, COMMITTED = ".daqs-lock", ".daqs-pending", ".daqs-committed"
LOCK_WAIT_SECONDS = 300  # far longer than moving and checking the files takes at any size tried
READ_BYTES = 1 << 20
ANY_CONTENT = "*"  # stands for the checksum of a file in which nobody can type

T = TypeVar("T")


class _Entry(TypedDict):
    """What the journal says of one file."""

    existed: bool
    new: str  # the checksum of what replaces it
    expendable: str | None  # the checksum with which the old file may be deleted


def checksum(path: Path) -> str | None:
    """None if there is no such file."""
    try:
        with path.open("rb") as file:
            return checksum_of(iter(partial(file.read, READ_BYTES), b""))
    except FileNotFoundError:
        return None


def checksum_of(pieces: Iterable[bytes]) -> str:
    size = crc = 0
    for piece in pieces:
        size, crc = size + len(piece), zlib.crc32(piece, crc)
    return f"{size}-{crc:08x}"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Exclude every other writer, in any process or thread. The system frees the lock of one that dies."""
    from filelock import FileLock, Timeout

    try:
        lock = FileLock(folder / LOCK).acquire(LOCK_WAIT_SECONDS, poll_interval=0.01)
    except Timeout:
        raise DaqsError(f"{folder}: another daqs is still writing here; try again later") from None
    with lock:
        _recover(folder)
        try:
            yield
        except BaseException:
            with suppress(OSError, DaqsError):  # the first error is the one to report
                _recover(folder)
            raise


def read_between_changes(folder: Path, marker: str, read: Callable[[], T]) -> T:
    """What `read` gives while no change is under way. It takes no lock, so a read-only folder can be read.

    `marker` is the file that every change moves aside first and moves in last.
    """

    def stamp() -> tuple[int, ...]:
        with suppress(FileNotFoundError, NotADirectoryError):
            status = (folder / marker).stat()
            return status.st_ino, status.st_mtime_ns, status.st_ctime_ns
        return ()

    def undisturbed() -> bool:
        return not (folder / PENDING).exists() and stamp() == before

    while True:
        before = stamp()
        if (folder / PENDING).exists():
            with locked(folder):
                continue
        try:
            result = read()
        except (DaqsError, OSError):
            if undisturbed():
                raise
        else:
            if undisturbed():
                return result


def stage(path: Path, content: Content | Writer, like: Path) -> str:
    """Write a file's next content beside it, and give its checksum. Hold the lock.

    It gets the permissions of the file that it replaces, or else those of `like`.
    """
    return write_for(path, staged_name(path), content, like) or ""


def staged_name(path: Path) -> Path:
    return _beside(path, "new")


def write_for(path: Path, file: Path, content: Content | Writer, like: Path) -> str | None:
    """Write the file that is to take the place of `path`, and give its checksum."""
    with write_errors(path):
        write_pieces(file, content, like=path if path.exists() else like, durable=True)
        return checksum(file)


def commit(folder: Path, staged: Mapping[str, str], expendable: Mapping[str, str | None]) -> dict[str, Path]:
    """Move the staged files in, and give the backups that were made. Hold the lock.

    Both mappings hold checksums by name. The last staged file is the marker for `read_between_changes`.
    """
    marker = list(staged)[-1]
    changed = [name for name, new in staged.items() if not _holds(folder / name, new)]
    journal = {
        name: _Entry(existed=(folder / name).exists(), new=staged[name], expendable=expendable.get(name))
        for name in dict.fromkeys([*changed, marker] if changed else [])
    }
    if journal:
        stage(folder / PENDING, json.dumps(journal).encode(), like=folder / marker)
        for path, origin, target in _moves(folder, journal):
            with write_errors(path):
                origin.replace(target)
    backups: dict[str, Path] = {}
    with suppress(OSError, DaqsError):  # the change stands, and the next holder of the lock tidies up
        backups = _recover(folder)
    return backups


def _moves(folder: Path, journal: Mapping[str, _Entry]) -> Iterator[tuple[Path, Path, Path]]:
    """Each rename of a change, after the path to name if it fails."""
    yield folder, _beside(folder / PENDING, "new"), folder / PENDING
    for path in (folder / name for name in reversed(list(journal)) if journal[name]["existed"]):
        yield path, _real(path), _beside(path, "old")
    for path in (folder / name for name in journal):
        if path.exists():
            raise DaqsError(f"{path} was saved just as daqs replaced it; run again")
        yield path, _beside(path, "new"), _real(path)
    yield folder, folder / PENDING, folder / COMMITTED


def _recover(folder: Path) -> dict[str, Path]:
    """Finish or undo the last change, and give the backups made. It can itself be cut short and repeated."""
    backups = {}
    if (folder / PENDING).exists():
        _undo(folder, _journal(folder / PENDING))
        (folder / PENDING).unlink()
    if (folder / COMMITTED).exists():
        for name, entry in _journal(folder / COMMITTED).items():
            old = _beside(folder / name, "old")
            if backup := _dispose(old, folder / name, [entry["expendable"], entry["new"]]):
                backups[name] = backup
        (folder / COMMITTED).unlink()
    for leftover in folder.glob(".daqs-*.new"):
        leftover.unlink()
    return backups


def _undo(folder: Path, journal: Mapping[str, _Entry]) -> None:
    moved = [name for name in journal if _beside(folder / name, "old").exists()]
    for name in reversed(list(journal)):
        if name in moved or not journal[name]["existed"]:
            _dispose(_real(folder / name), folder / name, [journal[name]["new"]])
    for path in (folder / name for name in moved):
        with write_errors(path):
            _beside(path, "old").replace(_real(path))


def _dispose(file: Path, place: Path, expendable: Collection[str | None]) -> Path | None:
    """Delete the file if it has one of these checksums. Else keep it, under a name like that of its place."""
    with write_errors(place):
        if ANY_CONTENT in expendable or (found := checksum(file)) is None or found in expendable:
            file.unlink(missing_ok=True)
            return None
        place = _real(place) if place.is_symlink() else place
        names = (place.with_stem(f"{place.stem}.old{number if number > 1 else ''}") for number in count(1))
        return file.replace(next(name for name in names if not os.path.lexists(name)))


def _journal(path: Path) -> dict[str, _Entry]:
    try:
        return {Path(name).name: entry for name, entry in json.loads(path.read_bytes()).items()}
    except (ValueError, AttributeError):
        raise DaqsError(f"{path} is damaged; delete it, and run again with --fresh") from None


def _holds(path: Path, wanted: str) -> bool:
    same_size = path.exists() and wanted.startswith(f"{path.stat().st_size}-")
    return same_size and checksum(path) == wanted


def _real(path: Path) -> Path:
    """A file that is a link is replaced where it really is."""
    return Path(os.path.realpath(path))


def _beside(path: Path, ending: str) -> Path:
    return _real(path).with_name(f".daqs-{path.name.removeprefix('.daqs-')}.{ending}")
