"""Bringing a hand-out's actions into the main workspace, each under its own author and time."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TypeGuard

from steward.model.actions import ActionType, Trait
from steward.model.decisions import Verdict
from steward.model.entries import Entry
from steward.model.hand_outs import GivenRecord
from steward.model.records import Record
from steward.store.locks import SURVIVOR
from steward.store.team.carried import Arrived, Branch, TheirAction
from steward.store.team.carried_rows import JudgementRow, LockRow, OtherRow, Row
from steward.support.progress import Progress, part_of, reporting
from steward.support.wording import ERASED, counted
from steward.workspace.core.core import Core
from steward.workspace.entities.service import EntityService
from steward.workspace.exchange.making import note_file
from steward.workspace.exchange.opt_outs import EntryCarrier
from steward.workspace.exchange.recognising import Counterparts
from steward.workspace.exchange.report import HandInReport, what_it_did
from steward.workspace.exchange.returned import Returned
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.lists.typed_values import TypedValueCover
from steward.workspace.privacy.requests import keep_request

_OPT_OUTS = " opt-outs"
"""Ends the uid of the action that holds an action's opt-outs, which come apart from the rest of it."""
_NEVER_LIFTS = "A hand-in never lifts an opt-out. If that was meant, lift it here."
_TWIN = "The hand-out says that this is the same as someone who has since been erased here."
_ANSWERS_LOST = "Any earlier answers about them were erased in the hand-out, so if you decline, answer those again."
_ARE_NOTES = (ActionType.FLAG, ActionType.ANSWER)
_THEIR_NUMBERS = re.compile(r" This replaces actions? [\d, and]+\.$")


