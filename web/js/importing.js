// Runs each import in a worker of its own, so that the page stays responsive and cancelling is immediate.

import { withFolders } from "./folders.js";

/**
 * @typedef {object} Importer
 * @property {() => Worker} spawn
 * @property {() => Promise<WebAssembly.Module>} compile
 */

const NOT_LOADED = "The importer could not be loaded. Check your connection, reload the page and try again.";

/**
 * @param {Importer} importer
 * @param {{ files: File[] | null, example?: "account" | "estate", base?: object, remove?: unknown[], answers?: object }} job
 *   No files means the synthetic `example`, by default the account.
 * @param {(message: object) => void} onMessage
 */
export function startImport(importer, job, onMessage) {
  /** @type {Worker | undefined} */
  let worker;
  let isOver = false;

  function cancel() {
    isOver = true;
    worker?.terminate();
  }

  /** @param {{ type: string, message?: string }} message */
  function forward(message) {
    if (isOver) return;
    if (message.type === "done") cancel();
    onMessage(message);
  }

  /** @param {string} message */
  function fail(message) {
    forward({ type: "error", message });
    cancel();
  }

  const listing = job.files && withFolders(job.files).catch((error) => fail(error.message));
  Promise.all([importer.compile(), listing])
    .then(([wasm, files]) => {
      if (isOver) return;
      worker = importer.spawn();
      worker.onmessage = ({ data }) => forward(data);
      worker.onmessageerror = () => fail("The importer's result could not be read, perhaps for lack of memory. Try fewer files.");
      worker.onerror = (event) => {
        event.preventDefault();
        fail(event.message ? `The importer stopped: ${event.message}` : NOT_LOADED);
      };
      worker.postMessage({ ...job, files, type: job.files ? "start" : "example", wasm });
    })
    .catch(() => fail(NOT_LOADED));

  return { resume: (/** @type {object} */ answers) => worker?.postMessage({ type: "resume", answers }), cancel };
}
