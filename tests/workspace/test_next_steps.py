"""What Overview says to do next, and the figures beside it."""

from datetime import date, timedelta

from steward.model.entries import ConsentCell
from steward.workspace.browse import Task
from steward.workspace.lists import EntryOptions
from tests.gui.people import RULES

HEAD = "id,First name,Last name,Email,Title,Newsletter,Last modified"
ROWS = """1,Ida,Renwick,ida@tarn.example,{},Ja,{}
2,Ida,Renwick,ida@tarn.example,,Ja,2025-01-01
3,Bo,Marsh,bo@fen.example,Cook,Kod 7,2025-01-01
4,Cy,Marsh,cy@elm.example,n/a,Ja,2025-01-01
5,Di,Holt,di@oak.example,Vet,Ja,2025-01-01"""
FIRST = f"{HEAD}\n{ROWS.format('Buyer', '2025-02-01')}"


def tasks(desk, today=None):
    return [each.task for each in desk.ws.browse.next_steps.find(today)]


def matched(desk):
    desk.load(FIRST, match=False)
    desk.ws.lists.meanings.give([(ConsentCell("crm", "Newsletter", "Kod 7"), "may mail")])
    desk.use(RULES)


def test_each_step_gives_way_to_the_next_once_it_is_done(desk):
    assert tasks(desk) == [Task.IMPORT]
    desk.load(FIRST, match=False)
    assert tasks(desk) == [Task.CONSENT, Task.MATCH]
    desk.ws.lists.meanings.give([(ConsentCell("crm", "Newsletter", "Kod 7"), "may mail")])
    assert tasks(desk) == [Task.MATCH]
    desk.use(RULES)
    assert tasks(desk) == [Task.REVIEW, Task.UNSUBSCRIBES, Task.SPOT_CHECK, Task.EXPORT]
    desk.ws.review.reject(["crm:3", "crm:4"])
    desk.ws.lists.add_file(desk.write("zed@fen.example", "gone.txt"), EntryOptions("unsubscribe"))
    desk.ws.review.spot_checks.draw()
    assert desk.ws.browse.next_steps.find()[0].title == "Finish the spot check: 1 left"
    desk.ws.review.approve(["crm:1"])
    assert tasks(desk) == [Task.EXPORT]
    desk.export("send-list", mark_contacted=True)
    assert tasks(desk) == [Task.REPORT, Task.EXPORT]
    assert [tasks(desk, date.today() + timedelta(days))[0] for days in (6, 7)] == [Task.REPORT, Task.WEEKLY_RUN]
    desk.ws.review.locks.edit("crm:1", "title", "Chief")
    assert Task.REPORT not in tasks(desk)
    later = FIRST.replace("Buyer,Ja,2025-02-01", f"Pilot,Ja,{date.today()}").replace("1,Ida,Renwick", "1,Ida,Tove")
    desk.load(later)
    found = {each.task: each.entities for each in desk.ws.browse.next_steps.find()}
    assert found[Task.APPROVALS] == (desk.entity("crm:1").id,) and Task.DISPUTES in found


def test_what_a_steward_goes_on_without_stops_coming_first(desk):
    matched(desk)
    desk.ws.review.postpone("crm:3")
    assert tasks(desk)[0] == Task.UNSUBSCRIBES
    desk.export("send-list")
    assert tasks(desk) == [Task.REPORT, Task.REVIEW, Task.UNSUBSCRIBES, Task.SPOT_CHECK, Task.EXPORT]


def test_only_a_list_of_opt_outs_in_force_counts_as_loaded(desk):
    desk.load("id,Email,Unsubscribed\n1,ida@tarn.example,yes\n2,bo@fen.example,yes")
    lists, lacks = desk.ws.lists, desk.ws.browse.next_steps.lacks_unsubscribes
    lists.add_text("one@fen.example", EntryOptions("unsubscribe"))
    lists.add_file(desk.write("zed@fen.example", "clients.txt"), EntryOptions("customer"))
    assert lacks()
    lists.add_file(desk.write("one@fen.example", "known.txt"), EntryOptions("unsubscribe"))
    assert not lacks()
    desk.ws.history.undo(desk.ws.revision(), "The wrong file")
    assert lacks()


def test_the_last_matchs_changes_are_counted_as_they_stand(desk):
    matched(desk)
    figures = desk.ws.browse.figures
    assert figures.overview().changes == {"in doubt": 2}
    desk.load(f"{HEAD}\n6,Di,Holt,di@oak.example,,Ja,\n7,Ed,Yew,ed@yew.example,,Ja,", "web")
    assert figures.overview().changes == {"new": 1, "grown": 1}
    desk.ws.review.split([["crm:5"], ["web:6"]])
    assert figures.overview().changes == {"new": 1} and figures.entities_changed("grown") == []


def test_those_who_left_every_source_are_not_counted_as_people_or_gaps(desk):
    matched(desk)
    desk.load(FIRST.rpartition("\n")[0], snapshot=True)
    figures = desk.ws.browse.figures
    overview = figures.overview()
    assert (overview.records, overview.duplicates, overview.gone, overview.entities) == (5, 1, 1, 3)
    before, after = (
        next((each.filled, each.missing) for each in found if each.field.name == "title")
        for found in (figures.completeness_of_records(), figures.completeness())
    )
    assert (before, after) == ((2, 2), (2, 1)) and figures.entities_lacking("title") == [desk.entity("crm:4").id]
    assert sum(not row["title"] for row in desk.export("golden", pending="apart")) == 1
