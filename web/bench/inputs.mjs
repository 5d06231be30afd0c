// The seeded, synthetic inputs. Each file is written on first use and kept until this script changes.

import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { repo } from "../build/paths.mjs";

/** @import { Scenario } from "../../crates/js/js/generated/inputs.js" */

/**
 * One autoscale container with a series for each partition.
 * @typedef {{ name: string, days: number, stepSeconds: number, partitions: number, rus: number }} Trace
 */

const DAY = 86_400;
const START = Date.UTC(2026, 5, 1) / 1000;
export const REGIONS = ["eastus2", "westus2", "northeurope"];
/** What one partition can serve. */
export const PARTITION_RUS = 10_000;

/** @type {Trace} */
export const MONTH = { name: "month", days: 30, stepSeconds: 60, partitions: 50, rus: 500_000 };
/** @type {Trace} */
export const TEN_MONTHS = { ...MONTH, name: "ten-months", days: 300 };
/** @type {Trace} */
export const SECONDS = { name: "seconds", days: 7, stepSeconds: 1, partitions: 10, rus: 100_000 };

/** What an import of a trace's files has to be told. */
export const answersFor = (/** @type {Trace} */ { rus }) => ({
  region: REGIONS[0],
  mode: /** @type {const} */ ("autoscale"),
  rus,
  dynamicScaling: true,
});

const version = createHash("sha256").update(readFileSync(new URL(import.meta.url))).digest("hex").slice(0, 8);
const folder = repo("target/bench", version);
if (!existsSync(folder)) rmSync(repo("target/bench"), { recursive: true, force: true });
mkdirSync(folder, { recursive: true });

export const inputPath = (/** @type {string} */ name) => repo("target/bench", version, name);

/**
 * @param {string} name
 * @param {() => Iterable<string | Uint8Array>} pieces
 * @returns {string} The file's path.
 */
function file(name, pieces) {
  const path = inputPath(name);
  if (!existsSync(path)) {
    writeFileSync(`${path}.part`, "");
    for (const piece of pieces()) appendFileSync(`${path}.part`, piece);
    renameSync(`${path}.part`, path);
  }
  return path;
}

/**
 * Hundredths of RU/s: a daily curve with quieter weekends, noise and rare spikes, always below a partition's limit.
 * @param {number} seed
 * @param {number} days
 * @param {number} stepSeconds
 */
export function series(seed, days, stepSeconds) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const random = () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  const height = 3_500 + 2_500 * random();
  return Int32Array.from({ length: (days * DAY) / stepSeconds }, (_, at) => {
    const day = (at * stepSeconds) / DAY;
    const shape = 0.15 + (day % 7 < 5 ? 0.85 : 0.5) * Math.sin(Math.PI * day) ** 2;
    const spike = random() < stepSeconds / DAY ? 3_000 : 0;
    return 100 * Math.min(height * shape * (0.75 + 0.5 * random()) + spike, 0.99 * PARTITION_RUS);
  });
}

const columns = (/** @type {Trace} */ { partitions, days, stepSeconds }) =>
  Array.from({ length: partitions }, (_, id) => series(id, days, stepSeconds));

export const timestamp = (/** @type {number} */ seconds) => new Date((START + seconds) * 1000).toISOString().replace(".000", "");

/** Little-endian 32-bit hundredths of RU/s, one partition after another. */
export const samplesFile = (/** @type {Trace} */ trace) =>
  file(`${trace.name}.bin`, () => columns(trace).map((column) => new Uint8Array(column.buffer)));

/** A long table in order of time. */
export function csvFile(/** @type {Trace} */ trace) {
  return file(`${trace.name}.csv`, function* () {
    const all = columns(trace);
    yield "Timestamp,Partition,RU/s\n";
    for (let at = 0; at < all[0].length; at++) {
      const time = timestamp(at * trace.stepSeconds);
      yield all.map((column, id) => `${time},${id},${column[at] / 100}\n`).join("");
    }
  });
}

/** An Azure Monitor response with whole percentages. */
export function metricsFile(/** @type {Trace} */ trace) {
  return file(`${trace.name}-metrics.json`, () => {
    const timeseries = columns(trace).map((column, id) => ({
      metadatavalues: [{ name: { value: "partitionkeyrangeid" }, value: String(id) }],
      data: Array.from(column, (hundredths, at) => ({
        timeStamp: timestamp(at * trace.stepSeconds),
        maximum: Math.round(hundredths / PARTITION_RUS),
      })),
    }));
    const metric = { name: { value: "NormalizedRUConsumption" }, unit: "Percent", timeseries, errorCode: "Success" };
    return [JSON.stringify({ interval: `PT${trace.stepSeconds / 60}M`, value: [metric] })];
  });
}

/** What `az` prints for the account and its one container. */
export function settingsFile(/** @type {Trace} */ { name, rus }) {
  const id = "/subscriptions/0/resourceGroups/synthetic/providers/Microsoft.DocumentDB/databaseAccounts/synthetic";
  const account = { id, locations: [{ locationName: REGIONS[0] }], enablePerRegionPerPartitionAutoscale: true };
  const throughput = {
    id: `${id}/sqlDatabases/synthetic/containers/${name}/throughputSettings/default`,
    resource: { autoscaleSettings: { maxThroughput: rus } },
  };
  return file(`${name}-settings.json`, () => [JSON.stringify([account, throughput])]);
}

/**
 * @param {number} stepSeconds
 * @param {{ region?: string, partition?: string, column: Int32Array }[]} all
 */
const workload = (stepSeconds, all) => ({
  kind: "trace",
  start: timestamp(0),
  stepSeconds,
  series: all.map(({ column, ...place }) => ({ ...place, rus: Float64Array.from(column, (cell) => cell / 100) })),
});

/** @param {Trace} trace */
function traced(trace) {
  const all = columns(trace).map((column, id) => ({ partition: String(id), column }));
  return [{ name: trace.name, mode: "autoscale", rus: trace.rus, workload: workload(trace.stepSeconds, all) }];
}

/** Each input's number of regions and its resources. */
const SCENARIOS = {
  week: () => {
    const workload = { kind: "pattern", shape: "officeHours", baseRus: 1_500, peakRus: 9_000 };
    return { regions: 1, resources: [{ name: "week", mode: "autoscale", rus: 10_000, storageGb: 50, workload }] };
  },
  month: () => ({ regions: 1, resources: traced(MONTH) }),
  seconds: () => ({ regions: 1, resources: traced(SECONDS) }),
  fleet: () => ({
    regions: REGIONS.length,
    resources: Array.from({ length: 200 }, (_, id) => {
      const all = REGIONS.map((region, at) => ({ region, column: series(id * REGIONS.length + at, 90, 3_600) }));
      return { name: `container-${id}`, mode: "autoscale", rus: 10_000, storageGb: 20, workload: workload(3_600, all) };
    }),
  }),
};

/** @typedef {keyof typeof SCENARIOS} InputName */
export const INPUT_NAMES = /** @type {InputName[]} */ (Object.keys(SCENARIOS));

/**
 * A scenario as the page saves it.
 * @param {InputName} name
 * @param {typeof import("../../crates/js/js/index.js")} ruscope
 */
export function scenarioFile(name, ruscope) {
  return file(`${name}.json`, () => {
    const { regions, resources } = SCENARIOS[name]();
    const account = { regions: REGIONS.slice(0, regions).map((name) => ({ name })) };
    const handle = ruscope.load(/** @type {Scenario} */ ({ version: 1, account, resources }));
    const text = JSON.stringify(handle.scenario());
    handle.free();
    return [text];
  });
}
