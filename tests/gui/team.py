"""Handing out and handing in as a person would."""

from pathlib import Path

from tests.gui.user import User


def start_handing_out(user: User, names: str = "") -> None:
    """From Review, as far as the shares."""
    user.button("More  ▾").click()
    user.pick("Hand out…")
    if user.dialog.windowTitle() == "What is your name?":
        user.click("Use this name")
    user.type(names)
    see_the_shares(user)


def see_the_shares(user: User) -> None:
    user.qtbot.waitUntil(lambda: not user.dialog.pause.isActive())
    user.wait()


def save_the_files(user: User, place: Path) -> None:
    see_the_shares(user)
    user.will_pick(place)
    user.click("Save")
    assert "Handed out" in user.sees()
    user.click("OK")


def hand_out(user: User, name: str, path: Path, count: int = 0) -> Path:
    start_handing_out(user, name)
    user.dialog.form.count.setValue(count)
    save_the_files(user, path)
    return path


def hand_in(user: User, *paths: Path) -> str:
    """Return what the preview said."""
    user.drop(*paths)
    preview = user.reads()
    user.click("Hand in")
    return preview


def go_to_item(user: User, words: str) -> None:
    user.page.review.search.clear()
    user.search(words)
