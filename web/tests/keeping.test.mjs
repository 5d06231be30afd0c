// Nothing changes without a deliberate act, and nothing entered is lost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { click, enter, expectText, field, openApp, openExample, panel, reload, showView, unfold } from "./page.mjs";
import * as shipping from "./shipping.mjs";
import { eventually, expectHeadline, openProfile, openTab, serveSite, temporaryFolder } from "./support.mjs";

const { TWO_HOURS, WELCOME, WITH_GB, expectAlert, expectSaved, importExports, setStorage } = shipping;

const site = await serveSite();
const PHONE = { hasTouch: true, isMobile: true, viewport: { width: 360, height: 740 } };
const valueOf = (page, label) => field(page, label).inputValue();

async function savedWork(page) {
  await click(page, "Saved work");
  await page.locator(".saved").waitFor();
  const labels = await page.locator(".saved .spread > :first-child").allInnerTexts();
  await click(page, "Close");
  return labels.map((label) => label.replace(/ a month.*/, ""));
}

/** Draws a finger down the screen, and waits for the page to follow. */
async function scrollFrom(page, x, y) {
  const [devTools, before] = [await page.context().newCDPSession(page), await page.evaluate("scrollY")];
  const touch = (type, ...touchPoints) => devTools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x, y });
  for (let moved = 5; moved <= 80; moved += 5) await touch("touchMove", { x, y: y + moved });
  await touch("touchEnd");
  await eventually(async () => assert.ok((await page.evaluate("scrollY")) < before));
}

test("a scroll that starts on the max line or the demand curve only scrolls", async (t) => {
  const page = await openApp(t, PHONE);
  const plot = page.locator(".plot").first();
  // The weekend's demand is a fifth of the max, which is near the top.
  for (const drop of [0, 0.4, 0.6, 0.65, 0.7, 0.75]) {
    await plot.evaluate((it) => it.scrollIntoView({ block: "center" }));
    const [line, box] = [await plot.locator(".handle").boundingBox(), await plot.boundingBox()];
    await scrollFrom(page, box.x + box.width * 0.9, line.y + line.height / 2 + box.height * drop);
  }
  await expectHeadline(page, WELCOME);
  assert.ok(await page.getByRole("button", { name: "Undo" }).isDisabled());
});

test("a scroll that starts on the reservation's line takes back what it moved", async (t) => {
  const page = await openApp(t, PHONE);
  await showView(page, "Reserve");
  const handle = page.locator(".handle").first();
  await handle.evaluate((it) => it.scrollIntoView({ block: "center" }));
  const line = await handle.boundingBox();
  await scrollFrom(page, line.x + line.width / 2 + 6, line.y + line.height / 2);
  assert.equal(await valueOf(page, "RU/s to buy"), "");
  assert.ok(await page.getByRole("button", { name: "Undo" }).isDisabled());
});

test("Escape takes back a drag", async (t) => {
  const page = await openApp(t);
  const { x, y, width } = await page.locator(".handle").first().boundingBox();
  await page.mouse.move(x + width * 0.9, y + 8);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.9, y + 90, { steps: 4 });
  assert.notEqual(await valueOf(page, "Max RU/s"), "30,000");
  await page.keyboard.press("Escape");
  await page.mouse.up();
  assert.equal(await valueOf(page, "Max RU/s"), "30,000");
  assert.ok(await page.getByRole("button", { name: "Undo" }).isDisabled());
});

test("valid edits are priced and kept beside a wrong value and text that is no value", async (t) => {
  const page = await openApp(t);
  await enter(page, { "Max RU/s": 20500, "Base RU/s": "x", "Storage (GB)": 400 });
  await expectHeadline(page, WITH_GB[400]);
  await click(page, "+ Add container");
  assert.equal(await valueOf(page, "Base RU/s"), "400");
  await reload(page);
  await expectHeadline(page, /for 2 resources/);
  await expectText(page.locator(".summary"), "Out of date. orders: “Base RU/s”");
  await enter(page, { Container: "orders" });
  const values = () => Promise.all(["Max RU/s", "Base RU/s", "Storage (GB)"].map((label) => valueOf(page, label)));
  assert.deepEqual(await values(), ["20500", "x", "400"]);
  await click(page, "Discard");
  assert.deepEqual(await values(), ["30,000", "6,000", "400"]);
});

test("undo takes back text that is no value, and nothing more", async (t) => {
  const page = await openApp(t);
  await enter(page, { "Storage (GB)": 400, "Max RU/s": "x" });
  await click(page, "Undo");
  assert.deepEqual([await valueOf(page, "Max RU/s"), await valueOf(page, "Storage (GB)")], ["30,000", "400"]);
  await page.getByRole("button", { name: "Undo" }).press("Enter");
  await expectHeadline(page, WELCOME);
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Undo");
});

test("text that is no value goes with its field", async (t) => {
  const page = await openApp(t);
  await enter(page, { "Base RU/s": "x", "Max RU/s": "", Shape: "Steady" });
  await click(page, "Manual");
  assert.equal(await valueOf(page, "Manual RU/s"), "30,000");
  assert.equal(await page.locator(".fault").count(), 0);
});

