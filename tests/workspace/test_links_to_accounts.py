"""Who works at which account."""

import sqlite3
from contextlib import closing

import pytest

from steward.support.errors import StewardError
from steward.workspace import Workspace
from steward.workspace.backups import restore
from steward.workspace.core import StaleError
from steward.workspace.entities import How
from tests.desk import files_in
from tests.linked import Linked

ACCOUNTS = """
    Account ID,Account Name,Website,City,Country,Account Type,Parent Account ID
    A1,Larkmoor Ltd,https://www.larkmoor.example,Leeds,UK,,
    A2,Fenwyck Tools,fenwyck.example,Dayton,US,,
    A3,Summit Partners,summit-partners.example,Boston,US,,
    A4,Summit Partners,summitlaw.example,Denver,US,,
    A5,Norvik,norvik.example,Oslo,Norway,,
    A6,Norvik Marine,norvik.example,Hull,UK,Customer,A5
    A7,Tarn Bakery,,Kendal,UK,,
    A8,Oddie Crafts,gmail.com,York,UK,,
"""
HEADER = "Contact ID,First Name,Last Name,Email,Company,City,Country,Account ID"


@pytest.fixture
def crm(desk):
    desk.load(ACCOUNTS, "accounts", match=False)
    return Linked(desk)


def ada(crm, cells, **options):
    crm.desk.load(f"{HEADER}\nP1,Ada,Quill,{cells}", "people", **options)


@pytest.mark.parametrize(
    ("cells", "account", "how"),
    [
        ("ada@elsewhere.example,Elsewhere,,,A2", "A2", How.ACCOUNT_ID),
        ("ada@larkmoor.example,,,,", "A1", How.DOMAIN),
        ("Ada@EU.Larkmoor.example,The Larkmoor Group (Leeds),,,", "A1", How.DOMAIN),
        ("ada@summitlaw.example,Summit Partners,Boston,,", "A4", How.DOMAIN),
        ("ada@norvik.example,Norvik Marine Ltd,,,", "A6", How.DOMAIN),
        ("ada@norvik.example,,Oslo,,", "A5", How.DOMAIN),
        ("ada@norvik.example,,,United Kingdom,", "A6", How.DOMAIN),
        ('ada@gmail.com,"Fenwyck Tools, Inc.",Dayton,,', "A2", How.NAME_AND_PLACE),
        ("ada@gmail.com,Summit Partners,Denver,,", "A4", How.NAME_AND_PLACE),
        ("ada@gmail.com,Fenwyck Tools,,USA,", "A2", How.NAME_AND_PLACE),
        ("ada@gmail.com,fenwyck.example,,,", "A2", How.DOMAIN),
        ("ada@norvik.example,Norvik Mar.,Hull,,", "A6", How.DOMAIN),
        ("ada@tarnbread.example,Tarn Bakery,Kendal,,", "A7", How.NAME_AND_PLACE),
    ],
)
def test_a_sure_link_is_made_unseen(crm, cells, account, how):
    ada(crm, cells)
    assert crm.state("people:P1") == (account, set(), set())
    assert crm.link("people:P1").how == how and crm.link("people:P1").why.endswith(".")


@pytest.mark.parametrize(
    ("cells", "candidates"),
    [
        ("ada@gmail.com,Summit Partners,,,", {"A3", "A4"}),
        ("ada@gmail.com,Fenwyck Tools,,,", {"A2"}),
        ("ada@gmail.com,Fenwyck Tools,Dayton,Canada,", {"A2"}),
        ("ada@othertools.example,Fenwyck Tools,Dayton,,", {"A2"}),
        ("ada@norvik.example,,,,", {"A5", "A6"}),
        ("ada@larkmoor.example,Fenwyck Tools,,,", {"A1", "A2"}),
        ("ada@larkmoor.example,Quill Consulting,,,", {"A1"}),
        ("ada@larkmoor.example,Larkmoor Iberia,,,", {"A1"}),
        ("ada@larkmoor.example,,,Spain,", {"A1"}),
        ("ada@norvik.example,Norvik,,UK,", {"A5", "A6"}),
        ("ada@gmail.com,Fenwyck Tools,Tampa,US,", {"A2"}),
        ("ada@gmail.com,,York,,", set()),
    ],
)
def test_a_doubtful_link_is_asked_about(crm, cells, candidates):
    ada(crm, cells)
    assert crm.state("people:P1") == (None, set(), candidates)
    assert [row["relation"] for row in crm.desk.export("links")] == ["child_of"]


