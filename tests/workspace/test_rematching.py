from steward.support.data_files import sample_path
from tests.desk import read_csv, write_csv


def test_only_new_records_are_scored_and_nothing_else_moves(sample):
    before = sample.export("crosswalk")
    known = next(
        row
        for row in read_csv(sample_path("marketo.csv"))
        if "@" in row["Email Address"] and sample.entity(f"marketo:{row['Id']}").status == "single"
    )
    newcomers = [
        known | {"Id": "n1"},
        dict.fromkeys(known, "") | {"Id": "n2", "First Name": "Zia", "Last Name": "Quorrell"},
    ]
    sample.ws.import_files([sample.ws.plan_import(write_csv(sample.folder / "marketo.csv", newcomers))])
    report = sample.ws.match()
    grown = sample.entity("marketo:n1").id
    assert (report.refit, report.scored) == ("", 2)
    assert report.changes == {"new": [sample.entity("marketo:n2").id], "grown": [grown]}
    assert [row for row in before if row["entity_id"] != grown] == [
        row for row in sample.export("crosswalk")[:-2] if row["entity_id"] != grown
    ]


def test_the_same_files_again_move_nothing(sample):
    before = sample.export("crosswalk")
    sample.ws.import_files([sample.ws.plan_import(sample_path("salesforce.csv"))])
    assert sample.ws.match().scored == 0
    assert sample.ws.match(refit=True).changes == {} and sample.export("crosswalk") == before


def test_fifty_decisions_bring_a_refit(sample):
    unseen = sample.ws.browse.find()
    sample.ws.review.approve(unseen[:49])
    assert sample.ws.match().refit == ""
    sample.ws.review.approve(unseen[49:50])
    assert "50 or more decisions" in sample.ws.match().refit


def test_growth_by_a_fifth_brings_a_refit_that_lists_what_it_changed(desk):
    desk.load("id,name,phone\n1,Ada Quill,212-555-0170\n2,Ada Quill,212-555-0170")
    desk.load("id,name,phone\n3,Bruno Marsh,212-555-0170\n4,Cleo Weston,212-555-0170", match=False)
    report = desk.ws.match()
    assert "grown by a fifth" in report.refit
    assert (
        report.changes["separated"] == report.changes["in doubt"] == [desk.entity("crm:1").id, desk.entity("crm:2").id]
    )


def test_very_many_identical_rows_meet_without_comparing_them_all(desk):
    rows = [f"{n},Ida Renwick,ida@tarn.example" for n in range(1000)]
    desk.load("\n".join(["id,name,email", *rows]))
    assert len(desk.groups()) == 1 and len(desk.ws.entities.rebuilder().neighbourhood(None).pairs) < 1500
    desk.load("id,name,email\n0,Ida Renwick,other@fen.example\n1000,Ida Renwick,ida@tarn.example")
    assert len(desk.entity("crm:1000").records) == 1000 and desk.ws.entities.check() == []


def test_one_person_with_hundreds_of_differing_rows_is_one_entity(desk):
    desk.load("\n".join(["id,name,email,title", *(f"{n},Ida Renwick,ida@tarn.example,Role {n}" for n in range(400))]))
    assert len(desk.groups()) == 1


def test_records_are_scored_again_once_a_later_file_shows_how_their_birth_dates_read(desk):
    others = [f"x{n},Pat Other{n},pat{n}@fen.example," for n in range(20)]
    rows = ["1,Ida Renwick,ida@tarn.example,03/04/1980", "2,Ida Renwick,ida@tarn.example,1980-03-04"]
    desk.load("\n".join(["id,name,email,date_of_birth", *rows, *others]))
    desk.load("id,name,email,date_of_birth\n3,Ned Voss,ned@tarn.example,25/12/1975")
    (stored,) = desk.ws._core.store.matches.between(*(desk.ws._core.record_id(f"crm:{n}") for n in (1, 2)))
    assert stored.weight == round(desk.ws.matcher.explainer.why("crm:1", "crm:2").total, 3)


def test_the_matcher_learns_from_a_reject_of_a_large_entity(desk):
    rows = [f"{n:02},Ida Renwick,ida@tarn.example" for n in range(40)]
    desk.load("\n".join(["id,name,email", *rows, "99,Ida Renwick,"]))
    desk.ws.review.reject(["crm:00", "crm:99"])
    assert list(desk.ws.matcher._answers().values()) == [False] * 30
