import pyarrow as pa

from daqs_cli.folding import replace_words
from daqs_cli.strings import lengths
from daqs_cli.types.pairs import Values


def test_joined_values_list_each_once_and_say_where_the_others_are():
    places, both = Values(pa.array(["ann", "bo"])).joined(Values(pa.array(["cyril", "ann", "di"])))
    assert both.strings.to_pylist() == ["ann", "bo", "cyril", "di"]
    assert places.tolist() == [2, 0, 3, -1]


def test_only_new_values_are_derived_again():
    seen = []

    def counted(strings):
        seen.append(strings.to_pylist())
        return lengths(strings)

    first = Values(pa.array(["ann", "bo"]))
    first.derived(counted)
    assert first.joined(Values(pa.array(["bo", "cyril"])))[1].derived(counted).tolist() == [3, 2, 5]
    assert seen == [["ann", "bo"], ["cyril"]]


def test_a_word_without_a_standard_leaves_no_gap():
    names = pa.array(["cut off", "inc acme inc ctr inc", "inc", "", "acme"])[1:]
    assert replace_words(names, {"inc": "", "ctr": "center"}).to_pylist() == ["acme center", "", "", "acme"]
