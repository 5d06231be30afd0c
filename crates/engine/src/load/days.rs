//! A load day by day, and whether its latest days differ from those before by more than its days usually do.

use core::iter::successors;
use core::ops::Range;

use super::stand_ins::WORKING_HOURS;
use super::{DAY_HOURS, Side, WEEK_HOURS};
use crate::prelude::*;

/// A step is at least this share of the load, and this many times what chance gives.
const SMALLEST_STEP: f64 = 0.04;
const TIMES_CHANCE: f64 = 5.0;
/// Less is asked of one that goes on the way of an earlier one, as a trend does.
const TIMES_CHANCE_AGAIN: f64 = 1.5;

/// Working days are compared with working days, and weekends with weekends.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Working,
    Weekend,
}

impl Kind {
    pub const BOTH: [Kind; 2] = [Kind::Working, Kind::Weekend];

    fn hours_of_week(self) -> Range<usize> {
        if self == Kind::Working { 0..WORKING_HOURS } else { WORKING_HOURS..WEEK_HOURS }
    }

    pub fn days_a_week(self) -> usize {
        self.hours_of_week().len() / DAY_HOURS
    }

    /// Numbers the clock hours of this kind in a row.
    fn count(self, hour: i64) -> Option<i64> {
        let (since, own) = (hour - Time::TYPED_WEEK.hour(), self.hours_of_week());
        let (week, within) = (since.div_euclid(WEEK_HOURS as i64), since.rem_euclid(WEEK_HOURS as i64));
        own.contains(&(within as usize)).then_some(week * own.len() as i64 + within)
    }
}

/// Twenty-four hours of one kind in a row, counted back from the end of the data.
#[derive(Clone, Copy)]
struct Day {
    /// How many days of its kind follow it.
    age: usize,
    first_hour: usize,
    load: f64,
}

/// The days of each kind that have every hour, the latest first.
pub struct Days {
    by_kind: [Vec<Day>; 2],
    pub summary: Summary,
    /// Whether they are the resource's first days, which may hold its initial load.
    is_from_creation: bool,
}

/// What stands for a day's load.
#[derive(Clone, Copy, PartialEq)]
pub enum Summary {
    Mean,
    /// The quietest third. These decide a reservation, and can move while the mean stays.
    QuietHours,
    Peak,
}

impl Summary {
    /// The hours that count, from the quietest.
    pub fn hours(self) -> Range<usize> {
        match self {
            Summary::Mean => 0..DAY_HOURS,
            Summary::QuietHours => 0..DAY_HOURS / 3,
            Summary::Peak => DAY_HOURS - 1..DAY_HOURS,
        }
    }

    fn of(self, mut hours: Vec<f64>) -> f64 {
        hours.sort_unstable_by(f64::total_cmp);
        let counted = &hours[self.hours()];
        counted.iter().sum::<f64>() / counted.len() as f64
    }
}

pub struct Step {
    /// The first hours of its first day, which may have begun before the step did, and of its second.
    pub since: [usize; 2],
    /// As [`change`] gives it.
    pub size: f64,
    /// How many times the load before it the load is.
    pub ratio: f64,
    /// How many days show it.
    pub days: usize,
}

impl Step {
    pub fn side(&self) -> Side {
        if self.size > 0.0 { Side::Most } else { Side::Least }
    }
}

impl Days {
    /// `loads` has `None` for an hour that is not known.
    pub fn of(
        hours: &[i64],
        evidence: &Range<usize>,
        loads: &[Option<f64>],
        summary: Summary,
        is_from_creation: bool,
    ) -> Days {
        let by_kind = Kind::BOTH.map(|kind| {
            let mut own: Vec<_> =
                evidence.clone().rev().filter_map(|at| Some((kind.count(hours[at])?, at))).collect();
            // The day after fills out a first day that began late.
            while is_from_creation && own.len() > DAY_HOURS && own.len() % DAY_HOURS != 0 {
                own.push((own[own.len() - 1].0 - 1, own[own.len() - DAY_HOURS].1));
            }
            let age = |(count, _): &(i64, usize)| (own[0].0 - count) as usize / DAY_HOURS;
            let day = |hours: &[(i64, usize)]| {
                let loads = hours.iter().map(|&(_, at)| loads[at]).collect::<Option<Vec<_>>>()?;
                Some(Day {
                    age: age(&hours[0]),
                    first_hour: hours.get(..DAY_HOURS)?.iter().map(|&(_, at)| at).min()?,
                    load: summary.of(loads),
                })
            };
            own.chunk_by(|later, earlier| age(later) == age(earlier)).filter_map(day).collect()
        });
        Days { by_kind, summary, is_from_creation }
    }

    /// The first hour of the last day of a kind.
    pub fn latest(&self, kind: Kind) -> Option<usize> {
        self.by_kind[kind as usize].first().map(|day| day.first_hour)
    }

