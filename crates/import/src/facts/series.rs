//! One series of one file, in its own unit and at its own grain.

use std::{collections::BTreeMap, rc::Rc};

use ruscope::scenario::{Column, Packed};
use serde::{Deserialize, Serialize};

use super::Facts;
use crate::{
    Problem,
    export::Labels,
    limits,
    metric::{Aggregation, Metric},
    time::{DAY, Span, hull, overlap},
};

/// The highest whole number that a column's cell holds.
const MOST_UNITS: f64 = Column::MAX * 100.0;
/// Times outside this are no export's, and could overflow.
const TIMES: Span = -400 * DAY..1 << 33;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Series {
    pub metric: Metric,
    pub aggregation: Aggregation,
    pub labels: Labels,
    pub step: i64,
    /// From the start of its first value to the end of its last.
    pub data: Span,
    /// The same for values above zero.
    pub active: Option<Span>,
    pub highest: f64,
    /// The hull of `data` over this metric in the whole file.
    pub file_data: Span,
    /// The same with empty values included.
    pub file_extent: Span,
    /// Samples are whole numbers of 10 to the power of minus this.
    decimals: i32,
    /// For RU/s, the clock hours in which a partition was full.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clipped_hours: Vec<i64>,
    #[serde(skip)]
    pub(super) samples: Packed,
    /// The time of the first of `samples`, which is before `data` once that has been narrowed.
    #[serde(skip)]
    start: i64,
    #[serde(skip)]
    pub file: Rc<Origin>,
}

/// What a series knows of the file that it came in.
#[derive(Default)]
pub struct Origin {
    pub name: String,
    /// Later files have a higher one.
    pub index: usize,
    pub is_table: bool,
    cut_off: Vec<Metric>,
    active: BTreeMap<Metric, Span>,
}

impl Origin {
    pub(super) fn of(name: &str, index: usize, facts: &Facts) -> Origin {
        let mut active = BTreeMap::new();
        for series in &facts.series {
            let both = hull(active.remove(&series.metric).into_iter().chain(series.active.clone()));
            active.extend(both.map(|both| (series.metric, both)));
        }
        Origin { name: name.into(), index, is_table: facts.is_table, cut_off: facts.cut_off.clone(), active }
    }
}

impl Series {
    /// From a value for each step, with NaN for a gap. `None` if there are only gaps.
    pub(super) fn new(
        (metric, aggregation): (Metric, Aggregation),
        labels: Labels,
        (start, step): (i64, i64),
        values: &[f64],
    ) -> Option<Series> {
        let time = |at: usize| start + at as i64 * step;
        let ends = |wanted: fn(&f64) -> bool| {
            Some(values.iter().position(wanted)?..values.iter().rposition(wanted)? + 1)
        };
        let filled = ends(|value| !value.is_nan())?;
        let (data, values_kept) = (time(filled.start)..time(filled.end), &values[filled]);
        let highest = highest(values_kept);
        let decimals = decimals(values_kept, highest);
        Some(Series {
            metric,
            aggregation,
            labels,
            step,
            active: ends(|value| *value > 0.0).map(|active| time(active.start)..time(active.end)),
            highest,
            file_data: data.clone(),
            file_extent: data.clone(),
            decimals,
            clipped_hours: Vec::new(),
            samples: Packed::of(&Column::from_cells(to_cells(values_kept, 10f64.powi(decimals)))),
            start: data.start,
            data,
            file: Rc::default(),
        })
    }

    pub(super) fn is_whole(&self) -> bool {
        self.decimals <= 0
    }

    pub(super) fn multiply_by_a_hundred(&mut self) {
        (self.decimals, self.highest) = (self.decimals - 2, self.highest * 100.0);
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_time =
            |span: &Span| TIMES.contains(&span.start) && (span.start..TIMES.end).contains(&span.end);
        (1..TIMES.end).contains(&self.step)
            && self.highest >= 0.0
            && (-300..=9).contains(&self.decimals)
            && [&self.data, &self.file_data, &self.file_extent].into_iter().chain(&self.active).all(is_time)
            && [&self.file_data, &self.file_extent]
                .iter()
                .all(|file| overlap(file, &self.data).as_ref() == Some(&self.data))
            && self.active.iter().all(|active| overlap(active, &self.data).as_ref() == Some(active))
            && (self.data.end - self.data.start) % self.step == 0
    }

