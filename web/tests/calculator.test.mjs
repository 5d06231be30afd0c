// Typing a workload and reading its bill. Sums are worked by hand at $0.008 a unit and 730 hours a month.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, enter, expectText, field, openApp, panel, showView, unfold } from "./page.mjs";
import { expectHeadline } from "./support.mjs";

const steady = (rus, max) => ({ Shape: "Steady", "Peak RU/s": rus, "Max RU/s": max, "Storage (GB)": 0 });

test("it opens on an example, already answered", async (t) => {
  const page = await openApp(t);
  // 45 hours at 450 units and 123 at 90, × $0.008 × 730 ÷ 168, and 200 GB × $0.25.
  await expectHeadline(page, /^\$1,139 a month on autoscale, 37% less than manual at 30,000$/);
  await expectText(page.locator(".summary"), "136,093 meter units", "Reserve 9,000 RU/s for a year and save $105");
});

test("a 6,000 RU/s hour is 90 units, and 60 in each region with multi-write", async (t) => {
  const page = await openApp(t);
  await enter(page, steady(6000, 10000));
  await expectText(panel(page), "6,000 RU/s ÷ 100 × 1.5 = 90 units × $0.008 = $0.72");
  await click(page, "+ Add region");
  await enter(page, { "Multi-region writes": true });
  await expectText(panel(page), /(6,000 RU\/s ÷ 100 = 60 units × \$0\.016 = \$0\.96.*){2}/, "120 meter units");
});

