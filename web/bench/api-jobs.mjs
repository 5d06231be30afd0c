// The JavaScript API beside the Python peers.

import { execFileSync } from "node:child_process";
import { repo } from "../build/paths.mjs";
import { BLANK, call, urlOf, withPage } from "./browser.mjs";
import { CONTAINERS, DAYS, archiveFile } from "./estate-input.mjs";
import {
  INPUT_NAMES,
  MONTH,
  SECONDS,
  TEN_MONTHS,
  answersFor,
  csvFile,
  metricsFile,
  samplesFile,
  scenarioFile,
} from "./inputs.mjs";
import { assertSame, figure, race, timing, versus } from "./measure.mjs";
import { ruscope } from "./package.mjs";
import { runPeer } from "./python.mjs";

/** @import { InputName, Trace } from "./inputs.mjs" */
/** @import { Row } from "./measure.mjs" */

const IMPORT_RUNS = 3;
const MOST_MEGABYTES = 500;

/** @param {string} path */
const importing = (path) => () =>
  withPage(BLANK, async (page) => {
    await page.getByLabel("Input").setInputFiles(path);
    return call(page, "api.js", "importFile", answersFor(MONTH), IMPORT_RUNS);
  });

/**
 * @param {string} job
 * @param {string} path
 */
const peerImporting = (job, path) => () => runPeer(job, { path, settings: Array(IMPORT_RUNS).fill(MONTH.rus) });

export async function* csv() {
  const [job, path] = ["CSV file to bill, month", csvFile(MONTH)];
  const [ours, pandas, arrow, duckdb] = await race({
    ours: importing(path),
    pandas: peerImporting("pandas", path),
    arrow: peerImporting("pandas-arrow", path),
    duckdb: peerImporting("duckdb", path),
  });
  yield versus(job, ours, "pandas", pandas, { times: 2, on: "first" });
  yield versus(job, ours, "pandas with PyArrow's reader", arrow, { times: 2, on: "first" });
  yield versus(job, ours, "DuckDB, one thread", duckdb, { times: 1, on: "first" });
}

export async function* json() {
  const path = metricsFile(MONTH);
  const [ours, orjson] = await race({ ours: importing(path), orjson: peerImporting("orjson", path) });
  yield versus("Metrics JSON to bill, month", ours, "orjson and NumPy", orjson, { times: 2, on: "first" });
}

/**
 * @param {"reprice" | "advise"} job
 * @param {Trace} trace
 * @param {number[][]} rounds
 */
function raceOnLoaded(job, trace, rounds) {
  const url = urlOf(scenarioFile(/** @type {InputName} */ (trace.name), ruscope));
  const { partitions, stepSeconds } = trace;
  return race({
    ours: () => withPage(BLANK, (page) => call(page, "api.js", "onLoaded", job, url, rounds)),
    numpy: () => runPeer(job, { path: samplesFile(trace), partitions, stepSeconds, settings: rounds.flat() }),
  });
}

export async function* reprice() {
  for (const trace of [MONTH, SECONDS]) {
    // From a max that refuses nothing down to one that refuses some load on every weekday.
    const settings = Array.from({ length: 50 }, (_, at) => (trace.rus * (99 - at)) / 100);
    const [ours, numpy] = await raceOnLoaded("reprice", trace, Array(8).fill(settings));
    yield versus(`Re-pricing, ${trace.name}`, ours, "NumPy", numpy, { times: 3, on: "warm" });
  }
}

export async function* advise() {
  const [ours, numpy] = await raceOnLoaded("advise", MONTH, Array(20).fill([MONTH.rus]));
  yield versus("`advise` and `sizeReservation`, month", ours, "NumPy", numpy, { times: 5, on: "warm" });
}

/** @returns {AsyncGenerator<Row>} */
export async function* calls() {
  for (const name of INPUT_NAMES) {
    const url = urlOf(scenarioFile(name, ruscope));
    /** @type {Record<string, number[]>} */
    const times = await withPage(BLANK, (page) => call(page, "api.js", "everyCall", url, 4));
    const each = Object.entries(times).map(([call, runs]) => `\`${call}\` ${figure(timing([runs]).warm)}`);
    yield { job: `API calls, ${name}`, ours: `${each.join(", ")} ms warm` };
  }
}

/** @returns {AsyncGenerator<Row>} */
export async function* scale() {
  for (const trace of [MONTH, TEN_MONTHS]) {
    const path = csvFile(trace);
    const parameters = [repo("web/bench/import-once.mjs"), path, JSON.stringify(answersFor(trace))];
    const { time, meterUnits, megabytes } = JSON.parse(execFileSync(process.execPath, parameters, { encoding: "utf8" }));
    const duckdb = runPeer("duckdb", { path, settings: [trace.rus] });
    assertSame([meterUnits], duckdb.answers[0], trace.name);
    yield {
      job: `CSV file to bill in Node, ${trace.days} days`,
      ours: `${figure(time)} ms, ${figure(megabytes)} MB`,
      peer: `DuckDB, one thread: ${figure(duckdb.times[0])} ms`,
      ...(trace === TEN_MONTHS && { target: `${MOST_MEGABYTES} MB`, isMet: megabytes < MOST_MEGABYTES }),
    };
  }
}

/** @returns {Generator<Row>} */
export function* estate() {
  for (const accounts of [20, 200]) {
    const parameters = [repo("web/bench/estate-once.mjs"), archiveFile(accounts)];
    const run = JSON.parse(execFileSync(process.execPath, parameters, { encoding: "utf8" }));
    assertSame([run.containers], [accounts * CONTAINERS], "containers");
    const [size, isTarget] = [`${accounts} accounts, ${figure(run.containers)} containers, ${DAYS} days`, accounts === 20];
    yield {
      job: `Archive to plan and reservation in Node, ${size}`,
      ours: `${figure(run.planned)} ms (import ${figure(run.imported)}), ${figure(run.megabytes)} MB`,
      ...(isTarget && { target: "5,000 ms, 1,000 MB", isMet: run.planned < 5_000 && run.megabytes < 1_000 }),
    };
    yield {
      job: `An edit to totals, plan and reservation, ${size}`,
      ours: `${figure(run.edit)} ms`,
      ...(isTarget && { target: "50 ms", isMet: run.edit < 50 }),
    };
  }
}