test("a wrong headroom is told in percent, and goes no further than its field", async (t) => {
  const page = await openApp(t);
  await showView(page, "Compare");
  await enter(page, { "Headroom (%)": 5000 });
  await expectAlert(page, /^Found 5,000%; expected a number from 0% to/);
  await showView(page, "Partitions");
  await expectText(page.locator(".summary"), "Out of date. “Headroom (%)”");
  await expectText(page.locator(".answer"), "No 429s");
});

test("imported work takes the account's name, and a link that was only looked at is no example", async (t) => {
  const page = await openApp(t);
  await expectText(page.locator(".work"), "Example");
  await importExports(page);
  assert.deepEqual([await page.title(), await savedWork(page)], ["contoso · RU Scope", ["contoso: About $307"]]);
  await page.goto(`${page.url()}#${shipping.fragmentOf({ scenario: shipping.scenario({ storageGb: 40 }) })}`);
  await expectHeadline(page, /\$317/);
  await showView(page, "Compare");
  await reload(page);
  await click(page, "How much should we reserve?");
  await expectText(page.getByRole("tab", { selected: true }), "Reserve");
  await expectHeadline(page, /\$317/);
});

test("leaving is asked about until an import is stored", async (t) => {
  const page = await openApp(t);
  await click(page, "Import usage");
  await page.getByLabel("Choose files").setInputFiles(shipping.EXPORTS);
  const mayLeave = await page.getByRole("button", { name: "Use this data" }).evaluate(async (button) => {
    button.click();
    // The page has been drawn by then, and no other task has run.
    for (let turn = 0; turn < 10; turn++) await Promise.resolve();
    return [document.querySelector(".headline").textContent, dispatchEvent(new Event("beforeunload", { cancelable: true }))];
  });
  assert.match(mayLeave[0], TWO_HOURS);
  assert.equal(mayLeave[1], false);
  await reload(page);
  await expectHeadline(page, TWO_HOURS);
});

test("work is listed once under its name, and outlives any number of examples", async (t) => {
  const page = await openApp(t);
  await enter(page, { "Name of this work": "Budget", "Storage (GB)": 400 });
  await reload(page);
  await openExample(page, "A steady service");
  await click(page, "Undo");
  for (let opened = 0; opened < 12; opened++) await openExample(page, "A nightly batch");
  assert.deepEqual(await savedWork(page), ["Budget: $1,189"]);
});

test("saved work chosen over a link is what a reload shows", async (t) => {
  const page = await openApp(t);
  await setStorage(page, 400);
  await expectSaved(page, WITH_GB[400]);
  await page.goto(`${page.url()}#${shipping.fragmentOf({ scenario: shipping.scenario() })}`);
  await expectHeadline(page, TWO_HOURS);
  await click(page, "Saved work");
  await page.getByRole("button", { name: /^orders: / }).click();
  await page.waitForURL((url) => !url.hash);
  await reload(page);
  await expectHeadline(page, WITH_GB[400]);
});

test("a question is asked of imported data, and never replaces it", async (t) => {
  const page = await openApp(t);
  await importExports(page);
  for (const [question, view] of [["How much should we reserve?", "Reserve"], ["Am I overpaying?", "Compare"]]) {
    await click(page, question);
    await expectText(page.getByRole("tab", { selected: true }), view);
    await expectHeadline(page, TWO_HOURS);
  }
});

test("work survives a full exit of the browser, with its view", async () => {
  const folder = temporaryFolder();
  async function visit(use) {
    const options = { executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", locale: "en-US", serviceWorkers: "block" };
    const profile = await chromium.launchPersistentContext(folder, options);
    await openTab(profile, site.url).then(use).finally(() => profile.close());
  }
  await visit(async (page) => {
    await importExports(page);
    await showView(page, "Storage");
    await click(page, "5 years");
    await enter(page, { "Storage (GB)": 40 });
    // $306.60 + 40 GB × $0.25.
    await expectSaved(page, /\$317 a month/);
  });
  await visit(async (page) => {
    await expectHeadline(page, /\$317 a month/);
    await expectText(panel(page).getByRole("button", { pressed: true }), "5 years");
  });
});

test("a full quota leaves earlier work whole, leaving is asked about, and the notice goes once there is room", async (t) => {
  const profile = await openProfile(t, { serviceWorkers: "block" });
  const page = await profile.newPage();
  const devTools = await profile.newCDPSession(page);
  const setQuota = (quotaSize) => devTools.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.url).origin, quotaSize });
  await setQuota(300_000);
  await page.goto(site.url);
  await setStorage(page, 400);
  await expectSaved(page, WITH_GB[400]);
  let seed = 1;
  const noise = Array.from({ length: 400_000 }, () => (seed = (seed * 48271) % 2147483647) % 9000);
  const overfill = async () => {
    await shipping.openFile(page, shipping.scenario({ workload: shipping.trace(noise, 60) }));
    await expectAlert(page, /storage is full/);
  };
  await overfill();
  const asked = [];
  page.on("dialog", (dialog) => asked.push(dialog.type()) && dialog.accept());
  await page.reload();
  await expectHeadline(page, WITH_GB[400]);
  assert.deepEqual(asked, ["beforeunload"]);

  await overfill();
  await setQuota(undefined);
  await enter(page, { "Storage (GB)": 1 });
  await page.getByText("storage is full").waitFor({ state: "detached" });
});

