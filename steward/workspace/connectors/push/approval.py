"""Whether a person approved a merge. Every push asks here, and nowhere else."""

from collections import defaultdict
from collections.abc import Collection
from enum import Enum

from steward.model.decisions import Judgement, Verdict, group_numbers
from steward.model.outbox import WhichMerges
from steward.workspace.exports.table import Request


class Approval(Enum):
    """Who said that two records are one. Each value has the choices of merges that include it."""

    PERSON = ("approved", "bulk", "all")
    BULK = ("bulk", "all")
    MATCHER = ("all",)

    def is_among(self, merges: WhichMerges) -> bool:
        """Return whether such a merge is to be sent."""
        return merges in self.value


class Approvals:
    """The judgements in force on some records, or on all, and which of them wait for a second steward."""

    def __init__(self, request: Request, records: Collection[int] | None = None) -> None:
        store, self._awaiting = request.store, request.second.held(records)
        self._single = {each.id for each in store.log.judgements_made_singly(records)}
        self._newest_first: dict[int, list[Judgement]] = defaultdict(list)
        for judgement in reversed(store.log.judgements(records)):
            for record in judgement.records if judgement.verdict != Verdict.LATER else ():
                self._newest_first[record].append(judgement)

    def awaits_a_second(self, entity: int) -> bool:
        """Return whether a decision on an entity needs another steward's approval before it goes to a CRM."""
        return entity in self._awaiting

    def of(self, one: int, other: int) -> Approval:
        """Return who vouches for two records of one entity. Nobody vouches for a record that joined it later."""
        found = Approval.MATCHER
        for judgement in self._newest_first.get(one, ()):
            groups = group_numbers(judgement.groups)
            if other in groups and groups[one] != groups[other]:
                break  # what was said before that was overturned
            if other in groups and judgement.verdict == Verdict.PARTITION:
                if judgement.id in self._single:
                    return Approval.PERSON
                found = Approval.BULK
        return found
