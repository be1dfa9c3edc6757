"""The sources that a CRM feeds: adding them, pulling, and disconnecting."""

from collections.abc import Collection, Sequence
from contextlib import closing
from functools import cache

from steward.model.actions import ActionType
from steward.model.crm_feeds import Feed
from steward.model.links import ID as ID_IN_LINK
from steward.model.records import Record
from steward.model.sources import source_called
from steward.remote.crm.catalogue import crm_named, open_client, record_page
from steward.remote.crm.client import CrmClient, CrmError, QuotaError, SignInError
from steward.remote.crm.tokens import Credential, Tokens
from steward.remote.crm.waiting import Waiting
from steward.support.errors import StewardError
from steward.support.notes import Note, Setting
from steward.support.progress import Progress, part_of, silent
from steward.support.wording import joined
from steward.workspace.connectors.pull import signing_in
from steward.workspace.connectors.pull.choices import ObjectChoice
from steward.workspace.connectors.pull.fetching import check_consent_is_given, fetch
from steward.workspace.connectors.pull.known_fields import KnownFields
from steward.workspace.connectors.pull.offering import offer
from steward.workspace.connectors.pull.planning import PullPlan, plan_pull
from steward.workspace.connectors.pull.rows import account_names
from steward.workspace.connectors.pull.signing_in import SignIn
from steward.workspace.connectors.shrinking import ShrunkError
from steward.workspace.core.core import Core, Outcome
from steward.workspace.core.pushed import prune_cursors
from steward.workspace.imports.report import ImportReport
from steward.workspace.imports.service import ImportService
from steward.workspace.planning.checks import LargeRetirementError, check_retiring

_known_fields = cache(KnownFields)


