"""The data files that ship with Steward."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any


def resource_path(name: str) -> Path:
    """Return the path of a file in resources/."""
    return Path(str(files("steward.resources"))) / name


def sample_path(name: str) -> Path:
    """Return the path of a file in sample_data/."""
    return Path(str(files("steward.sample_data"))) / name


def manual_path(name: str) -> Path:
    """Return the path of a file in docs/."""
    return Path(str(files("steward.docs"))) / name


@cache
def resource_toml(name: str) -> dict[str, Any]:
    """Return the contents of resources/<name>.toml. Callers share them, so do not change them."""
    return tomllib.loads(resource_path(f"{name}.toml").read_text("utf-8"))


@cache
def words(topic: str, name: str) -> frozenset[str]:
    """Return one list from resources/words/<topic>.toml, where lists are written as space-separated words."""
    return frozenset(resource_toml(f"words/{topic}")[name].split())
