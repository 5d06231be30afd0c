// Work kept in the browser: reloads, undo, storage that fails, and several tabs.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as shipping from "./shipping.mjs";
import { eventually, expectHeadline, openPage, openProfile, openTab, serveSite } from "./support.mjs";

const { TWO_HOURS, WELCOME, WITH_GB, expectAlert, expectSaved, field, importExports, press, setStorage } = shipping;

const site = await serveSite();

async function reload(page, headline) {
  await expectSaved(page, headline);
  await page.reload();
  await expectHeadline(page, headline);
}

test("a reload restores typed work, and imported data with the edits made to it", async (t) => {
  const page = await openPage(t, site.url);
  await setStorage(page, 400);
  await reload(page, WITH_GB[400]);
  await importExports(page);
  await reload(page, TWO_HOURS);
  await field(page, "Storage (GB)").fill("40");
  // $306.60 + 40 GB × $0.25.
  await reload(page, /\$317 a month/);

  await press(page, "Saved work");
  await page.getByRole("button", { name: /^orders: \$1,189/ }).click();
  await expectHeadline(page, WITH_GB[400]);
});

test("the imported files' facts are stored once, survive a reload and Save, and stay out of links", async (t) => {
  const profile = await openProfile(t);
  await profile.addInitScript(() => {
    const { put } = IDBObjectStore.prototype;
    window.writesOfFacts = 0;
    IDBObjectStore.prototype.put = function (value, key) {
      if (JSON.stringify(value).includes("usage.csv")) window.writesOfFacts++;
      return put.call(this, value, key);
    };
  });
  const page = await openTab(profile, site.url);
  await importExports(page);
  await field(page, "Storage (GB)").pressSequentially("40");
  await expectSaved(page, /\$317 a month/);
  assert.equal(await page.evaluate("writesOfFacts"), 1);
  await reload(page, /\$317 a month/);

  await press(page, "Export");
  const { imports } = JSON.parse((await shipping.download(page, "Save this work")).bytes).scenario;
  assert.deepEqual(imports.files.map(({ name }) => name), ["usage.csv", "throughput.json"]);
  await press(page, "Close");
  await press(page, "Share");
  await page.getByLabel("Include negotiated prices").check();
  await page.getByLabel("Include names").check();
  await eventually(async () => {
    const { scenario } = shipping.contentOf(await shipping.snippet(page, "Link"));
    assert.deepEqual([scenario.resources[0].name, scenario.imports], ["payroll", undefined]);
  });
});

test("a deleted container survives a reload", async (t) => {
  const page = await openPage(t, site.url);
  const deleted = [{ name: "old", mode: "manual", rus: 5000, existing: {}, workload: shipping.trace([500, 500]) }];
  await shipping.openFile(page, shipping.scenario({}, { deleted }));
  await reload(page, TWO_HOURS);
  // Two hours of 50 units.
  await shipping.expectText(page.getByRole("tabpanel"), /as it was\s+\$0\.80/);
});

test("undo and redo step through edits and an import, by button and by key, and the outcome is saved", async (t) => {
  const page = await openPage(t, site.url);
  await setStorage(page, 400);
  await importExports(page);
  const steps = [
    [() => press(page, "Undo"), WITH_GB[400]],
    [() => page.keyboard.press("Control+z"), WELCOME],
    [() => page.keyboard.press("Control+Shift+z"), WITH_GB[400]],
    [() => press(page, "Redo"), TWO_HOURS],
    [() => press(page, "Undo"), WITH_GB[400]],
  ];
  for (const [step, headline] of steps) {
    await step();
    await expectHeadline(page, headline);
  }
  assert.equal(await field(page, "Storage (GB)").inputValue(), "400");
  await setStorage(page, 600);
  assert.ok(await page.getByRole("button", { name: "Redo" }).isDisabled());
  await reload(page, WITH_GB[600]);
});

test("when storage is full the page says so and goes on, and saves again once there is room", async (t) => {
  const profile = await openProfile(t, { serviceWorkers: "block" });
  const page = await profile.newPage();
  const devTools = await profile.newCDPSession(page);
  const setQuota = (quotaSize) => devTools.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.url).origin, quotaSize });
  await setQuota(1);
  await page.goto(site.url);
  await importExports(page);
  await expectAlert(page, /storage is full, so your work is not being saved/);
  await setQuota(undefined);
  await field(page, "Storage (GB)").fill("40");
  await reload(page, /\$317 a month/);
});

test("when storage is blocked the page says so, and still imports and saves a file", async (t) => {
  const profile = await openProfile(t);
  await profile.addInitScript(() => {
    const get = () => {
      throw new DOMException("The operation is insecure.", "SecurityError");
    };
    for (const name of ["indexedDB", "sessionStorage", "localStorage"]) Object.defineProperty(window, name, { get });
    Object.defineProperty(navigator, "serviceWorker", { get });
  });
  const page = await openTab(profile, site.url);
  await setStorage(page, 400);
  await expectAlert(page, /storage is blocked, so your work is not being saved/);
  await importExports(page);
  await press(page, "Export");
  const { bytes } = await shipping.download(page, "Save this work");
  assert.deepEqual(JSON.parse(bytes).scenario.resources[0].workload.series[0].rus, [6000, 200]);
});

for (const hasLocks of [true, false]) {
  test(`two tabs that start from the same work each keep their own, ${hasLocks ? "with" : "without"} Web Locks`, async (t) => {
    const profile = await openProfile(t);
    // Browsers withhold them from pages served over plain HTTP.
    if (!hasLocks) await profile.addInitScript(() => delete Navigator.prototype.locks);
    const first = await openTab(profile, site.url);
    await setStorage(first, 400);
    await expectSaved(first, WITH_GB[400]);

    const second = await openTab(profile, site.url);
    await expectHeadline(second, WITH_GB[400]);
    await setStorage(second, 600);
    await expectSaved(second, WITH_GB[600]);
    await setStorage(first, 800);
    await reload(first, WITH_GB[800]);
    await reload(second, WITH_GB[600]);
  });
}
