"""The commands in a workspace that holds people and companies."""

import sqlite3
import tomllib
from contextlib import closing

import pytest

from steward.workspace import Workspace
from tests.desk import read_csv

FIRMS = """id,Account Name,Website,Industry,Email,Newsletter Opt In
F1,Larkmoor Ltd,larkmoor.example,Freight,info@larkmoor.example,Code 7
F2,Larkmoor,larkmoor.example,Freight,,yes
F3,Fenwyck Tools,fenwyck.example,Tools,shop@fenwyck.example,yes
F4,Sayle Bakery,sayle.example,Tools,,yes
"""
BY_INDUSTRY = """[[matching.steps]]
type = "learned"
[[matching.steps]]
type = "conditions"
name = "Same industry"
then = "review"
conditions = [{ field = "Industry" }]
"""
COMPANIES = ("--kind", "company")


@pytest.fixture
def both(steward, tmp_path):
    """Three people and three companies, with one question about each kind."""
    (tmp_path / "firms.csv").write_text(FIRMS)
    (tmp_path / "firms.toml").write_text(BY_INDUSTRY)
    assert "Read as companies" in steward("import", "ws", "firms.csv", "crm.csv")
    steward("rules", "ws", "--load", "firms.toml", *COMPANIES)
    assert "companies" in steward("match", "ws")
    return steward


def queued(steward, *options):
    return [each["entities"] for each in steward("queue", "ws", "--json", *options)]


def test_a_command_on_a_whole_kind_takes_the_main_one_unless_told(both):
    assert queued(both) == [[["crm:3"], ["crm:4"]]]
    assert queued(both, *COMPANIES) == queued(both, "--source", "firms") == [[["firms:F3"], ["firms:F4"]]]
    assert "And 1 among the companies (--kind company)." in both("queue", "ws")
    assert "And 1 among the companies" in both("find", "ws", "larkmoor")
    assert both("table", "ws", "--json", *COMPANIES)["count"] == 3
    both("replace", "ws", "Industry", "Freight", "--with", "Haulage", *COMPANIES)
    both("segment", "ws", "Hauliers", "--where", "Industry=Haulage", *COMPANIES)
    assert both("export", "ws", "golden", "--segment", "Hauliers", "--json", *COMPANIES)["rows"] == 1
    assert both("segment", "ws", "--json") == both("cleaning", "ws", "--json") == []
    both("bulk", "ws", "reject", "--yes", *COMPANIES)
    assert (len(queued(both)), len(queued(both, *COMPANIES))) == (1, 0)
    assert "ws holds no places, only people and companies" in both("queue", "ws", "--kind", "place", fails=True)


def test_snapshots_and_reports_are_of_one_kind(both, tmp_path):
    both("snapshot", "ws", "May", *COMPANIES)
    both("edit-all", "ws", "set", "Industry", "Trade", "--yes", *COMPANIES)
    assert len(both("compare", "ws", "May", "--json", *COMPANIES)) == 3
    assert both("snapshot", "ws", "--json") == []
    both("report", "ws", "-o", "report.html", *COMPANIES)
    assert "firms" in (page := (tmp_path / "report.html").read_text("utf-8")) and "crm" not in page


def test_a_command_that_names_records_takes_their_kind(both):
    assert both("why", "ws", "firms:F1", "firms:F2", "--json")["probability"] > 0.9
    both("later", "ws", "firms:F3")
    both("merge", "ws", "firms:F3", "firms:F4")
    both("edit", "ws", "firms:F4", "Industry", "Bread")
    both("survivor", "ws", "firms:F4")
    shown = both("show", "ws", "firms:F3", "--json")
    assert (shown["golden"]["Industry"], shown["master"]) == ("Bread", "firms:F4")
    assert both("export", "ws", "merge-plan", "--source", "firms", "--json")["rows"] == 2
    both("unlock", "ws", shown["entity_id"], "Industry")
    both("split", "ws", "firms:F1", "firms:F2")
    both("reject", "ws", "firms:F1", "firms:F3")
    assert "never merged" in both("merge", "ws", "firms:F1", "crm:1", fails=True)
    both("approve", "ws", "crm:1", "firms:F2")
    both("suppress", "ws", "--entity", "crm:1", "--entity", "firms:F3", "--reason", "unsubscribe")
    for ref in ("crm:1", "firms:F3"):
        shown = both("show", "ws", ref, "--json")
        assert (shown["status"], shown["consent"]["reasons"]) == ("approved", ["unsubscribe"])
    both("check", "ws")


def test_one_sheet_may_answer_for_both_kinds(both, tmp_path):
    (tmp_path / "sheet.csv").write_text("item,record,answer\n1,firms:F3,A\n1,firms:F4,A\n2,crm:3,A\n2,crm:4,B")
    assert both("decide", "ws", "sheet.csv", "--json")["applied"] == 2
    assert queued(both) == queued(both, *COMPANIES) == []
    both("check", "ws")


def test_a_file_of_rules_leaves_the_other_kind_alone(both, tmp_path):
    (tmp_path / "people.toml").write_text("[sending]\ncontacted_days = 9")
    both("rules", "ws", "--load", "people.toml")
    assert "Same industry" in both("rules", "ws", *COMPANIES)
    both("rules", "ws", "--load", "firms.toml", *COMPANIES)
    assert tomllib.loads(both("rules", "ws"))["sending"]["contacted_days"] == 9


