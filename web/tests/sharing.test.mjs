// Links, and the snippets that the Share dialog gives.

import assert from "node:assert/strict";
import { test } from "node:test";
import { card, enter, panel, showView, unfold } from "./page.mjs";
import * as shipping from "./shipping.mjs";
import { eventually, expectHeadline, openPage, openProfile, openTab, serveSite } from "./support.mjs";

const { TWO_HOURS, WELCOME, WITH_GB, contentOf, expectAlert, expectSaved, expectText, fragmentOf } = shipping;
const { hostPage, openFile, press, scenario, setStorage, snippet, trace } = shipping;

const site = await serveSite({ path: "/ruscope/", ...shipping.OPEN_TO_ALL });
const linkTo = (content) => `${site.url}#${fragmentOf({ scenario: content })}`;

async function share(t, content, headline, options) {
  const page = await openPage(t, site.url, options);
  await openFile(page, content);
  await expectHeadline(page, headline);
  await press(page, "Share");
  return page;
}

test("the link, the embed, the frame and the README snippet each show the scenario in its view", async (t) => {
  const name = `it's <b>"ours" &amp; safe`;
  const page = await share(t, scenario({ name }), TWO_HOURS, { permissions: ["clipboard-read", "clipboard-write"] });
  await press(page, "Close");
  const chart = await shipping.download(page, "SVG");
  await page.getByRole("tab", { name: "Reserve" }).click();
  await press(page, "Share");
  await page.getByLabel("Include names").check();
  await eventually(async () => assert.equal(contentOf(await snippet(page, "Link")).scenario.resources[0].name, name));
  const [link, embed, frame, markdown] = await Promise.all(["Link", "Embed", "Frame", "Markdown"].map((it) => snippet(page, it)));
  await press(page.getByRole("dialog"), "Copy");
  await eventually(async () => assert.equal(await page.evaluate(() => navigator.clipboard.readText()), link));

  const [, image, target] = /^\[!\[[^\]]+\]\((\S+)\)\]\((\S+)\)$/.exec(markdown);
  const readme = await hostPage(`<a href="${target}"><img src="${image}"></a>`, { files: { [image]: chart.bytes } });
  const reader = await openPage(t, readme);
  assert.ok(await reader.locator("img").evaluate((it) => it.naturalWidth > 600));
  await reader.locator("img").click();

  const embedded = await openPage(t, await hostPage(embed));
  const framed = (await openPage(t, await hostPage(frame))).frameLocator("iframe");
  for (const shown of [await openPage(t, link), reader, embedded, framed]) {
    await expectHeadline(shown, TWO_HOURS);
    await shown.getByText(/^Best size/).waitFor();
  }
  assert.equal(JSON.parse(await embedded.locator("ru-scope").getAttribute("scenario")).scenario.resources[0].name, name);
});

test("a link and its embeds keep the container, its planned change, the look-ahead, the bulk load and applied advice", async (t) => {
  const hot = { kind: "pattern", shape: "steady", peakRus: 16000, hot: { share: 0.9 } };
  const resources = [scenario({ name: "calm" }), scenario({ name: "tenants", mode: "manual", rus: 20000, storageGb: 200, workload: hot })];
  const page = await share(t, scenario({}, { resources: resources.map((it) => it.resources[0]) }), /2 resources/);
  await press(page, "Close");
  await showView(page, "Compare");
  await press(card(page, "Manual"), "Apply");
  await showView(page, "Storage");
  await press(page, "5 years");
  await showView(page, "Change");
  await enter(page, { Container: "tenants", "New RU/s": 30000 });
  await unfold(page, "loading a new container");
  await enter(page, { "Data to load (GB)": 432 });
  await showView(page, "Partitions");
  await press(page, "Share");
  const [link, embed, frame] = await Promise.all(["Link", "Embed", "Frame"].map((it) => snippet(page, it)));

  const reader = await openPage(t, link);
  const framed = (await openPage(t, await hostPage(frame))).frameLocator("iframe");
  for (const shown of [reader, await openPage(t, await hostPage(embed)), framed]) {
    await expectText(shown.locator(".answer"), /^resource-2: Hot partition/);
  }
  await showView(reader, "Change");
  assert.deepEqual(await Promise.all(["New RU/s", "Data to load (GB)"].map((it) => shipping.field(reader, it).inputValue())), ["30000", "432"]);
  await showView(reader, "Storage");
  await expectText(panel(reader).getByRole("button", { pressed: true }), /5 years/);
  await showView(reader, "Compare");
  await expectText(panel(reader), /Make your changes in Azure/);
});

