"""Addresses, phone numbers and email addresses."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.random import Generator

from sample_data.generator.draws import Lexicon, chance, choose, digits, join, prefix, rank_among_equals
from sample_data.generator.vocabulary import MAIL_DOMAINS, STREET_TYPES, street_names, towns

IN_FLATS = 0.2
FLATS_PER_BUILDING = 6  # of those on one customer list
AREA_CODES = np.array([code for code in range(201, 990) if code % 100 != 11 and code // 10 % 10 != 9])


def draw_towns(rng: Generator, count: int) -> np.ndarray:
    """Towns by population, tilted because a firm sells more in some states than in others."""
    state = towns().state.dictionary_encode().indices.to_numpy()
    presence = np.random.default_rng(0).lognormal(0, 1.2, state.max() + 1)
    return choose(rng, towns().population * presence[state], count)


def addresses(rng: Generator, town: np.ndarray) -> pa.Table:
    """An address in about each town; people in flats share a building with strangers."""
    count, known = len(town), towns()
    number = digits(np.exp(rng.uniform(0.5, 9.2, count)).astype(int))
    kind = Lexicon.ranked(list(STREET_TYPES), flatness=3).draw(rng, count)
    street = join(number, street_names().draw(rng, count), kind, between=" ")
    postcode = known.first_postcode[town] + rng.integers(known.postcodes[town])

    in_flat = chance(rng, IN_FLATS, count)
    tenants = np.flatnonzero(in_flat)
    tenants = tenants[np.argsort(town[tenants], kind="stable")]
    building = np.arange(count)
    building[tenants] = tenants[
        np.arange(len(tenants)) - rank_among_equals(town[tenants]) % FLATS_PER_BUILDING
    ]
    street = street.take(building)
    return pa.table(
        {
            "street": pc.if_else(in_flat, join(street, " Apt ", digits(rng.integers(1, 60, count))), street),
            "city": known.name.take(town),
            "state": known.state.take(town),
            "zip": digits(postcode[building], 5),
        }
    )


def phones(rng: Generator, town: np.ndarray) -> pa.Array:
    """Ten random digits, with the area code of the town."""
    area = AREA_CODES[town * len(AREA_CODES) // len(towns().name)]
    return digits(area * 10**7 + rng.integers(2_000_000, 10**7, len(town)))


def fictional_phones(rng: Generator, count: int) -> pa.Array:
    """Different numbers from 555-0100 to 555-0199, which are kept for fiction in every area code."""
    area, line = np.divmod(rng.choice(len(AREA_CODES) * 100, count, replace=False), 100)
    return digits(AREA_CODES[area] * 10**7 + 5_550_100 + line)


def emails(rng: Generator, first: pa.Array, last: pa.Array, year: np.ndarray) -> pa.Array:
    """Mailboxes made from names, numbered as a provider does when one is taken."""
    count = len(first)
    first, last = pc.utf8_lower(first), pc.utf8_lower(last)
    habits = [
        join(first, ".", last),
        join(prefix(first, 1), last),
        join(first, last, digits(year % 100, 2)),
        join(first, prefix(last, 1), digits(rng.integers(1, 1000, count))),
        join(last, "_", first),
        join(pc.utf8_lower(street_names().draw(rng, count)), digits(rng.integers(1, 100, count))),
    ]
    mailbox = pc.replace_substring(pc.choose(choose(rng, [30, 20, 15, 15, 5, 15], count), *habits), " ", "")
    domain = MAIL_DOMAINS.draw(rng, count)
    taken = rank_among_equals(join(mailbox, "@", domain).dictionary_encode().indices.to_numpy())
    return join(mailbox, pc.if_else(taken > 0, digits(taken + 1), ""), "@", domain)
