"""An export's consent check starts from the entries, and reads only those whom they reach."""

from steward.workspace.lists import EntryOptions

PEOPLE = """
id,first_name,last_name,email,Email 2,Unsubscribed
1,Ana,Reyle,ana@alder.example,home@fen.example,
2,Boris,Moss,home@fen.example,,
3,Cleo,Tarn,cleo@\uff59ew.example,,
4,Dev,Okell,dev@larch.example,,dim diolch
5,Eli,Stroude,eli@birch.example,,
"""


def test_an_entry_reaches_other_holders_and_other_forms_of_an_address_and_nobody_else_is_read(desk):
    desk.load(PEOPLE, mapping={"Email 2": "email"})
    desk.ws.lists.add_text("ana@alder.example\ncleo@yew.example", EntryOptions("unsubscribe"))
    checks = desk.ws.lists.checks
    check = checks.for_export(desk.ws.entities.every(with_earlier=True), checks.campaign())
    assert list(check.coverage.people) == [1, 2, 3, 4]
    assert [row["first_name"] for row in desk.export("golden") if not row["suppressed"]] == ["Eli"]
    assert [row["first_name"] for row in desk.export("send-list")] == ["Eli"]
