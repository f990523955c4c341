"""What each column is for: evidence of identity, the source's key, recency, consent, or nothing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa

from daqs_cli.classify.dates import DATE_CLASSES, birth_date_parts, birth_median
from daqs_cli.types.catalog import CARRIED, CONSENT, EVIDENCE, KEY, RECENCY, column_class
from daqs_cli.types.consent.detection import is_consent
from daqs_cli.types.dates import parse_dates
from daqs_cli.types.headers import purposes, subjects, words_in
from daqs_cli.types.identifiers import REPEATED_CODE
from daqs_cli.types.person.measures import RELATED_NAME
from daqs_cli.types.registry import RELATED_DETAILS
from daqs_cli.word_lists import word_list

KEY_REPEATED_SHARE = 0.05  # a key may repeat this little, through rows exported twice
STAFF_DISTINCT_SHARE = 0.6  # a column of staff has fewer distinct values than this share
UNTITLED_STAFF_DISTINCT_SHARE = 0.1  # the same with no header to go by, which needs more proof
CUSTOMERS_PER_STAFF = 1.5  # the customers' column has at least this many times as many distinct names
BRAND_DISTINCT_SHARE = 0.1  # organisations that repeat more than this only group the rows
NUMBER_REPEATED_SHARE = 0.6  # a number that repeats more is no one entity's
MOST_LABELS, ROWS_PER_LABEL = 12, 5  # text with so few values, each so often, only sorts the rows
RECENCY_PURPOSES = ("modified", "created")  # the better sign of how new a row is comes first

_LONG_NUMBER = re.compile(r"\d{6,}(?<!000)")  # round ones are amounts
_DATE_PARTS = ("year", "month", "number", "category")
_PEOPLE = ("full_name", "given_name", "family_name")
_RELATED_MEASURES = RELATED_DETAILS | dict.fromkeys(_PEOPLE, RELATED_NAME.name)
_NAMES = ("full_name", "family_name", "organization")
_CONTACTS = ("street", "full_address", "phone", "email")
_THINGS = {"ware", "title"}


@dataclass(frozen=True)
class Classified:
    header: str
    label: str | None
    sample: Sequence[str]
    profile: Mapping[str, float]


def roles_of(columns: Sequence[Classified]) -> list[str]:
    """The role of each column of one table."""
    header_purposes = [purposes(column.header) for column in columns]
    roles = [
        _role(column, purpose, columns) for column, purpose in zip(columns, header_purposes, strict=True)
    ]
    dates = [at for at, column in enumerate(columns) if column.label in DATE_CLASSES and column.sample]
    if not any("birth" in header_purposes[at] for at in dates):
        medians = {
            at: median
            for at in dates
            if not header_purposes[at]
            and (median := birth_median(parse_dates(pa.array(columns[at].sample)) // 10_000))
        }
        if medians:
            roles[min(medians, key=medians.__getitem__)] = EVIDENCE  # a person's earliest date is the birth
    if not any(roles[at] == EVIDENCE for at in dates):
        headers, samples = [column.header for column in columns], [column.sample for column in columns]
        for at in birth_date_parts(headers, samples):
            roles[at] = EVIDENCE
    for purpose in RECENCY_PURPOSES:
        if dated := [
            at for at in dates if purpose in header_purposes[at] and "birth" not in header_purposes[at]
        ]:
            roles[max(dated, key=lambda at: columns[at].profile.get("filled", 0))] = RECENCY
            break
    return roles


def _role(column: Classified, header_purposes: set[str], table: Sequence[Classified]) -> str:
    if is_consent(column.header, column.label, column.sample, column.profile.get("statuses", 0)):
        return CONSENT
    if not column.sample:
        return CARRIED
    if (
        "others" in header_purposes
        or _is_staff(column, header_purposes, table)
        or _only_groups(column, table)
        or _sorts_people(column, table)
        or _is_bought(column, table)
    ):
        return CARRIED
    if column.label in DATE_CLASSES or (
        column.label in _DATE_PARTS and header_purposes & {"birth", "created", "modified"}
    ):
        return EVIDENCE if "birth" in header_purposes else CARRIED
    if "notes" in header_purposes and column.label not in ("email", "phone"):
        return CARRIED
    if column.label == "identifier" and column.profile.get("repeated", 0) <= KEY_REPEATED_SHARE:
        return KEY
    return EVIDENCE if _is_repeated_code(column) else column_class(column.label).role


def measures_of(columns: Sequence[Classified]) -> list[str]:
    """The measure of each column's class, but for somebody else's details and seldom repeated codes."""
    header_purposes = [purposes(column.header) for column in columns]
    names = [said for column, said in zip(columns, header_purposes, strict=True) if column.label in _PEOPLE]
    others = set()
    if any(not said & {"relative", "buyer"} for said in names):
        # A buyer whom no column names is the row's person.
        others = {"relative"} | {"buyer"} & set().union(*names)

    def measure(column: Classified, said: set[str]) -> str:
        if column.label and column.label in _RELATED_MEASURES and said & others:
            return _RELATED_MEASURES[column.label]
        return REPEATED_CODE.name if _is_repeated_code(column) else column_class(column.label).measure

    return list(map(measure, columns, header_purposes))


def _is_repeated_code(column: Classified) -> bool:
    """A key, or a long number such as a card's, that is unique but for a few rows: duplicates, perhaps."""
    repeated = column.profile.get("repeated", 0)
    if column.label == "number" and 2 * sum(map(bool, map(_LONG_NUMBER.fullmatch, column.sample))) > len(
        column.sample
    ):
        return 0 < repeated <= NUMBER_REPEATED_SHARE
    return column.label == "identifier" and 0 < repeated <= KEY_REPEATED_SHARE


