"""Which of a CRM's fields may record consent. An update never writes one, so that it cannot subscribe anyone."""

import re

_WORDS = re.compile(
    r"opt(ed)?[ _-]?(in|out)|consent|subscri|permission|do[ _]?not|bounce|suppress|gdpr|^individual"
    r"|legal[ _]?basis|marketable|quarantine|(?<![a-z])dn[ce](?![a-z])",
    re.IGNORECASE,
)


def may_record_consent(name: str, label: str, is_box: bool) -> bool:
    """Return whether a field may record consent. Any checkbox may, whatever it is called."""
    return is_box or any(_WORDS.search(text) for text in (name, label))
