"""Rows as address cards, on which files of any layout line up, and the words in which two cards differ."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from daqs_cli.folding import squash
from daqs_cli.resources import load_config
from daqs_cli.types.catalog import EVIDENCE, Column
from daqs_cli.types.filler import is_placeholder
from daqs_cli.types.registry import clean
from daqs_cli.word_lists import spellings

MAIN_HEADINGS = ("name", "organization", "email", "phone", "address")
WHOLES = ("full_name", "full_address")  # classes that fill a line alone
OPTIONAL_PARTS = ("honorific", "initial", "county", "country")  # which a whole often goes without
WORD = re.compile(r"(\s+)")

Words = list[tuple[str, bool]]  # a line in pieces, each with whether the other card lacks it


@dataclass(frozen=True)
class Cell:
    column: Column
    text: str

    @cached_property
    def meaning(self) -> str:
        """Equal for two spellings of one value."""
        cleaned = clean(self.column.measure, pa.array([self.text]))[0].as_py()
        return str(cleaned) if cleaned else self.text

    @cached_property
    def pieces(self) -> list[tuple[str, str]]:
        """Its words and spaces, as written and as compared."""
        written = WORD.split(self.text)
        words = ["" if word.endswith(":") else word for word in written]  # a caption, as in "Mobile: 555"
        standard = spellings("address_words") if _heading(self.column) == "address" else {}
        plain = squash(pa.array(words)).fill_null("").to_pylist()
        return [(word, standard.get(key, key)) for word, key in zip(written, plain, strict=True)]


Line = list[Cell]
Card = dict[str, list[Line]]  # by heading


@dataclass(frozen=True)
class ComparedField:
    heading: str
    left: list[Words]
    right: list[Words]


def _heading(column: Column) -> str:
    """A column of somebody else, such as a buyer's name, is measured otherwise and keeps its header."""
    if column.is_related:
        return column.name
    joint = (heading for heading, labels in load_config("headings.yaml").items() if column.label in labels)
    return next(joint, column.label if column.label and column.label in MAIN_HEADINGS else column.name)


def _continues(line: Line, column: Column) -> bool:
    """Whether the column is a further part of the name or address on this line."""
    labels = [cell.column.label for cell in line]
    if _heading(column) not in load_config("headings.yaml") or {column.label, *labels} & {*WHOLES}:
        return False
    is_late_initial = column.label == "initial" and {"given_name", "family_name"} <= {*labels}
    return column.label not in labels[:-1] and not is_late_initial


def _is_filler(column: Column, text: str) -> bool:
    """Such as n/a for an email. In a name or an address the same letters may be meant."""
    return column.label in ("email", "phone") and bool(is_placeholder(pa.array([text]))[0])


def card_of(row: Mapping[str, str], columns: Mapping[str, Column]) -> Card:
    """`columns` says what each key of the row is. Only those that are compared are on a card."""
    card: Card = {heading: [] for heading in MAIN_HEADINGS}
    for attribute, column in columns.items():
        text = row.get(attribute, "").strip()
        if column.role == EVIDENCE and text and not _is_filler(column, text):
            lines = card.setdefault(_heading(column), [])
            if not lines or not _continues(lines[-1], column):
                lines.append([])
            lines[-1].append(Cell(column, text))
    return {heading: lines for heading, lines in card.items() if lines}


def text_of(line: Line) -> str:
    return " ".join(" ".join(cell.text for cell in line).split())


def texts_of(card: Card) -> dict[str, list[str]]:
    return {heading: list(dict.fromkeys(map(text_of, lines))) for heading, lines in card.items()}


def words_of(card: Card) -> set[str]:
    cells = (cell for lines in card.values() for line in lines for cell in line)
    return {word for cell in cells for _, word in cell.pieces if word}


def _distinct_lines(cards: Iterable[Card], heading: str) -> list[Line]:
    """Without a line whose every part another line has, in whatever spelling."""
    lines = list({text_of(line): line for card in cards for line in card.get(heading, ())}.values())
    meanings = [{cell.meaning for cell in line} for line in lines]
    return [
        line
        for place, (line, ours) in enumerate(zip(lines, meanings, strict=True))
        if ours not in meanings[:place] and not any(ours < other for other in meanings)
    ]


def _marked(line: Line, others: Sequence[Cell]) -> Words:
    """What the other card does not state at all, such as a country, is no difference."""
    meanings = {cell.meaning for cell in others}
    known = {"", *(compared for cell in others for _, compared in cell.pieces)}
    stated = {cell.column.label for cell in others}
    words: Words = []
    for cell in line:
        label = cell.column.label
        is_comparable = label in stated or (
            others and {label, *stated} & {*WHOLES} and label not in OPTIONAL_PARTS
        )
        may_differ = bool(is_comparable) and cell.meaning not in meanings
        words += [(" ", False)] * bool(words)
        words += [(written, may_differ and compared not in known) for written, compared in cell.pieces]
    return words


def compared(left: Sequence[Card], right: Sequence[Card]) -> list[ComparedField]:
    """The main headings that either side fills, then the others that both fill."""
    ours, theirs = ({heading: None for card in side for heading in card} for side in (left, right))
    headings = [heading for heading in MAIN_HEADINGS if heading in ours or heading in theirs]
    headings += [heading for heading in ours if heading in theirs and heading not in MAIN_HEADINGS]
    fields = []
    for heading in headings:
        cells = [
            [c for card in side for line in card.get(heading, ()) for c in line] for side in (right, left)
        ]
        marked = [
            [_marked(line, others) for line in _distinct_lines(side, heading)]
            for side, others in zip((left, right), cells, strict=True)
        ]
        fields.append(ComparedField(heading, *marked))
    return fields
