import random
import string

import pytest

from steward.rules import Rules, preset_titles
from steward.support.errors import StewardError
from tests.desk import Desk

PEOPLE = """
    id,first_name,last_name,email,phone,linkedin_url,email_verified
    1,Petra,Halloran,petra@tarn.example,,linkedin.com/in/ph-1,yes
    2,Petra,Halleran,PETRA+x@tarn.example,202-555-0110,,yes
    3,Owen,Brack,petra@tarn.example,,,no
    4,Petar,Halloran,petar@tarn.example,(202) 555-0110,linkedin.com/in/ph-1,
    5,Noor,Sayle,,,,
    6,Noor,Sayle,,,,
"""


def conditions(*each, then="merge", name="Rule"):
    return (
        f'[[matching.steps]]\ntype = "conditions"\nname = "{name}"\nthen = "{then}"\nconditions = [{", ".join(each)}]\n'
    )


def merged(desk):
    return {group for group in desk.groups() if "+" in group}


EMAIL, PHONE = '{ field = "email" }', '{ field = "phone" }'


@pytest.mark.parametrize(
    ("terms", "groups"),
    [
        ([EMAIL], {"1+2+3"}),
        ([EMAIL, '{ field = "last_name", first = 3 }'], {"1+2"}),
        (['{ field = "email", part = "domain" }', '{ field = "last_name", last = 4 }'], {"1+4"}),
        (['{ field = "last_name", method = "soundex" }'], {"1+2+4", "5+6"}),
        (['{ field = "last_name", method = "metaphone" }', PHONE], {"2+4"}),
        (
            ['{ field = "first_name", method = "hamming", max_distance = 1 }', '{ field = "email", part = "domain" }'],
            {"1+2"},
        ),
        (['{ field = "email", method = "jaro_winkler", min_similarity = 0.9 }'], {"1+2+3+4"}),
        (['{ field = "last_name", method = "token", min_similarity = 0.95 }'], {"1+4", "5+6"}),
        (['{ field = "last_name", method = "affine_gap", max_distance = 1 }'], {"1+2+4", "5+6"}),
        (
            [
                f'{{ field = "{name}", method = "levenshtein", max_distance = 2 }}'
                for name in ("first_name", "last_name", "email")
            ],
            {"1+2+4"},
        ),
    ],
)
def test_conditions(desk, terms, groups):
    desk.load(PEOPLE, match=False)
    desk.use(conditions(*terms))
    assert merged(desk) == groups
    assert desk.ws.entities.check() == []


def test_presets(desk):
    desk.load(PEOPLE, match=False)
    found = {}
    for name in preset_titles():
        desk.ws.ruleset.save(Rules().with_preset(name))
        desk.ws.match()
        found[name] = merged(desk)
    del found["learned"]
    assert found == {"email": {"1+2+3"}, "email-surname": set(), "cascade": {"1+4"}, "linkedin-email": {"1+2+4"}}


def test_a_step_can_send_to_review_and_is_named(desk):
    desk.load(PEOPLE, match=False)
    desk.use(conditions(PHONE, then="review", name="Same phone"))
    assert (merged(desk), desk.questions()) == (set(), {"2+4"})
    assert desk.ws.browse.review_item("crm:2").item.reason == "Same phone"
    assert [(step.name, step.outcome) for step in desk.ws.matcher.explainer.why("crm:2", "crm:4").steps] == [
        ("Same phone", "review")
    ]


def test_a_later_step_adds_unmatched_records_but_never_joins_entities(desk):
    desk.load(
        """
        id,last_name,email,phone
        1,Ash,a@x.example,202-555-0101
        2,Ash,a@x.example,202-555-0102
        3,Ash,b@x.example,202-555-0101
        4,Ash,b@x.example,
        5,Ash,,202-555-0102
        6,Ash,,202-555-0101
        """,
        match=False,
    )
    desk.use(conditions(EMAIL, name="Email") + conditions(PHONE, name="Phone"))
    assert desk.groups() == {"1+2+5", "3+4", "6"}
    assert desk.ws.browse.review_item("crm:6").item.reason == "fits more than one"
    assert desk.ws.matcher.explainer.why("crm:2", "crm:5").outcome == "Merged by the step “Phone”."


def test_a_weighted_average_gives_blanks_nothing(desk):
    desk.load(PEOPLE, match=False)
    desk.use(
        """
        [[matching.steps]]
        type = "weighted"
        name = "Average"
        merge_at = 0.97
        review_at = 0.5
        fields = [{ field = "last_name", weight = 3 }, { field = "email", method = "exact", weight = 2 }]
        """
    )
    assert "1+2" in desk.groups() and "5+6" in desk.questions()
    assert desk.ws.matcher.explainer.why("crm:5", "crm:6").steps[0].says.startswith("Weighted average 60%")


def test_decisions_bind_every_step(desk):
    desk.load(PEOPLE)
    desk.ws.review.split([["crm:1"], ["crm:3"]])
    desk.ws.review.merge(["crm:5", "crm:6"])
    desk.use(conditions(EMAIL))
    assert desk.entity("crm:1").id != desk.entity("crm:3").id
    assert "5+6" in desk.groups() and "2" in desk.groups()


