//! Measured load as a trace in RU/s.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use ruscope::{
    Time,
    rules::partition::for_throughput,
    scenario::{self, MAX_SAMPLES, Measure, Period, Trace},
};

use super::{
    counts::Budgets,
    demand::{ByPartition, Demand, Layer},
    grid::{Grid, Join, column, grouped, only, runs},
    partitions::{Partition, Partitions},
    settings::Settings,
};
use crate::{
    Problem,
    facts::Series,
    limits,
    metric::Metric,
    time::{Changes, HOUR, Span, joined, overlap},
};

pub struct Inputs<'a> {
    pub label: &'a str,
    pub grid: &'a Grid,
    pub demand: &'a Demand<'a>,
    pub settings: &'a Settings,
    pub partitions: &'a Partitions,
    /// Partitions without a series.
    pub unseen: &'a Changes<u32>,
    pub budgets: &'a Budgets<'a>,
    /// How many regions the account had.
    pub regions: &'a Changes<u32>,
}

/// Cells over which the setting and the counts held.
struct Stretch {
    cells: Range<usize>,
    rus: f64,
    partitions: f64,
    regions: f64,
}

/// The load of one partition in one region.
#[derive(Default)]
struct Load {
    values: Vec<f64>,
    /// The cells in which it reached its budget.
    full: Vec<usize>,
    /// Times at which the values are only the most that it can have been.
    at_most: Vec<Span>,
}

type Place<'a> = (Option<&'a String>, Option<&'a String>);

pub fn build(inputs: &Inputs) -> Result<Trace, Problem> {
    let Inputs { grid, demand, partitions, .. } = *inputs;
    let (best, stretches) = (demand.best(), stretches(inputs));
    let places: Vec<_> =
        demand.layers.iter().map(|it| grouped(&it.series, |series| place(it, best, series))).collect();
    let regions: BTreeSet<_> = places.iter().flat_map(BTreeMap::keys).filter_map(|place| place.0).collect();
    let regions = if regions.is_empty() { vec![None] } else { regions.into_iter().map(Some).collect() };
    let named = partitions.0.iter().map(Some).enumerate();
    let named = if partitions.0.is_empty() { vec![(0, None)] } else { named.collect() };

    let (mut series, mut at_most) = (Vec::new(), Vec::new());
    for region in regions {
        let mut inherited = BTreeMap::<usize, Vec<(usize, f64)>>::new();
        for &(at, partition) in &named {
            let (id, mut load) = (partition.map(|it| &it.id), Load::default());
            for (layer, places) in demand.layers.iter().zip(&places) {
                let own = [(region, id), (None, id), (region, None), (None, None)];
                if let Some(sources) = own.iter().find_map(|place| places.get(place)) {
                    limits::check((series.len() + 1usize).saturating_mul(grid.len), MAX_SAMPLES, "samples")?;
                    load.add(in_rus(layer, sources, &stretches, inputs)?, layer, grid);
                }
            }
            if let Some(partition) = partition.filter(|_| !load.values.is_empty()) {
                let join = if best.metric == Metric::Normalized { Join::Highest } else { Join::Sum };
                for (cell, part) in inherited.remove(&at).unwrap_or_default() {
                    load.values[cell] = join.of(load.values[cell], part);
                }
                for (child, cell, part) in load.end_with(partition, best.metric, &stretches, grid) {
                    inherited.entry(child).or_default().push((cell, part));
                }
            }
            if load.values.iter().any(|value| !value.is_nan()) {
                at_most = joined(at_most.into_iter().chain(load.at_most.drain(..)));
                series.push(load.into_series((region, id), inputs)?);
            }
        }
    }
    if demand.layers.iter().any(|layer| layer.metric == Metric::Normalized) {
        at_most.extend(inputs.settings.uncertain.iter().cloned());
    }
    at_most.retain(|_| demand.measure != Measure::Mean);
    let periods = joined(at_most).into_iter().filter_map(|span| overlap(&span, &grid.span(0..grid.len)));
    Ok(Trace {
        start: Time(grid.start),
        step_seconds: u32::try_from(grid.step).unwrap_or(0),
        measure: demand.measure,
        hottest_only: best.metric == Metric::Normalized && best.by_partition == ByPartition::No,
        series,
        exported: true,
        at_most: periods.map(|span| Period { from: Time(span.start), until: Time(span.end) }).collect(),
        ..Trace::default()
    })
}

