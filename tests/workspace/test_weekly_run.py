"""Taking the same files again."""

import os
import sqlite3
import time
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from steward.support.errors import CancelledError, StewardError
from steward.workspace import Workspace, jobs
from steward.workspace.connectors import opt_outs_at_risk
from steward.workspace.lists import EntryOptions
from steward.workspace.planning.file_names import name_shape
from tests.databases import CONTACTS, sqlite_database
from tests.desk import files_in

HEAD = "id,first_name,last_name,email,Opted Out"
UNSUBSCRIBE = EntryOptions("unsubscribe")
_times = count(int(time.time()) - 10**7, 3600)


def people(numbers, head=HEAD, last="no"):
    word = lambda n: "".join(chr(97 + int(digit) * 2) + "ael"[int(digit) % 3] for digit in f"{n:03}")  # noqa: E731
    return "\n".join([head, *(f"{n},A{word(n)},B{word(n * 7)},p{n}@firm{n}.example,{last}" for n in numbers)])


def put(desk, name, text):
    """Write a file that is newer than all before it."""
    (desk.folder / name).parent.mkdir(exist_ok=True)
    path, moment = desk.write(text, name), next(_times)
    os.utime(path, (moment, moment))
    return path


def take(desk, name, text, source="crm", **options):
    desk.ws.import_files([desk.ws.plan_import(put(desk, name, text), source=source, id_column="id", **options)])


def planned(desk):
    return [(each.path.name, each.status) for each in desk.ws.connectors.weekly.plan().files]


def run(desk):
    weekly = desk.ws.connectors.weekly
    return weekly.run(weekly.plan())


def mailed(desk):
    return {row["email"].partition("@")[0] for row in desk.export("send-list", pending="apart")}


@pytest.fixture
def crm(desk):
    take(desk, "contacts-2027-01-01.csv", people(range(1, 31)), snapshot=True)
    desk.ws.lists.add_file(put(desk, "unsubscribes (1).csv", "p1@firm1.example"), UNSUBSCRIBE)
    desk.ws.match()
    return desk


@pytest.mark.parametrize(
    ("one", "other", "are_alike"),
    [
        ("contacts-2027-01-08.csv", "Contacts-2027-01-15.CSV", True),
        ("report.csv", "report (3).csv", True),
        ("report1798761234567.csv", "report1799361234001.csv", True),
        ("Leads 28 Dec 2026.xlsx", "Leads 4th January 2027.xlsx", True),
        ("members_export_3f2a9c1b7e.csv", "members_export_a81c00d2ff.csv", True),
        ("all-2027-01-08T10-00Z.csv", "all-2027-01-15T09-30Z.csv", True),
        ("contacts.csv", "leads.csv", False),
        ("subscribed_1.csv", "unsubscribed_1.csv", False),
        ("contacts.csv", "contacts.xlsx", False),
    ],
)
def test_names_are_alike_but_for_what_each_export_changes(one, other, are_alike):
    assert (name_shape(Path(one)) == name_shape(Path(other))) == are_alike


def test_unchanged_files_are_said_to_be_and_nothing_is_written(crm):
    (crm.folder / "contacts-2027-01-01.csv").rename(crm.folder / "contacts-2027-01-08.csv")
    revision, report = crm.ws.revision(), run(crm)
    assert (report.summary, report.match, crm.ws.revision()) == ("Ran again: 2 files unchanged.", None, revision)


