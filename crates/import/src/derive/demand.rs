//! Chooses the series that say the most about a resource's load.

use std::collections::BTreeSet;

use ruscope::{Time, scenario::Measure};

use super::{
    grid::{grouped, only, span},
    subjects::Subject,
};
use crate::{
    Problem,
    facts::Series,
    metric::{Aggregation, Metric},
    remarks::Remarks,
    time::{HOUR, Span, joined, overlap, without},
};

/// The longest that a weekend can be silent.
const WEEKEND_HOURS: i64 = 72;

/// How a series names its partition, from the least useful way to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ByPartition {
    No,
    PhysicalId,
    RangeId,
}

/// The series of one metric that are split in one way.
pub struct Layer<'a> {
    pub metric: Metric,
    pub by_partition: ByPartition,
    pub by_region: bool,
    pub series: Vec<&'a Series>,
    /// The times for which no better layer has data.
    pub spans: Vec<Span>,
}

pub struct Demand<'a> {
    pub measure: Measure,
    /// The best first. Each of the others is for times that those before it lack.
    pub layers: Vec<Layer<'a>>,
}

impl<'a> Demand<'a> {
    /// `unlogged` are the times that the logs miss.
    pub fn of(
        subject: &'a Subject,
        is_serverless: bool,
        unlogged: &[Span],
        remarks: &mut Remarks,
    ) -> Option<Demand<'a>> {
        let all = only(&subject.all(), |it| it.metric != Metric::Normalized || !is_serverless);
        let seconds = only(&all, |it| it.metric == Metric::LogCharge && it.step == 1);
        let is_rate = |it: &Series| matches!(it.metric, Metric::Normalized | Metric::Rate);
        let peaks = only(&all, |it| is_rate(it) && !it.is_average());
        let means = only(&all, |it| match it.metric {
            Metric::LogCharge => it.step > 1,
            metric => metric == Metric::RequestUnits || (is_rate(it) && it.is_average()),
        });
        // Seconds say the most, but a short log must not stand in for a month.
        let length = |series: &[&Series]| span(series).map_or(0, |span| span.end - span.start);
        let logged = without(span(&seconds).unwrap_or_default(), unlogged);
        let is_whole = if peaks.is_empty() {
            length(&seconds) * 10 >= length(&means) * 9
        } else {
            logged.iter().map(|span| span.end - span.start).sum::<i64>() * 10 >= length(&peaks) * 9
        };
        if !seconds.is_empty() && !is_whole {
            remarks.note(format_args!(
                "{}: the log covers less time than the metrics, which were used instead. To replay it second by \
                 second, remove them.",
                subject.label
            ));
        }
        let is_held = |it: &&Series| it.metric == Metric::Rate && it.aggregation == Aggregation::Unstated;
        let (measure, series) = match (seconds.is_empty(), peaks.is_empty()) {
            (false, _) if is_whole => (Measure::Demand, seconds),
            (_, false) => (if peaks.iter().all(is_held) { Measure::Demand } else { Measure::Peak }, peaks),
            _ => (Measure::Mean, means),
        };
        let layers = layers(&series, measure, unlogged, &subject.label, remarks);
        (!layers.is_empty()).then_some(Demand { measure, layers })
    }

    pub fn best(&self) -> &Layer<'a> {
        &self.layers[0]
    }

    pub fn series(&self) -> Vec<&'a Series> {
        self.layers.iter().flat_map(|layer| &layer.series).copied().collect()
    }

    /// Those whose partitions have the same kind of id as the best layer's.
    pub fn by_partition(&self) -> Vec<&'a Series> {
        let kind = self.best().by_partition;
        only(&self.series(), |series| kind != ByPartition::No && by_partition(series) == kind)
    }

    /// Whether partitions or regions have loads of their own, which dynamic scaling bills apart.
    pub fn is_uneven(&self) -> bool {
        let place = |series: &'a Series| (&series.labels.region, series.partition());
        self.best().series.windows(2).any(|pair| place(pair[0]) != place(pair[1]))
    }
}

