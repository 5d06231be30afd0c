//! A resource's hours at one setting: what is billed, at the least and at the most, and what is throttled.

use ruscope_rules::{autoscale, serverless, throttle};

use super::billed::{Autoscale, Hour};
use super::scaling::{self, Layout, Reading, Scaled, Span};
use super::sides::{Levels, Outlook, Sides};

use super::{Model, Side, overlap};
use crate::prelude::*;
use crate::scenario::{Measure, Schedule};

/// The conditions of one replay.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// Already raised by storage. With a schedule, its highest value.
    pub setting: Setting,
    pub schedule: Option<Rc<Schedule>>,
    /// A higher value set on the way, for an even split.
    pub via: Option<Rus>,
    /// The equal partitions that `partitions` were split from.
    pub from: u32,
    pub partitions: u32,
    /// Whether partitions keep the budgets that a redistribution gave them.
    pub own_budgets: bool,
    pub dynamic: bool,
    pub burst: bool,
    /// Multiplies the demand.
    pub traffic: f64,
    pub basis: Basis,
}

/// Where billed levels come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    /// All the evidence.
    Bounds,
    /// Hourly peaks alone.
    Peaks,
    /// Five-second peaks alone.
    Sustained,
}

impl Trial {
    /// The most that the resource serves in a region.
    pub fn capacity(&self) -> Rus {
        if self.setting.mode == Mode::Serverless {
            serverless::ceiling(self.partitions)
        } else {
            self.setting.rus
        }
    }

    /// The same in the clock hour with this number.
    pub fn capacity_in(&self, hour: i64) -> Rus {
        self.schedule.as_ref().map_or(self.capacity(), |schedule| schedule.at(hour))
    }

    /// Whether the owner would set the same thing for both.
    pub fn sets_the_same(&self, other: &Trial) -> bool {
        (self.setting, &self.schedule, self.via) == (other.setting, &other.schedule, other.via)
    }

    pub fn spans(&self, hours: &[i64]) -> Vec<Span> {
        match &self.schedule {
            Some(schedule) => scaling::spans(hours.iter().map(|&hour| schedule.at(hour))),
            None => vec![Span { hours: 0..hours.len(), capacity: self.capacity() }],
        }
    }
}

pub struct Replay {
    pub trial: Trial,
    pub sides: Sides,
    /// How far the cost can be trusted even where both sides agree.
    pub caveat: Certainty,
    /// Whether some levels are Azure's own.
    pub is_observed: bool,
    /// Load throttled, summed over each hour's seconds, by region. Empty for a region that throttles none.
    pub refused: Vec<Vec<f64>>,
    pub refused_share: f64,
    pub worst_hour_refused_share: f64,
    /// For each hour, `partitions × peak` of the busiest partition seen anywhere.
    pub hottest: Vec<Load>,
    pub peak_normalized: f64,
}

impl Replay {
    pub fn of(model: &Model, trial: Trial) -> Replay {
        let Some(rescaling) = model.rescaling(&trial) else {
            let may_dip =
                model.bounds.may_hide_script && trial.setting.mode == Mode::Manual && model.is_live(&trial);
            let plain = Replay::plain(model, trial);
            return Replay { caveat: plain.caveat.and(Certainty::AtMost.when(may_dip)), ..plain };
        };
        let [least, most] = Side::BOTH.map(|side| Replay::plain(model, model.as_moved(&trial, side)));
        let as_today = least.levels(Side::Expected).amount();
        let is_nearer_most = most.levels(Side::Most).amount().abs_diff(as_today)
            < as_today.abs_diff(least.levels(Side::Least).amount());
        let sides = Sides {
            levels: [least.sides.levels[0].clone(), most.sides.levels[1].clone()],
            shown: rescaling.shown.unwrap_or(if is_nearer_most { Side::Most } else { Side::Least }),
            outlook: Outlook::Bound,
            is_part_week: least.sides.is_part_week || most.sides.is_part_week,
        };
        Replay { trial, sides, ..most }
    }

