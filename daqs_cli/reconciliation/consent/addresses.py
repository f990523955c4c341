"""Addresses that are unsubscribed or have bounced, whoever holds them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, group_any, group_max
from daqs_cli.patterns import any_of, matches
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.reconciliation.consent.signals import Signals
from daqs_cli.types.consent.says import Says
from daqs_cli.word_lists import word_list

_OF_EMAILS, _OF_PHONES = (Says.EMAIL, Says.BOUNCED), (Says.PHONE, Says.SMS)


def is_masked(emails: pa.Array) -> Array:
    """Which addresses only forward to the person's own."""
    domains = any_of(domain.replace(".", r"\.") for domain in word_list("relay_domains"))
    return matches(emails, rf"(?i)[@.]{domains}(?:\.[a-z.]+)?\s*$")


@dataclass(frozen=True)
class Blocked:
    keys: Mapping[Says, Array]  # from `address_keys`

    @classmethod
    def found_in(cls, signals: Signals, claims: Claims) -> "Blocked":
        """A household shares its phone, so only a list of refusals blocks a number for all who have it."""
        said, listed, keys = signals.in_rows(claims), signals.in_lists(claims), {}
        refusing = np.flatnonzero(said & Says.EMAIL)
        theirs = np.flatnonzero(group_any(claims.entity[refusing], len(claims.ids))[claims.entity])
        keys[Says.EMAIL] = np.append(
            signals.main_emails(claims, refusing)[0], signals.own_emails(claims, theirs)
        )
        keys[Says.BOUNCED] = signals.main_emails(claims, np.flatnonzero(said & Says.BOUNCED))[0]
        for flag in _OF_PHONES:
            numbers = signals.phone_keys(claims, np.flatnonzero(listed & flag))
            keys[flag] = np.concatenate([np.zeros(0, np.uint64), *numbers])
        return cls({flag: some[some > 0] for flag, some in keys.items()})

    @classmethod
    def union(cls, parts: Sequence["Blocked"]) -> "Blocked":
        return cls({flag: np.concatenate([part.keys[flag] for part in parts]) for flag in parts[0].keys})

    def in_rows(self, signals: Signals, claims: Claims, said: Array) -> tuple[Array, Array]:
        """What each row takes over from others who hold its address, and whose bounce is of an old address.

        `said` is what the rows say themselves. A bounce holds only if the entity has no working address.
        """
        size, entity, rows = len(claims.ids), claims.entity, np.arange(len(claims.entity))
        taken, mended = np.zeros(len(rows), np.int16), np.zeros(len(rows), bool)

        def anywhere(chosen: Array) -> Array:
            return group_any(entity[chosen], size)[entity]

        def take_over(flag: Says, keys: Array) -> None:
            taken[np.isin(keys, self.keys[flag]) & ~anywhere(said & flag > 0)] |= np.int16(flag)

        if any(len(self.keys[flag]) for flag in _OF_EMAILS):
            keys, places = signals.main_emails(claims, rows)
            take_over(Says.EMAIL, keys)
            main = (keys > 0) & (-places == group_max(entity, -places, size, -len(signals.emails))[entity])
            mended = anywhere(main & ~np.isin(keys, self.keys[Says.BOUNCED]))
            take_over(Says.BOUNCED, np.where(mended, np.uint64(0), keys))
            mended &= (said & Says.BOUNCED > 0) & (keys > 0)
        if any(len(self.keys[flag]) for flag in _OF_PHONES):
            for keys in signals.phone_keys(claims, rows):
                for flag in _OF_PHONES:
                    take_over(flag, keys)
        return taken, mended
