"""Whatever is decided, changed, interrupted or restored between pushes, the promises of a push hold."""

from contextlib import suppress
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.support.errors import StewardError
from steward.workspace.backups import restore
from tests.crm_push.crms import CRMS, Steward, add_pair
from tests.desk import Desk

_STEPS = (
    "merge",
    "merge",
    "split",
    "undo",
    "suppress",
    "lock",
    "edit",
    "leave",
    "preview",
    "pull",
    "back up",
    "restore",
)
_PUSHES = ("push", "lose an answer", "lose a request", "run out", "go on", "revert")


class World:
    def __init__(self, steward):
        self.steward, self.crm = steward, steward.crm
        self.groups = [[*add_pair(self.crm, n, source="Fair")] for n in range(2)]
        self.groups[0].append(self.crm.add(first="Ada", last="Quill", email="a@third.example", city="Tarn"))
        steward.connect()
        self.approvals = [steward.merge(*each) for each in self.groups]
        self.pending, self.backup, self.left, self.typed = None, None, set(), {}
        self.lost_requests = 0

    def step(self, what, number):
        steward, crm, group = self.steward, self.crm, self.groups[number % 2]
        one = group[number % len(group)]
        if what in _PUSHES:
            self._push(what, number)
        elif what == "merge":
            self.approvals.append(steward.merge(one, *(each for each in group if each != one)))
        elif what == "split":
            steward.ws.review.split([[steward.ref(one)]])
        elif what == "undo":
            steward.ws.history.undo(self.approvals[number % len(self.approvals)])
        elif what == "suppress":
            steward.suppress(one)
            self.left.add(one)
        elif what == "lock":
            steward.lock(one, "title", f"Grade {number}")
        elif what == "edit":
            crm.edit(one, street=f"{number + 1} Mill Lane")
            self.typed[crm.now(one)] = f"{number + 1} Mill Lane"
        elif what == "leave":
            crm.opt_out(one)
            self.left.add(one)
        elif what == "preview":
            self.pending = steward.preview()
        elif what == "pull":
            steward.pull()
            self.typed.clear()
        elif what == "back up":
            self.backup = steward.ws.backups.save(steward.desk.folder / "saved.steward-backup").path
        elif self.backup:
            restore(steward.ws.path, self.backup)

    def _push(self, what, number):
        steward, crm, at = self.steward, self.crm, self.crm.at
        ids = [each for group in self.groups for each in group]
        entity_of = {each: steward.desk.entity(steward.ref(each)).id for each in ids}
        was = {each: crm.now(each) for each in ids}
        had_left = [each for each in ids if crm.has_opted_out(each)]
        self.lost_requests += what in ("lose a request", "run out")
        if what == "run out":
            at.before("", crm.use_up_quota, nth=number + 3)
        elif what.startswith("lose"):
            at.drop(crm.is_write, applied=what == "lose an answer", nth=number % 5 + 1)
        try:
            last = next((each for each in steward.service.pushes() if not each.reverts), None)
            if what == "go on" and last:
                steward.service.retry(last.id)
            elif what == "revert" and last:
                steward.service.send(steward.service.preview_revert(last.id))
            else:
                preview, self.pending = self.pending or steward.preview(), None
                steward.service.send(preview)
        finally:
            at.faults.clear()
            crm.next_day()
            for one, other in combinations(ids, 2):
                if was[one] != was[other] and crm.now(one) == crm.now(other):
                    sides = ({entity_of[each] for each in ids if was[each] == was[end]} for end in (one, other))
                    assert set.intersection(*sides), "It merged two that the steward has apart."
            assert all(map(crm.has_opted_out, had_left)), "It lost an opt-out."
            for key, street in self.typed.items():
                assert (crm.now(key), crm.value(key, "street")) == (key, street), "It overwrote someone's change."

    def check_it_comes_to_rest(self):
        steward, crm = self.steward, self.crm
        for _ in range(3):
            steward.pull()
            self.typed.clear()
            if not steward.preview().is_empty:
                self.pending = None
                self._push("push", 0)
        assert steward.preview().is_empty
        assert all(map(crm.has_opted_out, self.left))
        assert len(crm.at.sent(crm.is_merge)) <= len(crm.at.merges) + self.lost_requests, "It repeated a merge."
        assert steward.ws.entities.check() == []


@pytest.mark.parametrize("name", CRMS)
@settings(max_examples=8)
@given(steps=st.lists(st.tuples(st.sampled_from(_STEPS + _PUSHES), st.integers(0, 11)), min_size=4, max_size=12))
def test_any_sequence(name, steps, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, CRMS[name].server() as stand_in:
        patch.setattr("steward.remote.crm.waiting._sleep", lambda _: None)
        with Desk(tmp_path_factory.mktemp("push")) as desk:
            world = World(Steward(desk, CRMS[name](stand_in), patch))
            for step in steps:
                with suppress(StewardError):
                    world.step(*step)
            world.check_it_comes_to_rest()
