//! What the user says where the files are silent.

use std::collections::BTreeMap;

use ruscope::{
    Mode, say,
    scenario::{MAX_PARTITIONS, MAX_RUS},
};
use serde::Deserialize;

use crate::{Problem, metric, record::ResourceAnswers};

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
    /// The account that a file naming none is about.
    pub account: Option<String>,
    /// Answers for one account, by its name. They come before all the others.
    #[serde(default)]
    pub accounts: BTreeMap<String, Answers>,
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
    /// The answers as one account sees them. One that `is_aside` from the import takes no general answer but the
    /// exchange rate, since the others were given with other accounts in mind.
    pub(crate) fn for_account(&self, name: &str, is_aside: bool) -> Answers {
        let rate = Answers { per_usd: self.anywhere(|it| it.per_usd), ..Answers::default() };
        let general = if is_aside { &rate } else { self };
        self.accounts.get(name).unwrap_or(&Answers::default()).or(general)
    }

    fn or(&self, other: &Answers) -> Answers {
        let mut resources = other.resources.clone();
        for (name, own) in &self.resources {
            resources.insert(name.clone(), own.or(other.own(name).unwrap_or(&Answers::default())));
        }
        let setting = ResourceAnswers::of(self).or(ResourceAnswers::of(other));
        let text =
            |pick: fn(&Answers) -> &Option<String>| pick(self).as_ref().or(pick(other).as_ref()).cloned();
        Answers {
            mode: setting.mode,
            rus: setting.rus,
            partitions: setting.partitions,
            region: text(|it| &it.region),
            dynamic_scaling: self.dynamic_scaling.or(other.dynamic_scaling),
            multi_write: self.multi_write.or(other.multi_write),
            per_usd: self.per_usd.or(other.per_usd),
            metric: text(|it| &it.metric),
            date_order: self.date_order.or(other.date_order),
            decimal_mark: self.decimal_mark.or(other.decimal_mark),
            full_scale: self.full_scale.or(other.full_scale),
            step_seconds: self.step_seconds.or(other.step_seconds),
            utc_offset_minutes: self.utc_offset_minutes.or(other.utc_offset_minutes),
            container: text(|it| &it.container),
            account: text(|it| &it.account),
            accounts: BTreeMap::new(),
            resources,
        }
    }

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
        let accounts = self.accounts.iter().map(|(name, own)| (format!("accounts.{name}."), own));
        for (prefix, answers) in [(String::new(), self)].into_iter().chain(accounts) {
            answers.check_under(&prefix)?;
            for (name, own) in &answers.resources {
                let prefix = format!("{prefix}resources.{name}.");
                own.check_under(&prefix)?;
                if !own.resources.is_empty() {
                    let message = "found resources inside a resource; give them at the top";
                    return Err(Problem::answer(&format!("{prefix}resources"), message));
                }
            }
        }
        Ok(())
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
        if !prefix.is_empty() && !self.accounts.is_empty() {
            return refuse("accounts", say!("found accounts inside another entry; give them at the top"));
        }
        Ok(())
    }
}
