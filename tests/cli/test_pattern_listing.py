from tests.alike import RULES, WORDS, pairs
from tests.desk import Desk


def test_the_groups_are_listed(steward, tmp_path):
    with Desk(tmp_path) as desk:
        desk.load(pairs(12), match=False)
        desk.use(RULES)
    assert steward("patterns", "test.steward", "--json") == [{"items": 12, "likelihood": "", "pattern": WORDS}]
    assert steward("patterns", "test.steward").endswith("12 of 12 items are in a group.\n")
