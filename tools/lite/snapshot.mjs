// Start the kernel's Python here, once, and save its memory and its files for starting.mjs.
// A browser restores them in half the time that it needs to install and import the same modules.
// Arguments: Pyodide's folder, the course's cache, and the packages to install.
import assert from "node:assert";
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

const [folder, data, ...packages] = process.argv.slice(2);
const env = { TOKENLAB_DATA: "/tmp/tokenlab" };
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
assert(WebAssembly.Suspending, "This Node.js is too old. Upgrade Playwright, which brings it.");
globalThis.XMLHttpRequest = class {}; // Python saves only the name, and then gets the browser's class

const settings = { indexURL: `${folder}/`, _sysExecutable: "python", _makeSnapshot: true };
const pyodide = await loadPyodide({ packages, env, ...settings });
const { FS, _api: api } = pyodide;
const run = (code) => pyodide.runPython(code, { globals: pyodide.toPy({}) });
api.config.packageCacheDir = ""; // or micropip would keep the path of the builder's folder
pyodide.runPython("import piplite.piplite, pyodide_kernel");
FS.mkdirTree(env.TOKENLAB_DATA);
FS.mount(FS.filesystems.NODEFS, { root: data }, env.TOKENLAB_DATA);
run("from tokenlab_app.browser.kernel import before_snapshot; before_snapshot()");
assert(!FS.streams.slice(3).some(Boolean), "A snapshot cannot hold an open file.");

const installed = { ...pyodide.loadedPackages };
for (const name in installed) delete pyodide.loadedPackages[name]; // Pyodide insists on an empty list
zeroFreeMemory(pyodide._module);
const memory = pyodide.makeMemorySnapshot({ serializer: nameOf });
const files = [api.sitePackages, "/home"].flatMap(allIn);
const lengths = files.map(([path, content]) => [path, content?.length]);
const index = Buffer.from(JSON.stringify({ installed, lengths }));
const head = Buffer.from(Uint32Array.of(memory.length, index.length).buffer);
const saved = Buffer.concat([head, memory, index, ...files.flatMap(([, content]) => content ?? [])]);
writeFileSync(`${folder}/snapshot.bin`, gzipSync(saved)); // some servers would unpack a name with .gz

// A snapshot cannot hold numpy's machine code. Its wheel gets the bytecode of what it imports.
api.config.packageCacheDir = `${folder}/`;
await pyodide.loadPackage("numpy", { messageCallback() {} });
FS.mkdir("/site");
FS.mount(FS.filesystems.NODEFS, { root: folder }, "/site");
run(`
import glob, importlib.util, marshal, numpy, sys, zipfile

never_stale = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
specs = [module.__spec__ for name, module in sys.modules.items() if name.startswith("numpy")]
with zipfile.ZipFile(*glob.glob("/site/numpy-*.whl"), "a", zipfile.ZIP_DEFLATED) as wheel:
    for spec in (spec for spec in specs if spec and spec.origin.endswith(".py")):
        compiled = never_stale + marshal.dumps(spec.loader.get_code(spec.name))
        wheel.writestr(spec.cached.partition("site-packages/")[2], compiled)
`);

// Freed memory still holds its old bytes, and zeros are a smaller download.
function zeroFreeMemory(module) {
  const [end, blocks] = [module._sbrk(0), []];
  for (const size of [65536, 4096, 256]) {
    do {
      const start = module._malloc(size);
      module.HEAPU8.fill(0, start, start + size);
      blocks.push(start);
    } while (blocks.at(-1) + size < end);
  }
  for (const start of blocks) module._free(start);
}

// Each path, with its content unless it is a folder.
function allIn(path) {
  if (!FS.isDir(FS.stat(path).mode)) return [[path, FS.readFile(path)]];
  const names = FS.readdir(path).filter((name) => name !== "." && name !== "..");
  return [[path], ...names.flatMap((name) => allIn(`${path}/${name}`))];
}

// Python holds a few of Pyodide's JavaScript objects, and each is saved as its name.
function nameOf(object) {
  for (const [owner, members] of Object.entries({ pyodide, api })) {
    const name = Object.getOwnPropertyNames(members).find((name) => members[name] === object);
    if (name) return { owner, name };
  }
  throw Error(`A snapshot cannot hold the JavaScript object with the keys ${Object.keys(object)}.`);
}
