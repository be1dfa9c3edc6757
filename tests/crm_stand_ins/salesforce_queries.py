"""The little SOQL that the stand-in understands, and the different ways in which REST and Bulk write a value."""

import csv
import io
import re
from decimal import Decimal

from tests.crm_stand_ins.salesforce_org import long_id

_SELECT = re.compile(r"SELECT (.+?) FROM (\w+)(?: WHERE (.+))?")
_IDS = re.compile(r"Id IN \(('\w{15}(?:\w{3})?'(?:, ?'\w{15}(?:\w{3})?')*)\)")
_COMPARISON = re.compile(r"(\w+) (?:>= (\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)|= (true|false))")


class ApiError(Exception):
    def __init__(self, status, code, message):
        self.status, self.code, self.message = status, code, message


class Query:
    def __init__(self, org, soql, with_deleted, is_bulk=False):
        if not (found := _SELECT.fullmatch(soql)):
            raise ApiError(400, "MALFORMED_QUERY", "unexpected token")
        self._org, self.object_type = org, found[2]
        if self.object_type not in org.fields:
            raise ApiError(400, "INVALID_TYPE", f"sObject type '{self.object_type}' is not supported.")
        self.names = [each.strip() for each in found[1].split(",")]
        self._types = [self._type(name) for name in self.names]
        if len(set(self.names)) < len(self.names):
            raise ApiError(400, "INVALID_FIELD", "duplicate field selected")
        if is_bulk and {"address", "location", "base64"} & set(self._types):
            raise ApiError(400, "API_ERROR", "Selecting compound data not supported in Bulk Query")
        records = [each for each in self._matching(found[3]) if with_deleted or each["IsDeleted"] == "false"]
        self.rows = [[each[name] for name in self.names] for each in records]

    def as_csv(self, start, end):
        rows = [list(row) for row in self.rows[start:end]]
        for place, field_type in enumerate(self._types):
            if write := _BULK.get(field_type):
                for row in rows:
                    row[place] = row[place] and write(row[place])
        text = io.StringIO()
        csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows([self.names, *rows])
        return text.getvalue()

    def as_json(self, start, end):
        records = []
        for row in self.rows[start:end]:
            records.append(record := {"attributes": {"type": self.object_type}})
            for name, field_type, cell in zip(self.names, self._types, row, strict=True):
                record[name] = _REST.get(field_type, str)(cell) if cell else None
        return records

    def _type(self, name):
        if not (field := self._org.fields[self.object_type].get(name)):
            raise ApiError(400, "INVALID_FIELD", f"No such column '{name}' on entity '{self.object_type}'.")
        return field["type"]

    def _matching(self, where):
        if where and (found := _IDS.fullmatch(where)):
            ids = dict.fromkeys(map(long_id, re.findall(r"\w+", found[1])))
            return [self._org.records[each] for each in ids if each in self._org.records]
        records = self._org.all(self.object_type)
        for condition in where.split(" AND ") if where else ():
            records = list(filter(self._test(condition), records))
        return records

    def _test(self, comparison):
        if not (found := _COMPARISON.fullmatch(comparison)):
            raise ApiError(400, "MALFORMED_QUERY", f"unexpected token: {comparison}")
        name, earliest, box = found.groups()
        self._type(name)
        return lambda record: record[name] >= earliest if earliest else record[name] == box


def _as_java_writes(cell):
    return f"{Decimal(cell).normalize():E}".replace("+", "") if abs(float(cell)) >= 1e7 else repr(float(cell))


_DECIMALS = ("currency", "double", "percent")
_BULK = {
    "datetime": lambda cell: cell[:19] + ".000Z",
    "textarea": lambda cell: cell.replace("\r\n", "\n"),
    **dict.fromkeys(_DECIMALS, _as_java_writes),
}
_REST = {
    "datetime": lambda cell: cell[:19] + ".000+0000",
    "boolean": lambda cell: cell == "true",
    "int": int,
    **dict.fromkeys(_DECIMALS, float),
}
