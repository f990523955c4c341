"""Statistics of what rows have in common: repeated fields, filler, busy addresses, words and terms."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from daqs_cli.arrays import Array, encode
from daqs_cli.hashing import hash_strings, mix
from daqs_cli.match.prepare.fields import Field
from daqs_cli.match.prepare.partitions import Occurrences, OnePartition, Partitions, count_values
from daqs_cli.match.prepare.records import Filler, Records
from daqs_cli.strings import total_bytes
from daqs_cli.threads import parallel_map
from daqs_cli.types.address.parsing import ADDRESS_FIELDS
from daqs_cli.types.filler import fewest_rows, under_many_names
from daqs_cli.types.frequencies import NO_COUNTS, Corpus, ValueCounts
from daqs_cli.types.measure import first_characters
from daqs_cli.types.terms import TERM_BITS, goes_by_words, holders_of, terms_of

SPELLINGS_PER_ENTITY = 2  # so many names at an address may still be one person and a typo
# Two fields are one fact if they are equal in this share of the rows that have both, and in this many.
REPEATING_SHARE, FEWEST_REPEATS = 0.8, 5
NAME_PREFIX_LETTERS = 2  # most misspellings of a name keep these, and most strangers' names do not


@dataclass(frozen=True)
class RepeatedFields:
    """Fields that say what another says, such as one number under two headers. They only fill its gaps."""

    repeats: dict[str, str]  # for each such field, the other

    @classmethod
    def fit(cls, partitions: Partitions[Records], layout: Records) -> "RepeatedFields":
        def rank(field: Field) -> tuple[bool, float, str]:
            return field.name != layout.named_by, field.measure.m_different, field.name

        # Parts of names and addresses are sorted out as they are read.
        names = [
            f.name for f in sorted(layout.fields, key=rank) if not f.measure.pooled and not f.measure.initials
        ]
        pairs = list(combinations(names, 2))
        counts = np.sum(partitions.collect(partial(_equal_and_filled, pairs)), axis=0) if pairs else []
        repeats: dict[str, str] = {}
        for (kept, other), (equal, filled) in zip(pairs, counts, strict=True):
            if kept not in repeats and equal >= max(REPEATING_SHARE * filled, FEWEST_REPEATS):
                repeats.setdefault(other, kept)
        return cls(repeats)

    def apply(self, records: Records) -> Records:
        fields = {field.name: field for field in records.fields}
        for name, kept in self.repeats.items():
            other = fields.pop(name)
            gaps = np.flatnonzero((fields[kept].codes[0] < 0) & (other.codes[0] >= 0))
            fields[kept] = fields[kept].with_values(gaps, other.values.strings.take(other.codes[0, gaps]))
        return replace(records, fields=list(fields.values()))


def _equal_and_filled(pairs: list[tuple[str, str]], records: Records) -> list[tuple[int, int]]:
    wanted = {name for pair in pairs for name in pair}
    hashes = {field.name: field.first_hashes for field in records.fields if field.name in wanted}
    counts = []
    for one, other in pairs:
        filled = np.minimum(hashes[one], hashes[other]) > 0
        counts.append((int((filled & (hashes[one] == hashes[other])).sum()), int(filled.sum())))
    return counts


@dataclass(frozen=True)
class FillerValues:
    """Values that stand beside many unrelated names, such as a shop's own phone. They are blanked."""

    found: list[Filler]  # commonest first

    @classmethod
    def fit(cls, partitions: Partitions[Records], layout: Records) -> "FillerValues":
        fields = _may_hold_filler(layout)
        if not fields:
            return cls([])
        shards = partitions.by_value(_values_with_names)
        histograms = shards.collect(lambda listed: [np.bincount(each.rows) for each in listed])
        least_rows = [
            fewest_rows(_rows_per_value(some), field.measure.filler_share or 0)
            for field, *some in zip(fields, *histograms, strict=True)
        ]
        shared = shards.collect(lambda listed: parallel_map(_shared, zip(listed, least_rows, strict=True)))
        hashes = {field.name: np.concatenate(some) for field, *some in zip(fields, *shared, strict=True)}
        rows: Counter[tuple[str, str]] = sum(partitions.collect(partial(_rows_holding, hashes)), Counter())
        found = [Filler(field, value, count) for (field, value), count in rows.items()]
        return cls(sorted(found, key=lambda filler: (-filler.rows, filler.field, filler.value)))

    def apply(self, records: Records) -> Records:
        def blanked(field: Field) -> Field:
            values = [filler.value for filler in self.found if filler.field == field.name]
            if not values:
                return field
            is_filler = np.append(np.isin(field.values.hashes, hash_strings(pa.array(values))), False)
            return replace(field, codes=np.where(is_filler[field.codes], -1, field.codes))

        return replace(records, fields=list(map(blanked, records.fields)), filler=self.found)


def _may_hold_filler(records: Records) -> list[Field]:
    return [field for field in records.fields if records.surname and field.measure.filler_share is not None]


def _short_hashes(hashes: Array, codes: Array) -> Array:
    """31 bits of the hash for each code; -1 where the value is missing."""
    return np.append((hashes >> np.uint64(33)).astype(np.int32), np.int32(-1))[codes]


