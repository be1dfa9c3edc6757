"""Loading, searching, removing and exporting suppression lists."""

import base64
import hashlib
from datetime import date
from pathlib import Path

import pytest

from steward.support.data_files import sample_path
from steward.support.errors import StewardError
from steward.workspace.history import ReasonNeededError
from steward.workspace.lists import EntryOptions, FreeMailError
from tests.desk import Desk

EXPORTS = Path(__file__).parents[1] / "files" / "exports"


def listed(desk):
    return {(each.type, each.key, each.reason) for each in desk.ws.lists.entries(desk.ws.lists.find())}


def load(desk, text, reason="", **terms):
    return desk.ws.lists.add_file(desk.write(text, "list.csv"), EntryOptions(reason, **terms))


@pytest.mark.parametrize(
    ("name", "reason", "added", "hits"),
    [
        ("mailchimp_unsubscribed.csv", "", 28, 24),
        ("sendgrid_bounces.csv", "", 22, 19),
        ("competitor_domains.txt", "competitor", 10, 8),
        ("hashed_emails.txt", "unsubscribe", 20, 17),
    ],
)
def test_the_sample_lists_load_once(sample, name, reason, added, hits):
    path = sample_path("suppression") / name
    report = sample.ws.lists.add_file(path, EntryOptions(reason, list=name))
    assert report.added == {name: added}
    assert sample.ws.lists.add_file(path, EntryOptions(reason, list=name)).added == {}
    entries = sample.ws.lists.entries(sample.ws.lists.find(list_name=name))
    assert len(sample.ws.lists._reached_by(entries)) >= hits


@pytest.mark.parametrize("name", ["marketo", "hubspot", "salesforce_report", "dynamics"])
@pytest.mark.parametrize("reason", ["", "unsubscribe"])
def test_of_a_crms_export_only_the_flagged_rows_are_listed(desk, name, reason):
    desk.ws.lists.add_file(EXPORTS / f"{name}.csv", EntryOptions(reason), rows="flagged" if reason else None)
    assert {key for _, key, why in listed(desk) if why == "unsubscribe"} == {
        "ann@acme.example",
        *(("ann@alder.example", "a@alder.example") if name == "hubspot" else ()),
    }


def test_a_mailers_own_dates_are_kept_and_passing_blocks_are_not_bounces(desk):
    load(desk, "Email Address,MEMBER_RATING,CLEAN_TIME,CLEAN_CAMPAIGN_ID\nida@tarn.example,1,2026-03-04 10:00:00,a1")
    load(
        desk,
        "status,reason,email,created\n"
        '4.2.2,Full,una@fen.example,1780000000\n5.1.1,"No, gone",bo@fen.example,1780000000',
    )
    assert [(each.value, each.reason, each.date) for each in desk.ws.lists.entries([1, 2, 3])] == [
        ("ida@tarn.example", "bounce", "2026-03-04"),
        ("bo@fen.example", "bounce", "2026-05-28"),
    ]


