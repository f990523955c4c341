import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from daqs_cli.arrays import VALUES_PER_BATCH, encode_strings, hash_rows, hash_strings, rank_in_run, taken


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
