// A synthetic archive in the collector's layout, of accounts with 25 containers and 62 days each.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { PARTITION_RUS, REGIONS, inputPath, series, timestamp } from "./inputs.mjs";

export const CONTAINERS = 25;
export const DAYS = 62;

const STAMPS = Array.from({ length: 24 * DAYS }, (_, hour) => timestamp(3_600 * hour));

/**
 * @param {Record<string, string>} dimensions
 * @param {string} aggregation
 * @param {(hour: number) => number} value
 */
const timeseries = (dimensions, aggregation, value) => ({
  metadatavalues: Object.entries(dimensions).map(([name, value]) => ({ name: { value: name }, value })),
  data: STAMPS.map((timeStamp, hour) => ({ timeStamp, [aggregation]: value(hour) })),
});

/**
 * One account's replies by file name. It has one or two regions, and its containers one to three partitions.
 * @param {number} number
 * @param {string} id
 */
function replies(number, id) {
  const regions = REGIONS.slice(0, 1 + (number % 2));
  const locations = regions.map((locationName, failoverPriority) => ({ locationName, failoverPriority }));
  /** @type {Record<string, object>} */
  const files = { account: { id, locations, enablePerRegionPerPartitionAutoscale: true } };
  /** @type {Record<string, object[]>} */
  const metrics = { NormalizedRUConsumption: [], ProvisionedThroughput: [], TotalRequestUnits: [] };
  for (let at = 0; at < CONTAINERS; at++) {
    const [partitions, name] = [1 + (at % 3), { databasename: "shop", collectionname: `container-${at}` }];
    const rus = partitions * PARTITION_RUS;
    files[`throughput-${at}`] = {
      id: `${id}/sqlDatabases/shop/containers/container-${at}/throughputSettings/default`,
      resource: { throughput: rus, minimumThroughput: "400", instantMaximumThroughput: String(rus) },
    };
    const places = regions.flatMap((region) => Array.from({ length: partitions }, (_, id) => ({ region, id })));
    const loads = places.map(({ region, id }, place) => {
      const load = series(1_000 * number + 10 * at + place, DAYS, 3_600).map((cell) => cell / (1 + (at % 4)));
      const dimensions = { ...name, region, partitionkeyrangeid: String(id) };
      metrics.NormalizedRUConsumption.push(timeseries(dimensions, "maximum", (hour) => Math.round(load[hour] / PARTITION_RUS)));
      return load;
    });
    metrics.ProvisionedThroughput.push(timeseries(name, "maximum", () => rus));
    // Each hour's mean is half its peak.
    metrics.TotalRequestUnits.push(timeseries(name, "total", (hour) => loads.reduce((sum, load) => sum + 18 * load[hour], 0)));
  }
  for (const [name, timeseries] of Object.entries(metrics)) {
    const unit = name === "NormalizedRUConsumption" ? "Percent" : "Count";
    const metric = { id: `${id}/providers/Microsoft.Insights/metrics/${name}`, name: { value: name }, unit, timeseries };
    files[name] = { interval: "PT1H", value: [metric] };
  }
  return files;
}

/** @param {number} accounts */
export function archiveFile(accounts) {
  const folder = inputPath(`estate-${accounts}`);
  if (!existsSync(`${folder}.zip`)) {
    for (let number = 0; number < accounts; number++) {
      const id = `/subscriptions/0/resourceGroups/synthetic/providers/Microsoft.DocumentDB/databaseAccounts/account-${number}`;
      const own = `${folder}/0/synthetic/account-${number}`;
      mkdirSync(own, { recursive: true });
      for (const [name, reply] of Object.entries(replies(number, id))) writeFileSync(`${own}/${name}.json`, JSON.stringify(reply));
    }
    execFileSync(process.platform === "win32" ? "python" : "python3", ["-m", "zipfile", "-c", `${folder}.part`, `${folder}/0`]);
    renameSync(`${folder}.part`, `${folder}.zip`);
    rmSync(folder, { recursive: true });
  }
  return `${folder}.zip`;
}
