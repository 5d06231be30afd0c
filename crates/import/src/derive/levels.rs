//! Reads the setting in force at each time from the autoscale max and the billed levels.

use std::ops::Range;

use ruscope::{
    Mode, Rus, Setting, Time,
    rules::setting::neighbours,
    say,
    scenario::{MAX_HOURS, MAX_RUS, Schedule},
};

use super::grid::{Grid, Join, only, runs};
use crate::{
    Problem,
    facts::Series,
    limits,
    time::{Changes, DAY, HOUR, Span},
};

/// A manual level lasts this long on average, even on a schedule.
const MANUAL_STRETCH: i64 = 4 * HOUR;

/// The highest value of a setting in each cell of a grid.
pub struct Levels {
    pub values: Vec<f64>,
    /// Times at which the setting may have been lower.
    pub uncertain: Vec<Span>,
}

impl Levels {
    pub fn of(series: &[&Series], grid: &Grid) -> Result<Levels, Problem> {
        let mut levels = Levels { values: vec![f64::NAN; grid.len], uncertain: Vec::new() };
        for is_average in [false, true] {
            let series = only(series, |it| it.is_average() == is_average);
            let mut values = grid.combine(&series, Join::Highest)?;
            for (value, held) in values.iter_mut().zip(&levels.values) {
                *value = if *value > 0.0 && held.is_nan() { *value } else { f64::NAN };
            }
            let step_at = |time: i64| {
                series
                    .iter()
                    .filter(|it| it.data.contains(&time))
                    .map(|it| it.step)
                    .min()
                    .unwrap_or(grid.step)
            };
            if is_average || series.iter().any(|it| it.step > HOUR) {
                levels.uncertain.extend(steps_of_change(&mut values, grid, is_average, &step_at));
            }
            Join::Highest.merge(&mut levels.values, values);
        }
        Ok(levels)
    }
}

/// The steps in which a setting changed. An average over one is no setting, so it takes the higher beside it.
fn steps_of_change(
    values: &mut [f64],
    grid: &Grid,
    is_average: bool,
    step_at: &dyn Fn(i64) -> i64,
) -> Vec<Span> {
    let all: Vec<_> =
        runs(values, |left, right| left == right).filter(|run| values[run.start] > 0.0).collect();
    let read: Vec<_> = all.iter().map(|run| values[run.start]).collect();
    let mut uncertain = Vec::new();
    for (at, run) in all.iter().enumerate().take(MAX_HOURS) {
        let (own, span) = (read[at], grid.span(run.clone()));
        let step = step_at(span.start);
        let (before, after) = (read[at.saturating_sub(1)], *read.get(at + 1).unwrap_or(&own));
        let is_between = (before < own && own < after) || (after < own && own < before);
        let is_short = |run: &Range<usize>| run.len() as i64 * grid.step <= step;
        let is_lone = is_short(run) && all.len() > 1;
        // Beside another lone step, it is the level that the change began or ended at.
        let mut beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| all.get(at));
        let may_be_mixed = step > HOUR && !beside.any(is_short);
        if is_average && is_lone && (is_between || may_be_mixed || !is_valid(Mode::Manual, own)) {
            values[run.clone()].fill(before.max(after).max((own / 100.0).ceil() * 100.0));
            uncertain.push(span);
        } else if !is_average && step > HOUR {
            uncertain.extend((before < own).then_some(span.start..span.start + step));
            uncertain.extend((after < own).then_some(span.end - step..span.end));
        }
    }
    uncertain
}

pub fn is_valid(mode: Mode, level: f64) -> bool {
    level <= MAX_RUS.0 as f64 && neighbours(mode, Rus(level as u64))[1].0 as f64 == level
}

/// A manual level is always a valid setting, and seldom moves.
pub fn could_be_manual(levels: &[f64], step: i64) -> bool {
    let mut levels: Vec<_> = levels.iter().copied().filter(|level| *level > 0.0).collect();
    let seconds = levels.len() as i64 * step;
    levels.dedup();
    // Two or three levels may be a change by hand, but a new one on most days of daily data is autoscale.
    let most = 3 + seconds / MANUAL_STRETCH.max(3 * step);
    levels.iter().all(|level| is_valid(Mode::Manual, *level)) && levels.len() as i64 <= most
}

/// The least valid setting that holds `level`.
pub fn setting(mode: Mode, level: f64, label: &str) -> Result<Setting, Problem> {
    if level > MAX_RUS.0 as f64 {
        let message = say!("found a setting of {} RU/s for {}; the most is {}.", level, label, MAX_RUS);
        return Err(Problem::new(message));
    }
    Ok(Setting { mode, rus: neighbours(mode, Rus(level.ceil() as u64))[1] })
}

/// What the metrics show of a resource's settings.
pub struct Shown {
    pub grid: Grid,
    pub maxima: Levels,
    pub billed: Levels,
    /// The longest step of the billed levels.
    pub billed_step: i64,
}

