"""Looking up an outside file: its columns, its suppressions and its refusals."""

import json

import pytest
from click.testing import CliRunner

from steward.cli import main
from steward.model.actions import ActionType
from steward.support.errors import StewardError
from steward.workspace.exports import MatchDueError
from steward.workspace.lists import EntryOptions, PartialWorkspaceError
from tests.alike import RULES
from tests.desk import Desk, read_csv

CRM = """
id,First name,Last name,Email,Phone,Owner ID,Contact Owner,Unsubscribed
C1,Ada,Quill,ada@larkmoor.example,212-555-0101,005A,Ines Marr,no
C2,Robert,Roke,rroke@fenwyck.example,415-555-0177,,Unassigned,yes
C3,Mira,Okell,mira@larkmoor.example,312-555-0143,005B,Owen Bex,no
"""


@pytest.fixture
def crm(desk):
    desk.load(CRM)
    desk.use(RULES)
    return desk


def run(desk, text, **options):
    lookup = desk.ws.exports.lookup
    return lookup.run(lookup.plan(desk.write(text, "show.csv")), **options)


def saved(desk, result):
    desk.ws.exports.lookup.save(result, desk.folder / "out.csv")
    return read_csv(desk.folder / "out.csv")


def outcomes(desk, result):
    return [(row["match"], row["suppressed"]) for row in saved(desk, result)]


def test_the_rows_are_untouched_and_gain_ids_the_owner_and_why(crm):
    crm.load("id,Name,Email\nM7,Ada Quill,ada@larkmoor.example", "mailer")
    text = """
        Badge,Name,Email
        01, ADA QUILL ,Ada@Larkmoor.example
        02,Cleo Sayle,c@sayle.example
        03,C Sayle,c@sayle.example
        """
    ada, cleo, again = saved(crm, run(crm, text))
    assert list(ada.items()) == [
        *{"Badge": "01", "Name": " ADA QUILL ", "Email": "Ada@Larkmoor.example", "match": "known"}.items(),
        *{"entity_id": "ENT-0000001", "suppressed": "", "crm_id": "C1", "mailer_id": "M7"}.items(),
        *{"owner": "Ines Marr", "duplicate_of_row": ""}.items(),
        ("why", "Is Ada Quill (ENT-0000001): your rule “Same email”; same name and email."),
    ]
    assert [(each["match"], each["entity_id"], each["duplicate_of_row"]) for each in (cleo, again)] == [
        ("new", "", ""),
        ("new", "", "3"),
    ]


def test_nothing_is_written_to_the_workspace(crm):
    def stored():
        return {each.name: each.read_bytes() for each in crm.folder.glob("*test.steward*") if "-shm" not in each.name}

    before, result = stored(), run(crm, "Name,Email,Unsubscribed\nBob Roke,bob@post.example,yes")
    result.answers[result.questions()[0]] = True
    assert outcomes(crm, result) == [("known", "unsubscribe")]
    assert stored() == before


def test_a_possible_match_with_an_opt_out_is_suppressed_until_it_is_said_to_differ(crm):
    result = run(crm, "Name,Email\nBea Roke,bea@post.example")
    (row,), (question,) = saved(crm, result), result.questions()
    assert (row["match"], row["crm_id"], row["suppressed"], row["owner"]) == ("possible", "C2", "unsubscribe", "")
    result.answers[question] = False
    (row,) = saved(crm, result)
    assert (row["match"], row["crm_id"], row["suppressed"]) == ("new", "", "")
    assert row["why"] == "Settled by hand as different from Robert Roke (ENT-0000002)."


def test_a_less_likely_candidate_who_opted_out_must_be_answered_too(crm):
    crm.load("id,Name,Email\nM1,Bea Roke,bea@fen.example", "mailer")
    result = run(crm, "Name,Email\nB Roke,b@post.example")
    robert, bea = sorted(result.questions())
    result.answers[bea] = True
    assert (outcomes(crm, result), result.questions()) == ([("known", "may be someone who opted out")], [robert])


def test_no_answer_frees_an_address_that_is_on_a_list(crm):
    crm.ws.lists.add_text("bea@post.example", EntryOptions("complaint"))
    result = run(crm, "Name,Email\nBea Roke,bea@post.example")
    result.answers = dict.fromkeys(result.questions(), False)
    assert outcomes(crm, result) == [("new", "complaint")]


