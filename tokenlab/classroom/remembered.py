"""The results of earlier checks in a learner's copy, so that unchanged work is not run again."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from tokenlab.classroom.assignment import Assignment
from tokenlab.classroom.workspace import RECORD
from tokenlab.data.files import write_whole

_FILE = ".tokenlab-standing.json"


class Remembered:
    """Results by the `digest` of what was checked. A change to the checks makes it forget them."""

    def __init__(self, copy: Path, assignment: Assignment, afresh: bool) -> None:
        checks = sorted((Path(__file__).parents[1] / "checks").rglob("*.py"))
        self._version = digest(repr(assignment).encode(), *map(Path.read_bytes, checks))
        self._copy, self._kept = copy, dict[str, Any]()
        self.earlier: dict[str, Any] = {} if afresh else self._read()

    def keep(self, key: str, result: Any) -> None:
        self._kept[key] = result

    def save(self) -> None:
        if (self._copy / RECORD).exists():
            with suppress(OSError):  # a read-only copy still gets its answer
                write_whole(self._copy / _FILE, json.dumps([self._version, self._kept]).encode())

    def _read(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, TypeError):
            version, results = json.loads((self._copy / _FILE).read_bytes())
            return dict(results) if version == self._version else {}
        return {}


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()
