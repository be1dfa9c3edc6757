"""A workspace's cleaned values, in a form that can be stored and brought up to date."""

import dataclasses
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from steward.fields.version import reading_version
from steward.matching import features as features_module
from steward.matching.cells import SourceCells
from steward.matching.columns import MISSING, Column, Ints, Strings, Vocabulary
from steward.matching.features import Features, extract
from steward.model import sources
from steward.model.kinds import Kind
from steward.model.packed_records import PackedCells
from steward.model.records import RecordBatch
from steward.rules import Matching, cleaning
from steward.standardise import replacing
from steward.standardise.replacing import Replacer
from steward.support.progress import Progress, part_of, silent


@dataclass(frozen=True)
class CleaningSettings:
    """All that decides how records are cleaned and compared."""

    kind: Kind
    own_types: Mapping[str, str]
    """The type of each column that keeps its own header."""
    rules: Matching
    replacer: Replacer = dataclasses.field(default_factory=Replacer)

    @property
    def comparable(self) -> dict[str, str]:
        """Return the type of each own column that can be compared, by its header."""
        return {header: each for header, each in self.own_types.items() if each in ("text", "identifier")}

    @property
    def fields(self) -> list[str]:
        """Return the names of all the fields to clean."""
        return [*self.kind.fields, *self.comparable]

    @property
    def fingerprint(self) -> str:
        """Return a hash of the settings and the cleaning code. Values stored under another are cleaned again."""
        used = {"not_compared", "not_cleaned", "trusted_values", "subdomains_are_one_account"}
        code = reading_version(features_module, sources, replacing, cleaning)
        described = [self.kind.name, self.comparable, self.rules.model_dump_json(include=used), code]
        replaced = json.dumps(self.replacer.only(self.fields).final, sort_keys=True)
        return hashlib.sha256(json.dumps([described, replaced]).encode()).hexdigest()


@dataclass(frozen=True)
class Cleaned:
    """The cleaned values of some records, in the order of `ids`."""

    ids: Ints
    features: Features
    filled_fields: frozenset[str]

    @classmethod
    def of(cls, batches: Iterable[RecordBatch], settings: CleaningSettings, progress: Progress = silent) -> "Cleaned":
        """Clean batches of records, and return their values."""
        written = SourceCells(map(settings.replacer.batch, batches), settings.fields)
        filled = frozenset(field for field, cells in written.fields.items() if any(cells.distinct))
        return cls(written.ids, extract(written, settings.kind, settings.comparable, settings.rules, progress), filled)

    @classmethod
    def of_packed(
        cls, settings: CleaningSettings, records: int, packed: Iterable[PackedCells], progress: Progress
    ) -> "Cleaned":
        """Clean the packed cells of so many `records`, and return their values."""

        def batches() -> Iterator[RecordBatch]:
            read = 0
            for each in packed:
                progress("Cleaning values", 0.4 * read / records)
                batch = each.unpacked(settings.fields)
                read += len(batch.ids)
                yield batch

        return cls.of(batches(), settings, part_of(progress, 0.4, 1))

    def updated(self, newer: "Cleaned") -> "Cleaned":
        """Return a copy with the records of `newer` added, or put in place of their earlier values."""
        kept = np.flatnonzero(~np.isin(self.ids, newer.ids))
        joined = cache(_joined)
        features = {}
        for name, old in self.features.items():
            new = newer.features[name]
            vocabulary, old_codes, new_codes = joined(old.vocabulary, new.vocabulary)
            slots = np.full((len(kept) + len(newer.ids), max(old.width, new.width)), MISSING, np.int32)
            slots[: len(kept), : old.width] = old_codes[old.slots[kept]]
            slots[len(kept) :, : new.width] = new_codes[new.slots]
            features[name] = Column(vocabulary, slots)
        ids = np.concatenate([self.ids[kept], newer.ids])
        return replace(self, ids=ids, features=features, filled_fields=self.filled_fields | newer.filled_fields)

    def to_parts(self) -> dict[str, bytes]:
        """Return the values as named blobs to store."""
        vocabularies = list(dict.fromkeys(column.vocabulary for column in self.features.values()))
        index = {
            "filled": sorted(self.filled_fields),
            "features": {name: vocabularies.index(column.vocabulary) for name, column in self.features.items()},
        }
        parts = {"index": json.dumps(index).encode(), "ids": self.ids.astype("<i4").tobytes()}
        parts |= {f"values {n}": json.dumps(each.values.tolist()).encode() for n, each in enumerate(vocabularies)}
        filled = {name: column for name, column in self.features.items() if len(column.values) > 1}
        return parts | {f"codes {name}": column.slots.astype("<i4").tobytes() for name, column in filled.items()}

    @classmethod
    def from_parts(cls, parts: Mapping[str, bytes]) -> "Cleaned":
        """Return the values that `to_parts` stored."""
        index, ids = json.loads(parts["index"]), np.frombuffer(parts["ids"], "<i4")
        vocabulary = cache(lambda number: Vocabulary(np.array(json.loads(parts[f"values {number}"]), object)))
        features = {}
        for name, number in index["features"].items():
            stored = parts.get(f"codes {name}")
            codes = np.frombuffer(stored, "<i4") if stored else np.full(len(ids), MISSING, np.int32)
            features[name] = Column(vocabulary(number), codes.reshape(len(ids), -1))
        return cls(ids, features, frozenset(index["filled"]))


def _joined(old: Vocabulary, new: Vocabulary) -> tuple[Vocabulary, Ints, Ints]:
    """Return the union of two vocabularies, and what each one's codes become. It is quick when `new` is short."""
    unknown: Strings = new.values[:-1][old.codes_of(new.values[:-1]) == MISSING]
    at = np.searchsorted(old.values[:-1], unknown)
    both = Vocabulary(np.insert(old.values, at, unknown))
    old_codes = np.arange(len(old.values)) + np.cumsum(np.bincount(at, minlength=len(old.values)))
    old_codes[MISSING] = MISSING
    return both, old_codes, both.codes_of(new.values)
