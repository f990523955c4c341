"""Whom a system could not hold safely, because it has no column for what they have refused."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from daqs_cli.arrays import Array
from daqs_cli.export.golden import Golden
from daqs_cli.reconciliation.consent.reach import ADDRESS_CLASSES
from daqs_cli.reconciliation.consent.signals import contact_columns
from daqs_cli.reconciliation.consent.wording import subject_of
from daqs_cli.types.catalog import CONSENT, Column
from daqs_cli.types.consent.answers import read_flag
from daqs_cli.types.consent.questions import question_of
from daqs_cli.types.consent.says import CHANNELS, Says

EVENTS = Says.DECEASED | Says.GONE


def unshown_refusals(golden: Golden, rows: pa.Table, columns: Sequence[Column]) -> dict[str, Array]:
    """For each column of addresses, the people who may not be reached there and whose row does not say so.

    `rows` are the `golden` records as a source with these `columns` would hold them.
    """
    flags = [column.name for column in columns if column.role == CONSENT]
    known = {c.name: read_flag(c.name, golden.data[c.name]) for c in golden.columns if c.role == CONSENT}
    held = {name: read_flag(name, rows[name]) for name in flags}
    unshown: dict[str, Array] = {}
    for channel, labels in ADDRESS_CLASSES.items():
        way = CHANNELS[channel]
        # A system with no flag at all is likely to write to everybody in it.
        stopped = _stopped(known, way, len(golden), or_unticked=not flags)
        shown = _stopped(held, way, len(golden), or_unticked=True)
        for name in flags:
            question = question_of(name)
            if question.about & way and not question.yes_raises:  # a permission that was never given
                shown |= held[name] != Says.ALLOWS
        unshown |= dict.fromkeys(contact_columns(columns, *labels), stopped & ~shown)
    return unshown


def _stopped(said: dict[str, Array], way: Says, count: int, or_unticked: bool) -> Array:
    stopped = np.zeros(count, bool)
    for name, cells in said.items():
        unticked = Says.UNTICKED if or_unticked and subject_of(name) & way else Says.NOTHING
        stopped |= cells & (way | EVENTS | unticked) > 0
    return stopped
