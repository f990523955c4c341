"""Blocking keys, and the pairs of records that share one."""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import pyarrow.compute as pc

from daqs_cli.align.fields import Field
from daqs_cli.arrays import (
    Array,
    encode,
    hash_strings,
    mix,
    parallel_map,
    rank_in_run,
    run_starts,
    sorted_distinct,
    to_numpy,
)
from daqs_cli.match.records import Records

WINDOW = 15  # in a larger block, a record meets only this many that follow it
ALL_PAIRS_UP_TO = 440  # records, whose pairs all fit into the sample
PAIRS_PER_RECORD = 20  # a key that would yield more needs a second part
RARE_WORDS = 5
MOST_COMBINED_PARTS = 16  # bounds the keys of a very wide table


@dataclass(frozen=True)
class Part:
    """A field's value, or a piece of it, for each record: 32-bit hashes as [slot, record], 0 if missing."""

    field: Field
    hashes: Array
    pairs: float  # of records that agree on it
    whole: bool


@dataclass(frozen=True)
class Key:
    parts: tuple[Part, ...]  # with none, all records are one block
    pairs: float  # expected

    def agree(self, left: Array, right: Array, known: dict[int, Array]) -> Array:
        """`known` keeps each part's answer for these pairs, since keys share parts."""
        for part in self.parts:
            if id(part) not in known:
                ours, theirs = part.hashes[:, None, left], part.hashes[None, :, right]
                known[id(part)] = ((ours == theirs) & (ours != 0)).any(axis=(0, 1))
        return np.logical_and.reduce([np.ones(len(left), bool), *(known[id(part)] for part in self.parts)])


def _part(field: Field, by_value: Array, whole: bool = False) -> Part:
    table = np.pad(by_value.astype(np.uint32).reshape(-1, len(field.values)), ((0, 0), (0, 1)))
    hashes = table.take(field.codes, axis=1).reshape(-1, field.codes.shape[1])
    ordered = np.sort(hashes[hashes != 0])
    sizes = np.diff(np.flatnonzero(run_starts(ordered)), append=len(ordered)).astype(float)
    return Part(field, hashes, float((sizes * (sizes - 1)).sum() / 2), whole)


def _rare_words(field: Field) -> Array:
    """Each value's rarest words among those that another value has too."""
    lists = pc.split_pattern(field.values.strings, " ")
    codes, vocabulary = encode(lists.flatten())
    uses, hashes = np.bincount(codes), hash_strings(vocabulary)
    by_rarity = np.lexsort((hashes, uses))
    shared = uses[codes] > 1
    ranked = sorted_distinct(
        to_numpy(pc.list_parent_indices(lists))[shared] << 32 | np.argsort(by_rarity)[codes[shared]]
    )
    slot = rank_in_run(ranked >> 32)
    ranked, slot = ranked[slot < RARE_WORDS], slot[slot < RARE_WORDS]
    rarest = np.zeros((slot.max(initial=0) + 1, len(field.values)), np.uint64)
    rarest[slot, ranked >> 32] = hashes[by_rarity[ranked.astype(np.int32)]]
    return rarest


def _parts(field: Field) -> list[Part]:
    parts = [_part(field, field.values.hashes, whole=True)]
    parts += [_part(field, hash_strings(coarse(field.values.strings))) for coarse in field.measure.coarse]
    return [*parts, _part(field, _rare_words(field))] if field.measure.wordy else parts


def candidate_keys(records: Records) -> list[Key]:
    count = len(records)
    every_pair, most = count * (count - 1) / 2, PAIRS_PER_RECORD * count
    neighbours = Key((), every_pair)
    if count <= ALL_PAIRS_UP_TO:
        return [neighbours]
    parts = [part for some in parallel_map(_parts, records.fields) for part in some if part.pairs]
    keys = [Key((part,), part.pairs) for part in parts if part.pairs <= most or part.field is records.lead]
    broad = sorted((part for part in parts if part.pairs > 2 * count), key=lambda part: part.pairs)
    for one, other in combinations(broad[:MOST_COMBINED_PARTS], 2):
        by_chance = one.pairs * other.pairs / every_pair
        if one.field is not other.field and by_chance <= most:
            keys.append(Key((one, other), by_chance + count / 2))  # and the duplicates themselves
    return [*keys, neighbours]


def _blocks(key: Key, count: int, share: float, salt: int) -> tuple[Array, Array]:
    """Blocks and their records, sorted, by one sort of packed integers. `share` samples whole blocks."""
    if not key.parts:
        rows: Array = np.arange(count, dtype=np.int32)
        runs = (mix(rows // (4 * WINDOW)) >> np.uint64(32)) < share * 2**32
        return np.zeros(runs.sum(), np.uint64), rows[runs]
    row_bits, packed = np.uint64(count.bit_length()), []
    for first, *others in product(*(part.hashes for part in key.parts)):
        chosen = first != 0
        if share < 1:
            chosen &= first * np.uint32(0x9E3779B1 * (2 * salt + 1) & 0xFFFFFFFF) < int(share * 2**32)
        rows = np.flatnonzero(chosen)
        value = first[rows].astype(np.uint64)
        for other in others:
            second = other[rows]
            rows, value = rows[second != 0], mix(value << np.uint64(32) | second)[second != 0]
        packed.append(value << row_bits | rows.astype(np.uint64))
    ordered = np.sort(np.concatenate(packed))
    return ordered >> row_bits, (ordered & (np.uint64(1) << row_bits) - np.uint64(1)).astype(np.int32)


def key_pairs(key: Key, count: int, share: float = 1, salt: int = 0) -> tuple[Array, Array, float]:
    """Left and right records, and the chance that two records of one block are among them."""
    blocks, rows = _blocks(key, count, share, salt)
    window = count if count <= ALL_PAIRS_UP_TO else WINDOW
    lefts, rights = [rows[:0]], [rows[:0]]
    positions = np.flatnonzero(blocks[1:] == blocks[:-1])
    continues = np.append(blocks[1:] == blocks[:-1], False)
    in_company = len(positions)
    for distance in range(1, window + 1):
        if not len(positions):
            break
        lefts.append(rows[positions])
        rights.append(rows[positions + distance])
        positions = positions[continues[positions + distance]]
    left, right = np.concatenate(lefts), np.concatenate(rights)
    return left[left != right], right[left != right], 1 - len(positions) / (in_company + 1)