def _sorts_people(column: Classified, table: Sequence[Classified]) -> bool:
    """A sales region, a channel or a segment: a few labels of the business's own, beside people's names."""
    labels = set(column.sample)
    if column.label == "region":
        own = all(set(words_in(label)) <= set(word_list("territories")) for label in labels)
    else:
        most = min(MOST_LABELS, len(column.sample) / ROWS_PER_LABEL)
        own = column.label in (None, "text") and len(labels) <= most
    return own and any(other.label in _PEOPLE for other in table)


def _is_bought(column: Classified, table: Sequence[Classified]) -> bool:
    """The product in a log of orders, or the course in a register: it says nothing of who the customer is."""
    if column.label not in (None, "text", "organization") or not (said := subjects(column.header) & _THINGS):
        return False
    names = [subjects(other.header) for other in table if other.label in _NAMES and other is not column]
    buyers = [each for each in names if not each & {"maker", *_THINGS}]
    reached = any(other.label in _CONTACTS for other in table)
    repeats = column.profile.get("distinct", 1) <= STAFF_DISTINCT_SHARE
    return any("customer" in each or ("ware" in said and (reached or repeats)) for each in buyers)


def _only_groups(column: Classified, table: Sequence[Classified]) -> bool:
    """A few publishers or brands beside many titles: the rows are not about them."""
    return (
        column.label == "organization"
        and column.profile.get("distinct", 1) <= BRAND_DISTINCT_SHARE
        and not any(other.label in ("full_name", "family_name") for other in table)
        and any(
            other.label in ("text", "organization")
            and other.profile.get("distinct", 0) > STAFF_DISTINCT_SHARE
            for other in table
        )
    )


def _is_staff(column: Classified, header_purposes: set[str], table: Sequence[Classified]) -> bool:
    """Whether a column names a few people again and again, beside another that names many."""
    distinct = column.profile.get("distinct", 1)
    if "staff" in header_purposes:
        few = distinct <= STAFF_DISTINCT_SHARE
    else:
        few = column.label == "full_name" and distinct <= UNTITLED_STAFF_DISTINCT_SHARE
    return few and any(
        other.label in _NAMES and other.profile.get("distinct", 1) > CUSTOMERS_PER_STAFF * distinct
        for other in table
    )
