"""A saved run as a person looks through it: search, one entity, one doubtful pair, the columns.

The folder's tables are read once and nothing is matched again. What the user has typed is read each time.
"""

import zlib
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask, taken
from daqs_cli.folding import squash
from daqs_cli.match.explain import score_pairs
from daqs_cli.match.review import reason_for
from daqs_cli.runs.cards import Card, ComparedField, card_of, compared, texts_of, words_of
from daqs_cli.runs.corrections import in_force
from daqs_cli.runs.decisions import OTHER_ENTITY, SAME_ENTITY
from daqs_cli.runs.explaining import FinishedRun
from daqs_cli.runs.fingerprints import CELLS
from daqs_cli.runs.folder import REVIEW, RunFolder
from daqs_cli.runs.ids import members_of, parse_id
from daqs_cli.runs.results import Results
from daqs_cli.runs.review import DECIDED
from daqs_cli.schema.attributes import attributes_of
from daqs_cli.types.catalog import EVIDENCE, KEY, Column

MOST_ROWS = 30  # shown of one entity; more are not read by anybody
MOST_SEARCH_WORDS = 12  # each costs a pass over all rows
LEAD_IN_WORDS = 2  # one more shared word, such as a title, does not tell whose side a row is on
EXAMPLE_ROWS = 500  # searched for a column's examples
EXAMPLES = 3


@dataclass(frozen=True)
class Record:
    name: str  # like crm:3
    card: dict[str, list[str]]  # the lines under each heading
    cells: dict[str, str]  # every filled cell, under its own header


@dataclass(frozen=True)
class Listed:
    entity: int
    record: str  # its first, which finds it again if a later run merges it into another
    card: dict[str, list[str]]
    sources: list[str]
    rows: int


@dataclass(frozen=True)
class Question:
    left: str
    right: str
    decision: str
    probability: float | None
    reason: str


@dataclass(frozen=True)
class Side:
    entity: int
    rows: int
    records: list[Record]  # the one that was asked about comes first


@dataclass(frozen=True)
class Comparison:
    left: Side
    right: Side
    fields: list[ComparedField]
    between: list[Record]  # if the two are of one entity, its records that side with neither


@dataclass(frozen=True)
class Value:
    column: str
    text: str
    is_main: bool  # it says who this is or how to reach them
    is_corrected: bool
    reason: str
    sources: list[str]
    others: list[dict[str, Any]]  # the values that lost, each with its `value` and `sources`


@dataclass(frozen=True)
class Profile:
    listed: Listed
    records: list[Record]
    values: list[Value]
    links: dict[str, tuple[str, str]]  # for a record, the record that brought it in, and the reason
    apart: dict[str, list[str]]  # for a record, those that the user has called different


