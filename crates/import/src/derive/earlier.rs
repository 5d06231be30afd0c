//! What the billed levels and the percentages show of a setting for which no max was exported.

use std::{collections::BTreeSet, ops::Range};

use ruscope::{Mode, Rus, Setting, rules::partition::for_throughput};

use super::{
    grid::{Grid, Join, grouped, only, runs},
    levels::{Shown, is_valid},
    subjects::Subject,
};
use crate::{
    Problem,
    facts::Series,
    metric::Metric,
    time::{DAY, HOUR, Span},
};

/// One odd hour may be two metrics that put a peak in different hours.
const SHORTEST_MISFIT: i64 = 3 * HOUR;

/// Billed levels beside the load, with NaN where either is not known.
pub struct Billed<'a> {
    grid: Grid,
    levels: &'a [f64],
    /// The hottest partition's peak as a share of its budget, where that is known to be the hottest.
    peaks: Vec<f64>,
    /// Mean RU/s, in the busiest region.
    means: Vec<f64>,
    /// Whether each level is a Maximum of an hour or less.
    is_exact: bool,
    partitions: u32,
}

impl<'a> Billed<'a> {
    pub fn of(subject: &Subject, shown: &'a Shown) -> Result<Self, Problem> {
        let (grid, billed) = (shown.grid, subject.active(Metric::Provisioned));
        let loads = only(&subject.of(Metric::Normalized), |it| !it.is_average());
        let named = grouped(&loads, Series::partition);
        let partitions = subject.offers.iter().filter_map(|(_, it)| it.partitions).max().unwrap_or(1);
        let regions: BTreeSet<_> = loads.iter().map(|it| &it.labels.region).collect();
        let has_hottest = !loads.iter().any(|it| it.may_be_cut_off())
            && (named.contains_key(&None) || named.len() >= partitions as usize)
            && (regions.contains(&None)
                || billed.iter().all(|it| it.labels.region.is_none() || regions.contains(&it.labels.region)));
        let mut peaks = highest_on(&grid, if has_hottest { &loads } else { &[] }, Join::Highest)?;
        peaks.iter_mut().for_each(|peak| *peak /= 100.0);
        let mut means = vec![f64::NAN; grid.len];
        let totals = only(&subject.of(Metric::RequestUnits), |it| {
            it.step <= HOUR && (it.labels.region.is_some() || regions.len() <= 1)
        });
        for series in grouped(&totals, |it| &it.labels.region).values() {
            Join::Highest.merge(&mut means, highest_on(&grid, series, Join::Sum)?);
        }
        let is_exact = billed.iter().all(|it| !it.is_average() && it.step <= HOUR);
        let partitions = partitions.max(named.len() as u32);
        Ok(Billed { grid, levels: &shown.billed.values, peaks, means, is_exact, partitions })
    }

    /// The cell after the last that cannot have been billed under the setting that `setting` gives for it.
    pub fn end_of_misfits(&self, cells: usize, setting: &dyn Fn(usize) -> Setting) -> Option<usize> {
        let is_impossible = |cell: &usize| match (self.levels[*cell], setting(*cell)) {
            (level, Setting { mode: Mode::Manual, rus }) => level > 0.0 && level != rus.0 as f64,
            (level, Setting { rus, .. }) => {
                level > rus.0 as f64 || (self.is_exact && level < rus.0 as f64 / 10.0)
            }
        };
        let is_above_load = |cell: usize| {
            let (Setting { mode, rus }, peak) = (setting(cell), self.peaks[cell]);
            mode == Mode::Autoscale
                && self.is_exact
                && !peak.is_nan()
                && self.levels[cell] > peak.max(0.1) * rus.0 as f64 + slack(rus)
        };
        let above: Vec<_> = (0..cells).map(is_above_load).collect();
        let is_lasting =
            |run: &Range<usize>| above[run.start] && run.len() as i64 * self.grid.step >= SHORTEST_MISFIT;
        let lasting = runs(&above, bool::eq).filter(is_lasting).last().map(|run| run.end);
        let end = lasting.max((0..cells).rfind(is_impossible).map(|cell| cell + 1))?;
        // A level that has not moved is still that of the other setting, even where the load would explain it.
        Some(end + (end..cells).take_while(|&cell| self.levels[cell] == self.levels[end - 1]).count())
    }

    /// Whether the levels in a span are what this max bills for the load, if the percentages tell.
    pub fn is_billed_by(&self, max: Rus, span: &Span) -> Option<bool> {
        // Near 100% a manual level equal to the max would fit too.
        let known = || {
            let cells = self.grid.cells(span.clone()).filter(|&cell| self.is_exact && self.peaks[cell] < 0.9);
            let excess =
                cells.map(|cell| self.levels[cell] - self.peaks[cell].clamp(0.1, 1.0) * max.0 as f64);
            excess.filter(|excess| !excess.is_nan())
        };
        let fitting = known().filter(|excess| excess.abs() <= slack(max)).count();
        // Dynamic scaling bills less than the busiest partition asks, and nothing on autoscale bills more.
        let above = known().filter(|&excess| excess > slack(max)).count();
        let is_manual = above as i64 * self.grid.step >= SHORTEST_MISFIT && above * 20 > known().count();
        (is_manual || fitting * 10 > known().count() * 9).then_some(!is_manual)
    }

