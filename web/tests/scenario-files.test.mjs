// Scenario files, and what each version wrote. The fixtures are never rewritten: every release must open them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import Ajv from "ajv";
import { enter, openExample, reload, showView, unfold } from "./page.mjs";
import * as shipping from "./shipping.mjs";
import { expectHeadline, openPage, repo, serveSite } from "./support.mjs";

const { TWO_HOURS, WITH_GB, download, expectAlert, openFile, press, scenario } = shipping;

const site = await serveSite();
const fixture = (name, version = 1) => readFileSync(repo(`web/tests/fixtures/version-${version}`, name), "utf8");

/**
 * Each fixture holds one synthetic scenario. "orders" bills $306.60 of autoscale and $5 of storage, less a 10% discount,
 * and a reservation of 1,000 RU/s, which covers as much as "catalog" uses, costs 10 × $0.008 × 0.8 × 730 = $46.72.
 */
const VERSION_1 = /\$327 a month for 2 resources/;

test("a scenario saved for the API has its version, follows the site's schema and opens elsewhere with its imported data", async (t) => {
  const page = await openPage(t, site.url);
  await shipping.importExports(page);
  await press(page, "Export");
  const { name, bytes } = await download(page, "Scenario for the API");
  const saved = JSON.parse(bytes);
  assert.deepEqual([name, saved.version, saved.resources[0].name], ["scenario.ruscope.json", 1, "payroll"]);

  const schema = await (await page.request.get(`${site.url}scenario.schema.json`)).json();
  const follows = new Ajv({ strict: false, validateFormats: false }).compile(schema);
  for (const good of [saved, JSON.parse(fixture("scenario.ruscope.json"))]) assert.ok(follows(good), JSON.stringify(follows.errors));
  for (const bad of [scenario({ mode: "automatic" }), scenario({ storageGB: 1 })]) assert.ok(!follows(bad));

  const other = await openPage(t, site.url);
  await openFile(other, bytes.toString());
  await expectHeadline(other, TWO_HOURS);
});

test("a newer version is refused by name, as is a file that is no scenario, and nothing changes", async (t) => {
  const page = await openPage(t, site.url);
  await shipping.setStorage(page, 400);
  const cases = [
    [{ inventedLater: true, ...scenario({ mode: "invented" }), version: 3 }, /nothing has changed.*version 3/],
    ["Time,RU/s", /chosen\.ruscope\.json could not be opened.*not JSON/],
    [scenario({ storageGB: 1 }), /nothing has changed.*storageGB/],
  ];
  for (const [content, message] of cases) {
    await openFile(page, content);
    await expectAlert(page, message);
    await page.keyboard.press("Escape");
    await expectHeadline(page, WITH_GB[400]);
  }
});

test("a version 1 file opens", async (t) => {
  const page = await openPage(t, site.url);
  await openFile(page, fixture("scenario.ruscope.json"));
  await expectHeadline(page, VERSION_1);
});

test("a version 1 link opens in its view", async (t) => {
  const page = await openPage(t, site.url + fixture("link.txt").trim());
  await expectHeadline(page, VERSION_1);
  assert.equal(await page.getByRole("tab", { selected: true }).innerText(), "Reserve");
});

/** The app, over storage that an earlier visit left. */
async function openStored(t, stored) {
  const page = await openPage(t, `${site.url}icon.svg`);
  await page.evaluate(async ({ slots, samples }) => {
    const opening = indexedDB.open("ruscope", 1);
    opening.onupgradeneeded = () => {
      const slotStore = opening.result.createObjectStore("slots", { keyPath: "id" });
      const sampleStore = opening.result.createObjectStore("samples");
      for (const slot of slots) slotStore.put(slot);
      for (const [id, value] of Object.entries(samples)) sampleStore.put(value, id);
    };
    await new Promise((resolve) => (opening.onsuccess = resolve));
    opening.result.close();
  }, stored);
  await page.goto(site.url);
  return page;
}

