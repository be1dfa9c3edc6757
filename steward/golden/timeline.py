"""A person's titles and companies over time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from steward.fields.text import fold
from steward.fields.values import real_values
from steward.golden.units import agree
from steward.model.kinds import Field
from steward.model.records import Record
from steward.support.data_files import resource_toml

JOB_CHANGE, PROMOTION, NEW_TITLE = "job change", "promotion", "new title"


@dataclass
class Position:
    """One title at one company, with when and where it was seen."""

    company: str
    title: str
    first_seen: str
    last_seen: str
    sources: list[str]
    change: str = ""
    """How it differs from the one before: a job change, a promotion or a new title."""


def timeline(records: Sequence[Record], company_field: Field) -> list[Position]:
    """Return the positions that any version of the records tells of, oldest first."""
    positions: list[Position] = []
    versions = [version for record in records for version in record.versions]
    for version in sorted(versions, key=lambda each: (each.first_seen, each.imported_in, each.lasting_key)):
        company, title = ("".join(real_values("text", version.values.get(name, ""))) for name in ("company", "title"))
        if not company and not title:
            continue

        def fits(known: Position, exactly: bool, company: str = company, title: str = title) -> bool:
            companies = agree(company_field, known.company, company) or not (exactly or (known.company and company))
            return companies and (_words(known.title) == _words(title) or not (title and (exactly or known.title)))

        # A source that lags behind repeats an old job. That extends the old one, and is no move back.
        found = positions[-1] if positions and fits(positions[-1], False) else None
        lagging = (each for each in reversed(positions) if fits(each, True) and not _moved_itself(version, versions))
        if position := found or next(lagging, None):
            position.company, position.title = position.company or company, position.title or title
            position.last_seen = max(position.last_seen, version.last_seen)
            position.sources = sorted({*position.sources, version.source})
        else:
            positions.append(Position(company, title, version.first_seen, version.last_seen, [version.source]))
    employer, role = "", ""
    for position in positions:
        if employer and position.company and not agree(company_field, employer, position.company):
            position.change, role = JOB_CHANGE, ""
        elif role and position.title:
            position.change = PROMOTION if seniority(position.title) > seniority(role) else NEW_TITLE
        employer, role = position.company or employer, position.title or role
    return positions


def seniority(title: str) -> tuple[int, int]:
    """Return the rank that a title names, and any step up or down within it."""
    table: Mapping[str, Mapping[str, int]] = resource_toml("words/titles")
    text = f" {_title_key(title)} "
    ranks = [rank for word, rank in table["ranks"].items() if f" {word} " in text]
    return max(ranks, default=0), sum(step for word, step in table["steps"].items() if f" {word} " in text)


def _moved_itself(version: Record, versions: Sequence[Record]) -> bool:
    """Return whether this record's own previous version told of another job."""
    before = [each for each in versions if each.id == version.id and each.imported_in < version.imported_in]
    return bool(before) and any(
        before[-1].values.get(name) != version.values.get(name) for name in ("company", "title")
    )


def _words(title: str) -> set[str]:
    return set(_title_key(title).split())


def _title_key(title: str) -> str:
    short = resource_toml("words/titles")["abbreviations"]
    text = " ".join(short.get(word, word) for word in fold(title).split() if word not in ("of", "the", "and"))
    return text.replace("vice president", "vp")
