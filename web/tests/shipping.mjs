// What the tests of hosting, saving and sharing have in common. All data here is synthetic.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { click as press, field } from "./page.mjs";
import { eventually, expectHeadline, serve, temporaryFolder } from "./support.mjs";

/** The first visit: (45 × 300 + 123 × 60) × 1.5 units a week at $0.008 is $1,088.74 a month, and 200 GB is $50. */
export const WELCOME = /^\$1,139 a month/;
/** The same with 400, 600 and 800 GB, at $0.25 each. */
export const WITH_GB = { 400: /^\$1,189 a month/, 600: /^\$1,239 a month/, 800: /^\$1,289 a month/ };
/** Hours of 6,000 RU/s and of the floor in turn: (60 + 10) × 1.5 ÷ 2 × 730 × $0.008 = $306.60. */
export const TWO_HOURS = /\$307 a month/;
/** A steady 6,000 RU/s on autoscale: 90 units × 730 × $0.008 = $525.60. */
export const STEADY = /^\$526 a month/;

export const trace = (rus, stepSeconds = 3600) => ({
  kind: "trace",
  start: "2026-06-01T00:00:00Z",
  stepSeconds,
  series: [{ rus }],
});

/** A max of 10,000 in East US 2, which bills `TWO_HOURS` unless changed. */
export const scenario = (resource = {}, rest = {}) => ({
  version: 1,
  account: { regions: [{ name: "eastus2" }] },
  resources: [{ name: "payroll", mode: "autoscale", rus: 10000, workload: trace([6000, 200]), ...resource }],
  ...rest,
});

/** A version 1 link, and the content of one of today's, with Node's zlib. */
export const fragmentOf = (content) => `v1.${deflateSync(JSON.stringify(content)).toString("base64url")}`;
export const contentOf = (link) => JSON.parse(inflateSync(Buffer.from(link.split("#v2.")[1], "base64url")));

const file = (name, text) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(text) });

/** Exports that leave no question open, and bill `TWO_HOURS`. */
export const EXPORTS = [
  file("usage.csv", "Time,Container,Region,RU/s\n2026-06-01T00:00Z,payroll,eastus2,6000\n2026-06-01T01:00Z,payroll,eastus2,200\n"),
  file(
    "throughput.json",
    JSON.stringify({
      id: "/subscriptions/0/resourceGroups/group/providers/Microsoft.DocumentDB/databaseAccounts/contoso/sqlDatabases/finance/containers/payroll/throughputSettings/default",
      resource: { autoscaleSettings: { maxThroughput: 10000 } },
    }),
  ),
];

export { field, press };

export const expectText = (locator, pattern) => eventually(async () => assert.match(await locator.innerText(), pattern));
export const expectAlert = (scope, pattern) => scope.getByRole("alert").filter({ hasText: pattern }).first().waitFor();

export async function setStorage(page, gb) {
  await field(page, "Storage (GB)").fill(String(gb));
  await expectHeadline(page, WITH_GB[gb]);
}

export async function importExports(page) {
  await press(page, "Import usage");
  await page.getByLabel("Choose files").setInputFiles(EXPORTS);
  await page.getByRole("button", { name: /^(Use this data|Replace the current scenario)$/ }).click();
  await expectHeadline(page, TWO_HOURS);
}

/** `content` is a scenario, or a file's text. */
export async function openFile(page, content) {
  await press(page, "Export");
  const text = typeof content === "string" ? content : JSON.stringify(content);
  await page.getByLabel("Open a scenario file").setInputFiles(file("chosen.ruscope.json", text));
}

/** Presses a button, and returns the `name` and `bytes` of the file that it gives. */
export async function download(page, button, scope = page) {
  const [result] = await Promise.all([page.waitForEvent("download"), press(scope, button)]);
  return { name: result.suggestedFilename(), bytes: readFileSync(await result.path()) };
}

/** The text of "Link", "Embed", "Frame" or "Markdown" in the open Share dialog. */
export const snippet = (page, name) => page.getByRole("dialog").getByRole("group", { name, exact: true }).innerText();

/** Waits until the browser's storage holds work whose headline matches. */
export function expectSaved(page, pattern) {
  const headlines = async () => {
    const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await settled(indexedDB.open("ruscope"));
    const slots = await settled(database.transaction("slots").objectStore("slots").getAll());
    database.close();
    return slots.map(({ label }) => label.split(": ")[1]);
  };
  return eventually(async () => {
    const saved = await page.evaluate(headlines);
    assert.ok(saved.some((headline) => pattern.test(headline)), `${pattern} is not among ${saved}`);
  });
}

export const htmlPage = (body) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title><link rel="icon" href="data:,">${body}</html>`;

/** Serves someone else's page from an origin of its own, and returns its address. */
export async function hostPage(body, { headers, files = {} } = {}) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries({ "index.html": htmlPage(body), ...files })) {
    writeFileSync(join(folder, name), content);
  }
  return (await serve(folder, { headers })).url;
}

/** What a site must send for other origins to load its embeds, as GitHub Pages does. */
export const OPEN_TO_ALL = { headers: { "Access-Control-Allow-Origin": "*" } };

/** Collects the address of each request that a profile makes from now on. */
export function recordRequests(profile) {
  const urls = [];
  profile.on("request", (request) => urls.push(request.url()));
  return urls;
}
