"""Statistics of relatives whose names differ only by a suffix or an ending."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, is_among, pick
from daqs_cli.hashing import hash_strings, mix
from daqs_cli.match.prepare.partitions import Partitions
from daqs_cli.match.prepare.records import GIVEN_AND_FAMILY, Records
from daqs_cli.patterns import matches
from daqs_cli.strings import lengths
from daqs_cli.types.kinds import GENERATION, SURNAME_FORM

_JUNIOR = "^(?:jr|ii|iii|iv|neto|sobrinho)$"
_FEMININE = r"(..(?:[oe]v|in|[sc]k))a(?:[yij]a)?$"
_MASCULINE = r"(..(?:[oe]v|in))$|(..[sc]k)[iy][iyj]?$"


def _gathered(partitions: Partitions[Records], hashes: Callable[[Records], Array]) -> Array:
    return np.unique(np.concatenate(partitions.collect(hashes)))


def _have_both_names(records: Records) -> bool:
    return len(records.naming_fields) == len(GIVEN_AND_FAMILY)


@dataclass(frozen=True)
class Generations:
    """In a table that writes Jr., a namesake without it is likely the father."""

    juniors: Array  # the hashes of their names
    tables: Array  # those that have any

    @classmethod
    def fit(cls, partitions: Partitions[Records], layout: Records) -> "Generations":
        if not (_have_both_names(layout) and layout.field("name_suffix")):
            return cls(np.zeros(0, np.uint64), np.zeros(0, np.int32))
        return cls(
            _gathered(partitions, lambda records: _names(records)[_is_junior(records)]),
            _gathered(partitions, lambda records: records.sources[_is_junior(records)]),
        )

    def apply(self, records: Records) -> Records:
        if not len(self.juniors):
            return records
        junior = _is_junior(records)
        rows = np.flatnonzero(is_among(_names(records), self.juniors) & np.isin(records.sources, self.tables))
        rows = np.union1d(rows, np.flatnonzero(junior))
        return records.with_values(GENERATION.name, rows, pc.if_else(junior[rows], "younger", "elder"))


def _names(records: Records) -> Array:
    given, family = records.naming_fields
    return mix(given.first_hashes) + family.first_hashes


def _is_junior(records: Records) -> Array:
    suffix = records.field("name_suffix")
    assert suffix
    return np.append(matches(suffix.values.strings, _JUNIOR), False)[suffix.codes[0]]


@dataclass(frozen=True)
class SurnameForms:
    """A. Ivanov is not Anna Ivanova. Anna Ivanov may be, so a full given name leaves the question open."""

    stems: Array  # the hashes of those that occur in both forms

    @classmethod
    def fit(cls, partitions: Partitions[Records], layout: Records) -> "SurnameForms":
        def found(stems: Callable[[Records], Array]) -> Array:
            return _gathered(partitions, lambda records: (each := stems(records))[each > 0])

        men = found(_mens_stems) if _have_both_names(layout) else np.zeros(0, np.uint64)
        return cls(np.intersect1d(men, found(_womens_stems)) if len(men) else men)

    def apply(self, records: Records) -> Records:
        for form, stems in (
            (("masculine", _mens_stems), ("feminine", _womens_stems)) if len(self.stems) else ()
        ):
            rows = np.flatnonzero(is_among(stems(records), self.stems))
            records = records.with_values(SURNAME_FORM.name, rows, pa.repeat(form, len(rows)))
        return records


def _stems(ending: str, stem: str, surnames: pa.Array) -> Array:
    """0 for a surname without the ending."""
    stems, found = np.zeros(len(surnames), np.uint64), np.flatnonzero(matches(surnames, ending))
    stems[found] = hash_strings(pc.replace_substring_regex(surnames.take(found), ending, stem))
    return stems


_feminine_stems, _masculine_stems = partial(_stems, _FEMININE, r"\1"), partial(_stems, _MASCULINE, r"\1\2")


def _womens_stems(records: Records) -> Array:
    family = records.naming_fields[1]
    return pick(family.values.derived(_feminine_stems), family.codes[0], 0)


def _mens_stems(records: Records) -> Array:
    given, family = records.naming_fields
    spelt = np.append(given.values.derived(lengths) > 1, False).take(given.codes[0])
    return pick(family.values.derived(_masculine_stems), family.codes[0], 0) * ~spelt
