"""The alternative hypotheses: the ways in which two different entities come to look alike."""

from dataclasses import dataclass

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.match import tuning
from daqs_cli.match.model.compare import DIFFERENT, SAME, comparison_levels
from daqs_cli.match.prepare.records import Records
from daqs_cli.schema.model import ORGANIZATION, OTHER
from daqs_cli.types.measure import AFFILIATE, BRANCH, HOUSEHOLD, NAMESAKE, NEIGHBOUR, Group


@dataclass(frozen=True)
class Alternative:
    """What it shares of each other field is in that field's measure."""

    name: str
    description: str
    same_address: bool = False
    like_name: bool = False  # of things: their names are why they look alike

    def name_levels(self, records: Records) -> tuple[Array, Array]:
        """How alike the names of two things are at the start, and which of those chances may be learned.

        The same name is what a duplicate has. Only another place, phone or description can show that it is
        a look-alike's, so it stays rare at one address, and where the table has none of them.
        """
        assert records.name_field
        levels = comparison_levels(records.name_field.measure)
        chances = np.array([level.related for level in levels])
        learned = chances > 0
        chances[~learned], chances[SAME] = tuning.RESPELT_NAME_NEXT_DOOR, tuning.SAME_NAME_NEXT_DOOR
        measures = [field.measure for field in records.fields]
        reachable = any(each.group is Group.LINE or each.personal or each.name == "url" for each in measures)
        described = records.entity_type != ORGANIZATION and not records.has_one_field
        told_apart = records.has_places or described or (reachable and self.name == NAMESAKE)
        if not self.like_name:
            chances[DIFFERENT], learned[DIFFERENT] = 1 - chances.sum(), True
        elif told_apart:
            # Half have one name, which is spelt in as many ways as a duplicate's.
            one_name = np.flatnonzero([level.one_name for level in levels])
            spellings = np.array([levels[at].m for at in one_name])
            chances[one_name], learned[one_name] = chances.sum() * spellings / spellings.sum(), True
        return chances / chances.sum(), learned


OF_PEOPLE = (
    Alternative(HOUSEHOLD, "two people of one household", same_address=True),
    Alternative(NEIGHBOUR, "neighbours or colleagues", same_address=True),
    Alternative(NAMESAKE, "two people of one name"),
)
OF_THINGS = (
    Alternative(NEIGHBOUR, "two organisations at one address", same_address=True),
    Alternative(NAMESAKE, "unrelated, under like names", like_name=True),
    Alternative(BRANCH, "two branches or variants", like_name=True),
    Alternative(AFFILIATE, "two related organisations"),
)


def alternatives_of(records: Records) -> list[Alternative]:
    """Those that the fields can tell from each other."""
    if not records.name_field:
        return list(OF_PEOPLE)
    described = any(field.measure.group in (Group.LINE, Group.CONTEXT) for field in records.fields)
    sited, made = records.has_streets, records.entity_type == OTHER and bool(records.field("family_name"))
    possible = {NEIGHBOUR: sited, NAMESAKE: True, BRANCH: described, AFFILIATE: described and (sited or made)}
    return [each for each in OF_THINGS if possible[each.name]]
