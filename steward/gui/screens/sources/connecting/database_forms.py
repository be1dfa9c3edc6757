"""The questions that reading from a SQL database, or writing to one, takes."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from steward.gui.theme import scaled
from steward.gui.widgets.controls import TextBox, check_box
from steward.gui.widgets.layouts import STRETCH, column, form, framed, row
from steward.gui.widgets.text import advice
from steward.model.connections import Destination, Query
from steward.model.kinds import Kind
from steward.support.errors import StewardError
from steward.support.progress import Progress
from steward.workspace import Workspace
from steward.workspace.connectors import QueryPlan, WriteReport, plan_query, with_password

_NEVER_STORED = "The password is never stored, so Steward asks for it at each refresh."


class _DatabaseForm(QWidget):
    def __init__(self, url: str) -> None:
        super().__init__()
        self.url = self.first_box = TextBox("Database URL", "postgresql://user@host/database")
        self.url.setText(url)
        self.password = TextBox("Password", "Only if it needs one")
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        self._rows = ("Database URL", self.url), ("Password", self.password)


class QueryForm(_DatabaseForm):
    """A query and where to run it, filled in from `earlier` if one is being changed."""

    def __init__(self, earlier: Query | None = None) -> None:
        super().__init__(earlier.database.url if earlier else "")
        self._earlier = earlier
        self.source, self.sql = (
            TextBox("Source name", "Such as billing"),
            QPlainTextEdit(earlier.sql if earlier else ""),
        )
        self.source.setText(earlier.source if earlier else "")
        self.source.setEnabled(earlier is None)
        self.sql.setAccessibleName("Query")
        self.sql.setPlaceholderText("SELECT id, name, email FROM customers")
        self.sql.setTabChangesFocus(True)
        self.sql.setFixedHeight(scaled(110))
        rows = form(*self._rows, ("Source name", self.source), ("Query", self.sql))
        self.setLayout(column(rows, advice(f"The query's rows are imported now, and at each refresh. {_NEVER_STORED}")))

    def reading(self) -> Callable[[Workspace, Progress], QueryPlan]:
        """Return the work that runs the query. Raise `StewardError` if something is missing."""
        url, password, source, sql = self.url.text(), self.password.text(), self.source.text(), self.sql.toPlainText()
        if not source.strip():
            raise StewardError("Give the source a name.")
        partial, dates = (self._earlier.partial, self._earlier.dates) if self._earlier else (False, None)

        def read(workspace: Workspace, progress: Progress) -> QueryPlan:
            known = workspace.imports.sources()
            usual = workspace.kind.name if known else None
            return plan_query(
                with_password(url, password),
                sql,
                source,
                None,
                known,
                usual=usual,
                partial=partial,
                dates=dates,
                progress=progress,
            )

        return read


class WriteBackForm(_DatabaseForm):
    """Where to write the golden records and the crosswalk."""

    def __init__(self, kinds: Sequence[Kind], earlier: Destination | None) -> None:
        super().__init__(earlier.database.url if earlier else "")
        self.schema, self.prefix = TextBox("Schema", "The database's own"), TextBox("Tables start with", " ")
        self.schema.setText((earlier and earlier.schema) or "")
        self.prefix.setText(earlier.prefix if earlier else Destination.prefix)
        had = list(earlier.kinds) if earlier else []
        # The first kind has the plain table, so those that are written already keep their places.
        ordered = sorted(kinds, key=lambda each: had.index(each.name) if each.name in had else len(had))
        self.kinds = {n.name: check_box(n.plural.capitalize(), not had or n.name in had, lambda: None) for n in ordered}
        which = ("Write", framed(row(*self.kinds.values(), STRETCH)))
        rows = form(*self._rows, ("Schema", self.schema), ("Tables start with", self.prefix), which)
        rows.setRowVisible(which[1], len(kinds) > 1)
        says = "Steward replaces the rows of its own golden and crosswalk tables now, and at each refresh."
        self.setLayout(column(rows, advice(f"{says} {_NEVER_STORED}")))

    def writing(self) -> Callable[[Workspace, Progress], WriteReport]:
        """Return the work that writes the tables. Raise `StewardError` if nothing is to be written."""
        url, password, schema, prefix = (n.text() for n in (self.url, self.password, self.schema, self.prefix))
        if not (kinds := [name for name, tick in self.kinds.items() if tick.isChecked()]):
            raise StewardError("Tick something to write.")
        return lambda workspace, progress: workspace.connectors.write_back_to(
            with_password(url, password), schema.strip(), prefix.strip(), progress, kinds
        )
