"""Dataclasses of arrays and plain values as npz: the arrays, and a JSON document that names them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, is_dataclass
from enum import IntFlag
from functools import cache
from pathlib import Path
from typing import IO, Any, TypeVar, get_args, get_origin, get_type_hints
from zipfile import BadZipFile

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.errors import DaqsError

T = TypeVar("T")

_hints = cache(get_type_hints)  # slow, and asked for each of many filler values


def save_dataclass(value: Any, file: Path | IO[bytes]) -> None:
    arrays: dict[str, Any] = {}

    def plain(item: Array | frozenset[str]) -> str | list[str]:
        if isinstance(item, frozenset):
            return sorted(item)
        arrays[name := f"array_{len(arrays)}"] = item
        return name

    document = json.dumps(asdict(value), default=plain).encode()
    np.savez_compressed(file, document=np.frombuffer(document, np.uint8), **arrays)


def load_dataclass(kind: type[T], path: Path) -> T:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return _restored(kind, json.loads(arrays["document"].tobytes()), arrays)
    except (OSError, EOFError, BadZipFile, KeyError, ValueError):
        raise DaqsError(f"{path}: missing or damaged; `daqs run` writes it again") from None


def _restored(kind: Any, stored: Any, arrays: Any) -> Any:
    """A value of the annotated type, from its JSON."""
    origin, inner = get_origin(kind), get_args(kind)
    if is_dataclass(kind) and isinstance(kind, type):
        return kind(**{name: _restored(hint, stored[name], arrays) for name, hint in _hints(kind).items()})
    if origin in (list, Sequence):
        return [_restored(inner[0], item, arrays) for item in stored]
    if origin is frozenset:
        return frozenset(stored)
    if origin in (dict, Mapping):
        return {
            _restored(inner[0], key, arrays): _restored(inner[1], item, arrays)
            for key, item in stored.items()
        }
    if isinstance(kind, type) and issubclass(kind, IntFlag):
        return kind(int(stored))
    return arrays[stored] if stored and Array in (kind, *inner) else stored
