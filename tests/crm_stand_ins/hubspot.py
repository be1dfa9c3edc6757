"""A stand-in for HubSpot's API, written from its guides. `Portal` has what a test can do behind Steward's back."""

import json
import operator
import re
from bisect import bisect_left
from datetime import timedelta
from email.utils import format_datetime
from itertools import islice
from urllib.parse import unquote

from steward.model.crm import CrmAddress
from tests.crm_stand_ins.hubspot_associations import Associations
from tests.crm_stand_ins.hubspot_batches import RefusedError, error, is_listed, wants_archived
from tests.crm_stand_ins.hubspot_portal import ADDRESS, CHANGED_AT, iso
from tests.crm_stand_ins.server import Reply, StandIn

OBJECTS = r"/crm/objects/2026-03/(contacts|companies)"
LINKS = r"/crm/associations/2026-03/(contacts|companies)/companies/batch"
STATUS = r"/communication-preferences/2026-03/statuses/([^/]+)/unsubscribe-all"
READ, WRITE = "crm.objects.{}.read", "crm.objects.{}.write"
ROUTES = [
    (r"GET /account-info/2026-03/details", "_details", ""),
    (r"GET /crm/properties/2026-03/(contacts|companies)", "_list_properties", READ),
    (r"GET /crm/owners/2026-03", "_list_owners", "crm.objects.owners.read"),
    (rf"GET {OBJECTS}", "_list", READ),
    (rf"POST {OBJECTS}/search", "_search", READ),
    (rf"POST {OBJECTS}/batch/read", "_read", READ),
    (rf"POST {OBJECTS}/batch/update", "_update", WRITE),
    (rf"POST {OBJECTS}/merge", "_merge", WRITE),
    (rf"POST {LINKS}/read", "_read_links", READ),
    (rf"POST {LINKS}/create", "_add_links", WRITE),
    (rf"POST {LINKS}/labels/archive", "_remove_links", WRITE),
    (rf"GET {STATUS}", "_status", "subscriptions-status-read"),
    (rf"POST {STATUS}", "_unsubscribe", "subscriptions-status-write"),
]
COMPARISONS = {"EQ": operator.eq, "GT": operator.gt, "GTE": operator.ge}


def is_write(request):
    """Return whether a request can change the portal."""
    return request.method != "GET" and not request.path.endswith(("/read", "/search"))


