//! Lays series on one time grid and combines them, counting nothing twice.

use std::{collections::BTreeMap, ops::Range};

use ruscope::{say, scenario::Column};

use crate::{
    Problem,
    facts::Series,
    limits,
    metric::Metric,
    time::{HOUR, Span, gcd, hull},
};

#[derive(Clone, Copy)]
pub struct Grid {
    pub start: i64,
    /// Divides an hour or is a multiple of one.
    pub step: i64,
    pub len: usize,
}

/// How the parts of a series, such as its status codes or partitions, make the whole.
#[derive(Clone, Copy)]
pub enum Join {
    Sum,
    Highest,
}

/// The time that these series speak for.
pub fn span(series: &[&Series]) -> Option<Span> {
    hull(series.iter().map(|series| series.covers()))
}

pub fn grouped<'a, K: Ord>(
    series: &[&'a Series],
    key: impl Fn(&'a Series) -> K,
) -> BTreeMap<K, Vec<&'a Series>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    series.iter().for_each(|&series| groups.entry(key(series)).or_default().push(series));
    groups
}

pub fn only<'a>(series: &[&'a Series], is_wanted: impl Fn(&Series) -> bool) -> Vec<&'a Series> {
    series.iter().copied().filter(|series| is_wanted(series)).collect()
}

impl Grid {
    /// The grid of the finest series, stretched over all of them.
    pub fn over(series: &[&Series]) -> Result<Grid, Problem> {
        let finest = series.iter().min_by_key(|series| (series.step, -series.data.end, series.data.start));
        let Some((finest, span)) = finest.zip(span(series)) else {
            return Ok(Grid { start: 0, step: HOUR, len: 0 });
        };
        let step = series.iter().fold(0, |step, series| gcd(step, series.step));
        let step = if step % HOUR == 0 { step } else { gcd(step, HOUR) };
        let anchor = Grid { start: finest.data.start, step, len: 0 };
        let (first, end) = (anchor.first_cell_from(span.start), anchor.first_cell_from(span.end));
        let len = usize::try_from(end - first).unwrap_or(usize::MAX);
        limits::check(len, limits::STEPS, "steps in one series").map_err(|it| it.of(&finest.file.name))?;
        Ok(Grid { start: anchor.start + first * step, step, len })
    }

    pub fn time(&self, cell: usize) -> i64 {
        self.start + cell as i64 * self.step
    }

    pub fn end(&self) -> i64 {
        self.time(self.len)
    }

    pub fn span(&self, cells: Range<usize>) -> Span {
        self.time(cells.start)..self.time(cells.end)
    }

    /// The first cell whose midpoint is not before `time`. It may lie off the grid.
    #[inline(always)]
    fn first_cell_from(&self, time: i64) -> i64 {
        (2 * (time - self.start) + self.step - 1).div_euclid(2 * self.step)
    }

    /// The cells whose midpoints lie in a span of time.
    #[inline(always)]
    pub fn cells(&self, span: Span) -> Range<usize> {
        let cell = |time| self.first_cell_from(time).clamp(0, self.len as i64) as usize;
        cell(span.start)..cell(span.end.max(span.start))
    }

    /// The clock hours that a cell belongs to: the one with its midpoint, or each of a longer step's.
    pub fn hours(&self, cell: usize) -> Range<i64> {
        let first = (self.time(cell) + self.step.min(HOUR) / 2).div_euclid(HOUR);
        first..first + (self.step / HOUR).max(1)
    }

    /// A grid of whole clock hours under this one, with a step no shorter than its own.
    pub fn coarser(&self, step: i64) -> Grid {
        let step = (step.max(self.step) + HOUR - 1) / HOUR;
        let (first, end) = (self.hours(0).start, self.hours(self.len.saturating_sub(1)).end);
        Grid { start: first * HOUR, step: step * HOUR, len: ((end - first + step - 1) / step) as usize }
    }

    /// The join of the values in each cell of a [`coarser`](Grid::coarser) grid.
    pub fn gather(&self, values: &[f64], onto: &Grid, join: Join) -> Vec<f64> {
        let mut gathered = vec![f64::NAN; onto.len];
        for (cell, &value) in values.iter().enumerate() {
            let held = &mut gathered[((self.hours(cell).start * HOUR - onto.start) / onto.step) as usize];
            *held = join.of(*held, value);
        }
        gathered
    }