def test_sources_of_every_kind_are_answered_for_linked_renamed_and_taken_again(both, tmp_path):
    both("consent", "ws", "Newsletter Opt In", "Code 7", "--means", "never")
    assert both("show", "ws", "firms:F1", "--json")["consent"]["reasons"]
    both("link-pattern", "ws", "firms", "https://crm.example/F3")
    both("rename-source", "ws", "firms", "accounts")
    assert both("link-pattern", "ws", "--json") == {"crm": "", "accounts": "https://crm.example/{id}"}
    (tmp_path / "firms.csv").write_text(FIRMS + "F5,Norvik,norvik.example,Oil,,yes\n")
    assert both("run-again", "ws", "--yes", "--json")["imports"][0]["new"] == 1
    assert both("table", "ws", "--json", *COMPANIES)["count"] == 4


def test_dedupe_writes_the_golden_records_of_each_kind(steward, tmp_path):
    (tmp_path / "firms.csv").write_text(FIRMS)
    steward("dedupe", "firms.csv", "crm.csv", "-o", "out")
    golden, firms, crosswalk = (
        read_csv(tmp_path / f"out/{n}.csv") for n in ("golden", "golden-companies", "crosswalk")
    )
    assert [row["first_name"] for row in golden] == ["Ida", "Sam", "Sam"]
    assert [row["domain"] for row in firms] == ["larkmoor.example", "fenwyck.example", "sayle.example"]
    assert {row["entity_id"] for row in crosswalk} == {row["entity_id"] for row in golden + firms}


def test_loaded_pairs_join_the_queue_of_their_kind(both, tmp_path):
    (tmp_path / "pairs.csv").write_text("unique_id_l,unique_id_r,match_probability\nF1,F3,0.6\n")
    assert "Say which source" in both("load-pairs", "ws", "pairs.csv", fails=True)
    both("load-pairs", "ws", "pairs.csv", "--source", "firms", "--holds", "all")
    assert ["firms:F1", "firms:F2"] in queued(both, *COMPANIES)[0]
    (tmp_path / "mixed.csv").write_text(
        "source_dataset_l,unique_id_l,source_dataset_r,unique_id_r,match_probability\ncrm,1,firms,F1,0.9\n"
    )
    assert "one kind at a time" in both("load-pairs", "ws", "mixed.csv", fails=True)
    both("check", "ws")


def test_a_screened_file_is_read_as_what_it_holds(both, tmp_path):
    both("erase", "ws", "firms:F4", "--yes")
    both("suppress", "ws", "--entity", "firms:F3", "--reason", "unsubscribe")
    (tmp_path / "theirs.csv").write_text(
        "Account Name,Website,Email\nSayle Bakery,sayle.example,\nFenwyck,,shop@fenwyck.example\nWeir,,a@weir.example"
    )
    both("screen", "ws", "theirs.csv", "-o", "kept.csv")
    assert [row["Account Name"] for row in read_csv(tmp_path / "kept.csv")] == ["Weir"]


def test_a_query_of_companies_is_refreshed_and_each_kind_is_written_to_its_own_table(both, tmp_path):
    url = f"sqlite:///{tmp_path / 'warehouse.db'}"
    with closing(sqlite3.connect(tmp_path / "warehouse.db", isolation_level=None)) as db:
        db.execute("CREATE TABLE shops AS SELECT 'S1' AS id, 'Norvik' AS account_name, 'norvik.example' AS website")
        both("connect", "ws", url, "--source", "shops", "--query", "SELECT * FROM shops")
        both("write-back", "ws", url)
        assert "“steward_golden” holds people" in both("write-back", "ws", url, *COMPANIES, fails=True)
        both("write-back", "ws", url, "--kind", "person", *COMPANIES)
        db.execute("INSERT INTO shops VALUES ('S2', 'Weir Foods', 'weir.example')")
        written = both("refresh", "ws", "--json")["written"]["rows"]
        assert written == {"steward_crosswalk": 10, "steward_golden": 3, "steward_golden_companies": 5}
        both("write-back", "ws", url, "--prefix", "firms_", *COMPANIES)
        assert ("weir.example",) in db.execute("SELECT domain FROM firms_golden").fetchall()


def test_neither_kind_counts_the_others_records_or_takes_its_columns(both, tmp_path):
    def headers():
        both("export", "ws", "golden", "-o", "golden.csv")
        return list(read_csv(tmp_path / "golden.csv")[0])

    before = headers()
    both("suppress", "ws", "--entity", "firms:F1", "--reason", "unsubscribe")
    assert headers() == before
    with Workspace.open(tmp_path / "ws") as workspace:
        figures = [workspace.of_kind(each).browse.figures.overview() for each in ("person", "company")]
    assert [(each.records, each.duplicates) for each in figures] == [(4, 1), (4, 1)]


def test_salesforces_own_file_of_accounts_is_known_by_its_ids_and_a_doubtful_file_is_named(steward, tmp_path):
    (tmp_path / "Account.csv").write_text("Id,Name,Phone\n001Hs0000PuWoiJIQS,John Deere,\n001Hs0000uXXfYtIAL,Meroria,")
    (tmp_path / "bare.csv").write_text("Name,Website\nMeroria,meroria.example")
    shown = steward("import", "ws", "Account.csv", "crm.csv", "bare.csv", "--preview", "--json")
    assert [each["kind"] for each in shown] == ["company", "person", "person"]
    assert "may hold companies" in shown[2]["notes"][0]
