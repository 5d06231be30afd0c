//! Demand as it was measured.

use alloc::{string::String, vec::Vec};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Column, is_default};
use crate::Time;

/// Series that share one time grid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Trace {
    pub start: Time,
    /// Divides 3,600 or is a multiple of it.
    pub step_seconds: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub measure: Measure,
    /// Only the busiest partition is known, and values are its load times the number of partitions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hottest_only: bool,
    /// The part of each region's load that is writes, which stay put when a region fails.
    #[serde(default, skip_serializing_if = "is_default")]
    pub write_share: f64,
    pub series: Vec<Series>,
    /// It was made from an export. It then stands for the hours outside it, and a region that it lacks is unknown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exported: bool,
    /// The export may lack partitions, and nothing says how many there are.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cut_off: bool,
    /// Periods whose values are only the most that the load can have been, such as a day's peak given for each hour.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub at_most: Vec<Period>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Period {
    pub from: Time,
    pub until: Time,
}

impl Trace {
    pub fn names_partitions(&self) -> bool {
        self.series.first().is_some_and(|series| series.partition.is_some())
    }
}

/// What a sample says about its step. For both peaks and means, add an observed `meanRus` to peaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Measure {
    /// The demand, held for the whole step.
    #[default]
    Demand,
    /// The step's busiest second.
    Peak,
    /// The step's mean.
    Mean,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Series {
    /// Without one, the series applies in full in every region.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    /// Without one, the series is spread over the partitions by key-space share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition: Option<String>,
    pub rus: Column,
    /// Hours in which the series hit 100% and the demand is unknown. Hour 0 holds the first sample.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clipped_hours: Vec<u32>,
}
