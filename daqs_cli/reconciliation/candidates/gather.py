"""The different values claimed for each entity's attribute, and the votes of the sources for them."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import (
    Array,
    best_of,
    encode,
    group_any,
    group_max,
    in_longer_run,
    mask,
    pack,
    pick,
    put,
    ranks,
    run_heads,
    run_numbers,
    run_starts,
    taken_or_empty,
)
from daqs_cli.hashing import hash_strings
from daqs_cli.reconciliation.attributes import Attribute
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.strings import concatenated
from daqs_cli.types.filler import is_placeholder


class Defect(IntEnum):
    """Why a candidate cannot win by default. Of two defective candidates the later defect loses."""

    NONE = 0
    OUTDATED = 1
    OVERRULED = 2  # by an opt-out
    MASKED = 3
    BOUNCED = 4
    TYPO = 5  # or an abbreviation
    DUMMY = 6
    UNCLAIMED = 7
    INVALID = 8
    FILLER = 9


@dataclass(frozen=True)
class Votes:
    """One for each source that claims a candidate, however many rows it does so in."""

    candidate: Array
    source: Array
    rows: Array
    weight: Array  # below 1 where the same source claims another value more often


@dataclass(frozen=True)
class Candidates:
    """Sorted by entity, and within an entity by a hash of the value."""

    size: int  # the number of entities
    entity: Array
    row: Array  # where in `written` its best spelling is
    written: pa.Array
    key: Array  # an index into `keys`; -1 where all of the entity's rows have the same text
    keys: pa.Array
    defect: Array
    votes: Votes
    of_row: Array  # the candidate that each row of the claims supports, or -1

    def __len__(self) -> int:
        return len(self.entity)

    @cached_property
    def contested(self) -> Array:
        return in_longer_run(self.entity)

    @cached_property
    def voters(self) -> Array:
        return np.bincount(self.votes.candidate, minlength=len(self)).astype(np.int32)

    @cached_property
    def rows(self) -> Array:
        return np.bincount(self.votes.candidate, self.votes.rows, len(self)).astype(np.int32)

    def texts(self, candidates: Array) -> pa.Array:
        """Empty for -1."""
        rows = pick(self.row, candidates, -1)
        return taken_or_empty(self.written, rows)

    def of_entities(self, kept: Array) -> "Candidates":
        """Those of some entities only, which are numbered anew. They have no `of_row`."""
        is_own, votes = kept[self.entity], self.votes
        own, counted = np.flatnonzero(is_own), np.flatnonzero(is_own[votes.candidate])
        return replace(
            self,
            size=int(kept.sum()),
            entity=run_numbers(kept)[self.entity[own]],
            row=self.row[own],
            key=self.key[own],
            defect=self.defect[own],
            votes=Votes(
                run_numbers(is_own)[votes.candidate[counted]],
                votes.source[counted],
                votes.rows[counted],
                votes.weight[counted],
            ),
            of_row=self.of_row[:0],
        )

    def with_unclaimed(self, entity: Array, values: pa.Array, value: Array) -> "Candidates":
        """Add, for each of `entity`, a candidate without votes: the one of `values` that `value` indexes."""
        order = np.argsort(np.append(self.entity, entity), kind="stable")
        moved = ranks(order)

        def merged(old: Array, new: Array | int) -> Array:
            return np.append(old, np.broadcast_to(new, len(entity)).astype(old.dtype))[order]

        return replace(
            self,
            entity=merged(self.entity, entity),
            row=merged(self.row, value + len(self.written)),
            written=pa.concat_arrays([self.written, values]),
            key=merged(self.key, -1),
            defect=merged(self.defect, Defect.UNCLAIMED),
            votes=replace(self.votes, candidate=moved[self.votes.candidate]),
            of_row=pick(moved, self.of_row, -1),
        )


def gather_candidates(claims: Claims, attribute: Attribute) -> Candidates:
    """Pool the spellings of each value. Only cells whose rows differ are cleaned, and those are few."""
    values = claims.values[attribute.name]
    filled = np.flatnonzero(claims.filled(attribute.name)[claims.order])
    rows, entity, source = (each[filled] for each in (claims.order, *claims.ordered))
    texts = values if np.array_equal(rows, np.arange(len(values))) else values.take(rows)
    differs = mask(pc.not_equal(texts[1:], texts[:-1])) & (entity[1:] == entity[:-1])
    disputed = np.flatnonzero(group_any(entity[1:].compress(differs), len(claims.ids)).take(entity))

    codes, spellings = encode(texts.take(disputed))
    key_of_spelling, keys, defect_of_key = _keys(attribute, spellings)
    pooled = pack(entity[disputed], key_of_spelling[codes])
    order = np.argsort(pooled, kind="stable")
    moved, codes, new_key = disputed[order], codes[order], run_starts(pooled[order])
    rows[disputed], source[disputed] = rows[moved], source[moved]
    key, heads = np.full(len(rows), -1, np.int32), run_starts(entity)
    key[disputed], heads[disputed] = key_of_spelling[codes], new_key

    # Only where an entity spells one key in several ways are there details to compare and a spelling to pick.
    pool = run_numbers(new_key)
    varies = group_any(pool[run_starts(codes) & ~new_key], len(pool))[pool]
    respelt, pool = disputed[varies], run_numbers(new_key[varies])
    used = group_any(codes := codes.compress(varies), len(spellings))
    codes, spellings = run_numbers(used)[codes], spellings.filter(used)
    if attribute.type.details and len(respelt):
        variant = attribute.type.variants(spellings, codes, pool)
        order = np.lexsort((variant, pool))
        rows[respelt], source[respelt], codes = rows[respelt[order]], source[respelt[order]], codes[order]
        heads[respelt] |= run_starts(variant[order])
    firsts = np.flatnonzero(heads)
    candidate, row, key = run_numbers(heads), rows[firsts], key[firsts]
    if len(respelt):
        merit = attribute.type.spelling_ranks(spellings, attribute.inverted)[codes]
        best = respelt[best_of(run_numbers(heads[respelt]), heads[respelt].sum(), merit)]
        row[candidate[best]] = rows[best]
    defect, cleaned = undisputed_defects(attribute, values, row), np.flatnonzero(key >= 0)
    defect[cleaned] = defect_of_key[key[cleaned]]

    of_row = np.full(len(values), -1, np.int32)
    of_row[rows] = candidate
    if claims.verified >= 0:
        checked = source == claims.verified
        defect[candidate[checked]], row[candidate[checked]] = Defect.NONE, rows[checked]
    counts, entity = defect[candidate] == Defect.NONE if defect.any() else slice(None), entity[firsts]
    votes = _votes(candidate[counts], source[counts], entity)
    return Candidates(len(claims.ids), entity, row, values, key, keys, defect, votes, of_row)


def _keys(attribute: Attribute, spellings: pa.Array) -> tuple[Array, pa.Array, Array]:
    """Each spelling's key, numbered by hash; the keys; and their defects."""
    if not len(spellings):
        return np.zeros(0, np.int32), spellings, np.zeros(0, np.int8)
    cleaned = attribute.keys(spellings)
    rejected = mask(pc.is_null(cleaned))
    keys = cleaned
    if rejected.any():
        keys = put(keys, np.flatnonzero(rejected), concatenated("\0", spellings.filter(rejected)))
    hashes = hash_strings(keys)
    order = np.argsort(hashes)
    heads = run_starts(hashes[order])
    codes, keys = run_numbers(heads)[ranks(order)], keys.take(order[heads])
    defect = np.zeros(len(keys), np.int8)
    defect[codes[rejected]] = np.where(
        is_placeholder(spellings.filter(rejected)), Defect.FILLER, Defect.INVALID
    )
    return codes, keys, defect


def undisputed_defects(attribute: Attribute, values: pa.Array, rows: Array) -> Array:
    """Those that show without cleaning, for these rows."""
    if attribute.given.values:
        return mask(pc.is_null(attribute.keys(values)))[rows] * np.int8(Defect.INVALID)
    if len(attribute.filler):
        return mask(pc.is_in(values, attribute.filler))[rows] * np.int8(Defect.FILLER)
    return np.zeros(len(rows), np.int8)


def _votes(candidate: Array, source: Array, entity_of: Array) -> Votes:
    starts = np.flatnonzero(run_heads(candidate, source))
    rows = np.diff(starts, append=len(candidate)).astype(np.int32)
    candidate, source = candidate[starts], source[starts]
    weight = np.ones(len(rows), np.float32)
    split = np.flatnonzero(in_longer_run(entity_of)[candidate])
    if rows[split].max(initial=0) > 1:
        witness = run_numbers(run_starts(entity_of[candidate[split]]))
        if source.min() < source.max():
            witness, _ = encode(pa.array(pack(witness, source[split])))
        weight[split] = rows[split] / group_max(witness, rows[split], len(split), 0)[witness]
    return Votes(candidate, source, rows, weight)
