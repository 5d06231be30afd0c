//! What Azure reported beside the load: billed levels, means and request counts.

use ruscope::{
    Mode, Time,
    scenario::{self, Bound, Observed},
};

use super::{
    grid::{Grid, Join, column, grouped, only},
    settings::Settings,
    subjects::Subject,
};
use crate::{
    Problem,
    export::{STATUS_CODE, THROTTLED},
    facts::Series,
    metric::Metric,
    remarks::Remarks,
    time::{HOUR, Span, joined, without},
};

/// What decides how much a billed level says.
pub struct Billing {
    pub partitions: u32,
    pub has_several_regions: bool,
    /// Whether regions may be billed at different levels.
    pub scales_apart: bool,
}

fn observed(
    metric: scenario::Metric,
    region: Option<&String>,
    grid: &Grid,
    values: &[f64],
) -> Result<Observed, Problem> {
    let (start, step_seconds) = (Time(grid.start), u32::try_from(grid.step).unwrap_or(0));
    let values = column(values, "an observed series")?;
    Ok(Observed { metric, region: region.cloned(), start, step_seconds, values, bound: None })
}

fn spans(series: &[&Series]) -> Vec<Span> {
    joined(series.iter().map(|series| series.covers()))
}

/// Whether `covered` leaves no more of these series than a step at an end.
fn is_covered(series: &[&Series], covered: &[Span]) -> bool {
    let step = series.iter().map(|series| series.step).max().unwrap_or(0);
    let is_sliver = |part: &Span, whole: &Span| part != whole && part.end - part.start < step.max(HOUR);
    spans(series)
        .iter()
        .all(|whole| without(whole.clone(), covered).iter().all(|part| is_sliver(part, whole)))
}

/// One series for each region and kind of level, less those for which exact ones exist.
pub fn billed(
    subject: &Subject,
    settings: &Settings,
    billing: &Billing,
    remarks: &mut Remarks,
) -> Result<Vec<Observed>, Problem> {
    let (mut levels, rus) = (subject.active(Metric::Provisioned), settings.today().rus.0 as f64);
    let scaled = subject.active(Metric::Autoscaled);
    let is_whole = billing.partitions <= 1
        || scaled
            .iter()
            .any(|it| it.partition().is_none() && it.highest * f64::from(billing.partitions) > rus);
    let usable = only(&scaled, |series| series.partition().is_some() || is_whole);
    if levels.is_empty() && usable.is_empty() && !scaled.is_empty() {
        remarks.note(format_args!(
            "{}: Autoscaled RU shows one partition unless split by PhysicalPartitionId, and was left out.",
            subject.label
        ));
    }
    levels.extend(usable);
    let kinds = grouped(&levels, |it| {
        let is_account_wide = it.labels.region.is_none() && billing.has_several_regions;
        let is_split = it.metric == Metric::Autoscaled && it.partition().is_some();
        (it.is_average(), it.step.max(HOUR), is_account_wide, it.metric, !is_split)
    });
    let (mut all, mut exact) = (Vec::new(), Vec::<&Series>::new());
    for ((is_average, step, is_account_wide, metric, is_unsplit), kind) in kinds {
        let mut newly_exact = Vec::<&Series>::new();
        for (region, series) in grouped(&kind, |series| series.labels.region.as_ref()) {
            let same_region = only(&exact, |it| {
                region.is_none() || it.labels.region.as_ref().is_none_or(|own| Some(own) == region)
            });
            let end = series.iter().map(|it| it.data.end).max();
            let last = grouped(&only(&series, |it| Some(it.data.end) == end), Series::partition).len();
            let is_least = is_average || (!is_unsplit && last < billing.partitions as usize);
            let is_most = is_account_wide && billing.scales_apart;
            // A level that is too low in one way and too high in another bounds nothing.
            if is_covered(&series, &spans(&same_region))
                || (is_least && (is_most || (step > HOUR && !is_average)))
            {
                continue;
            }
            let bound = is_least.then_some(Bound::AtLeast).or(is_most.then_some(Bound::AtMost));
            let (grid, levels) = hourly_levels(&series, step, metric)?;
            all.push(Observed { bound, ..observed(scenario::Metric::BilledRus, region, &grid, &levels)? });
            newly_exact.extend(series.iter().filter(|_| bound.is_none() && step == HOUR));
        }
        exact.extend(newly_exact);
    }
    all.extend(while_serverless(subject, settings)?);
    Ok(all)
}

/// No RU/s are billed before a conversion from serverless. Saying so brings those hours into the bill as it was.
fn while_serverless(subject: &Subject, settings: &Settings) -> Result<Option<Observed>, Problem> {
    let [(_, first), (until, _), ..] = settings.changes.0[..] else { return Ok(None) };
    let totals = subject.of(Metric::RequestUnits);
    if first.mode != Mode::Serverless || totals.is_empty() {
        return Ok(None);
    }
    let hours = Grid::over(&totals)?.coarser(HOUR);
    let zeros = vec![0.0; hours.cells(hours.start..until).len()];
    (!zeros.is_empty()).then(|| observed(scenario::Metric::BilledRus, None, &hours, &zeros)).transpose()
}