def _values_with_names(records: Records) -> list[Occurrences]:
    assert records.surname
    prefixes = first_characters(NAME_PREFIX_LETTERS)(records.surname.values.strings)
    names = _short_hashes(hash_strings(prefixes), records.surname.codes[0])
    return parallel_map(lambda field: field.occurrences(names), _may_hold_filler(records))


def _rows_per_value(histograms: list[Array]) -> Array:
    return np.concatenate([np.repeat(np.arange(1, len(values)), values[1:]) for values in histograms])


def _shared(job: tuple[Occurrences, float]) -> Array:
    """The hashes of the values that have this many rows or more, under many names."""
    values, least_rows = job
    suspect = values.rows >= least_rows
    return values.hashes[under_many_names(values.codes, values.details, values.rows, suspect)]


def _rows_holding(hashes: dict[str, Array], records: Records) -> Counter[tuple[str, str]]:
    rows: Counter[tuple[str, str]] = Counter()
    for field in records.fields:
        if len(wanted := hashes.get(field.name, ())):
            codes = np.flatnonzero(np.isin(field.values.hashes, wanted))
            values, counts = field.values.strings.take(codes).to_pylist(), field.rows_per_value()[codes]
            rows.update({(field.name, value): int(n) for value, n in zip(values, counts, strict=True)})
    return rows


@dataclass(frozen=True)
class Occupancy:
    """How many surnames share each address. An office or a care home says little about who is meant."""

    surnames: ValueCounts  # by the hash of the address

    @classmethod
    def fit(cls, partitions: Partitions[Records], layout: Records) -> "Occupancy":
        def listing(records: Records) -> list[Occurrences]:
            _, addresses, surnames = _residents(records)
            return [Occurrences.of(addresses, surnames)]

        least = SPELLINGS_PER_ENTITY + 2  # fewer come to 0 bits
        return cls(*count_values(partitions, listing, Occurrences.distinct_details, least))

    def apply(self, records: Records) -> Records:
        rows, addresses, _ = _residents(records)
        busy = self.surnames.lists(addresses)
        rows, addresses, bits = rows[busy], addresses[busy], np.zeros(len(records), np.float32)
        bits[rows] = np.log2(self.surnames.count(addresses) - SPELLINGS_PER_ENTITY)
        return replace(records, occupancy=bits)


def _residents(records: Records) -> tuple[Array, Array, Array]:
    """The rows that have a surname and a street, with a hash of the address and of the surname of each."""
    surname, street = records.surname or records.name_field, records.field("street")
    if not (surname and street):
        return np.zeros(0, int), np.zeros(0, np.uint64), np.zeros(0, np.int32)
    rows = np.flatnonzero((street.codes[0] >= 0) & (surname.codes[0] >= 0))
    address = sum(field.first_hashes for field in records.fields if field.name in ADDRESS_FIELDS)
    return rows, mix(np.asarray(address)[rows]), _short_hashes(surname.values.hashes, surname.codes[0, rows])


@dataclass(frozen=True)
class TextCounts:
    """For each field of text, how many of its distinct values hold each word and each term."""

    corpora: dict[str, Corpus]

    @classmethod
    def fit(cls, partitions: Partitions[Records], layout: Records) -> "TextCounts":
        names = [field.name for field in layout.fields if field.measure.wordy]
        return cls({name: _corpus(partitions, name) for name in names})

    def apply(self, records: Records) -> Records:
        def with_corpus(field: Field) -> Field:
            return field.afresh(self.corpora[field.name]) if field.name in self.corpora else field

        return replace(records, fields=list(map(with_corpus, records.fields)))


def _corpus(partitions: Partitions[Records], name: str) -> Corpus:
    if isinstance(partitions, OnePartition) and (field := partitions.whole.field(name)).values.by_words:
        holders = field.values.terms.holders  # which matching has counted
        return Corpus(len(field.values), NO_COUNTS, holders * (holders > 1), by_words=True)
    # Each distinct value is first brought to one place, so that its words count once.
    texts = partitions.by_value(partial(_texts, name)).map(lambda listed: listed[0].details.unique())
    size = sum(texts.collect(len))
    by_words = goes_by_words(size, sum(texts.collect(total_bytes)))
    # One holder is weighed like none.
    words, terms = count_values(texts, partial(_words_and_terms, by_words), least=2)
    return Corpus(size, words, terms.count(np.arange(1 << TERM_BITS, dtype=np.uint64)), by_words)


def _texts(name: str, records: Records) -> list[Occurrences]:
    field = records.field(name)
    assert field
    codes = np.flatnonzero(field.rows_per_value())
    return [Occurrences(field.values.hashes, codes, field.values.strings.take(codes))]


def _words_and_terms(by_words: bool, texts: pa.Array) -> list[Occurrences]:
    worded = texts[:0] if by_words else texts  # else the terms stand for the words
    codes, vocabulary = encode(pc.split_pattern(worded, " ").flatten())
    words = hash_strings(vocabulary)
    holders = holders_of(terms_of(texts, by_words))
    terms = np.arange(len(holders), dtype=np.uint64)
    return [Occurrences.counted(words, np.bincount(codes)), Occurrences.counted(terms, holders)]
