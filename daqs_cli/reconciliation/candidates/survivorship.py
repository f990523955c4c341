"""Survivorship rules: typos, outdated values and overruled consent lose before any source is scored."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import (
    Array,
    encode,
    group_any,
    group_max,
    in_longer_run,
    mask,
    pick,
    positions,
)
from daqs_cli.folding import digits, is_garbled
from daqs_cli.reconciliation.attributes import Attribute
from daqs_cli.reconciliation.candidates.gather import Candidates, Defect
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.reconciliation.consent.addresses import is_masked
from daqs_cli.reconciliation.consent.signals import address_keys
from daqs_cli.reconciliation.truth.learner import ASSUMED_RELIABILITY
from daqs_cli.strings import lengths
from daqs_cli.types.base import Abbreviation
from daqs_cli.types.catalog import CONSENT, RECENCY
from daqs_cli.types.consent.answers import stances
from daqs_cli.types.date_styles import is_birth
from daqs_cli.types.dates import parse_dates, parse_times, today
from daqs_cli.types.lexicon import in_dictionaries
from daqs_cli.types.pairs import Pairs, Values, begins_with_other

# In shorter words one changed letter makes another real word: Kim and Lim.
SHORTEST_MISSPELLING = 5
# A value is compared with only this many competing values, so that a huge entity takes linear time.
COMPETITORS_TRIED = 2
# A value that other entities hold too is no accident, unless its competitor is this many times commoner.
TIMES_COMMONER_THAN_TYPO = 10


def row_times(claims: Claims, attributes: Iterable[Attribute]) -> Array | None:
    """When each row was last changed, as yyyymmddhhmmss; 0 if it does not say. None if no row can."""
    times = [times_of(claims, attribute) for attribute in attributes if attribute.column.role == RECENCY]
    return np.maximum.reduce(times) if times else None


def times_of(claims: Claims, attribute: Attribute) -> Array:
    """The times in one column, read only for rows that have a duplicate."""
    rows, times = np.flatnonzero(claims.has_duplicates[claims.entity]), np.zeros(len(claims.entity), np.int64)
    codes, distinct = encode(claims.values[attribute.name].take(rows))
    times[rows] = parse_times(distinct, attribute.date_order)[codes]
    return times


def apply_survivorship_rules(
    claims: Claims, attribute: Attribute, found: Candidates, times: Array | None
) -> Candidates:
    """Mark each candidate's defect, and let the rows of a typo or abbreviation support its original."""
    defect, of_row = found.defect.copy(), found.of_row
    verified = found.votes.candidate[found.votes.source == claims.verified]
    judged = found.contested & ~group_any(found.entity[verified], found.size)[found.entity]
    if not judged.any():
        return found

    def sound() -> Array:
        return judged & (defect == Defect.NONE)

    def judged_by(test: Callable[[pa.Array], Array]) -> Array:
        failing = judged.copy()
        failing[judged] = test(found.texts(np.flatnonzero(judged)))
        return failing

    def give_way(losers: Array, kind: Defect) -> None:
        """Mark the losers, but only where their entity has a sound value left."""
        has_better = group_any(found.entity[sound() & ~losers], found.size)[found.entity]
        defect[sound() & losers & has_better] = kind

    if (bounced := attribute.bounced) is not None:
        give_way(judged_by(lambda emails: np.isin(address_keys("email", emails), bounced)), Defect.BOUNCED)
        give_way(judged_by(is_masked), Defect.MASKED)
    if (order := attribute.date_order) and is_birth(attribute.column):
        give_way(judged_by(lambda births: parse_dates(births, order, is_past=True) > today()), Defect.DUMMY)
    if attribute.of_people and attribute.type.impersonal:
        give_way(judged_by(attribute.type.impersonal), Defect.DUMMY)
    if attribute.contact:
        give_way(pick(mask(pc.is_in(found.keys, attribute.dummies)), found.key, False), Defect.DUMMY)
        shortened = [partial(find_abbreviations, each) for each in attribute.type.abbreviations]
        for find_copies in (*shortened, partial(find_typos, attribute)):
            copies, originals = find_copies(found, sound())
            defect[copies] = Defect.TYPO
            mended = np.arange(len(found), dtype=np.int32)
            mended[copies] = originals
            of_row = pick(mended, of_row, -1)
    if attribute.column.role == CONSENT:
        stance = np.zeros(len(found), np.int8)
        stance[sound()] = stances(attribute.name, found.texts(np.flatnonzero(sound())))
        give_way(stance < group_max(found.entity, stance, found.size, 0)[found.entity], Defect.OVERRULED)
    if times is not None and attribute.changes:
        time = group_max(of_row[of_row >= 0], times[of_row >= 0], len(found), 0) * sound()
        newest = group_max(
            found.entity, time * _most_trusted(claims, attribute, found, sound()), found.size, 0
        )
        give_way((time > 0) & (time < newest[found.entity]), Defect.OUTDATED)
    return replace(found, defect=defect, of_row=of_row)


