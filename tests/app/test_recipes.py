"""What can be checked of the packaged app without building it."""

import importlib.util
import os
import plistlib
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from steward.support.helper import is_worth_a_helper, started_helper

ROOT = Path(__file__).parents[2]
RECIPES = ROOT / ".ci" / "app"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It runs shell scripts")


@pytest.fixture(scope="module")
def libraries():
    spec = importlib.util.spec_from_file_location("libraries", RECIPES / "libraries.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


@pytest.fixture
def install(tmp_path):
    """Run install.sh from an unpacked archive, for a user whose folder is `tmp_path / "Zoë $1"`."""
    unpacked = tmp_path / "Steward"
    shutil.copytree(RECIPES / "linux", unpacked / "desktop")
    (unpacked / "desktop" / "install.sh").rename(unpacked / "install.sh")
    for name in ("_internal/old", "licences/GPL-3.txt", "desktop/steward.png", "steward", "steward-app"):
        (unpacked / name).parent.mkdir(exist_ok=True)
        (unpacked / name).touch()
    environment = {"HOME": str(tmp_path / "Zoë $1"), "PATH": os.environ["PATH"]}
    return lambda *words: subprocess.run([unpacked / "install.sh", *words], env=environment, check=True)


@on_linux
def test_the_packaged_window_starts_the_command_line_as_its_helper(tmp_path, monkeypatch):
    (program := tmp_path / "steward").write_text(f'#!/bin/sh\nexec "{sys.executable}" "{RECIPES}/program.py" "$@"')
    program.chmod(0o700)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "steward-app"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", "the user's own")
    with started_helper() as helper:
        assert helper.submit(os.getenv, "LD_LIBRARY_PATH").result() == "the user's own"


@pytest.mark.parametrize(
    ("program", "is_used"), [("steward-app.exe", True), ("steward", True), ("python-mailer", False)]
)
def test_no_other_packaged_program_is_taken_for_steward(monkeypatch, program, is_used):
    monkeypatch.setattr("steward.support.helper.CORES", 2)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", program)
    assert is_worth_a_helper(1_000_000) == is_used


def test_the_libraries_go_in_with_their_data_and_the_modules_that_they_load_by_name(libraries):
    bundled = libraries.needed_by("steward")
    modules, data = libraries.contents(bundled)
    assert "phonenumbers.data.region_GB" in modules and not {"pytest", "pip"} & {each.name for each in bundled}
    assert {"anyascii", "nicknames", "publicsuffixlist", "pycountry"} <= {folder.split(os.sep)[0] for _, folder in data}  # noqa: PTH206


def test_every_library_has_its_licence(libraries, tmp_path):
    bundled = [each for each in libraries.needed_by("steward") if each.name != "steward"]
    libraries.write_licences(tmp_path, bundled, [])
    assert {f"{each.name}-{each.version}" for each in bundled} | {"Python", "LGPL-3.txt"} <= set(os.listdir(tmp_path))  # noqa: PTH208


@on_linux
def test_installing_again_and_removing_leave_a_workspace_alone(install, tmp_path):
    share, command = tmp_path / "Zoë $1/.local/share", tmp_path / "Zoë $1/.local/bin/steward"
    install()
    assert command.resolve() == share / "steward-app/steward"
    escaped = str(share / "steward-app/steward-app").replace("$", r"\\$")
    assert f'Exec="{escaped}" %F' in (share / "applications/steward.desktop").read_text("utf-8")
    (share / "steward-app/team.steward").touch()
    (tmp_path / "Steward/_internal/old").unlink()
    install()
    assert not (share / "steward-app/_internal/old").exists()
    install("--remove")
    assert [path.name for path in share.rglob("*steward*") if path.is_file()] == ["team.steward"]
    assert not command.is_symlink()


@on_linux
def test_another_steward_command_is_left_alone(install, tmp_path):
    (command := tmp_path / "Zoë $1/.local/bin/steward").parent.mkdir(parents=True)
    command.write_text("from pipx")
    install()
    install("--remove")
    assert command.read_text() == "from pipx"


def test_the_bundle_starts_the_window_and_declares_the_types_that_it_opens():
    bundle = plistlib.loads((RECIPES / "macos" / "Info.plist").read_bytes())
    declared = {each["UTTypeIdentifier"] for each in bundle["UTExportedTypeDeclarations"]}
    owned = [each for each in bundle["CFBundleDocumentTypes"] if each["LSHandlerRank"] == "Owner"]
    assert declared == {name for each in owned for name in each["LSItemContentTypes"]}
    assert bundle["CFBundleExecutable"] in PROJECT["gui-scripts"]


@pytest.mark.parametrize(
    ("system", "machine"), [("linux", "aarch64"), ("linux", "x86_64"), ("win32", "AMD64"), ("darwin", "arm64")]
)
def test_every_python_that_is_allowed_gets_one_qt(system, machine):
    versions = list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}" for minor in range(30)))
    qt = [each for each in map(Requirement, PROJECT["dependencies"]) if each.name.startswith("PySide6")]
    assert "3.29" not in versions, "Every Qt wheel has a last Python"
    for version in versions:
        place = {"sys_platform": system, "platform_machine": machine, "python_version": version}
        assert sum(each.marker.evaluate(place) for each in qt) == 1