    fn plain(model: &Model, trial: Trial) -> Replay {
        let (placement, demand) = (&model.placement, model.demand());
        let (spans, layout) = (trial.spans(&demand.hours), model.layout(&trial));
        let is_autoscale = trial.setting.mode == Mode::Autoscale;
        let reading = if trial.basis == Basis::Sustained { Reading::Sustained } else { Reading::Seen };
        let seen = Scaled::of(placement, &layout, &spans, reading, is_autoscale && trial.dynamic);

        let mut refused = vec![Vec::new(); placement.regions.len()];
        for lane in layout.iter().flat_map(|(_, lanes)| lanes) {
            for Span { hours, capacity } in scaling::spans_within(&spans, &lane.hours) {
                lane.add_refusals(demand, capacity, trial.burst, &hours, &mut refused[lane.region]);
            }
        }
        refused.iter_mut().filter(|hours| hours.iter().all(|&load| load == 0.0)).for_each(Vec::clear);
        let normalized = |span: &Span| {
            let hottest = seen.hottest[overlap(&span.hours, &model.bounds.evidence)].iter().copied().max();
            throttle::normalized(hottest.unwrap_or_default(), span.capacity)
        };
        let nothing = Levels::new(Vec::new(), None, Vec::new());
        let mut replay = Replay {
            sides: Sides {
                levels: [nothing.clone(), nothing],
                shown: Side::Least,
                outlook: Outlook::Bound,
                is_part_week: false,
            },
            caveat: Certainty::Exact,
            is_observed: false,
            refused,
            refused_share: 0.0,
            worst_hour_refused_share: 0.0,
            hottest: Vec::new(),
            peak_normalized: spans.iter().map(normalized).fold(0.0, f64::max),
            trial,
        };
        replay.sum_refusals(model);
        let Scaled { dynamic, hottest } = seen;
        replay.hottest = hottest;
        let both = |levels: Rc<Levels>| [levels.clone(), levels];
        let loads = match replay.trial.setting.mode {
            Mode::Manual => both(Levels::new(vec![flat(&spans); placement.regions.len()], None, Vec::new())),
            Mode::Serverless => both(replay.price_serverless(model)),
            Mode::Autoscale => replay.price_autoscale(model, (&layout, &spans), dynamic),
        };
        replay.sides = Sides::of(model, &replay.trial, loads);
        if is_autoscale && model.bounds.is_brief() {
            replay.allow_for_young_regions(model.bounds.evidence.start);
        }
        replay
    }

    /// A region that is a few days old may be as busy as any other in the hours before `first`.
    fn allow_for_young_regions(&mut self, first: usize) {
        let Levels { by_region, stand_ins, .. } = self.levels(Side::Most);
        let mut most = by_region.clone();
        for at in 0..first {
            let busiest = most.iter().map(|levels| levels[at]).fold(0, u32::max);
            most.iter_mut().for_each(|levels| levels[at] = busiest);
        }
        if most != *by_region {
            self.sides.levels[Side::Most as usize] = Levels::new(most, None, stand_ins.clone());
        }
    }

    pub fn levels(&self, side: Side) -> &Levels {
        &self.sides.levels[if side == Side::Expected { self.sides.shown } else { side } as usize]
    }

    pub fn has_one_bill(&self) -> bool {
        Rc::ptr_eq(&self.sides.levels[0], &self.sides.levels[1])
    }

    pub fn refused_in(&self, at: usize) -> f64 {
        self.refused.iter().filter_map(|region| region.get(at)).sum()
    }

    fn sum_refusals(&mut self, model: &Model) {
        if self.refused.iter().all(Vec::is_empty) {
            return;
        }
        let (mut refused, mut total) = (0.0, 0.0);
        let offered = model.bounds.evidence.clone().map(|at| (at, model.placement.offered[at]));
        for (at, asked) in offered.filter(|(_, asked)| *asked > 0.0) {
            let (short, asked) = (self.refused_in(at), asked * self.trial.traffic);
            self.worst_hour_refused_share = (short / asked).min(1.0).max(self.worst_hour_refused_share);
            refused += short;
            total += asked;
        }
        self.refused_share = (refused / total).min(1.0);
    }

    /// On serverless, the load served in each hour of the data, summed over its seconds, if the data says.
    pub fn served(&self, model: &Model) -> Option<Vec<f64>> {
        let (demand, traffic) = (model.demand(), self.trial.traffic);
        let ttl = autoscale::billed_ttl(Mode::Serverless, model.ttl).0 as f64 * 3_600.0;
        model.mean_ratio.or_else(|| model.reported_mean_ratio()).map(|ratio| {
            let served = |at: usize| match demand.observed.consumed.get(at) {
                Some(Some(consumed)) if model.mean_ratio.is_none() => consumed * traffic,
                _ => (model.placement.offered[at] * traffic - self.refused_in(at)) * ratio,
            };
            (0..demand.hours.len()).map(|at| served(at) + ttl).collect()
        })
    }

    fn price_serverless(&mut self, model: &Model) -> Rc<Levels> {
        let (demand, served) = (model.demand(), self.served(model));
        let is_reported = model.mean_ratio.is_none();
        let is_a_least = model.placement.gap_hours() > 0 && !is_reported || demand.clipped.contains(&true);
        let is_estimate =
            demand.has_guessed_charges || model.hours_without_means() > 0 || model.bounds.is_sample;
        self.caveat = Certainty::AtLeast.when(is_a_least).and(Certainty::Estimate.when(is_estimate));
        Levels::new(vec![vec![0; demand.hours.len()]; model.placement.regions.len()], served, Vec::new())
    }