class HandIn:
    """One hand-in. `run` it once, inside a transaction."""

    def __init__(self, core: Core, entities: EntityService, checks: ConsentChecks, returned: Returned) -> None:
        self._core, self._store, self._entities, self._returned = core.whole, core.store.whole, entities, returned
        self._report, self._counts = HandInReport(returned.label.to), Counter[str]()
        hand_out = self._store.hand_outs.find(returned.label.uid)
        numbered = {each.record for each in self._store.hand_outs.given(hand_out)} if hand_out else set()
        self._known = Counterparts(self._store, returned, numbered)
        self._entries = EntryCarrier(self._store, returned, self._known)
        self._hand_out = hand_out or self._adopt()
        self._before = self._store.carried.arrived(self._hand_out)
        self._branch = _branch_of(returned.actions, self._before)
        self._here = {
            each.number: self._before[each.uid].action for each in returned.actions if each.uid in self._before
        }
        """By its number there, each action's number here."""
        going = [
            self._here[each.number] for each in returned.actions if each.number in self._here and not _stands(each)
        ]
        self._cover = TypedValueCover(self._store, entities, checks, going)
        self._blocked: set[tuple[str, int]] = set()
        self._twins: set[int] = set()
        self._action = 0

    def run(self, progress: Progress) -> HandInReport:
        """Carry what is new, and return the report. If that `is_empty`, the caller rolls everything back."""
        report, carried = self._report, self._store.carried
        with self._core.write(ActionType.HAND_IN) as self._action:
            carried.add_hand_in(self._action, self._hand_out)
            self._store.names.add_changes(self._returned.name_changes)
            for theirs in reporting(self._returned.actions, "Reading the answers", part_of(progress, 0, 0.6), every=50):
                self._carry_opt_outs(theirs)
                self._request_twins(theirs)
                if theirs.uid in self._before:
                    report.already += 1
                else:
                    self._carry(theirs)
            progress("Regrouping the records", 0.6)
            self._cover.keep(self._action)
            self._settle()
            self._warn()
            report.set_counts(self._counts)
            report.action = self._core.finish(self._action, report.summary).action
        return report

    def _adopt(self) -> int:
        """Note a hand-out that was made after the backup which this workspace has been restored from."""
        label, here, given = self._returned.label, self._known.here, self._returned.given
        with self._core.write(ActionType.HAND_OUT) as action:
            found = [
                GivenRecord(
                    here[each.record], here.get(each.entity, each.entity), here.get(each.item, each.item), each.is_asked
                )
                for each in given
                if each.record in here
            ]
            seen = self._store.carried.last_of(self._returned.earlier[:-1])
            self._store.hand_outs.add(action, label.uid, label.to, seen, found)
            note_file(self._store, action, label.to, self._returned.path, here.values())
            return self._core.finish(action, f"Found the hand-out that {label.by} made for {label.to}.").action

    def _add(self, theirs: TheirAction, is_kept: bool = False) -> int:
        scrub, report = self._known.without_the_erased, self._report
        report.is_empty = False
        report.authors += [theirs.author] * (theirs.author not in report.authors)
        theirs = theirs._replace(summary=scrub(_THEIR_NUMBERS.sub("", theirs.summary)), note=scrub(theirs.note))
        return self._store.carried.add(self._action, theirs, self._branch, is_kept)

    def _carry_opt_outs(self, theirs: TheirAction) -> None:
        """Add an action's opt-outs, whether or not it was undone, as an action that no hand-in ever undoes."""
        lasting = [each for each in self._returned.entries.get(theirs.number, ()) if each.is_lasting]
        if theirs.uid + _OPT_OUTS in self._before:
            self._report.already += theirs.uid not in self._before
        elif entries := self._entries.restated(lasting):
            count, is_hidden = self._people_in(lasting), any(each.type == "erased" for each in entries)
            summary = f"Added {counted(count, 'opt-out')} in a hand-out."
            own = theirs._replace(uid=theirs.uid + _OPT_OUTS, type=ActionType.SUPPRESS, summary=summary)
            self._entries.add(self._add(own._replace(note="") if is_hidden else own, is_kept=True), entries)
            self._counts.update({"opt-outs": count, "notes": bool(theirs.note) and not is_hidden})

    def _people_in(self, entries: Sequence[Entry]) -> int:
        """Count those whom one action's entries are about. An erasure's hashes are all one person's."""
        entity_of = self._returned.entity_of
        return len({each.type == "erased" or entity_of.get(each.record or 0, each.key) for each in entries})

    def _carry(self, theirs: TheirAction) -> None:
        if theirs.type in (ActionType.UNDO, ActionType.REDO) and theirs.about in self._here:
            target, is_undo = self._store.log.action(self._here[theirs.about]), theirs.type == ActionType.UNDO
            assert target
            summary = f"{'Undid' if is_undo else 'Redid'} action {target.id}: {target.summary}"
            note = "" if ERASED in target.summary else theirs.note
            self._store.log.set_undone(target.id, is_undo, self._add(theirs._replace(summary=summary, note=note)))
        elif theirs.type == ActionType.RESTORE:
            action = self._add(theirs._replace(type=ActionType.UNDO, summary="Restored a backup of a hand-out."))
            standing = {each.number: each for each in self._returned.actions if each.number < theirs.number}
            states = {ours: _stands(standing[number]) for number, ours in self._here.items() if number in standing}
            self._store.carried.switch(
                action, {ours: stands for ours, stands in states.items() if self._is_undoable(ours)}
            )
        elif theirs.number in self._returned.erasures:
            self._request_erasure(theirs)
        elif Trait.EXCHANGED in theirs.type.traits:
            self._carry_decision(theirs)

    def _is_undoable(self, action: int) -> bool:
        found = self._store.log.action(action)
        return bool(found and found.type.is_undoable and found.type != ActionType.ERASURE_REQUEST)

    def _request_erasure(self, theirs: TheirAction) -> None:
        earlier = (each for each in self._returned.actions if each.number < theirs.number and _stands(each))
        is_lost = any(each.type == ActionType.ERASED and each.uid not in self._before for each in earlier)
        records = self._known.erased_there(self._returned.erasures[theirs.number])
        self._request(theirs, records, _ANSWERS_LOST * is_lost, self._returned.hashes_of_erasures[theirs.number])

    def _request_twins(self, theirs: TheirAction) -> None:
        """Ask to erase whoever an action merged with someone who has been erased here."""
        before, rows = self._before.get(theirs.uid), self._returned.rows.get(theirs.number, [])
        if not (self._known.erased and _stands(theirs)) or (before and before.is_in_force):
            return
        for group in (group for row in rows if _is_partition(row) for group in row.groups):
            records = [each for each in self._known.merged_with_the_erased(group) if each.id not in self._twins]
            self._twins.update(each.id for each in records)
            if (uid := f"{theirs.uid} twins of {min(group)}") not in self._before:
                self._request(theirs._replace(uid=uid), records, _TWIN)

    def _request(self, theirs: TheirAction, records: Sequence[Record], remark: str, hashes: Sequence[str] = ()) -> None:
        # A restore keeps a request, though not the hand-in that brought it.
        if records and not self._store.erasure_requests.has((theirs.author, theirs.at), (each.id for each in records)):
            summary = f"Asked for {counted(len(records), 'record')} to be erased. {remark}".strip()
            request = theirs._replace(type=ActionType.ERASURE_REQUEST, summary=summary, note="")
            keep_request(self._store, self._add(request, is_kept=True), theirs.at, records, hashes)
            self._counts["erasure requests"] += 1

    def _carry_decision(self, theirs: TheirAction) -> None:
        known, written = self._known, self._returned.rows.get(theirs.number, [])
        listed = [each for each in self._returned.entries.get(theirs.number, ()) if not each.is_lasting]
        ready = [
            row for row in written if known.withdrawn.isdisjoint(row.records) and not self._blocked & _subjects(row)
        ]
        if len(ready) < len(written):
            self._report.waiting += not theirs.is_undone
            # Whatever came after it must wait too, or it would arrive last and win.
            self._blocked.update(*map(_subjects, written if not theirs.is_undone else ()))
            return
        rows, entries = self._for_here(written), self._entries.restated(listed)
        is_cut = len(rows) < len(written) or any(self._without_twins(row) != row for row in written)
        self._report.dropped += is_cut and not theirs.is_undone
        if (written or self._returned.entries.get(theirs.number)) and not (rows or entries):
            return
        named = {record for row in written for record in row.records}.union(each.record or 0 for each in listed)
        if len(rows) < len(written) or not known.erased.isdisjoint(named):
            theirs = theirs._replace(summary=f"About {ERASED}.", note="")
        action = self._here[theirs.number] = self._add(theirs)
        for row in rows:
            self._store.action_rows.add(action, row)
        self._entries.add(action, entries)
        if not theirs.is_undone:
            did = [*what_it_did(theirs.type, rows), *["list entries"] * (self._people_in(listed) if entries else 0)]
            self._counts.update(
                [*(did or ["other"]), *["notes"] * (bool(theirs.note) and theirs.type not in _ARE_NOTES)]
            )

    def _for_here(self, written: Sequence[Row]) -> list[Row]:
        """Return rows with their records' numbers here, less what would bring back an erased person."""
        known = self._known
        locks = (row for row in written if isinstance(row, LockRow) and row.value and row.field != SURVIVOR)
        lost = {
            (row.field, record)
            for row in locks
            if known.is_of_the_erased(row.value or "", row.records)
            for record in row.records
        }
        # The release of the lock that it replaced goes with it.
        kept = (row for row in written if not (isinstance(row, LockRow) and (row.field, row.record) in lost))
        rows = [found for row in kept if (found := self._without_twins(row).mapped(known.here))]
        return [row.reworded(known.without_the_erased) if isinstance(row, OtherRow) else row for row in rows]

    def _without_twins(self, row: Row) -> Row:
        """Return a row less any group that has an erased record, which would otherwise approve the rest of it."""
        if not _is_partition(row):
            return row
        erased = self._known.erased
        kept = [n for n, group in enumerate(row.groups) if erased.isdisjoint(group) or erased.issuperset(group)]
        approved = [row.approved[n] for n in kept if row.approved]
        return row._replace(groups=tuple(row.groups[n] for n in kept), approved=approved)

    def _settle(self) -> None:
        """Rebuild around all that came into force or left it, and count the clashes that this opens."""
        store, was = self._store, {each.action: each.is_in_force for each in self._before.values()}
        in_force = set(store.carried.in_force(self._hand_out))
        now = {action: action in in_force for action in self._here.values()}
        switched = {action: stands for action, stands in now.items() if stands != was.get(action, False)}
        store.carried.set_switched(self._action, switched)
        self._counts.update("redos" if stands else "undos" for action, stands in switched.items() if action in was)
        touched: set[int] = set()
        for action, stands in switched.items():
            touched |= store.log.records_touched_by(action)
            if stands:
                store.carried.set_changed(action, self._known.changed & store.log.records_named_by(action))
        touched = {state.id for state in store.facts.states(touched)}
        before = set(store.suspensions.clashes(None))
        store.golden_rows.note_changed(touched)
        self._entities.rebuild_around(touched)
        store.hand_outs.note_answers(self._hand_out)
        opened = [each for each in store.suspensions.clashes(None) if each not in before]
        disputed, every = (
            [each.records[0] for each in opened if not (skip and each.is_changed)] for skip in (True, False)
        )
        sizes = [len({each.item for each in store.derived.entities_of(records)}) for records in (every, disputed)]
        self._report.clashes, self._report.changed = sizes[0], sizes[0] - sizes[1]

    def _warn(self) -> None:
        returned, to, lifted = self._returned, self._returned.label.to, self._returned.lifted
        lasting = {number: [each for each in found if each.is_lasting] for number, found in returned.entries.items()}
        undone = sum(self._people_in(lasting.get(each.number, [])) for each in returned.actions if each.is_undone)
        unnamed = sum(
            each.type == ActionType.ERASE and each.number not in returned.erasures for each in returned.actions
        )
        remarks = {
            f"{to} undid {counted(undone, 'opt-out')}. {_NEVER_LIFTS}": undone,
            f"{to} lifted {counted(lifted, 'opt-out entry', 'opt-out entries')}. {_NEVER_LIFTS}": lifted,
            f"{to} erased someone by an address alone. Any opt-out of it holds here too, but Steward cannot tell whose "
            "it is. Ask, and erase them here.": unnamed,
        }
        self._report.warnings += [text for text, count in remarks.items() if count]


