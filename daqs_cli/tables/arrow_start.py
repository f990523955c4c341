"""Start pyarrow without pandas."""

import sys
from functools import cache
from typing import Any


class PandasHidden:
    """An import finder under which pandas is not installed."""

    @staticmethod
    def find_spec(name: str, path: Any, target: Any = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


@cache
def start_arrow() -> None:
    """pyarrow imports pandas when it builds its first array, only to ask whether it was given a Series.

    That takes longer than most commands do. It asks once, and again only if pandas is really called for.
    """
    import pyarrow as pa

    sys.meta_path.insert(0, PandasHidden)
    try:
        pa.array([])
    finally:
        sys.meta_path.remove(PandasHidden)
