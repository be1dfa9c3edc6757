"""Running the matcher, and reporting what it changed."""

import itertools
from typing import TYPE_CHECKING

from steward.decisions import Verdict
from steward.errors import StewardError
from steward.progress import Progress, part_of, silent
from steward.rules import Rules
from steward.store.matches import LastRun
from steward.workspace.match_report import MatchReport, changes_between
from steward.workspace.session import Session

if TYPE_CHECKING:
    from steward.matching.matcher import Job

REFIT_AFTER_GROWTH = 1.2
REFIT_AFTER_ANSWERS = 50
_MOST_LABELS_PER_ANSWER = 30


class Matching(Session):
    def needs_match(self) -> bool:
        """Whether any record or rule has changed since the last match."""
        return self._store.facts.any_await_match() or (
            bool(self.sources()) and self.rules().matching != self._matched_rules().matching
        )

    def match(self, refit: bool = False, progress: Progress = silent) -> MatchReport:
        from steward.matching.matcher import Job, match_all, match_changes

        store = self._store
        with self._action("match") as action:
            progress("Reading records", 0)
            rules, model, run = self.rules(), self._model(), store.matches.last_run()
            job = Job(list(store.facts.records().values()), self.kind, self._own_types(), rules.matching)
            if not job.records:
                raise StewardError("There are no records to match. Import a file first.")
            reason = "you asked for it" if refit and model else self._reason_to_refit(job, rules)
            if reason or not (model and run):
                matches = match_all(job, self._answers(), part_of(progress, 0.05, 0.8))
            else:
                matches = match_changes(job, model, store.facts.awaiting_match(), part_of(progress, 0.05, 0.8))
            progress("Saving pairs", 0.8)
            learned = rules.matching.learned
            store.matches.forget_steps(but=rules.matching.steps.index(learned) if learned and not reason else None)
            store.matches.forget(matches.rescored or ())
            store.matches.add(matches.pairs)
            fitted_in = run.fitted_in if run and not reason else action
            store.matches.save_model(LastRun(fitted_in, action, rules.to_toml()), matches.model.to_json())
            store.facts.mark_all_matched()
            progress("Forming entities", 0.87)
            before, after = self._resolve_around(None)
            scored = len(job.records) if matches.rescored is None else len(matches.rescored)
            report = MatchReport(
                len(job.records), scored, reason, store.derived.count(None), store.derived.queue_length()
            )
            report.changes, report.notes = changes_between(before, after), matches.notes
            store.figures.save_last_match(vars(report) | {"notes": []})
            self._done(action, f"Matched. {report.summary}")
            progress("Forming entities", 1)
        return report

    def _reason_to_refit(self, job: "Job", rules: Rules) -> str:
        from steward.matching.matcher import compares_other_fields

        model, run = self._model(), self._store.matches.last_run()
        if model is None or run is None:
            return "this is the first match"
        if rules.matching != self._matched_rules().matching:
            return "the rules changed"
        if len(job.records) >= model.records * REFIT_AFTER_GROWTH:
            return "the records have grown by a fifth"
        if len(job.records) * REFIT_AFTER_GROWTH <= model.records:
            return "many records have been withdrawn"
        if self._store.log.answers_since(run.fitted_in) >= REFIT_AFTER_ANSWERS:
            return f"{REFIT_AFTER_ANSWERS} or more decisions are new"
        return "the fields to compare changed" if compares_other_fields(job, model) else ""

    def _answers(self) -> dict[tuple[int, int], bool]:
        """The pairs of records that a person said are the same or not. A later answer replaces an earlier one."""
        answers = {}
        for judgement in self._store.log.judgements_made_singly():
            if judgement.verdict == Verdict.LATER:
                continue
            placed = sorted((record, side) for side, group in enumerate(judgement.groups) for record in group)
            for (one, side), (other, other_side) in itertools.islice(
                itertools.combinations(placed, 2), _MOST_LABELS_PER_ANSWER
            ):
                if side != other_side or judgement.verdict == Verdict.PARTITION:
                    answers[one, other] = side == other_side
        return answers
