//! Cost and throttling against the setting, and where autoscale and manual break even.

use ruscope_rules::{autoscale, bill};

use crate::choosing::search::Search;
use crate::load::{AdviceOptions, Trial};
use crate::prelude::*;
use crate::pricing::PricedAccount;
use crate::scenario::MAX_RUS;

const SWEEP_POINTS: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SweepPoint {
    pub rus: Rus,
    pub manual_monthly: Money,
    /// `null` where `rus` is not a valid max.
    pub autoscale_monthly: Option<Money>,
    pub manual_refused_share: f64,
    pub autoscale_refused_share: Option<f64>,
}

/// Autoscale against manual at one RU/s, before the free tier.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BreakEven {
    pub rus: Rus,
    pub manual_monthly: Money,
    /// Autoscale when always idle, as it is, and always at the max.
    pub idle_monthly: Money,
    pub autoscale_monthly: Money,
    pub full_monthly: Money,
    /// The mean billed level as a share of the max.
    pub use_share: f64,
    pub break_even_share: f64,
}

pub fn sweep(account: &PricedAccount, at: usize, options: AdviceOptions) -> Vec<SweepPoint> {
    let (model, resource) = (&account.models[at], &account.scenario.resources[at]);
    if !model.demand().has_peaks() {
        return Vec::new();
    }
    let lowest = |mode| model.constraints.lowest(mode, resource.storage(), Rus(0));
    let safe = Search { account, resource: at, mode: Mode::Manual, dynamic: false, options }
        .cheapest_safe()
        .map(|trial| trial.setting.rus);
    let end =
        Rus(safe.unwrap_or(resource.live_setting().rus).max(lowest(Mode::Autoscale)).0 * 3 / 2).min(MAX_RUS);
    let unit = if end.0 < 8_000 { Mode::Manual } else { Mode::Autoscale }.step();
    let step = Rus(end.0 / SWEEP_POINTS).round_up(if unit.0 < 1_000 { Rus(500) } else { unit });
    let point = |rus: Rus| {
        let price = |mode| {
            let replay = model.replay(account.trial(at, Setting { mode, rus }, None));
            (account.monthly_of(at, &replay).unwrap_or_default(), replay.refused_share)
        };
        let valid_max = rus >= lowest(Mode::Autoscale) && rus.round_up(Mode::Autoscale.step()) == rus;
        let (manual, auto) = (price(Mode::Manual), valid_max.then(|| price(Mode::Autoscale)));
        SweepPoint {
            rus,
            manual_monthly: manual.0,
            autoscale_monthly: auto.map(|auto| auto.0),
            manual_refused_share: manual.1,
            autoscale_refused_share: auto.map(|auto| auto.1),
        }
    };
    let mut settings: Vec<Rus> = (1..=end.0.div_ceil(step.0)).map(|times| Rus(times * step.0)).collect();
    let today = account.ledger().replays[at].trial.setting.rus;
    if let Err(place) = settings.binary_search(&today) {
        settings.insert(place, today);
    }
    settings.into_iter().filter(|&rus| rus >= lowest(Mode::Manual)).map(point).collect()
}

pub fn break_even(account: &PricedAccount, at: usize) -> Option<BreakEven> {
    let (model, today) = (&account.models[at], &account.ledger().replays[at].trial);
    if today.setting.mode == Mode::Serverless
        || (model.demand().streams.is_empty() && today.setting.mode == Mode::Manual)
    {
        return None;
    }
    let rus = today.setting.rus.round_up(Mode::Autoscale.step());
    let replay = model.replay(Trial {
        setting: Setting { mode: Mode::Autoscale, rus },
        schedule: None,
        ..today.clone()
    });
    let by_region = replay
        .levels(replay.sides.shown)
        .totals
        .iter()
        .enumerate()
        .map(|(region, &billed)| account.tariff.cost(Mode::Autoscale, region, billed));
    let autoscale_monthly = bill::monthly(by_region.sum(), account.hours());
    let (manual_monthly, full_monthly) =
        (account.tariff.flat_month(Mode::Manual, rus), account.tariff.flat_month(Mode::Autoscale, rus));
    (full_monthly > Money::ZERO).then(|| BreakEven {
        rus,
        manual_monthly,
        idle_monthly: account.tariff.flat_month(Mode::Autoscale, autoscale::floor(rus)),
        autoscale_monthly,
        full_monthly,
        use_share: autoscale_monthly.to_f64() / full_monthly.to_f64(),
        break_even_share: manual_monthly.to_f64() / full_monthly.to_f64(),
    })
}