test("version 1 stored state opens, takes edits, and is listed even if it was never marked as edited", async (t) => {
  const stored = JSON.parse(fixture("indexeddb.json"));
  const page = await openStored(t, { ...stored, slots: stored.slots.map((slot) => ({ ...slot, edited: false })) });
  await expectHeadline(page, VERSION_1);
  await showView(page, "Storage");
  await reload(page);
  for (let opened = 0; opened < 10; opened++) await openExample(page, "A nightly batch");
  await press(page, "Saved work");
  await page.getByRole("button", { name: /^contoso: / }).click();
  // 40 GB more, at $0.25 less 10%.
  await enter(page, { "Storage (GB)": 60 });
  await reload(page);
  await expectHeadline(page, /\$336 a month/);
});

/** The file and the stored state hold the version 1 scenario, with a name, choices, wrong values and things put aside. */
async function expectVersion2(page) {
  const values = (...labels) => Promise.all(labels.map((label) => shipping.field(page, label).inputValue()));
  await expectHeadline(page, VERSION_1);
  assert.deepEqual(
    await values("Name of this work", "Container", "Manual RU/s", "Base RU/s", "Data to load (GB)"),
    ["Third quarter", "catalog", "450", "x", "432"],
  );
  await showView(page, "Compare");
  assert.deepEqual(await values("Headroom (%)"), ["45"]);
  await unfold(page, "I don't know my RU/s");
  await press(page, "Operations");
  await unfold(page, "Prices and currency");
  await enter(page, { Currency: "JPY" });
  assert.deepEqual(await values("Reads a second", "Units to one US dollar"), ["777", "150"]);
}

test("a version 2 file opens whole", async (t) => {
  const page = await openPage(t, site.url);
  await openFile(page, fixture("work.ruscope.json", 2));
  await expectVersion2(page);
});

test("version 2 stored state opens whole", async (t) => {
  await expectVersion2(await openStored(t, JSON.parse(fixture("indexeddb.json", 2))));
});

test("a version 2 link opens with the advice that was applied", async (t) => {
  const page = await openPage(t, site.url + fixture("link.txt", 2).trim());
  // 300 units × 730 × $0.008, and 200 GB.
  await expectHeadline(page, /^\$1,802 a month on manual/);
  await shipping.expectText(page.getByRole("tabpanel"), /Make your changes in Azure.*--throughput-type manual/s);
});

test("choices and drafts that fit no scenario are refused or passed over, in every view", async (t) => {
  const page = await openPage(t, site.url);
  const applied = { change: { settings: [{ resource: 9, mode: "manual", rus: 1 }] }, before: [], hadDynamicScaling: false };
  const options = { resource: 99, region: 9, zoom: [5, -1e300], sort: [99, true], years: 7, months: 4e9, targetRus: 1, applied };
  const draft = scenario({ schedule: [], existing: { schedule: [] }, workload: { kind: "pattern", shape: "hourly" } });
  await openFile(page, { version: 2, scenario: scenario(), options, draft });
  for (const view of ["Compare", "Reserve", "Storage", "Partitions", "Change", "Bill"]) {
    await showView(page, view);
    await page.getByRole("tabpanel", { name: view }).waitFor();
  }
  await expectHeadline(page, TWO_HOURS);
  for (const [more, message] of [
    [{ draft: scenario({}, { resources: [] }) }, /nothing has changed: draft/],
    [{ options: { advice: { headroom: -1 } } }, /nothing has changed: options\.advice\.headroom/],
  ]) {
    await openFile(page, { version: 2, scenario: scenario(), ...more });
    await expectAlert(page, message);
    await page.keyboard.press("Escape");
  }
});

test("a version 1 link's choices are taken over", async (t) => {
  const page = await openPage(t, `${site.url}#${shipping.fragmentOf({ scenario: scenario(), view: "compare", attributes: { headroom: "0.45" } })}`);
  assert.equal(await shipping.field(page, "Headroom (%)").inputValue(), "45");
});
