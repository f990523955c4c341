"""From a file to its bytes, and from bytes to UTF-8 text."""

import gzip
import io
import os
import stat
import zlib
from codecs import BOM_UTF8
from pathlib import Path

import numpy as np

from daqs_cli.errors import DaqsError
from daqs_cli.tables import limits

UNPACK_STEP_BYTES = 4_000_000  # unpacked between two checks of the limit
HEAD_BYTES = 65_536  # enough of a file to tell how it is laid out
BLOCK_BYTES = 32  # with the next, a name and its neighbours: more would drown a few names, less mislead
BLOCKS_AT_ONCE = 16_384  # they stay in the cache
START_BLOCKS = 8  # enough to show a byte-order mark, UTF-16 without one, or a binary file
HIGH_BITS = np.uint64(0x8080808080808080)

# Unicode and the common Windows code pages. The Baltic and Vietnamese pages and Big5 are left out:
# lists of Western names from several countries are often taken for them.
UNICODE_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
ENCODINGS = (
    *UNICODE_ENCODINGS,
    *(f"cp{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 874, 932, 949)),
    "gb18030",
    "iso-8859-1",  # UTF-8 with a stray byte fits no other page in which ftfy can mend its accents
)


def file_bytes(path: str | Path, start: int = 0, end: int | None = None) -> bytes:
    try:
        with open(path, "rb") as file:
            before = os.fstat(file.fileno())
            if start:
                file.seek(start)
            data = file.read(-1 if end is None else end - start)
            if stat.S_ISREG(before.st_mode) and os.fstat(file.fileno()).st_size != before.st_size:
                raise changed_while_read(path)
            return data
    except FileNotFoundError:
        raise DaqsError(f"{path}: no such file; check the name and the folder") from None
    except OSError as error:
        if os.path.isdir(path):
            raise DaqsError(f"{path}: a folder, not a file; name the files in it") from None
        raise DaqsError(f"{path}: cannot be read ({error.strerror}); check the file's permissions") from None


def changed_while_read(path: str | Path) -> DaqsError:
    return DaqsError(f"{path}: the file changed while it was read; run again when it is complete")


def unpacked(data: bytes, name: str) -> bytes:
    """The content of a gzip file; any other file as it is."""
    if data[:2] != b"\x1f\x8b":
        return data
    content = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            while content.write(file.read(UNPACK_STEP_BYTES)):
                limits.check_unpacked(name, content.tell(), len(data))
    except (OSError, EOFError, zlib.error):
        raise DaqsError(f"{name}: the gzip file is damaged or cut short; copy or pack it again") from None
    return content.getvalue()


def utf8_text(data: bytes, name: str, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 with no byte-order mark, and the encoding that it was in."""
    import chardet

    # An encoding that the user names may write other letters in ASCII's bytes, as ISO-2022-JP does.
    telling = _without_plain_stretches(data) if encoding in (None, "utf-8") else data
    if encoding is None:
        encoding = chardet.detect(
            telling,
            max_bytes=len(telling) + 1,
            include_encodings=ENCODINGS,
            prefer_superset=True,
            compat_names=False,
        )["encoding"]
    if encoding is None:
        raise DaqsError(
            f"{name}: a binary file; give CSV, xlsx, JSON or Parquet, or --encoding if it is text"
        )
    try:
        # Plain ASCII goes on record as UTF-8, since next month's export may have accents.
        if str(telling, encoding, "replace").removeprefix("\ufeff").encode() == telling.removeprefix(
            BOM_UTF8
        ):
            return data.removeprefix(BOM_UTF8), "utf-8"
        return str(data, encoding).removeprefix("\ufeff").encode(), encoding
    except (UnicodeError, LookupError) as error:
        place = f", line {line_at(data, error.start)}" if isinstance(error, UnicodeDecodeError) else ""
        advice = "retype the letters there, or name its encoding with --encoding"
        raise DaqsError(f"{name}{place}: not {encoding} text; {advice}") from None


def _without_plain_stretches(data: bytes) -> bytes:
    """The start, and what is not ASCII. The rest is alike in all code pages, and would fill the sample."""
    blocks = np.frombuffer(data, np.uint64, len(data) // BLOCK_BYTES * 4).reshape(-1, 4)
    steps = np.split(blocks, range(BLOCKS_AT_ONCE, len(blocks), BLOCKS_AT_ONCE))
    kept = np.concatenate([(step & HIGH_BITS > 0).view(np.uint32).ravel() > 0 for step in steps])
    kept |= np.roll(kept, 1)  # a character may end in the next block
    kept[:START_BLOCKS] = True
    return b"".join([blocks.compress(kept, axis=0).ravel().data, data[blocks.nbytes :]])


def line_at(text: bytes, position: int) -> int:
    line_feeds, returns, both = (text.count(end, 0, position) for end in (b"\n", b"\r", b"\r\n"))
    return 1 + line_feeds + returns - both
