// The kernel imports this file in place of Pyodide's own. It restores the Python that snapshot.mjs
// saved, and begins as soon as it is imported.

import createModule from "./pyodide.asm.mjs";
import { loadPyodide as load } from "./pyodide-itself.mjs";

const ready = start();
export const loadPyodide = () => ready;

async function start() {
  let [saved, api] = [download()];
  const pyodide = await load({
    indexURL: new URL(".", import.meta.url).href,
    // Given the memory itself, Pyodide would wait for its download, and then find no room for it.
    _loadSnapshot: new Uint8Array(),
    async createPyodideModule(settings) {
      const module = await createModule(settings);
      const restored = restoreMemory(module, (await saved).memory);
      api = Object.assign(module.API, { restoreSnapshot: () => restored });
      return module;
    },
    _snapshotDeserializer: ({ owner, name }) => ({ pyodide: api.public_api, api })[owner][name],
  });
  restoreFiles(pyodide, await saved);
  saved = null; // or the functions above would keep it for as long as the kernel lives
  const resume = "from tokenlab_app.browser.kernel import after_snapshot; after_snapshot()";
  pyodide.runPython(resume, { globals: pyodide.toPy({}) });
  // JupyterLite would show a dead kernel as busy for ever. The page listens for this error.
  const report = () => reportError(Error("Python has died"));
  Object.defineProperty(api, "on_fatal", { get: () => report, set() {} });
  return pyodide;
}

async function download() {
  const { body } = await fetch(new URL("snapshot.bin", import.meta.url));
  const buffer = await new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const [memoryLength, indexLength] = new Uint32Array(buffer, 0, 2);
  const index = new Uint8Array(buffer, 8 + memoryLength, indexLength);
  return {
    ...JSON.parse(new TextDecoder().decode(index)),
    memory: new Uint8Array(buffer, 8, memoryLength),
    contents: new Uint8Array(buffer, 8 + memoryLength + indexLength),
  };
}

function restoreMemory(module, memory) {
  module.growMemory(memory.length);
  // How Python calls C functions depends on the browser, so that pointer must stay as it is here.
  const { HEAP32, __PyRuntime, __PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET } = module;
  const place = (__PyRuntime + HEAP32[__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET / 4]) / 4;
  const pointer = HEAP32[place];
  const restored = module.API.restoreSnapshot(memory);
  HEAP32[place] = pointer;
  return restored;
}

function restoreFiles({ FS, loadedPackages }, { installed, lengths, contents }) {
  let offset = 0;
  for (const [path, length] of lengths) {
    if (length === null) FS.mkdirTree(path);
    else FS.writeFile(path, contents.subarray(offset, (offset += length)));
  }
  Object.assign(loadedPackages, installed);
}
