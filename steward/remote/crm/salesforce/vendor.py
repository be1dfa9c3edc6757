"""Where Salesforce is, and what Steward takes from it."""

from steward.model.crm import Crm, CrmObject

API_VERSION = "66.0"
SANDBOX_URL = "https://test.salesforce.com"
SALESFORCE = Crm(
    "salesforce",
    "Salesforce",
    "https://login.salesforce.com",
    # Not force.com or site.com, where customers run code of their own.
    ("*.my.salesforce.com", "login.salesforce.com", "test.salesforce.com"),
    (
        CrmObject("Lead", "Leads", "person", "{url}/lightning/r/Lead/{id}/view"),
        CrmObject("Contact", "Contacts", "person", "{url}/lightning/r/Contact/{id}/view"),
        CrmObject("Account", "Accounts", "company", "{url}/lightning/r/Account/{id}/view"),
    ),
)
