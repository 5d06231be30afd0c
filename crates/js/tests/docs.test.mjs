// The reference pages, against the package that they describe.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertMatches, examples, project, read, ruscope } from "./support.mjs";

const missing = (page, texts) => texts.filter((text) => !read(page).includes(text));

test("the API page's examples give the values in their comments", async (t) => {
  const source = examples("docs/api.md", "js").join("\n");
  const recording = source.replace(/^\s*(.+); \/\/ → (.+)$/gm, "shown.push([$1, $2]);");
  const file = join(project(t), "examples.mjs");
  writeFileSync(file, `export const shown = [];\n${recording}`);
  const { shown } = await import(pathToFileURL(file));
  assert.equal(shown.length, source.match(/→/g).length);
  for (const [actual, expected] of shown) assertMatches(actual, expected);
});

test("the API page names every export", () => {
  assert.deepEqual(missing("docs/api.md", Object.keys(ruscope).map((name) => `${name}(`)), []);
});

test("the scenario page's examples come to the meter units that it states", () => {
  const reports = examples("docs/scenario.md", "json").map((text) => ruscope.evaluate(JSON.parse(text)));
  const stated = [...read("docs/scenario.md").matchAll(/\*\*([\d,]+) meter units\*\*/g)];
  assertMatches(reports, stated.map(([, units]) => ({ meterUnits: Number(units.replaceAll(",", "")) })));
});

test("the scenario page names every field", () => {
  const fields = new Set();
  JSON.parse(read("dist/package/scenario.schema.json"), (key, value) => {
    if (key === "properties") Object.keys(value).forEach((field) => fields.add(`\`${field}\``));
    return value;
  });
  assert.ok(fields.has("`stepSeconds`"));
  assert.deepEqual(missing("docs/scenario.md", [...fields]), []);
});

test("the rules page has each rule's source and assumption", () => {
  const rows = read("docs/rules.md").split("\n");
  for (const { id, url, date, assumption } of ruscope.rules()) {
    const row = rows.find((row) => row.startsWith(url ? `| [\`${id}\`](${url}) ${date} |` : `\`${id}\` ${date}.`));
    assert.ok(row?.includes(assumption ?? ""), id);
  }
});
