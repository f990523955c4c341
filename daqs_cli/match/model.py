"""The fitted Fellegi-Sunter model, and how rare each value is."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from daqs_cli.align.fields import Field
from daqs_cli.arrays import Array, parallel_map, sorted_distinct
from daqs_cli.match.compare import ladder
from daqs_cli.match.records import Records

# A small table is a sample of a larger population: this many typical entities are imagined beside it.
IMAGINED_ENTITIES = 50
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
        population = len(records) + IMAGINED_ENTITIES
        moves_of_things = MOVES_OF_SITES if records.has_streets else MOVES_OF_ORGANIZATIONS
        return cls(
            m=[np.array([level.m for level in levels]) for levels in ladders],
            u=[np.array([level.u for level in levels]) for levels in ladders],
            entities=len(records),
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
        fields = {
            each.name: {
                "measure": each.measure.name,
                "levels": {
                    level.name: {"m": m, "u": u}
                    for level, m, u in zip(ladder(each.measure), ms.tolist(), us.tolist(), strict=True)
                },
            }
            for each, ms, us in zip(records.fields, self.m, self.u, strict=True)
        }
        return {name: value for name, value in vars(self).items() if name not in ("m", "u")} | {
            "fields": fields
        }


@dataclass(frozen=True)
class Rarity:
    """For each value of one field, in bits."""

    of_match: Array  # how unlikely an unrelated entity is to hold it
    seen: Array  # the same from sightings alone: infinite where no other entity holds it


def _rarity(records: Records, each: Field, others: Array, unseen: float, entities: float) -> Rarity:
    population = np.float32(np.log2(entities + IMAGINED_ENTITIES))
    # Others with the same name are branches, which the rival of that name accounts for.
    others = others.astype(np.float32) * (each is not records.lead)
    expected = others + np.float32(unseen + IMAGINED_ENTITIES * each.measure.u_same)
    with np.errstate(divide="ignore"):
        return Rarity(np.maximum(population - np.log2(expected), 0), population - np.log2(np.floor(others)))


def rarities_from_rows(records: Records, entities: float) -> list[Rarity]:
    """Before there are clusters, every entity is taken to have the average number of rows."""

    def one(each: Field) -> Rarity:
        rows = np.bincount(each.codes.ravel() + 1, minlength=len(each.values) + 1)[1:]
        return _rarity(records, each, np.maximum(rows - 2, 0) * (entities / len(records)), 1, entities)

    return parallel_map(one, records.fields)


def rarities_from_clusters(records: Records, labels: Array, entities: float) -> list[Rarity]:
    def one(each: Field) -> Rarity:
        held = sorted_distinct((each.codes.astype(np.int64) << 32 | labels)[each.codes >= 0])
        holders = np.bincount(held >> 32, minlength=len(each.values))
        # Good-Turing: how often a value seen once turns up again.
        unseen = min(1, (2 * (holders == 2).sum() + 1) / ((holders == 1).sum() + 1))
        return _rarity(records, each, np.maximum(holders - 2, 0), unseen, entities)

    return parallel_map(one, records.fields)
