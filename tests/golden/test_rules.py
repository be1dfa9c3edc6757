"""Survivorship rules and merge policies, on one person with three records."""

import pytest

from steward.fields.numbers import parse_number
from steward.support.errors import StewardError

HEADER = "id,name,email,title,company,phone,instance_id,stack,state_of,Revenue,Renewal,VIP,Owner,updated_at"
ROWS = [
    "C9,Ida Renwick,ida@tarn.example,Buyer,Tarn,(202) 555-0143,East,A,Inactive,900,2026-12-01,no,Zed,2026-01-01",
    'C10,Ida Renwick,ida@tarn.example,Head of Buying,Tarn,,West,D,Active,"$1,200.50",2 Jan 2027,yes,Amy,2026-01-20',
    "C11,Ida Renwick,ida@tarn.example,BUYER,Tarn Ltd,,North,B,Inactive,85,2026-03-04,no,Bo,2026-02-01",
]


@pytest.fixture
def desk(desk):
    desk.load("\n".join([HEADER, *ROWS]), mapping={"state_of": "note"})
    assert len(desk.groups()) == 1
    return desk


def chosen(desk, field, rules):
    desk.use(rules)
    golden = desk.entity("crm:C9").golden[field]
    return golden.value, golden.rule


@pytest.mark.parametrize(
    ("field", "rule", "value"),
    [
        ("Owner", "newest", "Bo"),
        ("Owner", "oldest", "Zed"),
        ("title", "most_frequent", "BUYER"),
        ("title", "longest", "Head of Buying"),
        ("Revenue", "maximum", "$1,200.50"),
        ("Revenue", "minimum", "85"),
        ("Renewal", "maximum", "2 Jan 2027"),
        ("VIP", "maximum", "yes"),
        ("Owner", "minimum", "Amy"),
        ("title", "all", "BUYER; Head of Buying"),
    ],
)
def test_each_rule(desk, field, rule, value):
    says = "all values" if rule == "all" else rule.replace("_", " ")
    assert chosen(desk, field, f'[survivorship.fields.{field}]\nrule = "{rule}"')[0] == value
    assert desk.entity("crm:C9").golden[field].rule == says or rule == "most_frequent"


def test_a_field_overrides_its_type_which_overrides_the_default(desk):
    desk.use('[survivorship]\ndefault.rule = "oldest"\ntypes.text.rule = "minimum"\nfields.stack.rule = "maximum"')
    golden = desk.golden("crm:C9")
    assert (golden["Renewal"], golden["Owner"], golden["stack"]) == ("2026-12-01", "Amy", "D")


def test_source_precedence_by_a_columns_value_falls_through_blanks(desk):
    rules = '[survivorship]\nsource_column = "instance_id"\ndefault = { sources = ["West", "East"] }'
    assert chosen(desk, "title", rules) == ("Head of Buying", "preferred source")
    assert desk.golden("crm:C9")["phone"] == "(202) 555-0143"


def test_a_human_entered_column_beats_even_a_preferred_source(desk):
    rules = '[survivorship]\nsource_column = "instance_id"\nhuman_entered.Owner = ["East"]\ndefault.sources = ["West"]'
    assert chosen(desk, "Owner", rules) == ("Zed", "human-entered")


@pytest.mark.parametrize(
    ("best", "master"),
    [
        # 40 − 31, 10 + 100 − 12 and 30 − 0
        ("points = { stack = { A = 40, B = 30, C = 20, D = 10 }, state_of = { active = 100 } }", "C10"),
        ("points = { stack = { A = 40, B = 30, C = 20, D = 10 } }", "C11"),
        ("points = { stack = { A = 40, B = 30 } }\npoints_lost_per_day = 0.1", "C9"),
        ('order = [{ by = "values", field = "state_of", values = ["Inactive"] }, { by = "oldest" }]', "C9"),
        ('order = [{ by = "values", field = "state_of", values = ["Active", "Inactive"] }, { by = "newest" }]', "C10"),
        ('order = [{ by = "lowest_id" }]', "C9"),
        ('order = [{ by = "highest_id" }]', "C11"),
    ],
)
def test_the_best_record(desk, best, master):
    desk.use(f'[survivorship]\ndefault = {{ rule = "best_record" }}\n[survivorship.best_record]\n{best}')
    entity = desk.entity("crm:C9")
    assert {entity.master.source_id, *(entity.golden[name].record.source_id for name in ("Owner", "title"))} == {master}


