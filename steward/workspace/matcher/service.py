"""Running the matcher, and reporting what it changed."""

from itertools import accumulate, islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

from steward.model.actions import ActionType
from steward.model.memberships import Numbers
from steward.rules import Matching, Rules
from steward.store.matches import LastRun
from steward.support.errors import StewardError
from steward.support.progress import Progress, part_of, silent
from steward.workspace.core.core import Core
from steward.workspace.entities.rebuilding import regrouped
from steward.workspace.entities.service import EntityService
from steward.workspace.matcher.cleaning import Cleaning
from steward.workspace.matcher.explaining import Explainer
from steward.workspace.matcher.external import ExternalPairs
from steward.workspace.matcher.pointers import FollowedPointers, follow_pointers
from steward.workspace.matcher.report import MatchReport, changes_between
from steward.workspace.matcher.scores import ScoreReader

if TYPE_CHECKING:
    from steward.matching.cleaned import Cleaned, CleaningSettings
    from steward.matching.matcher import Matches

REFIT_AFTER_GROWTH = 1.2
REFIT_AFTER_ANSWERS = 50
_MOST_LABELS_PER_ANSWER = 30


class _Scored(NamedTuple):
    """What scoring one kind's records leaves for forming its entities."""

    records: int
    refit: str
    notes: list[str]
    touched: set[int] | None
    newcomers: Numbers
    pointers: FollowedPointers


