"""What feeds a workspace again and again: CRMs, databases, and the files of the weekly run."""

from steward.remote.crm.catalogue import CRMS
from steward.remote.crm.client import SignInError
from steward.remote.crm.salesforce import CALLBACK_URL, SANDBOX_URL
from steward.remote.crm.tokens import Credential
from steward.remote.sql.urls import with_password
from steward.workspace.connectors.next_files import FileStatus, NextFile
from steward.workspace.connectors.pull.choices import ObjectChoice, choose_fields
from steward.workspace.connectors.pull.planning import PullPlan
from steward.workspace.connectors.pull.signing_in import (
    SignIn,
    browser_sign_in,
    objects_named,
    remembered_app,
    tool_sign_in,
)
from steward.workspace.connectors.push.preview import (
    UNTRIED,
    Held,
    Line,
    PushPreview,
    PushResult,
    code_of,
    lines_of,
    summary_of,
)
from steward.workspace.connectors.queries import QueryPlan, plan_query
from steward.workspace.connectors.service import RefreshReport
from steward.workspace.connectors.shrinking import ShrunkError
from steward.workspace.connectors.weekly import WeeklyReport, opt_outs_at_risk
from steward.workspace.connectors.weekly_plan import WeeklyPlan
from steward.workspace.connectors.write_report import WriteReport

__all__ = [
    "CALLBACK_URL",
    "CRMS",
    "SANDBOX_URL",
    "UNTRIED",
    "Credential",
    "FileStatus",
    "Held",
    "Line",
    "NextFile",
    "ObjectChoice",
    "PullPlan",
    "PushPreview",
    "PushResult",
    "QueryPlan",
    "RefreshReport",
    "ShrunkError",
    "SignIn",
    "SignInError",
    "WeeklyPlan",
    "WeeklyReport",
    "WriteReport",
    "browser_sign_in",
    "choose_fields",
    "code_of",
    "lines_of",
    "objects_named",
    "opt_outs_at_risk",
    "plan_query",
    "remembered_app",
    "summary_of",
    "tool_sign_in",
    "with_password",
]
