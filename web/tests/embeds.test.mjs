// <ru-scope> in other people's pages. The site is always on another origin than the host.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as shipping from "./shipping.mjs";
import { eventually, expectHeadline, openPage, openProfile, openTab, serveSite } from "./support.mjs";

const { STEADY, TWO_HOURS, expectAlert, expectText, field, hostPage, scenario } = shipping;

const site = await serveSite({ path: "/ruscope/", ...shipping.OPEN_TO_ALL });
const SCRIPT = `<script type="module" src="${site.url}embed.js"></script>`;
const VIEWS = ["bill", "compare", "reserve", "storage", "partitions", "change"];
/** 120 units × 730 × $0.008 = $700.80. */
const AT_8000 = /^\$701 a month/;

const steady = (attributes = "") => `<ru-scope shape="steady" max-rus="10000" peak-rus="6000" ${attributes}></ru-scope>`;
const set = (embed, name, value) => embed.evaluate((it, pair) => it.setAttribute(...pair), [name, value]);
const card = (embed) => embed.locator(".ruscope");

async function open(t, body, options) {
  const page = await openPage(t, await hostPage(SCRIPT + body), options);
  return { page, embed: page.locator("ru-scope").first() };
}

/** How each element under `root` looks, as far as a clashing style sheet could change it. */
const looks = (root) =>
  root.evaluate((top) =>
    [top, ...top.querySelectorAll("*")].map((element) => {
      const style = getComputedStyle(element);
      const names = "display color backgroundColor font letterSpacing textTransform textAlign direction margin padding";
      return `${element.localName} ${names.split(" ").map((name) => style[name])}`;
    }),
  );

test("ten embeds on a page with clashing CSS share one wasm instance, and no style crosses either way", async (t) => {
  const clash = `<style>
    html { font-size: 40px; --text: lime; --card: red; --body: 50px }
    * { color: lime !important; font: italic 30px/3 cursive !important; letter-spacing: 4px !important;
        text-transform: uppercase !important; text-align: right !important; direction: rtl !important }
    ru-scope { display: inline !important; padding: 50px !important; background: red !important }
    h2, input, svg, .ruscope, .controls, .view { display: none !important }
  </style>`;
  const own = '<div id="own" class="ruscope embed"><p class="hint">Text</p><button class="primary">Button</button></div>';
  const embeds = Array.from({ length: 10 }, (_, at) => steady(`view="${VIEWS[at % 6]}"`)).join("");
  const profile = await openProfile(t);
  await profile.addInitScript(() => {
    window.instances = 0;
    for (const name of ["instantiate", "instantiateStreaming"]) {
      WebAssembly[name] = new Proxy(WebAssembly[name], { apply: (...call) => (window.instances++, Reflect.apply(...call)) });
    }
  });
  const requests = shipping.recordRequests(profile);
  const host = await hostPage(clash + SCRIPT + embeds);
  const page = await openTab(profile, host);
  const all = await page.locator("ru-scope").all();
  for (const embed of all) {
    await embed.scrollIntoViewIfNeeded();
    await expectHeadline(embed, STEADY);
  }
  assert.equal(await page.evaluate("instances"), 1);
  assert.equal(requests.filter((url) => url.endsWith(".wasm")).length, 1);
  assert.deepEqual(requests.filter((url) => url !== host && !url.startsWith(site.url)), []);

  await field(all[0], "Peak RU/s").fill("8000");
  await expectHeadline(all[0], AT_8000);
  await expectHeadline(all[6], STEADY);

  const plain = await open(t, steady() + own);
  await expectHeadline(plain.embed, STEADY);
  await eventually(async () => assert.deepEqual(await looks(card(all[6])), await looks(card(plain.embed))));
  const alone = await openPage(t, await hostPage(own));
  assert.deepEqual(await looks(plain.page.locator("#own")), await looks(alone.locator("#own")));
});

