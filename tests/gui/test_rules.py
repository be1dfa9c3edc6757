from steward.rules import Condition, Rules
from tests.gui.people import write
from tests.gui.user import User

EVERY_SETTING = """
[matching]
across_sources_only = true
duplicate_free_sources = ["fair"]
not_cleaned = ["title", "phone"]

[[matching.steps]]
type = "conditions"
name = "Parts"
conditions = [
    { field = "email", part = "mailbox", first = 4, verified = true },
    { field = "last_name", method = "levenshtein", max_distance = 2 },
    { field = "first_name", method = "hamming", min_similarity = 0.825, last = 3 },
]

[[matching.steps]]
type = "weighted"
name = "Weighted"
merge_at = 0.97
review_at = 0.8
fields = [{ field = "title", method = "token", weight = 2.5 }, { field = "phone" }]

[[matching.steps]]
type = "learned"
merge_at = 0.995
"""


def test_a_preset_and_a_step_of_ones_own_are_applied(reviewer: User) -> None:
    reviewer.press("Ctrl+5")
    reviewer.click("More rules")
    cascade = reviewer.page.rules.cascade
    assert not reviewer.button("Apply").isEnabled()
    reviewer.choose(cascade.preset, "email")
    cascade.add["conditions"].trigger()
    term = cascade.form.terms[0]
    reviewer.choose(term.field, "first_name")
    reviewer.choose(term.part, "first")
    term.letters.setValue(4)
    reviewer.click("Add a condition")
    reviewer.choose(cascade.form.terms[1].field, "last_name")
    reviewer.choose(cascade.form.then, "merge")
    reviewer.click("Up")
    reviewer.apply_rules()
    own, preset = reviewer.workspace.rules().matching.steps
    assert own.conditions == [Condition(field="first_name", first=4), Condition(field="last_name")]
    assert preset.name == "Same email"
    assert reviewer.are_together("crm:1", "fair:1")
    assert not reviewer.are_together("crm:4", "fair:5")


def test_the_forms_keep_every_setting_of_a_loaded_file(reviewer: User) -> None:
    reviewer.press("Ctrl+5")
    reviewer.will_pick(write(reviewer.folder, "in.toml", EVERY_SETTING))
    reviewer.click("Load from a file")
    cascade = reviewer.page.rules.cascade
    for position in range(3):
        cascade.list.setCurrentRow(position)
        reviewer.choose(cascade.form.then, "merge")
    reviewer.will_pick(reviewer.folder / "out.toml")
    reviewer.click("Save to a file")
    assert Rules.load(reviewer.folder / "out.toml") == Rules.from_toml(EVERY_SETTING)


def test_invalid_rules_are_refused_with_the_reason(reviewer: User) -> None:
    reviewer.press("Ctrl+5")
    reviewer.will_pick(write(reviewer.folder, "bad.toml", "[matching]\ncolour = 1"))
    reviewer.click("Load from a file")
    assert "matching.colour: there is no such setting" in reviewer.sees()


def test_an_ignored_value_prompts_a_match_and_survives_a_draft(reviewer: User) -> None:
    reviewer.press("Ctrl+5")
    rules = reviewer.page.rules
    rules.scope.cleaned["title"].click()
    rules.show_tab(rules.shared_values)
    reviewer.choose(rules.shared_values.field, "email")
    rules.shared_values.value.setText("Gus@larkmoor.example")
    reviewer.click("Ignore it")
    assert "1 person would separate" in reviewer.reads()
    reviewer.click("Save for the next match")
    assert reviewer.page.match_prompt.isVisible()
    reviewer.apply_rules()
    assert not reviewer.page.match_prompt.isVisible()
    assert reviewer.workspace.rules().matching.not_cleaned == ["title"]
    assert not reviewer.are_together("crm:7", "fair:8")


def test_closing_asks_before_changed_rules_are_lost(reviewer: User) -> None:
    reviewer.press("Ctrl+5")
    reviewer.choose(reviewer.page.rules.cascade.preset, "email")
    reviewer.press("Ctrl+Q")
    assert reviewer.window.isVisible()
    reviewer.button("Discard").click()
    assert not reviewer.window.isVisible()


def test_a_threshold_set_below_the_review_one_takes_that_along(reviewer: User) -> None:
    reviewer.press("Ctrl+5")
    cascade = reviewer.page.rules.cascade
    cascade.add["weighted"].trigger()
    cascade.form.merge_at.setValue(80)
    reviewer.apply_rules()
    step = reviewer.workspace.rules().matching.steps[-1]
    assert (step.review_at, step.merge_at) == (0.8, 0.8)
