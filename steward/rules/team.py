"""The rules for several stewards."""

from typing import Literal

from steward.rules.base import Model

Checked = Literal["customers", "crm", "all"]


class Team(Model):
    """The rules for several stewards."""

    second_approval: list[Checked] = []
    """The decisions that count as approved only once another steward agrees. One needs to fit only one of these."""
