"""PyInstaller's recipe: one folder with two programs, or on macOS one bundle. make_app.py runs it."""

import plistlib
import sys
from importlib.metadata import distribution
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

sys.path.insert(0, SPECPATH)
import icons
import libraries

from steward.support.data_files import resource_path

here, work = Path(SPECPATH), Path(workpath).parent
version = distribution("steward").version
bundled = libraries.needed_by("steward[crm,parquet,postgres]")
modules, data = libraries.contents(bundled)
icons.write_icons(resource_path("icons/steward.svg"), work)

analysis = Analysis(
    [str(here / "program.py")],
    hiddenimports=modules,
    # Steward reads its own version, and those of the libraries that clean values, from their metadata.
    # keyring finds its backends there.
    datas=[*data, *(each for library in bundled for each in copy_metadata(library.name))],
    # steward/fields/version.py takes a digest of the source files.
    module_collection_mode={"steward": "pyz+py"},
    # Only the build needs the first four, and only libraries' own tests need pytest. readline is under the GPL.
    excludes=["PIL", "pip", "psutil", "setuptools", "pytest", "readline", "tkinter"],
)
# These two name the folder in which the app was built.
analysis.datas = [each for each in analysis.datas if Path(each[0]).name not in ("direct_url.json", "RECORD")]
libraries.write_licences(
    work / "licences", [*bundled, distribution("pyinstaller")], [each[1] for each in analysis.binaries]
)
archive = PYZ(analysis.pure)


def windows_details(description):
    """Return what Explorer, the taskbar and "Open with" show of a program."""
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, version.split(".")[:3]), 0)
    texts = {
        "FileDescription": description,
        "ProductName": "Steward",
        "FileVersion": version,
        "ProductVersion": version,
    }
    table = info.StringTable("040904B0", [info.StringStruct(*each) for each in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])


def program(name, description, console):
    windows = (
        {"icon": str(work / "steward.ico"), "version": windows_details(description)} if sys.platform == "win32" else {}
    )
    return EXE(archive, analysis.scripts, name=name, console=console, exclude_binaries=True, upx=False, **windows)


# Their names differ by more than case, which Windows and macOS ignore. The bundle takes its settings from the last.
programs = program("steward", "Steward's command line", True), program("steward-app", "Steward", False)
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="Steward", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        Tree(str(work / "licences"), prefix="licences"),
        name="Steward.app",
        icon=str(work / "steward.icns"),
        version=version,
        info_plist=plistlib.loads((here / "macos" / "Info.plist").read_bytes()) | {"CFBundleVersion": version},
        bundle_identifier="app.steward.Steward",
    )
