//! All that is known of one resource's load, with the replays made of it so far.

use core::cell::{OnceCell, RefCell};
use core::ops::Range;

use ruscope_rules::{minimum, serverless};

use super::capacity::Query;
use super::placement::Spread;
use super::rescaling::Rescaling;
use super::scaling::Layout;
use super::{
    Basis, Bounds, Constraints, Demand, History, Lack, Lane, Placement, Replay, Side, Timeline, Trial,
    overlap,
};
use crate::prelude::*;
use crate::price_list::canonical;
use crate::scenario::{Api, Existing, Measure, Observed, Region, Schedule, Workload};

/// The hourly levels that an account's kept replays may hold between them.
const KEPT_LEVELS: usize = 16_000_000;

pub struct Model {
    pub placement: Placement,
    pub constraints: Constraints,
    pub history: History,
    pub bounds: Bounds,
    /// Mean load over the load that is replayed, where that is known.
    pub mean_ratio: Option<f64>,
    pub ttl: Load,
    /// For each region, the sum of its streams sample by sample.
    pub curves: Vec<OnceCell<Rc<Vec<f32>>>>,
    pub(super) searches: RefCell<Vec<(Query, Option<Rus>)>>,
    inputs: Inputs,
    replays: RefCell<Vec<Rc<Replay>>>,
    replays_kept: usize,
}

/// Everything that a [`Model`] is made from. An edit that leaves this alone keeps the model.
#[derive(PartialEq)]
struct Inputs {
    samples: Samples,
    constraints: Constraints,
    /// With the live setting, schedule and scaling filled in, which trying others would otherwise do.
    existing: Existing,
    /// Today's and the former ones.
    regions: [Vec<Region>; 2],
    ttl: Load,
}

/// The part of the inputs that the [`Demand`] is made from.
#[derive(PartialEq)]
struct Samples {
    workload: Option<Workload>,
    observed: Rc<[Observed]>,
    api: Api,
    regions: Vec<String>,
}

impl Model {
    pub fn of(scenario: &Scenario, at: usize, timeline: &Timeline, reusable: &[Rc<Model>]) -> Rc<Model> {
        let (resource, account) = (&scenario.resources[at], &scenario.account);
        let (constraints, live) = (Constraints::of(resource, account.api), resource.live_setting());
        let mut existing = resource.existing.clone().unwrap_or_default();
        let dynamic = existing.dynamic_scaling.unwrap_or(account.dynamic_scaling);
        let partitions = constraints.partitions(live, resource.storage());
        if resource.exists() {
            (existing.mode, existing.rus, existing.dynamic_scaling) =
                (Some(live.mode), Some(live.rus), Some(dynamic));
            (existing.schedule, existing.partitions) = (resource.live_schedule().cloned(), Some(partitions));
        }
        let inputs = Inputs {
            samples: Samples {
                workload: resource.workload.clone(),
                observed: resource.observed.clone(),
                api: account.api,
                regions: account.regions.iter().map(|region| canonical(&region.name)).collect(),
            },
            constraints,
            existing,
            regions: [account.regions.clone(), account.former_regions.clone()],
            ttl: Load::from_f64(resource.ttl_rus),
        };
        // Removing a resource moves the later ones down by one.
        let demand =
            match reusable.iter().skip(at).take(2).find(|model| model.inputs.samples == inputs.samples) {
                Some(model) if model.inputs == inputs => return model.clone(),
                Some(model) => model.placement.demand.clone(),
                None => Rc::new(Demand::of(resource, account.api, &inputs.samples.regions, timeline)),
            };
        let mean_ratio =
            resource.pattern().map_or(adds_up(&demand).then_some(1.0), |pattern| pattern.mean_to_peak);
        let placement = Placement::of(resource, &account.regions, demand, &constraints, timeline);
        let history = History::of(resource, &placement, timeline, dynamic, partitions);
        let levels = scenario.resources.len() * account.regions.len() * timeline.hours.len();
        Rc::new(Model {
            bounds: Bounds::of(resource, account, &placement, &history, timeline),
            placement,
            constraints,
            history,
            mean_ratio,
            ttl: inputs.ttl,
            curves: vec![OnceCell::new(); account.regions.len()],
            searches: RefCell::default(),
            inputs,
            replays: RefCell::default(),
            replays_kept: (KEPT_LEVELS / levels).clamp(4, 128),
        })
    }

