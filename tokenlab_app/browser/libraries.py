"""In a browser, a library is installed at the moment it is first imported.

So nothing is downloaded before it is needed. If the download fails, a stand-in may take its place.
"""

import hashlib
import importlib
import sysconfig
import time
from importlib.machinery import PathFinder
from io import BytesIO
from urllib.parse import urljoin, urlsplit
from zipfile import ZipFile

import pyodide_js
from IPython.display import display

from tokenlab.data.site import get, size_at
from tokenlab.language import N_, gettext
from tokenlab.writing import filled, joined
from tokenlab_app.browser import stand_ins
from tokenlab_app.browser.packages import FETCHED, with_dependencies

# A module, and its package in Pyodide's lock file. Other modules are only ever probed for.
_PACKAGES = {name: name for name in (*FETCHED, "jinja2", "markupsafe", "numpy")}
_PACKAGES["google"] = _PACKAGES.pop("protobuf")
_PAUSE = 60  # seconds after a failure, so that not every cell waits for a blocked address
_IN_ITS_PLACE = {
    "regex": N_("Python's own `re` takes its place. It finds the same matches in these lessons."),
    "tiktoken": N_("The course's own BPE encoder takes its place. It gives the same ids."),
}


class Installer:
    """For the end of `sys.meta_path`, where it is asked only about modules that are missing."""

    def __init__(self) -> None:
        self._failures: dict[str, tuple[float, str]] = {}  # when and why, for each library

    def find_spec(self, module: str, *_: object) -> object:
        if module not in _PACKAGES:
            return None
        if module not in self._failures or time.time() > self._failures[module][0] + _PAUSE:
            try:
                _install(_PACKAGES[module])
                return PathFinder.find_spec(module)
            except OSError as error:
                self._failures[module] = time.time(), str(error)
        if module in _IN_ITS_PLACE:
            say(joined(self.lack_of(module), gettext(_IN_ITS_PLACE[module])))
        return PathFinder.find_spec(module, stand_ins.__path__)

    def lack_of(self, module: str) -> str:
        """That the cell needs this library, and why the browser does not have it."""
        library = module.partition(".")[0]
        if library in self._failures:
            why = self._failures[library][1]
        elif library in _PACKAGES:
            why = gettext("To download it, run `import {library}`.").format(library=library)
        elif library in ("torch", "tokenizers", "transformers", "SentencePieceTrainer"):
            why = gettext("That library runs only in the installed course.")
        else:
            why = gettext("Check its spelling. Some libraries cannot run in a browser.")
        return joined(gettext("It needs {library}.").format(library=library), why)


def say(text: str) -> None:
    """Not through `print`, whose text a check would take for the learner's."""
    display({"text/plain": filled(text)}, raw=True)


def _install(library: str) -> None:
    lock, loaded = pyodide_js.lockfile.packages.to_py(), pyodide_js.loadedPackages
    needed = [lock[name] for name in with_dependencies(lock, library)]
    missing = [package for package in needed if not hasattr(loaded, package["name"])]
    addresses = [urljoin(pyodide_js.lockfileBaseUrl, package["file_name"]) for package in missing]
    site = urlsplit(urljoin(pyodide_js.lockfileBaseUrl, lock[library]["file_name"])).hostname
    try:
        if library in FETCHED and (size := sum(map(size_at, reversed(addresses)))):
            message = gettext("Downloading {library} ({megabytes} MB) from {site}.")
            say(message.format(library=library, megabytes=f"{size / 1e6:.1f}", site=site))
        wheels = list(map(get, addresses))
        for package, wheel in zip(missing, wheels, strict=True):
            if hashlib.sha256(wheel).hexdigest() != package["sha256"]:
                raise OSError(gettext("The downloaded file has the wrong SHA-256."))
    except OSError as error:
        origin = gettext("That library comes from {site}.").format(site=site)
        raise OSError(joined(origin, str(error))) from None
    for package, wheel in zip(missing, wheels, strict=True):
        with ZipFile(BytesIO(wheel)) as archive:
            archive.extractall(sysconfig.get_path("purelib"))
        setattr(loaded, package["name"], "default channel")
    if library == "sentencepiece":
        with open(f"{sysconfig.get_path('purelib')}/{library}/__init__.py", "a") as module:
            module.write(f"\nfrom {stand_ins.__name__} import SentencePieceTrainer\n")
    importlib.invalidate_caches()
