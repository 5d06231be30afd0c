// `importUsage`, through the built package. All data here is synthetic.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { evaluate, importUsage, init } from "../../../dist/package/index.js";

await init();

const ANSWERS = { region: "eastus2", mode: "autoscale", rus: 10_000 };
// Microsoft's example: 6,000 RU/s and then the floor of 1,000, at 1.5 meter units for 100 RU/s.
const USAGE = "time,Normalized RU Consumption (Max)\n2026-06-01T00:00Z,60\n2026-06-01T01:00Z,2\n";
const METER_UNITS = 105;

const encode = (text) => new TextEncoder().encode(text);
const file = (text) => ({ name: "usage.csv", bytes: encode(text) });

test("bytes, a web stream and a Node stream give the same bill", async () => {
  const bytes = encode(USAGE);
  const sources = [
    { bytes },
    { bytes: bytes.buffer },
    { bytes: Buffer.from(`skipped${USAGE}`).subarray("skipped".length) },
    { stream: new Blob([bytes]).stream() },
    { stream: Readable.from([...USAGE].map(encode)) },
  ];
  for (const source of sources) {
    const { scenario, notes } = await importUsage([{ name: "usage.csv", ...source }], ANSWERS);
    assert.equal(evaluate(JSON.parse(JSON.stringify(scenario))).meterUnits, METER_UNITS);
    assert.match(notes.map((note) => note.text).join(), /under a week/);
  }
});

test("questions are answered in turn without the file, and a bad answer can be given again", async () => {
  const first = await importUsage([{ name: "usage.csv", stream: new Blob([USAGE]).stream() }]);
  assert.deepEqual(first.questions.map(({ key }) => key), ["region", "mode", "rus"]);
  const second = await first.resume({ region: "eastus2", mode: "autoscale" });
  assert.deepEqual(second.questions.map(({ key, resource }) => [key, resource]), [["rus", "imported"]]);
  await assert.rejects(second.resume({ resources: { imported: { rus: 4_500 } } }), { field: "resources.imported.rus" });
  const { scenario } = await second.resume({ resources: { imported: { rus: 10_000 } } });
  assert.equal(evaluate(scenario).meterUnits, METER_UNITS);
});

test("a base is updated and is not itself changed", async () => {
  const { scenario: base } = await importUsage([file(USAGE)], ANSWERS);
  const before = structuredClone(base);
  const { scenario } = await importUsage([file(USAGE.replace(",60", ",80"))], {}, { base });
  assert.equal(evaluate(scenario).meterUnits, 135);
  assert.deepEqual(base, before);
});

test("a file of the same name is kept beside the first, and either can be removed", async () => {
  const { scenario: first } = await importUsage([file(USAGE)], ANSWERS);
  const saved = JSON.parse(JSON.stringify(first));
  const { scenario: base } = await importUsage([file(USAGE.replace(",60", ",80"))], {}, { base: saved });
  assert.deepEqual(base.imports.files.map(({ name }) => name), ["usage.csv", "usage.csv"]);
  assert.deepEqual((await importUsage([], {}, { base, remove: [1] })).scenario, first);
  assert.equal(evaluate((await importUsage([], {}, { base, remove: [0] })).scenario).meterUnits, 135);
  for (const remove of [[2], [-1], 0]) await assert.rejects(importUsage([], {}, { base, remove }), { field: "remove" });
});

test("a refused file names its place, and the importer stays usable", async () => {
  await assert.rejects(importUsage([file(`${USAGE}2026-06-01T02:00Z,n/a\n`)], ANSWERS), {
    file: "usage.csv",
    line: 4,
    column: 2,
    message: /^usage\.csv, line 4, column "Normalized RU Consumption \(Max\)": found "n\/a", expected a number/,
  });
  assert.equal(evaluate((await importUsage([file(USAGE)], ANSWERS)).scenario).meterUnits, METER_UNITS);
});

test("a bad argument names its field", async () => {
  const cases = [
    [[[]], "files"],
    [[[{ name: "usage.csv", bytes: USAGE }]], "files[0].bytes"],
    [[[file(USAGE)], { ...ANSWERS, regoin: "eastus2" }], "regoin"],
    [[[file(USAGE)], { ...ANSWERS, dateOrder: "ymd" }], "dateOrder"],
    [[[file(USAGE)], ANSWERS, { onprogress() {} }], "onprogress"],
  ];
  for (const [parameters, field] of cases) await assert.rejects(importUsage(...parameters), { field });
});

test("a file past the size limit is refused before it is read", async () => {
  const stream = { [Symbol.asyncIterator]: () => assert.fail("the stream was opened") };
  await assert.rejects(importUsage([{ name: "huge.csv", stream, size: 9 * 2 ** 30 }]), /more than 8 GB/);
});

