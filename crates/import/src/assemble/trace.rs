//! Measured demand as a trace in RU/s.

use std::{collections::BTreeMap, ops::Range};

use ruscope::{
    Mode, Time,
    rules::partition,
    say,
    scenario::{MAX_NAMED_PARTITIONS, Measure, PartitionLife, Series, Trace},
};

use super::{
    Context,
    grid::{Grid, Join},
    merge,
    partitions::Partitions,
    resource::Selection,
    setting::Timeline,
    source::union,
};
use crate::{
    Problem, limits,
    metric::{Aggregation, Metric},
    order::{distinct, sorted},
};

/// The most that a scenario takes.
const MOST_SPLITS: usize = 1_000;

pub struct Built {
    pub trace: Trace,
    /// Today's count, if the series name partitions.
    pub partitions: Option<u32>,
    pub layout: Vec<PartitionLife>,
}

pub struct Inputs<'a> {
    pub label: &'a str,
    pub demand: &'a Selection<'a>,
    pub timeline: &'a Timeline,
    /// Today's count, from anything but the series.
    pub partitions: Option<u32>,
    pub regions: usize,
}

pub fn build(inputs: &Inputs, cx: &mut Context) -> Result<Built, Problem> {
    let Inputs { label, demand, timeline, .. } = *inputs;
    let (metric, grid) = (demand.metric, Grid::over(&demand.sources)?);
    let mut groups = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    let mut seen = BTreeMap::<String, Range<i64>>::new();
    for &source in &demand.sources {
        let labels = &source.series.labels;
        let id = labels.range.as_ref().or(labels.physical.as_ref());
        groups.entry(&labels.region).or_default().entry(id).or_default().push(source);
        if let Some(id) = id {
            let data = seen.remove(id).map_or(source.data.clone(), |data| union(data, source.data.clone()));
            seen.insert(id.clone(), data);
        }
    }
    limits::check(seen.len(), MAX_NAMED_PARTITIONS, "partitions in one container")?;
    let named = Partitions::of(seen.into_iter(), &grid, metric != Metric::Normalized);
    limits::check(distinct(named.cuts()).len(), MOST_SPLITS, "times at which partitions split")?;
    let needed = partition::for_throughput(timeline.today().rus);
    let count = demand.by_partition.then(|| named.today().max(inputs.partitions.unwrap_or(0)).max(needed));
    let unseen = count.map_or(0, |count| count - named.today());
    let budgets = budgets(&grid, timeline, demand.by_partition.then_some(&named), unseen);

    // A total that is not split by region is the whole account's.
    let divisor = if metric.is_total() && !demand.by_region { inputs.regions as f64 } else { 1.0 };
    let join = if metric == Metric::Normalized { Join::Highest } else { Join::Sum };
    let per_second = metric == Metric::LogCharge && grid.step == 1;
    let can_clip = metric == Metric::Normalized
        || (per_second && demand.by_partition && timeline.mode != Some(Mode::Serverless));
    let mut order =
        sorted((0..named.0.len()).map(Some), |at| at.and_then(|at| named.0[at].from).unwrap_or(0));
    if order.is_empty() {
        order.push(None);
    }
    let mut series = Vec::new();
    for (region, by_id) in groups {
        let mut inherited = BTreeMap::<usize, Vec<(usize, f64)>>::new();
        for &at in &order {
            let partition = at.map(|at| &named.0[at]);
            let Some(sources) = by_id.get(&partition.map(|partition| &partition.id)) else { continue };
            let mut values = grid.combine(sources, join, cx)?;
            let mut full = Vec::new();
            for (cells, budget) in &budgets {
                let (limit, factor) = if metric == Metric::Normalized {
                    (100.0, budget / 100.0)
                } else {
                    (*budget, 1.0 / divisor)
                };
                let limit = if can_clip { limit * divisor } else { f64::INFINITY };
                for first in cells.clone().step_by(4_096) {
                    scale(&mut values[first..cells.end.min(first + 4_096)], first, limit, factor, &mut full);
                }
            }
            if let (Some(at), Some(partition)) = (at, partition) {
                let life = grid.cells(
                    partition.from.unwrap_or(grid.start)..partition.until.unwrap_or(grid.time(grid.len)),
                );
                // In the step of a split, parent and children all report. The children take the parent's load.
                let late = values.iter().enumerate().skip(life.end).filter(|(_, value)| **value > 0.0);
                for (cell, value) in late {
                    let ratio = if metric == Metric::Normalized {
                        ratio_before(&budgets, life.end, cell)
                    } else {
                        1.0
                    };
                    let part = value * ratio / partition.heirs.len() as f64;
                    partition
                        .heirs
                        .iter()
                        .for_each(|&heir| inherited.entry(heir).or_default().push((cell, part)));
                }
                for (cell, part) in inherited.remove(&at).unwrap_or_default() {
                    values[cell] = join.of(values[cell], part);
                }
                values[..life.start].fill(f64::NAN);
                values[life.end..].fill(f64::NAN);
                full.iter_mut().for_each(|cell| *cell = (*cell).min(life.end.saturating_sub(1)));
            }
            let origin = grid.hours(0).start;
            let mut clipped_hours: Vec<_> =
                full.iter().flat_map(|&cell| grid.hours(cell)).map(|hour| (hour - origin) as u32).collect();
            clipped_hours.dedup();
            let rus = grid.column(&values, &format!("the RU/s of {label}"), cx)?;
            series.push(Series {
                region: region.clone(),
                partition: partition.map(|it| it.id.clone()),
                rus,
                clipped_hours,
            });
        }
    }

    let measure = match (metric, demand.aggregation) {
        _ if per_second => Measure::Demand,
        (Metric::RequestUnits | Metric::LogCharge, _) | (_, Aggregation::Average) => Measure::Mean,
        (Metric::Rate, Aggregation::Unstated) => Measure::Demand,
        _ => Measure::Peak,
    };
    let hottest_only = metric == Metric::Normalized && !demand.by_partition;
    let (start, step_seconds) = (Time(grid.start), grid.step as u32);
    let trace = Trace { start, step_seconds, measure, hottest_only, series, ..Trace::default() };
    explain(&trace, inputs, &named, unseen, cx);
    Ok(Built { trace, partitions: count, layout: named.layout(unseen) })
}