test("imported names and negotiated prices are in no snippet until they are ticked in", async (t) => {
  const account = { name: "contoso", resourceGroup: "treasury", regions: [{ name: "eastus2" }] };
  const prices = { discount: 0.25, regions: [{ name: "eastus2", manual: 0.0064 }] };
  // $306.60 × 0.8 × 0.75 = $183.96.
  const negotiated = /\$184 a month/;
  const page = await share(t, scenario({ database: "finance" }, { account, prices }), negotiated);
  // What was typed is kept as text too.
  await press(page, "Close");
  for (const summary of ["Name and kind", "Prices and currency"]) await unfold(page, summary);
  await enter(page, { "Name of this work": "merger", Name: "payroll", "100 RU/s an hour": "0.0064", "Storage, a GB-month": "secret" });
  await press(page, "Share");
  await expectText(page.getByRole("dialog"), /your reader will see other figures/);
  const NAMES = ["merger", "contoso", "treasury", "finance", "payroll"];
  const PRICES = ["0.25", "0.0064", "secret"];
  const expectRevealed = (expected) =>
    eventually(async () => {
      const links = await Promise.all(["Link", "Frame", "Markdown"].map((name) => snippet(page, name)));
      const texts = links.map((text) => JSON.stringify(contentOf(/#v2\.[\w-]+/.exec(text)[0])));
      for (const text of [...texts, await snippet(page, "Embed")]) {
        assert.deepEqual([...NAMES, ...PRICES].filter((secret) => text.includes(secret)), expected);
      }
    });
  await expectRevealed([]);
  await expectHeadline(await openPage(t, await snippet(page, "Link")), TWO_HOURS);
  await page.getByLabel("Include names").check();
  await expectRevealed(NAMES);
  await page.getByLabel("Include negotiated prices").check();
  await expectRevealed([...NAMES, ...PRICES]);
  await expectHeadline(await openPage(t, await snippet(page, "Link")), negotiated);
});

test("opening a link, or editing what it holds, leaves saved work as it was", async (t) => {
  const profile = await openProfile(t);
  const page = await openTab(profile, site.url);
  await setStorage(page, 400);
  await expectSaved(page, WITH_GB[400]);
  await page.goto(linkTo(scenario()));
  await expectHeadline(page, TWO_HOURS);
  await page.reload();
  await expectHeadline(page, TWO_HOURS);
  await expectHeadline(await openTab(profile, site.url), WITH_GB[400]);

  await shipping.field(page, "Storage (GB)").fill("40");
  await page.waitForURL(site.url);
  await page.reload();
  // $306.60 + 40 GB × $0.25.
  await expectHeadline(page, /\$317 a month/);
  await press(page, "Saved work");
  await page.getByRole("button", { name: /^orders: \$1,189/ }).click();
  await expectHeadline(page, WITH_GB[400]);
});

test("a link holds every sample, and opens with a full stop or a bracket after it", async (t) => {
  // Eight hours of seconds at 200 RU/s, with a minute of 6,000 in every other hour.
  const seconds = Array.from({ length: 8 * 3600 }, (_, at) => (at % 7200 < 60 ? 6000 : 200));
  const page = await share(t, scenario({ workload: trace(seconds, 1) }), TWO_HOURS);
  const link = await snippet(page, "Link");
  assert.equal(contentOf(link).scenario.resources[0].workload.stepSeconds, 1);
  for (const ending of [".", ")"]) await expectHeadline(await openPage(t, link + ending), TWO_HOURS);
});

test("a trace that is too large for a link is offered as a file", async (t) => {
  const seconds = Array.from({ length: 30 * 3600 }, (_, at) => (at % 7200 < 60 ? 6000 : 200));
  const page = await share(t, scenario({ workload: trace(seconds, 1) }), TWO_HOURS);
  await expectText(page.getByRole("dialog"), /too much data for a link/);
  const { bytes } = await shipping.download(page, "Save as a file");
  await share(t, bytes.toString(), TWO_HOURS);
});

test("a link that cannot be opened says why, and the page keeps what it had", async (t) => {
  const link = linkTo(scenario());
  const altered = link.slice(0, -20) + (link.at(-20) === "A" ? "B" : "A") + link.slice(-19);
  const cases = [
    [link.slice(0, -20), /link is damaged/],
    [link.replace("#v1.", "#v3."), /version 3 link/],
    [altered, /link is damaged/],
    [linkTo(scenario({ rus: 4500 })), /could not be opened.*resources\[0\]\.rus/],
    [`${site.url}#v1.`, /link is damaged/],
    [linkTo(scenario({ name: " ".repeat(17_000_000) })), /more than 16 MB/],
  ];
  const page = await openPage(t, cases[0][0]);
  await expectAlert(page, cases[0][1]);
  await expectHeadline(page, WELCOME);
  await setStorage(page, 400);
  for (const [url, message] of cases.slice(1)) {
    await page.goto(url);
    await expectAlert(page, message);
    await expectHeadline(page, WITH_GB[400]);
  }
  await expectSaved(page, WITH_GB[400]);
  for (const [url, message] of cases) {
    await page.goto("about:blank");
    await page.goto(url);
    await expectAlert(page, message);
    await expectHeadline(page, WITH_GB[400]);
  }
});

test("a frame says what its sender's page leaves out", async (t) => {
  const page = await openPage(t, site.url);
  await enter(page, { "Max RU/s": 40005 });
  await press(page, "Share");
  const framed = (await openPage(t, await hostPage(await snippet(page, "Frame")))).frameLocator("iframe");
  await expectText(framed.locator(".summary"), /Out of date. “Max RU\/s” is not valid/);
  await expectHeadline(framed, WELCOME);
});