    pub(super) fn attach(&mut self, samples: &Packed, file: &Rc<Origin>) {
        (self.samples, self.start, self.file) = (samples.clone(), self.data.start, file.clone());
    }

    /// A value for each step of `data`, with NaN for a gap.
    pub fn values(&self) -> Result<Vec<f64>, Problem> {
        let at = |time: i64| usize::try_from((time - self.start) / self.step).unwrap_or(usize::MAX);
        limits::check(at(self.data.end), limits::STEPS, "steps in one series")?;
        let column = self.samples.unpack().unwrap_or_default();
        let cells = column.cells().get(at(self.data.start)..at(self.data.end));
        Ok(from_cells(cells.ok_or_else(|| damaged().of(&self.file.name))?, self.decimals))
    }

    /// The steps that overlap `span`.
    pub fn within(&self, span: &Span) -> Result<Option<Series>, Problem> {
        let whole_steps = |part: Span| {
            let floor = |time: i64| time - (time - self.start).rem_euclid(self.step);
            floor(part.start)..floor(part.end + self.step - 1)
        };
        let narrowed = |own: &Span| overlap(own, span).map(whole_steps);
        let (Some(data), Some(file_data)) = (narrowed(&self.data), narrowed(&self.file_data)) else {
            return Ok(None);
        };
        let mut part = Series { data, file_data, ..self.clone() };
        if self.active.as_ref().is_some_and(|it| it.start < part.data.start || part.data.end < it.end) {
            let (values, time) = (part.values()?, |at: usize| part.data.start + at as i64 * part.step);
            let ends = values.iter().position(|it| *it > 0.0).zip(values.iter().rposition(|it| *it > 0.0));
            part.active = ends.map(|(first, last)| time(first)..time(last + 1));
            part.highest = highest(&values);
        }
        Ok(Some(part))
    }

    /// The time that it speaks for. A total is idle wherever its file has other data.
    pub fn covers(&self) -> Span {
        if self.metric.is_total() { self.file_data.clone() } else { self.data.clone() }
    }

    /// The hull of `active` over this metric in the whole file.
    pub fn file_active(&self) -> Option<Span> {
        self.file.active.get(&self.metric).cloned()
    }

    pub fn may_be_cut_off(&self) -> bool {
        self.file.cut_off.contains(&self.metric)
    }

    pub fn is_average(&self) -> bool {
        self.aggregation == Aggregation::Average
    }

    pub fn partition(&self) -> Option<&String> {
        self.labels.range.as_ref().or(self.labels.physical.as_ref())
    }
}

pub(super) fn damaged() -> Problem {
    Problem::new("found that what the scenario keeps of this file is damaged. Remove it from the scenario.")
}

#[inline(never)]
fn highest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |highest, &value| if value > highest { value } else { highest })
}

/// The fewest decimals that lose nothing, or else the most that fit a cell, which keeps nine digits.
fn decimals(values: &[f64], highest: f64) -> i32 {
    let most = (-300..=9).rev().find(|&it| highest * 10f64.powi(it) <= MOST_UNITS).unwrap_or(-300);
    let is_exact = |decimals: &i32| values.chunks(512).all(|chunk| are_whole(chunk, 10f64.powi(*decimals)));
    (0..most).find(is_exact).unwrap_or(most)
}

/// Adding this rounds to a whole number and leaves it in the low bits, which unlike a cast can be vectorised.
const ROUNDER: f64 = (1u64 << 52) as f64;

#[inline(never)]
fn are_whole(values: &[f64], scale: f64) -> bool {
    let has_fraction = |scaled: f64| (scaled + ROUNDER - ROUNDER - scaled).abs() > scaled * 1e-15;
    !values.iter().fold(false, |any, value| any | has_fraction(value * scale))
}

#[inline(never)]
fn to_cells(values: &[f64], scale: f64) -> Vec<u32> {
    let cell = |value: f64| (value * scale + (ROUNDER + 1.0)).to_bits() as u32;
    values.iter().map(|&value| if value.is_nan() { Column::GAP } else { cell(value) }).collect()
}

#[inline(never)]
fn from_cells(cells: &[u32], decimals: i32) -> Vec<f64> {
    let (times, over) = (10f64.powi((-decimals).max(0)), 10f64.powi(decimals.max(0)));
    let value = |&cell: &u32| if cell == Column::GAP { f64::NAN } else { f64::from(cell - 1) * times / over };
    cells.iter().map(value).collect()
}
