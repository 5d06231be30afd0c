// The npm package's entry.

import initEngine, * as glue from "built:engine";
import { compilePackaged, once } from "./wasm.js";

/** @import * as In from "./generated/inputs.js" */
/** @import { ForEither } from "./handle.js" */
/** @import * as Out from "./generated/outputs.js" */
/** @import * as Import from "../../import-js/js/types.js" */
/** @typedef {import("./handle.js").Handle} Handle */
/** @typedef {import("./handle.js").EstateHandle} EstateHandle */
/** @typedef {import("./handle.js").FieldError} FieldError */

let isReady = false;

const loadEngine = once(async () => {
  const wasm = await compilePackaged(new URL("./engine.wasm", import.meta.url), () => import("built:packed/engine"));
  await initEngine({ module_or_path: wasm });
});

const loadImporter = once(async () => (await import("./importer.js")).loadImporter());

/**
 * Loads the engine. Await it once before any other call.
 * @param {WebAssembly.Module | BufferSource} [wasm] `ruscope/engine.wasm`, for hosts that load it themselves.
 */
export async function init(wasm) {
  await (wasm ? initEngine({ module_or_path: wasm }) : loadEngine());
  isReady = true;
}

function engine() {
  if (!isReady) throw new Error("Call `await init()` before using ruscope.");
  return glue;
}

const loadScenario = (/** @type {unknown} */ scenario) => /** @type {Handle} */ (new (engine().Handle)(scenario));
const loadEstate = (/** @type {unknown} */ estate) => /** @type {EstateHandle} */ (new (engine().EstateHandle)(estate));

/** @type {(given: unknown) => any} */
const loadEither = (given) => ("accounts" in Object(given) ? loadEstate(given) : loadScenario(given));

/**
 * Checks and summarises a scenario or an estate once, for any number of questions. Call `free` when done.
 * @type {{ (scenario: In.Scenario): Handle, (estate: In.Estate): EstateHandle }}
 */
export const load = loadEither;

/**
 * Loads the first argument, asks one question and frees the handle.
 * @param {string} name
 * @param {(given: any) => { free(): void }} open
 * @returns {(given: unknown, ...rest: unknown[]) => any}
 */
function ask(name, open) {
  return (given, ...rest) => {
    const handle = open(given);
    try {
      return Reflect.apply(Reflect.get(handle, name), handle, rest);
    } finally {
      handle.free();
    }
  };
}

/**
 * @template {Exclude<keyof Handle, "free">} Name
 * @param {Name} name
 * @returns {(scenario: In.Scenario, ...rest: Parameters<Handle[Name]>) => ReturnType<Handle[Name]>}
 */
const oneCall = (name) => ask(name, loadScenario);

/**
 * @template {"download" | "report"} Name
 * @param {Name} name
 * @returns {(estate: In.Estate, ...rest: Parameters<EstateHandle[Name]>) => ReturnType<EstateHandle[Name]>}
 */
const estateCall = (name) => ask(name, loadEstate);

/**
 * @template {"totals" | "compare" | "sizeReservation"} Name
 * @param {Name} name
 * @returns {ForEither<Name>}
 */
const eitherCall = (name) => ask(name, loadEither);

/** The bill, hour by hour. */
export const evaluate = oneCall("evaluate");
/** The bill's totals alone, which is quicker. */
export const totals = eitherCall("totals");
/** What the hours of the data cost at the settings then in force. */
export const asItWas = oneCall("asItWas");
/** The working behind one hour of one resource. */
export const explainHour = oneCall("explainHour");
/** The reservation with the lowest total cost. */
export const sizeReservation = eitherCall("sizeReservation");
/** Storage, settings and the bill, month by month. */
export const forecast = oneCall("forecast");
/** The cheapest safe manual and autoscale settings. */
export const advise = oneCall("advise");
/** What to change across the account or the estate, and what that saves. */
export const compare = eitherCall("compare");
/** One resource in each mode, at that mode's best setting. */
export const compareModes = oneCall("compareModes");
/** Why a resource is throttled, and what would help. */
export const diagnose = oneCall("diagnose");
/** What moving to another setting involves. */
export const planChange = oneCall("planChange");
/** How to provision for a bulk load. */
export const planBulkLoad = oneCall("planBulkLoad");
/** The commands that make a change in Azure. */
export const steps = oneCall("steps");
/** An estate's plan as a script with its rollback, or as the changed values of a template. */
export const download = estateCall("download");
/** The figures and sentences of one page for a manager. */
export const report = estateCall("report");

/**
 * How far a resource's setting can move. It needs no workload.
 * @param {In.Resource} resource
 * @param {In.Api} [api]
 */
export function limits(resource, api) {
  return /** @type {Out.Limits} */ (engine().limits(resource, api));
}

/**
 * The RU/s that a mix of operations needs.
 * @param {In.Operations} operations
 */
export function estimateRus(operations) {
  return /** @type {Out.Estimate} */ (engine().estimateRus(operations));
}

/**
 * The `itemKb` and `indexedProperties` of a sample document, for a mix of operations.
 * @param {object} document
 */
export function measureItem(document) {
  return /** @type {Out.Item} */ (engine().measureItem(document));
}

/** Every rule, with its source. */
export function rules() {
  return /** @type {Out.Source[]} */ (engine().rules());
}

/** The names of the regions in the built-in price list. */
export function regions() {
  return /** @type {string[]} */ (engine().regions());
}

/**
 * Turns Azure's exports into a scenario, or asks for what they leave open. The importer loads on first use.
 * @param {Import.ImportFile[]} files
 * @param {Import.Answers} [answers]
 * @param {Import.ImportOptions<In.Scenario>} [options]
 */
export async function importUsage(files, answers, options) {
  const run = await loadImporter();
  return /** @type {Import.ImportResult<In.Scenario>} */ (await run(files, answers, options));
}
