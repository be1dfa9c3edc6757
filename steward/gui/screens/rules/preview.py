from PySide6.QtWidgets import QWidget

from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH, Part, card, row
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice, sentence_case, shortened
from steward.model.kinds import Kind
from steward.support.wording import counted
from steward.workspace.ruleset import RulesPreview

_MOST_ROWS_IN_VIEW = 8
_MATCHING = "When the matching rules change, Steward learns afresh what counts as a duplicate, from your answers too."


class PreviewDialog(Dialog):
    """What changed rules would do, shown before they apply."""

    def __init__(self, parent: QWidget, preview: RulesPreview, kind: Kind, confirm: str = "") -> None:
        super().__init__(
            parent, "Apply these rules?", confirm or ("Apply and match" if preview.will_match else "Apply")
        )
        moves = {"Merge": preview.merged, "Separate": preview.separated, "Go to review": preview.in_doubt}
        moves |= {"Another survivor": preview.other_survivor, "Another account": preview.other_account}
        figures = {
            "would form by merging": preview.merged.entities,
            "would separate": preview.separated.entities,
            "would go to review": preview.in_doubt.entities,
        }
        tiles = [
            _figure(count, f"{kind.name if count == 1 else kind.plural} {says}") for says, count in figures.items()
        ]
        survivors = preview.other_survivor.entities
        tiles.append(_figure(survivors, f"{'survivor' if survivors == 1 else 'survivors'} would change"))
        values = sum(preview.changed_values.values())
        tiles.append(_figure(values, f"golden {'value' if values == 1 else 'values'} would change"))
        if relinked := preview.other_account.entities:
            tiles.append(_figure(relinked, f"{'link' if relinked == 1 else 'links'} to accounts would change"))
        totals = (
            f"{sentence_case(kind.plural)}: {_from_to(*preview.entities)}. "
            f"Items to review: {_from_to(*preview.review_items)}."
        )
        parts: list[Part] = [row(*tiles), Label(totals, wrap=True)]
        if values:
            fields = ", ".join(
                f"{label}\N{NO-BREAK SPACE}({count:,})" for label, count in preview.changed_values.items()
            )
            parts.append(Label(shortened(f"Values by field: {fields}.", 240), wrap=True))
        if preview.parted_from_opt_out:
            parted = counted(preview.parted_from_opt_out, kind.name, kind.plural)
            warning = f"{parted} would be separated from a record that opted out. The opt-out stays with that record."
            parts.append(Label(warning, "danger", wrap=True))
        if preview.includes_new_records:
            parts.append(Label("This includes matching the records that are new or changed.", "caution", wrap=True))
        if preview.will_match:
            parts.append(advice(_MATCHING))
        examples = [(does, *each) for does, moved in moves.items() for each in moved.examples] + [
            ("Change a value", each.name, f"{each.field}: {each.before or '(blank)'} → {each.after or '(blank)'}")
            for each in preview.value_examples
        ]
        if examples:
            table = TextTable("Examples of what would change", ("Examples", "Name", "Records or value"))
            table.fill(examples)
            table.fit_height(_MOST_ROWS_IN_VIEW)
            parts.append(table)
        note = "Nothing has changed yet, and your decisions and locks will hold. Values under a policy are not counted."
        self.lay_out(*parts, advice(note), width=900)


def _figure(count: int, says: str) -> Part:
    return card(Label(f"{count:,}", "title"), advice(says), STRETCH, spacing=0), 1


def _from_to(before: int, after: int) -> str:
    return f"{before:,}, unchanged" if before == after else f"{before:,} → {after:,}"
