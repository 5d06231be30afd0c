// The past, the months ahead and settings that move by the clock. All data is synthetic.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, enter, expectText, field, openApp, openScenario, panel, showView, unfold } from "./page.mjs";
import { importExports, trace } from "./shipping.mjs";
import { expectHeadline } from "./support.mjs";

test("growing traffic is served by raises or, with the settings held, throttled", async (t) => {
  const page = await openApp(t);
  await showView(page, "Storage");
  await enter(page, { "Traffic growth (% a month)": 15 });
  // $1,088.74 × 1.15²⁴ + $50 is $31,215, before each hour is rounded up.
  await expectText(panel(page), /Monthly bill at the end \$31,2\d\d/, "Raises that you make for traffic");
  await enter(page, { "Hold the settings": true });
  // A week then asks for 28.6 × 2,088,000 RU/s-hours, and 168 × 30,000 are served.
  await expectText(panel(page), "Monthly bill at the end $2,678", /Throttled at the end (about )?91\.6%/);
});

test("the period as it was has the old setting and the deleted container, and the month from now on has neither", async (t) => {
  const page = await openApp(t);
  const history = [{ from: "2026-06-01T00:00:00Z", mode: "manual", rus: 1000 }, { from: "2026-06-01T01:00:00Z", mode: "manual", rus: 2000 }];
  const resources = [{ name: "orders", mode: "manual", rus: 2000, existing: { history }, workload: trace([500, 500]) }];
  const deleted = [{ name: "old", mode: "manual", rus: 5000, existing: { until: "2026-06-01T01:00:00Z" }, workload: trace([500]) }];
  await openScenario(page, { resources, deleted });
  // 10 + 20 + 50 units at $0.008, and then 20 units for 730 hours.
  await expectText(panel(page), "The period as it was $0.64", "A month from now on $116.80");
  await unfold(page, "Each container as it was");
  await expectText(panel(page), "orders 2 $0.24", "old Deleted 1 $0.40");
});

test("a region added to an import is planned, and the bill becomes a range", async (t) => {
  const page = await openApp(t);
  await importExports(page);
  await click(page, "+ Add region");
  await expectText(page.getByRole("complementary"), "Planned");
  // Idle, it adds its floor: $306.60 + 15 units × $0.008 × 730.
  await expectText(page.locator(".breakdown"), /The data allows \$394 to \$/);
  assert.doesNotMatch(await page.getByTestId("headline").innerText(), /At most \$394/);
});

test("a schedule is typed, priced, drawn and dropped", async (t) => {
  const page = await openApp(t);
  await click(page, "Manual");
  await enter(page, { Shape: "Steady", "Peak RU/s": 500, "Storage (GB)": 0, "Manual RU/s": 10000 });
  await click(page, "+ Add schedule");
  await enter(page, { "RU/s in other hours": 1000 });
  // (50 × 100 + 118 × 10) units a week × $0.008 × 730 ÷ 168.
  await expectHeadline(page, /^\$215 /);
  await expectText(page.locator("figure").first(), "Schedule");
  await enter(page, { Days: "Every day", "Higher from (UTC)": "22:00", "Until (UTC)": "04:00" });
  await expectText(page.locator(".schedule"), "10,000 RU/s from 22:00 to 04:00 UTC every day, and otherwise 1,000 RU/s.");
  // (6 × 100 + 18 × 10) ÷ 24 × $5.84, and then with 200 in place of 100.
  await expectHeadline(page, /^\$190 /);
  await field(page, "Manual RU/s").clear();
  await field(page, "Manual RU/s").pressSequentially("20000");
  await expectHeadline(page, /^\$336 /);
  await enter(page, { "RU/s in other hours": 20000 });
  await expectText(page.locator(".schedule"), "must be below");
  await click(page, "Drop the schedule");
  await expectHeadline(page, /^\$1,168 /);
});

test("a schedule of three values is described in words", async (t) => {
  const page = await openApp(t);
  const schedule = Array.from({ length: 24 }, (_, hour) => 1000 * (1 + (hour % 3)));
  await openScenario(page, { resources: [{ name: "orders", mode: "manual", rus: 3000, schedule }] });
  // A mean of 20 units.
  await expectHeadline(page, /\$117 /);
  await expectText(page.getByRole("complementary"), "Between 1,000 RU/s and 3,000 RU/s, the same each day", "ends the schedule");
});

test("the account takes 35 days of backup, a throughput limit and the end of its free year", async (t) => {
  const page = await openApp(t);
  await unfold(page, "More about the account");
  await enter(page, { Backup: "Continuous, 35 days" });
  // 200 GB at $0.20.
  await expectText(page.locator(".breakdown"), "backup $40");
  await enter(page, { Backup: "Periodic", "Throughput limit (RU/s)": 1000 });
  await expectText(page.locator(".summary"), /limit.* 1,000/);
  await enter(page, { "Throughput limit (RU/s)": "", "Azure free account": true });
  // 25 of the 200 GB are free, until the year ends.
  await expectText(page.locator(".breakdown"), "storage $43.75");
  await enter(page, { "Free until": "2020-01-01" });
  await expectHeadline(page, /^\$1,139 /);
});
