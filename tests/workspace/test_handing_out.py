"""Choosing what to hand out, what a hand-out holds, and what it refuses."""

import shutil

import pytest

from steward.model.entries import ConsentCell
from steward.rules import Rules
from steward.rules.filters import ColumnFilter
from steward.support.errors import StewardError
from steward.workspace import Workspace
from steward.workspace.exchange import Choice, HandOutError, Share, is_hand_out
from steward.workspace.exports.catalogue import EXPORTS
from steward.workspace.lists import EntryOptions
from tests.desk import files_in
from tests.team import PEOPLE, Team, bytes_of, queue_of, whole_queue


@pytest.fixture
def team(desk):
    desk.load(PEOPLE)
    with Team(desk) as team:
        yield team


def shown(workspace, item):
    view = workspace.browse.review_item(item)
    one, other = view.item.left, view.item.right
    return (
        view.item,
        [(each.entity.members, each.status) for each in view.entities],
        [(row.field.name, row.cells, row.golden and (row.golden.value, row.golden.rule)) for row in view.rows],
        view.consequences,
        [each.reasons for each in view.verdicts],
        one != other and workspace.matcher.explainer.why(one, other, thorough=False),
    )


def test_its_review_shows_the_same_items_scores_and_sentences(sample):
    ids = sample.ws.review.queue.ids()
    sample.ws.lists.add_entities(ids[:3], EntryOptions("complaint"))
    sample.ws.review.locks.edit(ids[4], "title", "Keeper of Lists")
    with Team(sample) as team:
        for hand_out in (team.give("Robin", count=7), team.give("Sam")):
            given = hand_out.review.queue.ids()
            assert given == [each for each in ids if each in given]
            assert [shown(hand_out, each) for each in given] == [shown(sample.ws, each) for each in given]
            assert hand_out.entities.check() == []
    assert sample.ws.review.queue.ids() == [] and sample.ws.review.queue.held() == len(ids) > 7


def test_it_holds_nothing_about_anyone_else(desk):
    others = "".join(
        f"{n},{name},Zebulonis,,,desk@quarrel.example,Falconer,,+1 617 555 0142,Ask Zebulonis first\n"
        for n, name in enumerate(["Xavia", "Ottoline", "Ignatz", "Perpetua"], 10)
    )
    rows = PEOPLE.replace("    ", "").strip().replace("\n", ",,\n").replace("Owner,,", "Owner,phone,Email Opt Out")
    desk.load(f"{rows},,\n{others}20,Wulfric,Okell,,,mira@okell.example; wulfric@okell.example,,,,", source="crm")
    ws = desk.ws
    desk.use("""
        [matching]
        ignored_values = { email = ["desk@quarrel.example"] }
        [cleaning.title]
        replace = { Falconer = "Hawker", Buyer = "Purchaser" }
        picklist = ["Hawker", "Purchaser"]
        [survivorship.best_record]
        points = { last_name = { Zebulonis = 5 } }
        [segments.Zebulonis]
        last_name = { words = "Zebulonis" }
    """)
    ws.lists.meanings.give([(ConsentCell("crm", "Email Opt Out", "Ask Zebulonis first"), "never")])
    ws.review.reject(["crm:1", "crm:10"], note="Not Xavia")
    ws.review.reject(["crm:1", "crm:20"])
    ws.review.reject(["crm:2", "crm:20"])
    ws.review.locks.edit("crm:1", "city", "Tarn", note="Ottoline told me")
    ws.lists.add_file(
        desk.write("email\nwulfric@okell.example", "ignatz.csv"), EntryOptions("complaint", note="Perpetua")
    )
    ws.privacy.erase("crm:3")
    secret, *erased = ws._core.store.connection.column(
        "SELECT value FROM settings WHERE key = 'secret' UNION ALL SELECT hash FROM erased"
    )
    with Team(desk) as team:
        robin = team.give("Robin", "crm:1")
        assert queue_of(robin) == {"1+2"}
        assert shown(robin, 1)[2:5] == shown(ws, 1)[2:5]
        assert "complaint" in {each.reason for each in robin.browse.review_item(1).entries}
        held = bytes_of(robin.path)
        robin.lists.add_text("mira@okell.example", EntryOptions("complaint"))
        team.take(robin)
        assert ws.browse.review_item(1).consequences
    words = "zebulonis xavia ottoline ignatz perpetua wulfric quarrel falconer hawker 5550142 varga thorsby sayle"
    assert [each for each in (*words.split(), secret, *erased, desk.folder.name) if each.lower().encode() in held] == []
    assert b"purchaser" in held


def test_it_opens_under_the_recipients_name_and_refuses_what_needs_everyone(team):
    robin, out = team.give("Robin"), team.desk.folder / "out.csv"
    assert (robin.history.author, robin.exchange.label.by, team.ws.exchange.label) == ("Robin", "tester", None)
    assert is_hand_out(robin.path) and not is_hand_out(team.ws.path) and not is_hand_out(team.desk.folder / "crm.csv")
    refused = [
        *(lambda what=what: robin.export(what, out) for what in EXPORTS.keys() - {"history", "review-sheet"}),
        lambda: robin.import_files([robin.plan_import(team.desk.folder / "crm.csv")]),
        lambda: robin.match(refit=True),
        lambda: robin.ruleset.save(Rules()),
        lambda: robin.exchange.plan("Sam"),
        lambda: robin.exchange.hand_in(robin.path),
        robin.lists.checks.require_all_records,
    ]
    for each in refused:
        with pytest.raises(HandOutError, match="A hand-out cannot"):
            each()
    with pytest.raises(StewardError, match="nothing to undo"):
        robin.history.undo()
    assert not out.exists()


