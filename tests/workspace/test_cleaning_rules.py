"""Replacements and standards in a workspace: golden values, previews, the matcher, approvals and undo."""

import pytest

from steward.rules import Rules
from steward.support.errors import StewardError
from tests.desk import cleaned_values

PEOPLE = """
    id,First Name,Last Name,Email,State,Country,Title,Department,Updated
    1,Ada,QUILL,ada@quill.example,Calif.,US,VP Sales,West,2026-01-01
    2,Bram,Roke,bram@roke.example,California,US,Wizard,,2026-01-01
    3,Cleo,Sayle,cleo@sayle.example,calif.,US,zork,,2026-01-01
    4,Cleo,Sayle,cleo@sayle.example,,US,Buyer,,2025-01-01
    5,Dov,Tull,dov@tull.example,Narnia,US,,,2026-01-01
    """


@pytest.fixture
def cleaning(desk):
    desk.load(PEOPLE)
    return desk.ws.ruleset.cleaning


def column(desk, name):
    assert desk.ws.entities.check() == []
    return [row[name] for row in desk.export("golden")]


def test_a_replacement_is_previewed_named_and_one_undo(desk, cleaning):
    desk.ws.review.locks.edit("crm:2", "region", "California")
    wanted, revision = {"Calif.": "CA", "California": "CA"}, desk.ws.revision()
    preview = cleaning.preview_replace("State or region", wanted)
    assert (preview.changes, preview.locked) == ([("Calif.", "CA", 1), ("calif.", "CA", 1)], 1)

    outcome = cleaning.replace("region", wanted)
    assert (outcome.action, outcome.message) == (
        revision + 1,
        "Replaced “Calif.” and “California” with “CA” in State or region.",
    )
    assert column(desk, "region") == ["CA", "California", "CA", "Narnia"]
    golden = desk.entity("crm:1").golden["region"]
    assert (golden.rule, golden.record.values["region"]) == ("only value, replaced “Calif.”", "Calif.")
    assert any("replaced “Calif.”" in row["detail"] for row in desk.export("everything", about="crm:1"))
    assert desk.ws.matcher.is_due() and len(desk.export("send-list")) == 4

    desk.ws.history.undo()
    assert column(desk, "region")[0] == "Calif." and not desk.ws.matcher.is_due()


def test_replacements_come_before_the_choice(desk, cleaning):
    cleaning.replace("title", {"zork": ""})
    assert desk.entity("crm:3").golden["title"][:2] == ("Buyer", "only value, replaced “zork” with nothing")
    rows = (
        f"{n},Eli,Voss,eli@voss.example,{each}" for n, each in enumerate(["Oslo", "Oslo", "NYC", "N York", "New York"])
    )
    desk.load("id,First Name,Last Name,Email,City\n" + "\n".join(rows), "fair")
    desk.use('[survivorship.fields.city]\nrule = "most_frequent"')
    cleaning.replace("city", {"NYC": "New York", "N York": "New York"})
    assert desk.golden("fair:0")["city"] == "New York"


def test_what_a_standard_cannot_read_is_kept_and_listed(desk, cleaning):
    preview = cleaning.preview_standard("region", "State-Code")
    assert (preview.changed, preview.unread) == (3, [("Narnia", 1)])
    cleaning.standardise("region", "state code")
    assert column(desk, "region") == ["CA", "CA", "CA", "Narnia"] and cleaning.unread("region") == [("Narnia", 1)]
    assert not desk.ws.matcher.is_due()

    cleaning.replace("region", {"CA": "Oregon"})
    assert column(desk, "region") == ["OR", "OR", "OR", "Narnia"]


def test_seniority_and_department_are_fields_of_their_own(desk, cleaning):
    preview = cleaning.preview_standard("title", "seniority and department")
    assert (preview.changes, preview.unread) == ([("VP Sales", "VP, Sales", 1)], [("Wizard", 1), ("zork", 1)])
    cleaning.standardise("title", "seniority and department")
    labels = [each.label for each in desk.ws.fields().values()]
    assert {"Seniority", "Department (from title)", "Department"} <= set(labels)
    desk.ws.review.locks.edit("crm:2", "Seniority", "Owner")
    cleaning.replace("title_department", {"Sales": "Revenue"})
    assert column(desk, "title_seniority") == ["VP", "Owner", "", ""]
    assert (column(desk, "title_department")[0], column(desk, "Department")[0]) == ("Revenue", "West")

    cleaning.remove(cleaning.rule("title", "seniority and department"))
    assert cleaning.rules() == [] and "title_department" not in desk.ws.fields()