/// Each partition's highest level in each hour or longer step, added up for Autoscaled RU.
fn hourly_levels(series: &[&Series], step: i64, metric: Metric) -> Result<(Grid, Vec<f64>), Problem> {
    let (grid, mut sum) = (Grid::over(series)?, Vec::new());
    let (hours, join) =
        (grid.coarser(step), if metric == Metric::Autoscaled { Join::Sum } else { Join::Highest });
    for parts in grouped(series, Series::partition).values() {
        let mut peaks = grid.gather(&grid.combine(parts, Join::Highest)?, &hours, Join::Highest);
        // Nothing is billed at zero, so a zero is an empty bucket.
        peaks.iter_mut().filter(|peak| **peak == 0.0).for_each(|peak| *peak = f64::NAN);
        join.merge(&mut sum, peaks);
    }
    Ok((hours, sum))
}

/// The longest step among the series that finer ones do not cover.
fn common_step(series: &[&Series]) -> i64 {
    let (mut step, mut covered) = (0, Vec::new());
    for (own, alike) in grouped(series, |series| series.step) {
        if !is_covered(&alike, &covered) {
            step = own;
        }
        covered = joined(covered.into_iter().chain(spans(&alike)));
    }
    step
}

/// Mean RU/s, by region if every file is.
pub fn means(subject: &Subject, has_several_regions: bool) -> Result<Vec<Observed>, Problem> {
    let mut all = subject.of(Metric::RequestUnits);
    if all.is_empty() {
        // Without a region, a rate holds in each, whereas an observed mean is the sum over all.
        let is_usable = |it: &Series| it.is_average() && (it.labels.region.is_some() || !has_several_regions);
        all = only(&subject.of(Metric::Rate), is_usable);
    }
    let split = only(&all, |series| series.labels.region.is_some());
    let is_split = is_covered(&all, &spans(&split));
    let all = if is_split { split } else { all };
    let (grid, step) = (Grid::over(&all)?, common_step(&all));
    let mean = |(region, series): (Option<&String>, Vec<&Series>)| {
        let rates = grid.combine(&series, Join::Sum)?;
        if step <= grid.step.max(HOUR) {
            return observed(scenario::Metric::MeanRus, region, &grid, &rates);
        }
        // A day's mean says nothing of any one of its hours.
        let coarse = grid.coarser(step);
        let ones: Vec<_> = rates.iter().map(|rate| rate * 0.0 + 1.0).collect();
        let [sums, counts] = [rates, ones].map(|values| grid.gather(&values, &coarse, Join::Sum));
        let means: Vec<_> = sums.iter().zip(counts).map(|(sum, count)| sum / count).collect();
        observed(scenario::Metric::MeanRus, region, &coarse, &means)
    };
    grouped(&all, |series| series.labels.region.as_ref().filter(|_| is_split)).into_iter().map(mean).collect()
}

/// Counts over all regions, for each hour or longer step. `was_full` says whether a partition reached 100%.
pub fn requests(subject: &Subject, was_full: bool) -> Result<Vec<Observed>, Problem> {
    let all = subject.of(Metric::Requests);
    let is_throttled = |series: &Series| series.labels.others.get(STATUS_CODE).map(|code| code == THROTTLED);
    let grid = Grid::over(&all)?;
    let hours = grid.coarser(common_step(&all));
    let count = |metric, mut rates: Vec<f64>| {
        rates.iter_mut().for_each(|rate| *rate *= grid.step as f64 / 100.0);
        observed(metric, None, &hours, &grid.gather(&rates, &hours, Join::Sum))
    };
    let mut found = Vec::new();
    // An export filtered to 429 says nothing of the other requests, and one without status codes nothing of 429.
    if all.iter().any(|series| is_throttled(series) != Some(true)) {
        found.push(count(scenario::Metric::HundredRequests, grid.combine(&all, Join::Sum)?)?);
    }
    let throttled = only(&all, |series| is_throttled(series) == Some(true));
    // The series of 429s may be among those that were cut off.
    let is_listed = |it: &Series| !it.may_be_cut_off() || !was_full;
    let with_codes = only(&all, |series| is_throttled(series).is_some() && is_listed(series));
    if !with_codes.is_empty() || !throttled.is_empty() {
        let mut rates = grid.combine(&throttled, Join::Sum)?;
        for cell in spans(&with_codes).into_iter().flat_map(|span| grid.cells(span)) {
            rates[cell] = rates[cell].max(0.0);
        }
        found.push(count(scenario::Metric::HundredThrottled, rates)?);
    }
    Ok(found)
}
