"""The libraries that go into the app: which they are, their modules and data files, and their licences."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

# PyInstaller knows which parts of these are needed. Of any other library, everything is taken.
_KNOWN_TO_THE_PACKAGER = {
    "numpy",
    "pandas",
    "psycopg-binary",
    "pyarrow",
    "pyside6-essentials",
    "shiboken6",
    "sqlalchemy",
}
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def needed_by(requirement: str) -> list[Distribution]:
    """Return an installed package, with all that it needs on this system."""
    found, waiting = {}, [Requirement(requirement)]
    passed = {("pip",)}  # sqlite-utils needs it only for its own command line
    while waiting:
        wanted = waiting.pop()
        if (key := (wanted.name, *sorted(wanted.extras))) in passed:
            continue
        passed.add(key)
        library = distribution(wanted.name)
        found[library.name] = library
        for each in map(Requirement, library.requires or []):
            if not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in ("", *wanted.extras)):
                waiting.append(each)
    return list(found.values())


def contents(libraries: Iterable[Distribution]) -> tuple[list[str], list[tuple[str, str]]]:
    """Return the libraries' modules, even those that no import statement names, and each data file with its folder."""
    modules, data = [], []
    for library in libraries:
        if library.name.lower().replace("_", "-") in _KNOWN_TO_THE_PACKAGER:
            continue
        for file in library.files or []:
            if {"..", "__pycache__", "__pyinstaller", "tests"} & set(file.parts) or file.parts[0].endswith("-info"):
                continue
            if file.suffix not in (".py", ".so", ".pyd"):
                data.append((str(file.locate()), str(file.parent)))
            elif (name := file.name.partition(".")[0]) != "__main__" and "examples" not in file.parts:
                modules.append(".".join((*file.parent.parts, name)).removesuffix(".__init__"))
    return modules, data


def write_licences(folder: Path, libraries: Iterable[Distribution], binaries: Iterable[str]) -> None:
    """Fill a folder with the licences of Python, of the libraries, and of the system's libraries among `binaries`."""
    shutil.copytree(Path(__file__).with_name("licences"), folder, dirs_exist_ok=True)
    home = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    _copy(Path(home, "LICENSE.txt"), folder / "Python" / "LICENSE.txt")
    for library in (each for each in libraries if each.name != "steward"):
        described = [file for file in library.files or [] if file.parts[0].endswith("-info")]
        licences = [file for file in described if _LICENCE_FILE.search("/".join(file.parts[1:]))]
        for file in licences or [file for file in described if file.name == "METADATA"]:
            _copy(Path(file.locate()), folder.joinpath(f"{library.name}-{library.version}", *file.parts[1:]))
    if shutil.which("dpkg-query"):
        names = [f"*/{Path(each).name}" for each in binaries if each.startswith(("/lib", "/usr/lib"))]
        owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True).stdout
        for package in set(re.findall(r"^([a-z0-9.+-]+):", owners, re.MULTILINE)):
            _copy(Path("/usr/share/doc", package, "copyright"), folder / "system" / f"{package}.txt")


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
