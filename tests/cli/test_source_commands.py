from pathlib import Path


def test_link_and_rename(steward):
    steward("import", "w.steward", "crm.csv")
    assert "https://crm.example/p/{id}" in steward("link-pattern", "w.steward", "crm", "https://crm.example/p/3")
    assert "“crm” to “Sales”" in steward("rename-source", "w.steward", "crm", "Sales")
    assert steward("link-pattern", "w.steward", "--json") == {"Sales": "https://crm.example/p/{id}"}
    assert "as “Sales”: 4 rows read (0 new" in steward("import", "w.steward", "crm.csv")
    assert "either an address or --remove" in steward("link-pattern", "w.steward", "Sales", fails=True)
    steward("link-pattern", "w.steward", "Sales", "--remove")
    assert steward("link-pattern", "w.steward") == "Sales: no link\n"


def test_run_again_shows_its_files_first_and_fails_while_a_list_is_missing(steward):
    Path("out.csv").write_text("ida@tarn.example")
    steward("import", "w.steward", "crm.csv")
    steward("suppress", "w.steward", "out.csv", "--reason", "unsubscribe")
    Path("crm-2099-01-08.csv").write_text(Path("crm.csv").read_text() + "5,Una,Bell,,,\n")
    assert "ready: crm-2099-01-08.csv, for the source “crm”" in steward("run-again", "w.steward", "--preview")
    assert "Add --yes" in steward("run-again", "w.steward", fails=True)
    done = steward("run-again", "w.steward", "--yes", "--json")
    assert [each["status"] for each in done["files"]] == ["taken", "unchanged"] and done["match"]["records"] == 5
    Path("out.csv").unlink()
    steward("run-again", "w.steward", fails=True)
    assert "Opt-outs may be missing" in steward("run-again", "w.steward", "--preview")
    steward("run-again", "w.steward", "--stop", "out.csv")
    assert "1 file unchanged" in steward("run-again", "w.steward")
