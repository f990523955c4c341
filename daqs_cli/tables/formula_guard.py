"""The apostrophe that keeps a spreadsheet from running a CSV cell, as OWASP advises, and its undoing.

A formula that already follows apostrophes gets one more, so that undoing is exact.
"""

import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import mask
from daqs_cli.patterns import matches
from daqs_cli.strings import concatenated, holding, rewrite, starting_with

FIRST_BYTES = b"'=+-@\t\r\n\0 \xef"  # full-width signs begin with the last
FORMULA = r"^'*(?:\s*[=＝]|[-+@＋－＠\t\r\n\x00])"
NUMBER_PHONE_OR_DASH = r"[-+][-0-9 ().,/]*(?:[eE][-+]?[0-9]+|%|(?i:x|ext\.?) ?[0-9]+)?"
HANDLE = r"@[\pL\pN_.]*"
HARMLESS = f"^'*(?:{NUMBER_PHONE_OR_DASH}|{HANDLE})$"

# Where lists are written with semicolons, a spreadsheet starts a new cell at each one and at each line
# break, even inside our quotes. There a sign counts only before a call, so lists of dashes are spared.
CELL_BREAKS = ";\r\n"
INNER_FORMULA = r"""'*"*(?:[=＝]|[-+@＋－＠][^\s;']*[A-Za-z][(|])"""
# Quotes keep a cell whole in a program that splits at several separators at once.
SIGN_AFTER_SEPARATOR = r"[,;\t]'*[-=+@＝＋－＠]"
# As in `- rings back (not Mondays)`: no text, cell or call is passed to anything, and no program is named.
_PLAIN = r"""[^=＝|!()"{\[]*"""
PROSE_AFTER_SIGN = rf"^[-+@]{_PLAIN}(?:\((?:[\pL .'-]+|\d+)\){_PLAIN})*$"
A_WORD, A_CALL = r"\pL(?:[^\pL\d(]|$)", r"\pL\d*\("


def is_formula(cells: pa.StringArray) -> pa.BooleanArray:
    return pc.and_not(pc.match_substring_regex(cells, FORMULA), pc.match_substring_regex(cells, HARMLESS))


def guard(cells: pa.StringArray) -> pa.StringArray:
    cells = rewrite(
        cells,
        holding(cells, CELL_BREAKS),
        lambda some: pc.replace_substring_regex(some, f"([{CELL_BREAKS}])({INNER_FORMULA})", r"\1'\2"),
    )
    return rewrite(
        cells,
        starting_with(cells, FIRST_BYTES),
        lambda some: pc.if_else(is_formula(some), concatenated("'", some), some),
    )


def guard_for_import(cells: pa.StringArray) -> pa.StringArray:
    """For a file that a system imports, apostrophe and all. Only what could act as a formula gets one."""
    guarded = guard(cells)
    if not (changed := mask(pc.not_equal(guarded, cells))).any():
        return cells
    some = cells.filter(changed)
    changed[changed] = ~(matches(some, PROSE_AFTER_SIGN) & matches(some, A_WORD)) | matches(some, A_CALL)
    return pc.if_else(changed, guarded, cells)


def unguard(cells: pa.StringArray) -> pa.StringArray:
    if not (apostrophes := holding(cells, "'")).any():
        return cells
    cells = rewrite(
        cells,
        starting_with(cells, b"'"),
        lambda some: pc.if_else(is_formula(some), pc.utf8_slice_codeunits(some, 1), some),
    )
    return rewrite(
        cells,
        apostrophes & holding(cells, CELL_BREAKS),
        lambda some: pc.replace_substring_regex(some, f"([{CELL_BREAKS}])'({INNER_FORMULA})", r"\1\2"),
    )
