"""Frozen dataclasses that are quick to define.

`dataclass(frozen=True)` compiles six methods for each class, which for ours took a quarter of the
work of our imports. These compile only `__init__`. `replace` and `field` work as ever. What the
API returns, and what no start loads, is a plain dataclass.
"""

from dataclasses import FrozenInstanceError, dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """Two are equal if their classes and their fields are."""
    made: Any = frozen_unique(cls)
    key = attrgetter("__class__", *(it.name for it in fields(made) if it.compare))
    made.__eq__ = lambda self, other: type(self) is type(other) and key(self) == key(other)
    made.__hash__ = lambda self: hash(key(self))
    made.__repr__ = _described
    return cls


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def frozen_unique(cls: type[T]) -> type[T]:
    """Each is equal only to itself, as suits those that hold arrays."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or else one is made from the signature
    made: Any = dataclass(eq=False, repr=False)(cls)
    made.__setattr__ = _set_once
    return cls


def _described(self: Any) -> str:
    named = (f"{it.name}={getattr(self, it.name)!r}" for it in fields(self))
    return f"{type(self).__name__}({', '.join(named)})"


def _set_once(self: object, name: str, value: object) -> None:
    if name in (known := self.__dict__):
        raise FrozenInstanceError(f"cannot assign to field {name!r}")
    known[name] = value
