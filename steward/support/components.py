"""Connected components."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_Ints = NDArray[np.integer[Any]]


def components(size: int, left: _Ints, right: _Ints) -> NDArray[np.int64]:
    """Return, for each of `size` nodes, the lowest node that the edges from `left` to `right` connect it to."""
    root = np.arange(size)
    while (apart := root[left] != root[right]).any():
        left, right = root[left[apart]], root[right[apart]]
        np.minimum.at(root, np.maximum(left, right), np.minimum(left, right))
        while ((higher := root[root]) != root).any():
            root = higher
    return root
