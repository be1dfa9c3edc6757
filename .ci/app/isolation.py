"""Running the app as on a computer that has no Python."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# All that the app may expect of a Linux desktop: libc, zlib, the graphics drivers' front end, fonts and key maps.
_SYSTEM_LIBRARIES = r"lib(c|m|dl|rt|util|pthread|resolv|z|GL|EGL|xcb)\.so\.\d"
_SYSTEM_FOLDERS = (
    "/etc/fonts",
    "/usr/lib/locale",
    "/usr/share/fonts",
    "/usr/share/fontconfig",
    "/usr/share/X11",
    "/tmp/.X11-unix",
)


def bare_environment(home: Path) -> dict[str, str]:
    """Return an environment with nothing on the PATH, and with `home` as the user's folder."""
    names = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMPDIR")
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "DISPLAY") if name in os.environ}
    return {"PATH": str(home / "nothing"), **dict.fromkeys(names, str(home)), **kept}


def sandbox(app: Path, folder: Path) -> list[str]:
    """Return how to start a command that sees only the app and a folder: no Python, no shell and no network.

    Only Linux has this. Elsewhere the environment is all that keeps Python out of reach.
    """
    if sys.platform != "linux":
        return []
    listed = _output("/sbin/ldconfig", "--print-cache")
    libraries = {
        path for name, path in re.findall(r"(\S+) \(.*\) => (\S+)", listed) if re.fullmatch(_SYSTEM_LIBRARIES, name)
    }
    libraries |= set(re.findall(r"(/\S+) \(0x", _output("ldd", *libraries)))
    shown = [word for path in (*sorted(libraries), *_SYSTEM_FOLDERS) for word in ("--ro-bind-try", path, path)]
    own = ["--bind", str(folder), str(folder), "--ro-bind", str(app), str(app)]
    return ["/usr/bin/bwrap", "--unshare-net", "--die-with-parent", "--proc", "/proc", "--dev", "/dev", *shown, *own]


@contextmanager
def screen() -> Iterator[None]:
    """On Linux, start a virtual screen and make it the display."""
    if sys.platform != "linux":
        yield
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
            yield
        finally:
            server.terminate()


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout
