"""The manual's pages: which there are, how they are grouped, and where their links lead."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from PySide6.QtGui import QTextBlock, QTextDocument

from steward.support.data_files import manual_path

_FOR_PROGRAMMERS = {"api", "architecture"}
_MARKDOWN = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML


class Place(NamedTuple):
    """A page, named as its file is without ".md", and perhaps a heading in it."""

    page: str
    anchor: str = ""


@cache
def titles() -> dict[str, str]:
    """Return the title of each page that is shown."""
    paths = sorted(path for path in manual_path("").glob("*.md") if path.stem not in _FOR_PROGRAMMERS)
    return {path.stem: path.read_text("utf-8").partition("\n")[0].lstrip("# ") for path in paths}


def grouped(readme: str) -> dict[str, dict[str, str]]:
    """Return every page's short name under its group, as the README's table of pages has them."""
    groups, left = {}, dict(titles())
    for group, links in re.findall(r"^\| (.+?) \| (.+) \|$", readme, re.MULTILINE):
        named = re.findall(r"\[([^]]+)\]\(docs/([\w-]+)\.md\)", links)
        if pages := {page: name for name, page in named if left.pop(page, None)}:
            groups[group] = pages
    return groups | ({"More": left} if left else {})


def linked_place(link: str, from_page: str) -> Place | None:
    """Return where a link leads, or None if that is not in the manual."""
    file, _, anchor = link.partition("#")
    page = file.removesuffix(".md") or from_page
    return Place(page, anchor) if page in titles() else None


def read_into(document: QTextDocument, page: str) -> None:
    document.setMarkdown(manual_path(f"{page}.md").read_text("utf-8"), _MARKDOWN)


def blocks_of(document: QTextDocument) -> Iterator[QTextBlock]:
    """Yield each paragraph, heading, line of code and table cell."""
    return map(document.findBlockByNumber, range(document.blockCount()))


def anchor_of(block: QTextBlock) -> str:
    """Return the name by which links know a heading, or "" for any other block."""
    is_heading = block.blockFormat().headingLevel()
    return re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-") if is_heading else ""
