"""Score a comparison: the odds, in bits, that two profiles are one entity."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from daqs_cli.arrays import Array
from daqs_cli.match import tuning
from daqs_cli.match.model.alternatives import Alternative, alternatives_of
from daqs_cli.match.model.bits import add_bits, echoing, sometimes
from daqs_cli.match.model.compare import (
    DIFFERENT,
    SAME,
    Compared,
    Comparison,
    compare,
    comparison_levels,
)
from daqs_cli.match.model.frequencies import OWN_HOLDERS, TermFrequency, stands_alone
from daqs_cli.match.model.lesson import traits
from daqs_cli.match.model.open_questions import OpenQuestions
from daqs_cli.match.model.parameters import Model
from daqs_cli.match.model.profiles import Profiles
from daqs_cli.match.prepare.records import PLACES, Records
from daqs_cli.strings import lengths
from daqs_cli.threads import even_slices, parallel_map
from daqs_cli.types.measure import BRANCH, NEIGHBOUR, Group
from daqs_cli.types.organizations import SAME_WORDS

# Pairs times fields, at about 30 bytes each. In small batches, threads wait for the interpreter lock.
COMPARISONS_AT_ONCE = 3_000_000
DOOR = ("street", "house_number")


@dataclass(frozen=True)
class Scored:
    """In bits against "unrelated". Each hypothesis has its prior in it."""

    fields: list[Array]  # each field's own weight
    address: Array  # of its fields together
    place: Array  # the same, allowing for a move
    stayed: Array  # the chance that the two give one address, if they are one entity
    same: Array
    alternatives: dict[str, Array]
    crowding: dict[str, Array]  # the part of each alternative that is due to many sharing an address or name
    taught: Array  # what the user's decisions on like pairs add

    @cached_property
    def against(self) -> Array:
        return reduce(add_bits, self.alternatives.values(), np.zeros_like(self.same))

    @property
    def bits(self) -> Array:
        return self.same - self.against + self.taught

    def traits(self, records: Records, comparison: Comparison) -> Iterator[tuple[str, Array]]:
        shares = {name: np.exp2(bits - self.against) for name, bits in self.alternatives.items()}
        return traits(records, comparison, self.fields, shares)


def _by_pair(compared: Compared, bits: Array, count: int) -> Array:
    """A missing value weighs nothing; several values give their mean likelihood ratio."""
    weights = np.zeros(count, np.float32)
    if compared.share is None:
        weights[compared.pair] = bits
        return weights
    ratios = np.bincount(compared.pair, compared.share * np.exp2(bits), count).astype(np.float32)
    return np.log2(ratios, out=weights, where=ratios > 0)


@dataclass(frozen=True)
class Scorer:
    records: Records
    model: Model
    frequencies: list[TermFrequency]

    def on(self, records: Records) -> "Scorer":
        """The same weights, for other records of the same input."""
        return self if records is self.records else replace(self, records=records)

    @cached_property
    def own_frequencies(self) -> list[TermFrequency]:
        """In the order of these records' values."""
        return [
            frequency.of(field)
            for frequency, field in zip(self.frequencies, self.records.fields, strict=True)
        ]

    def inside_bits(self, common_sources: Array) -> Array:
        """The cost of each table that both sides have rows in."""
        costs = np.zeros(len(common_sources), np.float32)
        for table, bits in self.model.inside_bits.items():
            costs += np.float32(bits) * (common_sources & np.uint64(1 << table) > 0)
        return costs

    def _value_bits(self, at: int, compared: Compared) -> Array:
        field, frequency, m = self.records.fields[at], self.own_frequencies[at], self.model.m[at]
        levels = comparison_levels(field.measure)
        limits = np.array([level.most_bits for level in levels])
        # The least cost of a disagreement gives way as duplicates are seen to show it.
        sightings = m * max(self.records.population - self.model.entities, 0)
        limits += (limits < 0) * np.log2(1 + sightings)
        by_level = np.minimum(np.log2(m / self.model.u[at]), limits)
        by_level[SAME], by_level[DIFFERENT] = np.inf, min(by_level[DIFFERENT], 0)
        # A near match never outweighs an exact one, and a well-known value is seldom a typo of another.
        exact = np.minimum(frequency.of_match.take(compared.left), frequency.of_match.take(compared.right))
        if field.measure.initials:
            letters = field.values.derived(lengths)
            exact[np.minimum(letters.take(compared.left), letters.take(compared.right)) == 1] = (
                tuning.INITIAL_BITS
            )
        bits = np.minimum(
            by_level.astype(np.float32).take(compared.level),
            np.maximum(exact + np.float32(np.log2(m[SAME])), 0),
        )
        near = np.flatnonzero((compared.level > SAME) & (compared.level < len(levels) - 1))
        slip = np.log2(m / [level.variants for level in levels]).astype(np.float32)[compared.level[near]]
        rarer = np.maximum(frequency.seen[compared.left[near]], frequency.seen[compared.right[near]])
        bits[near] = np.minimum(bits[near], np.maximum(slip + rarer, np.float32(by_level[DIFFERENT])))
        if stands_alone(self.records, field):
            bits[compared.level == SAME] += tuning.ALONE_BITS
        return np.minimum(bits, 0) if field.measure.only_against else bits

    def _field_bits(self, comparison: Comparison, by_value: list[Array]) -> list[Array]:
        weights = []
        for field, compared, bits in zip(self.records.fields, comparison.fields, by_value, strict=True):
            weight = _by_pair(compared, bits, len(comparison))
            lasting = field.measure.group is Group.OWN and not (
                field.measure.personal or field.measure.pooled or self.records.named_by
            )
            if (
                lasting and comparison.fewer_rows is not None
            ):  # a difference that both sides repeat is no slip
                weight += np.minimum(weight, 0) * tuning.REPEATED_DIFFERENCE * (1 - 1 / comparison.fewer_rows)
            weights.append(weight)
        by_name = {field.name: weight for field, weight in zip(self.records.fields, weights, strict=True)}
        for field, weight in zip(self.records.fields, weights, strict=True):
            if field.measure.inside in by_name:
                weight[(weight > 0) & (by_name[field.measure.inside] < 0)] = 0
        return weights

    def _of_group(self, bits: Sequence[Array | None], group: Group) -> list[Array]:
        weights = zip(self.records.fields, bits, strict=True)
        return [weight for field, weight in weights if field.measure.group is group and weight is not None]

    def total(self, bits: Sequence[Array | None], place: Array) -> Array:
        """All the evidence, given the weight of the address."""
        zero = np.zeros_like(place)
        own, lines, context = (
            self._of_group(bits, group) for group in (Group.OWN, Group.LINE, Group.CONTEXT)
        )
        return (
            sum(own, zero)
            + echoing([place, *lines], zero, tuning.ECHO)
            + echoing(context, zero, tuning.ECHO, most_against=tuning.FURTHER_DOUBT_BITS)
        )

    def _name_crowding(self, comparison: Comparison, alternative: Alternative) -> Array:
        """Bits for the number of other things that have the name, or the words that the two names share.

        A misspelt name may share only its trade with the right one, and has no more branches for that.
        """
        at = self.records.name_position
        named, others = comparison.fields[at], np.maximum(comparison.name_sharers - OWN_HOLDERS, 0)
        levels = comparison_levels(self.records.fields[at].measure)
        one_name = np.array([level.one_name for level in levels])
        one_name[SAME_WORDS + 1 :] &= alternative.name == BRANCH
        equal, holders = np.flatnonzero(one_name.take(named.level)), self.own_frequencies[at].other_holders
        others[named.pair[equal]] = np.maximum(holders(named.left[equal]), holders(named.right[equal]))
        return np.log2(1 + others)

    def _at_one_door(self, comparison: Comparison) -> Array:
        """Street, number and any town or postcode are equal. A near one may well be another branch's."""
        one_door = np.full(len(comparison), all(map(self.records.field, DOOR)))
        towns = []
        for field, compared in zip(self.records.fields, comparison.fields, strict=True):
            if field.measure.group in (Group.SITE, Group.AREA):
                missing = len(comparison_levels(field.measure))
                closest = compared.closest(len(comparison), missing)
                one_door &= (closest == SAME) | ((closest == missing) & (field.name not in DOOR))
                towns += [closest == SAME] if field.measure.name in PLACES else []
        return one_door & np.any(towns, axis=0) if towns else one_door

    def _in_town(self, comparison: Comparison, area: Array) -> Array:
        """Look-alikes elsewhere may share the town, but seldom under one name in a list without streets."""
        weight = sometimes(area, tuning.LOOK_ALIKES_IN_TOWN)
        if not self.records.has_streets:
            at = self.records.name_position
            named, levels = comparison.fields[at], comparison_levels(self.records.fields[at].measure)
            one_name = named.pair[np.array([each.one_name or each.extends for each in levels])[named.level]]
            weight[one_name] = sometimes(area[one_name], tuning.NAMESAKES_IN_TOWN)
        return weight

    def _as_look_alikes(
        self, alternative: Alternative, bits: list[Array], place: Array, area: Array, name: Array | None
    ) -> Array:
        """`place` and `name` are the weights of the address and of a thing's name under this alternative."""
        fields, chances = self.records.fields, self.model.shared[alternative.name]
        shared = [
            sometimes(weight, chance) if chance else None
            for weight, chance in zip(bits, chances, strict=True)
        ]
        if name is not None:
            shared[self.records.name_position] = name
        if alternative.name == NEIGHBOUR and self.records.field("unit"):
            building = [
                sometimes(weight, tuning.NEIGHBOURS_IN_UNIT) if field.name == "unit" else weight
                for field, weight in zip(fields, bits, strict=True)
            ]
            place = self._address(building, area)
        return self.total(shared, place) + self.model.prior_bits(
            self.model.alternative_priors[alternative.name]
        )

    def _address(self, bits: list[Array], area: Array) -> Array:
        return echoing([area, *self._of_group(bits, Group.SITE)], np.zeros_like(area), tuning.ECHO)

    def weigh(self, comparison: Comparison, learning: bool = False) -> Scored:
        """In `learning` weights and keys, open questions count as what they most likely are."""
        model, things, zero = (
            self.model,
            self.records.name_field is not None,
            np.zeros(len(comparison), np.float32),
        )
        by_value = [self._value_bits(at, compared) for at, compared in enumerate(comparison.fields)]
        bits = self._field_bits(comparison, by_value)
        area = echoing(self._of_group(bits, Group.AREA), zero, echo=0)
        address = self._address(bits, area)
        moved = zero + np.float32(np.log2(model.moved))
        place = add_bits(address + np.float32(np.log2(1 - model.moved)), moved)
        same = (
            self.total(bits, place) + model.match_prior_bits() - self.inside_bits(comparison.common_sources)
        )

        alternatives, crowding = {}, {}
        elsewhere = self._in_town(comparison, area) if things else zero
        one_door = things and self._at_one_door(comparison)
        for each in alternatives_of(self.records):
            name = None
            if things:  # the alternative's own chance of each level takes the place of m
                at = self.records.name_position
                named, shift = comparison.fields[at], np.log2(model.name_levels[each.name] / model.m[at])
                name = _by_pair(named, by_value[at] + shift.astype(np.float32)[named.level], len(zero))
            crowding[each.name] = comparison.occupancy if each.name == NEIGHBOUR else zero
            if each.like_name:
                by_name = self._name_crowding(comparison, each)
                # However many bear the name, those at one door are among its occupants.
                crowding[each.name] = np.where(one_door, np.minimum(by_name, comparison.occupancy), by_name)
            alternatives[each.name] = (
                self._as_look_alikes(each, bits, address if each.same_address else elsewhere, area, name)
                + crowding[each.name]
                - np.float32(tuning.NAMELESS_BITS) * comparison.nameless
            )
        doubts = {} if learning else OpenQuestions(self.records, comparison, bits).found(same)
        for doubt, pairs in doubts.items():
            alternatives[doubt][pairs] = np.maximum(
                alternatives[doubt][pairs], same[pairs] + tuning.OPEN_BITS
            )
        scored = Scored(bits, address, place, 1 - np.exp2(moved - place), same, alternatives, crowding, zero)
        return self._with_lesson(scored, comparison) if model.lesson else scored

    def _with_lesson(self, scored: Scored, comparison: Comparison) -> Scored:
        lesson, had = self.model.lesson, scored.traits(self.records, comparison)
        most = tuning.MOST_LESSON_BITS
        taught = (np.float32(lesson[name]) * extent for name, extent in had if name in lesson)
        return replace(scored, taught=np.clip(sum(taught, scored.taught), -most, most))

    def _score_some(self, profiles: Profiles, left: Array, right: Array) -> Array:
        return self.weigh(compare(self.records, profiles, left, right)).bits

    def score(self, profiles: Profiles, left: Array, right: Array) -> Array:
        chunks = even_slices(len(left), COMPARISONS_AT_ONCE // len(self.records.fields))
        scores = parallel_map(lambda some: self._score_some(profiles, left[some], right[some]), chunks)
        return np.concatenate([np.zeros(0, np.float32), *scores])


class NameLikeness(Scorer):
    """Scores pairs of records by the cosine of their names alone."""

    def _score_some(self, profiles: Profiles, left: Array, right: Array) -> Array:
        field = self.records.fields[self.records.name_position]
        ours, theirs = field.codes[0, left], field.codes[0, right]
        named, likeness = np.flatnonzero((ours | theirs) >= 0), np.zeros(len(left), np.float32)
        likeness[named] = field.values.terms.cosine(ours[named], theirs[named])
        return likeness
