//! A resource under more or less traffic and more storage, with its setting moved to match.

use ruscope_rules::minimum;

use crate::load::{Replay, Trial};
use crate::prelude::*;
use crate::pricing::PricedAccount;
use crate::scenario::{MAX_RUS, Schedule};

/// Each month's traffic as a multiple of today's, from today on. It stops moving at a thousandfold.
pub fn traffic_by_month(scenario: &Scenario) -> impl Iterator<Item = f64> {
    let growth = 1.0 + scenario.traffic_growth_per_month;
    core::iter::successors(Some(1.0), move |traffic: &f64| Some((traffic * growth).clamp(1e-3, 1e3)))
}

/// The setting that serves `traffic` as well as today's serves today's load. It is never lower than today's.
pub fn raised_for(account: &PricedAccount, at: usize, today: &Replay, traffic: f64) -> Rus {
    let Setting { mode, rus } = today.trial.setting;
    let used = if account.models[at].bounds.hides_load() { 1.0 } else { today.peak_normalized };
    scaled(mode, rus, (used * traffic).max(1.0))
}

/// Today's trial under `traffic`, with the setting raised as that needs, or lowered in step as far as Azure allows.
pub fn following(account: &PricedAccount, at: usize, today: &Replay, traffic: f64) -> Trial {
    let (Setting { mode, rus }, storage) = (today.trial.setting, account.resource(at).storage());
    let moved = match traffic < 1.0 {
        true => scaled(mode, rus, traffic).max(lowest(account, at, &today.trial, storage)).min(rus),
        false => raised_for(account, at, today, traffic),
    };
    moved_to(account, at, &today.trial, (moved, storage), traffic)
}

/// Today's trial at other RU/s and storage. A schedule keeps its shape, and a split is an even one.
pub fn moved_to(
    account: &PricedAccount,
    at: usize,
    today: &Trial,
    (rus, storage): (Rus, Storage),
    traffic: f64,
) -> Trial {
    let (model, setting) = (&account.models[at], Setting { rus, ..today.setting });
    let factor = rus.0 as f64 / today.setting.rus.0.max(1) as f64;
    let schedule = today.schedule.as_ref().map(|schedule| {
        let least = lowest(account, at, today, storage).min(schedule.lowest());
        let moved = |&value: &Rus| Setting { rus: scaled(setting.mode, value, factor).max(least), ..setting };
        Rc::new(Schedule(
            schedule.0.iter().map(|value| minimum::raised_by_storage(moved(value), storage).rus).collect(),
        ))
    });
    // Even splits change neither the bill nor the throttling, unless they leave a hot share whole.
    let keeps_shape =
        setting.mode != Mode::Serverless && account.resource(at).pattern().is_none_or(|it| it.hot.is_none());
    let layout = if keeps_shape { today.clone() } else { model.trial(setting, None, today.via, storage) };
    let partitions = layout.partitions.max(today.partitions);
    Trial { setting, schedule, from: layout.from.max(today.from), partitions, traffic, ..today.clone() }
}

fn lowest(account: &PricedAccount, at: usize, today: &Trial, storage: Storage) -> Rus {
    let constraints = &account.models[at].constraints;
    let tried = constraints.live.map_or(Rus(0), |_| today.via.unwrap_or(today.setting.rus));
    constraints.lowest(today.setting.mode, storage, tried)
}

fn scaled(mode: Mode, rus: Rus, factor: f64) -> Rus {
    Rus((rus.0 as f64 * factor + 0.999) as u64).round_up(mode.step()).min(MAX_RUS)
}
