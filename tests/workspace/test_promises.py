"""Any sequence of imports, matches and decisions keeps the promises in docs/architecture.md."""

import itertools
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from steward.errors import StewardError
from steward.rules import Rules, preset_titles
from tests.desk import Desk

IDS = range(1, 9)
ids = st.sampled_from(IDS)
rows = st.tuples(
    st.sampled_from(["Ana", "A", "Abel"]),
    st.sampled_from(["Reyle", "Reyle", "Reyle Jr", "Reyle Sr", "Moss"]),
    st.sampled_from(["", "ana@alder.example", "abel@birch.example"]),
    st.sampled_from(["", "202-555-0101"]),
    st.sampled_from(["", "Buyer", "Chef"]),
    st.sampled_from(["", "", "", "no", "yes"]),
)


class Promises(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.desk = Desk(Path(self.folder.name))
        self.opted_out = set()
        self.said = {}
        """By action, the pairs that it said are the same (True) or different (False)."""

    def teardown(self):
        self.desk.ws.close()
        self.folder.cleanup()

    def entity_of(self):
        return {record.id: each for each in self.desk.ws.entities(IDS) for record in each.records}

    def locks(self):
        return {lock for each in self.desk.ws.entities(IDS) for lock in each.locks}

    def attempt(self, work):
        before = self.desk.ws.revision()
        try:
            return work()
        except StewardError:
            assert self.desk.ws.revision() == before
            return None

    def automation(self, work):
        """It must leave locks alone, and never separate a locked entity's records as they were when locked."""
        before = self.locks()
        result = self.attempt(work)
        assert self.locks() == before
        return result

    def note(self, outcome, groups, confirms):
        if outcome:
            placed = sorted((record, side) for side, group in enumerate(groups) for record in group)
            pairs = {(a, b): x == y for (a, x), (b, y) in itertools.combinations(placed, 2)}
            self.said[outcome.action] = {pair: same for pair, same in pairs.items() if confirms or not same}

    def members(self, records):
        return [each.entity.members for each in self.desk.ws.entities(records)]

    def load(self, by_id, **options):
        lines = [",".join([str(number), *row]) for number, row in by_id.items()]
        text = "\n".join(["id,first_name,last_name,email,phone,title,opted_out", *lines])
        return self.desk.load(text, match=False, **options)

    @initialize(first=st.lists(rows, min_size=len(IDS), max_size=len(IDS)))
    def start(self, first):
        self.load(dict(zip(IDS, first, strict=True)))
        self.desk.ws.match()
        self.opted_out = {number for number, row in zip(IDS, first, strict=True) if row[-1] == "yes"}

    @rule(changed=st.dictionaries(ids, rows, min_size=1, max_size=3), snapshot=st.booleans())
    def reimport(self, changed, snapshot):
        if self.automation(lambda: self.load(changed, snapshot=snapshot)):
            self.opted_out |= {number for number, row in changed.items() if row[-1] == "yes"}

    @rule(refit=st.booleans())
    def match(self, refit):
        self.automation(lambda: self.desk.ws.match(refit))

    @rule(name=st.sampled_from(sorted(preset_titles())))
    def change_rules(self, name):
        self.desk.ws.set_rules(Rules().with_preset(name))
        self.match(False)

    @rule(records=st.sets(ids, min_size=1, max_size=3))
    def merge(self, records):
        group = [record for members in self.members(records) for record in members]
        self.note(self.attempt(lambda: self.desk.ws.merge(records, keep={"title": "Lead"})), [group], True)

    @rule(records=st.sets(ids, min_size=2, max_size=3))
    def reject(self, records):
        groups = self.members(records)
        self.note(self.attempt(lambda: self.desk.ws.reject(records)), groups, False)

    @rule(sides=st.dictionaries(ids, st.integers(0, 2), min_size=2).filter(lambda each: len(set(each.values())) > 1))
    def split(self, sides):
        groups = [[record for record in sides if sides[record] == side] for side in range(3)]
        self.note(self.attempt(lambda: self.desk.ws.split(groups, keep={"title": "Lead"})), groups, True)

    @rule(record=ids, value=st.sampled_from(["Lead", "Chief", ""]))
    def edit(self, record, value):
        self.desk.ws.edit(record, "title", value)
        assert self.desk.golden(record)["title"] == value

    @rule(record=ids)
    def unlock(self, record):
        self.attempt(lambda: self.desk.ws.unlock(record, "title"))

    @rule(record=ids)
    def postpone(self, record):
        self.attempt(lambda: self.desk.ws.postpone(record))

    @precondition(lambda self: self.desk.ws.next_undo())
    @rule(data=st.data())
    def undo(self, data):
        undoable = [action.id for action in self.desk.ws.history() if action.can_be_undone]
        self.desk.ws.undo(data.draw(st.sampled_from(undoable)))

    @precondition(lambda self: self.desk.ws.next_undo())
    @rule()
    def undo_then_redo_changes_nothing(self):
        before = self.desk.export("crosswalk"), self.desk.export("golden", pending="apart")
        self.desk.ws.undo()
        self.desk.ws.redo()
        assert (self.desk.export("crosswalk"), self.desk.export("golden", pending="apart")) == before

    @rule()
    def reopen(self):
        self.desk.reopen()

    @invariant()
    def derived_state_equals_a_rebuild(self):
        assert self.desk.ws.check() == []

    @invariant()
    def decisions_hold_and_are_not_asked_again(self):
        undone = {action.id for action in self.desk.ws.history() if action.undone}
        live = [pairs for action, pairs in sorted(self.said.items()) if action not in undone]
        entity_of = self.entity_of()
        # A decision that was contradicted holds only in part, so each is checked once all later ones are accounted for.
        for position, pairs in enumerate(live):
            later = {record for others in live[position + 1 :] for pair in others for record in pair}
            if later.isdisjoint(record for pair in pairs for record in pair):
                for (a, b), same in pairs.items():
                    one, other = entity_of[a].entity, entity_of[b].entity
                    assert (one.id == other.id) == same
                    assert same or one.item is None or one.item != other.item

    @invariant()
    def opt_outs_and_ids_hold(self):
        for record, each in self.entity_of().items():
            assert each.opted_out or record not in self.opted_out
            assert self.desk.entity(each.id).id == each.id and each.entity.id == min(each.entity.members)


Promises.TestCase.settings = settings(max_examples=30, stateful_step_count=20)
TestPromises = Promises.TestCase
