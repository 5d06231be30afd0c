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

pub mod advice;
pub mod billing;
mod calculator;
mod certainty;
mod edits;
mod error;
pub mod forecast;
pub mod limits;
pub mod load;
mod phrase;
pub mod price_list;
mod region_edits;
pub mod reserve;
pub mod scenario;
pub mod share;
mod time;
mod validate;

pub use billing::Report;
pub use calculator::Calculator;
pub use certainty::Certainty;
pub use edits::nearest_unit;
pub use error::{Error, Fault};
pub use limits::limits;
pub use phrase::{Phrase, Reason, Source, Value};
pub use ruscope_rules as rules;
pub use ruscope_rules::{Mode, Money, Rule, Rus, Setting};
pub use scenario::Scenario;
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

/// What nearly every module of this crate needs.
mod prelude {
    pub use alloc::{rc::Rc, string::String, vec, vec::Vec};

    pub use ruscope_rules::{Factor, Load, Mode, Money, Rule, Rus, Setting, Storage};
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};

    pub use crate::{Calculator, Certainty, Error, Phrase, Reason, Scenario, Time, Value, say};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/api.md")]
struct ApiPage;
