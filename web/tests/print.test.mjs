// A printed page is complete, and states what it assumes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, enter, expectText, openApp, openScenario, panel, showView, startPrinting, unfold } from "./page.mjs";
import { OPEN_TO_ALL, STEADY, hostPage, scenario } from "./shipping.mjs";
import { eventually, expectHeadline, openPage, serveSite } from "./support.mjs";

const site = await serveSite(OPEN_TO_ALL);

test("every line of a long bill is printed", async (t) => {
  const page = await openApp(t);
  const resources = Array.from({ length: 20 }, (_, at) => scenario({ name: `tenant-${at}` }).resources[0]);
  await openScenario(page, { resources });
  await expectText(panel(page), "Show the other");
  await startPrinting(page);
  await expectText(panel(page).locator(".items").first(), ...resources.map(({ name }) => name));
});

test("growth, headroom and a bulk load are printed, and no heading stands alone", async (t) => {
  const page = await openApp(t);
  await enter(page, { "Growth (GB a month)": 33 });
  await showView(page, "Compare");
  await enter(page, { "Headroom (%)": 45 });
  await showView(page, "Storage");
  await enter(page, { "Traffic growth (% a month)": 7 });
  await click(page, "5 years");
  const bareHeadings = () =>
    [...document.querySelectorAll(".results h3")].filter((it) => it.parentElement.innerText.trim() === it.innerText).map((it) => it.innerText);
  for (const view of ["Bill", "Compare", "Reserve", "Storage", "Partitions", "Change"]) {
    await showView(page, view);
    const stop = await startPrinting(page);
    await expectText(page.locator("main"), "growing 33 GB a month", "traffic growing 7% a month", "45% headroom");
    if (view === "Storage") await expectText(panel(page), "Look ahead 5 years");
    assert.deepEqual(await page.evaluate(bareHeadings), [], view);
    await stop();
  }
  await unfold(page, "loading a new container");
  await enter(page, { "Data to load (GB)": 432 });
  await startPrinting(page);
  assert.ok(await page.getByLabel("Data to load (GB)").isVisible());
});

test("printing itself, and not only its styles, brings in the assumptions", async (t) => {
  const page = await openApp(t);
  await page.evaluate(() => addEventListener("beforeprint", () => (window.printed = document.querySelector("main").textContent)));
  await page.pdf();
  assert.match(await page.evaluate("window.printed"), /What this assumes/);
});

test("the guide has every calculator ready to print, though none was scrolled to", async (t) => {
  const page = await openPage(t, `${site.url}guide.html`, { viewport: { width: 360, height: 400 } });
  const count = (selector) => page.locator(selector).count();
  await eventually(async () => assert.deepEqual([await count(".headline"), await count(".picture svg")], [10, await count("figure")]));
});

test("an embed that was never scrolled to starts when its page is printed", async (t) => {
  const embed = '<ru-scope shape="steady"></ru-scope>';
  const page = await openPage(t, await hostPage(`<script type="module" src="${site.url}embed.js"></script>${embed}${"<p>Text".repeat(200)}${embed}`));
  await expectHeadline(page.locator("ru-scope").first(), STEADY);
  assert.equal(await page.getByTestId("headline").count(), 1);
  await page.pdf();
  await expectHeadline(page.locator("ru-scope").last(), STEADY);
});