class CrmService:
    """Pulls from Salesforce and HubSpot. To add one, call `sign_in`, `offer`, `read` and `apply`. Then `pull`.

    Only `apply` and `disconnect` write, so a slow CRM keeps nobody from reviewing meanwhile.
    """

    def __init__(self, core: Core, imports: ImportService) -> None:
        self._core, self._store, self._imports = core, core.store, imports

    def feeds(self, name: str | None = None) -> list[Feed]:
        """Return every feed, or those of one source or one CRM. Raise `StewardError` for a name that has none."""
        sources = self._core.whole.sources()
        feeds = self._store.crm_feeds.in_force(sources)
        if name is None:
            return feeds
        source, wanted = source_called(name.strip(), sources), name.strip().casefold()
        # A source of contacts that is named after its CRM must not hide the leads.
        found = [each for each in feeds if each.address.name.casefold() == wanted]
        found = found or [each for each in feeds if source and each.source == source.name]
        if found := found or [each for each in feeds if each.address.crm == wanted]:
            return found
        names = dict.fromkeys([*(each.address.name for each in feeds), *(each.source for each in feeds)])
        raise StewardError(f"“{name}” is not connected to a CRM. Those that are: {', '.join(names) or 'none'}.")

    def feed_of(self, record: Record, feeds: Sequence[Feed]) -> Feed | None:
        """Return the one of `feeds` whose CRM has a record, or None."""
        own = [each for each in feeds if each.source == record.source]
        return next((each for each in own if _known(each).may_be_an_id(record.source_id)), None)

    def client(self, feed: Feed, waiting: Waiting | None = None, given: Credential | None = None) -> CrmClient:
        """Return a client, for the caller to close. Raise `SignInError` for another organisation's token, or none."""
        return open_client(feed.address, waiting, given)

    def sign_in(
        self, crm: str, url: str = "", name: str = "", given: Credential | None = None, progress: Progress = silent
    ) -> SignIn:
        """Sign in to a CRM that is to be added. With no token `given`, it is read from STEWARD_<NAME>_TOKEN.

        Raise `StewardError` if the CRM refuses, or another organisation has that name here.
        """
        return signing_in.sign_in(self.feeds(), crm, url, name, given, progress)

    def sign_in_again(self, feed: Feed, given: Credential | None = None, progress: Progress = silent) -> SignIn:
        """Sign in to a feed's CRM. `SignIn.keep` stores the token. Raise `SignInError` for another organisation's."""
        return signing_in.sign_in_again(feed, given, progress)

    def offer(
        self, signed_in: SignIn, object_types: Collection[str] = (), progress: Progress = silent
    ) -> tuple[list[ObjectChoice], list[str]]:
        """Return a choice for these types of object, or else for all, and a note on each that cannot be read."""
        wanted = [each for each in signed_in.crm.objects if not object_types or each.name in object_types]
        choices, notes, feeds, waiting = [], list[str](), self.feeds(), Waiting(progress)
        with closing(open_client(signed_in.address, waiting, signed_in.given)) as client:
            for number, each in enumerate(wanted):
                waiting.report(f"Reading the fields of {each.plural.lower()}", number / len(wanted))
                try:
                    choices.append(offer(self._core, client, signed_in.address, each, feeds))
                except CrmError as error:
                    later = Setting("object", each.plural.lower())
                    notes.append(Note(f"{each.plural} are left out. {error} You can add them later.", later))
                    if object_types or isinstance(error, SignInError | QuotaError) or len(notes) == len(wanted):
                        raise
        return choices, notes

    def read(self, signed_in: SignIn, choices: Sequence[ObjectChoice], progress: Progress = silent) -> list[PullPlan]:
        """Read the chosen records, and return the plans for `apply`. Raise `StewardError` if that fails."""
        with closing(open_client(signed_in.address, waiting := Waiting(progress), signed_in.given)) as client:
            return self._read(client, signed_in, choices, waiting.report)

    def read_changes(
        self, feeds: Sequence[Feed], given: Credential | None = None, progress: Progress = silent
    ) -> list[PullPlan]:
        """Read what has changed since the feeds' last pulls, and return the plans for `apply`."""
        plans, addresses = [], list(dict.fromkeys(each.address for each in feeds))
        for number, address in enumerate(addresses):
            own, crm = [each for each in feeds if each.address == address], crm_named(address.crm)
            waiting = Waiting(part_of(progress, number / len(addresses), (number + 1) / len(addresses)))
            waiting.report(f"Signing in to {crm.title}", 0)
            with closing(open_client(address, waiting, given)) as client:
                choices = [offer(self._core, client, address, crm.object(each.object_type), own) for each in own]
                for choice in choices:
                    check_consent_is_given(choice, self._core.source(choice.source))
                plans += self._read(client, SignIn(address, own[0].organisation), choices, waiting.report)
        return plans

    def apply(
        self, plans: Sequence[PullPlan], may_retire_many: bool = False, progress: Progress = silent
    ) -> list[ImportReport]:
        """Import what was read as one action, with where the next pull starts, and return a report for each plan.

        Raise `ShrunkError` if many records were deleted, unless `may_retire_many`, and `StewardError` if a source has
        changed since it was read or the import is refused.
        """
        with self._core.together():
            for plan in plans:
                self._check(plan, may_retire_many)
            answers = self._store.answers.in_force()
            reports = self._imports.apply([plan.with_strangers(answers) for plan in plans], progress)
            action = self._core.revision()
            for plan in plans:
                source = self._core.source(plan.rows.source)
                self._store.crm_feeds.remember(action, source, plan.feed)
                prune_cursors(self._store, [source])
                if plan.is_new and (plan.moves or not source.link_pattern):
                    self._store.facts.set_link_pattern(action, source, _link_pattern(plan))
        return reports

    def pull(
        self,
        name: str | None = None,
        may_retire_many: bool = False,
        given: Credential | None = None,
        progress: Progress = silent,
    ) -> list[ImportReport]:
        """Pull the changes of every CRM, one CRM or one source, and return the reports. It raises as `apply` does."""
        if not (feeds := self.feeds(name)):
            raise StewardError("No CRM is connected. Add one first.")
        plans = self.read_changes(feeds, given, part_of(progress, 0, 0.6))
        return self.apply(plans, may_retire_many, part_of(progress, 0.6, 1))

    def disconnect(self, feeds: Sequence[Feed]) -> Outcome:
        """Stop pulling, and return the action. The records stay, and so does the token in the keyring."""
        with self._core.write(ActionType.CONNECT) as action:
            for feed in feeds:
                self._store.crm_feeds.forget(action, self._core.source(feed.source), feed.object_type)
            names = joined(list(dict.fromkeys(f"“{each.source}”" for each in feeds)))
            return self._core.finish(action, f"Disconnected {names} from the CRM. The records stay.")

    def sign_out(self, feed: Feed) -> None:
        """Take a CRM's token out of the keyring, for every workspace. Raise `SignInError` if there is no keyring."""
        Tokens(feed.address).forget()

    def _read(
        self, client: CrmClient, signed_in: SignIn, choices: Sequence[ObjectChoice], progress: Progress
    ) -> list[PullPlan]:
        if not choices:
            raise StewardError("Choose something to pull.")
        for choice in choices:
            choice.check_organisation()
            is_shared = any(each is not choice and each.source == choice.source for each in choices)
            if is_shared and choice.source not in choice.same_records:
                raise StewardError(f"Give the {choice.title.lower()} a source of their own.")
        fetched = [
            fetch(self._store, client, signed_in, choice, part_of(progress, n / len(choices), (n + 1) / len(choices)))
            for n, choice in enumerate(choices)
        ]
        progress("Reading the columns", 0.99)
        with self._store.connection.reading():
            feeds, title = self.feeds(), signed_in.crm.title
            return [plan_pull(self._store, n, title, account_names(self._store, n, fetched, feeds)) for n in fetched]

    def _check(self, plan: PullPlan, may_retire_many: bool) -> None:
        source = source_called(plan.feed.source, self._core.whole.sources())
        is_connected = source and any(
            (n.source, n.object_type) == (source.name, plan.feed.object_type) for n in self.feeds()
        )
        last_import = self._store.crm_feeds.last_import(source) if source else 0
        if last_import != plan.last_import or plan.is_new == bool(is_connected):
            raise StewardError(f"“{plan.feed.source}” changed while the CRM was being read. Pull again.")
        if source and plan.deleted and not may_retire_many:
            current = sum(map(plan.known.may_be_an_id, self._store.crm_feeds.keys_in_use(source)))
            try:
                check_retiring(plan.rows, plan.deleted, max(current, plan.deleted))
            except LargeRetirementError as error:
                raise ShrunkError(error) from error


def _known(feed: Feed) -> KnownFields:
    kind = crm_named(feed.address.crm).object(feed.object_type).kind
    return _known_fields(feed.address.crm, feed.object_type, kind == "person")


def _link_pattern(plan: PullPlan) -> str:
    feed = plan.feed
    if feed.address.crm == "salesforce" and plan.rows.earlier:
        return f"{feed.address.url}/{ID_IN_LINK}"  # an export can mix leads and contacts, and this address opens either
    return record_page(feed.address, feed.object_type, ID_IN_LINK).replace("%7Bid%7D", ID_IN_LINK)
