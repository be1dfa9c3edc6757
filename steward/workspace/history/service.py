"""The history of actions; undo and redo."""

from collections.abc import Collection, Iterable

from steward.fields.text import fold
from steward.model.actions import Action, ActionType, Trait
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, part_of, silent
from steward.support.wording import joined
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.core.core import Core, Outcome, Ref
from steward.workspace.core.pushed import kept_in_crm
from steward.workspace.entities.service import EntityService
from steward.workspace.history.hand_ins import switch_hand_in
from steward.workspace.history.rule_changes import RuleChanges
from steward.workspace.imports.renaming import SourceRenaming
from steward.workspace.imports.undoing import ImportUndo
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.lists.rereading import follow_new_reading
from steward.workspace.lists.typed_values import TypedValueCover

_ANSWERS = (ActionType.MERGE, ActionType.BULK, ActionType.SHEET, ActionType.APPROVE, ActionType.BULK_APPROVAL)


class ReasonNeededError(StewardError):
    """An undo would lift an opt-out. Call it again with a `reason`."""

    def __init__(self) -> None:
        super().__init__(
            "Undoing this would lift an opt-out. Give the reason, which is kept in the history.", Setting("reason")
        )


class HistoryService:
    """Lists the actions, and undoes or redoes them. `names` says who is working, and who else has."""

    def __init__(
        self, core: Core, entities: EntityService, checks: ConsentChecks, imports: ImportUndo, names: SourceRenaming
    ) -> None:
        self._core, self._store, self._names = core, core.store, names
        self._entities, self._checks, self._imports = entities, checks, imports
        self.names = core.names

    @property
    def author(self) -> str:
        """Return the name under which new actions are logged."""
        return self._core.author

    def actions(self, limit: int = -1, offset: int = 0) -> list[Action]:
        """Return the actions, newest first: all of them, or `limit` after skipping `offset`."""
        return self._store.log.actions(limit, offset)

    def search(self, search: str = "", by: str | None = None) -> list[Action]:
        """Return, newest first, the actions in whose date, author, type, summary or note every word occurs.

        `by` keeps one steward's, under any name that they have had. Raise `StewardError` if there is no such steward.
        """
        return self.names.only_by(by, self._store.log.search(fold(search).split() or search.split()))

    def notes_on(self, refs: Iterable[Ref]) -> list[Action]:
        """Return the decisions in force on these entities that carry a note, newest first.

        Raise `StewardError` if a reference is unknown.
        """
        log = self._store.log
        with self._store.connection.reading():
            records = [record for entity in self._entities.named(refs) for record in entity.members]
            numbers = {each.action for each in log.judgements(records)}
            numbers.update(each.action for each in self._store.locks.all_locks(records))
            numbers.update(each.action for each in self._store.link_decisions.of(records))
            numbers.update(each.action for each in self._store.comments.in_force(ActionType.AGREE, records))
            numbers.difference_update(each.action for each in self._store.comments.in_force(ActionType.FLAG, records))
            actions = map(log.action, sorted(numbers, reverse=True))
            return [action for action in actions if action and action.note]

    def next_undo(self) -> Action | None:
        """Return the action that `undo` would withdraw, which is your own last that can be undone, or None."""
        # A request to erase is declined only by its number.
        undoable = (each for each in self._store.log.undoable() if each.type != ActionType.ERASURE_REQUEST)
        return next(filter(self.names.stewards().is_own, undoable), None)

    def passed_over(self) -> str:
        """Return a sentence on whose the last action is, if `undo` would pass over it as someone else's, or else ""."""
        stewards, last = self.names.stewards(), next(self._store.log.undoable(), None)
        if last is None or stewards.is_own(last):
            return ""
        return f"The last action, number {last.id}, is {stewards.behind(last)}'s, and it stands."

    def next_redo(self) -> Action | None:
        """Return the action that `redo` would bring back: the last that you undid, unless you have decided since."""
        log, is_own = self._store.log, self.names.stewards().is_own
        decided = next(filter(is_own, log.undoable(undone_too=True)), None)
        return next((target for undo, target in log.undos_after(decided.id if decided else 0) if is_own(undo)), None)

    def records_of(self, action: int) -> list[int]:
        """Return the records that a decision touched, and that are still there."""
        return [state.id for state in self._store.facts.states(self._store.log.records_touched_by(action))]

    def undo(self, action: int | None = None, reason: str = "", progress: Progress = silent) -> Outcome:
        """Withdraw an action, by default your own last one, and return the outcome. Later decisions stand.

        Raise `ReasonNeededError` if it would lift an opt-out and no `reason` is given. Raise `StewardError` if it
        cannot be undone, as an erasure cannot, nor an import on which later actions depend.
        """
        with self._core.write(ActionType.UNDO, reason) as undo:
            target = self._undoable(action, undo) if action is not None else self.next_undo()
            passed_over = self.passed_over() if action is None else ""
            if target is None and passed_over:
                raise StewardError(
                    f"You, {self.author}, have nothing of your own to undo. {passed_over} To undo it, give its number."
                )
            if target is None:
                raise StewardError("There is nothing to undo.")
            if target.undone:
                raise StewardError(f"Action {target.id} is already undone.")
            keeps_opt_outs = Trait.KEEPS_OPT_OUTS in target.type.traits
            if not keeps_opt_outs and self._store.lists.added_permanent(target.id) and not reason.strip():
                raise ReasonNeededError
            remark = self._reverse(target, undo, part_of(progress, 0, 0.6))
            self._entities.catch_up(part_of(progress, 0.6, 0.99))
            progress("Saving", 0.99)
            outcome = self._core.finish(undo, f"Undid {self._named(target)}: {target.summary}{remark}")
            return Outcome(undo, f"{outcome.message} {passed_over}".strip())

    def redo(self, action: int | None = None, progress: Progress = silent) -> Outcome:
        """Bring back an undone action, by default the last that you undid, and return the outcome.

        Raise `StewardError` if it is not undone, if its records are gone, or if an import's source has changed since.
        """
        with self._core.write(ActionType.REDO) as redo:
            target = self._undoable(action, redo) if action is not None else self.next_redo()
            if target is None:
                raise StewardError("There is nothing to redo.")
            if not target.undone:
                raise StewardError(f"Action {target.id} has not been undone.")
            remark = self._reverse(target, redo, part_of(progress, 0, 0.6))
            self._entities.catch_up(part_of(progress, 0.6, 0.99))
            progress("Saving", 0.99)
            return self._core.finish(redo, f"Redid {self._named(target)}: {target.summary}{remark}")

    def _named(self, action: Action) -> str:
        stewards = self.names.stewards()
        return f"action {action.id}" if stewards.is_own(action) else f"{stewards.behind(action)}'s action {action.id}"

    def _undoable(self, action: int, before: int) -> Action:
        found = self._store.log.action(action) if 0 < action < before else None
        if found is None:
            raise StewardError(f"There is no action {action}. The history lists them.")
        if not found.type.is_undoable:
            raise StewardError(f"Action {action} cannot be undone or redone: {found.summary}")
        return found

    def _reverse(self, target: Action, by: int, progress: Progress) -> str:
        """Undo an action, or redo an undone one. Return any sentences on what the steward should know."""
        log, read_before = self._store.log, consent_readers(self._store)
        if target.type == ActionType.MEANING:
            log.set_undone(target.id, not target.undone, by)
            follow_new_reading(self._store, by, read_before)
            return ""
        if target.type == ActionType.IMPORT:
            (self._imports.redo if target.undone else self._imports.undo)(target.id, by, progress)
            self._entities.link_again()
            follow_new_reading(self._store, by, read_before)
            return "" if target.undone else " Any opt-outs that it brought still hold."
        if target.type == ActionType.RENAME:
            return self._names.switch(target, by, progress)
        if target.type == ActionType.HAND_IN:
            return switch_hand_in(self._store, self._entities, self._checks, target, by)
        if hand_in := self._store.carried.undone_hand_in_of(target.id):
            raise StewardError(f"Action {target.id} came with a hand-in that is undone. Redo action {hand_in} instead.")
        if target.type == ActionType.RULES:
            return self._reverse_rules(target, by, progress)
        touched, present = log.records_touched_by(target.id), self.records_of(target.id)
        if target.undone and not log.records_named_by(target.id) <= set(present):
            raise StewardError(f"Action {target.id} is about records of an undone import. Redo that import first.")
        cover = TypedValueCover(self._store, self._entities, self._checks, [target.id])
        log.set_undone(target.id, not target.undone, by)
        remark = cover.keep(by)
        progress("Grouping the records", 0.2)
        self._entities.rebuild_around([*present, *self._store.loaded.records_of(target.id)])
        remark += kept_in_crm(self._store, present) if target.type in _ANSWERS and not target.undone else ""
        return remark + _still_standing(self._later_actions(target, touched))

    def _reverse_rules(self, target: Action, by: int, progress: Progress) -> str:
        """Take one change out of the rules, or put it back. Return any sentences on what the steward should know."""
        changes, before, matched = RuleChanges(self._store), self._core.rules(), self._core.matched_rules()
        of_every_kind = changes.reversed(target.id)
        with self._entities.table.following_rules(progress):
            self._store.log.set_undone(target.id, not target.undone, by)
            self._store.log.set_rules(by, of_every_kind.to_toml())
        rules = self._core.rules()
        waits = self._store.matches.last_run() and not (rules.matches_like(before) or rules.matches_like(matched))
        what = "It takes effect" if rules.matching != before.matching else "The matcher follows"
        changed = {
            name
            for name in {*rules.cleaning, *before.cleaning}
            if rules.cleaning.get(name) != before.cleaning.get(name)
        }
        segments = joined([f"“{name}”" for name, wanted in rules.segments.items() if not changed.isdisjoint(wanted)])
        to_check = f" Check the segment {segments}: the values that it filters by have changed." * bool(segments)
        return (
            f" {what} at the next match." * bool(waits)
            + to_check
            + _still_standing(changes.later_on_the_same(target.id))
        )

    def _later_actions(self, target: Action, records: Collection[int]) -> list[int]:
        """Return the later actions in force on the same locks or records."""
        log = self._store.log
        if target.type in (ActionType.FLAG, ActionType.ANSWER, ActionType.AGREE):
            return []
        if target.type in (ActionType.EDIT, ActionType.BULK_EDIT, ActionType.UNLOCK):
            found = self._store.locks.changes_to_same_locks(target.id)
        else:
            found = [each.action for each in log.judgements(records)]
        if target.type in (ActionType.LINK, ActionType.UNLINK):
            found += [each.action for each in self._store.link_decisions.of(records)]
        return sorted({each for each in found if each > target.id})


def _still_standing(actions: Collection[int]) -> str:
    return f" Later actions on the same things still stand: {joined(list(map(str, actions)))}." if actions else ""
