"""The commands for the record that survives."""


def master(steward):
    return steward("show", "a.steward", "crm:1", "--json")["master"]


def test_a_record_is_chosen_and_released(steward):
    steward("import", "a.steward", "crm.csv")
    steward("match", "a.steward")
    assert steward("survivor", "a.steward", "crm:1") == "Chose crm:1 to survive for Ida Renwick.\n"
    assert master(steward) == "crm:1"
    steward("survivor", "a.steward", "crm:3")
    assert '--keep "survivor in crm=RECORD"' in steward("merge", "a.steward", "crm:1", "crm:3", fails=True)
    steward("merge", "a.steward", "crm:1", "crm:3", "--keep", "survivor in crm=crm:3")
    assert master(steward) == "crm:3"
    steward("survivor", "a.steward", "crm:1", "--release")
    assert master(steward) == "crm:2"


def test_a_preset_says_which_columns_it_lacks(steward):
    steward("import", "a.steward", "crm.csv")
    steward("match", "a.steward")
    assert "--column" in steward("survivor-rule", "a.steward", "activity", fails=True)
    assert "Choose usual, oldest" in steward("survivor-rule", "a.steward", "eldest", fails=True)
    assert "No column was found for the date of creation in crm." in steward("survivor-rule", "a.steward", "oldest")
    assert steward("survivor-rule", "a.steward", "--json") == {"preset": "oldest", "columns": {"crm": []}}
    assert master(steward) == "crm:1"
