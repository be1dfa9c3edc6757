import itertools

import pytest

from steward.support.errors import CancelledError, StewardError
from steward.workspace import Workspace
from tests.desk import refused


def counts(report):
    assert report.read == report.new + report.changed + report.unchanged + report.set_aside
    return report.new, report.changed, report.unchanged


def test_a_reimport_updates_records_and_copies_none(desk):
    desk.load("id,name,email,Tier\n1,Ida Renwick,ida@tarn.example,007\n2,Lars Okonma,,NA")
    report = desk.load("Tier,id,name,email\nNA,2,Lars Okonma,\nGold,1,Ida Renwick,ida@tarn.example\n,3,Una Bell,")
    assert counts(report) == (1, 1, 1)
    assert [(row["first_name"], row["Tier"]) for row in desk.export("golden")] == [
        ("Ida", "Gold"),
        ("Lars", "NA"),
        ("Una", ""),
    ]
    assert [each.values["Tier"] for each in desk.ws.browse.cluster(["crm:1"]).earlier_versions] == ["007"]
    assert desk.ws.browse.find("007") == desk.ws.browse.find("renwick GOLD") == [1]


def test_rows_without_ids_are_known_by_content_then_by_name_and_contact(desk):
    desk.load("name,email,title\nIda Renwick,ida@tarn.example,Buyer\nUna Bell,,\nUna Bell,,")
    before = desk.export("crosswalk")
    report = desk.load("name,email,title,city\nUna Bell,,,\nIda Renwick,IDA@tarn.example,Director,Hull\nUna Bell,,,")
    assert counts(report) == (0, 1, 2) and desk.export("crosswalk") == before


def test_repeated_blank_and_damaged_ids_lose_no_row(desk):
    rows = ["7,Ida Renwick", "7,Lars Okonma", "7#2,Kim Tove", ",Una Bell", "4.4E+11,Bo Yates", "4.4E+11,Cy Marsh"]
    assert counts(desk.load("\n".join(["id,name", *rows]), id_column="id")) == (6, 0, 0)
    assert counts(desk.load("\n".join(["id,name", *reversed(rows)]))) == (0, 0, 6)
    assert desk.entity("crm:7#2").label == "Kim Tove"


def test_a_corrected_mapping_is_remembered(desk):
    desk.load("id,Who,Ping\n1,Ida Renwick,nope", mapping={"Who": "full_name", "Ping": "opted_in"})
    assert desk.ws.plan_import(desk.write("id,Who,Ping\n1,x,y")).mapping == {
        "id": "note",
        "Who": "full_name",
        "Ping": "opted_in",
    }


def test_mapping_a_column_anew_reaches_rows_that_did_not_change(desk):
    desk.load("id,name,Q7\n1,Ida Renwick,y")
    assert counts(desk.load("id,name,Q7\n1,Ida Renwick,y", mapping={"Q7": "opted_out"})) == (0, 0, 1)
    desk.load("id,name,Q7\n1,Ida Renwick,y", mapping={"Q7": "note"})
    assert desk.entity("crm:1").opted_out


def test_a_column_left_out_keeps_its_values_and_a_renamed_one_replaces_them(desk):
    desk.load("id,name,Email,title\n1,Ida Renwick,old@tarn.example,Buyer")
    report = desk.load("Record ID,name,E-mail Address\n1,Ida Renwick,new@tarn.example")
    assert "lacks “title”" in report.notes[0]
    golden = desk.golden("crm:1")
    assert (golden["email"], golden["title"], "other_emails" in golden) == ("new@tarn.example", "Buyer", False)


def test_a_file_without_its_sources_id_column_is_refused(desk):
    desk.load("id,name\n1,Ida Renwick")
    with pytest.raises(StewardError, match="would copy them all"):
        desk.load("name,city\nIda Renwick,Hull")


def test_a_snapshot_retires_missing_records_but_keeps_their_opt_outs(desk):
    header, ida = "id,name,email,opted_out", "1,Ida Renwick,ida@tarn.example,"
    everyone = f"{header}\n{ida}\n2,Ida Renwick,ida@tarn.example,yes\n3,Una Bell,,"
    desk.load(everyone)
    assert desk.load(f"{header}\n{ida}", snapshot=True).retired == 2
    assert [(row["first_name"], row["suppressed"]) for row in desk.export("golden")] == [("Ida", "unsubscribe")]
    assert [row["retired"] for row in desk.export("crosswalk")] == ["", "yes", "yes"]
    desk.load(everyone)
    assert len(desk.export("golden")) == 2


