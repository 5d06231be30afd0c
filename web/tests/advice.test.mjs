// The Compare, Reserve, Partitions and Change views, on Microsoft's examples and hand-worked ones.

import assert from "node:assert/strict";
import { test } from "node:test";
import { card, click, enter, expectText, openApp, openExample, openScenario, panel, reload, showView, unfold } from "./page.mjs";
import { download } from "./shipping.mjs";
import { expectHeadline } from "./support.mjs";

test("dynamic scaling bills 900 RU/s where classic bills 2,000", async (t) => {
  const page = await openApp(t);
  await openExample(page, "Dynamic scaling");
  await expectText(card(page, "Classic autoscale"), "Highest hour, all regions 2,000 RU/s");
  await expectText(card(page, "Dynamic autoscale"), "Highest hour, all regions 900 RU/s");
  // 30 and 13.5 units × $0.008 × 730.
  await expectHeadline(page, /^\$175 /);
  await click(card(page, "Dynamic autoscale"), "Apply");
  await expectHeadline(page, /^\$78\.84 /);
  await expectText(panel(page), "--enable-prpp-autoscale");
});

test("a 20,000 max with 200 GB throttles above 5,000 on one partition", async (t) => {
  const page = await openApp(t);
  await showView(page, "Partitions");
  await enter(page, { Shape: "Steady", "Peak RU/s": 5000, "Max RU/s": 20000, "Hot partition (% of load)": 100 });
  await expectText(panel(page), "Physical partitions 4 each serves up to 5,000 RU/s", "Throttled 0%");
  await enter(page, { "Peak RU/s": 6250 });
  await expectText(panel(page), "Hot partition: the busiest is throttled", /Throttled (about )?20%/);
});

test("a max that once was 150,000 cannot go below 15,000, and history is the cause", async (t) => {
  const page = await openApp(t);
  await showView(page, "Change");
  await enter(page, { "This resource exists in Azure": true, "Highest RU/s ever set": "150k" });
  await expectText(panel(page), "cannot go below 15,000 RU/s. The highest value ever set, 150,000", "▶ History");
  await enter(page, { "New RU/s": 14000 });
  await expectText(panel(page), "Azure will not go below 15,000", "Use 15,000");
});

test("for office hours the best reservation is 9,000, and full cover costs more than none", async (t) => {
  const page = await openApp(t);
  await enter(page, { Shape: "Office hours", "Base RU/s": 6000, "Peak RU/s": 30000, "Max RU/s": 30000 });
  await showView(page, "Reserve");
  // 450 units × $0.0064 × 730 is $2,102, against $1,089.
  await expectText(panel(page), "Best size 9,000 RU/s saves $105 a month", "Full cover 45,000 RU/s loses $1,014 a month");
  await unfold(page, "Reservations held");
  await click(page, "+ Add reservation");
  await enter(page, { "Reserved RU/s": 4000 });
  await expectText(panel(page), "Reserve 5,000 more RU/s");
});

test("going from 18,000 to 21,000 on two partitions creates 429s, and 40,000 is the way round", async (t) => {
  const page = await openApp(t);
  await openExample(page, "A scale-up that creates 429s");
  await expectText(panel(page), "This raise creates 429s", "14,000 RU/s usable", "Go through 40,000", "--throughput 40000");
  await click(page, "PowerShell");
  await expectText(panel(page), "Update-AzCosmosDBSqlContainerThroughput");
});

test("a steady load moves to manual, with its commands, and the move can be undone", async (t) => {
  const page = await openApp(t);
  await openExample(page, "A steady service");
  await expectText(card(page, "Manual"), "$584", "Reserving 10,000 $467");
  await expectText(panel(page), "throughput migrate");
  await click(page, "Apply the advice");
  await expectHeadline(page, /^\$584 a month on manual/);
  await click(page, "Undo");
  await expectHeadline(page, /^\$876 a month on autoscale/);
});

test("a bulk load of 1,000 GB takes 25 partitions and 11.1 hours", async (t) => {
  const page = await openApp(t);
  await showView(page, "Change");
  await unfold(page, "loading a new container");
  await expectText(panel(page), "Partitions 25 ", "Load at 250,000 RU/s", "11.1 hours");
});

