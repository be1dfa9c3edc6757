"""The push page, from the preview to a revert."""

import pytest

from tests.crm_push.crms import CRMS, Steward, add_pair


@pytest.fixture(params=CRMS)
def crm(request, pauses):
    with CRMS[request.param].server() as stand_in:
        yield CRMS[request.param](stand_in)


@pytest.fixture
def pairs(crm, desk, monkeypatch, user):
    """Seven approved pairs in a connected workspace, which is open at its source."""
    steward, found = Steward(desk, crm, monkeypatch), [add_pair(crm, number, source="Fair") for number in range(7)]
    steward.connect()
    for pair in found:
        steward.merge(*pair)
    steward.suppress(found[0][0])
    user.open(desk.ws.path)
    user.page.go_to(user.page.sources)
    user.page.sources.select(steward.source)
    user.wait()
    return found


def test_a_steward_previews_confirms_goes_on_retries_and_reverts(user, crm, pairs):
    user.click("Push…")
    page = user.page.export.push
    assert "2 opt-outs, 14 updates and 7 merges" in user.reads() and "No live CRM has been tried" in user.reads()
    assert len(user.rows()) == 23
    user.choose(page.changes.kind, ("change", "Merge"))
    assert [row[2] for row in user.rows()] == [lose for _, lose in pairs]

    user.click("Send to")
    assert f"7 duplicates will be merged away. {crm.title} cannot undo a merge." in user.reads()
    user.press("Return")
    assert not user.dialog and not crm.at.sent(crm.is_write)
    user.click("Send to")
    user.click("Send")
    assert "Stopped after the first 5 merges" in user.reads() and len(crm.at.merges) == 5
    assert [row[-1][:9] for row in user.rows()[:6]] == ["Read back"] * 5 + [""]

    crm.edit(pairs[5][0], phone="+1 415 555 0199")
    crm.refuse(crm.is_merge)
    user.click("Go on")
    user.choose(page.changes.result, "Skipped")
    assert (
        f"Fern Vance ({pairs[5][0]}): The record was changed in {crm.title} since the last pull: Phone" in user.reads()
    )
    user.choose(page.changes.result, None)
    assert user.rows()[0][0] == "Failed" and "Ask sales first" in user.reads()
    user.click("Retry 2 failures")
    assert len(crm.at.merges) == 6

    user.click("Revert…")
    assert "Opt-outs and merges stay" in user.reads()
    user.click("Revert these…")
    user.click("Revert")
    assert crm.value(pairs[0][0], "title") == "" and crm.has_opted_out(pairs[0][0])
    assert page.view.currentText().startswith("Revert")

    user.choose(page.view, "merged away")
    page.changes.search.setFocus()
    user.type("home3")
    user.press("Return")
    user.click("What it held before")
    assert ["Email", "dara.thorne@home3.example", "dara@thorne.example"] in user.rows()


def test_stopping_keeps_the_place_and_export_leads_back_to_it(user, crm, pairs):
    def cancel():
        user.window.backend.writing.cancelled.set()

    user.page.go_to(user.page.export)
    user.click("Update the CRM")
    user.click("Send straight to the CRM…")
    crm.at.before(crm.is_merge, cancel)
    user.click("Send to")
    user.click("Send")
    assert "You stopped it." in user.reads() and len(crm.at.merges) == 1

    user.click("Use files instead")
    user.click("Send straight to the CRM…")
    user.click("Go on")
    assert len(crm.at.merges) == 5


def test_a_refused_token_asks_for_another_and_then_sends(user, crm, pairs, monkeypatch):
    user.click("Push…")
    monkeypatch.delenv(f"STEWARD_{crm.title.upper()}_TOKEN")
    user.click("Send to")
    user.click("Send")
    assert user.dialog.windowTitle() == f"Sign in to {crm.title}" and not crm.at.sent(crm.is_write)
    if crm.title == "HubSpot":
        user.type(crm.at.token)
        user.click("Sign in")
        assert len(crm.at.merges) == 5


def test_without_a_connected_crm_export_offers_only_files(user, desk):
    desk.load("id,name,email\n1,Ada Quill,ada@quill.example", id_column="id")
    user.open(desk.ws.path)
    user.page.go_to(user.page.export)
    user.click("Update the CRM")
    with pytest.raises(ValueError, match="not enough"):
        user.button("Send straight")


def test_a_lifted_opt_out_is_pointed_out_above_the_changes_and_in_the_confirmation(user, crm, desk, monkeypatch):
    steward = Steward(desk, crm, monkeypatch)
    ada = crm.add(first="Ada", last="Quill", email="ada@quill.example", opted_out="true")
    pair = add_pair(crm, 1)
    steward.connect()
    steward.merge(*pair)
    if crm.title == "HubSpot":
        crm.at.resubscribe("ada@quill.example")
    else:
        crm.edit(ada, opted_out="false")
    steward.pull()
    user.open(desk.ws.path)
    user.page.go_to(user.page.sources)
    user.page.sources.select(steward.source)
    user.wait()

    user.click("Push…")
    assert "has since lifted the opt-out of 1 record" in user.reads()
    assert "has since lifted this opt-out" in user.rows()[0][-1]
    user.click("Send to")
    assert user.dialog and "Contradicted opt-outs" in user.reads()


def test_a_steward_chooses_to_fill_only_blanks(user, crm, desk, monkeypatch):
    steward, (keep, lose) = Steward(desk, crm, monkeypatch), add_pair(crm, 0, city="Lille")
    crm.edit(keep, title="Clerk")
    crm.at.wait(days=2)
    crm.edit(lose, title="Curator")
    steward.connect()
    steward.merge(keep, lose)
    user.open(desk.ws.path)
    user.page.go_to(user.page.sources)
    user.page.sources.select(steward.source)
    user.wait()
    user.click("Push…")
    assert ["Clerk", "Curator"] in [row[4:6] for row in user.rows()]
    user.choose(user.page.export.push.values, "never")
    user.click("Send to")
    user.click("Send")
    assert (crm.value(keep, "title"), crm.value(keep, "city")) == ("Clerk", "Lille")
