"""A contact's primary company and a company's parent, which HubSpot keeps as associations."""

from collections.abc import Collection, Iterable, Mapping

from steward.model.crm import Refusal
from steward.remote.crm.client import CrmError, LostAnswerError
from steward.remote.crm.hubspot.api import Api, Call, Json, next_page
from steward.remote.crm.hubspot.batch_writes import BatchWrite
from steward.remote.crm.hubspot.objects import API_VERSION, COMPANIES, ObjectType
from steward.remote.crm.hubspot.records import batches, is_an_id, results_of, rows_by_id, why_not_live
from steward.support.errors import CancelledError

_HUBSPOTS_OWN = "HUBSPOT_DEFINED"

Label = tuple[str, int]
"""The category and the number of a type of association."""
Associations = dict[str, set[Label]]
"""One record's labels for each company, by the company's id."""


class Links:
    """The links from one type of object to companies. A record's other companies and labels are left as they are."""

    def __init__(self, api: Api, kind: ObjectType) -> None:
        self._api, self._kind = api, kind
        self._path = f"/crm/associations/{API_VERSION}/{kind.plural}/{COMPANIES.plural}/batch"
        self._link, self._plain = (_HUBSPOTS_OWN, kind.link_type), (_HUBSPOTS_OWN, kind.plain_link_type)

    def of(self, ids: Collection[str]) -> dict[str, str]:
        """Return each record's primary company or parent, or "" for none."""
        return {each: self._linked(companies) for each, companies in self._associations(ids).items()}

    def change(self, targets: Mapping[str, str]) -> dict[str, Refusal]:
        """Link each record to a company, or to none, and return the refusals by id."""
        refusals = self._not_possible(targets)
        held = self._associations([each for each in targets if each not in refusals])
        before = {each: linked for each in held if (linked := self._linked(held[each])) != targets[each]}
        # A new primary company takes the old one's place, but a company must leave its parent first.
        leaving = {each: old for each, old in before.items() if old and (self._kind is COMPANIES or not targets[each])}
        refusals |= self._remove(leaving, held)
        left = {each: old for each, old in leaving.items() if each not in refusals}
        try:
            refusals |= self._add(
                {each: targets[each] for each in before if targets[each] and each not in refusals}, held
            )
            is_whole = not self._add({each: old for each, old in left.items() if each in refusals}, held)
        except (CrmError, CancelledError):
            if not left:
                raise
            is_whole = False
        if not is_whole:
            raise LostAnswerError("HubSpot stopped partway through changing links. Some may have been removed.")
        return refusals

    def _not_possible(self, targets: Mapping[str, str]) -> dict[str, Refusal]:
        rows, companies = rows_by_id(self._api, self._kind, targets), rows_by_id(self._api, COMPANIES, targets.values())
        reasons = {
            each: why_not_live(self._kind, each, rows.get(each))
            or (target and why_not_live(COMPANIES, target, companies.get(target)))
            for each, target in targets.items()
        }
        return {each: Refusal(why) for each, why in reasons.items() if why}

    def _add(self, targets: Mapping[str, str], held: Mapping[str, Associations]) -> dict[str, Refusal]:
        # The labels that are sent replace those that the pair has.
        inputs = {each: _input(each, to, {self._link, *held[each].get(to, ())}) for each, to in targets.items()}
        return BatchWrite(self._api, f"{self._path}/create", self._kind.write_scope, "fromObjectId").send(inputs)

    def _remove(self, targets: Mapping[str, str], held: Mapping[str, Associations]) -> dict[str, Refusal]:
        # Removing the plain association removes every label, so it stays if the pair has any other.
        own = {self._link, self._plain}
        inputs = {
            each: _input(each, to, held[each][to] if held[each][to] <= own else [self._link])
            for each, to in targets.items()
        }
        path = f"{self._path}/labels/archive"
        return BatchWrite(self._api, path, self._kind.write_scope, "fromObjectId").send(inputs)

    def _linked(self, companies: Associations) -> str:
        return next((company for company, labels in companies.items() if self._link in labels), "")

    def _associations(self, ids: Collection[str]) -> dict[str, Associations]:
        found: dict[str, Associations] = {each: {} for each in ids}
        for inputs in batches({"id": each} for each in found if is_an_id(each)):
            while inputs:
                call = Call(f"{self._path}/read", self._kind.read_scope, {"inputs": inputs})
                pages = self._api.read(call, lambda answer: list(map(_page, results_of(answer))))
                inputs = [{"id": each, "after": after} for each, _, after in pages if after]
                for each, companies, _ in pages:
                    found.get(each, {}).update(companies)
        return found


def _page(result: Json) -> tuple[str, Associations, str]:
    """Return a record's id, some of its associations, and where the rest start."""
    companies = {
        str(each["toObjectId"]): {(label["category"], int(label["typeId"])) for label in each["associationTypes"]}
        for each in result["to"]
    }
    return str(result["from"]["id"]), companies, next_page(result)


def _input(record_id: str, company: str, labels: Iterable[Label]) -> Json:
    types = [{"associationCategory": category, "associationTypeId": number} for category, number in sorted(labels)]
    return {"from": {"id": record_id}, "to": {"id": company}, "types": types}
