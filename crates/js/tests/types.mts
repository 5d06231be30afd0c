// Checked by types.test.mjs and never run. Each `@ts-expect-error` fails if its line compiles.

import { advise, evaluate, importUsage, limits, load, sizeReservation, totals } from "ruscope";
import type { Certainty, FieldError, Handle, Report, Resource, Scenario } from "ruscope";

const resource: Resource = {
  mode: "autoscale",
  rus: 10000,
  workload: {
    kind: "trace",
    start: "2026-06-01",
    stepSeconds: 3600,
    series: [{ rus: [1, null] }, { rus: new Float32Array(2) }],
  },
};
const scenario: Scenario = { version: 1, account: { regions: [{ name: "eastus2" }] }, resources: [resource] };
const handle: Handle = load({ ...scenario, reservation: { years: 1, rus: 100 } });
const report: Report = handle.evaluate();

report.certainty satisfies Certainty;
report.meterUnits satisfies number;
limits(resource).lowestAutoscaleMax satisfies number;
sizeReservation(scenario, { years: 3 }).rus satisfies number;
({}) as FieldError satisfies { field: string; nearest: number[] };

load(JSON.parse("{}")) satisfies Handle;
const estate = { version: 1, accounts: [scenario] };
totals(estate).accounts[0].name satisfies string;
totals(scenario).refusedShares satisfies (number | null)[];
load(estate).compare({ target: 0.25 }).rows[0].account satisfies string;

const imported = await importUsage([{ name: "usage.csv", bytes: new Uint8Array() }], { mode: "manual" });
if ("scenario" in imported) evaluate(imported.scenario);

// @ts-expect-error: the data may not give a total.
report.monthly.total satisfies number;
// @ts-expect-error: no setting may do.
advise(scenario).resources[0].manual.rus;
// @ts-expect-error: not a mode.
handle.set({ mode: "auto", rus: 1000 });
// @ts-expect-error: a misspelt key.
limits({ mode: "manual", rus: 400, storageGB: 1 });
// @ts-expect-error: a misspelt option.
sizeReservation(scenario, { year: 1 });
// @ts-expect-error: a trace has no shape.
limits({ mode: "manual", workload: { kind: "trace", shape: "steady" } });
// @ts-expect-error: not in the report.
evaluate(scenario).units;
