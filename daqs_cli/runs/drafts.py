"""Files that are written in the background as soon as their content is known, and without the lock.

So the disk works while the run does, and nobody who types into the folder waits for it.
"""

from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from daqs_cli.errors import DaqsError
from daqs_cli.runs.transaction import locked, stage, staged_name, write_for
from daqs_cli.tables.write.atomic import PARTIAL_FILES, Writer, partial_beside, write_errors

FILES_AT_ONCE = 2  # one is encoded while the other waits for the disk

Contents = Mapping[str, bytes | Writer]  # by the name of the file


class Drafts:
    """A context manager. Unless a change is committed, it leaves nothing behind, not even a new folder."""

    def __init__(self, folder: Path, like: Path) -> None:
        self.folder, self.like = folder, like
        self._pool = ThreadPoolExecutor(FILES_AT_ONCE)
        self._drafts: dict[str, tuple[Path, Future[str | None]]] = {}
        self._new_folders = [each for each in (folder, *folder.parents) if not each.exists()]

    def __enter__(self) -> "Drafts":
        return self

    def __exit__(self, *_error: object) -> None:
        try:
            self._pool.shutdown(cancel_futures=True)
        finally:
            with suppress(OSError):
                for file, _ in self._drafts.values():
                    file.unlink(missing_ok=True)
                for folder in self._new_folders:
                    folder.rmdir()  # only if it is empty

    def begin(self, contents: Contents) -> None:
        """Those that have not been begun."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for name in (name for name in contents if name not in self._drafts):
            file = partial_beside(self.folder / name)
            writing = self._pool.submit(write_for, self.folder / name, file, contents[name], self.like)
            self._drafts[name] = file, writing

    @contextmanager
    def staged(self, contents: Contents) -> Iterator[dict[str, str]]:
        """Hold the lock, with these files staged. Gives their checksums."""
        self.begin(contents)
        checksums = {}
        for name, (_, writing) in self._drafts.items():
            with suppress(DaqsError):  # it is written again under the lock, where an error counts
                checksums[name] = writing.result()
        with locked(self.folder):
            ours = {file.name for file, _ in self._drafts.values()}
            for leftover in (each for each in self.folder.glob(PARTIAL_FILES) if each.name not in ours):
                with suppress(OSError):
                    leftover.unlink()
            yield {name: self._stage(name, contents[name], checksums.get(name)) for name in contents}

    def _stage(self, name: str, content: bytes | Writer, checksum: str | None) -> str:
        path, (file, _) = self.folder / name, self._drafts[name]
        with write_errors(path):
            if checksum and file.exists():  # another run may have taken it for a leftover
                file.replace(staged_name(path))
                return checksum
            file.unlink(missing_ok=True)
        return stage(path, content, self.like)
