"""Silence the warnings of one thread. `warnings.catch_warnings` would affect all of them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_silenced = ContextVar("silenced", default=False)


class _CoversAllWhileSilenced(type):
    def __subclasscheck__(cls, subclass: type) -> bool:
        return _silenced.get()


class _SilencedWarning(Warning, metaclass=_CoversAllWhileSilenced):
    """As a filter's category, it matches every warning inside `no_warnings` and none outside."""


@contextmanager
def no_warnings() -> Iterator[None]:
    """Ignore the warnings that this thread raises in the block."""
    if not warnings.filters or warnings.filters[0][2] is not _SilencedWarning:
        warnings.simplefilter("ignore", _SilencedWarning)
    token = _silenced.set(True)
    try:
        yield
    finally:
        _silenced.reset(token)
