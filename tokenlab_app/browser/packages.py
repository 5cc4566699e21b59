"""Which of Pyodide's packages the site downloads when a cell first needs them."""

from typing import Any

FETCHED = ("matplotlib", "regex", "tiktoken", "sentencepiece", "protobuf")


def with_dependencies(lock: dict[str, Any], name: str) -> list[str]:
    """`lock` has the packages of Pyodide's lock file."""
    needed = [one for other in lock[name]["depends"] for one in with_dependencies(lock, other)]
    return list(dict.fromkeys([*needed, name]))
