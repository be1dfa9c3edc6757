"""Which of a CRM's fields may record consent. An update never writes one, so that it cannot subscribe anyone."""

import re

_WORDS = re.compile(
    r"opt(ed)?[ _-]?(in|out)|consent|subscri|permission|do[ _]?not|bounce|suppress|gdpr|^individual"
    r"|legal[ _]?basis|marketable|quarantine|(?<![a-z])dn[ce](?![a-z])",
    re.IGNORECASE,
)
_REFUSING = re.compile(
    r"opt(ed)?[ _-]?out|unsubscri|suppress|(?<![a-z])dn[ce](?![a-z])"
    r"|do[ _]?not[ _]?(e?mail|call|contact|phone|text|sms|solicit|market|fax|post|send)",
    re.IGNORECASE,
)


def is_named_like_a_refusal(name: str, label: str) -> bool:
    """Return whether a tick in a box of this name may mean that someone does not want to be contacted."""
    return any(_REFUSING.search(text) for text in (name, label))


def why_merge_waits(label: str, crm: str) -> str:
    """Return what to say of a merge that would lose a refusal in one of the organisation's own fields."""
    return (
        f"The merge would lose the duplicate's “{label}”, which Steward never changes. "
        f"Set it on the survivor in {crm} too, then pull and push again."
    )


def may_record_consent(name: str, label: str, is_box: bool) -> bool:
    """Return whether a field may record consent. Any checkbox may, whatever it is called."""
    return is_box or any(_WORDS.search(text) for text in (name, label))
