"""What a workspace is called."""

from pathlib import Path


def workspace_name(path: Path) -> str:
    """Return the file's name, or its folder's for the one name that `steward dedupe` gives every workspace."""
    return (path.stem == "workspace" and path.resolve().parent.name) or path.stem
