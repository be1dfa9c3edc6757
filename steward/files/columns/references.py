"""Recognising the columns that hold the ids of other records: a duplicate's, an account's or a parent's."""

from steward.fields.crm_ids import ids_in, is_unmistakable, salesforce_object
from steward.files.columns.ids import subject_of_id, subject_of_number
from steward.files.columns.profile import Column
from steward.files.vocabulary import Words, mentions, phrases, without, words_of
from steward.model.kinds import ACCOUNT_ID, PARENT_ID, SAME_AS, Kind

_LONGEST_ID = 64


def reference_named(column: Column, kind: Kind) -> str | None:
    """Return which of `kind.references` a column is, or None. Its header and its values must agree."""
    ids = [each for cell in column.sample for each in ids_in(cell)]
    if sum(map(_could_be_an_id, ids)) < 0.8 * len(ids) or "entity_id" in column.table.headers:
        return None  # in Steward's own export, the ids of several records have been mixed
    subject, has_id_word = _subject(column.words)
    # "Parent Company" may hold names or ids.
    if not has_id_word and not (ids and all(is_unmistakable(each) and " " not in each for each in ids)):
        return None
    objects = set(map(salesforce_object, ids)) - {""}
    are_accounts, are_people = objects == {"Account"}, bool(objects) and "Account" not in objects
    if not are_people and _is_listed(subject, "account" if kind.is_of_people else "parent"):
        return ACCOUNT_ID if kind.is_of_people else PARENT_ID
    if are_accounts if kind.is_of_people else are_people:
        return ACCOUNT_ID if kind.is_of_people and not subject and _names_a_crm(column.words) else None
    if _names_a_merge(subject) or (kind.is_of_people and _is_listed(subject, "converted")):
        return SAME_AS
    if kind.name == "place" or not has_id_word:
        return None  # branches share their company's id
    is_own = _is_listed(subject, "own_person" if kind.is_of_people else "own_company")
    is_a_copy = _names_a_crm(column.words) and (is_own or not subject)
    return SAME_AS if is_a_copy or (is_own and objects and _is_beside_another_id(column)) else None


def refers_within_its_source(header: str) -> bool | None:
    """Return whether a header's ids are of its own system's records of the same sort, or None if it does not say."""
    words = words_of(header)
    subject = _subject(words)[0]
    if _names_a_merge(subject) or _is_listed(subject, "parent"):
        return True
    return False if _is_listed(subject, "converted") or _names_a_crm(words) else None


def _subject(words: Words) -> tuple[str, bool]:
    """Return what a header is about, and whether it says that it holds ids."""
    bare = without(without(words, "crm", "references"), "filler", "references")
    if len(bare) == 1 and not mentions(bare, "id"):
        # Capitals hide the joints, as in MASTERRECORDID and SFDCCONTACTID.
        word = next((bare[0].removeprefix(crm) for crm in _crms() if bare[0].startswith(crm)), bare[0])
        bare = (word.replace("recordid", "id"),)
    subject = subject_of_id(bare)
    if subject is None and _numbers_companies(bare):
        subject = subject_of_number(bare)
    return ("".join(without(bare, "system")), "sfid" in words) if subject is None else (subject, True)


def _numbers_companies(words: Words) -> bool:
    """Return whether a header is a CRM's number for a company. Banks number accounts too, and registers companies."""
    subject = subject_of_number(words)
    is_anothers = _is_listed(subject, "also_a_banks") or mentions(words, "number_of_a_firm")
    return not is_anothers and (_is_listed(subject, "account") or _is_listed(subject, "parent"))


def _names_a_crm(words: Words) -> bool:
    return mentions(words, "crm", "references") or (len(words) == 1 and words[0].startswith(_crms()))


def _crms() -> tuple[str, ...]:
    return tuple(name for name in phrases("references", "crm") if len(name) > 2)


def _is_beside_another_id(column: Column) -> bool:
    """Return whether the rows have a plain "Id" as well, as campaign members and a mailer's people do."""
    return any(subject_of_id(words_of(header)) == "" for header in column.table.headers)


def _names_a_merge(subject: str) -> bool:
    return any(_is_listed(subject, name) for name in ("merged_into", "absorbed", "duplicate"))


def _is_listed(subject: str, name: str) -> bool:
    return subject in phrases("references", name)


def _could_be_an_id(key: str) -> bool:
    return len(key) <= _LONGEST_ID and "@" not in key and (" " not in key or any(map(str.isdigit, key)))