/// Settings, and the times for which the metrics give them.
#[derive(Default)]
pub struct History {
    pub changes: Changes<Setting>,
    pub known: Vec<Span>,
    pub uncertain: Vec<Span>,
}

impl History {
    /// Gives a setting to each hole between known ones: the schedule's, or else the higher of those beside it.
    pub fn fill_holes(&mut self, schedule: Option<&Schedule>) {
        let (read, mut changes) = (std::mem::take(&mut self.changes), Changes::default());
        for (at, span) in self.known.iter().enumerate() {
            changes.push(span.start, read.at(span.start));
            let Some(next) = self.known.get(at + 1).filter(|next| span.end < next.start) else { continue };
            let (before, after, hole) = (read.at(span.start), read.at(next.start), span.end..next.start);
            let is_scheduled = |schedule: &&Schedule| {
                let is_due = |time: i64, it: Setting| {
                    it.mode == after.mode && it.rus == schedule.at(Time(time).hour())
                };
                is_due(hole.start - 1, before) && is_due(hole.end, after)
            };
            if let Some(schedule) = schedule.filter(is_scheduled) {
                for time in hole.step_by(HOUR as usize) {
                    changes.push(time, Setting { rus: schedule.at(Time(time).hour()), ..after });
                }
            } else if before.rus != after.rus {
                changes.push(hole.start, if after.rus > before.rus { after } else { before });
                self.uncertain.push(hole);
            }
        }
        self.changes = changes;
    }
}

impl Shown {
    pub fn of(maxima: &[&Series], billed: &[&Series]) -> Result<Shown, Problem> {
        let grid = Grid::over(&[maxima, billed].concat())?;
        let billed_step = billed.iter().map(|series| series.step).max().unwrap_or(HOUR);
        Ok(Shown {
            grid,
            maxima: Levels::of(maxima, &grid)?,
            billed: Levels::of(billed, &grid)?,
            billed_step,
        })
    }

    /// The max just before a span, and just after it.
    pub fn maxima_beside(&self, span: &Span) -> impl Iterator<Item = Rus> {
        let cells = self.grid.cells(span.clone());
        let beside =
            [cells.start.wrapping_sub(1), cells.end].into_iter().filter_map(|at| self.maxima.values.get(at));
        beside.filter(|max| **max > 0.0).map(|max| Rus(*max as u64))
    }

    /// Takes the max wherever there is one. Elsewhere `is_manual` decides whether a span's levels are settings.
    pub fn history(
        &self,
        is_manual: &dyn Fn(&Span, &[f64]) -> bool,
        label: &str,
    ) -> Result<History, Problem> {
        let (grid, maxima, billed) = (&self.grid, &self.maxima.values, &self.billed.values);
        let mut history = History { uncertain: self.maxima.uncertain.clone(), ..History::default() };
        for run in runs(maxima, |left, right| left.is_nan() == right.is_nan()) {
            let mut values = maxima[run.clone()].to_vec();
            let mode = if values[0].is_nan() { Mode::Manual } else { Mode::Autoscale };
            if mode == Mode::Manual {
                values = self.manual_levels(&run);
                let (span, is_inside) = (grid.span(run.clone()), run.start > 0 && run.end < grid.len);
                // A short hole between two equal maxima is a gap in that metric, and not two switches.
                let is_gap = is_inside
                    && maxima[run.start - 1] == maxima[run.end]
                    && (span.end - span.start < DAY.max(2 * self.billed_step)
                        || billed[run.clone()].contains(&(maxima[run.end] / 10.0)));
                if is_gap || !is_manual(&span, &values) {
                    continue;
                }
                let uncertain = self.billed.uncertain.iter().filter(|it| span.contains(&it.start));
                history.uncertain.extend(uncertain.take(MAX_HOURS).cloned());
            }
            for same in runs(&values, |left, right| left == right).filter(|same| values[same.start] > 0.0) {
                let span = grid.span(run.start + same.start..run.start + same.end);
                history.changes.push(span.start, setting(mode, values[same.start], label)?);
                history.known.push(span);
                limits::check(history.changes.0.len(), MAX_HOURS - 1, "changes of setting")?;
            }
        }
        Ok(history)
    }

    /// The billed levels in cells without a max. A long step that reaches into autoscale takes the level beside it.
    fn manual_levels(&self, run: &Range<usize>) -> Vec<f64> {
        let (billed, reach) = (&self.billed.values, (self.billed_step / self.grid.step) as usize);
        let mut levels = billed[run.clone()].to_vec();
        let len = levels.len();
        if reach > 1 && len >= reach {
            if run.start > 0 && billed[run.start - 1] == levels[0] {
                let beside = levels[reach - 1];
                levels[..reach].fill(beside);
            }
            if billed.get(run.end) == levels.last() {
                let beside = levels[len - reach];
                levels[len - reach..].fill(beside);
            }
        }
        levels
    }
}
