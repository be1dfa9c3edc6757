"""Decisions that need a second steward."""

import shutil
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.model.actions import ActionType
from steward.model.crm import CrmAddress, Organisation
from steward.model.crm_feeds import Feed
from steward.rules import Rules
from steward.rules.filters import ColumnFilter
from steward.support.errors import StewardError
from steward.workspace import Workspace
from steward.workspace.core import StaleError
from tests.desk import Desk
from tests.stewards.office import BRISCO, HOLM, OKELL, Office


def test_it_is_off_by_default_and_is_one_rule_for_every_kind(office):
    office["Ann"].review.merge(BRISCO)
    assert (office.waiting(), office.approved()) == ([], ["Brisco"])
    assert "team" not in office.desk.ws.rules().to_toml()
    office.require("all")
    assert (office.waiting(), office.approved()) == (["Ann merged these records"], [])
    assert office.desk.ws.of_kind("company").review.second.is_required
    with pytest.raises(StewardError, match=r"team\.second_approval"):
        Rules.from_toml('[team]\nsecond_approval = ["some"]')


def test_a_decision_stands_but_is_approved_nowhere_until_someone_else_agrees(office):
    desk, ann = office.desk, office["Ann"]
    office.require("all")
    ann.review.merge(OKELL)
    desk.ws.match(refit=True)
    desk.ws.exports.snapshots.take("before")

    def seen():
        table = desk.ws.table.rows.entities({"status": ColumnFilter(values=["approved"])})
        statuses = {row["status"] for what in ("golden", "crosswalk") for row in desk.export(what)}
        return office.approved(), len(office.planned()), len(table), "awaiting approval" in statuses

    assert "3+4" in desk.groups()
    assert seen() == ([], 1, 0, True)
    assert desk.ws.exports.preview("merge-plan").report.left_out["awaiting a second approval"] == 1
    (update,) = (row for row in desk.export("crm-updates") if row["id"] in "34")
    assert (update["id"], update["Title"], update["Unsubscribed"]) == ("3", "Chemist", "Yes")
    with pytest.raises(StewardError, match="your own decision"):
        office["ANN"].review.second.agree(["crm:3"])
    office["Bob"].review.second.agree(["crm:3"])
    assert seen() == (["Okell"], 2, 1, False)
    assert desk.export("golden", approved=True, snapshot="before") == []
    office["Bob"].history.undo()
    assert seen() == ([], 1, 0, True)
    office["Bob"].history.redo()
    ann.history.undo()
    assert (office.waiting(), office.approved()) == ([], [])
    ann.review.merge(OKELL)
    assert office.waiting() == ["Ann merged these records"]


def test_a_table_that_is_kept_follows_an_agreement(office):
    office.require("all")
    office["Ann"].review.merge(BRISCO)
    rows = office["Bob"].table.rows
    before = rows.load()
    office["Bob"].review.second.agree(BRISCO)
    assert [each.column("status").cell(0) for each in (before, rows.load(before))] == ["awaiting approval", "approved"]


def test_a_new_name_does_not_make_a_second_steward(office):
    office.require("all")
    office[None].review.merge(BRISCO)
    office[None].history.names.state("Jo")
    with pytest.raises(StewardError, match="your own decision"):
        office[None].review.second.agree(BRISCO)
    office[None].review.approve(BRISCO)
    assert office["Bob"].review.second.held() == {1, 2}


def test_overturning_is_a_decision_that_waits_in_its_turn(office):
    office.require("all")
    office["Ann"].review.merge(BRISCO)
    seen = office["Cy"].browse.cluster(BRISCO).seen
    office["Bob"].review.split([BRISCO[:1], BRISCO[1:]])
    assert (office.waiting(), office.approved()) == (["Bob split these records"], [])
    with pytest.raises(StaleError):
        office["Cy"].review.second.agree(BRISCO, seen=seen)
    office["Cy"].review.merge(BRISCO)
    assert office.waiting() == ["Cy merged these records"]


def test_the_same_answer_from_a_second_steward_is_agreement(office):
    office.require("all")
    office["Ann"].review.merge(BRISCO)
    office["Bob"].review.approve(BRISCO)
    assert (office.waiting(), office.approved()) == ([], ["Brisco"])


def test_an_edit_after_the_agreement_waits_too(office):
    office.require("crm")
    office["Ann"].review.merge(BRISCO)
    office["Bob"].review.second.agree(BRISCO)
    office["Ann"].review.locks.edit("crm:1", "title", "Owner")
    assert (office.waiting(), office.approved()) == (["Ann locked Title to “Owner”"], [])
    assert "Owner" not in [row["Title"] for row in office.desk.export("crm-updates")]


