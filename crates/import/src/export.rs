//! What one file says, in its own units, before any question is answered.

use std::collections::BTreeMap;

use ruscope::{
    Rus, Setting, price_list,
    scenario::{Account, Meter},
};
use serde::{Deserialize, Serialize};

use crate::{
    Problem, limits,
    metric::{Aggregation, Metric, letters_and_digits},
    owner::Mark,
    read::{Clock, Notation},
    samples::Samples,
};

/// The key in [`Labels::others`] of every API's result code.
pub const STATUS_CODE: &str = "statuscode";
/// The status code of a throttled request, whatever its API calls it.
pub const THROTTLED: &str = "429";
/// HTTP's, MongoDB's, and Cassandra's "overloaded".
const THROTTLING_CODES: [&str; 3] = [THROTTLED, "16500", "4097"];

/// Where a file states its zone, its times are already in UTC and its clock is not zoneless.
#[derive(Default)]
pub struct Export {
    pub name: String,
    pub format: &'static str,
    pub series: Vec<Series>,
    /// Metrics that were asked for, whether or not anything came back.
    pub requested: Vec<Metric>,
    /// Metrics with exactly ten series, which is where Azure Monitor stops unless `--top` is raised.
    pub cut_off: Vec<Metric>,
    /// Whether the file has nothing but white space, as a command that failed leaves it.
    pub is_empty: bool,
    /// Names of the accounts that the file is about.
    pub account_names: Vec<String>,
    pub subscription: Option<String>,
    pub resource_group: Option<String>,
    pub marks: Vec<Mark>,
    pub accounts: Vec<AccountFacts>,
    pub offers: Vec<Offer>,
    pub prices: Vec<Price>,
    pub notes: Vec<String>,
    pub clock: Clock,
    pub notation: Notation,
    /// Whether a heading says that the times are local.
    pub local_time: bool,
    /// Whether a heading says that the times are in UTC.
    pub utc_time: bool,
    pub is_table: bool,
    pub samples: usize,
    /// The most samples that this file may add to the import.
    pub room: usize,
}

#[derive(Debug, Default)]
pub struct Series {
    /// `None` where the file does not say.
    pub metric: Option<Metric>,
    pub aggregation: Aggregation,
    pub labels: Labels,
    /// The interval, where the file states it.
    pub step: Option<u32>,
    pub samples: Samples,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Labels {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub database: Option<String>,
    /// Empty for Azure's two names for "no container", which a shared database reports under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub container: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub physical: Option<String>,
    /// Dimensions that only divide a series further, such as the status code.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub others: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    Account,
    Database,
    Container,
    Region,
    Range,
    Physical,
    Other,
}

/// From `az cosmosdb show`.
pub struct AccountFacts {
    pub account: Account,
    pub serverless: bool,
    /// Whether the file says if dynamic scaling is on.
    pub states_scaling: bool,
}

/// From `az cosmosdb … throughput show`.
pub struct Offer {
    pub labels: Labels,
    pub setting: Setting,
    pub minimum: Option<Rus>,
    pub partitions: Option<u32>,
}

pub struct Price {
    pub region: String,
    pub meter: Meter,
    pub rate: f64,
    pub currency: String,
    pub effective: String,
}

impl Export {
    pub fn note(&mut self, text: String) {
        if self.notes.len() < 50 && !self.notes.contains(&text) {
            self.notes.push(text);
        }
    }

    pub fn add_series(&mut self, series: Series) -> Result<usize, Problem> {
        limits::check(self.series.len() + 1, limits::SERIES, "series in one file")?;
        self.series.push(series);
        Ok(self.series.len() - 1)
    }

    #[inline(always)]
    pub fn count_samples(&mut self, added: usize) -> Result<(), Problem> {
        self.samples += added;
        if self.samples > self.room { Err(limits::outgrown(limits::SAMPLES, "values")) } else { Ok(()) }
    }

    pub fn name_account(&mut self, name: &str) {
        let name = clean(name).to_lowercase();
        if !name.is_empty() && self.account_names.len() < 3 && !self.account_names.contains(&name) {
            self.account_names.push(name);
        }
    }

    /// Applies one dimension's value. Partition keys are not a dimension, so they are never kept.
    pub fn label(&mut self, labels: &mut Labels, name: &str, value: &str) {
        // Data frames write a column of whole numbers as 429.0 if it has an empty cell.
        let whole = value.trim().strip_suffix(".0").filter(|digits| digits.parse::<u32>().is_ok());
        let value = clean(whole.unwrap_or(value));
        let none = ["<empty>", "__empty"].iter().any(|marker| value.eq_ignore_ascii_case(marker));
        let given = (!none && !value.is_empty() && value != "None").then(|| value.clone());
        match Dimension::named(name) {
            Some(Dimension::Account) => self.name_account(&given.unwrap_or_default()),
            Some(Dimension::Database) => labels.database = given,
            Some(Dimension::Container) => labels.container = Some(given.unwrap_or_default()),
            Some(Dimension::Region) => labels.region = given.as_deref().and_then(region),
            Some(Dimension::Range) => labels.range = given,
            Some(Dimension::Physical) => labels.physical = given,
            None if letters_and_digits(name).contains("partitionkey") => {}
            Some(Dimension::Other) | None => labels.add_other(letters_and_digits(name), value),
        }
    }
}

impl Labels {
    fn add_other(&mut self, name: String, value: String) {
        if name == STATUS_CODE || name == "errorcode" {
            let code = self.others.entry(STATUS_CODE.into()).or_insert_with(|| value.clone());
            if THROTTLING_CODES.contains(&value.as_str()) {
                *code = THROTTLED.into();
            } else if name == STATUS_CODE && code != THROTTLED {
                code.clone_from(&value);
            }
        }
        // An error code also stays under its own name, so that two which mean throttling remain two series.
        self.others.entry(name).or_insert(value);
    }
}

impl Dimension {
    pub fn named(name: &str) -> Option<Dimension> {
        // The AzureDiagnostics table ends each name with its type.
        let name =
            [name.strip_suffix("_s"), name.strip_suffix("_g")].into_iter().flatten().next().unwrap_or(name);
        Some(match letters_and_digits(name).as_str() {
            "account" | "accountname" | "resourcename" | "globaldatabaseaccountname" => Dimension::Account,
            "database" | "databasename" | "db" | "keyspace" | "keyspacename" => Dimension::Database,
            "collection" | "collectionname" | "container" | "containername" => Dimension::Container,
            "region" | "regionname" | "location" => Dimension::Region,
            "partitionkeyrangeid"
            | "partitionkeyrange"
            | "pkrangeid"
            | "pkrange"
            | "rangeid"
            | "partition" => Dimension::Range,
            "physicalpartitionid" | "physicalpartition" | "partitionid" => Dimension::Physical,
            "statuscode"
            | "status"
            | "operationtype"
            | "capacitytype"
            | "prioritylevel"
            | "connectionmode"
            | "isexternal"
            | "collectionrid"
            | "offerownerrid"
            | "isleakedpartition"
            | "apitype"
            | "commandname"
            | "errorcode"
            | "issharedthroughputoffer" => Dimension::Other,
            _ => return None,
        })
    }
}

/// A name fit for a scenario: trimmed, without control characters, and no longer than Azure allows.
pub fn clean(name: &str) -> String {
    name.trim().chars().filter(|c| !c.is_control()).take(255).collect()
}

/// The canonical name of a region, if the text could be one.
pub fn region(name: &str) -> Option<String> {
    let name = price_list::canonical(&letters_and_digits(name));
    (1..=64).contains(&name.len()).then_some(name)
}