test("nothing is fetched or started until an embed is near", async (t) => {
  const profile = await openProfile(t);
  const requests = shipping.recordRequests(profile);
  const gap = '<div style="height: 5000px"></div>';
  const page = await openTab(profile, await hostPage(SCRIPT + gap + steady() + gap + steady()));
  const [first, second] = await page.locator("ru-scope").all();
  await first.getByRole("status").waitFor();
  // Observers report in the order in which they were made, so the embeds' own have had their turn.
  await page.evaluate(() => new Promise((resolve) => new IntersectionObserver(resolve).observe(document.body)).then(() => {}));
  assert.deepEqual(requests.filter((url) => url.endsWith(".wasm")), []);

  await first.evaluate((it) => scrollTo(0, it.offsetTop - innerHeight - 100));
  await expectHeadline(first, STEADY);
  assert.equal(await second.getByTestId("headline").count(), 0);
});

test("an embed has its view's inputs, the date of its prices and a link that carries its scenario", async (t) => {
  const { page, embed } = await open(t, steady('view="storage"'));
  await expectText(card(embed), /List prices as of 20\d\d-\d\d-\d\d/);
  assert.equal(await field(embed, "Peak RU/s").count(), 0);
  await field(embed, "Storage (GB)").fill("100");
  const link = embed.getByRole("link", { name: "Open in RU Scope" });
  await eventually(async () => assert.equal(shipping.contentOf(await link.getAttribute("href")).scenario.resources[0].storageGb, 100));
  const [app] = await Promise.all([page.context().waitForEvent("page"), link.click()]);
  // $525.60 + 100 GB × $0.25.
  await expectHeadline(app, /^\$551 a month/);
  assert.equal(await app.getByRole("tab", { selected: true }).innerText(), "Storage");
});

test("attributes, typing and the scenario property each update the result and send a report", async (t) => {
  const listener = "<script>units = []; addEventListener('report', ({ detail }) => units.push(detail.hourly.meterUnits[0]))</script>";
  const { page, embed } = await open(t, listener + steady());
  await expectHeadline(embed, STEADY);
  await set(embed, "peak-rus", "8000");
  await expectHeadline(embed, AT_8000);
  await field(embed, "Peak RU/s").fill("6000");
  await expectHeadline(embed, STEADY);
  await embed.evaluate((it, given) => {
    it.getAttributeNames().forEach((name) => it.removeAttribute(name));
    it.scenario = given;
  }, scenario({ workload: shipping.trace([200, 6000]) }));
  await expectHeadline(embed, TWO_HOURS);
  assert.deepEqual([...new Set(await page.evaluate("units"))], [90, 120, 15]);
  assert.equal(await embed.evaluate((it) => it.report.meterUnits), 105);
});

test("each attribute reaches the bill", async (t) => {
  const { embed } = await open(t, steady());
  await expectHeadline(embed, STEADY);
  // Meter units in the first hour, a Monday's midnight.
  const cases = [
    ['mode="manual" rus="7k"', 70],
    ['shape="office-hours" base-rus="2,000"', 30],
    ['shape="office-hours" base-rus="0" max-rus="40000"', 60],
    ['hourly-rus="3000 6000"', 45],
    ['shape="steady" regions="eastus2 westus2"', 180],
    ['shape="steady" regions="eastus2 westus2" multi-write', 120],
    ['shape="steady" free-tier', 75],
    // The hot one of two partitions needs 4,500 and the other 1,500.
    ['shape="steady" partitions="2" hot-share="75%"', 90],
    ['shape="steady" partitions="2" hot-share="0.75" dynamic-scaling="false"', 135],
  ];
  for (const [attributes, units] of cases) {
    const report = await embed.evaluate((_, html) => {
      const added = document.createRange().createContextualFragment(html).firstChild;
      document.body.prepend(added);
      return new Promise((resolve) => added.addEventListener("report", ({ detail }) => resolve(detail)));
    }, `<ru-scope ${attributes}></ru-scope>`);
    assert.equal(report.hourly.meterUnits[0], units, attributes);
  }
});

