"""Rules that take the place of the vote: the user's `keep`, and those that a column's meaning implies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import (
    TIE,
    Array,
    best_of,
    encode,
    group_any,
    group_max,
    pick,
    run_numbers,
    run_starts,
    to_numpy,
)
from daqs_cli.hashing import hash_strings
from daqs_cli.reconciliation.attributes import Attribute
from daqs_cli.reconciliation.candidates.gather import Defect
from daqs_cli.reconciliation.candidates.survivorship import times_of
from daqs_cli.reconciliation.cells import SURVIVES, Cells
from daqs_cli.reconciliation.claims import Claims
from daqs_cli.strings import first_filled, lengths
from daqs_cli.types.amounts import MOST_DIGITS, Amounts, decimal_mark_of
from daqs_cli.types.catalog import CARRIED, EVIDENCE, KEEP_RULES, KEY, RECENCY, Column
from daqs_cli.types.dates import parse_times
from daqs_cli.types.headers import lists_in, purposes
from daqs_cli.types.layout import Layout
from daqs_cli.types.lists import BETWEEN_VALUES, Items, separator_pattern
from daqs_cli.wording import excerpt

NEWEST, OLDEST, SUM, MIN, MAX, ALL = KEEP_RULES
SURVIVING = "the key that survives"  # no user states it
RULED_ROLES = (EVIDENCE, CARRIED, KEY, RECENCY)  # flags have rules of their own
NEVER = 10**15  # later than any yyyymmddhhmmss


@dataclass(frozen=True)
class Rule:
    name: str  # one of KEEP_RULES, or a source
    stated: bool = False  # by the user
    separator: str = BETWEEN_VALUES
    decimal_mark: str = "."
    currency: str | None = None  # the column that has the currency of a sum
    main_key: str | None = None  # the column by which the sources of a key tell their oldest record


@dataclass(frozen=True)
class RowTimes:
    """By row, as yyyymmddhhmmss; 0 where a row does not say."""

    changed: Array
    created: Array

    @classmethod
    def of(cls, claims: Claims, attributes: Iterable[Attribute], changed: Array | None) -> "RowTimes":
        created = np.full(len(claims.entity), NEVER)
        for attribute in attributes:
            if is_creation(attribute.column):
                times = times_of(claims, attribute)
                created = np.minimum(created, np.where(times > 0, times, NEVER))
        return cls(np.zeros_like(created) if changed is None else changed, created % NEVER)


def is_creation(column: Column) -> bool:
    said = purposes(column.name)
    latest = "latest" in lists_in(column.name, "merging")
    return column.measure == "date" and "created" in said and not said & {"modified", "birth"} and not latest


def learn_rules(
    sample: Claims, attributes: Sequence[Attribute], layout: Layout
) -> tuple[dict[str, Rule], list[str]]:
    """The rule of each attribute that has one, and a note on each of the user's that cannot apply."""
    created = any(is_creation(each.column) for each in attributes)
    dated = created or any(each.column.role == RECENCY for each in attributes)
    currencies = {name: group.shared for group in layout.groups for name in group.columns}
    rules, notes = {}, []
    for attribute in attributes:
        name, stated = attribute.name, attribute.column.keep
        if stated and (obstacle := _obstacle(stated, attribute, sample, dated)):
            notes.append(f"the rule {excerpt(stated)} for {excerpt(name)} does not apply: {obstacle}")
            if attribute.column.role not in RULED_ROLES:  # else rows outside the sample may yet obey it
                stated = None
        if rule := stated or _implied(attribute, layout, created):
            if attribute.date_order:  # the oldest of some dates is the earliest, whichever row has it
                rule = {OLDEST: MIN, NEWEST: MAX}.get(rule, rule)
            rules[name] = Rule(
                rule,
                bool(stated),
                layout.separators.get(name, BETWEEN_VALUES),
                decimal_mark_of(sample.values[name]) if rule in (SUM, MIN, MAX) else ".",
                currencies.get(name) if name in layout.amounts else None,
                _main_key(sample, attributes, name) if rule == SURVIVING else None,
            )
    return rules, notes