    /// The step that best explains the days of a kind, or those since an `earlier` step, if chance does not.
    pub fn step(&self, kind: Kind, earlier: Option<&Step>) -> Option<Step> {
        let (from, way) = earlier.map_or((0, 0.0), |step| (step.since[0], step.size));
        let (all, period) = (&self.by_kind[kind as usize], kind.days_a_week());
        let days = &all[..all.partition_point(|day| day.first_hour >= from)];
        let fit = |count: usize| {
            let (after, before) = days.split_at(count);
            let any_day = median(before.iter().map(|day| day.load))?;
            // One or two days of a weekday may include a sale or a holiday, so they only give a range.
            let range = |weekday: usize| {
                let same: Vec<f64> =
                    before.iter().filter(|it| it.age % period == weekday).map(|it| it.load).collect();
                match same[..] {
                    [one] => [one.min(any_day), one.max(any_day)],
                    [one, other] => [one.min(other), one.max(other)],
                    _ => [median(same.into_iter()).unwrap_or(any_day); 2],
                }
            };
            let ranges: Vec<_> = (0..period).map(range).collect();
            let usual = |day: &Day| day.load.clamp(ranges[day.age % period][0], ranges[day.age % period][1]);
            let changes = || after.iter().map(|day| change(usual(day), day.load));
            let (size, first_hour) = (median(changes())?, after[count - 1].first_hour);
            let explained: f64 = changes().map(|change| change.abs() - (change - size).abs()).sum();
            // A few days before it may be a sale, whose end is no fall.
            let fewest_before = match earlier {
                None if self.is_from_creation => 1,
                None if size < 0.0 => 4,
                _ => period.min(3),
            };
            // It must show on two days in three, which a sale on one earlier weekday does not give.
            let is_step = before.len() >= fewest_before
                && size.abs() >= SMALLEST_STEP
                && 3.0 * explained >= size.abs() * count as f64
                && {
                    let share = 1.0 / count as f64 + 1.0 / before.len() as f64;
                    let times = if size * way > 0.0 { TIMES_CHANCE_AGAIN } else { TIMES_CHANCE };
                    size * size > times * times * share * self.variance(first_hour)
                };
            let is_step = is_step && !self.has_come_and_gone(first_hour, size);
            let since = [first_hour, after[count.saturating_sub(2)].first_hour];
            let ratio = || median(after.iter().map(|day| day.load / usual(day)));
            is_step.then(ratio)?.map(|ratio| (explained, Step { since, size, ratio, days: count }))
        };
        // A step far from both ends need not be placed to the day.
        let counts =
            successors(Some(1), |&count| Some(count + 1 + count.min(days.len().saturating_sub(count)) / 16));
        // One sale can give two days their peaks, or make one odd Sunday that a working day has followed.
        let is_over = self.latest(Kind::Working) > self.latest(kind);
        let counts = counts.skip(if self.summary == Summary::Peak { 2 } else { usize::from(is_over) });
        let fits = counts.take_while(|count| *count < days.len()).filter_map(fit);
        fits.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, step)| step)
    }

    /// Whether two months or more before the hour `cut` hold such a step twice over, as they do a month-end peak.
    fn has_come_and_gone(&self, cut: usize, size: f64) -> bool {
        let (mut days_before, mut alike_before, mut alike_since) = (0, 0, 0);
        for kind in Kind::BOTH {
            for weekday in 0..kind.days_a_week() {
                let days =
                    self.by_kind[kind as usize].iter().filter(|day| day.age % kind.days_a_week() == weekday);
                let (before, since): (Vec<&Day>, _) = days.partition(|day| day.first_hour < cut);
                let Some(usual) = median(before.iter().map(|day| day.load)) else { continue };
                let alike =
                    |days: &[&Day]| days.iter().filter(|day| change(usual, day.load) / size > 0.75).count();
                days_before += before.len();
                alike_before += alike(&before);
                alike_since += alike(&since);
            }
        }
        days_before >= 8 * 7 && 2 * alike_before >= 3 * alike_since
    }

    /// How far apart the two kinds of day usually were before an hour, on the scale of a step.
    pub fn gap_before(&self, hour: usize) -> f64 {
        let usual = |days: &Vec<Day>| median(days.iter().filter(|it| it.first_hour < hour).map(|it| it.load));
        usual(&self.by_kind[0])
            .zip(usual(&self.by_kind[1]))
            .map_or(0.0, |(working, weekend)| change(working, weekend).abs())
    }

    /// How much a day varies by chance: from the day before, or from the week before if that is less.
    ///
    /// Pairs on both sides of the hour `cut` are left out, as are the few furthest apart, which may be a sale.
    fn variance(&self, cut: usize) -> f64 {
        let at_lag = |lag: fn(Kind) -> usize| {
            let of_kind = |kind: Kind| {
                let days = &self.by_kind[kind as usize];
                let pairs = days.iter().zip(days.iter().skip(lag(kind)));
                pairs.filter(|(later, earlier)| (later.first_hour < cut) == (earlier.first_hour < cut))
            };
            let changes = Kind::BOTH.into_iter().flat_map(of_kind).map(|(a, b)| change(a.load, b.load));
            let mut squares: Vec<f64> = changes.map(|change| change * change).collect();
            squares.sort_unstable_by(f64::total_cmp);
            let kept = &squares[..squares.len().saturating_sub(1 + squares.len() / 8)];
            // A few pairs can be alike by luck.
            let count = kept.len() as f64;
            if count < 2.0 { f64::INFINITY } else { kept.iter().sum::<f64>() / count * (1.0 + 10.0 / count) }
        };
        at_lag(|_| 1).min(at_lag(Kind::days_a_week))
    }
}

/// Near the share by which a load changed, and the same but for its sign when it changes back.
fn change(before: f64, after: f64) -> f64 {
    (after / before - before / after) / 2.0
}

/// Of two in the middle, the nearest value to zero between them.
fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    let (low, high) = (values[values.len().checked_sub(1)? / 2], values[values.len() / 2]);
    Some(0f64.max(low).min(high))
}