    pub fn demand(&self) -> &Demand {
        &self.placement.demand
    }

    /// Whether the least and the most that the load can have been may differ.
    pub fn is_loose(&self) -> bool {
        self.bounds.is_unbounded
            || self.bounds.lacks_series()
            || self.placement.has_loose_streams()
            || self.placement.spread != Spread::default()
    }

    /// The resource at a setting, holding `storage`, with dynamic scaling and no burst.
    pub fn trial(
        &self,
        setting: Setting,
        schedule: Option<&Schedule>,
        via: Option<Rus>,
        storage: Storage,
    ) -> Trial {
        let raised = |rus| minimum::raised_by_storage(Setting { rus, ..setting }, storage);
        let setting = raised(setting.rus);
        let schedule =
            schedule.map(|schedule| Schedule(schedule.0.iter().map(|&rus| raised(rus).rus).collect()));
        let highest = Setting { rus: setting.rus.max(via.unwrap_or_default()), ..setting };
        let partitions = self.constraints.partitions(highest, storage);
        Trial {
            setting,
            schedule: schedule.map(Rc::new),
            via,
            from: self.constraints.known.filter(|_| !self.demand().hottest_only).unwrap_or(partitions),
            partitions,
            own_budgets: self.placement.has_own_budgets()
                && self.constraints.live == Some(setting)
                && via.is_none(),
            dynamic: true,
            burst: false,
            traffic: 1.0,
            basis: Basis::Bounds,
        }
    }

    pub(super) fn is_live(&self, trial: &Trial) -> bool {
        self.constraints.live == Some(trial.setting)
            && trial.via.is_none()
            && trial.schedule.as_deref() == self.inputs.existing.schedule.as_ref()
    }

    /// How the owner has moved the setting, if that bears on a trial.
    pub fn rescaling(&self, trial: &Trial) -> Option<&Rescaling> {
        self.bounds.rescaling.as_ref().filter(|_| self.is_live(trial))
    }

    /// A trial with those moves made. At the most, load that a higher setting served is not throttled.
    pub fn as_moved(&self, trial: &Trial, side: Side) -> Trial {
        let moved = self.rescaling(trial).map(|rescaling| rescaling.schedules[side as usize].clone());
        Trial { schedule: moved.or(trial.schedule.clone()), ..trial.clone() }
    }

    pub fn layout(&self, trial: &Trial) -> Layout {
        let epochs = self.placement.epochs(trial.from, trial.partitions).into_iter();
        let with_lanes = |epoch| {
            let lanes = self.placement.working_lanes(&epoch, trial.traffic, trial.own_budgets);
            (epoch, self.within_evidence(lanes))
        };
        epochs.map(with_lanes).collect()
    }

    /// Only the hours that show today's load can say what is throttled today.
    pub(super) fn within_evidence(&self, mut lanes: Vec<Lane>) -> Vec<Lane> {
        lanes.iter_mut().for_each(|lane| lane.hours = overlap(&lane.hours, &self.bounds.evidence));
        lanes
    }

    pub fn replay(&self, trial: Trial) -> Rc<Replay> {
        let mut kept = self.replays.borrow_mut();
        let replay = match kept.iter().position(|replay| replay.trial == trial) {
            Some(at) => kept.remove(at),
            None => Rc::new(Replay::of(self, trial)),
        };
        kept.truncate(self.replays_kept - 1);
        kept.insert(0, replay.clone());
        replay
    }