def test_the_files_own_opt_outs_reach_its_duplicates_but_a_bounce_does_not(desk):
    desk.load(CRM)
    desk.use(RULES.replace("Same email", "Same phone").replace('"email"', '"phone"'))
    desk.ws.lists.add_text("gone@yew.example", EntryOptions("bounce"))
    result = run(
        desk,
        """
        Name,Email,Phone,Unsubscribed
        Cleo Sayle,cleo@sayle.example,617-555-0120,yes
        Clementine Hart,ch@post.example,617-555-0120,no
        Dov Sayle,dov@elm.example,,no
        Eli Yew,gone@yew.example,617-555-0188,no
        Eli Yew,eli@post.example,617-555-0188,no
        """,
    )
    expected = ["unsubscribe", "unsubscribe", "may be someone who opted out", "bounce", ""]
    assert outcomes(desk, result) == [("new", each) for each in expected]


def test_rows_that_are_settled_as_one_person_share_an_opt_out(crm):
    result = run(crm, "Name,Email,Unsubscribed\nAda Quill,ada@larkmoor.example,no\nA Quill,aq@post.example,yes")
    assert outcomes(crm, result)[0] == ("known", "may be someone who opted out")
    (question,) = result.questions()
    result.answers[question] = True
    assert outcomes(crm, result) == [("known", "unsubscribe")] * 2
    result.answers[question] = False
    assert outcomes(crm, result) == [("known", ""), ("new", "unsubscribe")]


def test_an_erased_person_a_domain_and_a_number_are_suppressed(crm):
    crm.ws.privacy.erase("crm:C3")
    crm.ws.lists.add_text("rival.example", EntryOptions("competitor"))
    crm.ws.lists.add_text("617-555-0120", EntryOptions("do-not-call"))
    text = """
        Name,Email,Phone
        Mira Okell,mira@larkmoor.example,
        Jo Penn,jo@rival.example,
        Kit Ash,k@ash.example,6175550120
        """
    erased, *others = outcomes(crm, run(crm, text))
    assert "erased" in erased[1]
    assert others == [("new", "competitor"), ("new", "do-not-call")]


def test_a_campaign_can_keep_customers_in(crm):
    crm.ws.lists.add_text("ada@larkmoor.example", EntryOptions("customer"))
    text = "Name,Email\nAda Quill,ada@larkmoor.example"
    assert outcomes(crm, run(crm, text)) == [("known", "customer")]
    assert outcomes(crm, run(crm, text, include_customers=True)) == [("known", "")]


def test_saving_heeds_an_opt_out_that_came_after_the_lookup_and_keeps_the_answers(crm):
    result = run(crm, "Name,Email\nA Quill,aq@post.example")
    result.answers[result.questions()[0]] = True
    crm.ws.lists.add_text("ada@larkmoor.example", EntryOptions("unsubscribe"))
    assert outcomes(crm, result) == [("known", "unsubscribe")]


def test_old_answers_and_unreadable_rows_cannot_pass_for_clear_ones(crm):
    text = "Name,Email,match\nRobert Roke,rroke@fenwyck.example,new\nJo Penn,jo@penn.example,new\nx,y,z,too,many"
    robert, _, unread = saved(crm, result := run(crm, text))
    assert (robert["match (in the file)"], robert["match"]) == ("new", "known")
    assert (unread["match"], unread["suppressed"]) == ("", "unreadable row")
    assert result.report().summary.startswith("3 rows read: 1 known, 0 possible, 1 new, 1 unreadable. 2 suppressed")


def test_companies_are_looked_up_too(tmp_path):
    with Desk(tmp_path, kind="company") as desk:
        desk.load("id,Company,Website,Phone\nA1,Larkmoor Tools Ltd,larkmoor.example,212-555-0101\nA2,Fen,fen.example,")
        text = "Company,Website,Phone\nLarkmoor Tools,www.larkmoor.example,2125550101\nYew Inc,yew.example,"
        assert [(row["match"], row["crm_id"]) for row in saved(desk, run(desk, text))] == [("known", "A1"), ("new", "")]


