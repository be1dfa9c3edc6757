"""Pairs scored elsewhere go into the queue, and decisions come out as labels."""

import math
import sqlite3
from contextlib import closing

import pytest

from steward.support.errors import StewardError
from steward.workspace.matcher import read_predictions
from steward.workspace.review import QueueFilter
from tests.desk import Desk, read_csv, write_csv

# Steward itself finds only 5 and 6, so every question below comes from the loaded scores.
CRM = """
id,first_name,last_name,email
1,Ida,Renwick,ida@tarn.example
2,Una,Bell,una@fen.example
3,Walt,Brisco,walt@larkmoor.example
4,Greta,Holm,greta@norvik.example
5,Finn,Okell,finn.okell@sylurn.example
6,Finn,Okell,finn.okell@sylurn.example
"""
SPLINK_5 = """
match_weight,match_probability,unique_id_l,unique_id_r,surname_l,surname_r,gamma_surname,tf_surname_l,tf_surname_r,\
mw_surname,mw_tf_adj_surname,gamma_home_city,mw_home_city,gamma_email,mw_email,match_key
1.0,0.667,2,1,Quillfeather,Renwick,2,0.1,0.1,7.0,1.5,-1,0.0,0,-2.25,0
"""


@pytest.fixture
def crm(desk):
    desk.load(CRM)
    assert desk.questions() == set()
    return desk


def load(desk, *pairs, text=None, **options):
    lines = ["unique_id_l,unique_id_r,match_weight", *(",".join(map(str, pair)) for pair in pairs)]
    return desk.ws.matcher.external.load(
        read_predictions(desk.write(text or "\n".join(lines), "scores.csv")), **options
    )


def labels(desk):
    return {(row["unique_id_l"], row["unique_id_r"]): row["clerical_match_score"] for row in desk.export("labels")}


def test_pairs_only_ask_however_sure_and_every_row_is_counted(crm):
    report = load(crm, (1, 2, 60), (2, 1, 60), (3, 4, -9), (5, 6, 0), (1, 99, 5))
    assert report.outcomes == {
        "in review": 1,
        "already merged": 1,
        "under 5%": 1,
        "with a record that is not here": 1,
        "repeated": 1,
    }
    assert report.read == 5
    assert crm.questions() == {"1+2"}
    assert crm.groups() == {"1", "2", "3", "4", "5+6"}
    assert crm.ws.entities.check() == []


def test_the_breakdown_is_splinks_and_adds_up(crm):
    load(crm, text=SPLINK_5)
    why = crm.ws.matcher.explainer.why("crm:1", "crm:2")
    assert [(line.label, line.says, line.weight) for line in why.loaded.evidence] == [
        ("At the outset", "Any two records", -5.25),
        ("Surname", "Alike, at level 2, with +1.5 for a rare value", 8.5),
        ("Email", "Different", -2.25),
        ("Home city", "Missing: no evidence", None),
    ]
    assert why.loaded.total == 1
    assert why.outcome == "Waiting for review: scored elsewhere."
    assert why.probability < 0.05
    assert crm.ws.browse.review_item("crm:1").item.probability == 0.6667
    assert b"Quillfeather" not in b"".join(path.read_bytes() for path in crm.folder.glob("test.steward*"))


def test_bayes_factors_probabilities_and_other_id_columns_are_read(crm):
    load(crm, text="match_weight,id_l,id_r,bf_name,bf_tf_adj_name,bf_city\n2,1,2,64,0.5,0.25\ninf,3,4,inf,1,2")
    assert [line.weight for line in crm.ws.matcher.explainer.why("crm:1", "crm:2").loaded.evidence] == [-1, 5, -2]
    certain = crm.ws.matcher.explainer.why("crm:3", "crm:4").loaded
    assert math.isclose(sum(line.weight for line in certain.evidence), certain.total)
    load(crm, text="id_l,id_r,match_probability\n1,2,0.8\n3,4,1.0")
    (line,) = crm.ws.matcher.explainer.why("crm:1", "crm:2").loaded.evidence
    assert line.weight == pytest.approx(2)


