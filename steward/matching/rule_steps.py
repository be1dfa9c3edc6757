"""The steps that a team states itself: conditions that must all hold, or a weighted average."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from steward.fields.email import is_team_inbox
from steward.fields.flags import read_flag
from steward.fields.values import clean_values
from steward.matching.candidates import Key, in_blocks_over, pairs_by_keys, pairs_within
from steward.matching.cleaned import CleaningSettings
from steward.matching.columns import MISSING, Column, Floats, Ints, Mask, distinct, pack, unpack
from steward.matching.features import feature_of, split_cell
from steward.matching.measures import distance, similarity, sound_of
from steward.matching.shared_values import ignored_keys
from steward.model.pairs import Caution, Pair, weight_of
from steward.model.records import Record
from steward.rules import EQUALITY_METHODS, Condition, ConditionsStep, Term, WeightedStep, terms_of

RuleStep = ConditionsStep | WeightedStep

_MOST_PAIRS = 3_000_000
_CAPS = (2400, 500, 100, 40)
_ALL_PAIRS_OF_EQUALS = 100
_NEIGHBOURS = 3
_ROUNDING = 1e-6
_SURE, _EVEN = 10.0, 0.0


class RuleMatcher:
    """Applies a team's own steps to records. `notes` says where a step could not compare every pair."""

    def __init__(
        self, records: Sequence[Record], settings: CleaningSettings, shared: Mapping[str, Iterable[str]]
    ) -> None:
        self._records, self._kind, self._rules = records, settings.kind, settings.rules
        self._own_types = settings.comparable
        self._ignored = ignored_keys(shared, settings.rules)
        self._columns: dict[Term, Column] = {}
        self.notes: list[str] = []

    def find(self, step: RuleStep, number: int) -> list[Pair]:
        """Return the pairs that a step merges or asks about. `number` is its position among the steps."""
        left, right = unpack(self._candidates(step))
        if isinstance(step, ConditionsStep):
            for condition in sorted(step.conditions, key=_cost):
                met = self.meets(condition, left, right)
                left, right = left[met], right[met]
            sure = np.full(len(left), step.then == "merge")
            weights = np.where(sure, _SURE, _EVEN)
        else:
            left, right, score = self.weighted(step, left, right, step.review_at)
            sure = (score >= step.merge_at - _ROUNDING) & (step.then == "merge")
            weights = np.fromiter(map(weight_of, np.clip(score, 0.001, 0.999).tolist()), float).round(3)
        ids = np.array([record.id for record in self._records])
        ends = np.sort([ids[left], ids[right]], axis=0)
        return [
            Pair(one, other, weight, Caution.NONE if merges else Caution.THIN, step.name, number, direct=True)
            for one, other, weight, merges in zip(*ends.tolist(), weights.tolist(), sure.tolist(), strict=True)
        ]

    def meets(self, condition: Condition, left: Ints, right: Ints) -> Mask:
        """Return which pairs of rows meet a condition."""
        if condition.max_distance is not None:
            return self.distances(condition, left, right) <= condition.max_distance + _ROUNDING
        return self.similarities(condition, left, right) >= (condition.min_similarity or 1) - _ROUNDING

    def weighted(self, step: WeightedStep, left: Ints, right: Ints, at_least: float) -> tuple[Ints, Ints, Floats]:
        """Return the pairs whose weighted average reaches `at_least`, and that average. A blank field scores 0."""
        total = math.fsum(term.weight for term in step.fields)
        reachable = np.ones(len(left))
        for term in sorted(step.fields, key=_cost):
            reachable -= term.weight / total * (1 - self.similarities(term, left, right))
            hopeful = reachable >= at_least - _ROUNDING
            left, right, reachable = left[hopeful], right[hopeful], reachable[hopeful]
        return left, right, reachable

    def similarities(self, term: Term, left: Ints, right: Ints) -> Floats:
        """Return the highest similarity between each pair's values, or 0 where one is blank."""
        return np.fmax.reduce([np.zeros(len(left)), *self._measure(term, left, right, as_distance=False)])

    def distances(self, term: Term, left: Ints, right: Ints) -> Floats:
        """Return the lowest distance between each pair's values, or infinity where one is blank."""
        return np.fmin.reduce([np.full(len(left), np.inf), *self._measure(term, left, right, as_distance=True)])

    def column(self, term: Term) -> Column:
        """Return the records' values as a condition or a weighted field compares them."""
        if term not in self._columns:
            known: dict[tuple[str, ...], tuple[str, ...]] = {}
            cells = []
            for record in self._records:
                cell = record.values.get(term.field, "")
                if term.verified:
                    # The flag speaks for a record's main address only.
                    cell = "".join(split_cell(cell)[:1]) if read_flag(record.values.get("email_verified", "")) else ""
                context = (cell, record.values.get("country", ""), record.source)
                if context not in known:
                    known[context] = self._values(term, cell, record)
                cells.append(known[context])
            self._columns[term] = Column.of_several(cells)
        return self._columns[term]

    def _measure(self, term: Term, left: Ints, right: Ints, as_distance: bool) -> Iterator[Floats]:
        """Yield the measure for each pairing of the two records' values, with NaN where either is blank."""
        column = self.column(term)
        for one_slot, other_slot in itertools.product(range(column.width), repeat=2):
            one, other = column.slots[left, one_slot], column.slots[right, other_slot]
            present = (one != MISSING) & (other != MISSING)
            value_pairs, where = np.unique(pack(one[present], other[present]), return_inverse=True)
            values = (column.values[codes] for codes in unpack(value_pairs))
            measured = np.full(len(left), np.nan)
            measured[present] = (distance if as_distance else similarity)(term.method, *values)[where]
            yield measured

    def _values(self, term: Term, cell: str, record: Record) -> tuple[str, ...]:
        field = self._kind.fields.get(term.field)
        if term.field in self._rules.not_cleaned:
            values = list(split_cell(cell)) if field and field.several else [cell]
        else:
            field_type = field.type if field else self._own_types.get(term.field, "text")
            values = clean_values(term.field, field_type, cell, record, not self._rules.subdomains_are_one_account)
        if term.part != "domain":
            values = [value for value in values if not self._is_ignored(term.field, value)]
        if term.part:
            values = [value.rpartition("@")[0 if term.part == "mailbox" else 2] for value in values]
        values = [value[: term.first][-(term.last or 0) :] for value in values]
        if term.method in ("soundex", "metaphone"):
            values = [sound_of(term.method, value) for value in values if value]
        return tuple(dict.fromkeys(filter(None, values)))

    def _is_ignored(self, field: str, value: str) -> bool:
        if field == "email" and self._kind.is_of_people and is_team_inbox(value):
            return value not in self._rules.trusted_values.get(field, ())
        return value in self._ignored.get(feature_of(field), ())

    def _candidates(self, step: RuleStep) -> Ints:
        terms = terms_of(step)
        equal = [term for term in terms if term.method in EQUALITY_METHODS] if isinstance(step, ConditionsStep) else []
        rows, blocks = self._blocks(equal)
        if len(equal) == len(terms):
            # Equality is transitive, so in a huge block a chain of pairs joins everyone.
            return distinct(pairs_within(blocks, _ALL_PAIRS_OF_EQUALS, rows, _NEIGHBOURS))
        sizes = np.bincount(blocks)
        cap = next((cap for cap in _CAPS if (sizes[sizes <= cap] ** 2).sum() // 2 <= _MOST_PAIRS), _CAPS[-1])
        found = [pairs_within(blocks, cap, rows)]
        crowded = in_blocks_over(cap, blocks)
        if crowded.any():
            found += self._loosely_alike([term for term in terms if term not in equal], rows[crowded], blocks[crowded])
            self.notes.append(
                f"Step “{step.name}”: {len(np.unique(rows[crowded])):,} records are in a block too large to compare "
                "in full. Each was compared only with those whose values start, end or sound the same. "
                "An exact or phonetic condition makes the blocks smaller."
            )
        return distinct(np.concatenate(found))

    def _blocks(self, equal: list[Term]) -> tuple[Ints, Ints]:
        """Return rows and their block numbers. A row with several emails is in several blocks."""
        rows, blocks = np.arange(len(self._records)), np.zeros(len(self._records), np.int64)
        for term in equal:
            slots = self.column(term).slots[rows]
            entry, slot = np.nonzero(slots != MISSING)
            rows, blocks = rows[entry], np.unique(pack(blocks[entry], slots[entry, slot]), return_inverse=True)[1]
        return rows, blocks

    def _loosely_alike(self, terms: list[Term], rows: Ints, blocks: Ints) -> Iterator[Ints]:
        forms = (
            str,
            lambda value: value[: max(3, len(value) // 3)],
            lambda value: value[-max(3, len(value) // 3) :],
            lambda value: sound_of("soundex", value),
        )
        keys = []
        for term, form in itertools.product(terms, forms):
            codes = self.column(term).derive(form).codes[rows]
            within_block = np.unique(pack(blocks, codes + 1), return_inverse=True)[1]
            keys.append(Key(term.field, np.where(codes == MISSING, MISSING, within_block)))
        # Rows that are the same throughout must meet, however many they are.
        whole = np.unique(np.array([key.codes for key in keys[:: len(forms)]]), axis=1, return_inverse=True)[1]
        for pairs in (pairs_within(whole, 0, neighbours=_NEIGHBOURS), *pairs_by_keys(keys, _CAPS[-1])):
            one, other = (rows[side] for side in unpack(pairs))
            yield pack(np.minimum(one, other), np.maximum(one, other))[one != other]


def _cost(term: Term) -> int:
    return 0 if term.method in EQUALITY_METHODS else 2 if term.method == "affine_gap" else 1
