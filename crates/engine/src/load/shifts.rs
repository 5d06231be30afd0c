//! A load that has changed in a way that may last. The month ahead may go like the days since, or like the rest.

use core::iter::successors;
use core::ops::Range;

use super::days::{Days, Kind, Step, Summary};
use super::sides::Outlook;
use super::stand_ins::{self, Likeness, StandIns};
use super::{DAY_HOURS, History, Placement, Side, WEEK_HOURS};
use crate::prelude::*;

/// Days are compared with this much load added, so that a trickle that doubles is no change.
const TRICKLE: Load = Load(1_000);
const TRICKLE_SHARE: f64 = 0.05;

/// A week off with its weekends, and a day that began before it.
const HOLIDAY_HOURS: usize = 11 * DAY_HOURS;

pub struct Shift {
    /// How else the month may go, with the side that each widens.
    pub readings: Vec<(Side, StandIns)>,
    /// The first hour of the first step.
    pub since: usize,
    /// The side that has the days since the largest step, once they are a week, and until then the whole data.
    pub shown: Side,
    pub outlook: Outlook,
    /// Whether the mean has fallen step after step.
    pub is_falling: bool,
    /// The setting that the load would need if it rose as much again. Zero unless it may still be rising.
    pub next_need: Load,
    weight: f64,
}

/// For each hour, how busy it was, where that compares with the latest hours.
type Signal = Vec<Option<f64>>;

impl Shift {
    pub fn of(
        placement: &Placement,
        history: &History,
        evidence: &Range<usize>,
        is_from_creation: bool,
    ) -> Option<Shift> {
        let (hours, needs) = (&placement.demand.hours, history.needs_today(placement));
        let peak = needs[evidence.clone()].iter().max()?.to_f64();
        let mut shift = Shift {
            readings: Vec::new(),
            since: usize::MAX,
            shown: Side::Least,
            outlook: Outlook::Bound,
            is_falling: false,
            next_need: Load(0),
            weight: 0.0,
        };

        for signal in signals(placement, history, &needs, evidence) {
            let like = |part: Range<usize>, likenesses: &[Likeness]| {
                stand_ins::choose(hours, &part, likenesses, |at| signal[at].is_some())
            };
            for summary in [Summary::Mean, Summary::QuietHours, Summary::Peak] {
                let days = Days::of(hours, evidence, &signal, summary, is_from_creation);
                for kind in Kind::BOTH {
                    let steps = successors(days.step(kind, None), |last| days.step(kind, Some(last)));
                    shift.add(&steps.collect::<Vec<_>>(), (&days, kind), (evidence, peak), &like);
                }
            }
        }
        (shift.since != usize::MAX).then_some(shift)
    }

    /// Takes in the `steps` of one kind of day, each within the days since the one before.
    fn add(
        &mut self,
        steps: &[Step],
        (days, kind): (&Days, Kind),
        (evidence, peak): (&Range<usize>, f64),
        like: &dyn Fn(Range<usize>, &[Likeness]) -> StandIns,
    ) {
        let Some((first, last)) = steps.first().zip(steps.last()) else { return };
        // A bump that is over may come again, as may one weekend's, but neither is today's load.
        let is_over = (steps.iter().map(|step| step.ratio).product::<f64>() - 1.0).abs()
            < (first.ratio - 1.0).abs() / 3.0;
        let (steps, last) = if is_over { (&steps[..1], first) } else { (steps, last) };
        let is_settled = first.since[0] + WEEK_HOURS <= evidence.end && first.days > 3 && !is_over;
        // Far smaller steps after a large one are the days' own ups and downs.
        let later: f64 = steps[1..].iter().map(|step| step.size).sum();
        let is_trend = later / first.size > 1.0 / 3.0 && steps.iter().all(|step| step.side() == first.side());
        let may_go_on = !is_over && last.side() == Side::Most && (steps.len() > 1 || !is_settled);
        if may_go_on && days.summary != Summary::QuietHours {
            let rise: f64 = steps.iter().map(|step| step.ratio).product();
            self.next_need = self.next_need.max(Load::from_f64(peak * rise));
        }
        self.since = self.since.min(first.since[0]);
        self.is_falling |= is_trend && first.side() == Side::Least && days.summary == Summary::Mean;
        for step in steps {
            // A large change may reach the other kind of day too, before any of those has shown it.
            let may_spread = 2.0 * step.size.abs() >= days.gap_before(step.since[0]);
            let likenesses = &Likeness::ANY[..if may_spread { 3 } else { 2 }];
            let latest_day = (is_trend && steps.len() > 2).then(|| days.latest(kind)).flatten();
            let starts = step.since.into_iter().chain(latest_day);
            self.readings.extend(starts.map(|since| (step.side(), like(since..evidence.end, likenesses))));
        }
        let (before, after) = (evidence.start..first.since[0], first.since[0]..evidence.end);
        if is_settled && after.len() <= HOLIDAY_HOURS && after.len() < before.len() {
            self.readings.push((first.side().other(), like(before, &Likeness::ANY)));
        }
        let weight =
            first.size.abs() * (after.len() * kind.days_a_week() * days.summary.hours().len()) as f64;
        if weight > self.weight {
            self.weight = weight;
            (self.shown, self.outlook) = match (is_settled, is_trend) {
                (false, _) => (first.side().other(), Outlook::AsItWent),
                (true, false) => (first.side(), Outlook::Expected),
                (true, true) => (first.side(), Outlook::Moving),
            };
        }
    }
}

/// What the samples ask of dynamic scaling and classic autoscale together, and what Azure billed if that covers more.
fn signals(placement: &Placement, history: &History, needs: &[Load], evidence: &Range<usize>) -> Vec<Signal> {
    let demand = &*placement.demand;
    let last = evidence.clone().rfind(|&at| demand.sampled[at]).unwrap_or(evidence.start);
    let asked = |at: usize| {
        let is_whole = demand.sampled[at] && !placement.has_gap[at];
        (is_whole && demand.at_most[at] == demand.at_most[last])
            .then(|| placement.offered[at] / 3_600.0 + needs[at].0 as f64)
    };
    let last = evidence.end - 1;
    let scaling = |at: usize| (history.settings[at], history.dynamic.contains(&at));
    let grain = |at: usize| demand.observed.billed_in(0, at).exact().is_some();
    let billed = |at: usize| {
        let level = demand.observed.billed.iter().map(|it| u64::from(it[at].least.max(it[at].most))).sum();
        (history.settings[at].mode == Mode::Autoscale && level > 0 && grain(at) == grain(last))
            .then(|| Load::from(Rus(level)).0 as f64)
            .filter(|_| scaling(at) == scaling(last))
    };
    let with_trickle = |load: &dyn Fn(usize) -> Option<f64>| {
        let known = || evidence.clone().filter_map(load);
        let trickle = TRICKLE.0 as f64 + TRICKLE_SHARE * known().sum::<f64>() / known().count().max(1) as f64;
        (0..needs.len()).map(|at| load(at).map(|load| load + trickle)).collect()
    };
    let only_billed = evidence.clone().filter(|&at| asked(at).is_none() && billed(at).is_some());
    let billed = (only_billed.count() >= DAY_HOURS).then(|| with_trickle(&billed));
    [with_trickle(&asked)].into_iter().chain(billed).collect()
}
