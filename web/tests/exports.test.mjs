// Results taken out of the page: CSV, pictures and print.

import assert from "node:assert/strict";
import { test } from "node:test";
import { enter, openExample, startPrinting } from "./page.mjs";
import { WELCOME, download, expectText, fragmentOf, press, scenario } from "./shipping.mjs";
import { eventually, expectHeadline, openPage, openProfile, openTab, serveSite } from "./support.mjs";

const site = await serveSite();

async function hourlyBill(t, content, options) {
  const page = await openPage(t, `${site.url}#${fragmentOf({ scenario: content })}`, options);
  await press(page, "Export");
  const { name, bytes } = await download(page, "Hourly bill as CSV");
  assert.equal(name, "hourly-bill.csv");
  assert.deepEqual([...bytes.subarray(0, 3)], [0xef, 0xbb, 0xbf]);
  return bytes.subarray(3).toString().trimEnd().split(/\r?\n/);
}

test("the hourly bill is a CSV with plain numbers, whatever the locale", async (t) => {
  const lines = await hourlyBill(t, scenario(), { locale: "de-DE" });
  assert.deepEqual(lines.map((line) => line.replaceAll('"', "")), [
    "Hour (UTC),Meter units,Throughput before reservations (USD),payroll billed RU/s",
    "2026-06-01T00:00:00Z,90,0.72,6000",
    "2026-06-01T01:00:00Z,15,0.12,1000",
    "Total of 2 hours,105,0.84,",
    "A month: payroll, autoscale in East US 2,,306.6,",
    "A month: Total,38325,306.6,",
  ]);
});

test("a typed week has weekdays, serverless has its RU, and the rows add up to the month on screen", async (t) => {
  const workload = { kind: "pattern", shape: "steady", peakRus: 1000, meanToPeak: 0.5 };
  const lines = await hourlyBill(t, scenario({ mode: "serverless", rus: undefined, storageGb: 40, workload }));
  const rows = lines.map((line) => line.replaceAll('"', "").split(","));
  assert.equal(rows[0][3], "payroll consumed RU");
  // 500 RU/s for 3,600 seconds, at $0.25 a million.
  assert.deepEqual([rows[1], rows[168]], [["Week 1 Mon 00:00", "0", "0.45", "1800000"], ["Week 1 Sun 23:00", "0", "0.45", "1800000"]]);
  // $0.45 × 168, $0.45 × 730, and 40 GB × $0.25.
  assert.deepEqual(rows.slice(169).map((row) => row.at(-2)), ["75.6", "328.5", "10", "338.5"]);
});

test("the advice is in cents, with its total", async (t) => {
  const page = await openPage(t, site.url);
  await openExample(page, "A shop with five containers");
  const together = /Together: \$([\d,.]+) a month saved/.exec(await page.getByRole("tabpanel").innerText())[1];
  const { bytes } = await download(page, "Export CSV");
  const rows = bytes.toString().trimEnd().split("\r\n").slice(1).map((line) => line.split(","));
  for (const sum of rows.flatMap((row) => [row[3], row[7]])) assert.match(sum, /^(-?\d+(\.\d\d?)?)?$/);
  const savings = rows.map((row) => Number(row[7]));
  assert.equal(savings.pop(), Number(together.replaceAll(",", "")));
  assert.ok(Math.abs(savings.reduce((sum, saving) => sum + saving) - together.replaceAll(",", "")) < 0.03);
});

test("a saved chart names its container, whatever characters the name has", async (t) => {
  const svgText = async (page) => {
    const { bytes } = await download(page, "SVG");
    const read = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement.textContent;
    return page.evaluate(read, bytes.toString());
  };
  const open = (content) => openPage(t, `${site.url}#${fragmentOf({ scenario: content, view: "storage" })}`);
  const alone = await open(scenario({ name: "pay\uffffroll" }));
  await enter(alone, { "Name of this work": "Q\u0001one" });
  assert.match(await svgText(alone), /For pay\ufffdroll in Q\ufffdone\./);
  const two = await open(scenario({}, { resources: ["first", "second"].map((name) => scenario({ name }).resources[0]) }));
  await enter(two, { Container: "second" });
  assert.match(await svgText(two), /^\s*second: /);
});

