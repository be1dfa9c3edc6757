"""What the report says, and in what order. The PDF is this same page."""

from collections import Counter
from dataclasses import astuple
from datetime import date, datetime

from steward.consent.verdict import MAY_HAVE_OPTED_OUT
from steward.model.entries import NO_OPT_IN, OPT_OUTS, UNKNOWN
from steward.store.figures import SourceDuplicates
from steward.support.wording import counted
from steward.workspace.browse.team import TeamFigures
from steward.workspace.exports.report import markup
from steward.workspace.exports.report.figures import ReportFigures
from steward.workspace.exports.report.markup import AMBER, BLUE, GREEN, GREY, Bar, Html, chart, note, section
from steward.workspace.exports.tables.entity_rows import IN_REVIEW

_MOST_SOURCES, _MOST_FIELDS, _MOST_STEWARDS = 12, 7, 12
_LONGEST_NAME, _LONGEST_FIELD, _LONGEST_STEWARD = 110, 40, 20
_OPTED_OUT, _OTHER = "Opted out", "Other reasons"
_SENDING = {
    **dict.fromkeys(OPT_OUTS, _OPTED_OUT),
    **dict.fromkeys((MAY_HAVE_OPTED_OUT, UNKNOWN, NO_OPT_IN), "Consent not known"),
    "bounce": "Address bounced",
    IN_REVIEW: "Others in review",
    _OTHER: _OTHER,
    "": "May be mailed",
}
"""The rows of the chart of opt-outs, by a send list's reasons."""


def page_of(figures: ReportFigures) -> str:
    """Return the report as one page of HTML."""
    name, sources = _cut(figures.name, _LONGEST_NAME), counted(len(figures.sources), "source")
    about = f"Data quality report, {_day(figures.day)}. {counted(figures.overview.records, 'record')} from {sources}."
    parts = [
        markup.title(name, about),
        _headlines(figures),
        _duplicates(figures),
        markup.side_by_side(Html(_opt_outs(figures) + _spot_check(figures)), _completeness(figures)),
        markup.side_by_side(_review(figures), _team(figures.team)) if figures.team else _review(figures),
    ]
    return markup.document(f"{name}: data quality report", parts)


def _headlines(figures: ReportFigures) -> Html:
    overview, check = figures.overview, figures.overview.spot_check
    opted_out = ("–", "not counted") if figures.opted_out is None else (f"{figures.opted_out:,}", "left off send lists")
    checked = f"{check.right:,} of {check.right + check.wrong:,} right"
    precision = ("–", "not checked yet") if check.precision is None else (overview.precision_shown, checked)
    decided = counted(figures.decided_singly + figures.decided_in_bulk, "decision")
    return markup.tiles(
        [
            ("Duplicates found", f"{overview.duplicates:,}", f"{overview.duplicates_share} of the records"),
            ("Opt-outs honoured", *opted_out),
            ("Spot-check precision", *precision),
            ("Left to review", f"{overview.review_items:,}", f"{decided} made"),
        ]
    )


def _duplicates(figures: ReportFigures) -> Html:
    overview, kind = figures.overview, figures.kind
    gone = f" − {overview.gone:,} no longer in any source" if overview.gone else ""
    unmatched = f" {counted(overview.unmatched, 'record')} not matched yet may hold more." if overview.unmatched else ""
    says = (
        f"A duplicate is each further record of the same {kind.name}: {counted(overview.records, 'record')} − "
        f"{counted(overview.duplicates, 'duplicate')}{gone} = {counted(overview.entities, kind.name, kind.plural)}."
        f"{unmatched} Each bar is the share of a source's records that were merged with another, from any source."
    )
    sources = sorted(figures.sources, key=lambda each: -each.records)
    if len(sources) > _MOST_SOURCES:
        sources, rest = sources[: _MOST_SOURCES - 1], sources[_MOST_SOURCES - 1 :]
        records, merged = sum(each.records for each in rest), sum(each.merged for each in rest)
        sources.append(SourceDuplicates(f"{len(rest):,} other sources", records, merged))
    bars = [
        Bar(_cut(name, _LONGEST_NAME), f"{merged:,} of {records:,}", merged / records)
        for name, records, merged in sources
    ]
    label_percent = 24 if max(len(each.label) for each in bars) <= 24 else 58
    drawn = chart("Merged records by source", bars, label_percent, 20, padding=3 if len(bars) <= 6 else 0)
    return section("Duplicates found", note(says), drawn)


