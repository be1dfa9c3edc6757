"""Any sequence of imports, matches, decisions, undos and erasures keeps the promises in docs/architecture.md."""

import hashlib
import itertools
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from steward.matching.cleaned import Cleaned
from steward.rules import Rules, preset_titles
from steward.rules.survivorship import FieldRule, Policy
from steward.support.errors import StewardError
from steward.workspace.lists import EntryOptions
from tests.desk import Desk, cleaned_values

ADDRESSES = ["ana@alder.example", "abel@birch.example", "info@alder.example", "moss@fen.example"]
KEYS = range(1, 11)
rows = st.tuples(
    st.sampled_from(["Ana", "A", "Abel"]),
    st.sampled_from(["Reyle", "Reyle", "Reyle Jr", "Reyle Sr", "Moss"]),
    st.sampled_from(["", *ADDRESSES]),
    st.sampled_from(["", "202-555-0101"]),
    st.sampled_from(["", "Buyer", "Chef"]),
    st.sampled_from(["", "", "", "no", "yes"]),
)
picks = st.integers(0, 99)
has_records = precondition(lambda self: self.entity_of())


class Promises(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.desk = Desk(Path(self.folder.name))
        self.opted_out, self.refused_addresses, self.erased_refs, self.ids_given = set(), set(), set(), {}
        self.table = None
        self.said = {}
        """By action, the pairs of records that it said are the same (True) or different (False)."""

    def teardown(self):
        self.desk.ws.close()
        self.folder.cleanup()

    @property
    def ws(self):
        return self.desk.ws

    def entity_of(self):
        return {record.id: each for each in self.ws.entities.get(self.ws.browse.find()) for record in each.records}

    def records(self, chosen):
        present = sorted(self.entity_of())
        return [present[each % len(present)] for each in chosen]

    def members(self, records):
        return [each.entity.members for each in self.ws.entities.get(records)]

    def locks(self):
        return {lock for each in self.entity_of().values() for lock in each.locks}

    def attempt(self, work):
        before = self.ws.revision()
        try:
            return work()
        except StewardError:
            assert self.ws.revision() == before
            return None

    def automation(self, work):
        before = self.locks()
        result = self.attempt(work)
        assert self.locks() == before
        return result

    def note(self, outcome, groups, confirms):
        if outcome:
            placed = sorted((record, side) for side, group in enumerate(groups) for record in group)
            pairs = {(a, b): x == y for (a, x), (b, y) in itertools.combinations(placed, 2)}
            self.said[outcome.action] = {pair: same for pair, same in pairs.items() if confirms or not same}

    @initialize(first=st.lists(rows, min_size=7, max_size=7))
    def start(self, first):
        self.load(dict(zip(KEYS, first, strict=False)), "crm", False, True)

    @rule(
        by_key=st.dictionaries(st.sampled_from(KEYS), rows, min_size=1, max_size=3),
        source=st.sampled_from(["crm", "web"]),
        snapshot=st.booleans(),
        then_match=st.booleans(),
    )
    def load(self, by_key, source, snapshot, then_match):
        lines = [",".join([str(key), *row]) for key, row in by_key.items()]
        text = "\n".join(["id,first_name,last_name,email,phone,title,opted_out", *lines])
        self.load_text(by_key, text, source, snapshot)
        if then_match:
            self.automation(self.ws.match)

    def load_text(self, by_key, text, source, snapshot):
        if report := self.automation(lambda: self.desk.load(text, source, match=False, snapshot=snapshot)):
            assert len(by_key) == report.read == report.new + report.changed + report.unchanged + report.erased
            self.refused_addresses |= {row[2] for row in by_key.values() if row[-1] == "yes"} - {""}
            refusing = {f"{source}:{key}" for key, row in by_key.items() if row[-1] == "yes"}
            records = [record for each in self.entity_of().values() for record in each.records]
            self.opted_out |= {record.id for record in records if record.ref in refusing and not report.erased}

    @has_records
    @rule(refit=st.booleans())
    def match(self, refit):
        self.automation(lambda: self.ws.match(refit))

    @has_records
    @rule(name=st.sampled_from(sorted(preset_titles())))
    def change_rules(self, name):
        self.ws.ruleset.save(Rules().with_preset(name))
        self.match(False)

    @has_records
    @rule(chosen=st.lists(picks, min_size=1, max_size=3))
    def merge(self, chosen):
        group = [record for members in self.members(self.records(chosen)) for record in members]
        self.note(self.attempt(lambda: self.ws.review.merge(group, keep={"title": "Lead"})), [group], True)

    @has_records
    @rule(chosen=st.lists(picks, min_size=2, max_size=3))
    def reject(self, chosen):
        groups = self.members(self.records(chosen))
        self.note(self.attempt(lambda: self.ws.review.reject(self.records(chosen))), groups, False)

    @has_records
    @rule(chosen=st.lists(picks, min_size=2, max_size=6), sides=st.integers(2, 3))
    def split(self, chosen, sides):
        records = list(dict.fromkeys(self.records(chosen)))
        if len(records) > 1:
            groups = [records[side::sides] for side in range(sides)]
            self.note(self.attempt(lambda: self.ws.review.split(groups, keep={"title": "Lead"})), groups, True)

    @has_records
    @rule(pick=picks, value=st.sampled_from(["Lead", "Chief", ""]))
    def edit(self, pick, value):
        (record,) = self.records([pick])
        self.ws.review.locks.edit(record, "title", value)
        assert self.desk.golden(record)["title"] == value

    @has_records
    @rule(pick=picks, unlock=st.booleans())
    def unlock_or_postpone(self, pick, unlock):
        (record,) = self.records([pick])
        self.attempt(
            lambda: self.ws.review.locks.unlock(record, "title") if unlock else self.ws.review.postpone(record)
        )

    @rule(address=st.sampled_from(ADDRESSES), hashed=st.booleans())
    def unsubscribe(self, address, hashed):
        self.ws.lists.add_text(
            hashlib.md5(address.encode()).hexdigest() if hashed else address.upper(), EntryOptions("unsubscribe")
        )
        self.refused_addresses.add(address)

    @has_records
    @rule(pick=picks, address=st.sampled_from(ADDRESSES))
    def lock_an_email(self, pick, address):
        self.ws.review.locks.edit(*self.records([pick]), "email", address)

    @rule(choice=st.sampled_from(["newest", "oldest", "longest", "all", "append"]))
    def change_policy(self, choice):
        policy = Policy(default=FieldRule(rule=choice), sources=[source.name for source in self.ws.sources()[:1]])
        self.attempt(lambda: self.ws.ruleset.save(self.ws.rules().model_copy(update={"policies": {"Sales": policy}})))

    @has_records
    @rule(pick=picks)
    def erase(self, pick):
        self.erased_refs.update(self.ws.privacy.erase(*self.records([pick])).records)

    @rule(pick=picks)
    def undo_or_redo_any_action(self, pick):
        actions = [action for action in self.ws.history.actions() if action.can_be_undone or action.undone]
        action = actions[pick % len(actions)]
        self.attempt(lambda: (self.ws.history.redo if action.undone else self.ws.history.undo)(action.id))

    @precondition(
        lambda self: self.ws.history.next_undo() and self.ws.history.next_undo().type not in ("import", "suppress")
    )
    @rule()
    def undo_then_redo_changes_nothing(self):
        before = self.desk.export("crosswalk"), self.desk.export("golden", pending="apart")
        self.ws.history.undo()
        self.ws.history.redo()
        assert (self.desk.export("crosswalk"), self.desk.export("golden", pending="apart")) == before

    @has_records
    @rule(chosen=st.lists(picks, min_size=1, max_size=4), value=st.sampled_from(["Lead", ""]))
    def edit_in_bulk(self, chosen, value):
        edits, entities = self.ws.table.edits, [each[0] for each in self.members(self.records(chosen))]
        self.attempt(lambda: edits.apply(edits.preview_set(entities, "title", value)))

    @has_records
    @rule(old=st.sampled_from(["Buyer", "Chef"]), new=st.sampled_from(["Cook", "Chef", ""]))
    def replace_a_title(self, old, new):
        self.attempt(lambda: self.ws.ruleset.cleaning.replace("title", {old: new}))

    @rule()
    def reopen(self):
        self.desk.reopen()

    @invariant()
    def derived_state_equals_a_rebuild(self):
        assert self.ws.entities.check() == []

    @invariant()
    def a_table_that_is_kept_up_equals_a_new_one(self):
        kept, new = self.ws.table.rows.view(self.table), self.ws.table.rows.view()
        self.table, names = kept.table, [name for name in new.table.fields if name != "suppressed"]
        assert kept.entities() == new.entities()
        assert list(kept.cells(range(len(kept)), names)) == list(new.cells(range(len(new)), names))

    @invariant()
    def stored_cleaned_values_equal_those_cleaned_afresh(self):
        recipe = self.ws.matcher.cleaning.settings(self.ws.rules())
        afresh = Cleaned.of((each.unpacked(recipe.fields) for each in self.ws._core.store.facts.packed_cells()), recipe)
        assert cleaned_values(self.ws.matcher.cleaning.values(recipe)) == cleaned_values(afresh)

    @invariant()
    def a_search_finds_just_those_who_have_or_had_the_word(self):
        for word in ("abel", "chef", "0101"):
            having = {
                each.entity.id
                for each in self.entity_of().values()
                for record in each.records
                if any(word in cell.lower() for version in record.versions for cell in version.values.values())
            }
            assert set(self.ws.browse.find(word)) == having

    @invariant()
    def decisions_hold_and_are_not_asked_again(self):
        undone = {action.id for action in self.ws.history.actions() if action.undone}
        live = [pairs for action, pairs in sorted(self.said.items()) if action not in undone]
        entity_of = self.entity_of()
        for position, pairs in enumerate(live):
            later = {record for others in live[position + 1 :] for pair in others for record in pair}
            # A later decision on the same records may have superseded this one.
            if later.isdisjoint(record for pair in pairs for record in pair):
                for (a, b), same in pairs.items():
                    if a in entity_of and b in entity_of:
                        one, other = entity_of[a].entity, entity_of[b].entity
                        assert (one.id == other.id) == same
                        assert same or one.item is None or one.item != other.item

    @invariant()
    def opt_outs_hold(self):
        assert all(each.opted_out for record, each in self.entity_of().items() if record in self.opted_out)
        table = self.ws.exports.preview("golden", pending="apart", rows=None)
        for row in (dict(zip(table.headers, cells, strict=True)) for cells in table.rows):
            assert row["suppressed"] or row.get("email") not in self.refused_addresses

    @invariant()
    def no_send_list_has_an_opted_out_address(self):
        opted_out = {each.id for record, each in self.entity_of().items() if record in self.opted_out}
        for policy in (None, *self.ws.rules().policies):
            table = self.attempt(
                lambda policy=policy: self.ws.exports.preview("send-list", pending="apart", policy=policy, rows=None)
            )
            for entity, *cells in table.rows if table else ():
                assert entity not in opted_out
                assert not [address for address in self.refused_addresses if address in " ".join(cells).lower()]

    @invariant()
    def ids_are_stable_and_the_erased_stay_out(self):
        for each in self.entity_of().values():
            anchor = each.records[0]
            assert self.desk.entity(each.id).id == each.id
            assert self.ids_given.setdefault(each.id, anchor.ref) == anchor.ref
            assert self.erased_refs.isdisjoint(record.ref for record in each.records)


Promises.TestCase.settings = settings(max_examples=30, stateful_step_count=20)
TestPromises = Promises.TestCase
