"""The two stand-in CRMs behind one set of words, so that a test of a push reads the same for both."""

from typing import ClassVar

from steward.model.outbox import PushOptions
from steward.workspace.lists import EntryOptions
from tests.crm_pull.connected import connect, pull
from tests.crm_stand_ins import hubspot
from tests.crm_stand_ins.salesforce import Salesforce


class OnSalesforce:
    title, people, companies, server = "Salesforce", "Contact", "Account", Salesforce
    names: ClassVar = {
        **{"first": "FirstName", "last": "LastName", "email": "Email", "phone": "Phone", "title": "Title"},
        **{"city": "MailingCity", "street": "MailingStreet", "opted_out": "HasOptedOutOfEmail"},
        **{"account": "AccountId", "source": "LeadSource", "name": "Name", "website": "Website"},
        "remark": "Description",
    }

    def __init__(self, stand_in):
        self.at = stand_in

    @staticmethod
    def is_write(request):
        return request.method == "PATCH" or "/Soap/" in request.path

    @staticmethod
    def is_merge(request):
        return "/Soap/" in request.path

    def is_update(self, request):
        return request.method == "PATCH" and b"HasOptedOutOfEmail" not in request.body

    def is_opt_out(self, request):
        return request.method == "PATCH" and b"HasOptedOutOfEmail" in request.body

    def add(self, object_type=None, **values):
        return self.at.add(object_type or self.people, **self.named(values))

    def edit(self, record_id, **values):
        self.at.edit(self.now(record_id), **self.named(values))

    def named(self, values):
        return {self.names.get(name, name): value for name, value in values.items()}

    def now(self, record_id):
        successor = self.at.records[record_id]["MasterRecordId"]
        return self.now(successor) if successor else record_id

    def value(self, record_id, name):
        return self.at.records[self.now(record_id)][self.names.get(name, name)]

    def has_opted_out(self, record_id):
        return self.value(record_id, "opted_out") == "true"

    def opt_out(self, record_id):
        self.edit(record_id, opted_out="true")

    def refuse(self, on, **when):
        problem = {"statusCode": "FIELD_CUSTOM_VALIDATION_EXCEPTION", "message": "Ask sales first", "fields": []}
        self.at.fail(on, 400, [{"errorCode": problem["statusCode"], "message": problem["message"]}], **when)

    def use_up_quota(self):
        self.at.calls_used = self.at.daily_limit

    def next_day(self):
        self.at.calls_used = 0

    def become_another(self):
        self.at.organisation = "00D5g000004ElseEAC"


class OnHubSpot(OnSalesforce):
    title, people, companies, server = "HubSpot", "contacts", "companies", hubspot.HubSpot
    names: ClassVar = {
        **{"first": "firstname", "last": "lastname", "title": "jobtitle", "street": "address"},
        **{"opted_out": "hs_email_optout", "account": "associatedcompanyid", "source": "lead_source"},
    }
    is_write = staticmethod(hubspot.is_write)

    def __init__(self, stand_in):
        super().__init__(stand_in)
        stand_in.add_property("contacts", "lead_source", "Lead Source")
        stand_in.add_property("contacts", "remark", "Remark")

    @staticmethod
    def is_merge(request):
        return request.path.endswith("/merge")

    def is_update(self, request):
        return request.path.endswith("/batch/update")

    def is_opt_out(self, request):
        return request.method == "POST" and request.path.endswith("/unsubscribe-all")

    def now(self, record_id):
        return self.at.current(record_id).id

    def has_opted_out(self, record_id):
        addresses = self.at.current(record_id).addresses
        return bool(addresses) and self.at.unsubscribed.issuperset(addresses)

    def opt_out(self, record_id):
        for address in self.at.current(record_id).addresses:
            self.at.unsubscribe(address)

    def refuse(self, on, **when):
        self.at.fail(on, 400, hubspot.error("VALIDATION_ERROR", "Ask sales first"), **when)

    def use_up_quota(self):
        self.at.used_today = self.at.daily_limit

    def next_day(self):
        self.at.used_today = 0

    def become_another(self):
        self.at.portal_id += 1


CRMS = {"salesforce": OnSalesforce, "hubspot": OnHubSpot}
_FIRST = [
    "Ada",
    "Bram",
    "Cleo",
    "Dara",
    "Emil",
    "Fern",
    "Gus",
    "Hana",
    "Ivo",
    "Juno",
    "Kofi",
    "Lena",
    "Milo",
    "Nia",
    "Otto",
    "Pia",
]
_LAST = "Quill Rowan Sable Thorne Underhill Vance Wexler Yarrow Zeller Abara Brandt Corvo Dunmore Eskew Farrow Gault"


def add_pair(crm, number, **duplicates):
    """Add an invented person twice, and return both ids. Only the second has a job title."""
    first, last = _FIRST[number], _LAST.split()[number]
    name = {"first": first, "last": last}
    keep = crm.add(**name, email=f"{first}@{last}.example".lower(), phone=f"+1 415 555 01{number:02}")
    theirs = {"email": f"{first}.{last}@home{number}.example".lower(), "title": "Curator"} | duplicates
    return keep, crm.add(**name | theirs)


class Steward:
    """A workspace that is connected to a stand-in, with shorthand for what its steward does."""

    def __init__(self, desk, crm, monkeypatch):
        self.desk, self.crm, self._monkeypatch = desk, crm, monkeypatch

    @property
    def ws(self):
        return self.desk.ws

    @property
    def service(self):
        return self.ws.connectors.push

    def connect(self, *objects):
        objects = objects or (self.crm.people,)
        fields = ["Lead Source"] if self.crm.people in objects else []
        connect(
            self.desk,
            self.crm.at,
            self._monkeypatch,
            objects,
            fields,
            without=["Description"] * (self.crm.title == "Salesforce"),
        )
        self.sources = {each.object_type: each.source for each in self.ws.connectors.crm.feeds()}
        self.source = self.sources[objects[0]]

    def pull(self):
        self.crm.at.wait(hours=1)
        pull(self.desk, may_retire_many=True)

    def ref(self, record_id, object_type=None):
        return f"{self.sources.get(object_type, self.source)}:{record_id}"

    def merge(self, survivor, *duplicates, object_type=None):
        """Merge records and choose the survivor. Return the number of the merge's action."""
        refs = [self.ref(each, object_type) for each in (survivor, *duplicates)]
        review = self.ws.of_kind(self.ws.entities.kind_of(refs[0])).review
        action = review.merge(refs).action
        review.locks.choose_survivor(refs[0])
        return action

    def lock(self, record_id, field, value):
        return self.ws.review.locks.edit(self.ref(record_id), field, value).action

    def suppress(self, record_id):
        return self.ws.lists.add_entities([self.ref(record_id)], EntryOptions("unsubscribe")).action

    def preview(self, source=None, **options):
        return self.service.preview(source or self.source, PushOptions(**options))

    def push(self, source=None, **options):
        return self.service.send(self.preview(source, **options))

    def finish(self, result):
        """Go on until nothing is waiting."""
        for _ in range(5):
            result = self.service.retry(result.push.id, failed_too=False) if result.push.unsent else result
        assert not result.push.unsent, result.summary
        return result

    def revert(self, result):
        return self.service.send(self.service.preview_revert(result.push.id))


def outcomes(result):
    """Each row of a result as "change: state"."""
    return [f"{each.change}: {each.state}" for each in result.rows]
