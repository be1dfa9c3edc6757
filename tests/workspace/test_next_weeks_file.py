"""Renamed and missing columns, snapshots that lack much, and known sources under new file names."""

from functools import partial

import pytest

from steward.support.errors import StewardError
from steward.workspace import jobs
from steward.workspace.planning import ChangedColumnsError, LargeRetirementError
from tests.desk import refused

GIVEN = ["Ada", "Bo", "Cy", "Di", "Eli", "Flo", "Gus", "Hal", "Ida", "Jo"]
FAMILY = ["Arden", "Brisco", "Corr", "Dunmore", "Ewart", "Fenwick", "Garrow", "Holt", "Ivell", "Jessop"]


@pytest.fixture
def desk(desk):
    desk.load = partial(desk.load, may_lack_columns=False)
    return desk


def people(numbers, shift=0, has_ids=True):
    rows = [("id", "name", "email")]
    for number in numbers:
        given, family = GIVEN[(number + shift) % 10], FAMILY[(number + shift) // 10 % 10]
        rows.append((str(number), f"{given} {family}", f"{given}.{family}@tarn.example"))
    return "\n".join(",".join(row[not has_ids :]) for row in rows)


def suppressed(desk):
    return [row["suppressed"] for row in desk.export("golden")]


def test_a_renamed_consent_column_stops_the_import_until_it_is_accounted_for(desk):
    desk.load("id,name,Email Opt Out\n1,Ida Renwick,no\n2,Una Bell,no")
    before, renamed = desk.ws.revision(), "id,name,Q7\n1,Ida Renwick,no\n2,Una Bell,yes"
    with refused(ChangedColumnsError, '--renamed "Email Opt Out=Q7"'):
        desk.load(renamed)
    assert desk.ws.revision() == before
    report = desk.load(renamed, renamed={"Email Opt Out": "Q7"})
    assert (report.changed, report.unchanged, suppressed(desk)) == (1, 1, ["", "unsubscribe"])
    desk.load(renamed.replace("no", "yes"))
    assert suppressed(desk) == ["unsubscribe", "unsubscribe"]


def test_an_answer_can_be_given_again_and_is_undone_with_its_import(desk):
    desk.load("id,name,Opt out\n1,Ida Renwick,no")
    for _ in range(2):
        desk.load("id,name,Q7\n1,Ida Renwick,no", renamed={"Opt out": "Q7"}, match=False)
    for action in desk.ws.history.actions(2, 0):
        desk.ws.history.undo(action.id)
    with pytest.raises(ChangedColumnsError):
        desk.load("id,name,Q7\n1,Ida Renwick,no")


@pytest.mark.parametrize("header", ["OPT OUT", "opt_out", "Unsubscribed"])
def test_a_new_name_that_plainly_means_the_same_needs_no_answer(desk, header):
    desk.load("id,name,Email,Opt out\n1,Ida Renwick,ida@tarn.example,no\n2,Una Bell,,no")
    report = desk.load(f"Record ID,name,E-mail Address,{header}\n1,Ida Renwick,ida@tarn.example,no\n2,Una Bell,,yes")
    assert (report.new, report.changed, suppressed(desk)) == (0, 1, ["", "unsubscribe"])
    assert f"“{header}” is read as the renamed “Opt out”." in report.notes


def test_a_corrected_column_keeps_its_reading_in_another_letter_case(desk):
    desk.load("id,name,Ping me\n1,Ida Renwick,yes", mapping={"Ping me": "opted_in"})
    desk.load("ID,NAME,PING_ME\n1,Ida Renwick,no")
    assert suppressed(desk) == ["unsubscribe"]


def test_an_opt_in_column_is_never_read_as_the_opt_out_that_it_replaces(desk):
    desk.load("id,name,Opt out\n1,Ida Renwick,no\n2,Una Bell,no")
    desk.load("id,name,Opt in\n1,Ida Renwick,yes\n2,Una Bell,no", renamed={"Opt out": "Opt in"})
    assert suppressed(desk) == ["", "unsubscribe"]


def test_a_missing_column_is_raised_once_but_consent_again_when_a_new_column_comes(desk):
    desk.load("id,name,title,Opt out\n1,Ida Renwick,Buyer,no")
    with refused(ChangedColumnsError, '--without "title" --without "Opt out"'):
        desk.load("id,name\n1,Ida Renwick")
    desk.load("id,name\n1,Ida Renwick", without=["title", "opt out"])
    assert desk.load("id,name\n1,Ida Renwick").unchanged == 1
    with pytest.raises(ChangedColumnsError) as raised:
        desk.load("id,name,Q7\n1,Ida Renwick,yes")
    assert [(each.header, each.candidates) for each in raised.value.missing] == [("Opt out", ["Q7"])]


def test_a_second_email_column_that_is_left_out_keeps_its_addresses(desk):
    desk.load("id,name,Email,Email 2\n1,Ida Renwick,ida@tarn.example,ida@fen.example")
    assert desk.load("id,name,Email\n1,Ida Renwick,ida@tarn.example", without=["Email 2"]).unchanged == 1


def test_a_renamed_kept_column_goes_on_under_the_name_that_its_lock_has(desk):
    desk.load("id,name,Tier\n1,Ida Renwick,Gold\n2,Una Bell,Tin")
    desk.ws.review.locks.edit("crm:1", "Tier", "Ruby")
    desk.load("id,name,Level\n1,Ida Renwick,Gold\n2,Una Bell,Iron", renamed={"Tier": "Level"})
    assert [(row["Tier"], "Level" in row) for row in desk.export("golden")] == [("Ruby", False), ("Iron", False)]
    desk.load("id,name,Level,Tier\n2,Una Bell,Iron,Zinc")
    assert (desk.golden("crm:2")["Level"], desk.golden("crm:2")["Tier"]) == ("Iron", "Zinc")


def test_another_column_does_not_take_over_as_the_id(desk):
    desk.load("Contact ID,Lead ID,name\n1,71,Ida Renwick\n2,72,Una Bell")
    text = "Schluessel,Lead ID,name\n1,71,Ida Renwick\n2,72,Una Bell"
    with pytest.raises(ChangedColumnsError, match="lacks “Contact ID”"):
        desk.load(text)
    assert desk.load(text, renamed={"Contact ID": "Schluessel"}).unchanged == 2


@pytest.mark.parametrize(
    ("renamed", "cause"),
    [
        ({"Rank": "Q7"}, "no column “Rank”"),
        ({"title": "Q8"}, "no column “Q8”"),
        ({"name": "Q7"}, "still has the column"),
        ({"title": "name"}, "another column"),
    ],
)
def test_an_impossible_rename_is_refused(desk, renamed, cause):
    desk.load("id,name,title\n1,Ida Renwick,Buyer")
    with pytest.raises(StewardError, match=cause):
        desk.load("id,name,Q7\n1,Ida Renwick,Buyer", renamed=renamed)


def test_files_that_make_up_one_source_may_have_different_columns(desk):
    files = [desk.write("id,name\n1,Ida Renwick", "a.csv"), desk.write("id,name,Opt out\n2,Una Bell,yes", "b.csv")]
    for expected in (0, 1):
        reports = desk.ws.import_files(jobs.plan_files(desk.ws.path, files, source="crm"))
        assert [each.unchanged for each in reports] == [expected, expected]


@pytest.mark.parametrize(("had", "left"), [(3, 1), (5, 1), (12, 6), (100, 80)])
def test_a_snapshot_may_retire_a_few_records(desk, had, left):
    desk.load(people(range(had)), match=False)
    assert desk.load(people(range(left)), snapshot=True, match=False).retired == had - left


@pytest.mark.parametrize(("had", "left"), [(6, 1), (12, 5), (100, 79)])
def test_a_snapshot_that_would_retire_much_is_raised_first(desk, had, left):
    desk.load(people(range(had)), match=False)
    before = desk.ws.revision(), desk.ws.browse.figures.summary()
    with refused(LargeRetirementError, f"retire {had - left} of the {had} records.*--yes"):
        desk.load(people([*range(left), 500]), snapshot=True)
    assert (desk.ws.revision(), desk.ws.browse.figures.summary()) == before
    assert desk.load(people(range(left)), snapshot=True, may_retire_many=True, match=False).retired == had - left


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_known_source_under_a_new_file_name_is_offered(desk, has_ids):
    desk.load(people(range(30), has_ids=has_ids), match=False)
    file = desk.write(people(range(2, 33), has_ids=has_ids), "report123.csv")
    with refused(StewardError, r'28 of 31 rows.*--source "crm".*--source "report123"'):
        jobs.plan_files(desk.ws.path, [file])
    (report,) = desk.ws.import_files(jobs.plan_files(desk.ws.path, [file], source="crm"))
    assert (report.new, report.unchanged) == (3, 28)
    assert desk.ws.import_files(jobs.plan_files(desk.ws.path, [file], source="report123"))[0].new == 31


@pytest.mark.parametrize("other", [people(range(30), shift=41), people(range(100, 130))])
def test_the_same_columns_with_other_people_or_other_ids_are_a_new_source(desk, other):
    desk.load(people(range(30)), match=False)
    (report,) = desk.ws.import_files(jobs.plan_files(desk.ws.path, [desk.write(other, "fair.csv")]))
    assert (report.source, report.new, report.notes) == ("fair", 30, [])


def test_a_few_agreeing_rows_are_pointed_out_but_stop_nothing(desk):
    desk.load(people(range(3)), match=False)
    (report,) = desk.ws.import_files(jobs.plan_files(desk.ws.path, [desk.write(people(range(3)), "fair.csv")]))
    assert report.source == "fair" and "import it as “crm”" in report.notes[0]


def test_marketos_null_is_no_value_but_the_surname_is(desk):
    desk.load("Id,First Name,Last Name,Phone,Mobile,City\n1,Ida,Null,null,202-555-0143,null")
    assert desk.entity("crm:1").records[0].values == {"first_name": "Ida", "last_name": "Null", "phone": "202-555-0143"}


@pytest.mark.parametrize("form", ["{}.0", "{}.00", '"{},00"', "{}E+00", "{}.00E+00"])
def test_a_spreadsheets_number_format_opts_nobody_out(desk, form):
    report = desk.load(f"id,name,Email Opt Out\n1,Ida Renwick,{form.format(0)}\n2,Una Bell,{form.format(1)}")
    assert (suppressed(desk), report.notes) == (["", "unsubscribe"], [])


def test_ids_that_gained_a_decimal_point_are_the_same_ids(desk):
    desk.load("id,name\n104,Ida Renwick\n105,Una Bell")
    assert desk.load("id,name\n104.0,Ida Renwick\n105.0,Una Bell").new == 0


def test_salesforce_ids_that_differ_only_in_case_are_two_records_in_either_length(desk):
    desk.load("Contact ID,name\n003G000001SUbc4,Ida Renwick\n003G000001SUBC4,Una Bell")
    assert desk.load("Contact ID,name\n003G000001SUBC4IAP,Una Bell\n003G000001SUbc4IAD,Ida Renwick").new == 0
    assert desk.entity("crm:003G000001SUBC4").label == "Una Bell"


def test_the_preview_shows_no_null_as_a_sample(desk):
    plan = desk.ws.plan_import(desk.write("Id,Last Name,City\n1,Null,null\n2,Quill, Leeds "))
    assert (plan.samples("Last Name"), plan.samples("City")) == (["Null", "Quill"], ["Leeds"])


def test_damaged_columns_are_named_in_the_files_order(desk):
    plan = desk.ws.plan_import(desk.write("id,phone,title\n1,,#REF!\n" + "2,,\n" * 600 + "3,4.4E+11,"))
    assert list(plan.table.damaged.items()) == [("phone", 1), ("title", 1)]
