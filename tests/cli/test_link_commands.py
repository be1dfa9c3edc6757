"""Linking on the command line."""

from tests.desk import read_csv

ACCOUNTS = "Account ID,Account Name,Website\nA1,Summit Partners,summit.example\nA2,Summit Partners,summitlaw.example\n"
LEADS = """Lead ID,First Name,Last Name,Email,Company
L1,Ada,Quill,ada@gmail.com,Summit Partners
L2,Bo,Roke,bo@summit.example,
"""


def test_a_question_is_listed_answered_and_exported(steward, tmp_path):
    (tmp_path / "accounts.csv").write_text(ACCOUNTS)
    (tmp_path / "leads.csv").write_text(LEADS)
    steward("import", "w.steward", "accounts.csv", "leads.csv")
    assert "Links: 1 person with an account, 1 to review." in steward("match", "w.steward")
    assert "Ada Quill: Several accounts have this name." in steward("link-queue", "w.steward")
    (question,) = steward("link-queue", "w.steward", "--json")["questions"]
    candidates = [each["entity_id"] for each in question["candidates"]]
    steward("unlink", "w.steward", question["entity_id"], *candidates)
    assert steward("link-queue", "w.steward", "--json")["count"] == 0

    assert "Ada Quill works at Summit Partners." in steward("link", "w.steward", "leads:L1", "accounts:A2")
    steward("link", "w.steward", "accounts:A2", "accounts:A1")
    steward("unlink", "w.steward", "leads:L2", "accounts:A1")
    assert "Remove that link first" in steward("link", "w.steward", "accounts:A1", "accounts:A2", fails=True)
    steward("export", "w.steward", "links", "-o", "links.csv")
    rows = read_csv(tmp_path / "links.csv")
    assert {(row["relation"], row["to_entity_id"], row["how"], row["ultimate_parent_id"]) for row in rows} == {
        ("works_at", candidates[1], "steward", candidates[0]),
        ("child_of", candidates[0], "steward", candidates[0]),
    }
