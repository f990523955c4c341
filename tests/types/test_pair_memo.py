import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from daqs_cli.types.pair_memo import PairMemo
from daqs_cli.types.pairs import Pairs, Values

VALUES = Values(pa.array(["ann", "anne", "bob", "robert"]))
CODES = st.sampled_from([0, 1, 2, 3, 255, 256, 2**20, 2**28 - 1])


def pairs_of(listed):
    return Pairs(VALUES, *np.array(listed, np.int32).reshape(-1, 2).T)


def finding(left, right):
    return (3 * left + right // 5) % 251


@given(st.lists(st.lists(st.tuples(CODES, CODES).filter(lambda pair: pair[0] != pair[1]), max_size=40)))
def test_findings_are_those_of_the_work_whatever_was_asked_before(questions):
    memo = PairMemo()
    for asked in questions:
        found = memo.findings(pairs_of(asked), lambda pairs: finding(pairs.left, pairs.right))
        assert found.tolist() == [finding(*pair) for pair in asked]


def test_a_pair_is_worked_on_once():
    memo, worked = PairMemo(), []

    def edits(pairs):
        worked.extend(zip(pairs.left.tolist(), pairs.right.tolist(), strict=True))
        return pairs.edits

    assert memo.findings(pairs_of([(0, 1)] * 3), edits).tolist() == [1, 1, 1]
    assert memo.findings(pairs_of([(2, 3), (0, 1)] * 20), edits).tolist() == [4, 1] * 20
    assert worked == [(0, 1), (2, 3)]
