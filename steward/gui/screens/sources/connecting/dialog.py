"""The one dialog that connects Salesforce, HubSpot or a SQL database."""

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.screens.sources.connecting.arrival import from_query
from steward.gui.screens.sources.connecting.database_forms import QueryForm, WriteBackForm
from steward.gui.screens.sources.connecting.fields_dialog import Arrived, FieldsDialog
from steward.gui.screens.sources.connecting.sign_in_form import SignInForm
from steward.gui.screens.sources.connecting.working import UNTRIED, WorkingDialog
from steward.gui.widgets.controls import Choice
from steward.gui.widgets.layouts import STRETCH
from steward.gui.widgets.text import Label
from steward.model.connections import Query
from steward.support.errors import StewardError
from steward.support.progress import Progress
from steward.workspace import Workspace
from steward.workspace.connectors import CRMS, ObjectChoice, QueryPlan, SignIn, WriteReport

CONNECT = "Connect a CRM or database…"
QUERY, WRITE_BACK = "query", "write back"
_Offered = tuple[SignIn, tuple[list[ObjectChoice], list[str]]]


class ConnectDialog(WorkingDialog):
    """Asks which system and how to reach it. What is read goes to `arrived`. `query` is one to change."""

    def __init__(self, parent: QWidget, backend: Backend, arrived: Arrived, query: Query | None = None) -> None:
        super().__init__(parent, backend, "Change the query" if query else CONNECT.removesuffix("…"), "Sign in")
        self._arrived = arrived
        self.forms: dict[str, SignInForm | QueryForm | WriteBackForm] = {}
        for crm in CRMS.values():
            self.forms[crm.name] = form = SignInForm(crm)
            form.changed.connect(self.fit)
        self.forms[QUERY] = QueryForm(query)
        systems = {each.name: each.title for each in CRMS.values()} | {QUERY: "A SQL database, to read from"}
        if backend.is_open and backend.workspace.imports.sources():
            self.forms[WRITE_BACK] = WriteBackForm(
                backend.workspace.imports.kinds(), backend.workspace.connectors.destination()
            )
            systems[WRITE_BACK] = "A SQL database, to write the golden records to"
        self.system = Choice("What to connect", systems.items(), QUERY if query else None)
        self._untried = Label(UNTRIED, "caution", wrap=True)
        self.lay_out(self.system, self._untried, *self.forms.values(), self.problem, STRETCH, width=600)
        self.system.setVisible(query is None)
        self.system.chosen.connect(self._show_form)
        self._show_form()
        self.open()
        (self.form.first_box if query else self.system).setFocus()

    @property
    def form(self) -> SignInForm | QueryForm | WriteBackForm:
        return self.forms[self.system.value]

    def go_on(self) -> None:
        form = self.form
        try:
            if isinstance(form, SignInForm):
                self._sign_in(form)
            elif isinstance(form, QueryForm):
                self.work("Running the query", form.reading(), self._show_rows)
            else:
                self.work("Writing the tables", form.writing(), self._show_written)
        except StewardError as error:
            self.show_problem(str(error))

    def _show_form(self) -> None:
        for each in self.forms.values():
            each.setVisible(each is self.form)
        self._untried.setVisible(isinstance(self.form, SignInForm))
        self.confirm.setText({QUERY: "Run the query", WRITE_BACK: "Write the tables"}.get(self.system.value, "Sign in"))
        self.problem.say("")
        self.fit()

    def _sign_in(self, form: SignInForm) -> None:
        signing, crm = form.signing(), form.crm.name

        def work(workspace: Workspace, progress: Progress) -> _Offered:
            url, given = signing(progress)
            signed_in = workspace.connectors.crm.sign_in(crm, url, given=given, progress=progress)
            choices, notes = workspace.connectors.crm.offer(signed_in, progress=progress)
            return signed_in, (choices, [*notes, *filter(None, [signed_in.keep()])])

        def show(offered: _Offered) -> None:
            FieldsDialog(self.owner, self.backend, *offered, self._arrived)
            self.finish()

        self.work(form.title, work, show)

    def _show_rows(self, planned: QueryPlan) -> None:
        self.finish()
        self._arrived(from_query(planned))

    def _show_written(self, report: WriteReport) -> None:
        self.finish()
        self.backend.said.emit(report.summary, 0)
