// The guide. Its figures are worked by hand from the rules, and each one in bold must also be in the embed beside it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { expectText, field, press } from "./shipping.mjs";
import { accessibilityProblems, eventually, openPage, serveSite } from "./support.mjs";

const site = await serveSite();

const type = (label, text) => (embed) => field(embed, label).fill(text);

/** For each lesson: what it asks the reader to try, and what the embed should then say. */
const TRIALS = {
  // (45 × 60 + 123 × 20) × 1.5 units a week.
  floor: [type("Max RU/s", "20,000"), /^\$269 a month/],
  multiplier: [type("Peak RU/s", "8,000"), /20% more than manual/],
  ttl: [type("TTL deletes (RU/s)", "2,000"), /^\$87\.60 a month/],
  reservations: [(embed) => field(embed, "Shape").selectOption("Office hours"), /Reserve 1,500\sRU\/s/],
  storage: [type("Storage (GB)", "4,000"), /On about .*, storage raises the setting from 50,000 to 60,000/],
  minimums: [type("Storage (GB)", "1,800"), /cannot go below 18,000/],
  switching: [type("Storage (GB)", "500"), /starts autoscale at 10,000/],
  "hot-partitions": [type("Hot partition (% of load)", "50"), /Throttled\s+0%/],
  "dynamic-scaling": [(embed) => press(embed, "Apply the advice"), /^\$78\.84 a month/],
};

async function openGuide(t, options) {
  const page = await openPage(t, `${site.url}guide.html`, options);
  for (const embed of await page.locator("ru-scope").all()) {
    await embed.scrollIntoViewIfNeeded();
    await embed.getByTestId("headline").waitFor();
  }
  return page;
}

test("each lesson's embed shows the figures in its text, and does what the text says to try", async (t) => {
  const page = await openGuide(t);
  const lessons = await page.locator("section:has(> ru-scope)").all();
  assert.equal(lessons.length, 10);
  for (const lesson of lessons) {
    const [id, embed] = [await lesson.getAttribute("id"), lesson.locator(".ruscope")];
    const figures = await lesson.locator(":scope > p > b").allInnerTexts();
    const shown = (await embed.innerText()).replaceAll("\u00a0", " ");
    assert.notEqual(figures.length, 0, id);
    assert.deepEqual(figures.filter((figure) => !shown.includes(figure)), [], id);
    assert.equal(await page.locator(`nav a[href="#${id}"]`).count(), 1, id);
    assert.equal(await lesson.locator(".try").count(), id in TRIALS ? 1 : 0, id);
    if (id in TRIALS) {
      const [trial, outcome] = TRIALS[id];
      await trial(embed);
      await expectText(embed, outcome);
    }
  }
  await expectText(page.locator("#facts"), /five APIs.*consistency.*25 containers.*autopilot/s);
});

for (const [width, colorScheme] of [[1280, "light"], [360, "dark"]]) {
  test(`it fits ${width} px, and axe finds nothing in ${colorScheme}`, async (t) => {
    const page = await openGuide(t, { viewport: { width, height: 800 }, colorScheme });
    await eventually(async () => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width));
    assert.deepEqual(await accessibilityProblems(page), []);
  });
}
