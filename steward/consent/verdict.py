"""The answer to "may we write to them?"."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from steward.model.entries import ACCOUNT_UNKNOWN, HOLDS, MAY_WORK_THERE, NO_OPT_IN, PERMANENT, REASONS, UNKNOWN, Entry

MAY_HAVE_OPTED_OUT, NOT_MATCHED = "may be someone who opted out", "not matched yet"
INACTIVE, NO_ADDRESS = "inactive", "no usable address"
_UNCERTAIN_REASONS = (UNKNOWN, NO_OPT_IN, MAY_HAVE_OPTED_OUT, NOT_MATCHED, ACCOUNT_UNKNOWN, MAY_WORK_THERE)
_GRAVEST_FIRST = tuple(dict.fromkeys((*PERMANENT, *HOLDS, *REASONS, ACCOUNT_UNKNOWN, MAY_WORK_THERE)))


@dataclass(frozen=True)
class Verdict:
    """Whether someone may be written to and, if not, why."""

    reasons: tuple[str, ...] = ()
    """Why they must not be written to, the gravest first."""
    entries: tuple[Entry, ...] = ()
    """Those behind the reasons."""
    about_the_email: tuple[str, ...] = ()
    """Why their golden email must not be used, though they may have another."""

    @property
    def state(self) -> Literal["allowed", "blocked", "unknown"]:
        """Return "allowed" if there is no reason, "unknown" if every reason is uncertain, and otherwise "blocked"."""
        if not self.reasons:
            return "allowed"
        return "unknown" if all(reason in _UNCERTAIN_REASONS for reason in self.reasons) else "blocked"

    @property
    def in_words(self) -> str:
        """Return the verdict for a steward to read, as in "no (unsubscribe)"."""
        answer = {"allowed": "yes", "blocked": "no", "unknown": "not known"}[self.state]
        return f"{answer} ({', '.join(self.reasons)})" if self.reasons else answer

    @property
    def suppressed_reasons(self) -> list[str]:
        """Return the reasons that a `suppressed` column shows. A missing address is not one of them."""
        return [each for each in dict.fromkeys(self.reasons + self.about_the_email) if each != NO_ADDRESS]


def reasons_in(entries: Iterable[Entry], among: Iterable[str] = _GRAVEST_FIRST) -> list[str]:
    """Return the entries' reasons, the gravest first."""
    found = {entry.reason for entry in entries}
    return [reason for reason in among if reason in found]


def explained(entry: Entry) -> str:
    """Return an entry's reason with where it comes from."""
    reason = f"{entry.reason} ({entry.tie})" if entry.tie else entry.reason
    if entry.cells and not (entry.id and entry.is_permanent):
        return f"{reason}: {', '.join(map(str, entry.cells))} in {entry.origin}"
    return f"{reason}: {entry.value} on “{entry.list}” since {entry.date}"