    fn price_autoscale(
        &mut self,
        model: &Model,
        (layout, spans): (&Layout, &[Span]),
        seen: Vec<Vec<u32>>,
    ) -> [Rc<Levels>; 2] {
        let (placement, demand, bounds) = (&model.placement, model.demand(), &model.bounds);
        let (trial, regions) = (&self.trial, placement.regions.len());
        let by_region = |scaled: Scaled| match trial.dynamic {
            true => scaled.dynamic,
            false => vec![scaled.classic(spans); regions],
        };
        let seen = by_region(Scaled {
            dynamic: seen,
            hottest: if trial.dynamic { Vec::new() } else { self.hottest.clone() },
        });
        let mut sides = vec![seen];
        let mut replayed_hours = bounds.evidence.len();
        if trial.basis == Basis::Bounds && model.is_loose() {
            let bound =
                |side| by_region(Scaled::of(placement, layout, spans, Reading::Bound(side), trial.dynamic));
            let most = if bounds.is_unbounded { vec![flat(spans); regions] } else { bound(Side::Most) };
            sides = vec![bound(Side::Least), most];
        }
        if trial.basis == Basis::Bounds && (!demand.observed.billed.is_empty() || sides.len() > 1) {
            let is_loose = sides.len() > 1;
            sides.resize(2, sides[0].clone());
            replayed_hours = self.narrow(model, &mut sides, is_loose);
        }
        self.is_observed = replayed_hours < bounds.evidence.len();

        let has_spikes = demand.measure == Measure::Peak || demand.hottest_only || demand.grid.step == 1;
        let is_restored =
            |at: usize| demand.clipped[at] && self.trial.capacity() > model.history.settings[at].rus;
        let is_estimate = demand.has_guessed_charges
            || bounds.is_sample
            || demand.clipping.is_estimated && bounds.evidence.clone().any(is_restored)
            || demand.observed.is_billed_unsplit && self.trial.dynamic && self.is_observed;
        self.caveat = Certainty::AtMost
            .when(has_spikes && replayed_hours > 0)
            .and(Certainty::Estimate.when(is_estimate));
        sides.dedup();
        let sides: Vec<_> = sides.into_iter().map(|levels| Levels::new(levels, None, Vec::new())).collect();
        [sides[0].clone(), sides[sides.len() - 1].clone()]
    }

    /// Brings in billed levels and means, and returns the hours of evidence whose levels are not simply Azure's.
    fn narrow(&self, model: &Model, sides: &mut [Vec<Vec<u32>>], is_loose: bool) -> usize {
        let (trial, demand, bounds, history) = (&self.trial, model.demand(), &model.bounds, &model.history);
        let (observed, regions) = (&demand.observed, model.placement.regions.len());
        let mut replayed_hours = 0;
        for at in bounds.evidence.clone() {
            let (then, max) = (history.settings[at], trial.capacity_in(demand.hours[at]));
            let within = |rus: f64| autoscale::classic(max, Load::from_f64(rus.min(max.0 as f64))).0 as u32;
            let hides_load = bounds.hides_load() || !demand.sampled[at];
            let mut is_replayed = false;
            for region in 0..regions {
                let is_usable = then.mode == Mode::Autoscale && bounds.are_levels_current;
                let hour = Hour {
                    billed: if is_usable { observed.billed_in(region, at) } else { Default::default() },
                    then: Autoscale {
                        max: then.rus,
                        dynamic: history.dynamic.contains(&at),
                        partitions: history.partitions[at],
                    },
                    now: Autoscale { max, dynamic: trial.dynamic, partitions: trial.partitions },
                    traffic: trial.traffic,
                    has_one_region: regions == 1,
                    may_have_been_full: hides_load
                        || self.hottest[at].to_f64() > then.rus.0 as f64 * trial.traffic,
                    may_be_full: hides_load || self.hottest[at] > max.into(),
                };
                if let Some(level) = hour.billed.exact().filter(|_| hour.is_as_billed()) {
                    sides.iter_mut().for_each(|levels| levels[region][at] = level.0 as u32);
                    continue;
                }
                is_replayed = true;
                let mean = observed.means.get(region).filter(|_| is_loose).map_or(0, |means| means[at]);
                let unexplained = bounds.unexplained.get(region).and_then(|levels| levels.get(at)).copied();
                let most = &mut sides[Side::Most as usize][region][at];
                if let Some(more) = unexplained.filter(|&more| more > 0) {
                    *most = within(f64::from(*most) + f64::from(more) * trial.traffic);
                }
                let least = (f64::from(mean) * trial.traffic).min(f64::from(*most));
                if hour.billed != Default::default() || least > 0.0 {
                    let reported = if hour.billed.least > 0 { hour.least() } else { 0.0 };
                    let (least, most) = (within(least.max(reported)), within(hour.most()));
                    sides
                        .iter_mut()
                        .for_each(|levels| levels[region][at] = levels[region][at].max(least).min(most));
                }
            }
            replayed_hours += usize::from(is_replayed);
        }
        replayed_hours
    }
}

/// Each hour's manual RU/s or max.
fn flat(spans: &[Span]) -> Vec<u32> {
    let mut levels = Vec::new();
    spans.iter().for_each(|span| levels.resize(span.hours.end, span.capacity.0 as u32));
    levels
}
