// `cargo xtask bench [--write] [job...]` prints each benchmark beside its peer, as a Markdown table.
// `--write` puts the table of a whole run in docs/performance.md.

import { readFileSync, writeFileSync } from "node:fs";
import { cpus, totalmem, type } from "node:os";
import { parseArgs } from "node:util";
import { repo } from "../build/paths.mjs";
import { advise, calls, csv, estate, json, reprice, scale } from "./api-jobs.mjs";
import { browserVersion, close } from "./browser.mjs";
import { charts, embed, gestures, importing, page, size } from "./page-jobs.mjs";

/** @import { Row } from "./measure.mjs" */

/** @type {Record<string, () => AsyncIterable<Row> | Iterable<Row>>} */
const JOBS = { csv, json, scale, estate, reprice, advise, calls, page, embed, charts, gestures, importing, size };

/** @param {Row} row */
function format({ job, ours, peer = "", target = "", isMet, detail }) {
  const verdict = isMet === undefined ? undefined : isMet ? "met" : "**missed**";
  return `| ${[job, ours, peer, target, [verdict, detail].filter(Boolean).join(": ")].join(" | ")} |`;
}

/** @param {string[]} names */
async function* table(names) {
  const machine = `${cpus()[0].model.trim()}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GB, ${type()}`;
  yield `Measured on ${new Date().toISOString().slice(0, 10)}: ${machine}; Chromium ${browserVersion}, Node ${process.versions.node}.\n`;
  yield "| Job | RU Scope | Peer | Target | Result |\n| --- | --- | --- | --- | --- |";
  for (const name of names) for await (const row of JOBS[name]()) yield format(row);
}

try {
  const { values, positionals } = parseArgs({ options: { write: { type: "boolean" } }, allowPositionals: true });
  if (positionals.some((name) => values.write || !(name in JOBS))) {
    throw new Error(`Give either --write or some of the jobs ${Object.keys(JOBS).join(", ")}.`);
  }
  let text = "";
  for await (const line of table(positionals.length > 0 ? positionals : Object.keys(JOBS))) {
    console.log(line);
    text += `${line}\n`;
  }
  if (values.write) {
    const path = repo("docs/performance.md");
    writeFileSync(path, readFileSync(path, "utf8").replace(/^Measured on .*\n\n(?:\|.*\n)+/m, () => text));
  }
} finally {
  await close();
}
