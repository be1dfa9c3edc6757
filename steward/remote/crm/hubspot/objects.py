"""HubSpot's types of object, and the names and numbers by which its API knows them."""

from dataclasses import dataclass

from steward.remote.crm.client import CrmError

API_VERSION = "2026-03"
BATCH_SIZE = 100

ID, MERGED_IDS = "hs_object_id", "hs_merged_object_ids"
EMAIL, OTHER_EMAILS, UNSUBSCRIBED = "email", "hs_additional_emails", "hs_email_optout"
OTHER_UNSUBSCRIBED = f"{OTHER_EMAILS}_unsubscribed"
"""A box that a pull fills in, since `UNSUBSCRIBED` speaks only of the main address. HubSpot ignores the name."""


@dataclass(frozen=True)
class ObjectType:
    """Contacts or companies."""

    singular: str
    plural: str
    changed_at: str
    """The property with the time of the last change."""
    company: str
    """The property with the id of the primary company, or of the parent."""
    link_type: int
    """The type of association that makes a company the primary one, or the parent."""
    plain_link_type: int
    """The type of association that HubSpot adds beside every other."""
    usual: frozenset[str]

    @property
    def path(self) -> str:
        """Return where its records are."""
        return f"/crm/objects/{API_VERSION}/{self.plural}"

    @property
    def read_scope(self) -> str:
        """Return the scope that a key needs to read its records."""
        return f"crm.objects.{self.plural}.read"

    @property
    def write_scope(self) -> str:
        """Return the scope that a key needs to change its records."""
        return f"crm.objects.{self.plural}.write"


_OF_BOTH = {"phone", "website", "address", "city", "state", "zip", "country", "createdate"}
# A merge chooses its survivor by these, or would lose them unseen.
_OF_BOTH |= {"hubspot_owner_id", "hs_lead_status", "description"}
CONTACTS = ObjectType(
    singular="contact",
    plural="contacts",
    changed_at="lastmodifieddate",
    company="associatedcompanyid",
    link_type=1,
    plain_link_type=279,
    usual=frozenset(
        {*_OF_BOTH, "firstname", "lastname", "mobilephone", "company", "jobtitle", "hs_linkedin_url", "lifecyclestage"}
    ),
)
COMPANIES = ObjectType(
    singular="company",
    plural="companies",
    changed_at="hs_lastmodifieddate",
    company="hs_parent_company_id",
    link_type=14,
    plain_link_type=450,
    usual=frozenset({*_OF_BOTH, "name", "domain", "address2", "industry", "linkedin_company_page"}),
)
OBJECT_TYPES = {each.plural: each for each in (CONTACTS, COMPANIES)}


def object_type_called(name: str) -> ObjectType:
    """Return the type of that name. Raise `CrmError` if there is none."""
    if name not in OBJECT_TYPES:
        raise CrmError(f"Steward does not read “{name}” from HubSpot. Choose {' or '.join(OBJECT_TYPES)}.")
    return OBJECT_TYPES[name]


def parts_of(cell: str) -> list[str]:
    """Return the values of a property that holds several."""
    return [part.strip() for part in cell.split(";") if part.strip()]