def test_an_id_that_now_describes_someone_else_goes_to_review(desk):
    rest = "id,name,email\n1,Ida Renwick,ida@tarn.example\n3,Una Bell,una@fen.example\n"
    desk.load(rest + "2,Ida Renwick,ida@tarn.example")
    desk.load(rest + "2,Lars Okonma,lars@weir.example")
    assert desk.groups() == {"1", "2", "3"} and desk.questions() == {"1+2"}
    desk.ws.review.reject(["crm:1", "crm:2"])
    assert not desk.questions() and desk.ws.entities.check() == []


def test_another_sources_file_is_stopped(desk):
    desk.load("id,name,email\n1,Ida Renwick,ida@tarn.example\n2,Una Bell,una@fen.example")
    with pytest.raises(StewardError, match="probably not “crm”"):
        desk.load("id,name,email\n1,Lars Okonma,lars@weir.example\n2,Kim Tove,kim@fen.example")
    assert desk.entity("crm:1").label == "Ida Renwick"


def test_unclear_dates_are_asked_about_once(desk):
    text = "id,name,email,title,updated\n1,Ida Ren,i@x.example,Old,01/02/2026\n2,Ida Ren,i@x.example,New,02/01/2026"
    with refused(StewardError, "--dates"):
        desk.load(text)
    desk.load(text, dates="mdy")
    desk.load(text)
    assert desk.golden("crm:1")["title"] == "New"
    desk.load(text, dates="dmy")
    assert desk.golden("crm:1")["title"] == "Old"


def test_rows_set_aside_are_counted_and_can_be_exported(desk):
    report = desk.load("id,name,city\n1,Ida Renwick,Hull\n2,Bell,Una,Leeds,UK\n3,Kim Tove,York")
    assert (report.read, report.set_aside) == (3, 1)
    assert [(row["line"], row["cell 2"]) for row in desk.export("set-aside")] == [("3", "Bell")]


def test_a_cancel_at_any_step_changes_nothing(desk):
    plan = desk.ws.plan_import(desk.write("id,name,email\n1,Ida Renwick,i@x.example\n2,Ida Renwick,i@x.example"))
    for work in (
        lambda progress: desk.ws.import_files([plan], progress),
        lambda progress: desk.ws.match(progress=progress),
    ):
        before = desk.ws.revision(), desk.ws.browse.figures.summary()
        for allowed in range(200):
            steps = iter(range(allowed))

            def cancel_after(step, done, steps=steps):
                if next(steps, None) is None:
                    raise CancelledError

            try:
                work(cancel_after)
                break
            except CancelledError:
                assert (desk.ws.revision(), desk.ws.browse.figures.summary()) == before
        assert allowed > 2
    assert desk.groups() == {"1+2"}


def test_other_files_are_refused_untouched(tmp_path):
    path = tmp_path / "list.csv"
    path.write_text("id,name\n" * 200)
    with pytest.raises(StewardError, match="not a Steward workspace"):
        Workspace.open(path)
    assert path.read_text() == "id,name\n" * 200 and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("header", "harmless", "refusal"),
    [
        ("Status", "Active", "Unsubscribed"),
        ("Lead Status", "Not contacted", "Unqualified - Opted Out"),
        ("Tags", "vip, sms opt-out", "vip, unsubscribed"),
        ("Email Opt In", "Yes", "No thanks"),
        ("Newsletter", "Weekly", "No - asked to stop"),
        ("Marketing consent", "Granted", "Opted-out 2026-01-03"),
        ("GDPR", "Yes", "Objected"),
        ("Unsubscribe Reason", "", "Too many emails"),
    ],
)
def test_a_refusal_that_first_appears_in_a_later_week_opts_out(desk, header, harmless, refusal):
    for ida, una in ((harmless, harmless), (refusal, harmless), (harmless, harmless)):
        desk.load(f'id,name,{header}\n1,Ida Renwick,"{ida}"\n2,Una Bell,"{una}"')
    assert [row["suppressed"] for row in desk.export("golden")] == ["unsubscribe", ""]


def test_a_steward_can_say_that_a_column_is_not_consent(desk):
    text = "id,name,Status\n1,Ida Renwick,Unsubscribed"
    desk.load(text, mapping={"Status": "note"})
    desk.load(text)
    assert not desk.entity("crm:1").opted_out


