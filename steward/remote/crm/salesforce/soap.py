"""The XML of a merge, which only Salesforce's SOAP API can make."""

from collections.abc import Iterable
from html import escape
from xml.etree.ElementTree import ParseError, fromstring

from steward.remote.crm.salesforce.problems import Problem

# These are raised before any work starts. Another, such as UNKNOWN_EXCEPTION, may come after the merge.
_REFUSING_FAULTS = (
    "API_CURRENTLY_DISABLED",
    "API_DISABLED_FOR_ORG",
    "Client",
    "INSUFFICIENT_ACCESS",
    "INVALID_FIELD",
    "INVALID_ID_FIELD",
    "INVALID_SESSION_ID",
    "INVALID_TYPE",
    "MALFORMED_ID",
    "REQUEST_LIMIT_EXCEEDED",
    "UNSUPPORTED_API_VERSION",
)


def envelope(token: str, body: str) -> bytes:
    """Return a whole request. It passes duplicate rules that only alert, as a person may."""
    return (
        '<?xml version="1.0" encoding="UTF-8"?>'
        '<soapenv:Envelope xmlns:soapenv="http://schemas.xmlsoap.org/soap/envelope/"'
        ' xmlns="urn:partner.soap.sforce.com" xmlns:sf="urn:sobject.partner.soap.sforce.com">'
        f"<soapenv:Header><SessionHeader><sessionId>{escape(token)}</sessionId></SessionHeader>"
        "<DuplicateRuleHeader><allowSave>true</allowSave><includeRecordDetails>false</includeRecordDetails>"
        "<runAsCurrentUser>false</runAsCurrentUser></DuplicateRuleHeader></soapenv:Header>"
        f"<soapenv:Body>{body}</soapenv:Body></soapenv:Envelope>"
    ).encode()


def merge_request(object_type: str, survivor: str, duplicate: str, ticked: Iterable[str]) -> str:
    """Return the body of a merge that also ticks some of the survivor's boxes, in the same transaction."""
    boxes = "".join(f"<sf:{name}>true</sf:{name}>" for name in ticked)
    return (
        f"<merge><request><masterRecord><sf:type>{escape(object_type)}</sf:type><sf:Id>{escape(survivor)}</sf:Id>"
        f"{boxes}</masterRecord><recordToMergeIds>{escape(duplicate)}</recordToMergeIds></request></merge>"
    )


def merge_problems(text: str) -> list[Problem] | None:
    """Return why a merge was not made, or None if it was. Raise `ValueError` or the like if the answer says neither."""
    (result,) = fromstring(text).findall("{*}Body/{*}mergeResponse/{*}result")
    if {"true": True, "false": False}[result.findtext("{*}success", "")]:
        return None
    return [
        Problem(
            each.findtext("{*}statusCode", ""),
            each.findtext("{*}message", ""),
            [field.text for field in each.findall("{*}fields") if field.text],
        )
        for each in result.findall("{*}errors")
    ]


def refusing_fault(text: str) -> Problem | None:
    """Return the fault in an answer, if it is one that certainly changed nothing."""
    try:
        root = fromstring(text)
    except ParseError:
        return None
    code = root.findtext("{*}Body/{*}Fault/{*}faultcode", "").rpartition(":")[2]
    return Problem(code, root.findtext("{*}Body/{*}Fault/{*}faultstring", "")) if code in _REFUSING_FAULTS else None
