"""What re-importing week after week does: timelines, disputes, refreshes, snapshots and undone imports."""

from datetime import date

import pytest

from steward.support.errors import StewardError


def week(desk, day, title="Buyer", company="Tarn", email="ida@tarn.example", source="crm", more="", **options):
    row = f"1,Ida Renwick,linkedin.com/in/ida,{email},{title},{company},{day}"
    return desk.load(f"id,name,linkedin,email,title,company,updated_at\n{row}\n{more}", source, **options)


def test_the_timeline_flags_promotions_and_job_changes(desk):
    week(desk, "2024-01-01")
    week(desk, "2024-06-01", "Sr. Buyer", "Tarn Ltd")
    week(desk, "2024-09-01", source="slow")
    week(desk, "2025-01-01", '"Buyer, Senior"')
    week(desk, "2025-03-01", "Planner")
    week(desk, "2026-01-01", "Director", "Norvik")
    assert [(row["title"], row["first_seen"], row["last_seen"], row["change"]) for row in desk.export("timelines")] == [
        ("Buyer", "2024-01-01", "2024-09-01", ""),
        ("Sr. Buyer", "2024-06-01", "2025-01-01", "promotion"),
        ("Planner", "2025-03-01", "2025-03-01", "new title"),
        ("Director", "2026-01-01", "2026-01-01", "job change"),
    ]
    assert [(row["change"], row["from_company"]) for row in desk.export("job-changes")] == [
        ("job change", "Tarn"),
        ("promotion", "Tarn"),
    ]


def test_a_lock_is_disputed_only_by_a_value_that_is_news(desk):
    week(desk, "2026-01-01")
    desk.ws.review.locks.edit("crm:1", "title", "Chief Buyer", note="Asked her")
    for day, title, disputed in (("08", "Buyer", []), ("15", "Chief Buyer", []), ("22", "Director", ["Director"])):
        week(desk, f"2026-01-{day}", title)
        assert [row["source_value"] for row in desk.export("disputes")] == disputed
    assert (desk.golden("crm:1")["title"], desk.export("disputes")[0]["note"]) == ("Chief Buyer", "Asked her")
    desk.ws.review.locks.edit("crm:1", "title", "Chief Buyer")
    assert desk.ws.entities.disputed() == []


def test_her_own_corrections_coming_back_change_nothing(desk):
    other = "2,Ida Renwick,linkedin.com/in/ida,old@fen.example,,,2025-01-01"
    week(desk, "2026-01-01", more=other)
    desk.ws.review.approve(["crm:1"])
    desk.ws.review.locks.edit("crm:1", "title", "Chief Buyer")
    week(desk, "2026-01-08", "Chief Buyer", snapshot=True)
    assert len(desk.export("golden", approved=True)) == 1 and not desk.questions() and not desk.ws.entities.disputed()


def test_a_rule_can_make_a_new_email_a_new_person(desk):
    week(desk, "2026-01-01")
    first = desk.entity("crm:1").id
    week(desk, "2026-02-01", email="ida@fen.example")
    assert desk.entity("crm:1").id == first
    desk.use("[importing]\nsame_person_when_email_changes = false")
    week(desk, "2026-03-01", email="ida@weir.example")
    assert desk.entity("crm:1").id != first and desk.entity(first).is_retired
    assert week(desk, "2026-03-01", email="ida@weir.example").unchanged == 1
    desk.ws.history.undo()
    desk.ws.history.undo()
    assert desk.entity("crm:1").id == first and desk.ws.entities.check() == []


