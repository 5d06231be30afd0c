//! Joins new series to those that the base holds, or keeps the better of the two.

use std::ops::Range;

use ruscope::{
    Time, price_list,
    scenario::{Column, Existing, MAX_HOURS, MAX_SAMPLES, Measure, Metric, Observed, Series, Trace},
};

use super::{
    Context, HOUR,
    size::{extent, traced},
    source::union,
    trace::{self, Built, Inputs},
};
use crate::{Problem, limits, order::distinct};

/// The trace that the new demand leads to, or `None` if the base's is better and stays.
pub fn demand(
    inputs: &Inputs,
    held: Option<&Trace>,
    existing: &mut Existing,
    cx: &mut Context,
) -> Result<Option<Trace>, Problem> {
    let (label, noted) = (inputs.label, cx.notes.len());
    let Built { trace: mut new, partitions, layout } = trace::build(inputs, cx)?;
    if let Some(held) = held {
        new.write_share = held.write_share;
        let order = rank(held, &new).cmp(&rank(&new, held));
        let is_alike = order.is_eq()
            && layout == existing.layout
            && partitions.zip(existing.partitions).is_none_or(|(new, held)| new == held);
        if let Some(joined) = is_alike.then(|| traces(held, &new, label, cx)).flatten() {
            new = joined;
        } else if order.is_gt() || (order.is_eq() && covers_more(held, &new)) {
            // What was noted is about a trace that goes unused.
            cx.notes.truncate(noted);
            let (metric, title) = (inputs.demand.metric, inputs.demand.metric.title());
            if held.measure == Measure::Peak && metric == crate::metric::Metric::RequestUnits {
                cx.note(format_args!("{label}: the peaks were kept, and {title} joins them as means."));
            } else {
                cx.note(format_args!(
                    "{label}: the scenario's load is more detailed or complete than this {title}, and was kept. \
                     To use the file instead, import it as a new scenario."
                ));
            }
            return Ok(None);
        } else if order.is_lt() {
            cx.note(format_args!(
                "{label}: this load is more detailed than the scenario's, and is replayed instead."
            ));
        } else {
            cx.note(format_args!(
                "{label}: this load differs from the scenario's in its intervals or partitions, and replaces it. \
                 To use both, import their files together."
            ));
        }
    }
    (existing.partitions, existing.layout) = (partitions.or(existing.partitions), layout);
    Ok(Some(new))
}

/// How much a trace says about the load, in the order that ranks files dropped together.
fn rank(trace: &Trace, rival: &Trace) -> [bool; 6] {
    // Seconds say the most, but a short log must not stand in for a month.
    let is_log = trace.step_seconds == 1 && trace.measure == Measure::Demand;
    let is_short_log = is_log && rival.step_seconds > 1 && seconds(trace) * 10 < seconds(rival) * 9;
    let has_peaks = trace.measure != Measure::Mean;
    // A total prices serverless, which the mean of the hottest partition cannot.
    let is_total = !has_peaks && !trace.hottest_only;
    let is_whole_log = is_log && rival.step_seconds > 1;
    [!is_short_log, has_peaks, is_whole_log, is_total, trace.names_partitions(), names_regions(trace)]
}

/// Of two traces of one rank that cannot be joined, whether `held` has more regions, or all of `new`'s time and more.
fn covers_more(held: &Trace, new: &Trace) -> bool {
    let (own, other) = (traced(held), traced(new));
    regions(held) > regions(new) || (own.end >= other.end && seconds(held) * 9 > seconds(new) * 10)
}

fn seconds(trace: &Trace) -> i64 {
    let span = traced(trace);
    span.end - span.start
}

fn names_regions(trace: &Trace) -> bool {
    trace.series.iter().any(|series| series.region.is_some())
}

/// How many regions have series of their own.
pub fn regions(trace: &Trace) -> usize {
    distinct(trace.series.iter().filter_map(|series| place(&series.region))).len()
}

fn place(region: &Option<String>) -> Option<String> {
    region.as_deref().map(price_list::canonical)
}

/// Both as one trace, if they are of one kind and on one grid, and `new` adds no partition.
fn traces(held: &Trace, new: &Trace, label: &str, cx: &mut Context) -> Option<Trace> {
    let kind = |it: &Trace| {
        let split = it.series.iter().all(|series| series.region.is_some());
        (it.step_seconds, it.measure, it.hottest_only, it.names_partitions(), names_regions(it), split)
    };
    let ids = distinct(held.series.iter().filter_map(|series| series.partition.as_ref()));
    let is_known = |series: &Series| series.partition.as_ref().is_none_or(|id| ids.contains(&id));
    if kind(held) != kind(new) || !new.series.iter().all(is_known) {
        return None;
    }
    let mut splice = Splice::over(traced(held), traced(new), new.step_seconds)?;
    let first_hour = |start: i64| (start + splice.step.min(HOUR) / 2).div_euclid(HOUR);
    let [held_shift, new_shift] =
        [held, new].map(|trace| (first_hour(trace.start.0) - first_hour(splice.span.start)) as u32);
    let key = |series: &Series| (place(&series.region), series.partition.clone());
    let (held_keys, new_keys): (Vec<_>, Vec<_>) =
        (held.series.iter().map(key).collect(), new.series.iter().map(key).collect());
    let pairs = held.series.iter().zip(&held_keys).map(|(old, key)| {
        (Some(old), new_keys.iter().position(|other| other == key).map(|at| &new.series[at]))
    });
    let added = new.series.iter().zip(&new_keys).filter(|(_, key)| !held_keys.contains(key));
    let pairs: Vec<_> = pairs.chain(added.map(|(series, _)| (None, Some(series)))).collect();
    if pairs.len().saturating_mul(splice.len()) > MAX_SAMPLES {
        return None;
    }
    let mut series = Vec::new();
    for (old, fresh) in pairs {
        let (old_part, new_part) =
            (old.map(|it| (held.start, &it.rus)), fresh.map(|it| (new.start, &it.rus)));
        let rus = splice.column(old_part.into_iter().chain(new_part));
        let hours = |series: Option<&Series>, shift: u32| {
            let hours = series.map(|it| it.clipped_hours.clone()).unwrap_or_default();
            hours.into_iter().map(move |hour| i64::from(hour) + i64::from(shift))
        };
        let clipped = distinct(hours(old, held_shift).chain(hours(fresh, new_shift)));
        let clipped_hours = clipped.into_iter().map(|hour| hour as u32).collect();
        series.push(Series { rus, clipped_hours, ..old.or(fresh)?.clone() });
    }
    splice.note_differences(label, cx);
    Some(Trace { start: Time(splice.span.start), series, ..held.clone() })
}

