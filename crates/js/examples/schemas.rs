//! Prints the JSON Schemas of the API's inputs and outputs, from which the package's types are made.

use ruscope::advice::{
    Advice, AdviceOptions, BulkLoad, BulkLoadOptions, Change, ChangeOptions, Comparison, Diagnosis,
    ModeComparison, Plan, Window,
};
use ruscope::billing::{PastBill, Totals};
use ruscope::estate::{
    Download, EstateChange, EstatePlan, EstateReport, EstateReservationOptions, EstateSizing, EstateTotals,
};
use ruscope::forecast::{Forecast, ForecastOptions};
use ruscope::reserve::{ReservationOptions, Sizing};
use ruscope::workload::{Item, estimate::Estimate};
use ruscope::{Estate, Report, Scenario, Source, limits::Limits};
use schemars::{JsonSchema, generate::SchemaSettings};

#[derive(JsonSchema)]
pub struct Inputs(
    pub Scenario,
    pub AdviceOptions,
    pub ReservationOptions,
    pub ForecastOptions,
    pub ChangeOptions,
    pub BulkLoadOptions,
    pub Window,
    pub Change,
    pub Estate,
    pub EstateChange,
    pub EstateReservationOptions,
    pub Download,
);

#[derive(JsonSchema)]
pub struct Outputs(
    pub Report,
    pub Totals,
    pub PastBill,
    pub Limits,
    pub Sizing,
    pub Forecast,
    pub Advice,
    pub Comparison,
    pub ModeComparison,
    pub Diagnosis,
    pub Plan,
    pub BulkLoad,
    pub Estimate,
    pub Item,
    pub Source,
    pub EstateTotals,
    pub EstatePlan,
    pub EstateSizing,
    pub EstateReport,
);

fn main() {
    let read = || SchemaSettings::draft07().for_deserialize().into_generator();
    let written = SchemaSettings::draft07().for_serialize().into_generator();
    let schemas = serde_json::json!({
        "scenario": read().into_root_schema_for::<Scenario>(),
        "inputs": read().into_root_schema_for::<Inputs>(),
        "outputs": written.into_root_schema_for::<Outputs>(),
    });
    println!("{schemas}");
}
