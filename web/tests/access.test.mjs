// Every view, dialog and embed under axe-core, and the page by keyboard alone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, enter, expectText, openApp, openExample, panel, showView } from "./page.mjs";
import { accessibilityProblems, expectHeadline } from "./support.mjs";

const VIEWS = ["Bill", "Compare", "Reserve", "Storage", "Partitions", "Change"];

async function unfoldAll(scope) {
  const closed = scope.locator("details:not([open]) > summary");
  while ((await closed.count()) > 0) await closed.first().dispatchEvent("click");
}

for (const [colorScheme, width] of [["light", 1280], ["dark", 360]]) {
  const options = { colorScheme, viewport: { width, height: 800 } };

  test(`axe finds nothing in any view or dialog, ${colorScheme} at ${width} px`, async (t) => {
    const page = await openApp(t, options);
    const check = async (where) => assert.deepEqual(await accessibilityProblems(page), [], where);
    for (const dialog of ["Examples", "Saved work", "Share", "Export", "Import usage"]) {
      await click(page, dialog);
      await unfoldAll(page.getByRole("dialog"));
      await check(dialog);
      if (dialog !== "Import usage") await page.keyboard.press("Escape");
    }
    await click(page, "Try a synthetic example");
    await expectText(page.getByRole("dialog"), "What was understood");
    await check("what was understood");
    await click(page, "Use this data");
    await page.locator(".spending").getByRole("button", { name: "events" }).click();
    for (const view of VIEWS) {
      await showView(page, view);
      await unfoldAll(panel(page));
      await check(view);
    }
    await openExample(page, "An office application");
  await click(page, "Why 429s at a quarter of my max?");
    await click(page, "Table");
    await unfoldAll(page.locator(".inputs"));
    await enter(page, { "Max RU/s": 4500 });
    await check("every input, one of them wrong");
  });

  test(`axe finds nothing in an embed of any view, ${colorScheme} at ${width} px`, async (t) => {
    const page = await openApp(t, options);
    const site = page.url();
    for (const view of VIEWS) {
      await page.goto(`${site}embed.html?view=${view.toLowerCase()}`);
      await page.getByTestId("headline").waitFor();
      assert.deepEqual(await accessibilityProblems(page), [], view);
    }
  });
}

test("the page works by keyboard, with the focus in sight and the headline announced", async (t) => {
  const page = await openApp(t);
  const focused = page.locator(":focus");
  async function tabTo(locator) {
    for (let presses = 0; !(await locator.evaluate((it) => it === document.activeElement)); presses++) {
      assert.ok(presses < 80, `${locator} cannot be reached`);
      await page.keyboard.press("Tab");
      if (await focused.count()) assert.equal(await focused.evaluate((it) => getComputedStyle(it).outlineStyle), "solid");
    }
  }
  await tabTo(page.getByRole("button", { name: "Examples" }));
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor();
  await page.keyboard.press("Escape");
  await expectText(focused, "Examples");
  await tabTo(page.getByLabel("Base RU/s"));
  await page.keyboard.type("30k");
  await expectHeadline(page, /^\$2,678 /);
  assert.equal(await page.getByTestId("headline").getAttribute("aria-live"), "polite");
  await tabTo(page.getByRole("tab", { name: "Bill" }));
  await page.keyboard.press("ArrowLeft");
  await expectText(panel(page), "cannot go below");
  await page.keyboard.press("Control+z");
  await expectHeadline(page, /^\$1,139 /);
});

test("the focus stays in the view when the button pressed goes away", async (t) => {
  const page = await openApp(t);
  await enter(page, { Shape: "Steady" });
  await showView(page, "Compare");
  await page.getByRole("button", { name: "Apply the advice" }).press("Enter");
  await expectHeadline(page, /on manual/);
  assert.equal(await panel(page).locator(":focus").count(), 1);
});