class HubSpot(StandIn, Associations):
    def __init__(self, portal_id=24680, token="pat-na1-invented-key"):
        StandIn.__init__(self)
        Associations.__init__(self)
        self.portal_id, self.token, self.account_type = portal_id, token, "STANDARD"
        self.missing_scopes = set()
        self.daily_limit, self.used_today = 250_000, 0
        self.limit_in_ten_seconds = None
        """Set it, and make pauses call `wait`, to have both this and the limit on searches enforced."""
        self.empty = None
        """What it gives for an empty property."""
        self.search_lag = timedelta()
        self._calls, self._searches = [], []

    def address(self, name="hubspot"):
        return CrmAddress(name, "hubspot", self.url, str(self.portal_id))

    def answer(self, request):
        try:
            reply = self._route(request)
        except RefusedError as refusal:
            reply = refusal.reply
        reply.headers["Date"] = format_datetime(self.now, usegmt=True)
        if not request.path.endswith("/search"):
            most = self.limit_in_ten_seconds or 190
            limits = {"Daily": self.daily_limit, "Daily-Remaining": max(self.daily_limit - self.used_today, 0)}
            limits |= {"Max": most, "Remaining": max(most - len(self._calls), 0), "Interval-Milliseconds": 10_000}
            reply.headers |= {f"X-HubSpot-RateLimit-{name}": str(value) for name, value in limits.items()}
        return reply

    def _route(self, request):
        if request.token != self.token:
            raise RefusedError("Authentication credentials not found.", 401, "INVALID_AUTHENTICATION")
        self._count(request)
        for pattern, name, scope in ROUTES:
            if found := re.fullmatch(pattern, str(request)):
                if (needed := scope.format(*found.groups())) in self.missing_scopes:
                    details = [{"message": "A scope is required.", "context": {"requiredGranularScopes": [needed]}}]
                    raise RefusedError("This app lacks a scope.", 403, "MISSING_SCOPES", errors=details)
                return getattr(self, name)(request, *found.groups())
        raise AssertionError(f"HubSpot has no {request}")

    def _count(self, request):
        if self.used_today >= self.daily_limit:
            raise RefusedError("You have reached your daily limit.", 429, "RATE_LIMITS", policyName="DAILY")
        self.used_today += 1
        if self.limit_in_ten_seconds:
            is_search = request.path.endswith("/search")
            times, most, seconds = (self._searches, 5, 1) if is_search else (self._calls, self.limit_in_ten_seconds, 10)
            times[:] = [each for each in times if self.now - each < timedelta(seconds=seconds)]
            assert len(times) < most, "The client went over a rate limit."
            times.append(self.now)

    def _shown(self, record, names):
        changed_at = iso(record.changed_at)
        values = {"hs_object_id": record.id, CHANGED_AT[record.kind]: changed_at, "createdate": record["createdate"]}
        known = self.properties[record.kind]
        shown = {"id": record.id, "createdAt": record["createdate"], "updatedAt": changed_at, "archived": False}
        shown["properties"] = {name: record[name] or self.empty for name in names if name in known} | values
        return shown | {"archived": True, "archivedAt": iso(record.deleted_at)} if record.deleted_at else shown

    def _from(self, kind, first):
        ids = self.ids[kind]
        return (self.records[str(ids[place])] for place in range(bisect_left(ids, first), len(ids)))

    def _details(self, request):
        place = {"timeZone": "UTC", "utcOffset": "+00:00", "utcOffsetMilliseconds": 0, "dataHostingLocation": "na1"}
        rest = {"companyCurrency": "USD", "additionalCurrencies": [], "uiDomain": "app.hubspot.com"}
        return Reply(200, {"portalId": self.portal_id, "accountType": self.account_type} | place | rest)

    def _list_properties(self, request, kind):
        return Reply(200, {"results": list(self.properties[kind].values())})

    def _list_owners(self, request):
        same = {"archived": False, "type": "PERSON", "createdAt": iso(self.now), "updatedAt": iso(self.now)}
        owners = [same | {"id": each} | owner for each, owner in self.owners.items()]
        return Reply(200, {"results": [each for each in owners if each["archived"] == wants_archived(request)]})

    def _list(self, request, kind):
        if len(request.target) > 8000:
            raise RefusedError("The URL is too long.", 414)
        limit, archived = int(request.query.get("limit", 10)), wants_archived(request)
        if limit > 100:
            raise RefusedError("You can only request at most 100 objects in one request.")
        records = self._from(kind, int(request.query.get("after", 0)))
        page = list(islice((each for each in records if is_listed(each, archived)), limit + 1))
        names = request.query.get("properties", "").split(",")
        paging = {"paging": {"next": {"after": page[limit].id}}} if page[limit:] else {}
        return Reply(200, {"results": [self._shown(each, names) for each in page[:limit]]} | paging)

    def _search(self, request, kind):
        body = request.json
        groups, start, limit = [each["filters"] for each in body["filterGroups"]], int(body["after"]), body["limit"]
        if limit > 200 or start + limit > 10_000 or len(groups) > 5 or len(request.body) > 3000:
            raise RefusedError("There was a problem with the request.")
        if any(each["propertyName"] not in self.properties[kind] for group in groups for each in group):
            raise RefusedError("There was a problem with the request.")
        first = min((_lowest_id(group) for group in groups), default=0)
        indexed, tests = self.now - self.search_lag, [[_test(kind, each) for each in group] for group in groups]
        found = (
            record
            for record in self._from(kind, first)
            if record.is_live and record.changed_at <= indexed
            if not tests or any(all(test(record) for test in group) for group in tests)
        )
        is_sorted = body["sorts"] in (["hs_object_id"], [{"propertyName": "hs_object_id", "direction": "ASCENDING"}])
        found = found if is_sorted else reversed(list(found))
        # Counting every match for each page would make a large portal slow, so a later page's total is too low.
        matches = list(islice(found, start + limit + 1) if first > 1 else found)
        results = [self._shown(each, body["properties"]) for each in matches[start : start + limit]]
        paging = {"paging": {"next": {"after": str(start + limit)}}} if matches[start + limit :] else {}
        return Reply(200, {"total": len(matches), "results": results} | paging)

    def _read(self, request, kind):
        body = request.json
        asked = [each["id"] for each in self._inputs(request)]
        by_address = body.get("idProperty") == "email"
        found = {each: self._find(kind, self.holders.get(each) if by_address else each, request) for each in asked}
        rows = {record.id: self._shown(record, body["properties"]) for record in found.values() if record}
        return self._batch(list(rows.values())[::-1], _not_found([each for each in asked if not found[each]]))

    def _update(self, request, kind):
        inputs = self._inputs(request)
        found = {each["id"]: self._find(kind, each["id"], request) for each in inputs}
        if len(found) < len(inputs):
            raise RefusedError("Duplicate IDs found in batch input.")
        taken = {}
        for each in inputs:
            self._validate(kind, found[each["id"]], each["properties"], taken)
        for each in inputs:
            if record := found[each["id"]]:
                self.edit(record.id, **each["properties"])
        results = [self._shown(record, record.values) for record in found.values() if record]
        return self._batch(results[::-1], _not_found([each for each in found if not found[each]]))

    def _validate(self, kind, record, values, taken):
        for name, value in values.items():
            if code := _problem(self.properties[kind].get(name), value):
                problem = {"isValid": False, "message": f"{value} will not do", "error": code, "name": name}
                details = [{"message": problem["message"], "code": code, "context": {"propertyName": [name]}}]
                raise RefusedError(f"Property values were not valid: {json.dumps([problem])}", errors=details)
        if record and (address := values.get("email", "").lower()):
            holder = self.holders.get(address) or taken.setdefault(address, record.id)
            if holder != record.id:
                where = f"PropertyValueCoordinates{{portalId={self.portal_id}, propertyName=email, value={address}}}"
                raise RefusedError(f"Cannot set {where} on {record.id}. {holder} already has that value.")

    def _merge(self, request, kind):
        ids = request.json["primaryObjectId"], request.json["objectIdToMerge"]
        for each in ids:
            if not (record := self._find(kind, each, request)):
                raise RefusedError("Failed to find objects with provided ids", 404, "OBJECT_NOT_FOUND")
            if record.id != each:
                raise RefusedError(f"Cannot merge {each} because it has a forward reference to {record.id}.")
        if ids[0] == ids[1]:
            raise RefusedError("Cannot merge an object with itself.")
        if sum(len(self.merged_ids(self.records[each])) for each in ids) >= 250:
            raise RefusedError("Too many identities.", 414)
        record = self.records[self.merge(*ids)]
        return Reply(200, self._shown(record, record.values))

    def _status(self, request, quoted):
        address = _subscriber(request, quoted)
        status = {"channel": "EMAIL", "status": "UNSUBSCRIBED", "wideStatusType": "PORTAL_WIDE", "businessUnitId": 0}
        status |= {"subscriberIdString": address, "timestamp": iso(self.now)}
        return self._batch([status] if address in self.unsubscribed else [])

    def _unsubscribe(self, request, quoted):
        self.unsubscribe(_subscriber(request, quoted))
        return self._batch([])


