import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from daqs_cli.arrays import is_among, rank_in_run, taken
from daqs_cli.hashing import encode_hashes, encode_strings, hash_rows, hash_strings, mix
from daqs_cli.threads import VALUES_PER_BATCH, even_slices, longest_first


@given(st.lists(st.text(max_size=30), max_size=20))
def test_a_hash_depends_on_the_string_alone(values):
    hashes = hash_strings(pa.array(["cut off", *values], pa.string())[1:]).tolist()
    assert hashes == [int(hash_strings(pa.array([value]))[0]) for value in values]
    assert len(set(hashes)) == len(set(values))


def test_long_strings_hash_alike_among_few_and_among_many():
    values = ["é" * size + "x" * (size % 3) for size in range(100, 150)]
    assert hash_strings(pa.array(values)).tolist() == [int(hash_strings(pa.array([v]))[0]) for v in values]


def test_a_row_hash_ignores_column_order_and_empty_cells():
    one = hash_rows(pa.table({"a": ["x", "x"], "b": ["y", "z"]}))
    other = hash_rows(pa.table({"c": ["y"], "d": [""], "e": ["x"]}))
    assert one[0] == other[0] != one[1]


def test_rank_in_run():
    assert rank_in_run(np.array([4, 4, 4, 7, 9, 9])).tolist() == [0, 1, 2, 0, 0, 1]


def test_many_strings_are_encoded_in_the_order_of_their_first_rows():
    texts = ["", *(f"{number % 1000} {'long ' * (number % 5)}" for number in range(VALUES_PER_BATCH + 50))]
    codes, distinct = encode_strings(pa.chunked_array([texts[:70], texts[70:]]))
    assert distinct.to_pylist() == list(dict.fromkeys(texts))
    assert distinct.take(codes).to_pylist() == texts


def test_rows_are_taken_from_a_table_in_chunks():
    table = pa.table({"n": pa.chunked_array([[0, 1], [], [2], [3, 4, 5]], pa.int64())})
    assert taken(table, np.array([5, 0, 2, 5]))["n"].to_pylist() == [5, 0, 2, 5]
    assert taken(table, np.array([], int)).num_rows == 0


@pytest.mark.parametrize("count", [50, 90_000])
def test_hashes_get_one_code_each_though_they_share_a_slot(count):
    draw = np.random.default_rng(0)
    hashes = draw.integers(0, count // 2, count).astype(np.uint64)  # all in the first slot
    hashes[::2] = mix(hashes[::2])
    codes, places = encode_hashes(hashes)
    assert hashes[places].tolist() == [each for each in dict.fromkeys(hashes.tolist()) if each]
    assert (np.where(codes < 0, 0, hashes[places][codes]) == hashes).all()


def test_many_different_strings_keep_their_rows():
    texts = [f"customer {number % 70_000}" for number in range(90_000)] + [""]
    codes, distinct = encode_strings(pa.chunked_array([texts[:50_000], texts[50_000:]]))
    assert len(distinct) == 70_001
    assert distinct.take(codes).to_pylist() == texts


@given(st.lists(st.integers(0, 2**64 - 1)), st.lists(st.integers(0, 2**64 - 1)))
def test_is_among(numbers, others):
    wanted = [*numbers[::2], *others, *(number ^ 2**40 for number in numbers)]
    found = is_among(np.array(numbers, np.uint64), np.array(wanted, np.uint64))
    assert found.tolist() == [number in wanted for number in numbers]


@given(st.integers(0, 10**6), st.integers(1_000, 10**6))
def test_even_slices_cover_everything_once(count, most):
    slices = even_slices(count, most)
    assert [0, *(some.stop for some in slices)] == [*(some.start for some in slices), count]
    assert all(0 < some.stop - some.start <= most for some in slices)


def test_results_keep_their_order_though_the_longest_job_starts_first():
    assert longest_first(str.upper, ["a", "b", "c"], [1, 9, 5]) == ["A", "B", "C"]
