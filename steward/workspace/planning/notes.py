"""What a steward is told about how a file's kind and columns were understood."""

from steward.fields.address import country_name
from steward.fields.crm_ids import ids_in
from steward.fields.phone import calling_code, is_region
from steward.files.columns import contents
from steward.files.columns.ids import possible_id_columns
from steward.files.columns.profile import columns_of
from steward.model.kinds import SAME_AS, load_kind
from steward.support.notes import Note, Setting
from steward.support.wording import counted, joined
from steward.workspace.planning.column_changes import same_columns
from steward.workspace.planning.plan import ImportPlan

_MOST_NAMED = 12


def findings(plan: ImportPlan) -> list[str]:
    """Return the sentences on what was worked out: the kind, columns known by their values, pointers, phones."""
    notes: list[str] = []
    if (guess := plan.kind_guess) and plan.is_kind_guessed and guess.is_clear and guess.name == plan.kind.name:
        notes.append(Note(f"Read as {plan.kind.plural}, because {guess.reason}.", Setting("kind")))
    labels = plan.kind.targets()
    if read := [f"“{header}” as {labels[plan.mapping[header]]}" for header in _as_guessed(plan, plan.by_values)]:
        notes.append(f"Read from their values: {joined(read, _MOST_NAMED)}.")
    if pointers := [f"“{header}”" for header in _new_pointers(plan)]:
        notes.append(Note(f"Each record will merge with the one named in {joined(pointers)}.", Setting("mapping")))
    is_settled = plan.chosen_region or (plan.earlier and plan.earlier.region)
    if not is_settled and (phones := plan.phone_country).reason:
        notes.append(Note(f"Phone country: {country_name(phones.code)}, because {phones.reason}.", Setting("region")))
    return notes


def cautions(plan: ImportPlan) -> list[str]:
    """Return the sentences on what a steward should know of the file and its source, though it stops nothing."""
    continued = plan.continued_columns(plan.earlier)
    notes = [
        f"“{header}” is read as the renamed “{column.header}”."
        for header, column in continued.items()
        if header != column.header
    ]
    if like := plan.resembles:
        notes.append(f"{like.evidence}. If it is that list, undo and import it as “{like.source}”.")
    if damaged := [f"{counted(count, 'value')} in “{header}”" for header, count in plan.table.damaged.items()]:
        notes.append(
            f"A spreadsheet has damaged {joined(damaged)}, as in 4.4E+11 or #REF!. Such values are kept as "
            "written and give no evidence. Export the file again to get them back."
        )
    return [*_doubts(plan), *notes]


def _doubts(plan: ImportPlan) -> list[str]:
    """Return the sentences on what may be misread: the kind, the name, the phones, the id and unknown columns."""
    notes = [_about_kind(plan), _about_name(plan), _about_phones(plan), _about_id(plan)]
    if unread := [f"“{header}”" for header in _as_guessed(plan, plan.not_understood)]:
        notes.append(
            Note(
                f"Not understood, and kept as written: {joined(unread, _MOST_NAMED)}. "
                "If one holds a name, an address, a date of birth or the like, choose its field.",
                Setting("mapping"),
            )
        )
    return list(filter(None, notes))


def _as_guessed(plan: ImportPlan, headers: list[str]) -> list[str]:
    """Return the headers that are new to the source, and that the steward has left as they were guessed."""
    settled = {*plan.corrected, *plan.renamed, plan.id_column}
    settled.update(same_columns(plan.earlier, plan.table.headers) if plan.earlier else ())
    return [each for each in headers if each not in settled and plan.mapping[each] == plan.guessed[each]]


def _new_pointers(plan: ImportPlan) -> list[str]:
    """Return the headers of the columns that this file is the first to read as a duplicate's id, and that have one."""
    known = {header for header, each in plan.continued_columns(plan.earlier).items() if each.target == SAME_AS}
    return [
        column.header
        for column in columns_of(plan.table)
        if plan.mapping[column.header] == SAME_AS
        and column.header not in (*known, *plan.filling, plan.id_column)
        and any(map(ids_in, column.sample))
    ]


def _about_kind(plan: ImportPlan) -> str:
    guess, kind = plan.kind_guess, plan.kind
    if guess is None or plan.earlier:
        return ""
    likely = load_kind(guess.name)
    if guess.is_clear and likely.is_of_people != kind.is_of_people:
        return Note(
            f"The file is read as {kind.plural}, but seems to hold {likely.plural}, because {guess.reason}. "
            "If so, choose that kind.",
            Setting("kind", likely.name),
        )
    if plan.is_kind_guessed and not guess.is_clear and likely == kind:
        return Note(
            f"Read as {kind.plural}, only because {guess.reason}. If that is wrong, choose the kind.", Setting("kind")
        )
    if kind.is_of_people and not (plan.is_kind_given or likely.is_of_people):
        return Note(
            f"Read as {kind.plural}, but it may hold {likely.plural}, because {guess.reason}. If so, choose that kind.",
            Setting("kind", likely.name),
        )
    for column in columns_of(plan.table):
        if plan.mapping[column.header] == "full_name" and (share := column.share(contents.is_organisation)) >= 0.1:
            return f"{share:.0%} of the names in “{column.header}” seem to be organisations, and are read as people."
    return ""


def _about_phones(plan: ImportPlan) -> str:
    if plan.is_region_unclear:
        return Note(
            "The file does not show which country its phone numbers are from, so they stay as written, "
            "with no country code. Choose the phone country to match them better.",
            Setting("region"),
        )
    if plan.chosen_region or not is_region(plan.region):
        return ""
    shown = plan.phone_country
    if shown.reason and calling_code(shown.code) != calling_code(plan.region):
        return Note(
            f"The phone country of “{plan.source}” stays {country_name(plan.region)}, but this file's numbers seem to "
            f"be from {country_name(shown.code)}. If they all are, change it.",
            Setting("region", shown.code),
        )
    return ""


def _about_id(plan: ImportPlan) -> str:
    if plan.id_column or plan.earlier or not (possible := possible_id_columns(plan.table, plan.mapping)):
        return ""
    return Note(
        "No id column was chosen, so a row that changes in a later file may be added a second time. "
        f"Every row has its own value in “{possible[0]}”. If that stays the same from file to file, make it the id "
        "column. An import that is already done must be undone first.",
        Setting("id_column", possible[0]),
    )


def _about_name(plan: ImportPlan) -> str:
    earlier = plan.earlier.field_names if plan.earlier else []
    if plan.name_fields.isdisjoint([*plan.mapping.values(), *earlier]):
        return Note(
            "No name column was found, so few duplicates will be. If the file has one, choose its field.",
            Setting("mapping"),
        )
    return ""
