"""From a fresh clone to lesson 01 with `--light`, for the last commit."""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tools"))
import lab  # noqa: E402


def seconds_to_start() -> float:
    """Until the browser is sent to the lesson. Every cache begins empty."""
    with TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        python = Path(sys.base_prefix, "bin", "python3")
        variables = {"HOME": scratch, "XDG_CACHE_HOME": f"{scratch}/cache", "PYTHONPATH": ""}
        variables |= {"BROWSER": "echo opened %s"}
        began = time.perf_counter()
        command = [python, clone / "start.py", "--light"]
        with lab.running(command, Path(scratch, "log"), r"opened \S+\n", 900, **variables):
            return time.perf_counter() - began


if __name__ == "__main__":
    print(f"{seconds_to_start():.0f} s")
