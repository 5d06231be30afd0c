//! A resource's demand laid on its partitions and regions.

use core::ops::Range;

use super::demand::Peaks;
use super::layout::{self, Epoch};
use super::{Constraints, Demand, Lane, Side, Timeline, overlap};
use crate::prelude::*;
use crate::price_list::{self, Listing};
use crate::scenario::{Column, HotPartition, Measure, PartitionLife, Region, Resource};
use crate::workload::partitions;

pub struct Placement {
    pub demand: Rc<Demand>,
    pub regions: Vec<PlacedRegion>,
    pub cheapest_region: usize,
    /// The load asked for in each hour, summed over its seconds and all regions.
    pub offered: Vec<f64>,
    /// How the busiest partition's load bounds that of the rest.
    pub spread: Spread,
    /// For each stream, the least and the most that its peaks can have been, if that is not what was seen.
    loose: Vec<Option<[Peaks; 2]>>,
    /// For each hour, whether a series lacks a sample although its partition and region existed.
    pub has_gap: Vec<bool>,
    /// For each named partition (or just one, if none is named), each region's stream.
    streams: Vec<Vec<Option<usize>>>,
    /// For each named partition, its budget against an equal share. Empty unless all are known and uneven.
    budget_shares: Vec<f64>,
    hot: Option<HotPartition>,
    named: Vec<Epoch>,
}

pub struct PlacedRegion {
    /// The hours in which it existed.
    pub hours: Range<usize>,
    /// The share of a stream that lands here, and the part of that which is reads.
    pub share: f64,
    read_share: f64,
    /// Whether a partition without a series here is unknown, and not idle.
    pub absent_is_unknown: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Spread {
    /// Only the busiest of several partitions is known.
    pub busiest_partition_only: bool,
    /// Only the busiest of several regions is known.
    pub busiest_region_only: bool,
    /// Nothing says what part of the setting a partition has.
    pub is_budget_unknown: bool,
}

impl Placement {
    pub fn of(
        resource: &Resource,
        regions: &[Region],
        demand: Rc<Demand>,
        constraints: &Constraints,
        timeline: &Timeline,
    ) -> Placement {
        let (trace, lives) = (resource.trace(), partitions::lives(resource));
        let (is_exported, is_cut_off) = trace.map_or((false, false), |trace| (trace.exported, trace.cut_off));
        let mut streams = vec![vec![None; regions.len()]; demand.ids.len().max(1)];
        for (index, stream) in demand.streams.iter().enumerate() {
            let places = &mut streams[stream.partition.unwrap_or(0)];
            places[stream.region.map_or(0..regions.len(), |own| own..own + 1)].fill(Some(index));
        }
        let ratio =
            |at: &usize| price_list::find(&regions[*at].name).and_then(Listing::ratio).unwrap_or(Factor::ONE);
        let cheapest_region = (0..regions.len()).min_by_key(ratio).unwrap_or(0);
        let shares = region_shares(resource, regions.len());
        let place = |(at, (region, (share, read_share))): (usize, (&Region, (f64, f64)))| {
            // A log has no row for an idle partition, but a region without one was not logged.
            let is_unlogged =
                (is_exported || region.planned) && streams.iter().all(|places| places[at].is_none());
            let absent_is_unknown = demand.measure != Measure::Demand || is_unlogged;
            PlacedRegion {
                hours: timeline.during(region.from, region.until),
                share,
                read_share,
                absent_is_unknown,
            }
        };
        let regions: Vec<_> = regions.iter().zip(shares).enumerate().map(place).collect();
        let mut offered = vec![0.0; demand.hours.len()];
        for stream in &demand.streams {
            let share = stream
                .region
                .map_or_else(|| regions.iter().map(|it| it.share).sum(), |own| regions[own].share);
            offered.iter_mut().zip(&stream.totals).for_each(|(sum, total)| *sum += total * share);
        }
        let named = match constraints.known {
            Some(today) if !lives.is_empty() && !demand.hottest_only => {
                layout::named(&lives, today, &demand, timeline)
            }
            _ => Vec::new(),
        };
        let is_unsplit = demand.streams.iter().any(|stream| stream.region.is_none());
        let budget_shares = budget_shares(resource, &demand.ids, &lives);
        let has_unknown_budgets = budget_shares.is_empty()
            && resource.existing.as_ref().is_some_and(|it| !it.partition_rus.is_empty());
        let spread = Spread {
            busiest_partition_only: demand.hottest_only && constraints.known != Some(1),
            busiest_region_only: is_exported
                && demand.measure == Measure::Peak
                && is_unsplit
                && regions.len() > 1,
            is_budget_unknown: is_cut_off
                || has_unknown_budgets
                || demand.hottest_only && constraints.known.is_none(),
        };
        let mut placement = Placement {
            hot: resource.pattern().and_then(|pattern| pattern.hot),
            budget_shares,
            loose: Vec::new(),
            has_gap: Vec::new(),
            cheapest_region,
            demand,
            regions,
            offered,
            spread,
            streams,
            named,
        };
        placement.bound_streams(&lives, is_exported, timeline);
        placement
    }

