//! A workload summarised by series and hour. It does not depend on the setting tried, so it is built once.

use ruscope_rules::autoscale;

use super::observed::Observations;
use super::{Timeline, clipping};
use crate::prelude::*;
use crate::price_list::canonical;
use crate::scenario::{Api, Column, Measure, Resource, Trace, Workload};
use crate::workload::{Grid, estimate, partitions, scan, shape};

pub struct Demand {
    pub hours: Rc<Vec<i64>>,
    /// Its step is an hour at most.
    pub grid: Grid,
    pub streams: Vec<Stream>,
    /// The partitions that the trace names, sorted.
    pub ids: Vec<String>,
    /// For each hour, whether any series has a sample.
    pub sampled: Vec<bool>,
    /// For each hour, whether a series hit 100% and may have been asked for more.
    pub clipped: Vec<bool>,
    /// For each hour, whether its samples are only the most that the load can have been.
    pub at_most: Vec<bool>,
    pub measure: Measure,
    pub hottest_only: bool,
    /// Whether request charges were guessed.
    pub has_guessed_charges: bool,
    pub clipping: clipping::Clipping,
    pub observed: Observations,
}

/// One series and its hourly summary. Loads are in hundredths.
pub struct Stream {
    /// With the load that was throttled added back, where 429 counts give an estimate of it.
    pub column: Column,
    /// An index into the account's regions. Without one, the series applies in each.
    pub region: Option<usize>,
    /// An index into [`Demand::ids`].
    pub partition: Option<usize>,
    pub seen: Peaks,
    /// Load summed over the hour's seconds.
    pub totals: Vec<f64>,
    /// Each hour's five-second peak. Empty unless the step is one second.
    pub sustained: Peaks,
    /// The hours without a sample, ascending.
    pub gaps: Vec<usize>,
    /// The hours in which it hit 100% and nothing says how much more was asked.
    pub clipped: Vec<usize>,
}

#[derive(Clone, Default)]
pub struct Peaks {
    pub hourly: Vec<u32>,
    pub highest: u32,
}

impl Peaks {
    pub fn of(hourly: Vec<u32>) -> Peaks {
        Peaks { highest: hourly.iter().copied().fold(0, u32::max), hourly }
    }
}

impl Demand {
    /// `regions` are canonical names. Series of any other region are left out.
    pub fn of(resource: &Resource, api: Api, regions: &[String], timeline: &Timeline) -> Demand {
        let hours = timeline.hours.clone();
        let mut demand = Demand {
            grid: Grid::new(Time::TYPED_WEEK, 3_600),
            streams: Vec::new(),
            ids: Vec::new(),
            sampled: vec![false; hours.len()],
            clipped: vec![false; hours.len()],
            at_most: vec![false; hours.len()],
            measure: Measure::Demand,
            hottest_only: false,
            has_guessed_charges: false,
            clipping: clipping::Clipping::default(),
            observed: Observations::of(&resource.observed, regions, &hours),
            hours,
        };
        match &resource.workload {
            None => {}
            Some(Workload::Pattern(pattern)) => {
                let height = estimate::of_pattern(pattern, api);
                let scale = height.as_ref().map_or(1.0, |height| shape::scale_to(pattern, height.rus));
                let (grid, column) = shape::samples(pattern, scale, &demand.hours);
                demand.grid = grid;
                demand.has_guessed_charges =
                    height.is_some_and(|height| height.certainty != Certainty::Exact);
                demand.add(Stream::of(column, grid, &demand.hours));
            }
            Some(Workload::Trace(trace)) => demand.add_trace(trace, regions, timeline),
        }
        demand
    }

    /// The cells of one stream in the hour at index `at`.
    #[inline]
    pub fn cells(&self, stream: usize, at: usize) -> &[u32] {
        self.grid.slice(self.streams[stream].column.cells(), self.hours[at])
    }

    /// Whether the samples show each hour's busiest second.
    pub fn has_peaks(&self) -> bool {
        !self.streams.is_empty() && self.measure != Measure::Mean
    }

    fn add_trace(&mut self, trace: &Trace, regions: &[String], timeline: &Timeline) {
        let repeats = (trace.step_seconds / 3_600).max(1) as usize;
        self.grid = Grid::new(trace.start, trace.step_seconds.min(3_600));
        (self.ids, self.measure, self.hottest_only) =
            (partitions::ids(trace), trace.measure, trace.hottest_only);
        self.at_most.fill(repeats > 1 && trace.measure == Measure::Peak);
        for period in &trace.at_most {
            self.at_most[timeline.during(Some(period.from), Some(period.until))].fill(true);
        }
        for series in &trace.series {
            let name = series.region.as_deref().map(canonical);
            let region = name.as_ref().and_then(|name| regions.iter().position(|known| known == name));
            if name.is_some() && region.is_none() {
                continue;
            }
            let column = match repeats {
                1 => series.rus.clone(),
                _ => Column::from_cells(
                    series.rus.cells().iter().flat_map(|&cell| core::iter::repeat_n(cell, repeats)).collect(),
                ),
            };
            let position =
                |&offset: &u32| self.hours.binary_search(&(self.grid.first_hour + i64::from(offset))).ok();
            self.add(Stream {
                region,
                partition: series.partition.as_ref().and_then(|id| self.ids.binary_search(id).ok()),
                clipped: series.clipped_hours.iter().filter_map(position).collect(),
                ..Stream::of(column, self.grid, &self.hours)
            });
        }
        self.clipping = clipping::restore(self);
    }

    fn add(&mut self, stream: Stream) {
        let mut gaps = stream.gaps.iter().peekable();
        for (at, sampled) in self.sampled.iter_mut().enumerate() {
            *sampled |= gaps.next_if_eq(&&at).is_none();
        }
        self.streams.push(stream);
    }
}

impl Stream {
    pub fn of(column: Column, grid: Grid, hours: &[i64]) -> Stream {
        let (mut peaks, mut totals) = (Vec::with_capacity(hours.len()), Vec::with_capacity(hours.len()));
        let (cells, mut sustained, mut gaps) = (column.cells(), Vec::new(), Vec::new());
        for (at, &hour) in hours.iter().enumerate() {
            let range = grid.range(cells.len(), hour);
            let all = scan::above(&cells[range.clone()], Column::GAP);
            gaps.extend((all.count == 0).then_some(at));
            peaks.push(Column::load(all.highest).0 as u32);
            totals.push(all.total as f64 * f64::from(grid.seconds));
            if grid.step == 1 {
                let lead = if range.is_empty() { 0 } else { autoscale::SMOOTHING_SECONDS - 1 };
                let seconds = cells[range.start.saturating_sub(lead)..range.end].iter();
                let smoothed = autoscale::sustained_peak(seconds.map(|&cell| Column::load(cell)));
                sustained.push(smoothed.min(Column::load(all.highest)).0 as u32);
            }
        }
        let (seen, sustained) = (Peaks::of(peaks), Peaks::of(sustained));
        Stream { column, region: None, partition: None, seen, totals, sustained, gaps, clipped: Vec::new() }
    }
}
