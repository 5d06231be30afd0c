// Each view, button and command shows the same decision. All data is synthetic.

import assert from "node:assert/strict";
import { test } from "node:test";
import { card, click, enter, expectText, field, openApp, openExample, openScenario, panel, showView, unfold } from "./page.mjs";
import { scenario } from "./shipping.mjs";
import { expectHeadline } from "./support.mjs";

const steady = (peakRus) => ({ kind: "pattern", shape: "steady", peakRus });
/** A week, with one series for each of `series`, whose `rus` holds in every hour. */
const week = (series, more) => ({
  kind: "trace", start: "2026-06-01T00:00:00Z", stepSeconds: 3600, ...more,
  series: series.map((one) => ({ ...one, rus: Array(168).fill(one.rus) })),
});
const TWO_REGIONS = { regions: [{ name: "eastus2" }, { name: "westus2" }] };

test("where the advice is serverless, its badge and its button are too", async (t) => {
  const page = await openApp(t);
  await openExample(page, "Rare spikes");
  await enter(page, { "Max RU/s": 10000 });
  await expectText(page.locator(".next-step"), "Use a serverless account");
  await expectText(page.locator(".option", { hasText: "Advised" }), /^Serverless/);
  await click(page, "Apply the advice");
  await expectHeadline(page, /on serverless/);
});

test("a card opens to its working, and applying classic autoscale gives the account's command", async (t) => {
  const page = await openApp(t);
  await showView(page, "Compare");
  await unfold(card(page, "Manual"), "Show the working");
  // 30,000 RU/s for 168 hours.
  await expectText(card(page, "Manual"), "50,400 units × $0.008 = $403.20");
  await click(card(page, "Classic autoscale"), "Apply");
  await expectText(panel(page), "Make your changes in Azure", "--enable-prpp-autoscale false");
});

test("Compare neither repeats the next step nor warns about keeping a setting, and cites nothing for a plain fact", async (t) => {
  const page = await openApp(t);
  await showView(page, "Compare");
  await expectText(page.locator(".next-step"), "Reserve 9,000");
  await expectText(page.locator(".answer"), "No change of mode or setting is advised.");
  assert.equal(await panel(page).locator(".flag").count(), 0);
  await expectText(card(page, "Dynamic autoscale").locator(".facts + .hint"), /^This is what you have\.$/);
  await openExample(page, "A steady service");
  // Manual at 10,000: 100 units × 730 × $0.008.
  await expectText(page.locator(".answer"), "With the advice, the bill would be $584 a month.");
});

test("RU Scope's own judgement has no link", async (t) => {
  const page = await openApp(t);
  await openScenario(page, scenario());
  const judged = panel(page).locator(".notes li", { hasText: "rest on 2 hours" });
  await expectText(judged, "(RU Scope's own judgement)");
  assert.equal(await judged.getByRole("link").count(), 0);
});

test("the table gives throttling before and after, missed margins and unused containers", async (t) => {
  const page = await openApp(t);
  const resources = [
    { name: "short", mode: "manual", rus: 4000, workload: steady(5000) },
    { name: "full", mode: "manual", rus: 4000, workload: steady(4000) },
    { name: "idle", mode: "manual", rus: 4000, existing: {}, workload: week([{ rus: 0 }], { exported: true }) },
  ];
  await openScenario(page, { resources });
  await showView(page, "Compare");
  const row = (name) => panel(page).getByRole("row").filter({ has: page.getByRole("button", { name, exact: true }) });
  // 1,000 of 5,000.
  await expectText(row("short"), /⚠ (about )?20% 0%$/);
  await expectText(row("full"), "Short of headroom Keep.");
  await expectText(row("idle"), "Unused", "no requests in 7 days");
});

test("sized on today's settings, a reservation says what the advice would do to it", async (t) => {
  const page = await openApp(t);
  await openExample(page, "15,000 reserved");
  // It costs 150 × $0.0064 × 730 = $700.80, and manual would need only $584.
  await expectText(page.locator(".answer.warning"), "after the changes in Compare it would lose $117 a month");
  await expectText(panel(page), "On the advised settings 10,000 RU/s saves $117 a month");
});

test("the next step opens Reserve on the purchase that it names", async (t) => {
  const page = await openApp(t);
  await showView(page, "Reserve");
  await click(page, "3 years");
  await enter(page, { "RU/s to buy": 4000 });
  await page.locator(".next-step").click();
  await expectText(page.locator(".answer"), "Reserve 9,000 RU/s for a year and save $105 a month.");
});

test("a next step that needs better data opens the import", async (t) => {
  const page = await openApp(t);
  const workload = week([{ rus: 500 }], { measure: "mean" });
  await openScenario(page, { resources: [{ name: "orders", mode: "manual", rus: 10000, existing: {}, workload }] });
  await expectText(page.locator(".next-step"), "Export Normalized RU Consumption");
  await page.locator(".next-step").click();
  await page.getByRole("dialog").getByLabel("Choose files").waitFor({ state: "attached" });
});

test("Partitions opens on the container and the region that are throttled, and its tiles have their working", async (t) => {
  const page = await openApp(t);
  const series = [["eastus2", "0", 1000], ["eastus2", "1", 1000], ["westus2", "0", 1000], ["westus2", "1", 6250]];
  const workload = week(series.map(([region, partition, rus]) => ({ region, partition, rus })));
  const resources = [
    { name: "calm", mode: "manual", rus: 1000, workload: week([{ rus: 800 }]) },
    { name: "hot", mode: "manual", rus: 10000, workload },
  ];
  await openScenario(page, { account: TWO_REGIONS, resources });
  await expectText(page.locator(".next-step"), /^hot: /);
  await showView(page, "Partitions");
  await expectText(page.locator(".answer"), /^hot: /, "Partition 1 in West US 2");
  await expectText(page.getByRole("group", { name: "Each partition", exact: true }), /1 6,250 100% (about )?20%/);
  await unfold(panel(page), "Show the working");
  await expectText(panel(page), "10,000 RU/s ÷ 2 partitions = 5,000 RU/s each");
  await enter(page, { Container: "calm" });
  await expectText(page.locator(".answer"), /^calm: No 429s/);
});

test("Change starts from Azure's setting, whatever is being tried", async (t) => {
  const page = await openApp(t);
  await openExample(page, "A scale-up that creates 429s");
  await field(page, "Manual RU/s").fill("21000");
  await expectText(panel(page), "These limits are for manual 18,000", "Instant up to 20,000 RU/s", "Switching to autoscale 18,000 RU/s");
  await click(page.getByRole("group", { name: "New mode" }), "Autoscale");
  await expectText(panel(page), "Azure starts autoscale at 18,000 RU/s");
});

test("15 partitions may have had 150,000 RU/s, so only a max of 15,000 is sure", async (t) => {
  const page = await openApp(t);
  const workload = week([{ rus: 1000 }], { exported: true });
  await openScenario(page, { resources: [{ name: "orders", mode: "autoscale", rus: 20000, storageGb: 100, existing: { partitions: 15 }, workload }] });
  await showView(page, "Change");
  await expectText(panel(page), "between 2,000 and 15,000 RU/s", "Lowest autoscale max 15,000 RU/s for sure");
  await enter(page, { "New RU/s": 16000 });
  await expectText(panel(page), "Lowest max afterwards at least 2,000");
});

test("the commands for a bulk load do not name the live container", async (t) => {
  const page = await openApp(t);
  await showView(page, "Change");
  await unfold(page, "loading a new container");
  await expectText(panel(page), "container create");
  assert.doesNotMatch(await panel(page).innerText(), /orders/);
});