def test_pairs_outlast_matches_and_a_restart_and_undo_as_one(crm):
    action = load(crm, (1, 2, 1), (3, 4, 1)).action
    crm.load(CRM.replace("ida@tarn", "ida@new") + "7,Gus,Lind,gus@tarn.example")
    crm.ws.match(refit=True)
    crm.reopen()
    assert crm.questions() == {"1+2", "3+4"}
    assert "has changed since" in crm.ws.matcher.explainer.why("crm:1", "crm:2").loaded.caution
    crm.ws.history.undo(action)
    assert crm.questions() == set()
    assert crm.ws.matcher.explainer.why("crm:1", "crm:2").loaded is None
    crm.ws.history.redo(action)
    assert crm.questions() == {"1+2", "3+4"}
    assert crm.ws.entities.check() == []


def test_a_newer_score_replaces_an_older_one_until_it_is_undone(crm):
    load(crm, (1, 2, 1), (3, 4, 1))
    load(crm, (1, 2, -20))
    assert crm.questions() == {"3+4"}
    crm.ws.history.undo()
    assert crm.questions() == {"1+2", "3+4"}


def test_decisions_outrank_loaded_scores_before_and_after(crm):
    crm.ws.review.reject(["crm:1", "crm:2"])
    load(crm, (1, 2, 60), (3, 4, 60), (1, 3, 5), (2, 3, 4))
    assert crm.questions() == {"1+3+4"}
    crm.ws.review.split([["crm:1"], ["crm:3"], ["crm:4"]])
    crm.ws.review.merge(["crm:2", "crm:3"])
    load(crm, (1, 2, 60), (3, 4, 60), (2, 3, -60))
    assert crm.questions() == set()
    assert crm.groups() == {"1", "2+3", "4", "5+6"}
    assert crm.ws.entities.check() == []


def test_loaded_scores_change_nothing_that_merges_unseen(sample):
    merged, rows = sample.groups(), sample.export("review-sheet")
    records = [row["record"].partition(":") for row in rows]
    pairs = [
        {"source_dataset_l": a[0], "id_l": a[2], "source_dataset_r": b[0], "id_r": b[2], "match_weight": 80}
        for a, b in zip(records[::2], records[1::2], strict=False)
    ]
    report = sample.ws.matcher.external.load(read_predictions(write_csv(sample.folder / "scores.csv", pairs)))
    assert report.outcomes["in review"] > 10
    sample.ws.match()
    assert sample.groups() == merged
    assert sample.ws.entities.check() == []


def test_pairs_can_be_reviewed_without_stewards_matcher(desk):
    desk.load(CRM, match=False)
    load(desk, (1, 2, 1), (2, 3, 1), (5, 6, 30))
    assert desk.ws.matcher.explainer.why("crm:1", "crm:2").loaded.total == 1
    assert "no score was loaded" in desk.ws.matcher.explainer.why("crm:1", "crm:3").outcome
    desk.ws.review.bulk.decide(
        desk.ws.review.bulk.preview(desk.ws.review.queue.ids(only=QueueFilter(lowest_percent=99)), accept=True)
    )
    assert desk.groups() == {"1", "2", "3", "4", "5+6"}


def test_a_score_is_not_about_whoever_takes_over_the_id(crm):
    load(crm, (1, 2, 1))
    crm.load(CRM.replace("Una,Bell,una@fen", "Tom,Askew,tom@weir"), match=False)
    assert crm.ws.matcher.explainer.why("crm:1", "crm:2").loaded is None
    assert crm.ws.entities.check() == []
    crm.ws.history.undo()
    assert crm.questions() == {"1+2"}
    assert crm.ws.entities.check() == []


def test_pairs_leave_and_return_with_an_import(crm):
    crm.load(CRM + "7,Gus,Lind,gus@weir.example", match=False)
    imported = crm.ws.history.next_undo().id
    load(crm, (1, 7, 1))
    crm.ws.history.undo(imported)
    assert (crm.questions(), crm.ws.entities.check()) == (set(), [])
    crm.ws.history.redo(imported)
    assert (crm.questions(), crm.ws.entities.check()) == ({"1+7"}, [])


def test_erasure_takes_their_pairs_even_from_an_undone_load(crm):
    load(crm, (1, 2, 1))
    crm.ws.history.undo()
    load(crm, (2, 3, 1), (3, 4, 1))
    crm.ws.privacy.erase("crm:2")
    with closing(sqlite3.connect(crm.ws.path)) as file:
        assert file.execute("SELECT left, right FROM loaded_pairs").fetchall() == [(3, 4)]
    assert (crm.questions(), crm.ws.entities.check()) == ({"3+4"}, [])


