//! The hours that a scenario's reports cover.

use crate::prelude::*;
use crate::scenario::{Column, MAX_HOURS, Metric, Resource};
use crate::validate;
use crate::workload::{Grid, shape};

/// Every hour in which any resource has a sample, and an export's short holes, ascending. Hourly figures are indexed like this.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    pub hours: Rc<Vec<i64>>,
}

impl Timeline {
    pub fn of(scenario: &Scenario) -> Result<Timeline, Error> {
        let mut columns: Vec<(Grid, Column)> = scenario.resources.iter().flat_map(measured).collect();
        if columns.is_empty() {
            columns = typed(scenario);
        }
        let spans = columns.iter().map(|(grid, column)| grid.hours(column.len()));
        let span = spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0);
        let length = (span.end - span.start) as u64;
        if length > MAX_HOURS as u64 {
            let message =
                say!("found {} hours from the first sample to the last; the limit is {}", length, MAX_HOURS);
            return Err(Error::new("resources", message));
        }
        let mut sampled = vec![false; length as usize];
        for (grid, column) in &columns {
            for hour in grid.hours(column.len()) {
                let seen = &mut sampled[(hour - span.start) as usize];
                *seen = *seen || grid.slice(column.cells(), hour).iter().any(|&cell| cell != Column::GAP);
            }
        }
        if scenario.resources.iter().any(|resource| resource.trace().is_some_and(|trace| trace.exported)) {
            keep_short_holes(&mut sampled);
        }
        let hours: Vec<i64> = span.zip(sampled).filter_map(|(hour, seen)| seen.then_some(hour)).collect();
        validate::series_hours(scenario, hours.len())?;
        Ok(Timeline { hours: Rc::new(hours) })
    }

    /// Whether two scenarios are sure to share a timeline, without reading a sample.
    pub fn same_for(a: &Scenario, b: &Scenario) -> bool {
        let same = |(a, b): (&Resource, &Resource)| a.trace() == b.trace() && a.observed == b.observed;
        a.resources.len() == b.resources.len()
            && a.account.regions.len() == b.account.regions.len()
            && a.resources.iter().zip(&b.resources).all(same)
            && a.resources.iter().any(|resource| resource.trace().is_some())
    }

    /// The indexes of the hours that a lifetime touches.
    pub fn during(&self, from: Option<Time>, until: Option<Time>) -> core::ops::Range<usize> {
        let start = from.map_or(0, |from| self.position(from.hour()));
        let end = until.map_or(self.hours.len(), |until| self.position(Time(until.0 - 1).hour() + 1));
        start..end.max(start)
    }

    /// The index of the first hour at or after `hour`.
    pub fn position(&self, hour: i64) -> usize {
        self.hours.partition_point(|&earlier| earlier < hour)
    }
}

/// Leaving out part of a day would weigh its other hours too much, so those hours stay, as gaps.
fn keep_short_holes(sampled: &mut [bool]) {
    let Some((first, last)) = sampled.iter().position(|&it| it).zip(sampled.iter().rposition(|&it| it))
    else {
        return;
    };
    sampled[first..last]
        .chunk_by_mut(|a, b| a == b)
        .filter(|run| run.len() < super::DAY_HOURS)
        .for_each(|run| run.fill(true));
}

fn measured(resource: &Resource) -> Vec<(Grid, Column)> {
    let mut columns = Vec::new();
    if let Some(trace) = resource.trace() {
        columns.extend(
            trace
                .series
                .iter()
                .map(|series| (Grid::new(trace.start, trace.step_seconds), series.rus.clone())),
        );
    }
    for billed in resource.observed.iter().filter(|observed| observed.metric == Metric::BilledRus) {
        columns.push((Grid::new(billed.start, billed.step_seconds), billed.values.clone()));
    }
    columns.retain(|(_, column)| column.cells().iter().any(|&cell| cell != Column::GAP));
    columns
}

/// With nothing measured, the longest pattern sets the period.
fn typed(scenario: &Scenario) -> Vec<(Grid, Column)> {
    let patterns = || scenario.resources.iter().filter_map(Resource::pattern);
    let length = patterns().map(shape::period).max().unwrap_or(shape::WEEK);
    let first = Time::TYPED_WEEK.hour();
    let hours: Vec<i64> = (first..first + length as i64).collect();
    let mut columns: Vec<_> = patterns().map(|pattern| shape::samples(pattern, 1.0, &hours)).collect();
    if columns.is_empty() {
        columns.push((Grid::new(Time::TYPED_WEEK, 3_600), Column::from_cells(vec![1; length])));
    }
    columns
}
