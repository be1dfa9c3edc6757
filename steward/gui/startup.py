"""Whether a window can open. Qt would abort, or run unseen, so this finds out without loading it."""

import ctypes
import os
import sys
from pathlib import Path

# Each library that Qt links, with the Debian or Ubuntu package that holds it.
_ALWAYS_NEEDED = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libX11.so.6": "libx11-6",
}
_NEEDED_FOR_X11 = {
    "libxcb.so.1": "libxcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libSM.so.6": "libsm6",
    "libICE.so.6": "libice6",
}
SYSTEM_PACKAGES = (*_ALWAYS_NEEDED.values(), *_NEEDED_FOR_X11.values())
"""What a Debian or Ubuntu machine needs in order to build the app, which takes most of them with it."""


def why_no_window() -> str:
    """Return a plain sentence on what stands in the way, or "" if a window can open."""
    if not sys.platform.startswith("linux"):
        return ""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    display, wayland = os.environ.get("DISPLAY", ""), os.environ.get("WAYLAND_DISPLAY", "")
    if platform and not platform.startswith(("xcb", "wayland")):
        return _missing(_ALWAYS_NEEDED)
    if wayland and not platform.startswith("xcb") and Path(os.environ.get("XDG_RUNTIME_DIR", ""), wayland).exists():
        return _missing(_ALWAYS_NEEDED)
    if not display or platform == "wayland":
        if wayland:
            return f"Nothing answers at the display “{wayland}”. Start Steward from a desktop session."
        return "There is no display. Start Steward from a desktop session, or use its commands."
    if missing := _missing(_ALWAYS_NEEDED | _NEEDED_FOR_X11):
        return missing
    if not _x11_answers():
        return f"Nothing answers at the display “{display}”. Start Steward from a desktop session."
    return ""


def _missing(libraries: dict[str, str]) -> str:
    packages = " ".join(package for library, package in libraries.items() if not _loads(library))
    return packages and f"Qt needs system libraries that are missing. On Debian or Ubuntu: sudo apt install {packages}"


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _x11_answers() -> bool:
    """Connect as Qt will, so that a display which refuses this user counts as none."""
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed
