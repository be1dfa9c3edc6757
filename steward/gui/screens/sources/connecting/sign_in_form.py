"""The questions that signing in to a CRM takes."""

import os
from collections.abc import Callable

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QWidget

from steward.gui.widgets.controls import Choice, TextBox
from steward.gui.widgets.layouts import column, form
from steward.gui.widgets.text import advice
from steward.model.crm import Crm, CrmAddress
from steward.support.errors import StewardError
from steward.support.progress import Progress
from steward.workspace.connectors import (
    CALLBACK_URL,
    SANDBOX_URL,
    Credential,
    browser_sign_in,
    remembered_app,
    tool_sign_in,
)

Signing = Callable[[Progress], tuple[str, Credential | None]]
"""Gets the CRM's address and a token, or None for the environment's. It may wait, so keep it off the UI thread."""
_BROWSER, _TOOL, _TOKEN = "browser", "tool", "token"
_WAYS = {_BROWSER: "My browser", _TOOL: "Salesforce's sf tool", _TOKEN: "A token that I paste"}
_KEPT = "The sign-in is kept in this computer's keyring, and never in the workspace."
_HELP = {
    _BROWSER: "Ask your Salesforce admin for the consumer key of an External Client App with the callback "
    f"{CALLBACK_URL}. Help → Guide has their steps.",
    _TOOL: "Sign in with “sf org login web” first. Steward then asks the tool for a token each time.",
    _TOKEN: "A pasted token stops working when its Salesforce session ends.",
    "hubspot": "Ask your HubSpot admin for a service key that can read contacts and companies. Help → Guide has "
    "their steps.",
}


class SignInForm(QWidget):
    """How to sign in to one CRM. With an `address`, it is the organisation that is connected already."""

    changed = Signal()
    _browser_wanted = Signal(str)

    def __init__(self, crm: Crm, address: CrmAddress | None = None) -> None:
        super().__init__()
        self.crm, self._address = crm, address
        self._has_ways = crm.name == "salesforce"
        self._variable = (address or CrmAddress(crm.name, crm.name, "")).variable
        is_set = bool(os.environ.get(self._variable))
        self.way = Choice("Sign in with", _WAYS.items(), _BROWSER if self._has_ways and not is_set else _TOKEN)
        self.place = Choice(
            "Organisation", [(SANDBOX_URL, "A sandbox"), (crm.default_url, "Production"), ("", "At this address")]
        )
        self.url = TextBox("Address", "https://NAME.my.salesforce.com" if self._has_ways else crm.default_url)
        self.key = TextBox("Consumer key", "Leave empty for the one used before" if address else " ")
        self.org = TextBox("Alias or user name", "Leave empty for the tool's default")
        secret = "Token" if self._has_ways else "Service key"
        self.token = TextBox(secret, f"Leave empty to use {self._variable}" if is_set else " ")
        self.token.setEchoMode(QLineEdit.EchoMode.Password)
        self._help = advice()
        self._form = form(
            *(("Sign in with", self.way), ("Organisation", self.place), ("Consumer key", self.key)),
            *(("Alias or user name", self.org), (secret, self.token), ("Address", self.url)),
        )
        self.setLayout(column(self._form, self._help))
        for choice in (self.way, self.place):
            choice.chosen.connect(self._show_way)
        self._browser_wanted.connect(self._open_browser)
        self._show_way()

    @property
    def first_box(self) -> QWidget:
        return self.way if self._has_ways else self.token

    @property
    def title(self) -> str:
        """Return what the progress card says meanwhile."""
        return "Sign in in your browser" if self.way.value == _BROWSER else f"Signing in to {self.crm.title}"

    def signing(self) -> Signing:
        """Return the sign-in that the form describes. Raise `StewardError` if something is missing."""
        way, address, key, org = self.way.value, self._address, self.key.text().strip(), self.org.text().strip()
        url = address.url if address else (way == _BROWSER and self.place.value) or self.url.text().strip()
        token = self.token.text().strip()
        if way == _TOOL:
            return lambda progress: tool_sign_in(org, progress)
        if self._has_ways and not url:
            raise StewardError("Give your organisation's address, such as https://acme.my.salesforce.com.")
        if way == _BROWSER:
            if not (key or address):
                raise StewardError("Give the consumer key.")
            return lambda progress: browser_sign_in(
                url, key or remembered_app(address), self._browser_wanted.emit, progress
            )
        if not (token or os.environ.get(self._variable)):
            raise StewardError(f"Paste the {self.token.accessibleName().lower()}.")
        return lambda _: (url, Credential(token) if token else None)

    def _show_way(self) -> None:
        way, is_new = self.way.value, self._address is None
        shown = {
            self.way: self._has_ways,
            self.place: is_new and way == _BROWSER,
            self.url: is_new and (way == _TOKEN or (way == _BROWSER and not self.place.value)),
            self.key: way == _BROWSER,
            self.org: way == _TOOL,
            self.token: way == _TOKEN,
        }
        for field, is_shown in shown.items():
            self._form.setRowVisible(field, is_shown)
        self._help.setText(f"{_HELP[way if self._has_ways else self.crm.name]} {_KEPT}")
        self.changed.emit()

    def _open_browser(self, address: str) -> None:
        QDesktopServices.openUrl(QUrl.fromEncoded(address.encode()))
