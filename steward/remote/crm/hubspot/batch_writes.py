"""Writing a batch so that each record has an outcome of its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from steward.model.crm import Refusal, Values
from steward.remote.crm.client import CrmError, LostAnswerError
from steward.remote.crm.http import Answer
from steward.remote.crm.hubspot.api import Api, Call, Json, error_in
from steward.remote.crm.hubspot.errors import ids_named, why_refused
from steward.remote.crm.hubspot.properties import Properties
from steward.support.errors import CancelledError

_NO_CONTENT = 204
_ABOUT_A_RECORD = (400, 404, 409, 422)


@dataclass
class BatchWrite:
    """One batch of changes, each of which does no harm if it is made twice."""

    api: Api
    path: str
    scope: str
    id_in_result: str = "id"
    label_of: Callable[[str], str] = str
    _refusals: dict[str, Refusal] = field(default_factory=dict)
    _made: set[str] = field(default_factory=set)

    def send(self, inputs: Mapping[str, Json]) -> dict[str, Refusal]:
        """Send each record's input, and return the refusals by id."""
        try:
            self._send(inputs)
        except (CrmError, CancelledError) as error:
            if not self._made:
                raise
            # Either error would tell the caller that nothing was changed.
            why = str(error) if isinstance(error, CrmError) else "This change was cancelled before it was sent."
            unsent = {each: Refusal(why, may_pass=True) for each in inputs if each not in self._made}
            return unsent | self._refusals
        return self._refusals

    def _send(self, inputs: Mapping[str, Json]) -> None:
        """Send some inputs, and then in halves those with no outcome. One bad value makes HubSpot refuse a batch."""
        if not inputs:
            return
        answer = self.api.write(Call(self.path, self.scope, {"inputs": list(inputs.values())}))
        if answer.status in _ABOUT_A_RECORD:
            error, unsettled = error_in(answer), list(inputs)
        elif answer.status >= 400:
            raise CrmError(why_refused(error_in(answer)))
        else:
            error, unsettled = self._settle(answer, inputs)
        if len(inputs) == 1:
            self._refusals |= {each: Refusal(why_refused(error, self.label_of)) for each in unsettled}
            return
        middle = len(unsettled) // 2
        for half in (unsettled[:middle], unsettled[middle:]):
            self._send({each: inputs[each] for each in half})

    def _settle(self, answer: Answer, inputs: Mapping[str, Json]) -> tuple[Json, list[str]]:
        """Note each outcome in an answer, which has them in any order. Return an error, and the ids with no outcome."""
        if answer.status == _NO_CONTENT:
            self._made.update(inputs)
            return {}, []
        with answer.reading():
            body = answer.json()
            made = {str(result[self.id_in_result]) for result in body["results"]}
            errors = list(body.get("errors") or [])
            refused = {each: why_refused(error, self.label_of) for error in errors for each in ids_named(error)}
        unsettled = [each for each in inputs if each not in made and each not in refused]
        if unsettled and (not errors or not made <= inputs.keys()):
            raise LostAnswerError("HubSpot did not say what became of some changes. They may have been made.")
        self._made |= made
        self._refusals |= {each: Refusal(refused[each]) for each in inputs if each in refused and each not in made}
        return errors[0] if errors else {}, unsettled


def write_properties(api: Api, properties: Properties, stored: Mapping[str, Values]) -> dict[str, Refusal]:
    """Write values to live records with no check, and return HubSpot's refusals by id."""
    kind = properties.kind
    batch = BatchWrite(api, f"{kind.path}/batch/update", kind.write_scope, label_of=properties.label)
    return batch.send({each: {"id": each, "properties": dict(values)} for each, values in stored.items()})