def test_a_bare_list_keeps_its_first_line_and_tells_its_values_apart(desk):
    digest = hashlib.sha256(b"x").digest()
    lines = [
        "*@Rival.example",
        "Ida+x@Tarn.example",
        "(202) 555-0143",
        "linkedin.com/in/Ida",
        base64.b64encode(digest).decode(),
    ]
    report = load(desk, "\n".join([*lines, hashlib.md5(b"").hexdigest(), "ask Bo"]), "competitor")
    assert {(kind, key) for kind, key, _ in listed(desk)} == {
        ("domain", "rival.example"),
        ("email", "ida@tarn.example"),
        ("phone", "+12025550143"),
        ("linkedin", "linkedin.com/in/ida"),
        ("hash", digest.hex()),
    }
    assert "2 rows" in report.notes[0] and "No hash matches" in report.notes[1]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda desk: load(desk, "email\nida@tarn.example"), "Give the reason"),
        (lambda desk: load(desk, "email,unsubscribed\nida@tarn.example,no", "unsubscribe"), "in good standing"),
        (lambda desk: load(desk, "email,unsubscribed\nida@tarn.example,", "unsubscribe"), "in good standing"),
        (lambda desk: load(desk, "email,Email Invalid\nida@tarn.example,0", "bounce"), "in good standing"),
        (
            lambda desk: load(desk, "email,MEMBER_RATING,LAST_CHANGED\ni@x.example,2,", "unsubscribe"),
            "in good standing",
        ),
        (lambda desk: load(desk, "email,status\nida@tarn.example,"), "Give the reason"),
        (lambda desk: load(desk, "name\nIda Renwick", "unsubscribe"), "There is no email"),
        (lambda desk: load(desk, "ida@tarn.example", "unsubscribe", expires=date(2030, 1, 1)), "cannot expire"),
        (lambda desk: desk.ws.lists.add_text("ida@tarn.example", EntryOptions("disqualified")), "Say why"),
        (lambda desk: desk.ws.lists.remove([1], " "), "Give the reason"),
    ],
)
def test_what_would_go_wrong_is_refused(desk, attempt, message):
    with pytest.raises(StewardError, match=message):
        attempt(desk)
    assert desk.ws.revision() == 0


def test_a_free_mail_domain_asks_first(desk):
    with pytest.raises(FreeMailError):
        desk.ws.lists.add_text("gmail.com", EntryOptions("competitor"))
    assert desk.ws.lists.add_text("gmail.com", EntryOptions("competitor"), confirmed=True).added == {"Competitors": 1}


def test_search_finds_other_spellings_hashes_and_domains(desk):
    md5 = hashlib.md5(b"ida@eu.tarn.example").hexdigest()
    desk.ws.lists.add_text(
        f"Ida <ida+x@eu.tarn.example>\n{md5}, tarn.example\nuna@fen.example", EntryOptions("partner", note="Zed")
    )
    assert desk.ws.lists.find("IDA@eu.tarn.example") == [3, 2, 1]
    assert desk.ws.lists.find("fen zed") == [4] and desk.ws.lists.find("%") == []


def test_only_a_deliberate_act_lifts_an_opt_out(desk):
    def week(flag, day):
        desk.load(f"id,name,email,unsubscribed,updated_at\n1,Ida Renwick,ida@tarn.example,{flag},2026-01-{day}")
        return bool(desk.export("send-list"))

    assert not week("yes", "01") and not week("no", "08")
    (conflict,) = desk.export("consent-conflicts")
    assert (conflict["opted_out_on"], conflict["now_says"], conflict["says_so_on"]) == (
        "2026-01-01",
        "no",
        "2026-01-08",
    )
    desk.ws.lists.remove([int(conflict["entry"])], "Signed up again")
    assert week("no", "15") and not week("yes", "22")
    desk.ws.lists.remove(desk.ws.lists.find(), "The CRM is wrong")
    assert week("yes", "29") and desk.golden("crm:1")["opted_out"] == "No"


def test_undoing_a_loaded_list_needs_a_reason_only_for_opt_outs(desk):
    load(desk, "ida@tarn.example", "unsubscribe")
    load(desk, "una@fen.example", "customer")
    desk.ws.history.undo()
    with pytest.raises(ReasonNeededError):
        desk.ws.history.undo()
    assert listed(desk) == {("email", "ida@tarn.example", "unsubscribe")}


def test_a_removed_entry_returns_only_if_it_may_be_news(desk):
    load(desk, "email,date\nida@tarn.example,2026-01-01", "unsubscribe")
    desk.ws.lists.remove([1], "Signed up again")
    assert not load(desk, "email,date\nida@tarn.example,2026-01-01", "unsubscribe").added
    assert load(desk, "email,Created At,unsubscribed\nida@tarn.example,2020-01-01,yes").added


def test_an_opt_out_in_a_row_set_aside_is_listed(desk):
    desk.load(
        "id,name,email,company,opted_out\n"
        "1,Ida Renwick,ida@tarn.example,Tarn, Inc,yes\n2,Una Bell,,Fen,no\n3,Bo Yates,,Fen,no"
    )
    assert listed(desk) == {("email", "ida@tarn.example", "unsubscribe")}