    /// The series as one, with NaN for a gap and totals as rates per second.
    pub fn combine(&self, series: &[&Series], join: Join) -> Result<Vec<f64>, Problem> {
        // Exports split by different dimensions each hold the whole, so only parts of one kind are joined.
        let kinds = grouped(series, |Series { labels, .. }| {
            let places = [&labels.region, &labels.range, &labels.physical].map(Option::is_some);
            (labels.others.keys().collect::<Vec<_>>(), places)
        });
        let mut whole = Vec::new();
        for kind in kinds.values() {
            let mut sum = Vec::new();
            for copies in grouped(kind, |series| &series.labels).into_values() {
                join.merge(&mut sum, self.overlay(copies)?);
            }
            Join::Highest.merge(&mut whole, sum);
        }
        whole.resize(self.len, f64::NAN);
        Ok(whole)
    }

    /// One series from several files. The finest grain wins, and among equals the later file.
    fn overlay(&self, mut copies: Vec<&Series>) -> Result<Vec<f64>, Problem> {
        copies.sort_by_key(|series| (-series.step, series.file.index as i64));
        let mut cells = Vec::new();
        let mut earlier: Option<(i64, Span)> = None;
        for series in copies {
            let own = self.cells(series.covers());
            let values = self.spread(series)?;
            if cells.is_empty() && own.len() == self.len {
                cells = values;
            } else {
                cells.resize(self.len, f64::NAN);
                let mut whole = series.covers();
                // An export that stops within a step has only part of it, and so has a log that starts within one.
                if let Some((_, held)) = earlier.as_ref().filter(|(step, _)| *step == series.step) {
                    if held.end > whole.end && whole.end == series.file_data.end {
                        whole.end -= series.step;
                    }
                    if held.start < whole.start && series.metric == Metric::LogCharge {
                        whole.start += series.step;
                    }
                }
                let whole = self.cells(whole);
                for (cell, value) in own.zip(values).filter(|(_, value)| !value.is_nan()) {
                    cells[cell] = if whole.contains(&cell) { value } else { value.max(cells[cell]) };
                }
            }
            let same_grain = earlier.filter(|(step, _)| *step == series.step).map(|(_, held)| held);
            earlier = hull(same_grain.into_iter().chain([series.covers()])).map(|it| (series.step, it));
        }
        Ok(cells)
    }

    /// A value for each of the cells that the series covers.
    fn spread(&self, series: &Series) -> Result<Vec<f64>, Problem> {
        let (own, mut values) = (self.cells(series.covers()), series.values()?);
        let first = self.first_cell_from(series.data.start);
        if series.step != self.step || first != own.start as i64 || values.len() != own.len() {
            let mut cells = vec![f64::NAN; own.len()];
            for (at, value) in (0..).zip(values) {
                let time = series.data.start + at * series.step;
                let Range { start, end } = self.cells(time..time + series.step);
                let shifted = start.saturating_sub(own.start)..end.saturating_sub(own.start);
                cells.get_mut(shifted).unwrap_or_default().fill(value);
            }
            values = cells;
        }
        if series.metric.is_total() {
            to_rates(&mut values, series.step as f64);
        }
        Ok(values)
    }
}

#[inline(never)]
fn to_rates(totals: &mut [f64], seconds: f64) {
    totals.iter_mut().for_each(|total| *total = if total.is_nan() { 0.0 } else { *total / seconds });
}

/// The values as the scenario holds them.
pub fn column(values: &[f64], what: &str) -> Result<Column, Problem> {
    let mut cells = Vec::with_capacity(values.len());
    if values.chunks(4_096).all(|chunk| add_cells(&mut cells, chunk)) {
        return Ok(Column::from_cells(cells));
    }
    let highest = values.iter().copied().fold(0.0, f64::max);
    Err(Problem::new(say!("found {} for {}; the most is {}. Check the metric.", highest, what, Column::MAX)))
}

#[inline(never)]
fn add_cells(cells: &mut Vec<u32>, values: &[f64]) -> bool {
    let mut valid = true;
    cells.extend(values.iter().map(|&value| {
        let cell = Column::cell(value);
        valid &= cell.is_some();
        cell.unwrap_or(Column::GAP)
    }));
    valid
}

/// Each run of neighbours that are alike, as a range of indexes.
pub fn runs<T>(items: &[T], alike: impl Fn(&T, &T) -> bool) -> impl Iterator<Item = Range<usize>> {
    items.chunk_by(move |left, right| alike(left, right)).scan(0, |end, run| {
        *end += run.len();
        Some(*end - run.len()..*end)
    })
}

impl Join {
    /// A gap gives way to a value.
    #[inline(always)]
    pub fn of(self, left: f64, right: f64) -> f64 {
        match self {
            Join::Sum if !left.is_nan() && !right.is_nan() => left + right,
            _ => left.max(right),
        }
    }

    pub fn merge(self, held: &mut Vec<f64>, values: Vec<f64>) {
        if held.is_empty() {
            *held = values;
        } else {
            held.iter_mut().zip(values).for_each(|(held, value)| *held = self.of(*held, value));
        }
    }
}
