"""What the commands share: arguments, errors and output."""

import atexit
import dataclasses
import gc
import glob
import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from steward.model.kinds import KIND_NAMES, load_kind
from steward.model.sources import source_called
from steward.support.errors import StewardError
from steward.support.memory import NOT_ENOUGH_MEMORY, is_out_of_memory
from steward.support.named_files import as_text
from steward.support.notes import Note, Setting
from steward.support.wording import joined

if TYPE_CHECKING:
    from steward.workspace import Workspace

# A database's URL, typed where a file belongs, is quoted back as a path: with one / or \, and perhaps cut short.
_URL_SECRETS = re.compile(
    r"(\b[a-z][\w+]+:[/\\]+[^\s:/]*:)\S+(?=@)|([?&]\w*(?:pass|pwd|token|secret)\w*=)\S+", re.IGNORECASE
)
_OPTIONS = {"confirmed": "yes", "may_retire_many": "yes", "mapping": "map", "meanings": "meaning"}
"""For the settings whose option has another name."""
_SWITCH_SECONDS = 0.0002


class _TypedPath(click.Path):
    """A path that may start with "~", which no shell on Windows works out."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111 (Path.expanduser raises for "~x")


PATH = _TypedPath(path_type=Path)
workspace_argument = click.argument("path", metavar="WS", type=PATH)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
note_option = click.option("--note", default="", help="A note to keep in the history.")
kind_option = click.option(
    "--kind",
    type=click.Choice(KIND_NAMES),
    expose_value=False,
    callback=lambda context, _, name: context.meta.update(kind=name),
    help="Which records to work on, if WS holds several kinds. [default: its main kind]",
)
"""The command gets no argument for it: `opened` gives the workspace for that kind."""


def with_wildcards(_context: click.Context, _argument: click.Parameter, given: Iterable[Path]) -> tuple[Path, ...]:
    """Return the files that some paths name, as in "*.csv", which Windows leaves to the program to work out."""
    return tuple(file for path in given for file in _files_matching(path) or [path])


def _files_matching(path: Path) -> list[Path]:
    if os.path.lexists(path):
        return []
    found = map(Path, sorted(glob.glob(str(path).replace("[", "[[]"))))  # noqa: PTH207 (the folder may be a pattern)
    return [each for each in found if not each.name.startswith("~$")]  # Excel's note that a workbook is open


def piped_text() -> str:
    """Return what is pasted or piped in. Raise `StewardError` rather than misread an address in another encoding."""
    try:
        return as_text(sys.stdin.buffer.read())
    except UnicodeError:
        raise StewardError("That text is not UTF-8. Save it in a file, and name the file instead.") from None


def limit_option(default: int) -> Callable[[Any], Any]:
    return click.option("--limit", type=click.IntRange(min=0), default=default, show_default=True)


def stacked(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Combine options into one decorator, in the order in which --help lists them."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


class CommandGroup(click.Group):
    """The `steward` command. It lists its commands in order, and prints a refusal without a traceback."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Tune the interpreter and run. Only a program of its own comes here, and the window tunes it again."""
        # Records hold no cycles, and looking for garbage would cost a third of a run.
        gc.set_threshold(0)
        atexit.register(gc.freeze)  # spares the last look, on the way out
        # A thread that returns from SQLite or NumPy waits this long for a busy one, and meanwhile its core is idle.
        sys.setswitchinterval(_SWITCH_SECONDS)
        # Steward multiplies no matrices, and NumPy's library for that would start threads and reserve memory for each.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Into a file or a pipe, Windows would write an old code page, in which "Łukasz" becomes "?ukasz".
        for stream in (sys.stdout, sys.stderr) if sys.platform == "win32" else ():
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
        # On Windows, click would take a "?" or a "%name%" in any argument, even a quoted one, for files or a variable.
        return super().__call__(*args, windows_expand_args=False, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            raise click.UsageError(_URL_SECRETS.sub(_masked, error.format_message()), error.ctx) from None
        except Exception as error:
            if (message := _refusal(error)) is None:
                raise
        # Only here has the error let go of all that the command held in memory.
        show_progress("", 1)  # clears the line
        raise click.ClickException(_printable(_URL_SECRETS.sub(_masked, message)))

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def opened(path: Path, ref: str | None = None, source: str | None = None) -> "Workspace":
    """Open a workspace, and back it up after the command if a backup is due. Raise `StewardError` if it cannot.

    It works on the kind that `kind_option` chose, or else that of the record or source, or else the main kind.
    """
    from steward.workspace import Workspace

    context = click.get_current_context()
    with ExitStack() as on_failure:
        workspace = on_failure.enter_context(Workspace.open(path))
        kind = _chosen_kind(workspace, context.meta.get("kind"), ref, source)
        on_failure.pop_all()
    context.with_resource(_automatic_backup(path, workspace.revision()))
    return workspace.of_kind(kind)


def _chosen_kind(workspace: "Workspace", given: str | None, ref: str | None, source: str | None) -> str:
    held = workspace.imports.kinds()
    if given and load_kind(given) not in held:
        others = joined([each.plural for each in held])
        raise StewardError(f"{workspace.path.name} holds no {load_kind(given).plural}, only {others}.")
    if given or len(held) == 1:
        return given or held[0].name
    if ref is not None:
        return workspace.entities.kind_of(ref)
    named = source_called(source, workspace.imports.sources()) if source else None
    return (named.kind if named else held[0]).name


def back_up_afterwards(path: Path) -> None:
    """Arrange the automatic backup for a command that does not call `opened`. A new workspace needs none."""
    if path.exists():
        opened(path).close()


@contextmanager
def _automatic_backup(path: Path, revision: int) -> Iterator[None]:
    """Make a backup after the command has succeeded, if it changed anything and one is due."""
    from steward.workspace import Workspace

    yield
    try:
        with Workspace.open(path) as workspace:
            if workspace.revision() != revision and workspace.backups.save_if_due(show_progress, someone_waits=True):
                show_progress("", 1)
    except Exception as error:
        if (message := _refusal(error)) is None:
            raise
        click.echo(_printable(f"That was saved, but no automatic backup was made. {message}"), err=True)


def _refusal(error: Exception) -> str | None:
    """Return the plain message for an error, or None if it is a fault in Steward."""
    if is_out_of_memory(error):
        return NOT_ENOUGH_MEMORY
    return with_options(error) if isinstance(error, StewardError) else None


def report(as_json: bool, result: object, lines: Iterable[str]) -> None:
    """Print the result as JSON, or else the lines."""
    if as_json:
        click.echo(json.dumps(result, indent=2, default=dataclasses.asdict))
    else:
        say(*lines)


def say(*lines: str) -> None:
    """Print each line, with the options that it needs if it is a `Note`."""
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        click.echo(_printable(with_options(line)).encode(encoding, "replace").decode(encoding))


def with_options(message: StewardError | str) -> str:
    """Return an error or a note as text, ending with the options that give the settings it needs."""
    needs = message.needs if isinstance(message, StewardError | Note) else ()
    options = " or ".join(map(_as_option, needs))
    return f"{str(message).removesuffix('.')} ({options})." if options else str(message)


def _as_option(setting: Setting) -> str:
    option = "--" + _OPTIONS.get(setting.name, setting.name).replace("_", "-")
    values = [setting.value] if isinstance(setting.value, str) else setting.value
    return " ".join(f'{option} "{value}"' if value else option for value in values)


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Return rows as lines whose cells are aligned."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]


def assignments(given: Iterable[str], option: str, split_at_last: bool = False) -> dict[str, str]:
    """Return repeated NAME=VALUE options as a dict. Raise `StewardError` for one without "="."""
    found = {}
    for text in given:
        name, equals, value = text.rpartition("=") if split_at_last else text.partition("=")
        if not equals:
            raise StewardError(f"{option} needs the form NAME=VALUE, not “{text}”.")
        found[name] = value
    return found


def show_progress(step: str, done: float) -> None:
    if sys.stderr.isatty():
        click.echo("\r" + (f"{done:4.0%} {step}" if done < 1 else "").ljust(70)[:70] + "\r", err=True, nl=False)


def _masked(found: re.Match[str]) -> str:
    return f"{found[1] or found[2]}***"


def _printable(line: str) -> str:
    """Replace control characters, so that imported text cannot send commands to the terminal."""
    return "".join(char if char.isprintable() else " " for char in line)
