"""Keep numpy's BLAS to one thread during a call, as `main.py` does for a command.

Its threads gain nothing on our small arrays, and spin on the cores that ours need.
"""

from contextlib import ContextDecorator, ExitStack
from threading import Lock

from threadpoolctl import threadpool_limits


class _OneThread(ContextDecorator):
    """The limit is the whole process's, so of calls that overlap, the last to end lifts it."""

    def __init__(self) -> None:
        self._lock, self._calls, self._limit = Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._calls:
                self._limit.enter_context(threadpool_limits(1, "blas"))
            self._calls += 1

    def __exit__(self, *_error: object) -> None:
        with self._lock:
            self._calls -= 1
            if not self._calls:
                self._limit.close()


one_blas_thread = _OneThread()