    /// What each region billed in each hour under the setting that it had: Azure's level, or else the calculated one.
    pub fn levels_as_they_were(&self, side: Side) -> Vec<Vec<u32>> {
        let mut levels = self.history.calculated(&self.placement, side);
        for (region, levels) in levels.iter_mut().enumerate() {
            let is_billed = |&at: &usize| self.demand().observed.billed_in(region, at) != Default::default();
            let reported = (0..levels.len()).find(is_billed).zip((0..levels.len()).rfind(is_billed));
            // Between billed hours, one with no level and no load may be one in which it did not exist.
            for at in reported.filter(|_| side == Side::Least).map_or(0..0, |(first, last)| first..last) {
                if !is_billed(&at) && self.placement.offered[at] == 0.0 {
                    levels[at] = 0;
                }
            }
            for (at, level) in levels.iter_mut().enumerate().filter(|(_, level)| **level > 0) {
                let (billed, then) =
                    (self.demand().observed.billed_in(region, at), self.history.settings[at]);
                let is_open =
                    then.mode == Mode::Autoscale && (self.bounds.is_unbounded || !self.demand().sampled[at]);
                if then.mode == Mode::Autoscale || billed.exact().is_some() {
                    let calculated = if is_open && side == Side::Most { then.rus.0 as u32 } else { *level };
                    *level = calculated.max(billed.least).min(if billed.most > 0 {
                        billed.most
                    } else {
                        u32::MAX
                    });
                }
            }
        }
        levels
    }

    /// Whether the resource had at least a trial's RU/s in an hour, so that 429s then would be 429s now.
    pub fn had_as_much(&self, trial: &Trial, at: usize) -> bool {
        let then = self.history.settings[at];
        let had = if then.mode == Mode::Serverless {
            serverless::ceiling(self.history.partitions[at])
        } else {
            then.rus
        };
        trial.via.is_none()
            && self.bounds.evidence.contains(&at)
            && (self.constraints.live.is_none() || had >= trial.capacity_in(self.demand().hours[at]))
    }

    /// The share of requests that Azure throttled in those of `hours`, if the trial is the live setting.
    pub fn throttled_share(&self, trial: &Trial, hours: Range<usize>) -> Option<f64> {
        let is_live = self.constraints.live.is_some_and(|live| live.rus == trial.setting.rus);
        self.demand().observed.throttled_share(hours.filter(|&at| is_live && self.had_as_much(trial, at)))
    }

    /// How far a replay's throttled shares can be trusted.
    pub fn refusal_certainty(&self, replay: &Replay) -> Certainty {
        match self.bounds.hides_load() {
            true if !self.demand().streams.is_empty() => Certainty::AtLeast,
            _ if replay.refused_share == 0.0 => Certainty::Exact,
            _ if self.demand().at_most.contains(&true) && !self.demand().clipping.is_estimated => {
                Certainty::AtMost
            }
            _ => Certainty::Estimate,
        }
    }

    /// Reported consumption over the load replayed, in the hours that have both. It stands in for the others.
    pub fn reported_mean_ratio(&self) -> Option<f64> {
        let hours = || self.demand().observed.consumed.iter().zip(&self.placement.offered);
        let consumed = hours().filter_map(|(consumed, _)| *consumed).reduce(|a, b| a + b)?;
        let offered: f64 = hours().filter_map(|(consumed, offered)| consumed.and(Some(offered))).sum();
        Some(if consumed < offered { consumed / offered } else { 1.0 })
    }

    /// The hours with load whose consumption was not reported, where the serverless price rests on reports.
    pub fn hours_without_means(&self) -> usize {
        let hours = self.demand().observed.consumed.iter().zip(&self.placement.offered);
        hours
            .filter(|(consumed, offered)| self.mean_ratio.is_none() && consumed.is_none() && **offered > 0.0)
            .count()
    }

    /// Whether a week or more of Azure's metrics shows no load at all.
    pub fn is_unused(&self) -> bool {
        let (demand, bounds) = (self.demand(), &self.bounds);
        let is_silent = demand.streams.iter().all(|stream| stream.seen.highest == 0)
            && demand.observed.consumed.iter().flatten().all(|&consumed| consumed == 0.0);
        let sees_all =
            bounds.lacks.iter().all(|lack| matches!(lack, Lack::Peaks | Lack::HourlyPeaks | Lack::Breakdown));
        self.constraints.live.is_some()
            && !demand.streams.is_empty()
            && is_silent
            && sees_all
            && bounds.evidence_hours >= super::WEEK_HOURS
    }
}

/// Whether the samples add up to the RU consumed.
fn adds_up(demand: &Demand) -> bool {
    let are_totals = match demand.measure {
        Measure::Demand => true,
        Measure::Peak => false,
        // Where both are given, the trace may hold only each hour's highest mean.
        Measure::Mean => demand.observed.consumed.is_empty(),
    };
    are_totals && !demand.hottest_only && !demand.streams.is_empty()
}
