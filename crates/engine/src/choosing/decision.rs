//! The one decision for an account, which the headline, the table, the cards, the commands and the API all show.

use ruscope_rules::throttle;

use super::candidates::{self, is_throttled};
use super::saving::{self, WorstCase, monthly};
use super::settle::{self, Obstacle};
use super::{Risk, is_worthwhile, risks, serverless, sure_saving};
use crate::change::{Change, SettingChange};
use crate::load::{AdviceOptions, Lack, Model, Replay, Side};
use crate::prelude::*;
use crate::pricing::{Ledger, PricedAccount};
use crate::scenario::Resource;
use crate::sizing;

/// Serverless is a new account with no guarantees, so it must cost at most this share of the best of the rest.
const SERVERLESS_AT_MOST: f64 = 0.8;

pub struct Decision {
    pub options: AdviceOptions,
    /// The account once everything is changed.
    pub ledger: Ledger,
    /// Changes first, in the order in which their savings were counted.
    pub choices: Vec<Choice>,
    pub change: Change,
    /// What turning on dynamic scaling saves, before any choice.
    pub dynamic_scaling_saving: Money,
    /// `None` if today's cost is unknown.
    pub saving: Option<Money>,
    /// Where serverless is chosen, what changing only the settings would save.
    pub saving_in_place: Option<Money>,
}

/// What is decided for one resource.
pub struct Choice {
    pub resource: usize,
    pub advised: Rc<Replay>,
    pub action: Action,
    /// Whether today's setting is throttled more than the budget.
    pub throttled: bool,
    /// What it takes off the bill once the choices before it are made.
    pub saving: Money,
    pub risks: Vec<Risk>,
    pub doubt: Option<Doubt>,
    /// Where a limit stands in the way of a cure, that and the cure.
    pub blocked: Option<(Obstacle, Setting)>,
}

/// A saving that the data can neither show nor rule out.
pub struct Doubt {
    pub lacks: Lack,
    pub saving: Money,
    pub best_case: Rc<Replay>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    /// Go to the advised setting.
    Change,
    Keep,
    /// Keep the setting that is being tried, which Azure does not have yet.
    Pending,
    /// Better data could show a saving.
    Export,
    /// The account's limit or Azure's quota must be raised first.
    RaiseLimit,
    /// It is throttled, and no setting is known to cure that.
    Diagnose,
}

impl Decision {
    /// `held` is the reservation to count on.
    pub fn of(account: &PricedAccount, held: Rus, options: AdviceOptions) -> Decision {
        let today = account.ledger();
        let start = if today.is_serverless() { serverless::provisioned(account) } else { today.clone() };
        let provisioned = settle::provisioned(account, start, held, options);
        let cost = |ledger: &Ledger| monthly(account, ledger, held);
        let mut saving_in_place = None;
        let ledger = if today.is_serverless() {
            let is_cured = |(now, then): (&Rc<Replay>, &Rc<Replay>)| {
                is_throttled(now, options) && !is_throttled(then, options)
            };
            // Without peaks or a partition count, nothing says how much it may have been asked for.
            let is_unknown = |(model, resource): (&Rc<Model>, &Resource)| {
                let is_unbounded = model.bounds.hides_load() && model.constraints.known.is_none();
                resource.is_measured() && (model.bounds.is_brief() || is_unbounded)
            };
            let is_unknown = account.models.iter().zip(&account.scenario.resources).any(is_unknown);
            let pays = cost(today).zip(cost(&provisioned)).is_some_and(|(before, after)| {
                is_worthwhile(&account.tariff, sure_saving(before, after), before[0])
            });
            if pays && !is_unknown || today.replays.iter().zip(&provisioned.replays).any(is_cured) {
                provisioned
            } else {
                today.clone()
            }
        } else if let Some(ledger) = cheaper_serverless(account, &provisioned, held, options) {
            saving_in_place = WorstCase::of(account, held, today, &provisioned).saving(&provisioned);
            ledger
        } else {
            provisioned
        };
        let worst = WorstCase::of(account, held, today, &ledger);
        let dynamic = ledger.replays[0].trial.dynamic;
        let mut decision = Decision {
            options,
            choices: (0..account.models.len()).map(|at| choice(account, &ledger, at, options)).collect(),
            change: Change {
                settings: Vec::new(),
                dynamic_scaling: (dynamic != today.replays[0].trial.dynamic).then_some(dynamic),
            },
            dynamic_scaling_saving: Money::ZERO,
            saving: worst.saving(&ledger),
            saving_in_place: saving_in_place.filter(|&saving| saving > Money::ZERO),
            ledger,
        };
        decision.rank(account, &worst);
        decision
    }

