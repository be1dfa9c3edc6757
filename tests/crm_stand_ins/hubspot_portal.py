"""What the stand-in for HubSpot holds, and what its users can do to it. Nothing here is shared with the adapter."""

import re
from bisect import insort
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count

CHANGED_AT = {"contacts": "lastmodifieddate", "companies": "hs_lastmodifieddate"}
COMPANY = {"contacts": "associatedcompanyid", "companies": "hs_parent_company_id"}
LINK = {"contacts": ("HUBSPOT_DEFINED", 1), "companies": ("HUBSPOT_DEFINED", 14)}
PLAIN = {"contacts": ("HUBSPOT_DEFINED", 279), "companies": ("HUBSPOT_DEFINED", 450)}
ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s.]+")


def described(name, label, kind="string", *, read_only=False, options=None, **more):
    """Return a property as HubSpot lists it. `options` has labels by internal value."""
    field_type = {"string": "text", "bool": "booleancheckbox", "enumeration": "select", "datetime": "date"}
    return {
        "name": name,
        "label": label,
        "type": kind,
        "fieldType": field_type.get(kind, kind),
        "description": "",
        "groupName": "information",
        "options": [{"value": value, "label": text, "hidden": False} for value, text in (options or {}).items()],
        "modificationMetadata": {"archivable": True, "readOnlyDefinition": True, "readOnlyValue": read_only},
    } | more


def _standard_properties():
    both = [
        described("hs_object_id", "Record ID", "number", read_only=True),
        described("createdate", "Create Date", "datetime", read_only=True),
        described("hs_merged_object_ids", "Merged record IDs", "enumeration", read_only=True, fieldType="checkbox"),
        described("phone", "Phone Number"),
        described("website", "Website URL"),
        described("address", "Street Address"),
        described("city", "City"),
        described("state", "State/Region"),
        described("zip", "Postal Code"),
        described("country", "Country/Region"),
    ]
    owner = {"referencedObjectType": "OWNER", "externalOptions": True}
    stages = {"subscriber": "Subscriber", "lead": "Lead", "salesqualifiedlead": "Sales Qualified Lead"}
    bounces = {"UNKNOWN_USER": "Unknown user", "MAILBOX_FULL": "Mailbox full"}
    contacts = [
        described("firstname", "First Name"),
        described("lastname", "Last Name"),
        described("email", "Email"),
        described("mobilephone", "Mobile Phone Number"),
        described("company", "Company Name"),
        described("jobtitle", "Job Title"),
        described("fax", "Fax Number"),
        described("lifecyclestage", "Lifecycle Stage", "enumeration", options=stages | {"customer": "Customer"}),
        described("hubspot_owner_id", "Contact owner", "enumeration", **owner),
        described("associatedcompanyid", "Primary Associated Company ID", "number", hidden=True),
        described("hs_additional_emails", "Additional email addresses", "enumeration", fieldType="checkbox"),
        described("hs_email_optout", "Unsubscribed from all email", "bool", read_only=True),
        described("hs_email_bad_address", "Invalid email address", "bool", read_only=True),
        described("hs_email_quarantined", "Email Address Quarantined", "bool", read_only=True),
        described(
            "hs_email_hard_bounce_reason_enum",
            "Email hard bounce reason",
            "enumeration",
            read_only=True,
            options=bounces,
        ),
        described("hs_legal_basis", "Legal basis for processing contact's data"),
        described("days_to_close", "Days To Close", "number", calculated=True),
        described("hs_calculated_phone_number", "Calculated Phone Number", hidden=True, calculated=True),
        described("lastmodifieddate", "Last Modified Date", "datetime", read_only=True),
    ]
    companies = [
        described("name", "Company name"),
        described("domain", "Company Domain Name"),
        described("industry", "Industry", "enumeration", options={"COMPUTER_SOFTWARE": "Computer Software"}),
        described("numberofemployees", "Number of Employees", "number"),
        described("hubspot_owner_id", "Company owner", "enumeration", **owner),
        described("hs_parent_company_id", "Parent Company", "number", read_only=True),
        described("hs_lastmodifieddate", "Last Modified Date", "datetime", read_only=True),
    ]
    return {
        kind: {each["name"]: each for each in [*both, *own]}
        for kind, own in (("contacts", contacts), ("companies", companies))
    }


def iso(time):
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


@dataclass
class Record:
    id: str
    kind: str
    values: dict[str, str]
    changed_at: datetime
    deleted_at: datetime | None = None
    merged_into: str = ""
    companies: dict[str, set] = field(default_factory=dict)
    """The labels of each association."""

    def __getitem__(self, name):
        return self.values.get(name, "")

    @property
    def is_live(self):
        return not (self.deleted_at or self.merged_into)

    @property
    def addresses(self):
        return [each for each in (self["email"], *self["hs_additional_emails"].split(";")) if each]


