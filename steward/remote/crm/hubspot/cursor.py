"""What one pull tells the next."""

import base64
import json
import zlib
from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from datetime import datetime


@dataclass(frozen=True)
class Cursor:
    """Where a pull left off. Times are by HubSpot's clock."""

    started_at: datetime
    whole_at: datetime
    """When the last pull of every record started."""
    fingerprint: str
    """Of the properties that were pulled."""
    mail_statuses: Mapping[str, str]
    """By id, for each contact that had unsubscribed, bounced or been quarantined."""

    @classmethod
    def read(cls, text: str) -> "Cursor | None":
        """Return the cursor in some text, or None if there is none."""
        try:
            started_at, whole_at, fingerprint, statuses = json.loads(zlib.decompress(base64.b64decode(text)))
            return cls(datetime.fromisoformat(started_at), datetime.fromisoformat(whole_at), fingerprint, statuses)
        except (ValueError, zlib.error):
            return None

    def text(self) -> str:
        """Return it as text."""
        parts = [self.started_at.isoformat(), self.whole_at.isoformat(), self.fingerprint, self.mail_statuses]
        return base64.b64encode(zlib.compress(json.dumps(parts, sort_keys=True).encode())).decode()


def with_only(ids: Container[str], text: str) -> str:
    """Return a cursor's text without any other contact's id. Such a contact is just read again by the next pull."""
    if (cursor := Cursor.read(text)) is None:
        return text
    return replace(cursor, mail_statuses={key: each for key, each in cursor.mail_statuses.items() if key in ids}).text()
