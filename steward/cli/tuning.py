"""Commands that steer and measure the matcher."""

from dataclasses import asdict
from pathlib import Path

import click

from steward.cli.common import (
    PATH,
    assignments,
    columns,
    json_option,
    kind_option,
    opened,
    report,
    say,
    workspace_argument,
)
from steward.support.errors import StewardError


@click.command()
@workspace_argument
@click.option("--load", "file", type=PATH, help="Replace the rules with this TOML file.")
@click.option(
    "--preset", "preset_name", help="Replace the steps: learned, email, email-surname, cascade, linkedin-email."
)
@kind_option
@json_option
def rules(path: Path, file: Path | None, preset_name: str | None, as_json: bool) -> None:
    """Print or replace the rules, as TOML."""
    from steward.rules import Rules
    from steward.rules.loading import loaded_over

    if file and preset_name:
        raise StewardError("Give --load or --preset, not both.")
    with opened(path) as workspace:
        if file or preset_name:
            present, is_main = workspace.rules(), workspace.kind == workspace.imports.kinds()[0]
            outcome = workspace.ruleset.save(
                loaded_over(present, Rules.load(file), is_main) if file else present.with_preset(preset_name or "")
            )
            report(as_json, outcome, [outcome.message, *["Run match to apply them."] * workspace.matcher.is_due()])
        elif as_json:
            report(True, workspace.rules().model_dump(exclude_none=True), [])
        else:
            click.echo(workspace.rules().to_toml().encode(), nl=False)


@click.command("survivor-rule")
@workspace_argument
@click.argument("preset", required=False)
@click.option("--column", help="The column to go by, if Steward does not find it.")
@kind_option
@json_option
def survivor_rule(path: Path, preset: str | None, column: str | None, as_json: bool) -> None:
    """Show or set which record survives: usual, oldest, owned, contact or activity."""
    from steward.rules.survivor_presets import preset_name_of, survivor_preset

    if column and not preset:
        raise StewardError("Name the preset that the column is for.")
    with opened(path) as workspace:
        if preset:
            workspace.ruleset.save(workspace.ruleset.survivors.with_preset(preset, column))
        in_force = workspace.rules()
        name = preset_name_of(in_force.survivorship.best_record_under(in_force.policy(None)))
        found = workspace.ruleset.survivors.columns()
    meaning = survivor_preset(name).meaning if name else "The first by your own order, in survivorship.best_record."
    lines = [f"What survives: {meaning}", found.found_text, found.lacking_text]
    report(as_json, {"preset": name, "columns": found.headers}, filter(None, lines))


@click.command("shared-values")
@workspace_argument
@click.option("--ignore", metavar="FIELD=VALUE", multiple=True, help="Make a value give no evidence.")
@click.option("--trust", metavar="FIELD=VALUE", multiple=True, help="Let a listed value give evidence again.")
@kind_option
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
@kind_option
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


COMMANDS = [rules, survivor_rule, shared_values, spot_check]
