// The half of the walk that runs in the page: random steps over its controls, and what it then shows.

/** Defines `window.walker`. It is sent to the page as text, so it uses nothing from outside itself. */
export function installWalker() {
  const SOUND = ["1", "3", "50", "100", "400", "1000", "5001", "20k", "150,000", "1m", "30m", "40000000", "0", "0.5", "EUR", "2027-06-30"];
  const ODD = [
    "", " ", "-1", "4500", "1e308", "4e9", "4000000000", "99999999999999999999", "0.0000001", "1,2,3", "- - 5", "１２", "\u202e", "{}",
    '<img src=x onerror="window.ran=1">', "</text><script>window.ran=1</script>", "=1+1", "'; rm -rf", "x".repeat(600),
  ];
  const TEXT = "input[type=text], textarea";
  const KINDS = [TEXT, "input[type=text]", "button:enabled", "summary", "select, [type=checkbox]", "[role=tab], .plot"];
  const LEAVES = /^(Print|SVG|PNG|Save this|Save as|Scenario for|Hourly bill|Export CSV|Copy|Delete|Try a synthetic|A synthetic company|What do all my|\w+ (script|values)$|Undo|Redo)/;
  /** Controls that change where the user is looking, which is no step to undo. */
  const LOOKING = "summary, [role=tab], .plot, .tools *, .next-step, .questions *, .fleet .link, .trail *, .sheets .link";
  const LOOKING_LABELS = /^(Container|Region shown|Rates for|Times in|Commands for|Shell)$/;
  /** Not in the document: a chart's cursor and table, and a pasted sample. */
  const PASSING = ".tip, .tools, .values, .sample";
  const SAMPLE = "Sample document";

  /** Yew puts off the rest of its work to a timer once it has run for 16 ms, so a shorter turn means that it is done. */
  async function pause() {
    for (let began = -Infinity; Date.now() - began >= 15; ) {
      began = Date.now();
      await new Promise((resolve) => setTimeout(resolve));
    }
  }

  const all = (selector, scope = document) => [...scope.querySelectorAll(selector)];
  const labelOf = (it) => it.labels?.[0]?.textContent ?? it.closest(".segments")?.ariaLabel ?? it.ariaLabel ?? it.textContent;

  /** The page's text and the value of each control, without the parts that match `leftOut`. */
  function shown(leftOut) {
    const sample = all("textarea").find((it) => labelOf(it) === SAMPLE)?.parentElement;
    sample?.classList.add("sample");
    const main = document.querySelector("main").cloneNode(true);
    for (const part of all(leftOut, main)) part.remove();
    const controls = all("header input, main :is(input, select, textarea, [aria-pressed], [role=tab])");
    const value = (it) => it.ariaPressed ?? it.ariaSelected ?? (it.type === "checkbox" ? it.checked : it.value);
    const values = controls.filter((it) => !it.closest(leftOut)).map((it) => `${labelOf(it)}=${value(it)}`);
    sample?.classList.remove("sample");
    return [main.textContent, ...values].join("\n");
  }

  /** Which disclosures are open is not in the document either. */
  const outline = () => shown(`${PASSING}, .folded`);

  async function unfolded() {
    for (let closed; (closed = all("main details:not([open]) > summary")).length > 0; await pause()) {
      const live = closed.filter((it) => !it.closest(PASSING));
      if (live.length === 0) break;
      for (const summary of live) summary.click();
    }
    return shown(PASSING);
  }

  function use(control, pick, random, isCorrection) {
    if (control.matches(TEXT)) {
      control.value = pick(isCorrection || random(3) ? SOUND : ODD);
      control.dispatchEvent(new InputEvent("input", { bubbles: true }));
    } else if (control.matches("select")) {
      control.selectedIndex = random(control.length);
      control.dispatchEvent(new Event("change", { bubbles: true }));
    } else if (control.matches(".plot")) {
      control.dispatchEvent(new KeyboardEvent("keydown", { key: pick(["+", "+", "-", "End", "ArrowRight"]), bubbles: true }));
    } else control.click();
  }

  /** Returns any fault, the number of bills seen, and the outline before each step that Undo must take back. */
  async function walk(seed, steps) {
    const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
    const pick = (list) => list[random(list.length)];
    const [trail, bills, marks] = [[], new Set(), []];
    let lastField;
    for (let step = 0; step < steps; step++) {
      const scope = document.querySelector("dialog[open]") ?? document;
      // Half of the time, put a wrong field right, or most of the walk would be over stale results.
      const wrong = random(2) ? [] : all("[aria-invalid], .refusal button, .fault button", scope);
      const stays = (it) => !LEAVES.test(it.ariaLabel ?? it.textContent) && !it.closest(".saved");
      const control = pick(wrong.length ? wrong : all(pick(KINDS), scope).filter(stays));
      if (!control) continue;
      const [before, label, field] = [outline(), labelOf(control), control.closest(".field, .work")?.querySelector(TEXT)];
      // Typing on in one field is one step.
      const isNewStep = !control.matches(LOOKING) && !LOOKING_LABELS.test(label) && !(field && labelOf(field) === lastField);
      if (field && labelOf(field) !== SAMPLE) lastField = labelOf(field);
      use(control, pick, random, wrong.length > 0);
      trail.push(`${label.slice(0, 30).trim()} ${(control.value ?? "").slice(0, 20)}`);
      await pause();
      const recent = trail.slice(-12).join(" | ");
      if (isNewStep && outline() !== before) marks.push({ before, recent });
      const app = document.querySelector(".app");
      const bad = /.{0,60}(NaN|Infinity|∞|undefined|\binf\b).{0,30}/.exec(app.textContent)?.[0] ?? app.querySelector("img, script")?.tagName;
      if (bad || window.ran) return { fault: `${bad ?? "a script ran"} after: ${recent}` };
      bills.add(app.querySelector(".headline").textContent);
    }
    document.querySelector("dialog [aria-label=Close]")?.click();
    await pause();
    return { bills: bills.size, marks };
  }

  /** Presses Undo or Redo until it is spent, and returns the outline after each press. */
  async function travel(name) {
    const [button, outlines] = [document.querySelector(`header [aria-label=${name}]`), []];
    while (!button.ariaDisabled) {
      button.click();
      await pause();
      outlines.push(outline());
    }
    return outlines;
  }

  window.walker = { walk, travel, outline, unfolded, pause };
}
