"""Taking addresses apart, so that a whole address meets a file that has the parts."""

import string
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.patterns import Parts, any_of, first_fit, matches, take_out
from daqs_cli.strings import first_filled, rewrite, trim_separators
from daqs_cli.word_lists import spellings, word_list

TOWN_PARTS = ("city", "region", "postcode")
ADDRESS_PARTS = ("street", *TOWN_PARTS, "country")
ADDRESS_FIELDS = ("street", "house_number", "postcode")  # those that single out a building
_BRITISH_POSTCODE = r"[A-Za-z]{1,2}\d[A-Za-z\d]? ?\d[A-Za-z]{2}"
# Among other words, a plain number could be anything.
POSTCODE_IN_TEXT = rf"(?:{_BRITISH_POSTCODE}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{{5}}-\d{{4}})"
_POSTCODE = (
    r"(?:\d{5}-\d{3,4}|\d{4}-\d{3}|\d{3}-\d{4}|\d{2}-\d{3}|\d{3} \d{2}|(?:[A-Z]{1,2}-)?\d{4,6}"
    rf"|{_BRITISH_POSTCODE}|[A-Za-z]\d[A-Za-z] ?\d[A-Za-z]\d)"
)
_REMARK = r"(?:\s+[-–(].*)?"  # after a region and postcode: "CO 80202 - gate code 4411"
HOUSE_NUMBER_IN_TEXT = r"\d+\pL?(?:[-/]\d+\pL?)?"


def any_word(list_name: str) -> str:
    return f"(?i:{any_of(word_list(list_name))})"


def _spaced(squashed: Iterable[str], gap: str) -> str:
    return f"(?i:{any_of(gap.join(word) for word in squashed)})"


def unit_pattern(list_name: str = "units") -> str:
    number = rf"(?:#\s*|{any_word('number_words')}\.?\s*)?"
    return rf"(?:{any_word(list_name)}(?:[.\s]+{number}(?:\pL?-?\d[^\s,]*(?: [A-D]\b)?|\pL\b)|\d+\pL?))"


def po_box_pattern() -> str:
    return rf"{_spaced(word_list('po_boxes'), '[. ]*')}[.\s#]*\d+(?: \d\d\b)*"


def _door_pattern() -> str:
    return rf"(?:{unit_pattern()}|{unit_pattern('floors')}|#\s*\S+|{po_box_pattern()})"


def _without_commas(localities: list[str], region: str, postcode: str) -> list[str]:
    """The street ends at its type (Main Street NW Apt 4), at its number (Kade 5), or before a town."""
    door = _door_pattern()
    more = rf"(?:\s+(?:(?i:[ns]?[ew]|[ns]|street|road|drive|avenue|lane|court)\b\.?|{door}))*"
    typed = rf"[^,]*?\pL[^\s,]+\s+{any_word('street_types')}\b\.?{more}"
    ends = rf"(?P<street>{typed}|[^,]*?{door}|[^\d,]+\s{HOUSE_NUMBER_IN_TEXT})\s+"
    town = rf"(?P<city>(?:{any_word('town_openers')}\.?\s)?[^\s\d,]+(?:\s{any_word('town_endings')})?)"
    return [
        *(f"^{ends}{locality}$" for locality in localities[:4]),
        rf"^{ends}{postcode}$",
        rf"^(?P<street>[^,]+?)\s+{town}{region}\s+{postcode}$",
        rf"^(?P<street>.*\pL.*?)\s+{postcode}\s+(?P<city>\pL[^\d,]+)$",
        rf"^(?P<street>.*\d.*\pL.*?)\s+{postcode}$",
        rf"^{ends}(?P<city>[^\d,]+?)(?:\s+(?P<region>[A-Z]{{2,3}}))?$",
    ]


