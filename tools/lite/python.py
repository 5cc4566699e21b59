"""The site's Python: Pyodide, its kernel, the wheels that we carry, and the course's package."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
from http.client import HTTPException
from importlib.metadata import files
from pathlib import Path
from typing import Any
from urllib.request import urlopen
from zipfile import ZIP_DEFLATED, ZipFile

import playwright
from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL, PYODIDE_VERSION
from packaging.utils import canonicalize_name

from tokenlab.data.cache import fetch
from tokenlab.data.course import COURSE_FOLDER
from tokenlab.data.site import LANGUAGE_NAMES
from tokenlab.data.sources import SOURCES
from tokenlab.data.translations import language_names
from tokenlab_app.browser.packages import FETCHED, with_dependencies

_KERNEL_WHEELS = "share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension/static/pypi"
_NODE = Path(playwright.__file__).parent / "driver" / "node"  # so that nobody has to install one
# Whatever the kernel is not given at its start, it installs through micropip, which is slower.
AT_START = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]
AT_START += ["tokenlab", "ipywidgets", "tqdm"]
_SECONDS = 20


def write_python(folder: Path) -> None:
    with tarfile.open(fetch("pyodide") / f"pyodide-{PYODIDE_VERSION}.tgz") as archive:
        for member in archive:
            if member.name.endswith((".mjs", ".wasm", ".zip", "-lock.json")):
                content = archive.extractfile(member)
                assert content
                (folder / Path(member.name).name).write_bytes(content.read())
    lock = json.loads((lock_file := folder / "pyodide-lock.json").read_bytes())
    for package in lock["packages"].values():
        package["file_name"] = f"{PYODIDE_CDN_URL}/{package['file_name']}"
        package["depends"] = list(map(canonicalize_name, package["depends"]))  # as the keys are
    fetched = fetch("pyodide-wheels")
    wheels = [fetched / file for file in SOURCES["pyodide-wheels"].files]
    kernel = Path(sys.prefix, _KERNEL_WHEELS).glob("[ip]*.whl")  # not its stand-ins for extensions
    for wheel in [*wheels, *kernel]:
        _carry(lock["packages"], Path(shutil.copy(wheel, folder)))
    _carry(lock["packages"], _pack_course(folder))
    for name in "jinja2", "markupsafe":  # for the page of progress. Both run as plain Python
        with ZipFile(plain := folder / f"{name}-0.zip", "w", ZIP_DEFLATED) as archive:
            for file in (one for one in files(name) or [] if one.suffix in (".py", ".txt")):
                archive.writestr(file.as_posix(), file.read_binary())
        _carry(lock["packages"], plain)
    # The kernel insists on jedi, which costs seconds at each start. Tab completes without it.
    ZipFile(nothing := folder / "jedi-0.zip", "w").close()
    _carry(lock["packages"], nothing)
    lock["packages"]["jedi"]["depends"] = []
    for name in FETCHED:  # our installer takes these from the kernel, which shows no size
        lock["packages"][name]["imports"] = []
    if os.environ.get("TOKENLAB_BUNDLE"):
        bundle(lock["packages"], folder, PYODIDE_CDN_URL)
    lock_file.write_text(json.dumps(lock))
    _take_snapshot(folder, lock["packages"])
    lock_file.write_text(json.dumps(lock))


def _take_snapshot(folder: Path, packages: dict[str, Any]) -> None:
    """The snapshot holds the packages that the kernel starts with, so their own files go."""
    here = Path(__file__).parent
    cache = fetch("gpt2").parent
    subprocess.run([_NODE, here / "snapshot.mjs", folder, cache, *AT_START], check=True)
    _carry(packages, folder / packages["numpy"]["file_name"])  # it has bytecode now
    for name in {one for top in AT_START for one in with_dependencies(packages, top)}:
        (folder / packages[name]["file_name"]).unlink()
    (folder / "pyodide.mjs").rename(folder / "pyodide-itself.mjs")
    shutil.copy(here / "starting.mjs", folder / "pyodide.mjs")


def _carry(packages: dict[str, Any], file: Path) -> None:
    """Make the lock name our copy of a package, in place of Pyodide's if it has one."""
    module, version = file.stem.split("-")[:2]
    new = {"name": module, "depends": [], "imports": [module], "install_dir": "site"}
    package = packages.setdefault(canonicalize_name(module), new | {"package_type": "package"})
    sha256 = hashlib.sha256(file.read_bytes()).hexdigest()
    package.update(version=version, file_name=file.name, sha256=sha256)


def _pack_course(folder: Path) -> Path:
    """What the wheel holds, less the teacher's package and the outputs, which are 8 MB."""
    project = tomllib.loads((COURSE_FOLDER / "pyproject.toml").read_text(encoding="utf-8"))
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    places = {name: name for name in wheel["packages"] if name != "tokenlab_teacher"}
    del wheel["force-include"]["translations"]  # the page gives Python one compiled language
    with ZipFile(packed := folder / "tokenlab-0.zip", "w", ZIP_DEFLATED) as archive:
        for name, place in (places | wheel["force-include"]).items():
            top = COURSE_FOLDER / name
            for path in [top, *sorted(top.rglob("*"))]:
                inside = Path(place, path.relative_to(top)).as_posix()
                if path.is_file() and not re.search(r"/(\.|__pycache__)", inside):
                    archive.writestr(inside, _without_outputs(path))
        archive.writestr(f"tokenlab/course/{LANGUAGE_NAMES}", json.dumps(language_names()))
    return packed


def _without_outputs(path: Path) -> bytes:
    if path.suffix != ".ipynb":
        return path.read_bytes()
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell.get("outputs", []).clear()
    return json.dumps(notebook).encode()


def bundle(packages: dict[str, Any], folder: Path, address: str) -> None:
    """Copy Pyodide's builds of the libraries, if their site answers. Else browsers will ask it."""
    for name in (one for library in FETCHED for one in with_dependencies(packages, library)):
        package = packages[name]
        if package["file_name"].startswith(address):
            try:
                with urlopen(package["file_name"], timeout=_SECONDS) as answer:
                    wheel = answer.read()
                if hashlib.sha256(wheel).hexdigest() != package["sha256"]:
                    raise OSError("the wrong SHA-256")
            except (OSError, HTTPException) as error:
                print(f"Could not bundle {name} ({error}). Browsers will ask {address}.")
                return
            package["file_name"] = package["file_name"].rpartition("/")[2]
            (folder / package["file_name"]).write_bytes(wheel)