def test_values_fall_due_by_cadence_bounce_and_job_change(desk):
    def due(today):
        return {
            (row["field"], row["due_since"], row["reason"])
            for row in desk.export("due", today=date.fromisoformat(today))
        }

    week(desk, "2026-01-01")
    desk.use('[refresh.every]\nemail = "weekly"\ntitle = "never"')
    assert (due("2026-01-07"), due("2026-01-08")) == (set(), {("email", "2026-01-08", "weekly")})
    week(desk, "2026-02-01", company="Norvik")
    desk.load(
        "id,name,email,Hard bounce reason,updated_at\n1,Ida Renwick,ida@tarn.example,Unknown user,2026-02-02", "mail"
    )
    assert due("2026-02-03") == {("title", "2026-02-01", "job change"), ("email", "2026-02-02", "bounced")}


def test_a_snapshot_exports_the_same_later_but_with_todays_consent(desk):
    week(desk, "2026-01-01", more="2,Una Bell,,una@fen.example,,,\n3,Kim Tove,,kim@fen.example,,,")
    desk.ws.exports.snapshots.take("January")
    then = desk.export("golden")
    week(desk, "2026-02-01", "Director", more="4,Bo Yates,,,,,")
    desk.ws.review.merge(["crm:2", "crm:3"])
    assert desk.export("golden", snapshot="January") == then
    changes = {(row["name"], row["change"], row["after"]) for row in desk.export("changes", since="January")}
    assert {
        ("Ida Renwick", "changed", "Director"),
        ("Kim Tove", "merged", "ENT-0000002"),
        ("Bo Yates", "added", ""),
    } <= changes
    desk.ws.exports.snapshots.take("February")
    assert desk.export("changes", since="January", snapshot="February") == desk.export("changes", since="January")
    desk.ws.review.locks.edit("crm:1", "opted_out", "yes")
    assert [row["suppressed"] for row in desk.export("golden", snapshot="January")] == ["unsubscribe", "", ""]


def test_an_import_can_be_undone_and_redone(desk):
    week(desk, "2026-01-01", more="2,Una Bell,,,,,")
    before = desk.export("golden"), desk.export("timelines")
    desk.load("id,name,title,Tier\n1,Ida Renwick,Director,Gold\n3,Bo Yates,,", snapshot=True)
    after = desk.export("golden")
    desk.ws.history.undo()
    desk.ws.match()
    assert (desk.export("golden"), desk.export("timelines")) == before and desk.ws.browse.find("gold") == []
    desk.ws.history.redo()
    desk.ws.match()
    assert desk.export("golden") == after and desk.ws.entities.check() == []


def test_undoing_an_import_names_the_actions_that_depend_on_it(desk):
    week(desk, "2026-01-01")
    edit = desk.ws.review.locks.edit("crm:1", "title", "Chief")
    with pytest.raises(StewardError, match=f"depend on this import: {edit.action}"):
        desk.ws.history.undo(1)
    desk.ws.history.undo(edit.action)
    desk.ws.history.undo(1)
    assert desk.ws.sources() == [] and desk.export("crosswalk") == []
    with pytest.raises(StewardError, match="Redo that import first"):
        desk.ws.history.redo(edit.action)
    week(desk, "2026-02-01")
    with pytest.raises(StewardError, match="Import the file again"):
        desk.ws.history.redo(1)


def test_opt_outs_and_ids_outlast_an_undone_import(desk):
    desk.load("id,name,email,unsubscribed\n1,Ida Renwick,ida@tarn.example,yes\n2,Una Bell,una@fen.example,yes", "old")
    week(desk, "2026-01-01")
    entity = desk.entity("crm:1").id
    desk.ws.history.undo(1)
    assert desk.entity(entity).records[0].ref == "crm:1"
    desk.load("id,name,email\n9,Una Bell,UNA@fen.example", "new")
    assert [row["suppressed"] for row in desk.export("golden")] == ["unsubscribe"] * 2


def test_the_history_can_be_searched_and_exported(desk):
    week(desk, "2026-01-01")
    desk.ws.review.locks.edit("crm:1", "title", "Chief", note="Zoë said so")
    assert [action.type for action in desk.ws.history.search("zoe TITLE")] == ["edit"]
    assert [row["type"] for row in desk.export("history")] == ["import", "match", "edit"]