def _main_key(sample: Claims, attributes: Sequence[Attribute], name: str) -> str:
    """The first key in a source of this one, so that a record's keys all come from one row."""
    keys = sorted(
        (each for each in attributes if each.identifies_rows), key=lambda each: each.column.role != KEY
    )
    users = sample.sources_of(name)
    return next((each.name for each in keys if (sample.sources_of(each.name) & users).any()), name)


def _implied(attribute: Attribute, layout: Layout, created: bool) -> str | None:
    """What the workload says of an attribute asks for the vote."""
    column, given, said = attribute.column, attribute.given, lists_in(attribute.name, "merging")
    if given.reliability or given.size or given.prior or column.role not in RULED_ROLES:
        return None
    if column.name in layout.separators:
        return ALL
    if attribute.identifies_rows:
        return SURVIVING
    if column.measure == "date":
        if is_creation(column) or ("earliest" in said and "birth" not in purposes(column.name)):
            return MIN
        return MAX if "latest" in said else None
    return OLDEST if created and "origin" in said and "latest" not in said else None


def _obstacle(rule: str, attribute: Attribute, sample: Claims, dated: bool) -> str | None:
    filled = sample.values[attribute.name].filter(sample.filled(attribute.name))
    if attribute.column.role not in RULED_ROLES:
        return f"the column has the role {attribute.column.role}, whose own rule stands"
    if not len(filled):
        return "the column is empty, or its values move into the first file's columns; name one of those"
    if rule not in KEEP_RULES:
        if rule not in sample.sources:
            return f"it is neither a source nor one of {', '.join(KEEP_RULES)}"
        has_values = sample.sources_of(attribute.name)[sample.sources.index(rule)]
        return None if has_values else "that source has no values there"
    if rule in (NEWEST, OLDEST):
        return None if dated or attribute.date_order else "no column says when a row was created or changed"
    if rule == ALL or (attribute.date_order and rule != SUM):
        return None
    return None if Amounts.read(filled, ".").valid.any() else "its values are no numbers"


def apply_rule(claims: Claims, cells: Cells, rule: Rule, times: RowTimes) -> Cells:
    """A settled cell stays so, and one for which the rule has no answer is left to the vote."""
    found = cells.found
    several = np.zeros(found.size, bool)
    several[found.entity[found.contested]] = True
    if rule.stated:  # equal amounts add up too, and a source's street brings its town
        several = claims.has_duplicates
    rows = claims.order[(several & ~cells.settled)[claims.entity[claims.order]]]
    worst = Defect.INVALID if rule.name in (SUM, ALL) else Defect.TYPO
    rows = rows[pick(found.defect, found.of_row[rows], Defect.FILLER) <= worst]
    if not len(rows):
        return cells
    if rule.name == SURVIVING:
        return _surviving(claims, cells, rule, rows, times)
    if rule.name == ALL:
        return _united(cells, rule, rows, times)
    return (
        _summed(claims, cells, rule, rows)
        if rule.name == SUM
        else _selected(claims, cells, rule, rows, times)
    )


def by_seniority(group: Array, created: Array, keys: pa.Array, oldest_first: bool = True) -> Array:
    """An order of records, group by group, in which the first survives a merge.

    Age is told by a date of creation and then by the key, which most systems count upwards.
    """
    ages = pa.table(
        {"group": group, "undated": created == 0, "time": created, "length": lengths(keys), "key": keys}
    )
    order = [
        (name, "ascending" if oldest_first or name in ("group", "undated") else "descending")
        for name in ages.column_names
    ]
    return to_numpy(pc.sort_indices(ages, order)).astype(int)


def _surviving(claims: Claims, cells: Cells, rule: Rule, rows: Array, times: RowTimes) -> Cells:
    """A number that is compared may be mistyped, so there the age only settles a tie."""
    found, entity = cells.found, claims.entity[rows]
    if cells.attribute.column.role != KEY:
        tied = cells.probability[found.of_row[rows]] >= cells.confidence(cells.default[entity]) - TIE
        rows, entity = rows[tied], entity[tied]
        several = entity[1:][(entity[1:] == entity[:-1]) & (np.diff(found.of_row[rows]) != 0)]
        rows = rows[group_any(several, found.size)[entity]]
    name = cells.attribute.name
    keys = first_filled(*(claims.values[each].take(rows) for each in (rule.main_key or name, name)))
    rows = rows[by_seniority(claims.entity[rows], times.created[rows], keys)]
    best = rows[run_starts(claims.entity[rows])]
    return cells.ruled(claims.entity[best], found.of_row[best], SURVIVES)


