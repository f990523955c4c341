"""Find the flags, and plan their restating, from all rows: four refusals in a million count."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from operator import add, or_
from typing import Any

import numpy as np
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode, group_any, pack, unpack
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.reconciliation.consent.addresses import Blocked
from daqs_cli.reconciliation.consent.restating import Restating, Target
from daqs_cli.reconciliation.consent.signals import Signals, Telling, contact_columns, listed_by_name
from daqs_cli.reconciliation.consent.wording import negation_among, raising_word, says, subject_of
from daqs_cli.schema.attributes import attributes_of
from daqs_cli.threads import parallel_map
from daqs_cli.types.catalog import CARRIED, CONSENT, Column
from daqs_cli.types.consent.answers import count_statuses, opted_out, without_dates
from daqs_cli.types.consent.detection import (
    MOST_DISTINCT_STATUSES,
    PICK_LIST_CLASSES,
    may_hold_notes,
    may_hold_statuses,
)
from daqs_cli.types.consent.says import Says
from daqs_cli.types.layout import unused_name

# Calls a function on every part of the claims, each of which holds whole entities.
Visit = Callable[[Callable[[Claims], Any]], list[Any]]
CONTACT_CLASSES = ("email", "phone", "street", "full_address", "full_name", "family_name")
# The column that is added for a flag that no other can hold, the widest first.
ADDED_COLUMNS = {
    "do_not_contact": Says.CHANNELS,
    "do_not_email": Says.EMAIL,
    "do_not_mail": Says.POST,
    "do_not_call": Says.PHONE,
    "do_not_text": Says.SMS,
    "deceased": Says.DECEASED,
    "gone_away": Says.GONE,
    "email_bounced": Says.BOUNCED,
}


@dataclass(frozen=True)
class Tally:
    """What went into a flag."""

    rows: int = 0  # that raise it
    entities: int = 0  # that these rows belong to
    lists: list[str] = field(default_factory=list)  # the sources whose name raises it for all their rows


@dataclass(frozen=True)
class Consent:
    columns: Sequence[Column]  # those of the claims, with the flags that a sample missed, and added ones
    restating: Restating
    tallies: Mapping[str, Tally]  # by flag

    def bounced_in(self, column: Column) -> Array | None:
        return self.restating.blocked.keys[Says.BOUNCED] if column.label == "email" else None


def survey_consent(
    sample: Claims, columns: Sequence[Column], schema: Mapping[str, Sequence[Column]], visit: Visit
) -> Consent:
    columns = _with_missed_flags(sample, columns, schema, visit)
    flags = [column.name for column in columns if column.role == CONSENT]
    notes = _telling_notes(sample, columns, visit)
    named = {source: said for source in sample.sources if (said := listed_by_name(source))}
    answers: Counter[tuple[str, str, str]] = Counter()
    if flags:
        answers = reduce(add, visit(partial(_answers, flags)))
    lists = {
        source: said
        for source, said in named.items()
        if len(sample.sources) > 1 and not _speaks_for_itself(source, said, answers)
    }
    emails, phones = contact_columns(columns, "email"), contact_columns(columns, "phone")
    signals = Signals(flags, notes, emails, phones, lists, [c.name for c in columns if c.is_related])
    found = visit(partial(_findings, signals)) if flags or notes or lists else [_findings(signals, sample)]
    blocked = Blocked.union([each.blocked for each in found])

    targets, negations, tallies = [], {}, {}
    for name in flags:
        own: Counter[str] = Counter()
        for (flag, _, answer), count in answers.items():
            own[answer] += count * (flag == name)
        if word := raising_word(name, +own):
            targets.append(Target(name, word, frozenset(key[1] for key in answers if key[0] == name)))
        if negation := negation_among(name, +own):
            negations[name] = negation
        tallies[name] = Tally(*np.sum([each.raised[name] for each in found], axis=0).tolist())

    held = reduce(or_, (target.holds for target in targets), Says.NOTHING)
    homeless = {said for each in found for said in each.outside}
    if any(len(keys) and not flag & held for flag, keys in blocked.keys.items()):
        homeless = homeless.union(*visit(partial(_taken_over, signals, blocked)))
    added = _added_targets(homeless, targets, [column.name for column in columns])
    for target in targets + added:
        subject = subject_of(target.name)
        listing = [source for source, said in lists.items() if said & subject == subject and target.holds]
        tallies[target.name] = replace(tallies.get(target.name, Tally()), lists=listing)
    return Consent(
        [*columns, *(added_column(target.name) for target in added)],
        Restating(signals, blocked, targets + added, negations),
        tallies,
    )


def added_column(name: str) -> Column:
    return replace(Column.of(name, "boolean"), role=CONSENT)


def _with_missed_flags(
    sample: Claims, columns: Sequence[Column], schema: Mapping[str, Sequence[Column]], visit: Visit
) -> list[Column]:
    """A schema's roles stand, but a column that is a flag in any file is one."""
    names = attributes_of(schema)
    roles = [(names[source][each.name], each.role) for source, own in schema.items() for each in own]
    stated = {name for name, _ in roles}
    suspects = [
        column.name
        for column in columns
        if column.name not in stated
        and column.role != CONSENT
        and column.label in PICK_LIST_CLASSES
        and may_hold_statuses(column.name, _some_values(sample, column))
    ]
    found = set().union(*visit(partial(_holding_statuses, suspects))) if suspects else set()
    found |= {name for name, role in roles if role == CONSENT}
    return [replace(column, role=CONSENT) if column.name in found else column for column in columns]