def test_items_are_chosen_by_count_filter_segment_or_column(team):
    exchange, sams = team.ws.exchange, {"Owner": ColumnFilter(values=["Sam"])}
    team.ws.table.segments.save("Sam's", sams)
    assert [each.size for each in exchange.plan(["Robin", "Sam"]).shares] == [2, 1]
    assert [each.size for each in exchange.plan(["Robin", "Sam"], Choice(count=1)).shares] == [1, 1]
    for choice in (Choice(where=sams), Choice(segment="sam's"), Choice(items=[4])):
        assert exchange.plan("Kim", choice).shares == [Share("Kim", (4,), records=2)]
    plan = exchange.plan_by("owner")
    assert ([(each.to, each.items) for each in plan.shares], plan.unassigned) == ([("Robin", (1,)), ("Sam", (4,))], 1)
    exchange.hand_out_all(plan.shares, team.desk.folder)
    assert exchange.plan("Kim").summary == "Hands 1 item to Kim. Already handed out: 2."
    (checking,) = exchange.plan("Kim", Choice(overlap=0.5, overlap_with="sam")).shares
    assert (checking.items, checking.overlapping) == ((6, 4), 1)


def test_the_queue_shows_who_has_what_and_an_item_can_be_taken_back(team):
    team.give("Robin", "crm:1", "crm:4")
    (made,) = team.ws.exchange.hand_outs()
    assert team.ws.exchange.holders([1, 6]) == {1: [(made.id, "Robin", made.at)]}
    assert (queue_of(team.ws), queue_of(team.ws, "Robin")) == ({"6+7"}, {"1+2", "4+5"})
    assert team.ws.exchange.take_back(items=[1]).message == "Took back 1 item from Robin."
    assert queue_of(team.ws) == {"1+2", "6+7"}
    team.ws.history.undo()
    team.ws.review.merge(["crm:4", "crm:5"])
    assert (queue_of(team.ws), whole_queue(team.ws)) == ({"6+7"}, {"1+2", "6+7"})
    team.ws.exchange.take_back(made.id)
    with pytest.raises(StewardError, match="nothing to take back"):
        team.ws.exchange.take_back(made.id)


def test_a_failure_leaves_no_file_and_replaces_none(team):
    robin = team.give("Robin", "crm:1")
    before, revision = files_in(team.desk.folder).keys(), team.ws.revision()
    with pytest.raises(StewardError, match="already exists"):
        team.ws.exchange.hand_out(Share("Sam", (4,)), robin.path)
    with pytest.raises(StewardError, match="still open"):
        team.ws.exchange.hand_out_all([Share("Sam", (4,)), Share("Kim", (3,))], team.desk.folder)
    with pytest.raises(StewardError, match="folder is not there"):
        team.ws.exchange.hand_out(Share("Sam", (4,)), team.desk.folder / "none" / "sam.steward")
    assert (files_in(team.desk.folder).keys(), team.ws.revision()) == (before, revision)


def test_an_erasure_names_the_hand_outs_that_held_them(team):
    robin, _ = team.give("Robin", "crm:1"), team.give("Sam", "crm:4")
    held_in = team.ws.privacy.erase("crm:2").past_exports
    assert [(each.what, each.path) for each in held_in] == [("hand-out to Robin", str(robin.path))]


def test_an_erasure_deletes_what_a_killed_hand_out_left(team):
    folder, left = team.desk.folder / "out", team.desk.folder / "left"
    folder.mkdir()
    with team.ws.together():
        team.ws.exchange.hand_out(Share("Robin", (1,)), folder / "robin.steward")
        shutil.copytree(folder, left)
    shutil.copytree(left, folder, dirs_exist_ok=True)
    assert len(files_in(folder)) == 2
    team.ws.privacy.erase("crm:1")
    assert list(files_in(folder)) == ["robin.steward"]


def test_a_persons_standing_goes_out_without_the_account_that_gives_it(team):
    team.desk.load("id,company,website,Account Type\na,Okell Tools,okell.example,Customer", "firms", kind="company")
    robin = team.give("Robin", "crm:1")
    verdicts = [[each.reasons for each in ws.browse.review_item(1).verdicts] for ws in (robin, team.ws)]
    assert verdicts[0] == verdicts[1] and "customer" in verdicts[0][0]
    assert [each.name for each in robin.imports.sources()] == ["crm"]


def test_another_kinds_hand_out_opens_on_that_kind(team):
    team.desk.load("id,company,city\na,Tarn Tools,Leeds\nb,Tarn Tool Co,York\nc,Quarrel,Hull", "firms", kind="company")
    firms = team.ws.of_kind("company")
    (share,) = firms.exchange.plan("Robin").shares
    assert team.ws.exchange.plan("Robin", Choice(every_kind=True)).shares[0].size == 4
    made = firms.exchange.hand_out(share, team.desk.folder / "robin.steward")
    with Workspace.open(made.path) as robin:
        assert (robin.kind.name, queue_of(robin)) == ("company", {"a+b"})
        assert shown(robin, share.items[0]) == shown(firms, share.items[0])
        robin.review.merge(["firms:a", "firms:b"])
        team.take(robin)
    assert team.together("firms:a", "firms:b")
