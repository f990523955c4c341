"""Whether a column means the same as an attribute of the tables before it."""

from collections.abc import Callable, Sequence
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Indel

from daqs_cli.arrays import mask
from daqs_cli.schema.keys import is_key, same_key
from daqs_cli.schema.linked_rows import Agreement, LinkedRows
from daqs_cli.schema.sides import Side
from daqs_cli.types.catalog import CONSENT, EVIDENCE, RECENCY, column_class
from daqs_cli.types.headers import words_in
from daqs_cli.word_lists import word_list

# Two columns of one of these classes may be about anything.
WORDED_CLASSES = {None, "text", "category"}
OPEN_CLASSES = WORDED_CLASSES | {"identifier", "number", "boolean", "timestamp", "month"}
OPPOSITE_KINDS = ({"billing", "shipping"}, {"home", "work", "mobile"})
LEAST_OVERLAP = 0.3  # of the smaller column's distinct values or words
# True counterparts differ where a value has changed or is mistyped, but seldom on most rows.
AGREEING_KAPPA, UNRELATED_KAPPA = 0.6, 0.1
FEWEST_TO_AGREE, FEWEST_TO_DISAGREE = 3, 10  # linked rows, beyond those that agree by chance
WITNESSES = 4  # the columns of an attribute whose values are asked


def _overlap(one: pa.Array, other: pa.Array) -> float:
    smaller, larger = sorted([one, other], key=len)
    return float(mask(pc.is_in(smaller, larger)).mean()) if len(smaller) else 0.0


def _kinds_clash(ours: Side, theirs: Side) -> bool:
    if not ours.kinds and not theirs.kinds:
        return False
    only_ours, only_theirs = ours.kinds - theirs.kinds, theirs.kinds - ours.kinds
    opposed = any(only_ours & kinds and only_theirs & kinds for kinds in OPPOSITE_KINDS)
    return opposed or not (only_ours | only_theirs).isdisjoint(word_list("distinct_header_kinds"))


def _are_one_list(ours: Side, theirs: Side) -> bool:
    """Plain notes go with plain notes, but not with "Delivery notes". Tags must be the same tags."""
    if not ours.combines or (ours.combines, ours.column.role) != (theirs.combines, theirs.column.role):
        return False
    if ours.combines == "tags":
        return _overlap(ours.words, theirs.words) >= LEAST_OVERLAP
    return len(words_in(ours.entry.name)) == len(words_in(theirs.entry.name)) == 1


class Option:
    """A column, and the columns of an attribute that it might join."""

    def __init__(self, ours: Side, members: Sequence[Side], linked: LinkedRows) -> None:
        self.ours, self.members, self.linked = ours, members, linked
        namesakes = [side for side in members if side.has_header_of(ours)]
        self.namesake = max(namesakes, key=lambda side: side.table.has_layout_of(ours.table), default=None)
        self.witnesses = [side for side in members if side.filled_share][:WITNESSES]
        self.theirs = (self.witnesses or members)[0]

    @cached_property
    def agreement(self) -> Agreement:
        return sum((self.linked.agreement(self.ours, side) for side in self.witnesses), Agreement())

    @property
    def agrees(self) -> bool:
        return self.agreement.room >= FEWEST_TO_AGREE and self.agreement.kappa >= AGREEING_KAPPA

    @property
    def disagrees(self) -> bool:
        return self.agreement.room >= FEWEST_TO_DISAGREE and self.agreement.kappa < UNRELATED_KAPPA

    def fits_under_one_header(self) -> bool:
        ours, theirs = self.ours, self.namesake
        if theirs is None:
            return False
        if not theirs.filled_share:
            theirs = self.theirs
        if not (ours.filled_share and theirs.filled_share):
            return True
        labels = {ours.column.label, theirs.column.label}
        if (is_key(ours) or is_key(theirs)) and labels <= OPEN_CLASSES:
            return same_key(ours, theirs)
        # "Name" may head surnames in one file, whole names in another, and firms in a third.
        if len(labels) == 2 and labels.isdisjoint(OPEN_CLASSES):
            return _overlap(ours.cells, theirs.cells) >= LEAST_OVERLAP
        if ours.table.has_layout_of(theirs.table) or ours.combines:
            return True
        if labels <= WORDED_CLASSES:  # one system's "Status" is not another's
            return _overlap(ours.words, theirs.words) >= LEAST_OVERLAP or not self._has_own_words(theirs)
        return ours.lacks_years == theirs.lacks_years

    def _has_own_words(self, theirs: Side) -> bool:
        """Whether it is no accident that two columns share few words."""
        repeats = all(
            2 * len(side.cells) <= side.filled_share * len(side.values) for side in (self.ours, theirs)
        )
        return repeats or (self.agreement.compared > 1 and not self.agreement.agreed)

    def fits_under_unlike_headers(self, is_main: Callable[[], bool]) -> bool:
        """`is_main`: both are the first choice for their class, which is enough for a contact detail."""
        ours, theirs = self.ours, self.theirs
        one = ours.column
        if _are_one_list(ours, theirs):
            return True
        if not ours.filled_share or not self.witnesses:
            return False
        if is_key(ours) and is_key(theirs):
            return not self.disagrees and any(same_key(ours, side) for side in self.witnesses)
        if ours.meaning != theirs.meaning or one.role in (RECENCY, CONSENT):
            return False
        if one.label in ("boolean", "timestamp") or any(_kinds_clash(ours, side) for side in self.members):
            return False
        if one.label in OPEN_CLASSES:
            # Descriptions that the matcher compares may be all that there is to link rows by.
            unlinked = one.label in WORDED_CLASSES and one.role == EVIDENCE and not self.disagrees
            return self.agrees or (unlinked and _overlap(ours.words, theirs.words) >= LEAST_OVERLAP)
        if ours.lacks_years != theirs.lacks_years:
            return False
        own_detail = one.role in (EVIDENCE, column_class(one.label).role)
        expected = is_main() or any(ours.kinds & side.kinds for side in self.members)
        return self.agrees or (own_detail and expected and not self.disagrees)

    def closeness(self) -> tuple[bool, bool, float]:
        """Ranks the options that compete for a column or for an attribute."""
        ours, theirs = self.ours, self.theirs
        kinds = {kind for side in self.members for kind in side.kinds}
        evidence = self.agreement.kappa * min(self.agreement.room / FEWEST_TO_DISAGREE, 1)
        return (
            bool(ours.filled_share),
            self.namesake is not None,
            2 * evidence
            + bool(ours.kinds & kinds)
            + (ours.kinds == theirs.kinds and ours.place == theirs.place)
            + (ours.filled_share + theirs.filled_share) / 2
            + Indel.normalized_similarity(ours.header, theirs.header) / 2
            + (_overlap(ours.words, theirs.words) if ours.column.label in WORDED_CLASSES else 0),
        )