test("the page starts and works though storage never answers", async (t) => {
  const profile = await openProfile(t);
  await profile.addInitScript(() => {
    IDBFactory.prototype.open = () => Object.setPrototypeOf(new EventTarget(), IDBOpenDBRequest.prototype);
  });
  const page = await openTab(profile, site.url);
  await setStorage(page, 400);
  await expectAlert(page, /not being saved/);
});

test("operations, and settings left for serverless, come back", async (t) => {
  const page = await openApp(t);
  await unfold(page, "I don't know my RU/s");
  await click(page, "Operations");
  await enter(page, { "Reads a second": 777 });
  for (const button of ["vCores", "Operations"]) await click(page, button);
  assert.equal(await valueOf(page, "Reads a second"), "777");
  for (const button of ["Serverless", "+ Add container", "Autoscale"]) await click(page, button);
  await enter(page, { Container: "orders" });
  assert.equal(await valueOf(page, "Max RU/s"), "30,000");
});

test("an exchange rate and own rates stay with their currency", async (t) => {
  const page = await openApp(t);
  await unfold(page, "Prices and currency");
  await enter(page, { "100 RU/s an hour": "0.016", Currency: "JPY", "Units to one US dollar": 150 });
  // $1,138.74 × 150.
  await expectHeadline(page, /¥170,811/);
  await enter(page, { Currency: "EUR" });
  assert.equal(await valueOf(page, "Units to one US dollar"), "");
  await enter(page, { Currency: "" });
  // Twice $1,088.74, and $50.
  await expectHeadline(page, /^\$2,227 /);
});

test("a double click removes one container, and an added one gets a name of its own", async (t) => {
  const page = await openApp(t);
  for (let added = 0; added < 2; added++) await click(page, "+ Add container");
  await enter(page, { Container: "orders" });
  await page.getByRole("button", { name: "Remove this container" }).dblclick();
  await click(page, "+ Add container");
  await eventually(async () => assert.equal(await field(page, "Container").and(page.locator(":focus")).count(), 1));
  assert.deepEqual(await field(page, "Container").locator("option").allInnerTexts(), ["container-2", "container-3", "container-4"]);
});

test("on a phone, a field stays in place as it turns invalid, and a long name fits", async (t) => {
  const page = await openApp(t, { viewport: { width: 360, height: 740 } });
  const top = () => field(page, "Max RU/s").evaluate((it) => it.getBoundingClientRect().top + scrollY);
  const before = await top();
  await enter(page, { "Max RU/s": 4500 });
  assert.equal(await top(), before);
  await click(page, "Discard");
  await click(page, "+ Add container");
  await unfold(page, "Name and kind");
  await enter(page, { Name: "w".repeat(51), "Peak RU/s": 9000 });
  for (const view of ["Bill", "Compare", "Storage", "Partitions", "Change"]) {
    await showView(page, view);
    await eventually(async () => assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360, view));
  }
});

test("the start of a wrong value is neither priced nor kept", async (t) => {
  const page = await openApp(t);
  for (const [label, text, before] of [["Max RU/s", "40005", "30,000"], ["Storage (GB)", "35o", "200"]]) {
    await field(page, label).selectText();
    await page.keyboard.type(text);
    await expectHeadline(page, WELCOME);
    await click(page, "Discard");
    assert.equal(await valueOf(page, label), before);
  }
});

test("a view with a wrong choice follows the other edits, as it does after a reload", async (t) => {
  const page = await openApp(t);
  await showView(page, "Reserve");
  await enter(page, { "RU/s to buy": 4050, "Base RU/s": 1000 });
  // The floor of 3,000 is billed in every hour, at 1.5 times.
  await expectText(panel(page).locator(".answer"), "Reserve 4,500");
  await showView(page, "Change");
  await enter(page, { "New RU/s": 50000 });
  await enter(page, { "New RU/s": 50500 });
  await expectText(panel(page), "There is no result until");
  const before = await panel(page).innerText();
  await reload(page);
  await eventually(async () => assert.equal(await panel(page).innerText(), before));
});

test("hourly values come back after another shape, even with a typo", async (t) => {
  const page = await openApp(t);
  await enter(page, { Shape: "Hourly values" });
  await page.locator("textarea").first().fill("1000; 7000; 3000");
  await enter(page, { Shape: "Steady" });
  await enter(page, { Shape: "Hourly values" });
  assert.equal(await page.locator("textarea").first().inputValue(), "1,000; 7,000; 3,000");
  await page.locator("textarea").first().fill("1000 50o0");
  await enter(page, { Shape: "Steady" });
  await reload(page);
  await enter(page, { Shape: "Hourly values" });
  await eventually(async () => assert.equal(await page.locator("textarea").first().inputValue(), "1000 50o0"));
  await expectText(page.locator(".summary"), "Out of date");
});
