"""Repeat each flag in the columns of the other files, so that a mailing may be filtered on any of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, group_any, mask, pack, positions, put, sorted_distinct, unpack
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.reconciliation.consent.addresses import Blocked
from daqs_cli.reconciliation.consent.signals import Signals
from daqs_cli.reconciliation.consent.wording import says, subject_of
from daqs_cli.types.consent.answers import BOTH_ANSWERS, read_flag
from daqs_cli.types.consent.questions import question_of
from daqs_cli.types.consent.says import Says


@dataclass(frozen=True)
class Target:
    """A yes-or-no column."""

    name: str
    word: str
    sources: frozenset[str]  # that have it. They have answered its question, and their answers stand

    @property
    def holds(self) -> Says:
        """What it can say of anybody. A request for permission is not answered for those never asked."""
        question = question_of(self.name)
        if question.about and not question.yes_raises:
            return Says.NOTHING
        return says(self.name, self.word) & ~Says.UNTICKED


@dataclass(frozen=True)
class Restating:
    signals: Signals
    blocked: Blocked
    targets: Sequence[Target]
    negations: Mapping[str, str]  # by flag: the unknown word that negates its other one

    def apply(self, claims: Claims) -> Claims:
        if not self.signals.flags and not self.targets:
            return claims
        flags, outside = self.signals.in_flags(claims), self.signals.outside_flags(claims)
        said = np.bitwise_or.reduce([outside, *flags.values()])
        taken, mended = self.blocked.in_rows(self.signals, claims, said)
        values, blank = dict(claims.values), pa.repeat("", len(said))
        for name, own in flags.items():
            # The bounce was of an address that the golden record will not have.
            values[name] = _written(values[name], mended & (own & Says.BOUNCED > 0), "")
        current = np.where(mended, ~np.int16(Says.BOUNCED), ~np.int16(0))
        for target in self.targets:
            own, subject = flags.get(target.name, np.zeros_like(said)), subject_of(target.name)
            heard = (np.where(claims.rows_of(target.sources), outside, said) | taken) & current
            wanted = (heard & subject == subject) & (own & Says.RAISED == 0)
            if not target.holds:  # an empty cell keeps a person out of a mailing as well
                wanted &= group_any(claims.entity[own > 0], len(claims.ids))[claims.entity]
            values[target.name] = _written(values.get(target.name, blank), wanted, target.word)
        for name in flags:
            values[name] = self._with_rivals_settled(name, values[name], claims)
        return replace(claims, values=values)

    def _with_rivals_settled(self, name: str, values: pa.Array, claims: Claims) -> pa.Array:
        """Keep both of two answers where either may be a refusal that the other lacks."""
        said, entity, size = read_flag(name, values), claims.entity, len(claims.ids)
        unknown = (said == Says.UNKNOWN) & ~group_any(entity[said & Says.RAISED > 0], size)[entity]
        if negation := self.negations.get(name):
            negated = mask(pc.equal(values, negation))
            raising = unknown & ~negated if question_of(name).yes_raises else negated
            return _written(values, unknown & ~raising & group_any(entity[raising], size)[entity], "")
        channels, refused = said & Says.CHANNELS, np.zeros(size, np.int64)
        np.bitwise_or.at(refused, entity[channels > 0], channels[channels > 0])
        whole = group_any(entity[(channels > 0) & (channels == refused[entity])], size)[entity]
        narrower = (channels > 0) & (channels != refused[entity])
        rivals = np.flatnonzero(unknown | (narrower & ~whole))
        values = _written(values, narrower & whole, "")
        return put(values, rivals, _joined(values.take(rivals), entity[rivals])) if len(rivals) else values


def _written(values: pa.Array, where: Array, word: str) -> pa.Array:
    return pc.if_else(pa.array(where), word, values) if where.any() else values


def _joined(values: pa.Array, entity: Array) -> pa.Array:
    """For each value, all the different ones of its entity in alphabetical order."""
    codes, spellings = encode(values)
    lower = pc.utf8_lower(pc.utf8_trim_whitespace(spellings))
    words = pc.unique(lower).sort()
    owner, word = unpack(sorted_distinct(pack(entity, positions(lower, words)[codes])))
    order = pc.sort_indices(spellings)
    written = spellings.take(order).take(positions(words, lower.take(order)))
    owners, starts, counts = np.unique(owner, return_index=True, return_counts=True)
    lists = pa.ListArray.from_arrays(np.append(starts, len(owner)).astype(np.int32), written.take(word))
    at = np.searchsorted(owners, entity)
    return pc.if_else(pa.array(counts[at] > 1), pc.binary_join(lists, BOTH_ANSWERS).take(at), values)
