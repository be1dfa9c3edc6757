import subprocess
import sys

import pytest

from steward.rules.survivorship import BestRecord, Survivorship
from steward.workspace import Workspace
from steward.workspace.lists import EntryOptions
from tests.desk import files_in

HEADER = "id,first_name,last_name,email,phone,title,unsubscribed"
IDA = "K71,Idalia,Renwick,home@postbox.example,202-555-0143,Falconer,yes"
SPOUSE = "K72,Olaf,Brandt,home@postbox.example,,Chef,"
UNA = "K73,Una,Bell,una@fen.example,,,"
TRACES = [
    b"idalia",
    b"renwick",
    b"555-0143",
    b"5550143",
    b"falconer",
    b"astronomer",
    b"k71",
    b"tarn.example",
    b"her cousin",
]


@pytest.fixture
def desk(desk):
    """Idalia is in every place that a workspace has."""
    desk.load("\n".join([HEADER, IDA.replace("Falconer", "Astronomer"), SPOUSE, UNA, IDA + ",stray,cells"]))
    desk.load("\n".join([HEADER, IDA, SPOUSE, UNA]))
    desk.load("name,phone,email\nIdalia Renwick,+12025550143,i.renwick@tarn.example", "event")
    desk.load("name,email\nIdalia Renwick,i.renwick@tarn.example", "mistake")
    desk.ws.history.undo()
    desk.ws.review.merge(["crm:K71", "crm:K73"], note="Her cousin thinks so")
    desk.ws.review.locks.edit("crm:K73", "last_name", "Renwick")
    desk.ws.history.undo()
    desk.ws.history.undo()
    desk.ws.review.locks.edit("crm:K71", "email", "typed@tarn.example")
    desk.ws.lists.add_text("typed@tarn.example", EntryOptions("bounce"))
    desk.ws.review.locks.unlock("crm:K71", "email")
    desk.ws.review.locks.edit("crm:K71", "title", "Master Falconer")
    desk.ws.review.locks.edit("crm:K72", "title", "Cook", note="Idalia Renwick told us")
    desk.ws.ruleset.set_ignored("email", "i.renwick@tarn.example", True)
    desk.ws.exports.presets.save("Hers", "golden", where={"email": "i.renwick@tarn.example"})
    best = BestRecord(points={"email": {"i.renwick@tarn.example": 1.0}})
    desk.ws.ruleset.save(desk.ws.rules().model_copy(update={"survivorship": Survivorship(best_record=best)}))
    desk.ws.lists.add_text("+1 202 555 0143\nuna@fen.example", EntryOptions("customer", note="Idalia Renwick's order"))
    desk.ws.match()
    desk.ws.exports.snapshots.take("Before")
    desk.ws.export("golden", desk.folder / "sent.csv", pending="apart")
    desk.ws.export("set-aside", desk.folder / "unrelated.csv")
    return desk


def stored_bytes(desk):
    return b"".join(path.read_bytes() for path in desk.folder.glob("test.steward*")).lower()


def test_nothing_of_the_person_is_left_in_the_file_or_its_journal(desk):
    assert all(trace in stored_bytes(desk) for trace in TRACES)
    with Workspace.open(desk.ws.path):  # as the window's reader is
        erasure = desk.ws.privacy.erase("crm:K71")
        assert [trace for trace in TRACES if trace in stored_bytes(desk)] == []
    assert erasure.file_is_clean and len(erasure.records) == 2
    assert [each.path for each in erasure.past_exports] == [str(desk.folder / "sent.csv")]
    assert [row["first_name"] for row in desk.export("golden", snapshot="Before", pending="apart")] == ["Olaf", "Una"]
    assert desk.golden("crm:K72")["title"] == "Cook" and desk.ws.entities.check() == []


def test_an_old_file_cannot_bring_them_back_but_their_spouse_is_unaffected(desk):
    desk.ws.privacy.erase("crm:K71")
    report = desk.load("\n".join([HEADER, "K71,Someone,Else,,,,", SPOUSE, UNA, IDA + ",stray,cells"]))
    assert (report.read, report.unchanged, report.erased, report.set_aside) == (4, 2, 2, 0)
    report = desk.load(
        'name,email\n"RENWICK, Idalia M.",Home@postbox.example\nOlaf Brandt,home@postbox.example\nIdalia Renwick,',
        "new",
    )
    assert (report.new, report.erased) == (2, 1)