def test_the_newest_source_file_and_every_new_list_are_taken_with_their_settings(crm):
    put(crm, "contacts-2027-01-15.csv", people(range(2, 33)))
    put(crm, "contacts-2027-01-08.csv", people(range(1, 32)))
    put(crm, "unsubscribes (2).csv", "p2@firm2.example")
    put(crm, "unsubscribes (3).csv", "p3@firm3.example")
    crm.ws.imports.names.rename("crm", "Sales")
    before, plan = files_in(crm.folder), crm.ws.connectors.weekly.plan()
    assert files_in(crm.folder).keys() == before.keys() and "as older: contacts-2027-01-08.csv" in plan.files[0].says
    report = crm.ws.connectors.weekly.run(plan)
    (imported,) = report.imports
    assert (imported.file, imported.source, imported.new, imported.retired) == (
        "contacts-2027-01-15.csv",
        "Sales",
        2,
        1,
    )
    assert mailed(crm) == {f"p{n}" for n in range(4, 33)} and not crm.ws.matcher.is_due()
    assert planned(crm) == [("contacts-2027-01-15.csv", "unchanged"), ("unsubscribes (3).csv", "unchanged")]


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("contacts-2027-01-08.csv", people(range(1, 31), HEAD.replace("Opted Out", "No Mail")), "Gone: “Opted Out”"),
        ("contacts-2027-01-08.csv", people(range(1, 31), HEAD + ",Tier", "no,A"), "New: “Tier”"),
        ("contacts-2027-01-08.csv", people(range(1, 31), last="vielleicht"), "not understand: “vielleicht”"),
        ("contacts-2027-01-08.csv", people(range(1, 12)), "11 rows, and the last had 30"),
        ("contacts-2027-01-08.csv", people(range(101, 131)), "some other list"),
        ("contacts-2026-12-25.csv", people(range(1, 30)), "older than"),
        ("contacts-2027-01-01.csv", "", "Cannot read"),
    ],
    ids=["renamed", "added", "consent", "smaller", "strangers", "older", "empty"],
)
def test_what_is_not_understood_is_held_back_and_the_rest_goes_ahead(crm, name, text, why):
    os.utime(put(crm, name, text), (time.time() + 60,) * 2)
    put(crm, "unsubscribes (2).csv", "p2@firm2.example")
    report = run(crm)
    (waiting,) = report.waiting
    assert (waiting.path.name, report.imports) == (name, []) and why in waiting.says
    assert "p2" not in mailed(crm) and not opt_outs_at_risk(report.files)


def test_a_value_left_unanswered_holds_its_people_but_not_next_weeks_file(desk):
    take(desk, "crm.csv", people(range(1, 5), last="vielleicht"))
    put(desk, "crm.csv", people(range(1, 6), last="vielleicht"))
    assert run(desk).imports[0].new == 1 and mailed(desk) == set()


def test_an_old_copy_put_in_its_place_is_held_back(desk):
    take(desk, "crm.csv", people(range(1, 6)))
    os.utime(put(desk, "crm.csv", people(range(1, 5))), (1_700_000_000,) * 2)
    assert "older than" in run(desk).waiting[0].says


def test_an_undone_file_is_not_taken_again_unasked(crm):
    put(crm, "contacts-2027-01-08.csv", people(range(1, 32)))
    put(crm, "unsubscribes (2).csv", "p2@firm2.example")
    run(crm)
    crm.ws.history.undo(reason="The wrong file")
    crm.ws.history.undo()
    assert ["that was undone" in each.says for each in run(crm).waiting] == [True, True]


def test_a_missing_list_is_a_plain_warning_until_it_is_stopped(crm):
    (crm.folder / "unsubscribes (1).csv").unlink()
    report, weekly = run(crm), crm.ws.connectors.weekly
    assert "Opt-outs may be missing: Steward could not take unsubscribes (1).csv" in opt_outs_at_risk(report.files)
    since = crm.ws.revision()
    weekly.stop_taking("unsubscribes (1).csv")
    assert weekly.still_waiting(report.files, since) == run(crm).waiting == [] and "p1" not in mailed(crm)
    crm.ws.history.undo()
    assert weekly.still_waiting(report.files, since) == report.waiting


def test_a_missed_list_is_remembered_until_each_file_is_taken(crm):
    warning, weekly = crm.ws.lists.missed_files.warning, crm.ws.connectors.weekly
    paths = [put(crm, f"unsubscribes ({n}).csv", f"p{n}@firm{n}.example") for n in (2, 3)]
    plan = weekly.plan()
    weekly.run(plan.without(plan.ready))
    assert "Opt-outs may be missing" in warning() == crm.ws.browse.next_steps.find()[0].why
    assert warning() in crm.ws.export("send-list", crm.folder / "send.csv").summary
    crm.ws.lists.add_file(put(crm, "bounces.csv", "p9@firm9.example"), UNSUBSCRIBE)
    for path in paths:
        assert warning()
        crm.ws.lists.add_file(path, UNSUBSCRIBE)
    assert not warning()
    crm.ws.history.undo(reason="The wrong file")
    assert warning()


