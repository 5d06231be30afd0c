import { chunks, exampleExport, importer } from "./import-usage.js";

/** @typedef {import("./types.js").WorkerRequest} WorkerRequest */
/** @typedef {import("./types.js").WorkerReply} WorkerReply */

const PROGRESS_MS = 50;

/**
 * @param {File | import("./types.js").FolderFile} given
 * @returns {import("./types.js").ImportFile}
 */
function toRead(given) {
  if (given instanceof File) return { name: given.name, size: given.size, stream: given.stream() };
  // A folder may have thousands of files, so each is opened only when its turn comes.
  const stream = {
    async *[Symbol.asyncIterator]() {
      yield* chunks(given.file.stream(), undefined);
    },
  };
  return { name: given.path, size: given.file.size, stream: /** @type {AsyncIterable<Uint8Array>} */ (stream), inFolder: true };
}

/**
 * Runs imports for the page that started this worker. To cancel one, terminate the worker.
 *
 * @param {import("./types.js").Glue} glue The module that wasm-bindgen generates, not yet initialised.
 */
export function serve(glue) {
  /** @type {import("./types.js").Asking | undefined} */
  let asking;
  let reported = -Infinity;
  let queue = Promise.resolve();

  /** @param {WorkerReply} reply */
  const post = (reply) => self.postMessage(reply);

  /** @param {import("./types.js").ImportProgress} progress */
  function onProgress(progress) {
    const isLast = progress.loaded === progress.total && !progress.file.includes("/");
    if (!isLast && performance.now() - reported < PROGRESS_MS) return;
    reported = performance.now();
    post({ type: "progress", ...progress });
  }

  /** @param {WorkerRequest} request */
  async function run(request) {
    if (request.type === "resume") {
      if (!asking) throw new Error("No import is waiting for answers.");
      return asking.resume(request.answers);
    }
    asking = undefined;
    await glue.default({ module_or_path: request.wasm });
    const files =
      request.type === "example"
        ? exampleExport(glue, request.example)
        : Array.from(request.files, toRead);
    const remove = request.type === "start" ? request.remove : undefined;
    return importer(glue)(files, request.answers, { base: request.base, remove, onProgress });
  }

  /** @param {WorkerRequest} request */
  async function answer(request) {
    try {
      const result = await run(request);
      asking = "questions" in result ? result : undefined;
      post("questions" in result ? { type: "questions", questions: result.questions } : { type: "done", ...result });
    } catch (error) {
      const { message = String(error), field, account } = Object(error);
      // A trap leaves the module's memory in an unknown state.
      const resumable = asking !== undefined && !(error instanceof WebAssembly.RuntimeError);
      post({ type: "error", message, resumable, field, account });
    }
  }

  self.addEventListener("message", (event) => {
    queue = queue.then(() => answer(event.data));
  });
}