def _stands(action: TheirAction) -> bool:
    return not action.is_undone and action.type != ActionType.TAKEN_BACK


def _is_partition(row: Row) -> TypeGuard[JudgementRow]:
    return isinstance(row, JudgementRow) and row.verdict == Verdict.PARTITION


def _subjects(row: Row) -> set[tuple[str, int]]:
    """Return what a row decides, so that a later decision on the same can be told."""
    what = row.field if isinstance(row, LockRow) else type(row).__name__
    return {(what, each) for each in (row.records if isinstance(row, JudgementRow | LockRow) else row.records[:1])}


def _branch_of(actions: Sequence[TheirAction], arrived: dict[str, Arrived]) -> Branch:
    """Return the copy that a file continues, or a new one if another file has gone on from the same point."""
    by_uid = {uid.partition(" ")[0]: each for uid, each in arrived.items()}
    shared = [by_uid[each.uid] for each in actions if each.uid in by_uid]
    branch, last = (shared[-1].branch, shared[-1].number) if shared else (Branch(), 0)
    own, later = {each.uid for each in actions}, [each for each in actions if each.number > last]
    has_forked = any(each.branch == branch and uid not in own for uid, each in by_uid.items())
    return Branch(later[0].uid, later[0].number) if has_forked and later else branch
