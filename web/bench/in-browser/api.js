// The jobs that need only the npm package.

import { ruscope } from "./package.js";

/** @import { Handle } from "../../../crates/js/js/handle.js" */
/** @import { Answers } from "../../../crates/import-js/js/types.js" */
/** @import { Session } from "../measure.mjs" */

/**
 * From the file chosen in the page to its bill. The first run includes loading the importer.
 * @param {Answers} answers
 * @param {number} runs
 */
export async function importFile(answers, runs) {
  const [file] = document.querySelector("input")?.files ?? [];
  /** @type {Session} */
  const session = { times: [], answers: [] };
  for (let run = 0; run < runs; run++) {
    const started = performance.now();
    const result = await ruscope.importUsage([{ name: file.name, stream: file.stream(), size: file.size }], answers);
    if ("questions" in result) throw new Error(result.questions[0].text);
    if (!("scenario" in result)) throw new Error("The file holds several accounts.");
    session.answers.push([ruscope.evaluate(result.scenario).meterUnits]);
    session.times.push(performance.now() - started);
  }
  return session;
}

/** @satisfies {Record<string, (handle: Handle, rus: number) => unknown[]>} */
const JOBS = {
  reprice(handle, rus) {
    handle.set({ mode: "autoscale", rus });
    const { monthly, refusedShares } = handle.totals();
    return [monthly.throughput, refusedShares[0]];
  },
  advise(handle) {
    const [{ manual, autoscale }] = handle.advise().resources;
    const { rus, monthlySaving } = handle.sizeReservation({ years: 1 });
    return [manual?.rus, autoscale?.rus, autoscale?.monthlyThroughput, rus, monthlySaving];
  },
};

/**
 * Runs a job at each setting. Each round loads the scenario anew, untimed, so that no result is remembered.
 * @param {keyof typeof JOBS} job
 * @param {string} url
 * @param {number[][]} rounds
 */
export async function onLoaded(job, url, rounds) {
  const scenario = await (await fetch(url)).json();
  /** @type {Session} */
  const session = { times: [], answers: [] };
  for (const settings of rounds) {
    const handle = ruscope.load(scenario);
    for (const rus of settings) {
      const started = performance.now();
      const answer = JOBS[job](handle, rus);
      session.times.push(performance.now() - started);
      session.answers.push(answer.map(Number));
    }
    handle.free();
  }
  return session;
}

/** @type {Record<string, (handle: Handle) => unknown>} */
const CALLS = {
  evaluate: (handle) => handle.evaluate(),
  compare: (handle) => handle.compare(),
  compareModes: (handle) => handle.compareModes(),
  sizeReservation: (handle) => handle.sizeReservation(),
  forecast: (handle) => handle.forecast(),
  diagnose: (handle) => handle.diagnose(),
  planChange: (handle) => handle.planChange({ mode: "manual", rus: 1_000_000 }),
};

/**
 * The milliseconds of `load`, and of each call on a newly loaded scenario.
 * @param {string} url
 * @param {number} rounds
 */
export async function everyCall(url, rounds) {
  const scenario = await (await fetch(url)).json();
  /** @type {Record<string, number[]>} */
  const times = { load: [] };
  for (let round = 0; round < rounds; round++) {
    for (const [name, ask] of Object.entries(CALLS)) {
      const started = performance.now();
      const handle = ruscope.load(scenario);
      const loaded = performance.now();
      ask(handle);
      (times[name] ??= []).push(performance.now() - loaded);
      times.load.push(loaded - started);
      handle.free();
    }
  }
  return times;
}