@pytest.mark.parametrize(
    ("rule", "cells", "account"),
    [
        ('tie_breaks = ["customer", "parent"]', "ada@norvik.example,,,,", "A6"),
        ('tie_breaks = ["opportunity", "parent"]', "ada@norvik.example,,,,", "A5"),
        ("name_alone = true", "ada@gmail.com,Fenwyck Tools,,,", "A2"),
    ],
)
def test_the_teams_rules_settle_a_tie(crm, rule, cells, account):
    ada(crm, cells)
    crm.desk.use(f"[links]\n{rule}")
    assert crm.state("people:P1") == (account, set(), set())
    crm.ws.history.undo()
    assert crm.ws.matcher.is_due()
    crm.ws.match()
    assert crm.state("people:P1")[0] is None


def test_a_domain_that_an_accounts_own_people_use_is_an_alias(crm):
    crm.desk.load(
        f"""{HEADER}
        P1,Ada,Quill,ada@lmfreight.example,,,,A1
        P2,Bram,Roke,bram@lmfreight.example,,,,A1
        P3,Cleo,Sayle,cleo@lmfreight.example,,,,
        P4,Dov,Tull,dov@agency.example,,,,A2
        P5,Edda,Voss,edda@agency.example,,,,""",
        "people",
    )
    assert (crm.state("people:P3")[0], crm.state("people:P5")) == ("A1", (None, set(), {"A2"}))


def test_numbers_of_another_system_are_not_taken_for_account_ids(desk):
    desk.load("Account ID,Account Name,Website\n1,Larkmoor,larkmoor.example\n2,Tarn,tarn.example", "accounts")
    rows = [f"P{n},{name},Quill,{name}@gmail.com,{firm},,,{n % 2 + 1}" for n, (name, firm) in enumerate(
        [("Ada", "Voss"), ("Bram", "Sayle"), ("Cleo", "Roke")]
    )]  # fmt: skip
    desk.load("\n".join([HEADER, *rows]), "people")
    assert desk.ws.entities.links.accounts() == {}


@pytest.mark.parametrize(
    ("cells", "account"),
    [
        ("ada@fenwyck.example,Fenwyck Tools,,,A2", "A2"),
        ("ada@gmail.com,Fenwyck Tools,Dayton,,", "A2"),
        ("ada@voss.example,Voss Glass,,,", None),
        ("ada@gmail.com,,,,", None),
    ],
)
def test_a_job_change_moves_the_link_and_keeps_the_history(crm, cells, account):
    ada(crm, "ada@larkmoor.example,Larkmoor,,,A1")
    ada(crm, cells)
    assert crm.state("people:P1") == (account, {"A1"}, set())
    assert [each.name for each in crm.links.unknown_employers()] == ["Voss Glass"] * ("Voss" in cells)
    crm.ws.history.undo()
    assert crm.state("people:P1") == ("A1", set(), set())


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        ("A1,2021-03-01", "2024-05-01", ("A2", {"A1"}, set())),
        ("A1,2025-03-01", "2024-05-01", ("A1", {"A2"}, set())),
        ("A1,", "", ("A1", set(), {"A1", "A2"})),
        (",", "", (None, set(), {"A1", "A2"})),
    ],
)
def test_of_two_records_the_later_one_tells_the_employer(crm, old, new, state):
    crm.desk.load(
        f"""Contact ID,First Name,Last Name,Email,Account ID,Last Modified Date
        P1,Ada,Quill,ada@larkmoor.example,{old}
        P2,Ada,Quill,ada@fenwyck.example,,{new}""",
        "people",
    )
    crm.ws.review.merge(["people:P1", "people:P2"])
    assert crm.state("people:P1") == state


