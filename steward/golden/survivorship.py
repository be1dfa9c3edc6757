"""Making a golden record.

A lock beats every source, and the strictest consent wins. Among the sources' real values, each of these only breaks
the ties of those before it: still in its source, human-entered, source precedence, verified, the field's rule, newest.
The default rule is in `current`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, cast, get_args

from steward.fields.consent import says_opted_out
from steward.fields.dates import parse_date
from steward.fields.flags import read_flag
from steward.fields.text import fold
from steward.fields.values import blanks_of, standard_form
from steward.golden.choices import best_first, keys_for, newest_first
from steward.golden.contacts import Circumstances, SharedContacts
from steward.golden.current import current_value, is_judged
from steward.golden.events import events
from steward.golden.name_parts import ARRANGED, rearranged
from steward.golden.units import records_for_unit
from steward.golden.values import (
    ABOUT_THE_EMAIL,
    NAME_PARTS,
    OTHERS,
    CandidateValue,
    Golden,
    GoldenValue,
    Pick,
    distinct,
    offers_of,
    others_than,
)
from steward.model.decisions import Lock
from steward.model.kinds import Field
from steward.model.records import SEPARATOR, Record
from steward.rules.survivorship import BestRecord, FieldRule, Policy, Survivorship, ValueType

_LEADS = {"address": "address", "job": "company"}
_COLLECTING = ("all", "append")
_BY_DATE = ("current", "newest")
_NONE_SHARED = SharedContacts()


def value_type(field: Field) -> ValueType:
    """The type under which a field's rule can be set."""
    if field.unit == "address":
        return "address"
    return cast(ValueType, field.type) if field.type in get_args(ValueType) else "text"


