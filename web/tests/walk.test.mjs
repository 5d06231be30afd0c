// A seeded random walk over the page's controls. WALKS and STOPS in the environment make it longer.
// At each stop, Undo must retrace the steps, and a link, a file and a reload must each show what the page does.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, enter, openApp, reload, showView } from "./page.mjs";
import { download, openFile, snippet } from "./shipping.mjs";
import { eventually, openPage } from "./support.mjs";
import { installWalker } from "./walker.mjs";

const [WALKS, STOPS] = [Number(process.env.WALKS ?? 3), Number(process.env.STOPS ?? 3)];

async function ask(page, name, ...given) {
  await page.evaluate(installWalker);
  return page.evaluate(([name, given]) => window.walker.pause().then(() => window.walker[name](...given)), [name, given]);
}

/** Where the nearest of some long texts parts from the one wanted. */
function difference(texts, wanted) {
  let [at, nearest] = [0, texts];
  for (let left; at < wanted.length && (left = nearest.filter((text) => text[at] === wanted[at])).length > 0; at++) nearest = left;
  const [one, other] = [nearest[0] ?? "", wanted].map((text) => JSON.stringify(text.slice(Math.max(at - 60, 0), at + 120)));
  return `${one} for ${other}`;
}

function assertSame(found, wanted, what) {
  assert.equal(found.length, wanted.length, what);
  const at = found.findIndex((text, at) => text !== wanted[at]);
  if (at >= 0) assert.fail(`${what} gave ${difference([found[at]], wanted[at])}`);
}

async function checkUndo(page, marks) {
  const last = await ask(page, "outline");
  const retraced = await ask(page, "travel", "Undo");
  let at = 0;
  for (const { before, recent } of marks.toReversed()) {
    const found = retraced.indexOf(before, at);
    if (found < 0) assert.fail(`Undo skipped the last of ${recent}, and gave ${difference(retraced.slice(at), before)}`);
    at = found + 1;
  }
  const redone = await ask(page, "travel", "Redo");
  assertSame(redone, [...retraced.toReversed().slice(1), last], "Redo");
}

/** The view that a page is on, and then every view with all its disclosures open. */
async function everyView(page) {
  await page.getByRole("dialog").waitFor({ state: "detached" });
  const texts = [await ask(page, "outline")];
  for (const view of await page.getByRole("tab").allInnerTexts()) {
    await showView(page, view);
    texts.push(await ask(page, "unfolded"));
  }
  return texts;
}

async function checkCopies(t, page) {
  await click(page, "Share");
  await enter(page, { "Include names": true, "Include negotiated prices": true });
  const link = await eventually(() => snippet(page, "Link"));
  await click(page, "Close");
  await click(page, "Export");
  const { bytes } = await download(page, "Save this work");
  await click(page, "Close");
  const own = await everyView(page);

  const reader = await openPage(t, link, { serviceWorkers: "block" });
  await reader.getByTestId("headline").waitFor();
  assertSame(await everyView(reader), own, "a link");
  await openFile(reader, bytes.toString());
  assertSame(await everyView(reader), own, "a file");
  await reader.close();

  // Looking at the views has made choices too, such as the container in Partitions.
  const last = await everyView(page);
  await reload(page);
  assertSame(await everyView(page), last, "a reload");
}

for (let seed = 1; seed <= WALKS; seed++) {
  test(`walk ${seed} meets no panic, NaN or script, and undo, reloads, files and links keep what is shown`, { timeout: STOPS * 120_000 }, async (t) => {
    const page = await openApp(t);
    let [bills, undone] = [0, 0];
    for (let stop = 1; stop <= STOPS; stop++) {
      const start = seed * 7919 + stop * 104_729;
      // Fewer steps than Undo keeps.
      const leg = await ask(page, "walk", start, 100 + (start % 67));
      assert.equal(leg.fault, undefined);
      await checkUndo(page, leg.marks);
      await checkCopies(t, page);
      [bills, undone] = [bills + leg.bills, undone + leg.marks.length];
    }
    assert.ok(bills > 5 + STOPS && undone > 10 * STOPS, `the walk saw only ${bills} bills and ${undone} steps to undo`);
  });
}
