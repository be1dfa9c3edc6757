from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from steward.gui.screens.sources.draft import FileDraft
from steward.gui.shared.consent_values import ConsentValuesTable, describe_unknown_values
from steward.gui.shared.reading_options import ENCODINGS, phone_countries
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, button
from steward.gui.widgets.layouts import STRETCH, card, column, form, framed, is_narrow, row, scrolled
from steward.gui.widgets.scrolling import Squeezed
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice, caption, one_line, shortened
from steward.model.kinds import ABOUT_CONSENT, KIND_NAMES, load_kind
from steward.model.sources import Source, source_called
from steward.support.notes import Note
from steward.support.wording import counted, joined
from steward.workspace.planning import ImportPlan, cautions, findings

_DATE_ORDERS = {None: "Tell from the file", "dmy": "Day first (31/12)", "mdy": "Month first (12/31)"}
_CONTENTS = {False: "New and changed rows", True: "The whole source"}
_KIND_HINTS = {"place": " (branches stay apart)"}
_MOST_SET_ASIDE_SHOWN = 20
_MOST_VALUES_IN_VIEW = 5


class FileForm(QWidget):
    """The preview of one file: its settings, and each column's samples beside its field."""

    reread_needed = Signal()
    corrected = Signal()
    kind_may_differ = Signal()
    """Its kind was chosen or its source renamed, which the other files may have to follow."""

    def __init__(self, draft: FileDraft, known: Sequence[Source]) -> None:
        super().__init__()
        self.draft, self._known = draft, known
        self.source = Choice("Source name", ((each.name, each.name) for each in known))
        self.source.allow_typing()
        self.source.setEditText(draft.source)
        kinds = ((name, load_kind(name).plural.capitalize() + _KIND_HINTS.get(name, "")) for name in KIND_NAMES)
        self.kind = Choice("What its rows are", kinds)
        self.id_column, self.contents = Choice("Id column"), Choice("What the file holds", _CONTENTS.items())
        self.region = Choice("Country of phone numbers", [("", "Not shown by the file"), *phone_countries()])
        self.dates = Choice("Date order", _DATE_ORDERS.items())
        self.encoding, self.sheet = Choice("Text encoding"), Choice("Sheet")
        self.columns = TextTable(
            "Columns",
            ["Column" if draft.is_connected else "Column in the file", "Sample values", "Import as"],
            stretch=1,
        )
        self.targets: dict[str, Choice] = {}
        self.values, self._unknown = ConsentValuesTable(), Label(role="caution", wrap=True)
        self._effect, self._consent = Label(role="info", wrap=True), Label(role="info", wrap=True)
        self.notes, self.problem = advice(), Label(role="danger", wrap=True)
        self.set_aside = Label(role="caution", wrap=True)
        self._likeness, self._changes = Label(role="info", wrap=True), Label(role="caution", wrap=True)
        self._findings = advice()
        self.more = button("More settings", self._show_more, "link")
        self._shows_all = False
        self._switch = button("", self._switch_source, "link")
        self._form = form(
            *(("Source name", self.source), ("These are", self.kind)),
            *(("Id column", self.id_column), ("The file holds", self.contents)),
            *(("Phone country", self.region), ("Dates", self.dates)),
            *(("Encoding", self.encoding), ("Sheet", self.sheet)),
        )
        effects = self._effect, self._consent, self._unknown, self._changes, self.set_aside, self._findings, self.notes
        about = (
            self.problem,
            self._likeness,
            row(self._switch, STRETCH),
            self._form,
            row(self.more, STRETCH),
            *effects,
            STRETCH,
        )
        settings = card(
            scrolled("How the file is read", column(*about, spacing=10, margins=(0, 0, 6, 0))), margins=(14, 14, 8, 12)
        )
        self._settings = settings
        self._values_card = card(self.values, margins=4)
        self.columns.setMinimumHeight(scaled(200))
        tables = framed(column((card(self.columns, margins=4), 1), self._values_card, spacing=10))
        self.setLayout(row(settings, (Squeezed("The columns and their values", tables), 1), spacing=10))
        self.values.answered.connect(self._take_meanings)
        self.source.editTextChanged.connect(self._rename)
        for choice in (self.id_column, self.contents, self.dates):
            choice.chosen.connect(self._take_settings)
        self.kind.chosen.connect(self._take_kind)
        self.region.chosen.connect(self._take_region)
        for choice in (self.encoding, self.sheet):
            choice.chosen.connect(self._reread)
        # Making the form and filling it in one go would hold up the window.
        QTimer.singleShot(0, self, self.show_draft)

    def show_draft(self) -> None:
        draft, plan = self.draft, self.draft.plan
        self.problem.say(draft.problem)
        found = plan.table.encoding if plan and not draft.encoding else ""
        automatic = f"Found: {ENCODINGS.get(found, found)}" if found else "Tell from the file"
        self.encoding.set_options([(None, automatic), *ENCODINGS.items()], draft.encoding)
        for widget in (self.source, self.id_column, self.contents, self.region, self.dates):
            widget.setEnabled(plan is not None)
        self.kind.setEnabled(plan is not None and not plan.earlier)  # a known source keeps its kind
        if draft.is_connected:
            self.source.setEnabled(False)
            self.kind.setEnabled(self.kind.isEnabled() and not (plan and plan.is_pulled))
        if plan:
            self._show_plan(plan)
        else:
            self.columns.fill([])
            for label in (self._likeness, self._effect, self._changes, self._consent, self.set_aside, self.notes):
                label.say("")
            for part in (self._switch, self._findings, self._unknown, self._values_card):
                part.hide()
        self._show_settings()

    def _show_more(self) -> None:
        self._shows_all = True
        self._show_settings()
        (self.id_column if self.id_column.isVisible() else self.region).setFocus()

    def _show_settings(self) -> None:
        """Show the settings that this file gives reason to look at, or all once the steward asks."""
        plan = self.draft.plan
        notes = [each for each in cautions(plan) if isinstance(each, Note)] if plan else []
        asked = {setting.name for note in notes for setting in note.needs}
        is_due = {
            self.id_column: "id_column" in asked or bool(plan and plan.id_column != plan.guessed_id),
            self.contents: bool(plan and (plan.earlier or plan.snapshot)),
            self.region: "region" in asked or bool(plan and plan.chosen_region),
            self.dates: bool(plan and plan.dates),
            self.encoding: not plan or bool(self.draft.encoding or plan.accented_samples()),
            self.sheet: self.sheet.count() > 1,
        }
        beside_the_point = [self.encoding if self.sheet.count() else self.sheet]
        beside_the_point += [self.encoding, self.sheet] if self.draft.is_connected else []
        beside_the_point += [self.id_column, self.contents, self.dates] if plan and plan.is_pulled else []
        for setting, is_wanted in is_due.items():
            self._form.setRowVisible(setting, (is_wanted or self._shows_all) and setting not in beside_the_point)
        self.more.setVisible(not self._shows_all and plan is not None)

    def _show_plan(self, plan: ImportPlan) -> None:
        table = plan.table
        self.id_column.set_options(
            [(None, "The file has none"), *zip(table.headers, table.headers, strict=True)], plan.id_column
        )
        self.sheet.set_options(zip(table.sheets, table.sheets, strict=True), table.sheet)
        self.kind.set_value(plan.kind.name)
        self.contents.set_value(plan.snapshot)
        self.dates.set_value(plan.dates)
        accented = joined([f"“{each}”" for each in plan.accented_samples()])
        encoding = [f"If {accented} should read otherwise, choose another encoding."] if accented else []
        self.notes.say("\n".join([*encoding, *table.notes]))
        rows = [
            f"Line {each.line}: {each.reason} “{shortened(one_line(', '.join(each.cells)), 60)}”"
            for each in table.set_aside[:_MOST_SET_ASIDE_SHOWN]
        ]
        heading = f"{counted(len(table.set_aside), 'row')} cannot be read, and will be set aside to export later."
        self.set_aside.say("\n".join([heading, *rows]) if rows else "")
        self.columns.fill([header, "  ·  ".join(plan.samples(header)) or "(empty)", ""] for header in table.headers)
        self.targets = {header: Choice(f"Import {header} as", plan.kind.targets().items()) for header in table.headers}
        for position, (header, choice) in enumerate(self.targets.items()):
            choice.chosen.connect(partial(self._correct, header))
            self.columns.setCellWidget(position, 2, choice)
        self.columns.setColumnWidth(2, scaled(262))
        self._show_values()
        self._show_effects(plan)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._settings.setFixedWidth(scaled(300 if is_narrow(self) else 400))

    def _show_values(self) -> None:
        columns = self.draft.consent()
        self.values.show_columns(columns)
        self.values.fit_height(_MOST_VALUES_IN_VIEW)
        self._values_card.setVisible(bool(columns))
        self._unknown.say(describe_unknown_values(columns))

    def _take_meanings(self) -> None:
        assert self.draft.plan is not None
        for cell, meaning in self.values.answers.items():
            self.draft.plan.give_meaning(cell.column, cell.value, meaning)
        self._unknown.say(describe_unknown_values(self.draft.consent()))
        self.corrected.emit()

    def _show_effects(self, plan: ImportPlan) -> None:
        for header, choice in self.targets.items():
            choice.set_value(plan.mapping[header])
        self.region.set_value(plan.region)
        rows = counted(len(plan.table.rows), "row")
        is_known = any(each.name == plan.source for each in self._known)
        effect = f"{rows} will update the source “{plan.source}”." if is_known else f"{rows} will make a new source."
        effect += f" Each is known by its “{plan.id_column}”." if plan.id_column else ""
        self._effect.say(
            effect
            + (
                " Its records that this file lacks will be retired: kept, but no longer exported."
                if plan.snapshot
                else ""
            )
        )
        self._show_likeness(plan)
        missing = joined([f"“{each.header}”" for each in plan.missing_columns()])
        lacks = [f"The file lacks {missing}. You will be asked about that."] if missing else []
        self._changes.say("\n".join([*cautions(plan), *lacks]))
        self._findings.say("\n".join(findings(plan)))
        self.corrected.emit()
        in_order = sorted(plan.mapping.items(), key=lambda each: each[1] != "opted_out")
        headers = joined([f"“{header}”" for header, target in in_order if target in ABOUT_CONSENT])
        self._consent.say(
            f"Opt-outs are read from {headers}."
            if headers
            else "No column is read as an opt-out. If the file has one, import it as “Opted out”."
        )

    def _show_likeness(self, plan: ImportPlan) -> None:
        like = self.draft.resembles
        self._likeness.say(f"This seems to be a newer file of a known source: {like.evidence}." if like else "")
        self._switch.setVisible(like is not None)
        if like:
            is_taken = plan.source == like.source
            offer = "Make it a new source instead" if is_taken else f"Import it as “{shortened(like.source, 30)}”"
            self._switch.setText(caption(offer))

    def _switch_source(self) -> None:
        like = self.draft.resembles
        assert like is not None
        self.source.setEditText(self.draft.path.stem if self.draft.source == like.source else like.source)

    def _correct(self, header: str) -> None:
        assert self.draft.plan is not None
        self.draft.correct(header, self.targets[header].value)
        self._show_values()
        self._show_effects(self.draft.plan)
        self._show_settings()

    def _take_settings(self) -> None:
        plan = self.draft.plan
        assert plan is not None
        plan.id_column, plan.snapshot = self.id_column.value, self.contents.value
        plan.dates = self.dates.value
        self._show_effects(plan)

    def _take_kind(self) -> None:
        self.draft.choose_kind(self.kind.value, self._known)
        self.show_draft()
        self.kind_may_differ.emit()

    def _take_region(self) -> None:
        assert self.draft.plan is not None
        self.draft.plan.region = self.region.value
        self._show_effects(self.draft.plan)

    def _rename(self, name: str) -> None:
        draft, was = self.draft, self.draft.source
        draft.source = name.strip()
        if draft.plan and any(source_called(each, self._known) for each in (was, draft.source)):
            draft.propose(draft.plan.kind, self._known)
            self.show_draft()
            self.kind_may_differ.emit()
        elif draft.plan:
            draft.plan.source = draft.source
            self._show_effects(draft.plan)

    def _reread(self) -> None:
        self.draft.encoding, self.draft.sheet = self.encoding.value, self.sheet.value
        self.reread_needed.emit()