def test_without_ids_a_son_does_not_overwrite_his_father(desk):
    desk.load("name,phone,email\nWalt Brisco Sr,415-555-0112,briscos@postbox.example")
    assert counts(desk.load("name,phone,email\nWalt Brisco Jr,415-555-0112,briscos@postbox.example")) == (1, 0, 0)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("name,email,title\nBen Okell,,Driver", "Full Name,E-mail,Job Title\nBen Okell,,Driver"),
        ("email,score\nben@fen.example,1", "email,score\nben@fen.example,2"),
        ("id,name\n007,Ben Okell", "id,name\n7,Ben Okell"),
        ("Contact ID,name\n003G000001SUbc4,Ben Okell", "Contact ID,name\n003G000001SUbc4IAD,Ben Okell"),
    ],
)
def test_a_row_saved_another_way_is_no_new_record(desk, before, after):
    desk.load(before)
    assert desk.load(after).new == 0


def test_a_relative_under_the_same_id_goes_to_review_but_a_new_surname_does_not(desk):
    desk.load("id,name,email\n1,Ana Reyle,ana@tarn.example\n2,Una Bell,una@fen.example\n3,Kim Tove,")
    desk.load("id,name,email\n1,Bo Reyle,bo@weir.example\n2,Una Moss,moss@fen.example\n3,Kim Tove,")
    assert desk.questions() == {"1"}


def test_an_old_file_undoes_nothing_but_its_opt_outs_count(desk):
    desk.load("id,name,title,unsubscribed,updated_at\n1,Ida Renwick,Director,,2026-06-01")
    assert counts(desk.load("id,name,title,unsubscribed,updated_at\n1,Ida Renwick,Intern,yes,2020-06-01")) == (0, 0, 1)
    assert desk.golden("crm:1")["title"] == "Director" and desk.entity("crm:1").opted_out


def test_a_small_file_finds_its_records_in_a_large_source(desk):
    others = [f"x{n},Pat Other{n},pat{n}@fen.example" for n in range(60)]
    rows = ["007,Ida Renwick,ida@tarn.example", "003G000001SUbc4IAD,Ned Voss,ned@tarn.example"]
    rows += ["d,Ann Lee,ann@tarn.example", "d,Bo Lee,bo@tarn.example", ",Cy Moss,cy@tarn.example"]
    desk.load("\n".join(["id,name,email", *others, *rows]))
    again = [rows[0].lstrip("0"), rows[1].replace("IAD", ""), *rows[2:], "x1000,Di Nash,di@tarn.example"]
    desk.load("\n".join(["id,name,email", *again]))
    assert desk.ws.browse.figures.summary().records == 66


@pytest.mark.parametrize(("before", "after"), list(itertools.permutations(["7", "007", "7.0", "007.0"], 2)))
def test_a_small_file_finds_a_number_however_either_wrote_it(desk, before, after):
    others = [f"x{n},Pat Other{n}" for n in range(10)]
    desk.load("\n".join(["id,name", *others, f"{before},Ida Renwick"]), match=False)
    assert desk.load(f"id,name\n{after},Ida Renwick", match=False).new == 0


def test_columns_of_two_sources_that_differ_only_in_capitals_are_one_field(desk):
    desk.load("id,Email,Contact Owner\n1,ann@tarn.example,Joy\n2,bo@fell.example,Tom", "sales")
    for _ in range(2):
        desk.load("id,Email,Contact owner\n7,cy@moor.example,Tom", "marketing")
        rows = desk.export("golden")
        assert "Contact owner" not in rows[0]
        assert [row["Contact Owner"] for row in rows] == ["Joy", "Tom", "Tom"]


def test_ids_and_columns_that_one_file_tells_apart_by_capitals_stay_apart(desk):
    desk.load("id,Email,Badge,Desk\n1,ann@tarn.example,B-17,North", "sales", mapping={"Badge": "identifier"})
    desk.load("id,Email,BADGE,DESK,desk\n7,cy@moor.example,B-17,South,West", "events", mapping={"BADGE": "identifier"})
    ann, cy = ({name: cell for name, cell in row.items() if cell} for row in desk.export("golden"))
    assert (ann["Badge"], ann["Desk"], cy["BADGE"], cy["DESK"]) == ("B-17", "North", "B-17", "South")
    assert "Desk" not in cy
    assert "West" in cy.values()
