"""Loading pairs that another engine scored."""

from functools import partial

from steward.gui.shared.screen import Screen
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import Choice
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import form, scrolled
from steward.gui.widgets.text import Label, advice, shortened
from steward.support.wording import counted
from steward.workspace.matcher import LoadReport, Predictions, read_predictions
from steward.workspace.planning import whole_table

_FILES = "Scored pairs (*.csv *.tsv *.parquet);;All files (*)"
_MOST_IN_VIEW = 8
_EXTENTS = {None: "Choose…", True: "All the records", False: "Only those of these pairs (no send list)"}
_EFFECT = (
    "Each pair that is likely enough joins the review queue, unless it is already merged or decided. "
    "None is merged without asking, and you can undo this."
)


def offer_to_load_pairs(screen: Screen) -> None:
    if chosen := pickers.one_file(screen, "Choose Splink's predictions", _FILES):
        path = whole_table(chosen)
        screen.backend.read_files(f"Reading {path.name}", lambda _: read_predictions(path), partial(_ask, screen))


def _ask(screen: Screen, predictions: Predictions) -> None:
    workspace, dialog = screen.workspace, Dialog(screen, "Load these scored pairs?", "Load")
    options = [(None, "Choose…"), *((each.name, each.name) for each in workspace.imports.sources())]
    choices = {
        dataset: Choice(f"Source of {dataset or 'the ids'}", options, guess)
        for dataset, guess in workspace.matcher.external.guess_sources(predictions).items()
    }

    extent = Choice("What the workspace holds", _EXTENTS.items(), workspace.matcher.external.holds_all_records())

    def follow() -> None:
        dialog.confirm.setEnabled(extent.value is not None and all(choice.value for choice in choices.values()))

    def load() -> None:
        sources = {dataset: choice.value for dataset, choice in choices.items()}
        is_whole = extent.value
        screen.backend.write(
            "Loading pairs",
            lambda workspace, progress: workspace.matcher.external.load(predictions, sources, progress, is_whole),
            partial(
                show, next(each.kind.name for each in workspace.imports.sources() if each.name in sources.values())
            ),
        )

    def show(kind: str, report: LoadReport) -> None:
        screen.backend.said.emit(report.summary, report.action)
        result = Dialog(screen, f"Loaded {counted(report.read, 'pair')}", "Go to Review", can_cancel=False)
        result.lay_out(Label("\n".join(f"{count:,} {what}" for what, count in report.outcomes.items()), wrap=True))
        result.ask(partial(review, kind))

    def review(kind: str) -> None:
        screen.routes.kind.emit(kind)
        screen.routes.queue.emit("duplicates")

    for choice in (*choices.values(), extent):
        choice.chosen.connect(follow)
    follow()
    table = predictions.table
    rows = ((f"“{shortened(name, 30)}” is" if name else "The ids are from", each) for name, each in choices.items())
    listed = form(*rows) if len(choices) <= _MOST_IN_VIEW else scrolled("The sources of the pairs", form(*rows))
    has = f"{shortened(table.path.name, 80)} has {counted(len(table.rows), 'pair')}."
    dialog.lay_out(Label(has, wrap=True), listed, form(("This workspace holds", extent)), advice(_EFFECT), width=580)
    dialog.ask(load)
