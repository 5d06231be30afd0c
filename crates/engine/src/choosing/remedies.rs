//! What would cure a resource's 429s, and what would not.

use ruscope_rules::{burst, partition};

use super::candidates::{self, is_throttled};
use super::diagnosis::{Finding, Verdict};
use super::search::Search;
use super::settle::{self, Obstacle};
use crate::load::{AdviceOptions, Lack, Replay, Trial};
use crate::prelude::*;
use crate::pricing::PricedAccount;
use crate::scenario::{Api, BackupPolicy};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum RemedyKind {
    MoreRus,
    EvenSplit,
    DynamicScaling,
    Burst,
    Merge,
    Redistribute,
    PartitionKey,
}

/// What a remedy would do.
pub enum Effect {
    /// It goes to this setting, once any obstacle is removed.
    Setting(Rc<Replay>, Option<Obstacle>),
    /// It cuts the throttled share from one figure to another.
    Cuts(f64, f64),
    MayAbsorbSpikes,
    ThickensBudgets,
    GivesBusiest(Rus),
    SpreadsLoad,
    /// The rest do not help.
    ServerlessHasNoSetting,
    OverPartitionLimit,
    AlreadyEnough,
    MayBeEnough,
    KeepsBudgets,
    TooLargeToBurst,
    AlreadyOn,
    OverloadTooLong,
    NotThinEnough,
    NotEligible,
    LoadIsEven,
    KeyIsNotTheCause,
    SpreadUnknown,
    BusiestHasEnough(Rus),
    BusiestNeedsSplit(Rus),
}

impl Effect {
    pub fn helps(&self) -> bool {
        use Effect::*;
        matches!(
            self,
            Setting(..) | Cuts(..) | MayAbsorbSpikes | ThickensBudgets | GivesBusiest(_) | SpreadsLoad
        )
    }
}

/// Those that help come first.
pub fn of(
    account: &PricedAccount,
    at: usize,
    finding: &Finding,
    options: AdviceOptions,
) -> Vec<(RemedyKind, Effect)> {
    let (model, today) = (&account.models[at], &account.ledger().replays[at].trial);
    let is_spread_unknown = today.partitions > 1
        && (model.demand().hottest_only || model.bounds.lacks.contains(&Lack::Partitions));
    let even = || if is_spread_unknown { Effect::SpreadUnknown } else { Effect::LoadIsEven };
    let setting = setting(account, at, options);
    let is_detour = matches!(&setting, Effect::Setting(replay, _) if replay.trial.via.is_some());
    let mut all = vec![(if is_detour { RemedyKind::EvenSplit } else { RemedyKind::MoreRus }, setting)];
    let is_skewed = finding.is_skewed || finding.verdict == Verdict::UnevenSplit;
    if today.setting.mode != Mode::Serverless {
        let has_previews = matches!(account.scenario.account.api, Api::Nosql | Api::Mongodb);
        let can_merge = has_previews
            && !account.tariff.multi_write
            && account.scenario.account.backup.policy == BackupPolicy::Periodic;
        let merge = match () {
            () if !partition::worth_merging(
                today.setting.rus,
                account.resource(at).storage(),
                today.partitions,
            ) =>
            {
                Effect::NotThinEnough
            }
            () if !can_merge => Effect::NotEligible,
            () if is_skewed => Effect::ThickensBudgets,
            () => even(),
        };
        let redistribution = match partition::redistributed(finding.need) {
            _ if !is_skewed => even(),
            _ if Load::from(finding.need) <= partition::budget(today.setting.rus, today.partitions) => {
                Effect::BusiestHasEnough(finding.need)
            }
            _ if !has_previews => Effect::NotEligible,
            Some((1, _)) => Effect::GivesBusiest(finding.need),
            _ => Effect::BusiestNeedsSplit(finding.need),
        };
        all.extend([
            (RemedyKind::DynamicScaling, Effect::KeepsBudgets),
            (RemedyKind::Burst, burst(account, at, today)),
            (RemedyKind::Merge, merge),
            (RemedyKind::Redistribute, redistribution),
        ]);
    }
    let key = match finding.verdict {
        Verdict::UnevenSplit => Effect::KeyIsNotTheCause,
        _ if is_skewed => Effect::SpreadsLoad,
        _ => even(),
    };
    all.push((RemedyKind::PartitionKey, key));
    all.sort_by_key(|(_, effect)| !effect.helps());
    all
}

/// The setting that Compare chooses or, where nothing is throttled past the budget, the one with the margins.
fn setting(account: &PricedAccount, at: usize, options: AdviceOptions) -> Effect {
    let (model, ledger) = (&account.models[at], account.ledger());
    let today = &ledger.replays[at];
    if ledger.is_serverless() {
        return Effect::ServerlessHasNoSetting;
    }
    let search = Search {
        account,
        resource: at,
        mode: today.trial.setting.mode,
        dynamic: today.trial.dynamic,
        options,
    };
    let bare = Search { options: AdviceOptions { headroom: 0.0, failover: false, ..options }, ..search };
    let cure = match is_throttled(today, options) {
        true => candidates::best(account, ledger, at, options, &|_| true).map(|(_, replay)| replay),
        false => search.cheapest_safe().or_else(|| bare.cheapest_safe()).map(|trial| model.replay(trial)),
    };
    match cure {
        None => Effect::OverPartitionLimit,
        Some(cure) if is_throttled(today, options) || cure.trial.setting.rus > today.trial.setting.rus => {
            let obstacle = settle::obstacle(account, ledger, at, &cure.trial);
            Effect::Setting(cure, obstacle)
        }
        Some(_) if model.demand().clipped.contains(&true) => Effect::MayBeEnough,
        Some(_) => Effect::AlreadyEnough,
    }
}

fn burst(account: &PricedAccount, at: usize, today: &Trial) -> Effect {
    let model = &account.models[at];
    let refused = |burst| model.replay(Trial { burst, ..today.clone() }).refused_share;
    match () {
        () if burst::Bank::new(today.setting.rus, today.partitions).is_none() => Effect::TooLargeToBurst,
        () if today.burst => Effect::AlreadyOn,
        () if model.demand().clipped.contains(&true) => Effect::MayAbsorbSpikes,
        () if refused(true) < refused(false) * 0.9 => Effect::Cuts(refused(false), refused(true)),
        () => Effect::OverloadTooLong,
    }
}
