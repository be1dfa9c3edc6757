"""Who gets into a send list, and with which address."""

import hashlib
from datetime import date, timedelta

import pytest

from steward.support.errors import StewardError
from steward.workspace.lists import EntryOptions
from tests.desk import read_csv

PEOPLE = """
    id,name,email,other_emails,phone,linkedin,company,Status
    1,Ida Renwick,ida@tarn.example,I.Renwick+a@gmail.com,202-555-0143,linkedin.com/in/ida,Tarn,Active
    2,Olaf Brandt,info@tarn.example,olaf@eu.tarn.example,202-555-0100,,Tarn Ltd,Active
    3,Una Bell,info@tarn.example,,202-555-0100,,,Active
    4,Kim Tove,kim.tove.x1@gmail.com,,,,Tarn Inc.,Active
    5,Lars Okonma,lars@weir.example,,,,Weir,Active
"""
EVERYONE = {"Ida", "Olaf", "Una", "Kim", "Lars"}


@pytest.fixture
def desk(desk):
    desk.load(PEOPLE)
    return desk


def sent(desk, column="email", **options):
    table = desk.ws.exports.preview("send-list", **options)
    assert table.report.entities - sum(table.report.left_out.values()) == table.report.rows
    return {row["first_name"]: row[column] for row in desk.export("send-list", **options)}


def suppress(desk, value, reason="unsubscribe", **terms):
    desk.ws.lists.add_text(value, EntryOptions(reason, **terms), confirmed=True)


@pytest.mark.parametrize(
    "value",
    [
        "IDA+news@tarn.example",
        "irenwick@googlemail.com",
        "+1 202 555 0143",
        "https://uk.linkedin.com/in/Ida/",
        hashlib.md5(b"I.Renwick+a@gmail.com").hexdigest().upper(),
        hashlib.sha256(b"irenwick+a@gmail.com").hexdigest(),
        hashlib.sha256(b"12025550143").hexdigest(),
    ],
)
def test_an_unsubscribe_covers_the_person_by_any_of_their_details(desk, value):
    suppress(desk, value)
    assert EVERYONE - sent(desk).keys() == {"Ida"}
    assert [each.label for each in desk.ws.lists.covered_by(1)] == ["Ida Renwick"]
    assert [row["suppressed"] for row in desk.export("golden")] == ["unsubscribe", "", "", "", ""]


def test_it_covers_an_address_that_they_once_had_and_a_split_frees_a_stranger(desk):
    suppress(desk, "lars@weir.example")
    desk.load("id,name,email\n5,Lars Okonma,lars@new.example")
    desk.ws.review.merge(["crm:4", "crm:5"])
    assert sent(desk).keys() == {"Ida", "Olaf", "Una"}
    desk.ws.review.split([["crm:4"], ["crm:5"]])
    assert EVERYONE - sent(desk).keys() == {"Lars"}


def test_a_bounce_covers_one_address_and_another_takes_its_place(desk):
    suppress(desk, "ida@tarn.example\nlars@weir.example", "bounce")
    assert sent(desk)["Ida"] == "I.Renwick+a@gmail.com" and sent(desk, "other_emails")["Ida"] == ""
    assert [(row["name"], row["reason"]) for row in desk.export("excluded")] == [("Lars Okonma", "bounce")]


def test_a_domain_covers_subdomains_and_the_companys_people_but_not_who_left(desk):
    desk.load(
        "id,name,email,other_emails,company,updated_at\n"
        "5,Lars Okonma,lars@weir.example,,Weir,2026-01-01\n6,Lars Okonma,lars@tarn.example,,Tarn,2020-01-01"
    )
    desk.ws.review.merge(["crm:5", "crm:6"])
    suppress(desk, "tarn.example", "competitor")
    assert sent(desk, "other_emails") == {"Lars": ""}


def test_a_shared_inbox_is_blocked_for_all_but_their_own_addresses_are_not(desk):
    suppress(desk, "info@tarn.example")
    assert sent(desk)["Olaf"] == "olaf@eu.tarn.example" and "Una" not in sent(desk)


def test_do_not_call_blocks_phones_only(desk):
    suppress(desk, "555-0100", "do-not-call")
    desk.ws.review.locks.edit("crm:1", "do_not_call", "yes")
    assert sent(desk, "phone") == dict.fromkeys(EVERYONE, "")


def test_someone_who_may_have_opted_out_is_not_sent_to(desk):
    desk.load("id,name,email,unsubscribed\n1,Lars Okonma,,yes", "web")
    desk.ws.review.approve(["crm:5"])
    for pending in ("hold", "apart"):
        assert "Lars" not in sent(desk, pending=pending)
    assert "may be someone who opted out" in {row["reason"] for row in desk.export("excluded")}
    desk.ws.review.reject(["crm:5", "web:1"])
    assert "Lars" in sent(desk)


def test_the_inactive_and_those_without_an_address_are_left_out(desk):
    desk.load(
        "id,name,email,Status\n"
        "5,Lars Okonma,lars@weir.example,Inactive\n6,Bo Yates,bo yates@fen.example,\n7,Cy Marsh,n/a,"
    )
    assert desk.ws.exports.preview("send-list").report.left_out == {"inactive": 1, "no usable address": 2}


