// Scenario files, and what version 1 wrote. The fixtures are never rewritten: every release must open them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import Ajv from "ajv";
import * as shipping from "./shipping.mjs";
import { expectHeadline, openPage, repo, serveSite } from "./support.mjs";

const { TWO_HOURS, WITH_GB, download, expectAlert, openFile, press, scenario } = shipping;

const site = await serveSite();
const fixture = (name) => readFileSync(repo("web/tests/fixtures/version-1", name), "utf8");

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

test("version 1 stored state opens", async (t) => {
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
  }, JSON.parse(fixture("indexeddb.json")));
  await page.goto(site.url);
  await expectHeadline(page, VERSION_1);
});

test("a version 1 link's choices are taken over", async (t) => {
  const page = await openPage(t, `${site.url}#${shipping.fragmentOf({ scenario: scenario(), view: "compare", attributes: { headroom: "0.45" } })}`);
  assert.equal(await shipping.field(page, "Headroom (%)").inputValue(), "45");
});
