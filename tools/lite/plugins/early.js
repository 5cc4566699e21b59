// The first Python starts while JupyterLab is still loading, and the first kernel then gets it.
// The builder writes early-worker.js, which imports the kernel's worker and starting.mjs.

import { KERNEL_WORKER } from "./facts.js";

const kernel = new URL(KERNEL_WORKER, import.meta.url).href;
const { serviceWorker } = navigator;
let early, isTooLate;

function start() {
  if (!isTooLate) early = new Worker(new URL("early-worker.js", import.meta.url), { type: "module" });
}

if (serviceWorker && !crossOriginIsolated) {
  // Python reads the learner's files through the service worker, which a first visit must wait for.
  if (serviceWorker.controller) start();
  else serviceWorker.addEventListener("controllerchange", start, { once: true });
  window.Worker = new Proxy(Worker, {
    construct(Original, [address, options]) {
      if (isTooLate || !String(address).startsWith(kernel)) return new Original(address, options);
      isTooLate = true;
      return early ?? new Original(address, options);
    },
  });
}
