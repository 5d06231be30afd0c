// The eight questions on the page, each followed to its answer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, enter, expectText, openApp, panel, unfold } from "./page.mjs";
import { eventually, expectHeadline } from "./support.mjs";

async function ask(t, question) {
  const page = await openApp(t);
  await click(page.getByRole("navigation"), question);
  return page;
}

const dollars = (text) => Number(/\$([\d,.]+)/.exec(text)[1].replaceAll(",", ""));

test("why an hour at 6,000 RU/s is 90 units", async (t) => {
  const page = await ask(t, "Why 90 units for 6,000 RU/s?");
  await expectText(panel(page), "6,000 RU/s ÷ 100 × 1.5 = 90 units × $0.008 = $0.72");
  const sources = await panel(page).locator(".working a").evaluateAll((links) => links.map((link) => link.host));
  assert.deepEqual([...new Set(sources)], ["learn.microsoft.com"]);
});

test("whether last month was overpaid, and what to change", async (t) => {
  const page = await ask(t, "Am I overpaying?");
  await click(page, "Try a synthetic example");
  await click(page, "Use this data");
  await page.locator(".spending button").first().click();
  const [headline, step] = [page.getByTestId("headline"), page.locator(".next-step")];
  await expectText(step, /(and save|the bill falls by) \$/);
  const [before, saving] = [dollars(await headline.innerText()), dollars(await step.innerText())];
  await step.click();
  await unfold(page, "Show the commands");
  await expectText(panel(page), "manual 20,000 $1,168.00", "orders Switch to autoscale", "--name='orders' --throughput-type autoscale");
  await click(page, "Apply all");
  await eventually(async () => assert.ok(Math.abs(before - saving - dollars(await headline.innerText())) <= 1));
  await expectText(panel(page), "Make your changes in Azure", "--name='orders' --throughput-type autoscale");
});

test("a three-year reservation for five containers in two regions, if traffic halves", async (t) => {
  const page = await ask(t, "How much should we reserve?");
  await expectHeadline(page, /for 5 resources/);
  await expectText(panel(page), /[Rr]eserve [\d,]+ RU\/s for three years/, /50% (saves|loses) \$/, "Load may fall by");
  await enter(page, { "RU/s to buy": 10000 });
  // 100 units at 30% off $0.008, for 36 months of 730 hours. Half of the traffic still uses all of it.
  await expectText(panel(page), "You commit $14,717", "100% saves $175 a month", "50% saves $175 a month");
});

test("when 400 GB a month raises the max, and what that costs", async (t) => {
  const page = await ask(t, "When will storage raise my max?");
  await expectText(panel(page), /On about .+, storage raises the setting from 50,000 to 60,000 RU\/s/);
  await enter(page, { "Base RU/s": 0, "Peak RU/s": 0 });
  // The floor goes from 5,000 to 6,000: 15 units × $0.008 × 730.
  await expectText(panel(page), "That adds $87.60 a month");
});

test("why Azure will not go below 15,000", async (t) => {
  const page = await ask(t, "Why can't I go below 15,000?");
  await expectText(panel(page), "cannot go below 15,000 RU/s. The highest value ever set, 150,000", "Lowest manual 1,500 RU/s");
});

test("why there are 429s at a quarter of the max", async (t) => {
  const page = await ask(t, "Why 429s at a quarter of my max?");
  await expectText(panel(page), "gives each 5,000 RU/s", "200 GB needs at least 4", "Another partition key Helps");
  await click(page, "Try it");
  await expectText(panel(page), "Throttled 0%");
});

test("whether a side project stays in the free tier", async (t) => {
  const page = await ask(t, "Will it stay in the free tier?");
  await expectHeadline(page, /^\$0 a month on autoscale, all within the free tier/);
  // 34 GB after two years is 9 over the free 25.
  await expectText(panel(page), "Monthly bill at the end $2.25", "the free tier no longer covers everything");
  await enter(page, { "Storage (GB)": 29 });
  await expectHeadline(page, /^\$1 a month/);
});

test("a live example for a team's docs", async (t) => {
  const page = await ask(t, "Can I put this in our docs?");
  const snippet = await page.getByRole("group", { name: "Embed", exact: true }).innerText();
  const docs = await page.context().newPage();
  const address = new URL("team-docs.html", page.url()).href;
  await docs.route(address, (route) => route.fulfill({ contentType: "text/html", body: `<!doctype html>${snippet}` }));
  await docs.goto(address);
  await expectHeadline(docs, /^\$1,139 /);
  await enter(docs, { "Base RU/s": 30000 });
  // 450 units × $0.008 × 730, and $50 of storage.
  await expectHeadline(docs, /^\$2,678 /);
});
