import gc
import weakref
from threading import Barrier, Lock, Thread, get_ident

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from daqs_cli.threads import alone, even_slices, in_turn, longest_first, parallel_map, together

PATIENCE = 20  # seconds, after which a thread that never came fails the test


@pytest.fixture
def two_cores():
    before = pa.cpu_count()
    pa.set_cpu_count(2)
    yield
    pa.set_cpu_count(before)


@given(st.integers(0, 10**6), st.integers(1_000, 10**6))
def test_even_slices_cover_everything_once(count, most):
    slices = even_slices(count, most)
    assert [0, *(some.stop for some in slices)] == [*(some.start for some in slices), count]
    assert all(0 < some.stop - some.start <= most for some in slices)


def test_results_keep_their_order_though_the_longest_job_starts_first():
    assert longest_first(str.upper, ["a", "b", "c"], [1, 9, 5]) == ["A", "B", "C"]


def test_two_jobs_run_at_once(two_cores):
    meeting = Barrier(2, timeout=PATIENCE)
    assert sorted(together(meeting.wait, meeting.wait)) == [0, 1]


def test_nested_maps_keep_their_order_and_to_the_cores(two_cores):
    lock, busy, most = Lock(), set(), []

    def product(row, column):
        with lock:
            busy.add(get_ident())
            most.append(len(busy))
        np.sort(np.arange(50_000)[::-1])  # lets other threads in
        with lock:
            busy.remove(get_ident())
        return row * column

    table = parallel_map(lambda row: parallel_map(lambda column: product(row, column), range(6)), range(5))
    assert table == np.outer(range(5), range(6)).tolist()
    assert max(most) <= 2


def test_the_earliest_error_is_raised_and_the_cores_are_free_again(two_cores):
    meeting = Barrier(2, timeout=PATIENCE)

    def fail(item):
        meeting.wait()
        raise IndexError(item)

    with pytest.raises(IndexError, match="first"):
        parallel_map(fail, ["first", "second", "never begun"])
    assert sorted(together(meeting.wait, meeting.wait)) == [0, 1]


def test_an_exit_in_a_helper_reaches_the_caller(two_cores):
    meeting, caller = Barrier(2, timeout=PATIENCE), get_ident()

    def leave_unless_caller(_):
        meeting.wait()
        if get_ident() != caller:
            raise SystemExit(3)

    with pytest.raises(SystemExit):
        parallel_map(leave_unless_caller, range(2))


def test_the_work_is_done_where_no_thread_may_start(two_cores, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    with monkeypatch.context() as limited:
        limited.setattr(Thread, "start", refuse)
        assert parallel_map(abs, [-1, -2, -3]) == [1, 2, 3]
    meeting = Barrier(2, timeout=PATIENCE)
    assert sorted(together(meeting.wait, meeting.wait)) == [0, 1]


def test_results_are_freed_without_the_collector(two_cores):
    """The command seldom collects, so a cycle would keep every large array."""
    gc.disable()
    try:
        results = [weakref.ref(each) for each in parallel_map(np.zeros, [3, 4, 5])]
        assert [each() for each in results] == [None] * 3
    finally:
        gc.enable()


def test_work_that_is_alone_starts_no_thread(two_cores):
    assert set(alone(parallel_map, lambda _: get_ident(), range(9))) == {get_ident()}


def test_results_in_turn_are_made_only_a_little_ahead(two_cores):
    begun = []
    squares = in_turn(lambda number: begun.append(number) or number**2, range(50))
    assert next(squares) == 0 and len(begun) <= 3
    assert list(squares) == [number**2 for number in range(1, 50)]
