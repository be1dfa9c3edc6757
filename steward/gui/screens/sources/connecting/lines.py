"""What the Sources screen says of a source's connection, with its buttons."""

from steward.gui.screens.sources.connecting.dialog import ConnectDialog
from steward.gui.screens.sources.connecting.pulling import (
    Done,
    SignInDialog,
    offer_fields,
    offer_to_disconnect,
    pull_now,
)
from steward.gui.screens.sources.refreshing import described
from steward.gui.shared.screen import Screen
from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import confirm
from steward.gui.widgets.layouts import STRETCH, Part, row
from steward.gui.widgets.text import Label, moment, shortened
from steward.support.wording import joined
from steward.workspace.connectors import CRMS


def connection_lines(screen: Screen, source: str, pulled: Done) -> list[Part]:
    """Return the lines on whatever feeds a source, and on where the workspace writes back."""
    return [*_crm_lines(screen, source, pulled), *_database_lines(screen, source)]


def _crm_lines(screen: Screen, source: str, pulled: Done) -> list[Part]:
    feeds = [each for each in screen.workspace.connectors.crm.feeds() if each.source == source]
    if not feeds:
        return []
    feed, crm = feeds[0], CRMS[feeds[0].address.crm]
    what = joined([crm.object(each.object_type).plural.lower() for each in feeds])
    whose = shortened(feed.organisation.name, 60) + ", a sandbox" * feed.organisation.is_sandbox
    last = moment(min(each.pulled_at for each in feeds))
    pull = button("Pull now", lambda: pull_now(screen, feed, pulled))
    upkeep = (
        button("Choose fields…", lambda: offer_fields(screen, feeds), "link"),
        button("Sign in again…", lambda: SignInDialog(screen, feed, lambda _: None), "link"),
        button("Disconnect…", lambda: offer_to_disconnect(screen, feeds), "link"),
    )
    says = Label(f"{crm.title} {what} of {whose}. Last pulled {last}.", wrap=True)
    return [says, row(pull, button("Push…", lambda: screen.routes.push.emit(source)), STRETCH), row(*upkeep, STRETCH)]


def _database_lines(screen: Screen, source: str) -> list[Part]:
    backend, connectors = screen.backend, screen.workspace.connectors
    parts: list[Part] = []

    def offer_to_forget(name: str | None, title: str, says: str, yes: str) -> None:
        confirm(screen, title, says, yes, lambda: backend.decide(lambda ws: ws.connectors.disconnect(name)))

    if query := next((each for each in connectors.queries() if each.source == source), None):
        change = button(
            "Change the query…", lambda: ConnectDialog(screen, backend, screen.routes.arrived.emit, query), "link"
        )
        question = f"Disconnect “{shortened(source, 40)}”?", "Its records and your decisions stay.", "Disconnect"
        forget = button("Disconnect…", lambda: offer_to_forget(source, *question), "link")
        parts += [*described(query), row(change, forget, STRETCH)]
    if destination := connectors.destination():
        stopping = "Stop writing back?", "The tables stay as they are.", "Stop"
        stop = button("Stop writing back…", lambda: offer_to_forget(None, *stopping), "link")
        parts += [*described(destination), row(stop, STRETCH)]
    return parts
