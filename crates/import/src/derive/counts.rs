//! How many physical partitions a resource had at each time, and what each could use.

use std::collections::BTreeMap;

use ruscope::{
    Rus, Setting,
    rules::partition::for_throughput,
    scenario::{MAX_PARTITIONS, MAX_RUS, PartitionRus},
};

use super::{
    grid::{Grid, Join, grouped, only},
    subjects::Subject,
};
use crate::{
    Problem,
    facts::Series,
    metric::Metric,
    time::{Changes, DAY, HOUR, Span},
};

/// What the count metric says. All of it is empty without that metric.
#[derive(Default)]
pub struct Counted {
    pub count: Changes<u32>,
    /// When the count changed, and by how much.
    pub rises: BTreeMap<i64, i64>,
    pub span: Span,
    pub step: i64,
}

impl Counted {
    pub fn of(subject: &Subject) -> Result<Counted, Problem> {
        let series = subject.active(Metric::PartitionCount);
        let (grid, mut counted) = (Grid::over(&series)?, Counted::default());
        for (cell, count) in grid.combine(&series, Join::Highest)?.into_iter().enumerate() {
            if count > 0.0 {
                counted.count.push(grid.time(cell), (count.ceil() as u32).min(MAX_PARTITIONS));
            }
        }
        for pair in counted.count.0.windows(2) {
            counted.rises.insert(pair[1].0, i64::from(pair[1].1) - i64::from(pair[0].1));
        }
        let step = series.iter().map(|series| series.step).max().unwrap_or(0);
        Ok(Counted { span: grid.span(0..grid.len), step, ..counted })
    }

    pub fn latest(&self) -> Option<u32> {
        self.count.0.last().map(|&(_, count)| count)
    }

    /// How many partitions had no series at each time, given how many had one.
    ///
    /// Without the metric, `stated` is the count at the end of `span`, and the settings give a least.
    pub fn unseen(
        &self,
        named: &Changes<u32>,
        stated: Option<u32>,
        (settings, span): (&Changes<Setting>, Span),
    ) -> Changes<u32> {
        let mut unseen = Changes::default();
        if self.count.is_empty() {
            // A raise on the last day may still be waiting for its split.
            let settled = span.start..(span.end - DAY).max(span.start);
            let needed = settings.during(settled).map(|setting| for_throughput(setting.rus)).max();
            unseen.push(span.start, stated.or(needed).unwrap_or(0).saturating_sub(named.latest()));
            return unseen;
        }
        let bucket = |time: i64| time - (time - self.span.start).rem_euclid(self.step);
        let edges =
            self.count.times().chain(named.times()).flat_map(|it| [bucket(it), bucket(it) + self.step]);
        let mut edges: Vec<_> = edges.chain([self.span.start]).filter(|it| self.span.contains(it)).collect();
        edges.sort_unstable();
        for time in edges {
            let most_named = named.during(time..time + self.step).max().unwrap_or(0);
            unseen.push(time, self.count.at(time).saturating_sub(most_named));
        }
        unseen
    }
}

/// The partitions' own RU/s, where a redistribution has made them uneven.
#[derive(Default)]
pub struct Budgets<'a> {
    /// Empty if they were always even.
    pub series: Vec<&'a Series>,
    /// Empty if they are even today.
    pub today: Vec<PartitionRus>,
}

impl<'a> Budgets<'a> {
    /// `loads` are the series whose ids the scenario uses.
    pub fn of(subject: &'a Subject, loads: &[&Series]) -> Result<Budgets<'a>, Problem> {
        let series = only(&subject.active(Metric::PartitionThroughput), |it| it.partition().is_some());
        let grid = Grid::over(&series)?;
        let (mut highest, mut lowest, mut today) = (Vec::new(), vec![f64::NAN; grid.len], Vec::new());
        let mut range_of = BTreeMap::new();
        for load in loads {
            range_of.extend(load.labels.physical.as_ref().zip(load.labels.range.as_ref()));
        }
        for (id, own) in grouped(&series, Series::partition) {
            let values = grid.combine(&own, Join::Highest)?;
            for (lowest, value) in lowest.iter_mut().zip(&values).filter(|(_, value)| **value > 0.0) {
                *lowest = lowest.min(*value);
            }
            let last = values[grid.cells(grid.end() - grid.step.max(HOUR / 6)..grid.end())].iter();
            if let Some((id, rus)) = id.zip(last.copied().rfind(|rus| *rus > 0.0)) {
                let id = range_of.get(id).copied().unwrap_or(id).clone();
                today.push(PartitionRus { id, rus: Rus(rus.round() as u64).min(MAX_RUS) });
            }
            Join::Highest.merge(&mut highest, values);
        }
        let is_uneven = |highest: f64, lowest: f64| highest > lowest * 1.01;
        // In the step of a split a parent reports beside its children, so one step alone shows nothing.
        let steps = highest.iter().zip(&lowest).filter(|(highest, lowest)| is_uneven(**highest, **lowest));
        if steps.count() < grid.len.min(2) {
            return Ok(Budgets::default());
        }
        let each = || today.iter().map(|it| it.rus.0 as f64);
        if !is_uneven(each().fold(0.0, f64::max), each().fold(f64::MAX, f64::min)) {
            today.clear();
        }
        Ok(Budgets { series, today })
    }

    /// Those of the partition that a series of load is about.
    pub fn of_partition(&self, load: &Series) -> Vec<&'a Series> {
        only(&self.series, |it| match (&it.labels.physical, &load.labels.physical) {
            (Some(own), Some(physical)) => own == physical,
            _ => it.partition() == load.partition(),
        })
    }
}