test("names that look like formulas stay text", async (t) => {
  const names = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", 'a",=1;b', "Zürich"];
  const resources = names.map((name) => scenario({ name }).resources[0]);
  const [headings] = await hourlyBill(t, scenario({}, { resources }));
  const cells = ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "' =1", 'a"",=1;b', "Zürich"];
  assert.equal(headings.split('(USD)",')[1], cells.map((cell) => `"${cell} billed RU/s"`).join());
});

test("every chart in every view saves as SVG with its title and legend", async (t) => {
  for (const view of ["Bill", "Compare", "Reserve", "Storage", "Partitions", "Change"]) {
    // Chromium drops a page's eleventh download in quick succession.
    const page = await openPage(t, site.url, { colorScheme: "dark" });
    await page.getByRole("tab", { name: view }).click();
    const figures = page.getByRole("tabpanel", { name: view }).locator("figure");
    await figures.first().waitFor();
    for (const figure of await figures.all()) {
      const { name, bytes } = await download(page, "SVG", figure);
      assert.match(name, /^[a-z0-9-]+\.svg$/);
      const texts = await page.evaluate((svg) => {
        const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
        return [...parsed.querySelectorAll("text, parsererror")].map((it) => it.textContent.trim());
      }, bytes.toString());
      const expected = await figure.locator("figcaption b, .legend > *").allInnerTexts();
      assert.deepEqual(texts.slice(0, expected.length), expected.map((text) => text.trim()));
      assert.match(texts[expected.length], /^RU Scope\. List prices as of/);
    }
  }
});

test("the PNG is the SVG at twice the size", async (t) => {
  const page = await openPage(t, site.url);
  const [svg, png] = [await download(page, "SVG"), await download(page, "PNG")];
  assert.equal(png.name, "demand-and-what-is-billed.png");
  assert.match(svg.bytes.toString(), /Demand and what is billed.*Demand.*Billed.*Floor 3,000.*Max 30,000/s);
  const [width, height] = [/width="(\d+)"/, /height="(\d+)"/].map((size) => 2 * size.exec(svg.bytes)[1]);
  assert.deepEqual([png.bytes.readUInt32BE(16), png.bytes.readUInt32BE(20)], [width, height]);

  const pixels = async ([type, base64, ...size]) => {
    const image = Object.assign(new Image(), { src: `data:image/${type};base64,${base64}` });
    await image.decode();
    const context = new OffscreenCanvas(...size).getContext("2d");
    context.drawImage(image, 0, 0, ...size);
    return context.getImageData(0, 0, ...size).data.reduce((sum, value) => sum + 255 - value, 0);
  };
  const ink = (type, { bytes }) => page.evaluate(pixels, [type, bytes.toString("base64"), width, height]);
  const [inPng, inSvg] = [await ink("png", png), await ink("svg+xml", svg)];
  assert.ok(inSvg > 0 && Math.abs(inPng / inSvg - 1) < 0.02, `${inPng} against ${inSvg}`);
});

test("print has the answer, what it assumes, the charts and the bill, on white and without controls", async (t) => {
  const profile = await openProfile(t, { colorScheme: "dark" });
  await profile.addInitScript(() => (window.print = () => (window.hasPrinted = !document.querySelector("dialog[open]"))));
  const page = await openTab(profile, site.url);
  await press(page, "Export");
  await press(page, "Print this view");
  await eventually(async () => assert.equal(await page.evaluate("window.hasPrinted"), true));

  await startPrinting(page);
  await expectHeadline(page, WELCOME);
  await expectText(page.locator("body"), /Demand and what is billed.*Total.*\$1,138\.74.*orders\s+autoscale 30,000\s+Office hours, 6,000 to 30,000 RU\/s\s+200 GB.*East US 2.*List prices as of/s);
  assert.equal(await page.locator("input:visible, select:visible, [role=tab]:visible, header button:visible").count(), 0);
  await eventually(async () => {
    const colour = await page.getByTestId("headline").evaluate((it) => getComputedStyle(it).color);
    assert.ok(Number(/\d+/.exec(colour)) < 100, colour);
  });
  const pages = (await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g);
  assert.ok(pages.length <= 2, `${pages.length} pages`);
});
