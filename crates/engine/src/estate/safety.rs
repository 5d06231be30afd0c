//! What a row of the plan leaves: headroom, a failover, and the way back.

use crate::choosing::search::Search;
use crate::commands;
use crate::load::{AdviceOptions, Replay};
use crate::prelude::*;
use crate::pricing::PricedAccount;

/// Of the advised setting, changed or not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Safety {
    /// The share by which the busiest moment can grow before it is throttled. `null` if it is unseen, or there is none.
    pub headroom: Option<f64>,
    pub failover: Failover,
    pub undo: Undo,
}

/// What happens when any one region's reads move to the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Failover {
    Survives,
    Throttled,
    /// There is no other region.
    OneRegion,
    Unknown,
}

/// Whether a change can be undone, the easiest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Undo {
    Yes,
    /// New partitions or a higher minimum stay.
    Partly,
    /// It takes a new account, and can be undone until the old one is deleted.
    NewAccount,
    No,
}

impl Safety {
    pub(super) fn of(account: &PricedAccount, at: usize, advised: &Replay, options: AdviceOptions) -> Safety {
        let (model, to) = (&account.models[at], &advised.trial);
        let is_seen = model.demand().has_peaks() && !model.bounds.hides_load();
        let holds = || {
            let options = AdviceOptions { headroom: 0.0, failover: true, ..options };
            let search =
                Search { account, resource: at, mode: to.setting.mode, dynamic: to.dynamic, options };
            search.lowest_holding(to.setting.rus, to.via) == Some(to.setting.rus)
        };
        let failover = match () {
            () if account.tariff.regions.len() == 1 => Failover::OneRegion,
            () if !is_seen || to.schedule.is_some() || to.own_budgets => Failover::Unknown,
            () if holds() => Failover::Survives,
            () => Failover::Throttled,
        };
        let undo = match (account.live_trial(at).setting.mode, to.setting.mode) {
            _ if to.sets_the_same(&account.ledger().replays[at].trial) || !account.resource(at).exists() => {
                Undo::Yes
            }
            (Mode::Serverless, Mode::Serverless) => Undo::Yes,
            (Mode::Serverless, _) => Undo::No,
            (_, Mode::Serverless) => Undo::NewAccount,
            _ if commands::is_reversible(account, at, to) => Undo::Yes,
            _ => Undo::Partly,
        };
        Safety { headroom: is_seen.then(|| headroom(account, at, advised)).flatten(), failover, undo }
    }
}

/// Load that is known of but not in the samples, such as an earlier sale, counts as a peak.
fn headroom(account: &PricedAccount, at: usize, replay: &Replay) -> Option<f64> {
    let unseen = account.models[at].bounds.unseen_need.to_f64() / replay.trial.capacity().0.max(1) as f64;
    let used = replay.peak_normalized.max(unseen);
    (used > 0.0).then(|| (1.0 / used - 1.0).max(0.0))
}
