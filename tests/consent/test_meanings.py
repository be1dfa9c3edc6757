"""What a consent value means, the steward's answers, and correcting a misreading."""

import pytest

from steward.fields.consent import Meaning, is_passing_failure, usual_meaning
from steward.model.entries import OUTSIDE, ConsentCell
from steward.support.errors import StewardError
from steward.workspace.history import ReasonNeededError
from steward.workspace.lists import EntryOptions, WhichRowsError
from tests.desk import read_csv

PEOPLE = {"1": "Ida Renwick,ida@tarn.example", "2": "Una Bell,una@fen.example", "3": "Bo Yates,bo@weir.example"}


def week(desk, header, *values, source="crm", **options):
    rows = [f"{key},{person},{value}" for (key, person), value in zip(PEOPLE.items(), values, strict=False)]
    return desk.load("\n".join([f"id,name,email,{header}", *rows]), source, **options)


def sent(desk, **options):
    return {row["first_name"] for row in desk.export("send-list", pending="apart", **options)}


def answer(desk, column, value, meaning, lift="", source="crm"):
    return desk.ws.lists.meanings.give([(ConsentCell(source, column, value), meaning)], lift)


def listed(desk):
    return {(each.key, each.reason) for each in desk.ws.lists.entries(desk.ws.lists.find())}


def screened(desk, text):
    report = desk.ws.exports.screening.screen(
        desk.write(text, "outside.csv"), desk.folder / "kept.csv", desk.folder / "removed.csv"
    )
    return [row["Email"].partition("@")[0] for row in read_csv(desk.folder / "kept.csv")], report


@pytest.mark.parametrize(
    ("target", "header", "meaning", "values"),
    [
        (
            "opted_out",
            "Opt out",
            Meaning.NEVER,
            ["Yes", "1.0", "x", "✓", "Do Not Allow", "2026-01-05", "Yes - by phone"],
        ),
        ("opted_out", "Opt out", Meaning.MAY_MAIL, ["No", "0", "0E+00", "Allow", "Subscribed", "Nej"]),
        ("opted_out", "Opt out", Meaning.NOTHING, ["", "NULL", "\\N", "-", "NaT", "0001-01-01T00:00:00", "30/12/1899"]),
        ("opted_out", "Opt out", None, ["asked by phone", "2", "No - see notes", "Revoked"]),
        ("opted_out", "Unsubscribe reason", Meaning.NEVER, ["Too many emails"]),
        ("opted_in", "Opt in", Meaning.NEVER, ["No", "Нет", "Hayır", "No - asked us to stop", "Opted-out 2026-01-03"]),
        ("opted_in", "Opt in", Meaning.NOT_NOW, ["Pending", "NEVER_SUBSCRIBED", "Not given", "On hold"]),
        ("opted_in", "Opt in", Meaning.NEEDS_A_YES, ["", "\\N", "Not asked", "Verified"]),
        ("opted_in", "Opt in", None, ["No preference", "Not sure", "12345"]),
        ("opted_in", "Accepts Email Marketing", Meaning.NOT_NOW, ["no"]),
        ("on_hold", "On Hold", Meaning.NOT_NOW, ["1", "Yes"]),
        ("on_hold", "On Hold", Meaning.NEVER, ["2", "On Hold Opt Out"]),
        ("email_bounced", "Hard bounce reason", Meaning.BOUNCED, ["UNKNOWN_USER", "550 5.1.1 No such user"]),
        ("email_bounced", "Hard bounce reason", Meaning.NOTHING, ["Soft", "550 5.7.1 IP blocked", "MAILBOX_FULL"]),
        ("status", "Tags", Meaning.NOTHING, ["customer", "sms opt-out", "unsubscribe@news.example", "Pending"]),
        ("status", "Notes", None, ["asked how to unsubscribe", "Deceased Estates", "Opted out of dinner"]),
    ],
)
def test_usual_meanings(target, header, meaning, values):
    assert {value: usual_meaning(target, header, value) for value in values} == dict.fromkeys(values, meaning)


def test_a_block_or_a_full_mailbox_is_no_bounce():
    assert all(map(is_passing_failure, ("5.7.1", "4.2.2 Full", "5.2.2", "554 listed at Spamhaus", "421 later")))
    assert not any(map(is_passing_failure, ("5.1.1 blocked", "5.2.1", "550 5.7.1 User unknown", "550 from 5.7.1.9")))


