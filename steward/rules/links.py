"""The rules for linking people to accounts."""

from typing import Literal

from steward.rules.base import Model

TieBreak = Literal["customer", "opportunity", "country", "parent"]


class Links(Model):
    """The rules for linking people to accounts."""

    tie_breaks: list[TieBreak] = ["country"]
    """What chooses, in this order, among accounts that fit equally. All but the country are guesses."""
    name_alone: bool = False
    """Whether a name that only one account has is enough, with no domain or place to confirm it."""
