/** @typedef {import("./types.js").Answers} Answers */
/** @typedef {import("./types.js").Glue} Glue */
/** @typedef {import("./types.js").ImportFile} ImportFile */
/** @typedef {import("./types.js").ImportOptions} ImportOptions */
/** @typedef {import("./types.js").ImportResult} ImportResult */
/** @typedef {import("./types.js").Session} Session */

/** V8 swaps in optimised code only between calls, so no call may be long. */
const CHUNK_BYTES = 256 * 1024;
/** How long to work before letting other tasks, such as an abort, run. */
const SLICE_MS = 30;

/**
 * @param {Glue} glue The module that wasm-bindgen generates, initialised.
 * @returns {(files: ImportFile[], answers?: Answers, options?: ImportOptions) => Promise<ImportResult>}
 */
export function importer(glue) {
  return async function importUsage(files, answers, options) {
    check(files, options ?? {});
    const { base, remove, signal, onProgress } = options ?? {};
    signal?.throwIfAborted();
    const session = new glue.Session(base);
    try {
      for (const it of remove ?? []) {
        if (typeof it === "number") session.remove(undefined, it);
        else session.remove(it.account, it.file);
      }
      const report = reporter(signal, onProgress);
      for (const file of files) await read(session, file, signal, report);
      signal?.throwIfAborted();
      const result = resolve(session, merge({}, answers), onProgress);
      // While questions are open, the parsed data lives for as long as `resume` does.
      if ("estate" in result) session.free();
      return result;
    } catch (error) {
      session.free();
      throw error;
    }
  };
}

/**
 * A synthetic export of a small account or of five, for `importUsage`.
 *
 * @param {Glue} glue
 * @param {"account" | "estate"} [kind]
 * @returns {{ name: string, bytes: Uint8Array }[]}
 */
export function exampleExport(glue, kind) {
  return glue.exampleFiles(kind === "estate").map(([name, text]) => ({ name, bytes: new TextEncoder().encode(text) }));
}

/**
 * @param {Session} session
 * @param {Answers} answers
 * @param {ImportOptions["onProgress"]} onProgress
 * @returns {ImportResult}
 */
function resolve(session, answers, onProgress) {
  const outcome = session.resolve(answers, (file, loaded, total) => onProgress?.({ stage: "accounts", file, loaded, total }));
  if ("estate" in outcome) return outcome;
  return { questions: outcome.questions, resume: async (more) => resolve(session, merge(answers, more), onProgress) };
}

/**
 * @param {Answers} earlier
 * @param {Answers | undefined} later
 * @param {string} [path] Where they are among the answers, if not at the top.
 * @returns {Answers}
 */
function merge(earlier, later, path) {
  const added = given(later, path ?? "answers");
  const merged = { ...earlier, ...added };
  // Entries go two deep, in `accounts` and then `resources`. The importer refuses any below those.
  for (const key of /** @type {const} */ (["resources", "accounts"])) {
    if (!(key in added) || (path && key === "accounts")) continue;
    const field = path ? `${path}.${key}` : key;
    const entries = new Map(Object.entries(earlier[key] ?? {}));
    for (const [name, own] of Object.entries(given(added[key], field))) {
      const [held, at] = [entries.get(name) ?? {}, `${field}.${name}`];
      entries.set(name, key === "accounts" ? merge(held, own, at) : { ...held, ...given(own, at) });
    }
    merged[key] = Object.fromEntries(entries);
  }
  return merged;
}

/**
 * The members of an optional object that have a value.
 *
 * @template {object} T
 * @param {T | undefined} object
 * @param {string} field
 * @returns {T}
 */
function given(object, field) {
  if (object != null && (typeof object !== "object" || Array.isArray(object))) refuse(field, object, "an object");
  return /** @type {T} */ (Object.fromEntries(Object.entries(object ?? {}).filter(([, value]) => value !== undefined)));
}

/**
 * What to await after each piece of work. It reports, and now and then lets other tasks run.
 *
 * @param {AbortSignal | undefined} signal
 * @param {ImportOptions["onProgress"]} onProgress
 */
function reporter(signal, onProgress) {
  let rested = performance.now();
  return async (/** @type {import("./types.js").ImportProgress} */ progress) => {
    onProgress?.(progress);
    if (performance.now() - rested > SLICE_MS) {
      await nextTask();
      rested = performance.now();
    }
    signal?.throwIfAborted();
  };
}

/**
 * @param {Session} session
 * @param {ImportFile} file
 * @param {AbortSignal | undefined} signal
 * @param {ReturnType<typeof reporter>} report
 */
