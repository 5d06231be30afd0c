// Prints what each way of shipping weighs, and fails if one is over its budget.

import { readFileSync, readdirSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { repo } from "./paths.mjs";

const KB = 1024;
const assets = `assets/${readdirSync(repo("dist/site/assets"))[0]}`;
const brotli = (/** @type {string[]} */ ...files) =>
  files.reduce((sum, file) => sum + brotliCompressSync(readFileSync(repo("dist/site", file))).length, 0);

const wasm = brotli(`${assets}/app.wasm`);
const page = brotli("index.html", "icon.svg", "manifest.webmanifest", `${assets}/app.js`, `${assets}/app.css`);
/** `limit` stands in for a target that is missed, so that the file at least cannot grow. */
const budgets = [
  { name: "First load of the site, Brotli", bytes: page + wasm, target: 250, limit: 496 },
  { name: "An embed, Brotli", bytes: brotli("embed.js") + wasm, target: 250, limit: 489 },
  { name: "ruscope.html", bytes: readFileSync(repo("dist/ruscope.html")).length, target: 1024, limit: 1615 },
];

for (const { name, bytes, target, limit = target } of budgets) {
  const verdict = bytes > limit * KB ? `OVER THE LIMIT of ${limit} KB` : bytes > target * KB ? "missed" : "met";
  console.log(`${name}: ${(bytes / KB).toFixed(1)} KB of ${target} KB, ${verdict}`);
  if (bytes > limit * KB) process.exitCode = 1;
}