@pytest.mark.parametrize(
    ("checked", "held"),
    [("customers", {1, 2}), ("crm", {1, 2, 3, 4}), ("all", {1, 2, 3, 4, 5, 6, 7, 10, 11})],
)
def test_the_rule_chooses_the_decisions(office, checked, held):
    office.desk.load("First name,Last name,Email\nUma,Roth,u@fen.example\nUna,Roth,una@fen.example", "fair")
    review = office["Ann"].review
    review.merge(BRISCO)
    review.merge(OKELL)
    review.reject(HOLM)
    review.merge([10, 11])
    office.require(checked)
    assert review.second.held() == held


def test_once_a_crm_is_connected_only_its_sources_count_as_one(office):
    office.desk.load("id,First name,Last name\nF1,Uma,Roth\nF2,Una,Roth", "fair")
    office.require("crm")
    office["Ann"].review.merge(BRISCO)
    office["Ann"].review.merge([10, 11])
    assert office["Bob"].review.second.held() == {1, 2, 10, 11}
    core, address = office.desk.ws._core, CrmAddress("crm", "salesforce", "https://crm.example")
    with core.write(ActionType.CONNECT) as action:
        feed = Feed("crm", "Contact", address, Organisation("1", "Larkmoor"), {})
        core.store.crm_feeds.remember(action, core.source("crm"), feed)
    assert office["Bob"].review.second.held() == {1, 2}


def test_someone_who_works_at_a_customer_is_one_and_links_wait(office):
    office.desk.load(
        "id,Account name,Website,Customer\nA1,Fenwick Mills,fenwick.example,yes", "accounts", kind="company"
    )
    office.require("customers")
    office["Ann"].review.merge(OKELL)
    assert office.waiting() == []
    office["Ann"].review.links.link("crm:3", "accounts:A1")
    assert office.waiting() == ["Ann merged these records", "Ann linked this to Fenwick Mills"]
    office["Bob"].review.second.agree(["crm:3"])
    assert office.waiting() == []


def test_each_item_of_a_bulk_answer_waits(office):
    office.require("all")
    review = office["Ann"].review
    bulk = review.bulk.decide(review.bulk.preview([1, 5], accept=True))
    assert office.waiting() == ["Ann merged these records in bulk"] * 2
    office["Bob"].review.second.agree(BRISCO)
    assert office.approved() == ["Brisco"]
    with pytest.raises(StewardError, match="your own"):
        review.second.agree_with_action(bulk.action)
    office["Bob"].review.second.agree_with_action(bulk.action)
    assert office.approved() == ["Brisco", "Holm"]


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("start")) as desk, closing(Office(desk)) as office:
        office.require("all")
        return desk.ws.path


_STEWARDS = ("Ann", "Bob", "Cy")
_MOVES = {
    "merge": lambda ws, one, other: ws.review.merge([one, other]),
    "reject": lambda ws, one, other: ws.review.reject([one, other]),
    "split": lambda ws, one, _: ws.review.split([[one]]),
    "take out": lambda ws, one, other: ws.review.take_out(one, [other]),
    "approve": lambda ws, one, _: ws.review.approve([one]),
    "edit": lambda ws, one, _: ws.review.locks.edit(one, "title", "Owner"),
    "flag": lambda ws, one, _: ws.review.flags.ask([one], "Who?"),
    "agree": lambda ws, one, _: ws.review.second.agree([one]),
    "undo": lambda ws, *_: ws.history.undo(),
    "redo": lambda ws, *_: ws.history.redo(),
}
_RECORD = st.integers(4, 8)
_MOVE = st.tuples(st.sampled_from(_STEWARDS), st.sampled_from([*_MOVES, "agree", "merge"]), _RECORD, _RECORD)


@settings(max_examples=40)
@given(moves=st.lists(_MOVE, min_size=4, max_size=16))
def test_no_steward_approves_alone_or_undoes_for_another(start, tmp_path_factory, moves):
    folder = tmp_path_factory.mktemp("moves")
    with Desk(folder, Workspace.open(shutil.copy(start, folder))) as desk, closing(Office(desk, True)) as office:
        second = desk.ws.review.second
        listed = second.read()
        for name, move, *records in moves:
            before = {each.id: each.undone for each in desk.ws.history.actions()}
            try:
                _MOVES[move](office[name], *records)
            except StewardError:
                continue
            actions = desk.ws.history.actions()
            assert {each.author for each in actions if before.get(each.id, False) != each.undone} <= {name}
            listed = second.updated(listed)
            assert listed == second.read()
            held = second.held()
            assert all((record in held) == (record in second.held([record])) for record in range(4, 9))
            standing = [each for each in actions if each.can_be_undone and each.type != "flag"]
            for entity in desk.ws.entities.remaining(range(4, 9)):
                members = set(entity.entity.members)
                behind = {each.author for each in standing if members & set(desk.ws.history.records_of(each.id))}
                if (entity.status == "approved" or entity.locks) and not members <= held:
                    assert len(behind) > 1
        groups = desk.groups()
        for name in _STEWARDS[:2]:
            for row in second.waiting():
                if row.open_to(name):
                    office[name].review.second.agree(row.entities)
        assert (second.waiting(), desk.groups(), desk.ws.entities.check()) == ([], groups, [])
