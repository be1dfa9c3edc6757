"""The public API. The window, the command line and your own scripts all work through `Workspace`.

A refused request raises `StewardError` and changes nothing. Each service's package exports the types that it returns.
"""

from steward.support.errors import StewardError
from steward.workspace.facade import Workspace

__all__ = ["StewardError", "Workspace"]