    /// An hour without a sample was idle, or as busy as the busiest seen. A clipped one has no most.
    fn bound_streams(&mut self, lives: &[PartitionLife], is_exported: bool, timeline: &Timeline) {
        let demand = &*self.demand;
        let mut has_gap = vec![false; demand.hours.len()];
        let mut partition_hours = vec![0..demand.hours.len(); demand.ids.len().max(1)];
        for life in lives {
            if let Ok(id) = demand.ids.binary_search(&life.id) {
                // A parent and its children need not all report in the hour of the split.
                let from = life.from.map(|from| Time::of_hour(from.hour() + 1));
                partition_hours[id] =
                    timeline.during(from, life.until.map(|until| Time::of_hour(until.hour())));
            }
        }
        let sampled = demand.sampled.iter().position(|&it| it).zip(demand.sampled.iter().rposition(|&it| it));
        let within =
            sampled.filter(|_| is_exported).map_or(0..demand.hours.len(), |(first, last)| first..last + 1);
        let has_coarse_hours = demand.at_most.contains(&true);
        for stream in &demand.streams {
            let own = &partition_hours[stream.partition.unwrap_or(0)];
            let life = stream.region.map_or(own.clone(), |region| overlap(own, &self.regions[region].hours));
            let is_idle = |at: usize| demand.observed.consumed.get(at) == Some(&Some(0.0));
            let is_unknown = |&at: &usize| {
                life.contains(&at)
                    && (demand.measure != Measure::Demand || !demand.sampled[at])
                    && !is_idle(at)
            };
            let gaps: Vec<usize> = stream.gaps.iter().copied().filter(is_unknown).collect();
            gaps.iter().filter(|at| within.contains(at)).for_each(|&at| has_gap[at] = true);
            self.loose.push((has_coarse_hours || !gaps.is_empty() || !stream.clipped.is_empty()).then(
                || {
                    let seen = stream.seen.hourly.iter().zip(&demand.at_most);
                    let least = seen.map(|(&peak, &at_most)| if at_most { 0 } else { peak }).collect();
                    let mut most = stream.seen.hourly.clone();
                    gaps.iter().for_each(|&at| most[at] = stream.seen.highest);
                    stream.clipped.iter().for_each(|&at| most[at] = Load::from_f64(Column::MAX).0 as u32);
                    [least, most].map(Peaks::of)
                },
            ));
        }
        self.has_gap = has_gap;
    }

    pub fn gap_hours(&self) -> usize {
        self.has_gap.iter().filter(|&&it| it).count()
    }

    /// The least or the most that a stream's peaks can have been.
    pub fn peaks(&self, stream: usize, side: Side) -> &Peaks {
        self.loose[stream].as_ref().map_or(&self.demand.streams[stream].seen, |sides| &sides[side as usize])
    }

    pub fn has_loose_streams(&self) -> bool {
        self.loose.iter().any(Option::is_some)
    }

    /// Whether the load is spread evenly however many partitions there are.
    pub fn is_uniform(&self) -> bool {
        self.named.is_empty() && self.hot.is_none()
    }

    pub fn has_own_budgets(&self) -> bool {
        !self.budget_shares.is_empty()
    }

    /// The typed hot share, if it stays on one partition however many there are.
    pub fn undivided_hot(&self, constraints: &Constraints) -> Option<HotPartition> {
        self.hot.filter(|hot| self.named.is_empty() && (hot.single_key || constraints.known.is_none()))
    }

