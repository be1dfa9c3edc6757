"""Windows' rules for files, imitated on Linux so that real journeys can be run under them."""

import errno
import os
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

from steward.cli import common
from steward.support import atomic_files, busy_files

ACCESS_DENIED, SHARING_VIOLATION, LOGON_FAILURE = 5, 32, 1326
OPEN_FILES = Path("/proc/self/fd")


def failure(code, path, number=errno.EACCES):
    error = OSError(number, os.strerror(number), str(path))
    error.winerror = code
    return error


class Windows:
    """While this process has a file open, it cannot be moved, replaced or deleted. No wait takes any time.

    `scanner_holds` is how many attempts on each file are refused first, as when a virus scanner looks at it.
    """

    def __init__(self, monkeypatch):
        self.scanner_holds, self.refused, self.out_of_reach = 0, [], []
        self._attempts, self._private_folders, self._private_files = {}, set(), set()
        self._real = SimpleNamespace(**{name: getattr(os, name) for name in ("replace", "unlink", "mkdir", "stat")})
        for name in ("replace", "unlink", "mkdir", "stat"):
            monkeypatch.setattr(os, name, getattr(self, f"_{name}"))
        monkeypatch.setattr(os, "rename", self._replace)
        monkeypatch.setattr(os, "remove", self._unlink)
        monkeypatch.setattr(busy_files, "sleep", lambda _: None)
        for module in (atomic_files, common):
            monkeypatch.setattr(module, "sys", _AsWindows(module.sys))

    def is_private(self, path):
        """Whether only its owner may read a file, because it was made in a folder with mode 0o700."""
        return str(path) in self._private_files

    def _mkdir(self, path, mode=0o777, **options):
        self._real.mkdir(path, mode, **options)
        if mode == 0o700:
            self._private_folders.add(Path(path))

    def _stat(self, path, **options):
        if any(str(path).startswith(str(folder)) for folder in self.out_of_reach):
            raise failure(LOGON_FAILURE, path, errno.EINVAL)
        return self._real.stat(path, **options)

    def _replace(self, source, target):
        self._refuse_if_open(source, SHARING_VIOLATION)
        self._refuse_if_open(target, ACCESS_DENIED, is_scanned=False)
        self._real.replace(source, target)
        if Path(source).parent in self._private_folders:
            self._private_files.add(str(target))

    def _unlink(self, path, *, dir_fd=None):
        self._refuse_if_open(path if dir_fd is None else OPEN_FILES / str(dir_fd) / path, SHARING_VIOLATION)
        self._real.unlink(path, dir_fd=dir_fd)

    def _refuse_if_open(self, path, code, is_scanned=True):
        real = os.path.realpath(path)
        if is_scanned and os.path.lexists(real):
            self._attempts[real] = self._attempts.get(real, 0) + 1
            if self._attempts[real] <= self.scanner_holds:
                raise failure(code, path)
        if Path(real) in _open_files():
            self.refused.append(Path(real).name)
            raise failure(code, path)


class _AsWindows:
    platform = "win32"

    def __init__(self, sys):
        self._sys = sys

    def __getattr__(self, name):
        return getattr(self._sys, name)


def _open_files():
    found = set()
    for each in OPEN_FILES.iterdir():
        with suppress(OSError):
            found.add(each.readlink())
    return found