async function read(session, file, signal, report) {
  const whole = "bytes" in file && file.bytes != null ? view(file.bytes) : undefined;
  const total = whole?.length ?? ("size" in file ? file.size : undefined) ?? null;
  if (!session.begin(file.name, total ?? undefined, file.inFolder === true)) return;
  const pieces = whole || !("stream" in file) ? [whole] : chunks(file.stream, signal);
  let loaded = 0;
  for await (const piece of pieces) {
    const bytes = view(piece) ?? refuse("files", piece, "a stream of bytes");
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      signal?.throwIfAborted();
      const chunk = bytes.subarray(at, at + CHUNK_BYTES);
      if (!session.push(chunk)) return;
      loaded += chunk.length;
      await report({ file: file.name, loaded, total });
    }
  }
  signal?.throwIfAborted();
  if (!session.close()) return;
  for (let progress; (progress = session.unpack()); ) await report({ stage: "unpacking", ...progress });
}

/**
 * A stream's chunks. An abort ends the wait for the next, and the stream is cancelled if left early.
 *
 * @param {ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>} stream
 * @param {AbortSignal | undefined} signal
 */
export async function* chunks(stream, signal) {
  const { next, stop } = open(stream);
  let abort = () => {};
  const onAbort = () => abort();
  signal?.addEventListener("abort", onAbort);
  try {
    for (;;) {
      signal?.throwIfAborted();
      /** @type {{ done?: boolean, value?: unknown }} */
      const { done, value } = await new Promise((arrive, reject) => {
        abort = () => reject(signal?.reason);
        Promise.resolve(next()).then(arrive, reject);
      });
      if (done) return;
      yield value;
    }
  } finally {
    signal?.removeEventListener("abort", onAbort);
    // A stream that has failed rejects again here, with the error that is already on its way out.
    Promise.resolve(stop()).catch(() => {});
  }
}

/**
 * Safari's streams cannot be iterated, and Node's have no reader.
 *
 * @param {ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>} stream
 */
function open(stream) {
  if ("getReader" in stream) {
    const reader = refilling(stream) ?? stream.getReader();
    return { next: () => reader.read(), stop: () => reader.cancel() };
  }
  const iterator = stream[Symbol.asyncIterator]();
  return { next: () => iterator.next(), stop: () => iterator.return?.() };
}

/**
 * A reader that puts every chunk in the same memory, if the stream allows that, as a file's does in most browsers.
 *
 * @param {ReadableStream<Uint8Array>} stream
 */
function refilling(stream) {
  try {
    const reader = stream.getReader({ mode: "byob" });
    let buffer = new ArrayBuffer(CHUNK_BYTES);
    const read = async () => {
      const result = await reader.read(new Uint8Array(buffer));
      buffer = result.value?.buffer ?? buffer;
      return result;
    };
    return { read, cancel: () => reader.cancel() };
  } catch {
    return undefined;
  }
}

/**
 * Unlike a timer, a message is not delayed when nested or in a background tab.
 *
 * @returns {Promise<void>}
 */
function nextTask() {
  return new Promise((wake) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => wake(port1.close());
    port2.postMessage(null);
  });
}

/** @param {unknown} bytes */
function view(bytes) {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : undefined;
}

/**
 * @param {ImportFile[]} files
 * @param {ImportOptions} options
 */
function check(files, options) {
  const remove = options.remove ?? [];
  if (!Array.isArray(remove) || !remove.every(isRemoval)) {
    refuse("remove", remove, "a list of indexes into base.imports.files, or of { account, file }");
  }
  if (!Array.isArray(files) || files.length + remove.length === 0) refuse("files", files, "a list of at least one file");
  for (const [at, file] of files.entries()) {
    const { name, bytes, stream } = Object(file);
    if (typeof name !== "string") refuse(`files[${at}].name`, name, "the file's name");
    const streams = "getReader" in Object(stream) || Symbol.asyncIterator in Object(stream);
    if (bytes == null ? !streams : !view(bytes)) {
      refuse(`files[${at}].bytes`, bytes, "a Uint8Array or an ArrayBuffer, or else a stream");
    }
  }
  const unknown = Object.keys(options).find((key) => !["base", "remove", "signal", "onProgress"].includes(key));
  if (unknown) refuse(unknown, options, "only the keys base, remove, signal and onProgress");
}

/** @param {unknown} value */
function isRemoval(value) {
  const isIndex = (/** @type {unknown} */ it) => Number.isInteger(it) && Number(it) >= 0 && Number(it) < 2 ** 31;
  const { account, file, ...rest } = Object(value);
  // A misspelt or empty `file` must not remove the whole account.
  const isPlace = (isIndex(account) || typeof account === "string") && ("file" in Object(value) ? isIndex(file) : true);
  return isIndex(value) || (isPlace && Object.keys(rest).length === 0);
}

/**
 * @param {string} field
 * @param {unknown} found
 * @param {string} expected
 * @returns {never}
 */
function refuse(field, found, expected) {
  const kind = found == null ? "nothing" : Array.isArray(found) ? `a list of ${found.length}` : `a value of type ${typeof found}`;
  throw Object.assign(new Error(`${field}: found ${kind}; expected ${expected}`), { field });
}
