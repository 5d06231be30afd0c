//! Whether the load has changed in a way that may last, so that the month ahead may not go like the data as a whole.

use core::ops::Range;

use super::stand_ins::{self, StandIns};
use super::{DAY_HOURS, History, Placement, Side, WEEK_HOURS};
use crate::prelude::*;

/// A mean load this small is as good as none.
const TRICKLE: Load = Load(1_000);
/// How many times higher or lower the last week, and the last days, must be.
const WEEK_RATIO: f64 = 2.0;
const DAY_RATIO: f64 = 1.3;

pub struct Shift {
    pub stand_ins: StandIns,
    pub has_risen: bool,
    /// The side that has the last week if the change is that old, and otherwise the data as a whole.
    pub shown: Side,
}

pub fn find(
    placement: &Placement,
    history: &History,
    evidence: &Range<usize>,
    is_known: &dyn Fn(usize) -> bool,
) -> Option<Shift> {
    let like = |hours: Range<usize>| stand_ins::choose(&placement.demand.hours, &hours, is_known);
    let (offered, end) = (&placement.offered[evidence.clone()], evidence.end);
    let sides = |has_risen| if has_risen { [Side::Least, Side::Most] } else { [Side::Most, Side::Least] };
    // An owner who has just moved the setting expects the change to last.
    let is_moved = history.settings[end.checked_sub(2 * DAY_HOURS + 1)?] != history.settings[end - 1];
    let days = if is_moved { 1 } else { 2 };
    let reading = |has_risen, hours| (has_risen, (sides(has_risen)[1], like(hours)));
    // A weekend says nothing of the working days around it.
    let working_days = || {
        let since_monday = placement.demand.hours[end - 1] + 1 - Time::TYPED_WEEK.hour();
        let (spare, today) = (since_monday.rem_euclid(24) as usize, since_monday.div_euclid(24));
        let working = || (0..7).filter(move |&back| (today - 1 - back as i64).rem_euclid(7) < 5);
        let has_risen = last_days(&offered[..offered.len().checked_sub(spare)?], working().take(days))?;
        let until = end - spare - working().next()? * DAY_HOURS;
        Some(reading(has_risen, until - DAY_HOURS..until))
    };
    let latest = last_days(offered, 0..days).map(|has_risen| reading(has_risen, end - days * DAY_HOURS..end));
    let latest = latest.or_else(working_days);
    let Some(has_risen) = last_week(offered) else {
        let (has_risen, reading) = latest?;
        let stand_ins = StandIns { pairs: like(evidence.clone()), otherwise: vec![reading] };
        return Some(Shift { stand_ins, has_risen, shown: sides(has_risen)[0] });
    };
    // The week may have begun before the change did.
    let is_mixed = last_days(offered, 6..7) != Some(has_risen);
    let earlier = (sides(has_risen)[0], like(evidence.start..end - WEEK_HOURS));
    let otherwise =
        latest.filter(|_| is_mixed).map(|(_, reading)| reading).into_iter().chain([earlier]).collect();
    let stand_ins = StandIns { pairs: like(end - WEEK_HOURS..end), otherwise };
    Some(Shift { stand_ins, has_risen, shown: sides(has_risen)[1] })
}

/// Whether the usual day of the last week is far above or below that of the weeks before.
fn last_week(offered: &[f64]) -> Option<bool> {
    let (earlier, latest) =
        offered.split_at(offered.len().checked_sub(WEEK_HOURS).filter(|&at| at >= WEEK_HOURS)?);
    let usual = |hours: &[f64]| {
        quantile(hours.rchunks_exact(DAY_HOURS).map(|day| day.iter().sum::<f64>() / 24.0), 0.5)
    };
    has_risen(usual(earlier)?, usual(latest)?, WEEK_RATIO)
}

/// Whether each of these days, counted back from the last, is above, or each below, its weekday in the weeks before.
fn last_days(offered: &[f64], back: impl Iterator<Item = usize> + Clone) -> Option<bool> {
    // A day's busy hours stand for it, or else its quiet ones. Its few highest may be spikes.
    [0.75, 0.25].into_iter().find_map(|share| {
        let level = |day: &[f64]| quantile(day.iter().copied(), share);
        let days: Vec<f64> = offered.rchunks_exact(DAY_HOURS).filter_map(level).collect();
        let moved = |day: usize| {
            has_risen(
                quantile(days.iter().copied().skip(day + 7).step_by(7), 0.5)?,
                *days.get(day)?,
                DAY_RATIO,
            )
        };
        let mut back = back.clone();
        moved(back.next()?).filter(|&way| back.all(|day| moved(day) == Some(way)))
    })
}

/// `None` if neither hour's load is `ratio` times the other.
fn has_risen(earlier: f64, latest: f64, ratio: f64) -> Option<bool> {
    let [earlier, latest] = [earlier, latest].map(|load| load + TRICKLE.0 as f64 * 3_600.0);
    (latest > earlier * ratio || earlier > latest * ratio).then_some(latest > earlier)
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<u64> = values.map(|value| value as u64).collect();
    values.sort_unstable();
    values.get((values.len() as f64 * share) as usize).map(|&value| value as f64)
}
