// The offline file's entry. From file:// only a classic worker made from a blob will run.

import { app, collectors, importer, workerSource } from "built:offline";
import { once } from "../../crates/js/js/wasm.js";
import { unpack } from "./dense.js";
import { startPage } from "./page.js";

const compile = async (/** @type {string} */ text) => WebAssembly.compile(await unpack(text));
const workerUrl = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));

await startPage({
  siteUrl: location.href.split("#")[0],
  isOffline: true,
  compile: () => compile(app),
  importer: { spawn: () => new Worker(workerUrl), compile: once(() => compile(importer)) },
  collector: async (file) => JSON.parse(new TextDecoder().decode(await unpack(collectors)))[file],
});
