//! What is true of a resource in Azure, which trying another setting never changes.

use alloc::{string::String, vec::Vec};

use ruscope_rules::{Mode, Rus};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Column, Schedule, is_default};
use crate::Time;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Existing {
    /// The resource's own mode if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    /// The resource's own `rus` if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rus: Option<Rus>,
    /// The schedule that goes with `mode` and `rus`, where either is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Schedule>,
    /// When it was created, if that was during the data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Time>,
    /// When a deleted resource was deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Time>,
    /// Physical partitions today.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partitions: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub highest_ever_rus: Option<Rus>,
    /// Azure's `minimumThroughput`, for `mode`. It overrides the formula, but not what storage needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reported_minimum_rus: Option<Rus>,
    /// Whether dynamic scaling is on in Azure. The account's switch if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dynamic_scaling: Option<bool>,
    /// When dynamic scaling was turned on, if that was during the data. Otherwise the billed levels tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dynamic_scaling_from: Option<Time>,
    /// Each partition's own RU/s, where they have been redistributed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub partition_rus: Vec<PartitionRus>,
    /// Whether a throughput pool served some of its load, which its own metrics then leave out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pooled: bool,
    /// Needed only where partitions are uneven or were split during the trace.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layout: Vec<PartitionLife>,
    /// When it last split, if that was during a trace that does not name partitions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_split: Option<Time>,
    /// The settings in force during the trace, oldest first. Needed only if there was more than one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<SettingChange>,
    /// The data in the storage of a scenario that has no `imports`. Never priced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data_usage: Option<Usage>,
    /// The index in the storage of a scenario that has no `imports`. Never priced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index_usage: Option<Usage>,
}

/// One part of a resource's storage, in one region.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Usage {
    pub gb: f64,
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub growth_gb_per_month: f64,
}

impl super::Resource {
    pub(crate) fn history(&self) -> &[SettingChange] {
        self.existing.as_ref().map_or(&[], |existing| &existing.history)
    }
}

/// One physical partition. One that a trace names but the layout does not lives throughout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PartitionLife {
    pub id: String,
    /// Its part of the key space, from 0 to 1. Partitions without one divide the rest equally.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// When a split created it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Time>,
    /// When its children replaced it: the same instant as their `from`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SettingChange {
    pub from: Time,
    pub mode: Mode,
    pub rus: Rus,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PartitionRus {
    pub id: String,
    pub rus: Rus,
}

/// A series that Azure reported, on a time grid of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Observed {
    pub metric: Metric,
    /// Without one, `billedRus` holds for each region, and the other metrics are the sum over all regions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    pub start: Time,
    pub step_seconds: u32,
    pub values: Column,
    /// For billed levels that are not each hour's own: an average is a least. A step over an hour is a most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<Bound>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Bound {
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Metric {
    /// The level billed, summed over partitions. It gives the bill in the hours spent at the live setting.
    BilledRus,
    /// The mean RU/s consumed. Beside a trace of peaks, it prices serverless.
    MeanRus,
    /// Requests of every status in each step, counted in hundreds: 0.01 is one request.
    HundredRequests,
    /// Requests that got a 429 in each step, counted in hundreds.
    HundredThrottled,
}
