"""The lines among a table's rows that are no records: repeated headers, totals, and a report's remarks.

Few cells alone never put a row aside, since a record may have nothing but a name.
"""

import re
import string
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, mask, string_bytes
from daqs_cli.errors import DaqsError
from daqs_cli.patterns import any_of, matches
from daqs_cli.strings import starting_with
from daqs_cli.tables.read.cells import (
    AROUND_A_NAME,
    REMARK_CELLS,
    ColumnKinds,
    Row,
    filled,
    filled_cells,
    is_remark,
    is_telling,
    kind_of,
    label_of,
    labels_of,
    line_text,
    report_pattern,
)
from daqs_cli.tables.read.findings import Finding, Kind, Lines
from daqs_cli.tables.read.header import HEAD_ROWS, Head, WordVotes, names_columns
from daqs_cli.tables.read.totals import ROWS_ADDED, could_be_total, is_total
from daqs_cli.threads import in_batches
from daqs_cli.wording import excerpt

Block = list[tuple[int, Row]]  # consecutive rows, each with its place

FOOTER_ROWS = 30  # the most that a footer is taken to have
NAME_WORDS = 4  # as in "Ann van der Berg"; a sentence has more

LABELS_AT_ONCE = 250_000  # enough to be worth compiling the patterns again
TELLING_LETTERS = 3  # few values begin with so many of a heading's

RULE = r"^[-=_*+: ]*[-=_*]{3}[-=_*+: ]*$"


def blank_cells(column: pa.ChunkedArray) -> Array:
    def of_chunk(cells: pa.Array) -> Array:
        blank, spaced = np.diff(string_bytes(cells)[1]) == 0, starting_with(cells, string.whitespace.encode())
        if spaced.any():
            blank[spaced] = mask(pc.ascii_is_space(cells.filter(spaced)))
        return blank

    return np.concatenate([np.zeros(0, bool), *map(of_chunk, column.chunks)])


def few_filled(cells: pa.Table) -> Array:
    """The number of values in each row; it stops counting once all rows have more than a remark has."""
    counts = np.zeros(len(cells), np.int32)
    for column in cells.columns:
        counts += ~blank_cells(column)
        if not len(counts) or counts.min() > REMARK_CELLS:
            break
    return counts


