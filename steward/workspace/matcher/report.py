"""What a match did."""

from dataclasses import dataclass, field

import numpy as np

from steward.matching.columns import distinct
from steward.model.entities import Status
from steward.model.entity_links import LinkCounts
from steward.model.kinds import load_kind
from steward.model.memberships import STATUSES, Memberships, Numbers
from steward.model.records import entity_id
from steward.support.wording import counted

JOINED_BY_ID, NOT_TRUSTED = "joined by id", "id not trusted"
_CHANGES = {
    "new": "new",
    "grown": "gained records",
    "merged": "merged",
    "separated": "separated",
    "in doubt": "now in doubt",
    JOINED_BY_ID: "joined by a CRM's own id",
    NOT_TRUSTED: "with a CRM id that was not trusted",
}
"""By its key in `MatchReport.changes`, the words that follow the number of people or companies with each change."""


@dataclass
class MatchReport:
    """What a match did, and how many records, entities and review items there are after it."""

    records: int
    scored: int
    refit: str
    """Why the model was fitted anew, or "" if only new and changed records were scored."""
    entities: int
    review_items: int
    changes: dict[str, list[str]] = field(default_factory=dict)
    """Entity ids by what happened: new, grown (gained new records), merged, separated, in doubt, and so on."""
    notes: list[str] = field(default_factory=list)
    kind: str = ""
    """The name of the kind that these figures are about."""
    other_kinds: list["MatchReport"] = field(default_factory=list)
    """The reports on the workspace's other kinds of record."""
    links: dict[str, int] = field(default_factory=dict)
    """The whole workspace's `LinkCounts`, if it has links or could have."""

    @property
    def outcome(self) -> str:
        """Return how many people or companies the records make, and how many questions are open, as a sentence."""
        nouns = (self.kind, load_kind(self.kind).plural) if self.kind else ("golden record", "")
        make = "makes" if self.records == 1 else "make"
        return (
            f"{counted(self.records, 'record')} {make} {counted(self.entities, *nouns)}, with "
            f"{counted(self.review_items, 'item')} to review."
        )

    @property
    def summary(self) -> str:
        """Return `outcome`, and then the number of each change."""
        changes = [self.counted_change(name) for name in _CHANGES if name in self.changes]
        own = f"Changes: {', '.join(changes)}." if changes else "Nothing moved."
        return " ".join([self.outcome, own, *(each.summary for each in self.other_kinds), self.about_links]).strip()

    @property
    def about_links(self) -> str:
        """Return a sentence on how many links there are and how many are to be reviewed, or "" if there are none."""
        counts = LinkCounts(**self.links)
        said = {
            f"{counted(counts.works_at, 'person', 'people')} with an account": counts.works_at,
            f"{counted(counts.child_of, 'company', 'companies')} with a parent": counts.child_of,
            f"{counts.questions:,} to review": counts.questions,
        }
        return f"Links: {', '.join(filter(said.get, said))}." if any(said.values()) else ""

    def counted_change(self, change: str) -> str:
        """Return how many had one of the `changes`, as in "12 gained records"."""
        return f"{len(self.changes[change]):,} {_CHANGES[change]}"


def changes_between(before: Memberships, after: Memberships, newcomers: Numbers) -> dict[str, list[str]]:
    """Return `MatchReport.changes`, given the entities of the same records before and after a match."""
    size = int(after.record.max(initial=0)) + 1
    known = np.isin(before.record, newcomers, invert=True)
    now, was = np.divmod(distinct(after.entity[known] * size + before.entity[known]), size)
    origins, parts = np.bincount(now, minlength=size), np.bincount(was, minlength=size)
    gained = np.bincount(after.entity[~known], minlength=size)
    in_review = STATUSES.index(Status.REVIEW)
    asked_now, asked_before = (
        np.bincount(after.entity, each, size)
        for each in (after.status == in_review, known & (before.status == in_review))
    )
    happened = {
        "new": (origins == 0) & (gained > 0),
        "grown": (origins > 0) & (gained > 0),
        "merged": origins > 1,
        "separated": np.bincount(now, parts[was] > 1, size) > 0,
        "in doubt": (asked_now > 0) & (asked_before == 0),
    }
    found = {name: list(map(entity_id, np.flatnonzero(holds).tolist())) for name, holds in happened.items()}
    return {name: ids for name, ids in found.items() if ids}