@dataclass(frozen=True)
class Browser:
    folder: RunFolder

    @cached_property
    def rows_version(self) -> str:
        """Stays the same for as long as a name like crm:3 means the same record."""
        index = self.folder.state.index
        return f"{zlib.crc32(index.signatures[CELLS].tobytes(), zlib.crc32(str(index.sources).encode())):08x}"

    @property
    def sources(self) -> dict[str, int]:
        """The number of rows of each."""
        return self.folder.state.index.sources

    @cached_property
    def entity_count(self) -> int:
        return int(np.count_nonzero(np.bincount(self.folder.state.ids)))

    def unapplied(self) -> int:
        """How many decisions, corrections and edits of the schema wait for the next run."""
        return self.folder.unapplied()

    def questions(self) -> list[Question]:
        """The doubtful pairs in the order of review.csv, with their answers; and any that was withdrawn."""
        review = self.folder.table(REVIEW)
        wanted = ["left", "right", "decision", "status", "probability", "reason"]
        rows = review.select([name for name in wanted if name in review.column_names]).to_pylist()
        return [
            Question(row["left"], row["right"], row["decision"], _probability(row), row.get("reason", ""))
            for row in rows
            if row.get("status") in ("merged", "apart")
            or (row.get("status") == DECIDED and not row["decision"])
        ]

    def compare(self, left: str, right: str) -> Comparison:
        """The whole entities of two records, or each record's part of the entity that they share."""
        state = self.folder.state
        asked = [state.index.position(name) for name in (left, right)]
        entities = state.ids[asked].tolist()
        members = members_of(state.ids, entities)
        others = [[row for row in members[entity].tolist() if row not in asked] for entity in entities]
        between: list[int] = []
        if entities[0] == entities[1]:
            *others, between = self._parts(asked, others[0])
        rows = [[row, *rest] for row, rest in zip(asked, others, strict=True)]
        one, other = (
            Side(entity, len(some), self._records(some)) for entity, some in zip(entities, rows, strict=True)
        )
        return Comparison(one, other, compared(*map(self._cards, rows)), self._records(between))

    def search(self, text: str = "", start: int = 0, limit: int = 50) -> tuple[list[Listed], int]:
        """Some of the entities that have every word in their rows or golden values, and how many have."""
        words = squash(pa.array(text.split()[:MOST_SEARCH_WORDS], pa.string())).to_pylist()
        wanted = np.ones(len(self._golden), bool)
        for word in filter(None, words):
            found = np.zeros(self.folder.state.last_id + 1, bool)
            for ids, texts in self._searched:
                found[ids[mask(pc.match_substring(texts, word))]] = True
            wanted &= found[self._golden_ids]
        is_named = self._golden_ids == parse_id(text)  # an entity's id finds it first
        places = np.append(np.flatnonzero(is_named), np.flatnonzero(wanted & ~is_named))
        return self._listed(places[start : start + limit]), len(places)

    def profile(self, name: str) -> Profile:
        """An entity, by its id or one of its records, with the corrections that wait for the next run."""
        explained = self._finished.entity(name)
        entity, index = explained.entity, self.folder.state.index
        places = np.flatnonzero(self._golden_ids == entity)
        [listed], [golden] = self._listed(places), taken(self._golden, places).to_pylist()
        corrected = {
            each.column: each.value
            for each in in_force(self.folder.read_corrections())
            if each.entity == entity
        }
        values = []
        for attribute in self._golden.column_names[1:]:
            text, why = corrected.get(attribute, golden[attribute]), explained.golden.get(attribute, {})
            candidates = [each for each in why.get("candidates", ()) if each["sources"]]
            column = self._golden_columns.get(attribute)
            values.append(
                Value(
                    attribute,
                    text,
                    is_main=column is None or column.role == EVIDENCE,
                    is_corrected=attribute in corrected,
                    reason=why.get("reason", ""),
                    sources=[
                        source for each in candidates if each["value"] == text for source in each["sources"]
                    ],
                    others=[each for each in candidates if each["value"] != text],
                )
            )
        apart: dict[str, list[str]] = {name: [] for name in explained.names}
        for decision in self.folder.read_decisions():
            if decision.verdict == OTHER_ENTITY and not decision.absent:
                for one, other in ((decision.left, decision.right), (decision.right, decision.left)):
                    apart.get(one.name, []).append(other.name)
        rows = [index.position(name) for name in explained.names[:MOST_ROWS]]
        return Profile(listed, self._records(rows), values, self._links(rows), apart)

    def columns(self) -> dict[str, list[tuple[Column, list[str]]]]:
        """For each source, its columns as schema.json now has them, each with a few of its values."""
        schema, found = self.folder.read_schema(), {}
        for table in self.folder.tables:
            head = table.data.slice(0, EXAMPLE_ROWS)
            examples = {
                name: list(filter(str.strip, head[name].unique().to_pylist()))[:EXAMPLES]
                for name in head.column_names
            }
            found[table.source] = [
                (each, examples.get(each.name, [])) for each in schema.get(table.source, [])
            ]
        return found

    @cached_property
    def _finished(self) -> FinishedRun:
        return FinishedRun(self.folder)

    @cached_property
    def _columns(self) -> dict[str, dict[str, Column]]:
        """For each source, the column behind each attribute."""
        schema = self.folder.state.schema
        attributes = attributes_of(schema)
        return {
            source: {attributes[source][c.name]: c for c in columns} for source, columns in schema.items()
        }

    @cached_property
    def _golden_columns(self) -> dict[str, Column]:
        columns: dict[str, Column] = {}
        for some in self._columns.values():
            columns |= {attribute: column for attribute, column in some.items() if attribute not in columns}
        return columns

    @cached_property
    def _golden(self) -> pa.Table:
        return Results(self.folder).golden

    @cached_property
    def _golden_ids(self) -> Array:
        return self._golden["entity"].cast(pa.int64()).to_numpy()

    @cached_property
    def _searched(self) -> list[tuple[Array, pa.Array]]:
        """The entity and the text of each claim and of each golden record, without case or punctuation."""
        names = {a for some in self._columns.values() for a, c in some.items() if c.role in (EVIDENCE, KEY)}

        def text(table: pa.Table) -> pa.Array:
            cells = [squash(table[name].combine_chunks()) for name in table.column_names if name in names]
            return pc.binary_join_element_wise(
                pa.repeat("", len(table)), *cells, " ", null_handling="replace"
            )

        return [(self.folder.state.ids, text(self.folder.claims)), (self._golden_ids, text(self._golden))]

    def _parts(self, asked: list[int], others: list[int]) -> tuple[list[int], list[int], list[int]]:
        """The rows that share more words with the first asked row, with the second, and the rest."""
        first, second = map(words_of, self._cards(asked))
        parts: tuple[list[int], list[int], list[int]] = ([], [], [])
        for row, words in zip(others, map(words_of, self._cards(others)), strict=False):
            lead = len(words & first) - len(words & second)
            parts[0 if lead >= LEAD_IN_WORDS else 1 if lead <= -LEAD_IN_WORDS else 2].append(row)
        return parts

    def _links(self, rows: list[int]) -> dict[str, tuple[str, str]]:
        """The strongest links that together join all the rows to the first."""
        state, pairs = self.folder.state, list(combinations(rows, 2))
        if not pairs:
            return {}
        scored = score_pairs(self._finished.scorer(rows), *zip(*pairs, strict=True))
        weights = dict(zip(pairs, scored, strict=True))
        said = {decision.pair for decision in state.decisions if decision.verdict == SAME_ENTITY}
        decided = {pair for pair in pairs if frozenset(map(state.index.fingerprint, pair)) in said}
        pairs.sort(key=lambda pair: (pair not in decided, -weights[pair].bits))
        joined, links = {rows[0]}, {}
        for _ in rows[1:]:
            pair = next(pair for pair in pairs if len(joined.intersection(pair)) == 1)
            old, new = pair if pair[0] in joined else pair[::-1]
            reason = "you said that they are the same" if pair in decided else reason_for(weights[pair])
            links[state.index.name(new)] = state.index.name(old), reason
            joined.add(new)
        return links

    def _listed(self, places: Array) -> list[Listed]:
        index, entities = self.folder.state.index, self._golden_ids[places].tolist()
        members, sources = members_of(self.folder.state.ids, entities), list(index.sources)
        return [
            Listed(
                entity,
                index.name(members[entity][0]),
                texts_of(card_of(row, self._golden_columns)),
                [sources[table] for table in np.unique(index.tables[members[entity]])],
                len(members[entity]),
            )
            for entity, row in zip(entities, taken(self._golden, places).to_pylist(), strict=True)
        ]

    def _cards(self, rows: list[int]) -> list[Card]:
        return [card_of(row, self._columns[row["source"]]) for row in self._claims(rows)]

    def _records(self, rows: list[int]) -> list[Record]:
        records = []
        for row in self._claims(rows):
            columns = self._columns[row["source"]]
            cells = {column.name: row[name] for name, column in columns.items() if row[name].strip()}
            records.append(Record(f"{row['source']}:{row['row']}", texts_of(card_of(row, columns)), cells))
        return records

    def _claims(self, rows: list[int]) -> list[dict[str, str]]:
        return self.folder.claims_at(np.array(rows[:MOST_ROWS], int)).to_pylist() if rows else []


def _probability(row: dict[str, str]) -> float | None:
    """A spreadsheet may have saved the probability with a decimal comma, or without the column."""
    try:
        return float(row.get("probability", "").replace(",", "."))
    except ValueError:
        return None
