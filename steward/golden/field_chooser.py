"""Choosing one field's value among an entity's records.

Each of these only breaks the ties of those before it: still in its source, human-entered, source precedence, verified,
the field's rule, newest. The default rule, `current`, may then prefer a better spelling, email or phone.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from steward.fields.consent import says_opted_out
from steward.fields.text import fold
from steward.fields.values import standard_form
from steward.golden.contacts import EntityContext, best_email, best_phone, verified_at
from steward.golden.events import events
from steward.golden.record_ranker import RecordRanker
from steward.golden.sort_keys import sort_keys
from steward.golden.spellings import best_spelling, has_spellings
from steward.golden.values import CandidateValue, GoldenValue, Pick, candidates_of, distinct, filled_cells
from steward.model.kinds import OTHERS, Field
from steward.model.records import SEPARATOR, Record
from steward.rules.survivorship import FieldRule, Survivorship

BY_DATE = ("current", "newest")
COLLECTING = ("all", "append")

_Criterion = tuple[str, Callable[[Sequence[CandidateValue]], Sequence[Any]]]
"""The reason to show where it decides, and what gives each candidate its sort key."""


class FieldChooser:
    """Applies one field's rule. Records and candidates are given to it newest first."""

    def __init__(self, field: Field, rule: FieldRule, rules: Survivorship, ranker: RecordRanker) -> None:
        self.field, self.rule = field, rule
        self._source_column, self._typed_in = rules.source_column, rules.human_entered.get(field.name)
        self._precedence: list[_Criterion] = []
        if self._typed_in:
            self._precedence.append(("human-entered", self._human_entered_keys))
        if rule.sources:
            self._precedence.append(("preferred source", self._preferred_source_keys))
        # The default rule weighs an email's own verification itself.
        if rule.prefer_verified and (rule.verified_by or (field.name == "email" and rule.rule != "current")):
            self._precedence.append(("verified", self._verified_keys))
        self._criteria = list(self._precedence)
        if field.type == "name" and rule.rule in BY_DATE:
            self._criteria.append(("more than an initial", _more_than_an_initial_keys))
        if rule.rule not in (*BY_DATE, *COLLECTING):
            self._criteria.append((rule.rule.replace("_", " "), partial(sort_keys, rule.rule, field, ranker)))
        newest: _Criterion = ("newest", partial(sort_keys, "newest", field, ranker))
        self._every_criterion = [_IN_SOURCE, *self._criteria, newest]
        self._refines = rule.rule == "current" and (field.name in OTHERS or has_spellings(field))
        self.ranks_by_date = rule.rule in BY_DATE and not self._criteria
        self.takes_newest = self.ranks_by_date and not (self._refines or field.name in OTHERS or field.is_consent)
        """Whether the newest real value survives, and the others have no bearing."""

    def choose(self, records: Sequence[Record], context: EntityContext) -> GoldenValue | None:
        """Return the surviving value, or None if no record has one. Filler survives only if there is nothing else."""
        field, rule = self.field, self.rule
        if rule.rule == "append":
            collected = events(field, records, rule.dated_by)
            return GoldenValue(collected, "appended", records[0]) if collected else None
        candidates = candidates_of(field, records) or filled_cells(field, records)[:1]
        if not candidates:
            return None
        ranked = self.rank(candidates)
        if rule.rule == "all" and len(values := distinct(field, ranked).values()) > 1:
            return GoldenValue(SEPARATOR.join(map(self.written, values)), "all values", ranked[0].record)
        winner, why = self.refine(ranked, context)
        if context.needs_reasons and not why:
            why = self.explain(candidates)[1]
        return GoldenValue(self.written(winner), why, winner.record)

    def rank(self, candidates: list[CandidateValue]) -> list[CandidateValue]:
        """Return the candidates, best first."""
        # Most often they are in that order already.
        for _, keys_of in self._criteria if len(candidates) > 1 else ():
            if (keys := keys_of(candidates)) != sorted(keys, reverse=True):
                return [each for _, each in self._sorted(candidates)]
        return candidates

    def explain(self, candidates: Sequence[CandidateValue]) -> Pick:
        """Return the candidate that ranks first, and what puts it ahead of the best other value."""
        if len(candidates) == 1:
            return candidates[0], "only value"
        (our_keys, winner), *rest = self._sorted(candidates)
        for their_keys, rival in rest:
            if rival.value != winner.value:
                compared = zip(self._every_criterion, our_keys, their_keys, strict=True)
                tie = "listed first" if rival.record is winner.record else "fullest record"
                why = next((reason for (reason, _), ours, theirs in compared if ours != theirs), tie)
                return winner, "latest import" if why == "newest" and not winner.record.as_of else why
        return winner, "all agree"

    def refine(self, ranked: list[CandidateValue], context: EntityContext) -> Pick:
        """Return the first candidate or, under the default rule, a better one of equal precedence."""
        if not self._refines or len(ranked) == 1:
            return ranked[0], ""
        for _, keys_of in [_IN_SOURCE, *self._precedence] if context.records[-1].retired else self._precedence:
            keys = keys_of(ranked)
            ranked = [each for each, key in zip(ranked, keys, strict=True) if key == keys[0]]
        if len(ranked) == 1:
            return ranked[0], ""
        if self.field.name == "email":
            return best_email(self.field, self.rule, ranked, context)
        if self.field.name == "phone":
            return best_phone(self.field, ranked, context)
        return best_spelling(self.field, ranked, context.records)

    def others(self, survivor: GoldenValue, records: Sequence[Record]) -> str:
        """Return the records' emails or phones besides the survivor, each once."""
        field, candidates = self.field, candidates_of(self.field, records)
        is_cleared = not survivor.value  # whoever clears the field wants no such value to go out
        if is_cleared or self.rule.rule in COLLECTING or all(each.value == survivor.value for each in candidates):
            return ""
        others = distinct(field, candidates)
        others.pop(CandidateValue(survivor.value, survivor.record or candidates[0].record).key(field), None)
        return SEPARATOR.join([self.written(each) for each in others.values() if each.value != survivor.value])

    def written(self, candidate: CandidateValue) -> str:
        """Return a candidate's value, in standard form if the rule asks for that."""
        value = candidate.value
        return standard_form(self.field.type, value, candidate.record) if self.rule.standardise else value

    def _sorted(self, candidates: Sequence[CandidateValue]) -> list[tuple[tuple[Any, ...], CandidateValue]]:
        keys = zip(*[keys_of(candidates) for _, keys_of in self._every_criterion], strict=True)
        return sorted(zip(keys, candidates, strict=True), key=lambda each: each[0], reverse=True)

    def _human_entered_keys(self, candidates: Sequence[CandidateValue]) -> list[bool]:
        sources = self._typed_in or ()
        return [source_place(each.record, sources, self._source_column) < len(sources) for each in candidates]

    def _preferred_source_keys(self, candidates: Sequence[CandidateValue]) -> list[int]:
        return [-source_place(each.record, self.rule.sources, self._source_column) for each in candidates]

    def _verified_keys(self, candidates: Sequence[CandidateValue]) -> list[tuple[bool, str]]:
        return [verified_at(self.field, self.rule, each) for each in candidates]


def strictest_consent(name: str, records: Sequence[Record]) -> GoldenValue:
    """Return a consent field's newest refusal, or else its newest cell. At least one of the records must have one."""
    holders = [record for record in records if name in record.values]
    refusing = next((record for record in holders if says_opted_out(record.values[name])), None)
    rule = "strictest" if refusing else "only value" if len(holders) == 1 else "all agree"
    return GoldenValue((refusing or holders[0]).values[name], rule, refusing or holders[0])


def source_place(record: Record, sources: Sequence[str], source_column: str | None) -> int:
    """Return the position of a record's source among `sources`, or their number if it is none of them."""
    names = (record.source, record.as_written.values.get(source_column or ""))
    return next((place for place, source in enumerate(sources) if source in names), len(sources))


def _in_source_keys(candidates: Sequence[CandidateValue]) -> list[bool]:
    return [not each.record.retired for each in candidates]


def _more_than_an_initial_keys(candidates: Sequence[CandidateValue]) -> list[bool]:
    return [_is_more_than_an_initial(each.value) for each in candidates]


@lru_cache(maxsize=65536)
def _is_more_than_an_initial(name: str) -> bool:
    return len(fold(name)) > 1


_IN_SOURCE: _Criterion = ("still in its source", _in_source_keys)