def test_customers_opportunities_contacts_and_expiry(desk):
    today = date.today()
    desk.ws.lists.add_entities(["crm:1"], EntryOptions("customer"))
    desk.ws.lists.add_file(
        desk.write("Contact email,Opportunity Owner\nlars@weir.example,Kim", "deals.csv"), EntryOptions("opportunity")
    )
    desk.ws.lists.add_entities(["crm:4"], EntryOptions("disqualified", note="A student", expires=today))
    assert sent(desk).keys() == {"Olaf", "Una"}
    assert sent(desk, include_customers=True, owner="kim", today=today + timedelta(1)).keys() == EVERYONE
    assert sent(desk, "email", where={"first_name": "una"}, mark_contacted=True).keys() == {"Una"}
    assert sent(desk).keys() == {"Olaf"}
    assert "Una" in sent(desk, today=today + timedelta(31)) and "Una" in sent(desk, contacted_days=0)
    desk.ws.history.undo()
    assert "Una" in sent(desk)


def test_it_is_refused_until_every_record_is_matched(desk):
    desk.load("id,name\n9,Bo Yates", match=False)
    with pytest.raises(StewardError, match="not been matched"):
        desk.export("send-list")


def test_a_blocked_address_is_in_no_other_column_either(desk):
    desk.load("id,name,Notes\n5,Lars Okonma,Or try IDA@tarn.example")
    suppress(desk, "ida@tarn.example")
    assert sent(desk, "Notes")["Lars"] == ""


def test_an_outside_file_is_screened_without_importing_it(desk):
    desk.ws.review.locks.edit("crm:1", "opted_out", "yes")
    suppress(desk, "rival.example", "competitor")
    suppress(desk, "202-555-0177", "do-not-call")
    outside = desk.write(
        """
        Name,Mail,Mobile,Opt out
        I. Renwick,irenwick@gmail.com,,
        Bo Yates,bo@eu.rival.example,,
        Cy Marsh,cy@fen.example,(202) 555-0177,
        Di Quill,,202.555.0177,
        Ed Vale,ed@fen.example,,yes
        Fay Orr,fay@fen.example,202-555-0178,
        """,
        "outside.csv",
    )
    report = desk.ws.exports.screening.screen(outside, desk.folder / "kept.csv", desk.folder / "removed.csv")
    assert [(row["Name"], row["Mobile"]) for row in read_csv(desk.folder / "kept.csv")] == [
        ("Cy Marsh", ""),
        ("Fay Orr", "202-555-0178"),
    ]
    assert [row["removed_because"] for row in read_csv(desk.folder / "removed.csv")] == [
        "unsubscribe",
        "competitor",
        "do-not-call",
        "unsubscribe",
    ]
    assert (report.read, report.kept, desk.ws.browse.figures.summary().records) == (6, 2, 5)


def test_an_address_with_someones_name_stays_theirs_though_a_junk_record_has_it(desk):
    desk.load("id,name,email\n9,Marketing Lead,ida@tarn.example")
    desk.ws.review.reject(["crm:1", "crm:9"])
    suppress(desk, "ida@tarn.example")
    assert EVERYONE - sent(desk).keys() == {"Ida"}


def test_a_policy_or_snapshot_does_not_hide_that_someone_is_inactive(desk):
    desk.ws.exports.snapshots.take("Before")
    desk.load("id,name,email,Status\n1,Lars Okonma,lars@weir.example,Deceased", "web")
    desk.use('[policies.Sales]\nsources = ["crm"]')
    assert "Lars" not in sent(desk, policy="Sales").keys() | sent(desk, snapshot="Before").keys()


def test_a_number_not_to_be_called_is_in_no_other_column(desk):
    desk.load("id,name,Notes\n5,Lars Okonma,Try (202) 555-0177 first")
    suppress(desk, "2025550177", "do-not-call")
    assert sent(desk, "Notes")["Lars"] == ""


def test_screening_removes_who_may_have_opted_out_and_not_who_has_a_colleague_as_owner(desk):
    desk.load("id,name,email,unsubscribed\n1,Lars Okonma,,yes", "web")
    suppress(desk, "us.example", "own")
    outside = desk.write(
        "Email,Owner Email\nlars@weir.example,rep@us.example\nbo@fen.example,rep@us.example", "outside.csv"
    )
    desk.ws.exports.screening.screen(outside, desk.folder / "kept.csv", desk.folder / "removed.csv")
    assert read_csv(desk.folder / "kept.csv") == [{"Email": "bo@fen.example", "Owner Email": "rep@us.example"}]
    assert [each.what for each in desk.ws.privacy.plan_erasure("crm:5").past_exports] == ["screened file"]


def test_the_desk_shows_a_listed_opt_out_and_an_entry_is_found_by_its_persons_name(desk):
    desk.load("id,name,opted_out\n5,Lars Okonma,no")
    suppress(desk, "lars@weir.example")
    assert desk.ws.browse.cluster(["crm:5"]).golden["opted_out"][:2] == ("Yes", "on a list")
    desk.ws.lists.add_entities(["crm:3"], EntryOptions("customer"))
    assert desk.ws.lists.find("Una Bell") == [2]


def test_two_files_whose_long_names_begin_alike_are_both_written(desk):
    stem = "Attendees of the spring conference, checked against the lists"
    kept, removed = desk.folder / f"{stem}.csv", desk.folder / f"{stem}-removed.csv"
    desk.ws.exports.screening.screen(
        desk.write("Email,Opt out\nbo@fen.example,\ned@fen.example,yes", "outside.csv"), kept, removed
    )
    assert [row["Email"] for row in read_csv(kept) + read_csv(removed)] == ["bo@fen.example", "ed@fen.example"]
