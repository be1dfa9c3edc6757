"""Golden records: today's, or a snapshot's."""

from collections import Counter
from collections.abc import Iterator

from steward.entities import Status
from steward.errors import StewardError
from steward.fields.flags import says_opted_out
from steward.records import entity_id
from steward.sources import OPTED_OUT
from steward.store.outputs import GoldenRow
from steward.workspace.exports.table import ExportTable, Options, Request
from steward.workspace.opt_outs import OptOuts, refusing


def table(request: Request) -> ExportTable:
    workspace, options, report = request.workspace, request.options, request.report
    if options.snapshot and options.policy:
        raise StewardError("A snapshot keeps the policy that it was taken with. Leave the policy out.")
    view = workspace._frozen(options.snapshot) if options.snapshot else workspace._current(options.policy)
    store = workspace._store
    opt_outs = OptOuts(store)
    not_to_call = {
        each for entity in store.derived.entities_of(refusing(store, "do_not_call")) for each in entity.members
    }

    def rows() -> Iterator[list[str]]:
        left_out: Counter[str] = Counter(view.left_out)
        for row in view.rows:
            if why := _why_left_out(row, options):
                left_out[why] += 1
            elif options.limit is None or report.rows < options.limit:
                suppressed = opt_outs.cover(row.members, row.values.get("email", ""))
                # A snapshot is frozen, but consent is always today's.
                for consent, refused in (
                    ("opted_out", suppressed),
                    ("do_not_call", not not_to_call.isdisjoint(row.members)),
                ):
                    if refused and not says_opted_out(row.values.get(consent, "")):
                        row.values[consent] = OPTED_OUT
                report.suppressed += suppressed
                report.unmatched += row.status == Status.UNMATCHED
                request.held.update(row.members)
                yield [
                    *(
                        entity_id(row.entity),
                        row.status.value,
                        str(len(row.members)),
                        "unsubscribe" if suppressed else "",
                    ),
                    *(row.values.get(name, "") for name in view.fields),
                    "yes" if row.changed_since_approval else "",
                ]
        report.left_out = dict(left_out)

    headers = ["entity_id", "status", "record_count", "suppressed", *view.fields, "changed_since_approval"]
    return ExportTable(headers, rows(), report, view.length)


def _why_left_out(row: GoldenRow, options: Options) -> str:
    if row.status == Status.REVIEW and (options.pending == "hold" or options.approved):
        return "in review"
    if options.approved and row.status != Status.APPROVED:
        return "not approved"
    return "changed since approval" if options.approved and row.changed_since_approval else ""
