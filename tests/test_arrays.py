import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from daqs_cli.arrays import count_byte, is_among, rank_in_run, taken
from daqs_cli.hashing import encode_hashes, encode_strings, hash_rows, hash_strings, mix
from daqs_cli.strings import kept_strings
from daqs_cli.threads import VALUES_PER_BATCH


@given(st.lists(st.text(max_size=30), max_size=20))
def test_a_hash_depends_on_the_string_alone(values):
    hashes = hash_strings(pa.array(["cut off", *values], pa.string())[1:]).tolist()
    assert hashes == [int(hash_strings(pa.array([value]))[0]) for value in values]
    assert len(set(hashes)) == len(set(values))


def test_long_strings_hash_alike_among_few_and_among_many():
    values = ["é" * size + "x" * (size % 3) for size in range(100, 150)]
    assert hash_strings(pa.array(values)).tolist() == [int(hash_strings(pa.array([v]))[0]) for v in values]


def hash_by_definition(text):
    """SplitMix64's finaliser over the length and each eight bytes. Run folders store these numbers."""

    def mixed(number):
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            number = (number ^ number >> shift) * factor % 2**64
        return number ^ number >> 31

    data = text.encode()
    first, *words = (int.from_bytes(data[at : at + 8], "little") for at in range(0, len(data) or 1, 8))
    state = mixed((first + len(data) * 0xBF58476D1CE4E5B9) % 2**64)
    for word in words:
        state = mixed(state ^ word)
    return state


@pytest.mark.parametrize("sizes", [range(40), range(300), [0, 7, 8, 9] * 10 + [72, 73, 136, 500] * 10])
def test_hashes_are_those_of_their_definition(sizes):
    values = [(f"{at} Müller & Söhne, " * 40)[:size] for at, size in enumerate(sizes)]
    assert hash_strings(pa.array(values)).tolist() == list(map(hash_by_definition, values))


@given(st.lists(st.lists(st.tuples(st.text(max_size=5), st.booleans()), max_size=4), min_size=1, max_size=4))
def test_kept_strings_are_those_of_a_filter(chunks):
    strings = pa.chunked_array([[text for text, _ in chunk] for chunk in chunks], pa.string())
    kept = np.array([keep for chunk in chunks for _, keep in chunk], bool)
    assert kept_strings(strings, kept).to_pylist() == [t for chunk in chunks for t, keep in chunk if keep]


def test_a_byte_is_counted_through_a_long_text():
    assert count_byte(b"a,b\n" * 400_000, b"\n", start=5) == 399_999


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