/// The hours, or longer steps, in which a metric shows load and the logs have no row.
pub fn unlogged(subject: &Subject) -> Result<Vec<Span>, Problem> {
    let logs = subject.of(Metric::LogCharge);
    let witnesses =
        [Metric::RequestUnits, Metric::Normalized, Metric::Rate].map(|it| subject.active(it)).concat();
    let Some(whole) = span(&logs) else { return Ok(Vec::new()) };
    let mut logged = BTreeSet::new();
    for series in logs {
        logged.extend(busy_times(series)?.into_iter().flat_map(|span| span.start / HOUR..span.end / HOUR));
    }
    // With no metric to ask, silence after a day with rows in every hour may be a hole, unless it is a weekend.
    let is_hole = |&(&last, &next): &(&i64, &i64)| {
        let sunday = last + 1 + (Time::TYPED_WEEK.hour() - 24 - (last + 1)).rem_euclid(7 * 24);
        let is_weekend = sunday < next && (24..=WEEKEND_HOURS).contains(&(next - last - 1));
        witnesses.is_empty() && next > last + 1 && !is_weekend && logged.range(last - 23..=last).count() == 24
    };
    let holes = logged.iter().zip(logged.iter().skip(1)).filter(is_hole);
    let mut missed: Vec<Span> = holes.map(|(last, next)| (last + 1) * HOUR..next * HOUR).collect();
    for series in witnesses {
        let is_missed = |span: &Span| logged.range(span.start / HOUR..span.end / HOUR).next().is_none();
        missed = joined(missed.into_iter().chain(busy_times(series)?.into_iter().filter(is_missed)));
    }
    Ok(missed.iter().filter_map(|span| overlap(span, &whole)).collect())
}

/// The whole clock hours around each step with load.
fn busy_times(series: &Series) -> Result<Vec<Span>, Problem> {
    let mut times = Vec::<Span>::new();
    for (at, _) in (0..).zip(series.values()?).filter(|(_, value)| *value > 0.0) {
        let start = series.data.start + at * series.step;
        if times.last().is_none_or(|last| last.end < start + series.step) {
            times.push(
                start.div_euclid(HOUR) * HOUR..(start + series.step + HOUR - 1).div_euclid(HOUR) * HOUR,
            );
        }
    }
    Ok(times)
}

fn by_partition(series: &Series) -> ByPartition {
    match (&series.labels.range, &series.labels.physical) {
        (Some(_), _) => ByPartition::RangeId,
        (None, Some(_)) => ByPartition::PhysicalId,
        (None, None) => ByPartition::No,
    }
}

fn layers<'a>(
    series: &[&'a Series],
    measure: Measure,
    unlogged: &[Span],
    label: &str,
    remarks: &mut Remarks,
) -> Vec<Layer<'a>> {
    // A total gives the true mean, which an average of percentages does not.
    let merit = |it: &Series| {
        let is_total = measure == Measure::Mean && it.metric.is_total();
        (is_total, by_partition(it), it.labels.region.is_some(), std::cmp::Reverse(it.metric))
    };
    let (mut layers, mut covered) = (Vec::<Layer>::new(), Vec::new());
    for ((_, by_partition, by_region, metric), series) in grouped(series, merit).into_iter().rev() {
        let mut own = joined(series.iter().map(|it| it.file_data.clone()));
        if metric.0 == Metric::LogCharge {
            own = own.into_iter().flat_map(|span| without(span, unlogged)).collect();
        }
        let mut spans: Vec<_> = own.iter().flat_map(|span| without(span.clone(), &covered)).collect();
        // Files exported one after another differ by a step or two at their ends.
        spans.retain(|span| {
            layers.is_empty() || span.end - span.start > 2 * series[0].step || own.contains(span)
        });
        if !spans.is_empty() {
            covered = joined(covered.into_iter().chain(own));
            layers.push(Layer { metric: metric.0, by_partition, by_region, series, spans });
        } else if let Some(unused) = series.iter().find(|it| it.highest > 0.0 && measure != Measure::Mean) {
            let title = unused.metric.title();
            let text = format_args!(
                "{label}: the load is also given in more detail than this {title}, which was not used."
            );
            remarks.note_on(&unused.file.name, text);
        }
    }
    layers
}
