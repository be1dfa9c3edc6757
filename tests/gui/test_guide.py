"""The week that docs/guide.md describes, with the window closed each evening."""

import csv
import io

from steward.support.data_files import sample_path
from steward.workspace import jobs
from tests.gui.people import write
from tests.gui.user import User

_ITEMS_REVIEWED = 50


def next_morning(user: User) -> None:
    user.restart()
    user.click("People")


def show(user: User, record: str) -> None:
    user.press("Ctrl+3")
    user.find(user.workspace.entities.get([record])[0].id)


def emails_to_send(user: User) -> set[str]:
    user.press("Ctrl+6")
    user.click("Send a campaign")
    return {row["email"].lower() for row in user.export("send.csv")}


def next_weeks_file(user: User, changed: str) -> str:
    """The Salesforce file, in which one record has a new title and nobody has opted out."""
    report = user.workspace.imports.source_summaries()[0].last_import
    headers, *rows = csv.reader(io.StringIO(sample_path("salesforce.csv").read_text("utf-8-sig")))
    column_of = {target: headers.index(header) for header, target in report.mapping.items()}
    for row in rows:
        if len(row) == len(headers) and (key := row[headers.index(report.id_column)]):
            row[column_of["opted_out"]] = "No"
            if f"salesforce:{key}" == changed:
                row[column_of["title"]] = "Intern"
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([headers, *rows])
    return text.getvalue()


def test_a_week(user: User) -> None:
    user.will_pick(*(write(user.folder, name, sample_path(name).read_text("utf-8")) for name in jobs.SAMPLE_FILES))
    user.click("Choose files")
    user.click("Import and match")
    user.press("Ctrl+0")
    backlog = user.workspace.review.queue.length()
    assert user.page.overview.backlog.figure.text() == str(backlog)

    user.press("Ctrl+2")
    decided = []
    for number in range(_ITEMS_REVIEWED):
        decided.append(([each.records[0].ref for each in user.comparison.view.entities], number % 5 != 4))
        user.press("A" if decided[-1][1] else "N")
        if user.dialog:
            user.press("Y")
    assert f"{_ITEMS_REVIEWED} decided today" in user.sees()
    left_at = user.comparison.view.seen
    next_morning(user)
    assert user.comparison.view.seen == left_at

    user.press("Ctrl+7", *["Down"] * (_ITEMS_REVIEWED - 1))
    user.click("Undo this action")
    user.click("Show its records")
    user.press("N")
    decided[0] = decided[0][0], False

    sendable = emails_to_send(user)
    edited, leaving = [
        each
        for each in user.workspace.entities.get(user.workspace.browse.find("salesforce"))
        if {"email", "title"} <= each.golden.keys() and each.golden["email"].value.lower() in sendable
    ][:2]
    show(user, edited.id)
    user.press("E")
    user.choose(user.dialog.field, "title")
    user.dialog.typed.setFocus()
    user.dialog.typed.selectAll()
    user.type("Founder")
    user.press("Return")
    show(user, leaving.id)
    user.press("X")
    user.choose(user.dialog.reason, "unsubscribe")
    user.click("Suppress")
    next_morning(user)
    sendable.remove(leaving.golden["email"].value.lower())
    assert emails_to_send(user) == sendable

    changed = next(record.ref for record in edited.records if record.source == "salesforce")
    records, everyone = (
        user.workspace.browse.figures.summary().records,
        user.workspace.entities.get(user.workspace.browse.find()),
    )
    opted_out = {each.golden["email"].value.lower() for each in everyone if each.opted_out and "email" in each.golden}
    opted_out.add(leaving.golden["email"].value.lower())
    user.import_file("salesforce.csv", next_weeks_file(user, changed))
    assert user.workspace.browse.figures.summary().records == records
    assert [user.are_together(*refs) for refs, _ in decided] == [is_same for _, is_same in decided]
    show(user, changed)
    assert user.golden("title")[0] == "Founder"
    assert len(opted_out) > 10
    assert emails_to_send(user).isdisjoint(opted_out)
    assert user.workspace.entities.check() == []