def _opt_outs(figures: ReportFigures) -> Html:
    if figures.sending is None:
        why = "Not counted. Steward makes no send list until it holds every record, and has matched them."
        return section("Opt-outs honoured", note(why))
    rows = Counter[str]()
    for reason, count in figures.sending.items():
        rows[_SENDING.get(reason, _OTHER)] += count
    colours, total = {_OPTED_OUT: AMBER, _SENDING[""]: GREEN}, max(rows.total(), 1)
    bars = [
        Bar(label, f"{rows[label]:,}", rows[label] / total, colours.get(label, GREY))
        for label in dict.fromkeys(_SENDING.values())
        if rows[label] or label in colours
    ]
    says = (
        f"The {figures.kind.plural} whom today's send list leaves out for an unsubscribe, a complaint or a death, "
        "in review or not. Other reasons include being a customer and having no address."
    )
    says += "" if figures.has_opt_out_list else " No list of unsubscribes has been loaded."
    return section("Opt-outs honoured", note(says), chart("Who may be mailed, and why others may not", bars, 40, 20))


def _completeness(figures: ReportFigures) -> Html:
    bars = []
    for before, after in [pair for pair in figures.completeness if pair[0].filled or pair[1].filled][:_MOST_FIELDS]:
        label = _cut(before.field.label, _LONGEST_FIELD)
        bars.append(Bar(label, f"before {before.percent}%", before.percent / 100, GREY))
        bars.append(Bar("", f"after {after.percent}%", after.percent / 100))
    says = (
        "The share with a real value: before, of the records now in the sources; after, of the clean list, which has "
        f"one golden record for each {figures.kind.name}."
    )
    return section("Completeness before and after", note(says), chart("Filled fields", bars, 28, 26, padding=2))


def _spot_check(figures: ReportFigures) -> Html:
    overview, check = figures.overview, figures.overview.spot_check
    says = "The share of Steward's automatic merges that a person found right, in a random sample."
    if check.precision is None:
        return section("Spot-check precision", note(f"{says} Not checked yet."))
    (low, high), drawn = check.interval, datetime.fromisoformat(overview.spot_check_at).astimezone()
    says += f" It was drawn on {_day(drawn)}. The range holds the true share with 95% confidence."
    bars = [
        Bar(f"Right: {check.right:,} of {check.right + check.wrong:,}", overview.precision_shown, check.precision),
        Bar("Likely range", overview.interval_shown, high, GREY, low),
    ]
    return section("Spot-check precision", note(says), chart("Precision, and its range", bars, 36, 28))


def _review(figures: ReportFigures) -> Html:
    overview, kind = figures.overview, figures.kind
    rows = [
        ("Decided one by one", figures.decided_singly, GREEN),
        ("Decided in bulk", figures.decided_in_bulk, BLUE),
        ("Left to review", overview.review_items, AMBER),
    ]
    total = max(sum(count for _, count, _ in rows), 1)
    says = (
        "A decision is a merge, split, rejection or approval that a person made and has not undone. What is left are "
        "the possible duplicates that Steward asks about, which involve "
        f"{counted(overview.in_review, kind.name, kind.plural)}."
    )
    bars = [Bar(label, f"{count:,}", count / total, colour) for label, count, colour in rows]
    return section(
        "Review progress", note(says), chart("Decisions made and left", bars, 40 if figures.team else 24, 20)
    )


def _team(team: TeamFigures) -> Html:
    rows = list(map(astuple, team.stewards))
    if len(rows) > _MOST_STEWARDS:
        rows, rest = rows[: _MOST_STEWARDS - 1], rows[_MOST_STEWARDS - 1 :]
        rows.append((f"{len(rest):,} others", *map(sum, zip(*(each[1:] for each in rest), strict=True))))
    most = max(1, *(decided for _, decided, *_ in rows))
    bars = [
        Bar(_cut(name, _LONGEST_STEWARD), f"{decided:,} · {held:,} · {overturned:,}", decided / most, GREEN)
        for name, decided, held, overturned in rows
    ]
    says = f"{team.agreement} For each steward: decided · still held in hand-outs · overturned by someone else."
    return section("The team", note(says), chart("Each steward's progress", bars, 44, 34, padding=1))


def _cut(name: str, longest: int) -> str:
    """Shorten a name in its middle, since names often differ only at the end."""
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[1 - longest // 2 :]}"


def _day(day: date) -> str:
    return f"{day.day} {day:%b} {day.year}"
