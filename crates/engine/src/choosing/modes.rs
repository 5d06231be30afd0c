//! One resource in each mode, beside the decision.

use super::search::Search;
use super::serverless::{self, Unavailable};
use super::{Decision, Obstacle, Risk, candidates, risks, settle};
use crate::change::{Change, SettingChange};
use crate::load::{Lack, Replay, Trial};
use crate::prelude::*;
use crate::pricing::{Ledger, PricedAccount};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ModeKind {
    Manual,
    ClassicAutoscale,
    DynamicAutoscale,
    Serverless,
}

impl ModeKind {
    pub const ALL: [ModeKind; 4] =
        [ModeKind::Manual, ModeKind::ClassicAutoscale, ModeKind::DynamicAutoscale, ModeKind::Serverless];

    fn of(trial: &Trial) -> ModeKind {
        match trial.setting.mode {
            Mode::Manual => ModeKind::Manual,
            Mode::Autoscale if trial.dynamic => ModeKind::DynamicAutoscale,
            Mode::Autoscale => ModeKind::ClassicAutoscale,
            Mode::Serverless => ModeKind::Serverless,
        }
    }
}

pub struct Candidate {
    /// The account with this resource changed, and whatever must change with it.
    pub ledger: Ledger,
    pub change: Change,
    /// Whether this is what the decision chose for the resource.
    pub is_advised: bool,
    pub risks: Vec<Risk>,
    pub obstacle: Option<Obstacle>,
    /// What keeps the data from showing that it would do.
    pub lacks: Option<Lack>,
}

/// Why a mode has no setting to offer.
pub enum NoCandidate {
    Serverless(Unavailable),
    Lacks(Lack),
    /// A new manual container gets too many partitions, unless it starts on autoscale with this max.
    StartOnAutoscale(Rus),
    PartitionLimit,
}

pub fn candidate(
    account: &PricedAccount,
    decision: &Decision,
    at: usize,
    kind: ModeKind,
) -> Result<Candidate, NoCandidate> {
    let (today, options, advised) = (account.ledger(), decision.options, &decision.ledger.replays[at]);
    let is_advised = ModeKind::of(&advised.trial) == kind;
    let was_dynamic = account.scenario.account.dynamic_scaling;
    let dynamic = match kind {
        ModeKind::ClassicAutoscale => false,
        ModeKind::DynamicAutoscale => true,
        _ => was_dynamic,
    };
    let ledger = if kind == ModeKind::Serverless {
        serverless::ledger(account, options).map_err(NoCandidate::Serverless)?
    } else {
        let start = match today.is_serverless() {
            true => settle::provisioned(account, serverless::provisioned(account), account.held.rus, options),
            false => today.clone(),
        };
        let mut ledger = if start.replays[at].trial.dynamic == dynamic {
            start
        } else {
            settle::with_scaling(account, &start, dynamic)
        };
        let mode = if kind == ModeKind::Manual { Mode::Manual } else { Mode::Autoscale };
        let replay = match is_advised {
            true => account.models[at].replay(Trial { dynamic, ..advised.trial.clone() }),
            false => best(Search { account, resource: at, mode, dynamic, options }, &today.replays[at])?,
        };
        ledger.replace(at, replay);
        ledger
    };
    let pairs = ledger.replays.iter().zip(&today.replays).enumerate();
    let moved = pairs.filter(|(_, (to, from))| !to.trial.sets_the_same(&from.trial));
    let settings: Vec<_> = moved
        .map(|(at, (to, _))| SettingChange {
            via_rus: to.trial.via,
            ..SettingChange::new(at, to.trial.setting)
        })
        .collect();
    let (to, bounds) = (&ledger.replays[at], &account.models[at].bounds);
    let lacks = match kind {
        _ if settings.is_empty() || is_advised => None,
        ModeKind::Serverless => {
            bounds.lacks.iter().copied().find(|lack| lack.hides_load() || *lack == Lack::Week)
        }
        _ => settle::needs_a_week(account, at, &to.trial).then_some(Lack::Week),
    };
    Ok(Candidate {
        change: Change { settings, dynamic_scaling: (dynamic != was_dynamic).then_some(dynamic) },
        is_advised,
        risks: risks::of(account, at, to, options),
        obstacle: settle::obstacle(account, today, at, &to.trial),
        lacks,
        ledger,
    })
}

fn best(search: Search, today: &Replay) -> Result<Rc<Replay>, NoCandidate> {
    let (account, at) = (search.account, search.resource);
    candidates::best_in_mode(search, today).ok_or_else(|| {
        let on_autoscale = || {
            Search { mode: Mode::Autoscale, ..search }
                .cheapest_safe()
                .filter(|_| !account.resource(at).exists())
        };
        match account.models[at].bounds.lacks.iter().find(|lack| lack.hides_load()) {
            Some(&lack) => NoCandidate::Lacks(lack),
            None => on_autoscale().map_or(NoCandidate::PartitionLimit, |trial| {
                NoCandidate::StartOnAutoscale(trial.setting.rus)
            }),
        }
    })
}