def test_links_follow_the_merge_and_split_of_accounts(crm):
    ada(crm, "ada@gmail.com,Summit Partners,,,")
    before = crm.ws.revision()
    crm.firms.review.merge(["accounts:A3", "accounts:A4"])
    assert crm.state("people:P1") == (None, set(), {"A3"})
    assert crm.links.changed_after(before) == {crm.id("people:P1")}
    crm.ws.review.links.link("accounts:A4", "people:P1")
    assert crm.state("people:P1")[0] == "A3"
    crm.firms.review.split([["accounts:A4"]])
    assert crm.state("people:P1")[0] == "A4"


def test_typed_values_count_at_once(crm):
    ada(crm, "ada@tarnbread.example,,,,")
    crm.firms.review.locks.edit("accounts:A7", "domain", "www.tarnbread.example")
    assert crm.state("people:P1") == ("A7", set(), set())
    crm.ws.review.locks.edit("people:P1", "company", "Fenwyck Tools")
    assert crm.state("people:P1") == (None, set(), {"A7", "A2"})


def test_tidying_values_moves_nobody(crm):
    crm.desk.load(f"{HEADER}\nP1,Ada,Quill,ada@summitlaw.example,,,,\nP2,Bram,Roke,,LM Freight,,,A1", "people")
    crm.firms.review.merge(["accounts:A3", "accounts:A4"])
    crm.firms.review.locks.edit("accounts:A3", "domain", "summit-partners.example")
    crm.ws.review.locks.edit("people:P2", "domain", "roke.example")
    assert (crm.state("people:P1")[0], crm.state("people:P2")[0]) == ("A3", "A1")
    crm.ws.review.locks.edit("people:P2", "company", "LM Freight Services")
    assert crm.state("people:P2") == ("A1", set(), set())


def test_a_stewards_link_holds_and_a_later_move_is_only_asked_about(crm):
    ada(crm, "ada@larkmoor.example,Larkmoor,,,")
    outcome = crm.ws.review.links.link("people:P1", "accounts:A2", note="She told me")
    assert outcome.message == "Ada Quill works at Fenwyck Tools."
    assert set(crm.ws.history.records_of(outcome.action)) == {crm.id("people:P1"), crm.id("accounts:A2")}
    crm.ws.match(refit=True)
    link = crm.link("people:P1")
    assert (link.is_by_steward, link.author, link.note) == (True, "tester", "She told me")
    assert crm.state("people:P1") == ("A2", set(), set())
    ada(crm, "ada@summitlaw.example,Summit Partners,,,")
    assert crm.state("people:P1") == ("A2", {"A1"}, {"A2", "A4"})
    crm.ws.review.links.link("people:P1", "accounts:A2")
    assert crm.state("people:P1") == ("A2", {"A1"}, set())


def test_unlinking_holds_and_makes_nothing_else_sure(crm):
    ada(crm, "ada@norvik.example,Norvik Marine,,,")
    crm.ws.review.links.unlink("accounts:A6", "people:P1")
    crm.ws.match(refit=True)
    assert crm.state("people:P1") == (None, set(), {"A5"})
    crm.ws.review.links.none_of("people:P1", ["accounts:A5"])
    assert crm.state("people:P1") == (None, set(), set()) and not crm.links.unknown_employers()
    crm.ws.history.undo()
    crm.ws.history.undo()
    assert crm.state("people:P1")[0] == "A6"


def test_merging_two_people_whom_stewards_linked_elsewhere_asks(crm):
    crm.desk.load(f"{HEADER}\nP1,Ada,Quill,,,,,\nP2,Bram,Roke,,,,,", "people")
    crm.ws.review.links.link("people:P1", "accounts:A1")
    crm.ws.review.links.link("people:P2", "accounts:A2")
    crm.ws.review.merge(["people:P1", "people:P2"])
    assert crm.state("people:P1") == ("A2", set(), {"A1", "A2"})
    crm.ws.review.links.link("people:P2", "accounts:A2")
    assert crm.state("people:P1") == ("A2", set(), set())


