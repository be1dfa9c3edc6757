"""What can be done with a source that a CRM feeds: pulling, signing in again, choosing fields and disconnecting."""

from collections.abc import Callable, Sequence

from steward.gui.screens.sources.connecting.fields_dialog import FieldsDialog
from steward.gui.screens.sources.connecting.sign_in_form import SignInForm
from steward.gui.screens.sources.connecting.working import WorkingDialog
from steward.gui.screens.sources.refreshing import ask_about_retiring
from steward.gui.shared.screen import Screen
from steward.gui.widgets.controls import check_box
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.text import Label, shortened
from steward.model.crm_feeds import Feed
from steward.support.errors import StewardError
from steward.support.progress import Progress, part_of
from steward.workspace import Workspace
from steward.workspace.connectors import CRMS, Credential, ShrunkError, SignIn, SignInError, WeeklyReport
from steward.workspace.core import Outcome

Done = Callable[[WeeklyReport], object]


class SignInDialog(WorkingDialog):
    """Signs in to a connected CRM again, and gives `then` the token if the keyring could not keep it."""

    def __init__(self, screen: Screen, feed: Feed, then: Callable[[Credential | None], object], why: str = "") -> None:
        crm = CRMS[feed.address.crm]
        super().__init__(screen, screen.backend, f"Sign in to {crm.title}", "Sign in")
        self._feed, self._then, self.form = feed, then, SignInForm(crm, feed.address)
        whose = Label(f"Sign in to {shortened(feed.organisation.name, 60)}, at {feed.address.url}.", wrap=True)
        self.lay_out(whose, self.form, self.problem, width=600)
        self.form.changed.connect(self.fit)
        self.show_problem(why)
        self.form.first_box.setFocus()

    def go_on(self) -> None:
        feed = self._feed

        def work(workspace: Workspace, progress: Progress) -> tuple[SignIn, str]:
            signed_in = workspace.connectors.crm.sign_in_again(feed, signing(progress)[1], progress)
            return signed_in, signed_in.keep()

        def show(result: tuple[SignIn, str]) -> None:
            signed_in, problem = result
            self.finish()
            self.backend.said.emit(problem or f"Signed in to {feed.organisation.name}.", 0)
            self._then(signed_in.given if problem else None)

        try:
            signing = self.form.signing()
        except StewardError as error:
            self.show_problem(str(error))
        else:
            self.work(self.form.title, work, show)


def pull_now(
    screen: Screen, feed: Feed, done: Done, given: Credential | None = None, may_retire_many: bool = False
) -> None:
    """Pull all that is connected of a feed's CRM, since a lead can become a contact, and match."""

    def work(workspace: Workspace, progress: Progress) -> WeeklyReport:
        crm = workspace.connectors.crm
        feeds = [each for each in crm.feeds() if each.address == feed.address]
        plans = crm.read_changes(feeds, given, part_of(progress, 0, 0.5))
        with workspace.together():
            imports = crm.apply(plans, may_retire_many, part_of(progress, 0.5, 0.65))
            is_due = workspace.matcher.is_due()
            return WeeklyReport(
                imports=imports, match=workspace.match(progress=part_of(progress, 0.65, 1)) if is_due else None
            )

    def ask(error: StewardError) -> bool:
        if isinstance(error, ShrunkError):
            ask_about_retiring(screen, error, lambda: pull_now(screen, feed, done, given, True))
        elif isinstance(error, SignInError):
            SignInDialog(screen, feed, lambda token: pull_now(screen, feed, done, token), str(error))
        return isinstance(error, ShrunkError | SignInError)

    screen.backend.write(f"Pulling from {CRMS[feed.address.crm].title}", work, done, ask)


def offer_fields(screen: Screen, feeds: Sequence[Feed], given: Credential | None = None) -> None:
    """Read the CRM's fields, and let the steward choose again for one source's feeds, or add another type."""
    signed_in = SignIn(feeds[0].address, feeds[0].organisation, given)
    types, arrived = [each.object_type for each in feeds], screen.routes.arrived.emit

    def ask(error: StewardError) -> bool:
        if isinstance(error, SignInError):
            SignInDialog(screen, feeds[0], lambda token: offer_fields(screen, feeds, token), str(error))
        return isinstance(error, SignInError)

    screen.backend.write(
        f"Asking {signed_in.crm.title} for its fields",
        lambda workspace, progress: workspace.connectors.crm.offer(signed_in, progress=progress),
        lambda offer: FieldsDialog(screen, screen.backend, signed_in, offer, arrived, types),
        ask,
    )


def offer_to_disconnect(screen: Screen, feeds: Sequence[Feed]) -> None:
    """Ask before a source is no longer pulled. With the CRM's last source, offer to forget the sign-in too."""
    feed = feeds[0]
    dialog = Dialog(screen, f"Disconnect “{shortened(feed.source, 40)}”?", "Disconnect")
    is_last = all(each in feeds for each in screen.workspace.connectors.crm.feeds() if each.address == feed.address)
    sign_out = check_box("Also forget the sign-in, for every workspace on this computer", False, lambda: None)
    says = "Its records and your decisions stay. New records and opt-outs in the CRM will no longer reach Steward."
    dialog.lay_out(Label(says, wrap=True), sign_out, width=520)
    sign_out.setVisible(is_last)
    dialog.fit()

    def disconnect(signs_out: bool) -> None:
        def work(workspace: Workspace) -> Outcome:
            if signs_out:
                workspace.connectors.crm.sign_out(feed)
            return workspace.connectors.crm.disconnect(feeds)

        screen.backend.decide(work)

    dialog.ask(lambda: disconnect(sign_out.isChecked()))
