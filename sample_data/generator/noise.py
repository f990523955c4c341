"""What goes wrong when a person's details are written down."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.random import Generator

from sample_data.generator.draws import Lexicon, chance, join, prefix
from sample_data.generator.vocabulary import STREET_TYPES, nicknames

LETTERS = "aaabcdeeefghiijklmnnooprrssttuvwy"
DROP, DOUBLE, SWAP, REPLACE = range(4)

# Shares of cells, for a clerk of ordinary care.
TYPOS = {"first": 0.05, "last": 0.06, "street": 0.08, "city": 0.04, "email": 0.03}
WRONG_DIGIT = {"zip": 0.02, "phone": 0.02}
NICKNAME = 0.15  # of the names that have one
INITIAL_ONLY = 0.02
NAMES_SWAPPED = 0.01
STREET_ABBREVIATED = 0.25
FLAT_LEFT_OUT = 0.2
DATE_SLIP = 0.04


def garble(rng: Generator, records: Mapping[str, pa.Array], carelessness: float = 1) -> dict[str, pa.Array]:
    """Add the errors of data entry to records with the population's columns."""
    cells, count = dict(records), len(records["first"])

    def sometimes(share: float, changed: pa.Array, name: str) -> None:
        cells[name] = pc.if_else(chance(rng, share * carelessness, count), changed, cells[name])

    sometimes(NICKNAME, translate(cells["first"], nicknames()), "first")
    sometimes(INITIAL_ONLY, prefix(cells["first"], 1), "first")
    sometimes(FLAT_LEFT_OUT, pc.replace_substring_regex(cells["street"], r" Apt \d+$", ""), "street")
    sometimes(STREET_ABBREVIATED, abbreviate(cells["street"]), "street")
    sometimes(DATE_SLIP, _slipped_dates(rng, cells["born"]), "born")
    for name, share in WRONG_DIGIT.items():
        sometimes(share, _wrong_digit(rng, cells[name]), name)
    for name, share in TYPOS.items():
        cells[name] = mistype(rng, cells[name], share * carelessness)
    swapped = chance(rng, NAMES_SWAPPED * carelessness, count)
    first, last = cells["first"], cells["last"]
    return cells | {"first": pc.if_else(swapped, last, first), "last": pc.if_else(swapped, first, last)}


def mistype(rng: Generator, values: pa.Array, share: float) -> pa.Array:
    """Drop, double, swap or replace one character in a share of the values; never in a mail domain."""
    chosen = chance(rng, share, len(values)) & (pc.utf8_length(values).to_numpy() > 2)
    if not chosen.any():
        return values
    texts = values.filter(chosen).to_numpy(zero_copy_only=False).astype(str)
    texts = texts.astype(f"U{texts.itemsize // 4 + 1}")  # room for one more character
    characters = texts.view(np.uint32).reshape(len(texts), -1)
    length = np.strings.str_len(np.strings.partition(texts, "@")[0])
    at = rng.integers(np.maximum(length - 1, 1))[:, None]
    slip = rng.integers(4, size=(len(texts), 1))
    at = np.where(length[:, None] > 2, np.maximum(at, 1), at)  # first letters are rarely wrong

    place = np.arange(characters.shape[1])
    source = place + ((slip == DROP) & (place >= at)) - ((slip == DOUBLE) & (place > at))
    source = source + ((slip == SWAP) & (place == at)) - ((slip == SWAP) & (place == at + 1))
    characters = np.take_along_axis(characters, np.minimum(source, place[-1]), axis=1)
    letters = rng.choice(np.array(list(LETTERS)).view(np.uint32), (len(texts), 1))
    characters = np.where((slip == REPLACE) & (place == at), letters, characters)
    return pc.replace_with_mask(
        values, pa.array(chosen), pa.array(characters.view(texts.dtype).ravel().tolist())
    )


def leave_out(rng: Generator, values: pa.Array, share: float, fillers: Sequence[str] = ("",)) -> pa.Array:
    missing = chance(rng, share, len(values))
    return pc.if_else(missing, Lexicon.ranked(fillers).draw(rng, len(values)), values)


def translate(values: pa.Array, replacements: Mapping[str, str]) -> pa.Array:
    found = pc.index_in(values, pa.array(list(replacements)))
    return pc.coalesce(pa.array(list(replacements.values())).take(found), values)


def abbreviate(streets: pa.Array) -> pa.Array:
    for word, short in STREET_TYPES.items():
        streets = pc.replace_substring_regex(streets, rf" {word}( Apt \d+)?$", rf" {short}\1")
    return streets


def _wrong_digit(rng: Generator, numbers: pa.Array) -> pa.Array:
    """Only the last digit changes, so that a fictional phone number stays fictional."""
    return join(
        pc.utf8_slice_codeunits(numbers, 0, -1), pa.array(rng.integers(10, size=len(numbers))).cast("str")
    )


def _slipped_dates(rng: Generator, dates: pa.Array) -> pa.Array:
    """Off by days, by a year or by ten, the first of January, or with day and month exchanged."""
    day = dates.cast(pa.date32()).to_numpy(zero_copy_only=False)
    month = day.astype("datetime64[M]")
    months = rng.choice([-120, -12, -1, 1, 12], len(day)).astype("timedelta64[M]")
    days = rng.choice([-10, -1, 1, 10], len(day)).astype("timedelta64[D]")
    slips = [day + days, (month + months) + (day - month)]
    slips.append(day.astype("datetime64[Y]").astype(day.dtype))
    exchanged = pc.replace_substring_regex(dates, r"-(\d\d)-(0\d|1[012])$", r"-\2-\1")
    written = [pa.array(slip).cast(pa.string()) for slip in slips]
    return pc.choose(rng.integers(4, size=len(day)), *written, exchanged)