def test_a_field_can_be_left_uncleaned_or_uncompared(desk):
    desk.load(PEOPLE, match=False)
    desk.use('[matching]\nnot_cleaned = ["email"]\n' + conditions(EMAIL))
    assert merged(desk) == {"1+3"}
    desk.use('[matching]\nnot_compared = ["email"]')
    assert ("Email", "Not compared, by your rules") in [
        (each.label, each.says) for each in desk.ws.matcher.explainer.why("crm:1", "crm:2").evidence
    ]


@pytest.mark.parametrize("steps", ["", conditions(EMAIL)])
def test_limits_on_sources(desk, steps):
    row = "Ida,Renwick,ida@tarn.example"
    desk.load(f"id,first_name,last_name,email\na1,{row}\na2,{row}", "a", match=False)
    desk.use("[matching]\nacross_sources_only = true\n" + steps)
    assert (desk.groups(), desk.questions()) == ({"a1", "a2"}, set())
    desk.load(f"id,first_name,last_name,email\nb1,{row}", "b")
    assert desk.groups() == {"a1+a2+b1"}
    desk.use('[matching]\nduplicate_free_sources = ["a"]\n' + steps)
    assert desk.groups() == {"a1", "a2", "b1"} and desk.questions() == {"a1+b1"}


def test_subdomains_can_be_separate_accounts(tmp_path):
    with Desk(tmp_path, kind="company") as desk:
        desk.load("id,company,website\n1,Norvik,eu.norvik.example\n2,Norvik,us.norvik.example")
        assert desk.groups() == {"1+2"}
        desk.use("[matching]\nsubdomains_are_one_account = false")
        assert desk.groups() == {"1", "2"}


def test_a_block_too_large_is_reported_and_still_searched(desk):
    rng = random.Random(0)
    names = ["".join(rng.choices(string.ascii_lowercase, k=12)) for _ in range(2600)]
    rows = [f"{n},{name}" for n, name in enumerate([*names, names[0] + "x"])]
    desk.load("\n".join(["id,last_name", *rows]), match=False)
    report = desk.use(conditions('{ field = "last_name", method = "levenshtein", max_distance = 1 }'))
    assert "2,601 records are in a block too large" in report.notes[0]
    assert merged(desk) == {"0+2600"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[matching", "not valid TOML"),
        ("[matching]\nthreshold = 1", "matching.threshold: there is no such setting"),
        ('[[matching.steps]]\ntype = "magic"', r"matching.steps\[1\]: `type` should be"),
        ('[[matching.steps]]\ntype = "learned"\nmerge_at = 90', r"steps\[1\].merge_at: it should be less"),
        (conditions('{ field = "email", method = "levenshtein" }'), r"conditions\[1\]: levenshtein needs either"),
        (conditions('{ field = "emial" }'), r"steps\[1\].conditions\[1\].field: there is no field called “emial”"),
        ('[matching]\nduplicate_free_sources = ["nope"]', "no source called “nope”"),
    ],
)
def test_invalid_rules_are_refused_with_the_key_and_the_reason(desk, text, message):
    desk.load(PEOPLE)
    with pytest.raises(StewardError, match=message):
        desk.use(text)
    assert desk.ws.rules() == Rules()


def test_rules_survive_toml_and_can_be_undone(desk):
    desk.load(PEOPLE)
    rules = Rules().with_preset("cascade")
    assert Rules.from_toml(rules.to_toml()) == rules
    desk.ws.ruleset.save(rules)
    assert desk.ws.matcher.is_due() and desk.ws.entities.check() == []
    desk.ws.history.undo()
    assert desk.ws.rules() == Rules() and not desk.ws.matcher.is_due()


def test_shared_values_are_found_and_can_be_changed(desk):
    desk.load(
        """
        id,first_name,last_name,phone
        1,Ada,Quill,212-555-0170
        2,Ada,Quill,212-555-0170
        3,Bruno,Marsh,212-555-0170
        4,Cleo,Weston,212-555-0170
        5,Dev,Lister,212-555-0188
        6,Dev,Lister,212-555-0188
        """
    )
    assert [(each.value, each.holders, each.ignored) for each in desk.ws.ruleset.shared_values()] == [
        ("+12125550170", 3, True)
    ]
    assert merged(desk) == {"5+6"}
    desk.ws.ruleset.set_ignored("phone", "(212) 555-0170", False)
    desk.ws.ruleset.set_ignored("phone", "212.555.0188", True)
    desk.ws.match()
    assert merged(desk) == {"1+2"}


def test_undoing_a_matching_rule_says_that_a_match_is_due(desk):
    desk.load("id,name,email\n1,Ida Renwick,ida@tarn.example")
    desk.use("[matching]\nacross_sources_only = true")
    assert desk.ws.history.undo().message.endswith("It takes effect at the next match.")
    assert "next match" not in desk.ws.history.redo().message
