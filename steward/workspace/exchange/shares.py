"""What to hand out, and to whom."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from steward.rules.filters import Filter
from steward.support.wording import counted, joined

_LONGEST_NAME = 60


@dataclass(frozen=True)
class Choice:
    """Which of the free review items, and questions about links, to hand out."""

    count: int | None = None
    """At most this many for each recipient, the most useful first."""
    items: Collection[int] | None = None
    questions: Collection[int] | None = None
    """Given either, only those are handed out."""
    where: Filter = field(default_factory=dict)
    segment: str | None = None
    """An item passes a filter or a segment if any of its entities does."""
    every_kind: bool = False
    """Whether the other kinds' items go too. They never pass a filter."""
    duplicates: bool = True
    links: bool = False
    waiting: bool = False
    """Whether each also gets what waits for them: decisions that need their second approval, and questions."""
    overlap: float = 0.0
    """Each share grows by this part of its size, drawn at random from what others get or hold."""
    overlap_with: str | None = None
    seed: int | None = None


@dataclass(frozen=True)
class Share:
    """What one recipient is to get."""

    to: str
    items: tuple[int, ...]
    questions: tuple[int, ...] = ()
    overlapping: int = 0
    """How many of these someone else has too."""
    records: int = 0
    waiting: tuple[tuple[int, ...], ...] = ()
    """The entities of each decision or question that waits for them, other than in their items. Nobody holds these."""

    @property
    def size(self) -> int:
        """Return the number of things to look at."""
        return len(self.items) + len(self.questions) + len(self.waiting)

    @property
    def file_name(self) -> str:
        """Return a name for its file that any system allows."""
        words = re.sub(r"[^\w@'-]+", " ", self.to)[:_LONGEST_NAME].strip()
        return f"Hand-out for {words or 'a steward'}.steward"


@dataclass(frozen=True)
class HandOutPlan:
    """Who would get what, and what would stay behind."""

    shares: list[Share]
    free: int
    """The items and questions that nobody holds, chosen or not."""
    held: int
    clashing: int
    """Items with an open clash, which are settled in the main workspace."""
    unassigned: int = 0
    """Those with no value in the column."""

    @property
    def summary(self) -> str:
        """Return what would be handed out and left, in a few sentences."""
        shares = [
            f"{described(len(each.items), len(each.questions), len(each.waiting))} to {each.to}" for each in self.shares
        ]
        left = {
            "Already handed out": self.held,
            "With a clash to settle here": self.clashing,
            "With no value in that column": self.unassigned,
        }
        first = f"Hands {joined(shares, 10)}." if shares else "There is nothing to hand out."
        return " ".join([first, *(f"{why}: {count:,}." for why, count in left.items() if count)])


def described(items: int, questions: int, waiting: int = 0) -> str:
    """Return the numbers of items, of questions about links, and of what waits for a recipient, in words."""
    about_links = [f"{counted(questions, 'question')} about links"] * bool(questions)
    to_check = [f"{counted(waiting, 'thing')} to approve or answer"] * bool(waiting)
    return joined([counted(items, "item")] * bool(items or not (questions or waiting)) + about_links + to_check)


def names_in(text: str) -> list[str]:
    """Return the recipients that a text names, between commas or semicolons."""
    return [name for each in text.replace(";", ",").split(",") if (name := each.strip())]
