"""A stand-in for Salesforce's OAuth, REST, Bulk 2.0 and SOAP APIs. salesforce_org.py has its records."""

import re
import secrets
from base64 import urlsafe_b64encode
from email.utils import format_datetime
from hashlib import sha256
from html import escape
from urllib.parse import parse_qsl, urlencode
from xml.etree.ElementTree import fromstring

import httpx

from steward.model.crm import CrmAddress
from tests.crm_stand_ins.salesforce_org import Org, RowError
from tests.crm_stand_ins.salesforce_queries import ApiError, Query
from tests.crm_stand_ins.server import Reply, StandIn

_PARTNER = "{urn:partner.soap.sforce.com}"
_ENVELOPE = (
    '<?xml version="1.0" encoding="UTF-8"?><soapenv:Envelope xmlns:soapenv="http://schemas.xmlsoap.org/soap/envelope/"'
    " {}><soapenv:Body>{}</soapenv:Body></soapenv:Envelope>"
)
UPDATE, MERGE = "PATCH /services/data/v66.0/composite/sobjects", "POST /services/Soap"
"""What to give `fail`, `drop`, `before` and `sent` for each kind of write."""


def fault(code, message="Something went wrong"):
    """Return the body of a SOAP fault, which comes with status 500."""
    body = f"<soapenv:Fault><faultcode>sf:{code}</faultcode><faultstring>{code}: {escape(message)}</faultstring>"
    return _ENVELOPE.format('xmlns:sf="urn:fault.partner.soap.sforce.com"', body + "</soapenv:Fault>")


