"""Invented people in households, and what has changed in their lives."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.random import Generator

from sample_data.generator.contacts import addresses, draw_towns, emails, phones
from sample_data.generator.draws import chance, choose, rank_among_equals
from sample_data.generator.vocabulary import personal_names

# A household lists its head, then a spouse, then grown children.
HEAD, SPOUSE, FIRST_CHILD, SECOND_CHILD = range(4)
HOUSEHOLD_SIZES = (0.70, 0.22, 0.05, 0.03)
SPOUSE_KEEPS_NAME = 0.25
SPOUSE_SHARES_EMAIL = 0.08
SON_NAMED_AFTER_FATHER = 0.2
SECOND_CHILD_IS_TWIN = 0.15
GIVES_HOME_PHONE = 0.4

# Shares of people, over the years that the records span.
MOVED = 0.25
MOVED_WITHIN_TOWN = 0.6
NEW_MOBILE = 0.15
NEW_EMAIL = 0.25
WOMEN_RENAMED = 0.05

DAYS_PER_YEAR = 365.25


@dataclass(frozen=True)
class Population:
    """Each column holds `before` until the person's `changed_at`, a time from 0 to 1, and `now` after it."""

    now: dict[str, pa.Array]
    before: dict[str, pa.Array]
    changed_at: dict[str, np.ndarray]

    def as_of(self, who: np.ndarray, when: np.ndarray) -> dict[str, pa.Array]:
        records = {name: values.take(who) for name, values in self.now.items()}
        for name, changed_at in self.changed_at.items():
            records[name] = pc.if_else(when < changed_at[who], self.before[name].take(who), records[name])
        return records


def invent_people(rng: Generator, count: int) -> Population:
    home = np.repeat(np.arange(count), choose(rng, HOUSEHOLD_SIZES, count) + 1)[:count]
    homes, place = home[-1] + 1, rank_among_equals(home)
    head = np.arange(count) - place
    male = chance(rng, 0.5, count)
    male = np.where((place == SPOUSE) & chance(rng, 0.96, count), ~male[head], male)
    first, last = _names(rng, place, head, male)
    born = _birth_dates(rng, place, head)

    town = draw_towns(rng, homes)
    former_town = np.where(chance(rng, MOVED_WITHIN_TOWN, homes), town, draw_towns(rng, homes))
    moved_at = _change_times(rng, MOVED, homes)[home]
    at_home = chance(rng, GIVES_HOME_PHONE, count)
    now, before = (_home_details(rng, towns, home, at_home) for towns in (town, former_town))

    twice = np.tile(np.arange(count), 2)
    year = born.astype("datetime64[Y]").astype(int) + 1970
    mailboxes = emails(rng, first.take(twice), last.take(twice), year[twice])
    owner = np.where((place == SPOUSE) & chance(rng, SPOUSE_SHARES_EMAIL, count), head, np.arange(count))
    now |= {"first": first, "last": last, "born": pa.array(born).cast(pa.string())}
    now["email"], before["email"] = mailboxes.take(owner), mailboxes.take(owner + count)
    before["last"] = personal_names("last").draw(rng, count)
    changed_at = dict.fromkeys(("street", "city", "state", "zip"), moved_at) | {
        "phone": np.where(at_home, moved_at, _change_times(rng, NEW_MOBILE, count)),
        "email": _change_times(rng, NEW_EMAIL, count)[owner],
        "last": _change_times(rng, WOMEN_RENAMED, count) * ~male,
    }
    return Population(now, before, changed_at)


def _change_times(rng: Generator, share: float, count: int) -> np.ndarray:
    return rng.random(count) * chance(rng, share, count)


def _names(
    rng: Generator, place: np.ndarray, head: np.ndarray, male: np.ndarray
) -> tuple[pa.Array, pa.Array]:
    count = len(place)
    own = np.arange(count)
    men, women = (personal_names(kind).draw(rng, count) for kind in ("first:male", "first:female"))
    father = np.where(male[head], head, np.minimum(head + SPOUSE, count - 1))
    junior = (place == FIRST_CHILD) & male & male[father] & chance(rng, SON_NAMED_AFTER_FATHER, count)
    keeps_name = (place == SPOUSE) & chance(rng, SPOUSE_KEEPS_NAME, count)
    return (
        pc.if_else(male, men, women).take(np.where(junior, father, own)),
        personal_names("last").draw(rng, count).take(np.where(keeps_name, own, head)),
    )


def _birth_dates(rng: Generator, place: np.ndarray, head: np.ndarray) -> np.ndarray:
    count = len(place)
    has_children = np.isin(head, head[place == FIRST_CHILD])
    year = np.where(has_children, rng.uniform(1945, 1972, count), rng.triangular(1935, 1985, 2004, count))
    younger_by = np.where(place == SPOUSE, rng.normal(0, 3, count), rng.uniform(21, 34, count))
    year = np.where(place == HEAD, year, np.minimum(year[head] + younger_by, 2006 - rng.random(count)))
    twin = (place == SECOND_CHILD) & chance(rng, SECOND_CHILD_IS_TWIN, count)
    return ((year[np.arange(count) - twin] - 1970) * DAYS_PER_YEAR).astype(int).astype("datetime64[D]")


def _home_details(
    rng: Generator, town: np.ndarray, home: np.ndarray, at_home: np.ndarray
) -> dict[str, pa.Array]:
    address = addresses(rng, town).take(home)
    details = {name: address[name].combine_chunks() for name in address.column_names}
    return details | {"phone": pc.if_else(at_home, phones(rng, town).take(home), phones(rng, town[home]))}
