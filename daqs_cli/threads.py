"""Share work among the cores, in batches that are worth a thread."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from operator import call
from threading import Lock, Thread, current_thread, local, main_thread
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, ranks

Item = TypeVar("Item")
Result = TypeVar("Result")
Waiting = deque[tuple[Any, Future[Any]]]  # items, each with the place for its result
# The arrays of a step stay in the processor's cache. In smaller batches, threads spend their time handing
# each other the interpreter lock.
VALUES_PER_BATCH, BYTES_PER_BATCH = 65_536, 8_000_000
_WORTH_A_THREAD = 20_000  # items of an array; handing the interpreter lock over takes as long as fewer do
_this_thread = local()


def _is_alone() -> bool:
    return pa.cpu_count() == 1 or getattr(_this_thread, "works_alone", False)


class _Cores:
    """Counts the threads at work beside the first. More than there are cores only wait for each other."""

    def __init__(self) -> None:
        self._taken, self._lock = 0, Lock()

    def take_spare(self) -> bool:
        with self._lock:
            is_spare = self._taken < pa.cpu_count() - 1
            self._taken += is_spare
            return is_spare

    def change(self, taken: int) -> None:
        with self._lock:
            self._taken += taken

    @contextmanager
    def lent(self) -> Iterator[None]:
        """While this thread waits for others."""
        self.change(-1)
        try:
            yield
        finally:
            self.change(+1)


_cores = _Cores()


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item], array_size: int = _WORTH_A_THREAD
) -> list[Result]:
    """Results in the order of the items. Arrow, numpy and rapidfuzz release the interpreter lock.

    This thread takes the items in turn, and another joins it whenever a core is spare.
    `array_size` is about that of the arrays on which the function works, where they may be small.
    """
    items = list(items)
    if _is_alone() or len(items) < 2 or array_size < _WORTH_A_THREAD:
        return [function(item) for item in items]
    results: list[Future[Result]] = [Future() for _ in items]
    waiting, helpers = deque(zip(items, results, strict=True)), list[Thread]()
    try:
        _work_through(function, waiting, helpers)
    finally:
        waiting.clear()
        with _cores.lent():
            for helper in helpers:
                helper.join()
    return [result.result() for result in results]


def _work_through(function: Callable[[Any], Any], waiting: Waiting, helpers: list[Thread]) -> None:
    with suppress(IndexError):  # none is left
        while True:
            item, result = waiting.popleft()
            try:
                _call_helpers(function, waiting, helpers)
                result.set_result(function(item))
            except BaseException as error:  # whatever it is, the caller must not wait for this result
                result.set_exception(error)
                waiting.clear()
                if not isinstance(error, Exception) and current_thread() is main_thread():
                    raise  # Ctrl-C or a kill, which an earlier item's error must not hide


def _call_helpers(function: Callable[[Any], Any], waiting: Waiting, helpers: list[Thread]) -> None:
    while waiting and _cores.take_spare():
        try:
            (helper := Thread(target=_help_with, args=(function, waiting, helpers))).start()
        except RuntimeError:  # the system allows no more threads
            return _cores.change(-1)
        helpers.append(helper)


def _help_with(function: Callable[[Any], Any], waiting: Waiting, helpers: list[Thread]) -> None:
    try:
        _work_through(function, waiting, helpers)
    finally:
        _cores.change(-1)


def together(one: Callable[[], Item], other: Callable[[], Result]) -> tuple[Item, Result]:
    """Two jobs that each leave a core idle at times."""
    results: list[Any] = parallel_map(call, [one, other])
    return results[0], results[1]


def in_turn(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `parallel_map`, but only a few items ahead of whoever takes the results, which saves memory."""
    if _is_alone():
        yield from map(function, items)
        return
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        begun: deque[Future[Result]] = deque()
        for item in items:
            begun.append(pool.submit(function, item))
            if len(begun) > pa.cpu_count():
                yield begun.popleft().result()
        yield from (future.result() for future in begun)


def longest_first(
    function: Callable[[Item], Result], items: Sequence[Item], sizes: Sequence[int]
) -> list[Result]:
    """As `parallel_map`, so that no core is left with a long job while the others have ended."""
    order = np.argsort(sizes, kind="stable")[::-1]
    results = parallel_map(lambda at: function(items[at]), order)
    return [results[place] for place in ranks(order)]


def alone(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a function so that it starts no threads of its own."""
    before, _this_thread.works_alone = getattr(_this_thread, "works_alone", False), True
    try:
        return function(*arguments)
    finally:
        _this_thread.works_alone = before


@contextmanager
def meanwhile(function: Callable[..., Result], *arguments: Any) -> Iterator[Future[Result]]:
    """Work that goes on beside the block, in the gaps that it leaves the cores."""
    with ThreadPoolExecutor(1) as pool:
        _cores.change(+1)
        future = pool.submit(alone, function, *arguments)
        future.add_done_callback(lambda _: _cores.change(-1))
        del arguments  # so that they are freed when the work ends
        yield future


def batches_of(
    values: pa.Array | pa.ChunkedArray, most: int = VALUES_PER_BATCH
) -> list[pa.Array | pa.ChunkedArray]:
    """At least one. Long values make shorter batches."""
    size = max(1, min(most, len(values) * BYTES_PER_BATCH // (values.nbytes + 1)))
    # Chunks of about that size are not joined, which would copy them.
    is_chunked = isinstance(values, pa.ChunkedArray) and 0 < size * values.num_chunks <= 2 * len(values)
    chunks = values.chunks if is_chunked else [values]
    return [chunk[some] for chunk in chunks for some in _slices(len(chunk), -(-len(chunk) // size) or 1)]


def _slices(count: int, parts: int) -> list[slice]:
    return [slice(count * at // parts, count * (at + 1) // parts) for at in range(parts)]


def even_slices(count: int, most: int) -> list[slice]:
    """Slices of `most` items or fewer, as many for each core as for any other unless they get too short."""
    cores = pa.cpu_count()
    return _slices(
        count, max(min(-(-count // (most * cores)) * cores, count // _WORTH_A_THREAD), -(-count // most))
    )


def in_batches(
    function: Callable[[Any], Array], values: pa.Array | pa.ChunkedArray, size: int = VALUES_PER_BATCH
) -> Array:
    """For a function that gives one number for each value, regardless of the others."""
    return np.concatenate(parallel_map(function, batches_of(values, size)))