def test_a_run_that_takes_every_list_ends_the_warning(crm):
    (crm.folder / "unsubscribes (1).csv").unlink()
    run(crm)
    assert "the list “Unsubscribed”" in crm.ws.lists.missed_files.warning()
    put(crm, "unsubscribes (2).csv", "p2@firm2.example")
    run(crm)
    assert not crm.ws.lists.missed_files.warning()


def test_a_list_that_was_held_back_is_offered_again_after_a_newer_one_is_taken(crm):
    put(crm, "unsubscribes (2).csv", "\n".join(f"p{n}@firm{n}.example" for n in range(2, 31)))
    put(crm, "unsubscribes (3).csv", "p3@firm3.example")
    assert "may be some other list" in run(crm).waiting[0].says and len(mailed(crm)) == 28
    assert planned(crm)[1:] == [("unsubscribes (2).csv", "held back")]


def test_a_list_keeps_its_reason_name_and_corrections(desk):
    take(desk, "crm.csv", people(range(1, 6)))
    options = EntryOptions("customer", "Key accounts", "From finance")
    desk.ws.lists.add_file(put(desk, "k.csv", "Who,Kind\np1@firm1.example,a"), options, mapping={"Who": "email"})
    put(desk, "k.csv", "Who,Kind\np2@firm2.example,a")
    run(desk)
    rows = desk.export("suppression")
    assert [(row["list"], row["reason"], row["note"]) for row in rows] == [
        ("Key accounts", "customer", "From finance")
    ] * 2
    put(desk, "k.csv", "Who,Kind,Active\np3@firm3.example,a,no")
    assert run(desk).waiting[0].says == "Its columns have changed."


def test_files_of_one_name_in_one_folder_go_each_to_its_own_source_or_list(desk):
    take(desk, "report (1).csv", people(range(1, 21)), "contacts")
    take(desk, "report (2).csv", people(range(101, 121)), "leads")
    desk.ws.lists.add_file(put(desk, "report (3).csv", "Address,Left on\np1@firm1.example,2026-01-02"), UNSUBSCRIBE)
    put(desk, "report (4).csv", people(range(101, 122)))
    put(desk, "report (5).csv", "Address,Left on\np2@firm2.example,2026-01-09")
    put(desk, "report (6).csv", people(range(1, 23)))
    put(desk, "report (7).csv", "Month,Revenue\nMay,12")
    report = run(desk)
    assert [(each.file, each.source) for each in report.imports] == [
        ("report (6).csv", "contacts"),
        ("report (4).csv", "leads"),
    ]
    assert desk.ws.lists.sizes() == {"Unsubscribed": 2} and not report.waiting


def test_a_file_that_two_lists_could_take_goes_to_neither(desk):
    desk.ws.lists.add_file(put(desk, "export (1).csv", "a@one.example"), UNSUBSCRIBE)
    desk.ws.lists.add_file(put(desk, "export (2).csv", "b@one.example"), EntryOptions("customer"))
    put(desk, "export (3).csv", "c@one.example")
    assert planned(desk) == [("export (3).csv", "held back")] * 2


def test_files_of_changes_are_all_taken_in_order(desk):
    take(desk, "crm-2027-01-01.csv", people(range(1, 31)))
    take(desk, "crm-2027-01-08.csv", people([1, 2]))
    put(desk, "crm-2027-01-15.csv", people([3], last="yes"))
    put(desk, "crm-2027-01-22.csv", people([4, 5, 31]))
    assert [each.file for each in run(desk).imports] == ["crm-2027-01-15.csv", "crm-2027-01-22.csv"]
    assert "p3" not in mailed(desk) and planned(desk) == [("crm-2027-01-22.csv", "unchanged")]


@pytest.mark.parametrize("names", [("east.csv", "west.csv"), ("part1.csv", "part2.csv")])
def test_a_snapshot_in_parts_is_taken_whole_or_not_at_all(desk, names):
    paths = put(desk, names[0], people(range(1, 21))), put(desk, names[1], people(range(21, 24)))
    desk.ws.import_files(jobs.plan_files(desk.ws.path, paths, source="crm", id_column="id", snapshot=True))
    put(desk, names[0], people(range(2, 21)))
    assert sum(each.retired for each in run(desk).imports) == 1 and len(mailed(desk)) == 22
    put(desk, names[0], people(range(3, 21)))
    paths[1].unlink()
    assert run(desk).imports == [] and len(mailed(desk)) == 22