def test_an_unknown_value_is_counted_named_and_answered_once(desk):
    report = week(desk, "Opt In", "Yes", "Code 7", "code-7")
    assert [(each.value, each.rows, each.meaning) for each in report.consent[0].values] == [
        ("Code 7", 2, None),
        ("Yes", 1, Meaning.MAY_MAIL),
    ]
    assert desk.ws.exports.preview("send-list").report.left_out == {"unknown value": 2} and listed(desk) == set()
    assert desk.export("excluded")[0]["entries"] == "unknown value: “Opt In” says “Code 7” in crm:2"
    assert desk.ws.browse.cluster(["crm:2"]).verdicts[0].state == "unknown"
    said = answer(desk, "opt in", "CODE 7", "may-mail")
    desk.reopen()
    week(desk, "Opt In", "Code 7", "Code 7", "Code 8")
    assert sent(desk) == {"Ida", "Una"}
    desk.ws.history.undo(said.action)
    assert sent(desk) == set()


def test_an_answer_is_for_one_source_and_follows_a_renamed_column(desk):
    week(desk, "Consent", "2", meanings={("Consent", "2"): "may-mail"})
    desk.load("id,name,email,Consent\n1,Kim Tove,kim@fen.example,2", "web")
    week(desk, "Email consent", "2")
    assert sent(desk) == {"Ida"}


def test_never_lists_every_version_and_its_undo_takes_a_reason(desk):
    week(desk, "Opt In", "Yes", "hapana")
    week(desk, "Opt In", "Yes", "Yes")
    assert sent(desk) == {"Ida"}
    answer(desk, "Opt In", "hapana", "never")
    assert listed(desk) == {("una@fen.example", "unsubscribe")}
    with pytest.raises(ReasonNeededError):
        desk.ws.history.undo()
    desk.ws.history.undo(reason="Not sure after all")
    assert listed(desk) == set() and sent(desk) == {"Ida"}


@pytest.mark.parametrize(("meaning", "mailed"), [("may-mail", {"Ida"}), ("never", set())])
def test_an_unknown_value_outlasts_its_import_and_can_still_be_answered(desk, meaning, mailed):
    desk.load("id,name,email\n1,Ida Renwick,ida@tarn.example", "web")
    week(desk, "Opt In", "hapana")
    desk.ws.history.undo()
    assert sent(desk) == set() and [each.value for each in desk.ws.lists.meanings.columns()[0].unknown] == ["hapana"]
    answer(desk, "Opt In", "hapana", meaning)
    assert sent(desk) == mailed and "Waiting for an answer" not in {k for k, n in desk.ws.lists.sizes().items() if n}


def test_a_blank_opt_in_needs_a_yes_from_any_record_or_an_answer(desk):
    week(desk, "Opt In", "", "", "Yes")
    week(desk, "Unsubscribed", "no", source="web")
    week(desk, "Newsletter", "", "Yes", source="fair")
    assert sent(desk) == {"Una", "Bo"}
    answer(desk, "Opt In", "", "nothing")
    answer(desk, "Newsletter", "", "nothing", source="fair")
    assert sent(desk) == {"Ida", "Una", "Bo"}


def test_not_now_and_customers_follow_their_source_and_deceased_does_not(desk):
    header = "Email status,Lifecycle Stage,Owner"
    week(desk, header, "Pending,Lead,", "Active,Opportunity,Kim", "Deceased,Lead,")
    assert sent(desk) == set() and sent(desk, owner="kim") == {"Una"}
    assert listed(desk) == {("bo@weir.example", "deceased")}
    assert desk.ws.lists.meanings.lists_from_columns() == {"Not now": 1, "Open opportunities": 1}
    week(desk, header, "Active,Lead,", "Active,Customer,Kim", "Active,Lead,")
    assert sent(desk) == {"Ida"} and sent(desk, include_customers=True) == {"Ida", "Una"}


def test_an_unknown_value_about_calls_blanks_only_the_phone(desk):
    week(desk, "phone,Do Not Call", "202-555-0143,ehkä", "202-555-0144,no")
    assert [row["phone"] for row in desk.export("send-list")] == ["", "202-555-0144"]


def test_unused_yes_no_columns_are_named_before_the_first_send_list_and_can_be_answered(desk):
    week(desk, "Sperrung", "Ja", "Nein", "Nein")
    assert desk.ws.exports.preview("send-list").report.unused_columns == {"crm": ["Sperrung"]}
    assert len(sent(desk)) == 3 and desk.ws.lists.meanings.unused_columns() == {}
    week(desk, "Sperrung,VIP", "Ja,1", "Nein,0", "Nein,0")
    answer(desk, "Sperrung", "ja", "never")
    assert desk.ws.lists.meanings.unused_columns() == {"crm": ["VIP"]} and sent(desk) == {"Una", "Bo"}


