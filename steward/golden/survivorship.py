"""Making a golden record. A lock beats every source, the strictest consent wins, and the rules choose the rest."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import cast, get_args

from steward.fields.consent import says_opted_out
from steward.golden.cleaning import credited, finished, with_finished
from steward.golden.clues import ClueColumns
from steward.golden.contacts import EntityContext, SharedContacts
from steward.golden.contested import ContestedFields
from steward.golden.field_chooser import BY_DATE, COLLECTING, FieldChooser, source_place, strictest_consent
from steward.golden.name_parts import ARRANGED, Rearranged, joined_name, rearranged, spelled_as_its_parts
from steward.golden.record_order import newest_first
from steward.golden.record_ranker import RecordRanker
from steward.golden.survivors import Survivor, survivor_among, survivors_by_system
from steward.golden.unit_chooser import LEAD_FIELDS, UnitChooser
from steward.golden.values import ABOUT_THE_EMAIL, NAME_PARTS, Chosen, Golden, GoldenValue, candidates_of
from steward.model.decisions import Lock
from steward.model.kinds import OTHERS, Field
from steward.model.records import SEPARATOR, Record
from steward.rules.survivorship import FieldRule, Policy, Survivorship, ValueType
from steward.standardise.cleaner import NO_CLEANING, Cleaner

_NONE_SHARED = SharedContacts()
_DEFAULT_RULE = FieldRule()
_CHOSEN_LAST = ("email", *ABOUT_THE_EMAIL)


def value_type(field: Field) -> ValueType:
    """Return the type under which a field's rule can be set."""
    if field.unit == "address":
        return "address"
    return cast(ValueType, field.type) if field.type in get_args(ValueType) else "text"


