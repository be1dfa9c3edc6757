"""Why any two records are together, in question or apart."""

from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING

from steward.model.decisions import Verdict
from steward.model.entities import Entity
from steward.model.explanations import Explanation
from steward.model.kinds import SAME_AS
from steward.model.pairs import FROM_POINTER, PROVEN, Pair, probability
from steward.model.records import Record
from steward.rules import LearnedStep, Matching
from steward.support.errors import StewardError
from steward.workspace.core.core import Core, Ref
from steward.workspace.matcher.cleaning import Cleaning
from steward.workspace.matcher.external_evidence import explain_loaded
from steward.workspace.matcher.pointer_wording import pointer_between

if TYPE_CHECKING:
    from steward.matching.cleaned import CleaningSettings
    from steward.matching.model import Model

_THROUGH_OTHERS = "Merged through the other records that each is merged with."
_IN_ANOTHER_ITEM = "Not matched yet: one of them is in another review item, which is asked first."
_TOO_WEAK = "Not matched: the evidence is too weak to ask about."
_NOT_PROOF = (
    "Although {}, that is not taken as proof. It may be an id from another source, or such ids join records that are "
    "not alike."
)
_NOT_SCORED = "Steward's own matcher has not run, and no score was loaded for these two."
_NEVER_COMPARED = "Never compared: they share no value, or pair of values, rare enough to bring them together."