test("attributes choose what a view is asked, and where its link leads", async (t) => {
  const cases = [
    // 30% of $525.60.
    ['view="reserve" years="3" size-on="today"', /save \$158 a month/],
    ['view="change" partitions="1" target-rus="20000"', /2 × 50%/],
    ['site-url="https://example.com/calculator/"', STEADY],
  ];
  const { page } = await open(t, cases.map(([attributes]) => steady(attributes)).join(""));
  const embeds = await page.locator("ru-scope").all();
  for (const [at, embed] of embeds.entries()) {
    await embed.scrollIntoViewIfNeeded();
    await expectText(card(embed), cases[at][1]);
  }
  await embeds[2].locator("a[href^='https://example.com/calculator/#v2.']").waitFor();
});

test("a scenario property set before the script arrives is used", async (t) => {
  const early = `<ru-scope id="early"></ru-scope><script>early.scenario = ${JSON.stringify(scenario())}</script>`;
  await expectHeadline((await open(t, early)).embed, TWO_HOURS);
});

test("a read-only embed has nothing that changes the scenario, in any view", async (t) => {
  const { embed } = await open(t, steady("readonly"));
  await expectHeadline(embed, STEADY);
  const editors = embed.locator("input, select, textarea").or(embed.getByRole("button", { name: /Apply|Draw/ }));
  for (const view of VIEWS) {
    const before = await card(embed).innerText();
    await set(embed, "view", view);
    if (view !== "bill") await eventually(async () => assert.notEqual(await card(embed).innerText(), before));
    assert.equal(await editors.count(), 0, view);
  }
  await set(embed, "readonly", "false");
  await field(embed, "Max RU/s").waitFor();
});

test("the theme follows the reader's unless it is set", async (t) => {
  const { page, embed } = await open(t, steady(), { colorScheme: "dark" });
  const expectDark = (isDark) =>
    eventually(async () => {
      const colour = await card(embed).evaluate((it) => getComputedStyle(it).backgroundColor);
      assert.equal(Number(/\d+/.exec(colour)) < 128, isDark);
    });
  await expectDark(true);
  await page.emulateMedia({ colorScheme: "light" });
  await expectDark(false);
  await set(embed, "theme", "dark");
  await expectDark(true);
  await page.emulateMedia({ colorScheme: "dark" });
  await set(embed, "theme", "light");
  await expectDark(false);
});

test("a bad attribute is a message in place, which spares other embeds and goes when it is put right", async (t) => {
  const { page, embed } = await open(t, `<ru-scope shape="steady" class="wide" data-id="1"></ru-scope>${steady()}`);
  const cases = [
    ["view", "bil", /view is “bil”; expected one of bill, compare/],
    ["peak-rus", "<b>lots</b>", /peak-rus is “<b>lots<\/b>”; expected a number/],
    ["max-rus", "4500", /4,?500/],
    ["max-ru", "4000", /no attribute “max-ru”/],
    ["regions", "atlantis", /atlantis/],
    ["scenario", "{", /not JSON/],
    ["scenario", JSON.stringify(scenario({}, { version: 3 })), /version 3/],
  ];
  for (const [name, value, message] of cases) {
    await set(embed, name, value);
    await expectAlert(embed, message);
    assert.equal(await embed.getByTestId("headline").count(), 0);
    await embed.evaluate((it, attribute) => it.removeAttribute(attribute), name);
    await expectHeadline(embed, STEADY);
  }
  await expectHeadline(page.locator("ru-scope").last(), STEADY);
});

test("an embed that is moved keeps what was typed, and one removed and added again starts afresh", async (t) => {
  const { page, embed } = await open(t, steady());
  await field(embed, "Peak RU/s").fill("8000");
  await expectHeadline(embed, AT_8000);
  const element = await embed.elementHandle();
  await element.evaluate((it) => document.body.prepend(it));
  await expectHeadline(embed, AT_8000);

  for (let round = 0; round < 3; round++) {
    await element.evaluate((it) => it.remove());
    await page.evaluate((it) => document.body.append(it), element);
    await expectHeadline(embed, STEADY);
    await field(embed, "Peak RU/s").fill("8000");
    await expectHeadline(embed, AT_8000);
  }
});

