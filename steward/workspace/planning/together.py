"""The kinds of several files that are imported in one go."""

from collections.abc import Sequence

from steward.model.sources import Source
from steward.workspace.planning.kinds import kind_of_file
from steward.workspace.planning.plan import ImportPlan


def kinds_together(plans: Sequence[ImportPlan], known: Sequence[Source], usual: str | None) -> list[str]:
    """Return the kind that each file should be read as. `usual` is the workspace's main kind, if it exists yet.

    A known source, and a file whose kind was given, stay as they are. Files that make up one source are of one kind.
    """
    held = [each.kind.name for each in known] + [each.kind.name for each in plans if _is_settled(each)]
    of_source = {each.source: each.kind.name for each in plans if _is_settled(each)}
    # An unclear file follows the others, so it comes last.
    for plan in sorted(plans, key=lambda each: not _shows_its_kind(each)):
        if plan.source not in of_source and plan.kind_guess:
            follows = usual or (main_of(held) if held and not _shows_its_kind(plan) else None)
            held.append(of_source.setdefault(plan.source, kind_of_file(plan.kind_guess, follows, held)))
    return [each.kind.name if _is_settled(each) else of_source[each.source] for each in plans]


def main_of(kinds: Sequence[str]) -> str:
    """Return the main kind of a workspace that starts with these: people if there are any, or else the first."""
    return "person" if "person" in kinds else kinds[0]


def _is_settled(plan: ImportPlan) -> bool:
    return plan.is_kind_given or plan.earlier is not None or plan.kind_guess is None


def _shows_its_kind(plan: ImportPlan) -> bool:
    guess = plan.kind_guess
    return guess is None or guess.is_clear or (guess.name == "person" and "email" in plan.guessed.values())
