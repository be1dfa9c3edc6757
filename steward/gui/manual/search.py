"""Finding words in all of the manual's pages."""

import re
from functools import cache
from typing import NamedTuple

from PySide6.QtGui import QTextDocument

from steward.gui.manual.pages import Place, anchor_of, blocks_of, read_into, titles


class Section(NamedTuple):
    """A heading, and the text from it to the next."""

    place: Place
    heading: str
    lines: list[str]


def word_patterns(query: str) -> list[re.Pattern[str]]:
    """Return a pattern for each word of a search. The beginning of a word is enough."""
    return [re.compile(rf"\b{word}", re.IGNORECASE) for word in re.findall(r"\w+", query)]


def search(query: str) -> list[Section]:
    """Return the sections that hold every word: first those headed by them, then those that use them most."""
    patterns, scored = word_patterns(query), []
    for section in _sections():
        text = " ".join(section.lines)
        counts = [len(pattern.findall(text)) for pattern in patterns]
        if counts and all(counts):
            headings = section.heading, titles()[section.place.page]
            in_headings = sum(bool(pattern.search(heading)) for pattern in patterns for heading in headings)
            scored.append(((in_headings, min(counts)), section))
    return [section for _, section in sorted(scored, key=lambda each: each[0], reverse=True)]


@cache
def _sections() -> list[Section]:
    sections, document = [], QTextDocument()
    for page in titles():
        read_into(document, page)
        for block in blocks_of(document):
            if anchor := anchor_of(block):
                sections.append(Section(Place(page, anchor), block.text(), []))
            sections[-1].lines.append(block.text())
    return sections