def _most_trusted(claims: Claims, attribute: Attribute, found: Candidates, among: Array) -> Array | bool:
    """A source that the workload calls less reliable than another does not make that one's value outdated."""
    stated = attribute.given.reliability
    if not stated:
        return True
    by_source = np.array([stated.get(source, ASSUMED_RELIABILITY) for source in claims.sources])
    trust = group_max(found.votes.candidate, by_source[found.votes.source], len(found), 0) * among
    return trust >= group_max(found.entity, trust, found.size, 0)[found.entity]


def find_typos(attribute: Attribute, found: Candidates, among: Array) -> tuple[Array, Array]:
    """The candidates that are an initial, a cut-off or a misspelling, and the original of each."""
    members = np.flatnonzero(among)
    if not attribute.type.has_typos:
        return members[:0], members[:0]
    keys, texts = found.keys.take(found.key[members]), found.texts(members)
    entity, voters, rows = found.entity[members], found.voters[members], found.rows[members]
    length, garbled = lengths(keys), is_garbled(texts)
    entity_counts = pick(attribute.entity_counts, positions(keys, attribute.common), 0)
    unheard_of = ~group_any(entity[entity_counts > 0], found.size)[entity]
    familiarity = entity_counts.copy()
    familiarity[unheard_of] = in_dictionaries(texts.filter(unheard_of), attribute.type.dictionaries)

    words, numerals = Values(keys), digits(keys)
    merits = (length, rows, familiarity, voters)  # the weightiest last
    order = np.lexsort((*(-merit for merit in merits), garbled, length == 1, entity))
    leader, original = np.searchsorted(entity, entity), np.full(len(members), -1)
    for place in range(COMPETITORS_TRIED):
        at = np.flatnonzero((np.arange(len(members)) > leader + place) & (original[order] < 0))
        copy, competitor = order[at], order[leader[at] + place]
        pairs = Pairs(words, copy, competitor)
        begins = begins_with_other(from_length=1)(pairs) & (length[copy] < length[competitor])
        one_edit = pairs.edits == 1
        better = np.logical_or.reduce([merit[competitor] > merit[copy] for merit in merits])
        misspelt = one_edit & (length[competitor] >= SHORTEST_MISSPELLING) & better
        is_typo = (begins | misspelt) & (
            entity_counts[copy] * TIMES_COMMONER_THAN_TYPO <= entity_counts[competitor]
        )
        is_typo |= (begins & (length[copy] == 1)) | (one_edit & garbled[copy] & ~garbled[competitor])
        is_typo &= mask(pc.equal(numerals.take(copy), numerals.take(competitor))) & (original[competitor] < 0)
        original[copy[is_typo]] = competitor[is_typo]
    return members[original >= 0], members[original[original >= 0]]


def find_abbreviations(abbreviation: Abbreviation, found: Candidates, among: Array) -> tuple[Array, Array]:
    """Candidates such as `R. Ray`, or a street without its flat, and the full form of each."""
    members = np.flatnonzero(among)
    members = members.compress(in_longer_run(found.entity[members]))
    short = abbreviation.may_be_short(found.texts(members))
    copies, competitors = members[short], members[~short]
    competitors = competitors[
        np.lexsort((-found.rows[competitors], -found.voters[competitors], found.entity[competitors]))
    ]
    first, end = (
        np.searchsorted(found.entity[competitors], found.entity[copies], side) for side in ("left", "right")
    )
    original = np.full(len(copies), -1)
    for place in range(COMPETITORS_TRIED):
        at = np.flatnonzero((first + place < end) & (original < 0))
        if len(at):
            competitor = competitors[first[at] + place]
            fits = abbreviation.shortens(found.texts(copies[at]), found.texts(competitor))
            original[at[fits]] = competitor[fits]
    return copies[original >= 0], original[original >= 0]
