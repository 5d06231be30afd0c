import type * as In from "./generated/inputs.js";
import type * as Out from "./generated/outputs.js";

/** A checked scenario, held in wasm memory until `free`. `resource` is an index, 0 if left out. */
export interface Handle {
  /** The scenario with the changes made so far. */
  scenario(): In.Scenario;
  /** Re-prices one resource at another setting, without copying its samples. */
  set(setting: In.NewSetting): void;
  /** Makes a change, such as one that `compare` or `diagnose` proposes. */
  apply(change: In.Change): void;
  /** The bill, hour by hour. */
  evaluate(): Out.Report;
  /** The bill's totals alone, which is quicker. */
  totals(): Out.Totals;
  /** What the hours of the data cost at the settings then in force, or `null` if nothing has been in Azure. */
  asItWas(): Out.PastBill | null;
  /** How far a resource's setting can move. */
  limits(resource?: number): Out.Limits;
  /** The working behind one hour of one resource. */
  explainHour(resource?: number, hour?: number): Out.Reason[];
  /** The reservation with the lowest total cost. */
  sizeReservation(options?: In.ReservationOptions): Out.Sizing;
  /** Storage, settings and the bill, month by month. */
  forecast(options?: In.ForecastOptions): Out.Forecast;
  /** The cheapest safe manual and autoscale settings. */
  advise(options?: In.AdviceOptions): Out.Advice;
  /** What to change across the account, and what that saves. */
  compare(options?: In.AdviceOptions): Out.Comparison;
  /** One resource in each mode, at that mode's best setting. */
  compareModes(resource?: number, options?: In.AdviceOptions): Out.ModeComparison;
  /** Why a resource is throttled, and what would help. */
  diagnose(resource?: number, window?: In.Window, options?: In.AdviceOptions): Out.Diagnosis;
  /** What moving to another setting involves. */
  planChange(options: In.ChangeOptions): Out.Plan;
  /** How to provision for a bulk load. */
  planBulkLoad(options?: In.BulkLoadOptions): Out.BulkLoad;
  /** The commands that make a change in Azure. */
  steps(change: In.Change): Out.Step[];
  /** Releases the memory. The handle cannot be used afterwards. */
  free(): void;
}

/** A checked estate, held in wasm memory until `free`. */
export interface EstateHandle {
  /** The estate with the changes made so far. */
  estate(): In.Estate;
  /** Re-prices one resource of one account. All that is known of the other accounts is kept. */
  set(setting: In.AccountSetting): void;
  /** Makes a change, such as the one that `compare` proposes. */
  apply(change: In.EstateChange): void;
  /** The month from now on, by account and container. */
  totals(): Out.EstateTotals;
  /** The plan: one ranked list over all accounts. */
  compare(options?: In.PlanOptions): Out.EstatePlan;
  /** One reservation, on the pooled hours. */
  sizeReservation(options?: In.EstateReservationOptions): Out.EstateSizing;
  /** The plan as a script with its rollback, or as the changed values of a template. */
  download(format: In.Download, options?: In.PlanOptions): string;
  /** The figures and sentences of one page for a manager. */
  report(options?: In.EstateReservationOptions): Out.EstateReport;
  /** Releases the memory. The handle cannot be used afterwards. */
  free(): void;
}

/** A call of both handles, which takes a scenario or an estate first. An untyped value counts as a scenario. */
export interface ForEither<Name extends keyof Handle & keyof EstateHandle> {
  (scenario: In.Scenario, ...rest: Parameters<Handle[Name]>): ReturnType<Handle[Name]>;
  (estate: In.Estate, ...rest: Parameters<EstateHandle[Name]>): ReturnType<EstateHandle[Name]>;
}

/** What a bad argument throws. */
export interface FieldError extends Error {
  /** The path of the bad value, such as `resources[0].rus`. */
  field: string;
  /** The nearest valid values, if there are any. */
  nearest: number[];
}