class GoldenBuilder:
    def __init__(
        self,
        fields: Mapping[str, Field],
        rules: Survivorship,
        policy: Policy,
        shared: SharedContacts | None = _NONE_SHARED,
    ) -> None:
        """`shared` is None where the entities are not people."""
        self.shared = shared
        self.fields, self._base, self._policy = fields, rules, policy
        self.source_column = rules.source_column
        self._best = policy.best_record or rules.best_record or BestRecord()
        self._rules = {
            name: policy.own_rule(name, value_type(field)) or rules.own_rule(name, value_type(field)) or FieldRule()
            for name, field in fields.items()
        }
        self._appended = {
            name for name, rule in self._rules.items() if rule.rule == "append" and not fields[name].is_consent
        }
        self._unit_of = {name: field.unit for name, field in fields.items() if self._keeps_to_its_unit(field)}
        self._arranges_names = all(self._rules[name].rule == "current" for name in ARRANGED if name in fields)
        self.has_default_rules = not (policy.sources or rules.human_entered) and all(
            rule == FieldRule() for rule in self._rules.values()
        )

    def units(self) -> list[list[Field]]:
        """The fields that survive together."""
        members = [[self.fields[name] for name, each in self._unit_of.items() if each == unit] for unit in _LEADS]
        return [fields for fields in members if fields]

    def in_view(self, records: Sequence[Record]) -> list[Record]:
        """Those of the policy's sources."""
        chosen = self._policy.sources
        return [each for each in records if self._place_in(chosen, each) < len(chosen)] if chosen else list(records)

    def has_own_rule(self, name: str) -> bool:
        """Whether a steward's rule, and not only which is newest, chooses a field's value."""
        rule = self._rules[name]
        is_usual = rule.rule in _BY_DATE and rule == FieldRule(rule=rule.rule, standardise=rule.standardise)
        return not is_usual or name in self._base.human_entered

    def standardises(self, name: str) -> bool:
        return self._rules[name].standardise

    def company(self, records: Sequence[Record]) -> str:
        """The surviving company alone, for when the rest is not needed."""
        ranked, known = newest_first(records), Circumstances(records, self.shared)
        chosen = self._choose(self.fields["company"], ranked, known) if "company" in self.fields else None
        return chosen.value if chosen else ""

    def phones(self, records: Sequence[Record]) -> dict[str, str]:
        """The surviving phone and the others alone, likewise."""
        field, ranked = self.fields["phone"], newest_first(records)
        chosen = self._choose(field, ranked, Circumstances(ranked, self.shared))
        found = {"phone": chosen} | self._others(field, ranked, chosen) if chosen else {}
        return {name: each.value for name, each in found.items()}

    def master(self, records: Sequence[Record]) -> Record:
        return best_first(self.in_view(records) or records, self._best)[0]

    def golden(self, records: Sequence[Record], locks: Mapping[str, Lock]) -> Golden:
        """By field, the surviving value. Fields with none are left out."""
        ranked = newest_first(self.in_view(records))
        golden: Golden = {}
        units, known = defaultdict(list), Circumstances(ranked, self.shared)
        names = {name for record in records for name in record.values} | self._appended
        if self._arranges_names and len(ranked) > 1 and (mended := rearranged(ranked)):
            golden |= self._choose_name(ranked, mended, known)
            names.difference_update(ARRANGED)
        for name in names - {"email"}:
            field = self.fields[name]
            if field.is_consent:
                golden[name] = _strictest(field, newest_first(records))
            elif name in self._unit_of and len(ranked) > 1:
                units[self._unit_of[name]].append(field)
            elif name not in ABOUT_THE_EMAIL and (chosen := self._choose(field, ranked, known)):
                golden[name] = chosen
        for unit, fields in units.items():
            golden |= self._choose_together(_LEADS[unit], fields, ranked, locks)
        if "email" in names:
            # Which address is current depends on the employer.
            employer = locks.get("company") or golden.get("company")
            if chosen := self._choose(
                self.fields["email"], ranked, known._replace(company=employer.value if employer else "")
            ):
                golden["email"] = chosen
        golden |= {name: GoldenValue(lock.value, "locked", None, lock) for name, lock in locks.items()}
        if "full_name" in self.fields and "full_name" not in locks:
            golden |= _name_from_parts(golden, locks)
        for name in OTHERS.keys() & golden.keys():
            golden |= self._others(self.fields[name], ranked, golden[name])
        return _about_the_email(ranked, golden.get("email")) | golden

    def _choose_name(
        self, ranked: list[Record], mended: Mapping[int, tuple[Record, str]], known: Circumstances
    ) -> Golden:
        """The name's parts, where some records have them in the wrong places."""
        arranged = [mended[each.id][0] if each.id in mended else each for each in ranked]
        as_imported, golden = {each.id: each for each in ranked}, {}
        for name in self.fields.keys() & set(ARRANGED):
            if (chosen := self._choose(self.fields[name], arranged, known)) and chosen.record:
                record = as_imported[chosen.record.id]
                if record.values.get(name) != chosen.record.values[name]:
                    stated = (each for each in ranked if each.values.get(name) == chosen.value)
                    chosen = chosen._replace(rule=mended[record.id][1], record=next(stated, record))
                else:
                    chosen = chosen._replace(record=record)
                golden[name] = chosen
        return golden

    def _choose(self, field: Field, ranked: list[Record], known: Circumstances) -> GoldenValue | None:
        rule = self._rules[field.name]
        if rule.rule == "append":
            collected = events(field, ranked, rule.dated_by)
            return GoldenValue(collected, "appended", ranked[0]) if collected else None
        holders = _holders(field, ranked)
        if not holders:
            return None
        cell = holders[0].values[field.name]
        if len(holders) == 1 and field.name not in OTHERS and not rule.standardise:
            return GoldenValue(cell, "only value", holders[0])
        offers, why = self._rank(field, offers_of(field, holders) or [CandidateValue(cell, holders[0])])
        if pick := self._current(field, offers, known):
            offers, why = [pick.offer], pick.why or why
        shown = list(distinct(field, offers).values()) if rule.rule == "all" else offers[:1]
        values = [standard_form(field.type, *offer) if rule.standardise else offer.value for offer in shown]
        return GoldenValue(SEPARATOR.join(values), "all values" if len(shown) > 1 else why, offers[0].record)

    def _current(self, field: Field, offers: list[CandidateValue], known: Circumstances) -> Pick | None:
        """The default rule's choice, among the offers that a steward's settings rank as high as the first."""
        rule = self._rules[field.name]
        if rule.rule != "current" or len(offers) == 1 or not is_judged(field):
            return None
        standings = list(zip(*(keys for _, keys in self._precedence(field, offers)), strict=True))
        equals = [offer for offer, standing in zip(offers, standings, strict=True) if standing == standings[0]]
        if field.name == "email" and rule.prefer_verified:
            known = known._replace(verified=partial(verified_at, field, rule))
        return current_value(field, equals, known)

    def _rank(self, field: Field, offers: list[CandidateValue]) -> tuple[list[CandidateValue], str]:
        """The offers, best first, and what put the first ahead of the best other value."""
        if len(offers) == 1:
            return offers, "only value"
        names, columns = zip(*self._criteria(field, offers), strict=True)
        ranked = sorted(zip(zip(*columns, strict=True), offers, strict=True), key=lambda each: each[0], reverse=True)
        best, winner = ranked[0]
        rival, other = next((each for each in ranked if each[1].value != winner.value), ranked[0])
        if other is winner:
            why = "all agree"
        else:
            tie = "listed first" if other.record is winner.record else "fullest record"
            why = next((name for name, ours, theirs in zip(names, best, rival, strict=True) if ours != theirs), tie)
        return [offer for _, offer in ranked], "latest import" if why == "newest" and not winner.record.as_of else why

    def _precedence(self, field: Field, offers: list[CandidateValue]) -> Iterator[tuple[str, Sequence[Any]]]:
        """What counts before the field's rule. The default rule weighs an email's own verification itself."""
        rule = self._rules[field.name]
        yield "still in its source", [not offer.record.retired for offer in offers]
        if typed_in := self._base.human_entered.get(field.name):
            yield "human-entered", [self._place_in(typed_in, offer.record) < len(typed_in) for offer in offers]
        if rule.sources:
            yield "preferred source", [-self._place_in(rule.sources, offer.record) for offer in offers]
        if rule.prefer_verified and (rule.verified_by or (field.name == "email" and rule.rule != "current")):
            yield "verified", [verified_at(field, rule, offer) for offer in offers]

    def _criteria(self, field: Field, offers: list[CandidateValue]) -> Iterator[tuple[str, Sequence[Any]]]:
        rule = self._rules[field.name]
        yield from self._precedence(field, offers)
        if field.type == "name" and rule.rule in _BY_DATE:
            yield "more than an initial", [len(fold(offer.value)) > 1 for offer in offers]
        if rule.rule not in (*_BY_DATE, *_COLLECTING):
            yield rule.rule.replace("_", " "), keys_for(rule.rule, field, offers, self._best)
        yield "newest", keys_for("newest", field, offers, self._best)

    def _choose_together(self, lead: str, unit: list[Field], ranked: list[Record], locks: Mapping[str, Lock]) -> Golden:
        field = self.fields.get(lead) or unit[0]
        cells = [CandidateValue(record.values.get(field.name, ""), record) for record in ranked]
        if self._rules[field.name].rule not in (*_BY_DATE, "oldest", "best_record"):
            # These rules judge the value itself, so a record without one cannot lead.
            cells = offers_of(field, ranked) or cells
        order = [offer.record for offer in self._rank(field, cells)[0]]
        fitting = records_for_unit(unit, order + [record for record in ranked if record not in order], locks)
        golden = {}
        for each in unit:
            offers = offers_of(each, fitting) or [
                CandidateValue(r.values[each.name], r) for r in _holders(each, fitting)
            ]
            if offers:
                winner = offers[0]
                rivals = offers_of(each, ranked) or offers
                (first, *_), why = self._rank(each, rivals)
                if first.value != winner.value:
                    why = (
                        f"goes with the {'address' if lead == 'address' else 'company'}"
                        if each is not field
                        else "only value"
                    )
                if each.type == "company":
                    # A typo in a short name looks like another employer, so every record may spell it.
                    offers = [winner, *(offer for offer in offers_of(each, order) if offer != winner)]
                if pick := self._current(each, offers, Circumstances(ranked, self.shared)):
                    winner, why = pick.offer, pick.why or why
                value = standard_form(each.type, *winner) if self._rules[each.name].standardise else winner.value
                golden[each.name] = GoldenValue(value, why, winner.record)
        return golden

    def _keeps_to_its_unit(self, field: Field) -> bool:
        """A field with a rule unlike its lead's, or that people type in one source, is chosen on its own."""
        lead = _LEADS.get(field.unit, "")
        rule, lead_rule = (self._rules.get(name, self._rules[field.name]) for name in (field.name, lead))
        has_own = any(field.name in each.fields for each in (self._base, self._policy)) and field.name != lead
        # Both rules that go by date choose the same record, so they never pull a unit apart.
        by_date = {"rule": lead_rule.rule} if rule.rule in _BY_DATE and lead_rule.rule in _BY_DATE else {}
        unlike = has_own and rule.model_copy(update={"standardise": lead_rule.standardise} | by_date) != lead_rule
        typed_alone = field.name != lead and field.name in self._base.human_entered
        return bool(lead) and lead_rule.rule not in _COLLECTING and not unlike and not typed_alone

    def _others(self, field: Field, ranked: list[Record], survivor: GoldenValue) -> Golden:
        offers, rule = offers_of(field, ranked), self._rules[field.name]
        # Whoever clears the field wants no such value to go out.
        if not (survivor.value and offers) or rule.rule in _COLLECTING:
            return {}
        others = others_than(field, CandidateValue(survivor.value, survivor.record or offers[0].record), offers)
        values = [standard_form(field.type, *offer) if rule.standardise else offer.value for offer in others]
        return {OTHERS[field.name]: GoldenValue(SEPARATOR.join(values), "all others")} if values else {}

    def _place_in(self, sources: Sequence[str], record: Record) -> int:
        names = (record.source, record.values.get(self._base.source_column or ""))
        return next((place for place, source in enumerate(sources) if source in names), len(sources))


