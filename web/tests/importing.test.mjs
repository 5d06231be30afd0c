// The import dialog, from dropping a file to applying the advice. All data is synthetic.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, enter, expectText, field, openApp, panel, unfold } from "./page.mjs";
import { expectHeadline } from "./support.mjs";

const hours = Array.from({ length: 168 }, (_, hour) => new Date(Date.UTC(2026, 5, 1, hour)).toISOString());

/** A week in which a container peaks at a tenth of its budget in every hour. */
const metricsOf = (container, account = "shop") => JSON.stringify({
  interval: "PT1H",
  value: [{
    id: `/subscriptions/0/resourceGroups/synthetic/providers/Microsoft.DocumentDB/databaseAccounts/${account}`,
    name: { value: "NormalizedRUConsumption" },
    timeseries: [{
      metadatavalues: Object.entries({ collectionname: container, partitionkeyrangeid: "0", region: "East US 2" })
        .map(([name, value]) => ({ name: { value: name }, value })),
      data: hours.map((timeStamp) => ({ timeStamp, maximum: 10 })),
    }],
  }],
});
const metrics = metricsOf("orders");

const prices = JSON.stringify({
  BillingCurrency: "USD",
  Items: [{
    currencyCode: "USD", retailPrice: 0.016, unitPrice: 0.016, tierMinimumUnits: 0, armRegionName: "eastus2", type: "Consumption",
    productName: "Azure Cosmos DB", skuName: "RUs", meterName: "100 RU/s", unitOfMeasure: "1/Hour",
  }],
  NextPageLink: null,
});

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(([name, text]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], name));
    return transfer;
  }, [name, text]);
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

/** Answers whatever is asked, from `answers`: pairs of a question's wording and the answer to it. */
async function answer(page, answers) {
  const dialog = page.getByRole("dialog");
  for (;;) {
    await dialog.getByRole("button", { name: /^(Continue|Use this data|(Add to|Replace) the current scenario)$/ }).waitFor();
    const questions = await dialog.locator(".questionnaire label").allInnerTexts();
    if (questions.length === 0) return;
    for (const question of questions) {
      const [, value] = answers.find(([wording]) => wording.test(question)) ?? assert.fail(`Not expected: ${question}`);
      await enter(dialog, { [question]: value });
    }
    await click(dialog, "Continue");
  }
}

const SETTING = [[/manual or autoscale|mode/i, "Manual"], [/which region/i, "East US 2"], [/dynamic/i, "Yes"], [/RU\/s|partitions/, 10000]];

test("a dropped export is asked about, priced, advised on and changed", async (t) => {
  const page = await openApp(t);
  await drop(page, "normalized.json", metrics);
  await answer(page, SETTING);
  await expectText(page.getByRole("dialog"), "normalized.json", "Normalized RU Consumption");
  await click(page, "Use this data");
  // 100 units × $0.008 × 730.
  await expectHeadline(page, /\$584 a month on manual/);
  await page.locator(".next-step").click();
  // 1,000 RU/s and a fifth more, which is 12 units.
  await expectText(panel(page), "--throughput 1200");
  await click(page, "Apply the advice");
  await expectHeadline(page, /\$70\.08 a month on manual/);
});

test("cells pasted from a spreadsheet are imported", async (t) => {
  const page = await openApp(t);
  await click(page, "Import usage");
  await field(page, "Paste cells or JSON").evaluate((area, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    area.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, ["Time\tPeak RU/s", ...hours.map((hour) => `${hour}\t6000`)].join("\r\n"));
  await answer(page, [[/manual or autoscale|mode/i, "Autoscale"], ...SETTING]);
  await click(page, "Use this data");
  await expectHeadline(page, /\$526 a month on autoscale/);
});

test("a bad file names its line, and the scenario stays", async (t) => {
  const page = await openApp(t);
  await drop(page, "usage.csv", `Time,Peak RU/s\n${hours[0]},100\n${hours[1]},plenty\n`);
  await expectText(page.getByRole("dialog"), /usage\.csv, line 3, .*plenty/);
  await page.keyboard.press("Escape");
  await expectHeadline(page, /^\$1,139 /);
  assert.ok(await page.getByRole("button", { name: "Undo" }).isDisabled());
});

test("a cancelled import ends its worker, and the scenario stays", async (t) => {
  const page = await openApp(t);
  // The worker never answers, as during a very long read.
  await page.route("**/import-worker.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  const [worker] = await Promise.all([page.waitForEvent("worker"), drop(page, "normalized.json", metrics)]);
  await Promise.all([worker.waitForEvent("close"), click(page, "Cancel")]);
  await expectText(page.getByRole("dialog"), "Drop your Azure exports here");
  await expectHeadline(page, /^\$1,139 /);
});

test("a price file is added to the scenario on the page", async (t) => {
  const page = await openApp(t);
  await drop(page, "prices.json", prices);
  await click(page, "Add to the current scenario");
  // Twice $1,088.74, and $50.
  await expectHeadline(page, /\$2,227 a month on autoscale/);
});

test("an import that replaces says so, and keeps the discount entered, as do later prices", async (t) => {
  const page = await openApp(t);
  await unfold(page, "Prices and currency");
  await enter(page, { "Negotiated discount (%)": 50 });
  await drop(page, "normalized.json", metrics);
  await answer(page, SETTING);
  await click(page, "Replace the current scenario");
  await expectHeadline(page, /\$292 a month on manual/);
  await drop(page, "prices.json", prices);
  await click(page, "Add to the current scenario");
  await expectHeadline(page, /\$584 a month on manual/);
});

async function openImported(t) {
  const page = await openApp(t);
  await drop(page, "normalized.json", metrics);
  await answer(page, SETTING);
  await click(page, "Use this data");
  await expectHeadline(page, /\$584 /);
  return page;
}

test("a later file of the same name and account is added, listed and can be removed", async (t) => {
  const page = await openImported(t);
  await drop(page, "normalized.json", metricsOf("carts"));
  await answer(page, SETTING);
  await click(page, "Add to the current scenario");
  await expectHeadline(page, /\$1,168 /);
  await click(page, "Import usage");
  await expectText(page.getByRole("dialog"), "Files in this scenario");
  const removes = page.getByRole("button", { name: "Remove normalized.json" });
  assert.equal(await removes.count(), 2);
  await removes.first().click();
  await expectHeadline(page, /\$584 /);
});

test("more files join those of the same name that were chosen before", async (t) => {
  const page = await openApp(t);
  await drop(page, "normalized.json", metrics);
  await answer(page, SETTING);
  const more = { name: "normalized.json", mimeType: "application/json", buffer: Buffer.from(metricsOf("carts")) };
  await page.getByLabel("Add more files").setInputFiles(more);
  await expectText(page.getByRole("dialog"), "mode was carts on");
  await answer(page, SETTING);
  await click(page, "Use this data");
  await expectHeadline(page, /\$1,168 /);
});

test("another account's files join the first, and one can be taken out again", async (t) => {
  const page = await openImported(t);
  await drop(page, "normalized.json", metricsOf("carts", "depot"));
  await answer(page, [[/RU\/s/, 5000], ...SETTING]);
  await expectText(page.getByRole("dialog"), "2 accounts");
  await click(page, "Add to the current scenario");
  await expectHeadline(page, /\$876 a month for 2 containers in 2 accounts/);
  await click(page, "carts");
  await click(page, "Import usage");
  await click(page, "Remove normalized.json");
  await expectHeadline(page, /\$584 /);
});
