import hashlib

import pytest

from steward.support.errors import StewardError
from steward.workspace.core import StaleError
from steward.workspace.lists import EntryOptions
from tests.desk import files_in

CRM = "id,name,email,phone\n1,Una Bell,una@fen.example,202-555-0111"
FAIR = (
    "id,name,email,phone,unsubscribed\nZ9,Zed Quill,zed@moor.example,202-555-0177,yes\nA8,Amy Roth,amy@weir.example,,"
)


@pytest.fixture
def desk(desk):
    desk.load(CRM)
    return desk


def still_held(desk, *traces):
    held = b"".join(each for name, each in files_in(desk.folder).items() if not name.endswith(".csv")).lower()
    return [trace for trace in traces if trace.encode() in held]


def suppressed(desk):
    return {row["first_name"]: row["suppressed"] for row in desk.export("golden", pending="apart") if row["suppressed"]}


@pytest.mark.parametrize("ref", ["fair:Z9", "Zed@Moor.example", "+1 202 555 0177"])
def test_someone_only_in_an_undone_import(desk, ref):
    desk.load(FAIR, "fair")
    desk.ws.history.undo()
    desk.ws.backups.save_if_due()
    erasure = desk.ws.privacy.erase(ref)
    assert (erasure.label, erasure.records, erasure.entity_id) == ("Zed Quill", ["fair:Z9"], "")
    assert still_held(desk, "quill", "moor.example", "555-0177", "5550177", "fair:z9") == []
    desk.ws.history.redo()
    assert desk.groups() == {"1", "A8"} and desk.ws.entities.check() == []
    assert desk.load(FAIR, "fair").erased == 1
    desk.load("id,name,email\n1,Kim Lind,zed@moor.example", "web")
    assert suppressed(desk) == {"Kim": "unsubscribe"}


@pytest.mark.parametrize(
    ("listed", "ref", "column"),
    [
        ("zed@moor.example", "ZED@moor.example", "email"),
        (hashlib.sha256(b"zed@moor.example").hexdigest(), "zed@moor.example", "email"),
        ("202-555-0177", "(202) 555 0177", "phone"),
        ("linkedin.com/in/zedquill", "https://www.linkedin.com/in/zedquill/", "linkedin"),
    ],
)
def test_someone_only_on_a_list(desk, listed, ref, column):
    desk.ws.lists.add_text(listed, EntryOptions("unsubscribe", note="Zed Quill rang"))
    desk.ws.lists.add_text("amy@weir.example", EntryOptions("unsubscribe"))
    assert desk.ws.privacy.erase(ref).entries == 1
    assert still_held(desk, listed, "5550177", "quill", "amy@weir") == ["amy@weir"]
    with pytest.raises(StewardError, match="No record, undone import, row set aside or suppression list has"):
        desk.ws.privacy.erase(ref)
    desk.load(f"id,name,{column}\n1,Kim Lind,{ref}", "web")
    assert suppressed(desk) == {"Kim": "unsubscribe"}


def test_someone_only_in_a_row_set_aside(desk):
    desk.load(CRM + "\n2,Zed Quill,zed@moor.example,,stray,cells\n3,Amy Roth,amy@weir.example,,stray,cells")
    assert desk.ws.privacy.erase("zed@moor.example").other_rows == 1
    assert still_held(desk, "quill", "moor.example", "roth") == ["roth"]


@pytest.mark.parametrize("undone", [False, True])
def test_someone_whose_id_went_to_or_came_from_another_person(desk, undone):
    desk.load("id,name,email,phone\n1,Zed Quill,zed@moor.example,202-555-0177")
    if undone:
        desk.ws.history.undo()
    email, surname, stays = ("zed@moor.example", "quill", "Una") if undone else ("una@fen.example", "bell", "Zed")
    desk.ws.match()
    desk.ws.privacy.erase(email)
    assert still_held(desk, email, surname) == [] and desk.golden("crm:1")["first_name"] == stays


def test_an_address_never_erases_a_record_in_use(desk):
    desk.load("id,name,email,phone\n1,Una Bell,ub@new.example,202-555-0111")
    desk.ws.history.undo()
    for address in ("una@fen.example", "202-555-0111", "ub@new.example"):
        with pytest.raises(StewardError, match=r"belongs to Una Bell \(ENT-0000001\)"):
            desk.ws.privacy.erase(address)


def test_a_shared_address_does_not_choose_between_people(desk):
    desk.load("id,name,email\n1,Zed Quill,home@moor.example\n2,Amy Roth,home@moor.example", "fair")
    desk.ws.history.undo()
    with pytest.raises(StewardError, match=r"Zed Quill \(fair:1\) and Amy Roth \(fair:2\)"):
        desk.ws.privacy.erase("home@moor.example")
    desk.ws.privacy.erase("fair:1")
    assert still_held(desk, "quill", "roth") == ["roth"]


def test_a_record_that_came_back_since_the_plan_is_not_erased_unseen(desk):
    desk.load(FAIR, "fair")
    desk.ws.history.undo()
    plan = desk.ws.privacy.plan_erasure("fair:Z9")
    desk.ws.history.redo()
    with pytest.raises(StaleError):
        desk.ws.privacy.erase("fair:Z9", plan.seen)


def test_the_other_holder_of_the_id_keeps_their_opt_out(desk):
    desk.ws.lists.add_entities(["crm:1"], EntryOptions("unsubscribe"))
    desk.load("id,name,email,phone\n1,Zed Quill,,202-555-0177")
    desk.ws.history.undo()
    desk.ws.privacy.erase("202-555-0177")
    assert suppressed(desk) == {"Una": "unsubscribe"} and still_held(desk, "quill") == []