WITHOUT_EMAILS = (
    "id,name,email,phone,linkedin_url,unsubscribed\n1,Ida Renwick,{0},212-555-0170,,{2}\n"
    "2,Una Bell,{1},,linkedin.com/in/una-bell,{2}\n3,Bo Yates,,,,{2}"
)


def test_an_exported_list_keeps_the_opt_outs_of_people_with_no_email(desk, tmp_path_factory):
    desk.load(WITHOUT_EMAILS.format("", "", "yes"))
    report = desk.ws.export("suppression", desk.folder / "list.csv")
    (path,) = report.other_files
    assert path.endswith("list-no-email.csv") and "Load both" in report.summary
    assert report.left_out == {"of people with no email, phone or LinkedIn address to list": 1}
    with Desk(tmp_path_factory.mktemp("other")) as other:
        other.load(WITHOUT_EMAILS.format("ida@tarn.example", "una@fen.example", ""))
        other.ws.lists.add_file(path, EntryOptions())
        assert [row["reason"] for row in other.export("excluded")] == ["unsubscribe"] * 2 + ["no usable address"]


def test_an_undone_import_keeps_the_opt_outs_of_people_with_no_email(desk):
    desk.load(WITHOUT_EMAILS.format("", "", "yes"), match=False)
    desk.ws.history.undo()
    desk.load(WITHOUT_EMAILS.format("ida@tarn.example", "una@fen.example", ""), "fair")
    assert desk.export("send-list") == []


def test_our_own_list_reloads_elsewhere_with_its_reasons_and_dates(desk, tmp_path_factory):
    desk.load(
        "id,name,email,other_emails,unsubscribed,updated_at\n"
        "1,Ida Renwick,ida@tarn.example,ir@fen.example,yes,2025-02-03"
    )
    desk.ws.lists.add_text(
        "rival.example\n+44 20 7946 0000", EntryOptions("opportunity", "Deals", "=big", date(2031, 1, 1), "Kim")
    )
    rows = desk.export("suppression")
    with Desk(tmp_path_factory.mktemp("other")) as other:
        other.ws.lists.add_file(desk.folder / "export-suppression.csv", EntryOptions())
        assert other.export("suppression") == rows and len(rows) == 4
    hashes = [row["Email"] for row in desk.export("suppression", list_name="Unsubscribed", hashed="sha256")]
    assert hashes == sorted(hashlib.sha256(each).hexdigest() for each in (b"ida@tarn.example", b"ir@fen.example"))


@pytest.mark.parametrize(
    ("text", "reason", "keys"),
    [
        ("Email,Notes\na@x.example,unsubscribed\nb@x.example,phoned us", "unsubscribe", "a@x.example b@x.example"),
        ("email,event\na@x.example,unsubscribe\nb@x.example,spamreport", "", "a@x.example b@x.example"),
        ("Email,Status\na@x.example,unsubscribed\nb@x.example,subscribed", "", "a@x.example"),
        (
            "a@x.example\nb@x.example,c@x.example\n@y.example",
            "unsubscribe",
            "a@x.example b@x.example c@x.example y.example",
        ),
        (
            "Email,Additional email addresses,Hard bounce reason\na@x.example,b@x.example,UNKNOWN_USER",
            "",
            "a@x.example",
        ),
    ],
)
def test_which_rows_and_values_of_a_file_are_listed(desk, text, reason, keys):
    load(desk, text, reason)
    assert {key for _, key, _ in listed(desk)} == set(keys.split())


def test_undoing_one_list_leaves_what_another_also_named(desk):
    wrong = load(desk, "ida@tarn.example\nuna@fen.example", "unsubscribe")
    load(desk, "ida@tarn.example", "unsubscribe")
    desk.ws.history.undo(wrong.action, "The wrong file")
    assert listed(desk) == {("email", "ida@tarn.example", "unsubscribe")}
