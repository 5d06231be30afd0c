//! Prices Azure Cosmos DB throughput: a [`Scenario`] goes in; bills, reservations, advice and forecasts come out.
//!
//! The crate has no clock, I/O or global state, and needs only `alloc`.
//!
//! ```
//! use ruscope::{Calculator, Scenario};
//!
//! let scenario: Scenario = serde_json::from_str(r#"{
//!   "version": 1,
//!   "account": { "regions": [{ "name": "eastus2" }] },
//!   "resources": [{
//!     "name": "orders", "mode": "autoscale", "rus": 10000,
//!     "workload": { "kind": "pattern", "shape": "hourly", "hourlyRus": [6000] }
//!   }]
//! }"#)?;
//! let report = Calculator::new(scenario)?.evaluate();
//! assert_eq!(report.meter_units, 90.0);
//! assert_eq!(report.cost.total.map(f64::from), Some(0.72));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![no_std]

extern crate alloc;

// Each group uses only the groups above it. A test holds this order.
mod certainty;
mod time;

mod phrase;

mod error;

pub mod scenario;

pub mod price_list;
pub mod workload;

mod change;
mod edits;
mod region_edits;
mod validate;

mod load;

mod pricing;

mod growth;

mod sizing;

mod choosing;

mod words;

mod commands;

pub mod billing;

pub mod advice;
pub mod forecast;
pub mod limits;
pub mod reserve;
pub mod share;

mod calculator;

pub mod estate;

pub use billing::Report;
pub use calculator::Calculator;
pub use certainty::Certainty;
pub use edits::nearest_unit;
pub use error::{Error, Fault};
pub use estate::EstateCalculator;
pub use limits::limits;
pub use phrase::{Phrase, Reason, Source, Value};
pub use ruscope_rules as rules;
pub use ruscope_rules::{Mode, Money, Rule, Rus, Setting};
pub use scenario::{Estate, Scenario};
pub use time::Time;

/// The bill for a scenario. Use a [`Calculator`] to ask more than one question.
pub fn evaluate(scenario: &Scenario) -> Result<Report, Error> {
    Ok(Calculator::new(scenario.clone())?.evaluate())
}

/// Whether a scenario can be priced. It reads no more of the samples than it must.
pub fn validate(scenario: &Scenario) -> Result<(), Error> {
    validate::scenario(scenario, None)?;
    load::Timeline::of(scenario).map(drop)
}

/// Whether the latest billed levels are those of dynamic scaling, if they tell.
pub fn dynamic_scaling_shown(scenario: &Scenario) -> Option<bool> {
    let account = pricing::PricedAccount::new(scenario.clone(), None).ok()?;
    let votes = account.models.iter().filter_map(|model| model.history.shown_dynamic);
    // Short spikes can make classic autoscale look dynamic, but nothing makes dynamic scaling bill more.
    votes.reduce(|all, dynamic| all && dynamic)
}

/// The RU/s that a mix of operations needs.
pub fn estimate_rus(mix: &scenario::Operations) -> Result<workload::estimate::Estimate, Error> {
    validate::operations(mix).map(|()| workload::estimate::of_operations(mix))
}

/// What nearly every module of this crate needs.
mod prelude {
    pub use alloc::{rc::Rc, string::String, vec, vec::Vec};

    pub use ruscope_rules::{Factor, Load, Mode, Money, Rule, Rus, Setting, Storage};
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};

    pub use crate::{Certainty, Error, Phrase, Reason, Scenario, Time, Value, say};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/api.md")]
struct ApiPage;
