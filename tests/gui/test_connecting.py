"""Connecting a CRM or a database in the window, against stand-ins."""

import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog

from tests.crm_pull.conftest import org  # noqa: F401
from tests.crm_stand_ins.hubspot import HubSpot
from tests.gui.test_access import controls, spoken
from tests.gui.user import User

# ruff: noqa: F811


def paste_token(user: User, org, token=None) -> None:
    form = user.dialog.form
    user.choose(form.way, "token")
    form.url.setText(org.url)
    form.token.setText(token or org.token)
    user.click("Sign in")


def mailed(user: User) -> set[str]:
    return {row["email"] for row in user.workspace.exports.frame("send-list").to_dict("records")}


def has_names(user: User) -> bool:
    names = Counter((type(each), spoken(each)) for each in controls(user.front))
    return all(name.strip() and count == 1 for (_, name), count in names.items())


@pytest.fixture
def connected(user, org, memory_keyring):
    user.click("Connect a CRM")
    paste_token(user, org)
    user.click("Pull leads, contacts and accounts")
    user.click("Import and match")
    return user


def test_a_newcomer_signs_in_in_the_browser_chooses_fields_and_imports(
    user, org, memory_keyring, any_callback_port, monkeypatch
):
    org.add_field("Contact", "Mail_Consent__c", "picklist", label="Email Consent")
    org.edit(org.ida, OtherCity="Buying")
    org.edit(org.cy, Mail_Consent__c="Code 7")
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: org.browser(bytes(url.toEncoded()).decode()))
    user.click("Connect a CRM")
    assert "not yet been tried against a live CRM" in user.reads() and has_names(user)
    form = user.dialog.form
    user.choose(form.place, "")
    form.url.setText(org.url)
    user.click("Sign in")
    assert "Give the consumer key" in user.reads()
    form.key.setText(org.client_id)
    user.click("Sign in")
    assert "Signed in to Fernway Trust" in user.reads() and has_names(user)
    user.click("Pull leads into")
    user.dialog.tabs.setCurrentIndex(1)
    user.dialog.lists[1].search.setFocus()
    user.type("other city")
    user.press("Return", "Space")
    user.click("Pull contacts and accounts")
    assert "Code 7" in user.reads() and "Buying" in str(user.rows()) and has_names(user)
    user.click("Import and match")
    assert user.workspace.path.name == "Salesforce.steward"
    assert [row[0] for row in user.rows()] == ["salesforce_contacts", "salesforce_accounts"]
    assert "Salesforce contacts of Fernway Trust. Last pulled" in user.reads() and has_names(user)
    org.expire_token()
    user.click("Pull now")
    assert user.dialog is None and "What was read" in user.reads()
    assert not user.window.findChildren(QDialog)


def test_a_wrong_token_keeps_the_dialog_and_cancelling_leaves_no_workspace(user, org):
    user.click("Connect a CRM")
    paste_token(user, org, "wrong")
    assert "does not take that token" in user.reads() and user.dialog.form.url.text() == org.url
    paste_token(user, org)
    assert "used, but not kept" in user.reads()
    user.click("Pull leads, ")
    user.click("Cancel")
    assert user.window.welcome.isVisible() and not list(user.folder.glob("*.steward"))


def test_pull_now_asks_to_sign_in_again_and_refuses_another_organisation(connected, org):
    org.edit(org.cy, HasOptedOutOfEmail=True)
    org.expire_token()
    connected.click("Pull now")
    assert "has expired" in connected.reads()
    own, org.organisation = org.organisation, "00D5g000004OthrEAC"
    paste_token(connected, org)
    assert "another Salesforce organisation" in connected.reads()
    org.organisation = own
    paste_token(connected, org)
    assert "1 changed" in connected.reads()
    assert mailed(connected) == {"ida@larkmoor.example", "di@holt.example"}


def test_many_deletions_are_asked_about(connected, org):
    many = [org.add("Lead", LastName=f"Ash{letter}", Company=letter) for letter in "abcdef"]
    connected.click("Pull now")
    for each in many:
        org.delete(each)
    connected.click("Pull now")
    assert "would retire 6 of its 7" in connected.reads()
    connected.click("Retire them")
    assert "6 records retired" in connected.reads()


