"""How the stand-in for HubSpot takes a batch, answers it, and refuses it."""

from tests.crm_stand_ins.hubspot_portal import Portal, iso
from tests.crm_stand_ins.server import Reply


def error(category, message, **more):
    return {
        "status": "error",
        "category": category,
        "message": message,
        "context": {},
        "errors": [],
        "links": {},
    } | more


class RefusedError(Exception):
    def __init__(self, message, status=400, category="VALIDATION_ERROR", **more):
        self.reply = Reply(status, error(category, message, **more))


def wants_archived(request):
    return request.query.get("archived") == "true"


def is_listed(record, archived):
    return not record.merged_into and bool(record.deleted_at) == archived


class Batches(Portal):
    def _batch(self, results, errors=(), status=200):
        body = {"status": "COMPLETE", "results": results, "startedAt": iso(self.now), "completedAt": iso(self.now)}
        return Reply(207, body | {"errors": errors, "numErrors": len(errors)}) if errors else Reply(status, body)

    def _inputs(self, request):
        if len(inputs := request.json["inputs"]) > 100:
            raise RefusedError("A batch takes at most 100 inputs.")
        return inputs

    def _find(self, kind, record_id, request):
        record = self.current(record_id)
        return record if record and record.kind == kind and is_listed(record, wants_archived(request)) else None
