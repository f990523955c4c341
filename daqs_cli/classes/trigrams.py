"""TF-IDF vectors of character trigrams, in which rare words count for most."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mix, sorted_distinct, string_bytes

FEATURE_BITS = 20  # trigrams are hashed; a million buckets make collisions negligible
PAIRS_AT_ONCE = 20_000  # bounds the memory of the two gathered matrices


class Trigrams:
    def __init__(self, strings: pa.Array) -> None:
        from scipy.sparse import csr_array

        data, offsets = string_bytes(pc.binary_join_element_wise("", strings, "", " "))
        owner = np.repeat(np.arange(len(strings)), np.diff(offsets))
        inside = owner[:-2] == owner[2:]
        grams = (data[:-2].astype(np.uint32) << 16 | data[1:-1].astype(np.uint32) << 8 | data[2:])[inside]
        features = (mix(grams) >> np.uint64(64 - FEATURE_BITS)).astype(np.int64)
        entries = sorted_distinct(owner[:-2][inside] << FEATURE_BITS | features)
        owner, features = entries >> FEATURE_BITS, (entries & (1 << FEATURE_BITS) - 1).astype(np.int32)
        weights = np.log1p(len(strings) / np.bincount(features)[features])
        weights /= np.sqrt(np.bincount(owner, weights**2))[owner]
        starts = np.searchsorted(owner, np.arange(len(strings) + 1)).astype(np.int32)
        self.vectors = csr_array(
            (weights.astype(np.float32), features, starts), (len(strings), 1 << FEATURE_BITS)
        )

    def cosine(self, left: Array, right: Array) -> Array:
        cosines = np.zeros(len(left), np.float32)
        for start in range(0, len(left), PAIRS_AT_ONCE):
            part = slice(start, start + PAIRS_AT_ONCE)
            ours, theirs = self.vectors[left[part]], self.vectors[right[part]]
            ours.has_canonical_format = theirs.has_canonical_format = True
            cosines[part] = ours.multiply(theirs).sum(axis=1)
        return cosines