def test_a_correction_lifts_only_with_a_reason_and_only_what_it_alone_made(desk):
    header = "Flag,Unsubscribed"
    week(desk, header, "yes,no", "yes,yes", "yes,no", mapping={"Flag": "opted_out"})
    desk.ws.lists.add_text("bo@weir.example", EntryOptions("unsubscribe"))
    report = week(desk, header, "yes,no", "yes,yes", "yes,no", mapping={"Flag": "note"}, may_retire_many=True)
    assert report.misread == 1 and sent(desk) == set()
    week(desk, header, "yes,no", "yes,yes", "yes,no", mapping={"Flag": "note"}, lift="It marks VIPs")
    assert sent(desk) == {"Ida"} and desk.ws.history.next_undo().note == "It marks VIPs"
    week(desk, header, "yes,no", "yes,yes", "yes,no", mapping={"Flag": "opted_out"})
    assert sent(desk) == set()
    with pytest.raises(StewardError, match="Name the column"):
        week(desk, header, "yes,no", lift="No column is named")


def test_a_corrected_meaning_is_offered_then_lifted_or_kept(desk):
    week(desk, "Opt In", "No", "No", "Yes")
    assert "Not lifted: 2 entries" in answer(desk, "Opt In", "no", "not-now").message
    first, second = desk.ws.lists.meanings.misread_entries()
    desk.ws.lists.meanings.keep_entries([first.id])
    answer(desk, "Opt In", "no", "not-now", lift="They were never asked")
    week(desk, "Opt In", "Yes", "Yes", "Yes")
    assert sent(desk) == {"Una", "Bo"} and desk.ws.lists.entries([second.id])[0].removed_why == "They were never asked"


def test_a_bounce_that_a_file_does_not_repeat_stays_with_the_old_address(desk):
    week(desk, "Email Bounced", "true")
    desk.load("id,name,email\n1,Ida Renwick,ida@new.example")
    assert [row["email"] for row in desk.export("send-list")] == ["ida@new.example"]


def test_undoing_a_typed_address_keeps_a_later_opt_out_but_not_one_that_it_ran_into(desk):
    week(desk, "title", "", "")
    desk.ws.lists.add_text("kim@else.example", EntryOptions("unsubscribe"))
    desk.ws.review.locks.edit("crm:2", "email", "kim@else.example")
    desk.ws.history.undo()
    edit = desk.ws.review.locks.edit("crm:1", "email", "ida@home.example")
    desk.ws.lists.add_text("ida@home.example", EntryOptions("unsubscribe"))
    assert "still covers them" in desk.ws.history.undo(edit.action).message and sent(desk) == {"Una"}


def test_screening_reads_the_whole_file_and_remembers_answers(desk):
    week(desk, "Opt In", "Yes", "")
    text = """Email,Newsletter,Sperrung
        ida@tarn.example,,ja
        una@fen.example,Yes,nein
        cy@fen.example,Yes,nein
        cy@fen.example,No,nein
        di@fen.example,ndiyo,nein
        ed@fen.example,,nein""".replace("        ", "")
    kept, report = screened(desk, text)
    assert kept == ["ida", "una"] and report.removed == {"unsubscribe": 2, "unknown value": 1, "no opt-in": 1}
    assert "“ndiyo”" in report.notes[0] and "“Sperrung”" in report.notes[1]
    answer(desk, "Newsletter", "ndiyo", "may-mail", source=OUTSIDE)
    assert screened(desk, text)[0] == ["ida", "una", "di"]


def test_screening_knows_a_person_by_their_profile_and_waits_for_a_match(desk):
    week(desk, "linkedin,Unsubscribed", "linkedin.com/in/ida,yes")
    desk.load("id,name,email\n9,Ida Renwick,ir@new.example", "web", match=False)
    text = "Email,LinkedIn\nfresh@else.example,linkedin.com/in/ida\nir@new.example,\ncy@fen.example,"
    kept, report = screened(desk, text)
    assert kept == ["cy"] and report.removed == {"unsubscribe": 1, "not matched yet": 1}


def test_a_list_is_previewed_and_asks_which_rows(desk):
    week(desk, "Unsubscribed", "no", "no", "yes")
    file = desk.write("Email,Opt In\nida@tarn.example,Yes\nuna@fen.example,No\nbo@weir.example,No\n,No", "unsubs.csv")
    revision = desk.ws.revision()
    for terms in (EntryOptions(), EntryOptions("unsubscribe")):
        with pytest.raises(WhichRowsError, match="“Opt In”"):
            desk.ws.lists.add_file(file, terms)
    flagged, every = (desk.ws.lists.preview_file(file, EntryOptions(), rows=rows) for rows in ("flagged", "all"))
    assert (flagged.newly_covered, every.newly_covered, desk.ws.revision()) == (1, 2, revision)
    assert list(flagged.left_out.values()) == [1, 1] and flagged.mapping == {"Email": "email", "Opt In": "opted_in"}
    assert desk.ws.lists.add_file(file, EntryOptions(), rows="all").added == every.added and sent(desk) == set()


