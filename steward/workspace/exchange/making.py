"""Writing a hand-out."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from steward.model.actions import ActionType
from steward.model.entities import Entity, Status
from steward.model.entity_links import LinkQuestion
from steward.model.hand_outs import GivenRecord, HandOutLabel, KeptItem
from steward.resolution.resolver import REPLACED
from steward.store import Store
from steward.store.backups import workspace_id_of
from steward.store.database.connection import side_files
from steward.store.team.hand_out_copy import HandOutCopy
from steward.support.atomic_files import cause_of, draft_beside, publish
from steward.support.busy_files import delete
from steward.support.errors import StewardError
from steward.support.progress import Progress
from steward.workspace.core.contact_index import update_index
from steward.workspace.core.core import Core
from steward.workspace.core.output_files import HAND_OUT_DRAFT, note_folder
from steward.workspace.entities.indexing import index_again
from steward.workspace.entities.service import EntityService
from steward.workspace.exchange.covering import covering_entries
from steward.workspace.exchange.outsiders import Outsiders
from steward.workspace.exchange.shares import Share, described
from steward.workspace.exchange.trimming import Trimmer
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.opening import create_core


class Contents:
    """Those of a share's items and questions that are still open, with the entities that they need."""

    def __init__(self, store: Store, share: Share) -> None:
        derived, clashing = store.derived, {each.records[0] for each in store.whole.suspensions.clashes(None)}
        in_clashes = {each.item for each in derived.entities_of(clashing)}
        self.items = {key: item for key, item in derived.items(share.items).items() if key not in in_clashes}
        self.questions: list[LinkQuestion] = store.links.questions(share.questions)
        asked = {each.entity for each in self.questions}
        offered = {candidate.entity for each in self.questions for candidate in each.candidates}
        offered.update(*share.waiting)
        in_items = derived.entities_in(self.items)
        self.entities = in_items + derived.entities((asked | offered).difference(each.id for each in in_items))
        self.given = [
            GivenRecord(record, each.id, each.item or 0 if each.item in self.items else 0, each.id in asked)
            for each in self.entities
            for record in each.members
        ]

    def kept(self, until: int) -> list[KeptItem]:
        """Return each item with its entities, and by itself each entity that is there only for a link."""
        in_item, alone = defaultdict(list), list[KeptItem]()
        for each in self.entities:
            if each.item in self.items:
                in_item[each.item].append(each)
            else:
                unasked = Status.AUTO if len(each.members) > 1 else Status.SINGLE
                status = unasked if each.status == Status.REVIEW else each.status
                alone.append(KeptItem([Entity(each.id, each.members, status, each.id)], None, until))
        return alone + [KeptItem(_suggesting_each_other(in_item[key]), item, until) for key, item in self.items.items()]


