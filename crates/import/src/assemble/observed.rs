//! What Azure reported beside the demand: billed levels, means, request counts and storage.

use std::collections::BTreeMap;

use ruscope::{
    Time,
    scenario::{Metric as Shown, Observed},
};

use super::{
    Context, DAY, HOUR,
    grid::{Grid, Join},
    resource::Selection,
    source::Source,
};
use crate::{Problem, metric::Aggregation};

const GB: f64 = (1u64 << 30) as f64;
const MONTH: f64 = 730.0 * HOUR as f64;
/// How often Azure measures storage. A Total over longer adds the measurements up.
const STORAGE_STEP: i64 = 300;

fn grouped<'a, K: Ord>(
    sources: &[&'a Source<'a>],
    key: impl Fn(&'a Source<'a>) -> K,
) -> BTreeMap<K, Vec<&'a Source<'a>>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    sources.iter().for_each(|&source| groups.entry(key(source)).or_default().push(source));
    groups
}

fn by_region<'a>(sources: &[&'a Source<'a>]) -> BTreeMap<Option<String>, Vec<&'a Source<'a>>> {
    grouped(sources, |source| source.series.labels.region.clone())
}

fn observed(
    metric: Shown,
    region: Option<String>,
    grid: Grid,
    values: &[f64],
    cx: &mut Context,
) -> Result<Observed, Problem> {
    let values = grid.column(values, "an observed series", cx)?;
    Ok(Observed {
        metric,
        region,
        start: Time(grid.start),
        step_seconds: grid.step as u32,
        values,
        bound: None,
    })
}

/// Each partition's highest level in each clock hour, summed if `join` says so.
pub fn billed(levels: &Selection, join: Join, cx: &mut Context) -> Result<Vec<Observed>, Problem> {
    let grid = Grid::over(&levels.sources)?;
    let mut all = Vec::new();
    for (region, sources) in by_region(&levels.sources) {
        let (hours, mut sum) = grid.by_hour(&[], join);
        for parts in
            grouped(&sources, |source| (&source.series.labels.physical, &source.series.labels.range)).values()
        {
            let (_, peaks) = grid.by_hour(&grid.combine(parts, Join::Highest, cx)?, Join::Highest);
            // Nothing is billed at zero, so a zero is an empty bucket.
            sum.iter_mut()
                .zip(peaks)
                .filter(|(_, peak)| *peak > 0.0)
                .for_each(|(sum, peak)| *sum = join.of(*sum, peak));
        }
        if sum.iter().any(|level| !level.is_nan()) {
            all.push(observed(Shown::BilledRus, region, hours, &sum, cx)?);
        }
    }
    Ok(all)
}

pub fn means(means: &Selection, cx: &mut Context) -> Result<Vec<Observed>, Problem> {
    let grid = Grid::over(&means.sources)?;
    let each = |(region, sources): (_, Vec<_>)| {
        observed(Shown::MeanRus, region, grid, &grid.combine(&sources, Join::Sum, cx)?, cx)
    };
    by_region(&means.sources).into_iter().map(each).collect()
}

/// Hourly counts over all regions.
pub fn requests(requests: &Selection, cx: &mut Context) -> Result<Vec<Observed>, Problem> {
    let grid = Grid::over(&requests.sources)?;
    let throttled =
        |source: &&Source| source.series.labels.others.get("statuscode").map(|code| code == "429");
    let mut count = |metric, sources: &[&Source], floor: &[f64]| {
        let mut hundreds = grid.combine(sources, Join::Sum, cx)?;
        hundreds.iter_mut().zip(floor).for_each(|(count, floor)| *count = count.max(floor * 0.0));
        hundreds.iter_mut().for_each(|rate| *rate *= grid.step.min(HOUR) as f64 / 100.0);
        let (hours, values) = grid.by_hour(&hundreds, Join::Sum);
        Ok::<_, Problem>((observed(metric, None, hours, &values, cx)?, hundreds))
    };
    let (all, counts) = count(Shown::HundredRequests, &requests.sources, &[])?;
    let mut found = Vec::new();
    // An export filtered to 429 says nothing of the other requests, and one without status codes nothing of 429.
    if !requests.sources.iter().all(|source| throttled(source) == Some(true)) {
        found.push(all);
    }
    if requests.sources.iter().any(|source| throttled(source).is_some()) {
        let refused: Vec<_> =
            requests.sources.iter().copied().filter(|source| throttled(source) == Some(true)).collect();
        found.push(count(Shown::HundredThrottled, &refused, &counts)?.0);
    }
    Ok(found)
}

/// The latest GB in the fullest region, and the change in a month if a week or more shows one.
pub fn storage(usage: &Selection, regions: usize, cx: &mut Context) -> Result<(f64, f64), Problem> {
    let mut fullest = (0.0, 0.0);
    for sources in by_region(&usage.sources).values() {
        let (mut gb, mut growth) = (0.0, 0.0);
        for parts in
            grouped(sources, |source| source.series.labels.container.as_ref().map(|name| name.to_lowercase()))
                .values()
        {
            let grid = Grid::over(parts)?;
            let bytes = grid.combine(parts, Join::Sum, cx)?;
            let mut points = bytes.iter().enumerate().filter(|(_, bytes)| **bytes > 0.0);
            let Some((first, &oldest)) = points.next() else { continue };
            let (last, &latest) = points.next_back().unwrap_or((first, &oldest));
            let mut unit = GB;
            if usage.aggregation == Aggregation::Total {
                let copies = if usage.by_region { 1 } else { regions };
                unit *= (grid.step / STORAGE_STEP).max(1) as f64 * copies as f64;
                cx.note_on(
                    parts[0].export,
                    "Storage was worked out from a Total. Export the Maximum to be sure of it.",
                );
            }
            gb += latest / unit;
            let seconds = grid.time(last) - grid.time(first);
            if seconds + grid.step >= 7 * DAY && seconds > 0 {
                growth += (latest - oldest) / unit * MONTH / seconds as f64;
            }
        }
        if gb > fullest.0 {
            fullest = (gb, growth);
        }
    }
    Ok(fullest)
}
