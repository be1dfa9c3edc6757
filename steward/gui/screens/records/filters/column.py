"""The facet of any column: its values, words, blanks or range."""

from datetime import date, timedelta

from steward.gui.backend import Backend
from steward.gui.cleaning import offer_replacement
from steward.gui.screens.records.bulk import editable_fields
from steward.gui.screens.records.feed import TableFeed
from steward.gui.screens.records.filters.card import FacetCard
from steward.gui.screens.records.filters.counted_list import Counted, CountedList
from steward.gui.screens.records.filters.ranges import Bound, Histogram, RangeInput
from steward.gui.screens.records.wording import value_label
from steward.gui.widgets.controls import Choice, Number, TextBox, button
from steward.model.kinds import Field
from steward.rules.filters import RECORDS, TABLE_COLUMNS, ColumnFilter
from steward.support.wording import counted

_MOST_ROWS, _USUAL_DAYS, _MOST_DAYS = 7, 30, 36500
_PARTS = {
    "any": ("values",),
    "none": ("except_values",),
    "words": ("words",),
    "filled": ("filled",),
    "empty": ("filled",),
    "range": ("at_least", "at_most"),
    "recent": ("last_days",),
}
"""By each way of filtering, the parts of a `ColumnFilter` that it sets."""


class ColumnCard(FacetCard):
    """Filters in one way at a time. Other parts that a segment's filter has are left as they are."""

    def __init__(self, backend: Backend, feed: TableFeed, field: Field) -> None:
        super().__init__(feed, field)
        self._backend = backend
        self._way: str | None = None
        """None until the steward or a filter has settled it."""
        self._words = ""
        self.way = Choice(f"How to filter {field.label}")
        self.search = TextBox(f"Search the values of {field.label}", "Search the values")
        self.words = TextBox(f"Words that {field.label} must have", "Whole words, such as VP")
        self.values = CountedList(f"Values of {field.label}", _MOST_ROWS, has_ticks=True)
        self.histogram, self.range = Histogram(), RangeInput(field.label)
        self.days = Number(f"{field.label}: how many days", _USUAL_DAYS, 1, _MOST_DAYS, suffix=" days")
        self.days.setKeyboardTracking(False)
        for each in (self.way, self.search, self.words, self.days):
            each.setProperty("role", "compact")
        self._can_be_cleaned = field.name in editable_fields(backend.workspace)
        self._replace = button("Replace the ticked values…", self._replace_ticked, "link")
        self.first_focus = self.way
        self.lay_out(
            self.way, self.search, self.words, self.values, self.histogram, self.range, self.days, self._replace
        )
        self.way.chosen.connect(self._switch_way)
        self.search.settled.connect(self._search)
        self.search.left.connect(self.values.setFocus)
        self.words.settled.connect(self._take_words)
        self.values.picked.connect(self._toggle)
        self.histogram.dragged.connect(self._take_dragged)
        self.range.chosen.connect(lambda low, high: self.set_parts(at_least=low, at_most=high))
        self.days.valueChanged.connect(lambda days: self.set_parts(last_days=int(days)))

    def refresh(self) -> None:
        super().refresh()
        facet, condition, way = self.facet, self.condition, self._present_way()
        spread, lists_values = facet.spread if facet else None, way in ("any", "none")
        self.way.set_options(self._ways(way).items(), way)
        is_long = facet is not None and facet.distinct > _MOST_ROWS
        self.search.setVisible(lists_values and (is_long or bool(self.search.text()) or self.search.hasFocus()))
        self.values.is_excluding = way == "none"
        self.values.fill(self._lines() if lists_values else [], self._ticked())
        self.values.setVisible(bool(self.values.lines))
        self.values.viewport().update()
        self.words.setVisible(way == "words")
        if (words := condition.words or "" if condition else "") != self._words:
            self._words = words
            self.words.setText(words)
        low, high = (condition.at_least, condition.at_most) if condition else (None, None)
        self.range.setVisible(way == "range")
        self.range.show_range(spread, low, high)
        self.days.setVisible(way == "recent")
        if condition and condition.last_days is not None:
            self.days.show_value(condition.last_days)
            low, high = date.today() - timedelta(min(condition.last_days, _MOST_DAYS)), date.today()
        self.histogram.show_spread(spread if way in ("range", "recent") else None, low, high)
        self._replace.setVisible(self._can_be_cleaned and way == "any" and any(self._ticked()))
        self.remark.say(self._remark(way))

    def _present_way(self) -> str:
        in_use = _ways_of(self.condition)
        if in_use and self._way not in in_use:
            self._way = in_use[0]
        elif not in_use and self._way in ("filled", "empty", "recent"):
            self._way = None  # each is a filter in itself, and that has been cleared
        return self._way or ("range" if self.facet and self.facet.spread and self.field.name != RECORDS else "any")

    def _ways(self, present: str) -> dict[str, str]:
        facet, spread = self.facet, self.facet.spread if self.facet else None
        filled, empty = (f" ({self.figure(each)})" for each in (facet.filled, facet.empty)) if facet else ("", "")
        is_golden = self.field.name not in TABLE_COLUMNS
        ways = {
            "any": ("is any of", True),
            "none": ("is none of", True),
            "words": ("has the words", is_golden),
            "filled": (f"is filled{filled}", is_golden or bool(facet and facet.empty)),
            "empty": (f"is empty{empty}", is_golden),
            "range": ("is between", spread is not None),
            "recent": ("is in the last", spread is not None and spread.scale == "date"),
        }
        return {way: label for way, (label, is_offered) in ways.items() if is_offered or way == present}

    def _lines(self) -> list[Counted]:
        if not (facet := self.facet):
            return []
        ticked = self._ticked()
        counts = {"": facet.empty} if (facet.empty and not self.search.text()) or "" in ticked else {}
        counts |= facet.values | {each: 0 for each in ticked if each and each not in facet.values}
        return [
            Counted(value, value_label(self.field.name, value, self.feed.fields), self.figure(count))
            for value, count in counts.items()
        ]

    def _remark(self, way: str) -> str:
        if not (facet := self.facet):
            return "Counting…"
        if way in ("any", "none"):
            if facet.distinct > len(facet.values):
                return f"The commonest of {facet.distinct:,} values"
            return "" if self.values.lines else "No values here."
        if way in ("range", "recent") and facet.spread and (others := facet.spread.unreadable + facet.empty):
            return f"{counted(others, 'row')} with no {facet.spread.scale}"
        return ""

    def _ticked(self) -> list[str]:
        if not (condition := self.condition):
            return []
        return (condition.except_values if self._way == "none" else condition.values) or []

    def _toggle(self, value: str) -> None:
        ticked = self._ticked()
        values = [each for each in ticked if each != value] if value in ticked else [*ticked, value]
        self._way = self._present_way()
        self.set_parts(**{_PARTS[self._way][0]: values or None})

    def _switch_way(self) -> None:
        before, way = self._present_way(), self.way.value
        if way == before:
            return
        ticked = self._ticked() if before in ("any", "none") else []
        starts: dict[str, dict[str, object]] = {
            "any": {"values": ticked} if ticked else {},
            "none": {"except_values": ticked} if ticked else {},
            "filled": {"filled": True},
            "empty": {"filled": False},
            "recent": {"last_days": int(self.days.value())},
        }
        self._way = way
        self.set_parts(**dict.fromkeys(_PARTS[before]) | starts.get(way, {}))
        self.refresh()
        if way == "words":
            self.words.setFocus()

    def _replace_ticked(self) -> None:
        offer_replacement(self, self._backend, self.field, self._ticked())

    def _search(self) -> None:
        if self.field.name in self.feed.query.facets:
            self.feed.change(facets=self.feed.query.facets | {self.field.name: self.search.text()})

    def _take_words(self) -> None:
        self._words = self.words.text().strip()
        self.set_parts(words=self._words or None)

    def _take_dragged(self, low: Bound, high: Bound) -> None:
        self._way = "range"
        self.set_parts(at_least=low, at_most=high, last_days=None)
        self.refresh()


def _ways_of(condition: ColumnFilter | None) -> list[str]:
    if not condition:
        return []
    unused = "empty" if condition.filled else "filled"
    given = condition.model_dump(exclude_none=True)
    return [way for way, parts in _PARTS.items() if way != unused and not given.keys().isdisjoint(parts)]
