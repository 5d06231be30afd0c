// Starts the full app, for the site and the offline file, and gives it the browser's services.

import init, { mountApp } from "built:app";
import { showFailure } from "./failure.js";
import { copy, download, downloadOffline, downloadPng, readJson } from "./files.js";
import { keepFocus } from "./focus.js";
import { watchDrops } from "./folders.js";
import { startImport } from "./importing.js";
import { decodeLink, encodeLink, isLink } from "./link.js";
import { SavedWork } from "./storage.js";

/** How long the first drawing waits for saved work, which opens later if it takes longer. */
const RESTORE_WAIT_MS = 1000;

/**
 * @param {object} edition
 * @param {string} edition.siteUrl
 * @param {boolean} edition.isOffline
 * @param {() => Promise<WebAssembly.Module>} edition.compile
 * @param {import("./importing.js").Importer} edition.importer
 * @param {(file: string) => Promise<string>} edition.collector The text of collect.sh or collect.ps1.
 * @returns {Promise<import("built:app").App | undefined>} Nothing if it could not start, which the page then says.
 */
export async function startPage({ siteUrl, isOffline, compile, importer, collector }) {
  const work = new SavedWork();
  /** The fragment of a link that is open but not yet saved. */
  let unsavedLink = "";

  async function readLink() {
    const fragment = location.hash.slice(1);
    if (!isLink(fragment)) return undefined;
    const link = await decodeLink(fragment);
    unsavedLink = fragment;
    return link;
  }

  const host = {
    siteUrl,
    isOffline,
    encodeLink,
    download,
    downloadPng,
    copy,
    readJson,
    collector,
    downloadOffline: () => downloadOffline(siteUrl),
    startImport: startImport.bind(null, importer),
    recent: () => work.recent(),
    open: (/** @type {string} */ id) => work.open(id),
    forget: (/** @type {string} */ id) => work.forget(id),
    async save(/** @type {() => import("./storage.js").Work} */ describe) {
      const link = unsavedLink;
      await work.save(describe);
      // Left in the address, the link would open again on reload in place of the work done since.
      if (link && location.hash.slice(1) === link) history.replaceState(null, "", location.href.split("#")[0]);
    },
  };

  watchDrops();
  addEventListener("beforeunload", (event) => {
    if (!work.isAtRisk) return;
    event.preventDefault();
    // Chrome before 119 asks only if this is set.
    event.returnValue = true;
  });

  try {
    // Blocked storage is reported when a save fails.
    const restoring = work.restore().catch(() => ({}));
    const [restored, link] = await Promise.all([
      Promise.race([restoring, new Promise((resolve) => setTimeout(resolve, RESTORE_WAIT_MS))]),
      readLink(),
      compile().then((wasm) => init({ module_or_path: wasm })),
    ]);
    // Saved work goes in first, so that it is what a link that cannot be opened leaves on the page.
    const root = /** @type {HTMLElement} */ (document.getElementById("app"));
    keepFocus(root);
    const app = mountApp(root, host, restored ?? {});
    if (link) app.open(link);
    if (!restored) restoring.then((late) => app.open(late));
    addEventListener("hashchange", () => readLink().then((next) => next && app.open(next)));
    return app;
  } catch (error) {
    showFailure(error);
    return undefined;
  }
}
