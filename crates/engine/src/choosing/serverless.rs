//! Serverless as a candidate for the whole account, and the way out of it.

use ruscope_rules::{partition, serverless};

use super::candidates::is_throttled;
use crate::load::{AdviceOptions, Lack, Side, Trial};
use crate::prelude::*;
use crate::pricing::{Ledger, PricedAccount};
use crate::scenario::MAX_RUS;

pub const SERVERLESS: Setting = Setting { mode: Mode::Serverless, rus: Rus(0) };

/// Why an account cannot be serverless.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unavailable {
    Regions,
    SharedDatabase,
    /// Nothing says how many RU are consumed.
    Consumption,
    Ceiling {
        resource: usize,
        ceiling: Rus,
        peak: Load,
    },
    HotPartition {
        resource: usize,
    },
}

/// The whole account on serverless.
pub fn ledger(account: &PricedAccount, options: AdviceOptions) -> Result<Ledger, Unavailable> {
    if account.tariff.regions.len() > 1 {
        return Err(Unavailable::Regions);
    }
    let mut replays = Vec::new();
    for (at, (resource, model)) in account.scenario.resources.iter().zip(&account.models).enumerate() {
        if resource.shared_containers.is_some() {
            return Err(Unavailable::SharedDatabase);
        }
        let replay = model.replay(account.trial(at, SERVERLESS, None));
        if replay.levels(Side::Least).served.is_none() {
            return Err(Unavailable::Consumption);
        }
        if model.constraints.live.unwrap_or(resource.setting()).mode != Mode::Serverless {
            // The new account has only the partitions that its data needs.
            let ceiling = serverless::ceiling(partition::for_storage(
                resource.storage(),
                model.constraints.partition_capacity,
            ));
            let together = |hour: usize| {
                model.demand().streams.iter().map(|stream| Load(stream.seen.hourly[hour].into())).sum()
            };
            let peak = (0..account.hours()).map(together).max().unwrap_or_default();
            if peak > ceiling.into() {
                return Err(Unavailable::Ceiling { resource: at, ceiling, peak });
            }
            if is_throttled(&replay, options) {
                return Err(Unavailable::HotPartition { resource: at });
            }
        }
        replays.push(replay);
    }
    Ok(account.ledger_of(replays))
}

/// Whether the data shows that every resource fits serverless with headroom, and what it would cost.
pub fn is_proven(account: &PricedAccount, ledger: &Ledger, options: AdviceOptions) -> bool {
    account.models.iter().zip(&ledger.replays).enumerate().all(|(at, (model, replay))| {
        let ceiling = serverless::ceiling(partition::for_storage(
            account.resource(at).storage(),
            model.constraints.partition_capacity,
        ));
        // The data may be spread over fewer partitions there, or as many with this one's hot share.
        let fullest =
            replay.hottest.iter().max().copied().unwrap_or_default().to_f64() * (1.0 + options.headroom);
        let together = |hour: usize| {
            model.demand().streams.iter().map(|it| f64::from(it.seen.hourly[hour]) / 100.0).sum::<f64>()
        };
        let peak = (0..account.hours()).map(together).fold(0.0, f64::max) * (1.0 + options.headroom);
        let is_seen = model.bounds.unseen_need == Load(0) && !model.bounds.lacks.contains(&Lack::Week);
        let is_priced = model.hours_without_means() * 100 <= model.bounds.evidence_hours
            && replay.caveat != Certainty::AtLeast;
        is_seen && is_priced && peak <= ceiling.0 as f64 && fullest <= replay.trial.capacity().0 as f64
    })
}

/// Where each resource stands once the account is provisioned: as in Azure, or where the conversion starts it.
pub fn provisioned(account: &PricedAccount) -> Ledger {
    let replay = |at: usize| {
        let live = account.live_trial(at);
        let converted = Setting { mode: Mode::Manual, rus: live.capacity().min(MAX_RUS) };
        let trial: Trial =
            if live.setting.mode == Mode::Serverless { account.trial(at, converted, None) } else { live };
        account.models[at].replay(trial)
    };
    account.ledger_of((0..account.models.len()).map(replay).collect())
}
