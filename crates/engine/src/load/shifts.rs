//! A load that has changed in a way that may last. The month ahead may go like the days since, or like the rest.

use core::iter::successors;
use core::ops::Range;

use super::days::{Days, Kind, Step};
use super::stand_ins::{self, Likeness, StandIns};
use super::{History, Placement, Side, WEEK_HOURS};
use crate::prelude::*;

/// Days are compared with this much load added, so that a trickle that doubles is no change.
const TRICKLE: Load = Load(1_000);
const TRICKLE_SHARE: f64 = 0.05;

pub struct Shift {
    /// How else the month may go, with the side that each widens.
    pub readings: Vec<(Side, StandIns)>,
    /// The first hour of the first step.
    pub since: usize,
    /// The side that has the days since, once they are a week, and until then the data as a whole.
    pub shown: Side,
    pub is_settled: bool,
    /// The setting that the load would need if it rose as much again. Zero unless it may still be rising.
    pub next_need: Load,
}

impl Shift {
    pub fn of(
        placement: &Placement,
        history: &History,
        evidence: &Range<usize>,
        is_known: &dyn Fn(usize) -> bool,
    ) -> Option<Shift> {
        let (hours, needs) = (&placement.demand.hours, history.needs_today(placement));
        let loads = loads(placement, &needs, evidence);
        let load = |at: usize| (is_known(at) && !placement.has_gap[at]).then_some(loads[at]);
        let like = |part: Range<usize>, likenesses| stand_ins::choose(hours, &part, likenesses, is_known);
        let is_settled = |step: &Step| step.since[0] + WEEK_HOURS <= evidence.end;
        let (mut readings, mut largest, mut since, mut rise) = (Vec::new(), None, evidence.end, 0.0);
        for summary in [mean, quiet_hours] {
            let days = Days::of(hours, evidence, load, summary);
            for kind in Kind::BOTH {
                let steps = successors(days.step(kind, None), |last| days.step(kind, Some(last)));
                let steps: Vec<Step> = steps.collect();
                for step in &steps {
                    // A large change may reach the other kind of day too, before any of those has shown it.
                    let may_spread = 2.0 * step.size.abs() >= days.gap_before(step.since[0]);
                    let likenesses = &Likeness::ANY[..if may_spread { 3 } else { 2 }];
                    readings
                        .extend(step.since.map(|since| (side(step), like(since..evidence.end, likenesses))));
                }
                let Some((first, last)) = steps.first().zip(steps.last()) else { continue };
                let (before, after) = (evidence.start..first.since[0], first.since[0]..evidence.end);
                if is_settled(first) && after.len() < before.len() {
                    readings.push((side(first).other(), like(before, &Likeness::ANY)));
                }
                if last.size > 0.0 && (steps.len() > 1 || !is_settled(last)) {
                    rise = f64::max(rise, growth(&loads, evidence, [first.since[0], last.since[1]]));
                }
                let weight = (first.size * after.len() as f64 * kind.days_a_week() as f64).abs();
                since = since.min(first.since[0]);
                if largest.is_none_or(|(heaviest, _, _)| weight > heaviest) {
                    let shown = if is_settled(first) { side(first) } else { side(first).other() };
                    largest = Some((weight, shown, is_settled(first)));
                }
            }
        }
        let (_, shown, is_settled) = largest?;
        let peak = needs[evidence.clone()].iter().max()?;
        Some(Shift { readings, since, shown, is_settled, next_need: Load::from_f64(peak.to_f64() * rise) })
    }
}

/// What each hour asks of dynamic scaling and of classic autoscale together, or else what Azure billed.
fn loads(placement: &Placement, needs: &[Load], evidence: &Range<usize>) -> Vec<f64> {
    let demand = &placement.demand;
    let billed = |at: usize| demand.observed.billed.iter().map(move |it| it[at].least.max(it[at].most));
    let load = |at: usize| match demand.streams.is_empty() {
        true => Load::from(Rus(billed(at).map(u64::from).sum())).0 as f64,
        false => placement.offered[at] / 3_600.0 + needs[at].0 as f64,
    };
    let mut loads: Vec<f64> = (0..needs.len()).map(load).collect();
    let trickle = TRICKLE.0 as f64 + TRICKLE_SHARE * mean(&mut loads[evidence.clone()]);
    loads.iter_mut().for_each(|load| *load += trickle);
    loads
}

/// How many times higher the load is from the second hour on than before the first.
fn growth(loads: &[f64], evidence: &Range<usize>, [until, from]: [usize; 2]) -> f64 {
    let earlier = |at: usize| {
        let same_hours = (evidence.start..=at).rev().step_by(WEEK_HOURS);
        loads[same_hours.into_iter().find(|&at| at < until).unwrap_or(evidence.start)]
    };
    loads[from..evidence.end].iter().sum::<f64>() / (from..evidence.end).map(earlier).sum::<f64>()
}

fn side(step: &Step) -> Side {
    if step.size > 0.0 { Side::Most } else { Side::Least }
}

fn mean(hours: &mut [f64]) -> f64 {
    hours.iter().sum::<f64>() / hours.len().max(1) as f64
}

/// These decide a reservation, and can move while the mean stays.
fn quiet_hours(hours: &mut [f64]) -> f64 {
    hours.sort_unstable_by(f64::total_cmp);
    let third = hours.len() / 3;
    mean(&mut hours[..third])
}