/// A series' region and partition, as far as the trace tells them apart.
fn place<'a>(layer: &Layer, best: &Layer, series: &'a Series) -> Place<'a> {
    let region = series.labels.region.as_ref().filter(|_| best.by_region);
    (region, series.partition().filter(|_| layer.by_partition == best.by_partition))
}

fn stretches(inputs: &Inputs) -> Vec<Stretch> {
    let Inputs { grid, settings, partitions, unseen, regions, .. } = *inputs;
    let (alive, mut edges) = (partitions.alive(), BTreeSet::from([0, grid.len]));
    for time in settings.changes.times().chain(alive.times()).chain(unseen.times()).chain(regions.times()) {
        let cell = (time.clamp(grid.start, grid.end()) - grid.start) / grid.step;
        edges.extend([cell as usize, (cell as usize + 1).min(grid.len)]);
    }
    let stretch = |edges: &[usize]| {
        // Files exported minutes apart are on grids that differ by as much.
        let (cells, margin) = (edges[0]..edges[1], grid.step.min(HOUR) / 12);
        let Span { start, end } = grid.span(cells.clone());
        let rus =
            settings.changes.during(start + margin..end - margin).map(|it| it.rus).max().unwrap_or_default();
        let (middle, count) = (start + grid.step / 2, |time| (alive.at(time) + unseen.at(time)).max(1));
        let (rus, mut parts) = (rus.0 as f64, f64::from(count(middle).max(for_throughput(rus))));
        if grid.step > HOUR {
            // The peak of a day with a split in it may be of the larger budget from before the split.
            let before = count(start - i64::from(partitions.0.iter().any(|it| it.outlasts(start))));
            let fitting =
                settings.changes.during(start - 1..end).filter(|it| for_throughput(it.rus) <= before);
            let budget = fitting.map(|it| it.rus.0).max().unwrap_or(0) as f64 / f64::from(before);
            if f64::from(before) < parts && budget > 0.0 {
                parts = parts.min(rus / budget);
            }
        }
        Stretch { cells, rus, partitions: parts, regions: regions.at(middle).max(1).into() }
    };
    Vec::from_iter(edges).windows(2).map(stretch).collect()
}

/// One layer's series for one place, in RU/s.
fn in_rus(
    layer: &Layer,
    sources: &[&Series],
    stretches: &[Stretch],
    inputs: &Inputs,
) -> Result<Load, Problem> {
    let Inputs { grid, demand, budgets, .. } = *inputs;
    let (best, is_percentage) = (demand.best(), layer.metric == Metric::Normalized);
    let join = if is_percentage { Join::Highest } else { Join::Sum };
    let mut load = Load { values: grid.combine(sources, join)?, ..Load::default() };
    if layer.metric.is_total() {
        // A file has no series at all for a partition that was idle throughout it.
        let cells = layer.spans.iter().flat_map(|span| grid.cells(span.clone()));
        cells.for_each(|cell| load.values[cell] = load.values[cell].max(0.0));
    }
    let is_named = best.by_partition != ByPartition::No;
    let is_copied = is_named && layer.by_partition != best.by_partition;
    let is_of_account = if layer.by_region { !best.by_region } else { layer.metric.is_total() };
    let can_fill = layer.metric == Metric::LogCharge && demand.measure == Measure::Demand && is_named;
    for Stretch { cells, rus, partitions, regions } in stretches {
        let (limit, factor) = if is_percentage {
            (100.0, rus / if is_named { *partitions } else { 1.0 } / 100.0)
        } else {
            let parts =
                if is_of_account { *regions } else { 1.0 } * if is_copied { *partitions } else { 1.0 };
            (if can_fill && *rus > 0.0 { rus / partitions * parts } else { f64::INFINITY }, 1.0 / parts)
        };
        for first in cells.clone().step_by(4_096) {
            scale(
                &mut load.values[first..cells.end.min(first + 4_096)],
                first,
                limit,
                factor,
                &mut load.full,
            );
        }
        let is_spread =
            (is_copied && *partitions > 1.0) || (best.by_region && !layer.by_region && *regions > 1.0);
        load.at_most.extend((is_percentage && is_spread).then(|| grid.span(cells.clone())));
    }
    if is_percentage && is_named && !budgets.series.is_empty() {
        let mut own = only(&budgets.of_partition(sources[0]), |_| !is_copied);
        if own.is_empty() {
            own.clone_from(&budgets.series);
            load.at_most.extend(super::grid::span(&own));
        }
        let own = grid.combine(&own, Join::Highest)?;
        for stretch in stretches {
            for cell in stretch.cells.clone().filter(|&cell| own[cell] > 0.0) {
                load.values[cell] *= own[cell] / (stretch.rus / stretch.partitions);
            }
        }
    }
    let is_long = |series: &Series| series.step > grid.step.max(HOUR);
    if sources.iter().any(|series| is_long(series)) {
        let fine = grid.combine(&only(sources, |series| !is_long(series)), join)?;
        let is_repeated: Vec<_> =
            fine.iter().zip(&load.values).map(|(fine, any)| fine.is_nan() && !any.is_nan()).collect();
        let repeated = runs(&is_repeated, bool::eq).filter(|run| is_repeated[run.start]);
        load.at_most.extend(repeated.map(|run| grid.span(run)));
    }
    let hours = sources.iter().flat_map(|series| &series.clipped_hours);
    let cells = hours.map(|hour| {
        (hour.saturating_mul(HOUR).saturating_sub(grid.start).saturating_add(grid.step.min(HOUR) / 2))
            / grid.step
    });
    load.full.extend(cells.filter_map(|cell| usize::try_from(cell).ok()).filter(|cell| *cell < grid.len));
    Ok(load)
}

