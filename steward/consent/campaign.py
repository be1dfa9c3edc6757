"""Which entries count for one mailing."""

from dataclasses import dataclass
from datetime import date, timedelta

from steward.model.entries import Entry


@dataclass(frozen=True)
class Campaign:
    """The settings of one mailing. None of them sets aside a permanent entry, or a value that is not understood."""

    today: date
    contacted_days: int
    include_customers: bool = False
    owner: str | None = None
    """Whose open opportunities may be written to."""
    covers_families: bool = False
    """Whether an account's standing passes to every company under its ultimate parent."""

    def heeds(self, entry: Entry) -> bool:
        """Return whether an entry counts for this mailing."""
        if entry.is_lasting:
            return True
        if "" < entry.expires < self.today.isoformat():
            return False
        if entry.reason == "contacted":
            return self.contacted_days > 0 and entry.date >= (self.today - timedelta(self.contacted_days)).isoformat()
        if entry.reason == "opportunity":
            return not (self.owner and entry.owner.casefold() == self.owner.strip().casefold())
        return not (entry.reason == "customer" and self.include_customers)