class Salesforce(StandIn, Org):
    def __init__(self, organisation="00D5g000004FernEAC", name="Fernway Trust", is_sandbox=False):
        Org.__init__(self)
        StandIn.__init__(self)
        self.organisation, self.name, self.is_sandbox = organisation, name, is_sandbox
        self.client_id = "3MVG9-invented-consumer-key"
        self.token, self.refresh_token = self._new_token(), f"5Aep{secrets.token_hex(20)}"
        self.rotates = True
        self.may_view_setup = True
        self.calls_used, self.daily_limit = 0, 1_000_000
        self.page_size = 50_000
        self.looks_until_complete = 1
        self.jobs = {}
        self._queries, self._codes = {}, {}

    def address(self, name="salesforce"):
        return CrmAddress(name, "salesforce", self.url, self.organisation)

    def expire_token(self):
        self.token = self._new_token()

    def browser(self, url):
        """Do what a steward and a browser do with the sign-in page. Give it as `open_browser`."""
        assert url.startswith(self.url)
        with httpx.Client(trust_env=False) as client:
            return client.get(client.get(url).headers["Location"].replace("//localhost:", "//127.0.0.1:"))

    def answer(self, request):
        is_soap = request.path.startswith("/services/Soap/u/")
        try:
            if request.path.startswith("/services/oauth2/"):
                return getattr(self, f"_{request.path.rpartition('/')[2]}")(request)
            token = fromstring(request.body).findtext(f".//{_PARTNER}sessionId") if is_soap else request.token
            if token != self.token:
                raise ApiError(401, "INVALID_SESSION_ID", "Session expired or invalid")
            if self.calls_used >= self.daily_limit:
                raise ApiError(403, "REQUEST_LIMIT_EXCEEDED", "TotalRequests Limit exceeded.")
            self.calls_used += 1
            reply = self._soap(request) if is_soap else self._rest(request)
        except ApiError as error:
            errors = [{"message": error.message, "errorCode": error.code}]
            reply = Reply(500, fault(error.code, error.message)) if is_soap else Reply(error.status, errors)
        reply.headers["Date"] = format_datetime(self.now, usegmt=True)
        if not is_soap and reply.status != 401:
            reply.headers["Sforce-Limit-Info"] = f"api-usage={self.calls_used}/{self.daily_limit}"
        return reply

    def _new_token(self):
        return f"{self.organisation[:15]}!AQ{secrets.token_hex(20)}"

    def _authorize(self, request):
        query = request.query
        assert (query["response_type"], query["code_challenge_method"]) == ("code", "S256")
        self._codes[code := secrets.token_urlsafe()] = query
        location = f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"
        return Reply(302, headers={"Location": location})

    def _token(self, request):
        form = dict(parse_qsl(request.body.decode()))
        if form["client_id"] != self.client_id:
            return Reply(400, {"error": "invalid_client_id", "error_description": "client identifier invalid"})
        if is_first := form["grant_type"] == "authorization_code":
            asked = self._codes.pop(form["code"], {})
            challenge = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
            is_good = (asked.get("code_challenge"), asked.get("redirect_uri")) == (challenge, form["redirect_uri"])
        else:
            is_good = form["refresh_token"] == self.refresh_token
        if not is_good:
            return Reply(400, {"error": "invalid_grant", "error_description": "expired access/refresh token"})
        body = {"access_token": self.token, "instance_url": self.url, "token_type": "Bearer"}
        if is_first or self.rotates:
            body["refresh_token"] = self.refresh_token = f"5Aep{secrets.token_hex(20)}"
        return Reply(200, body)

    def _userinfo(self, request):
        is_good = request.token == self.token
        return Reply(200, {"organization_id": self.organisation}) if is_good else Reply(403, "Bad_OAuth_Token")

    def _rest(self, request):
        if len(request.target) > 16_384:
            return Reply(414)
        found = re.fullmatch(r"(/services/data/v\d+\.0)/(.+?)/?", request.path)
        match request.method, *(found[2].split("/") if found else ()):
            case "GET", "sobjects", object_type, "describe" if object_type in self.fields:
                self.wait(hours=1)  # so that what was done before a pull is not within its overlap
                return Reply(200, {"name": object_type, "fields": list(self.fields[object_type].values())})
            case "GET", "query" if request.query["q"].endswith("FROM Organization") and self.may_view_setup:
                record = {"Id": self.organisation, "Name": self.name, "IsSandbox": self.is_sandbox}
                return Reply(200, {"totalSize": 1, "done": True, "records": [record]})
            case "GET", "query" | "queryAll" as operation:
                return self._rest_page(found[1], Query(self, request.query["q"], operation == "queryAll"), 0)
            case "GET", "query" | "queryAll", locator:
                return self._rest_page(found[1], *self._queries[locator])
            case "PATCH", "composite", "sobjects":
                if len(records := request.json["records"]) > 200:
                    raise ApiError(400, "EXCEEDED_ID_LIMIT", "record limit reached")
                return Reply(200, [self._update(each) for each in records])
            case "POST", "jobs", "query":
                query = Query(self, request.json["query"], request.json["operation"] == "queryAll", is_bulk=True)
                key = f"7505g{len(self.jobs):010}AAA"
                self.jobs[key] = {"id": key, "object": query.object_type, "state": "UploadComplete"}
                self._queries[key] = [query, self.looks_until_complete]
                return Reply(200, self.jobs[key])
            case method, "jobs", "query", key if key in self.jobs:
                return self._job(method, key, request)
            case "GET", "jobs", "query", key, "results" if self.jobs[key]["state"] == "JobComplete":
                return self._bulk_page(self._queries[key][0], request.query)
        raise ApiError(404, "NOT_FOUND", "The requested resource does not exist")

    def _rest_page(self, base, query, start):
        end = start + min(self.page_size, 2000)
        page = {"totalSize": len(query.rows), "done": end >= len(query.rows), "records": query.as_json(start, end)}
        if not page["done"]:
            self._queries[locator := f"01g{len(self._queries)}-{end}"] = (query, end)
            page["nextRecordsUrl"] = f"{base}/query/{locator}"
        return Reply(200, page)

    def _job(self, method, key, request):
        job, work = self.jobs[key], self._queries[key]
        if job["state"] in ("UploadComplete", "InProgress"):
            work[1] -= 1
            running = "InProgress" if work[1] > 0 else "JobComplete"
            job["state"] = request.json["state"] if method == "PATCH" else running
            job["numberRecordsProcessed"] = len(work[0].rows) if job["state"] == "JobComplete" else 0
        elif method == "PATCH":
            raise ApiError(400, "INVALIDJOBSTATE", "Aborting already Completed Job not allowed")
        return Reply(200, job)

    def _bulk_page(self, query, asked):
        start = int(asked.get("locator", "L0")[1:])
        end = min(start + min(self.page_size, int(asked.get("maxRecords", self.page_size))), len(query.rows))
        headers = {
            "Content-Type": "text/csv",
            "Sforce-NumberOfRecords": str(end - start),
            "Sforce-Locator": f"L{end}" if end < len(query.rows) else "null",
        }
        return Reply(200, query.as_csv(start, end), headers)

    def _update(self, record):
        values = {name: value for name, value in record.items() if name not in ("attributes", "id")}
        try:
            key = self.api_update(record["attributes"]["type"], record["id"], values)
        except RowError as refused:
            return {"success": False, "errors": [refused.error]}
        return {"id": key, "success": True, "errors": []}

    def _soap(self, request):
        if "SOAPAction" not in request.headers or not request.headers["Content-Type"].startswith("text/xml"):
            raise ApiError(500, "Client", "SOAPAction HTTP header missing")
        results = ""
        for each in fromstring(request.body).findall(f"{{*}}Body/{_PARTNER}merge/{_PARTNER}request"):
            values = {field.tag.partition("}")[2]: field.text for field in each.find(f"{_PARTNER}masterRecord")}
            duplicates = [field.text for field in each.findall(f"{_PARTNER}recordToMergeIds")]
            try:
                key, merged = self.api_merge(values.pop("type"), values.pop("Id"), duplicates, values)
                listed = "".join(f"<mergedRecordIds>{one}</mergedRecordIds>" for one in merged)
                results += f"<result><id>{key}</id>{listed}<success>true</success></result>"
            except RowError as refused:
                said = "".join(f"<{n}>{escape(refused.error[n])}</{n}>" for n in ("message", "statusCode"))
                results += f"<result><errors>{said}</errors><id/><success>false</success></result>"
        body = _ENVELOPE.format('xmlns="urn:partner.soap.sforce.com"', f"<mergeResponse>{results}</mergeResponse>")
        return Reply(200, body, {"Content-Type": "text/xml; charset=utf-8"})