def _telling_notes(sample: Claims, columns: Sequence[Column], visit: Visit) -> dict[str, Telling]:
    """The columns of free text in which any row says something."""
    of_contacts = bool(contact_columns(columns, *CONTACT_CLASSES))
    free = [
        column
        for column in columns
        if column.role == CARRIED or (column.role != CONSENT and column.label in PICK_LIST_CLASSES)
        if may_hold_notes(column.name, column.label, of_contacts)
    ]
    parts = visit(partial(_telling_texts, [column.name for column in free])) if free else []
    found = zip(free, map(Telling.union, zip(*parts, strict=True)), strict=True)
    return {
        column.name: telling
        for column, telling in found
        if len(telling.hashes)
        # A pick-list of statuses would be a flag, had the user not taken that role away.
        if not (telling.has_statuses and may_hold_statuses(column.name, _some_values(sample, column)))
    }


def _telling_texts(names: Sequence[str], claims: Claims) -> list[Telling]:
    return parallel_map(Telling.found_in, [claims.values[name] for name in names])


def _some_values(sample: Claims, column: Column) -> list[str]:
    """Enough different ones to tell a pick-list from free text."""
    return pc.unique(sample.values[column.name])[: MOST_DISTINCT_STATUSES + 1].to_pylist()


def _holding_statuses(names: Sequence[str], claims: Claims) -> set[str]:
    return {name for name in names if count_statuses(claims.values[name])}


def _answers(flags: Sequence[str], claims: Claims) -> Counter[tuple[str, str, str]]:
    """The rows for each flag, source and answer."""
    counted: Counter[tuple[str, str, str]] = Counter()
    for name in flags:
        filled = claims.filled(name)
        codes, distinct = encode(claims.values[name].filter(filled))
        shape, shapes = encode(without_dates(distinct))
        pairs, counts = np.unique(pack(claims.source[filled], shape[codes]), return_counts=True)
        source, answer = unpack(pairs)
        for at, word, count in zip(source, shapes.take(answer).to_pylist(), counts.tolist(), strict=True):
            if word.strip():
                counted[name, claims.sources[at], word] = count
    return counted


def _speaks_for_itself(source: str, listed: Says, answers: Collection[tuple[str, str, str]]) -> bool:
    """Whether a file named like a list has a column that tells its people apart, and so is none."""
    said: dict[str, set[bool]] = {}
    for flag, own, answer in answers:
        relevant = own == source and subject_of(flag) & listed == listed
        if relevant and (meaning := says(flag, answer)) & (listed | Says.ALLOWS):
            said.setdefault(flag, set()).add(meaning == Says.ALLOWS)
    return any(len(kinds) == 2 for kinds in said.values())


@dataclass(frozen=True)
class _Findings:
    blocked: Blocked
    raised: Mapping[str, tuple[int, int]]  # by flag: rows and entities
    outside: set[Says]  # what lists and notes say


def _findings(signals: Signals, claims: Claims) -> _Findings:
    rows = {name: opted_out(name, claims.values[name]) for name in signals.flags}
    raised = {
        name: (int(own.sum()), int(group_any(claims.entity[own], len(claims.ids)).sum()))
        for name, own in rows.items()
    }
    return _Findings(Blocked.found_in(signals, claims), raised, _kinds(signals.outside_flags(claims)))


def _taken_over(signals: Signals, blocked: Blocked, claims: Claims) -> set[Says]:
    return _kinds(blocked.in_rows(signals, claims, signals.in_rows(claims))[0])


def _kinds(said: Array) -> set[Says]:
    return set(map(Says, np.unique(said[said > 0]).tolist()))


def _added_targets(needed: set[Says], targets: Sequence[Target], taken: list[str]) -> list[Target]:
    added: list[Target] = []
    for name, subject in ADDED_COLUMNS.items():
        for said in needed:
            held = [each.holds for each in (*targets, *added) if each.holds & said == each.holds]
            if said & subject == subject and subject & ~reduce(or_, held, Says.NOTHING):
                added.append(Target(unused_name(name, taken), "yes", frozenset()))
    return added
