//! What an edit displaced from the scenario, kept for when the user goes back to it.

use ruscope::advice::{Change, Step};
use ruscope::scenario::{Column, Operations, Prices, Resource, Schedule, Shape, Vcores};
use ruscope::{Calculator, Error, Mode, Rus, Scenario, Setting};
use serde::{Deserialize, Serialize};

use super::Typed;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Aside {
    /// In the order of the scenario's.
    resources: Vec<Displaced>,
    /// One for each currency left.
    prices: Vec<Prices>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Displaced {
    provision: Option<Provision>,
    pub operations: Option<Operations>,
    pub vcores: Option<Vcores>,
    #[serde(default, rename = "hourlyRus", skip_serializing_if = "Option::is_none")]
    pub hourly_rus: Option<Column>,
    /// Texts that were no value, with keys that start inside the resource.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    texts: Vec<(Switch, Typed)>,
}

/// The position of a switch that shows some fields and hides others.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Switch {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<Shape>,
}

/// A resource's setting, with the schedule and the route that go with it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Provision {
    mode: Mode,
    rus: Rus,
    via_rus: Option<Rus>,
    schedule: Option<Schedule>,
}

/// A change made on the page, and what it started from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Applied {
    change: Change,
    /// One for each of the change's settings.
    before: Vec<Provision>,
    had_dynamic_scaling: bool,
}

impl Provision {
    fn of(resource: &Resource) -> Provision {
        let Setting { mode, rus } = resource.setting();
        Provision { mode, rus, via_rus: resource.via_rus, schedule: resource.schedule.clone() }
    }

    fn restore(&self, resource: &mut Resource) {
        resource.try_setting(Setting { mode: self.mode, rus: self.rus });
        (resource.via_rus, resource.schedule) = (self.via_rus, self.schedule.clone());
    }
}

impl Aside {
    /// Takes in whatever `before` has and `after` has lost.
    pub fn keep(&mut self, before: &Scenario, after: &Scenario) {
        let (old, new) = (&before.resources, &after.resources);
        if let Some(removed) = super::removed(old, new) {
            if removed < self.resources.len() {
                self.resources.remove(removed);
            }
            return;
        }
        for (at, (old, new)) in old.iter().zip(new).enumerate() {
            if old.mode != Mode::Serverless && new.mode == Mode::Serverless {
                self.entry(at).provision = Some(Provision::of(old));
            }
            let Some((old, new)) = old.pattern().zip(new.pattern()) else { continue };
            if old.operations.is_some() && new.operations.is_none() {
                self.entry(at).operations = old.operations;
            }
            if old.shape == Shape::Hourly && new.shape != Shape::Hourly {
                self.entry(at).hourly_rus = Some(old.hourly_rus.clone());
            }
            if old.vcores.is_some() && new.vcores.is_none() {
                self.entry(at).vcores = old.vcores;
            }
        }
        let prices = &before.prices;
        if prices.code() != after.prices.code() {
            self.prices.retain(|kept| kept.code() != prices.code());
            if prices.per_usd.is_some() || !prices.regions.is_empty() {
                self.prices.push(prices.clone());
            }
        }
    }

    /// Takes in the texts that a switch leaves behind, and gives up those that were left at its new position.
    pub fn swap_texts(&mut self, at: usize, (from, left): (Switch, Vec<Typed>), to: Switch) -> Vec<Typed> {
        if left.is_empty() && at >= self.resources.len() {
            return Vec::new();
        }
        let texts = &mut self.entry(at).texts;
        texts.extend(left.into_iter().map(|typed| (from, typed)));
        texts.extract_if(.., |(switch, _)| *switch == to).map(|(_, typed)| typed).collect()
    }

    pub fn of_resource(&self, at: usize) -> Displaced {
        self.resources.get(at).cloned().unwrap_or_default()
    }

    pub fn prices(&self) -> &[Prices] {
        &self.prices
    }

    /// Gives each serverless resource the setting that it had before, if it had one.
    pub fn restore_settings(&self, scenario: &mut Scenario) {
        for (resource, kept) in scenario.resources.iter_mut().zip(&self.resources) {
            if let (Mode::Serverless, Some(provision)) = (resource.mode, &kept.provision) {
                provision.restore(resource);
            }
        }
    }

    fn entry(&mut self, at: usize) -> &mut Displaced {
        if self.resources.len() <= at {
            self.resources.resize(at + 1, Displaced::default());
        }
        &mut self.resources[at]
    }
}

impl Applied {
    pub fn to(scenario: &Scenario, change: &Change) -> Applied {
        let changed = change.settings.iter().filter_map(|it| scenario.resources.get(it.resource));
        Applied {
            change: change.clone(),
            before: changed.map(Provision::of).collect(),
            had_dynamic_scaling: scenario.account.dynamic_scaling,
        }
    }

    /// The commands that led to the calculator's scenario.
    pub fn steps(&self, calculator: &Calculator) -> Result<Vec<Step>, Error> {
        let mut earlier = calculator.scenario().clone();
        earlier.account.dynamic_scaling = self.had_dynamic_scaling;
        for (setting, provision) in self.change.settings.iter().zip(&self.before) {
            if let Some(resource) = earlier.resources.get_mut(setting.resource) {
                provision.restore(resource);
            }
        }
        calculator.with(earlier)?.steps(&self.change)
    }
}
