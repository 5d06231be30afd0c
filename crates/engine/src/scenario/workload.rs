//! The choice between a trace and a pattern, told apart by `kind`.

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::{
    Column, HotPartition, Measure, Operations, Pattern, Period, RegionSplit, Series, Shape, Trace, Vcores,
};
use crate::Time;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Workload {
    Trace(Rc<Trace>),
    Pattern(Box<Pattern>),
}

impl From<Trace> for Workload {
    fn from(trace: Trace) -> Workload {
        Workload::Trace(Rc::new(trace))
    }
}

impl From<Pattern> for Workload {
    fn from(pattern: Pattern) -> Workload {
        Workload::Pattern(Box::new(pattern))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Trace,
    Pattern,
}

/// The fields of both kinds. Serde's own tagged enums would buffer every sample and lose error paths.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a workload")]
struct Fields {
    kind: Kind,
    start: Option<Time>,
    step_seconds: Option<u32>,
    measure: Option<Measure>,
    hottest_only: Option<bool>,
    write_share: Option<f64>,
    series: Option<Vec<Series>>,
    exported: Option<bool>,
    cut_off: Option<bool>,
    at_most: Option<Vec<Period>>,
    shape: Option<Shape>,
    base_rus: Option<f64>,
    peak_rus: Option<f64>,
    hourly_rus: Option<Column>,
    utc_offset_minutes: Option<i32>,
    mean_to_peak: Option<f64>,
    hot: Option<HotPartition>,
    regions: Option<RegionSplit>,
    operations: Option<Operations>,
    vcores: Option<Vcores>,
}

impl Kind {
    /// The keys that only this kind has, in the order of [`Fields`].
    fn keys(self) -> &'static [&'static str] {
        match self {
            Kind::Trace => &[
                "start",
                "stepSeconds",
                "measure",
                "hottestOnly",
                "writeShare",
                "series",
                "exported",
                "cutOff",
                "atMost",
            ],
            Kind::Pattern => &[
                "shape",
                "baseRus",
                "peakRus",
                "hourlyRus",
                "utcOffsetMinutes",
                "meanToPeak",
                "hot",
                "regions",
                "operations",
                "vcores",
            ],
        }
    }
}

impl Fields {
    /// The first field that belongs to the other kind.
    fn stray(&self) -> Option<&'static str> {
        let (other, present): (_, &[bool]) = match self.kind {
            Kind::Pattern => (
                Kind::Trace,
                &[
                    self.start.is_some(),
                    self.step_seconds.is_some(),
                    self.measure.is_some(),
                    self.hottest_only.is_some(),
                    self.write_share.is_some(),
                    self.series.is_some(),
                    self.exported.is_some(),
                    self.cut_off.is_some(),
                    self.at_most.is_some(),
                ],
            ),
            Kind::Trace => (
                Kind::Pattern,
                &[
                    self.shape.is_some(),
                    self.base_rus.is_some(),
                    self.peak_rus.is_some(),
                    self.hourly_rus.is_some(),
                    self.utc_offset_minutes.is_some(),
                    self.mean_to_peak.is_some(),
                    self.hot.is_some(),
                    self.regions.is_some(),
                    self.operations.is_some(),
                    self.vcores.is_some(),
                ],
            ),
        };
        present.iter().position(|&present| present).map(|at| other.keys()[at])
    }
}

impl<'de> Deserialize<'de> for Workload {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Workload, D::Error> {
        let fields = Fields::deserialize(deserializer)?;
        if let Some(name) = fields.stray() {
            return Err(Error::unknown_field(name, fields.kind.keys()));
        }
        Ok(match fields.kind {
            Kind::Trace => Workload::from(Trace {
                start: fields.start.ok_or_else(|| Error::missing_field("start"))?,
                step_seconds: fields.step_seconds.ok_or_else(|| Error::missing_field("stepSeconds"))?,
                measure: fields.measure.unwrap_or_default(),
                hottest_only: fields.hottest_only.unwrap_or_default(),
                write_share: fields.write_share.unwrap_or_default(),
                series: fields.series.ok_or_else(|| Error::missing_field("series"))?,
                exported: fields.exported.unwrap_or_default(),
                cut_off: fields.cut_off.unwrap_or_default(),
                at_most: fields.at_most.unwrap_or_default(),
            }),
            Kind::Pattern => Workload::from(Pattern {
                shape: fields.shape.ok_or_else(|| Error::missing_field("shape"))?,
                base_rus: fields.base_rus.unwrap_or_default(),
                peak_rus: fields.peak_rus.unwrap_or_default(),
                hourly_rus: fields.hourly_rus.unwrap_or_default(),
                utc_offset_minutes: fields.utc_offset_minutes.unwrap_or_default(),
                mean_to_peak: fields.mean_to_peak,
                hot: fields.hot,
                regions: fields.regions,
                operations: fields.operations,
                vcores: fields.vcores,
            }),
        })
    }
}
