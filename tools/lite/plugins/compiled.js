// Chromium stores a script's compiled code only when it has loaded that script twice. So the first
// visit loads them again, and the second need not compile them. They only define modules, which
// JupyterLab then ignores.

const MODULES = /\/(build|static)\/(\d+|jlab_core)\.\w+\.js/;
const isFirstVisit = !navigator.serviceWorker?.controller;

export function activate(app) {
  if (isFirstVisit) app.restored.then(() => setTimeout(loadAgain, 5000));
}

function loadAgain() {
  for (const { name: src } of performance.getEntriesByType("resource")) {
    if (MODULES.test(src)) document.head.append(Object.assign(document.createElement("script"), { src }));
  }
}