class Portal:
    """Records by id, with a clock that moves only when something happens or `wait` is called."""

    def __init__(self):
        self.now = datetime(2026, 11, 2, 9, tzinfo=UTC)
        self.properties = _standard_properties()
        self.owners = {}
        self.records: dict[str, Record] = {}
        self.merges: list[tuple[str, str]] = []
        """Each merge that was made, as (survivor, duplicate) with the ids that they had before it."""
        self.unsubscribed: set[str] = set()
        self.keeps_the_survivors_id = False
        self.ids = {"contacts": [], "companies": []}
        """Every id there has been, as sorted numbers."""
        self.holders: dict[str, str] = {}
        """The live contact that has each address."""
        self._numbers = count(100_000_000_001)

    def wait(self, **time):
        """Let time pass, given as for `timedelta`."""
        self.now += timedelta(**time)

    def add_property(self, kind, name, label, *arguments, **more):
        self.properties[kind][name] = described(name, label, *arguments, **more)

    def add(self, kind, /, **values):
        """Add a record, and return its id. `hs_email_optout="true"` unsubscribes it, and a company's id links it."""
        record = Record(str(next(self._numbers)), kind, {"createdate": iso(self.now)}, self.now)
        self.records[record.id] = record
        insort(self.ids[kind], int(record.id))
        self.edit(record.id, **values)
        return record.id

    def edit(self, record_id, /, **values):
        record = self.records[record_id]
        assert record.is_live and values.keys() <= self.properties[record.kind].keys(), values
        if COMPANY[record.kind] in values:
            self.link(record_id, values.pop(COMPANY[record.kind]))
        is_unsubscribing = values.pop("hs_email_optout", "") == "true"
        self._release(record)
        record.values |= values | ({"email": values["email"].lower()} if "email" in values else {})
        self._claim(record)
        if is_unsubscribing:
            self.unsubscribe(record["email"])
        self._touch(record)

    def unsubscribe(self, address):
        """Unsubscribe an address, which does not count as a change to its contact."""
        self.unsubscribed.add(address.lower())
        if holder := self.holders.get(address.lower()):
            self._show_subscription(self.records[holder])

    def resubscribe(self, address):
        self.unsubscribed.remove(address)
        self._show_subscription(self.records[self.holders[address]])

    def link(self, record_id, company):
        """Make a company the primary one or the parent, or none. A former one stays associated."""
        record = self.records[record_id]
        for labels in record.companies.values():
            labels.discard(LINK[record.kind])
        if company:
            record.companies.setdefault(company, set()).update({LINK[record.kind], PLAIN[record.kind]})
        record.values[COMPANY[record.kind]] = company
        self._touch(record)

    def delete(self, record_id, *, for_good=False):
        """Put a record in the recycling bin, which does not change its date, or leave no trace of it."""
        record = self.records[record_id]
        self._release(record)
        record.deleted_at = self.now
        self._move_links(record, "")
        if for_good:
            del self.records[record_id]
            self.ids[record.kind].remove(int(record_id))

    def restore(self, record_id):
        self.records[record_id].deleted_at = None
        self.edit(record_id)

    def merge(self, survivor, duplicate):
        """Merge two records, and return the id of the result. The survivor's values win, but not its blanks."""
        first, second = self.records[survivor], self.records[duplicate]
        assert first.is_live and second.is_live and first.kind == second.kind and first is not second
        self.merges.append((survivor, duplicate))
        result = first if self.keeps_the_survivors_id else self.records[self.add(first.kind)]
        gone = [each for each in (first, second) if each is not result]
        old_ids = [*self.merged_ids(first), *self.merged_ids(second), *(each.id for each in gone)]
        addresses, link = [*first.addresses, *second.addresses], COMPANY[first.kind]
        companies = {each: labels - {LINK[first.kind]} for each, labels in (second.companies | first.companies).items()}
        result.values = second.values | {name: value for name, value in first.values.items() if value}
        result.values["hs_merged_object_ids"], result.companies = ";".join(old_ids), companies
        if addresses:
            result.values |= {"email": addresses[0], "hs_additional_emails": ";".join(addresses[1:])}
        for each in gone:
            each.merged_into = result.id
        self._claim(result)
        self.link(result.id, result[link])
        for each in gone:
            self._move_links(each, result.id)
        return result.id

    def current(self, record_id):
        """Return the record that an id leads to, which may be deleted, or None."""
        record = self.records.get(record_id)
        return self.current(record.merged_into) if record and record.merged_into else record

    def live(self, kind):
        return [record for each in self.ids[kind] if (record := self.records[str(each)]).is_live]

    @staticmethod
    def merged_ids(record):
        return [each for each in record["hs_merged_object_ids"].split(";") if each]

    def _move_links(self, company, to):
        for record in self.records.values() if company.kind == "companies" else ():
            if record.is_live and (labels := record.companies.pop(company.id, None)) and LINK[record.kind] in labels:
                self.link(record.id, "" if to == record.id else to)

    def _touch(self, record):
        self.now += timedelta(milliseconds=1)
        record.changed_at = self.now

    def _release(self, record):
        for address in record.addresses:
            self.holders.pop(address, None)

    def _claim(self, record):
        self.holders.update(dict.fromkeys(record.addresses, record.id))
        self._show_subscription(record)

    def _show_subscription(self, record):
        if record["email"] in self.unsubscribed:
            record.values["hs_email_optout"] = "true"
        else:
            record.values.pop("hs_email_optout", None)
