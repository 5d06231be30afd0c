//! When containers and regions began and ended. Azure pads normalized RU with zeros, so a zero proves nothing.

use std::collections::BTreeMap;

use super::{
    grid::{grouped, only},
    subjects::{Name, Subject},
};
use crate::{
    Problem,
    facts::{File, Series},
    metric::Metric,
    time::{DAY, HOUR, Span, hull},
};

/// Each end is `None` unless it lies within the data.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Life {
    pub from: Option<i64>,
    pub until: Option<i64>,
}

impl Life {
    pub fn span(self) -> Span {
        self.from.unwrap_or(i64::MIN)..self.until.unwrap_or(i64::MAX)
    }

    /// The parts of these series that lie within it.
    pub fn keep(self, series: Vec<Series>) -> Result<Vec<Series>, Problem> {
        if self == Life::default() {
            return Ok(series);
        }
        series.iter().filter_map(|series| series.within(&self.span()).transpose()).collect()
    }
}

/// Whether Azure reports it for anything that exists, however idle.
fn shows_presence(metric: Metric) -> bool {
    use Metric::*;
    matches!(metric, Provisioned | PartitionCount | PartitionThroughput | DataUsage | IndexUsage)
}

/// Whether it is above zero only while the resource exists, though it may not be throughout.
fn is_level(metric: Metric) -> bool {
    shows_presence(metric) || matches!(metric, Metric::AutoscaleMax | Metric::Autoscaled)
}

pub fn active(series: &[&Series]) -> Option<Span> {
    hull(series.iter().filter_map(|series| series.active.clone()))
}

/// From the first sign of life to the last, by the finest series that saw each.
fn signs_of_life(series: &[&Series]) -> Option<Span> {
    let seen = || series.iter().filter_map(|it| Some((it.active.as_ref()?, it.step)));
    let existed_by = seen().map(|(active, step)| active.start + step).min()?;
    let existed_after = seen().map(|(active, step)| active.end - step).max()?;
    // Only a level narrows another's step: an hour without load may be an idle one.
    let levels = || series.iter().filter(|it| is_level(it.metric)).filter_map(|it| it.active.as_ref());
    let whole = active(series)?;
    let starts = levels().map(|it| it.start).filter(|start| *start < existed_by);
    let ends = levels().map(|it| it.end).filter(|end| *end > existed_after);
    Some(starts.fold(whole.start, i64::max)..ends.fold(whole.end, i64::min)).filter(|it| !it.is_empty())
}

/// When the thing that these series are about began, if an export was watching by then.
pub fn beginning(series: &[&Series], watched_from: Option<i64>) -> Option<i64> {
    let first = signs_of_life(series)?.start;
    let saw_it = |it: &&Series| match &it.active {
        _ if it.metric == Metric::Normalized && it.file_extent.start + DAY <= first => true,
        Some(own) => is_level(it.metric) && own.start <= first && it.file_extent.start + HOUR <= own.start,
        None => false,
    };
    (series.iter().any(saw_it) || watched_from.is_some_and(|from| from + DAY <= first)).then_some(first)
}

/// When it ended, if one of its levels stops `margin` or more before others in the same file.
pub fn ending(series: &[&Series], margin: i64, watched_until: Option<i64>) -> Option<i64> {
    let last = signs_of_life(series)?.end;
    let has_load = series.iter().any(|it| it.metric == Metric::Normalized);
    // The max also stops on a switch to manual, so it proves nothing without the load.
    let is_witness = |it: &Series| shows_presence(it.metric) || (is_level(it.metric) && has_load);
    let witnesses = only(series, |it| is_witness(it) && it.active.is_some());
    let others_go_on = witnesses.iter().filter_map(|it| it.file_active()).map(|it| it.end);
    (others_go_on.chain(watched_until).max()? >= last + margin).then_some(last)
}

/// When files that list a database's containers in full were watching it.
pub struct Watch {
    by_database: BTreeMap<Option<String>, Span>,
    /// When the last sign of life of any subject ends.
    end: i64,
    subjects_with_offers: usize,
    /// Those that show life in the last day.
    subjects_going_on: usize,
}