def test_with_several_sources_the_ids_source_is_never_guessed(crm):
    crm.load("id,name\n1,Nils Dray\n2,Mira Voss", "fair")
    with pytest.raises(StewardError, match="Say which source"):
        load(crm, (1, 2, 1))
    load(crm, (1, 2, 1), sources={"": "fair"})
    assert crm.ws.browse.review_item("fair:1") and not crm.ws.browse.review_item("crm:1")
    text = "source_dataset_l,unique_id_l,source_dataset_r,unique_id_r,match_weight\ncrm,3,table_1,1,2"
    with pytest.raises(StewardError, match="which source “table_1”"):
        load(crm, text=text)
    load(crm, text=text, sources={"table_1": "fair"})
    assert [record.ref for record in crm.ws.browse.review_item("crm:3").records] == ["crm:3", "fair:1", "fair:2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CRM, "no column match_weight"),
        ("left,right,match_weight\n1,2,3", "no columns unique_id_l"),
        ("unique_id_l,unique_id_r,match_weight", "has no pairs"),
        ("unique_id_l,unique_id_r,match_weight\n1,2,3\n3,4,high", "pair 2 has “high”"),
        ("unique_id_l,unique_id_r,match_weight\n1,2,3\n3,4,nan", "pair 2 has “nan”"),
        ("unique_id_l,unique_id_r,match_probability\n1,2,0.5\n3,4,85", "pair 2 has “85”"),
        ("unique_id_l,unique_id_r,match_weight\n1,2,3\n3,4,5,6,7\n1,3,3", "Line 3"),
        ("unique_id_l,unique_id_r,match_weight\n71,72,3", "Import the records first"),
    ],
)
def test_a_bad_file_loads_nothing(crm, text, message):
    revision = crm.ws.revision()
    with pytest.raises(StewardError, match=message):
        load(crm, text=text)
    assert crm.ws.revision() == revision


def test_labels_are_the_decisions_that_still_stand(crm):
    crm.ws.review.merge(["crm:1", "crm:2"])
    crm.ws.review.reject(["crm:3", "crm:5"])
    crm.ws.review.merge(["crm:3", "crm:4"])
    crm.ws.history.undo()
    assert labels(crm) == {("1", "2"): "1", ("3", "5"): "0", ("3", "6"): "0"}
    crm.ws.review.split([["crm:1"], ["crm:2"]])
    assert labels(crm)["1", "2"] == "0"
    assert crm.export("labels")[0] == {
        "source_dataset_l": "crm",
        "unique_id_l": "1",
        "source_dataset_r": "crm",
        "unique_id_r": "2",
        "clerical_match_score": "0",
    }


def test_labels_leave_out_bulk_answers_postponements_and_ids_that_changed_hands(crm):
    crm.ws.review.reject(["crm:2", "crm:3"])
    load(crm, (3, 4, 9), (1, 5, 0))
    crm.ws.review.postpone("crm:1")
    crm.ws.review.bulk.decide(
        crm.ws.review.bulk.preview(crm.ws.review.queue.ids(only=QueueFilter(lowest_percent=99)), accept=True)
    )
    crm.load(CRM.replace("Una,Bell,una@fen", "Tom,Askew,tom@weir"))
    report = crm.ws.export("labels", crm.folder / "labels.csv")
    assert read_csv(crm.folder / "labels.csv") == []
    assert report.left_out == {"answered in bulk": 1, "out of date": 1}


@pytest.mark.parametrize(
    ("others", "said", "is_whole"), [(0, None, False), (0, True, True), (3, None, True), (3, False, False)]
)
def test_a_workspace_of_only_borderline_records_gives_no_send_list(tmp_path, others, said, is_whole):
    names = ["Ida Renwick", "Una Bell", "Bo Yates", "Kim Tove", "Cy Marsh"][: 2 + others]
    with Desk(tmp_path) as desk:
        desk.load("\n".join(["id,name,email", *(f"{n},{name},p{n}@f{n}.example" for n, name in enumerate(names))]))
        file = desk.write("unique_id_l,unique_id_r,match_probability\n0,1,0.5", "pairs.csv")
        assert desk.ws.matcher.external.load(read_predictions(file), is_whole=said).is_whole == is_whole
        desk.ws.history.undo()
        if not is_whole:
            for attempt in (
                lambda: desk.export("send-list"),
                lambda: desk.ws.exports.screening.screen(file, "a.csv", "b.csv"),
            ):
                with pytest.raises(StewardError, match="only the records of borderline pairs"):
                    attempt()
            desk.ws.matcher.external.set_holds_all_records(True)
        assert len(desk.export("send-list")) == len(names)
