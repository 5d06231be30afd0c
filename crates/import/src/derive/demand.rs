//! Chooses the series that say the most about a resource's load.

use ruscope::scenario::Measure;

use super::{
    grid::{grouped, only, span},
    subjects::Subject,
};
use crate::{
    facts::Series,
    metric::{Aggregation, Metric},
    remarks::Remarks,
    time::{Span, joined, without},
};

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
    pub fn of(subject: &'a Subject, is_serverless: bool, remarks: &mut Remarks) -> Option<Demand<'a>> {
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
        let is_whole = length(&seconds) * 10 >= length(if peaks.is_empty() { &means } else { &peaks }) * 9;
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
        let layers = layers(&series, measure, &subject.label, remarks);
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

fn by_partition(series: &Series) -> ByPartition {
    match (&series.labels.range, &series.labels.physical) {
        (Some(_), _) => ByPartition::RangeId,
        (None, Some(_)) => ByPartition::PhysicalId,
        (None, None) => ByPartition::No,
    }
}

fn layers<'a>(series: &[&'a Series], measure: Measure, label: &str, remarks: &mut Remarks) -> Vec<Layer<'a>> {
    // A total gives the true mean, which an average of percentages does not.
    let merit = |it: &Series| {
        let is_total = measure == Measure::Mean && it.metric.is_total();
        (is_total, by_partition(it), it.labels.region.is_some(), std::cmp::Reverse(it.metric))
    };
    let (mut layers, mut covered) = (Vec::<Layer>::new(), Vec::new());
    for ((_, by_partition, by_region, metric), series) in grouped(series, merit).into_iter().rev() {
        let own = joined(series.iter().map(|it| it.file_data.clone()));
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
