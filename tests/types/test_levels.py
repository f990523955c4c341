import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA, Indel

from daqs_cli.match.model.compare import comparison_levels
from daqs_cli.types.pairs import Pairs, Values, similar
from daqs_cli.types.registry import MEASURES, clean
from daqs_cli.types.terms import TermVectors


@pytest.mark.parametrize(
    ("measure", "left", "right", "level"),
    [
        ("given_name", "William", "Bill", "nickname"),
        ("given_name", "Mark", "Mary", "a like name of somebody else"),
        ("given_name", "Daniel", "Danielle", "a like name of somebody else"),
        ("given_name", "Erik", "Eric", "one typo apart"),
        ("given_name", "Mark", "Susan", "another well-known name"),
        ("given_name", "Chris", "Christopher", "nickname"),
        ("given_name", "J.", "Julia", "initial"),
        ("given_name", "K", "Julia", "different"),
        ("given_name", "Jluia", "Julia", "one typo apart"),
        ("given_name", "Micheal", "Michael", "one typo apart"),
        ("given_name", "Barbra", "Barbara", "one typo apart"),
        ("given_name", "Sonja", "Sonya", "one typo apart"),
        ("given_name", "Derrick", "Derek", "another spelling of one sound"),
        ("given_name", "Shay", "Sharon", "perhaps a pet form"),
        ("given_name", "Joe", "Jo", "a like name of somebody else"),
        ("given_name", "Tim", "Tom", "a like name of somebody else"),
        ("family_name", "Khateeb", "Qatib", "another spelling of one sound"),
        ("family_name", "de Wit", "Wit", "part of a double name"),
        ("middle_name", "Clara", "Eduarda", "another well-known name"),
        ("house_number", "4", "7", "different"),
        ("house_number", "12", "12 B", "with and without an addition"),
        ("house_number", "12a", "12b", "another door of one number"),
        ("unit", "Apt 1201", "Apt 1202", "another flat or suite"),
        ("unit", "1-23", "12-3", "another flat or suite"),
        ("identifier", "0035g00000AbCdE", "0035g00000AbCde", "in another case"),
        ("identifier", "0035g00000AbCdE", "0035g00000AbCdEAAZ", "with and without check characters"),
        ("email", "pknox@acme.example", "wesley@acme.example", "another mailbox at one organisation"),
        ("email", "pknox@gmail.com", "wesley@gmail.com", "different"),
        ("given_name", "小雨", "小明", "different"),
        ("family_name", "García López", "López", "part of a double name"),
        ("phone", "555-0142", "(508) 555-0142", "with and without a prefix"),
        ("phone", "508-555-1042", "508-555-0142", "one typo apart"),
        ("phone", "508-555-0143", "508-555-0142", "neighbouring number"),
        ("street", "W 127th St", "W 119th St", "another numbered street"),
        ("email", "ann.lee@example.com", "ann.lee@exmaple.com", "a typo apart"),
        ("email", "ann.lee@example.com", "ann.lee@mail.example", "same mailbox, other domain"),
        ("email", "jsmith@example.com", "asmith@example.com", "similar"),
        ("email", "smith84@example.com", "smith85@example.com", "similar"),
        ("date", "1980-03-04", "1980-04-03", "day and month swapped, or other century"),
        ("date", "1980-03-04", "1980", "same year, no day"),
        ("date", "1980-03-04", "1957-11-23", "a generation apart"),
        ("date", "1980-03-04", "1977-11-23", "different"),
        ("text", "Lambs polo red L", "Lambs polo red S", "another number or letter"),
        ("organization", "Apex Health Care", "Apex Healthcare", "misspelt or abbreviated"),
        ("organization", "Apex Fund I", "Apex Fund II", "another number or letter"),
        ("organization", "NRVHA", "North River Valley Housing Association", "acronym"),
        ("region", "Calif.", "CA", "abbreviated or misspelt"),
        ("organization", "Public School 12", "Public School 13", "another number or letter"),
    ],
)
def test_level(measure, left, right, level):
    pairs = Pairs(Values(clean(measure, pa.array([left, right]))), np.array([0, 1]), np.array([1, 0]))
    both_ways = [
        next((each.name for each in MEASURES[measure].levels if each.test(pairs)[way]), "different")
        for way in (0, 1)
    ]
    assert both_ways == [level, level]


@pytest.mark.parametrize("measure", MEASURES)
def test_a_ladder_holds_two_distributions_in_which_agreement_counts_in_favour(measure):
    same, *_, different = levels = comparison_levels(MEASURES[measure])
    assert sum(level.m for level in levels) == pytest.approx(1)
    assert sum(level.u for level in levels) == pytest.approx(1)
    assert same.m > same.u > 0
    assert different.u > different.m > 0


def test_cosine_worked_out_by_hand():
    # " abc " and " abd " share the trigram " ab", of weight ln 2; each has two of its own, of weight ln 3.
    shared, own = np.log(2) ** 2, np.log(3) ** 2
    cosine = TermVectors(pa.array(["abc", "abd"])).cosine(np.array([0]), np.array([1]))
    assert cosine[0] == pytest.approx(shared / (shared + 2 * own), rel=1e-5)


_TEXTS = st.text("abq01 é李", min_size=1, max_size=40) | st.text("a1", min_size=1, max_size=40)


@given(st.lists(st.tuples(_TEXTS, _TEXTS), min_size=1, max_size=30), st.integers(1, 3))
def test_ruling_pairs_out_by_their_characters_loses_none(both, most):
    both += [(one, one[1:] + other[0]) for one, other in both] + [(one, one + other) for one, other in both]
    places = np.arange(len(both))
    pairs = Pairs(Values(pa.array([text for pair in both for text in pair])), 2 * places, 2 * places + 1)
    assert pairs.within(most).tolist() == [OSA.distance(*pair) <= most for pair in both]
    added = [OSA.distance(one, other) == abs(len(one) - len(other)) for one, other in both]
    assert pairs.only_additions(places >= 0).tolist() == added
    assert similar(0.75)(pairs).tolist() == [Indel.normalized_similarity(*pair) >= 0.75 for pair in both]