    /// Orders the choices, and counts their savings one at a time so that they add up.
    fn rank(&mut self, account: &PricedAccount, worst: &WorstCase) {
        let today = account.ledger();
        let mut ledger = match self.change.dynamic_scaling {
            Some(dynamic) if !today.is_serverless() => settle::with_scaling(account, today, dynamic),
            _ => today.clone(),
        };
        let cost = |ledger: &Ledger| worst.monthly(ledger).unwrap_or_default();
        let mut before = cost(&ledger);
        self.dynamic_scaling_saving = cost(today) - before;
        for choice in self.choices.iter_mut().filter(|choice| choice.action == Action::Change) {
            let [least, most] =
                Side::BOTH.map(|side| saving::own(&ledger, &self.ledger, side, choice.resource));
            choice.saving = least.min(most);
        }
        self.choices.sort_by_key(|choice| (choice.action != Action::Change, -choice.saving));
        let is_whole = today.is_serverless() != self.ledger.is_serverless();
        for choice in self.choices.iter_mut().filter(|choice| choice.action == Action::Change) {
            let trial = &choice.advised.trial;
            self.change.settings.push(SettingChange {
                via_rus: trial.via,
                ..SettingChange::new(choice.resource, trial.setting)
            });
            if !is_whole {
                ledger.replace(choice.resource, choice.advised.clone());
                let after = cost(&ledger);
                choice.saving = core::mem::replace(&mut before, after) - after;
            }
        }
        if is_whole {
            // Free storage and reservations come and go with the whole account, and count in the first row.
            let rest = self.choices[1..].iter().map(|choice| choice.saving).sum();
            self.choices[0].saving = self.saving.map_or(Money::ZERO, |saving| saving - rest);
        }
    }

    /// The choices that are changes.
    pub fn changes(&self) -> &[Choice] {
        &self.choices[..self.change.settings.len()]
    }
}

fn cheaper_serverless(
    account: &PricedAccount,
    provisioned: &Ledger,
    held: Rus,
    options: AdviceOptions,
) -> Option<Ledger> {
    let ledger = serverless::ledger(account, options).ok()?;
    let (cost, rival) = (monthly(account, &ledger, held)?[1], monthly(account, provisioned, held)?[0]);
    let wins = |rival: Money| {
        is_worthwhile(&account.tariff, rival.times(Factor::from_f64(SERVERLESS_AT_MOST)) - cost, Money::ZERO)
    };
    let is_best = wins(rival)
        && serverless::is_proven(account, &ledger, options)
        && wins(rival - sizing::best_extra(account, provisioned).1);
    is_best.then_some(ledger)
}

fn choice(account: &PricedAccount, ledger: &Ledger, at: usize, options: AdviceOptions) -> Choice {
    let (model, today, advised) =
        (&account.models[at], &account.ledger().replays[at], ledger.replays[at].clone());
    // Where the samples hide the load, only Azure's own count can show throttling.
    let is_counted_short = model.bounds.hides_load()
        && model
            .throttled_share(&today.trial, 0..account.hours())
            .is_some_and(|share| share > throttle::HEALTHY_SHARE);
    let throttled = is_throttled(today, options) || is_counted_short;
    let cure =
        || candidates::best(account, ledger, at, options, &|_| true).map(|(_, cure)| cure.trial.clone());
    let blocked = (is_throttled(&advised, options) && !ledger.is_serverless()).then(cure).flatten();
    let blocked =
        blocked.and_then(|cure| Some((settle::obstacle(account, ledger, at, &cure)?, cure.setting)));
    let doubt = doubt(account, ledger, at, options);
    let action = match () {
        () if !advised.trial.sets_the_same(&today.trial) => Action::Change,
        () if blocked.is_some() => Action::RaiseLimit,
        () if throttled => Action::Diagnose,
        () if account.resource(at).is_being_tried() => Action::Pending,
        () if doubt.is_some() => Action::Export,
        () => Action::Keep,
    };
    Choice {
        resource: at,
        risks: risks::of(account, at, &advised, options),
        advised,
        action,
        throttled,
        saving: Money::ZERO,
        doubt,
        blocked,
    }
}

fn doubt(account: &PricedAccount, ledger: &Ledger, at: usize, options: AdviceOptions) -> Option<Doubt> {
    let (model, storage) = (&account.models[at], account.resource(at).storage());
    let is_open = |mode| {
        model.constraints.surely_allowed(mode, storage) > model.constraints.lowest(mode, storage, Rus(0))
    };
    let minimum = (is_open(Mode::Manual) || is_open(Mode::Autoscale)).then_some(Lack::Minimum);
    let lacks = model.bounds.lacks.first().copied().or(minimum)?;
    let (saving, best_case) = candidates::best_case(account, ledger, at, options)?;
    let on = ledger.monthly_if(Side::Most, at, &ledger.replays[at])?;
    is_worthwhile(&account.tariff, saving, on).then_some(Doubt { lacks, saving, best_case })
}
