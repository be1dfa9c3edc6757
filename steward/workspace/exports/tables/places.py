"""Who gets the places on a send list, where several people share an address, an account or a home."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from steward.consent.places import ACCOUNT_IS_FULL, HOUSEHOLD_IS_FULL, Limit, Places, Refusal
from steward.model.entities import Status
from steward.model.golden_rows import GoldenBatch
from steward.standardise.titles import seniority
from steward.support.data_files import resource_toml
from steward.support.errors import StewardError
from steward.workspace.exports.table import Request

WHO_IS_TAKEN = "The most senior job title is taken first, then someone approved, then whoever was imported first."
Candidates = tuple[GoldenBatch, Sequence[str]]
"""A batch with the addresses that would go out, and why each row is left out, or ""."""


class Choice:
    """Chooses among those who may be mailed. Raises `StewardError` for a limit that the workspace cannot apply.

    With a limit, it first goes through `read_ahead` to rank everyone. With none, the oldest id keeps an address.
    """

    def __init__(self, request: Request, read_ahead: Callable[[], Iterable[Candidates]]) -> None:
        limits = _limits(request)
        self._places = Places(limits, request.options.repeat_addresses)
        self._ranked = self._by_rank(read_ahead()) if limits else None

    def refusals_in(self, batch: GoldenBatch, reasons: Sequence[str]) -> dict[int, Refusal]:
        """Return, by position, the rows that have no reason to be left out but get no place. Give each batch once."""
        if self._ranked is not None:
            return {at: self._ranked[each] for at, each in enumerate(batch.entities) if each in self._ranked}
        rows = enumerate(zip(reasons, batch.entities, batch.column("email"), strict=True))
        ask = self._places.ask
        return {at: refusal for at, (why, entity, email) in rows if not why and (refusal := ask(entity, (), email))}

    def _by_rank(self, batches: Iterable[Candidates]) -> dict[int, Refusal]:
        """Return, by entity, those who get no place when they ask in the order of `WHO_IS_TAKEN`."""
        levels = {level: rank for rank, level in enumerate([*resource_toml("words/roles")["seniority"], ""])}
        waiting = sorted(
            (levels[seniority(title)], status != Status.APPROVED, entity, members, email)
            for batch in (each.without(reasons) for each, reasons in batches)
            for title, email, status, entity, members in zip(
                batch.column("title"), batch.column("email"), batch.statuses, batch.entities, batch.members, strict=True
            )
        )
        asked = ((entity, self._places.ask(entity, members, email)) for _, _, entity, members, email in waiting)
        return {entity: refusal for entity, refusal in asked if refusal}


def _limits(request: Request) -> list[Limit]:
    options, lists, limits = request.options, request.lists, []
    if (options.per_account or options.one_per_household) and not request.core.kind.is_of_people:
        raise StewardError("Only a send list of people can be limited for each account or household.")
    if options.per_account:
        if not lists.checks.accounts.are_possible():
            raise StewardError("There are no companies here, so nobody has an account. Import your accounts first.")
        limits.append(
            Limit(options.per_account, by_record(request, request.entities.links.accounts()), ACCOUNT_IS_FULL)
        )
    if options.one_per_household:
        homes = {person: each[0] for each in lists.households.every(request.progress) for person in each}
        limits.append(Limit(1, by_record(request, homes), HOUSEHOLD_IS_FULL))
    return limits


def by_record(request: Request, groups: Mapping[int, int]) -> dict[int, int]:
    """Return the groups of some entities under each of their records, by which a frozen copy's rows are known too."""
    return {record: groups[each.id] for each in request.store.derived.entities(groups) for record in each.members}
