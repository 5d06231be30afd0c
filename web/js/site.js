// The hosted site's entry. It is bundled into the versioned asset folder, beside the files it names.

import { compileUrl, once } from "../../crates/js/js/wasm.js";
import { startPage } from "./page.js";

const asset = (/** @type {string} */ name) => new URL(name, import.meta.url);
const siteUrl = asset("../../").href;

const app = await startPage({
  siteUrl,
  isOffline: false,
  compile: () => compileUrl(asset("app.wasm")),
  importer: {
    spawn: () => new Worker(asset("import-worker.js")),
    compile: once(() => compileUrl(asset("import.wasm"))),
  },
  async collector(file) {
    const response = await fetch(siteUrl + file).catch(() => undefined);
    if (!response?.ok) throw new Error(`${file} could not be loaded. Check your connection and reload the page.`);
    return response.text();
  },
});

// `trunk serve` leaves the manifest out, so that development never sees a cached page.
if (document.querySelector("link[rel=manifest]")) {
  // Where service workers are missing or forbidden, the site still works online.
  keepOffline().catch(() => {});
}

async function keepOffline() {
  const workers = navigator.serviceWorker;
  let isInstalled = Boolean(workers.controller);
  workers.addEventListener("controllerchange", () => {
    if (isInstalled) app?.notify("A new version of RU Scope is ready. Reload to use it.");
    isInstalled = true;
  });
  await workers.register(`${siteUrl}service-worker.js`);
}