class MatchService:
    """Runs the matcher. Its parts explain a pair, read the scores, and load another engine's."""

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store = core, core.store
        self._entities = entities
        self.cleaning = Cleaning(core)
        self.explainer = Explainer(core, self.cleaning)
        self.scores = ScoreReader(core)
        self.external = ExternalPairs(core, entities)

    def is_due(self) -> bool:
        """Return whether any record, matching rule or replacement, of any kind, has changed since the last match."""
        return self._store.facts.any_await_match() or any(
            core.sources() and not core.rules().matches_like(core.matched_rules()) for core in self._core.each_kind()
        )

    def run(self, refit: bool = False, progress: Progress = silent) -> MatchReport:
        """Score new and changed records, merge the sure matches, queue the doubtful ones, and return a report.

        It matches every kind, each by its own model. That is fitted anew, and every record scored, if `refit` is set
        or much has changed. Raise `StewardError` if there are no records.
        """
        with self._core.write(ActionType.MATCH) as action:
            progress("Reading records", 0)
            sizes = {core.kind.name: size for core in self._core.each_kind() if (size := core.store.facts.count())}
            if not sizes:
                raise StewardError("There are no records to match. Import a file first.")
            kinds = {name: self._of_kind(name) for name in sizes}
            ends = dict(zip(sizes, pairwise(accumulate(sizes.values(), initial=0)), strict=True))

            def part(name: str, start: float, end: float) -> Progress:
                return part_of(part_of(progress, start, end), *(each / sum(sizes.values()) for each in ends[name]))

            linked_by = self._core.of_kind("person").matched_rules().links
            # Every kind is scored first, since one mark says that all the records have been matched.
            scored = {name: each._score_and_save(action, refit, part(name, 0, 0.45)) for name, each in kinds.items()}
            self._store.facts.mark_all_matched()
            relinked, moved = self._entities.linker.read_clues(part_of(progress, 0.45, 0.5))
            reports = {
                name: each._resolve(scored[name], moved, relinked, part(name, 0.5, 0.9)) for name, each in kinds.items()
            }
            has_new_rules = linked_by != self._core.of_kind("person").matched_rules().links
            self._entities.linker.around(None if has_new_rules else relinked, part_of(progress, 0.9, 0.95))
            progress("Saving", 0.95)
            report = reports.pop(self._core.kind.name, None) or reports.pop(next(iter(reports)))
            report.other_kinds = list(reports.values())
            if self._entities.links.is_in_use():
                report.links = self._entities.links.counts()._asdict()
            self._core.finish(action, f"Matched. {report.summary}")
            progress("Saving", 1)
        return report

    def _of_kind(self, name: str) -> "MatchService":
        return MatchService(self._core.of_kind(name), self._entities.of_kind(name))

    def _score_and_save(self, action: int, refit: bool, progress: Progress) -> _Scored:
        store, rules, run = self._store, self._core.rules(), self._store.matches.last_run()
        matches, reason = self._score(rules, refit, progress)
        touched = self._save_pairs(matches, rules.matching)
        pointers = follow_pointers(self._core)
        touched = None if touched is None else touched | pointers.touched
        fitted_in = run.fitted_in if run and not reason else action
        if (model := self._core.model()) is None or model.shared_values != matches.model.shared_values:
            store.golden_rows.note_changed(matches.rescored)  # one's own email or phone beats a shared one
        store.matches.save_model(LastRun(fitted_in, action, rules.to_toml()), matches.model.to_json())
        count = store.facts.count() if matches.rescored is None else len(matches.rescored)
        return _Scored(count, reason, [*matches.notes, *pointers.notes], touched, store.facts.never_matched(), pointers)

    def _resolve(self, scored: _Scored, moved: set[int], relinked: set[int], progress: Progress) -> MatchReport:
        """Form the entities, also around records that `moved` in a family. Add those regrouped to `relinked`."""
        store = self._store
        touched = None if scored.touched is None else scored.touched.union(store.scope.among(moved))
        before, after = self._entities.rebuilder().regroup(touched, part_of(progress, 0, 0.33))
        if store.links.is_in_use():
            relinked |= regrouped(before, after)
        changes = changes_between(before, after, scored.newcomers) | scored.pointers.changes(before, after)
        self._entities.table.catch_up(part_of(progress, 0.33, 1))
        counts = store.derived.count(None), store.derived.queue_length()
        report = MatchReport(
            store.facts.count(), scored.records, scored.refit, *counts, changes, scored.notes, self._core.kind.name
        )
        store.figures.save_last_match(vars(report) | {"notes": []})
        return report

    def refitted(self, cleaned: "Cleaned", settings: "CleaningSettings", progress: Progress) -> "Matches | None":
        """Return a new model and its pairs for some cleaned records, if a match would fit one. Nothing is stored."""
        from steward.matching.matcher import compares_other_fields, match_all

        model, reason = self._core.model(), self._reason_to_refit(cleaned, self.cleaning.settings(self._core.rules()))
        if reason or not model or compares_other_fields(cleaned, settings, model):
            return match_all(cleaned, settings, self._answers(), progress)
        return None

    def _score(self, in_force: Rules, refit: bool, progress: Progress) -> tuple["Matches", str]:
        """Return the scored pairs, and why the model was fitted anew, or "" if it was not."""
        from steward.matching.matcher import add_rule_steps, match_all, match_changes, reads_records

        facts, model, settings = self._store.facts, self._core.model(), self.cleaning.settings(in_force)
        rules = in_force.matching
        cleaned = self.cleaning.update(settings, part_of(progress, 0, 0.1))
        reason = "you asked for it" if refit and model else self._reason_to_refit(cleaned, settings)
        if reason or not model:
            matches = match_all(cleaned, settings, self._answers(), part_of(progress, 0.1, 0.95))
        else:
            matches = match_changes(cleaned, rules, model, facts.awaiting_match(), part_of(progress, 0.1, 0.95))
        if reads_records(rules):
            add_rule_steps(list(facts.records().values()), settings, matches, part_of(progress, 0.95, 1))
        return matches, reason

    def _save_pairs(self, matches: "Matches", rules: Matching) -> set[int] | None:
        """Store the pairs. Return the records whose entities may have changed, or None if any may have."""
        stored, rescored = self._store.matches, matches.rescored
        if rescored is None:
            with stored.rewriting():
                stored.forget_steps()
                stored.add(matches.pairs)
            return None
        touched = {*rescored, *stored.neighbours(rescored)} if rules.steps == [rules.learned] else None
        if touched is None:
            stored.forget_steps(but=rules.steps.index(rules.learned) if rules.learned else None)
        stored.forget(rescored)
        stored.add(matches.pairs)
        return touched

    def _reason_to_refit(self, cleaned: "Cleaned", settings: "CleaningSettings") -> str:
        from steward.matching.matcher import compares_other_fields

        model, run = self._core.model(), self._store.matches.last_run()
        if model is None or run is None:
            return "this is the first match"
        matched = self.cleaning.settings(self._core.matched_rules())
        if settings.rules != matched.rules:
            return "the rules changed"
        if settings.fingerprint != matched.fingerprint:
            return "the replacements changed"
        if len(cleaned.ids) >= model.records * REFIT_AFTER_GROWTH:
            return "the records have grown by a fifth"
        if len(cleaned.ids) * REFIT_AFTER_GROWTH <= model.records:
            return "many records have been withdrawn"
        if self._store.log.answers_since(run.fitted_in) >= REFIT_AFTER_ANSWERS:
            return f"{REFIT_AFTER_ANSWERS} or more decisions are new"
        if model.is_outdated:
            return "this version of Steward matches differently"
        return "the fields to compare changed" if compares_other_fields(cleaned, settings, model) else ""

    def _answers(self) -> dict[tuple[int, int], bool]:
        """Return whether a person said that each pair is the same. A later answer replaces an earlier one."""
        judgements = self._store.log.judgements_made_singly()
        return dict(answer for each in judgements for answer in islice(each.pairs(), _MOST_LABELS_PER_ANSWER))