def verified_at(field: Field, rule: FieldRule, offer: CandidateValue) -> tuple[bool, str]:
    """Whether a value is verified, and when: on the date given, or else on the record's own."""
    record = offer.record
    columns = (
        [rule.verified_by] if rule.verified_by else ["email_verified_at", "email_verified"] * (field.name == "email")
    )
    cells = [record.values[column] for column in columns if column in record.values]
    if not cells or not record.values.get(field.name, "").startswith(offer.value) or False in map(read_flag, cells):
        return False, ""
    moment = next(filter(None, (parse_date(cell, record.date_order) for cell in cells)), None)
    return (True, moment.isoformat()) if moment else (True, record.as_of) if any(map(read_flag, cells)) else (False, "")


def _name_from_parts(golden: Golden, locks: Mapping[str, Lock]) -> Golden:
    """The whole name, where no source gives one or a locked part outdates it."""
    if "full_name" in golden and not locks.keys().isdisjoint(NAME_PARTS):
        why = "from the locked name"
    elif "full_name" not in golden and "first_name" in golden and "last_name" in golden:
        why = "from the name's parts"
    else:
        return {}
    parts = (golden[name].value for name in NAME_PARTS if name in golden)
    return {"full_name": GoldenValue(" ".join(filter(None, parts)), why)}


def _holders(field: Field, records: Sequence[Record]) -> list[Record]:
    """Those with something in the field, other than the "null" that some systems write for a blank."""
    return [
        record
        for record in records
        if field.name in record.values and record.values[field.name] not in blanks_of(field.type)
    ]


def _strictest(field: Field, ranked: Sequence[Record]) -> GoldenValue:
    holders = [record for record in ranked if field.name in record.values]
    refusing = next((record for record in holders if says_opted_out(record.values[field.name])), None)
    rule = "strictest" if refusing else "only value" if len(holders) == 1 else "all agree"
    return GoldenValue((refusing or holders[0]).values[field.name], rule, refusing or holders[0])


def _about_the_email(ranked: Sequence[Record], email: GoldenValue | None) -> Golden:
    golden: Golden = {}
    address = email.value.lower() if email else ""
    for record in [*([email.record] if email and email.record else []), *ranked] if address else ():
        for name in ABOUT_THE_EMAIL:
            if name in record.values and record.values.get("email", "").lower().partition(SEPARATOR)[0] == address:
                is_news = name == "email_bounced" and name in golden and not says_opted_out(golden[name].value)
                if name not in golden or is_news:
                    golden[name] = GoldenValue(record.values[name], "goes with the email", record)
    return golden