impl Watch {
    pub fn of(files: &[File], subjects: &[Subject]) -> Watch {
        let mut by_database = BTreeMap::new();
        for file in files {
            let all: Vec<_> = file.facts.series.iter().collect();
            let lists = only(&all, |it| it.metric == Metric::Provisioned && !it.may_be_cut_off());
            for (database, series) in grouped(&lists, |it| Name::of(&it.labels).lower_case().database) {
                // A file with one container may have been filtered to it.
                if series.iter().any(|it| it.labels.container != series[0].labels.container) {
                    let both = hull(by_database.remove(&database).into_iter().chain(active(&series)));
                    by_database.extend(both.map(|both| (database, both)));
                }
            }
        }
        let ends: Vec<_> = subjects.iter().map(|it| active(&it.all()).map(|active| active.end)).collect();
        let end = ends.iter().copied().max().flatten().unwrap_or(0);
        let going_on = || subjects.iter().zip(&ends).filter(|(_, own)| **own >= Some(end - HOUR));
        Watch {
            by_database,
            end,
            subjects_with_offers: going_on().filter(|(subject, _)| !subject.offers.is_empty()).count(),
            subjects_going_on: going_on().count(),
        }
    }

    /// The life that the series show. An up-to-date `throughput show` can still prove that it has not ended.
    pub fn life(&self, subject: &Subject) -> Life {
        let (all, levels) = (subject.all(), subject.active(Metric::Provisioned));
        let watched =
            self.by_database.get(&subject.name.lower_case().database).filter(|_| !levels.is_empty());
        // With a setting for every other container, the lack of one for this is evidence too.
        let lacks_offer = subject.offers.is_empty() && self.subjects_with_offers == self.subjects_going_on;
        let stops_early = ending(&all, 1, None).is_some();
        let watched_until = if stops_early { Some(self.end) } else { watched.map(|span| span.end) };
        let mut until = ending(&all, if lacks_offer { HOUR } else { DAY }, watched_until);
        if until.is_none() && lacks_offer && all.iter().all(|series| !is_level(series.metric)) {
            let loads = subject.of(Metric::Normalized);
            let end = all.iter().map(|series| series.data.end).max();
            until = end.filter(|end| loads.iter().any(|series| series.file_data.end >= end + DAY));
        }
        Life { from: beginning(&all, watched.map(|span| span.start)), until }
    }
}

/// The life of each region that the series name.
pub fn of_regions(subjects: &[Subject]) -> BTreeMap<String, Life> {
    let mut by_region = BTreeMap::<&String, (Vec<&Series>, Option<Span>, Option<i64>)>::new();
    for subject in subjects {
        let all = subject.all();
        let listed =
            only(&all, |it| shows_presence(it.metric) && it.labels.region.is_some() && !it.may_be_cut_off());
        let (whole, listed_from) = (signs_of_life(&all), active(&listed).map(|span| span.start));
        for (region, series) in grouped(&all, |series| series.labels.region.as_ref()) {
            let Some(region) = region else { continue };
            let (held, span, from) = by_region.entry(region).or_default();
            held.extend(series);
            *span = hull(span.take().into_iter().chain(whole.clone()));
            *from = from.iter().copied().chain(listed_from).min();
        }
    }
    let is_alone = by_region.len() == 1;
    let life = |(region, (series, whole, listed_from)): (&String, (Vec<&Series>, Option<Span>, _))| {
        // A region that begins or ends with its containers was there all along.
        let Some(whole) = whole.filter(|_| !is_alone) else { return (region.clone(), Life::default()) };
        let from = beginning(&series, listed_from).filter(|from| *from >= whole.start + HOUR);
        let until = ending(&series, HOUR, None).filter(|until| until + HOUR <= whole.end);
        (region.clone(), Life { from, until })
    };
    by_region.into_iter().map(life).collect()
}
