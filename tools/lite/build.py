"""Build JupyterLite, with the notebooks and the data that they read."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyterlite_pyodide_kernel.constants import PYODIDE_KERNEL_PLUGIN_ID

from lite.data import write_data
from lite.notebooks import write_notebooks
from lite.python import AT_START, write_python
from tokenlab.data.course import CORE
from tokenlab.language import ENGLISH
from tokenlab_app.lab.opening import EXTENSION
from tokenlab_app.workspace.catalogues import compiled, languages, messages
from tokenlab_app.workspace.translating import ENGLISH_ONLY, NOTICE, TRANSLATED

HERE = Path(__file__).resolve().parent
# JupyterLab would ask for its largest script only after several rounds of small ones.
# The course's extension adds the plugins of index.js to its own.
_HEAD = """<script async src="../build/{largest_script}"></script>
<script type="module" src="course/early.js"></script>
<script>window.tokenlabSite = import("./course/index.js")</script>
<link rel="stylesheet" href="course/style.css">"""
# The service worker also passes on each script, and the browser then compiles it at every visit.
# With this, it answers only Python's questions about the learner's files, which use POST.
# A browser that has `addRoutes` does not even ask it about the rest.
_ONLY_FILES = """
;function shouldDrop() { return true; }
addEventListener("install", (event) => event.addRoutes?.([
  { condition: { urlPattern: "/api/service-worker-heartbeat" }, source: "fetch-event" },
  { condition: { requestMethod: "GET" }, source: "network" },
]));
"""
# Each extension makes JupyterLab start later, and the course has no use for these.
_UNUSED = """audio cell-toolbar celltags console csvviewer help htmlviewer inspector logconsole lsp
    mermaid metadataform pdf running settingeditor statusbar terminal vega5 video workspaces
    application:faviconbusy application:property-inspector apputils:kernel-status
    apputils:running-sessions-status apputils:splash codemirror:line-col-status
    completer:inline-completer completer:inline-completer-factory completer:inline-history
    fileeditor:cursor-position fileeditor:language-server notebook:active-cell-tool
    notebook:code-console notebook:cursor-position notebook:kernel-status notebook:language-server
    notebook:log-output notebook:metadata-editor notebook:tools notebook:update-raw-mimetype
    tooltip:consoles"""
SETTINGS = {
    "appName": "tokenlab",
    # Learners' work is stored under this name, so it must never change.
    "contentsStorageName": "tokenlab",
    # A link opens its own notebook alone: each that was restored would start a Python of its own.
    "workspacesStorageDrivers": ["memoryStorageDriver"],
    "enableMemoryStorage": True,
    "exposeAppInBrowser": True,
    "disabledExtensions": [
        *(re.sub(r"^[^:]+", r"@jupyterlab/\g<0>-extension", name) for name in _UNUSED.split()),
        # Without it there is no workspace, whose saving would delay the notebook by half a second.
        "@jupyterlite/application-extension:resolver",
        "@jupyterlite/application-extension:lsp-connection-manager",
    ],
    "litePluginSettings": {
        PYODIDE_KERNEL_PLUGIN_ID: {
            "disablePyPIFallback": True,
            "loadPyodideOptions": {"packages": AT_START},
        }
    },
}


def build_lite(folder: Path) -> None:
    with TemporaryDirectory() as scratch:
        source = Path(scratch)
        write_notebooks(source / "files")
        (source / "files/home.md").write_text("# tokenlab\n")  # home.js shows the real page
        (source / "static/pyodide").mkdir(parents=True)
        write_python(source / "static/pyodide")
        shutil.copy(HERE / "overrides.json", source)
        settings = {"jupyter-lite-schema-version": 0, "jupyter-config-data": SETTINGS}
        (source / "jupyter-lite.json").write_text(json.dumps(settings))
        command = [sys.executable, "-m", "jupyterlite_core", "build", "--apps=lab"]
        options = [
            "--no-sourcemaps",
            "--no-unused-shared-packages",
            f"--LiteBuildConfig.federated_extensions={EXTENSION}",
            f"--output-dir={folder.resolve()}",
        ]
        done = subprocess.run([*command, *options], cwd=source, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"JupyterLite's build failed:\n{done.stdout[-3000:]}{done.stderr}")
    with (folder / "service-worker.js").open("a") as service_worker:
        service_worker.write(_ONLY_FILES)
    write_data(folder / "data")
    write_plugins(folder / "lab/course")
    page = folder / "lab/index.html"
    (largest,) = folder.glob("build/jlab_core.*.js")
    head = _HEAD.format(largest_script=largest.name).encode()
    page.write_bytes(page.read_bytes().replace(b"</head>", head + b"</head>"))


def write_plugins(folder: Path) -> None:
    """With each language's catalogue, once for the page and once for its Python."""
    shutil.copytree(HERE / "plugins", folder, dirs_exist_ok=True)
    for language in languages():
        catalogue = json.dumps(messages(language), ensure_ascii=False)
        (folder / f"{language}.json").write_text(catalogue, encoding="utf-8")
        (folder / f"{language}.mo").write_bytes(compiled(language))
    (worker,) = folder.parents[1].glob("extensions/@jupyterlite/*/static/comlink.worker.*.js")
    kernel = f"../../{worker.relative_to(folder.parents[1]).as_posix()}"
    imports = f'import "{kernel}";\nimport "../../static/pyodide/pyodide.mjs";\n'
    (folder / "early-worker.js").write_text(imports)
    facts = {
        "KERNEL_WORKER": kernel,
        "LANGUAGES": [ENGLISH, *languages()],
        "TRANSLATED": TRANSLATED,
        "NOTICE": NOTICE,
        "ENGLISH_ONLY": ENGLISH_ONLY,
        "FIRST_LESSON": CORE.steps[0].address,
    }
    lines = (f"export const {name} = {json.dumps(value)};\n" for name, value in facts.items())
    (folder / "facts.js").write_text("".join(lines))
