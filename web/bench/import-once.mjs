// `node import-once.mjs FILE ANSWERS_AS_JSON` prints the time, the bill and the peak memory of its whole process.

import { createReadStream } from "node:fs";
import { ruscope } from "./package.mjs";

const [path, answers] = process.argv.slice(2);
const started = performance.now();
const result = await ruscope.importUsage([{ name: path, stream: createReadStream(path) }], JSON.parse(answers));
if ("questions" in result) throw new Error(result.questions[0].text);
if (!("scenario" in result)) throw new Error("The file holds several accounts.");
const { meterUnits } = ruscope.evaluate(result.scenario);
const megabytes = (process.resourceUsage().maxRSS * 1024) / 1e6;
console.log(JSON.stringify({ time: performance.now() - started, meterUnits, megabytes }));
