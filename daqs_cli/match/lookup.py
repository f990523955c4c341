"""Score rows from elsewhere against the entities of a finished matching, with its own model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, group_any, pack, run_starts, sorted_distinct, to_numpy, unpack
from daqs_cli.match import tuning
from daqs_cli.match.blocking.search import BlockIndex
from daqs_cli.match.competition import SUREST_BITS
from daqs_cli.match.explain import field_title
from daqs_cli.match.model.compare import SAME, Comparison, compare, comparison_levels
from daqs_cli.match.model.profiles import cluster_profiles
from daqs_cli.match.model.score import Scorer
from daqs_cli.match.prepare.frames import joined
from daqs_cli.match.prepare.records import Records

ROWS_AT_ONCE = 10_000  # with their candidates, these take about 100 MB
VERDICTS = ("same", "similar", "different")
PSEUDO_ROWS = 10  # known, and as many new, so that a few rows say little of their file


@dataclass(frozen=True)
class Fits:
    """Rows with the entities that they may be, by row and then best first."""

    row: Array
    entity: Array
    bits: Array  # the odds, were there no other entity
    against_chance: Array  # the same, if look-alikes did not exist
    evidence: pa.Array  # as "same email; different postcode"

    @classmethod
    def none(cls) -> "Fits":
        return cls(np.zeros(0, int), np.zeros(0, int), np.zeros(0), np.zeros(0), pa.array([], pa.string()))

    @classmethod
    def joined(cls, parts: Sequence["Fits"]) -> "Fits":
        *numbers, evidence = zip(*(vars(part).values() for part in parts), strict=True)
        row, entity, bits, against_chance = map(np.concatenate, numbers)
        return cls(row, entity, bits, against_chance, pa.concat_arrays(evidence))

    @classmethod
    def by_equal_values(cls, asked: tuple[Array, Array], held: tuple[Array, Array], name: str) -> "Fits":
        """Given hashes with their rows, and hashes with their entities. Such a fit is certain."""
        pairs = pa.table(asked, names=["value", "row"]).join(
            pa.table(held, names=["value", "entity"]), "value", join_type="inner"
        )
        row, entity = unpack(sorted_distinct(pack(to_numpy(pairs["row"]), to_numpy(pairs["entity"]))))
        bits = np.full(len(row), float(SUREST_BITS))
        return cls(row, entity, bits, bits, pa.repeat(f"same {name}", len(row)))

    @property
    def is_best(self) -> Array:
        return run_starts(self.row)

    @property
    def probability(self) -> Array:
        """A row is one of its entities, or none."""
        odds = np.exp2(self.bits)
        return odds / (1 + np.bincount(self.row, odds)[self.row])

    def __getitem__(self, chosen: Array) -> "Fits":
        return Fits(*(column.take(chosen) for column in vars(self).values()))

    def given_strangers(self, rows: int, fewest: float) -> "Fits":
        """With the odds that one of the `rows` is a stranger learned by EM, but no lower than `fewest`.

        In a national register, a namesake is far likelier than in a list of one's own people.
        """
        by_chance = np.exp2(-np.clip(self.against_chance, -SUREST_BITS, SUREST_BITS))
        as_look_alikes = np.maximum(np.exp2(-np.clip(self.bits, -SUREST_BITS, SUREST_BITS)) - by_chance, 0)
        fits = self
        for _ in range(tuning.EM_ROUNDS):
            known = fits.probability.sum()
            strangers = max((rows - known + PSEUDO_ROWS) / (known + PSEUDO_ROWS), fewest)
            fits = replace(self, bits=-np.log2(as_look_alikes + strangers * by_chance))
        return fits[np.lexsort((fits.entity, -fits.bits, fits.row))]


@dataclass(frozen=True)
class EntityIndex:
    scorer: Scorer  # of all the records, with term frequencies that hold for any rows
    entities: Array  # of each record

    @cached_property
    def _blocks(self) -> BlockIndex:
        return BlockIndex(self.scorer.records)

    @cached_property
    def _last_entity(self) -> int:
        return int(self.entities.max())

    @cached_property
    def _for_strangers(self) -> Scorer:
        """The run's rate of duplicates says nothing of another file, so known and new get even odds."""
        model = self.scorer.model
        alternatives = {
            name: 2 ** float(model.prior_bits(prior)) for name, prior in model.alternative_priors.items()
        }
        prior = 1 / (model.entities + tuning.PSEUDO_ENTITIES)
        return replace(
            self.scorer, model=replace(model, prior=prior, alternative_priors=alternatives, inside_bits={})
        )

    def fits(self, rows: Records) -> Fits:
        """`rows` were prepared with the statistics of the records."""
        starts = range(0, max(len(rows), 1), ROWS_AT_ONCE)
        parts = [
            self._fits(rows.take(np.arange(len(rows))[start : start + ROWS_AT_ONCE])) for start in starts
        ]
        return Fits.joined(
            [replace(part, row=part.row + start) for part, start in zip(parts, starts, strict=True)]
        )

    def _fits(self, rows: Records) -> Fits:
        row, record = self._blocks.candidates(rows)
        row, entity = unpack(sorted_distinct(pack(row, self.entities[record])))
        if not len(row):
            return Fits.none()
        involved = sorted_distinct(entity)
        members = np.flatnonzero(group_any(involved, self._last_entity + 1).take(self.entities))
        records = joined(self.scorer.records.take(members), rows)
        # The entities are the first profiles, and each row is one more.
        groups = np.append(
            np.searchsorted(involved, self.entities[members]), len(involved) + np.arange(len(rows))
        )
        profiles = cluster_profiles(records, np.arange(len(records)), groups, len(involved) + len(rows))
        left, right = row + len(involved), np.searchsorted(involved, entity)
        scorer = self._for_strangers.on(records)
        bits = scorer.score(profiles, left, right)
        order = np.lexsort((entity, -bits, row))
        kept = order[run_starts(row[order]) | (bits[order] > tuning.HOPELESS_BITS)]
        comparison = compare(records, profiles, left[kept], right[kept])
        against_chance = scorer.weigh(comparison).same.astype(float)
        return Fits(
            row[kept], entity[kept], bits[kept].astype(float), against_chance, _in_words(records, comparison)
        )


def _in_words(records: Records, comparison: Comparison) -> pa.Array:
    fields = sorted(zip(records.fields, comparison.fields, strict=True), key=lambda each: each[0].name)
    closest = np.full((len(fields), len(comparison)), len(VERDICTS), np.int8)
    for own, (field, compared) in zip(closest, fields, strict=True):
        of_level = np.array([1 + level.against for level in comparison_levels(field.measure)], np.int8)
        of_level[SAME] = 0
        if field.measure.only_against:  # agreement on it says nothing
            of_level[of_level < 2] = len(VERDICTS)
        np.minimum.at(own, compared.pair, of_level[compared.level])
    titles = [field_title(field, records) for field, _ in fields]

    def worded(verdicts: list[int]) -> str:
        named = (
            [title for title, own in zip(titles, verdicts, strict=True) if own == at]
            for at in range(len(VERDICTS))
        )
        return "; ".join(
            f"{verdict} {', '.join(some)}" for verdict, some in zip(VERDICTS, named, strict=True) if some
        )

    patterns, pattern = np.unique(closest, axis=1, return_inverse=True)
    return pa.array(map(worded, patterns.T.tolist()), pa.string()).take(pattern.ravel())
