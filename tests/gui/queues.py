"""Moving about under Review as a person would."""

from tests.desk import read_csv
from tests.gui.user import User


def choose_queue(user: User, name: str) -> None:
    user.choose(user.page.review.chooser, name)


def pick_more(user: User, text: str) -> None:
    user.page.review.more.click()
    user.pick(text)


def export_queue(user: User) -> list[dict[str, str]]:
    path = user.folder / "out.csv"
    user.will_pick(path)
    pick_more(user, "Export the whole list…")
    user.click("OK")
    return read_csv(path)