def test_a_lists_not_now_ends_with_a_later_list_and_its_unknown_value_with_an_answer(desk):
    week(desk, "title", "", "", "")

    def load(ida, una):
        text = f"Email,Email status\nida@tarn.example,{ida}\nuna@fen.example,{una}\nzed@fen.example,Unsubscribed"
        desk.ws.lists.add_file(desk.write(text, "mailer.csv"), EntryOptions())

    load("Pending", "Kod 3")
    assert sent(desk) == {"Bo"}
    load("Active", "Active")
    assert sent(desk) == {"Ida", "Bo"}
    answer(desk, "Email status", "Kod 3", "nothing", source=OUTSIDE)
    assert sent(desk) == {"Ida", "Una", "Bo"}


@pytest.mark.parametrize(
    ("name", "text", "reason", "keys"),
    [
        (
            "a.csv",
            "Name,Website,Email\nTarn Ltd,,info@tarn.example\nFen Inc,,fen@gmail.com",
            "competitor",
            "tarn.example info@tarn.example fen@gmail.com",
        ),
        ("a.csv", "Company,Email\nBerg Co,info@berg.example", "customer", "berg.example info@berg.example"),
        (
            "a.csv",
            "Email,Alt,Owner\na@x.example,,\n,b@x.example,\n,,c@x.example",
            "complaint",
            "a@x.example b@x.example",
        ),
        ("soft_bounces.csv", "Email,Date\na@x.example,2026-01-05", "bounce", ""),
        ("blocks.txt", "a@x.example", "bounce", ""),
        ("a.csv", "First Name,Email,Website\nIda,ida@tarn.example,tarn.example", "unsubscribe", "ida@tarn.example"),
        (
            "a.csv",
            "Email,Bounce type\na@x.example,hard\nb@x.example,soft\nc@x.example,blocked",
            "bounce",
            "a@x.example",
        ),
        (
            "a.csv",
            "status,reason,email\n5.1.1,,a@x.example\n?,,b@x.example\n5.0.0,x; blacklisted,c@x.example",
            "",
            "a@x.example b@x.example",
        ),
        ("suppression_blocks.csv", "status,reason,email\n5.0.0,550 Rejected,a@x.example", "", ""),
    ],
)
def test_what_a_lists_rows_name(desk, name, text, reason, keys):
    desk.ws.lists.add_file(desk.write(text, name), EntryOptions(reason))
    assert {key for key, _ in listed(desk)} == set(keys.split())


def test_an_erasure_takes_an_answered_remark_and_keeps_an_unknown_refusal_blocked(desk):
    week(desk, "Opt In", "moving to a hospice", "hapana", "Yes")
    assert "No row has" not in answer(desk, "Opt In", "moving to a hospice", "never").message
    assert "No row has “hapanna” yet" in answer(desk, "Opt In", "hapanna", "never").message
    for ref in ("crm:1", "crm:2"):
        desk.ws.privacy.erase(ref)
    assert b"hospice" not in desk.ws.path.read_bytes()
    desk.load("id,name,email\n1,Olaf Brandt,una@fen.example", "web")
    assert sent(desk) == {"Bo"}


def test_an_answered_yes_no_column_fails_closed(desk):
    week(desk, "Sperrung", "x", "nein", "")
    answer(desk, "Sperrung", "x", "never")
    week(desk, "Sperrung", "x", "ja", "vielleicht")
    assert [row["reason"] for row in desk.export("excluded")] == ["unsubscribe", "unsubscribe", "unknown value"]


def test_a_bounce_flag_beside_a_passing_reason_lists_nothing(desk):
    week(desk, "Email Bounced,Email Bounced Reason", "true,Mailbox full", "true,No such user")
    assert listed(desk) == {("una@fen.example", "bounce")}


def test_one_refusal_is_found_among_thousands_of_notes(desk):
    rows = [f"{n},p{n}@f{n}.example,{'Stop sending me this' if n == 4321 else f'Call {n}'}" for n in range(5000)]
    plan = desk.ws.plan_import(desk.write("\n".join(["id,email,Notes", *rows])))
    assert [each.value for each in plan.consent_columns()[0].unknown] == ["Stop sending me this"]