def _subscriber(request, quoted):
    if request.query.get("channel") != "EMAIL":
        raise RefusedError("The channel is required.")
    if not ADDRESS.fullmatch(address := unquote(quoted).lower()):
        raise RefusedError(f"Invalid email address: {address}")
    return address


def _not_found(ids):
    return [error("OBJECT_NOT_FOUND", "Could not get some objects.", context={"ids": ids})] if ids else []


def _lowest_id(group):
    above = (each for each in group if (each["propertyName"], each["operator"]) == ("hs_object_id", "GT"))
    return max((int(each["value"]) + 1 for each in above), default=0)


def _test(kind, given):
    name = given["propertyName"]
    if given["operator"] == "HAS_PROPERTY":
        return lambda record: bool(record[name])
    compare, value = COMPARISONS[given["operator"]], given["value"]
    if name == "hs_object_id":
        return lambda record: compare(int(record.id), int(value))
    if name == CHANGED_AT[kind]:
        return lambda record: compare(round(record.changed_at.timestamp() * 1000), int(value))
    return lambda record: compare(record[name], value)


def _problem(described, value):
    if not described:
        return "PROPERTY_DOESNT_EXIST"
    if described["modificationMetadata"]["readOnlyValue"] or described.get("calculated"):
        return "READ_ONLY_VALUE"
    choices = {each["value"] for each in described["options"]}
    if value and choices and not set(value.split(";")) <= choices:
        return "INVALID_OPTION"
    if value and described["name"] == "email" and not ADDRESS.fullmatch(value):
        return "INVALID_EMAIL"
    return "INVALID_INTEGER" if value and described["type"] == "number" and not value.isdecimal() else ""
