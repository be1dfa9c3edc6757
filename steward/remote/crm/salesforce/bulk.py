"""Running a query as a Bulk API 2.0 job, which costs a few calls however many records it reads."""

import csv
import io
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from steward.model.crm import CrmRecord
from steward.remote.crm.client import CrmError
from steward.remote.crm.http import path_segment
from steward.remote.crm.salesforce.problems import Problem
from steward.remote.crm.salesforce.session import DATA, Session
from steward.support.errors import StewardError
from steward.support.progress import Progress

_JOBS = f"{DATA}/jobs/query"
_RECORDS_IN_A_PAGE = 20_000
_SECONDS_BETWEEN_LOOKS = (0.5, 30)
_LONGEST_WAIT = 2 * 3600
_SHARE_FOR_WAITING = 0.2


def query_all(
    session: Session, soql: str, record: Callable[[Mapping[str, str]], CrmRecord], plural: str, progress: Progress
) -> list[CrmRecord]:
    """Return the record of every row, deleted ones included. Raise `CrmError` rather than return only some."""
    progress(f"Asking Salesforce for {plural}", 0)
    request = {"operation": "queryAll", "query": soql, "columnDelimiter": "COMMA", "lineEnding": "LF"}
    answer = session.rest("POST", _JOBS, json=request)
    with answer.reading():
        job = f"{_JOBS}/{path_segment(answer.json()['id'])}"
    total = _wait_for(session, job, plural, progress)
    records: list[CrmRecord] = []
    header: list[str] = []
    page: dict[str, Any] = {"maxRecords": _RECORDS_IN_A_PAGE}
    while page.get("locator") != "null":
        share = len(records) / max(total, len(records), 1)
        progress(f"Reading {plural} from Salesforce", _SHARE_FOR_WAITING + share * (1 - _SHARE_FOR_WAITING))
        answer = session.rest("GET", f"{job}/results", params=page, headers={"Accept": "text/csv"})
        with answer.reading():
            rows = csv.reader(io.StringIO(answer.text, newline=""), strict=True)
            header = header or next(rows, [])
            found = [record(dict(zip(header, row, strict=True))) for row in rows if row and row != header]
            # A record that is missing from a whole read is taken to have been deleted.
            if len(found) != int(answer.headers["Sforce-NumberOfRecords"]):
                raise CrmError("Salesforce sent only part of the records. Try again.")
            records += found
            page["locator"] = answer.headers["Sforce-Locator"] or "null"
    return records


def _wait_for(session: Session, job: str, plural: str, progress: Progress) -> int:
    """Return the number of records once the job is complete. Abort it on any other way out."""
    (pause, longest_pause), waited = _SECONDS_BETWEEN_LOOKS, 0.0
    step = f"Waiting for Salesforce to gather {plural}"
    try:
        while waited < _LONGEST_WAIT:
            answer = session.rest("GET", job)
            with answer.reading():
                status = answer.json()
                if status["state"] == "JobComplete":
                    return int(status.get("numberRecordsProcessed") or 0)
                if status["state"] in ("Failed", "Aborted"):
                    raise CrmError(Problem("", status.get("errorMessage") or "The job was stopped.").in_words)
            progress(step, 0)
            session.http.waiting.pause(pause, step)
            waited, pause = waited + pause, min(pause * 1.5, longest_pause)
        raise CrmError(f"Salesforce took too long to gather the {plural}. Try again later.")
    except (StewardError, KeyboardInterrupt):
        with suppress(StewardError):
            session.rest("PATCH", job, is_write=True, json={"state": "Aborted"})
        raise
