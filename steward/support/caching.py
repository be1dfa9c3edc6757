"""Caching one object's answers without keeping the object alive."""

import weakref
from collections.abc import Callable
from functools import lru_cache, partial
from types import MethodType
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")


def cached_method(method: Callable[P, T], most: int | None = None) -> Callable[P, T]:
    """Return a bound method with a cache, to be kept on its own object.

    A plain cache would make a cycle, and all that the object holds would wait for the window's thread to collect it.
    """
    bound = cast(MethodType, method)
    return cast(Callable[P, T], lru_cache(most)(partial(bound.__func__, weakref.proxy(bound.__self__))))
