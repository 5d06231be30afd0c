// Several accounts on the page: the overview, the plan, the reservation and the report, and that all are kept.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import SevenZip from "7z-wasm";
import { card, click, enter, expectText, field, openApp, panel, reload, showView, unfold } from "./page.mjs";
import { contentOf } from "./shipping.mjs";
import { accessibilityProblems, eventually, expectHeadline, openPage } from "./support.mjs";

const SHEETS = ["Overview", "Plan", "Reservation", "Report"];

const account = (name, container, rus, peakRus) => ({
  version: 1,
  account: { name, regions: [{ name: "eastus2" }] },
  resources: [{ name: container, mode: "manual", rus, workload: { kind: "pattern", shape: "steady", peakRus } }],
});

// At $0.008 for 100 RU/s and 730 hours they cost $584 and $1,168. With a fifth of headroom they need 1,200 and
// 6,000 RU/s, which saves $513.92 and $817.60.
const ESTATE = { version: 1, accounts: [account("shop", "orders", 10_000, 1000), account("depot", "parcels", 20_000, 5000)] };
const BOTH = /^\$1,752 a month for 2 containers in 2 accounts/;

/** The same two accounts as `az` gives them, a container without a setting, and an account that cannot exist. */
function replies() {
  const id = (name) => `/subscriptions/0/resourceGroups/synthetic/providers/Microsoft.DocumentDB/databaseAccounts/${name}`;
  const settings = (name, regions, more) => ({
    id: id(name),
    locations: regions.map((locationName, failoverPriority) => ({ locationName, failoverPriority })),
    enablePerRegionPerPartitionAutoscale: true,
    ...more,
  });
  const setting = (name, container, throughput) => ({
    id: `${id(name)}/sqlDatabases/db/containers/${container}/throughputSettings/default`,
    properties: { resource: { throughput } },
  });
  const metric = (name, value, aggregation) => ({
    interval: "PT1H",
    value: [{
      id: id(name),
      name: { value },
      timeseries: [{
        metadatavalues: [{ name: { value: "databasename" }, value: "db" }, { name: { value: "collectionname" }, value: "carts" }],
        data: ["00", "01"].map((hour) => ({ timeStamp: `2026-06-01T${hour}:00:00Z`, [aggregation]: 5 })),
      }],
    }],
  });
  return [
    settings("shop", ["East US 2"]),
    setting("shop", "orders", 10_000),
    metric("shop", "NormalizedRUConsumption", "maximum"),
    settings("depot", ["East US 2"]),
    setting("depot", "parcels", 20_000),
    settings("broken", ["East US 2", "West US"], { capacityMode: "Serverless" }),
    metric("broken", "TotalRequestUnits", "total"),
  ];
}

async function zipped(contents) {
  const { FS: files, callMain: run } = await SevenZip({ print() {} });
  const names = contents.map((_, at) => `${at}.json`);
  names.forEach((name, at) => files.writeFile(name, JSON.stringify(contents[at])));
  run(["a", "-tzip", "all.zip", ...names]);
  return { name: "all.zip", mimeType: "application/zip", buffer: Buffer.from(files.readFile("all.zip")) };
}

async function openFile(page, text) {
  await click(page, "Export");
  await field(page, "Open a scenario file").setInputFiles({ name: "a.json", mimeType: "application/json", buffer: Buffer.from(text) });
}

async function openEstate(t) {
  const page = await openApp(t);
  await openFile(page, JSON.stringify(ESTATE));
  await expectHeadline(page, BOTH);
  return page;
}

async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), click(page, button)]);
  return readFileSync(await file.path(), "utf8");
}

test("the overview has the largest first, and leads down to a container and back", async (t) => {
  const page = await openEstate(t);
  await expectText(panel(page), /depot .*\$1,168 .*parcels .*shop .*\$584 .*orders/);
  await click(page, "parcels");
  await expectHeadline(page, /^\$1,168 a month on manual/);
  await enter(page, { "Storage (GB)": 400 });
  await click(page, "All accounts");
  await expectHeadline(page, /^\$1,852 /);
  await reload(page);
  await expectHeadline(page, /^\$1,852 a month for 2 containers/);
});

