"""When a file's guess about a known column outranks how the column was read before."""

from steward.fields.consent import MAILING_STATUS, OPTED_IN, STATUS
from steward.model.kinds import ABOUT_CONSENT, REFERENCES
from steward.model.sources import SourceColumn

CONSENT_TARGETS = ABOUT_CONSENT - {"email_bounced"}


def is_guessed_anew(column: SourceColumn, guess: str) -> bool:
    """Return whether a known column is to be read as this file suggests."""
    return _shows_consent_anew(column, guess) or _shows_references_anew(column, guess)


def _shows_consent_anew(column: SourceColumn, guess: str) -> bool:
    """Return whether a known column shows only now that it carries consent, as at its first "Unsubscribed"."""
    is_stricter = column.target == column.guessed == STATUS and guess in (OPTED_IN, MAILING_STATUS)
    return is_stricter or (guess in CONSENT_TARGETS and CONSENT_TARGETS.isdisjoint((column.target, column.guessed)))


def _shows_references_anew(column: SourceColumn, guess: str) -> bool:
    """Return whether a column that was kept as it had been guessed is now seen to hold other records' ids."""
    return guess in REFERENCES and column.target == column.guessed and column.target in ("note", "text", "identifier")
