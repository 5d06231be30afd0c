//! Which hours of the data show today's load, and what the hours before them still say.

use core::ops::Range;

use super::{DAY_HOURS, Demand, History, Placement, Timeline, WEEK_HOURS};
use crate::prelude::*;
use crate::scenario::{Account, Column, Metric, Resource};
use crate::workload::{Grid, scan};

/// The hours since the resource was created, its regions changed or its unnamed partitions split, and whether
/// they follow every removal of a region.
pub fn hours(
    resource: &Resource,
    account: &Account,
    history: &History,
    timeline: &Timeline,
    is_known: &dyn Fn(usize) -> bool,
) -> (Range<usize>, bool) {
    if resource.pattern().is_some() {
        return (0..timeline.hours.len(), true);
    }
    let mut hours = history.life.clone();
    if resource.trace().is_some_and(|trace| trace.exported)
        && let Some((first, last)) =
            hours.clone().find(|&at| is_known(at)).zip(hours.clone().rfind(|&at| is_known(at)))
    {
        hours = first..last + 1;
    }
    let since = |change: Time| timeline.position(Time(change.0 - 1).hour() + 1);
    let (mut is_after_removal, own) = (true, hours.clone());
    let changes = account.regions.iter().filter_map(|region| region.from).chain(last_split(resource));
    for change in changes.map(since).filter(|&at| at < own.end) {
        hours.start = hours.start.max(change);
    }
    for removal in account.former_regions.iter().map(|region| region.until.map_or(own.end, since)) {
        if removal <= own.start || removal + DAY_HOURS <= own.end {
            hours.start = hours.start.max(removal);
        } else {
            is_after_removal = false;
        }
    }
    (hours, is_after_removal)
}

/// The setting that a peak before the evidence, such as a sale, would need today. Zero if later ones are as high.
///
/// It is taken to have moved as the usual load did: at most doubled by a split, and not raised by anything else.
pub fn earlier_need(
    resource: &Resource,
    placement: &Placement,
    history: &History,
    evidence: &Range<usize>,
) -> Load {
    if !placement.demand.sampled[..evidence.start].contains(&true) {
        return Load(0);
    }
    let needs = history.needs(placement);
    // Medians, which the peak itself does not move: that of the hours, and that of the days' peaks.
    let peak_and_usual = |hours: Range<usize>| {
        let seen: Vec<Load> = hours.filter(|&at| placement.demand.sampled[at]).map(|at| needs[at]).collect();
        let days: Vec<Load> = seen.chunks(DAY_HOURS).filter_map(|day| day.iter().copied().max()).collect();
        let peak = days.iter().max().map_or(0.0, |peak| peak.to_f64());
        let median = |mut loads: Vec<Load>| {
            loads.sort_unstable();
            loads.get(loads.len() / 2).map_or(0.0, |load| load.to_f64())
        };
        (peak, [seen, days].map(median))
    };
    let ((peak, usual), (later_peak, later_usual)) =
        (peak_and_usual(0..evidence.start), peak_and_usual(evidence.clone()));
    let most = if last_split(resource).is_some() { 2.0 } else { 1.0 };
    let moved = (later_usual[0] / usual[0]).max(later_usual[1] / usual[1]);
    let need = peak * if evidence.len() < WEEK_HOURS { most } else { moved.min(most) };
    if need > later_peak { Load::from_f64(need) } else { Load(0) }
}

/// Whether Azure's means show hours without a peak that were a fifth busier than any hour with one.
pub fn misses_busiest_hours(resource: &Resource, demand: &Demand) -> bool {
    resource.observed.iter().filter(|series| series.metric == Metric::MeanRus).any(|series| {
        let (grid, mut highest) = (Grid::new(series.start, series.step_seconds), [0, 0]);
        for hour in grid.hours(series.values.len()) {
            let has_peak = demand.hours.binary_search(&hour).is_ok_and(|at| demand.sampled[at]);
            let total = scan::above(grid.slice(series.values.cells(), hour), Column::GAP).total;
            highest[usize::from(has_peak)] = total.max(highest[usize::from(has_peak)]);
        }
        highest[0] > highest[1] + highest[1] / 5
    })
}

/// The share by which the highest peak may have been rounded down. Azure gives whole percentages, which matters at a few.
pub fn rounding(placement: &Placement, history: &History, evidence: &Range<usize>) -> f64 {
    let needs = history.needs(placement);
    let (Some(need), Some(setting)) = (
        needs[evidence.clone()].iter().max(),
        history.settings[evidence.clone()].iter().map(|it| it.rus).max(),
    ) else {
        return 0.0;
    };
    let percent = 100.0 * need.to_f64() / setting.0 as f64;
    if (0.1..10.0).contains(&percent) { 0.5 / percent } else { 0.0 }
}

fn last_split(resource: &Resource) -> Option<Time> {
    resource.existing.as_ref()?.last_split
}