    /// The first cell within a day of `from` whose level is just what this max would bill.
    pub fn first_fit(&self, from: usize, max: Rus) -> Option<usize> {
        let fits = |cell: &usize| {
            let (level, max_rus) = (self.levels[*cell], max.0 as f64);
            level == max_rus / 10.0 || (level - self.peaks[*cell] * max_rus).abs() <= slack(max)
        };
        (from..self.grid.len).take((DAY / self.grid.step) as usize).find(fits)
    }

    /// The one setting that explains every cell before `end`, if they single one out.
    pub fn setting_before(&self, end: usize) -> Option<Setting> {
        let known = || (0..end).filter(|&cell| self.levels[cell] > 0.0 && !self.peaks[cell].is_nan());
        let lowest = known().map(|cell| self.levels[cell]).reduce(f64::min).filter(|_| self.is_exact)?;
        if self.levels[..end].iter().all(|level| level.is_nan() || *level == lowest) {
            // Autoscale would have followed a load that doubled, unless only for a moment. Means expose that.
            let quietest = known().map(|cell| self.peaks[cell]).fold(1.0, f64::min).max(0.1);
            let busy = known().filter(|&cell| self.peaks[cell] >= 2.0 * quietest).count();
            let overdrawn = known().filter(|&cell| self.means[cell] > (self.peaks[cell] + 0.02) * lowest);
            let is_manual = busy as i64 * self.grid.step >= 2 * SHORTEST_MISFIT
                && overdrawn.count() * 20 <= known().count()
                && is_valid(Mode::Manual, lowest);
            return is_manual.then_some(Setting { mode: Mode::Manual, rus: Rus(lowest as u64) });
        }
        // Under a tenth of the budget, the level is a tenth of the max.
        let has_floor = known().any(|cell| self.levels[cell] == lowest && self.peaks[cell] <= 0.1);
        let setting = Setting { mode: Mode::Autoscale, rus: Rus((lowest * 10.0) as u64) };
        let is_possible = is_valid(Mode::Autoscale, lowest * 10.0);
        (has_floor && is_possible && self.end_of_misfits(end, &|_| setting).is_none()).then_some(setting)
    }

    /// Whether the levels before those of today's manual setting rose and fell with the load, as one max bills it.
    pub fn began_on_autoscale(&self, today: Setting) -> bool {
        let Some(end) = self.end_of_misfits(self.grid.len, &|_| today) else { return false };
        let Some(Setting { mode: Mode::Autoscale, rus }) = self.setting_before(end) else { return false };
        let max = rus.0 as f64;
        let raised = || (0..end).filter(|&cell| self.levels[cell] > max / 10.0);
        // At 100% a manual level equal to the max would fit too.
        let follows = |cell: &usize| {
            self.peaks[*cell] < 0.95 && (self.levels[*cell] - self.peaks[*cell] * max).abs() <= slack(rus)
        };
        raised().filter(follows).count() * 2 > raised().count()
    }

    /// Whether the levels are often far below what any max would bill for the hottest partition alone.
    pub fn rules_out_autoscale(&self) -> bool {
        let highest = self.levels.iter().copied().fold(0.0, f64::max);
        let budget = highest / f64::from(self.partitions.max(for_throughput(Rus(highest as u64))));
        // A moment at 100% is not billed in full.
        let known =
            || self.levels.iter().zip(&self.peaks).filter(|(level, peak)| **level > 0.0 && **peak < 1.0);
        known().filter(|(level, peak)| **level < **peak * budget / 2.0).count() * 4 > known().count()
    }
}

/// How far rounding can move a level.
fn slack(max: Rus) -> f64 {
    100.0 + max.0 as f64 / 50.0
}

/// The highest value in each cell of a grid that need not be these series' own.
fn highest_on(grid: &Grid, series: &[&Series], join: Join) -> Result<Vec<f64>, Problem> {
    let (own, mut highest) = (Grid::over(series)?, vec![f64::NAN; grid.len]);
    for (cell, value) in own.combine(series, join)?.into_iter().enumerate() {
        // A cell counts in each of the grid's whose step is about it: those that it covers, or the one it is in.
        let middle = own.time(cell) + own.step / 2;
        let reach = own.step.max(grid.step);
        for held in &mut highest[grid.cells(middle - reach / 2..middle - reach / 2 + reach)] {
            *held = held.max(value);
        }
    }
    Ok(highest)
}