test("covering 10,000 autoscale RU/s takes 15,000 reserved, but manual comes first", async (t) => {
  const page = await openApp(t);
  await enter(page, steady(10000, 10000));
  await showView(page, "Reserve");
  await expectText(panel(page), "First make the changes in Compare. Reserve 10,000 RU/s", "leaving $467", /On today's settings 15,000 RU\/s saves \$175/);
  await click(page, "Today's");
  await expectText(panel(page), "Reserve 15,000 RU/s for a year", "Full cover 15,000 RU/s");
});

test("a 50,000 max becomes 60,000 at 5,001 GB and may then be lowered to 51,000", async (t) => {
  const page = await openApp(t);
  await showView(page, "Storage");
  await enter(page, { "Max RU/s": 50000, "Storage (GB)": 5000 });
  await expectText(panel(page), "Storage does not raise the setting");
  await enter(page, { "Storage (GB)": 5001 });
  await expectText(panel(page), "raised the setting from 50,000 to 60,000 RU/s", "lower it to 51,000 RU/s");
});

test("a max of 4,500 is refused beside its field, with 4,000 and 5,000 offered", async (t) => {
  const page = await openApp(t);
  await enter(page, steady(3000, 10000));
  await enter(page, { "Max RU/s": "4500" });
  const max = field(page, "Max RU/s");
  await expectText(page.locator(".field", { has: max }), "multiple of 1,000", "Use 4,000", "Use 5,000");
  assert.deepEqual([await max.inputValue(), await max.getAttribute("aria-invalid")], ["4500", "true"]);
  // The last good result stays: 45 units × $0.008 × 730.
  await expectHeadline(page, /^\$263 /);
  await expectText(page.locator(".summary"), "Out of date");
  await click(page, "Use 4,000");
  assert.equal(await max.inputValue(), "4,000");
  await expectText(page.locator(".summary"), "32,850 meter units");
});

test("twenty thousand is read however it is written, and the text is left alone", async (t) => {
  const page = await openApp(t);
  for (const text of ["20,000", "20 000", "20.000", "20k"]) {
    await enter(page, steady(1, 30000));
    await expectHeadline(page, /^\$263 /);
    await field(page, "Peak RU/s").clear();
    await field(page, "Peak RU/s").pressSequentially(text);
    await expectHeadline(page, /^\$1,752 /);
    assert.equal(await field(page, "Peak RU/s").inputValue(), text);
  }
});

test("numbers follow the browser's locale, in and out", async (t) => {
  const page = await openApp(t, { locale: "de-DE" });
  await expectHeadline(page, /^1\.139\s\$ a month/);
  await unfold(page, "Prices and currency");
  await enter(page, { ...steady("10.000", "10.000"), "100 RU/s an hour": "0,010" });
  await expectHeadline(page, /^1\.095\s\$ a month/);
});

test("hourly values can be pasted, with a gap", async (t) => {
  const page = await openApp(t);
  await enter(page, { Shape: "Hourly values", "Hourly RU/s": "6000\n-\n200", "Max RU/s": 10000, "Storage (GB)": 0 });
  // 90 units, and 15 at the floor.
  await expectText(panel(page), "105 meter units over 2 hours");
});

test("a discount, a currency and an unlisted region each change the bill", async (t) => {
  const page = await openApp(t);
  await enter(page, steady(10000, 10000));
  await unfold(page, "Prices and currency");
  await enter(page, { "Negotiated discount (%)": 25 });
  await expectHeadline(page, /^\$657 /);
  await enter(page, { Currency: "eur", "Units to one US dollar": 2 });
  await expectHeadline(page, /^About €1,314 /);
  await enter(page, { Currency: "", Region: "Chile Central" });
  await expectText(page.locator(".summary"), "an estimate");
});

test("containers can be added and removed, and every step undone", async (t) => {
  const page = await openApp(t);
  await enter(page, steady(10000, 10000));
  await click(page, "+ Add container");
  await click(page, "Manual");
  await enter(page, { "Manual RU/s": 5000, "Storage (GB)": 0 });
  // $876 and $292.
  await expectHeadline(page, /^\$1,168 a month for 2 resources/);
  await enter(page, { Container: "orders" });
  await click(page, "Remove this container");
  await expectHeadline(page, /^\$292 a month on manual/);
  await click(page, "Undo");
  await expectHeadline(page, /^\$1,168 /);
});

test("operations with measured charges set the peak, and a sample document its size", async (t) => {
  const page = await openApp(t);
  await unfold(page, "I don't know my RU/s");
  await click(page, "Operations");
  await enter(page, { "Reads a second": 1000, "RU a read": 2, "Creates a second": 100, "RU a create": 30 });
  await expectText(page.locator(".result"), /^5,000 RU\/s at the peak/);
  await enter(page, { "Sample document": '{ "id": "a", "tags": ["b", ' });
  await expectText(page.locator(".inputs"), "This is not a JSON object");
  await enter(page, { "Sample document": '{ "id": "a", "tags": ["b", "c"] }' });
  assert.equal(await field(page, "Indexed properties").inputValue(), "3");
});

test("serverless has no price until the mean load is known", async (t) => {
  const page = await openApp(t);
  await enter(page, steady(1000, 1000));
  await click(page, "Serverless");
  await expectHeadline(page, /^No price yet/);
  await enter(page, { "Mean load (% of peak)": 10 });
  // 100 RU/s × 3,600 × 730 at $0.25 a million.
  await expectHeadline(page, /\$65\.70 a month on serverless/);
});

test("trying serverless and coming back leaves every container's setting as it was", async (t) => {
  const page = await openApp(t);
  await click(page, "+ Add container");
  await click(page, "Manual");
  await enter(page, { "Manual RU/s": 50000, "Storage (GB)": 0, Container: "orders" });
  await click(page, "Serverless");
  await expectHeadline(page, /^No price yet/);
  await click(page, "Autoscale");
  // $1,138.74, and 500 units × $0.008 × 730.
  await expectHeadline(page, /^\$4,059 /);
});

test("the total is about what it says when any of its lines is", async (t) => {
  const page = await openApp(t);
  await enter(page, { Region: "Qatar Central" });
  await expectText(page.locator(".total"), /about \$/);
  // With a rate of one's own for throughput, only the storage is estimated.
  await unfold(page, "Prices and currency");
  await enter(page, { "100 RU/s an hour": "0.008" });
  await expectText(page.locator(".items").first(), /units in 168 hours \$1,088\.74 Storage.*about \$.* Total .*about \$/);
});
