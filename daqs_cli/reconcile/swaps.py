"""Given and family names typed into each other's boxes, which would else merge into "Ida Ida"."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, encode, hash_strings, mix
from daqs_cli.classes.text import squash
from daqs_cli.reconcile.attributes import positions
from daqs_cli.reconcile.claims import Claims
from daqs_cli.reconcile.damage import in_dictionaries
from daqs_cli.reconcile.folds import Values, put


@dataclass(frozen=True)
class Unswap:
    """Only where another row of the entity has the same two names the other way round."""

    given: str
    family: str

    def apply(self, values: Values, claims: Claims) -> Values:
        rows = np.flatnonzero(np.bincount(claims.entity)[claims.entity] > 1)
        given, family = values[self.given].take(rows), values[self.family].take(rows)
        entity, first, last = (
            mix(claims.entity[rows]),
            hash_strings(squash(given)),
            hash_strings(squash(family)),
        )
        pair, pairs = encode(pa.array(mix(entity + first) + last))
        mirror = positions(pa.array(mix(entity + last) + first), pairs)
        at = np.flatnonzero((mirror >= 0) & (mirror != pair))
        if not len(at):
            return values
        given, family, counts = given.take(at), family.take(at), np.bincount(pair)
        lead = counts[pair[at]] - counts[mirror[at]]
        # The commoner order is right; failing that, the one that the dictionaries know.
        wrong = np.where(lead, lead, _plausibility(given, family) - _plausibility(family, given)) < 0
        return values | {
            self.given: put(values[self.given], rows[at[wrong]], family.filter(wrong)),
            self.family: put(values[self.family], rows[at[wrong]], given.filter(wrong)),
        }


def _plausibility(given: pa.Array, family: pa.Array) -> Array:
    known = [in_dictionaries(given, (name,)) for name in ("given_name", "common_given")]
    known += [in_dictionaries(family, (name,)) for name in ("family_name", "common_family")]
    return np.sum(known, axis=0)