def _selected(claims: Claims, cells: Cells, rule: Rule, rows: Array, times: RowTimes) -> Cells:
    found, entity = cells.found, claims.entity[rows]
    texts = claims.values[cells.attribute.name].take(rows)
    if rule.name in (NEWEST, OLDEST):
        own, other = (times.changed, times.created) if rule.name == NEWEST else (times.created, times.changed)
        score = np.where(own[rows] > 0, own[rows], other[rows] * rule.stated)
        known = score > 0
    elif rule.name not in (MIN, MAX):
        score, known = times.changed[rows], claims.rows_of([rule.name])[rows]
    elif order := cells.attribute.date_order:
        codes, distinct = encode(texts)
        score = parse_times(distinct, order)[codes]
        known = score > 0
    else:
        amounts = Amounts.read(texts, rule.decimal_mark)
        score, known = amounts.numbers, amounts.valid
    candidate = found.of_row[rows]
    merits = (
        -score if rule.name in (MIN, OLDEST) else score,
        cells.probability[candidate],
        found.row[candidate] == rows,
        hash_strings(texts) >> np.uint64(32),
    )
    best = best_of(entity, found.size, *merits, among=known)
    best = best[best >= 0]
    if rule.name not in (NEWEST, OLDEST):  # the very text of that row, not the best of its spellings
        spelt = found.row.copy()
        spelt[candidate[best]] = rows[best]
        cells = replace(cells, found=replace(found, row=spelt))
    return cells.ruled(entity[best], candidate[best])


def _united(cells: Cells, rule: Rule, rows: Array, times: RowTimes) -> Cells:
    """The oldest first. Rows without dates follow the order of their values' hashes."""
    found = cells.found
    time = group_max(found.of_row[rows], times.changed[rows], len(found), -1)
    candidates = np.flatnonzero((time >= 0) & found.contested)
    candidates = candidates[np.lexsort((time[candidates], found.entity[candidates]))]
    heads = run_starts(found.entity[candidates])
    items = Items.split(found.texts(candidates), separator_pattern(rule.separator)).of(run_numbers(heads))
    return cells.combined(
        found.entity[candidates[heads]], items.distinct().joined(rule.separator, heads.sum())
    )


def _summed(claims: Claims, cells: Cells, rule: Rule, rows: Array) -> Cells:
    """Only where all values are numbers of one currency."""
    texts = claims.values[cells.attribute.name].take(rows)
    amounts, heads = Amounts.read(texts, rule.decimal_mark), run_starts(claims.entity[rows])
    group, count = run_numbers(heads), int(heads.sum())
    places = group_max(group, amounts.places, count, 0)
    unfit = ~amounts.valid | (np.abs(amounts.numbers) * 10.0 ** places[group] >= 10**MOST_DIGITS)
    for names in [amounts.currencies, *([claims.values[rule.currency].take(rows)] if rule.currency else [])]:
        codes = np.where(lengths(names) > 0, encode(pc.utf8_upper(names))[0], -1)
        unfit |= (codes >= 0) & (codes != group_max(group, codes, count, -1)[group])
    totals = np.add.reduceat(
        amounts.units * 10 ** (places[group] - amounts.places).astype(np.int64), np.flatnonzero(heads)
    )
    merits = (lengths(amounts.currencies), amounts.places, hash_strings(texts) >> np.uint64(32))
    written = amounts.written_like(best_of(group, count, *merits), totals, places)
    entities, fit = claims.entity[rows[heads]], ~group_any(group[unfit], count)
    several = np.bincount(group) > 1
    summed = cells.combined(entities[fit & several], written.filter(fit & several))
    return replace(summed, not_summed=int((~fit & several).sum()))
