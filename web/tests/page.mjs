// Drives the full app as a user does: by labels, roles and visible text.

import assert from "node:assert/strict";
import { eventually, openPage, serveSite } from "./support.mjs";

let site;

/** The app on a first visit. Options are Playwright's. */
export async function openApp(t, options) {
  const { url } = await (site ??= serveSite());
  const page = await openPage(t, url, { serviceWorkers: "block", ...options });
  await page.getByTestId("headline").waitFor();
  return page;
}

export const field = (page, label) => page.getByLabel(label, { exact: true });
export const click = (scope, name) => scope.getByRole("button", { name, exact: true }).first().click();
export const showView = (page, name) => page.getByRole("tab", { name }).click();
export const unfold = (page, summary) => page.locator("summary", { hasText: summary }).first().click();
export const card = (page, name) => page.locator(".option").filter({ has: page.locator("b", { hasText: name }) });
export const panel = (page) => page.getByRole("tabpanel");

/** Fills fields in order. `true` ticks a box, and a list's entry is chosen by its text. */
export async function enter(page, values) {
  for (const [label, value] of Object.entries(values)) {
    const input = field(page, label);
    if (typeof value === "boolean") await input.setChecked(value);
    else if (await input.evaluate((element) => element.matches("select"))) await input.selectOption({ label: value });
    else await input.fill(String(value));
  }
}

export async function openExample(page, title) {
  await click(page, "Examples");
  await page.getByRole("dialog").getByRole("button", { name: title }).click();
}

export async function openScenario(page, scenario) {
  await click(page, "Export");
  const buffer = Buffer.from(JSON.stringify({ version: 1, account: { regions: [{ name: "eastus2" }] }, ...scenario }));
  await field(page, "Open a scenario file").setInputFiles({ name: "a.json", mimeType: "application/json", buffer });
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

/** Waits until the visible text, with any white space as one space, holds each string or matches each pattern. */
export function expectText(locator, ...wanted) {
  return eventually(async () => {
    const text = (await locator.innerText()).replace(/\s+/g, " ");
    for (const one of wanted) assert.ok(one.test?.(text) ?? text.includes(one), `${one} is not in: ${text}`);
  });
}

/** Waits until the page would close without asking, which is once its work is stored. */
export function expectSettled(page) {
  const mayClose = () => dispatchEvent(new Event("beforeunload", { cancelable: true }));
  return eventually(async () => assert.ok(await page.evaluate(mayClose)));
}

export async function reload(page) {
  await expectSettled(page);
  await page.reload();
  await page.getByTestId("headline").waitFor();
}

/** Shows the page as it is while it is printed, and returns the way back. */
export async function startPrinting(page) {
  const enter = async (media, event) => {
    await page.emulateMedia({ media });
    await page.evaluate((name) => dispatchEvent(new Event(name)), event);
  };
  await enter("print", "beforeprint");
  return () => enter("screen", "afterprint");
}