/// Runs of cells, each with the RU/s that 100% stood for: a partition's budget, or unsplit, the setting.
fn budgets(
    grid: &Grid,
    timeline: &Timeline,
    named: Option<&Partitions>,
    unseen: u32,
) -> Vec<(Range<usize>, f64)> {
    let end = grid.time(grid.len);
    let changes =
        timeline.changes.iter().map(|&(from, _)| from).chain(named.into_iter().flat_map(Partitions::cuts));
    let edges = changes.filter(|time| (grid.start..end).contains(time)).chain([grid.start, end]);
    let edges = Vec::from_iter(distinct(edges));
    let budget = |edges: &[i64]| {
        let rus = timeline.at(edges[0]).rus;
        let count = named.map_or(1, |named| (named.alive_at(edges[0]) + unseen).max(1));
        (grid.cells(edges[0]..edges[1]), rus.0 as f64 / f64::from(count))
    };
    edges.windows(2).map(budget).filter(|(cells, _)| !cells.is_empty()).collect()
}

/// The budget just before cell `cut`, over the budget at `cell`.
fn ratio_before(budgets: &[(Range<usize>, f64)], cut: usize, cell: usize) -> f64 {
    let at =
        |cell| budgets.iter().find(|(cells, _)| cells.contains(&cell)).map_or(1.0, |&(_, budget)| budget);
    at(cut.saturating_sub(1)) / at(cell)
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

pub fn note_idle_regions(trace: &Trace, label: &str, regions: usize, cx: &mut Context) {
    let reporting = merge::regions(trace);
    if (1..regions).contains(&reporting) {
        cx.note(say!(
            "{}: only {} of the {} regions have data. The others count as idle.",
            label,
            reporting,
            regions
        ));
    }
}

fn explain(trace: &Trace, inputs: &Inputs, named: &Partitions, unseen: u32, cx: &mut Context) {
    let Inputs { label, demand, regions, .. } = *inputs;
    let mut note = |text: &dyn std::fmt::Display| cx.note(format_args!("{label}: {text}"));
    if trace.hottest_only {
        note(
            &"normalized RU that is not split by partition shows only the hottest one. It gives an upper bound for \
               dynamic scaling, and cannot price serverless.",
        );
    }
    match (demand.metric, trace.measure) {
        (Metric::Normalized, Measure::Mean) => {
            note(
                &"an Average of normalized RU is not a peak, so autoscale will cost more than shown. Export the Maximum.",
            );
        }
        (_, Measure::Mean) => note(
            &"the values are means over each interval. They price serverless, but understate \
                                     autoscale and throttling. Add Normalized RU Consumption for the peaks.",
        ),
        (Metric::Normalized, _) if demand.aggregation == Aggregation::Unstated => {
            note(
                &"the aggregation is not stated, and was taken to be Max. An Average would understate autoscale.",
            );
        }
        _ => {}
    }
    if regions > 1 && !demand.by_region {
        if demand.metric.is_total() {
            note(&say!("the total is not split by region, and was divided equally among the {}.", regions));
        } else {
            note(&"the load is not split by region, so it applies in full in each.");
        }
    }
    let clipped =
        distinct(trace.series.iter().flat_map(|series| &series.clipped_hours).map(|&it| i64::from(it)));
    if !clipped.is_empty() {
        let hours = if clipped.len() == 1 { "hour" } else { "hours" };
        note(&say!(
            "a partition reached 100% in {} {}, when demand was at least what is shown.",
            clipped.len(),
            hours
        ));
    }
    if let Some(cut) = named.cuts().min() {
        note(&say!("its partitions changed on {}, and now number {}.", Time(cut), named.today() + unseen));
    }
    if let Some(stated) = inputs.partitions.filter(|stated| *stated < named.today()) {
        note(&say!(
            "the data names {} partitions, so that count was used and not {}.",
            named.today(),
            stated
        ));
    }
    if unseen > 0 {
        note(&say!(
            "only {} of its {} partitions have data, and the others count as idle. Check that the export was not cut off.",
            named.today(),
            named.today() + unseen
        ));
    } else if demand.by_partition && demand.metric == Metric::LogCharge && inputs.partitions.is_none() {
        note(
            &"a log names only the partitions that had requests. Add \"throughput show\" to confirm their number.",
        );
    }
}
