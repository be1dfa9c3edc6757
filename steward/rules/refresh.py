"""The rules for how often values should be checked again."""

from typing import Literal

from steward.rules.base import Model, Named

Cadence = Literal["weekly", "monthly", "quarterly", "six_months", "never"]
DAYS = {"weekly": 7, "monthly": 30, "quarterly": 91, "six_months": 182}


class Refresh(Model):
    """When a value is due to be checked again."""

    every: dict[str, Cadence] = {"email": "quarterly", "phone": "six_months", "company": "six_months"}
    """By field. A field that is not named is never due."""
    email_on_bounce: bool = True
    title_on_job_change: bool = True

    def named_fields(self) -> Named:
        """Return (key, field) for each field that these rules name."""
        return [("every", field) for field in self.every]
