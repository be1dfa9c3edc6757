"""Salesforce: its sign-ins, and its REST, Bulk and SOAP APIs behind `CrmClient`."""

from steward.remote.crm.salesforce.adapter import SalesforceClient
from steward.remote.crm.salesforce.browser import CALLBACK_URL, sign_in_with_browser
from steward.remote.crm.salesforce.tool import sign_in_with_tool
from steward.remote.crm.salesforce.vendor import SALESFORCE, SANDBOX_URL

__all__ = ["CALLBACK_URL", "SALESFORCE", "SANDBOX_URL", "SalesforceClient", "sign_in_with_browser", "sign_in_with_tool"]
