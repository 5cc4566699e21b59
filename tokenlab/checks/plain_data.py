"""A result as plain data. An object of the learner's making never decides what it is equal to."""

import sys
from collections import Counter, deque
from collections.abc import Mapping, Set, ValuesView
from functools import cache
from numbers import Number
from typing import Any

from tokenlab.checks.showing import brief

_ATOMS = (type(None), bool, int, float, str, bytes)
_ARRAY_KINDS = "biufUS"  # numpy's letters for numbers and text


class Foreign:
    """Stands for an object that is not plain data. It has that object's class name and `repr`."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


@cache
def foreign_class(name: str) -> type[Foreign]:
    return type(name, (Foreign,), {})


def is_array(value: Any) -> bool:
    """Whether it is one of numpy's arrays or scalars, of numbers or of text."""
    numpy = sys.modules.get("numpy")
    if numpy is None or not isinstance(value, numpy.ndarray | numpy.generic):
        return False
    return value.dtype.kind in _ARRAY_KINDS


def plain_copy(value: Any) -> tuple[Any, str]:
    """A copy that is made of built-in types and arrays, and the name of a type that it replaced."""
    replaced: list[str] = []
    try:
        return _copy(value, replaced), next(iter(replaced), "")
    except Exception:  # such as a list that holds itself
        return _foreign(value), ""


def _copy(value: Any, replaced: list[str]) -> Any:
    kind = type(value)  # `isinstance` would believe what an object says of its class
    if kind in _ATOMS:
        return value
    if issubclass(kind, Counter):
        return Counter(_copy(dict(value), replaced))
    if issubclass(kind, dict):
        return {_copy(key, replaced): _copy(item, replaced) for key, item in value.items()}
    for container in (list, tuple, set, frozenset, bytearray):
        if issubclass(kind, container):
            return container([_copy(item, replaced) for item in value])
    if issubclass(kind, int):
        return int.__int__(value)
    if issubclass(kind, float):
        return float.__float__(value)
    if issubclass(kind, str):
        return str.__str__(value)
    if issubclass(kind, bytes):
        return bytes.__bytes__(value)
    if is_array(value):
        array = sys.modules["numpy"].array(value)
        return array if array.shape else array[()]
    if (alike := _built_in_alike(value)) is None:
        return _foreign(value)
    replaced.append(kind.__name__)
    return _copy(alike, replaced)


def _built_in_alike(value: Any) -> Any:
    """Such as a list for a tensor, or a set for a dict's keys. None if there is no such thing."""
    kind = type(value)
    if hasattr(kind, "tolist"):
        return value.tolist()
    if issubclass(kind, Mapping):
        return dict(value)
    if issubclass(kind, Set):
        return set(value)
    if issubclass(kind, range | deque | ValuesView):
        return list(value)
    if issubclass(kind, Number):
        return int(value) if value == int(value) else float(value)
    return None


def _foreign(value: Any) -> Foreign:
    return foreign_class(type(value).__name__)(brief(value))
