import itertools

import numpy as np
import pytest

from daqs_cli.classify.assignment import assign

TABLE_1 = """\
Source,Firstname,Lastname,Phone,Address,City
Fullname,0.8,0.6,0.1,0.2,0.3
Telephone,0.0,0.0,0.9,0.2,0.1
Street,0.2,0.4,0.1,0.9,0.7
House Number,0.0,0.0,0.7,0.7,0.2
"""


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        # Street gives way: 0.7 + 0.7 beats 0.9 + 0.2.
        ([], ["Firstname", "Phone", "City", "Address"]),
        # Table 2: a second Phone frees Address for the street.
        (["--k", "Firstname=3", "--k", "Phone=2"], ["Firstname", "Phone", "Address", "Phone"]),
        (["--k", "Phone=2", "--assignment", "1:1"], ["Firstname", "Phone", "City", "Address"]),
        (["--k", "Address=unlimited"], ["Firstname", "Phone", "Address", "Address"]),
        (["--assignment", "1:n"], ["Firstname", "Phone", "Address", "Phone"]),
        (["--threshold", "0.8"], ["Firstname", "Phone", "Address", ""]),
        (["--k", "Firstname=0"], ["Lastname", "Phone", "City", "Address"]),
    ],
)
def test_the_papers_matrix(daqs, options, expected):
    result = daqs("assign-1k", "--matrix", "-", "--format", "csv", *options, stdin=TABLE_1)
    assert [line.split(",")[1] for line in result.out.splitlines()] == ["class", *expected]


@pytest.mark.parametrize(
    ("matrix", "options", "code", "message"),
    [
        ("a,X\nb,high\n", [], 1, "row 1, column 'X'"),
        ("a,X\nb,nan\n", [], 1, "not a score"),
        ("a,X\nb,-1\n", [], 1, "not a score"),
        ("a\nb\n", [], 1, "no classes"),
        (TABLE_1, ["--k", "Fax=2"], 1, "'Fax'"),
        (TABLE_1, ["--k", "Phone"], 2, "phone=3"),
    ],
)
def test_bad_matrices_are_refused(daqs, matrix, options, code, message):
    result = daqs("assign-1k", "--matrix", "-", *options, stdin=matrix)
    assert (result.code, result.out) == (code, "")
    assert message in result.err


def test_a_score_below_the_threshold_never_displaces_a_valid_one():
    # Solving first and cutting afterwards would choose 0.45 + 0.6, and then lose the first row.
    assert assign(np.array([[0.9, 0.45], [0.6, 0.0]]), [1, 1], threshold=0.5) == [0, None]


@pytest.mark.parametrize("seed", range(150))
def test_agrees_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    scores = rng.random(rng.integers(1, 5, size=2)).round(1)
    rows, classes = scores.shape
    k, threshold = [[0, 1, 1, 2, None][at] for at in rng.integers(5, size=classes)], rng.choice([0, 0.3, 0.6])

    def total(choice):
        if any(limit is not None and choice.count(at) > limit for at, limit in enumerate(k)):
            return -1
        chosen = [scores[row, at] for row, at in enumerate(choice) if at is not None]
        return sum(chosen) if all(score >= threshold for score in chosen) else -1

    best = max(map(total, itertools.product([None, *range(classes)], repeat=rows)))
    assert total(assign(scores, k, threshold)) == pytest.approx(best)