def test_values_can_be_standardised(desk):
    desk.use("[survivorship.default]\nstandardise = true")
    assert desk.golden("crm:C9")["phone"] == "+12025550143"


def test_the_more_recently_verified_email_wins_whatever_the_age(tmp_path, desk):
    desk.load(
        """
        id,name,linkedin,email,Email verified on,updated_at
        1,Una Bell,linkedin.com/in/ub,a@x.example,2025-09-01,2020-01-01
        2,Una Bell,linkedin.com/in/ub,b@y.example,2025-01-01,2026-01-01
        3,Una Bell,linkedin.com/in/ub,c@z.example,,2026-06-01
        """,
        "web",
    )
    assert desk.entity("web:1").golden["email"][:2] == ("a@x.example", "verified")


def test_appended_events_are_kept_and_never_doubled(desk):
    def week(signal, day):
        desk.load(f"id,name,email,Signal,updated_at\n1,Ida Renwick,ida@tarn.example,{signal},2026-03-{day}", "web")

    week("Webinar", "01")
    desk.use('[survivorship.fields.Signal]\nrule = "append"')
    for signal, day in (("Webinar", "01"), ("Webinar", "08"), ("Webinar; Demo", "15"), ("", "22"), ("Webinar", "29")):
        week(signal, day)
    assert desk.export("golden")[0]["Signal"] == "2026-03-01: Webinar; 2026-03-15: Demo; 2026-03-29: Webinar"


def test_policies_share_columns_locks_and_opt_outs(desk):
    desk.load("id,name,email,title,unsubscribed\n1,Ida Renwick,ida@tarn.example,Guest,yes\n2,Una Bell,,,", "web")
    desk.use(
        '[survivorship]\nsource_column = "instance_id"\n'
        '[policies."Sales A"]\nsources = ["East", "West"]\ndefault.rule = "oldest"'
    )
    desk.ws.review.locks.edit("crm:C11", "Owner", "Kim")
    (row,) = desk.export("golden", policy="Sales A")
    assert (row["title"], row["Owner"], row["opted_out"], row["suppressed"]) == ("Buyer", "Kim", "yes", "unsubscribe")
    assert list(row) == list(desk.export("golden")[0])
    assert desk.ws.exports.preview("golden", policy="Sales A").report.left_out == {"not in this policy's sources": 1}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ('[survivorship.fields.opted_out]\nrule = "newest"', "strictest consent always wins"),
        ('[policies.A]\nsources = ["East"]', "policies.A.sources: there is no source called “East”"),
        ('[refresh.every]\nemail = "daily"', "refresh.every.email: it should be"),
    ],
)
def test_rules_that_could_not_work_are_refused(desk, rules, message):
    with pytest.raises(StewardError, match=message):
        desk.use(rules)


def test_numbers():
    cells = ["1,234.50", "1.234,50", "1,234", "1.234", "1.234.567", "-$5", "2.5k", "12 %", "2026-01-01", "1.2.3", "n/a"]
    assert list(map(parse_number, cells)) == [1234.5, 1234.5, 1234, 1.234, 1234567, -5, 2500, 12, None, None, None]


def test_a_policy_does_not_change_who_has_changed_since_approval(desk):
    header = "id,first_name,last_name,email,phone,title\n"
    desk.load(header + "1,Ada,Quill,ada@tarn.example,,\n2,Ben,Orrel,ben@fen.example,,")
    ads = header + "1,Ada,Quill,ada@tarn.example,202-555-0143,\n2,Ben,Orrel,ben@fen.example,,"
    desk.load(ads, "ads")
    desk.use('[policies.A]\nsources = ["crm"]')
    desk.ws.review.approve(["crm:1", "crm:2"])
    desk.load(ads + "Buyer", "ads")
    for policy in (None, "A"):
        assert [row["first_name"] for row in desk.export("send-list", approved=True, policy=policy)] == ["Ada"]
