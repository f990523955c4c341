"""Refusals in a system that has no column for them."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, commonest_first, whole
from daqs_cli.export.golden import Golden
from daqs_cli.reconciliation.consent.reach import ADDRESS_CLASSES
from daqs_cli.reconciliation.consent.signals import contact_columns
from daqs_cli.reconciliation.consent.wording import opposite, says, subject_of
from daqs_cli.types.catalog import CONSENT, Column
from daqs_cli.types.consent.answers import is_plain_answer, read_flag
from daqs_cli.types.consent.questions import question_of
from daqs_cli.types.consent.says import CHANNELS, Says

EVENTS = Says.DECEASED | Says.GONE


def unshown_refusals(golden: Golden, rows: pa.Table, columns: Sequence[Column]) -> dict[str, Array]:
    """For each column of addresses, the people who may not be reached there and whose row does not say so.

    `rows` are the `golden` records as a source with these `columns` would hold them.
    """
    flags = [column.name for column in columns if column.role == CONSENT]
    known, held = _said_in(golden), {name: read_flag(name, rows[name]) for name in flags}
    # A system that records no refusals is likely to write to everybody in it.
    writes_to_all = not any(question_of(name).yes_raises for name in flags)
    unshown: dict[str, Array] = {}
    for channel, labels in ADDRESS_CLASSES.items():
        way = CHANNELS[channel]
        stopped = _stopped(known, way, len(golden), or_unticked=writes_to_all)
        shown = _stopped(held, way, len(golden), or_unticked=True)
        for name in flags:
            question = question_of(name)
            if question.about & way and not question.yes_raises:  # a permission that was never given
                shown |= held[name] != Says.ALLOWS
        unshown |= dict.fromkeys(contact_columns(columns, *labels), stopped & ~shown)
    return unshown


def with_email_stopped(golden: Golden, rows: pa.Table, columns: Sequence[Column], own: pa.Table) -> pa.Table:
    """Where no flag of a row shows that email must stop, a wider permission or a status is withdrawn.

    `own` holds the source's present rows, whose words are used.
    """
    flags = [column.name for column in columns if column.role == CONSENT]
    held = {name: read_flag(name, rows[name]) for name in flags}
    unshown = _stopped(_said_in(golden), Says.EMAIL, len(golden), or_unticked=False)
    unshown &= ~_stopped(held, Says.EMAIL, len(golden), or_unticked=True)
    for name in flags:
        if subject_of(name) & Says.EMAIL and not question_of(name).yes_raises:
            words = [word for word in commonest_first(whole(own[name])).to_pylist() if is_plain_answer(word)]
            stopping = (
                w for w in (*words, *map(opposite, words)) if says(name, w) & (Says.EMAIL | Says.UNTICKED)
            )
            if word := next(stopping, None):
                return rows.set_column(
                    rows.column_names.index(name), name, pc.if_else(unshown, word, rows[name])
                )
    return rows


def _said_in(golden: Golden) -> dict[str, Array]:
    return {c.name: read_flag(c.name, golden.data[c.name]) for c in golden.columns if c.role == CONSENT}


def _stopped(said: dict[str, Array], way: Says, count: int, or_unticked: bool) -> Array:
    stopped = np.zeros(count, bool)
    for name, cells in said.items():
        unticked = Says.UNTICKED if or_unticked and subject_of(name) & way else Says.NOTHING
        stopped |= cells & (way | EVENTS | unticked) > 0
    return stopped
