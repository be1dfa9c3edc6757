"""The stand-in's answers to HubSpot's calls on associations."""

from tests.crm_stand_ins.hubspot_batches import Batches, error
from tests.crm_stand_ins.hubspot_portal import COMPANY, LINK, PLAIN
from tests.crm_stand_ins.server import Reply


class Associations(Batches):
    links_in_a_page = 500

    def _read_links(self, request, kind):
        results, errors = [], []
        for each in self._inputs(request):
            record, start = self.records.get(each["id"]), int(each.get("after", 0))
            if not record or not record.is_live or not record.companies:
                errors.append(error("OBJECT_NOT_FOUND", "No company.", context={"fromObjectId": [each["id"]]}))
                continue
            end = start + self.links_in_a_page
            to = [
                {"toObjectId": company, "associationTypes": [{"category": a, "typeId": b} for a, b in sorted(labels)]}
                for company, labels in list(record.companies.items())[start:end]
            ]
            paging = {"paging": {"next": {"after": str(end)}}} if end < len(record.companies) else {}
            results.append({"from": {"id": record.id}, "to": to} | paging)
        return self._batch(results, errors)

    def _add_links(self, request, kind):
        results, errors = [], []
        for record_id, company, labels in map(_link, self._inputs(request)):
            record = self._find(kind, record_id, request)
            if not record or not self._find("companies", company, request):
                problem = "One or more associations are invalid"
            elif kind == "companies" and record[COMPANY[kind]] not in ("", company):
                problem = "A company can have only one parent."
            elif kind == "companies" and self._is_under(company, record.id):
                problem = "The association would make a cycle."
            else:
                record.companies[company] = labels | {PLAIN[kind]}
                if LINK[kind] in labels:
                    self.link(record.id, company)
                types = {"fromObjectTypeId": "0-1" if kind == "contacts" else "0-2", "toObjectTypeId": "0-2"}
                results.append({"fromObjectId": record_id, "toObjectId": company, "labels": []} | types)
                continue
            errors.append(error("VALIDATION_ERROR", problem))
        return self._batch(results, errors, 201)

    def _is_under(self, company, top):
        return bool(company) and (company == top or self._is_under(self.records[company][COMPANY["companies"]], top))

    def _remove_links(self, request, kind):
        for record_id, company, labels in map(_link, self._inputs(request)):
            record = self.records[record_id]
            if record[COMPANY[kind]] == company and labels & {LINK[kind], PLAIN[kind]}:
                self.link(record_id, "")
            record.companies.get(company, set()).difference_update(labels)
            if PLAIN[kind] in labels:
                record.companies.pop(company, None)
        return Reply(204)


def _link(given):
    labels = {(each["associationCategory"], each["associationTypeId"]) for each in given["types"]}
    return given["from"]["id"], given["to"]["id"], labels
