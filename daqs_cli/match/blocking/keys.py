"""Blocking keys, and the pairs of records that share one.

A key is made of predicates: a field's value, or a piece of it that survives a typo.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from daqs_cli.arrays import Array, pack, ranges, rank_in_run, run_starts, sorted_distinct
from daqs_cli.hashing import GOLDEN, GOLDEN_32, hash_strings, mix
from daqs_cli.match.prepare.fields import Field
from daqs_cli.threads import parallel_map
from daqs_cli.types.pairs import Values

# In a larger block, a record is paired with only this many that follow it, so that pairs grow with rows.
WINDOW_RECORDS = 15
MOST_RECORDS_FOR_ALL_PAIRS = 500  # about 125,000 pairs, which are quicker to list than to block
MEMBERS_PER_BATCH = 262_144  # their pairs take a few megabytes
RARE_WORDS_PER_VALUE = 5  # covers most names whole, and bounds the blocks of a long text


@dataclass(frozen=True)
class Predicate:
    field: str
    slots: int
    pairs: float  # of records that agree on it


def pairs_within(sizes: Array) -> float:
    """The number of pairs inside blocks of these sizes."""
    return float((sizes * (sizes - 1.0)).sum() / 2)


def measure_predicate(field: str, hashes: Array) -> Predicate:
    ordered = np.sort(hashes, axis=None)
    ordered = ordered[np.searchsorted(ordered, ordered.dtype.type(1)) :]
    sizes = np.diff(np.flatnonzero(run_starts(ordered)), append=len(ordered))
    return Predicate(field, len(hashes), pairs_within(sizes))


def _rare_words(values: Values, least_uses: int) -> Array:
    """Each value's rarest words among those that so many values have."""
    if values.by_words:
        return values.terms.rarest(RARE_WORDS_PER_VALUE, least_uses)
    words = values.words
    codes, uses, hashes = words.codes, words.uses, words.hashes
    owners = np.repeat(np.arange(len(values)), np.diff(words.starts))
    by_frequency = np.lexsort((hashes, uses))
    shared = np.flatnonzero((uses >= least_uses).take(codes))
    ranked = sorted_distinct(pack(owners.take(shared), np.argsort(by_frequency).take(codes.take(shared))))
    slot = rank_in_run(ranked >> 32)
    ranked, slot = ranked[slot < RARE_WORDS_PER_VALUE], slot[slot < RARE_WORDS_PER_VALUE]
    rarest = np.zeros((slot.max(initial=0) + 1, len(values)), np.uint32)
    rarest[slot, ranked >> 32] = hashes[by_frequency[ranked.astype(np.int32)]]
    return rarest


def _by_record(field: Field, by_value: Array) -> Array:
    table = np.pad(np.atleast_2d(by_value.astype(np.uint32, copy=False)), ((0, 0), (0, 1)))
    return table.take(field.codes, axis=1).reshape(len(table) * len(field.codes), field.codes.shape[1])


def _predicate_hashes(field: Field, least_uses: int) -> list[Array]:
    """For each predicate of the field, 32-bit hashes as [slot, record]; 0 where missing."""
    values, measure = field.values, field.measure
    by_value = [values.hashes, *(hash_strings(coarse(values.strings)) for coarse in measure.coarse)]
    by_value += [_rare_words(values, least_uses)] if measure.wordy else []
    return [_by_record(field, hashes) for hashes in by_value]


def predicates_of(fields: Sequence[Field], least_uses: int = 2) -> list[tuple[str, Array]]:
    """Each predicate's field and hashes."""
    by_field = parallel_map(lambda field: _predicate_hashes(field, least_uses), fields)
    return [(field.name, hashes) for field, some in zip(fields, by_field, strict=True) for hashes in some]


def pack_pairs(left: Array, right: Array) -> Array:
    """One number for each pair, whichever side is which."""
    return pack(np.minimum(left, right), np.maximum(left, right))


def unpack_pairs(pairs: Array) -> tuple[Array, Array]:
    return (pairs >> 32).astype(np.int32), pairs.astype(np.int32)


@dataclass(frozen=True)
class Key:
    predicates: tuple[int, ...]  # positions in `Records.predicates`; with none, all records are one block
    pairs: float  # expected


def memberships(
    key: Key, hashes: Sequence[Array], numbers: Array, count: int, share: float = 1, salt: int = 0
) -> Array:
    """Each record with each block that it is in, as one number that sorts by block. `share` samples blocks.

    `hashes` are the predicates of the records with these `numbers`, among `count` in all.
    """
    if not key.predicates:
        runs = (mix(numbers // (4 * WINDOW_RECORDS)) >> np.uint64(32)) < share * 2**32
        return numbers[runs].astype(np.uint64)
    row_bits, packed = np.uint64(count.bit_length()), []
    for first, *others in product(*(hashes[at] for at in key.predicates)):
        chosen = first != 0
        if share < 1:
            chosen &= first * np.uint32(GOLDEN_32 * (2 * salt + 1) & 0xFFFFFFFF) < int(share * 2**32)
        for other in others:
            chosen &= other != 0
        rows = np.flatnonzero(chosen)
        value = first.take(rows).astype(np.uint64)
        for other in others:
            value = value * GOLDEN ^ other.take(rows)
        packed.append(value << row_bits | numbers.take(rows).astype(np.uint64))
    return np.concatenate(packed)


def blocks_and_records(packed: Array, count: int) -> tuple[Array, Array]:
    row_bits = np.uint64(count.bit_length())
    return packed >> row_bits, (packed & (np.uint64(1) << row_bits) - np.uint64(1)).astype(np.int32)


def window_for(count: int) -> int:
    return count if count <= MOST_RECORDS_FOR_ALL_PAIRS else WINDOW_RECORDS


def block_pairs(packed: Array, count: int) -> tuple[Array, Array, float]:
    """Left and right records, and the chance that two records of one block are among them."""
    return _pairs_of_sorted(np.sort(packed), count)


def block_pairs_in_batches(packed: Array, count: int) -> Iterator[tuple[Array, Array]]:
    """The same pairs, for some blocks at a time. It sorts `packed`."""
    packed.sort()
    row_bits = np.uint64(count.bit_length())
    cuts = np.searchsorted(packed, packed[MEMBERS_PER_BATCH::MEMBERS_PER_BATCH] >> row_bits << row_bits)
    return (_pairs_of_sorted(batch, count)[:2] for batch in np.split(packed, cuts))


def _pairs_of_sorted(packed: Array, count: int) -> tuple[Array, Array, float]:
    """Block by block, so that whoever reads the records of the pairs finds them in the processor's cache."""
    blocks, rows = blocks_and_records(packed, count)
    positions = np.flatnonzero(blocks[1:] == blocks[:-1])
    last = np.flatnonzero(np.diff(positions, append=-1) != 1)
    successors = np.repeat(last, np.diff(last, prepend=-1)) + 1 - np.arange(len(positions))
    paired = np.minimum(successors, window_for(count))
    left, right = np.repeat(rows.take(positions), paired), rows.take(ranges(positions + 1, paired))
    if not (two := left != right).all():
        left, right = left[two], right[two]
    return left, right, 1 - int((successors > paired).sum()) / (len(positions) + 1)