    /// The load over time, each stretch on `partitions` that were split from `from` equal ones or from those named.
    pub fn epochs(&self, from: u32, partitions: u32) -> Vec<Epoch> {
        let mut epochs = self.epochs_as_they_were(from);
        epochs.iter_mut().for_each(|epoch| epoch.grow(partitions, &self.demand));
        epochs
    }

    pub fn epochs_as_they_were(&self, unnamed: u32) -> Vec<Epoch> {
        match self.named.is_empty() {
            true => vec![Epoch::even(unnamed, self.hot, self.demand.hours.len())],
            false => self.named.clone(),
        }
    }

    /// An epoch's loaded lanes with demand times `traffic`, after the reads of a `failed` region have moved.
    pub fn lanes(&self, epoch: &Epoch, traffic: f64, failed: Option<usize>) -> Vec<Lane> {
        let partitions = epoch.partitions();
        let survivors = (self.regions.len() - 1) as f64;
        let mut lanes = Vec::new();
        for (index, group) in epoch.groups.iter().enumerate().filter(|(_, group)| group.weight() > 0.0) {
            let streams = &self.streams[group.id.unwrap_or(0)];
            let weight = group.weight() * traffic;
            let moved = failed.and_then(|failed| {
                Some((streams[failed]?, weight * self.regions[failed].read_share / survivors))
            });
            for region in (0..streams.len()).filter(|&region| Some(region) != failed) {
                let own = streams[region].map(|stream| (stream, weight * self.regions[region].share));
                let ((stream, weight), inherited) = match (own, moved) {
                    (Some(own), Some(moved)) if own.0 == moved.0 => ((own.0, own.1 + moved.1), None),
                    (Some(own), moved) => (own, moved),
                    (None, Some(moved)) => (moved, None),
                    (None, None) => continue,
                };
                let hours =
                    epoch.hours.start..epoch.hours.end - usize::from(epoch.overlaps_next && group.survives);
                let count = group.count;
                lanes.push(Lane {
                    region,
                    group: index,
                    count,
                    partitions,
                    stream,
                    weight,
                    budget_share: 1.0,
                    inherited,
                    hours,
                });
            }
        }
        lanes
    }

    /// The same with no region lost, on the budgets that a redistribution gave if `own_budgets`.
    pub fn working_lanes(&self, epoch: &Epoch, traffic: f64, own_budgets: bool) -> Vec<Lane> {
        let mut lanes = self.lanes(epoch, traffic, None);
        for lane in lanes.iter_mut().filter(|_| own_budgets && self.has_own_budgets()) {
            lane.budget_share = epoch.groups[lane.group].id.map_or(1.0, |id| self.budget_shares[id]);
        }
        lanes
    }
}

fn budget_shares(resource: &Resource, ids: &[String], lives: &[PartitionLife]) -> Vec<f64> {
    let own = resource.existing.as_ref().map_or(&[][..], |existing| &existing.partition_rus);
    if own.is_empty() {
        return Vec::new();
    }
    let mean = own.iter().map(|it| it.rus.0 as f64).sum::<f64>() / own.len() as f64;
    let has_ended = |id: &String| lives.iter().any(|life| life.id == *id && life.until.is_some());
    let share = |id: &String| match own.iter().find(|it| it.id == *id) {
        Some(it) => Some(it.rus.0 as f64 / mean),
        None => has_ended(id).then_some(1.0),
    };
    ids.iter().map(share).collect::<Option<_>>().unwrap_or_default()
}

fn region_shares(resource: &Resource, regions: usize) -> Vec<(f64, f64)> {
    let Some(split) = resource.pattern().and_then(|pattern| pattern.regions.as_ref()) else {
        return vec![(1.0, 1.0 - resource.trace().map_or(0.0, |trace| trace.write_share)); regions];
    };
    let weight = |region: usize| split.read_shares.get(region).copied().unwrap_or(1.0);
    let total: f64 = (0..regions).map(weight).sum();
    let reads = |region| (1.0 - split.write_share) * weight(region) / total;
    (0..regions).map(|region| (split.write_share + reads(region), reads(region))).collect()
}
