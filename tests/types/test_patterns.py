import pyarrow as pa
import pyarrow.compute as pc
import pytest

from daqs_cli import patterns
from daqs_cli.patterns import matches

VALUES = ["Ann", "ÉMILE", "émile", "Straße 5", "Ива ٣", "a–b", "p", "L", "[x]", "\\pL", "€5", ""]


@pytest.mark.parametrize(
    "pattern",
    [
        r"^\pL+$",
        r"^[^\pL\d]",
        r"(?i)^\p{Lu}+$",
        r"^\p{Lu}\p{Ll}",
        r"[\]\pN]$",
        r"\[\pL\]",
        r"\\pL",
        r"\p{Cyrillic}",
    ],
)
def test_a_pattern_cut_down_to_the_letters_present_matches_the_same(pattern):
    for some in (VALUES, *([value] for value in VALUES)):
        expected = pc.match_substring_regex(pa.array(some), pattern).to_pylist()
        assert matches(pa.array(some), pattern).tolist() == expected


def test_a_long_column_is_searched_in_shares(monkeypatch):
    monkeypatch.setattr(patterns, "_WORTH_SHARING", 2)
    monkeypatch.setattr(patterns, "even_slices", lambda count, _: [slice(0, 1), slice(1, count)])
    values = pa.array(["12 Elm", None, "Oak", "7 Åsa"])
    assert patterns.matches(values, r"\d").tolist() == [True, False, False, True]
    assert patterns.extract(values, r"\d (?P<name>\pL+)")["name"].to_pylist() == ["Elm", "", "", "Åsa"]