class GoldenBuilder:
    """Makes golden records under one policy's rules. `shared` is None where the entities are not people."""

    def __init__(
        self,
        fields: Mapping[str, Field],
        rules: Survivorship,
        policy: Policy,
        shared: SharedContacts | None = _NONE_SHARED,
        cleaner: Cleaner = NO_CLEANING,
        clue_columns: ClueColumns | None = None,
    ) -> None:
        self.cleaner = cleaner
        self.fields, self.shared, self.source_column = fields, shared, rules.source_column
        self._base, self._policy = rules, policy
        self.ranker = RecordRanker(rules.best_record_under(policy), fields, clue_columns or {})
        self._rules = {
            name: policy.own_rule(name, value_type(field)) or rules.own_rule(name, value_type(field)) or FieldRule()
            for name, field in fields.items()
        }
        self.has_default_rules = not (policy.sources or rules.human_entered) and all(
            rule == FieldRule() for rule in self._rules.values()
        )
        self._consent = {name for name, field in fields.items() if field.is_consent}
        self._appended = {name for name, rule in self._rules.items() if rule.rule == "append"} - self._consent
        self._arranges_names = all(self._rules[name].rule == "current" for name in ARRANGED if name in fields)
        self._make_choosers()

    def _make_choosers(self) -> None:
        self._choosers = {
            name: FieldChooser(self.fields[name], rule, self._base, self.ranker) for name, rule in self._rules.items()
        }
        self._units = [
            UnitChooser(unit, {name: each for name, each in self._choosers.items() if self._is_in_unit(name, unit)})
            for unit in LEAD_FIELDS
        ]
        self._contested = ContestedFields(self._choosers, [name for unit in self._units for name in unit.names])

    def golden(self, records: Sequence[Record], locks: Mapping[str, Lock]) -> Golden:
        """Return each field's surviving value with its record and reason. Fields with no value are left out."""
        context = EntityContext(self.ranked(records), self.shared, needs_reasons=True)
        names = {name for record in (*records, *context.records) for name in record.values} | self._appended
        chosen = self._choose(names, records, locks, context, self._rearranged(context.records))
        golden = {name: each for name, each in chosen.items() if each}
        if "full_name" in self.fields and (whole := self._whole_name(_plain(golden), locks, context.records)):
            golden["full_name"] = whole
        if self.cleaner.replacer:
            golden = credited(golden, self.cleaner.replacer, context.records)
        if self.cleaner.finishes:
            kept = {*locks, *self._appended}
            golden = with_finished(golden, finished(self.cleaner, _plain(golden), context.records, kept))
        return golden

    def values(self, records: Sequence[Record], locks: Mapping[str, Lock]) -> dict[str, str]:
        """Return the values of `golden` alone. It is quicker, as it chooses only in the fields that are contested."""
        if locks:
            return _plain(self.golden(records, locks))
        ranked = self.ranked(records)
        values, names = self._contested.split(ranked)
        names |= self._appended
        if len(ranked) < len(records):
            names.update(name for record in records for name in self._consent & record.values.keys())
        mended = self._rearranged(ranked) if "full_name" in values or not names.isdisjoint(ARRANGED) else {}
        if names or mended:
            context = EntityContext(ranked, self.shared, values.get("company", ""))
            for name, chosen in self._choose(names, records, locks, context, mended).items():
                if chosen:
                    values[name] = chosen.value
                else:
                    values.pop(name, None)
        if "full_name" in self.fields and (whole := self._whole_name(values, locks, ranked)):
            values["full_name"] = whole.value
        if self.cleaner.finishes:
            for name, (value, _) in finished(self.cleaner, values, ranked, self._appended).items():
                if value:
                    values[name] = value
                else:
                    values.pop(name, None)
        return values

    def ranked(self, records: Sequence[Record]) -> list[Record]:
        """Return the policy's records newest first and gone ones last, with the replacements made."""
        ranked = newest_first(self.ranker.gone.as_retired(self.in_view(records)))
        return list(map(self.cleaner.replacer.record, ranked)) if self.cleaner.replacer.final else ranked

    def cleaning_by(self, cleaner: Cleaner) -> "GoldenBuilder":
        """Return a builder that differs only in its cleaning rules."""
        other = copy(self)
        other.cleaner = cleaner
        return other

    def obeying(self, choices: Sequence[Lock]) -> "GoldenBuilder":
        """Return a builder for one entity, whose best records are those that a steward chose to survive."""
        if not choices:
            return self
        other = copy(self)
        other.ranker = self.ranker.obeying(choices)
        if any(each.rule == "best_record" for each in self._rules.values()):
            other._make_choosers()
        return other

    def numbers_to_look_up(self, records: Sequence[Record], values: Mapping[str, str]) -> set[str]:
        """Return the key of the phone in `values` if it might not have survived, had someone else had it too."""
        chooser = self._choosers.get("phone")
        if not (chooser and self.shared and (OTHERS["phone"] in values or chooser.rule.standardise)):
            return set()
        replaced = list(map(self.cleaner.replacer.record, records))
        keyed = [(each.key(chooser.field), each) for each in candidates_of(chooser.field, replaced)]
        if len({key for key, _ in keyed} - self.shared.phones) < 2:
            return set()
        is_rewritten = "phone" in self.cleaner.standards
        return {key for key, each in keyed if is_rewritten or chooser.written(each) == values.get("phone")}

    def company(self, records: Sequence[Record]) -> str:
        """Return the company that the field's own rule chooses, or "". It is as written, since consent goes by it."""
        chooser, ranked = self._choosers.get("company"), newest_first(self.ranker.gone.as_retired(records))
        chosen = chooser.choose(ranked, EntityContext(ranked, self.shared)) if chooser else None
        return chosen.value if chosen else ""

    def survivor(self, records: Sequence[Record]) -> Survivor:
        """Return the best record of all, from the policy's sources if any is."""
        return survivor_among(self.in_view(records) or records, self.ranker, self.source_column)

    def survivors(self, records: Sequence[Record]) -> list[Survivor]:
        """Return the best record in each system that still has any."""
        return survivors_by_system(records, self.ranker, self.source_column)

    def in_view(self, records: Sequence[Record]) -> Sequence[Record]:
        """Return the records that come from the policy's sources."""
        if not (sources := self._policy.sources):
            return records
        return [each for each in records if source_place(each, sources, self.source_column) < len(sources)]

    def has_own_rule(self, name: str) -> bool:
        """Return whether a steward's rule, and not only which is newest, chooses a field's value."""
        rule = self._rules[name]
        is_usual = rule.rule in BY_DATE and rule == FieldRule(rule=rule.rule, standardise=rule.standardise)
        return not is_usual or name in self._base.human_entered

    def standardises(self, name: str) -> bool:
        """Return whether a field's value is written in standard form."""
        return self._rules[name].standardise

    def _choose(
        self,
        names: set[str],
        records: Sequence[Record],
        locks: Mapping[str, Lock],
        context: EntityContext,
        mended: Rearranged,
    ) -> Chosen:
        """Choose the named fields, with any that depend on them, and apply the locks."""
        ranked = context.records
        chosen = self._choose_name_parts(mended, context) if mended else {}
        for unit in self._units if len(ranked) > 1 else ():
            if not unit.names.isdisjoint(names):
                chosen |= unit.choose(names, locks, context)
        for name in names.difference(chosen):
            if name in self._consent:
                chosen[name] = strictest_consent(name, newest_first(records))
            else:
                chosen[name] = None if name in _CHOSEN_LAST else self._choosers[name].choose(ranked, context)
        for name, lock in locks.items():
            chosen[name] = GoldenValue(lock.value, "locked", None, lock)
        if "email" in names and "email" in self._choosers and "email" not in locks:
            # Which address is current depends on the employer.
            if "company" in chosen:
                context.company = company.value if (company := chosen["company"]) else ""
            chosen["email"] = self._choosers["email"].choose(ranked, context)
        for name, others in OTHERS.items():
            if (survivor := chosen.get(name)) and (cell := self._choosers[name].others(survivor, ranked)):
                chosen[others] = GoldenValue(cell, "all others")
        if (email := chosen.get("email")) and not names.isdisjoint(ABOUT_THE_EMAIL):
            chosen |= {name: each for name, each in _about_the_email(email, ranked).items() if name not in locks}
        return chosen

    def _whole_name(
        self, values: Mapping[str, str], locks: Mapping[str, Lock], ranked: Sequence[Record]
    ) -> GoldenValue | None:
        """Make the full name from its parts, where no source gives one, or the parts are locked or better written."""
        if "full_name" not in values:
            has_parts = "first_name" in values and "last_name" in values
            return GoldenValue(joined_name(values), "from the name's parts") if has_parts else None
        if "full_name" in locks:
            return None
        if not locks.keys().isdisjoint(NAME_PARTS):
            return GoldenValue(joined_name(values), "from the locked name")
        is_chosen = len(ranked) > 1 and self._arranges_names and self._rules["full_name"] == _DEFAULT_RULE
        better = spelled_as_its_parts(values) if is_chosen else ""
        return GoldenValue(better, "from the name's parts") if better else None

    def _rearranged(self, ranked: Sequence[Record]) -> Rearranged:
        return rearranged(ranked) if len(ranked) > 1 and self._arranges_names else {}

    def _choose_name_parts(self, mended: Rearranged, context: EntityContext) -> Chosen:
        """Choose a name's parts among the mended records, and credit each to a record as it was imported."""
        ranked, parts = context.records, Chosen.fromkeys(ARRANGED)
        arranged = [mended[each.id][0] if each.id in mended else each for each in ranked]
        for name in self._choosers.keys() & ARRANGED:
            if (chosen := self._choosers[name].choose(arranged, context)) and chosen.record:
                record, why = next(each for each in ranked if each.id == chosen.record.id), chosen.rule
                if record.values.get(name) != chosen.record.values[name]:
                    stating = (each for each in ranked if each.values.get(name) == chosen.value)
                    record, why = next(stating, record), mended[record.id][1]
                parts[name] = GoldenValue(chosen.value, why, record)
        return parts

    def _is_in_unit(self, name: str, unit: str) -> bool:
        """Return False for a field with a rule unlike its lead's, or that people type in one source."""
        lead, rule = LEAD_FIELDS[unit], self._rules[name]
        lead_rule = self._rules.get(lead, rule)
        if self.fields[name].unit != unit or lead_rule.rule in COLLECTING:
            return False
        # Both rules that go by date choose the same record, so they never pull a unit apart.
        by_date = {"rule": lead_rule.rule} if rule.rule in BY_DATE and lead_rule.rule in BY_DATE else {}
        is_alike = rule.model_copy(update={"standardise": lead_rule.standardise} | by_date) == lead_rule
        has_own = name in self._base.fields or name in self._policy.fields
        return name == lead or ((is_alike or not has_own) and name not in self._base.human_entered)


def _plain(golden: Golden) -> dict[str, str]:
    return {name: each.value for name, each in golden.items()}


def _about_the_email(email: GoldenValue, ranked: Sequence[Record]) -> Golden:
    """Return what the records whose main address is the golden one say of it. Any bounce counts."""
    golden: Golden = {}
    address = email.value.lower()
    for record in [*([email.record] if email.record else []), *ranked] if address else ():
        for name in ABOUT_THE_EMAIL:
            if name in record.values and record.values.get("email", "").lower().partition(SEPARATOR)[0] == address:
                is_news = name == "email_bounced" and name in golden and not says_opted_out(golden[name].value)
                if name not in golden or is_news:
                    golden[name] = GoldenValue(record.values[name], "goes with the email", record)
    return golden