test("progress runs up to the file's size, and an abort stops the reading", async () => {
  const long = file(USAGE + "\n".repeat(1_000_000));
  const seen = [];
  await importUsage([long], ANSWERS, { onProgress: (progress) => seen.push(progress) });
  assert.ok(seen.length > 1);
  assert.deepEqual(seen.at(-1), { file: "usage.csv", loaded: long.bytes.length, total: long.bytes.length });

  const controller = new AbortController();
  let calls = 0;
  const onProgress = () => controller.abort(new Error(`stopped at call ${++calls}`));
  await assert.rejects(importUsage([long], ANSWERS, { signal: controller.signal, onProgress }), /call 1/);
  assert.equal(calls, 1);
});

test("an abort ends the wait for a silent stream and cancels it", async () => {
  const controller = new AbortController();
  let isCancelled = false;
  const source = { pull: () => controller.abort(), cancel: () => void (isCancelled = true) };
  const stream = new ReadableStream(source, { highWaterMark: 0 });
  const importing = importUsage([{ name: "slow.csv", stream }], ANSWERS, { signal: controller.signal });
  await assert.rejects(importing, { name: "AbortError" });
  assert.ok(isCancelled);
});

/** Two accounts, `east` and `west`, on 1,000 and 2,000 manual RU/s. */
const ARCHIVE = { name: "all.zip", bytes: readFileSync(new URL("../../import/tests/fixtures/archives/info-zip.zip", import.meta.url)) };
const settings = (estate) => estate.accounts.map(({ account, resources }) => [account.name, ...resources.map(({ rus }) => rus)]);

test("one account, gzipped, is both a scenario and an estate, and either is a base", async () => {
  const { scenario, estate } = await importUsage([{ name: "usage.csv.gz", bytes: gzipSync(USAGE) }], ANSWERS);
  assert.equal(evaluate(scenario).meterUnits, METER_UNITS);
  assert.deepEqual(estate, { version: 1, accounts: [scenario] });
  const later = [file(USAGE.replace(",60", ",80"))];
  assert.deepEqual(await importUsage(later, {}, { base: estate }), await importUsage(later, {}, { base: scenario }));
});

test("a zip of two accounts gives an estate, with progress through each stage", async () => {
  const seen = [];
  const result = await importUsage([ARCHIVE], {}, { onProgress: (progress) => seen.push(progress) });
  assert.deepEqual(settings(result.estate), [["east", 1000], ["west", 2000]]);
  assert.ok(!("scenario" in result));
  assert.deepEqual([...new Set(seen.map(({ stage }) => stage))], [undefined, "unpacking", "accounts"]);
  const { loaded, total } = seen.findLast(({ stage }) => stage === "unpacking");
  assert.ok(total > 0 && loaded === total);
});

test("answers and removals name their account, and the shared reservation stays", async () => {
  const base = { ...(await importUsage([ARCHIVE])).estate, reservation: [{ years: 1, rus: 500 }] };
  const carts = file("time,container,RU/s\n2026-06-01T00:00Z,carts,60\n2026-06-01T01:00Z,carts,20\n");
  const first = await importUsage([carts], {}, { base });
  assert.deepEqual(first.questions.map(({ key, resource }) => [key, resource]), [["account", "usage.csv"]]);
  const second = await first.resume({ resources: { "usage.csv": { account: "west" } } });
  assert.deepEqual(second.questions.map(({ key, account }) => [key, account]), [["mode", "west"], ["rus", "west"]]);
  const third = await second.resume({ accounts: { west: { resources: { carts: { mode: "manual" } } } } });
  const { estate } = await third.resume({ accounts: { west: { resources: { carts: { rus: 700 } } } } });
  assert.deepEqual(settings(estate)[1].toSorted(), [2000, 700, "west"]);
  assert.deepEqual(estate.reservation, base.reservation);

  assert.deepEqual((await importUsage([], {}, { base: estate, remove: [{ account: "west", file: 2 }] })).estate, base);
  assert.equal((await importUsage([], {}, { base, remove: [{ account: 0 }] })).scenario.account.name, "west");
  for (const it of [0, { account: "north" }, { account: 0, fiel: 1 }]) {
    await assert.rejects(importUsage([], {}, { base, remove: [it] }), { field: "remove" });
  }
});

test("a damaged file in a folder gets a note", async () => {
  const files = [file(USAGE), { name: "exports/notes.json", bytes: encode("{"), inFolder: true }];
  const { scenario, notes } = await importUsage(files, ANSWERS);
  assert.equal(evaluate(scenario).meterUnits, METER_UNITS);
  assert.equal(notes.find(({ text }) => text.includes("left out")).file, "exports/notes.json");
});
