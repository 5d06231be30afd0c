// Several accounts through the package, and the plan's script against a stand-in for `az`.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertMatches, project, ruscope } from "./support.mjs";

const account = (name, shape, container = "orders") => ({
  version: 1,
  account: { name, resourceGroup: "group", subscription: `sub-${name}`, regions: [{ name: "eastus2" }] },
  resources: [
    {
      name: container,
      database: "shop",
      mode: "manual",
      rus: 10000,
      existing: { partitions: 1 },
      workload: { kind: "pattern", shape, peakRus: 5000 },
    },
  ],
});

const AWKWARD = "it's $(echo x) `y`";
const estate = { version: 1, accounts: [account("east", "steady"), account("west", "officeHours", AWKWARD)] };

test("a handle takes its own plan, and keeps what each account was imported from", (t) => {
  const imports = { files: [], record: "{}" };
  const handle = ruscope.load({ ...estate, accounts: [estate.accounts[0], { ...estate.accounts[1], imports }] });
  t.after(() => handle.free());
  const plan = handle.compare();
  handle.apply(plan.change);
  assertMatches(handle.totals().monthly.total, 2 * 584 - plan.monthlySaving);
  assert.deepEqual(handle.compare().change.settings, []);
  assert.deepEqual(handle.estate().accounts.map((it) => it.imports), [undefined, imports]);
});

test("a bad value names its path, and leaves the handle as it was", (t) => {
  const handle = ruscope.load(estate);
  t.after(() => handle.free());
  assert.throws(() => handle.set({ account: "west", mode: "manual", rus: 450 }), { field: "accounts[1].resources[0].rus" });
  assert.throws(() => handle.set({ account: "north", mode: "manual", rus: 400 }), { field: "settings[0].account" });
  assert.throws(() => handle.download("zsh"), { field: "format" });
  assert.throws(() => ruscope.totals({ ...estate, reservation: { years: 2, rus: 100 } }), { field: "reservation.years" });
  assertMatches(handle.totals().monthly.total, 2 * 584);
});

/** Runs the script with an `az` that only records its arguments, and fails on a `failing` one. */
function runner(t) {
  const folder = project(t);
  const [script, log] = [join(folder, "plan.sh"), join(folder, "log")];
  writeFileSync(script, ruscope.download(estate, "bash"));
  const az = 'az() { (IFS="|"; echo "$*") >> "$LOG"; [[ "$*" != *"$FAILING"* ]]; }; export -f az; bash "$0" "$1"';
  return (action, failing = "nothing") => {
    writeFileSync(log, "");
    const { status } = spawnSync("bash", ["-c", az, script, action], { env: { ...process.env, LOG: log, FAILING: failing } });
    const calls = readFileSync(log, "utf8").split("\n").filter((line) => line && !line.includes("|show|"));
    rmSync(log);
    return { status, calls };
  };
}

const call = (verb, name, container, last) =>
  `cosmosdb|sql|container|throughput|${verb}|--resource-group=group|--account-name=${name}|--database-name=shop|` +
  `--name=${container}|${last}|--subscription=sub-${name}`;

test("the script applies the plan and rolls it back", { skip: process.platform === "win32" }, (t) => {
  const run = runner(t);
  const applied = [
    call("update", "east", "orders", "--throughput|6000"),
    call("migrate", "west", AWKWARD, "--throughput-type|autoscale"),
    call("update", "west", AWKWARD, "--max-throughput|6000"),
  ];
  const rolledBack = [
    call("migrate", "west", AWKWARD, "--throughput-type|manual"),
    call("update", "west", AWKWARD, "--throughput|10000"),
    call("update", "east", "orders", "--throughput|10000"),
  ];
  assert.deepEqual(run(""), { status: 2, calls: [] });
  assert.deepEqual(run("apply"), { status: 0, calls: applied });
  assert.deepEqual(run("rollback"), { status: 0, calls: rolledBack });
  assert.deepEqual(run("apply", "migrate"), { status: 1, calls: applied.slice(0, 2) });
  assert.deepEqual(run("rollback", "migrate"), { status: 1, calls: rolledBack });
});