/// Multiplies by `factor`, and lists the cells that had reached `limit`.
#[inline(never)]
fn scale(values: &mut [f64], first: usize, limit: f64, factor: f64, full: &mut Vec<usize>) {
    for (at, value) in values.iter_mut().enumerate() {
        if *value >= limit {
            full.push(first + at);
        }
        *value *= factor;
    }
}

impl Load {
    /// Takes what another layer has for the times that are left to it.
    fn add(&mut self, mut other: Load, layer: &Layer, grid: &Grid) {
        let mut from = 0;
        for cells in layer.spans.iter().map(|span| grid.cells(span.clone())) {
            other.values[from..cells.start.max(from)].fill(f64::NAN);
            from = cells.end;
        }
        other.values[from..].fill(f64::NAN);
        self.full.extend(other.full.into_iter().filter(|&cell| !other.values[cell].is_nan()));
        for span in joined(other.at_most) {
            self.at_most.extend(layer.spans.iter().filter_map(|own| overlap(own, &span)));
        }
        Join::Highest.merge(&mut self.values, other.values);
    }

    /// Empties the cells outside a partition's life. Returns what its children take over: child, cell and load.
    fn end_with(
        &mut self,
        partition: &Partition,
        metric: Metric,
        stretches: &[Stretch],
        grid: &Grid,
    ) -> Vec<(usize, usize, f64)> {
        let life = grid.cells(partition.from.unwrap_or(grid.start)..partition.until.unwrap_or(grid.end()));
        let count = |cell: usize| stretches[stretches.partition_point(|it| it.cells.end <= cell)].partitions;
        let mut parts = Vec::new();
        // In the step of a split, parent and children all report, and the parent's percentage is of the old budget.
        for cell in (life.end..grid.len).filter(|&cell| self.values[cell] > 0.0) {
            let ratio = if metric == Metric::Normalized {
                count(cell) / count(life.end.saturating_sub(1))
            } else {
                1.0
            };
            let part = self.values[cell] * ratio / partition.children.len().max(2) as f64;
            parts.extend(partition.children.iter().map(|&child| (child, cell, part)));
        }
        self.values[..life.start].fill(f64::NAN);
        self.values[life.end..].fill(f64::NAN);
        self.full.iter_mut().for_each(|cell| *cell = (*cell).max(life.start).min(life.end.saturating_sub(1)));
        parts
    }

    fn into_series(self, (region, partition): Place, inputs: &Inputs) -> Result<scenario::Series, Problem> {
        let (grid, mut full) = (inputs.grid, self.full);
        full.sort_unstable();
        full.dedup_by_key(|cell| grid.hours(*cell).start);
        let origin = grid.hours(0).start;
        let hours = full.iter().flat_map(|&cell| grid.hours(cell));
        Ok(scenario::Series {
            region: region.cloned(),
            partition: partition.cloned(),
            rus: column(&self.values, &format!("the RU/s of {}", inputs.label))?,
            clipped_hours: hours.map(|hour| (hour - origin) as u32).collect(),
        })
    }
}