/// A trace of means as observed series, to stand beside the peaks that replace it.
pub fn as_means(trace: &Trace, regions: usize) -> Vec<Observed> {
    let is_total = trace.measure == Measure::Mean && !trace.hottest_only && !trace.names_partitions();
    let observed = |series: &Series| {
        let copies = if series.region.is_some() { 1.0 } else { regions as f64 };
        let values = series.rus.values().map(|value| value.map_or(f64::NAN, |value| value * copies));
        Some(Observed {
            metric: Metric::MeanRus,
            region: series.region.clone(),
            start: trace.start,
            step_seconds: trace.step_seconds,
            values: Column::from_values(values)?,
            bound: None,
        })
    };
    trace.series.iter().filter(|_| is_total).filter_map(observed).collect()
}

/// Adds observed series, region by region. A metric that is split by region beats one that is not.
pub fn observed(held: &mut Vec<Observed>, new: Vec<Observed>, label: &str, cx: &mut Context) {
    for mut new in new {
        let (metric, name) = (new.metric, title(new.metric));
        if new.region.is_none() && held.iter().any(|old| old.metric == metric && old.region.is_some()) {
            cx.note(format_args!(
                "{label}: the scenario has {name} for each region, which were kept instead."
            ));
            continue;
        }
        let count = held.len();
        held.retain(|old| old.metric != metric || old.region.is_some() == new.region.is_some());
        if held.len() < count {
            cx.note(format_args!("{label}: {name} for each region replace those in the scenario."));
        }
        let is_same = |old: &&mut Observed| old.metric == metric && place(&old.region) == place(&new.region);
        let Some(old) = held.iter_mut().find(is_same) else {
            held.push(new);
            continue;
        };
        let [before, after] = [&*old, &new].map(|it| extent(it.start, it.step_seconds, &it.values));
        let is_covered = before.start <= after.start && after.end <= before.end;
        match Splice::over(before, after, new.step_seconds).filter(|_| old.step_seconds == new.step_seconds) {
            Some(mut splice) => {
                new.values = splice.column([(old.start, &old.values), (new.start, &new.values)].into_iter());
                new.start = Time(splice.span.start);
                splice.note_differences(label, cx);
            }
            None if is_covered => {
                cx.note(format_args!(
                    "{label}: the scenario has {name} for this time, which were kept instead."
                ));
                continue;
            }
            None => cx.note(format_args!(
                "{label}: these {name} could not be joined to those in the scenario, and replace them."
            )),
        }
        *old = new;
    }
}

fn title(metric: Metric) -> &'static str {
    match metric {
        Metric::BilledRus => "billed levels",
        Metric::MeanRus => "means",
        Metric::HundredRequests => "request counts",
        Metric::HundredThrottled => "429 counts",
    }
}

/// A grid that two spans of time share.
struct Splice {
    span: Range<i64>,
    step: i64,
    /// Whether a later column changed a value by more than one percent.
    has_differences: bool,
}

impl Splice {
    fn over(held: Range<i64>, new: Range<i64>, step: u32) -> Option<Splice> {
        let step = i64::from(step);
        let is_aligned = (held.start - new.start) % step == 0;
        let splice = Splice { span: union(held, new), step, has_differences: false };
        let fits = (splice.span.end - splice.span.start) / HOUR < MAX_HOURS as i64 - 1;
        (is_aligned && fits && splice.len() <= limits::STEPS).then_some(splice)
    }

    fn len(&self) -> usize {
        ((self.span.end - self.span.start) / self.step) as usize
    }

    /// A later column's values replace an earlier one's, so that adding a file again can correct it.
    fn column<'a>(&mut self, parts: impl Iterator<Item = (Time, &'a Column)>) -> Column {
        let mut cells = vec![Column::GAP; self.len()];
        for (start, column) in parts {
            let first = ((start.0 - self.span.start) / self.step) as usize;
            for (held, &new) in cells[first..].iter_mut().zip(column.cells()) {
                if new != Column::GAP {
                    self.has_differences |= *held != Column::GAP && held.abs_diff(new) > *held / 100 + 1;
                    *held = new;
                }
            }
        }
        Column::from_cells(cells)
    }

    fn note_differences(&self, label: &str, cx: &mut Context) {
        if self.has_differences {
            cx.note(format_args!(
                "{label}: where these files and the scenario differ about the same time, the files were used."
            ));
        }
    }
}
