"""Parquet files, databases and pairs scored elsewhere, in the window."""

import pytest
from PySide6.QtWidgets import QLineEdit

from steward.gui.widgets.controls import Choice
from steward.workspace import jobs
from tests.databases import CONTACTS, PASSWORD, postgres_database, sqlite_database
from tests.gui.more_exports import pick_export
from tests.gui.people import write
from tests.gui.user import User

SCORES = """\
match_weight,source_dataset_l,unique_id_l,source_dataset_r,unique_id_r,gamma_<b>town,mw_<b>town,gamma_email,mw_email
1.04,crm,8,table_1,7,2,9.26,0,-2.26
"""


def breakdown(user: User) -> list[tuple[str, str]]:
    shown = user.comparison.details.breakdown
    return [(line.name.text(), line.number.text()) for line in (*shown.lines, shown.total) if line.isVisible()]


def test_scored_pairs_are_loaded_explained_decided_and_exported(reviewer: User) -> None:
    reviewer.will_pick(write(reviewer.folder, "scores.csv", SCORES))
    reviewer.window.go_to("Sources")
    reviewer.click("More")
    reviewer.pick("Load scored pairs…")
    assert not reviewer.dialog.confirm.isEnabled()
    reviewer.choose(reviewer.dialog.findChildren(Choice)[1], "fair")
    assert not reviewer.dialog.confirm.isEnabled()
    reviewer.choose(reviewer.dialog.findChildren(Choice)[-1], True)
    reviewer.click("Load")
    assert "1 in review" in reviewer.sees()
    reviewer.click("Go to Review")
    reviewer.press("Ctrl+Z")
    assert reviewer.workspace.browse.review_item("crm:8") is None
    reviewer.press("Ctrl+Y")
    reviewer.find("roth")
    reviewer.press("B")
    reviewer.click("As numbers")
    assert "67% likely" in reviewer.sees() and "Scored elsewhere" in reviewer.sees()
    assert breakdown(reviewer) == [
        ("At the outset", "−6.0"),
        ("<b>town", "+9.3"),
        ("Email", "−2.3"),
        ("In all", "+1.0"),
    ]
    reviewer.click("Show Steward's own")
    assert "“Same email” did not fire" in reviewer.sees() and breakdown(reviewer) == []
    reviewer.press("N")
    reviewer.window.go_to("Export")
    reviewer.wait()
    pick_export(reviewer, "Decisions as labels for Splink")
    labels = [(row["unique_id_l"], row["unique_id_r"], row["clerical_match_score"]) for row in reviewer.export()]
    assert labels == [("6", "8", "0"), ("8", "7", "0")]


def test_a_parquet_file_is_imported_like_any_other(user: User) -> None:
    table = pytest.importorskip("pyarrow").table({"id": [1], "name": ["Ida Renwick"], "unsubscribed": [True]})
    pytest.importorskip("pyarrow.parquet").write_table(table, user.folder / "crm.parquet")
    user.will_pick(user.folder / "crm.parquet")
    user.press("Ctrl+I")
    user.click("Import and match")
    assert user.workspace.entities.get(["crm:1"])[0].opted_out


def test_choosing_one_of_sparks_parts_takes_them_all(user: User) -> None:
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    people = [{"id": [1, 2], "name": ["Ida Renwick", "Una Bell"]}, {"id": [3, 4], "name": ["Gus Lind", "Ada Voss"]}]
    scores = [{"id_l": [n], "id_r": [n + 1], "match_weight": [1.0]} for n in (1, 3)]
    for name, parts in (("crm.parquet", people), ("scores.parquet", scores)):
        (user.folder / name).mkdir()
        for number, part in enumerate(parts):
            parquet.write_table(arrow.table(part), user.folder / name / f"part-{number}.parquet")
    user.will_pick(user.folder / "crm.parquet" / "part-0.parquet")
    user.press("Ctrl+I")
    user.click("Import and match")
    user.will_pick(user.folder / "scores.parquet" / "part-1.parquet")
    user.click("More")
    user.pick("Load scored pairs…")
    user.choose(user.dialog.findChildren(Choice)[-1], False)
    user.click("Load")
    assert "2 in review" in user.sees()
    user.click("Go to Review")
    user.press("Ctrl+6")
    user.click("Send a campaign")
    assert "only the records of borderline pairs" in user.reads() and not user.button("Export…").isEnabled()
    user.click("It holds all the records")
    user.click("It holds them all")
    assert user.workspace.matcher.external.holds_all_records()


def open_connected(user: User, database) -> None:
    database.run(CONTACTS)
    jobs.connect(user.folder / "crm.steward", database.url, "SELECT * FROM contacts WHERE id <> 0", "crm")
    user.open(user.folder / "crm.steward")
    user.window.go_to("Sources")
    user.wait()


def test_a_query_is_shown_and_a_shrunken_one_asks_first(user: User) -> None:
    database = sqlite_database(user.folder)
    open_connected(user, database)
    assert "SELECT * FROM contacts WHERE id <> 0" in user.sees()
    database.run("DELETE FROM contacts WHERE id > 3")
    user.click("More")
    user.pick("Refresh only the databases…")
    user.click("Refresh")
    assert "would retire 6 of its 7 records" in user.sees() and "--yes" not in user.sees()
    user.click("Retire them")
    assert "6 records retired" in user.sees()


def test_a_password_is_asked_for_and_kept_nowhere(user: User) -> None:
    with postgres_database() as database:
        open_connected(user, database)
        database.run("UPDATE contacts SET unsubscribed = true WHERE id = 3")
        for password, outcome in (("hunter, but wrong", "authentication failed"), (PASSWORD, "1 changed")):
            user.click("More")
            user.pick("Refresh only the databases…")
            assert user.dialog.focusWidget().echoMode() == QLineEdit.EchoMode.Password
            user.type(password)
            user.click("Refresh")
            assert outcome in user.reads() and "hunter" not in user.sees()
            if user.dialog:
                user.click("OK")
    assert user.workspace.entities.get(["crm:3"])[0].opted_out
    user.restart()
    assert not any(b"hunter" in path.read_bytes() for path in user.folder.rglob("*") if path.is_file())


def test_the_weekly_run_names_its_database_and_says_when_that_fails(user: User) -> None:
    database = sqlite_database(user.folder)
    open_connected(user, database)
    database.run("DROP TABLE contacts")
    user.click("Run again")
    assert "“crm” is read from sqlite" in user.sees()
    user.click("Run")
    assert "A database was not refreshed" in user.sees()