def test_their_opt_out_still_holds(desk):
    desk.ws.privacy.erase("crm:K71")
    desk.load("id,name,email\n1,I. R.,i.renwick@tarn.example", "new")
    assert {
        row["first_name"] for row in desk.export("golden", pending="apart") if "unsubscribe" not in row["suppressed"]
    } == {"Una"}


def test_everything_held_can_be_written_out(desk):
    rows = desk.export("everything", about="crm:K71")
    sections = {
        "golden record",
        "consent",
        "record",
        "earlier version",
        "lock",
        "decision",
        "row not in use",
        "suppression",
        "snapshot",
        "export",
    }
    assert {row["section"] for row in rows} == sections
    values = {row["value"] for row in rows}
    assert "Astronomer" in values and values.isdisjoint({"Olaf", "Una"})


def test_a_decision_that_was_only_about_them_is_not_left_to_undo(desk):
    edit = desk.ws.review.locks.edit("crm:K71", "title", "Retired")
    desk.ws.privacy.erase("crm:K71")
    assert desk.ws.history.next_undo().id < edit.action


def test_they_do_not_return_by_an_initial_a_bare_address_or_an_old_list(desk):
    desk.ws.privacy.erase("crm:K71")
    assert desk.load("name,email\nI. Renwick,i.renwick@tarn.example\n,i.renwick@tarn.example", "new").erased == 2
    desk.ws.lists.add_text("i.renwick@tarn.example", EntryOptions("complaint"))
    assert b"tarn.example" not in stored_bytes(desk)


def test_a_listed_profile_stays_blocked_and_a_relatives_history_is_left_alone(desk):
    desk.load("id,name,linkedin,Notes\n1,Ann Quill,linkedin.com/in/annq,\n2,Tom Quill,,Brother of Ann Quill", "web")
    desk.ws.lists.add_text("linkedin.com/in/annq", EntryOptions("unsubscribe"))
    edit = desk.ws.review.locks.edit("web:2", "title", "Vet")
    assert desk.ws.privacy.erase("web:1").same_name == ["web:2"]
    desk.load("id,name,email,linkedin\n1,A Stranger,s@weir.example,linkedin.com/in/annq", "new")
    assert [row["suppressed"] for row in desk.export("golden") if row["last_name"] == "Stranger"] == ["unsubscribe"]
    assert desk.ws.history.search("Tom Quill")[0].id == edit.action


def test_saved_exports_lose_every_part_of_the_name_and_find_nobody(desk):
    desk.ws.exports.presets.save("For Renwick", "golden", where={"last_name": "renwick"}, owner="Idalia")
    desk.ws.exports.presets.save("For Idalia", "golden", where={"title": "astronomer"})
    desk.ws.exports.presets.save("Chefs", "golden", where={"title": "cook"})
    desk.ws.export("golden", desk.folder / "renwick.csv")
    desk.ws.privacy.erase("crm:K71")
    presets = {name: each.where for name, each in desk.ws.rules().exports.items() if name != "Hers"}
    assert presets == {
        "For [erased]": {"last_name": "[erased]"},
        "For [erased] 2": {"title": "[erased]"},
        "Chefs": {"title": "cook"},
    }
    content = desk.ws.path.read_bytes().lower()
    assert [each for each in (b"renwick", b"idalia", b"astronomer") if each in content] == []


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_the_draft_of_a_killed_export_is_deleted_in_whatever_folder(desk, tmp_path_factory, name):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    killed = (
        "import os, sys; from steward.files import writing; from steward.workspace import Workspace;"
        "writing.publish = writing.shutil.copymode = lambda *_: os._exit(9);"
        "Workspace.open(sys.argv[1]).export('golden', sys.argv[2], pending='apart')"
    )
    (elsewhere / name).touch()
    assert subprocess.run([sys.executable, "-c", killed, desk.ws.path, elsewhere / name]).returncode == 9
    assert len(files_in(elsewhere)) == 2
    desk.ws.privacy.erase("crm:K71")
    assert files_in(elsewhere) == {name: b""} and not list(desk.folder.glob(".steward-*"))


@pytest.mark.parametrize("target", ["first_name", "last_name", "full_name"])
def test_the_erased_stay_out_of_a_source_that_splits_their_name_another_way(desk, target):
    desk.load("id,Osoba,phone\n1,Zając Anna Maria,212-555-0170", mapping={"Osoba": target})
    desk.ws.privacy.erase("crm:1")
    assert desk.load("Nazwisko i imię,phone\nZając Anna Maria,212-555-0170", "fair", match=False).erased == 1
