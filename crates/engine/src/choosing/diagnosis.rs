//! Why a resource gets 429s.

use core::ops::Range;

use ruscope_rules::{partition, throttle};

use super::{PartitionRow, heat};
use crate::load::{Lack, Model, Trial};
use crate::prelude::*;
use crate::pricing::PricedAccount;

/// A partition counts as full from here: imported percentages are rounded to a hundredth of an RU.
const FULL: f32 = 0.9999;
/// While one partition is full, a mean below this share of its load is uneven load.
const UNEVEN_BELOW: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    /// The data cannot show peaks, or does not explain the 429s that Azure counted.
    Unknown,
    /// Nothing is throttled.
    Clear,
    Healthy,
    /// The data stops at 100%, so the demand is unknown.
    Saturated,
    UnderProvisioned,
    HotPartition,
    ThinByStorage,
    UnevenSplit,
}

pub struct Finding {
    pub verdict: Verdict,
    /// Those that throttle most, and then the busiest, first.
    pub rows: Vec<PartitionRow>,
    /// The row that the verdict is about.
    pub worst: Option<usize>,
    /// Of RU, as calculated: over the window, and in its worst hour.
    pub refused_share: f64,
    pub worst_hour_share: f64,
    /// Of requests, as Azure counted them at this setting.
    pub counted_share: Option<f64>,
    /// The hours in which the data stopped at 100% of this setting or more.
    pub clipped_hours: usize,
    /// The lower setting in Azure at which the data was clipped, while a higher one is only being tried.
    pub measured_at: Option<Rus>,
    /// What the busiest partition needs, or with no counts a fifth more than it had.
    pub need: Rus,
    pub is_skewed: bool,
    /// The partitions that storage needs, if that is more than throughput does.
    pub by_storage: Option<u32>,
    /// What keeps the data from showing all the load.
    pub lacks: Option<Lack>,
}

/// The partitions of a region, on average, in the hours when its worst one is full.
struct Skew {
    worst: usize,
    busiest: f64,
    runner_up: f64,
    mean: f64,
}

pub fn find(account: &PricedAccount, at: usize, hours: Range<usize>) -> Finding {
    let (model, replay) = (&*account.models[at], &account.ledger().replays[at]);
    let (demand, trial, offered) = (model.demand(), &replay.trial, &model.placement.offered);
    let rows = heat::rows(model, trial, &hours);
    let share = |refused: f64, offered: f64| if offered > 0.0 { refused / offered } else { 0.0 };
    let refused_share = share(rows.iter().map(|row| row.refused).sum(), offered[hours.clone()].iter().sum());
    let worst_hour_share =
        hours.clone().map(|at| share(replay.refused_in(at), offered[at])).fold(0.0, f64::max);
    let counted_share = model.throttled_share(trial, hours.clone());
    let clipped_under = |trial: &Trial| {
        hours.clone().filter(|&at| demand.clipped[at] && model.had_as_much(trial, at)).count()
    };
    let (live, clipped_hours) = (account.live_trial(at), clipped_under(trial));
    let is_untested = !live.sets_the_same(trial) && clipped_hours == 0 && clipped_under(&live) > 0;

    // Clipped data shows which partitions were full only at the setting that clipped it.
    let live_rows = (is_untested && refused_share == 0.0).then(|| heat::rows(model, &live, &hours));
    let skew = match &live_rows {
        Some(rows) => skew(rows, live.partitions),
        None => skew(&rows, trial.partitions),
    };
    let skew = skew.filter(|_| !demand.hottest_only && !model.bounds.lacks.contains(&Lack::Partitions));
    let is_skewed = skew.as_ref().is_some_and(|skew| skew.mean < UNEVEN_BELOW * skew.busiest);
    let has_room = is_skewed && skew.as_ref().is_some_and(|skew| skew.mean < 1.0);
    let by_storage =
        partition::for_storage(account.resource(at).storage(), model.constraints.partition_capacity);
    let is_thin =
        by_storage > partition::for_throughput(trial.capacity()) && trial.setting.mode != Mode::Serverless;
    let throttled = counted_share.unwrap_or(refused_share).max(refused_share);
    let worst = skew.as_ref().filter(|_| live_rows.is_none()).map(|skew| skew.worst);
    let lacks = model.bounds.lacks.iter().copied().find(|lack| lack.hides_load());

    let verdict = match &skew {
        _ if refused_share == 0.0 && clipped_hours == 0 && !is_untested => match throttled {
            0.0 if lacks.is_some() && counted_share.is_none() || !demand.has_peaks() && throttled == 0.0 => {
                Verdict::Unknown
            }
            0.0 => Verdict::Clear,
            ..=throttle::HEALTHY_SHARE => Verdict::Healthy,
            _ => Verdict::Unknown,
        },
        _ if live_rows.is_some() => {
            if has_room {
                Verdict::HotPartition
            } else {
                Verdict::Saturated
            }
        }
        Some(skew) if throttle::is_hot(1.0, skew.runner_up) => Verdict::HotPartition,
        _ if !is_uncounted(model, clipped_hours)
            && throttled.max(worst_hour_share) <= throttle::HEALTHY_SHARE =>
        {
            Verdict::Healthy
        }
        Some(skew) if skew.mean < 1.0 && is_wider_than_the_rest(model, trial, &rows, skew) => {
            Verdict::UnevenSplit
        }
        _ if has_room && is_thin => Verdict::ThinByStorage,
        _ if has_room => Verdict::HotPartition,
        _ if is_uncounted(model, clipped_hours) && throttled <= throttle::HEALTHY_SHARE => Verdict::Saturated,
        _ => Verdict::UnderProvisioned,
    };
    let busiest = rows.iter().map(|row| row.peak_rus).fold(0.0, f64::max);
    let need = if is_uncounted(model, clipped_hours) && !demand.clipping.is_estimated {
        busiest * 1.2
    } else {
        busiest
    };
    Finding {
        verdict,
        worst: worst.or_else(|| {
            (0..rows.len()).max_by(|&a, &b| rows[a].peak_rus.total_cmp(&rows[b].peak_rus).then(b.cmp(&a)))
        }),
        rows,
        refused_share,
        worst_hour_share,
        counted_share,
        clipped_hours,
        measured_at: live_rows.map(|_| live.capacity()),
        need: Rus((need + 0.99) as u64).round_up(Mode::Manual.step()),
        is_skewed,
        by_storage: is_thin.then_some(by_storage),
        lacks,
    }
}

