//! What a file says once its own questions are settled, in the form that a scenario keeps.
//!
//! Saved scenarios must open for ever, so a field here may be added but never changed or removed.

mod reading;
mod saved;
mod series;
mod settle;
mod summary;

use std::rc::Rc;

use ruscope::{
    Rus, Setting,
    scenario::{Account, ImportedFile, Meter},
};
pub use saved::of_saved_scenario;
use serde::{Deserialize, Serialize};
pub use series::Series;
pub use settle::settle;
pub use summary::duration;

use crate::{Problem, export::Labels, limits, metric::Metric, owner::AccountId, read::RETAIL_PRICES};

const VERSION: u32 = 1;

/// A file behind a scenario, opened.
pub struct File {
    pub name: String,
    pub facts: Facts,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Facts {
    version: u32,
    pub account_names: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscription: Option<String>,
    pub resource_group: Option<String>,
    pub account: Option<AccountState>,
    pub offers: Vec<Offer>,
    pub prices: Vec<Price>,
    /// Each has its samples in the file's column of the same index.
    pub series: Vec<Series>,
    /// Metrics that were asked for, whether or not anything came back.
    pub requested: Vec<Metric>,
    /// Metrics with exactly as many series as Azure Monitor returns by default.
    pub cut_off: Vec<Metric>,
    pub is_table: bool,
    /// The resource that the user said its unnamed series are about.
    pub container: Option<String>,
    pub notes: Vec<String>,
    /// Whether it came without data and repeats an earlier file, which says that it is true again.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_restated: bool,
}

/// From `az cosmosdb show`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AccountState {
    pub account: Account,
    pub serverless: bool,
    /// `None` where the file does not say.
    pub dynamic_scaling: Option<bool>,
}

/// From `az cosmosdb … throughput show`. Azure calls a throughput setting an offer.
#[derive(Serialize, Deserialize)]
pub struct Offer {
    pub labels: Labels,
    pub setting: Setting,
    pub minimum: Option<Rus>,
    pub partitions: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Price {
    pub region: String,
    /// As [`Meter::field`] names it.
    pub meter: String,
    pub rate: f64,
    pub currency: String,
    pub effective: String,
}

impl Price {
    pub fn meter(&self) -> Option<Meter> {
        Meter::ALL.into_iter().find(|meter| meter.field() == self.meter)
    }
}

impl Facts {
    pub fn store(mut self, name: &str, format: &str) -> ImportedFile {
        self.version = VERSION;
        ImportedFile {
            name: name.into(),
            format: format.into(),
            summary: summary::of(&self),
            columns: self.series.iter().map(|series| series.samples.clone()).collect(),
            facts: serde_json::to_string(&self).unwrap_or_default().into(),
        }
    }

    pub fn is_about_resources(&self) -> bool {
        !self.series.is_empty() || !self.offers.is_empty()
    }
}

/// Whether a file is a price list, which is about no one account.
pub fn is_prices(stored: &ImportedFile) -> bool {
    stored.format == RETAIL_PRICES && stored.columns.is_empty()
}

/// The file, remembering the account that it was given to.
pub fn with_account(stored: &ImportedFile, id: &AccountId) -> Result<ImportedFile, Problem> {
    let mut facts = File::open(stored, 0)?.facts;
    (facts.account_names, facts.subscription) = (vec![id.name.clone()], id.subscription.clone());
    Ok(facts.store(&stored.name, &stored.format))
}

impl File {
    /// `index` is its place among the scenario's files.
    pub fn open(stored: &ImportedFile, index: usize) -> Result<File, Problem> {
        let damaged = || series::damaged().of(&stored.name);
        let mut facts: Facts = serde_json::from_str(&stored.facts).map_err(|_| damaged())?;
        if facts.version > VERSION {
            let message = "found facts kept by a newer release of RU Scope. Open the scenario there.";
            return Err(Problem::new(message).of(&stored.name));
        }
        limits::check(facts.series.len(), limits::SERIES, "series in one file")?;
        if facts.series.len() != stored.columns.len() || !facts.series.iter().all(Series::is_sound) {
            return Err(damaged());
        }
        let origin = Rc::new(series::Origin::of(&stored.name, index, &facts));
        for (series, samples) in facts.series.iter_mut().zip(&stored.columns) {
            series.attach(samples, &origin);
        }
        Ok(File { name: stored.name.clone(), facts })
    }
}