class ReportLines:
    """Arrow picks out the few rows that could be no records, and Python looks at each of those."""

    def __init__(
        self, lines: Lines, counts: Array, head: Head, place: str, word_votes: WordVotes | None
    ) -> None:
        """`counts` is from `few_filled`, and `place` is how a message begins: "crm.csv, line"."""
        self.lines, self.counts, self.head = lines, counts, head
        self.place, self.word_votes = place, word_votes
        self.header = labels_of(head.names or ())
        self.present = np.flatnonzero(counts)
        self.after_gap = np.zeros(len(counts), bool)
        gaps = self.present[1:][np.diff(self.present) > 1]
        if len(gaps) <= max(2, len(self.present) // 3):  # in double-spaced text a gap means nothing
            self.after_gap[gaps] = True
        self.found: dict[int, Finding] = {}

    @cached_property
    def kinds(self) -> ColumnKinds:
        rows = self.lines.rows(self.present[:HEAD_ROWS])
        return ColumnKinds([row for row in rows if not self.is_worded_as_no_record(row)])

    def is_worded_as_no_record(self, row: Row) -> bool:
        lead = next(filter(str.strip, row), "").strip()
        labelled = any(re.match(pattern, lead) for pattern in (RULE, report_pattern("totals")))
        repeated = label_of(lead) in self.header.values() and labels_of(row) == self.header
        return labelled or repeated or (filled(row) <= REMARK_CELLS and is_remark(row))

    def find(self, ends_file: bool) -> dict[int, Finding]:
        """The rows that are no records, by their places."""
        if len(self.present):
            suspects = self.suspects()
            for place, row in zip(suspects.tolist(), self.lines.rows(suspects), strict=True):
                if kind := self.kind_of_row(place, row):
                    self.set_aside(place, row, kind)
            if ends_file:
                self.find_footer()
        return self.found

    def set_aside(self, place: int, row: Row, kind: Kind) -> None:
        self.found.setdefault(place, Finding(int(self.lines.numbers[place]), kind, line_text(row)))

    def suspects(self) -> Array:
        cells, suspect = self.lines.cells, self.after_gap.copy()
        labels = f"(?:{report_pattern('totals')})|(?:{report_pattern('possible_totals')})|{RULE}"
        names = [name for cell in self.head.names or () if (name := cell.strip(AROUND_A_NAME))]
        names += [line_text(row).strip(AROUND_A_NAME) for row in self.head.titles]
        openings = any_of({re.escape(name[:TELLING_LETTERS]) for name in names})
        known = pc.utf8_lower(pa.array(names, pa.string()))  # Python would lower Σ and İ otherwise

        def is_label(lead: pa.ChunkedArray) -> Array:
            found = matches(lead, f"{labels}|(?i:^[{AROUND_A_NAME}]*{openings})" if names else labels)
            lowered = pc.utf8_lower(pc.utf8_trim(lead := lead.filter(found), AROUND_A_NAME))
            found[found] = mask(pc.is_in(lowered, known)) | matches(lead, labels)
            return found

        for rows, lead in self.first_values():
            suspect[rows] |= in_batches(is_label, lead, LABELS_AT_ONCE)
        if (sparse := (self.counts > 0) & (self.counts <= REMARK_CELLS)).any():
            text = pc.binary_join_element_wise(*cells.filter(sparse).columns, " ", null_handling="skip")
            suspect[sparse] |= matches(pc.utf8_trim_whitespace(text), report_pattern("remarks"))
            if cells.num_columns > 1:
                suspect |= sparse & mask(cells.column(1).is_null())
        if not self.header and self.kinds.strict:  # sorting can put the header anywhere
            suspect |= matches(cells.column(min(self.kinds.strict)), r"^\pL[^\d@]*$")
        suspect[self.present[0]] = True
        return np.flatnonzero(suspect & (self.counts > 0))

    def first_values(self) -> list[tuple[Array | slice, pa.ChunkedArray]]:
        """All rows with their first cell, then those where it is blank with their first value."""
        lead, *others = self.lines.cells.columns
        is_late = blank_cells(lead) & (self.counts > 0)
        found: list[tuple[Array | slice, pa.ChunkedArray]] = [(slice(None), lead)]
        if is_late.any():
            lead = lead.filter(is_late)
            for column in others:
                if not (missing := blank_cells(lead)).any():
                    break
                lead = pc.if_else(missing, column.filter(is_late), lead)
            found.append((is_late, lead))
        return found

    def kind_of_row(self, place: int, row: Row, last: bool = False) -> Kind | None:
        cells = filled_cells(row)
        if not cells:
            return None
        if labels_of(row) == self.header:
            return Kind.HEADER
        if all(re.match(RULE, cell) for cell in cells.values()):
            return Kind.REMARK
        if could_be_total(cells, last) and is_total(cells, self.kinds, self.rows_above(place), last):
            return Kind.TOTAL
        if len(cells) > max(REMARK_CELLS, len(row) / 2) and any(map(is_telling, row)):
            return None  # most rows end here, before the columns have been looked at
        if any(
            self.kinds.strict.get(at) == "link" == kind_of(cell)
            for at, cell in cells.items()
            if " " not in cell
        ):
            return None
        sparse = len(cells) <= REMARK_CELLS or 2 * len(cells) <= self.kinds.usual_cells
        if sparse and self.is_remark(place, row, last):
            return Kind.REMARK
        if self.begins_other_table(place, row):
            raise DaqsError(
                f"{self.place} {self.lines.numbers[place]}: a second table with other columns begins here "
                f"({excerpt(line_text(row))}); give each table a file of its own"
            )
        if self.is_units(place, row) or self.is_second_header(place, row):
            return Kind.HEADER
        return None

    def is_remark(self, place: int, row: Row, last: bool) -> bool:
        kinds = self.kinds
        if not kinds.records or min(filled_cells(row)) > min(kinds.values):
            return is_remark(row) and last  # a record with nothing but a note has it in a later column
        if filled(row) >= kinds.usual_cells:
            return is_remark(row) and (
                last or bool(self.after_gap[place]) or kinds.words_out_of_place(row) > 0
            )
        if is_remark(row) or labels_of(row) in map(labels_of, self.head.titles):
            return True
        if filled(row) > 1:
            return False
        text, after_gap = line_text(row), self.after_gap[place]
        if last and (
            self.is_sentence(row) or (after_gap and kind_of(text) == "number" and kinds.misfits(row))
        ):
            return True
        # The heading of a section, in a column of ids or emails.
        set_off = after_gap or len(row) == 1 or last or place - 1 in self.found
        return bool(set_off) and kinds.words_out_of_place(row) == 1

    def is_sentence(self, row: Row) -> bool:
        """Whether the row's one cell is running text, in a column of shorter values."""
        [(place, cell)] = filled_cells(row).items()
        words = cell.split()
        longest = max((len(value.split()) for value in self.kinds.values.get(place, [])), default=0)
        running = not words[0].islower() and 2 * sum(map(str.islower, words)) >= len(words)
        return running and len(words) > max(longest, NAME_WORDS)

    def kinds_above(self, place: int) -> ColumnKinds:
        """What follows a gap may be another table, which says nothing of these columns."""
        above = self.present[: min(HEAD_ROWS, np.searchsorted(self.present, place))]
        is_early_gap = self.after_gap[place] and 1 < len(above) < HEAD_ROWS
        return ColumnKinds(self.lines.rows(above)) if is_early_gap else self.kinds

    def begins_other_table(self, place: int, row: Row) -> bool:
        """Whether the row has the header's names in another order, or heads rows that fit no longer."""
        if len(self.header) > 1 and sorted(labels_of(row).values()) == sorted(self.header.values()):
            return True
        if not self.is_second_header(place, row) or (at := int(np.searchsorted(self.present, place))) < 2:
            return False
        return any(
            map(self.kinds_above(place).words_out_of_place, self.lines.rows(self.present[at + 1 : at + 2]))
        )

    def is_second_header(self, place: int, row: Row) -> bool:
        return not any(map(is_telling, row)) and names_columns(row, self.kinds_above(place), self.word_votes)

    def is_units(self, place: int, row: Row) -> bool:
        """Right below the header, a row with nothing but words above columns of numbers."""
        return (
            bool(self.header)
            and place == self.present[0]
            and all(self.kinds.strict.get(at) == "number" and at for at in filled_cells(row))
            and self.kinds.words_out_of_place(row) == filled(row)
        )

    def rows_above(self, place: int) -> list[list[str]]:
        """The nearest records, going upwards."""
        end = int(np.searchsorted(self.present, place))
        above = (at for at in self.present[end - 1 :: -1][:end] if at not in self.found)
        return self.lines.rows(list(islice(above, ROWS_ADDED)))

    def find_footer(self) -> None:
        for block in filter(None, self.last_blocks()):
            for place, row in self.footer_in(block):
                self.set_aside(place, row, Kind.REMARK)

    def footer_in(self, block: Block) -> Block:
        """Where some of the last lines are plainly remarks, the lines of few cells among them are too."""
        known = [line for line in block if line[0] in self.found]
        set_off = self.after_gap[block[0][0]]
        if self.kinds.usual_cells == 1:
            return block if set_off and 2 * len(known) >= len(block) else []
        # Lines without a single separator, below rows that have all of theirs, are not from the same hand.
        bare = [line for line in block if len(line[1]) == 1]
        if any(len(row) < self.lines.cells.num_columns for row in self.kinds.records):
            bare = []
        if any(line in bare for line in known) or (set_off and len(bare) > 1):
            return bare
        remarks = [place for place, _ in known if self.found[place].kind is Kind.REMARK]
        if set_off and known:
            return block
        return [line for line in block if remarks and line[0] > remarks[0]]

    def last_blocks(self) -> Iterator[Block]:
        """The lines after the last certain record, in the groups that blank lines part."""
        places = self.present[-FOOTER_ROWS:][::-1]
        block: Block = []
        for place, row in zip(places.tolist(), self.lines.rows(places), strict=True):
            if kind := self.kind_of_row(place, row, last=True):
                self.set_aside(place, row, kind)
            elif not self.could_be_remark(row):
                break
            block.insert(0, (place, row))
            if self.after_gap[place]:
                yield block
                block = []
        yield block

    def could_be_remark(self, row: Row) -> bool:
        if filled(row) > REMARK_CELLS or self.kinds.identifies(row):
            return False
        return filled(row) == 1 or line_text(row[:1]).endswith(":")
