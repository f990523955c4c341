"""A similarity measure: all that the matcher knows about one kind of value."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum

import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.strings import opening
from daqs_cli.types.pairs import Test

Cleaner = Callable[[pa.Array], pa.Array]

# The ways in which two different entities come to look alike.
HOUSEHOLD, NEIGHBOUR, NAMESAKE = "household", "neighbour", "namesake"
BRANCH = "branch"  # the same name in another place
AFFILIATE = "affiliate"  # the same owner, and so the same descriptions, under any name


class Group(Enum):
    """Fields of one group echo each other, so their evidence is not simply added up."""

    OWN = "own"  # independent facts about the entity
    AREA = "area"  # town, region, postcode
    SITE = "site"  # street, number, flat
    LINE = "line"  # phones, which are often the address's
    CONTEXT = "context"  # descriptions: job, category, free text


@dataclass(frozen=True)
class Level:
    """One way for unequal values to be close, with its starting probabilities."""

    name: str
    test: Test
    _: KW_ONLY
    m: float  # among pairs of rows of one entity
    u: float  # among pairs of unrelated rows
    variants: float = 30  # how many values are this close to a given one
    most_bits: float = float("inf")
    one_name: bool = False  # the two are one name of a thing, however it is spelt
    related: float = 0  # among the names of different organisations that share an address or an owner
    extends: bool = False  # one name is the other with something added

    @property
    def against(self) -> bool:
        """Whether the level is a kind of disagreement."""
        return self.most_bits < 0 or self.name == "different"


@dataclass(frozen=True)
class Measure:
    """The probabilities are starting values, set by judgement; the matcher refits them to each input."""

    name: str
    clean: Cleaner  # a comparison key for each value; null for filler and invalid values
    levels: tuple[Level, ...] = ()  # closest first; "same" precedes them and "different" follows
    _: KW_ONLY
    clean_to_match: Cleaner | None = None  # in place of `clean`, where an invalid value is still evidence
    m_different: float = 0.1  # that two rows of one entity differ altogether
    u_same: float = 0.001  # that two unrelated rows agree
    group: Group = Group.OWN
    shared: Mapping[str, float] = field(default_factory=dict)  # by alternative: the chance of the same value
    coarse: tuple[Cleaner, ...] = ()  # blocking keys that survive a typo
    identifies: bool = False  # can tell entities apart with no other column
    pooled: bool = False  # several columns of the class hold alternatives: any may match any
    several: str | None = None  # the pattern that parts two values in one cell
    run_together: str | None = None  # two values with no such mark between them, as the pattern's two groups
    personal: bool = False  # a value is one entity's own, unless the data shows it to be filler
    initials: bool = False  # a single letter stands for many values
    looks_like: str | None = None  # the pattern by which a value is known in another column
    filler_share: float | None = None  # least share of rows from which a value may prove to be filler
    mistaken_for: tuple[str, ...] = ()  # the fields into whose box a value may be typed
    inside: str | None = None  # agreement says nothing where this other field disagrees
    exception: tuple[str, str] | None = None  # values that match this pattern take that measure instead
    # (measure, cleaner) of a part that is often left out, such as a phone's country. It is compared apart.
    qualifier: tuple[str, Cleaner] | None = None
    only_against: bool = False  # agreement weighs nothing
    wordy: bool = False  # blocked by its rare words


def somebody_elses(own: Measure, name: str, pooled: bool = True) -> Measure:
    """A parent's, a buyer's or an employer's detail: all who are close to them have the same."""
    shared = {HOUSEHOLD: 0.9, NEIGHBOUR: 0.9, BRANCH: 0.7, AFFILIATE: 0.9}
    return Measure(
        name,
        own.clean,
        own.levels,
        m_different=0.3,
        u_same=own.u_same,
        group=Group.CONTEXT,
        shared=shared,
        identifies=True,
        pooled=pooled,
        several=own.several,
        run_together=own.run_together,
    )


def first_characters(count: int) -> Cleaner:
    return lambda values: opening(values, count)


def last_characters(count: int) -> Cleaner:
    return lambda values: pc.utf8_slice_codeunits(values, -count)