def test_bad_and_stale_decisions_change_nothing(crm):
    crm.desk.load(f"{HEADER}\nP1,Ada,Quill,,,,,\nP2,Bram,Roke,,,,,", "people")
    links, revision = crm.ws.review.links, crm.ws.revision()
    for decide, words in (
        (lambda: links.link("people:P1", "people:P2"), "Two people"),
        (lambda: links.make_parent("people:P1", "accounts:A1"), "Only a company"),
        (lambda: links.unlink("people:P1", "accounts:A1"), "not linked"),
        (lambda: links.none_of("people:P1", []), "Name the companies"),
        (lambda: links.link("people:P1", "accounts:A99"), "no record"),
    ):
        with pytest.raises(StewardError, match=words):
            decide()
    with pytest.raises(StaleError):
        links.link("people:P1", "accounts:A1", seen=[(crm.id("people:P1"), crm.id("people:P2"))])
    assert crm.ws.revision() == revision


def test_an_import_that_a_link_names_cannot_be_undone_first(crm):
    ada(crm, "ada@larkmoor.example,,,,")
    imported = crm.ws.history.next_undo().id
    crm.ws.review.links.link("people:P1", "accounts:A2")
    with pytest.raises(StewardError, match="Later actions depend"):
        crm.ws.history.undo(imported)
    crm.ws.history.undo()
    crm.ws.history.undo(imported)
    assert crm.links.accounts() == {} and crm.ws.entities.check() == []
    crm.ws.history.redo(imported)
    assert crm.state("people:P1")[0] == "A1"


def test_an_account_that_left_its_source_takes_no_new_people(crm):
    ada(crm, "ada@larkmoor.example,,,,")
    crm.desk.load(
        ACCOUNTS.replace("A1,Larkmoor Ltd,https://www.larkmoor.example,Leeds,UK,,\n    ", ""),
        "accounts",
        match=False,
        snapshot=True,
    )
    assert crm.state("people:P1")[0] is None


def test_erasure_leaves_no_trace_in_links_even_after_a_restore(crm, tmp_path_factory):
    crm.desk.load(f"{HEADER}\nP1,Ada,Quill,ada@quillworks.example,Quillworks,,,A1\nP2,Bram,Roke,,,,,A1", "people")
    crm.ws.review.links.link("people:P1", "accounts:A2", note="Ada Quill said so")
    crm.ws.review.links.link("people:P2", "accounts:A3")
    crm.ws.imports.names.rename("accounts", "firms")
    backup = tmp_path_factory.mktemp("backups") / "before.steward-backup"
    crm.ws.backups.save(backup)
    crm.ws.privacy.erase("people:P1")
    crm.ws.close()
    restore(crm.ws.path, backup)
    crm.desk.ws = Workspace.open(crm.ws.path)
    assert crm.state("people:P2")[0] == "A3" and len(crm.links.accounts()) == 1
    assert b"quill" not in files_in(crm.desk.folder)["test.steward"].lower()


def test_everything_held_about_someone_has_their_account(crm):
    ada(crm, "ada@larkmoor.example,,,,")
    rows = crm.desk.export("everything", about="people:P1")
    assert [row["value"] for row in rows if row["section"] == "link"] == ["Larkmoor Ltd"]


def test_check_finds_a_wrong_link(crm):
    ada(crm, "ada@larkmoor.example,,,,")
    with closing(sqlite3.connect(crm.ws.path)) as db, db:
        db.execute("UPDATE links SET to_entity = 2 WHERE relation = 'works_at'")
    assert crm.ws.entities.check() == ["The links of ENT-0000009 differ from a rebuild."]


def test_a_workspace_of_one_kind_stores_nothing_for_links(desk):
    desk.load(f"{HEADER}\nP1,Ada,Quill,ada@larkmoor.example,Larkmoor,,,A1", "people")
    assert not desk.ws.entities.links.is_in_use()
