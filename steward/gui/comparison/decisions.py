"""Saving a decision about the records that a person was looking at."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.comparison.dialogs.edit import Edit, EditDialog
from steward.gui.comparison.dialogs.lock_clash import ClashDialog
from steward.gui.comparison.dialogs.question import ask_for_question
from steward.gui.comparison.dialogs.risky_merge import ask_if_it_frees, ask_if_risky
from steward.gui.comparison.dialogs.split import SplitDialog
from steward.gui.comparison.dialogs.suppress import SuppressDialog
from steward.gui.links.choosing import ask_for_company
from steward.gui.links.parent_and_child import ask_which_is_parent
from steward.gui.shared.own_name import with_name
from steward.gui.widgets.dialogs import ask_for_text
from steward.support.errors import StewardError
from steward.workspace import Workspace
from steward.workspace.browse import ClusterView
from steward.workspace.core import Outcome, StaleError
from steward.workspace.entities import Dispute
from steward.workspace.exchange import Answer, Clash
from steward.workspace.review import Flag, LockClashError

Keep = dict[str, str]


@dataclass(frozen=True)
class Decision:
    """What can be decided about one view. It keeps that view, so that it applies to what was seen."""

    parent: QWidget
    backend: Backend
    view: ClusterView
    note: str
    saved: Callable[[bool], object]
    """Told whether the item is done with, or only edited."""

    def accept(self) -> None:
        """Approve or merge what is shown. A large or unlikely merge asks first."""
        refs, seen = self._refs(), self.view.seen

        def merge() -> None:
            self._settle(lambda workspace, keep: workspace.review.merge(refs, keep, self.note, seen=seen), {})

        if len(refs) > 1:
            ask_if_risky(self.parent, self.view, self.backend.workspace, merge)
        else:
            self._settle(lambda workspace, _: workspace.review.approve(refs, self.note, seen=seen), {})

    def reject(self) -> None:
        """Say "not the same". Inside one entity that is a split, so ask which unless there are only two records."""

        def keep_apart() -> None:
            self._settle(lambda workspace, _: workspace.review.reject(self._refs(), self.note, seen=self.view.seen), {})

        if len(self.view.entities) > 1:
            ask_if_it_frees(self.parent, self.view, self.backend.workspace, keep_apart)
        elif len(self.view.records) == 2:
            self._split([[record.id] for record in self.view.records])
        else:
            self.ask_for_split()

    def take_out(self, position: int) -> None:
        """Keep one record apart from all the others, which stay as they are."""
        records = [record.id for record in self.view.records]
        self.backend.decide(
            lambda workspace: workspace.review.take_out(records[position], records, self.note, self.view.seen),
            lambda _: self.saved(False),
        )

    def next_survivor(self) -> int:
        """Return the position of the record after the present survivor, passing over any that has left its file."""
        records = self.view.records
        start = records.index(self.view.survivor.record) + 1
        in_turn = [position % len(records) for position in range(start, start + len(records))]
        return next((position for position in in_turn if not records[position].retired), in_turn[0])

    def choose_survivor(self, position: int) -> None:
        records = [record.id for record in self.view.records]

        def work(workspace: Workspace) -> Outcome:
            with workspace.review.as_seen(self.view.seen):
                return workspace.review.locks.choose_survivor(records[position], records, self.note)

        self.backend.decide(work, lambda _: self.saved(False))

    def release_survivor(self) -> None:
        """Take back the latest choice of a survivor among these records."""
        latest = max((lock for each in self.view.entities for lock in each.choices), key=lambda lock: lock.id)

        def work(workspace: Workspace) -> Outcome:
            with workspace.review.as_seen(self.view.seen):
                return workspace.review.locks.release_survivor(latest.record, self.note)

        self.backend.decide(work, lambda _: self.saved(False))

    def ask_which_is_parent(self) -> None:
        def link(child: int, parent: int) -> None:
            self._settle(
                lambda workspace, _: workspace.review.links.make_parent(child, parent, self.note, self.view.seen), {}
            )

        ask_which_is_parent(self.parent, self.view.entities, link)

    def ask_for_link(self) -> None:
        """Link the one person in view to an account, or the one company to its parent."""
        key = self.view.entities[0].entity.id

        def link(company: int) -> None:
            self.backend.decide(
                lambda workspace: workspace.review.links.link(key, company, self.note, self.view.seen),
                lambda _: self.saved(False),
            )

        ask_for_company(self.parent, self.backend, self.view.entities[0], link)

    def unlink(self) -> None:
        if link := self.backend.workspace.entities.links.link_of(self.view.entities[0].entity.id):
            self.backend.decide(
                lambda workspace: workspace.review.links.unlink(
                    link.from_entity, link.to_entity, self.note, self.view.seen
                ),
                lambda _: self.saved(False),
            )

    def give_again(self, clash: Clash, answer: Answer) -> None:
        """Make one side's answer on a value or a link the steward's own, which settles the clash."""
        record, *companies = answer.records

        def link(workspace: Workspace) -> Outcome:
            if answer.is_yes:
                return workspace.review.links.link(record, companies[0], self.note, self.view.seen)
            return workspace.review.links.none_of(record, companies, self.note, self.view.seen)

        if clash.about == "lock":
            self.edit(Edit(clash.field, record, answer.value))
        else:
            self.backend.decide(link, lambda _: self.saved(False))

    def postpone(self) -> None:
        def work(workspace: Workspace, _: Keep) -> Outcome:
            with workspace.review.as_seen(self.view.seen):
                return workspace.review.postpone(self._refs()[0], self.note)

        self._settle(work, {})

    def ask_for_question(self) -> None:
        """Flag what is shown with a question for a colleague. A review item is then left for later."""

        def flag(question: str, to: str) -> None:
            self.backend.decide(
                lambda workspace: workspace.review.flags.ask(self._refs(), question, to, self.view.seen),
                lambda _: self.saved(self.view.item is not None),
            )

        def ask() -> None:
            ask_for_question(self.parent, self.view.label, self.backend.workspace.history.names.others(), flag)

        with_name(self.parent, self.backend, ask)

    def ask_for_reply(self, flag: Flag) -> None:
        def reply(answer: str) -> None:
            self.backend.decide(lambda workspace: workspace.review.flags.answer(flag.number, answer))

        ask = partial(ask_for_text, self.parent, f"Reply to {flag.by}", flag.question, "Your answer", "Reply", reply)
        with_name(self.parent, self.backend, ask)

    def agree(self) -> None:
        """Give other stewards' decisions on what is shown their second approval."""
        self._settle(lambda workspace, _: workspace.review.second.agree(self._refs(), self.note, self.view.seen), {})

    def ask_for_split(self, proposed: list[int] | None = None) -> None:
        dialog = SplitDialog(self.parent, self.view, self.backend.workspace.kind, proposed)
        dialog.ask(lambda: self._split(dialog.groups()))

    def ask_for_edit(self, field: str, record: int | None) -> EditDialog:
        dialog = EditDialog(self.parent, self.view, self.backend.workspace.kind, field, record)
        dialog.ask(lambda: self.edit(dialog.edit()))
        return dialog

    def edit(self, edit: Edit) -> None:
        def work(workspace: Workspace) -> Outcome:
            with workspace.review.as_seen(self.view.seen):
                if edit.value is None:
                    return workspace.review.locks.unlock(edit.record, edit.field, self.note)
                return workspace.review.locks.edit(edit.record, edit.field, edit.value, self.note)

        def ask_again(error: StewardError) -> bool:
            if isinstance(error, StaleError) or not edit.value:
                return False
            self.ask_for_edit(edit.field, edit.record).show_refusal(edit.value, str(error))
            return True

        self.backend.decide(work, lambda _: self.saved(False), ask_again)

    def ask_to_suppress(self) -> None:
        dialog = SuppressDialog(self.parent, self.view, self.backend.workspace)
        dialog.note.setText(self.note)

        def done(_: Outcome) -> None:
            dialog.deleteLater()
            self.saved(False)

        def ask_again(error: StewardError) -> bool:
            if isinstance(error, StaleError):
                dialog.deleteLater()
                return False
            return dialog.show_refusal(error)

        def suppress() -> None:
            chosen, options = dialog.chosen(), dialog.options()

            def work(workspace: Workspace) -> Outcome:
                with workspace.review.as_seen(self.view.seen):
                    return workspace.lists.add_entities(chosen, options)

            self.backend.decide(work, done, ask_again)

        dialog.ask_about(*dialog.whom, is_named=dialog.chosen, then=suppress)
        dialog.first_focus.setFocus()

    def keep_lock(self, dispute: Dispute) -> None:
        """Set the lock again, which shows that the newer value was seen. Its note stays unless there is a new one."""
        lock = dispute.lock
        replace(self, note=self.note or lock.note).edit(Edit(lock.field, lock.record, lock.value))

    def take_new_value(self, dispute: Dispute) -> None:
        """Lock the value that disputes a lock, since merely unlocking could let a third value win."""
        self.edit(Edit(dispute.lock.field, dispute.record.id, dispute.value))

    def _refs(self) -> list[int]:
        return [each.entity.id for each in self.view.entities]

    def _split(self, groups: list[list[int]]) -> None:
        self._settle(lambda workspace, keep: workspace.review.split(groups, keep, self.note, seen=self.view.seen), {})

    def _settle(self, work: Callable[[Workspace, Keep], Outcome], keep: Keep) -> None:
        def ask_which(error: StewardError) -> bool:
            # Two groups of a split can each clash on one field, and one answer cannot settle both.
            if not isinstance(error, LockClashError) or not keep.keys().isdisjoint(error.clashes):
                return False
            dialog = ClashDialog(self.parent, error.clashes, self.backend.workspace.fields())
            dialog.ask(lambda: self._settle(work, keep | dialog.keep()))
            return True

        self.backend.decide(lambda workspace: work(workspace, keep), lambda _: self.saved(True), ask_which)
