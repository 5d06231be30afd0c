//! What one group of partitions in one region is asked for, and what it refuses.

use core::ops::Range;

use ruscope_rules::{burst::Bank, throttle};

use super::{Demand, overlap};
use crate::prelude::*;
use crate::scenario::Column;
use crate::workload::scan;

/// Absorbs the error of a share such as a third, far below the hundredth that loads are kept to.
const SLACK: f64 = 1e-4;

#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    pub region: usize,
    /// An index into its epoch's groups.
    pub group: usize,
    /// The partitions in the lane.
    pub count: u32,
    /// The partitions in its epoch.
    pub partitions: u32,
    pub stream: usize,
    /// The share of the stream that each partition carries.
    pub weight: f64,
    /// Each partition's budget against an equal share, which is 1 unless RU/s were redistributed.
    pub budget_share: f64,
    /// A failed region's stream, and the share of it that each partition takes on.
    pub inherited: Option<(usize, f64)>,
    /// The hours whose refusals are this lane's, and not those of the same partitions in the next epoch.
    pub hours: Range<usize>,
}

impl Lane {
    /// Turns a load of the stream into `partitions × load` on each partition, rounding down.
    #[inline(always)]
    pub fn need(&self) -> impl Fn(u32) -> Load + use<> {
        let (factor, whole) = self.factor();
        move |load| match whole {
            Some(whole) => Load(u64::from(load) * u64::from(whole)),
            None => Load((f64::from(load) * factor + SLACK) as u64),
        }
    }

    /// What [`Lane::need`] multiplies by, and the same as a whole number if it is one.
    pub fn factor(&self) -> (f64, Option<u32>) {
        let factor = self.weight * f64::from(self.partitions) / self.budget_share;
        let whole = (factor + 0.5) as u32;
        (factor, ((factor - f64::from(whole)).abs() < 1e-12 * factor).then_some(whole))
    }

    /// The highest load of its own stream that the lane serves in full.
    #[inline]
    fn served(&self, budget: f64) -> u32 {
        ((budget + SLACK) / self.weight) as u32
    }

    /// Each partition's budget, in hundredths.
    #[inline]
    fn budget(&self, capacity: Rus) -> f64 {
        Load::from(capacity).0 as f64 * self.budget_share / f64::from(self.partitions)
    }

    /// Whether any hour might refuse something.
    pub fn may_refuse(&self, demand: &Demand, capacity: Rus) -> bool {
        self.highest(|stream| demand.streams[stream].seen.highest) > self.budget(capacity) + SLACK
    }

    #[inline(always)]
    fn highest(&self, peak: impl Fn(usize) -> u32) -> f64 {
        let inherited = self.inherited.map_or(0.0, |(stream, weight)| f64::from(peak(stream)) * weight);
        f64::from(peak(self.stream)) * self.weight + inherited
    }

    /// Raises each hour's need to the setting that serves the lane's peak in full.
    pub fn raise_needs(&self, demand: &Demand, needs: &mut [f32]) {
        let (other, inherited) = self.inherited.unwrap_or((self.stream, 0.0));
        let [own, inherited] = [self.weight, inherited].map(|weight| (weight / self.budget(Rus(1))) as f32);
        let peaks = |stream: usize| &demand.streams[stream].seen.hourly[self.hours.clone()];
        for ((need, &peak), &moved) in
            needs[self.hours.clone()].iter_mut().zip(peaks(self.stream)).zip(peaks(other))
        {
            let load = peak as f32 * own + moved as f32 * inherited;
            *need = if load > *need { load } else { *need };
        }
    }

    /// The load asked of the lane, summed over the seconds of the hour at index `at`.
    pub fn offered(&self, demand: &Demand, at: usize) -> f64 {
        let inherited =
            self.inherited.map_or(0.0, |(stream, weight)| demand.streams[stream].totals[at] * weight);
        (demand.streams[self.stream].totals[at] * self.weight + inherited) * f64::from(self.count)
    }

    /// The load refused without burst, summed like [`Lane::offered`]. Samples are read only if the peak is too high.
    #[inline(always)]
    pub fn refused(&self, demand: &Demand, capacity: Rus, at: usize) -> f64 {
        let budget = self.budget(capacity);
        if self.highest(|stream| demand.streams[stream].seen.hourly[at]) <= budget + SLACK {
            return 0.0;
        }
        self.scan(demand, budget, at) * f64::from(demand.grid.seconds) * f64::from(self.count)
    }

    #[inline(never)]
    fn scan(&self, demand: &Demand, budget: f64, at: usize) -> f64 {
        let own = demand.cells(self.stream, at);
        let Some((stream, weight)) = self.inherited else {
            let over = scan::above(own, self.served(budget).saturating_add(1));
            return throttle::refused(over.total as f64 * self.weight, over.count.into(), budget);
        };
        let other = demand.cells(stream, at);
        let load = |cells: &[u32], at: usize| cells.get(at).map_or(0.0, |&cell| Column::load(cell).0 as f64);
        let both =
            (0..own.len().max(other.len())).map(|at| load(own, at) * self.weight + load(other, at) * weight);
        both.map(|load| throttle::refused(load, 1.0, budget)).sum()
    }

    /// Adds each hour's refused load to `refused`, which is left empty while there is none.
    /// It is for lanes that inherit nothing.
    pub fn add_refusals(
        &self,
        demand: &Demand,
        capacity: Rus,
        burst: bool,
        hours: &Range<usize>,
        refused: &mut Vec<f64>,
    ) {
        let hours = overlap(hours, &self.hours);
        if hours.is_empty() || !self.may_refuse(demand, capacity) {
            return;
        }
        refused.resize(demand.hours.len(), 0.0);
        let Some(mut bank) = Bank::new(capacity, self.partitions).filter(|_| burst) else {
            let (peaks, served) =
                (&demand.streams[self.stream].seen.hourly, self.served(self.budget(capacity)));
            let mut at = hours.start;
            while let Some(quiet) = peaks.get(at..hours.end).and_then(|rest| scan::first_above(rest, served))
            {
                refused[at + quiet] += self.refused(demand, capacity, at + quiet);
                at += quiet + 1;
            }
            return;
        };
        let need = self.need();
        for at in hours {
            let cells = demand.cells(self.stream, at).iter().filter(|&&cell| cell != Column::GAP);
            let short: Load = cells.map(|&cell| bank.serve(need(cell - 1), demand.grid.seconds)).sum();
            refused[at] += short.0 as f64 * f64::from(self.count) / f64::from(self.partitions);
        }
    }
}