test("accounts are added, removed and discounted, and undo takes each back", async (t) => {
  const page = await openEstate(t);
  await enter(page, { "Negotiated discount (%)": 50 });
  await expectHeadline(page, /^\$876 /);
  await click(page, "Undo");
  await click(page, "+ Add account");
  await expectHeadline(page, /^\$1,139 a month on autoscale/);
  await click(page, "All accounts");
  await expectHeadline(page, /^\$2,891 a month for 3 containers in 3 accounts/);
  await click(page, "Remove shop");
  await expectHeadline(page, /^\$2,307 /);
  await click(page, "Undo");
  await expectHeadline(page, /^\$2,891 /);
  await click(page, "Undo");
  await expectHeadline(page, BOTH);
});

test("the plan's ticks and target decide the saving and the script", async (t) => {
  const page = await openEstate(t);
  await showView(page, "Plan");
  await expectText(panel(page), "save $1,332 a month", /parcels .*manual 20,000 → manual 6,000 .*\$818 .*orders .*\$514/);
  await field(page, "Change parcels in depot").click();
  await expectText(panel(page), "save $514 a month");
  const script = await download(page, "Bash script");
  assert.deepEqual([script.includes("orders"), script.includes("parcels")], [true, false]);
  await field(page, "Change parcels in depot").click();
  // A quarter of the bill is $438, which either change reaches alone.
  await enter(page, { "Saving target (%)": 25 });
  await expectText(panel(page), /ticked changes save \$(514|818) a month/);
  await page.locator(".plan").getByRole("checkbox", { checked: false }).click();
  await expectText(panel(page), "save $1,332 a month");
});

test("one reservation is sized for all, and one that is held lowers the total", async (t) => {
  const page = await openEstate(t);
  await showView(page, "Reservation");
  await expectText(card(page, "After the plan"), "7,200 RU/s");
  await expectText(panel(page), "savings plan", "2027");
  await click(page, "+ Add shared reservation");
  await enter(page, { "Shared RU/s": 20_000 });
  // A fifth off 200 units.
  await expectHeadline(page, /^\$1,518 /);
  await reload(page);
  await expectHeadline(page, /^\$1,518 /);
});

test("a file and a link keep every account and tick, and the link gives no name away", async (t) => {
  const page = await openEstate(t);
  await showView(page, "Plan");
  await field(page, "Change parcels in depot").click();
  await click(page, "Export");
  const [file, opener] = [await download(page, "Save this work"), await openApp(t)];
  await page.keyboard.press("Escape");
  await openFile(opener, file);
  await click(page, "Share");
  const link = await eventually(() => page.getByRole("group", { name: "Link", exact: true }).innerText());
  assert.doesNotMatch(JSON.stringify(contentOf(link)), /shop|depot|orders|parcels/);
  for (const reader of [opener, await openPage(t, link)]) {
    await expectHeadline(reader, BOTH);
    await expectText(panel(reader), "save $514 a month");
  }
});

test("an import names the account and the container that it left out, also after a reload", async (t) => {
  const page = await openApp(t);
  await click(page, "Import usage");
  await field(page, "Choose files").setInputFiles(await zipped(replies()));
  await click(page, "Use this data");
  await reload(page);
  await expectHeadline(page, BOTH);
  await expectText(page.locator(".summary"), "of every figure: broken.");
  await unfold(page, "assumed or left out");
  await expectText(panel(page), /carts[^.]* left out/);
  await showView(page, "Report");
  await expectText(panel(page), "of every figure: broken.", "assumed or left out");
});

for (const [colorScheme, width] of [["light", 1280], ["dark", 360]]) {
  test(`the example is one click away, passes axe and prints on one page, ${colorScheme} at ${width} px`, async (t) => {
    const page = await openApp(t, { colorScheme, viewport: { width, height: 800 } });
    await click(page, "What do all my accounts cost?");
    await expectHeadline(page, /in 5 accounts/);
    for (const sheet of SHEETS) {
      await showView(page, sheet);
      assert.deepEqual(await accessibilityProblems(page), [], sheet);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), sheet);
    }
    assert.doesNotMatch(await panel(page).innerText(), /\bRU\b/);
    for (const format of ["A4", "Letter"]) {
      const pdf = await page.pdf({ format, margin: { top: "1cm", right: "1cm", bottom: "1cm", left: "1cm" } });
      assert.equal(pdf.toString("latin1").match(/\/Type \/Page\b/g).length, 1, format);
    }
  });
}
