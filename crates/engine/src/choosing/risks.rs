//! What goes with a setting besides its price.

use super::candidates::is_throttled;
use super::search::Search;
use crate::load::{AdviceOptions, Replay, Trial};
use crate::prelude::*;
use crate::pricing::PricedAccount;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Risk {
    /// A planned resource must be created at the setting: one that had `fromRus` could not go below `lowestRus`.
    OnlyWhenNew { from_rus: Rus, lowest_rus: Rus },
    /// A planned resource must be created at the setting: one that had `fromRus` keeps these partitions.
    KeepsPartitions { from_rus: Rus, partitions: u32 },
    /// It leaves this many partitions for good.
    Splits { partitions: u32, via_rus: Option<Rus> },
    /// It serves the load seen, but not with the headroom or failover asked for, which take `needsRus` if any will do.
    MissesMargins { needs_rus: Option<Rus> },
    /// It is sized on 429 counts.
    EstimatedDemand,
    /// No file shows the setting hour by hour, so its percentages were read against today's.
    AssumedSetting,
    /// The script that moves the setting must be stopped.
    EndsSchedule,
    /// The RU/s must first be spread evenly again.
    EndsRedistribution,
}

/// The risks of a resource's having the setting of `advised`, whether or not that is a change.
pub fn of(account: &PricedAccount, at: usize, advised: &Replay, options: AdviceOptions) -> Vec<Risk> {
    let (model, resource, to) = (&account.models[at], account.resource(at), &advised.trial);
    let (live, mut risks) = (account.live_trial(at), Vec::new());
    if to.setting.mode == Mode::Serverless {
        return risks;
    }
    risks.extend(only_when_new(account, at, to));
    if resource.exists() && to.partitions > live.partitions {
        risks.push(Risk::Splits { partitions: to.partitions, via_rus: to.via });
    }
    let is_change = !to.sets_the_same(&live);
    if is_change && model.demand().clipping.is_estimated && is_throttled(&model.replay(live.clone()), options)
    {
        risks.push(Risk::EstimatedDemand);
    }
    risks.extend(
        (is_change && live.setting.mode == Mode::Manual && model.bounds.may_hide_script)
            .then_some(Risk::AssumedSetting),
    );
    if model.demand().has_peaks()
        && to.schedule.is_none()
        && !to.own_budgets
        && (is_change || model.bounds.rescaling.is_none())
        && !is_throttled(advised, options)
    {
        let search = Search { account, resource: at, mode: to.setting.mode, dynamic: to.dynamic, options };
        let has_margins = |lowest: Option<Rus>| {
            lowest.is_some_and(|rus| {
                rus <= to.setting.rus && search.trial(rus, to.via).partitions == to.partitions
            })
        };
        let lowest = search.lowest_holding(search.lowest_advisable(), to.via);
        if !has_margins(lowest) {
            let above = |rus| {
                if rus >= to.setting.rus { Some(rus) } else { search.lowest_holding(to.setting.rus, to.via) }
            };
            let needs_rus = lowest.and_then(above);
            risks.extend((needs_rus != Some(to.setting.rus)).then_some(Risk::MissesMargins { needs_rus }));
        }
    }
    risks.extend(
        (is_change && live.schedule.is_some() && to.schedule.is_none()).then_some(Risk::EndsSchedule),
    );
    risks.extend(
        (is_change && resource.existing.as_ref().is_some_and(|it| !it.partition_rus.is_empty()))
            .then_some(Risk::EndsRedistribution),
    );
    risks
}

/// Why a planned resource must be created at a setting, if it could not be changed to it afterwards.
pub fn only_when_new(account: &PricedAccount, at: usize, to: &Trial) -> Option<Risk> {
    let (resource, model, today) =
        (account.resource(at), &account.models[at], &account.ledger().replays[at].trial);
    let (Setting { mode, rus }, from_rus) = (to.setting, today.setting.rus);
    let lowest = |after| model.constraints.lowest(mode, resource.storage(), after);
    if resource.exists() || mode == Mode::Serverless || rus < lowest(Rus(0)) {
        None
    } else if rus < lowest(from_rus) {
        Some(Risk::OnlyWhenNew { from_rus, lowest_rus: lowest(from_rus) })
    } else {
        let is_thinner = !model.placement.is_uniform() && to.partitions < today.partitions;
        is_thinner.then_some(Risk::KeepsPartitions { from_rus, partitions: today.partitions })
    }
}