class HandOutMaker:
    """Makes hand-outs. Each is built in a new file, so that nothing else was ever in its pages."""

    def __init__(self, core: Core, entities: EntityService, checks: ConsentChecks) -> None:
        self._core, self._store, self._entities, self._checks = core, core.store, entities, checks

    def make(self, share: Share, path: Path, note: str, progress: Progress) -> int:
        """Log a hand-out and return its action. The file appears when the transaction commits."""
        with self._core.write(ActionType.HAND_OUT, note) as action:
            if not (to := " ".join(share.to.split())):
                raise StewardError("Say whom the hand-out is for.")
            if path.suffix.lower() != ".steward":
                raise StewardError(f"Cannot write {path.name}: the name must end in .steward.")
            progress("Finding the items", 0)
            contents = Contents(self._store, share)
            if not contents.given:
                raise StewardError(f"None of the items for {to} is still open.")
            summary = f"Handed {described(len(contents.items), len(contents.questions), len(share.waiting))} to {to}."
            kinds = self._store.scope.by_kind([each.record for each in contents.given if each.item or each.is_asked])
            kinds = kinds or self._store.scope.by_kind([each.record for each in contents.given])
            kind = self._store.scope.main if self._store.scope.main in kinds else next(iter(kinds))
            with closing(create_core(self._draft_of(path), kind)) as new:
                with new.together():
                    uid = self._fill(new, action, to, contents, summary, progress)
                new.store.connection.empty_journal()
            self._store.hand_outs.add(action, uid, to, action, contents.given, len(share.waiting))
            note_file(self._store, action, to, path, [each.record for each in contents.given])
            return self._core.finish(action, summary).action

    def _draft_of(self, path: Path) -> Path:
        """Return where to write a file that takes its place once the current transaction commits."""
        if os.path.lexists(path):
            raise StewardError(f"{path.name} already exists, and may hold someone's answers. Choose another name.")
        note_folder(self._store, path)
        return self._store.connection.until_saved.enter_context(_published_afterwards(path))

    def _fill(self, new: Core, action: int, to: str, contents: Contents, summary: str, progress: Progress) -> str:
        group_of = {each.record: each.item or each.entity for each in contents.given}
        whole_past = [
            each.record for each in contents.given if each.item and contents.items[each.item].reason == REPLACED
        ]
        progress("Copying the records", 0.1)
        copy = HandOutCopy(self._store, new.store, action, group_of, whole_past)
        uid, made = copy.copy(summary, Outsiders(self._store, group_of).left_out_of), self._store.log.action(action)
        assert made
        sizes, names = (len(contents.items), len(contents.questions)), {each.name for each in new.whole.sources()}
        sources = {each.name: each.original_name for each in self._core.whole.sources() if each.name in names}
        workspace = workspace_id_of(self._store.connection)
        label = HandOutLabel(
            to, made.author, made.at, *sizes, workspace, copy.action, uid, sources, list(contents.given)
        )
        new.store.own_hand_out.fill(label, contents.kept(copy.action), contents.questions)
        progress("Copying the rules and the evidence", 0.3)
        self._copy_rules_and_entries(new, copy, contents.entities)
        progress("Forming the items", 0.8)
        index_again(new.store, group_of)
        for each in new.each_kind():
            EntityService(each).rebuilder().regroup(None)
        EntityService(new).linker.around(None)
        update_index(new.store)
        return uid

    def _copy_rules_and_entries(self, new: Core, copy: HandOutCopy, entities: Sequence[Entity]) -> None:
        loaded = {each.entity.id: each for each in self._entities.load(entities)}
        records = new.whole.store.facts.records(with_earlier=True)
        in_force, matched = {}, {}
        for kind, ids in self._store.scope.by_kind(loaded).items():
            core, own = self._core.of_kind(kind), [loaded[each] for each in ids]
            versions = [one for each in own for record in each.entity.members for one in records[record].versions]
            trimmer = Trimmer(core, own, versions)
            in_force[kind], matched[kind] = trimmer.rules(core.rules()), trimmer.rules(core.matched_rules())
            new.store.answers.add(copy.action, trimmer.meanings())
            if model := trimmer.model():
                copy.save_model(kind, matched[kind].to_toml(), model)
        rules = in_force.pop(new.kind.name)
        for kind, own_rules in in_force.items():
            rules = rules.with_kind(kind, own_rules)
        new.store.log.set_rules(copy.action, rules.to_toml())
        asked = {each.entity for each in new.store.own_hand_out.kept_questions()}
        entries = covering_entries(self._store, self._checks, list(loaded.values()), records, asked)
        new.store.lists.add(copy.action, entries)
        stored = zip(new.store.lists.entries(), entries, strict=True)
        new.store.lists.remove(copy.action, [each.id for each, original in stored if original.removed_on])


def note_file(store: Store, action: int, to: str, path: Path, records: Collection[int]) -> None:
    """Note a hand-out's file among the exports, so that an erasure of any of its records names it."""
    store.outputs.add_export(action, f"hand-out to {to}", str(path.resolve()), records, None)


@contextmanager
def _published_afterwards(path: Path) -> Iterator[Path]:
    try:
        with draft_beside(path, private=True) as beside:
            yield (draft := beside.with_name(HAND_OUT_DRAFT))
            # The journal of a deleted hand-out would be played into this one.
            for side in side_files(path):
                delete(side)
            publish(draft, path)
    except OSError as error:
        raise StewardError(f"Cannot write {path.name}: {cause_of(error)}.") from error


def _suggesting_each_other(entities: list[Entity]) -> list[Entity]:
    """Return an item's entities, with any best guess that lies outside the item led by one inside it."""
    leaders = {each.id: each.id for each in entities}
    return [replace(each, suggested=leaders.setdefault(each.suggested, each.id)) for each in entities]
