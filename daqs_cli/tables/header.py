"""Which row names the columns: the first, one below a title, or none."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from daqs_cli.tables.table import ReadOptions
from daqs_cli.tables.terminal import excerpt

Row = Sequence[str]
# Votes for (above 0) or against a row being the header of these columns, from the meaning of its words.
WordVotes = Callable[[Row, Sequence[Row]], float]

HEAD_ROWS = 200  # rows that the decision looks at
MAX_TITLE_ROWS = 30

# A cell's vote, by how rarely the other reading would produce it.
LABEL_OVER_VALUES = 1.0  # a word above numbers, though it could be "unknown"
LIKE_LONG_VALUES = -3.0  # an email, date or phone above more of them
LIKE_SHORT_VALUES = -0.5  # a short number or code; years also serve as headings
REPEATED_BELOW = -1.0
CLEAR_HEADER = 2.0  # with this many votes the words need not be looked up
MOSTLY = 0.7
LONG_DIGITS = 5
LONG_CELL = 200  # characters; the start of a cell shows its kind

LINK = re.compile(r"[^\s@]@[^\s@.]+\.\w|^(?:https?://|www\.)\w")
NUMBERED = re.compile(r"(\D*)(\d{1,4})")


@dataclass(frozen=True)
class Head:
    """`title_rows` counts the rows above the header, blank ones included."""

    header: bool
    title_rows: int = 0
    notes: tuple[str, ...] = ()  # guesses that the user should hear of


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def find_head(rows: Sequence[Row], options: ReadOptions, word_votes: WordVotes | None) -> Head:
    """Only rows above a header are ever left out: without a header, every row is data."""
    if options.header is False or not (candidates := header_candidates(rows)):
        return Head(header=False)
    if options.title_rows is not None and options.title_rows < len(rows):
        candidates = [options.title_rows]
    first = candidates[0]
    if options.header and len(candidates) == 1:
        return Head(True, first)

    body = [row for row in rows[candidates[-1] + 1 :] if filled(row)]
    fullest = max(map(filled, rows))
    votes_for: dict[int, float] = {}
    best, best_votes = None, 0.0
    for place in candidates:
        votes = votes_for[place] = header_votes(rows[place], body or rows[place + 1 :], word_votes)
        sparse = 2 * filled(rows[place]) <= fullest
        if votes < 0 and not sparse:
            break  # the data has begun
        # A sparse row is the header only for want of a fuller one; among full rows the likelier wins.
        if votes >= 0 and (best is None or votes > best_votes):
            best, best_votes = place, -1.0 if sparse and votes <= CLEAR_HEADER else votes
    if best is None:
        note = "the first row looks like data, so columns are numbered; give --header if it names them"
        return Head(True, first) if options.header else Head(False, notes=(note,))
    if best != first or (votes_for[best] == 0 and options.header is None):
        taken = f"took row {best + 1} ({excerpt(next(filter(str.strip, rows[best])))}) as the header"
        note = f"{taken}{' and left out the rows above it' * (best != first)}; --no-header keeps every row"
        return Head(True, best, (note,))
    return Head(True, best)


def header_candidates(rows: Sequence[Row]) -> list[int]:
    """Rows that are fuller than all above them, or as full and set off by a blank row."""
    candidates: list[int] = []
    fullest, above, rows_seen = 0, 0, 0
    for place, count in enumerate(map(filled, rows)):
        if count > fullest or (count and count == fullest and not above):
            candidates.append(place)
        fullest, above, rows_seen = max(fullest, count), count, rows_seen + bool(count)
        if rows_seen > MAX_TITLE_ROWS:
            break
    return candidates


def header_votes(row: Row, body: Sequence[Row], word_votes: WordVotes | None) -> float:
    if is_numbering(row):
        return CLEAR_HEADER + len(row)
    # Exports that were joined end to end repeat their header, which says nothing against it.
    body = [other for other in body if other != row]
    cells = [cell.strip()[:LONG_CELL] for cell in row]
    columns = [
        [cell[:LONG_CELL] for other in body if place < len(other) and (cell := other[place].strip())]
        for place in range(len(cells))
    ]
    votes = [cell_vote(cell, column) for cell, column in zip(cells, columns, strict=True) if cell]
    if word_votes is None or (sum(votes) > CLEAR_HEADER and min(votes) >= 0):
        return sum(votes)
    return sum(votes) + word_votes(cells, columns)


def is_numbering(row: Row) -> bool:
    """c1, c2, c3 or 0, 1, 2: the names that programs give to columns that have none."""
    parts = [found.groups() for cell in row if (found := NUMBERED.fullmatch(cell.strip()))]
    if len(parts) < len(row) or parts[0][1] not in ("0", "1"):
        return False
    stem, start = parts[0][0], int(parts[0][1])
    if not stem and (start or len(row) < 2):
        return False
    return parts == [(stem, str(start + place)) for place in range(len(row))]


def cell_vote(cell: str, column: Row) -> float:
    kind = kind_of(cell)
    kinds = [kind_of(value) for value in column]
    telling = kind == "link" or sum(map(str.isdigit, cell)) >= LONG_DIGITS
    if kind == "word":
        if cell in column:
            return REPEATED_BELOW
        return LABEL_OVER_VALUES if kinds and kinds.count("word") <= (1 - MOSTLY) * len(kinds) else 0.0
    if kind in kinds or not column:
        if telling:
            return LIKE_LONG_VALUES
        if kind == "number" or outline(cell) in map(outline, column):
            return LIKE_SHORT_VALUES if column else 0.0
    return 0.0


def kind_of(cell: str) -> str:
    if LINK.search(cell):
        return "link"
    if not any(map(str.isdigit, cell)):
        return "word"
    return "code" if any(map(str.isalpha, cell)) else "number"


def outline(cell: str) -> str:
    """'12 Elm Road' and '7 High Street' both give '9 a'; 'Address 1' gives 'a 9'."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", cell))
