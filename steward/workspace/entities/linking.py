"""Keeping the stored links true to the clues, the entities and the decisions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from steward.model.entity_links import CHILD_OF, Candidate, Linking
from steward.model.kinds import load_kind
from steward.model.link_clues import Clue, Party
from steward.model.sources import Source
from steward.resolution.link_accounts import Account, Directory, blocks_wanted, keys_wanted, record_key
from steward.resolution.link_decisions import Decided, decided
from steward.resolution.link_fitting import Fitter
from steward.resolution.link_jobs import Employment
from steward.resolution.link_parents import parent_links
from steward.store.links import Rows, Side, checksum, checksums, rows_of
from steward.support.progress import Progress, silent
from steward.workspace.core.core import Core
from steward.workspace.entities.link_clues import ClueReader, clue_from

_BATCH = 5000
_WORTH_LINKING_ALL = 0.25
_TYPED = ("company", "domain", "email")


class Newcomer(NamedTuple):
    """One person in a file that is not imported: the numbers of their rows, and the entities that they are."""

    rows: Sequence[int]
    entities: Collection[int] = ()


class Employer(NamedTuple):
    """The account that someone would be linked to unseen, and those that they would be asked about."""

    account: int | None
    candidates: Sequence[int]


class Linker:
    """Works out links for every kind at once, and stores them.

    An entity's link depends only on the accounts that have one of its keys, and on their families. So a change is
    followed through the keys, and gives what working everything out would.
    """

    def __init__(self, core: Core) -> None:
        self._core, self._store, self._links = core.whole, core.store.whole, core.store.links

    def read_clues(self, progress: Progress = silent) -> tuple[set[int], set[int]]:
        """Store what the records say now. Return those whose clues changed, and those whose place in a family did."""
        reader = ClueReader(self._core)
        reader.read(progress)
        stored = self._store.link_clues
        if not reader.clues and not stored.has_any():
            return set(), set()
        return stored.replace(reader.clues), stored.replace_relatives(reader.relatives())

    def around(self, touched: Collection[int] | None, progress: Progress = silent) -> None:
        """Store the links that a change to some records can affect, or all. Name their former entities too."""
        if not self._links.is_in_use():
            return
        is_most = touched is None or len(touched) > max(_BATCH, _WORTH_LINKING_ALL * self._store.facts.last_id())
        if touched is None or is_most or self._store.own_hand_out.label:
            for entities, rows in self._everything(progress):
                self._links.save(entities, rows)
            return
        people, companies = self._by_side({*touched, *self._entity_of(touched).values()})
        if companies:
            people |= self._follow_companies(companies)
        for batch in _batches(people):
            parties = self._parties(batch)
            self._links.save(batch, self._rows_of_people(parties, self._directory_for(parties)))

    def if_imported(self, source: Source, rows: Sequence[Sequence[str]], people: Sequence[Newcomer]) -> list[Employer]:
        """Return where each of some people would work, or may, if their rows of a file were imported and matched."""
        clues = ClueReader(self._core).of_rows(source, rows)
        stored = {each.id: each for each in self._parties({one for each in people for one in each.entities})}
        parties = []
        for number, person in enumerate(people):
            known = [stored[each] for each in person.entities if each in stored]
            own = [*(versions for each in known for versions in each.clues), *([clues[row]] for row in person.rows)]
            decisions = sorted((one for each in known for one in each.decisions), reverse=True)
            typed = next((each.typed for each in known if each.typed), None)
            parties.append(Party(-number - 1, (), own, decisions, typed))
        if self._store.facts.any_await_match() or not self._store.link_clues.has_any():
            directory = self._directory_of_all()
        else:
            directory = self._directory_for(parties)
        found = self._employment(parties, directory)
        sure = {each.from_entity: each.to_entity for each in found.links if not each.is_past}
        asked = {each.entity: [one.entity for one in each.candidates] for each in found.questions}
        return [Employer(sure.get(each.id), asked.get(each.id, ())) for each in parties]

    def faults(self) -> list[int]:
        """Return the entities whose stored links differ from a rebuild."""
        rebuilt = self._everything(silent) if self._links.is_in_use() else [self._nothing_for(())]
        return sorted({one for each in rebuilt for wrong in self._links.differing(*each).values() for one in wrong})

    def _directory_for(self, people: Collection[Party]) -> Directory:
        keys = checksums({key for each in people for key in keys_wanted(each, is_person=True)})
        blocks, links = checksums(set[str]().union(*map(blocks_wanted, people))), self._links
        accounts = links.listed_under(keys, Side.ACCOUNT) | links.listed_under(
            blocks - links.crowded(blocks), Side.ALIKE
        )
        return self._directory(self._parties(accounts), links.lines(accounts))

    def _directory(self, companies: Collection[Party], parents: Mapping[int, int]) -> Directory:
        def crowded(blocks: set[str]) -> list[str]:
            found = self._links.crowded(checksums(blocks))
            return [each for each in blocks if checksum(each) in found]

        return Directory(map(Account, companies), parents, crowded)

    def _directory_of_all(self) -> Directory:
        """Return every account as its records are now, for when no match has stored their clues."""
        reader = ClueReader(self._core)
        reader.read(silent, even_alone=True)
        _, companies = self._by_side(self._store.derived.ids())
        return self._directory(self._parties(companies, reader.clues), self._links.lines(companies))

    def _employment(self, people: Collection[Party], directory: Directory) -> Linking:
        found = Linking([], [], [])
        employment = Employment(Fitter(directory, self._core.of_kind("person").matched_rules().links), found)
        for each in people:
            employment.add(each)
        return found

    def _everything(self, progress: Progress) -> Iterator[tuple[Collection[int], Rows]]:
        """Yield every entity with its rows, some at a time."""
        everyone = self._store.derived.ids()
        yield self._nothing_for(everyone)
        people, companies = self._by_side(everyone)
        parties = self._parties(companies)
        rows, parents = self._rows_of_companies(parties)
        yield companies, self._with_kept_questions(companies, rows)
        directory = self._directory(parties, parents)
        for number, batch in enumerate(_batches(people)):
            progress("Linking people to accounts", number * _BATCH / len(people))
            yield batch, self._with_kept_questions(batch, self._rows_of_people(self._parties(batch), directory))

    def _with_kept_questions(self, entities: Collection[int], rows: Rows) -> Rows:
        """Add what is left of the questions that a hand-out was given. It has no clues to work them out from."""
        if not (kept := self._store.own_hand_out.kept_questions()):
            return rows
        entity_of = self._entity_of(
            {key for each in kept for key in (each.entity, *(c.entity for c in each.candidates))}
        )
        parties, among = {each.id: each for each in self._parties(set(entity_of.values()))}, set(entities)
        entity_of |= self._entity_of(_possible_parents(parties.values()))
        asked, questions = {row[0] for row in rows["link_questions"]}, []
        for each in kept:
            entity = entity_of[each.entity]
            said = decided(parties[entity], entity_of.get) if entity in parties else Decided()
            offered = {entity_of[one.entity]: one.why for one in each.candidates}
            left = tuple(Candidate(*one) for one in offered.items() if one[0] not in (entity, *said.rejected))
            is_answered = said.yes and said.yes.action > self._store.own_hand_out.made_in
            if left and entity in among and entity not in asked and not is_answered:
                questions.append(each._replace(entity=entity, candidates=left))
                asked.add(entity)
        added = rows_of(Linking([], questions, []), {})["link_questions"]
        return rows | {"link_questions": rows["link_questions"] | added}

    def _nothing_for(self, besides: Collection[int]) -> tuple[Collection[int], Rows]:
        return set(self._links.entities_with_rows()).difference(besides), rows_of(Linking([], [], []), {})

    def _follow_companies(self, touched: set[int]) -> set[int]:
        """Store the links of some companies' families. Return the people whose accounts may change as a result."""
        links, family = self._links, self._families(touched)
        parents_before = links.targets(CHILD_OF, {*touched, *family})
        keys, blocks = links.keys_of(touched, Side.ACCOUNT), links.keys_of(touched, Side.ALIKE)
        were_crowded = links.crowded(blocks)
        rows, parents = self._rows_of_companies(family.values())
        links.save({*touched, *family}, rows)
        keys |= links.keys_of(touched if parents == parents_before else {*touched, *family}, Side.ACCOUNT)
        blocks = (blocks | links.keys_of(touched, Side.ALIKE)) - links.crowded(were_crowded)
        return links.listed_under(keys | blocks, Side.PERSON)

    def _families(self, companies: set[int]) -> dict[int, Party]:
        """Return some companies, and all that a chain of parent ids or decisions connects them with."""
        found: dict[int, Party] = {}
        seen, frontier = set(companies), companies
        while frontier:
            parties = self._parties(frontier)
            found.update((each.id, each) for each in parties)
            records = {*frontier, *(record for each in parties for record in each.members)}
            reached = self._links.listed_under(checksums(map(record_key, records)), Side.CHILD)
            reached.update(self._entity_of(_possible_parents(parties)).values())
            frontier = reached - seen
            seen |= frontier
        return found

    def _rows_of_companies(self, parties: Collection[Party]) -> tuple[Rows, Mapping[int, int]]:
        """Return the rows of whole families, and each company's parent."""
        found = parent_links(parties, {record: each.id for each in parties for record in each.members})
        keys = {(each.id, Side.CHILD): keys_wanted(each, is_person=False) for each in parties}
        for account in map(Account, parties):
            keys |= {(account.id, Side.ACCOUNT): account.keys(), (account.id, Side.ALIKE): account.blocks()}
        return rows_of(found, keys), {each.from_entity: each.to_entity for each in found.links}

    def _rows_of_people(self, parties: Collection[Party], directory: Directory) -> Rows:
        found = self._employment(parties, directory)
        return rows_of(
            found, {(each.id, Side.PERSON): keys_wanted(each, is_person=True) | blocks_wanted(each) for each in parties}
        )

    def _parties(self, entities: Collection[int], unstored: Mapping[int, list[Clue]] | None = None) -> list[Party]:
        """Return those of some entities that have a clue or a decision, or that a decision names."""
        store, placed = self._store, self._store.derived.memberships_of(entities)
        entity_of = dict(zip(placed.record.tolist(), placed.entity.tolist(), strict=True))
        clues = (
            {each: unstored[each] for each in entity_of if each in unstored}
            if unstored
            else store.link_clues.of(entity_of)
        )
        named = store.link_decisions.named_among(entity_of)
        members, decisions = defaultdict(list), defaultdict(list)
        typed: dict[int, dict[str, str]] = defaultdict(dict)
        for record, entity in entity_of.items():
            members[entity].append(record)
        for each in store.link_decisions.of(named):
            decisions[entity_of[each.from_record]].append(each)
        for lock in store.locks.on_values(entity_of):
            if lock.field in _TYPED and lock.record in entity_of:
                typed[entity_of[lock.record]][lock.field] = lock.value
        with_emails = [entity for entity, values in typed.items() if "email" in values]
        for company in self._by_side(with_emails)[1] if with_emails else ():
            del typed[company]["email"]  # it may be at its accountant's
        return [
            Party(
                entity,
                records,
                [clues[each] for each in records if each in clues],
                decisions.get(entity, ()),
                _as_clue(typed.get(entity)),
            )
            for entity in sorted({entity_of[record] for record in chain(clues, named)})
            for records in [members[entity]]
        ]

    def _entity_of(self, records: Collection[int]) -> dict[int, int]:
        placed = self._store.derived.memberships(records)
        return dict(zip(placed.record.tolist(), placed.entity.tolist(), strict=True))

    def _by_side(self, entities: Collection[int]) -> tuple[set[int], set[int]]:
        """Return the people among some entities, and the accounts."""
        by_kind = self._store.scope.by_kind(entities).items()
        people = {each for kind, ids in by_kind if load_kind(kind).is_of_people for each in ids}
        return people, set(entities) - people


def _possible_parents(parties: Collection[Party]) -> set[int]:
    decided = (decision.to_record for each in parties for decision in each.decisions)
    now = (versions[-1] for each in parties for versions in each.clues)
    return {*decided, *(record for each in now for record in (*each.named, *each.parents_by_name))}


def _as_clue(typed: Mapping[str, str] | None) -> Clue | None:
    """Return what locked values say. A cleared company says that there is none, but a cleared website says nothing."""
    if not typed:
        return None
    email = "" if typed.get("company") == "" else typed.get("email", "")
    clue = clue_from(typed.get("company", ""), typed.get("domain", ""), email)
    return clue if "company" in typed or clue.hosts else None


def _batches(entities: Collection[int]) -> Iterator[list[int]]:
    ids = sorted(entities)
    return (ids[start : start + _BATCH] for start in range(0, len(ids), _BATCH))