def test_a_file_of_another_name_adds_to_the_last_or_replaces_it(desk):
    take(desk, "east.csv", people(range(1, 21)))
    take(desk, "east final.csv", people(range(1, 22)))
    take(desk, "west.csv", people(range(31, 41)))
    assert planned(desk) == [("east final.csv", "unchanged"), ("west.csv", "unchanged")]


def test_a_refusal_while_importing_holds_back_only_that_source(crm):
    take(crm, "fair.csv", people(range(201, 204)), "fair")
    put(crm, "fair.csv", people(range(201, 205)))
    put(crm, "contacts-2027-01-08.csv", people([*range(1, 13), *range(101, 120)]))
    report = run(crm)
    assert "would retire 18" in report.waiting[0].says and [each.source for each in report.imports] == ["fair"]


def test_files_from_the_first_release_are_asked_about_once(crm):
    with closing(sqlite3.connect(crm.ws.path)) as db:
        db.executescript("UPDATE imports SET reading = ''; UPDATE list_files SET reading = '', list = ''")
    assert ["by hand once more" in each.says for each in run(crm).files] == [True, True]
    take(crm, "contacts-2027-01-08.csv", people(range(1, 31)))
    crm.ws.lists.add_file(crm.folder / "unsubscribes (1).csv", UNSUBSCRIBE)
    assert planned(crm) == [("contacts-2027-01-08.csv", "unchanged"), ("unsubscribes (1).csv", "unchanged")]


def test_a_cancelled_or_outdated_run_changes_nothing(crm):
    put(crm, "contacts-2027-01-08.csv", people(range(1, 32)))
    weekly, revision = crm.ws.connectors.weekly, crm.ws.revision()

    def cancel(step, done):
        if done > 0.6:
            raise CancelledError

    with pytest.raises(CancelledError):
        weekly.run(weekly.plan(), progress=cancel)
    assert crm.ws.revision() == revision
    plan = weekly.plan()
    crm.ws.imports.names.rename("crm", "Sales")
    with pytest.raises(StewardError, match="changed after"):
        weekly.run(plan)


def test_queries_run_too_and_their_failure_keeps_no_opt_out_away(tmp_path):
    database, path = sqlite_database(tmp_path), tmp_path / "w.steward"
    database.run(CONTACTS)
    jobs.connect(path, database.url, "SELECT * FROM contacts", "crm")
    with Workspace.open(path) as workspace:
        weekly, listed = workspace.connectors.weekly, tmp_path / "out.csv"
        workspace.connectors.write_back_to(database.url)
        listed.write_text("una@fen.example")
        workspace.lists.add_file(listed, UNSUBSCRIBE)
        report = weekly.run(weekly.plan())
        assert (report.imports[0].unchanged, len(report.files), bool(report.written)) == (7, 1, True)
        database.run("DROP TABLE contacts")
        listed.write_text("mira@weir.example")
        report = weekly.run(weekly.plan())
        assert report.database_problem and report.written is None and report.lists[0].added == {"Unsubscribed": 1}


def test_an_erasure_leaves_no_name_in_what_is_remembered_of_files(desk):
    take(desk, "from Idalia Renwick/crm.csv", f"{HEAD}\n1,Idalia,Renwick,ida@tarn.example,no\n2,Una,Bell,,no")
    desk.ws.lists.add_file(
        put(desk, "Idalia Renwick.csv", "ida@tarn.example"), EntryOptions("customer", "Idalia Renwick")
    )
    desk.ws.connectors.weekly.stop_taking("Idalia Renwick.csv")
    desk.ws.privacy.erase("crm:1")
    stored = b"".join(each for name, each in files_in(desk.folder).items() if ".steward" in name).lower()
    assert b"renwick" not in stored and b"ida@tarn" not in stored
    assert [each.says for each in run(desk).files] == ["Its name or folder named someone who has been erased."]
