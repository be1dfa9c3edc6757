"""Commands that steer and measure the matcher."""

from dataclasses import asdict
from pathlib import Path

import click

from steward.cli.common import PATH, assignments, columns, json_option, opened, report, say, workspace_argument
from steward.support.errors import StewardError


@click.command()
@workspace_argument
@click.option("--load", "file", type=PATH, help="Replace the rules with this TOML file.")
@click.option(
    "--preset", "preset_name", help="Replace the steps: learned, email, email-surname, cascade, linkedin-email."
)
@json_option
def rules(path: Path, file: Path | None, preset_name: str | None, as_json: bool) -> None:
    """Print or replace the rules, as TOML."""
    from steward.rules import Rules

    if file and preset_name:
        raise StewardError("Give --load or --preset, not both.")
    with opened(path) as workspace:
        if file or preset_name:
            outcome = workspace.ruleset.save(
                Rules.load(file) if file else workspace.rules().with_preset(preset_name or "")
            )
            report(as_json, outcome, [outcome.message, *["Run match to apply them."] * workspace.matcher.is_due()])
        elif as_json:
            report(True, workspace.rules().model_dump(exclude_none=True), [])
        else:
            click.echo(workspace.rules().to_toml().encode(), nl=False)


@click.command("shared-values")
@workspace_argument
@click.option("--ignore", metavar="FIELD=VALUE", multiple=True, help="Make a value give no evidence.")
@click.option("--trust", metavar="FIELD=VALUE", multiple=True, help="Let a listed value give evidence again.")
@json_option
def shared_values(path: Path, ignore: tuple[str, ...], trust: tuple[str, ...], as_json: bool) -> None:
    """List or change the values that give no evidence, such as switchboards."""
    with opened(path) as workspace:
        if ignore or trust:
            with workspace.together():
                outcomes = [
                    workspace.ruleset.set_ignored(field, value, ignored)
                    for option, given, ignored in (("--ignore", ignore, True), ("--trust", trust, False))
                    for each in given
                    for field, value in assignments([each], option).items()
                ]
            report(as_json, outcomes, [outcome.message for outcome in outcomes])
            return
        values = workspace.ruleset.shared_values()
    rows = [[each.field, each.value, each.origin, "ignored" if each.ignored else "trusted"] for each in values]
    report(as_json, values, columns(rows) or ["No shared values were found."])


@click.command("spot-check")
@workspace_argument
@click.option("--draw", type=click.IntRange(min=1), help="Draw a new sample of this many unseen merges.")
@json_option
def spot_check(path: Path, draw: int | None, as_json: bool) -> None:
    """Measure how often unseen merges are right."""
    with opened(path) as workspace:
        if draw:
            workspace.review.spot_checks.draw(draw)
        result = workspace.review.spot_checks.latest()
    shown = asdict(result) | {"open": len(result.open), "precision": result.precision, "interval": result.interval}
    report(as_json, shown, [result.summary])
    if result.open and not as_json:
        say("Check them on the Review screen, or export the spot-check sheet and apply it with decide.")


COMMANDS = [rules, shared_values, spot_check]
