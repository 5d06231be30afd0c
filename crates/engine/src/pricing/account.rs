//! A checked scenario with its load summarised and its prices resolved, which every question starts from.

use core::cell::OnceCell;

use super::{Cost, Held, Ledger, Tariff};
use crate::load::{Model, Replay, Side, Timeline, Trial};
use crate::prelude::*;
use crate::scenario::Resource;
use crate::validate;

pub struct PricedAccount {
    pub scenario: Scenario,
    pub timeline: Timeline,
    pub tariff: Rc<Tariff>,
    /// One for each resource.
    pub models: Vec<Rc<Model>>,
    pub held: Held,
    ledger: OnceCell<Ledger>,
    namesakes: OnceCell<Vec<bool>>,
}

impl PricedAccount {
    /// Keeps the summaries and replays of `previous` that are still valid.
    pub fn new(scenario: Scenario, previous: Option<&PricedAccount>) -> Result<PricedAccount, Error> {
        validate::scenario(&scenario, previous.map(|previous| &previous.scenario))?;
        PricedAccount::of_checked(scenario, previous)
    }

    pub(super) fn of_checked(
        scenario: Scenario,
        previous: Option<&PricedAccount>,
    ) -> Result<PricedAccount, Error> {
        let timeline = match previous {
            Some(previous) if Timeline::same_for(&previous.scenario, &scenario) => previous.timeline.clone(),
            _ => Timeline::of(&scenario)?,
        };
        let reusable =
            previous.filter(|previous| previous.timeline == timeline).map_or(&[][..], |it| &it.models);
        let models =
            (0..scenario.resources.len()).map(|at| Model::of(&scenario, at, &timeline, reusable)).collect();
        let tariff = Rc::new(Tariff::of(&scenario, 0));
        let held = Held::of(&scenario, &tariff, 0);
        Ok(PricedAccount {
            scenario,
            timeline,
            tariff,
            models,
            held,
            ledger: OnceCell::new(),
            namesakes: OnceCell::new(),
        })
    }

    /// The account at the scenario's own settings.
    pub fn ledger(&self) -> &Ledger {
        self.ledger.get_or_init(|| {
            let replay = |(at, resource): (usize, &Resource)| {
                let trial = self.models[at].trial(
                    resource.setting(),
                    resource.schedule.as_ref(),
                    resource.via_rus,
                    resource.storage(),
                );
                self.models[at].replay(self.with_switches(trial))
            };
            self.ledger_of(self.scenario.resources.iter().enumerate().map(replay).collect())
        })
    }

    pub fn ledger_of(&self, replays: Vec<Rc<Replay>>) -> Ledger {
        Ledger::new(self.tariff.clone(), self.hours(), replays)
    }

    /// A resource at another setting, reached through `via`.
    pub fn trial(&self, at: usize, setting: Setting, via: Option<Rus>) -> Trial {
        self.with_switches(self.models[at].trial(setting, None, via, self.resource(at).storage()))
    }

    /// A resource at the setting that it has in Azure or, if it is only planned, in the scenario.
    pub fn live_trial(&self, at: usize) -> Trial {
        let resource = self.resource(at);
        self.with_switches(self.models[at].trial(
            resource.live_setting(),
            resource.live_schedule(),
            None,
            resource.storage(),
        ))
    }

    fn with_switches(&self, trial: Trial) -> Trial {
        let account = &self.scenario.account;
        Trial {
            dynamic: account.dynamic_scaling,
            burst: account.burst && trial.setting.mode != Mode::Serverless,
            ..trial
        }
    }

    pub fn resource(&self, at: usize) -> &Resource {
        &self.scenario.resources[at]
    }

    pub fn hours(&self) -> usize {
        self.timeline.hours.len()
    }

    pub fn check_resource(&self, at: usize) -> Result<(), Error> {
        validate::range("resource", at as f64, 0.0, (self.models.len() - 1) as f64)
    }

    /// Data plus index in one region, over all resources.
    pub fn stored(&self) -> Storage {
        self.scenario.resources.iter().map(Resource::storage).sum()
    }

    /// A month of the account as a ledger has it.
    pub fn monthly(&self, ledger: &Ledger, side: Side) -> Cost {
        ledger.monthly(side, &self.held, self.scenario.account.backup, self.stored())
    }

    /// A month of one resource replayed like this, on the side that its data gives.
    pub fn monthly_of(&self, at: usize, replay: &Replay) -> Option<Money> {
        self.ledger().monthly_if(replay.sides.shown, at, replay)
    }

    /// What sentences call a resource: its name, led by its database where another has the same one.
    pub fn name(&self, at: usize) -> Phrase {
        let (all, one) = (&self.scenario.resources, self.resource(at));
        let namesakes = self.namesakes.get_or_init(|| {
            let mut order: Vec<usize> = (0..all.len()).collect();
            order.sort_unstable_by_key(|&at| &all[at].name);
            let mut namesakes = vec![false; all.len()];
            for alike in order.chunk_by(|&a, &b| all[a].name == all[b].name) {
                let differ = alike.iter().any(|&at| all[at].database != all[alike[0]].database);
                alike.iter().for_each(|&at| namesakes[at] = differ);
            }
            namesakes
        });
        match &one.database {
            _ if one.name.is_empty() => say!("resource {}", at + 1),
            Some(database) if namesakes[at] => say!("{}/{}", database, &one.name),
            _ => say!("{}", &one.name),
        }
    }
}
