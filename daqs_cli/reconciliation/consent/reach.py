"""Who may be reached on a channel, and why the others may not."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array, whole
from daqs_cli.errors import DaqsError
from daqs_cli.reconciliation.consent.signals import address_keys, contact_columns
from daqs_cli.reconciliation.consent.survey import ADDED_COLUMNS, added_column
from daqs_cli.reconciliation.consent.wording import subject_of
from daqs_cli.schema.attributes import attributes_of
from daqs_cli.strings import lengths
from daqs_cli.types.catalog import CONSENT, Column
from daqs_cli.types.consent.answers import read_flag
from daqs_cli.types.consent.says import CHANNELS, Says
from daqs_cli.types.filler import is_placeholder

ADDRESS_CLASSES = {"email": ("email",), "post": ("street", "full_address"), "phone": ("phone",)}
ADDRESS_WORDS = {"email": "email address", "post": "postal address", "phone": "phone number"}


def why_unreachable(golden: pa.Table, schema: Mapping[str, Sequence[Column]], channel: str) -> pa.Array:
    """For each golden record the weightiest reason not to use `email`, `post` or `phone`; empty if none.

    A record's reason depends on no other record.
    """
    if channel not in ADDRESS_CLASSES:
        raise DaqsError(f"no channel {channel!r}; choose from: {', '.join(ADDRESS_CLASSES)}")
    columns = golden_columns(golden, schema)
    wanted = CHANNELS[channel]
    said = {c.name: read_flag(c.name, golden[c.name]) for c in columns if c.role == CONSENT}
    grounds = {"deceased": Says.DECEASED, "gone away": Says.GONE, f"refused {channel}": wanted}
    if channel == "email":
        grounds["email bounced"] = Says.BOUNCED
    reasons = {f"{words} ({name})": said[name] & flag > 0 for words, flag in grounds.items() for name in said}

    asked = [name for name in said if subject_of(name) & (wanted | Says.DECEASED | Says.GONE)]
    for name in asked:
        reasons[f"answer not understood ({name})"] = said[name] & Says.UNKNOWN > 0
    for name in asked:
        reasons[f"not opted in ({name})"] = said[name] & Says.UNTICKED > 0

    addressed = np.zeros(golden.num_rows, bool)
    for name in contact_columns(columns, *ADDRESS_CLASSES[channel]):
        addressed |= _is_address(channel, whole(golden[name]).fill_null(""))
    reasons[f"no {ADDRESS_WORDS[channel]}"] = ~addressed
    first = np.argmax([*reasons.values(), np.ones(golden.num_rows, bool)], axis=0)
    return pa.array([*reasons, ""]).take(first)


def is_dead(rows: pa.Table, columns: Sequence[Column]) -> Array:
    said = [read_flag(c.name, rows[c.name]) & Says.DECEASED > 0 for c in columns if c.role == CONSENT]
    return np.any([np.zeros(rows.num_rows, bool), *said], axis=0)


def _is_address(channel: str, values: pa.Array) -> Array:
    if channel == "post":
        return (lengths(values) > 0) & ~is_placeholder(values)
    return address_keys(channel, values) > 0


def golden_columns(golden: pa.Table, schema: Mapping[str, Sequence[Column]]) -> list[Column]:
    attributes, columns = attributes_of(schema), dict[str, Column]()
    present = set(golden.column_names)
    for source, own in schema.items():
        for column in own:
            name = attributes[source][column.name]
            if name in present and (name not in columns or column.role == CONSENT):
                columns[name] = replace(column, name=name)
    for name in golden.column_names:
        if name not in columns:  # added by reconciliation, and named for its flag or class
            stem = name.rstrip("0123456789").removesuffix("_")
            columns[name] = added_column(name) if stem in ADDED_COLUMNS else Column.of(name, stem)
    return list(columns.values())
