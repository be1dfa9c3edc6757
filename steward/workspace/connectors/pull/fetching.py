"""Reading one type of object's records over the network. Nothing is written, and no lock is held."""

from dataclasses import dataclass, field, replace

from steward.fields.crm_ids import id_key
from steward.model.crm import CrmRecord, RecordState
from steward.model.crm_feeds import Feed
from steward.model.kinds import ABOUT_CONSENT
from steward.model.row_keys import REPEAT
from steward.model.sources import Source, source_called
from steward.remote.crm.client import CrmClient
from steward.store import Store
from steward.support.errors import StewardError
from steward.support.notes import Note, Setting
from steward.support.progress import Progress
from steward.support.wording import joined
from steward.workspace.connectors.pull.choices import ObjectChoice
from steward.workspace.connectors.pull.signing_in import SignIn


@dataclass
class Fetched:
    """What a CRM gave for one choice, and the feed as it will be once that is imported."""

    choice: ObjectChoice
    feed: Feed
    earlier: Source | None
    last_import: int
    """The action that had last imported into the source when the reading began."""
    records: dict[str, CrmRecord]
    """By `id_key`. A successor is the last of its chain."""
    notes: list[str] = field(default_factory=list)


def fetch(store: Store, client: CrmClient, signed_in: SignIn, choice: ObjectChoice, progress: Progress) -> Fetched:
    """Read what has changed, or everything if the fields have. Raise `StewardError` if the source cannot take it."""
    if not choice.source:
        raise StewardError(f"Give the source of the {choice.title.lower()} a name.", Setting("source"))
    if choice.feed and choice.source != choice.feed.source:
        raise StewardError(f"The {choice.title.lower()} are pulled into “{choice.feed.source}”. Disconnect that first.")
    earlier = source_called(choice.source, store.facts.sources())
    last_import = store.crm_feeds.last_import(earlier) if earlier else 0
    feed = Feed(
        earlier.name if earlier else choice.source,
        *(choice.object_type, signed_in.address, signed_in.organisation, choice.headers(earlier)),
        [each.name for each in choice.pulled if each.is_writable],
    )
    cursor = choice.feed.cursor if choice.feed and set(choice.feed.columns) == set(feed.columns) else ""
    names = [each.name for each in choice.described if each.is_required or each.name in feed.columns]
    pulled = client.pull(choice.object_type, names, cursor, progress)
    records = {id_key(each.id): each for each in pulled.records}
    if pulled.is_whole and earlier:
        # A record that is no longer listed may have been merged, and may have opted out before it went.
        ids = {REPEAT.sub("", key) for key in store.crm_feeds.keys_in_use(earlier)}
        if missing := sorted(each for each in ids if choice.known.may_be_an_id(each) and id_key(each) not in records):
            progress(f"Looking for the {choice.title.lower()} that have gone", 0.98)
            found = client.read(choice.object_type, missing, names)
            records |= {id_key(each): found.get(each) or CrmRecord(each, RecordState.DELETED) for each in missing}
    records, notes = _chains_followed(records), _notes(choice, feed, earlier)
    return Fetched(choice, replace(feed, cursor=pulled.cursor), earlier, last_import, records, notes)


def check_consent_is_given(choice: ObjectChoice, source: Source) -> None:
    """Raise `StewardError` if the CRM no longer gives a field that a feed reads for opt-outs."""
    lost = (source.column_named(header) for header in _lost(choice))
    if named := joined([f"“{each.header}”" for each in lost if each and each.target in ABOUT_CONSENT]):
        raise StewardError(
            f"The CRM no longer gives this user {named} of “{source.name}”, so opt-outs could be missed and nothing "
            "was changed. Ask the CRM's admin for it. If it is really gone, choose the fields again."
        )


def _lost(choice: ObjectChoice) -> list[str]:
    """Return the headers of the fields that were pulled last time, and that the CRM no longer lists."""
    feed, listed = choice.feed, {each.name for each in choice.described}
    return [feed.columns[name] for name in feed.fields if name not in listed] if feed else []


def _notes(choice: ObjectChoice, feed: Feed, earlier: Source | None) -> list[str]:
    notes = []
    if lost := joined([f"“{header}”" for header in _lost(choice)]):
        notes.append(f"The CRM no longer gives {lost}. The earlier values are kept.")
    if choice.feed:
        return notes
    if earlier:
        notes.append(f"“{earlier.name}” has the CRM's ids, so it is now pulled from the CRM. Its decisions stay.")
        stale = [f"“{each.header}”" for each in earlier.columns if each.header not in feed.columns.values()]
        notes += [f"Not pulled, and kept as they are: {joined(stale, 12)}."] if stale else []
    if unread := [each for each in choice.own_consent_fields if each.name not in feed.columns]:
        named = joined([f"“{each.label}”" for each in unread], 5)
        notes.append(
            Note(f"Not pulled, though it may say who can be mailed: {named}.", Setting("field", unread[0].name))
        )
    targets = {choice.known[name].target for name in feed.fields if name in choice.known}
    if choice.kind.is_of_people and "opted_out" not in targets:
        notes.append(
            "The CRM does not show this user its email opt-out field, so none is pulled. Ask its admin for it."
        )
    return notes


def _chains_followed(records: dict[str, CrmRecord]) -> dict[str, CrmRecord]:
    for key, record in records.items():
        last, passed = record, {key}
        while (after := records.get(id_key(last.successor))) and after.successor and id_key(after.id) not in passed:
            last = after
            passed.add(id_key(after.id))
        if last is not record:
            records[key] = replace(record, successor=last.successor)
    return records
