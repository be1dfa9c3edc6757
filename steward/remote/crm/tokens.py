"""Where tokens are kept: in the environment or the system's keyring, and never in a workspace."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from types import ModuleType

from steward.model.crm import CrmAddress
from steward.remote.crm.client import SignInError
from steward.support.extras import importing_extra

_SERVICE = "Steward"
_LONGEST_ENTRY = 1280  # Windows holds 2,560 bytes of UTF-16


@dataclass(frozen=True)
class Credential:
    """A token, or the means of getting one."""

    token: str = field(default="", repr=False)
    refresh_token: str = field(default="", repr=False)
    client_id: str = field(default="", repr=False)
    """The app to which the refresh token was issued."""
    tool_user: str = field(default="", repr=False)
    """The user whose token the vendor's own command-line tool gives."""

    @property
    def is_renewable(self) -> bool:
        """Return whether a new token can be had without the steward."""
        return bool(self.refresh_token or self.tool_user)


class Tokens:
    """One organisation's credential: the one given, or else the environment's, or else the keyring's."""

    def __init__(self, address: CrmAddress, given: Credential | None = None) -> None:
        self.address = address
        self._given = given

    def find(self) -> Credential:
        """Return the credential as it is now. Raise `SignInError` if there is none."""
        if self._given:
            # Renewing could void the refresh token that the caller has yet to save.
            return Credential(self._given.token.strip())
        if token := self._in_environment():
            return Credential(token)
        with self._keyring() as keyring:
            entry = keyring.get_password(_SERVICE, self._key)
            found = Credential(**json.loads(entry)) if entry else None
        if not found:
            raise SignInError(
                f"Steward is not signed in to “{self.address.name}” on this computer. "
                f"Sign in, or set {self.address.variable}."
            )
        return found

    def save(self, credential: Credential) -> None:
        """Put a credential in the keyring. Raise `SignInError` if it cannot be kept."""
        if not self.address.organisation:
            raise ValueError("A token is kept under its organisation's id.")
        # A token that can be renewed is short-lived, and can be too long for Windows.
        lasting = replace(credential, token="" if credential.is_renewable else credential.token.strip())
        entry = json.dumps({name: value for name, value in asdict(lasting).items() if value})
        if len(entry) > _LONGEST_ENTRY:
            raise SignInError(f"That token is too long for the system's keyring. Set {self.address.variable} instead.")
        with self._keyring() as keyring:
            keyring.set_password(_SERVICE, self._key, entry)

    def forget(self) -> None:
        """Take the credential out of the keyring, if it is there. Raise `SignInError` if there is no keyring."""
        with self._keyring() as keyring:
            if keyring.get_password(_SERVICE, self._key) is not None:
                keyring.delete_password(_SERVICE, self._key)

    def refused(self, title: str) -> SignInError:
        """Return the error for a token that the CRM does not take, saying how to replace it."""
        if self._given:
            return SignInError(f"{title} does not take that token.")
        if self._in_environment():
            return SignInError(f"{title} does not take the token in {self.address.variable}. It may have expired.")
        return SignInError(f"The sign-in to {title} has expired or was withdrawn. Sign in again.")

    def _in_environment(self) -> str:
        return os.environ.get(self.address.variable, "").strip()

    @property
    def _key(self) -> str:
        """Return the entry's name. With the URL in it, a workspace that names another address finds no token."""
        return f"{self.address.crm} {self.address.organisation} {self.address.url}"

    @contextmanager
    def _keyring(self) -> Iterator[ModuleType]:
        with importing_extra("crm", "Keeping a token"):
            import keyring

        try:
            yield keyring
        except Exception:
            # Each system's keyring raises errors of its own, and any of them may quote the entry.
            raise SignInError(
                "This computer has no keyring that Steward can use for the token, or it is locked. "
                f"Unlock it, or set {self.address.variable}."
            ) from None