def test_an_unsafe_or_pointless_lookup_is_refused(desk):
    text = "Name,Email\nAda Quill,ada@larkmoor.example"
    with pytest.raises(StewardError, match="no people to look the file up in"):
        run(desk, text)
    desk.load(CRM, match=False)
    with pytest.raises(MatchDueError):
        run(desk, text)
    desk.ws.match()
    with pytest.raises(StewardError, match="no column of names"):
        run(desk, "Booth,Score\n4,7\n5,9")
    result = run(desk, text)
    for taken in ("show.csv", "crm.csv"):
        with pytest.raises(StewardError, match="Choose another name"):
            desk.ws.exports.lookup.save(result, desk.folder / taken)
    with desk.ws._core.write(ActionType.LOAD) as action:
        desk.ws._core.store.answers.set_whole(action, False)
    with pytest.raises(PartialWorkspaceError):
        run(desk, text)


def test_the_command_takes_a_corrected_column_and_prints_its_counts(crm):
    file, out = crm.write("Who,Reply to\nAda Quill,ada@larkmoor.example", "show.csv"), crm.folder / "out.xlsx"
    words = ["lookup", str(crm.ws.path), str(file), "-o", str(out), "--map", "Reply to=email", "--json"]
    counts = json.loads(CliRunner().invoke(main, words, catch_exceptions=False).stdout)
    assert (counts["read"], counts["known"], out.exists()) == (1, 1, True)


def test_a_row_has_its_persons_account_or_the_one_that_it_names_and_that_accounts_standing(desk):
    desk.load("Contact ID,First Name,Last Name,Email\nP1,Ada,Quill,ada@larkmoor.example", "people")
    desk.load(
        """
        Account ID,Account Name,Website,City,Account Owner,Account Type
        A1,Larkmoor Ltd,larkmoor.example,Leeds,Ines Marr,Prospect
        A2,Fenwyck Tools,fenwyck.example,Dayton,Owen Bex,Competitor
        """,
        "accounts",
    )
    rows = """
        First Name,Last Name,Email,Company,City
        Ada,Quill,ada@larkmoor.example,,
        Hal,Moxon,hal@larkmoor.example,,
        Ivy,Noakes,ivy.noakes@gmail.com,Fenwyck Tools Inc,Dayton
        Kit,Arden,kit.arden@gmail.com,Norvik,Oslo
    """
    names = ("match", "account", "account_id", "account_owner", "suppressed")
    assert [[row[name] for name in names] for row in saved(desk, run(desk, rows))] == [
        ["known", "Larkmoor Ltd", "A1", "Ines Marr", ""],
        ["new", "Larkmoor Ltd", "A1", "Ines Marr", ""],
        ["new", "Fenwyck Tools", "A2", "Owen Bex", "competitor"],
        ["new", "", "", "", ""],
    ]


def test_the_owner_is_the_surviving_records_though_a_duplicate_is_newer(desk):
    desk.load(
        """
        id,First name,Last name,Email,Owner,Last modified
        C1,Ada,Quill,ada@larkmoor.example,Ines Marr,2026-01-05
        C2,Ada,Quill,ada@larkmoor.example,Owen Bex,2026-09-05
        """
    )
    desk.ws.review.locks.choose_survivor("crm:C1")
    (row,) = saved(desk, run(desk, "First name,Last name,Email\nAda,Quill,ada@larkmoor.example"))
    assert row["owner"] == "Ines Marr"


def test_a_row_gets_no_account_that_was_ruled_out_and_no_id_that_its_crm_has_deleted(desk):
    desk.load("Contact ID,First Name,Last Name,Email\nP1,Ada,Quill,ada@larkmoor.example", "people")
    firms = "A1,Larkmoor Ltd,larkmoor.example,false\nA2,Fenwyck,fenwyck.example,false\nA3,Fenwyck,fenwyck.example,true"
    desk.load(f"Account ID,Account Name,Website,IsDeleted\n{firms}", "accounts")
    desk.ws.of_kind("company").review.merge(["accounts:A2", "accounts:A3"])
    desk.ws.review.links.unlink("people:P1", "accounts:A1")
    rows = "First Name,Last Name,Email\nAda,Quill,ada@larkmoor.example\nHal,Moxon,hal@fenwyck.example"
    assert [row["account_id"] for row in saved(desk, run(desk, rows))] == ["", "A2"]
