// A seeded random walk over the page's controls. WALKS and STEPS in the environment make it longer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, enter, openApp, reload, showView } from "./page.mjs";
import { download, openFile, snippet } from "./shipping.mjs";
import { eventually, openPage } from "./support.mjs";

const [WALKS, STEPS] = [Number(process.env.WALKS ?? 3), Number(process.env.STEPS ?? 400)];

/** Runs in the page. Returns what went wrong with the steps that led there, and how many bills it saw. */
async function walk([seed, steps]) {
  const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const pick = (list) => list[random(list.length)];
  const sound = ["1", "3", "50", "100", "400", "1000", "5001", "20k", "150,000", "1m", "30m", "40000000", "0", "0.5", "EUR", "2027-06-30"];
  const odd = [
    "", " ", "-1", "4500", "1e308", "4e9", "4000000000", "99999999999999999999", "0.0000001", "1,2,3", "- - 5", "１２", "\u202e", "{}",
    '<img src=x onerror="window.ran=1">', "</text><script>window.ran=1</script>", "=1+1", "'; rm -rf", "x".repeat(600),
  ];
  const leaves = /^(Print|SVG|PNG|Save|Scenario for|Hourly bill|Export CSV|Copy|Delete|Try a synthetic)/;
  const [trail, bills] = [[], new Set()];
  const pause = () => new Promise((resolve) => setTimeout(resolve));
  const press = (name) => document.querySelector(`header [aria-label=${name}]`).click();
  const answer = () => [".headline", ".breakdown", ".fault", "header input"].map((it) => document.querySelector(it)).map((it) => it?.value ?? it?.textContent).join(" | ");
  let lastTyped;
  for (let step = 0; step < steps; step++) {
    const scope = document.querySelector("dialog[open]") ?? document;
    // Half of the time, put a wrong field right, or most of the walk would be over stale results.
    const wrong = random(2) ? [] : [...scope.querySelectorAll("[aria-invalid], .refusal button")];
    const kind = pick(["input[type=text], textarea", "input[type=text]", "button:enabled", "summary", "select, [type=checkbox]", "[role=tab], .plot"]);
    const control = pick(wrong.length ? wrong : [...scope.querySelectorAll(kind)].filter((it) => !leaves.test(it.textContent)));
    if (!control) continue;
    const before = answer();
    let value = "";
    if (control.matches("input[type=text], textarea")) {
      control.value = value = pick(wrong.length || random(3) ? sound : odd);
      control.dispatchEvent(new InputEvent("input", { bubbles: true }));
    } else if (control.matches("select")) {
      control.selectedIndex = value = random(control.length);
      control.dispatchEvent(new Event("change", { bubbles: true }));
    } else if (control.matches(".plot")) {
      value = pick(["+", "+", "-", "End", "ArrowRight"]);
      control.dispatchEvent(new KeyboardEvent("keydown", { key: value, bubbles: true }));
    } else control.click();
    trail.push(`${(control.labels?.[0] ?? control).textContent.slice(0, 30).trim()} ${String(value).slice(0, 20)}`);
    await pause();
    const after = answer();
    // Typing on in one field is one step.
    if (after !== before && !control.matches("header .icon") && control !== lastTyped && scope === document) {
      for (const [name, expected] of [["Undo", before], ["Redo", after]]) {
        press(name);
        await pause();
        if (answer() !== expected) return { fault: `${name} gave ${answer()}, not ${expected}, after: ${trail.slice(-12).join(" | ")}` };
      }
      lastTyped = undefined;
    } else if (control.matches("input[type=text], textarea")) lastTyped = control;
    const app = document.querySelector(".app");
    const bad = /.{0,60}(NaN|Infinity|∞|undefined|\binf\b).{0,30}/.exec(app.textContent)?.[0] ?? app.querySelector("img, script")?.tagName;
    if (bad || window.ran) return { fault: `${bad ?? "a script ran"} after: ${trail.slice(-12).join(" | ")}` };
    bills.add(app.querySelector(".headline").textContent);
  }
  return { bills: bills.size };
}

const VIEWS = ["Bill", "Compare", "Reserve", "Storage", "Partitions", "Change"];
const STOPS = 3;

/** Runs in the page. Disclosures and the cursor are not part of the document, and nor is a result that is out of date. */
function shownText() {
  const main = document.querySelector("main").cloneNode(true);
  for (const part of main.querySelectorAll(".folded, .tip, .values, .picture, .stack.stale")) part.remove();
  const fields = [...document.querySelectorAll("header input, main :is(input, select, textarea, [aria-pressed], [role=tab])")];
  const values = fields.filter((it) => !it.closest(".folded, .tools, .stack.stale"));
  return [main.textContent, ...values.map((it) => it.ariaPressed ?? it.ariaSelected ?? (it.type === "checkbox" ? it.checked : it.value))];
}

/** The view that a page is on, and then every view. */
async function everyView(page) {
  await page.getByRole("dialog").waitFor({ state: "detached" });
  const texts = [await page.evaluate(shownText)];
  for (const view of VIEWS) {
    await showView(page, view);
    texts.push(await page.evaluate(shownText));
  }
  return texts;
}

async function checkCopies(t, page) {
  await page.evaluate(() => document.querySelector("dialog")?.close());
  await click(page, "Share");
  await enter(page, { "Include names": true, "Include negotiated prices": true });
  const link = await eventually(() => snippet(page, "Link"));
  await click(page, "Close");
  await click(page, "Export");
  const { bytes } = await download(page, "Save this work");
  await click(page, "Close");
  

  const reader = await openPage(t, link, { serviceWorkers: "block" });
  await reader.getByTestId("headline").waitFor();
  const linked = await everyView(reader);
  await openFile(reader, bytes.toString());
  const opened = await everyView(reader);
  await reader.close();
  const own = await everyView(page);
  
  assert.deepEqual(linked, own, "a link");
  assert.deepEqual(opened, own, "a file");
  // Looking at Partitions may have picked a container, so the views are read again.
  const last = await everyView(page);
  await reload(page);
  assert.deepEqual(await everyView(page), last, "a reload");
}

for (let seed = 1; seed <= WALKS; seed++) {
  test(`walk ${seed} meets no panic, NaN or script, and undo, reloads, files and links keep what is shown`, { timeout: STEPS * 600 }, async (t) => {
    const page = await openApp(t);
    let seen = 0;
    for (let stop = 1; stop <= STOPS; stop++) {
      const start = seed * 7919 + stop * 104_729;
      const { fault, bills } = await page.evaluate(walk, [start, Math.round(STEPS / STOPS) + (start % 41) - 20]);
      assert.equal(fault, undefined);
      seen += bills;
      await checkCopies(t, page);
    }
    assert.ok(seen > 5 + STOPS, `the walk saw only ${seen} bills`);
  });
}