def test_fields_can_be_chosen_again_and_a_source_disconnected(connected, org):
    org.edit(org.di, NumberOfEmployees=40)
    connected.click("Choose fields")
    connected.type("employ")
    connected.press("Return", "Space")
    connected.dialog.confirm.click()
    connected.wait()
    connected.click("Import and match")
    assert connected.workspace.entities.get([f"salesforce_leads:{org.di}"])[0].golden["Number Of Employees"].value
    connected.click("Disconnect")
    connected.click("Disconnect")
    assert [each.object_type for each in connected.workspace.connectors.crm.feeds()] == ["Contact", "Account"]
    connected.press("Ctrl+Z")
    assert len(connected.workspace.connectors.crm.feeds()) == 3


def test_running_again_pulls_and_says_when_it_could_not(connected, org):
    org.edit(org.cy, HasOptedOutOfEmail=True)
    connected.click("Run again")
    assert org.url in connected.reads()
    connected.click("Run")
    assert "cy@marsh.example" not in mailed(connected)
    org.expire_token()
    connected.click("Run again")
    connected.click("Run")
    assert "Nothing was pulled from “salesforce”" in connected.reads()


def test_hubspot_takes_a_service_key_and_a_sign_in_can_be_cancelled(user, pauses, memory_keyring):
    with HubSpot() as hub:
        hub.add("contacts", firstname="Cy", lastname="Marsh", email="cy@marsh.example")
        user.click("Connect a CRM")
        user.choose(user.dialog.system, "hubspot")
        user.dialog.form.url.setText(hub.url)
        user.dialog.form.token.setText(hub.token)
        with hub.lock:
            user.button("Sign in").click()
            user.window.progress.cancel.click()
        user.wait()
        for step in ("Sign in", "Pull contacts and companies", "Import and match"):
            user.click(step)
    assert mailed(user) == {"cy@marsh.example"} and len(memory_keyring.entries) == 1


def test_a_source_of_exports_is_offered(user, org):
    user.import_file("report.csv", f"Contact ID,First Name,Last Name,Email\n{org.cy[:15]},Cy,Marsh,cy@marsh.example")
    user.click("Connect…")
    paste_token(user, org)
    user.dialog.tabs.setCurrentIndex(1)
    assert "“report” has these contacts already" in user.reads()
    user.click("Pull leads, ")
    user.click("Import and match")
    assert "as “report”: 3 rows read (2 new, 0 changed, 1 unchanged" in user.reads()


def test_a_database_is_read_changed_written_back_and_disconnected(user):
    with closing(sqlite3.connect(file := user.folder / "billing.db")) as db, db:
        db.execute("CREATE TABLE people (id, name, email)")
        db.execute("INSERT INTO people VALUES (1, 'Ida Renwick', 'ida@tarn.example'), (2, 'Cy Marsh', 'cy@m.example')")
    user.click("Connect a CRM")
    user.choose(user.dialog.system, "query")
    form = user.dialog.form
    form.url.setText(f"sqlite:///{file}")
    form.source.setText("billing")
    form.sql.setPlainText("SELECT * FROM nobody")
    user.click("Run the query")
    assert "nobody" in user.dialog.problem.text() and has_names(user)
    form.sql.setPlainText("SELECT * FROM people WHERE id = 1")
    user.click("Run the query")
    user.click("Import and match")
    user.click("Change the query")
    user.dialog.form.sql.setPlainText("SELECT * FROM people")
    user.click("Run the query")
    user.click("Import and match")
    user.click("Connect…")
    user.choose(user.dialog.system, "write back")
    user.dialog.form.url.setText(f"sqlite:///{file}")
    user.click("Write the tables")
    with closing(sqlite3.connect(file)) as db:
        assert db.execute("SELECT count(*) FROM steward_golden").fetchall() == [(2,)]
    for step in ("Stop writing back", "Stop", "Disconnect", "Disconnect"):
        user.click(step)
    assert user.workspace.connectors.databases() == []


def test_a_source_moves_to_another_organisation_only_with_a_tick(connected, org):
    user, crm = connected, connected.workspace.connectors.crm
    crm.disconnect(crm.feeds())
    org.organisation = "00D5g000004ElseEAC"
    user.click("Connect…")
    paste_token(user, org)
    assert "came from another organisation" in user.reads() and has_names(user)
    user.click("Pull leads, contacts and accounts")
    assert user.dialog.lists and not crm.feeds()

    for each in user.dialog.lists:
        each.moves.click()
    user.click("Pull leads, contacts and accounts")
    user.click("Import and match")
    assert {each.organisation.id for each in crm.feeds()} == {org.organisation}
