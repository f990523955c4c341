"""A run in a few plain lines."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pyarrow.compute as pc

from daqs_cli.match.duplicates import CAUTIOUS_FIT
from daqs_cli.match.prepare.records import Filler
from daqs_cli.match.review import FIRST_PAIRS
from daqs_cli.report.flags import flag_lines
from daqs_cli.runs.corrections import in_force
from daqs_cli.runs.folder import GOLDEN, REPORT, REVIEW
from daqs_cli.runs.ids import CHANGES
from daqs_cli.runs.outcome import Outcome
from daqs_cli.schema.attributes import paired_under_other_headers
from daqs_cli.schema.model import ORGANIZATION, OTHER, PERSON
from daqs_cli.wording import counted, excerpt, shortened, some_of

FILLERS_NAMED = 2  # the report lists more
ENTITY_WORDS: dict[str | None, str] = {
    PERSON: "one person",
    ORGANIZATION: "one organisation",
    OTHER: "one thing, such as a product or a title",
}


def _filler(found: Sequence[Filler]) -> list[str]:
    named = [f"{each.field} {excerpt(each.value)} ({counted(each.rows, 'row')})" for each in found]
    return [f"Ignored as filler: {some_of(named, FILLERS_NAMED)}"] if found else []


def _pairings(outcome: Outcome) -> list[str]:
    pairs = paired_under_other_headers(outcome.schema).items()
    lines = [f"  {' = '.join(map(shortened, [attribute, *columns]))}" for attribute, columns in pairs]
    return ["Columns taken to hold the same:", *lines] if lines else []


def _changes(outcome: Outcome) -> str:
    counts = {
        each["values"]: each["counts"]
        for each in pc.value_counts(outcome.resolved.changes["change"]).to_pylist()
    }
    return ", ".join(f"{counts.get(change, 0):,} {change}" for change in CHANGES)


def _review(outcome: Outcome, path: Path | None) -> list[str]:
    count, listed = outcome.review.count, len(outcome.review.pairs)
    if not listed:
        return ["No pair needs a look"]
    if count == listed <= FIRST_PAIRS:
        pairs = f"{counted(count, 'pair needs', 'pairs need')} a look"
        return [f"{pairs} in {path / REVIEW}: type same or different, run again" if path else pairs]
    doubtful = f"{count:,} pairs of rows are in doubt" + (
        f" ({listed:,} are listed)" if listed < count else ""
    )
    if path is None:
        return [f"{doubtful}; answers on the first {FIRST_PAIRS} help most"]
    return [
        f"{doubtful}; look at the first {FIRST_PAIRS} in {path / REVIEW}",
        "Type same or different and run again: your answers settle similar pairs too",
    ]


def summary_lines(outcome: Outcome, path: Path | None) -> list[str]:
    """`path` is the folder that the run was saved in, if any."""
    lines = [
        f"Read {table.path or table.source}: {counted(len(table.data), 'row')} ({table.reading.describe()})"
        for table in outcome.tables
    ]
    lines += _pairings(outcome)
    lines += _filler(outcome.filler)
    rows, entities = outcome.claims.num_rows, outcome.golden.num_rows
    lines.append(f"{counted(rows, 'row')} in, {counted(entities, 'entity', 'entities')} out")
    lines.append(f"Each entity is {ENTITY_WORDS[outcome.schema.entity_type]}")
    if outcome.resolved.matching.cautious:
        lines.append(CAUTIOUS_FIT)
    lines += flag_lines(outcome.costs)
    lines += outcome.costs["amounts"]
    if (since := outcome.since) is not None:
        last = "the last run" if since.path == path else str(since.path)
        as_before = outcome.unchanged and outcome.corrections == since.state.corrections
        lines.append(f"Since {last}: {'nothing new' if as_before else _changes(outcome)}")
    if lapsed := Counter(bool(d.absent) for d in outcome.resolved.decisions if d.verdict):
        rest = f"; {counted(lapsed[True], 'no longer applies', 'no longer apply')}" if lapsed[True] else ""
        lines.append(f"Obeyed {counted(lapsed[False], 'decision')}{rest}")
    if outcome.corrections:
        waiting = sum(correction.lapsed for correction in outcome.corrections)
        rest = f"; {counted(waiting, 'no longer applies', 'no longer apply')}" if waiting else ""
        lines.append(f"Applied {counted(len(in_force(outcome.corrections)), 'correction')}{rest}")
    lines += _review(outcome, path)
    if path:
        lines.append(f"The clean list is {path / GOLDEN}; {path / REPORT} shows how it was made")
    return lines
