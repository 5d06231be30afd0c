//! What the user says where the files are silent.

use std::collections::BTreeMap;

use ruscope::{
    Mode, say,
    scenario::{MAX_PARTITIONS, MAX_RUS},
};
use serde::Deserialize;

use crate::{Problem, metric};

/// An answer fills a blank, and never overrides what a file states.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Answers {
    pub mode: Option<Mode>,
    /// The manual RU/s or the autoscale max in force during the export.
    pub rus: Option<u64>,
    pub partitions: Option<u32>,
    /// The account's only region.
    pub region: Option<String>,
    pub dynamic_scaling: Option<bool>,
    pub multi_write: Option<bool>,
    /// Units of a price file's currency to one US dollar.
    pub per_usd: Option<f64>,
    /// What a table's unnamed values measure.
    pub metric: Option<String>,
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
    /// The value that stands for 100%: 100 or 1.
    pub full_scale: Option<u32>,
    /// The interval that a lone total covers.
    pub step_seconds: Option<u32>,
    /// How far ahead of UTC times without a zone are.
    pub utc_offset_minutes: Option<i32>,
    /// The resource that a file naming none is about.
    pub container: Option<String>,
    /// Answers for one resource or one file, by its name. They come before the general ones.
    #[serde(default)]
    pub resources: BTreeMap<String, Answers>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DecimalMark {
    Point,
    Comma,
}

impl Answers {
    /// The answer for this resource or file, else the general one.
    pub(crate) fn get<'a, T>(&'a self, name: &str, pick: impl Fn(&'a Answers) -> Option<T>) -> Option<T> {
        self.resources.get(name).and_then(&pick).or_else(|| pick(self))
    }

    /// An answer about the account, wherever it was given.
    pub(crate) fn anywhere<'a, T>(&'a self, pick: impl Fn(&'a Answers) -> Option<T>) -> Option<T> {
        pick(self).or_else(|| self.resources.values().find_map(pick))
    }

    /// The answers given for this resource or file alone.
    pub(crate) fn own(&self, name: &str) -> Option<&Answers> {
        self.resources.get(name)
    }

    /// The path of the answer that [`Answers::get`] finds.
    pub(crate) fn path(&self, name: &str, key: &str, given: impl Fn(&Answers) -> bool) -> String {
        if self.resources.get(name).is_some_and(given) {
            format!("resources.{name}.{key}")
        } else {
            key.into()
        }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        self.check_under("")?;
        self.resources.iter().try_for_each(|(name, own)| own.check_under(&format!("resources.{name}.")))
    }

    fn check_under(&self, prefix: &str) -> Result<(), Problem> {
        let refuse = |key: &str, message| Err(Problem::answer(&format!("{prefix}{key}"), message));
        let ranges = [
            ("rus", self.rus.map(|rus| rus as f64), Mode::Manual.lowest().0 as f64, MAX_RUS.0 as f64),
            ("partitions", self.partitions.map(f64::from), 1.0, MAX_PARTITIONS.into()),
            ("perUsd", self.per_usd, 0.001, 1e6),
            ("stepSeconds", self.step_seconds.map(f64::from), 1.0, 31.0 * 86_400.0),
            ("utcOffsetMinutes", self.utc_offset_minutes.map(f64::from), -720.0, 840.0),
        ];
        for (key, value, lowest, highest) in ranges {
            if let Some(value) = value.filter(|value| !(lowest..=highest).contains(value)) {
                return refuse(
                    key,
                    say!("found {}; expected a number from {} to {}", value, lowest, highest),
                );
            }
        }
        if let Some(scale) = self.full_scale.filter(|scale| ![1, 100].contains(scale)) {
            return refuse("fullScale", say!("found {}; expected 100 or 1", scale));
        }
        if let Some(name) = self.metric.as_ref().filter(|name| metric::answered(name).is_none()) {
            let known = metric::CHOICES.map(|(value, _)| value).join(", ");
            return refuse("metric", say!("found \"{}\"; expected one of {}", name, known));
        }
        if let Some(name) = self.region.as_ref().filter(|name| crate::export::region(name).is_none()) {
            return refuse("region", say!("found \"{}\"; expected an Azure region, such as eastus2", name));
        }
        if !prefix.is_empty() && !self.resources.is_empty() {
            return refuse("resources", say!("found resources inside a resource; give them at the top"));
        }
        Ok(())
    }
}
