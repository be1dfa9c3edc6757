"""The manual under Help."""

import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence, QTextDocument
from PySide6.QtWidgets import QApplication

from steward.gui.manual import show_manual
from steward.gui.manual.pages import Place, anchor_of, blocks_of, grouped, linked_place, titles
from steward.gui.manual.search import search
from steward.gui.manual.styling import runs_of
from steward.gui.theme import DARK, LIGHT

ROOT = Path(__file__).parents[2]


@pytest.fixture
def manual(user, qtbot):
    shown = show_manual(user.window)
    qtbot.waitUntil(shown.isActiveWindow)
    return shown


@pytest.fixture
def press(qtbot):
    return lambda *keys: [qtbot.keySequence(QApplication.focusWidget(), QKeySequence(key)) for key in keys]


def at_the_top(manual):
    return manual.page.document().findBlockByNumber(manual.page.position)


def links_in(manual):
    return [look for _, look in runs_of(manual.page.document()) if look.isAnchor()]


def pictures_in(manual):
    return [look.toImageFormat() for _, look in runs_of(manual.page.document()) if look.isImageFormat()]


def test_the_contents_follow_the_readme_and_hold_every_page_once():
    groups = grouped((ROOT / "README.md").read_text("utf-8"))
    assert "guide" in next(iter(groups.values())) and len(groups) > 3
    assert sorted(page for pages in groups.values() for page in pages) == sorted(titles())
    assert "architecture" not in titles()
    assert grouped("| Start | [Begin here](docs/guide.md) |")["More"].keys() == titles().keys() - {"guide"}


def test_every_link_leads_to_a_heading_and_every_picture_fits(manual):
    places, links = set(), set()
    for page in titles():
        manual.go_to(Place(page))
        places |= {Place(page, anchor_of(block)) for block in blocks_of(manual.page.document())}
        links |= {linked_place(look.anchorHref(), page) for look in links_in(manual)}
        pictures = pictures_in(manual)
        assert len(pictures) == len(re.findall(r"!\[", (ROOT / "docs" / f"{page}.md").read_text("utf-8")))
        assert all(0 < each.width() < manual.page.viewport().width() and each.height() for each in pictures)
    assert len(links) > 50 and links - places == set()


@pytest.mark.parametrize(
    "link", ["../CHANGELOG.md", "architecture.md#speed", "examples/x.py", "https://crm.example/guide.md"]
)
def test_a_link_out_of_the_manual_leads_nowhere(link):
    assert linked_place(link, "guide") is None


def test_a_page_can_load_nothing(manual):
    picture = QUrl.fromLocalFile(ROOT / "docs" / "images" / "table.png")
    assert manual.page.loadResource(QTextDocument.ResourceType.ImageResource.value, picture) is None


def test_following_a_link_and_coming_back_by_keyboard(manual, press):
    manual.go_to(Place("guide", anchor_of([each for each in blocks_of(manual.page.document()) if anchor_of(each)][1])))
    left_at = manual.page.position
    press("Tab")
    wanted = linked_place(manual.page.textCursor().charFormat().anchorHref(), "guide")
    assert manual.page.textCursor().blockNumber() > left_at > 0
    press("Return")
    assert manual.page.name == wanted.page != "guide"
    assert not wanted.anchor or anchor_of(at_the_top(manual)) == wanted.anchor
    assert manual.windowTitle().startswith(titles()[wanted.page])
    press("Alt+Left")
    assert (manual.page.name, manual.page.position) == ("guide", left_at)
    press("Alt+Right")
    assert manual.page.name == wanted.page and not manual.forward.isEnabled()


def test_searching_by_keyboard(manual, press, qtbot):
    press("Ctrl+F")
    qtbot.keyClicks(manual.search, "ERAS pers")
    press("Return")
    assert manual.page.name == "erasure"
    assert {mark.cursor.selectedText().lower() for mark in manual.page.extraSelections()} == {"eras", "pers"}
    press("Esc")
    assert manual.isVisible() and not manual.search.text() and not manual.page.extraSelections()
    assert manual.contents.currentItem().data(0, Qt.ItemDataRole.UserRole) == ["erasure", ""]
    press("Esc")
    assert not manual.isVisible()


def test_a_search_that_finds_nothing_says_so(manual, press, qtbot):
    assert search("(*[\\") == []
    press("Ctrl+F")
    qtbot.keyClicks(manual.search, "zzyzx")
    press("Return")
    assert manual.found.text().startswith("Nothing has") and manual.page.name == "guide"


def test_it_keeps_its_place_through_a_new_size_and_theme(manual, user, qtbot):
    manual.page.scroll_to(12)
    manual.resize(700, 500)
    qtbot.waitUntil(lambda: pictures_in(manual)[0].width() < manual.page.viewport().width() < 450)
    for name, theme in (("dark", DARK), ("light", LIGHT)):
        user.window.set_appearance(name)
        qtbot.waitUntil(lambda theme=theme: links_in(manual)[0].foreground().color().name() == theme.accent_text)
    assert manual.page.position == 12


def test_there_is_one_window_which_opens_at_a_heading(manual, user):
    assert show_manual(user.window, "glossary#source") is manual
    assert at_the_top(manual).text() == "Source"


def test_letters_pressed_in_the_manual_decide_nothing(reviewer, qtbot, press):
    before = reviewer.workspace.revision()
    qtbot.waitUntil(show_manual(reviewer.window).isActiveWindow)
    press("A", "N")
    reviewer.wait()
    assert reviewer.workspace.revision() == before
