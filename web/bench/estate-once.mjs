// `node estate-once.mjs ARCHIVE` prints the times from the archive to the plan and of edits, and the peak memory.

import { createReadStream } from "node:fs";
import { median } from "./measure.mjs";
import { ruscope } from "./package.mjs";

const EDITS = 9;

const [path] = process.argv.slice(2);
const started = performance.now();
const result = await ruscope.importUsage([{ name: path, stream: createReadStream(path) }]);
if ("questions" in result) throw new Error(result.questions[0].text);
const imported = performance.now() - started;
const handle = ruscope.load(result.estate);
const answer = () => ({ totals: handle.totals(), plan: handle.compare(), sizing: handle.sizeReservation() });
const { plan } = answer();
const planned = performance.now() - started;

const edits = plan.change.settings.slice(0, EDITS).map((setting) => {
  const before = performance.now();
  handle.set(setting);
  answer();
  return performance.now() - before;
});
const megabytes = (process.resourceUsage().maxRSS * 1024) / 1e6;
console.log(JSON.stringify({ imported, planned, edit: median(edits), megabytes, containers: plan.rows.length }));