class Explainer:
    """Explains why two records are together, in question or apart."""

    def __init__(self, core: Core, cleaning: Cleaning) -> None:
        self._core, self._store = core, core.store
        self._cleaning = cleaning
        self._last_weighed: tuple[Model, list[Record], CleaningSettings, list[str], Explanation] | None = None

    def why(self, one: Ref, other: Ref, names: tuple[str, str] | None = None, thorough: bool = True) -> Explanation:
        """Return the evidence on two records, and a sentence on what became of them.

        `names` is what to call the two. `thorough` reads every record if it must, to tell whether they were ever
        compared. Raise `StewardError` unless they are two known records, or if nothing has been matched yet.
        """
        with self._store.connection.reading():
            ids = [self._core.record_id(one), self._core.record_id(other)]
            if ids[0] == ids[1]:
                raise StewardError("Name two different records.")
            found = self._store.facts.records(ids)
            records = [found[record] for record in ids]
            entities, loaded = self._store.derived.entities_of(ids), self._scored_elsewhere(records)
            decided, model = self._by_decision(entities, ids), self._core.model()
            if model is None:
                if not (loaded or any(entity.item for entity in entities) or decided):
                    raise StewardError("Nothing has been matched yet. Run the matcher first.")
                outcome = decided or (self._by_loaded_score(entities) if loaded else _NOT_SCORED)
                return Explanation(outcome=outcome, loaded=loaded)
            settings = self._cleaning.settings(self._core.matched_rules())
            called = list(names or [record.ref for record in records])
            explanation = self._with_pointer(self._weighed(records, settings, model, called), records, called)
            explanation.loaded = loaded
            explanation.outcome = (
                decided
                or self._by_matcher(entities, records, settings.rules, explanation)
                or (self._by_loaded_score(entities) if loaded else "")
                or (_NEVER_COMPARED if thorough and not self._would_compare(settings, model, ids) else _TOO_WEAK)
            )
            return explanation

    def _with_pointer(self, explanation: Explanation, records: list[Record], names: list[str]) -> Explanation:
        """Return the explanation with what a CRM's own pointer says of the two records, if it says anything."""
        ids, sources = [record.id for record in records], self._core.sources()
        if not any(each.reference_positions(SAME_AS) for each in sources):
            return explanation
        clause = pointer_between(records, names, sources)
        if clause and any(pair.step == FROM_POINTER for pair in self._store.matches.between(*ids)):
            proven = explanation.ending_at(probability(PROVEN), "CRM's own id", clause[0].upper() + clause[1:])
            return replace(proven, proof=clause, caution="")
        if clause and len(self._store.derived.entities_of(ids)) > 1 and not self._store.facts.any_await_match(ids):
            explanation.caution = f"{_NOT_PROOF.format(clause)} {explanation.caution}".strip()
        return explanation

    def _would_compare(self, settings: "CleaningSettings", model: "Model", ids: list[int]) -> bool:
        from steward.matching.matcher import would_compare

        return would_compare(self._cleaning.values(settings), settings.rules, model, *ids)

    def _weighed(
        self, records: list[Record], settings: "CleaningSettings", model: "Model", names: list[str]
    ) -> Explanation:
        """Return the model's evidence on two records. It follows from the arguments alone, so the last is cached."""
        from steward.matching.explain import explain

        last = self._last_weighed
        if last is None or last[0] is not model or last[1:4] != (records, settings, names):
            last = self._last_weighed = model, records, settings, names, explain(records, settings, model, names)
        return deepcopy(last[4])

    def _scored_elsewhere(self, records: list[Record]) -> Explanation | None:
        """Return the breakdown of the score that was loaded for two records, if any."""
        score = self._store.loaded.between(records[0].id, records[1].id)
        action = score and self._store.log.action(score.action)
        if not (score and action):
            return None
        explanation = explain_loaded(score)
        explanation.outcome = (
            f"Scored elsewhere, and loaded by {action.author} on {action.at[:10]} (action {action.id})."
        )
        if any(record.imported_in > action.id for record in records):
            explanation.caution = "One of these records has changed since it was scored elsewhere."
        return explanation

    def _by_loaded_score(self, entities: list[Entity]) -> str:
        if len(entities) == 1:
            return _THROUGH_OTHERS
        if asked := self._by_review_item(entities):
            return asked
        return _IN_ANOTHER_ITEM if any(entity.item for entity in entities) else _TOO_WEAK

    def _by_review_item(self, entities: list[Entity]) -> str:
        item = self._store.derived.item(entities[0].item or 0)
        return f"Waiting for review: {item.reason}." if item and entities[1].item == item.id else ""

    def _by_decision(self, entities: list[Entity], ids: list[int]) -> str:
        """Return a sentence on the latest decision that joined or parted two records, or ""."""
        sides = [set(entity.members) for entity in entities] if len(entities) > 1 else [{record} for record in ids]
        for judgement in reversed(self._store.log.judgements(sides[0])):
            groups = [{n for n, group in enumerate(judgement.groups) if not side.isdisjoint(group)} for side in sides]
            action = self._store.log.action(judgement.action)
            if action and all(groups):
                by = f"{action.author} on {action.at[:10]} (action {action.id})"
                if len(entities) == 1 and groups[0] == groups[1] and judgement.verdict == Verdict.PARTITION:
                    return f"Confirmed as one by {by}."
                if len(entities) > 1 and len(groups[0] | groups[1]) > 1:
                    return f"Kept apart by {by}. The matcher never overrides that."
        return ""

    def _by_matcher(
        self, entities: list[Entity], records: list[Record], rules: Matching, explanation: Explanation
    ) -> str:
        """Return a sentence on what the matcher did with two records, or "" if the learned model did not pair them."""
        one, other = records
        if self._store.facts.any_await_match([one.id, other.id]):
            return "One of them is new or has changed since the last match, so the matcher has not weighed this yet."
        pairs = self._store.matches.between(one.id, other.id)
        by_rule = [step for step in explanation.steps if step.outcome]
        is_likely = rules.learned is not None and (explanation.probability or 0) >= rules.learned.review_at
        if len(entities) == 1 and explanation.proof:
            return f"Merged because {explanation.proof}."
        if len(entities) == 1:
            merging = [rules.steps[pair.step].name for pair in pairs if _merges(pair, rules)]
            return f"Merged by the step “{merging[0]}”." if merging else _THROUGH_OTHERS
        if asked := self._by_review_item(entities):
            return asked
        if explanation.proof and any(entity.item for entity in entities):
            return _IN_ANOTHER_ITEM
        if one.source == other.source and rules.across_sources_only:
            return "Not compared: the rules match only across sources."
        in_both = set.intersection(
            *({each.source for each in self._store.facts.states(entity.members)} for entity in entities)
        )
        if exempt := sorted(in_both.intersection(rules.duplicate_free_sources)):
            return f"Not matched: each has its own record in “{exempt[0]}”, which the rules say has no duplicates."
        if (by_rule or is_likely) and pairs:
            if any(entity.item for entity in entities):
                return _IN_ANOTHER_ITEM
            return "Not matched: each is merged with other records, which do not fit the other."
        if by_rule:
            return f"Never compared: the step “{by_rule[0].name}” would fire, but their block is too large."
        return "" if rules.learned else "Not matched: none of the steps fires."


def _merges(pair: Pair, rules: Matching) -> bool:
    """Return whether a pair is enough for its step to merge. One that a rule only asks about carries a caution."""
    if pair.step < 0 or pair.caution:
        return False
    step = rules.steps[pair.step]
    return not isinstance(step, LearnedStep) or (step.then == "merge" and probability(pair.weight) >= step.merge_at)
