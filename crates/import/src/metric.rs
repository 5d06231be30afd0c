//! What a series measures, and which of its aggregations mean anything.

use serde::{Deserialize, Serialize};

/// Saved scenarios hold these names, so they must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Metric {
    /// A percentage of a partition's budget.
    Normalized,
    /// RU/s.
    Rate,
    /// RU in each interval, from Azure Monitor.
    RequestUnits,
    /// RU in each row of a diagnostic log. Rows at one time add up.
    LogCharge,
    Provisioned,
    Autoscaled,
    AutoscaleMax,
    /// Of any API. Throttled ones have the status code [`THROTTLED`](crate::export::THROTTLED).
    Requests,
    DataUsage,
    IndexUsage,
    PartitionCount,
    /// The RU/s of one physical partition, which a redistribution makes uneven.
    PartitionThroughput,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Aggregation {
    #[default]
    Unstated,
    Maximum,
    Average,
    Total,
    Count,
    Minimum,
}

/// Azure's names and display names, as [`letters_and_digits`] leaves them. One that holds another comes first.
pub const AZURE_NAMES: [(&str, Metric); 24] = [
    ("normalizedruconsumption", Metric::Normalized),
    ("normalisedruconsumption", Metric::Normalized),
    ("totalrequestunits", Metric::RequestUnits),
    ("mongorequestcharge", Metric::RequestUnits),
    ("cassandrarequestcharges", Metric::RequestUnits),
    ("gremlinrequestcharges", Metric::RequestUnits),
    ("cassandrarequestcharge", Metric::RequestUnits),
    ("gremlinrequestcharge", Metric::RequestUnits),
    ("autoscalemaxthroughput", Metric::AutoscaleMax),
    ("provisionedthroughput", Metric::Provisioned),
    ("autoscaledru", Metric::Autoscaled),
    ("totalrequests", Metric::Requests),
    ("mongorequests", Metric::Requests),
    ("cassandrarequests", Metric::Requests),
    ("gremlinrequests", Metric::Requests),
    ("datausagev2", Metric::DataUsage),
    ("datausage", Metric::DataUsage),
    ("indexusage", Metric::IndexUsage),
    ("physicalpartitioncount", Metric::PartitionCount),
    ("physicalpartitionthroughputinfo", Metric::PartitionThroughput),
    ("physicalpartitionthroughput", Metric::PartitionThroughput),
    ("normalizedru", Metric::Normalized),
    ("normalisedru", Metric::Normalized),
    ("autoscalemax", Metric::AutoscaleMax),
];

/// The answers offered for an unnamed metric.
pub const CHOICES: [(&str, &str); 7] = [
    ("rus", "RU/s, held for each interval"),
    ("peakRus", "RU/s, each interval's busiest second"),
    ("meanRus", "RU/s, each interval's mean"),
    ("NormalizedRUConsumption", "Normalized RU Consumption (%), Max"),
    ("TotalRequestUnits", "Total Request Units: the RU used in each interval"),
    ("ProvisionedThroughput", "Provisioned Throughput: the RU/s billed"),
    ("AutoscaledRU", "Autoscaled RU: the RU/s billed with dynamic scaling"),
];

/// In lower case, so that names match however they are spaced or capitalised.
pub fn letters_and_digits(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The meaning of an answer to the question of the metric.
pub fn answered(answer: &str) -> Option<(Metric, Aggregation)> {
    let name = letters_and_digits(answer);
    Some(match name.as_str() {
        "rus" | "demand" | "rupersecond" => (Metric::Rate, Aggregation::Unstated),
        "peakrus" | "peak" => (Metric::Rate, Aggregation::Maximum),
        "meanrus" | "mean" => (Metric::Rate, Aggregation::Average),
        "normalized" | "percent" => (Metric::Normalized, Aggregation::Unstated),
        "total" => (Metric::RequestUnits, Aggregation::Unstated),
        _ => (Metric::named(&name)?, Aggregation::Unstated),
    })
}

impl Metric {
    pub fn named(name: &str) -> Option<Metric> {
        let name = letters_and_digits(name);
        AZURE_NAMES.iter().find(|(known, _)| *known == name).map(|&(_, metric)| metric)
    }

    pub fn title(self) -> &'static str {
        match self {
            Metric::Normalized => "Normalized RU Consumption",
            Metric::Rate => "RU/s",
            Metric::RequestUnits => "Total Request Units",
            Metric::LogCharge => "Request charge",
            Metric::Provisioned => "Provisioned Throughput",
            Metric::Autoscaled => "Autoscaled RU",
            Metric::AutoscaleMax => "Autoscale Max Throughput",
            Metric::Requests => "Total Requests",
            Metric::DataUsage => "Data Usage",
            Metric::IndexUsage => "Index Usage",
            Metric::PartitionCount => "Physical Partition Count",
            Metric::PartitionThroughput => "Physical Partition Throughput",
        }
    }

    /// Whether a value is a sum over its interval, so that an empty interval is idle.
    pub fn is_total(self) -> bool {
        matches!(self, Metric::RequestUnits | Metric::LogCharge | Metric::Requests)
    }

    /// Whether only something with throughput of its own reports it.
    pub fn shows_throughput(self) -> bool {
        use Metric::*;
        matches!(self, Normalized | Provisioned | Autoscaled | AutoscaleMax)
    }

    /// The aggregations that can be used, best first.
    pub fn aggregations(self) -> &'static [Aggregation] {
        use Aggregation::*;
        match self {
            Metric::Rate => &[Unstated, Maximum, Average],
            Metric::RequestUnits | Metric::LogCharge => &[Total, Unstated],
            Metric::Requests => &[Count, Total, Unstated],
            Metric::DataUsage | Metric::IndexUsage => &[Maximum, Average, Unstated, Minimum, Total],
            _ => &[Maximum, Unstated, Average],
        }
    }
}

impl Aggregation {
    pub fn named(word: &str) -> Option<Aggregation> {
        Some(match letters_and_digits(word).as_str() {
            "max" | "maximum" | "peak" => Aggregation::Maximum,
            "avg" | "average" | "mean" => Aggregation::Average,
            "sum" | "total" => Aggregation::Total,
            "count" => Aggregation::Count,
            "min" | "minimum" => Aggregation::Minimum,
            _ => return None,
        })
    }

    pub fn title(self) -> &'static str {
        ["value", "Maximum", "Average", "Total", "Count", "Minimum"][self as usize]
    }
}
