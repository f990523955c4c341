"""The fitted Fellegi-Sunter model, and how rare each value is."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from daqs_cli.align.fields import Field
from daqs_cli.arrays import Array, pack, parallel_map, sorted_distinct
from daqs_cli.classes.filler import STRANGERS
from daqs_cli.classes.tally import Tally
from daqs_cli.match.compare import ladder
from daqs_cli.match.records import Records

# A small table is a sample of a larger population: this many typical entities are imagined beside it.
IMAGINED_ENTITIES = 50
OWN_HOLDERS = 2  # of a value's holders, these are the two being compared
CHANCE_REPEATS = 0.1  # of a phone or email seen once; sharing on purpose is for the rivals to explain
RIVALS_PER_ROW = 0.3  # starting guess, for each kind of rival
# How often two rows of one entity give different addresses. A table of organisations with no streets
# lists whole organisations, which may be found in many places.
MOVES_OF_PEOPLE, MOVES_OF_SITES, MOVES_OF_ORGANIZATIONS = 0.15, 0.05, 0.5


@dataclass
class Model:
    m: list[Array]  # for each field and level, among pairs of one entity
    u: list[Array]  # the same, among unrelated pairs
    entities: float
    prior: float  # that two rows are one entity
    rival_priors: dict[str, float]
    shared: dict[str, list[float]]  # for each rival and field, the chance of having the same value
    moved: float  # that two rows of one entity give different addresses
    duplicate_free: list[int] = field(default_factory=list)  # positions of tables

    @classmethod
    def starting(cls, records: Records) -> "Model":
        ladders = [ladder(each.measure) for each in records.fields]
        population = records.population + IMAGINED_ENTITIES
        moves_of_things = MOVES_OF_SITES if records.has_streets else MOVES_OF_ORGANIZATIONS
        return cls(
            m=[np.array([level.m for level in levels]) for levels in ladders],
            u=[np.array([level.u for level in levels]) for levels in ladders],
            entities=records.population,
            prior=1 / population,
            rival_priors=dict.fromkeys(records.rivals, RIVALS_PER_ROW / population),
            shared={
                rival: [each.measure.shared.get(rival, 0) for each in records.fields]
                for rival in records.rivals
            },
            moved=moves_of_things if records.lead else MOVES_OF_PEOPLE,
        )

    @property
    def excess_bits(self) -> float:
        """A few huge clusters hold most pairs but say little of the typical row, so priors are capped."""
        return max(0.0, float(np.log2(self.prior * (self.entities + IMAGINED_ENTITIES) / 2)))

    def to_json(self, records: Records) -> dict[str, Any]:
        fields = {}
        for at, each in enumerate(records.fields):
            levels = zip(ladder(each.measure), self.m[at].tolist(), self.u[at].tolist(), strict=True)
            fields[each.name] = {
                "measure": each.measure.name,
                "levels": {level.name: {"m": m, "u": u} for level, m, u in levels},
                "shared": {rival: chances[at] for rival, chances in self.shared.items()},
            }
        whole = {name: value for name, value in vars(self).items() if name not in ("m", "u", "shared")}
        return whole | {"fields": fields}


@dataclass(frozen=True)
class Rarity:
    """For each value of one field, in bits."""

    of_match: Array  # how unlikely an unrelated entity is to hold it
    seen: Array  # the same from sightings alone: infinite where no other entity holds it
    tally: Tally  # whose order they follow

    def of(self, field: Field) -> "Rarity":
        """In the order of this field's values."""
        places = self.tally.places(field.values.hashes)
        return Rarity(self.of_match[places], self.seen[places], self.tally)


def tally_holders(records: Records, labels: Array | None = None) -> list[Tally]:
    """For each field, the rows that hold each value, or with `labels` the clusters."""

    def one(each: Field) -> Tally:
        if labels is None:
            return Tally.of(np.bincount(each.codes.ravel() + 1, minlength=len(each.values) + 1)[1:])
        held = sorted_distinct(pack(each.codes, labels)[each.codes >= 0])
        return Tally.of(np.bincount(held >> 32, minlength=len(each.values)))

    return parallel_map(one, records.fields)


def _most_others(records: Records, each: Field) -> float:
    """How many other entities can be said to hold one value, however many rows do."""
    if each is records.lead:
        return 0  # others with the same name are branches, which the rival of that name accounts for
    # Had strangers shared a person's phone or email, it would have been dropped as filler.
    return STRANGERS if each.measure.personal and not records.lead else np.inf


def _rarity(each: Field, tally: Tally, scale: float, most: float, unseen: float, entities: float) -> Rarity:
    # A value is rare or common among the entities that have one at all.
    population = np.float32(np.log2(min(entities, tally.total * scale) + IMAGINED_ENTITIES))
    others = np.minimum(np.maximum(tally.counts - OWN_HOLDERS, 0) * scale, most).astype(np.float32)
    unseen = min(unseen, CHANCE_REPEATS) if each.measure.personal else unseen
    expected = others + np.float32(unseen + IMAGINED_ENTITIES * each.measure.u_same)
    with np.errstate(divide="ignore"):
        seen = population - np.log2(np.floor(others))
    return Rarity(np.maximum(population - np.log2(expected), 0), seen, tally)


def _rarities(
    records: Records, tallies: list[Tally], scale: float, unseen: list[float], entities: float
) -> list[Rarity]:
    def one(at: int) -> Rarity:
        each = records.fields[at]
        return _rarity(each, tallies[at], scale, _most_others(records, each), unseen[at], entities)

    return parallel_map(one, range(len(tallies)))


def rarities_from_rows(records: Records, tallies: list[Tally], entities: float) -> list[Rarity]:
    """Before there are clusters, every entity is taken to have the average number of rows."""
    return _rarities(records, tallies, entities / records.population, [1] * len(tallies), entities)


def rarities_from_clusters(records: Records, tallies: list[Tally], entities: float) -> list[Rarity]:
    # Good-Turing: how often a value seen once turns up again.
    unseen = [min(1, (2 * tally.doubles + 1) / (tally.singles + 1)) for tally in tallies]
    return _rarities(records, tallies, 1, unseen, entities)