def _split_locality(values: pa.Array, street: str) -> Parts:
    """`street` is the pattern for what comes before the town; empty for a place."""
    lines = pc.replace_substring_regex(trim_separators(values), r"\s*[\r\n]+\s*", ", ")
    # Some exports part the fields by two spaces.
    lines = rewrite(
        lines,
        matches(lines, r"^[^,]*\S  +\S[^,]*\S  +\S[^,]*$"),
        lambda some: pc.replace_substring_regex(some, "  +", ", "),
    )
    countries = any_of([*word_list("countries"), "united states", "united kingdom"])
    rest, country = take_out(lines, r"\S", rf"\s*,\s*(?i:{countries})", "$")
    rest, after_postcode = take_out(rest, r"\d{4}", rf"\s+(?i:{countries})", "$")
    city, postcode = r"(?P<city>[^,]+?)", rf"(?P<postcode>{_POSTCODE})"
    states = _spaced(spellings("regions"), " ?")
    region = (
        rf"(?:\s*,\s*|\s+)(?P<region>(?:[A-Z]{{2,3}}|[A-Za-z][a-z]|(?i:nsw|vic|qld|tas|act)|{states})\.?)"
    )
    localities = [
        rf"{city}{region}[\s,]+{postcode}{_REMARK}",
        rf"(?P<city>[^,\d]+?)\s*,\s*(?P<region>[^,\d]+?)[\s,]+{postcode}",
        rf"(?P<postcode>\d{{4}} ?[A-Z]{{2}}|{_POSTCODE})[\s,]+(?P<city>[^,\d][^,]*)(?:,(?P<region>[^,\d]+))?",
        rf"{city}[\s,]+{postcode}",
        postcode,
        r"(?P<city>[^,\d]+),(?P<region>[^,]+)",
        city,
    ]
    patterns = [f"^{street}{locality}$" for locality in localities]
    if street:
        unpunctuated = _without_commas(localities, region, postcode)
        patterns = [
            # From the large to the small, as in Russia and Japan.
            r"^(?P<postcode>\d{5,6})\s*,\s*(?P<city>[^,\d]+),(?P<street>[^,]*\pL.*[,\s]\d[^,]{0,5})$",
            r"^〒?(?P<postcode>\d{3}-\d{4})?\s*(?P<region>.{2,3}[都道府県])?(?P<city>.+?[市区町村])(?P<street>.+)$",
            rf"^(?P<street>[^,]+,\s*{_door_pattern()})$",
            # The commonest case of the next, which is five times as slow with the names of all regions.
            rf"^{street}{city}\s*,\s*(?P<region>[A-Z]{{2}})\s+(?P<postcode>\d{{5}}(?:-\d{{4}})?)$",
            patterns[0],
            unpunctuated[0],  # its one comma may stand before the state
            *patterns[1:],
            *unpunctuated[1:],
        ]
    parts = first_fit(rest, ADDRESS_PARTS, [*patterns, "^(?P<street>.+)$" if street else "^(?P<city>.+)$"])
    return parts | {"country": first_filled(country, after_postcode)}


def split_address(values: pa.Array) -> Parts:
    return _split_locality(values, r"(?P<street>.+?)\s*,\s*")


def split_place(values: pa.Array) -> Parts:
    return _split_locality(values, "")


def split_unit(values: pa.Array) -> tuple[pa.Array, pa.Array]:
    """A street line without its flat or suite, and that."""
    unit = rf"(?:{unit_pattern()}|#\s*(?:\pL?-?\d[^\s,]*|\pL\b))"
    return take_out(values, r"(?:^|[\s,])", unit, r"(?:$|[\s,])")


def split_street(values: pa.Array) -> Parts:
    return first_fit(
        trim_separators(values),
        ("house_number", "street"),
        [
            rf"(?s)^(?P<house_number>{HOUSE_NUMBER_IN_TEXT})[\s,]+(?P<street>.+)$",
            rf"(?s)^(?P<street>.*?[^\d\s,])[\s,]*(?P<house_number>{HOUSE_NUMBER_IN_TEXT}|\d+ \pL)$",
        ],
        otherwise="street",
        needs=string.digits,
    )
