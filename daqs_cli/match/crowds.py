"""How many unrelated entities share each record's address: an office, a care home, a mall."""

import numpy as np
import pyarrow as pa

from daqs_cli.align.fields import Field
from daqs_cli.arrays import Array, encode, mix, sorted_distinct

ADDRESS_FIELDS = ("street", "house_number", "postcode")
OWN_NAMES = 2  # one entity alone may bring this many spellings to an address


def crowd_bits(fields: list[Field], name: Field | None) -> Array:
    """log2 of the number of other names at the address."""
    parts = {field.name: field for field in fields if field.name in ADDRESS_FIELDS}
    bits = np.zeros(fields[0].codes.shape[1], np.float32)
    if name is None or "street" not in parts:
        return bits
    rows = np.flatnonzero((parts["street"].codes[0] >= 0) & (name.codes[0] >= 0))
    hashes = sum(np.append(part.values.hashes, np.uint64(0))[part.codes[0, rows]] for part in parts.values())
    addresses, _ = encode(pa.array(mix(np.asarray(hashes))))
    names = np.bincount(sorted_distinct(addresses.astype(np.int64) << 32 | name.codes[0, rows]) >> 32)
    bits[rows] = np.log2(np.maximum(names - OWN_NAMES, 1))[addresses]
    return bits
