"""The questions that an import asks before it changes anything."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from steward.fields.dates import ORDERS, parse_date
from steward.gui.screens.sources.draft import FileDraft
from steward.gui.shared.reading_options import phone_countries
from steward.gui.widgets.controls import Choice
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH, column, form, scrolled
from steward.gui.widgets.text import Label, advice, day, shortened
from steward.support.errors import StewardError
from steward.support.wording import counted, joined
from steward.workspace.planning import ChangedColumnsError, ImportPlan, LargeRetirementError, UnclearDatesError

_UNANSWERED = (None, "Choose…")
_GONE = ""
_MOST_IN_VIEW = 6
_ORDER_NAMES = {"dmy": "Day first", "mdy": "Month first"}
Then = Callable[[], object]


def ask_about(
    parent: QWidget, error: StewardError, drafts: list[FileDraft], show: Callable[[int], object], then: Then
) -> bool:
    """Return whether a refusal is a question. If so, `show` its draft by position, ask, and call `then`."""
    if not isinstance(error, ChangedColumnsError | LargeRetirementError | UnclearDatesError):
        return False
    position = next(number for number, each in enumerate(drafts) if each.plan is error.plan)
    show(position)
    if isinstance(error, ChangedColumnsError):
        _ask_about_columns(parent, error, drafts[position], then)
    elif isinstance(error, LargeRetirementError):
        _ask_about_retiring(parent, error, then)
    else:
        _ask_about_dates(parent, error, then)
    return True


def ask_about_phones(parent: QWidget, plan: ImportPlan, then: Then) -> None:
    """Ask for the country that a file's phone numbers need. `then` follows once the plan has the answer."""
    dialog = Dialog(parent, "Which country are the phone numbers from?", "Import")
    choice = Choice("Country of phone numbers", [_UNANSWERED, *phone_countries()])

    def answer() -> None:
        plan.region = choice.value
        then()

    example = shortened(plan.phone_country.example, 30)
    unclear = f"{plan.table.path.name} has numbers such as {example}, and does not show their country."
    effect = "With “Several, or not known”, they get no country code. The answer is remembered for this source."
    _ask_for_a_choice(dialog, unclear, choice, effect, answer)


def _ask_about_columns(parent: QWidget, error: ChangedColumnsError, draft: FileDraft, then: Then) -> None:
    plan, dialog = error.plan, Dialog(parent, "The columns have changed", "Import")
    choices = {}
    for missing in error.missing:
        renames = [
            (each, f"Renamed to “{shortened(each, 40)}”: {shortened(', '.join(plan.samples(each)), 40) or 'empty'}")
            for each in missing.candidates
        ]
        gone = (_GONE, "Not in this file: keep its earlier values")
        options = [_UNANSWERED, *renames, gone] if renames else [gone]
        choices[missing.header] = Choice(f"What became of {missing.header}", options)
    clash = Label(role="danger", wrap=True)

    def follow() -> None:
        named = [each.value for each in choices.values() if each.value]
        is_clash = len(set(named)) < len(named)
        clash.say("Two columns cannot have the same new name." if is_clash else "")
        dialog.confirm.setEnabled(not is_clash and all(each.value is not None for each in choices.values()))

    def answer() -> None:
        for old, choice in choices.items():
            draft.account_for(old, choice.value)
        then()

    lacks = f"{plan.table.path.name} lacks {counted(len(choices), 'column')} that “{plan.source}” had."
    consent = joined([f"“{each.header}”" for each in error.missing if each.is_consent])
    warning = Label(role="caution", wrap=True)
    warning.say(consent and f"Opt-outs are read from {consent}. Without that, new opt-outs in this file are missed.")
    rows = form(*((shortened(header, 32), choice) for header, choice in choices.items()))
    listed = (
        rows
        if len(choices) <= _MOST_IN_VIEW
        else scrolled("The missing columns", column(rows, STRETCH, margins=(0, 0, 6, 0)))
    )
    for choice in choices.values():
        choice.chosen.connect(follow)
    dialog.lay_out(
        Label(f"{lacks} Say what became of each before it is imported.", wrap=True), listed, warning, clash, width=640
    )
    follow()
    dialog.ask(answer)
    next(iter(choices.values())).setFocus()


def _ask_about_retiring(parent: QWidget, error: LargeRetirementError, then: Then) -> None:
    plan, dialog = error.plan, Dialog(parent, f"Retire {counted(error.retiring, 'record')}?", "Import")
    options = [(False, "Keep them: the file is only a part"), (True, "Retire them: the file is the whole source")]
    choice = Choice("What to do with the records that the file lacks", options)

    def answer() -> None:
        plan.snapshot = plan.may_retire_many = choice.value
        then()

    lacks = (
        f"{plan.table.path.name} lacks {error.retiring:,} of the {error.current:,} records of “{plan.source}”. "
        "Perhaps the export was filtered or cut short. Nothing has been imported yet."
    )
    effect = "A retired record keeps its decisions and opt-outs, but no longer puts anyone in a golden export."
    dialog.lay_out(Label(lacks, wrap=True), choice, advice(effect), width=560)
    dialog.ask(answer)
    choice.setFocus()


def _ask_about_dates(parent: QWidget, error: UnclearDatesError, then: Then) -> None:
    plan, dialog = error.plan, Dialog(parent, "Day first or month first?", "Import")
    readings = [
        (order, f"{_ORDER_NAMES[order]}: it is {day(moment.isoformat())}")
        for order in ORDERS
        if (moment := parse_date(error.example, order))
    ]
    choice = Choice("Date order", [_UNANSWERED, *readings])

    def answer() -> None:
        plan.dates = choice.value
        then()

    unclear = f"In {plan.table.path.name}, the column “{error.header}” has dates such as {error.example}."
    effect = "These dates decide which values are newest. The answer is remembered for this source."
    _ask_for_a_choice(dialog, unclear, choice, effect, answer)


def _ask_for_a_choice(dialog: Dialog, unclear: str, choice: Choice, effect: str, answer: Then) -> None:
    """Open a dialog that cannot be confirmed until something is chosen."""
    choice.chosen.connect(lambda: dialog.confirm.setEnabled(choice.value is not None))
    dialog.lay_out(Label(unclear, wrap=True), choice, advice(effect), width=520)
    dialog.confirm.setEnabled(False)
    dialog.ask(answer)
    choice.setFocus()