@pytest.mark.parametrize(
    ("toml", "says"),
    [
        ('[cleaning.colour]\nreplace = {a = "b"}', "no field called “colour”"),
        ('[cleaning.title_seniority]\nreplace = {a = "b"}', "no field called"),
        ('[cleaning.email]\nstandard = "name case"', "no standard called"),
        ('[cleaning.email]\nreplace = {a = "b"}', "not one email address"),
        ("[cleaning.city]\nseniority_and_department = true", "no standard called"),
    ],
)
def test_rules_that_do_not_fit_are_refused(desk, cleaning, toml, says):
    with pytest.raises(StewardError, match=says):
        desk.ws.ruleset.save(Rules.from_toml(toml))


@pytest.mark.parametrize("preset", ["learned", "email"])
def test_the_matcher_compares_the_new_value(desk, cleaning, preset):
    desk.load("id,First Name,Last Name,Email\n9,Dov,Tull,dt@old.example", "fair")
    desk.ws.ruleset.apply(desk.ws.rules().with_preset(preset))
    assert "5+9" not in desk.groups()
    cleaning.replace("email", {"dt@old.example": "dov@tull.example"})

    kept, settings = desk.ws.matcher.cleaning, desk.ws.matcher.cleaning.settings(desk.ws.rules())
    mended = cleaned_values(kept.values(settings))
    with desk.ws._core.dry_run():
        desk.ws._core.store.cleaned.drop()
        assert mended == cleaned_values(kept.values(settings))

    desk.ws.match()
    assert "5+9" in desk.groups() and not desk.ws.matcher.is_due()
    assert "old.example" not in repr(desk.ws.matcher.explainer.why("crm:5", "fair:9"))


def test_a_rule_sends_nobody_back_for_approval_nor_does_the_crm_taking_it(desk, cleaning):
    desk.ws.review.approve(["crm:1", "crm:2", "crm:3"])
    cleaning.replace("title", {"zork": "", "Wizard": "Engineer"})
    cleaning.standardise("region", "state code")
    cleaning.standardise("title", "seniority and department")
    assert desk.ws.review.reapproval.changed() == []

    loaded = PEOPLE.replace("Calif.", "CA").replace("Wizard", "Engineer").replace("zork", "Buyer")
    desk.load(loaded.replace("California", "Oregon"))
    (changed,) = desk.ws.review.reapproval.changed()
    assert (changed.label, [each.field for each in changed.values]) == ("Bram Roke", ["State or region"])
    assert column(desk, "changed_since_approval").count("yes") == 1


def test_a_value_that_is_cleaned_to_the_locked_one_is_no_dispute(desk, cleaning):
    desk.ws.review.locks.edit("crm:5", "region", "CA")
    desk.load(PEOPLE.replace("Narnia", "Calif."))
    assert len(desk.ws.entities.disputed()) == 1
    cleaning.replace("region", {"Calif.": "CA"})
    assert desk.ws.entities.disputed() == []


def test_an_older_change_of_rules_is_undone_alone(desk, cleaning):
    history = desk.ws.history
    first = cleaning.replace("region", {"Calif.": "CA"}).action
    second = cleaning.replace("region", {"California": "CA"}).action
    third = cleaning.replace("region", {"calif.": "Cal"}).action
    desk.ws.ruleset.set_ignored("email", "x@y.example", True)

    assert "still stand" not in history.undo(second).message
    assert column(desk, "region")[:2] == ["Cal", "California"]
    assert f"still stand: {third}" in history.undo(first).message
    history.undo(third)
    assert cleaning.rules() == [] and desk.ws.rules().matching.ignored_values
    history.redo(first)
    history.redo(second)
    assert column(desk, "region")[:2] == ["CA", "CA"]


def test_an_undo_that_would_leave_the_rules_unusable_is_refused(desk, cleaning):
    cleaning.replace("city", {"A": "B"})
    removal = cleaning.remove(cleaning.rule("city", "a"))
    cleaning.replace("city", {"B": "A"})
    with pytest.raises(StewardError, match="cannot be undone or redone alone"):
        desk.ws.history.undo(removal.action)


def test_an_erasure_takes_their_values_out_of_the_rules_and_the_history(desk, cleaning):
    cleaning.replace("email", {"bram@roke.example": "bram@newhome.example"})
    cleaning.replace("last_name", {"Roke": "Rookwood"})
    cleaning.replace("title", {"Wizard": "Sorcerer", "zork": "Buyer"})
    cleaning.replace("region", {"California": "CA"})
    desk.ws.match()
    desk.ws.history.undo(cleaning.replace("first_name", {"Bram": "Abrahamus"}).action)
    desk.ws.privacy.erase("crm:2")

    assert [each.old for each in cleaning.rules()] == ["zork", "California"] and not desk.ws.matcher.is_due()
    desk.reopen()
    stored = desk.ws.path.read_bytes().lower()
    assert [
        word for word in (b"roke", b"newhome", b"rookwood", b"wizard", b"sorcerer", b"abrahamus") if word in stored
    ] == []
