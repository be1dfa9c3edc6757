"""What the side-by-side grid shows for a cluster: each cell with its marks."""

from dataclasses import dataclass, field

from steward.fields.text import is_damaged
from steward.gui.comparison.differences import Span, differing_spans
from steward.gui.widgets.text import day, moment, one_line, shortened
from steward.model.kinds import Field
from steward.model.records import SEPARATOR, Record
from steward.workspace.browse import ClusterView, FieldRow, standardised
from steward.workspace.entities import Dispute

_LONGEST_SHOWN = 160


@dataclass
class Cell:
    """A value as the grid shows it, with the spans that differ and the span that survives."""

    text: str
    tip: str = ""
    marks: list[Span] = field(default_factory=list)
    bold: Span | None = None
    faint_from: int | None = None
    """Where the text stops being a real or a surviving value."""
    aside: str = ""
    is_locked: bool = False
    """A lock's aside is always shown. Any other gives way to the value."""

    @property
    def spoken(self) -> str:
        text = "empty" if self.text == "—" else self.text
        return ", ".join(filter(None, [text, "differs" if self.marks else "", "kept" if self.bold else "", self.aside]))


def group_name(number: int) -> str:
    """Return a group's letters: A to Z, then AA."""
    rounds, letter = divmod(number, 26)
    return (group_name(rounds - 1) if rounds else "") + chr(ord("A") + letter)


def groups_of(view: ClusterView) -> list[int]:
    """Return, for each record, the position of its entity."""
    return [number for number, entity in enumerate(view.entities) for _ in entity.records]


def record_number(view: ClusterView, record: int) -> int:
    """Return the number that a record has on screen, counted from 1."""
    return [each.id for each in view.records].index(record) + 1


def disputes_in(view: ClusterView) -> list[Dispute]:
    """Return the disputed locks, entity by entity, since a record that is not merged yet disputes nothing."""
    return [dispute for entity in view.entities for dispute in entity.disputes]


def is_record_date(row: FieldRow) -> bool:
    """Tell whether a field dates something about a record. Such dates nearly always differ, and that means nothing."""
    return row.field.type == "date" and row.field.name != "date_of_birth"


def cells_of(view: ClusterView, rows: list[FieldRow], author: str) -> list[list[Cell]]:
    """Return the cells of some rows: one for each record, and then the golden one."""
    return [[*record_cells(row, view.records), golden_cell(row, view, author)] for row in rows]


def values_of(target: Field, record: Record) -> list[str]:
    """Return a record's real values of a field, as written. Emails and phones can be several."""
    return [value for value in _parts(target, record) if standardised(target, value, record)]


def record_cells(row: FieldRow, records: list[Record]) -> list[Cell]:
    cells = [
        Cell(
            _shown(row, position, record) or "—",
            _tip(row.cells[position]),
            faint_from=None if row.keys[position] else 0,
        )
        for position, record in enumerate(records)
    ]
    if not is_record_date(row):
        _mark_differences(row, cells)
    position = _surviving(row, records)
    if row.golden and position is not None and row.keys[position] and sum(map(bool, row.keys)) > 1:
        cell, value = cells[position], one_line(row.golden.value)
        start = cell.text.find(value)
        cell.bold = (start, start + len(value)) if start >= 0 else (0, len(cell.text))
    return cells


def golden_cell(row: FieldRow, view: ClusterView, author: str) -> Cell:
    records = view.records
    golden, position = row.golden, _surviving(row, records)
    if golden is None:
        return Cell("—", faint_from=0)
    text = _as_yes_or_no(row, position) or shortened(one_line(golden.value), _LONGEST_SHOWN)
    if lock := golden.lock:
        aside = f"locked by {'you' if lock.author == author else shortened(lock.author, 12)}"
        origin = f"Locked by {lock.author} on {moment(lock.at)}. {lock.note}".strip()
        if any(each.lock == lock for each in disputes_in(view)):
            aside = f"⚠ disputed · {aside}"
    elif position is None:
        aside = origin = golden.rule
    else:
        aside = golden.rule if len(records) == 1 else f"{golden.rule} · {position + 1}"
        origin = f"From record {position + 1} ({records[position].ref}) of {day(golden.date)}: {golden.rule}."
    tip = "\n".join(filter(None, [golden.value, row.others and f"Also kept: {row.others}", origin]))
    if not text:
        return Cell("cleared", tip, faint_from=0, aside=aside, is_locked=bool(lock))
    is_placeholder = position is not None and not row.keys[position]
    faint_from = 0 if is_placeholder else len(text)
    also = f" +{len(row.others.split(SEPARATOR))}\N{NO-BREAK SPACE}more" if row.others else ""
    return Cell(text + also, tip, faint_from=faint_from, aside=aside, is_locked=bool(lock))


def golden_text(row: FieldRow, view: ClusterView) -> str:
    """Return the golden value in full, with consent in the words that the grid uses."""
    return _as_yes_or_no(row, _surviving(row, view.records)) or (row.golden.value if row.golden else "")


def _tip(cell: str) -> str:
    return f"{cell}\nA spreadsheet damaged this value, so it gives no evidence." if is_damaged(cell) else cell


def _parts(target: Field, record: Record) -> list[str]:
    cell = record.values.get(target.name, "")
    return list(dict.fromkeys(cell.split(SEPARATOR))) if target.type in ("email", "phone") else [cell]


def _surviving(row: FieldRow, records: list[Record]) -> int | None:
    """Return the position of the record that the golden value came from."""
    golden = row.golden
    if golden and golden.record:
        return [record.id for record in records].index(golden.record.id)
    for position, record in enumerate(records):
        is_anchor = golden and golden.lock and golden.lock.record == record.id
        if golden and is_anchor and golden.value and golden.value in values_of(row.field, record):
            return position
    return None


def _as_yes_or_no(row: FieldRow, position: int | None) -> str:
    """Return "Yes" or "No" for consent or a flag, which sources write as 0, true or a date; or else ""."""
    if position is not None and row.field.type in ("consent", "flag") and row.keys[position] in ({"yes"}, {"no"}):
        return "Yes" if "yes" in row.keys[position] else "No"
    return ""


def _shown(row: FieldRow, position: int, record: Record) -> str:
    if answer := _as_yes_or_no(row, position):
        return answer
    lines = map(one_line, values_of(row.field, record) or _parts(row.field, record))
    return shortened("\n".join(lines), _LONGEST_SHOWN)


def _mark_differences(row: FieldRow, cells: list[Cell]) -> None:
    """Mark where each cell differs from the commonest value. Mark an opt-out wherever it stands."""
    filled = [(cell, keys) for cell, keys in zip(cells, row.keys, strict=True) if keys]
    if row.field.is_consent:
        for cell, keys in filled:
            cell.marks = [(0, len(cell.text))] if "yes" in keys else []
        return
    if not filled:
        return
    usual, usual_keys = max(filled, key=lambda each: sum(not each[1].isdisjoint(keys) for _, keys in filled))
    for cell, keys in filled:
        if keys.isdisjoint(usual_keys):
            cell.marks = list(differing_spans(cell.text, usual.text))
            if not cell.marks:
                # It only lacks something, which can be shown only where it is. Among many, mark the odd one.
                lacking = differing_spans(usual.text, cell.text) if len(filled) == 2 else ()
                usual.marks = sorted({*usual.marks, *lacking})
                cell.marks = [] if lacking else [(0, len(cell.text))]
