"""Imports that wait until they are used, so that the core needs only the standard library."""

from importlib import import_module
from typing import TYPE_CHECKING, Any


class _Library:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("_"):  # tools that inspect an object ask for such names
            raise AttributeError(attribute)
        return getattr(import_module(self._name), attribute)


# With this stand-in, a function can read exactly as it does in its lesson.
if TYPE_CHECKING:
    import regex as regex
else:
    regex = _Library("regex")
