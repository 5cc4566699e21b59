// Chromium stores a script's compiled code only when it has loaded that script twice. So the first
// visit loads them again, and the second need not compile them. They only define modules, which
// JupyterLab then ignores.

const MODULES = /\/(build|static)\/(\d+|jlab_core)\.\w+\.js/;
// The code is lost if it is stored before the new page has had some seconds with no long task.
const QUIET_MILLISECONDS = 6000;
const isFirstVisit = !navigator.serviceWorker?.controller;

export function activate(app) {
  if (isFirstVisit) app.restored.then(quietTime).then(loadAgain);
}

function quietTime() {
  return new Promise((resolve) => {
    let timer;
    const longTasks = new PerformanceObserver(waitAgain);
    function waitAgain() {
      clearTimeout(timer);
      timer = setTimeout(() => resolve(longTasks.disconnect()), QUIET_MILLISECONDS);
    }
    longTasks.observe({ type: "longtask" });
    waitAgain();
  });
}

function loadAgain() {
  for (const { name: src } of performance.getEntriesByType("resource")) {
    if (MODULES.test(src)) document.head.append(Object.assign(document.createElement("script"), { src }));
  }
}