fn is_uncounted(model: &Model, clipped_hours: usize) -> bool {
    clipped_hours > 0 && model.demand().clipping.is_uncounted
}

/// Whether the full partition owns more of the key space than others, and is no busier than that explains.
fn is_wider_than_the_rest(model: &Model, trial: &Trial, rows: &[PartitionRow], skew: &Skew) -> bool {
    let Some(today) = model.placement.epochs(trial.from, trial.partitions).pop() else { return false };
    let fair = skew.mean * rows[skew.worst].width * f64::from(trial.partitions);
    today.is_uneven()
        && rows[skew.worst].width > 1.5 * today.widths().0
        && skew.busiest * UNEVEN_BELOW <= fair
}

fn skew(rows: &[PartitionRow], partitions: u32) -> Option<Skew> {
    let full_hours = |row: &PartitionRow| -> Vec<usize> {
        (0..row.pressure.len())
            .filter(|&at| row.pressure[at].is_some_and(|pressure| pressure >= FULL))
            .collect()
    };
    let most_often_full =
        || (0..rows.len()).max_by_key(|&at| (full_hours(&rows[at]).len(), rows[at].is_current));
    let worst = if rows.first()?.refused > 0.0 { 0 } else { most_often_full()? };
    let hours = full_hours(&rows[worst]);
    if partitions == 1 || hours.is_empty() {
        return None;
    }
    let mut skew = Skew { worst, busiest: 0.0, runner_up: 0.0, mean: 0.0 };
    let part = 1.0 / hours.len() as f64;
    for at in hours {
        let mut second: f64 = 0.0;
        for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.region == rows[worst].region) {
            let pressure = f64::from(row.pressure[at].unwrap_or(0.0));
            skew.mean += part * pressure * f64::from(row.partitions) / f64::from(partitions);
            skew.busiest += if index == worst { part * pressure } else { 0.0 };
            if index != worst || row.partitions > 1 {
                second = second.max(pressure);
            }
        }
        skew.runner_up += part * second;
    }
    // Pressures are single precision, so exactly 30% must not land a hair above it.
    Some(Skew { runner_up: skew.runner_up - 1e-6, ..skew })
}
