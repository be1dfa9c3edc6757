from tests.consent.test_accounts import load
from tests.consent.test_places import ACCOUNTS, FAMILIES, STAFF
from tests.gui.user import User


def names(user: User) -> list[str]:
    return [row["first_name"] for row in user.export()]


def test_a_send_list_is_limited_for_each_account(user: User, desk) -> None:
    desk.load(ACCOUNTS, "accounts", match=False)
    desk.load(STAFF, "contacts")
    user.open(desk.ws.path)
    user.press("Ctrl+6")
    user.click("More options")
    assert "household" not in user.sees()
    user.page.export.options.limits.per_account.setValue(1)
    user.wait()
    assert "− 2 Over the limit for the account" in user.reads()
    assert names(user) == ["Cleo", "Edith", "Farid", "Greta"]
    user.click("See who is left out")
    assert [row["account"] for row in user.export("left.csv")] == ["Larkmoor"] * 3


def test_a_send_list_takes_one_for_each_household(user: User, desk) -> None:
    desk.load(FAMILIES)
    user.open(desk.ws.path)
    user.press("Ctrl+6")
    user.click("More options")
    assert "for each account" not in user.sees()
    user.click("One person for each household")
    user.click("Repeat shared email addresses")
    assert names(user) == ["Ada", "Cleo", "Dov"]


def test_an_account_is_made_to_cover_its_family(user: User, desk) -> None:
    load(desk)
    user.open(desk.ws.path)
    user.press("Ctrl+4")
    user.click("A suppressed account covers its whole family")
    assert user.button("A suppressed account covers its whole family").isChecked()
    user.press("Ctrl+6")
    assert names(user) == ["Bram"]