test("forty containers are a table that sorts, and whose savings add up", async (t) => {
  const page = await openApp(t);
  const resources = Array.from({ length: 40 }, (_, at) => {
    const rus = 1000 * (at + 1);
    return { name: `c${at + 1}`, mode: "autoscale", rus, workload: { kind: "pattern", shape: "steady", peakRus: rus } };
  });
  await openScenario(page, { resources });
  await showView(page, "Compare");
  // 820,000 RU/s is 8,200 units, at $5.84 a month on manual and half as much again on autoscale.
  await expectText(panel(page), "Together: $23,944.00 a month saved, leaving a bill of $47,888.00");
  const first = panel(page).locator("tbody tr").first();
  await expectText(first, /^c40 Short of headroom Switch to manual.* \$1,168\.00 /);
  await click(page, "Saving a month");
  await click(page, "Saving a month ↓");
  await expectText(first, /^c1 Short of headroom Switch to manual.* \$29\.20 /);
  await click(page, "Apply all");
  await expectHeadline(page, /^\$47,888 /);
});

test("a one-second spike shows 100% normalized, with the bill as a range", async (t) => {
  const page = await openApp(t);
  const rus = Array.from({ length: 3600 }, (_, second) => (second === 100 ? 10000 : 1000));
  const workload = { kind: "trace", start: "2026-06-01T00:00:00Z", stepSeconds: 1, series: [{ rus }] };
  await openScenario(page, { resources: [{ name: "spiky", mode: "autoscale", rus: 10000, workload }] });
  await showView(page, "Partitions");
  await expectText(panel(page), "Normalized RU consumption 100%", "The five-second rule", /to 10,000 RU\/s .* to \$876/);
});

test("no change is planned until one is asked for, and it does not carry over to another container", async (t) => {
  const page = await openApp(t);
  await openExample(page, "five containers");
  await showView(page, "Change");
  await expectText(panel(page), "Enter a new value or mode");
  await enter(page, { "New RU/s": 8000 });
  await expectText(panel(page), "--name='orders' --max-throughput 8000");
  await enter(page, { Container: "carts" });
  await expectText(panel(page), "Enter a new value or mode");
});

test("the reservation's answer follows the size, growth and expiry entered", async (t) => {
  const page = await openApp(t);
  await showView(page, "Reserve");
  await enter(page, { "RU/s to buy": 45000 });
  // 12 × ($2,102.40 − $1,088.74).
  await expectText(panel(page), "Do not reserve 45,000 RU/s: it loses $12,164 over the term");
  await enter(page, { "RU/s to buy": 9000, "Traffic growth (% a month)": -20 });
  await expectText(panel(page), "Do not reserve 9,000 RU/s");
  assert.doesNotMatch(await page.locator(".next-step").innerText(), /9,000/);
  await enter(page, { "RU/s to buy": "" });
  await unfold(page, "Reservations held");
  await click(page, "+ Add reservation");
  await enter(page, { "Reserved RU/s": 9000, Expires: "2999-02-01" });
  await expectText(panel(page), "Reserve nothing more", "expires, on Feb 1, 2999");
});

test("a link keeps the term chosen", async (t) => {
  const page = await openApp(t);
  await showView(page, "Reserve");
  await click(page, "3 years");
  await click(page, "Share");
  const link = await page.getByRole("group", { name: "Link", exact: true }).innerText();
  for (const address of [link, link.replace("#", "embed.html#")]) {
    const other = await page.context().newPage();
    await other.goto(address);
    await expectText(other.locator(".answer"), "for three years");
  }
});

test("the view and the safety margins survive a reload and a link", async (t) => {
  const page = await openApp(t);
  await showView(page, "Compare");
  await enter(page, { "Headroom (%)": 100 });
  await reload(page);
  // Twice the peak of 30,000.
  await expectText(card(page, "Dynamic autoscale"), "With headroom 60,000");
  await click(page, "Share");
  const other = await page.context().newPage();
  await other.goto(await page.getByRole("group", { name: "Link", exact: true }).innerText());
  await expectText(card(other, "Dynamic autoscale"), "With headroom 60,000");
});

test("the exported advice leaves throttling empty where the data stops at 100%", async (t) => {
  const page = await openApp(t);
  const resource = (name, clippedHours) => {
    const workload = { kind: "trace", start: "2026-06-01T00:00:00Z", stepSeconds: 3600, series: [{ rus: [1000], clippedHours }] };
    return { name, mode: "manual", rus: 1000, workload };
  };
  await openScenario(page, { resources: [resource("clipped", [0]), resource("whole", [])] });
  await showView(page, "Compare");
  const csv = (await download(page, "Export CSV")).bytes.toString();
  // 10 units × $0.008 × 730, and then the throttled share.
  assert.match(csv, /"clipped",manual,1000,58\.4,,/);
  assert.match(csv, /"whole",manual,1000,58\.4,0,/);
});