test("an embed works under a strict policy, and neither reads nor writes the host's address or storage", async (t) => {
  const { origin } = new URL(site.url);
  const policy = `default-src 'none'; img-src data:; script-src ${origin} 'wasm-unsafe-eval'; connect-src ${origin}`;
  const host = await hostPage(SCRIPT + steady(), { headers: { "Content-Security-Policy": policy } });
  const url = `${host}?peak-rus=1000#${shipping.fragmentOf({ scenario: scenario() })}`;
  const profile = await openProfile(t);
  await profile.addInitScript(() => {
    window.touched = [];
    const watch = (owner, name) => Object.defineProperty(owner, name, { get: () => window.touched.push(name) });
    for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches", "history"]) watch(window, name);
    watch(navigator, "serviceWorker");
  });
  const page = await openTab(profile, url);
  await expectHeadline(page, STEADY);
  await field(page, "Peak RU/s").fill("8000");
  await expectHeadline(page, AT_8000);
  await page.locator("a[href*='#v2.']").waitFor();
  assert.deepEqual([page.url(), await page.evaluate("touched"), await profile.cookies()], [url, [], []]);
});

test("an embed whose wasm cannot be fetched says so", async (t) => {
  const profile = await openProfile(t);
  await profile.route("**/app.wasm", (route) => route.abort());
  await expectAlert(await openTab(profile, await hostPage(SCRIPT + steady())), /calculator could not load/);
});

test("a frame works in a page that allows no script, from attributes in its address", async (t) => {
  // A frame needs no header from the site.
  const { url } = await serveSite();
  const frames = ["?shape=steady&peak-rus=8000&onclick=x", "?view=bil", "#v2.AAAA"];
  const body = frames.map((rest) => `<iframe width="600" height="250" src="${url}embed.html${rest}"></iframe>`).join("");
  const page = await openPage(t, await hostPage(body, { headers: { "Content-Security-Policy": "script-src 'none'" } }));
  const [good, bad, damaged] = frames.map((_, at) => page.locator("iframe").nth(at).contentFrame());
  await expectHeadline(good, AT_8000);
  assert.equal(await good.locator("ru-scope").getAttribute("onclick"), null);
  await field(good, "Peak RU/s").fill("6000");
  await expectHeadline(good, STEADY);
  await expectAlert(bad, /view is “bil”/);
  await expectAlert(damaged, /link is damaged/);
});

test("the resource and months attributes choose the container and the look-ahead", async (t) => {
  const resources = [scenario().resources[0], scenario({ name: "archive", storageGrowthGbPerMonth: 100 }).resources[0]];
  const { embed } = await open(t, `<ru-scope view="storage" resource="archive" scenario='${JSON.stringify(scenario({}, { resources }))}'></ru-scope>`);
  // A max of 10,000 holds 1,000 GB, which takes ten months.
  const raise = /storage raises the setting from 10,000/;
  await expectText(embed.locator(".answer"), raise);
  await set(embed, "months", "6");
  await eventually(async () => assert.doesNotMatch(await embed.locator(".answer").innerText(), raise));
});

test("Open in RU Scope carries more samples than a shared link does, and beyond that offers a file", async (t) => {
  const { page, embed } = await open(t, steady());
  const show = (hours) => {
    const seconds = Array.from({ length: hours * 3600 }, (_, at) => (at % 7200 < 60 ? 6000 : 200));
    const large = scenario({ workload: shipping.trace(seconds, 1) });
    return embed.evaluate((it, content) => {
      for (const name of it.getAttributeNames()) it.removeAttribute(name);
      it.scenario = JSON.parse(content);
    }, JSON.stringify(large));
  };
  await show(30);
  await expectHeadline(embed, TWO_HOURS);
  await expectHeadline(await openPage(t, await embed.getByRole("link", { name: "Open in RU Scope", disabled: false }).getAttribute("href")), TWO_HOURS);
  await show(140);
  const { bytes } = await shipping.download(page, "Too large for a link: save as a file", embed);
  const app = await openPage(t, site.url);
  await shipping.openFile(app, bytes.toString());
  await expectHeadline(app, TWO_HOURS);
});
