"""Build the self-contained app for this system, and the file that installs it, into dist/.

    python .ci/app/make_app.py

It makes an environment of its own in build/app, so that nothing else on this computer gets into the app.
"""

import os
import platform
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK, DIST = ROOT / "build" / "app", ROOT / "dist"
PYTHON = WORK / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
UNUSED_QT_PLUGINS = (
    "egldeviceintegrations/*",
    "generic/*",
    "imageformats/*qpdf*",
    "imageformats/*tiff*",
    "imageformats/*webp*",
    "platforminputcontexts/*virtualkeyboard*",
    "platforms/*egl[f.]*",
    "platforms/*vnc*",
    "platformthemes/*gtk3*",
)
"""Each would bring large libraries with it, and the virtual keyboard is under the GPL."""


def run(*command: object) -> None:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run([str(each) for each in command], check=True, cwd=WORK, env=environment)


def freeze() -> None:
    # setuptools would package whatever an earlier build left in build/lib.
    for folder in (WORK, ROOT / "build" / "lib"):
        shutil.rmtree(folder, ignore_errors=True)
    venv.create(WORK / "venv", with_pip=True, symlinks=sys.platform != "win32")
    run(PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", f"{ROOT}[crm,parquet,postgres,packaging]")
    for plugins in list((WORK / "venv").glob("**/PySide6/**/plugins")):
        for plugin in [each for pattern in UNUSED_QT_PLUGINS for each in plugins.glob(pattern)]:
            if "wayland" not in plugin.name:
                plugin.unlink()
    run(PYTHON, "-m", "PyInstaller", "--noconfirm", "--workpath", WORK, "--distpath", DIST, HERE / "steward.spec")


def pack_for_linux() -> Path:
    app = DIST / "Steward"
    shutil.copytree(WORK / "licences", app / "licences")
    shutil.copytree(HERE / "linux", app / "desktop")
    shutil.copy(WORK / "steward.png", app / "desktop")
    (app / "desktop" / "install.sh").rename(app / "install.sh")
    return Path(
        shutil.make_archive(str(DIST / f"Steward-{VERSION}-linux-{platform.machine()}"), "gztar", DIST, app.name)
    )


def pack_for_windows() -> Path:
    app, installer = DIST / "Steward", DIST / f"Steward-{VERSION}-windows-setup.exe"
    shutil.copytree(WORK / "licences", app / "licences")
    settings = {"APP": app, "ICON": WORK / "steward.ico", "OUTPUT": installer, "VERSION": VERSION}
    # NSIS does not put itself on the PATH.
    compiler = shutil.which("makensis") or Path(os.environ["PROGRAMFILES(X86)"], "NSIS", "makensis.exe")
    run(
        compiler,
        "-WX",
        "-V2",
        *(f"-D{name}={value}" for name, value in settings.items()),
        HERE / "windows" / "installer.nsi",
    )
    return installer


def pack_for_macos() -> Path:
    volume, image = WORK / "volume", DIST / f"Steward-{VERSION}-macos-{platform.machine()}.dmg"
    run("ditto", DIST / "Steward.app", volume / "Steward.app")
    (volume / "Applications").symlink_to("/Applications")
    run(
        "hdiutil", "create", "-ov", "-volname", "Steward", "-fs", "HFS+", "-format", "UDZO", "-srcfolder", volume, image
    )
    return image


if __name__ == "__main__":
    pack = {"linux": pack_for_linux, "win32": pack_for_windows, "darwin": pack_for_macos}[sys.platform]
    freeze()
    print(f"Made {pack()}")
